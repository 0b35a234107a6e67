package tests

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/internal/testenv"
	"github.com/llc-spirv/llcspirv/tests/internal/driver"
	"github.com/llc-spirv/llcspirv/tests/internal/vulkan"
)

// shaderFrom compiles a file for Vulkan 1.3. A subtest validates it, so that a driver can run it where there is no validator.
func shaderFrom(t *testing.T, path string) []byte {
	source, err := os.ReadFile(path)
	require.NoError(t, err)
	result, err := llcspirv.Compile(path, source, llcspirv.Options{VerifyEach: true})
	require.NoError(t, err)
	t.Run("valid", func(t *testing.T) { testenv.Validate(t, result.Bytes(), "--target-env", "vulkan1.3") })
	return result.Bytes()
}

func TestTriangle(t *testing.T) {
	module := shaderFrom(t, "shaders/triangle.ll")
	const size = 8
	texture := [][4]float32{{1, 0, 0, 1}, {0, 1, 0, 1}}
	result, err := vulkan.Open(t).Draw(vulkan.Draw{
		Vertex:   vulkan.Shader{Module: module, Entry: "vertex"},
		Fragment: vulkan.Shader{Module: module, Entry: "fragment"},
		// The long side passes between the centres of the pixels.
		Attributes: []vulkan.Attribute{{Format: vulkan.RG32Float, Data: driver.Bytes([][2]float32{{-1, -1}, {1.125, -1}, {-1, 1.125}})}},
		Width:      size, Height: size,
		Resources: []vulkan.Resource{
			{Binding: 0, Kind: vulkan.SampledImage, Format: vulkan.RGBA32Float, Width: 2, Height: 1, Data: driver.Bytes(texture)},
			{Binding: 1, Kind: vulkan.Sampler},
		},
		PushConstants: driver.Bytes(float32(2)),
	})
	require.NoError(t, err)
	require.Len(t, result.Pixels, size*size)
	for i, got := range result.Pixels {
		var want [4]float32
		if x, y := i%size, i/size; x+y < size && y != 2 {
			want = texture[2*x/size]
			want[2], want[3] = (float32(x)+0.5)/size, 7
		}
		assert.InDeltaSlice(t, want[:], got[:], 1e-3, "pixel %d of row %d", i%size, i/size)
	}
}

func TestResources(t *testing.T) {
	module := shaderFrom(t, "shaders/resources.ll")
	constants := []uint32{1, 0, 0, 0, 10, 0, 0, 0, 20, 0, 0, 0, 30, 40}
	result, err := vulkan.Open(t).Dispatch(vulkan.Dispatch{
		Shader: vulkan.Shader{Module: module, Constants: map[uint32][]byte{3: driver.Bytes(uint32(500))}},
		Resources: []vulkan.Resource{
			vulkan.Storage(0, make([]int32, 7)),
			vulkan.Uniform(1, constants),
			vulkan.Storage(2, []int32{1, 2, 3, 4, 5, 6}),
			vulkan.Storage(2, []int32{7, 8, 9, 10, 11, 12}),
			{Binding: 3, Kind: vulkan.StorageTexelBuffer, Format: vulkan.R32Int, Data: driver.Bytes([]int32{-5, -6})},
			{Binding: 4, Kind: vulkan.StorageImage, Format: vulkan.RGBA32Float, Width: 2, Height: 1, Data: driver.Bytes([]float32{1, 2, 3, 4, 5, 6, 7, 8})},
		},
		PushConstants: driver.Bytes([]uint32{2, 0, 6000}),
	})
	require.NoError(t, err)
	assert.Equal(t, []int32{30, 40, 12, 2, 500 + 6000, -6, 77}, driver.Values[int32](result.Resources[0]))
	assert.Equal(t, []int32{-5, 3}, driver.Values[int32](result.Resources[4]))
	assert.Equal(t, []float32{1, 2, 3, 4, 5, -1, 7, 8}, driver.Values[float32](result.Resources[5]))
}

func TestHistogramExample(t *testing.T) {
	module := shaderFrom(t, "../examples/histogram.ll")
	samples, want := make([]float32, 256), make([]uint32, 16)
	for i := range samples {
		samples[i] = float32(i*i%256) / 256
		want[i*i%256/16]++
	}
	result, err := vulkan.Open(t).Dispatch(vulkan.Dispatch{
		Shader:    vulkan.Shader{Module: module},
		Groups:    [3]uint32{4},
		Resources: []vulkan.Resource{vulkan.Storage(0, samples), vulkan.Storage(1, make([]uint32, 16))},
	})
	require.NoError(t, err)
	assert.Equal(t, want, driver.Values[uint32](result.Resources[1]))
}
