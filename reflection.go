package llcspirv

// A Reflection tells a host what a module needs and how to call it. The names of
// arguments and variables are empty where the IR has none or they were stripped.
type Reflection struct {
	// What the device must support, by SPIR-V's names. A capability that another one implies is not listed, except Shader.
	Version      string   `json:"version"`
	Capabilities []string `json:"capabilities"`
	Extensions   []string `json:"extensions,omitempty"`

	EntryPoints   []EntryPoint   `json:"entryPoints,omitempty"`
	Bindings      []Binding      `json:"bindings,omitempty"` // by set and binding; those that no shader uses are not in the module
	PushConstants []PushConstant `json:"pushConstants,omitempty"`
	SpecConstants []SpecConstant `json:"specConstants,omitempty"` // by id
}

// An EntryPoint is a kernel or a shader.
type EntryPoint struct {
	Name          string     `json:"name"`
	Stage         Stage      `json:"stage"`
	WorkgroupSize [3]uint32  `json:"workgroupSize,omitzero"` // zero if the host chooses it
	SubgroupSizes [2]uint32  `json:"subgroupSizes,omitzero"` // the pipeline must require a size from the first to the second; zero for any
	Arguments     []Argument `json:"arguments,omitempty"`    // of a kernel
	Inputs        []Port     `json:"inputs,omitempty"`       // of a graphics shader, by location
	Outputs       []Port     `json:"outputs,omitempty"`
}

// A Stage is the name of an execution model of SPIR-V.
type Stage string

// The stages.
const (
	KernelStage   Stage = "Kernel"
	ComputeStage  Stage = "GLCompute"
	VertexStage   Stage = "Vertex"
	FragmentStage Stage = "Fragment"
)

// An Argument is a parameter of a kernel.
type Argument struct {
	Name         string       `json:"name,omitempty"`
	Kind         ArgumentKind `json:"kind"`
	Size         uint64       `json:"size,omitempty"`         // of a value or a pointer, in bytes
	AddressSpace string       `json:"addressSpace,omitempty"` // of a pointer: global, constant, local, generic or private
	Access       string       `json:"access,omitempty"`       // of an image or a pipe: ReadOnly, WriteOnly or ReadWrite
}

// An ArgumentKind says what the host passes for an argument.
type ArgumentKind string

// The kinds of argument.
const (
	ValueArgument   ArgumentKind = "value" // a struct passed by value too
	PointerArgument ArgumentKind = "pointer"
	ImageArgument   ArgumentKind = "image"
	SamplerArgument ArgumentKind = "sampler"
	PipeArgument    ArgumentKind = "pipe"
	QueueArgument   ArgumentKind = "queue"
	OpaqueArgument  ArgumentKind = "opaque" // any other handle
)

// A Port is an input or output of a shader that has a location.
type Port struct {
	Name       string     `json:"name,omitempty"`
	Location   uint32     `json:"location"`
	Kind       ScalarKind `json:"kind,omitempty"` // empty for an array or a struct, which counts as one component
	Size       uint64     `json:"size"`           // of a component, in bytes
	Components uint32     `json:"components"`
}

// A ScalarKind tells bools, integers and floats apart. LLVM's integers have no sign.
type ScalarKind string

// The kinds of scalar.
const (
	Bool  ScalarKind = "bool"
	Int   ScalarKind = "int"
	Float ScalarKind = "float"
)

// A Binding is a descriptor of a Vulkan shader, or an array of them.
type Binding struct {
	Name    string         `json:"name,omitempty"`
	Set     uint32         `json:"set"`
	Binding uint32         `json:"binding"`
	Kind    DescriptorKind `json:"kind"`
	Count   uint64         `json:"count"`            // of descriptors; zero for an unbounded array
	UsedBy  []string       `json:"usedBy,omitempty"` // the names of entry points
}

// A DescriptorKind is a VkDescriptorType.
type DescriptorKind string

// The kinds of descriptor.
const (
	Sampler              DescriptorKind = "Sampler"
	CombinedImageSampler DescriptorKind = "CombinedImageSampler"
	SampledImage         DescriptorKind = "SampledImage"
	StorageImage         DescriptorKind = "StorageImage"
	UniformTexelBuffer   DescriptorKind = "UniformTexelBuffer"
	StorageTexelBuffer   DescriptorKind = "StorageTexelBuffer"
	UniformBuffer        DescriptorKind = "UniformBuffer"
	StorageBuffer        DescriptorKind = "StorageBuffer"
	InputAttachment      DescriptorKind = "InputAttachment"
	OtherDescriptor      DescriptorKind = "Other"
)

// A PushConstant is a block of push constants, which starts at offset zero.
type PushConstant struct {
	Name   string   `json:"name,omitempty"`
	Size   uint64   `json:"size"`             // in bytes; a multiple of four, as a VkPushConstantRange needs
	UsedBy []string `json:"usedBy,omitempty"` // the names of entry points
}

// A SpecConstant is a constant that the host may set.
type SpecConstant struct {
	Name    string     `json:"name,omitempty"`
	ID      uint32     `json:"id"`
	Kind    ScalarKind `json:"kind"`
	Size    uint64     `json:"size"`    // in bytes, as the host passes it
	Default uint64     `json:"default"` // its bits
}
