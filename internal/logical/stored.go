package logical

import (
	"math"

	"github.com/llc-spirv/llcspirv/ir"
)

// A pointer or handle that promotion leaves in memory, or that is a member of an aggregate value, is
// encoded as the two words of its number, the lower first.

// isAddress reports whether t is a pointer or a handle.
func (l *legalizer) isAddress(t ir.Type) bool {
	if t <= ir.I64 {
		return false
	}
	info := l.m.Info(t)
	return info.Kind == ir.PointerKind || isHandle(info)
}

// storedAs describes every encoded value of type t in the function. It is null where memory was filled with zeros.
func (l *legalizer) storedAs(t ir.Type) *pointer {
	if l.m.Kind(t) == ir.PointerKind {
		t = l.m.PointerType(0)
	}
	if l.stored[t] == nil {
		l.stored[t] = &pointer{roots: l.roots[:1:1], divergent: true}
	}
	return l.stored[t]
}

// encoded returns t with each pointer and handle in it encoded, and its padding empty.
func (l *legalizer) encoded(t ir.Type) ir.Type {
	info := l.m.Info(t)
	if info.Traits&(ir.HoldsPointer|ir.HoldsTarget) == 0 {
		return t
	}
	result, ok := l.encodings[t]
	if ok {
		return result
	}
	switch result = t; {
	case l.isAddress(t):
		if result = l.m.VectorType(2, ir.I32); info.StoreSize < 8 {
			l.fail("a pointer in memory needs 64 bits on Vulkan, and the data layout gives it %d", info.Bits)
		}
	case isPadding(info):
		result = l.m.StructType()
	case info.Kind == ir.ArrayKind:
		result = l.m.ArrayType(info.Len, l.encoded(info.Elem))
	case info.Kind == ir.StructKind:
		fields := make([]ir.Type, len(info.Fields))
		for i, field := range info.Fields {
			if fields[i] = l.encoded(field); fields[i] != field {
				result = 0
			}
		}
		if result == 0 {
			result = l.m.StructType(fields...)
		}
	}
	l.encodings[t] = result
	return result
}

// HoldsAddress reports whether t is or holds a pointer or handle.
func HoldsAddress(m *ir.Module, t ir.Type) bool {
	info := m.Info(t)
	switch {
	case info.Traits&ir.HoldsPointer != 0 || isHandle(info):
		return true
	case info.Traits&ir.HoldsTarget == 0 || info.Kind == ir.TargetKind:
		return false
	case info.Kind == ir.ArrayKind:
		return HoldsAddress(m, info.Elem)
	}
	for i, field := range info.Fields {
		if (i == 0 || field != info.Fields[i-1]) && HoldsAddress(m, field) {
			return true
		}
	}
	return false
}

// encodedConstant returns the constant c, which holds no address but null, in the type that [legalizer.encoded] gives.
func (l *legalizer) encodedConstant(c ir.Value) ir.Value {
	old := l.m.Const(c).Type
	switch t := l.encoded(old); {
	case t == old:
		return c
	case l.m.ConstKind(c) != ir.ConstAggregate:
		return l.m.Zero(t)
	default:
		var members []ir.Value
		for _, member := range l.m.Operands(c) {
			members = append(members, l.encodedConstant(member))
		}
		return l.m.Aggregate(t, members...)
	}
}

// encode returns v itself, or its two words if it is a pointer or handle.
func (l *legalizer) encode(v ir.Value) ir.Value {
	t := l.f.TypeOf(v)
	if !l.isAddress(t) {
		if v.IsConst() {
			return l.encodedConstant(v)
		}
		return v
	}
	p, b := l.pointerOf(v), l.b
	if p.texel != 0 {
		l.fail("a pointer to a texel is kept in memory, which Vulkan cannot express; keep the handle and the coordinate instead")
	}
	object, offset := l.split(p)
	words := b.InsertElement(l.m.Zero(l.encoded(t)), offset, l.i32(0))
	return b.InsertElement(words, l.add(object, l.borrow(offset)), l.i32(1))
}

// decode makes value the result of the load or extractvalue v.
func (l *legalizer) decode(v, value ir.Value) bool {
	t, b := l.f.TypeOf(v), l.b
	if !l.isAddress(t) {
		return b.Become(value)
	}
	p, offset := l.pointerOf(v), b.ExtractElement(value, l.i32(0))
	object := b.Sub(b.ExtractElement(value, l.i32(1)), l.borrow(offset))
	if p.selector, p.exact = object, offset; l.hasElement(p) {
		p.element, p.selector = b.LShr(object, l.i32(l.rootBits())), b.And(object, l.i32(1<<l.rootBits()-1))
	}
	if p.stride != 0 {
		p.index = l.indexAt(offset, p.address)
	}
	return true
}

// indexAt is the inverse of [legalizer.byteOffset]. Of the 4 GiB that an offset can tell apart, a little lies before the object.
func (l *legalizer) indexAt(offset ir.Value, form address) ir.Value {
	const before = 1 << 24
	if form.stride > math.MaxUint32 {
		return l.i32(0)
	}
	least := -before - floorMod(-before-form.offset, form.stride)
	steps := l.b.UDiv(l.add(offset, l.i32(-least)), l.i32(form.stride))
	return l.add(steps, l.i32((least-form.offset)/form.stride))
}
