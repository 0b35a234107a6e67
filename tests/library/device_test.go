package library

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/gpu"
	"github.com/llc-spirv/llcspirv/internal/testenv"
	"github.com/llc-spirv/llcspirv/tests/internal/driver"
	"github.com/llc-spirv/llcspirv/tests/internal/opencl"
	"github.com/llc-spirv/llcspirv/tests/internal/vulkan"
)

// An argument is one param in the forms of both APIs.
type argument struct {
	openCL opencl.Arg
	vulkan vulkan.Resource
	pushed []byte
}

func buffer[T any](elements []T) argument {
	return argument{openCL: opencl.Buffer(elements), vulkan: vulkan.Storage(0, elements)}
}

func scalar[T int32 | float32](x T) argument {
	return argument{openCL: opencl.Value(x), pushed: driver.Bytes(x)}
}

// A runner runs the first entry point in work-groups, and returns what is in the first argument afterwards.
type runner func(t *testing.T, module *llcspirv.Result, groups int, args ...argument) []byte

// onBoth runs a test for each API whose driver is there.
func onBoth(t *testing.T, test func(t *testing.T, triple string, run runner)) {
	t.Run("opencl", func(t *testing.T) {
		device := opencl.Open(t)
		test(t, gpu.OpenCL, func(t *testing.T, module *llcspirv.Result, groups int, args ...argument) []byte {
			testenv.Validate(t, module.Bytes())
			size := int(module.Reflect().EntryPoints[0].WorkgroupSize[0])
			launch := opencl.Launch{Kernel: module.Reflect().EntryPoints[0].Name, Global: []int{groups * size}, Local: []int{size}}
			for _, arg := range args {
				launch.Args = append(launch.Args, arg.openCL)
			}
			program, err := device.Build(module.Bytes())
			require.NoError(t, err)
			result, err := program.Run(launch)
			require.NoError(t, err)
			return result.Args[0]
		})
	})
	t.Run("vulkan", func(t *testing.T) {
		device := vulkan.Open(t)
		test(t, gpu.Vulkan, func(t *testing.T, module *llcspirv.Result, groups int, args ...argument) []byte {
			testenv.Validate(t, module.Bytes(), "--target-env", "vulkan1.3")
			dispatch := vulkan.Dispatch{Groups: [3]uint32{uint32(groups)}}
			dispatch.Shader = vulkan.Shader{Module: module.Bytes(), Entry: module.Reflect().EntryPoints[0].Name}
			for _, arg := range args {
				if dispatch.PushConstants = append(dispatch.PushConstants, arg.pushed...); arg.pushed == nil {
					arg.vulkan.Binding = uint32(len(dispatch.Resources))
					dispatch.Resources = append(dispatch.Resources, arg.vulkan)
				}
			}
			result, err := device.Dispatch(dispatch)
			require.NoError(t, err)
			return result.Resources[0]
		})
	})
}

// build compiles the module that fill makes.
func build(t *testing.T, triple string, level int, fill func(m *gpu.Module)) *llcspirv.Result {
	m, err := gpu.NewModule(triple)
	require.NoError(t, err)
	fill(m)
	result, err := llcspirv.CompileModule(t.Context(), m.Module, llcspirv.Options{OptLevel: level, VerifyEach: true})
	require.NoError(t, err)
	return result
}
