package isel

import (
	"encoding/binary"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// constant returns the id of an ir constant. A pointer has the pointee that typedptr gives it.
func (s *selector) constant(v ir.Value) spirv.ID {
	id := *entry(&s.consts, v.Index())
	if id == 0 {
		id = s.declareConstant(v)
		s.consts[v.Index()] = id
	}
	if s.m.Const(v).HoldsGlobal {
		s.uses.add(s.user, id)
	}
	return id
}

func (s *selector) declareConstant(v ir.Value) spirv.ID {
	c := s.m.Const(v)
	if c.HoldsGlobal && s.blockFunction(v) != nil { // OpenCL C calls a block by name, so its literal need not hold the address
		return s.dedup.Constant(spirv.OpConstantNull, s.constantType(v))
	}
	switch c.Kind {
	case ir.ConstInt, ir.ConstFloat:
		if s.m.Info(c.Type).Bits > 64 {
			return s.dedup.Constant(spirv.OpConstant, s.typ(c.Type), s.appendLiteral(nil, v)...)
		}
		if c.Bits > greatestCommon {
			typ, id := s.typ(c.Type), s.out.NewID()
			s.out.Globals = spirv.AppendInst(s.out.Globals, spirv.OpConstant, s.appendLiteral(append(make([]spirv.Word, 0, 4), typ, id), v)...)
			return id
		}
		return s.number(c.Type, c.Bits)
	case ir.ConstNull:
		if s.m.Kind(c.Type) == ir.PointerKind {
			return s.dedup.Constant(spirv.OpConstantNull, s.constantType(v))
		}
		return s.zero(c.Type)
	case ir.ConstAsm:
		s.fail("inline assembly can only be called")
		return 0
	case ir.ConstAggregate, ir.ConstExpr:
		return s.compound(v)
	case ir.ConstGlobal:
		return s.address(s.m.Global(v))
	default:
		return s.undef(s.constantType(v))
	}
}

// greatestCommon is the greatest number that dedup is asked for. The IR keeps greater ones unique, so a long table is hashed once.
const greatestCommon = 0xffff

// number returns the integer or float of type t with the given bits, or a vector of them.
func (s *selector) number(t ir.Type, bits uint64) spirv.ID {
	typ := s.typ(t)
	switch info := s.m.Info(t); {
	case info.Kind == ir.VectorKind || info.Bits > 64 || bits > greatestCommon:
		return s.constant(s.m.FromBits(t, bits))
	case t == ir.I1 && bits&1 != 0:
		return s.dedup.Constant(spirv.OpConstantTrue, typ)
	case t == ir.I1:
		return s.dedup.Constant(spirv.OpConstantFalse, typ)
	case info.Bits > 32:
		return s.dedup.Constant(spirv.OpConstant, typ, spirv.Word(bits), 0)
	default:
		return s.dedup.Constant(spirv.OpConstant, typ, spirv.Word(bits&(1<<info.Bits-1)))
	}
}

// appendLiteral appends the words of an integer or float constant, the lowest first.
func (s *selector) appendLiteral(dst []spirv.Word, v ir.Value) []spirv.Word {
	c := s.m.Const(v)
	n := int(s.m.Info(c.Type).Bits+31) / 32
	if n <= 2 {
		return append(dst, []spirv.Word{spirv.Word(c.Bits), spirv.Word(c.Bits >> 32)}[:n]...)
	}
	s.limit(n, maxMembers, "words in a number")
	for bytes := s.m.BigBits(v).FillBytes(make([]byte, 4*n)); len(bytes) > 0; bytes = bytes[:len(bytes)-4] {
		dst = append(dst, binary.BigEndian.Uint32(bytes[len(bytes)-4:]))
	}
	return dst
}

// uint returns a 32-bit constant, the form of scopes, memory semantics and member indices.
func (s *selector) uint(n uint32) spirv.ID { return s.number(ir.I32, uint64(n)) }

func (s *selector) undef(typ spirv.ID) spirv.ID { return s.dedup.Constant(spirv.OpUndef, typ) }

func (s *selector) zero(t ir.Type) spirv.ID {
	switch info := s.m.Info(t); {
	case info.Kind == ir.IntKind || info.Kind == ir.FloatKind:
		return s.number(t, 0)
	case info.Kind == ir.TargetKind && !hasNull(info.Name):
		return s.undef(s.typ(t)) // no valid handle, which is all that its zero means
	case info.IsAggregate() && info.Traits&ir.HoldsTarget != 0:
		s.limit(int(info.NumMembers()), maxMembers, "members in a constant")
		members := make([]spirv.ID, info.NumMembers())
		for i := range members {
			members[i] = s.member(s.m.Zero(info.Member(uint64(i))))
		}
		return s.dedup.Composite(s.typ(t), members...)
	}
	return s.dedup.Constant(spirv.OpConstantNull, s.typ(t))
}

// hasNull reports whether OpConstantNull takes the named target type.
func hasNull(name string) bool {
	switch name {
	case "spirv.Event", "spirv.DeviceEvent", "spirv.ReserveId", "spirv.Queue", "spirv.CooperativeMatrixKHR":
		return true
	}
	return false
}

// maxMembers is the most members that one composite instruction holds.
const maxMembers = spirv.MaxInstWords - 3

// compound declares an aggregate or an expression, and makes it the user of the globals in it.
func (s *selector) compound(v ir.Value) (id spirv.ID) {
	c, operands := s.m.Const(v), s.m.Operands(v)
	if c.Kind == ir.ConstExpr {
		id = s.expression(v)
	} else {
		s.limit(len(operands), maxMembers, "members in a constant")
		members := make([]spirv.ID, 0, 16)
		for _, member := range operands {
			members = append(members, s.member(member))
		}
		id = s.dedup.Composite(s.typ(c.Type), members...)
	}
	for _, operand := range operands {
		if c.HoldsGlobal && s.m.Const(operand).HoldsGlobal {
			s.uses.add(id, s.consts[operand.Index()])
		}
	}
	return id
}

// member returns v as a member of a composite or as an initializer, where every pointer is opaque.
func (s *selector) member(v ir.Value) spirv.ID {
	c := s.m.Const(v)
	switch {
	case s.m.Kind(c.Type) != ir.PointerKind:
		return s.constant(v)
	case s.blockFunction(v) != nil:
		return s.zero(c.Type)
	case c.Kind != ir.ConstGlobal && c.Kind != ir.ConstExpr:
		return s.constantAs(v, s.typ(c.Type))
	}
	return s.dedup.Address(s.constant(v), s.constantType(v), s.typ(c.Type))
}

func (s *selector) constantType(v ir.Value) spirv.ID {
	return s.typeWith(s.m.Const(v).Type, s.pointers.Pointee(nil, v))
}

// constantAs returns the constant pointer v as a pointer of type want.
func (s *selector) constantAs(v ir.Value, want spirv.ID) spirv.ID {
	switch s.m.ConstKind(v) {
	case ir.ConstNull:
		return s.dedup.Constant(spirv.OpConstantNull, want)
	case ir.ConstUndef, ir.ConstPoison:
		return s.undef(want)
	}
	if s.constantType(v) == want {
		return s.constant(v)
	}
	return s.specOp(spirv.OpBitcast, want, s.constant(v))
}

// specOp is to a constant expression what [selector.op] is to an instruction.
func (s *selector) specOp(op spirv.Op, typ spirv.ID, operands ...spirv.Word) spirv.ID {
	s.need(s.out.NeedOp(op))
	return s.dedup.Expression(op, typ, operands...)
}

func (s *selector) expression(v ir.Value) spirv.ID {
	e, t, typ := s.m.Expr(v), s.m.Const(v).Type, s.constantType(v)
	from := s.m.Const(e.Args[0]).Type
	switch {
	case s.m.Scalar(t) == ir.I1 || s.m.Scalar(from) == ir.I1:
	case e.Op == ir.OpGetElementPtr && len(e.Args) == 1:
		return s.constantAs(e.Args[0], typ)
	case e.Op == ir.OpGetElementPtr:
		s.limit(len(e.Args)-2, spirv.MaxIndexes, "indices")
		operands := []spirv.ID{s.constantAs(e.Args[0], s.typeWith(from, e.Elem))}
		for _, index := range e.Args[1:] {
			operands = append(operands, s.constant(index))
		}
		return s.specOp(accessChainOp(e.Flags), typ, operands...)
	case e.Op == ir.OpAddrSpaceCast:
		pointee := s.pointers.Pointee(nil, v)
		return s.castSpace(s.specOp, s.constant(e.Args[0]), pointee, s.m.Info(from).Space, s.m.Info(t).Space)
	case e.Op == ir.OpBitCast && t == from:
		return s.constant(e.Args[0])
	case e.Op.IsCast():
		return s.specOp(plainOps[e.Op], typ, s.constant(e.Args[0]))
	case e.Op.IsBinary():
		return s.specOp(plainOps[e.Op], typ, s.constant(e.Args[0]), s.constant(e.Args[1]))
	}
	s.fail("a SPIR-V constant cannot compute this %v; compute it in a function", e.Op)
	return 0
}
