package interp_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/llc-spirv/llcspirv/interp"
)

var directive = regexp.MustCompile(`(?m)^; (result|fault|items): (.*)$`)

// TestPrograms runs @main of each module in the archives. A comment gives its result, or a part of
// its fault, or that it is a kernel for some work-items in groups of four, with a buffer of 8 words.
func TestPrograms(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	require.NoError(t, err)
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		require.NoError(t, err)
		for _, file := range archive.Files {
			t.Run(file.Name, func(t *testing.T) { runProgram(t, string(file.Data)) })
		}
	}
}

func runProgram(t *testing.T, source string) {
	want := make(map[string]string)
	for _, match := range directive.FindAllStringSubmatch(source, -1) {
		want[match[1]] = match[2]
	}
	vm := machine(t, source, interp.Options{MaxSteps: 100_000, MaxDepth: 100, MaxMemory: 1 << 20, CheckAlignment: true})
	var got interp.Value
	var err error
	if want["items"] == "" {
		got, err = vm.Call("main")
	} else {
		size, out := interp.NDRange{Local: [3]uint64{4}}, make(interp.Buffer, 32)
		_, err = fmt.Sscan(want["items"], &size.Global[0])
		require.NoError(t, err)
		err = vm.Run("main", size, out, interp.Local(16))
		for i := 0; i < len(out); i += 4 {
			got = append(got, uint64(out[i]))
		}
	}
	if want["fault"] != "" {
		assert.ErrorContains(t, err, want["fault"])
		return
	}
	require.NoError(t, err)
	assert.Equal(t, "["+want["result"]+"]", fmt.Sprint(got))
}

var callOf = regexp.MustCompile(`^call (.*?) (@\S+?)\((.*)\)$`)

// TestExpressions evaluates each line of a table: an instruction, "=>", and its result as a constant.
// Where a built-in stores to %p, "&" and the stored constant follow.
func TestExpressions(t *testing.T) {
	table, err := os.ReadFile("testdata/expressions.txt")
	require.NoError(t, err)
	for line := range strings.Lines(string(table)) {
		instruction, results, ok := strings.Cut(strings.TrimSpace(line), " => ")
		if !ok {
			continue
		}
		t.Run(instruction, func(t *testing.T) {
			result, stored, _ := strings.Cut(results, " & ")
			if stored == "" {
				stored = "[0 x i8] zeroinitializer"
			}
			source := ""
			if call := callOf.FindStringSubmatch(instruction); call != nil {
				source = fmt.Sprintf("declare %s %s(%s)\n", call[1], call[2], typesOf(call[3]))
			}
			body := "%r = " + instruction + "\n%a = insertvalue %T poison, " + typesOf(result) + " %r, 0"
			if result == "void" {
				body, result = instruction+"\n%a = freeze %T zeroinitializer", "i1 false"
			}
			source += fmt.Sprintf(`%%T = type { %s, %s }
define %%T @got(ptr %%p) {
%s
%%s = load %[2]s, ptr %%p
%%b = insertvalue %%T %%a, %[2]s %%s, 1
ret %%T %%b
}
define %%T @want() { ret %%T { %[4]s, %[5]s } }`, typesOf(result), typesOf(stored), body, result, stored)
			vm := machine(t, source, interp.Options{})
			got, err := vm.Call("got", buffer(1, 2, 3, 4, 0x3e003c00, 0x4000, 7, 8))
			require.NoError(t, err)
			want, err := vm.Call("want")
			require.NoError(t, err)
			assert.Equal(t, want, got)
		})
	}
}

var typedConstant = regexp.MustCompile(`(?:^|, )(<\d+ x \w+>|\[\d+ x \w+\]|\{[^}]*\}|\w+) (?:<[^>]*>|\{[^}]*\}|\[[^]]*\]|[^,]*)`)

// typesOf drops the values from a list of operands.
func typesOf(operands string) string {
	var types []string
	for _, match := range typedConstant.FindAllStringSubmatch(operands, -1) {
		types = append(types, match[1])
	}
	return strings.Join(types, ", ")
}
