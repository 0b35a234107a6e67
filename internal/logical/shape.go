package logical

import (
	"cmp"
	"math"
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// endless is the size of a shape that ends in a runtime array.
const endless = math.MaxInt64 / 2

// A shape is a type that SPIR-V can declare, with the place that each of its parts has in the IR's memory.
type shape struct {
	typ  ir.Type
	size int64 // up to the end of its last part

	elem           *shape // vector and array
	length, stride int64  // a runtime array has length 0
	members        []member

	laidOut    ir.Type  // see [legalizer.laidOut]
	alignments [2]int64 // see [standardAlignment]; plus one, so that zero is unknown

	vector  bool
	natural bool  // typ is the IR's own type, so a value of it can be loaded and stored whole
	gaps    bool  // some bytes below size belong to no part
	odd     bool  // holds a scalar that SPIR-V lacks
	widths  uint8 // the sizes of its scalars, in bytes, or'ed together
}

type member struct {
	*shape
	offset int64
}

func (s *shape) isAggregate() bool { return s.members != nil || s.elem != nil && !s.vector }

// A style says how closely a shape follows the IR's type.
type style uint8

const (
	plain         style = iota // as it is, for memory whose layout nobody sees
	floatsAsWords              // plain, with an i32 for each float
	allIntegers                // likewise, and an i64 for each double
	explicit                   // with offsets and strides, so never loaded whole
	unpacked                   // explicit, with each vector as an array, which needs less alignment
	numStyles
)

// shapeOf returns the shape of t, or nil if t takes no room or is only padding.
func (l *legalizer) shapeOf(t ir.Type, style style) *shape {
	key := shapeKey{t, style}
	s, ok := l.shapes[key]
	if !ok {
		s = l.newShape(t, style)
		l.shapes[key] = s
	}
	return s
}

type shapeKey struct {
	typ   ir.Type
	style style
}

func (l *legalizer) newShape(t ir.Type, style style) *shape {
	m, info := l.m, l.m.Info(t)
	size := int64(info.StoreSize)
	switch {
	case l.isAddress(t):
		return l.shapeOf(l.encoded(t), style)
	case info.Kind == ir.StructKind || isLayout(m, t):
		return l.structShape(t, style)
	case size == 0 || isPadding(info):
		return nil
	case info.Kind == ir.ArrayKind:
		s := l.arrayShape(l.shapeOf(info.Elem, style), int64(info.Len), l.strideOf(info.Elem))
		if s != nil {
			s.natural = style == plain && s.elem.natural && s.typ == t
		}
		return s
	case info.Kind == ir.VectorKind && l.hasLanesInMemory(t):
		lane := l.shapeOf(info.Elem, style)
		s := l.arrayShape(lane, int64(info.Len), lane.size)
		if style != unpacked && lane.natural && l.target.HasLanes(int(info.Len)) {
			s.typ, s.vector, s.natural = m.Like(t, lane.typ), true, true
		}
		return s
	case t == ir.Float && (style == floatsAsWords || style == allIntegers), t == ir.Double && style == allIntegers:
		return l.shapeOf(m.IntType(int(info.Bits)), plain)
	case info.Kind == ir.TargetKind:
		return &shape{typ: t, size: size, natural: true}
	case info.Kind == ir.VectorKind || t == ir.BFloat || !slices.Contains([]uint32{8, 16, 32, 64}, info.Bits):
		return &shape{typ: t, size: size, odd: true}
	}
	return &shape{typ: t, size: size, natural: true, widths: uint8(size)}
}

// hasLanesInMemory reports whether the lanes of the vector type t lie in memory as an array's elements would.
func (l *legalizer) hasLanesInMemory(t ir.Type) bool {
	lane := l.m.Info(l.m.Scalar(t))
	return uint64(lane.Bits) == 8*lane.Size
}

func (l *legalizer) strideOf(t ir.Type) int64 {
	if isLayout(l.m, t) {
		return int64(l.m.Info(t).Ints[0])
	}
	return int64(l.m.SizeOf(t))
}

func (l *legalizer) arrayShape(elem *shape, length, stride int64) *shape {
	if elem == nil {
		return nil
	}
	s := &shape{
		typ: l.m.ArrayType(uint64(length), elem.typ), size: (length-1)*stride + elem.size,
		elem: elem, length: length, stride: stride,
		gaps: elem.gaps || stride != elem.size, odd: elem.odd, widths: elem.widths,
	}
	if length == 0 {
		s.size = endless
	}
	return s
}

// fieldsOf returns the types and offsets of the fields of a struct or a spirv.Layout.
func fieldsOf(m *ir.Module, t ir.Type) ([]ir.Type, []uint64) {
	info := m.Info(t)
	if !isLayout(m, t) {
		return info.Fields, info.Offsets
	}
	offsets := make([]uint64, len(info.Ints)-1)
	for i, offset := range info.Ints[1:] {
		offsets[i] = uint64(offset)
	}
	return m.Info(info.Fields[0]).Fields, offsets
}

func (l *legalizer) structShape(t ir.Type, style style) *shape {
	fields, offsets := fieldsOf(l.m, t)
	members := make([]member, 0, len(fields))
	natural := style == plain && !isLayout(l.m, t)
	for i, field := range fields {
		s := l.shapeOf(field, style)
		if natural = natural && s != nil && s.natural && s.typ == field; s != nil {
			members = append(members, member{s, int64(offsets[i])})
		}
	}
	slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(a.offset, b.offset) })
	switch {
	case len(members) == 0:
		return nil
	case natural || members[0].offset != 0:
	case len(members) == 1 && len(fields) > 1: // an element and its padding
		return members[0].shape
	case len(members) == 2 && members[0].isAggregate() && members[0].elem == members[1].shape &&
		members[1].offset == members[0].length*members[0].stride:
		// The front end peels the last element off a padded array, and then indexes past the others to reach it.
		return l.arrayShape(members[0].elem, members[0].length+1, members[0].stride)
	}
	s := l.membersShape(members)
	if natural {
		s.typ, s.natural = t, true
	}
	return s
}

func (l *legalizer) membersShape(members []member) *shape {
	s := &shape{members: members}
	types := make([]ir.Type, len(members))
	for i, member := range members {
		s.gaps = s.gaps || member.gaps || member.offset != s.size
		s.odd = s.odd || member.odd || member.offset < s.size
		s.size, s.widths, types[i] = max(s.size, member.offset+member.size), s.widths|member.widths, member.typ
	}
	s.typ = l.m.StructType(types...)
	return s
}

func isPadding(info *ir.TypeInfo) bool {
	return info.Kind == ir.TargetKind && info.Name == "spirv.Padding"
}

// isLayout reports whether t is a well-formed spirv.Layout: a struct, then its size and the offset of each field.
func isLayout(m *ir.Module, t ir.Type) bool {
	info := m.Info(t)
	return info.Kind == ir.TargetKind && info.Name == "spirv.Layout" && len(info.Fields) == 1 &&
		m.Kind(info.Fields[0]) == ir.StructKind && len(info.Ints) == 1+len(m.Info(info.Fields[0]).Fields)
}
