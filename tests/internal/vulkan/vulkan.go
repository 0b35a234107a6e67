// Package vulkan runs shaders on a real Vulkan 1.3 driver.
//
// VK_DRIVER_FILES chooses the driver, and lavapipe is the default. It runs in a
// child process, so a crash or a hang is an error like any other. Every shader
// feature that the device has is enabled.
package vulkan

import (
	"fmt"
	"testing"
	"time"

	"github.com/llc-spirv/llcspirv/internal/testenv"
	"github.com/llc-spirv/llcspirv/tests/internal/driver"
)

// A Device is a Vulkan device.
type Device struct {
	Name         string
	SubgroupSize int
	Timeout      time.Duration // for one dispatch or draw
	worker       *driver.Worker[job, outcome]
}

// Open returns the chosen driver's first device, or skips the test if there is none.
func Open(t testing.TB) *Device {
	t.Helper()
	manifest, err := testenv.VulkanDriver()
	if err != nil {
		testenv.Unavailable(t, err)
	}
	d := &Device{Timeout: 2 * time.Minute}
	d.worker = driver.NewWorker[job, outcome](t, role,
		"VK_DRIVER_FILES="+manifest, "MESA_SHADER_CACHE_DISABLE=true", "__GL_SHADER_DISK_CACHE=0")
	out, _, err := d.worker.Do(job{}, d.Timeout)
	if err != nil {
		testenv.Unavailable(t, fmt.Errorf("no Vulkan device through %s: %w", manifest, err))
	}
	d.Name, d.SubgroupSize = out.Device, out.SubgroupSize
	return d
}

// A Shader is one stage of a pipeline.
type Shader struct {
	Module    []byte
	Entry     string            // empty means "main"
	Constants map[uint32][]byte // specialization constants by id; a bool takes four bytes
}

// A Dispatch is one run of a compute shader.
type Dispatch struct {
	Shader        Shader
	Groups        [3]uint32 // zero counts as one
	Resources     []Resource
	PushConstants []byte
}

// A Draw is a list of triangles, drawn without culling into an image cleared to zero.
type Draw struct {
	Vertex, Fragment Shader
	Vertices         uint32      // zero means three
	Attributes       []Attribute // the vertex shader's inputs, by location
	Width, Height    uint32
	Resources        []Resource
	PushConstants    []byte
}

// An Attribute holds one tightly packed value for each vertex.
type Attribute struct {
	Format Format
	Data   []byte
}

// A Result is what a dispatch or a draw leaves behind.
type Result struct {
	Resources [][]byte     // the contents of each resource; nil for a sampler
	Pixels    [][4]float32 // a draw's output at location 0, row by row
}

// Dispatch runs a compute shader and waits for it.
func (d *Device) Dispatch(dispatch Dispatch) (Result, error) { return d.do(job{Dispatch: &dispatch}) }

// Draw runs a vertex and a fragment shader and waits for them.
func (d *Device) Draw(draw Draw) (Result, error) { return d.do(job{Draw: &draw}) }

func (d *Device) do(j job) (Result, error) {
	out, _, err := d.worker.Do(j, d.Timeout)
	return out.Result, err
}

// A Resource is one descriptor and what it refers to. Those that share a set and a
// binding form an array, in their order.
type Resource struct {
	Set, Binding uint32
	Kind         Kind
	Data         []byte // a buffer's bytes or an image's tightly packed texels
	Format       Format // of a texel buffer or an image

	// The sizes that are set decide an image's type: Width, Height and Layers make a 2D array.
	Width, Height, Depth, Layers uint32

	Linear bool // a sampler blends texels and does not take the nearest
	Repeat bool // a sampler wraps coordinates and does not clamp them
}

// A Kind is a VkDescriptorType.
type Kind uint32

// The kinds of resources.
const (
	Sampler Kind = iota
	CombinedImageSampler
	SampledImage
	StorageImage
	UniformTexelBuffer
	StorageTexelBuffer
	UniformBuffer
	StorageBuffer
)

// Storage returns a storage buffer in set 0 that holds elements.
func Storage[T any](binding uint32, elements []T) Resource {
	return Resource{Binding: binding, Kind: StorageBuffer, Data: driver.Bytes(elements)}
}

// Uniform returns a uniform buffer in set 0 that holds value.
func Uniform[T any](binding uint32, value T) Resource {
	return Resource{Binding: binding, Kind: UniformBuffer, Data: driver.Bytes(value)}
}

// A Format is a VkFormat.
type Format uint32

// The formats that the tests use.
const (
	RGBA8Unorm  Format = 37
	R32Uint     Format = 98
	R32Int      Format = 99
	R32Float    Format = 100
	RG32Uint    Format = 101
	RG32Int     Format = 102
	RG32Float   Format = 103
	RGB32Float  Format = 106
	RGBA32Uint  Format = 107
	RGBA32Int   Format = 108
	RGBA32Float Format = 109
)
