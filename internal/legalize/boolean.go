package legalize

import "github.com/llc-spirv/llcspirv/ir"

// booleanOperation builds with logic an operation that takes i1, or a legal vector of them, as a number.
// It returns zero if inst is no such operation.
func (l *lowerer) booleanOperation(inst ir.Inst, args []value) ir.Value {
	x, y := args[0].parts[0], args[len(args)-1].parts[0]
	from, to := l.Scalar(args[0].typ) == ir.I1, l.Scalar(inst.Type) == ir.I1
	switch op := inst.Op; {
	case op == ir.OpICmp && from && inst.Pred() > ir.IntNE:
		return l.orderBooleans(inst.Pred(), x, y)
	case op == ir.OpIntToPtr && from:
		return l.emit(inst, l.convert(x, ir.I32, false))
	case !to:
	case op == ir.OpAdd, op == ir.OpSub:
		return l.Xor(x, y)
	case op == ir.OpMul:
		return l.And(x, y)
	case op == ir.OpUDiv, op == ir.OpSDiv, op == ir.OpShl, op == ir.OpLShr, op == ir.OpAShr:
		return x // the only divisor that is defined is one, and the only shift is by zero
	case op == ir.OpURem, op == ir.OpSRem:
		return l.Zero(inst.Type)
	case op == ir.OpFPToUI, op == ir.OpFPToSI, op == ir.OpPtrToInt, op == ir.OpPtrToAddr:
		return l.Cast(ir.OpTrunc, l.Cast(op, x, l.Like(inst.Type, ir.I32)), inst.Type)
	}
	return 0
}

func (l *lowerer) orderBooleans(p ir.Predicate, x, y ir.Value) ir.Value {
	less, orEqual := order(p)
	if less == p.IsSigned() { // as a signed number, true is -1
		x, y = y, x
	}
	if orEqual {
		return l.Or(l.Not(x), y)
	}
	return l.And(l.Not(x), y)
}

// order takes apart an integer predicate other than eq and ne.
func order(p ir.Predicate) (less, orEqual bool) {
	p = unsigned(p)
	return p == ir.IntULT || p == ir.IntULE, p == ir.IntUGE || p == ir.IntULE
}

func unsigned(p ir.Predicate) ir.Predicate {
	if p.IsSigned() {
		return p - ir.IntSGT + ir.IntUGT
	}
	return p
}
