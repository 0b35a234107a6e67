package tests

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/internal/testenv"
	"github.com/llc-spirv/llcspirv/spirv"
)

var friendlyTypes = [...]string{
	"i1", "i8", "i32", "i64", "half", "float", "<2 x i1>", "<2 x i32>", "<4 x i8>", "<4 x i32>", "<2 x float>", "<4 x float>", "{ i32, i32 }",
	"ptr", "ptr addrspace(1)", "ptr addrspace(2)", "ptr addrspace(3)", "ptr addrspace(4)", `target("spirv.Event")`, `target("spirv.Sampler")`,
	`target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)`, `target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0)`, `target("spirv.Pipe", 0)`,
	`target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2)`,
}

// randomCall returns a function that calls op with about the right number of arguments, of a few random types.
func randomCall(r *rand.Rand, op spirv.Op, serial int) string {
	var few [3]string
	for i := range few {
		few[i] = friendlyTypes[r.IntN(len(friendlyTypes))]
	}
	pick := func() string { return few[r.IntN(1+r.IntN(len(few)))] }
	var params, types, args []string
	for i, operand := range op.Arguments() {
		if operand.Quantifier != spirv.One && r.IntN(2) == 0 {
			break
		}
		t, value := pick(), fmt.Sprint("%a", i)
		if operand.Kind != spirv.KindIdRef || r.IntN(5) == 0 {
			t, value = "i32", fmt.Sprint(r.IntN(5))
		} else {
			params = append(params, t+" "+value)
		}
		types, args = append(types, t), append(args, t+" "+value)
	}
	result, name := "void", fmt.Sprintf("@__spirv_%s_%d", op.String()[len("Op"):], serial)
	if op.HasResult() {
		result = pick()
	}
	return fmt.Sprintf("define void @%v%d(%s) {\n  call %s %s(%s)\n  ret void\n}\ndeclare %[4]s %[5]s(%[7]s)\n",
		op, serial, strings.Join(params, ", "), result, name, strings.Join(args, ", "), strings.Join(types, ", "))
}

// Whatever the types of a call, the compiler refuses it or writes what the validator accepts.
func TestFriendlyCallsAreValidOrRefused(t *testing.T) {
	const triesForEach, keptForEach = 200, 12
	opts := llcspirv.Options{Triple: "spirv64", Extensions: []string{"all"}}
	validation := func(calls ...string) error {
		result, err := llcspirv.Compile("in.ll", []byte(strings.Join(calls, "")), opts)
		require.NoError(t, err)
		return testenv.Validation(t, result.Bytes())
	}
	var accepted []string // by opcode
	usable := spirv.NewRequirements(spirv.Policy{Extensions: spirv.AllExtensions(), Forbidden: spirv.Capabilities(spirv.CapabilityShader)})
	r := rand.New(rand.NewPCG(1, 2))
	for op := range spirv.Op(1<<16 - 1) {
		if !usable.AllowsOp(op) {
			continue
		}
		var calls []string
		for serial := 0; serial < triesForEach && len(calls) < keptForEach; serial++ {
			text := randomCall(r, op, serial)
			_, err := llcspirv.Compile("in.ll", []byte(text), opts)
			if err == nil {
				calls = append(calls, text)
				continue
			}
			require.NotContains(t, err.Error(), "internal fault", text)
			if strings.Contains(err.Error(), "cannot be written as a call") || strings.Contains(err.Error(), "is for shaders") {
				break
			}
		}
		if len(calls) > 0 {
			accepted = append(accepted, strings.Join(calls, ""))
		}
	}
	require.Greater(t, len(accepted), 150)
	assertAllValid(t, accepted, validation)
}

// assertAllValid validates pieces of IR a few to a module, as spirv-val's time grows faster than the module, and blames single ones.
func assertAllValid(t *testing.T, pieces []string, validation func(pieces ...string) error) {
	for group := range slices.Chunk(pieces, 25) {
		if whole := validation(group...); whole != nil {
			for _, piece := range group {
				assert.NoError(t, validation(piece))
			}
			assert.NoError(t, whole)
		}
	}
}
