package vulkan

// The constants and structs of vulkan_core.h that the host uses. On 64-bit Linux, Go
// lays these structs out as C does. Fields that stay zero are blank.

// A handle is any Vulkan object.
type handle uintptr

// A header begins each extensible struct with its VkStructureType.
type header struct {
	sType uint32
	next  *header
}

const (
	typeApplication           = 0
	typeInstance              = 1
	typeQueue                 = 2
	typeDevice                = 3
	typeSubmit                = 4
	typeMemory                = 5
	typeBuffer                = 12
	typeBufferView            = 13
	typeImage                 = 14
	typeImageView             = 15
	typeShaderModule          = 16
	typeStage                 = 18
	typeVertexInput           = 19
	typeInputAssembly         = 20
	typeViewport              = 22
	typeRasterization         = 23
	typeMultisample           = 24
	typeColorBlend            = 26
	typeGraphicsPipeline      = 28
	typeComputePipeline       = 29
	typePipelineLayout        = 30
	typeSampler               = 31
	typeSetLayout             = 32
	typeDescriptorPool        = 33
	typeSetAllocation         = 34
	typeDescriptorWrite       = 35
	typeCommandPool           = 39
	typeCommandBuffer         = 40
	typeCommandBegin          = 42
	typeImageBarrier          = 45
	typeMemoryBarrier         = 46
	typeVulkan11Features      = 49
	typeVulkan12Features      = 51
	typeVulkan13Features      = 53
	typeVulkan14Features      = 55
	typeRendering             = 1000044000
	typeRenderingAttachment   = 1000044001
	typePipelineRendering     = 1000044002
	typeFeatures2             = 1000059000
	typeProperties2           = 1000059001
	typeSubgroupProperties    = 1000094000
	version13                 = 1<<22 | 3<<12
	version14                 = 1<<22 | 4<<12
	queueGraphicsAndCompute   = 0x3
	memoryHostVisibleCoherent = 0x6
	bufferUsageAll            = 0xbf // transfers, texels, uniforms, storage and vertices
	imageUsageTransfer        = 0x3
	imageUsageSampled         = 0x4
	imageUsageStorage         = 0x8
	imageUsageColorAttachment = 0x10
	imageViewArray            = 4 // added to a 1D or 2D VkImageViewType
	aspectColor               = 1
	layoutGeneral             = 1
	addressClampToEdge        = 2
	shaderVertex              = 0x1
	shaderFragment            = 0x10
	shaderCompute             = 0x20
	shaderAll                 = 0x7fffffff
	stageHost                 = 0x4000
	stageAllCommands          = 0x10000
	accessMemoryReadWrite     = 0x18000
	bindGraphics, bindCompute = 0, 1
	topologyTriangleList      = 3
	colorComponentsAll        = 0xf
	queueFamilyIgnored        = ^uint32(0)
	wholeSize                 = ^uint64(0)
)

// A list is a count and a pointer, where the count begins at a multiple of eight bytes.
type list[T any] struct {
	count uint32
	first *T
}

func listOf[T any](items ...T) list[T] {
	if len(items) == 0 {
		return list[T]{}
	}
	return list[T]{uint32(len(items)), &items[0]}
}

// A flaggedList is a list whose count shares eight bytes with the field before it.
type flaggedList[T any] struct {
	flags, count uint32
	first        *T
}

func flagged[T any](flags uint32, items ...T) flaggedList[T] {
	l := listOf(items...)
	return flaggedList[T]{flags, l.count, l.first}
}

type applicationInfo struct {
	header
	_             [3]uint64
	_, apiVersion uint32
}

type instanceInfo struct {
	header
	_           uint32
	application *applicationInfo
	_, _        list[*byte]
}

type deviceProperties struct {
	header
	apiVersion uint32
	_          [4]uint32
	name       [256]byte
	_          [128]uint64
}

type subgroupProperties struct {
	header
	size uint32
	_    [3]uint32
}

// features stands for any struct of VkBool32s.
type features struct {
	header
	_ [64]uint32
}

type extensionProperties struct {
	name [256]byte
	_    uint32
}

type queueFamily struct {
	flags uint32
	_     [5]uint32
}

type memoryProperties struct {
	count uint32
	types [32]struct{ flags, _ uint32 }
	_     uint32
	_     [16][2]uint64
}

type queueInfo struct {
	header
	_, family  uint32
	priorities list[float32]
}

type deviceInfo struct {
	header
	queues     flaggedList[queueInfo]
	_          list[*byte]
	extensions list[*byte]
	_          uintptr
}

type memoryRequirements struct {
	size, _ uint64
	types   uint32
}

type memoryInfo struct {
	header
	size  uint64
	index uint32
}

type bufferInfo struct {
	header
	_        uint32
	size     uint64
	usage, _ uint32
	_        list[uint32]
}

type bufferViewInfo struct {
	header
	_       uint32
	buffer  handle
	format  Format
	_, size uint64
}

type imageInfo struct {
	header
	_, imageType                         uint32
	format                               Format
	extent                               [3]uint32
	levels, layers, samples, _, usage, _ uint32
	_                                    list[uint32]
	_                                    uint32
}

type imageRange struct{ aspect, _, levels, _, layers uint32 }

type imageViewInfo struct {
	header
	_        uint32
	image    handle
	viewType uint32
	format   Format
	_        [4]uint32
	whole    imageRange
}

type imageCopy struct {
	_                    [2]uint64
	aspect, _, _, layers uint32
	_, extent            [3]uint32
}

type samplerInfo struct {
	header
	_, magFilter, minFilter, _ uint32
	addressing                 [3]uint32
	_                          [9]uint32
}

type memoryBarrier struct {
	header
	before, after uint32
}

type imageBarrier struct {
	header
	_, after, _, layout uint32
	families            [2]uint32
	image               handle
	whole               imageRange
}

type setBinding struct {
	binding       uint32
	kind          Kind
	count, stages uint32
	_             uintptr
}

type setLayoutInfo struct {
	header
	bindings flaggedList[setBinding]
}

type poolSize struct {
	kind  Kind
	count uint32
}

type descriptorPoolInfo struct {
	header
	_, maxSets uint32
	sizes      list[poolSize]
}

type setAllocation struct {
	header
	pool    handle
	layouts list[handle]
}

type imageDescriptor struct {
	sampler, view handle
	layout        uint32
}

type bufferDescriptor struct {
	buffer  handle
	_, size uint64
}

type descriptorWrite struct {
	header
	set                     handle
	binding, element, count uint32
	kind                    Kind
	image                   *imageDescriptor
	buffer                  *bufferDescriptor
	texels                  *handle
}

type pushRange struct{ stages, _, size uint32 }

type pipelineLayoutInfo struct {
	header
	sets flaggedList[handle]
	push list[pushRange]
}

type shaderModuleInfo struct {
	header
	_    uint32
	size int
	code *uint32
}

type constantEntry struct {
	id, offset uint32
	size       int
}

type specialization struct {
	entries list[constantEntry]
	size    int
	data    *byte
}

type stageInfo struct {
	header
	_, stage  uint32
	module    handle
	entry     *byte
	constants *specialization
}

type computePipelineInfo struct {
	header
	_         uint32
	stage     stageInfo
	layout, _ handle
	_         int32
}

type vertexBinding struct{ binding, stride, _ uint32 }

type vertexAttribute struct {
	location, binding uint32
	format            Format
	_                 uint32
}

type vertexInputState struct {
	header
	bindings   flaggedList[vertexBinding]
	attributes list[vertexAttribute]
}

type inputAssemblyState struct {
	header
	_, topology, _ uint32
}

type viewport struct{ _, _, width, height, _, maxDepth float32 }

type rectangle struct{ _, _, width, height uint32 }

type viewportState struct {
	header
	viewports flaggedList[viewport]
	scissors  list[rectangle]
}

type rasterizationState struct {
	header
	_         [10]uint32
	lineWidth float32
}

type multisampleState struct {
	header
	_, samples uint32
	_          [3]uint64
}

type attachmentBlend struct {
	_         [7]uint32
	writeMask uint32
}

type colorBlendState struct {
	header
	_           [2]uint32
	attachments flaggedList[attachmentBlend]
	_           [4]float32
}

type pipelineRenderingInfo struct {
	header
	formats flaggedList[Format]
	_       [2]Format
}

type graphicsPipelineInfo struct {
	header
	stages        flaggedList[stageInfo]
	vertexInput   *vertexInputState
	inputAssembly *inputAssemblyState
	_             uintptr
	viewport      *viewportState
	rasterization *rasterizationState
	multisample   *multisampleState
	_             uintptr
	colorBlend    *colorBlendState
	_             uintptr
	layout        handle
	_             [4]uint64
}

type renderingAttachment struct {
	header
	view   handle
	layout uint32
	_      [11]uint32 // zeros load and store the image
}

type renderingInfo struct {
	header
	_      uint32
	area   rectangle
	layers uint32
	colors flaggedList[renderingAttachment]
	_, _   uintptr
}

type commandPoolInfo struct {
	header
	_, family uint32
}

type commandBufferInfo struct {
	header
	pool     handle
	_, count uint32
}

type commandBeginInfo struct {
	header
	_ [2]uint64
}

type submitInfo struct {
	header
	_        [3]uint64
	commands list[handle]
	_        list[handle]
}
