package expand

import (
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// signed tells the two variants of an integer intrinsic apart, as smin from umin.
func (c call) signed() bool { return c.name[0] == 's' }

// operation returns the three letters that follow the sign, as "add" in uadd.sat.
func (c call) operation() string { return c.name[1:4] }

func (x *expander) less(signed bool, a, b ir.Value) ir.Value {
	return x.ICmp(either(signed, ir.IntSLT, ir.IntULT), a, b)
}

func (x *expander) abs(c call) ir.Value {
	return x.negatedIf(x.isNegative(c.args[0]), c.args[0])
}

func (x *expander) minMax(c call) ir.Value {
	a, b := c.args[0], c.args[1]
	if c.operation() == "min" {
		return x.Select(x.less(c.signed(), a, b), a, b)
	}
	return x.Select(x.less(c.signed(), a, b), b, a)
}

func (x *expander) threeWay(c call) ir.Value {
	a, b := c.args[0], c.args[1]
	return x.Select(x.less(c.signed(), a, b), x.Int(c.t, -1), x.ZExtOrTrunc(x.less(c.signed(), b, a), c.t))
}

func (x *expander) withOverflow(c call) ir.Value {
	result, overflow := x.overflowing(c)
	return x.pack(c.t, result, overflow)
}

// overflowing returns the wrapped result of an add, sub, mul or shl, and whether it differs from the true one.
func (x *expander) overflowing(c call) (result, overflow ir.Value) {
	a, b, signed := c.args[0], c.args[1], c.signed()
	switch t := x.TypeOf(a); c.operation() {
	case "add":
		if result = x.Add(a, b); signed {
			return result, x.isNegative(x.And(x.Xor(a, result), x.Xor(b, result)))
		}
		return result, x.less(false, result, a)
	case "sub":
		if result = x.Sub(a, b); signed {
			return result, x.isNegative(x.And(x.Xor(a, result), x.Xor(a, b)))
		}
		return result, x.less(false, a, b)
	case "shl":
		result = x.Shl(a, b)
		return result, x.ICmp(ir.IntNE, x.Binary(either(signed, ir.OpAShr, ir.OpLShr), result, b), a)
	default:
		wide := x.ints(t, 2*x.width(t))
		product := x.Mul(x.resize(signed, a, wide), x.resize(signed, b, wide))
		result = x.Cast(ir.OpTrunc, product, t)
		return result, x.ICmp(ir.IntNE, x.resize(signed, result, wide), product)
	}
}

func (x *expander) saturating(c call) ir.Value {
	result, overflow := x.overflowing(c)
	limit := x.Int(c.t, -1)
	if c.signed() { // the true result lies on the side of the first operand
		limit = x.Select(x.isNegative(c.args[0]), x.signedMin(c.t), x.signedMax(c.t))
	} else if c.operation() == "sub" {
		limit = x.Zero(c.t)
	}
	return x.Select(overflow, limit, result)
}

// fixedPoint multiplies or divides at twice the width. It rounds down, as LLVM's own expansion does.
func (x *expander) fixedPoint(c call) ir.Value {
	width, scale, signed := x.width(c.t), x.immediate(c.args[2]), c.signed()
	if scale > width || signed && scale == width && c.operation() == "div" {
		return x.refuse(c.t, "the scale of llvm.%s, %d, is too great for i%d", c.name, scale, width)
	}
	wide := x.ints(c.t, 2*width)
	a, b := x.resize(signed, c.args[0], wide), x.resize(signed, c.args[1], wide)
	var result ir.Value
	switch {
	case c.operation() == "mul":
		result = x.shift(either(signed, ir.OpAShr, ir.OpLShr), x.Mul(a, b), scale)
	case signed:
		a = x.shift(ir.OpShl, a, scale)
		result = x.SDiv(a, b)
		roundedUp := x.And(x.ICmp(ir.IntNE, x.Mul(result, b), a), x.isNegative(x.Xor(a, b)))
		result = x.Sub(result, x.ZExtOrTrunc(roundedUp, wide))
	default:
		result = x.UDiv(x.shift(ir.OpShl, a, scale), b)
	}
	if strings.HasSuffix(c.name, ".sat") {
		result = x.clamp(signed, result, width)
	}
	return x.Cast(ir.OpTrunc, result, c.t)
}

// clamp brings v into the range of an integer of the given width.
func (x *expander) clamp(signed bool, v ir.Value, width int) ir.Value {
	t := x.TypeOf(v)
	if signed {
		return x.call("smax", x.call("smin", v, x.lowOnes(t, width-1)), x.highOnes(t, width-1))
	}
	return x.call("umin", v, x.lowOnes(t, width))
}
