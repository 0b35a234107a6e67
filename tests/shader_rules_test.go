package tests

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/internal/testenv"
	"github.com/llc-spirv/llcspirv/spirv"
)

// The tests of this file try each row of the grammar that a shader's IR can name by number, and odd types of images and between stages.

var shaderStages = [...]string{"compute", "vertex", "pixel"}

// validOrRefused compiles a shader for the oldest Vulkan, which has the most rules, and reports whether it was accepted.
func validOrRefused(t *testing.T, what, stage, body, globals string) bool {
	source := fmt.Sprintf("define void @main() \"hlsl.shader\"=%q \"hlsl.numthreads\"=\"4,4,1\" {\n%s\nret void\n}\n%s", stage, body, globals)
	result, err := llcspirv.Compile("in.ll", []byte(source), llcspirv.Options{Triple: "spirv-unknown-vulkan1.1", Extensions: []string{"all"}})
	if err != nil {
		assert.NotContains(t, err.Error(), "internal fault", source)
		return false
	}
	if err := testenv.Validation(t, result.Bytes(), "--target-env", "vulkan1.1"); err != nil {
		t.Errorf("%s in a %s shader: %v", what, stage, err)
	}
	return true
}

// enumerants returns the values of a kind, each with a tuple of metadata that has 1 for each parameter.
func enumerants(kind spirv.OperandKind, visit func(name, tuple string)) {
	for n := range spirv.Word(1 << 13) {
		if kind.Has(n) {
			visit(kind.Format(n), fmt.Sprint("i32 ", n)+strings.Repeat(", i32 1", len(kind.Parameters(n))))
		}
	}
}

func TestBuiltInsAreValidOrRefused(t *testing.T) {
	accepted := 0
	enumerants(spirv.KindBuiltIn, func(name, tuple string) {
		for _, typ := range []string{"i1", "i32", "float", "<2 x i32>", "<3 x i32>", "<4 x i32>", "<2 x float>", "<3 x float>", "<4 x float>", "[1 x i32]", "[2 x float]"} {
			for _, stage := range shaderStages {
				for space, access := range []string{"load volatile %s, ptr addrspace(7) @v", "store %s zeroinitializer, ptr addrspace(8) @v"} {
					global := fmt.Sprintf("@v = external addrspace(%d) global %s, !spirv.Decorations !{!{i32 11, %s}}", 7+space, typ, tuple)
					if validOrRefused(t, name+" as "+typ, stage, fmt.Sprintf(access, typ), global) {
						accepted++
					}
				}
			}
		}
	})
	assert.Greater(t, accepted, 80)
}

func TestShaderDecorationsAreValidOrRefused(t *testing.T) {
	accepted := 0
	enumerants(spirv.KindDecoration, func(name, tuple string) {
		for _, stage := range shaderStages {
			for _, place := range []struct{ name, body, global string }{
				{"an input", "load volatile float, ptr addrspace(7) @v", "external addrspace(7) global float, !spirv.Decorations !{!{i32 30, i32 0}, !{%s}}"},
				{"an output", "store float 0.0, ptr addrspace(8) @v", "external addrspace(8) global float, !spirv.Decorations !{!{i32 30, i32 0}, !{%s}}"},
				{"a buffer", "load volatile float, ptr addrspace(11) @v", "external addrspace(11) global float, !spirv.Decorations !{!{i32 33, i32 0}, !{i32 34, i32 0}, !{%s}}"},
				{"a built-in", "store float 0.0, ptr addrspace(8) @v", "external addrspace(8) global float, !spirv.Decorations !{!{i32 11, i32 1}, !{%s}}"},
				{"a restricted buffer with no set", "load volatile float, ptr addrspace(11) @v", "external addrspace(11) global float, !spirv.Decorations !{!{i32 33, i32 0}, !{i32 19}, !{%s}}"},
				{"a restricted variable", "load volatile float, ptr addrspace(10) @v", "internal addrspace(10) global float 0.0, !spirv.Decorations !{!{i32 19}, !{%s}}"},
				{"a private variable", "load volatile float, ptr addrspace(10) @v", "internal addrspace(10) global float 0.0, !spirv.Decorations !{!{%s}}"},
				{"a sum", "%x = load float, ptr @w\n%y = fadd float %x, %x, !spirv.Decorations !{!{" + tuple + "}}\nstore volatile float %y, ptr @w", "global i32 0\n@w = global float 0.0 ; %s"},
			} {
				if validOrRefused(t, name+" on "+place.name, stage, place.body, "@v = "+fmt.Sprintf(place.global, tuple)) {
					accepted++
				}
			}
		}
	})
	assert.Greater(t, accepted, 40)
}

func TestShaderModesAreValidOrRefused(t *testing.T) {
	accepted := 0
	enumerants(spirv.KindExecutionMode, func(name, tuple string) {
		for _, stage := range shaderStages {
			if validOrRefused(t, name, stage, "", "!spirv.ExecutionMode = !{!0}\n!0 = !{ptr @main, "+tuple+"}") {
				accepted++
			}
		}
	})
	assert.Greater(t, accepted, 20)
}

func TestInlineTypesAreValidOrRefused(t *testing.T) {
	literal := func(numbers ...int) (text string) {
		for _, n := range numbers {
			text += fmt.Sprintf(`target("spirv.Literal", %d), `, n)
		}
		return text
	}
	const two, sampler = `target("spirv.IntegralConstant", i32, 2), `, `target("spirv.Sampler"), `
	accepted := 0
	for op := range spirv.Op(1<<16 - 1) {
		if !strings.HasPrefix(op.String(), "OpType") {
			continue
		}
		for _, operands := range []string{
			"", "float, ", "float, float, ", sampler, literal(32), literal(32, 1), "float, " + literal(2), "<2 x float>, " + literal(2), "float, " + two,
			sampler + two, literal(7) + "float, ", "float, " + literal(1, 0, 0, 0, 1, 0), "float, " + two + two + two + two,
		} {
			for _, size := range []int{4, 8} {
				accepted += useInlineType(t, fmt.Sprintf(`target("spirv.Type", %s%d, %d, 4)`, operands, op, size))
			}
		}
	}
	assert.Greater(t, accepted, 30)
}

// useInlineType tries a type in each place that a value can be in, and returns in how many it is accepted.
func useInlineType(t *testing.T, typ string) (accepted int) {
	const globals = `
@private = internal addrspace(10) global TYPE poison
@flag = internal addrspace(10) global i1 poison
@buffer = external addrspace(11) global [2 x TYPE], !spirv.Decorations !{!{i32 33, i32 0}, !{i32 34, i32 0}}
@input = external addrspace(7) global TYPE, !spirv.Decorations !{!{i32 30, i32 0}}
define void @keep(TYPE %x) {
  store TYPE %x, ptr addrspace(10) @private
  ret void
}`
	for _, body := range []string{
		"%p = alloca TYPE\n%x = load volatile TYPE, ptr %p",
		"%x = load TYPE, ptr addrspace(11) @buffer",
		"%x = load TYPE, ptr addrspace(7) @input",
		"%c = load i1, ptr addrspace(10) @flag\n%a = load TYPE, ptr addrspace(10) @private\n%b = load volatile TYPE, ptr addrspace(10) @private\n%x = select i1 %c, TYPE %a, TYPE %b",
	} {
		body = strings.ReplaceAll(body+"\ncall void @keep(TYPE %x)", "TYPE", typ)
		if validOrRefused(t, body, "pixel", body, strings.ReplaceAll(globals, "TYPE", typ)) {
			accepted++
		}
	}
	return accepted
}

func TestInterfaceTypesAreValidOrRefused(t *testing.T) {
	accepted := 0
	for _, typ := range []string{
		"i8", "i24", "i64", "i128", "half", "bfloat", "<3 x double>", "<1 x float>", "<7 x i32>", "<3 x i1>", "[2 x i1]", "[0 x float]", "{}", "ptr",
		"{ i1, float }", "{ i16, [2 x double] }", "<{ half, float }>", "[2 x { float, <2 x i32> }]", `target("spirv.Sampler")`,
	} {
		for _, more := range []string{"", ", !{i32 31, i32 0}", ", !{i32 31, i32 1}", ", !{i32 31, i32 2}", ", !{i32 13}", ", !{i32 5285}"} {
			body := fmt.Sprintf("%%x = load %[1]s, ptr addrspace(7) @in\nstore %[1]s %%x, ptr addrspace(8) @out", typ)
			globals := fmt.Sprintf(`@in = external addrspace(7) global %[1]s, !spirv.Decorations !{!{i32 30, i32 0}%[2]s}
@out = external addrspace(8) global %[1]s, !spirv.Decorations !{!{i32 30, i32 0}}`, typ, more)
			if validOrRefused(t, typ+more, "pixel", body, globals) {
				accepted++
			}
		}
	}
	assert.Greater(t, accepted, 20)
}

func TestImageTypesAreValidOrRefused(t *testing.T) {
	accepted := 0
	for dim, axes := range []int{1, 2, 3, 3, 2, 1, 2} {
		for flags := range 8 {
			arrayed, multisampled, storage := flags&1, flags>>1&1, flags>>2
			coordinate := "i32"
			if n := min(axes+arrayed, 3); n > 1 {
				coordinate = fmt.Sprintf("<%d x i32>", n)
			}
			for _, texel := range []struct {
				typ    string
				format spirv.ImageFormat
			}{{"i64", spirv.ImageFormatUnknown}, {"i32", spirv.ImageFormatR32ui}, {"i32", spirv.ImageFormatR8ui}} {
				image := fmt.Sprintf(`target("spirv.Image", %s, %d, 0, %d, %d, %d, %d)`, texel.typ, dim, arrayed, multisampled, 1+storage, texel.format)
				names := strings.NewReplacer("IMAGE", image, "TEXEL", texel.typ, "PLACE", coordinate)
				const start = `%h = call IMAGE @llvm.spv.resource.handlefrombinding.p0(i32 0, i32 0, i32 1, i32 0, ptr null)
%at = load PLACE, ptr addrspace(10) @g
`
				for _, use := range []string{
					"%x = call TEXEL @llvm.spv.resource.load.typedbuffer.p0(IMAGE %h, PLACE zeroinitializer)\nstore TEXEL %x, ptr addrspace(10) @g",
					"%x = call TEXEL @llvm.spv.resource.load.typedbuffer.p0(IMAGE %h, PLACE %at)\nstore TEXEL %x, ptr addrspace(10) @g",
					"%x = call PLACE @llvm.spv.resource.getdimensions.xy.p0(IMAGE %h)\nstore PLACE %x, ptr addrspace(10) @g",
					"%x = call <4 x i32> @llvm.spv.resource.getdimensions.ms.xy.p0(IMAGE %h)\nstore <4 x i32> %x, ptr addrspace(10) @g",
					"%p = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11(IMAGE %h, PLACE %at)\natomicrmw add ptr addrspace(11) %p, TEXEL 1 monotonic",
				} {
					for _, stage := range []string{"compute", "pixel"} {
						if body := names.Replace(start + use); validOrRefused(t, body, stage, body, "@g = addrspace(10) global [4 x i32] zeroinitializer") {
							accepted++
						}
					}
				}
			}
		}
	}
	assert.Greater(t, accepted, 100)
}
