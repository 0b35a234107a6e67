package opt

import (
	"cmp"
	"slices"

	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

// applyRules returns a constant or an earlier value that equals v. Failing that it
// returns zero, and may have made v simpler. No rule adds an instruction or a type.
func (s *simplifier) applyRules(v ir.Value) ir.Value {
	inst, args := s.f.Inst(v), s.f.Args(v)
	if inst.Op == ir.OpPhi {
		return s.phi(v)
	}
	if args[0].IsConst() {
		if known := Fold(s.m, inst, args); known != 0 {
			return known
		}
		if isCommutative(inst.Op) && !args[1].IsConst() {
			args[0], args[1] = args[1], args[0]
		}
	}
	switch op := inst.Op; op {
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFRem:
		return s.floatIdentity(op, args[0], args[1])
	case ir.OpFNeg:
		return s.operandOf(args[0], ir.OpFNeg)
	case ir.OpFreeze:
		if s.operandOf(args[0], ir.OpFreeze) != 0 {
			return args[0]
		}
	case ir.OpICmp:
		return s.compare(v)
	case ir.OpSelect:
		return s.selection(args[0], args[1], args[2])
	case ir.OpGetElementPtr:
		return s.gep(v)
	case ir.OpExtractElement:
		return s.extractElement(v)
	case ir.OpInsertElement, ir.OpInsertValue:
		return s.insertion(v)
	case ir.OpShuffleVector:
		return s.shuffle(v)
	case ir.OpExtractValue:
		return s.extractValue(v)
	default:
		if op.IsCast() {
			return s.cast(v)
		}
		if op.IsBinary() {
			return s.integer(v)
		}
	}
	return 0
}

// opOf returns the opcode of v if the rules may look through it.
func (s *simplifier) opOf(v ir.Value) ir.Opcode {
	if !v.IsLocal() || isDecorated(s.f, v) {
		return ir.OpInvalid
	}
	return s.f.Op(v)
}

// operandOf returns the first operand of v if its opcode is op, or else zero.
func (s *simplifier) operandOf(v ir.Value, op ir.Opcode) ir.Value {
	if s.opOf(v) != op {
		return 0
	}
	return s.f.Arg(v, 0)
}

// become rewrites v in place, without the promises that it made about its old operands.
func (s *simplifier) become(v ir.Value, op ir.Opcode, args ...ir.Value) {
	s.f.SetOp(v, op)
	s.f.SetArgs(v, args...)
	s.f.Inst(v).Flags &^= ir.NoUnsignedWrap | ir.NoSignedWrap | ir.Exact | ir.Disjoint
}

// scalarOf returns the constant v, or the element that all of a constant vector has, or else zero.
func (s *simplifier) scalarOf(v ir.Value) ir.Value {
	m := s.m
	if !v.IsConst() {
		return 0
	}
	if m.Lanes(m.Const(v).Type) == 0 {
		return v
	}
	if members := m.Operands(v); slices.ContainsFunc(members, func(x ir.Value) bool { return x != members[0] }) {
		return 0
	}
	return m.Member(v, 0)
}

func (s *simplifier) isOne(v ir.Value) bool {
	x, ok := s.m.Uint(s.scalarOf(v))
	return ok && x == 1
}

func (s *simplifier) isAllOnes(v ir.Value) bool {
	x, ok := s.m.Sint(s.scalarOf(v))
	return ok && x == -1
}

// onlyIncoming returns the one value that a phi can have other than itself and undefined ones, or zero.
func (s *simplifier) onlyIncoming(phi ir.Value) (only ir.Value, orUndefined bool) {
	var undefined ir.Value
	for args := s.f.Args(phi); len(args) > 0; args = args[2:] {
		switch v := args[0]; {
		case v == phi || v == only || !s.mayEnter(args[1].Block(), s.block):
		case s.m.IsUndefined(v):
			undefined = s.m.Undef(s.f.TypeOf(v))
		case only != 0:
			return 0, false
		default:
			only = v
		}
	}
	if only == 0 {
		return undefined, false
	}
	return only, undefined != 0
}

func (s *simplifier) phi(v ir.Value) ir.Value {
	only, orUndefined := s.onlyIncoming(v)
	if !s.isAvailable(only, orUndefined) {
		return 0
	}
	return only
}

// isAvailable reports whether the only incoming value of a phi can be used in its place.
func (s *simplifier) isAvailable(only ir.Value, orUndefined bool) bool {
	if !only.IsLocal() || s.f.Op(only) == ir.OpParam {
		return only != 0
	}
	home := s.values[only].block
	return home != 0 && home != s.block && (!orUndefined || s.dom.Dominates(home, s.block))
}

func (s *simplifier) integer(v ir.Value) ir.Value {
	m, inst, args := s.m, s.f.Inst(v), s.f.Args(v)
	op, x, y := inst.Op, args[0], args[1]
	switch divides := ir.OpUDiv <= op && op <= ir.OpSRem; {
	case x == y && (op == ir.OpAnd || op == ir.OpOr):
		return x
	case x == y && (op == ir.OpSub || op == ir.OpXor):
		return m.Zero(inst.Type)
	case !y.IsConst():
		return 0
	case !divides && (m.IsZero(y) || m.IsUndefined(y)):
		if op == ir.OpMul || op == ir.OpAnd {
			return m.Zero(inst.Type)
		}
		return x
	case s.isOne(y) && (op == ir.OpMul || op == ir.OpUDiv || op == ir.OpSDiv):
		return x
	case s.isOne(y) && divides:
		return m.Zero(inst.Type)
	case op == ir.OpAnd && s.isAllOnes(y):
		return x
	case op == ir.OpOr && s.isAllOnes(y):
		return y
	case isCommutative(op) && s.opOf(x) == op && s.f.Arg(x, 0).IsLocal():
		if both := Fold(m, inst, []ir.Value{s.f.Arg(x, 1), y}); both != 0 {
			s.become(v, op, s.f.Arg(x, 0), both)
			return s.integer(v)
		}
	case op == ir.OpXor && s.isAllOnes(y):
		s.negate(v, x)
	}
	return 0
}

// negate makes v the opposite of x, if x is a comparison.
func (s *simplifier) negate(v, x ir.Value) {
	op := s.opOf(x)
	if op != ir.OpICmp && op != ir.OpFCmp {
		return
	}
	opposite := s.f.Inst(x).Pred() ^ ir.FloatTrue
	if op == ir.OpICmp {
		opposite = [...]ir.Predicate{
			ir.IntNE, ir.IntEQ, ir.IntULE, ir.IntULT, ir.IntUGE, ir.IntUGT, ir.IntSLE, ir.IntSLT, ir.IntSGE, ir.IntSGT,
		}[s.f.Inst(x).Pred()-ir.IntEQ]
	}
	s.become(v, op, s.f.Args(x)...)
	s.f.Inst(v).SetPred(opposite)
}

// dropNegation turns a branch on "not c" into one on c.
func (s *simplifier) dropNegation(branch ir.Value) {
	args := s.f.Args(branch)
	if c := s.operandOf(args[0], ir.OpXor); c != 0 && s.isAllOnes(s.f.Arg(args[0], 1)) {
		args[0], args[1], args[2] = c, args[2], args[1]
	}
}

// floatIdentity applies the rules that hold for every x, zeros of both signs included.
func (s *simplifier) floatIdentity(op ir.Opcode, x, y ir.Value) ir.Value {
	m := s.m
	if y = s.scalarOf(y); m.ConstKind(y) != ir.ConstFloat || !fitsDouble(m.Const(y).Type) {
		return 0
	}
	t, bits := m.Const(y).Type, m.Const(y).Bits
	if (op == ir.OpFMul || op == ir.OpFDiv) && bits == ir.FloatBits(t, 1) ||
		op == ir.OpFSub && bits == 0 || op == ir.OpFAdd && bits == 1<<(m.BitsOf(t)-1) {
		return x
	}
	return 0
}

func (s *simplifier) cast(v ir.Value) ir.Value {
	f, m := s.f, s.m
	op, to, x := f.Op(v), f.Inst(v).Type, f.Arg(v, 0)
	if f.TypeOf(x) == to {
		return x
	}
	inner := s.opOf(x)
	if !inner.IsCast() {
		return 0
	}
	source := f.Arg(x, 0)
	from, extends := f.TypeOf(source), inner == ir.OpZExt || inner == ir.OpSExt
	switch {
	case from == to && (op == ir.OpTrunc && extends || op == ir.OpFPTrunc && inner == ir.OpFPExt ||
		op == inner && (op == ir.OpBitCast || op == ir.OpAddrSpaceCast && m.Info(m.Scalar(f.TypeOf(x))).Space == target.Generic)):
		return source
	case op == ir.OpTrunc && extends && m.BitsOf(from) < m.BitsOf(to), op == ir.OpSExt && inner == ir.OpZExt:
		s.become(v, inner, source)
	case op == ir.OpTrunc && extends, op == inner && (extends || op == ir.OpTrunc || op == ir.OpBitCast):
		s.become(v, op, source)
	}
	return 0
}

func (s *simplifier) compare(v ir.Value) ir.Value {
	f, m := s.f, s.m
	inst, x, y := f.Inst(v), f.Arg(v, 0), f.Arg(v, 1)
	result := func(order int) ir.Value { return m.Splat(inst.Type, m.Bool(accepts(inst.Pred(), order))) }
	if x == y {
		return result(0)
	}
	if inst.Pred() != ir.IntEQ && inst.Pred() != ir.IntNE {
		if inst.Pred() == ir.IntSLT && m.IsZero(y) { // how a mask of vector truth values is tested
			if mask := s.operandOf(x, ir.OpSExt); mask != 0 && f.TypeOf(mask) == inst.Type {
				return mask
			}
		}
		return 0
	}
	if m.Kind(f.TypeOf(x)) == ir.PointerKind {
		if a, b := s.addressOf(x), s.addressOf(y); a.base == b.base {
			return result(cmp.Compare(a.offset, b.offset))
		}
		return 0
	}
	// C widens a truth value, and then compares it with zero.
	if op := s.opOf(x); (op == ir.OpZExt || op == ir.OpSExt) && m.IsZero(y) && f.TypeOf(f.Arg(x, 0)) == inst.Type {
		truth := f.Arg(x, 0)
		if inst.Pred() == ir.IntNE {
			return truth
		}
		inst.SetPred(0)
		s.become(v, ir.OpXor, truth, m.Int(inst.Type, -1))
		return s.integer(v)
	}
	return 0
}

func (s *simplifier) selection(condition, x, y ir.Value) ir.Value {
	switch m := s.m; {
	case x == y || s.isAllOnes(condition) || m.IsUndefined(y):
		return x
	case m.IsZero(condition) || m.IsUndefined(x):
		return y
	case s.f.TypeOf(x) == s.f.TypeOf(condition) && s.isAllOnes(x) && m.IsZero(y):
		return condition
	}
	return 0
}

func (s *simplifier) gep(v ir.Value) ir.Value {
	f, m := s.f, s.m
	inst, args := f.Inst(v), f.Args(v)
	offset, known := constantOffset(m, inst.Type, inst.Elem, args[1:])
	if !known {
		return 0
	}
	// Two steps over bytes are one.
	if inner := args[0]; inst.Elem == ir.I8 && s.opOf(inner) == ir.OpGetElementPtr && f.Inst(inner).Elem == ir.I8 {
		if more, known := constantOffset(m, inst.Type, ir.I8, f.Args(inner)[1:]); known {
			offset = wrapOffset(m, inst.Type, offset+more)
			inst.Flags &^= ir.InBounds &^ f.Inst(inner).Flags
			s.become(v, ir.OpGetElementPtr, f.Arg(inner, 0), m.Int(m.IndexType(inst.Type), offset))
		}
	}
	if offset == 0 {
		return f.Arg(v, 0)
	}
	return 0
}

// intrinsic returns the value of a call that gives one of its arguments.
func (s *simplifier) intrinsic(call ir.Value) ir.Value {
	f, args := s.f, s.f.CallArgs(call)
	var firstIf ir.Predicate
	switch intrinsicOf(f, call) {
	case "smin":
		firstIf = ir.IntSLT
	case "smax":
		firstIf = ir.IntSGT
	case "umin":
		firstIf = ir.IntULT
	case "umax":
		firstIf = ir.IntUGT
	default:
		return 0
	}
	t := f.Inst(call).Type
	if len(args) != 2 || f.TypeOf(args[0]) != t || f.TypeOf(args[1]) != t || s.m.Kind(t) != ir.IntKind {
		return 0
	}
	test := ir.Inst{Op: ir.OpICmp, Type: ir.I1}
	test.SetPred(firstIf)
	if first := Fold(s.m, &test, args); first != 0 {
		return s.selection(first, args[0], args[1])
	}
	return 0
}
