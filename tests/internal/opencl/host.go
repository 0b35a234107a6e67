package opencl

import (
	"bytes"
	"unsafe"

	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/tests/internal/driver"
)

const role = "opencl"

func init() { driver.Serve(role, new(host).handle) }

// A job builds Code, if there is any, and then runs Launch, if there is one.
type job struct {
	Code    []byte
	Options string
	Launch  *Launch
}

type outcome struct {
	Device string
	Args   [][]byte
}

// Constants of CL/cl.h.
const (
	deviceTypeAll   = 0xffffffff
	deviceName      = 0x102b
	programBuildLog = 0x1183
	memCopyHostPtr  = 1 << 5
	image2D         = 0x10f1
	image3D         = 0x10f2
	image2DArray    = 0x10f3
	image1D         = 0x10f4
	image1DArray    = 0x10f5
	addressNone     = 0x1130
	filterNearest   = 0x1140
	filterLinear    = 0x1141
	blocking        = 1
)

// A host is the worker's side: one device, and the programs that it built last.
type host struct {
	cl, libc               driver.Library
	device, context, queue uintptr
	name                   string
	programs               map[string]uintptr
}

// keptPrograms bounds the worker's memory. A program that was dropped is built again.
const keptPrograms = 32

func (h *host) handle(j job) outcome {
	if h.queue == 0 {
		h.open()
	}
	out := outcome{Device: h.name}
	if j.Code != nil || j.Launch != nil {
		program := h.build(j.Code, j.Options)
		if j.Launch != nil {
			out.Args = h.launch(program, j.Launch)
		}
	}
	return out
}

func (h *host) open() {
	h.cl, h.libc = driver.Load("libOpenCL.so.1"), driver.Load("libc.so.6")
	h.programs = map[string]uintptr{}
	var platform uintptr
	h.cl.Check("clGetPlatformIDs", 1, &platform, nil)
	h.cl.Check("clGetDeviceIDs", platform, uint64(deviceTypeAll), 1, &h.device, nil)
	name := make([]byte, 256)
	h.cl.Check("clGetDeviceInfo", h.device, deviceName, len(name), name, nil)
	h.name = driver.GoString(name)
	h.context = h.create("clCreateContext", nil, 1, &h.device, nil, nil)
	h.queue = h.create("clCreateCommandQueue", h.context, h.device, 0)
}

// create calls a function that returns an object and takes a pointer to its status last.
func (h *host) create(function string, args ...any) uintptr {
	var status int32
	object := h.cl.Call(function, append(args, &status)...)
	if status != 0 {
		driver.Failf("%s: error %d", function, status)
	}
	return object
}

func (h *host) build(code []byte, options string) uintptr {
	key := options + "\x00" + string(code)
	if program, ok := h.programs[key]; ok {
		return program
	}
	if len(h.programs) == keptPrograms {
		for _, program := range h.programs {
			h.cl.Call("clReleaseProgram", program)
		}
		clear(h.programs)
	}
	var program uintptr
	if spirv.IsBinary(code) {
		program = h.create("clCreateProgramWithIL", h.context, code, len(code))
	} else {
		program = h.create("clCreateProgramWithSource", h.context, 1, []*byte{driver.CString(string(code))}, nil)
		options += " -cl-std=CL3.0"
	}
	if status := int32(h.cl.Call("clBuildProgram", program, 0, nil, driver.CString(options), nil, nil)); status != 0 {
		defer h.cl.Call("clReleaseProgram", program)
		log := make([]byte, 1<<20)
		h.cl.Call("clGetProgramBuildInfo", program, h.device, programBuildLog, len(log), log, nil)
		driver.Failf("clBuildProgram: error %d\n%s", status, driver.GoString(log))
	}
	h.programs[key] = program
	return program
}

func (h *host) launch(program uintptr, l *Launch) [][]byte {
	kernel := h.create("clCreateKernel", program, driver.CString(l.Kernel))
	defer h.cl.Call("clReleaseKernel", kernel)
	objects := make([]uintptr, len(l.Args))
	for i, arg := range l.Args {
		switch arg.Kind {
		case valueArg:
			h.cl.Check("clSetKernelArg", kernel, i, len(arg.Data), arg.Data)
		case localArg:
			h.cl.Check("clSetKernelArg", kernel, i, arg.Size, nil)
		default:
			var release string
			if objects[i], release = h.object(arg); objects[i] != 0 {
				defer h.cl.Call(release, objects[i])
			}
			h.cl.Check("clSetKernelArg", kernel, i, unsafe.Sizeof(objects[i]), &objects[i])
		}
	}
	if l.Global == nil {
		l.Global = []int{1}
	}
	h.cl.Check("clEnqueueNDRangeKernel", h.queue, kernel, len(l.Global), l.Offset, l.Global, l.Local, 0, nil, nil)
	h.cl.Check("clFinish", h.queue)
	h.libc.Call("fflush", nil)

	contents := make([][]byte, len(l.Args))
	for i, arg := range l.Args {
		if objects[i] != 0 && arg.Kind != samplerArg {
			contents[i] = h.read(objects[i], arg)
		}
	}
	return contents
}

// object makes the buffer, image or sampler for arg, and names the function that releases it.
func (h *host) object(arg Arg) (object uintptr, release string) {
	switch {
	case arg.Kind == samplerArg:
		normalized, filter := 0, filterNearest
		if arg.Sampler.Normalized {
			normalized = 1
		}
		if arg.Sampler.Linear {
			filter = filterLinear
		}
		return h.create("clCreateSampler", h.context, normalized, addressNone+arg.Sampler.Addressing, filter), "clReleaseSampler"
	case arg.Kind == imageArg:
		l := arg.Image
		format := []uint32{uint32(l.Order), uint32(l.Type)}
		imageType, _ := l.shape()
		description := [9]int{imageType, l.Width, l.Height, l.Depth, l.Layers} // a cl_image_desc
		object = h.create("clCreateImage", h.context, memCopyHostPtr, format, &description, arg.Data)
	case len(arg.Data) > 0:
		object = h.create("clCreateBuffer", h.context, memCopyHostPtr, len(arg.Data), arg.Data)
	}
	return object, "clReleaseMemObject"
}

func (h *host) read(object uintptr, arg Arg) []byte {
	data := bytes.Clone(arg.Data)
	if arg.Kind == imageArg {
		_, region := arg.Image.shape()
		h.cl.Check("clEnqueueReadImage", h.queue, object, blocking, new([3]int), &region, 0, 0, data, 0, nil, nil)
	} else {
		h.cl.Check("clEnqueueReadBuffer", h.queue, object, blocking, 0, len(data), data, 0, nil, nil)
	}
	return data
}

// shape returns the image's cl_mem_object_type and the region that covers it.
func (l ImageLayout) shape() (imageType int, region [3]int) {
	switch {
	case l.Depth > 0:
		return image3D, [3]int{l.Width, l.Height, l.Depth}
	case l.Height > 0 && l.Layers > 0:
		return image2DArray, [3]int{l.Width, l.Height, l.Layers}
	case l.Height > 0:
		return image2D, [3]int{l.Width, l.Height, 1}
	case l.Layers > 0:
		return image1DArray, [3]int{l.Width, l.Layers, 1}
	}
	return image1D, [3]int{l.Width, 1, 1}
}
