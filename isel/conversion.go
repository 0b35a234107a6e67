package isel

import (
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

func (s *selector) cast(v ir.Value, inst *ir.Inst, x ir.Value) spirv.ID {
	from, to := s.f.TypeOf(x), inst.Type
	switch {
	case from == to:
		return s.valueWith(x, s.pointees[v])
	case inst.Op == ir.OpAddrSpaceCast:
		return s.castSpace(s.op, s.pointerTo(x, s.pointees[v]), s.pointees[v], s.spaceOf(x), s.spaceOf(v))
	case s.m.Scalar(from) == ir.I1:
		return s.fromBool(inst.Op, s.value(x), to)
	case s.m.Scalar(to) == ir.I1:
		return s.toBool(s.op(spirv.OpBitwiseAnd, s.typ(from), s.value(x), s.number(from, 1)), from)
	}
	return s.op(plainOps[inst.Op], s.typeOf(v), s.value(x))
}

// fromBool applies the cast op to a bool or a vector of them. As a signed number, true is -1.
func (s *selector) fromBool(op ir.Opcode, x spirv.ID, to ir.Type) spirv.ID {
	one := int64(1)
	if op == ir.OpSExt || op == ir.OpSIToFP {
		one = -1
	}
	bits := uint64(one)
	switch scalar := s.m.Info(s.m.Scalar(to)); {
	case scalar.Kind == ir.FloatKind:
		bits = ir.FloatBits(s.m.Scalar(to), float64(one))
	case scalar.Bits > 64:
		return s.op(spirv.OpSelect, s.typ(to), x, s.constant(s.m.Int(to, one)), s.number(to, 0))
	}
	return s.op(spirv.OpSelect, s.typ(to), x, s.number(to, bits), s.number(to, 0))
}

// toBool tests an integer of type t, or each of a vector, for being nonzero.
func (s *selector) toBool(x spirv.ID, t ir.Type) spirv.ID {
	if s.m.Scalar(t) == ir.I1 {
		return x
	}
	return s.op(spirv.OpINotEqual, s.typ(s.m.Like(t, ir.I1)), x, s.number(t, 0))
}

// boolAs returns a bool as t, which is a bool or an integer.
func (s *selector) boolAs(x spirv.ID, t ir.Type) spirv.ID {
	if s.m.Scalar(t) == ir.I1 {
		return x
	}
	return s.fromBool(ir.OpZExt, x, t)
}

// resize converts an unsigned integer to another width.
func (s *selector) resize(x spirv.ID, from, to ir.Type) spirv.ID {
	if from == to {
		return x
	}
	return s.op(spirv.OpUConvert, s.typ(to), x)
}
