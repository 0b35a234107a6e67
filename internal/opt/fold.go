package opt

import (
	"math/big"
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// maxFoldBits is the width of the widest number or vector that is folded. It bounds the time for one instruction.
const maxFoldBits = 1 << 14

func isTooLarge(m *ir.Module, t ir.Type) bool {
	return m.BitsOf(t) > maxFoldBits || m.Lanes(t) > maxParts
}

// Fold returns the constant that inst gives for constant operands, or zero if it is
// not known. An operation whose result is undefined, such as a division by zero, is not folded.
func Fold(m *ir.Module, inst *ir.Inst, args []ir.Value) ir.Value {
	for _, arg := range args {
		if kind := m.ConstKind(arg); kind == 0 || kind == ir.ConstExpr || isTooLarge(m, m.Const(arg).Type) {
			return 0
		}
	}
	if isTooLarge(m, inst.Type) {
		return 0
	}
	switch op := inst.Op; op {
	case ir.OpBitCast:
		return foldBitCast(m, args[0], inst.Type)
	case ir.OpExtractElement, ir.OpExtractValue:
		return foldExtract(m, args[0], args[1:])
	case ir.OpInsertElement, ir.OpInsertValue:
		return foldInsert(m, args[0], args[1], args[2:])
	case ir.OpShuffleVector:
		return foldShuffle(m, inst.Type, args)
	default:
		if op.IsBinary() || op.IsCast() || ir.OpFNeg <= op && op <= ir.OpSelect {
			return foldLanes(m, inst, args)
		}
	}
	return 0
}

// membersOf returns the constant of type t that has the members that member gives, or zero if any of those is zero.
func membersOf(m *ir.Module, t ir.Type, member func(i uint64) ir.Value) ir.Value {
	members := make([]ir.Value, m.Info(t).NumMembers())
	for i := range members {
		if members[i] = member(uint64(i)); members[i] == 0 {
			return 0
		}
	}
	return m.Aggregate(t, members...)
}

// foldLanes folds an operation that works on each element of its vectors alone.
func foldLanes(m *ir.Module, inst *ir.Inst, args []ir.Value) ir.Value {
	if m.Lanes(inst.Type) == 0 {
		return foldScalar(m, inst, inst.Type, args)
	}
	lane := make([]ir.Value, len(args))
	return membersOf(m, inst.Type, func(i uint64) ir.Value {
		for j, arg := range args {
			if lane[j] = arg; m.Lanes(m.Const(arg).Type) > 0 {
				lane[j] = m.Member(arg, i)
			}
		}
		return foldScalar(m, inst, m.Scalar(inst.Type), lane)
	})
}

// numberOf returns the bits of an integer or float constant, or nil.
// Undef and poison may be refined to any value, and count as zero.
func numberOf(m *ir.Module, v ir.Value) *big.Int {
	switch c := m.Const(v); {
	case c.Kind == ir.ConstInt || c.Kind == ir.ConstFloat:
		return m.BigBits(v)
	case m.IsUndefined(v) && isNumeric(m, c.Type):
		return new(big.Int)
	}
	return nil
}

func foldScalar(m *ir.Module, inst *ir.Inst, t ir.Type, args []ir.Value) ir.Value {
	op, from := inst.Op, m.Const(args[0]).Type
	x := numberOf(m, args[0])
	switch {
	case x == nil:
		return 0
	case op == ir.OpSelect:
		return args[2-x.Sign()]
	case op == ir.OpFreeze:
		return m.FromBigBits(t, x)
	case len(args) == 1 && (m.Kind(from) == ir.FloatKind || m.Kind(t) == ir.FloatKind):
		return foldFloatUnary(m, op, x, from, t)
	case op == ir.OpTrunc || op == ir.OpZExt:
		return m.FromBigBits(t, x)
	case op == ir.OpSExt:
		return m.FromBigBits(t, signed(x, m.BitsOf(from)))
	case len(args) == 1:
		return 0
	}
	switch y := numberOf(m, args[1]); {
	case y == nil:
		return 0
	case m.Kind(from) == ir.FloatKind:
		return foldFloatBinary(m, inst, x, y, from)
	case op == ir.OpICmp:
		if inst.Pred().IsSigned() {
			x, y = signed(x, m.BitsOf(from)), signed(y, m.BitsOf(from))
		}
		return m.Bool(accepts(inst.Pred(), x.Cmp(y)))
	case foldInt(op, x, y, m.BitsOf(t)):
		return m.FromBigBits(t, x)
	}
	return 0
}

// signed reinterprets x, in place, as a number in two's complement.
func signed(x *big.Int, width uint64) *big.Int {
	if x.Bit(int(width-1)) == 1 {
		x.Sub(x, new(big.Int).Lsh(big.NewInt(1), uint(width)))
	}
	return x
}

// accepts reports whether an integer predicate holds for operands that compare as order.
func accepts(p ir.Predicate, order int) bool {
	switch p {
	case ir.IntEQ:
		return order == 0
	case ir.IntNE:
		return order != 0
	case ir.IntUGT, ir.IntSGT:
		return order > 0
	case ir.IntUGE, ir.IntSGE:
		return order >= 0
	case ir.IntULT, ir.IntSLT:
		return order < 0
	}
	return order <= 0
}

// foldInt sets x to x op y, still to be truncated, and reports whether that is defined.
func foldInt(op ir.Opcode, x, y *big.Int, width uint64) bool {
	switch op {
	case ir.OpAdd:
		x.Add(x, y)
	case ir.OpSub:
		x.Sub(x, y)
	case ir.OpMul:
		x.Mul(x, y)
	case ir.OpAnd:
		x.And(x, y)
	case ir.OpOr:
		x.Or(x, y)
	case ir.OpXor:
		x.Xor(x, y)
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		if !y.IsUint64() || y.Uint64() >= width {
			return false
		}
		if op == ir.OpAShr {
			signed(x, width)
		}
		if op == ir.OpShl {
			x.Lsh(x, uint(y.Uint64()))
		} else {
			x.Rsh(x, uint(y.Uint64()))
		}
	default:
		if y.Sign() == 0 {
			return false
		}
		if op == ir.OpSDiv || op == ir.OpSRem {
			signed(x, width)
			signed(y, width)
		}
		if op == ir.OpSDiv || op == ir.OpUDiv {
			x.Quo(x, y)
		} else {
			x.Rem(x, y)
		}
	}
	return true
}

func foldBitCast(m *ir.Module, v ir.Value, to ir.Type) ir.Value {
	from := m.Const(v).Type
	switch {
	case m.IsUndefined(v):
		return m.Undef(to)
	case !isNumeric(m, to) || m.Layout().BigEndian:
		return 0
	case m.Lanes(from) == 0:
		return fromBits(m, to, m.BigBits(v))
	}
	bits := new(big.Int)
	for i := m.Lanes(from) - 1; i >= 0; i-- {
		lane := numberOf(m, m.Member(v, uint64(i)))
		if lane == nil {
			return 0
		}
		bits.Or(bits.Lsh(bits, uint(m.BitsOf(m.Scalar(from)))), lane)
	}
	return fromBits(m, to, bits)
}

// fromBits returns the constant of a numeric type that has the given bits, element 0 in the lowest.
func fromBits(m *ir.Module, t ir.Type, bits *big.Int) ir.Value {
	if m.Lanes(t) == 0 {
		return m.FromBigBits(t, bits)
	}
	elem := m.Scalar(t)
	return membersOf(m, t, func(i uint64) ir.Value { return m.FromBigBits(elem, new(big.Int).Rsh(bits, uint(i*m.BitsOf(elem)))) })
}

// memberOf is like [ir.Module.Member], but gives zero rather than a constant that does not exist.
func memberOf(m *ir.Module, v ir.Value, i uint64) ir.Value {
	c := m.Const(v)
	info := m.Info(c.Type)
	if i >= info.NumMembers() {
		return 0
	}
	if member := m.Info(info.Member(i)); c.Kind == ir.ConstNull && member.Kind == ir.TargetKind && member.Traits&ir.NoZero != 0 {
		return 0
	}
	return m.Member(v, i)
}

func foldExtract(m *ir.Module, v ir.Value, path []ir.Value) ir.Value {
	for _, index := range path {
		i, known := m.Uint(index)
		if !known {
			return 0
		}
		if v = memberOf(m, v, i); v == 0 {
			return 0
		}
	}
	return v
}

func foldInsert(m *ir.Module, into, v ir.Value, path []ir.Value) ir.Value {
	if len(path) == 0 {
		return v
	}
	t := m.Const(into).Type
	at, known := m.Uint(path[0])
	// An address or a target type within a constant is harder to express than the instruction that puts it there.
	if info := m.Info(t); !known || at >= info.NumMembers() || info.NumMembers() > maxParts || info.Traits&(ir.HoldsPointer|ir.HoldsTarget) != 0 {
		return 0
	}
	return membersOf(m, t, func(i uint64) ir.Value {
		member := m.Member(into, i)
		if i == at && member != 0 {
			return foldInsert(m, member, v, path[1:])
		}
		return member
	})
}

func foldShuffle(m *ir.Module, t ir.Type, args []ir.Value) ir.Value {
	if slices.ContainsFunc(args, func(v ir.Value) bool { return m.Const(v).HoldsGlobal }) {
		return 0
	}
	return membersOf(m, t, func(i uint64) ir.Value {
		source, lane := shuffleSource(m, args, uint64(m.Lanes(m.Const(args[0]).Type)), i)
		if source == 0 {
			return m.Poison(m.Scalar(t))
		}
		return m.Member(source, lane)
	})
}

// shuffleSource returns where element i of a shufflevector of vectors of n elements comes from, or zero if it is poison.
func shuffleSource(m *ir.Module, args []ir.Value, n, i uint64) (vector ir.Value, lane uint64) {
	lane, known := m.Uint(m.Member(args[2], i))
	if !known {
		return 0, 0
	}
	return args[lane/n], lane % n
}
