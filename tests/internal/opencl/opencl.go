// Package opencl runs kernels on a real OpenCL driver.
//
// OPENCL_DRIVER chooses the driver: intel (the default) or pocl. It runs in a
// child process, so a crash or a hang is an error like any other.
package opencl

import (
	"fmt"
	"testing"
	"time"

	"github.com/llc-spirv/llcspirv/internal/testenv"
	"github.com/llc-spirv/llcspirv/tests/internal/driver"
)

// A Device is an OpenCL device. Opening one is slow, so share it among subtests.
type Device struct {
	Name    string
	Timeout time.Duration // for one build or launch
	Options string        // for the builds that follow, such as -cl-opt-disable
	worker  *driver.Worker[job, outcome]
}

// Open returns the chosen driver's first device, or skips the test if there is none.
func Open(t testing.TB) *Device {
	t.Helper()
	icd, err := testenv.OpenCLDriver()
	if err != nil {
		testenv.Unavailable(t, err)
	}
	d := &Device{Timeout: 2 * time.Minute}
	d.worker = driver.NewWorker[job, outcome](t, role, "OCL_ICD_VENDORS="+icd, "POCL_CACHE_DIR="+t.TempDir())
	out, _, err := d.worker.Do(job{}, d.Timeout)
	if err != nil {
		testenv.Unavailable(t, fmt.Errorf("no OpenCL device through %s: %w", icd, err))
	}
	d.Name = out.Device
	return d
}

// A Program is a module that the driver has built.
type Program struct {
	device  *Device
	code    []byte
	options string
}

// Build builds a SPIR-V module or, for a reference to compare with, OpenCL C source.
func (d *Device) Build(code []byte) (*Program, error) {
	if _, _, err := d.worker.Do(job{Code: code, Options: d.Options}, d.Timeout); err != nil {
		return nil, err
	}
	return &Program{d, code, d.Options}, nil
}

// A Launch is one run of a kernel.
type Launch struct {
	Kernel string
	Args   []Arg
	Global []int // the number of work-items in each dimension; nil means one
	Local  []int // nil lets the driver choose
	Offset []int
}

// A Result is what a launch leaves behind.
type Result struct {
	Args   [][]byte // the contents of each buffer and image, by argument; nil for the others
	Output string   // what printf wrote
}

// Run launches a kernel and waits for it.
func (p *Program) Run(launch Launch) (Result, error) {
	out, output, err := p.device.worker.Do(job{Code: p.code, Options: p.options, Launch: &launch}, p.device.Timeout)
	return Result{out.Args, output}, err
}

// An Arg is a kernel argument, made by one of the functions that return it.
type Arg struct {
	Kind    argKind
	Data    []byte
	Size    int
	Image   ImageLayout
	Sampler SamplerMode
}

type argKind int

const (
	valueArg argKind = iota
	bufferArg
	localArg
	imageArg
	samplerArg
)

// Value passes a scalar, or an array or struct of scalars, by value.
func Value[T any](value T) Arg { return Arg{Kind: valueArg, Data: driver.Bytes(value)} }

// Buffer passes global or constant memory that holds elements. With none it is a null pointer.
func Buffer[T any](elements []T) Arg { return Arg{Kind: bufferArg, Data: driver.Bytes(elements)} }

// Local passes size bytes of local memory.
func Local(size int) Arg { return Arg{Kind: localArg, Size: size} }

// Image passes an image whose tightly packed texels have the given channels.
func Image[T any](layout ImageLayout, channels []T) Arg {
	return Arg{Kind: imageArg, Image: layout, Data: driver.Bytes(channels)}
}

// Sampler passes a sampler.
func Sampler(mode SamplerMode) Arg { return Arg{Kind: samplerArg, Sampler: mode} }

// An ImageLayout gives an image's shape and format. The sizes that are set
// decide its type: Width and Layers alone make an image1d_array_t, for example.
type ImageLayout struct {
	Width, Height, Depth, Layers int
	Order                        ChannelOrder
	Type                         ChannelType
}

// A ChannelOrder is a cl_channel_order.
type ChannelOrder uint32

// The channel orders that every device has.
const (
	R    ChannelOrder = 0x10b0
	RG   ChannelOrder = 0x10b2
	RGBA ChannelOrder = 0x10b5
	BGRA ChannelOrder = 0x10b6
)

// A ChannelType is a cl_channel_type.
type ChannelType uint32

// The channel types that every device has.
const (
	UnormInt8 ChannelType = 0x10d2
	Int8      ChannelType = 0x10d7
	Int16     ChannelType = 0x10d8
	Int32     ChannelType = 0x10d9
	Uint8     ChannelType = 0x10da
	Uint16    ChannelType = 0x10db
	Uint32    ChannelType = 0x10dc
	Half      ChannelType = 0x10dd
	Float     ChannelType = 0x10de
)

// A SamplerMode says how an image is read. The zero value takes the nearest texel
// at unnormalized coordinates within the image.
type SamplerMode struct {
	Normalized bool
	Linear     bool
	Addressing Addressing
}

// An Addressing says what lies outside an image.
type Addressing uint32

// The addressing modes, in the order of cl_addressing_mode.
const (
	AddressNone Addressing = iota
	ClampToEdge
	Clamp
	Repeat
	MirroredRepeat
)
