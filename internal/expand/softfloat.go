package expand

import "github.com/llc-spirv/llcspirv/ir"

// No float is wider than double, so its arithmetic in a directed mode is done on integers of this width.
const significandBits = 128

// A number is a finite double, or an intermediate result: significand * 2^exponent. Where bits were lost,
// the lowest bit of the significand is set, which is enough to round it to any precision at least two bits less.
type number struct {
	negative    ir.Value
	significand ir.Value
	exponent    ir.Value // an i64
}

// roundedDouble computes fadd, fsub, fmul, fdiv, sqrt or fma in any mode but toNearest.
func (x *expander) roundedDouble(c call, mode rounding) ir.Value {
	a := c.args[0]
	switch c.name {
	case "fadd":
		return x.fused(a, x.Float(c.t, 1), c.args[1], mode)
	case "fsub":
		return x.fused(a, x.Float(c.t, 1), x.FNeg(c.args[1]), mode)
	case "fmul":
		return x.roundedProduct(a, c.args[1], mode)
	case "fdiv":
		return x.roundedQuotient(a, c.args[1], mode)
	case "sqrt":
		// A root is never a tie, and its square shows to which side it was rounded.
		root := x.call("sqrt", a)
		switch mode {
		case toNearestAway:
			return root
		case upward:
			return x.step(root, x.FCmp(ir.FloatOLT, x.roundedProduct(root, root, downward), a), 1)
		}
		return x.step(root, x.FCmp(ir.FloatOGT, x.roundedProduct(root, root, upward), a), -1)
	}
	return x.fused(a, c.args[1], c.args[2], mode)
}

func (x *expander) roundedProduct(a, b ir.Value, mode rounding) ir.Value {
	ordinary := x.And(x.isOrdinary(a), x.isOrdinary(b))
	return x.Select(ordinary, x.toDouble(x.product(a, b), mode), x.FMul(a, b))
}

func (x *expander) roundedQuotient(a, b ir.Value, mode rounding) ir.Value {
	const fractionBits = 64
	n, d := x.toNumber(a), x.toNumber(b)
	dividend := x.shift(ir.OpShl, n.significand, fractionBits)
	whole := x.UDiv(dividend, d.significand)
	quotient := number{
		negative:    x.Xor(n.negative, d.negative),
		significand: x.sticky(whole, x.ICmp(ir.IntNE, x.Mul(whole, d.significand), dividend)),
		exponent:    x.Sub(x.Sub(n.exponent, d.exponent), x.constant(n.exponent, fractionBits)),
	}
	return x.Select(x.And(x.isOrdinary(a), x.isOrdinary(b)), x.toDouble(quotient, mode), x.FDiv(a, b))
}

// fused returns a*b + c, rounded once.
func (x *expander) fused(a, b, c ir.Value, mode rounding) ir.Value {
	zero := x.Zero(x.TypeOf(a))
	// Both terms move up as far as leaves room for a carry and a sign, so they lose bits only if they cannot cancel.
	p, q := x.raised(x.product(a, b), 20), x.raised(x.toNumber(c), 73)
	q.exponent = x.Select(x.isOrdinary(c), q.exponent, p.exponent)
	q.significand = x.Select(x.isOrdinary(c), q.significand, x.constant(q.significand, 0))
	exponent := x.call("smax", p.exponent, q.exponent)
	term := func(n number) ir.Value {
		return x.negatedIf(n.negative, x.shiftSticky(n.significand, x.Sub(exponent, n.exponent)))
	}
	sum := x.Add(term(p), term(q))
	negative := x.isNegative(sum)
	result := x.toDouble(number{negative, x.negatedIf(negative, sum), exponent}, mode)

	// Any other sum is exact, but an exact zero is negative when rounding down.
	add := func(a, b ir.Value) ir.Value {
		if mode == downward {
			return x.FNeg(x.FSub(x.FNeg(a), b))
		}
		return x.FAdd(a, b)
	}
	result = x.Select(x.compare(ir.IntEQ, sum, 0), add(zero, x.FNeg(zero)), result)
	result = x.Select(x.Or(x.isOrdinary(c), x.FCmp(ir.FloatOEQ, c, zero)), result, c)
	return x.Select(x.And(x.isOrdinary(a), x.isOrdinary(b)), result, add(x.FMul(a, b), c))
}

// toNumber takes apart a double that is finite and not zero. The significand of any double has 53 bits.
func (x *expander) toNumber(v ir.Value) number {
	f := x.format(x.TypeOf(v))
	fraction, exponent := x.normalized(v)
	significand := x.Or(fraction, x.pattern(fraction, 1<<f.fraction))
	return number{
		negative:    x.signBit(v),
		significand: x.ZExtOrTrunc(significand, x.ints(x.TypeOf(v), significandBits)),
		exponent:    x.Sub(exponent, x.constant(exponent, f.bias+f.fraction)),
	}
}

// toDouble rounds a number that is not zero.
func (x *expander) toDouble(n number, mode rounding) ir.Value {
	const roundingBits = 2 // the half, and whether there is more
	word := x.TypeOf(n.exponent)
	t := x.Like(word, ir.Double)
	f, one := x.format(t), x.Int(word, 1)
	zeros := x.call("ctlz", n.significand, x.Bool(false))
	leading := x.Add(x.Sub(n.exponent, x.ZExtOrTrunc(zeros, word)), x.Int(word, int64(significandBits-1+f.bias)))
	biased := x.call("smax", leading, one) // a subnormal has fewer bits instead
	excess := x.Add(x.Sub(biased, leading), x.Int(word, int64(significandBits-1-f.fraction-roundingBits)))
	kept := x.ZExtOrTrunc(x.shiftSticky(x.Shl(n.significand, x.moduloWidth(zeros)), excess), word)

	bits := x.Add(x.shift(ir.OpShl, x.Sub(biased, one), f.fraction), x.shift(ir.OpLShr, kept, roundingBits))
	overflow := x.compare(ir.IntSGT, biased, 2*f.bias)
	truncated := x.BitCast(x.Select(overflow, x.pattern(bits, f.infinity-1), bits), t)
	lost := x.And(kept, x.constant(kept, 1<<roundingBits-1))
	away := x.roundsAway(mode, x.Or(overflow, x.compare(ir.IntNE, lost, 0)), n.negative)
	if mode == toNearestAway {
		away = x.Or(overflow, x.compare(ir.IntUGE, lost, 1<<(roundingBits-1)))
	}
	size := x.step(truncated, away, 1)
	return x.Select(n.negative, x.FNeg(size), size)
}

func (x *expander) product(a, b ir.Value) number {
	p, q := x.toNumber(a), x.toNumber(b)
	return number{x.Xor(p.negative, q.negative), x.Mul(p.significand, q.significand), x.Add(p.exponent, q.exponent)}
}

// raised returns the same number with a longer significand.
func (x *expander) raised(n number, by int) number {
	return number{n.negative, x.shift(ir.OpShl, n.significand, by), x.Sub(n.exponent, x.constant(n.exponent, by))}
}

func (x *expander) negatedIf(condition, v ir.Value) ir.Value {
	return x.Select(condition, x.Sub(x.constant(v, 0), v), v)
}

func (x *expander) sticky(v, inexact ir.Value) ir.Value {
	return x.Or(v, x.ZExtOrTrunc(inexact, x.TypeOf(v)))
}

// shiftSticky shifts a significand right by any distance.
func (x *expander) shiftSticky(v, distance ir.Value) ir.Value {
	by := x.ZExtOrTrunc(x.call("umin", distance, x.constant(distance, significandBits-1)), x.TypeOf(v))
	kept := x.LShr(v, by)
	return x.sticky(kept, x.ICmp(ir.IntNE, x.Shl(kept, by), v))
}
