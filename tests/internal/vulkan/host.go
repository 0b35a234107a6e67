package vulkan

import (
	"slices"

	"github.com/llc-spirv/llcspirv/tests/internal/driver"
)

const role = "vulkan"

func init() { driver.Serve(role, new(host).handle) }

// A job with neither part only opens the device.
type job struct {
	Dispatch *Dispatch
	Draw     *Draw
}

type outcome struct {
	Device       string
	SubgroupSize int
	Result       Result
}

// A host is the worker's side: one device and one queue.
type host struct {
	vk            driver.Library
	device, queue handle
	family        uint32
	memory        memoryProperties
	about         outcome
}

// shaderExtensions add shader features beyond the core, each with a struct of this type.
var shaderExtensions = map[string]uint32{
	"VK_EXT_shader_atomic_float":                  1000260000,
	"VK_EXT_shader_atomic_float2":                 1000273000,
	"VK_EXT_shader_image_atomic_int64":            1000234000,
	"VK_KHR_compute_shader_derivatives":           1000201000,
	"VK_KHR_shader_clock":                         1000181000,
	"VK_KHR_shader_maximal_reconvergence":         1000434000,
	"VK_KHR_shader_quad_control":                  1000235000,
	"VK_KHR_shader_subgroup_uniform_control_flow": 1000323000,
	"VK_KHR_shader_untyped_pointers":              1000387000,
	"VK_KHR_workgroup_memory_explicit_layout":     1000336000,
}

func (h *host) handle(j job) outcome {
	if h.queue == 0 {
		h.open()
	}
	r := run{host: h}
	defer r.destroy()
	out := h.about
	switch {
	case j.Dispatch != nil:
		out.Result = r.dispatch(j.Dispatch)
	case j.Draw != nil:
		out.Result = r.draw(j.Draw)
	}
	return out
}

func (h *host) open() {
	h.vk = driver.Load("libvulkan.so.1")
	var instance handle
	application := applicationInfo{header: header{sType: typeApplication}, apiVersion: version14}
	h.vk.Check("vkCreateInstance", &instanceInfo{header: header{sType: typeInstance}, application: &application}, nil, &instance)
	devices := enumerate[handle](h, "vkEnumeratePhysicalDevices", instance)
	if len(devices) == 0 {
		driver.Failf("the driver has no device")
	}
	physical := devices[0]

	subgroup := subgroupProperties{header: header{sType: typeSubgroupProperties}}
	properties := deviceProperties{header: header{typeProperties2, &subgroup.header}}
	h.vk.Call("vkGetPhysicalDeviceProperties2", physical, &properties)
	h.about = outcome{Device: driver.GoString(properties.name[:]), SubgroupSize: int(subgroup.size)}
	family := slices.IndexFunc(enumerate[queueFamily](h, "vkGetPhysicalDeviceQueueFamilyProperties", physical),
		func(f queueFamily) bool { return f.flags&queueGraphicsAndCompute == queueGraphicsAndCompute })
	if properties.apiVersion < version13 || family < 0 {
		driver.Failf("%s lacks Vulkan 1.3 or a queue for graphics and compute", h.about.Device)
	}
	h.family = uint32(family)
	h.vk.Call("vkGetPhysicalDeviceMemoryProperties", physical, &h.memory)

	supported, extensions := h.features(physical, properties.apiVersion)
	h.vk.Check("vkCreateDevice", physical, &deviceInfo{
		header:     header{typeDevice, supported},
		queues:     flagged(0, queueInfo{header: header{sType: typeQueue}, family: h.family, priorities: listOf[float32](1)}),
		extensions: listOf(extensions...),
	}, nil, &h.device)
	h.vk.Call("vkGetDeviceQueue", h.device, h.family, 0, &h.queue)
}

// features returns the chain of features that the device has, and the extensions that they come from.
func (h *host) features(physical handle, version uint32) (chain *header, extensions []*byte) {
	types := []uint32{typeVulkan11Features, typeVulkan12Features, typeVulkan13Features}
	if version >= version14 {
		types = append(types, typeVulkan14Features)
	}
	for _, e := range enumerate[extensionProperties](h, "vkEnumerateDeviceExtensionProperties", physical, nil) {
		name := driver.GoString(e.name[:])
		if sType, ok := shaderExtensions[name]; ok {
			types, extensions = append(types, sType), append(extensions, driver.CString(name))
		}
	}
	for _, sType := range append(types, typeFeatures2) {
		link := &features{header: header{sType, chain}}
		chain = &link.header
	}
	h.vk.Call("vkGetPhysicalDeviceFeatures2", physical, chain)
	return chain, extensions
}

// enumerate calls a function whose last arguments are a count and an array to fill.
func enumerate[T any](h *host, function string, args ...any) []T {
	var count uint32
	h.vk.Call(function, append(args, &count, nil)...)
	items := make([]T, count)
	h.vk.Call(function, append(args, &count, items)...)
	return items[:count]
}

// A run owns the objects and the command buffer of one job.
type run struct {
	*host
	commands handle
	objects  []object
}

type object struct {
	handle     handle
	destructor string
}

// create makes an object of the named type, such as "Buffer", from a pointer to its create info.
func (r *run) create(objectType string, info any) handle {
	return r.own("vkDestroy"+objectType, "vkCreate"+objectType, info)
}

func (r *run) own(destructor, constructor string, args ...any) handle {
	var made handle
	r.vk.Check(constructor, slices.Concat([]any{r.device}, args, []any{nil, &made})...)
	r.objects = append(r.objects, object{made, destructor})
	return made
}

func (r *run) destroy() {
	for _, o := range slices.Backward(r.objects) {
		r.vk.Call(o.destructor, r.device, o.handle, nil)
	}
}

func (r *run) begin() {
	pool := r.create("CommandPool", &commandPoolInfo{header: header{sType: typeCommandPool}, family: r.family})
	var commands handle
	r.vk.Check("vkAllocateCommandBuffers", r.device, &commandBufferInfo{header: header{sType: typeCommandBuffer}, pool: pool, count: 1}, &commands)
	r.vk.Check("vkBeginCommandBuffer", commands, &commandBeginInfo{header: header{sType: typeCommandBegin}})
	r.commands = commands
}

func (r *run) record(command string, args ...any) {
	r.vk.Call(command, append([]any{r.commands}, args...)...)
}

// barrier orders all that was recorded before all that follows, the host's reads included.
func (r *run) barrier() {
	all := memoryBarrier{header{sType: typeMemoryBarrier}, accessMemoryReadWrite, accessMemoryReadWrite}
	r.record("vkCmdPipelineBarrier", stageAllCommands, stageAllCommands|stageHost, 0, 1, &all, 0, nil, 0, nil)
}

// finish runs the commands and returns what each allocation holds afterwards.
func (r *run) finish(allocations []allocation) [][]byte {
	r.barrier()
	for _, a := range allocations {
		if a.image != 0 {
			r.record("vkCmdCopyImageToBuffer", a.image, layoutGeneral, a.buffer, 1, &a.region)
		}
	}
	r.barrier()
	r.vk.Check("vkEndCommandBuffer", r.commands)
	r.vk.Check("vkQueueSubmit", r.queue, 1, &submitInfo{header: header{sType: typeSubmit}, commands: listOf(r.commands)}, nil)
	r.vk.Check("vkQueueWaitIdle", r.queue)
	contents := make([][]byte, len(allocations))
	for i, a := range allocations {
		contents[i] = slices.Clone(a.mapped)
	}
	return contents
}
