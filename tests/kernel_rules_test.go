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

// The tests of this file try each row of the grammar that a kernel's IR can name.

// kernelValidOrRefused reports whether a module was accepted.
func kernelValidOrRefused(t *testing.T, what, source string) bool {
	result, err := llcspirv.Compile("in.ll", []byte(source), llcspirv.Options{Triple: "spirv64", Extensions: []string{"all"}})
	if err != nil {
		assert.NotContains(t, err.Error(), "internal fault", source)
		return false
	}
	if err := testenv.Validation(t, result.Bytes()); err != nil {
		t.Errorf("%s: %v", what, err)
	}
	return true
}

const decoratedKernel = `
@v = addrspace(1) global i32 0 VARIABLE
define internal spir_func void @f() noinline FUNCTION { ret void }
define spir_kernel void @k(ptr addrspace(1) %p, float %x, i32 %n) PARAMETERS {
  %a = alloca i32 ALLOCA
  %q = getelementptr i32, ptr addrspace(1) %p, i32 %n ADDRESS
  %l = load i32, ptr addrspace(1) @v LOAD
  %i = add i32 %l, %n INTEGER
  %y = fadd float %x, %x FLOAT
  %c = fptosi float %y to i32 CONVERSION
  store i32 %i, ptr %a
  store i32 %c, ptr addrspace(1) %q STORE
  call spir_func void @f() CALL
  ret void
}
`

func TestKernelDecorationsAreValidOrRefused(t *testing.T) {
	places := strings.Fields("VARIABLE FUNCTION POINTER SCALAR ALLOCA ADDRESS LOAD INTEGER FLOAT CONVERSION STORE CALL")
	accepted := 0
	enumerants(spirv.KindDecoration, func(name, tuple string) {
		if name == spirv.DecorationInitModeALTERA.String() { // spirv-val cannot parse its operand
			return
		}
		for _, place := range places {
			list, source := "!{!{"+tuple+"}}", decoratedKernel
			switch place {
			case "POINTER":
				source = strings.Replace(source, "PARAMETERS", "!spirv.ParameterDecorations !{"+list+", !{}, !{}}", 1)
			case "SCALAR":
				source = strings.Replace(source, "PARAMETERS", "!spirv.ParameterDecorations !{!{}, "+list+", !{}}", 1)
			case "FUNCTION":
				source = strings.Replace(source, place, "!spirv.Decorations "+list, 1)
			default:
				source = strings.Replace(source, place, ", !spirv.Decorations "+list, 1)
			}
			for _, other := range append(places, "PARAMETERS") {
				source = strings.Replace(source, other, "", 1)
			}
			if kernelValidOrRefused(t, name+" on "+place, source) {
				accepted++
			}
		}
	})
	assert.Greater(t, accepted, 100)
}

func TestKernelModesAreValidOrRefused(t *testing.T) {
	accepted := 0
	enumerants(spirv.KindExecutionMode, func(name, tuple string) {
		source := "define spir_kernel void @k() { ret void }\n!spirv.ExecutionMode = !{!0}\n!0 = !{ptr @k, " + tuple + "}"
		if kernelValidOrRefused(t, name, source) {
			accepted++
		}
	})
	assert.Greater(t, accepted, 15)
}

func TestKernelBuiltInsAreValidOrRefused(t *testing.T) {
	accepted := 0
	enumerants(spirv.KindBuiltIn, func(name, _ string) {
		for _, typ := range []string{"i32", "i64", "float", "<3 x i32>", "<3 x i64>", "<4 x i32>"} {
			source := fmt.Sprintf(`@__spirv_BuiltIn%[1]s = external addrspace(1) constant %[2]s
define spir_kernel void @k(ptr addrspace(1) %%p) {
  %%x = load %[2]s, ptr addrspace(1) @__spirv_BuiltIn%[1]s
  store %[2]s %%x, ptr addrspace(1) %%p
  ret void
}`, name, typ)
			if kernelValidOrRefused(t, name+" as "+typ, source) {
				accepted++
			}
		}
	})
	assert.Greater(t, accepted, 20)
}
