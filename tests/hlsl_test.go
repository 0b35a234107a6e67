package tests

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/internal/testenv"
	"github.com/llc-spirv/llcspirv/tests/internal/driver"
	"github.com/llc-spirv/llcspirv/tests/internal/vulkan"
)

// An HLSL library lists its constructors, which its entry points also call. They must run once.
func TestHLSLLibrary(t *testing.T) {
	const source = `
hlsl::RWStructuredBuffer<int> values;
static int first = values[0]++;
[shader("compute")] [numthreads(1, 1, 1)] void main() { values[1] = first * 2; }
[shader("compute")] [numthreads(2, 1, 1)] void other() { values[2] = first; }
`
	for _, level := range []string{"-O0", "-O3"} {
		t.Run(level, func(t *testing.T) {
			text := testenv.Run(t, []byte(source), "clang-22", "-cc1", "-triple", "spirv-unknown-vulkan1.3-library", "-x", "hlsl", level, "-emit-llvm", "-o", "-", "-")
			require.Contains(t, string(text), "@llvm.global_ctors")
			result, err := llcspirv.Compile("library.ll", text, llcspirv.Options{VerifyEach: true})
			require.NoError(t, err)
			testenv.Validate(t, result.Bytes(), "--target-env", "vulkan1.3")
			ran, err := vulkan.Open(t).Dispatch(vulkan.Dispatch{
				Shader: vulkan.Shader{Module: result.Bytes()}, Resources: []vulkan.Resource{vulkan.Storage(0, []uint32{7, 0, 0})},
			})
			require.NoError(t, err)
			assert.Equal(t, []uint32{8, 14, 0}, driver.Values[uint32](ran.Resources[0]))
		})
	}
}
