package expand

import "github.com/llc-spirv/llcspirv/ir"

// drop lowers what has no meaning on a device. A result is zero, which means "no" or leads to another such call.
func (x *expander) drop(c call) ir.Value {
	if c.t == ir.Void {
		return 0
	}
	return x.Zero(c.t)
}

// first lowers what passes its first argument through.
func (x *expander) first(c call) ir.Value { return c.args[0] }

// one answers vscale, "may this check run?" and "is rounding to nearest?".
func (x *expander) one(c call) ir.Value { return x.Int(c.t, 1) }

func (x *expander) isConstant(c call) ir.Value {
	return x.Bool(c.args[0].IsConst() && !x.Const(c.args[0]).HoldsGlobal)
}

// objectSize answers "unknown", which is always allowed.
func (x *expander) objectSize(c call) ir.Value {
	return x.Int(c.t, either[int64](x.IsZero(c.args[1]), -1, 0))
}

// trap leaves the function, since SPIR-V cannot stop a program. Dropping the call
// would let a driver take the unreachable after it as proof that the check never fails.
func (x *expander) trap(call) ir.Value {
	switch result := x.Func.Signature().Elem; {
	case result == ir.Void:
		x.RetVoid()
	case x.Info(result).Traits&ir.NoZero != 0:
		x.Ret(x.Poison(result))
	default:
		x.Ret(x.Zero(result))
	}
	x.Start(x.NewBlock())
	return 0
}
