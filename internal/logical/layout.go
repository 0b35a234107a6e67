package logical

import "github.com/llc-spirv/llcspirv/ir"

// The target types that carry an explicit layout to isel. They occur only as the content of a variable.
const (
	BlockType  = "spirv.$Block"  // as StructType, for the whole of a buffer
	StructType = "spirv.$Struct" // the members, then the offset of each
	ArrayType  = "spirv.$Array"  // the element, then the length (0 for a runtime array) and the stride
)

// laidOut returns the type of s with its offsets and strides spelled out.
func (l *legalizer) laidOut(s *shape) ir.Type {
	if s.laidOut == 0 {
		s.laidOut = l.layOut(s, StructType)
	}
	return s.laidOut
}

func (l *legalizer) layOut(s *shape, name string) ir.Type {
	switch {
	case !s.isAggregate():
		return s.typ
	case s.elem != nil:
		return l.m.TargetType(ArrayType, []ir.Type{l.laidOut(s.elem)}, []uint32{uint32(s.length), uint32(s.stride)})
	}
	types, offsets := make([]ir.Type, len(s.members)), make([]uint32, len(s.members))
	for i, member := range s.members {
		types[i], offsets[i] = l.laidOut(member.shape), uint32(member.offset)
	}
	return l.m.TargetType(name, types, offsets)
}

// standardAlignment returns the alignment that s needs under Vulkan's standard buffer
// layout, or 0 if s breaks its rules. Aggregates are aligned to at least floor, which is 1 or 16.
//
// The rules are those that every device of Vulkan 1.1 takes ("Offset and Stride Assignment").
func standardAlignment(s *shape, floor int64) int64 {
	known := &s.alignments[floor/16]
	if *known == 0 {
		*known = 1 + measureAlignment(s, floor)
	}
	return *known - 1
}

func measureAlignment(s *shape, floor int64) int64 {
	switch {
	case s.vector:
		return s.stride * (s.length + s.length&1)
	case s.elem != nil:
		if align := standardAlignment(s.elem, floor); align != 0 && s.stride%max(align, floor) == 0 {
			return max(align, floor)
		}
		return 0
	case s.members == nil:
		return s.size & -s.size
	}
	whole, end := floor, int64(0)
	for _, member := range s.members {
		align := standardAlignment(member.shape, floor)
		switch {
		case align == 0 || member.offset < end:
			return 0
		case member.offset%align == 0:
		case member.vector && member.offset%member.stride == 0 && member.offset%16+member.size <= 16:
			whole = max(whole, 16) // the vector need only stay within its 16 bytes, wherever the struct is
		default:
			return 0
		}
		if whole, end = max(whole, align), member.offset+member.size; member.isAggregate() {
			end += -end & (align - 1)
		}
	}
	return whole
}
