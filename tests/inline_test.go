package tests

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/internal/testenv"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/spirv/glsl"
)

var inlineValues = [...]struct{ typ, value string }{
	{"i1", "true"}, {"i16", "1"}, {"i32", "1"}, {"i64", "1"}, {"half", "1.0"}, {"float", "1.0"}, {"double", "1.0"},
	{"<2 x i1>", "zeroinitializer"}, {"<2 x i32>", "zeroinitializer"}, {"<4 x i32>", "zeroinitializer"},
	{"<2 x float>", "zeroinitializer"}, {"<3 x float>", "zeroinitializer"}, {"<4 x float>", "zeroinitializer"},
	{"{ i32, i32 }", "zeroinitializer"}, {"{ float, i32 }", "zeroinitializer"}, {"ptr addrspace(3)", "@shared"},
	{`target("spirv.Type", float, target("spirv.Literal", 2), 23, 8, 8)`, "poison"},
	{`target("spirv.Type", target("spirv.Literal", 32), target("spirv.Literal", 1), 21, 4, 4)`, "poison"},
	{`target("spirv.Type", <2 x float>, target("spirv.Literal", 2), 24, 16, 8)`, "poison"},
	{`target("spirv.Type", <2 x float>, target("spirv.Literal", 3), 24, 24, 8)`, "poison"},
}

// An inlineInstruction is what a random call needs to know of a row of the grammar.
type inlineInstruction struct {
	attribute string
	operands  []spirv.Operand
	hasResult bool
}

// randomShader returns an entry point that calls the instruction with arguments of a few random types.
func (inst inlineInstruction) randomShader(r *rand.Rand, serial int) string {
	few := [...]int{r.IntN(len(inlineValues)), r.IntN(len(inlineValues)), r.IntN(len(inlineValues))}
	pick := func() int { return few[r.IntN(1+r.IntN(len(few)))] }
	var types, args []string
	for _, operand := range inst.operands {
		if operand.Quantifier != spirv.One && r.IntN(2) == 0 {
			break
		}
		arg := inlineValues[pick()]
		switch {
		case operand.Kind == spirv.KindIdMemorySemantics:
			arg.typ, arg.value = "i32", fmt.Sprint([...]int{0, 0, 0x8, 0x100, 0x102, 0x44, 0x108, 0x110}[r.IntN(8)])
		case operand.Kind != spirv.KindIdRef || r.IntN(5) == 0:
			arg.typ, arg.value = "i32", fmt.Sprint(r.IntN(5))
		case operand.Name() == "Pointer" && r.IntN(2) == 0:
			arg.typ, arg.value = "ptr addrspace(3)", "@shared"
		}
		types, args = append(types, arg.typ), append(args, arg.typ+" "+arg.value)
	}
	result := "void"
	if inst.hasResult {
		result = inlineValues[pick()].typ
	}
	return fmt.Sprintf(`define void @main%[1]d() "hlsl.shader"="compute" "hlsl.numthreads"="4,4,1" {
  call %[2]s @inline%[1]d(%[3]s)
  ret void
}
declare %[2]s @inline%[1]d(%[4]s) "spv.ext_instruction"=%[5]q
`, serial, result, strings.Join(args, ", "), strings.Join(types, ", "), inst.attribute)
}

func inlineInstructions() (all []inlineInstruction) {
	usable := spirv.NewRequirements(spirv.Policy{Extensions: spirv.AllExtensions(), Forbidden: spirv.Capabilities(spirv.CapabilityKernel)})
	for op := range spirv.Op(1<<16 - 1) {
		if usable.AllowsOp(op) {
			all = append(all, inlineInstruction{fmt.Sprintf("%d,", op), op.Arguments(), op.HasResult()})
		}
	}
	for code := spirv.Word(glsl.Round); code <= spirv.Word(glsl.NClamp); code++ {
		all = append(all, inlineInstruction{fmt.Sprintf("%d,GLSL.std.450", code), spirv.SetGLSL.Operands(code), true})
	}
	return all
}

// Whatever the types of an inline instruction, the compiler refuses it or writes what the validator accepts.
func TestInlineInstructionsAreValidOrRefused(t *testing.T) {
	const triesForEach, keptForEach = 200, 8
	compile := func(shaders ...string) (*llcspirv.Result, error) {
		source := "@shared = internal addrspace(3) global i32 poison\n" + strings.Join(shaders, "")
		return llcspirv.Compile("in.ll", []byte(source), llcspirv.Options{Triple: "spirv-unknown-vulkan1.3", Extensions: []string{"all"}})
	}
	validation := func(shaders ...string) error {
		result, err := compile(shaders...)
		require.NoError(t, err)
		return testenv.Validation(t, result.Bytes(), "--target-env", "vulkan1.3")
	}
	var accepted []string // by instruction
	r := rand.New(rand.NewPCG(1, 2))
	for i, inst := range inlineInstructions() {
		var shaders []string
		for try := 0; try < triesForEach && len(shaders) < keptForEach; try++ {
			text := inst.randomShader(r, i*triesForEach+try)
			_, err := compile(text)
			if err == nil {
				shaders = append(shaders, text)
				continue
			}
			require.NotContains(t, err.Error(), "internal fault", text)
			if strings.Contains(err.Error(), "cannot be written as a call") || strings.Contains(err.Error(), "cannot check") {
				break
			}
		}
		if len(shaders) > 0 {
			accepted = append(accepted, strings.Join(shaders, ""))
		}
	}
	require.Greater(t, len(accepted), 150)
	assertAllValid(t, accepted, validation)
}
