package isel

import (
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// pointee returns what an operand points to, or zero if it is no pointer.
func (s *selector) pointee(v ir.Value) ir.Type {
	if v.IsLocal() {
		return s.pointees[v]
	}
	return s.pointers.Pointee(nil, v)
}

func (s *selector) spaceOf(pointer ir.Value) ir.AddrSpace { return s.m.Info(s.f.TypeOf(pointer)).Space }

// A pointerCast is an OpBitcast that later instructions of its block can use again.
type pointerCast struct{ label, from, typ, to spirv.ID }

// pointerTo returns the pointer v, cast if it does not point to pointee.
func (s *selector) pointerTo(v ir.Value, pointee ir.Type) spirv.ID {
	if v.IsLocal() && s.pointees[v] == pointee {
		return s.ids[v]
	}
	return s.pointerAs(v, s.pointerType(s.spaceOf(v), pointee))
}

// addressOf is like [selector.pointerTo] for an instruction that takes an untyped pointer too.
func (s *selector) addressOf(v ir.Value, pointee ir.Type) spirv.ID {
	if v.IsLocal() && (s.pointees[v] == pointee || s.pointees[v] == untyped) {
		return s.ids[v]
	}
	return s.pointerTo(v, pointee)
}

// pointerAs returns the pointer v, cast if it is not of type want, which has the same storage class.
func (s *selector) pointerAs(v ir.Value, want spirv.ID) spirv.ID {
	if !v.IsLocal() {
		return s.constantAs(v, want)
	}
	from := s.ids[v]
	if s.typeOf(v) == want {
		return from
	}
	cast, label := &s.casts[(from*7+want)%uint32(len(s.casts))], s.label(s.block)
	if cast.from != from || cast.typ != want || cast.label != label && cast.label != s.label(s.f.Entry()) {
		*cast = pointerCast{label, from, want, s.op(spirv.OpBitcast, want, from)}
	}
	return cast.to
}

// valueWith returns any operand. If pointee is not zero, the operand is a pointer and is made to point to it.
func (s *selector) valueWith(v ir.Value, pointee ir.Type) spirv.ID {
	if pointee == 0 {
		return s.value(v)
	}
	return s.pointerTo(v, pointee)
}

// plainValue returns any operand in the type that [selector.typ] gives it, where a pointer is opaque.
func (s *selector) plainValue(v ir.Value) spirv.ID {
	if s.pointee(v) == 0 {
		return s.value(v)
	}
	return s.pointerTo(v, s.pointers.Opaque())
}

// result returns id, of type have, as the value of v: cast, if v is a pointer with another pointee.
func (s *selector) result(v ir.Value, id, have spirv.ID) spirv.ID {
	return s.reinterpret(id, have, s.typeOf(v))
}

// An emitter writes an instruction or a constant expression: it is [selector.op] or [selector.specOp].
type emitter func(op spirv.Op, typ spirv.ID, operands ...spirv.Word) spirv.ID

// castSpace moves a pointer to another address space. Between named spaces the way leads through the generic one.
func (s *selector) castSpace(emit emitter, pointer spirv.ID, pointee ir.Type, from, to ir.AddrSpace) spirv.ID {
	if s.storageClass(from) == s.storageClass(to) {
		return pointer
	}
	for _, space := range [...]ir.AddrSpace{from, to} {
		if space == target.Constant || space > target.HostOnly && space != target.Code {
			s.fail("SPIR-V cannot cast a pointer from address space %d to %d, because %d is not part of the generic space; "+
				"keep the pointer in its own space, or put the data in addrspace(1)", from, to, space)
		}
	}
	step := func(op spirv.Op, space ir.AddrSpace) {
		pointer, from = emit(op, s.pointerType(space, pointee), pointer), space
	}
	isPartOfGlobal := func(space ir.AddrSpace) bool {
		return (space == target.DeviceOnly || space == target.HostOnly) && s.storageClass(space) != spirv.StorageClassCrossWorkgroup
	}
	if isPartOfGlobal(from) {
		step(spirv.OpPtrCastToCrossWorkgroupINTEL, target.Global)
	}
	named := to
	if isPartOfGlobal(to) {
		named = target.Global
	}
	if s.storageClass(from) != s.storageClass(named) {
		if from != target.Generic {
			step(spirv.OpPtrCastToGeneric, target.Generic)
		}
		if named != target.Generic {
			step(spirv.OpGenericCastToPtr, named)
		}
	}
	if named != to {
		step(spirv.OpCrossWorkgroupCastToPtrINTEL, to)
	}
	return pointer
}

// genericPointerTo returns the pointer v in the generic address space, pointing to pointee.
func (s *selector) genericPointerTo(v ir.Value, pointee ir.Type) spirv.ID {
	return s.castSpace(s.op, s.pointerTo(v, pointee), pointee, s.spaceOf(v), target.Generic)
}
