package isel

import (
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

type specConstant struct {
	id       spirv.ID
	fallback ir.Value
}

// lowerSpecConstant selects a call that takes a SpecId and a default value.
func lowerSpecConstant(s *selector, c builtinCall) spirv.ID {
	var fallback ir.Value
	if len(c.args) > 1 {
		fallback = c.args[1]
	}
	if c.result == ir.I1 && s.m.ConstKind(fallback) == ir.ConstInt { // SYCL keeps a bool in a byte
		fallback = s.m.Bool(!s.m.IsZero(fallback))
	}
	if kind := s.m.ConstKind(fallback); kind != ir.ConstInt && kind != ir.ConstFloat || s.m.ConstKind(c.args[0]) != ir.ConstInt || s.f.TypeOf(fallback) != c.result {
		s.failCall(c, "it takes a constant id and a constant scalar of the result's type")
	}
	number, typ := uint32(s.m.Const(c.args[0]).Bits), s.typ(c.result)
	if known, ok := s.specConstants[number]; ok {
		if known.fallback != fallback {
			s.failCall(c, "another specialization constant has this id, and another type or default; give each its own id")
		}
		return known.id
	}
	id := s.dedup.MarkSpecialized(s.out.NewID())
	op, operands := spirv.OpSpecConstant, s.appendLiteral([]spirv.Word{typ, id}, fallback)
	if c.result == ir.I1 {
		op, operands = [...]spirv.Op{spirv.OpSpecConstantFalse, spirv.OpSpecConstantTrue}[operands[2]], operands[:2]
	}
	s.out.Globals = spirv.AppendInst(s.out.Globals, op, operands...)
	s.decorate(id, spirv.DecorationSpecId, number)
	if s.specConstants == nil {
		s.specConstants = make(map[uint32]specConstant)
	}
	s.specConstants[number] = specConstant{id, fallback}
	return id
}

func lowerSpecComposite(s *selector, c builtinCall) spirv.ID {
	info := s.m.Info(c.result)
	s.limit(len(c.args), maxMembers, "members in a constant")
	members := make([]spirv.ID, len(c.args))
	for i, arg := range c.args {
		if members[i] = s.value(arg); arg.IsConst() {
			members[i] = s.member(arg)
		} else if !s.dedup.IsSpecialized(members[i]) {
			s.failCall(c, "each argument must be a constant or a specialization constant")
		}
		if uint64(len(c.args)) != info.NumMembers() || s.f.TypeOf(arg) != info.Member(uint64(i)) {
			s.failCall(c, "it takes one argument for each member of its result")
		}
	}
	if len(members) == 0 {
		if !info.IsAggregate() || info.NumMembers() > 0 {
			s.failCall(c, "it takes one argument for each member of its result")
		}
		return s.zero(c.result)
	}
	return s.dedup.MarkSpecialized(s.dedup.Constant(spirv.OpSpecConstantComposite, s.typ(c.result), members...))
}

// specializedLength returns the specialization constant that v is a call for, or zero.
func (s *selector) specializedLength(v ir.Value) spirv.ID {
	if f := s.f.Callee(v); f == nil || !f.IsDeclaration() || builtinName(f) != friendlyPrefix+"SpecConstant" {
		return 0
	}
	return lowerSpecConstant(s, builtinCall{&boundBuiltin{result: s.f.TypeOf(v)}, v, s.f.CallArgs(v)})
}
