package legalize

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// A storage is the legal type that stands for another in memory. It has the same size, and its members the same offsets.
// Accesses go by byte offsets, so all that it must be is a home for the bytes and the addresses of an initializer.
type storage struct {
	typ   ir.Type
	align ir.Align // under OpenCL C's rules
	// grouped says that there are too many slots for one array or struct, so typ is a struct of runs of them.
	grouped bool
	slots   []slot // struct: what it holds, in order
}

// A slot is a field of the original struct, or padding.
type slot struct {
	field   int
	padding ir.Type
}

type storageKey struct {
	typ  ir.Type
	chop bool
}

// groupLen is the length of the runs that a long array or struct is cut into.
const groupLen = 1 << 13

// storage returns the storage for t. With chop, it has no array that is too long for a constant.
func (l *lowerer) storage(t ir.Type, chop bool) *storage {
	key := storageKey{t, chop && l.is(t, long)}
	s := l.storages[key]
	if s == nil {
		s = l.newStorage(t, key.chop)
		l.storages[key] = s
	}
	return s
}

func (l *lowerer) newStorage(t ir.Type, chop bool) *storage {
	switch info := l.Info(t); {
	case !chop && !l.is(t, misfit):
		return &storage{typ: t, align: l.types[t].align}
	case info.Traits&ir.Unsized != 0: // only declared, so only its address matters
		return l.storage(ir.I8, false)
	case info.Size == 0:
		return &storage{typ: l.PackedStructType(), align: ir.AlignOf(1)}
	case info.Kind == ir.StructKind:
		return l.structStorage(info, chop)
	case info.Kind == ir.ArrayKind:
		return l.arrayStorage(info.Len, l.storage(info.Elem, chop), chop)
	}
	word := l.storageWord(t)
	if n := l.SizeOf(t) / l.SizeOf(word); n > 1 {
		return l.arrayStorage(n, l.storage(word, false), false)
	}
	return l.storage(word, false)
}

// storageWord returns the legal scalar that the storage for a scalar or a vector is made of.
func (l *lowerer) storageWord(t ir.Type) ir.Type {
	tiles := func(word ir.Type) bool {
		return !l.is(word, misfit) && l.SizeOf(word)*8 == l.BitsOf(word) && l.SizeOf(t)%l.SizeOf(word) == 0
	}
	if elem := l.Scalar(t); tiles(elem) {
		return elem
	}
	for bits := l.wordBits(t); bits >= 8; bits /= 2 {
		if word := l.IntType(bits); tiles(word) {
			return word
		}
	}
	l.refuse("the data layout gives i8 more than one byte; compile for a spirv target")
	return 0
}

func (l *lowerer) arrayStorage(n uint64, elem *storage, chop bool) *storage {
	if !chop || n <= maxConstituents {
		return &storage{typ: l.ArrayType(n, elem.typ), align: elem.align}
	}
	if n > groupLen*maxStructMembers {
		l.refuse("a constant with an array of %d elements is too large: the limit is %d", n, groupLen*maxStructMembers)
	}
	var groups []ir.Type
	for left := n; left > 0; left -= min(left, groupLen) {
		groups = append(groups, l.ArrayType(min(left, groupLen), elem.typ))
	}
	return &storage{typ: l.PackedStructType(groups...), align: ir.AlignOf(1), grouped: true}
}

// structStorage keeps the fields as they are where that gives the right layout, and else packs them with explicit padding.
func (l *lowerer) structStorage(info *ir.TypeInfo, chop bool) *storage {
	fields := make([]ir.Type, len(info.Fields))
	for i, field := range info.Fields {
		fields[i] = l.storage(field, chop).typ
	}
	if len(fields) <= maxStructMembers && !info.Packed {
		t := l.StructType(fields...)
		plain := l.Info(t)
		align, ok := l.naturalLayout(plain, func(i int) ir.Align { return l.storage(info.Fields[i], chop).align })
		if ok && plain.Size == info.Size && slices.Equal(plain.Offsets, info.Offsets) {
			return &storage{typ: t, align: align}
		}
	}

	s := &storage{align: ir.AlignOf(1)}
	var packed []ir.Type
	var end uint64
	padTo := func(offset uint64) {
		if offset > end {
			padding := l.ArrayType(offset-end, ir.I8)
			s.slots, packed = append(s.slots, slot{padding: padding}), append(packed, padding)
		}
	}
	for i, field := range fields {
		if l.SizeOf(field) > 0 {
			padTo(info.Offsets[i])
			s.slots, packed, end = append(s.slots, slot{field: i}), append(packed, field), info.Offsets[i]+l.SizeOf(field)
		}
	}
	padTo(info.Size)
	if s.grouped = len(packed) > maxStructMembers; s.grouped {
		var groups []ir.Type
		for group := range slices.Chunk(packed, groupLen) {
			groups = append(groups, l.PackedStructType(group...))
		}
		packed = groups
	}
	s.typ = l.PackedStructType(packed...)
	return s
}
