package legalize

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

func (l *lowerer) alloca(inst ir.Inst, count value) value {
	if l.is(inst.Elem, misfit) {
		inst.Access.Align, inst.Elem = l.AlignOr(inst.Access.Align, inst.Elem), l.storage(inst.Elem, false).typ
	}
	return l.whole(l.emit(inst, l.index(count, l.addressType(inst.Type), false)))
}

// getElementPtr builds a scalar getelementptr. Over a type that has no place in memory, it counts bytes.
func (l *lowerer) getElementPtr(inst ir.Inst, base ir.Value, indices []value) ir.Value {
	offsetType := ir.I64
	if l.BitsOf(l.IndexType(inst.Type)) <= 32 {
		offsetType = ir.I32
	}
	args := []ir.Value{base}
	for _, index := range indices {
		args = append(args, l.index(index, offsetType, true))
	}
	if l.is(inst.Elem, misfit) {
		offset := l.Zero(offsetType)
		constant := l.GEPOffset(inst.Elem, args[1:], func(index ir.Value, stride uint64) {
			offset = l.add(offset, l.mul(l.convert(index, offsetType, true), l.FromBits(offsetType, stride)))
		})
		if offset = l.add(offset, l.Int(offsetType, constant)); l.IsZero(offset) {
			return base
		}
		inst.Elem, args = ir.I8, []ir.Value{base, offset}
	}
	return l.emit(inst, args...)
}

// A place is the memory that a load or a store is split over.
type place struct {
	inst    ir.Inst // with the alignment of the whole
	pointer ir.Value
	offset  uint64
}

func (p place) plus(bytes uint64) place {
	p.offset += bytes
	return p
}

// access builds a load, a store or an atomic operation.
func (l *lowerer) access(inst ir.Inst, args []value) value {
	t, pointer := inst.Type, args[0]
	if inst.Op == ir.OpStore {
		t, pointer = args[0].typ, args[1]
	}
	if inst.Access.Order != ir.NotAtomic {
		if l.is(t, split) || l.is(t, piecewise) && inst.Op != ir.OpCmpXchg {
			l.refuse("an atomic %v of %s cannot be compiled: SPIR-V's atomics work on 32 or 64 bits", inst.Op, l.TypeString(t))
		}
		return l.unchanged(inst, args)
	}
	inst.Access.Align = l.AlignOr(inst.Access.Align, t)
	if inst.Op == ir.OpStore {
		l.store(args[0], place{inst, pointer.parts[0], 0})
		return value{typ: ir.Void}
	}
	return l.load(t, place{inst, pointer.parts[0], 0})
}

// accessAt builds one legal load or store. The operands come before the pointer.
func (l *lowerer) accessAt(at place, result ir.Type, operands ...ir.Value) ir.Value {
	pointer := at.pointer
	if at.offset != 0 {
		offset := l.FromBits(l.addressType(l.TypeOf(pointer)), at.offset)
		pointer = l.WithFlags(l.GetElementPtr(ir.I8, pointer, offset), ir.InBounds)
	}
	at.inst.Type, at.inst.Access.Align = result, at.inst.Access.Align.At(at.offset)
	return l.emit(at.inst, append(operands, pointer)...)
}

func (l *lowerer) load(t ir.Type, at place) value {
	switch info := l.Info(t); {
	case !l.is(t, piecewise):
		return l.whole(l.accessAt(at, t))
	case info.Size == 0:
		return l.uniform(t, l.Poison)
	case info.IsAggregate():
		return l.mapMembers(t, func(i int, member ir.Type) value { return l.load(member, at.plus(l.MemberOffset(t, uint64(i)))) })
	}
	footprint := l.footprint(t)
	pieces := make([]ir.Value, len(footprint))
	for i, p := range footprint {
		pieces[i], at = l.accessAt(at, p.typ), at.plus(uint64(p.bits/8))
	}
	return value{t, l.regroup(pieces, footprint, l.form(t))}
}

func (l *lowerer) store(x value, at place) {
	switch info := l.Info(x.typ); {
	case !l.is(x.typ, piecewise):
		l.accessAt(at, ir.Void, x.parts[0])
	case info.Size == 0:
	case info.IsAggregate():
		for i, member := range l.members(x) {
			l.store(member, at.plus(l.MemberOffset(x.typ, uint64(i))))
		}
	default:
		footprint := l.footprint(x.typ)
		for i, piece := range l.regroup(x.parts, l.form(x.typ), footprint) {
			l.accessAt(at, ir.Void, piece)
			at = at.plus(uint64(footprint[i].bits / 8))
		}
	}
}

// footprint returns the legal pieces that cover exactly the bytes of a scalar or a vector in memory.
func (l *lowerer) footprint(t ir.Type) []part {
	form := l.form(t)
	if !slices.ContainsFunc(form, func(p part) bool { return !l.isBytes(p) }) {
		return form
	}
	var pieces []part
	bits := l.wordBits(t)
	for left := int(l.Info(t).StoreSize) * 8; left > 0; left -= bits {
		for bits > left {
			bits /= 2
		}
		pieces = append(pieces, part{l.IntType(bits), bits})
	}
	return pieces
}

// wordBits returns the width in which the bits of a scalar or a vector are kept in memory. It is 64 only if they need that anyway.
func (l *lowerer) wordBits(t ir.Type) int {
	if l.BitsOf(l.Scalar(t)) > 32 {
		return 64
	}
	return 32
}
