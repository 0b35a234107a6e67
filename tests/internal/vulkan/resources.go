package vulkan

import (
	"slices"
	"unsafe"

	"github.com/llc-spirv/llcspirv/tests/internal/driver"
)

// An allocation is the objects behind a resource. An image is copied from and to its buffer.
type allocation struct {
	buffer, texels       handle
	mapped               []byte
	image, view, sampler handle
	region               imageCopy
}

// back gives memory with the wanted properties to a "Buffer" or an "Image".
func (r *run) back(objectType string, object handle, wanted uint32) handle {
	var needs memoryRequirements
	r.vk.Call("vkGet"+objectType+"MemoryRequirements", r.device, object, &needs)
	for i := range r.memory.count {
		if needs.types>>i&1 != 0 && r.memory.types[i].flags&wanted == wanted {
			memory := r.own("vkFreeMemory", "vkAllocateMemory", &memoryInfo{header{sType: typeMemory}, needs.size, i})
			r.vk.Check("vkBind"+objectType+"Memory", r.device, object, memory, 0)
			return memory
		}
	}
	driver.Failf("no memory type suits the %s", objectType)
	return 0
}

func (r *run) buffer(data []byte) allocation {
	if len(data) == 0 {
		driver.Failf("a buffer or an image has no data")
	}
	buffer := r.create("Buffer", &bufferInfo{header: header{sType: typeBuffer}, size: uint64(len(data)), usage: bufferUsageAll})
	var address *byte
	r.vk.Check("vkMapMemory", r.device, r.back("Buffer", buffer, memoryHostVisibleCoherent), 0, wholeSize, 0, &address)
	mapped := unsafe.Slice(address, len(data))
	copy(mapped, data)
	return allocation{buffer: buffer, mapped: mapped}
}

func (r *run) image(res Resource, usage uint32) allocation {
	var dimensions uint32 // less one, as VkImageType counts
	if res.Depth > 0 {
		dimensions = 2
	} else if res.Height > 0 {
		dimensions = 1
	}
	viewType := dimensions
	if res.Layers > 0 {
		viewType += imageViewArray
	}
	extent, layers := [3]uint32{res.Width, max(1, res.Height), max(1, res.Depth)}, max(1, res.Layers)
	whole := imageRange{aspect: aspectColor, levels: 1, layers: layers}

	a := r.buffer(res.Data)
	a.region = imageCopy{aspect: aspectColor, layers: layers, extent: extent}
	a.image = r.create("Image", &imageInfo{
		header: header{sType: typeImage}, imageType: dimensions, format: res.Format,
		extent: extent, levels: 1, layers: layers, samples: 1, usage: usage | imageUsageTransfer,
	})
	r.back("Image", a.image, 0)
	a.view = r.create("ImageView", &imageViewInfo{
		header: header{sType: typeImageView}, image: a.image, viewType: viewType, format: res.Format, whole: whole,
	})
	r.record("vkCmdPipelineBarrier", stageAllCommands, stageAllCommands, 0, 0, nil, 0, nil, 1, &imageBarrier{
		header: header{sType: typeImageBarrier}, after: accessMemoryReadWrite, layout: layoutGeneral,
		families: [2]uint32{queueFamilyIgnored, queueFamilyIgnored}, image: a.image, whole: whole,
	})
	r.record("vkCmdCopyBufferToImage", a.buffer, a.image, layoutGeneral, 1, &a.region)
	return a
}

func (r *run) sampler(res Resource) handle {
	info := samplerInfo{header: header{sType: typeSampler}}
	if res.Linear {
		info.magFilter, info.minFilter = 1, 1
	}
	if !res.Repeat {
		info.addressing = [3]uint32{addressClampToEdge, addressClampToEdge, addressClampToEdge}
	}
	return r.create("Sampler", &info)
}

func (r *run) allocate(res Resource) (a allocation) {
	switch res.Kind {
	case Sampler:
		a.sampler = r.sampler(res)
	case CombinedImageSampler:
		a = r.image(res, imageUsageSampled)
		a.sampler = r.sampler(res)
	case SampledImage:
		a = r.image(res, imageUsageSampled)
	case StorageImage:
		a = r.image(res, imageUsageStorage)
	case UniformTexelBuffer, StorageTexelBuffer:
		a = r.buffer(res.Data)
		a.texels = r.create("BufferView", &bufferViewInfo{header: header{sType: typeBufferView}, buffer: a.buffer, format: res.Format, size: wholeSize})
	default:
		a = r.buffer(res.Data)
	}
	return a
}

// bind makes and binds the resources and push constants, and returns their pipeline layout.
func (r *run) bind(bindPoint int, resources []Resource, push []byte) (handle, []allocation) {
	bindings, elements := arrange(resources)
	var setLayouts []handle
	for _, set := range bindings {
		setLayouts = append(setLayouts, r.create("DescriptorSetLayout", &setLayoutInfo{header{sType: typeSetLayout}, flagged(0, set...)}))
	}
	info := pipelineLayoutInfo{header: header{sType: typePipelineLayout}, sets: flagged(0, setLayouts...)}
	if len(push) > 0 {
		info.push = listOf(pushRange{stages: shaderAll, size: uint32(len(push))})
	}
	layout := r.create("PipelineLayout", &info)
	if len(push) > 0 {
		r.record("vkCmdPushConstants", layout, shaderAll, 0, len(push), push)
	}
	if len(resources) == 0 {
		return layout, nil
	}

	sets := r.descriptorSets(setLayouts, resources)
	allocations := make([]allocation, len(resources))
	for i, res := range resources {
		a := r.allocate(res)
		allocations[i] = a
		// The kind decides which of the three descriptions is read.
		r.vk.Call("vkUpdateDescriptorSets", r.device, 1, &descriptorWrite{
			header: header{sType: typeDescriptorWrite},
			set:    sets[res.Set], binding: res.Binding, element: elements[i], count: 1, kind: res.Kind,
			image:  &imageDescriptor{a.sampler, a.view, layoutGeneral},
			buffer: &bufferDescriptor{buffer: a.buffer, size: wholeSize},
			texels: &a.texels,
		}, 0, nil)
	}
	r.record("vkCmdBindDescriptorSets", bindPoint, layout, 0, len(sets), sets, 0, nil)
	return layout, allocations
}

// arrange returns the bindings of each set, and each resource's place in its binding's array.
func arrange(resources []Resource) (sets [][]setBinding, elements []uint32) {
	for _, res := range resources {
		for len(sets) <= int(res.Set) {
			sets = append(sets, nil)
		}
		set := &sets[res.Set]
		i := slices.IndexFunc(*set, func(b setBinding) bool { return b.binding == res.Binding })
		if i < 0 {
			i = len(*set)
			*set = append(*set, setBinding{binding: res.Binding, kind: res.Kind, stages: shaderAll})
		}
		elements = append(elements, (*set)[i].count)
		(*set)[i].count++
	}
	return sets, elements
}

func (r *run) descriptorSets(layouts []handle, resources []Resource) []handle {
	var sizes []poolSize
	for _, res := range resources {
		sizes = append(sizes, poolSize{res.Kind, 1})
	}
	pool := r.create("DescriptorPool", &descriptorPoolInfo{header: header{sType: typeDescriptorPool}, maxSets: uint32(len(layouts)), sizes: listOf(sizes...)})
	sets := make([]handle, len(layouts))
	r.vk.Check("vkAllocateDescriptorSets", r.device, &setAllocation{header{sType: typeSetAllocation}, pool, listOf(layouts...)}, sets)
	return sets
}
