package expand

import (
	"math"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// A rounding is one of the modes of IEEE 754. A device only rounds to nearest, so the others correct its result.
type rounding uint8

const (
	toNearest rounding = iota
	toNearestAway
	towardZero
	upward
	downward
)

// text returns the string in a metadata argument.
func (x *expander) text(v ir.Value) string {
	if !v.IsMD() {
		return ""
	}
	return x.Node(v.MD()).Text
}

func (x *expander) roundingOf(v ir.Value) (mode rounding, ok bool) {
	switch x.text(v) {
	case "round.tonearest", "round.dynamic": // nothing can change the dynamic mode
		return toNearest, true
	case "round.tonearestaway":
		return toNearestAway, true
	case "round.towardzero":
		return towardZero, true
	case "round.upward":
		return upward, true
	case "round.downward":
		return downward, true
	}
	return 0, false
}

// constrained ignores the exception behaviour, since a device has no status flags and no traps.
func (x *expander) constrained(c call) ir.Value {
	if len(c.args) < 2 || !strings.HasPrefix(x.text(c.args[len(c.args)-1]), "fpexcept.") {
		return x.malformed(c)
	}
	plain := call{name: strings.TrimPrefix(c.name, "experimental.constrained."), t: c.t, args: c.args[:len(c.args)-1], flags: c.flags}
	mode, stated := x.roundingOf(plain.args[len(plain.args)-1])
	if stated {
		plain.args = plain.args[:len(plain.args)-1]
	}
	if plain.name == "fcmps" {
		plain.name = "fcmp"
	}
	if mode == toNearest || plain.name == "frem" { // a remainder is exact
		return x.operate(plain, c.name)
	}
	switch plain.name {
	case "fadd", "fsub", "fmul", "fdiv", "sqrt", "fma", "fmuladd":
		if x.hasSignature(plain, arithmeticSignature(plain.name)) {
			return x.roundedArithmetic(plain, mode)
		}
	case "fptrunc":
		if x.hasSignature(plain, "F>G") {
			return x.roundedTruncation(plain.args[0], c.t, mode)
		}
	case "sitofp", "uitofp":
		if x.hasSignature(plain, "I>F") {
			return x.roundedFromInt(plain.signed(), plain.args[0], c.t, mode)
		}
	case "rint", "nearbyint", "lrint", "llrint":
		if x.hasSignature(plain, "F>F|F>I") {
			whole := x.call([...]string{toNearestAway: "round", "trunc", "ceil", "floor"}[mode], plain.args[0])
			plain.args = []ir.Value{whole}
			return x.operate(plain, c.name)
		}
	}
	return x.refuse(c.t, "llvm.%s on %s cannot keep the mode %s; use round.tonearest", c.name, x.TypeString(c.t), x.text(c.args[len(c.args)-2]))
}

func arithmeticSignature(name string) signature {
	switch name {
	case "sqrt":
		return "F>F"
	case "fma", "fmuladd":
		return "FFF>F"
	}
	return "FF>F"
}

func (x *expander) truncateRounding(c call) ir.Value {
	mode, ok := x.roundingOf(c.args[1])
	if !ok {
		return x.malformed(c)
	}
	return x.roundedTruncation(c.args[0], c.t, mode)
}

// roundedArithmetic computes narrower floats in double, which has over twice their precision:
// a product is exact, and a quotient or root falls on a boundary of rounding only if the true one does.
func (x *expander) roundedArithmetic(c call, mode rounding) ir.Value {
	if x.Scalar(c.t) == ir.Double {
		return x.roundedDouble(c, mode)
	}
	arg := func(i int) ir.Value { return x.Cast(ir.OpFPExt, c.args[i], x.Like(c.t, ir.Double)) }
	var result ir.Value
	switch c.name {
	case "fadd":
		result = x.sumToOdd(arg(0), arg(1), mode)
	case "fsub":
		result = x.sumToOdd(arg(0), x.FNeg(arg(1)), mode)
	case "fmul":
		result = x.FMul(arg(0), arg(1))
	case "fdiv":
		result = x.FDiv(arg(0), arg(1))
	case "sqrt":
		result = x.call("sqrt", arg(0))
	default:
		result = x.sumToOdd(x.FMul(arg(0), arg(1)), arg(2), mode)
	}
	return x.roundedTruncation(result, c.t, mode)
}

// sumToOdd returns a+b if that is exact, and else the neighbour whose last bit is set, so that rounding it again is harmless.
func (x *expander) sumToOdd(a, b ir.Value, mode rounding) ir.Value {
	if mode == downward { // here, x - x is -0
		return x.FNeg(x.sumToOdd(x.FNeg(a), x.FNeg(b), upward))
	}
	sum := x.FAdd(a, b)
	fromB := x.FSub(sum, a)
	lost := x.FAdd(x.FSub(a, x.FSub(sum, fromB)), x.FSub(b, fromB))
	inexact := x.FCmp(ir.FloatONE, lost, x.Zero(x.TypeOf(lost)))
	bits := x.bitsOf(x.step(sum, x.And(inexact, x.Xor(x.signBit(sum), x.signBit(lost))), -1))
	return x.BitCast(x.sticky(bits, inexact), x.TypeOf(sum))
}

// step moves the float v to its neighbour away from zero (1) or toward it (-1), where condition holds.
func (x *expander) step(v, condition ir.Value, by int) ir.Value {
	bits := x.bitsOf(v)
	return x.BitCast(x.Select(condition, x.Add(bits, x.constant(bits, by)), bits), x.TypeOf(v))
}

// roundsAway says whether a directed mode makes the magnitude of an inexact number greater.
func (x *expander) roundsAway(mode rounding, inexact, negative ir.Value) ir.Value {
	switch mode {
	case upward:
		return x.And(inexact, x.Not(negative))
	case downward:
		return x.And(inexact, negative)
	}
	return x.Zero(x.TypeOf(inexact))
}

func (x *expander) roundedTruncation(v ir.Value, t ir.Type, mode rounding) ir.Value {
	nearest, wide := x.convertFloat(v, t), x.TypeOf(v)
	if mode == toNearest {
		return nearest
	}
	size := x.call("fabs", v)
	sizeOf := func(narrow ir.Value) ir.Value { return x.call("fabs", x.convertFloat(narrow, wide)) }
	if mode == toNearestAway {
		next := x.step(nearest, x.Int(x.Like(t, ir.I1), -1), 1)
		below, above := x.FSub(size, sizeOf(nearest)), x.FSub(sizeOf(next), size)
		return x.Select(x.FCmp(ir.FloatOEQ, below, above), next, nearest)
	}
	truncated := x.step(nearest, x.FCmp(ir.FloatOGT, sizeOf(nearest), size), -1)
	return x.step(truncated, x.roundsAway(mode, x.FCmp(ir.FloatONE, sizeOf(nearest), size), x.signBit(v)), 1)
}

func (x *expander) roundedFromInt(signed bool, v ir.Value, t ir.Type, mode rounding) ir.Value {
	size, negative := v, x.Zero(x.Like(t, ir.I1))
	if signed {
		size, negative = x.call("abs", v, x.Bool(false)), x.isNegative(v)
	}
	excess := x.width(x.TypeOf(v)) - (x.format(t).fraction + 1)
	if excess <= 0 {
		return x.Cast(either(signed, ir.OpSIToFP, ir.OpUIToFP), v, t)
	}
	// What is left of the integer without its excess bits converts exactly, or overflows.
	unit := x.Shl(x.constant(v, 1), x.call("usub.sat", x.constant(v, excess), x.call("ctlz", size, x.Bool(false))))
	lost := x.And(size, x.Sub(unit, x.constant(v, 1)))
	result := x.Cast(ir.OpUIToFP, x.Sub(size, lost), t)
	overflow := x.FCmp(ir.FloatOEQ, result, x.Float(t, math.Inf(1)))
	away := x.roundsAway(mode, x.Or(overflow, x.compare(ir.IntNE, lost, 0)), negative)
	if mode == toNearestAway {
		away = x.Or(overflow, x.ICmp(ir.IntUGE, lost, x.Sub(unit, lost)))
	}
	result = x.step(x.step(result, overflow, -1), away, 1)
	return x.Select(negative, x.FNeg(result), result)
}
