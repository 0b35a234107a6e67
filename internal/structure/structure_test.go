package structure

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/ir/asm"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

func parse(t testing.TB, text []byte) *ir.Module {
	t.Helper()
	m, err := asm.Parse("in.ll", text, asm.Options{})
	require.NoError(t, err)
	require.NoError(t, m.Verify())
	return m
}

// TestFiles runs Functions on each file in testdata, or HintedLoops if its name starts with "opencl".
func TestFiles(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			require.NoError(t, err)
			m, pass := parse(t, archive.Files[0].Data), Functions
			if strings.HasPrefix(filepath.Base(path), "opencl") {
				pass = HintedLoops
			}
			require.NoError(t, pass(m))
			require.NoError(t, m.Verify())
			got := describe(m)
			if *update {
				archive.Files = append(archive.Files[:1], txtar.File{Name: "want", Data: []byte(got)})
				require.NoError(t, os.WriteFile(path, txtar.Format(archive), 0o644))
			}
			assert.Equal(t, string(archive.Files[1].Data), got)
		})
	}
}

// describe prints the definitions of m, with each construct beside the label of its header.
func describe(m *ir.Module) string {
	var pairs []string
	for _, f := range m.Functions {
		for i, b := range f.Blocks {
			f.SetBlockName(b, fmt.Sprintf("%s%s.%d", f.Name, strings.TrimSuffix("."+f.BlockName(b), "."), i))
		}
		for _, b := range f.Blocks {
			c, note := f.Construct(b), ""
			if c.Merge != 0 {
				note = " ; merge %" + f.BlockName(c.Merge)
			}
			if c.Continue != 0 {
				note += ", continue %" + f.BlockName(c.Continue)
			}
			note += [...]string{"", ", flatten", ", don't flatten", ", unroll", fmt.Sprint(", unroll by ", c.Count), ", don't unroll"}[c.Hint]
			pairs = append(pairs, "\n\n"+f.BlockName(b)+":", "\n"+f.BlockName(b)+":"+note, "\n"+f.BlockName(b)+":", "\n"+f.BlockName(b)+":"+note)
		}
	}
	var text strings.Builder
	for _, definition := range strings.Split(string(asm.Print(m)), "define ")[1:] {
		body, _, _ := strings.Cut(definition, "\n}")
		text.WriteString("define " + strings.NewReplacer(pairs...).Replace(body) + "\n}\n")
	}
	return text.String()
}

func TestRefusesPhiOfPointers(t *testing.T) {
	m := parse(t, []byte(`
define void @f(i1 %a, i1 %b, ptr %p, ptr %q) {
entry:
  br i1 %a, label %left, label %right
left:
  br i1 %b, label %first, label %second
right:
  br label %first
first:
  %chosen = phi ptr [ %p, %left ], [ %q, %right ]
  store i32 1, ptr %chosen
  br label %second
second:
  store i32 2, ptr %p
  ret void
}`))
	assert.ErrorContains(t, Functions(m), "in.ll:10:3: error: in @f: Vulkan cannot choose between pointers")
}
