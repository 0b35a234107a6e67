package llcspirv

// A Reflection tells a host what a module needs and how to call it. Names are
// SPIR-V's own, as in "CrossWorkgroup", and those of the IR's values are empty
// where it has none or they were stripped.
type Reflection struct {
	// What the device must support.
	Version      string   `json:"version"`
	Capabilities []string `json:"capabilities"`
	Extensions   []string `json:"extensions,omitempty"`

	EntryPoints   []EntryPoint   `json:"entryPoints,omitempty"`
	Bindings      []Binding      `json:"bindings,omitempty"`
	PushConstants []PushConstant `json:"pushConstants,omitempty"`
	SpecConstants []SpecConstant `json:"specConstants,omitempty"`
}

// An EntryPoint is a kernel or a shader.
type EntryPoint struct {
	Name          string     `json:"name"`
	Stage         string     `json:"stage"`                  // Kernel, GLCompute, Vertex or Fragment
	WorkgroupSize [3]uint32  `json:"workgroupSize,omitzero"` // zero if the host chooses it
	Arguments     []Argument `json:"arguments,omitempty"`
}

// An Argument is a parameter of a kernel.
type Argument struct {
	Name string `json:"name,omitempty"`
	// Kind is value, pointer, image, sampler, pipe, queue, or opaque for any other handle.
	Kind string `json:"kind"`
	// Size is that of a value or a pointer in bytes. A struct passed by value is a value.
	Size         uint64 `json:"size,omitempty"`
	AddressSpace string `json:"addressSpace,omitempty"` // of a pointer: global, constant, local, generic or private
	Access       string `json:"access,omitempty"`       // of an image or a pipe: ReadOnly, WriteOnly or ReadWrite
}

// A Binding is a descriptor of a Vulkan shader.
type Binding struct {
	Name    string `json:"name,omitempty"`
	Set     uint32 `json:"set"`
	Binding uint32 `json:"binding"`
	// Kind is the descriptor type: StorageBuffer, UniformBuffer, StorageTexelBuffer, UniformTexelBuffer,
	// StorageImage, SampledImage, Sampler, CombinedImageSampler, or Other.
	Kind  string `json:"kind"`
	Count uint64 `json:"count"` // of descriptors; zero for an unbounded array
}

// A PushConstant is a block of push constants, which starts at offset zero.
type PushConstant struct {
	Name string `json:"name,omitempty"`
	Size uint64 `json:"size"`
}

// A SpecConstant is a constant that the host may set.
type SpecConstant struct {
	Name    string `json:"name,omitempty"`
	ID      uint32 `json:"id"`
	Kind    string `json:"kind"`    // bool, int or float
	Size    uint64 `json:"size"`    // in bytes, as the host passes it
	Default uint64 `json:"default"` // its bits
}
