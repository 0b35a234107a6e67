package tests

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/internal/testenv"
	"github.com/llc-spirv/llcspirv/tests/internal/driver"
	"github.com/llc-spirv/llcspirv/tests/internal/vulkan"
)

// shaderMain calls @test with the storage buffers at bindings 0 and 1. Their elements are %In and %Out.
const shaderMain = `
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="THREADS,1,1" {
  %i = call target("spirv.VulkanBuffer", [0 x %In], 12, 0) @llvm.spv.resource.handlefrombinding.p0(i32 0, i32 0, i32 1, i32 0, ptr null)
  %o = call target("spirv.VulkanBuffer", [0 x %Out], 12, 1) @llvm.spv.resource.handlefrombinding.p1(i32 0, i32 1, i32 1, i32 0, ptr null)
  %in = call ptr addrspace(11) @llvm.spv.resource.getpointer.p0(target("spirv.VulkanBuffer", [0 x %In], 12, 0) %i, i32 0)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer.p1(target("spirv.VulkanBuffer", [0 x %Out], 12, 1) %o, i32 0)
  call void @test(ptr addrspace(11) %in, ptr addrspace(11) %out)
  ret void
}
`

// TestShaders runs each txtar file in the folder shaders. They have the form that [TestFiles] describes, but for this:
//
//   - The module must be valid for each version of Vulkan from 1.1, or from the setting "since: 1.2" on.
//   - A module that defines @test gets [shaderMain], with "threads: 1" invocations and words for the types that it lacks.
//   - Its input and output are those two buffers, on a Vulkan driver.
func TestShaders(t *testing.T) {
	paths, err := filepath.Glob("shaders/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	each := func(t *testing.T, applies string, check func(fileTest, *testing.T)) {
		for _, path := range paths {
			if test := readFileTest(t, path); test.parts[applies] != "" {
				t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) { check(test, t) })
			}
		}
	}
	t.Run("compile", func(t *testing.T) { each(t, "in.ll", fileTest.checkShader) })
	t.Run("run", func(t *testing.T) {
		device := vulkan.Open(t)
		each(t, "output", func(test fileTest, t *testing.T) {
			for _, level := range []int{0, 2} {
				test.checkDispatch(t, device, test.mustCompileShader(t, "1.3", level))
			}
			test.checkDispatch(t, device, test.mustCompileShader(t, test.setting("since", "1.1"), 0))
		})
	})
}

func (test fileTest) setting(key, otherwise string) string {
	return append(test.settings[key], otherwise)[0]
}

func (test fileTest) shaderSource() []byte {
	source := test.parts["in.ll"]
	if strings.Contains(source, " @test(") {
		for _, name := range []string{"%In", "%Out"} {
			if !strings.Contains(source, name+" = type") {
				source += name + " = type { i32 }\n"
			}
		}
		source += strings.Replace(shaderMain, "THREADS", test.setting("threads", "1"), 1)
	}
	return []byte(source)
}

func (test fileTest) compileShader(version string, level int) (*llcspirv.Result, error) {
	return llcspirv.Compile("in.ll", test.shaderSource(), llcspirv.Options{
		Triple: "spirv-unknown-vulkan" + version, OptLevel: level, Extensions: test.settings["ext"], VerifyEach: true,
	})
}

func (test fileTest) mustCompileShader(t *testing.T, version string, level int) *llcspirv.Result {
	result, err := test.compileShader(version, level)
	require.NoError(t, err, "Vulkan %s at -O%d", version, level)
	return result
}

func (test fileTest) checkShader(t *testing.T) {
	if want, ok := test.parts["error"]; ok {
		_, err := test.compileShader("1.3", 0)
		for _, line := range trimmedLines(want) {
			require.ErrorContains(t, err, line)
		}
		require.NotContains(t, err.Error(), "internal fault")
		return
	}
	test.checkAssembly(t, test.mustCompileShader(t, "1.3", 0))
	for i, version := range []string{"1.1", "1.2", "1.3", "1.4"} {
		if version >= test.setting("since", "1.1") {
			testenv.Validate(t, test.mustCompileShader(t, version, i%2*2).Bytes(), "--target-env", "vulkan"+version)
		}
	}
}

func (test fileTest) checkDispatch(t *testing.T, device *vulkan.Device, result *llcspirv.Result) {
	want := append(parseWords(t, test.parts["output"]), unwritten, unwritten)
	ran, err := device.Dispatch(vulkan.Dispatch{Shader: vulkan.Shader{Module: result.Bytes()}, Resources: []vulkan.Resource{
		vulkan.Storage(0, append(parseWords(t, test.parts["input"]), 0)),
		vulkan.Storage(1, slices.Repeat([]uint32{unwritten}, len(want))),
	}})
	require.NoError(t, err)
	assert.Equal(t, want, driver.Values[uint32](ran.Resources[1]))
}
