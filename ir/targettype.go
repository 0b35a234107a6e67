package ir

import "strings"

// TargetType returns the target extension type target("name", types..., ints...).
// Its layout type and properties are those that LLVM 22 gives it.
func (m *Module) TargetType(name string, types []Type, ints []uint32) Type {
	layout, traits := m.targetProperties(name, ints)
	return m.internType(&TypeInfo{Kind: TargetKind, Name: name, Elem: layout, Traits: traits}, types, ints)
}

func (m *Module) targetProperties(name string, ints []uint32) (layout Type, traits Traits) {
	switch {
	case name == "spirv.Image" || name == "spirv.SignedImage":
		return m.PointerType(0), NoZero
	case name == "spirv.Type":
		// The integers are the opcode, the size and the alignment.
		if len(ints) == 3 && ints[1] > 0 && ints[2] > 0 && ints[2] <= MaxIntBits {
			return m.ArrayType(uint64(ints[1])*8/uint64(ints[2]), m.IntType(int(ints[2]))), NoZero
		}
		return I32, NoZero
	case name == "spirv.Padding" && len(ints) > 0:
		return m.ArrayType(uint64(ints[0]), I8), NoZero | NoLocal
	case strings.HasPrefix(name, "spirv.") && name != "spirv.IntegralConstant" && name != "spirv.Literal":
		return m.PointerType(0), 0
	}
	return Void, NoZero | NoGlobal | NoLocal
}
