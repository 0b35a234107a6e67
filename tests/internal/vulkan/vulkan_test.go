package vulkan

import (
	"os"
	"testing"

	"github.com/llc-spirv/llcspirv/internal/testenv"
	"github.com/llc-spirv/llcspirv/tests/internal/driver"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func assemble(t *testing.T, name string) []byte {
	text, err := os.ReadFile("testdata/" + name + ".spvasm")
	require.NoError(t, err)
	module := testenv.Assemble(t, string(text), "--target-env", "vulkan1.1")
	testenv.Validate(t, module, "--target-env", "vulkan1.3")
	return module
}

func TestDevice(t *testing.T) {
	device := Open(t)
	t.Log(device.Name)
	assert.Positive(t, device.SubgroupSize)

	t.Run("buffers", func(t *testing.T) {
		result, err := device.Dispatch(Dispatch{
			Shader: Shader{Module: assemble(t, "buffers"), Constants: map[uint32][]byte{7: driver.Bytes(uint32(1))}},
			Groups: [3]uint32{2},
			Resources: []Resource{
				Storage(3, []uint32{5}),
				Storage(3, make([]uint32, 3)),
				Uniform(1, uint32(20)),
				{Set: 2, Kind: UniformTexelBuffer, Format: R32Uint, Data: driver.Bytes(uint32(300))},
			},
			PushConstants: driver.Bytes(uint32(4000)),
		})
		require.NoError(t, err)
		assert.Equal(t, []uint32{5}, driver.Values[uint32](result.Resources[0]))
		assert.Equal(t, []uint32{4321, 4321, 0}, driver.Values[uint32](result.Resources[1]))
	})
	t.Run("images", func(t *testing.T) {
		result, err := device.Dispatch(Dispatch{
			Shader: Shader{Module: assemble(t, "images"), Entry: "blend"},
			Resources: []Resource{
				{Binding: 0, Kind: SampledImage, Format: RGBA32Float, Width: 2, Height: 1, Data: driver.Bytes([]float32{0, 0, 0, 0, 2, 4, 6, 8})},
				{Binding: 1, Kind: Sampler, Linear: true},
				{Binding: 2, Kind: StorageImage, Format: RGBA32Float, Width: 1, Layers: 2, Data: make([]byte, 32)},
			},
		})
		require.NoError(t, err)
		assert.Equal(t, []float32{0, 0, 0, 0, 1, 2, 3, 4}, driver.Values[float32](result.Resources[2]))
	})
	t.Run("triangle", func(t *testing.T) {
		module := assemble(t, "triangle")
		corners := [][4]float32{{-1, -1, 0, 1}, {3, -1, 0, 1}, {-1, 0, 0, 1}} // they cover the top row's centres
		result, err := device.Draw(Draw{
			Vertex:     Shader{Module: module, Entry: "vertex"},
			Fragment:   Shader{Module: module, Entry: "fragment"},
			Attributes: []Attribute{{RGBA32Float, driver.Bytes(corners)}},
			Width:      2, Height: 2,
		})
		require.NoError(t, err)
		want := [][4]float32{{-0.5, -0.5, 0, 1}, {0.5, -0.5, 0, 1}, {}, {}}
		require.Len(t, result.Pixels, len(want))
		for i := range want {
			assert.InDeltaSlice(t, want[i][:], result.Pixels[i][:], 1e-4)
		}
	})
	t.Run("errors", func(t *testing.T) {
		_, err := device.Dispatch(Dispatch{Shader: Shader{Module: []byte("text")}})
		assert.ErrorContains(t, err, "not a SPIR-V module")
	})
}
