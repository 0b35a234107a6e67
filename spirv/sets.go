package spirv

import (
	"cmp"
	"iter"
	"sort"
)

// An Extension is a SPIR-V extension. The numbers are dense and change with the grammar.
type Extension uint16

func (e Extension) String() string { return extensionNames[e].String() }

// ExtensionByName finds an extension by its name, such as "SPV_KHR_linkonce_odr".
func ExtensionByName(name string) (Extension, bool) {
	i, ok := sort.Find(len(extensionNames), func(i int) int { return cmp.Compare(name, extensionNames[i].String()) })
	if !ok {
		return 0, false
	}
	return Extension(i), true
}

// leastVersion is the version that an extension's own specification builds on.
// The grammar does not record it.
func (e Extension) leastVersion() Version {
	switch e {
	case SPV_KHR_vulkan_memory_model, SPV_QCOM_cooperative_matrix_conversion:
		return Version1_3
	case SPV_KHR_workgroup_memory_explicit_layout, SPV_EXT_mesh_shader, SPV_NV_shader_invocation_reorder,
		SPV_EXT_shader_invocation_reorder, SPV_NV_cluster_acceleration_structure, SPV_NV_linear_swept_spheres,
		SPV_QCOM_image_processing, SPV_QCOM_image_processing2, SPV_QCOM_tile_shading:
		return Version1_4
	}
	return Version1_0
}

// An ExtensionSet is a set of extensions. The zero value is empty, and sets compare with ==.
type ExtensionSet struct {
	bits [(len(extensionNames) + 63) / 64]uint64
}

// Extensions returns the set of the given extensions.
func Extensions(list ...Extension) (s ExtensionSet) {
	for _, e := range list {
		s.Add(e)
	}
	return s
}

// AllExtensions returns the set of every known extension.
func AllExtensions() (s ExtensionSet) {
	for e := range Extension(len(extensionNames)) {
		s.Add(e)
	}
	return s
}

// Has reports whether e is in the set.
func (s ExtensionSet) Has(e Extension) bool { return hasBit(s.bits[:], int(e)) }

// Add puts e into the set.
func (s *ExtensionSet) Add(e Extension) { setBit(s.bits[:], int(e)) }

// Remove takes e out of the set.
func (s *ExtensionSet) Remove(e Extension) { s.bits[e/64] &^= 1 << (e % 64) }

// All yields the set's extensions in the order of their names.
func (s ExtensionSet) All() iter.Seq[Extension] {
	return func(yield func(Extension) bool) {
		for e := range Extension(len(extensionNames)) {
			if s.Has(e) && !yield(e) {
				return
			}
		}
	}
}

// A CapabilitySet is a set of capabilities. The zero value is empty, and sets compare with ==.
type CapabilitySet struct {
	bits [(numCapabilities + 63) / 64]uint64 // by place among the kind's entries
}

// Capabilities returns the set of the given capabilities.
func Capabilities(list ...Capability) (s CapabilitySet) {
	for _, c := range list {
		s.Add(c)
	}
	return s
}

// Has reports whether c is in the set.
func (s CapabilitySet) Has(c Capability) bool {
	i, ok := kindTable[KindCapability].index(Word(c))
	return ok && hasBit(s.bits[:], i)
}

// Add puts c into the set, unless the grammar lacks it.
func (s *CapabilitySet) Add(c Capability) {
	if i, ok := kindTable[KindCapability].index(Word(c)); ok {
		setBit(s.bits[:], i)
	}
}

// All yields the set's capabilities in the order of their numbers.
func (s CapabilitySet) All() iter.Seq[Capability] {
	return func(yield func(Capability) bool) {
		rows := entries[kindTable[KindCapability].byValue.start:]
		for i := range numCapabilities {
			if hasBit(s.bits[:], i) && !yield(Capability(rows[i].value)) {
				return
			}
		}
	}
}

func (c Capability) need() *need { return &needTable[kindTable[KindCapability].entry(Word(c)).need] }

// implies reports whether declaring c declares other too.
func (c Capability) implies(other Capability) bool {
	for _, parent := range c.need().capabilities() {
		if parent.implies(other) {
			return true
		}
	}
	return c == other
}

func hasBit(bits []uint64, i int) bool { return bits[uint(i)/64]&(1<<(uint(i)%64)) != 0 }

func setBit(bits []uint64, i int) { bits[uint(i)/64] |= 1 << (uint(i) % 64) }

func addBits(bits, more []uint64) {
	for i, word := range more {
		bits[i] |= word
	}
}
