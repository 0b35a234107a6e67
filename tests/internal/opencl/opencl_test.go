package opencl

import (
	_ "embed"
	"testing"

	"github.com/llc-spirv/llcspirv/internal/testenv"
	"github.com/llc-spirv/llcspirv/tests/internal/driver"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

//go:embed testdata/scale.spvasm
var scale string

const source = `
kernel void reverse(global int *data, local int *scratch, global int *null) {
	size_t i = get_local_id(0);
	scratch[i] = data[get_global_id(0)];
	barrier(CLK_LOCAL_MEM_FENCE);
	data[get_global_id(0)] = scratch[get_local_size(0) - 1 - i] + (null != 0);
}
kernel void blend(read_only image2d_t in, sampler_t s, write_only image1d_array_t out) {
	write_imagef(out, (int2)(0, 1), read_imagef(in, s, (float2)(0.5f)));
}
kernel void greet(int2 v) { printf("hello %d\n", v.y); }`

func TestDevice(t *testing.T) {
	device := Open(t)
	assert.NotEmpty(t, device.Name)
	run := func(t *testing.T, code []byte, launch Launch) Result {
		program, err := device.Build(code)
		require.NoError(t, err)
		result, err := program.Run(launch)
		require.NoError(t, err)
		return result
	}

	t.Run("SPIR-V", func(t *testing.T) {
		module := testenv.Assemble(t, scale, "--target-env", "spv1.0")
		for factor := range uint32(3) {
			args := []Arg{Buffer([]uint32{1, 2, 3}), Value(factor)}
			result := run(t, module, Launch{Kernel: "scale", Args: args, Global: []int{2}, Offset: []int{1}})
			assert.Equal(t, []uint32{1, 2 * factor, 3 * factor}, driver.Values[uint32](result.Args[0]))
		}
	})
	t.Run("local memory", func(t *testing.T) {
		args := []Arg{Buffer([]int32{1, 2, 3, 4}), Local(8), Buffer[int32](nil)}
		result := run(t, []byte(source), Launch{Kernel: "reverse", Args: args, Global: []int{4}, Local: []int{2}})
		assert.Equal(t, []int32{2, 1, 4, 3}, driver.Values[int32](result.Args[0]))
	})
	t.Run("images", func(t *testing.T) {
		result := run(t, []byte(source), Launch{Kernel: "blend", Args: []Arg{
			Image(ImageLayout{Width: 2, Height: 1, Order: RGBA, Type: Float}, []float32{0, 0, 0, 0, 2, 4, 6, 8}),
			Sampler(SamplerMode{Normalized: true, Linear: true, Addressing: ClampToEdge}),
			Image(ImageLayout{Width: 1, Layers: 2, Order: RGBA, Type: Float}, make([]float32, 8)),
		}})
		assert.Equal(t, []float32{0, 0, 0, 0, 1, 2, 3, 4}, driver.Values[float32](result.Args[2]))
	})
	t.Run("printf", func(t *testing.T) {
		result := run(t, []byte(source), Launch{Kernel: "greet", Args: []Arg{Value([2]int32{1, 7})}})
		assert.Equal(t, "hello 7\n", result.Output)
	})
	t.Run("errors", func(t *testing.T) {
		_, err := device.Build([]byte("kernel void k() { undeclared = 1; }"))
		assert.ErrorContains(t, err, "undeclared")
		program, err := device.Build([]byte(source))
		require.NoError(t, err)
		_, err = program.Run(Launch{Kernel: "absent"})
		assert.EqualError(t, err, "clCreateKernel: error -46")
	})
}
