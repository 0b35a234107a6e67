package expand

import (
	"math/bits"

	"github.com/llc-spirv/llcspirv/ir"
)

// A format describes the encoding of a float type.
type format struct {
	exponent, fraction int // widths of the fields
	bias               int
	infinity           uint64
	sign               uint64
}

func (x *expander) format(t ir.Type) format {
	exponent, fraction := ir.FloatFormat(x.Scalar(t))
	return format{exponent, fraction, 1<<(exponent-1) - 1, (1<<exponent - 1) << fraction, 1 << (exponent + fraction)}
}

func (f format) quiet() uint64 { return 1 << (f.fraction - 1) }

// bitsOf returns the encoding of the float v.
func (x *expander) bitsOf(v ir.Value) ir.Value {
	t := x.TypeOf(v)
	return x.BitCast(v, x.ints(t, x.width(t)))
}

// pattern returns the given bits in the type of v.
func (x *expander) pattern(v ir.Value, bits uint64) ir.Value { return x.FromBits(x.TypeOf(v), bits) }

func (x *expander) magnitudeBits(v ir.Value) ir.Value {
	bits := x.bitsOf(v)
	return x.And(bits, x.signedMax(x.TypeOf(bits)))
}

func (x *expander) signBit(v ir.Value) ir.Value { return x.isNegative(x.bitsOf(v)) }
func (x *expander) isNaN(v ir.Value) ir.Value   { return x.FCmp(ir.FloatUNO, v, v) }

func (x *expander) fabs(c call) ir.Value { return x.BitCast(x.magnitudeBits(c.args[0]), c.t) }

func (x *expander) copySign(c call) ir.Value {
	sign := x.bitsOf(c.args[1])
	return x.BitCast(x.Or(x.magnitudeBits(c.args[0]), x.And(sign, x.signedMin(x.TypeOf(sign)))), c.t)
}

// canonicalize flushes a subnormal where the device's arithmetic does, and quiets a NaN.
func (x *expander) canonicalize(c call) ir.Value {
	v := c.args[0]
	bits := x.bitsOf(v)
	quieted := x.BitCast(x.Or(bits, x.pattern(bits, x.format(c.t).quiet())), c.t)
	return x.Select(x.isNaN(v), quieted, x.FMul(v, x.Float(c.t, 1)))
}

// isClass tests ranges of the encoding, so it is right even on a device that flushes subnormals.
func (x *expander) isClass(c call) ir.Value {
	v, mask, f := c.args[0], uint16(x.immediate(c.args[1])), x.format(x.TypeOf(c.args[0]))
	// By rising magnitude: zero, subnormal, normal, infinity, signaling NaN, quiet NaN.
	starts := [...]uint64{0, 1, 1 << f.fraction, f.infinity, f.infinity + 1, f.infinity | f.quiet(), f.sign}
	nans := mask & 3 << 4
	positive, negative := mask>>6&15|nans, bits.Reverse16(mask>>2&15)>>12|nans

	result := x.Zero(c.t)
	accept := func(classes uint16, encoding func(ir.Value) ir.Value, sign uint64) {
		for classes != 0 {
			first := bits.TrailingZeros16(classes)
			end := first + bits.TrailingZeros16(^(classes >> first))
			classes &^= 1<<end - 1
			e := encoding(v)
			inside := x.less(false, x.Sub(e, x.pattern(e, sign|starts[first])), x.pattern(e, starts[end]-starts[first]))
			if !result.IsConst() {
				inside = x.Or(result, inside)
			}
			result = inside
		}
	}
	accept(positive&negative, x.magnitudeBits, 0)
	accept(positive&^negative, x.bitsOf, 0)
	accept(negative&^positive, x.bitsOf, f.sign)
	return result
}

// isOrdinary says whether v is finite and not zero.
func (x *expander) isOrdinary(v ir.Value) ir.Value {
	magnitude := x.magnitudeBits(v)
	return x.less(false, x.Sub(magnitude, x.constant(magnitude, 1)), x.pattern(magnitude, x.format(x.TypeOf(v)).infinity-1))
}

// normalized returns the two fields that an ordinary float would have if its biased exponent could go below one.
func (x *expander) normalized(v ir.Value) (fraction, exponent ir.Value) {
	f, magnitude := x.format(x.TypeOf(v)), x.magnitudeBits(v)
	// A subnormal moves up until its leading one is in the place of the hidden bit.
	by := x.call("usub.sat", x.call("ctlz", magnitude, x.Bool(false)), x.constant(magnitude, f.exponent))
	normal := x.Shl(magnitude, by)
	return x.And(normal, x.pattern(normal, 1<<f.fraction-1)), x.Sub(x.shift(ir.OpLShr, normal, f.fraction), by)
}

func (x *expander) frexp(c call) ir.Value {
	v := c.args[0]
	t, exponentType := x.TypeOf(v), x.Info(c.t).Fields[1]
	f, ordinary := x.format(t), x.isOrdinary(v)
	fraction, exponent := x.normalized(v)
	fraction = x.BitCast(x.Or(fraction, x.pattern(fraction, uint64(f.bias-1)<<f.fraction)), t)
	exponent = x.Sub(exponent, x.constant(exponent, f.bias-1))
	return x.pack(c.t,
		x.Select(ordinary, x.call("copysign", fraction, v), v),
		x.Select(ordinary, x.SExtOrTrunc(exponent, exponentType), x.Zero(exponentType)))
}

func (x *expander) ldexp(c call) ir.Value {
	v, n, word := c.args[0], c.args[1], x.ints(c.t, wordBits)
	if x.TypeOf(n) != word {
		if x.width(x.TypeOf(n)) > wordBits {
			n = x.clamp(true, n, wordBits)
		}
		return x.call(c.name, v, x.SExtOrTrunc(n, word))
	}
	if x.width(c.t) < 32 {
		return x.viaFloat(c)
	}
	f := x.format(c.t)
	power := func(n ir.Value) ir.Value {
		biased := x.SExtOrTrunc(x.Add(n, x.constant(n, f.bias)), x.ints(c.t, x.width(c.t)))
		return x.BitCast(x.shift(ir.OpShl, biased, f.fraction), c.t)
	}
	// Three factors span the whole range. Going down, the first two stop short of the
	// subnormals by the precision, so that only the last one rounds what matters.
	least := 1 - f.bias
	for range 2 {
		step := x.Select(x.compare(ir.IntSLT, n, least), x.constant(n, least+f.fraction+1), x.Zero(word))
		step = x.Select(x.compare(ir.IntSGT, n, f.bias), x.constant(n, f.bias), step)
		v, n = x.FMul(v, power(step)), x.Sub(n, step)
	}
	return x.FMul(v, power(x.call("smax", x.call("smin", n, x.constant(n, f.bias)), x.constant(n, least))))
}

func (x *expander) toHalfBits(c call) ir.Value {
	return x.ZExtOrTrunc(x.bitsOf(x.convertFloat(c.args[0], x.Like(c.t, ir.Half))), c.t)
}

func (x *expander) fromHalfBits(c call) ir.Value {
	return x.convertFloat(x.BitCast(x.ZExtOrTrunc(c.args[0], x.ints(c.t, 16)), x.Like(c.t, ir.Half)), c.t)
}

// convertFloat converts a float to the type t, rounding to nearest.
func (x *expander) convertFloat(v ir.Value, t ir.Type) ir.Value {
	switch from := x.TypeOf(v); {
	case x.width(from) < x.width(t):
		return x.Cast(ir.OpFPExt, v, t)
	case x.width(from) == x.width(t) && from != t: // half and bfloat
		v = x.Cast(ir.OpFPExt, v, x.Like(t, ir.Float))
	}
	return x.Cast(ir.OpFPTrunc, v, t)
}
