package expand

import (
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// viaFloat computes a function of a 16-bit float in single precision.
func (x *expander) viaFloat(c call) ir.Value {
	if x.width(c.t) >= 32 {
		return x.refuse(c.t, "Vulkan has no llvm.%s for %s; compute it in float", c.name, x.TypeString(c.t))
	}
	wide := c
	wide.t, wide.args = x.Like(c.t, ir.Float), slices.Clone(c.args)
	for i, arg := range c.args {
		if x.TypeOf(arg) == c.t {
			wide.args[i] = x.Cast(ir.OpFPExt, arg, wide.t)
		}
	}
	return x.Cast(ir.OpFPTrunc, x.expand(wide), c.t)
}

func (x *expander) multiplyAdd(c call) ir.Value {
	switch {
	case c.name == "fmuladd":
		return x.FAdd(x.FMul(c.args[0], c.args[1]), c.args[2])
	case x.Scalar(c.t) == ir.Double:
		return x.refuse(c.t, "Vulkan promises to fuse llvm.fma of doubles only with an extension; pass -spirv-ext=+SPV_KHR_fma, or use llvm.fmuladd")
	}
	return x.roundedArithmetic(c, toNearest)
}

// floatMinMax orders -0 below +0. Only minimum and maximum prefer a NaN to a number.
func (x *expander) floatMinMax(c call) ir.Value {
	a, b, least := c.args[0], c.args[1], strings.HasPrefix(c.name, "min")
	keepsNaN := strings.HasSuffix(c.name, "mum")
	if relaxed := ir.NoSignedZeros | ir.NoNaNs; c.flags&relaxed == relaxed && floats.has(x.Scalar(c.t)) {
		c.name = c.name[:3] + "num"
		return x.expand(c)
	}
	low, high := a, b
	if !least {
		low, high = b, a
	}
	takeA := x.FCmp(ir.FloatOLT, low, high)
	if c.flags&ir.NoSignedZeros == 0 {
		takeA = x.Or(takeA, x.And(x.FCmp(ir.FloatOEQ, a, b), x.signBit(low)))
	}
	switch {
	case c.flags&ir.NoNaNs != 0:
	case keepsNaN:
		takeA = x.Or(takeA, x.isNaN(a))
	default:
		takeA = x.Or(takeA, x.isNaN(b))
	}
	return x.Select(takeA, a, b)
}

// round takes halves away from zero. Adding 0.5 first would round the float just below it up.
func (x *expander) round(c call) ir.Value {
	v := c.args[0]
	whole := x.call("trunc", v)
	away := x.FCmp(ir.FloatOGE, x.call("fabs", x.FSub(v, whole)), x.Float(c.t, 0.5))
	return x.Select(away, x.FAdd(whole, x.call("copysign", x.Float(c.t, 1), v)), whole)
}

func (x *expander) modf(c call) ir.Value {
	v := c.args[0]
	whole := x.call("trunc", v)
	fraction := x.Select(x.FCmp(ir.FloatOEQ, v, whole), x.Zero(x.TypeOf(v)), x.FSub(v, whole)) // zero for an infinity
	return x.pack(c.t, x.call("copysign", fraction, v), whole)
}

func (x *expander) sinCos(c call) ir.Value {
	return x.pack(c.t, x.call("sin", c.args[0]), x.call("cos", c.args[0]))
}

// sinCosPi first takes away the nearest multiple of one half, which is exact.
func (x *expander) sinCosPi(c call) ir.Value {
	v := c.args[0]
	t := x.TypeOf(v)
	number := func(n float64) ir.Value { return x.Float(t, n) }
	size := x.call("fabs", v)
	turn := x.FSub(size, x.FMul(x.call("floor", x.FMul(size, number(0.5))), number(2)))
	quarters := x.call("rint", x.FMul(turn, number(2)))
	angle := x.FMul(x.FSub(turn, x.FMul(quarters, number(0.5))), number(math.Pi))
	sin, cos := x.call("sin", angle), x.call("cos", angle)
	is := func(a, b float64) ir.Value {
		return x.Or(x.FCmp(ir.FloatOEQ, quarters, number(a)), x.FCmp(ir.FloatOEQ, quarters, number(b)))
	}
	odd := is(1, 3)
	sin, cos = x.Select(odd, cos, sin), x.Select(odd, sin, cos)
	// Subtracting from zero leaves the zeros positive.
	sin, cos = x.Select(is(2, 3), x.FSub(number(0), sin), sin), x.Select(is(1, 2), x.FSub(number(0), cos), cos)
	return x.pack(c.t, x.Select(x.signBit(v), x.FNeg(sin), sin), cos)
}

// atan2 adds C's special cases to an angle that is defined only for finite points other than the origin.
func (x *expander) atan2(c call) ir.Value {
	if !narrowFloats.has(x.Scalar(c.t)) {
		return x.viaFloat(c)
	}
	rise, run := x.call("fabs", c.args[0]), c.args[1]
	number := func(n float64) ir.Value { return x.Float(c.t, n) }
	is := func(v ir.Value, n float64) ir.Value { return x.FCmp(ir.FloatOEQ, v, number(n)) }
	byRun := func(right, left float64) ir.Value { return x.Select(x.signBit(run), number(left), number(right)) }
	endlessRise, endlessRun := is(rise, math.Inf(1)), is(x.call("fabs", run), math.Inf(1))

	angle := x.emit(call{name: c.name, t: c.t, args: []ir.Value{rise, run}, flags: ir.ApproxFunc})
	angle = x.Select(x.Or(is(rise, 0), endlessRun), byRun(0, math.Pi), angle)
	angle = x.Select(endlessRise, x.Select(endlessRun, byRun(math.Pi/4, 3*math.Pi/4), number(math.Pi/2)), angle)
	return x.Select(x.FCmp(ir.FloatUNO, rise, run), number(math.NaN()), x.call("copysign", angle, c.args[0]))
}

// pow adds C's special cases to a power that is defined only for a positive finite base.
func (x *expander) pow(c call) ir.Value {
	if !narrowFloats.has(x.Scalar(c.t)) {
		return x.viaFloat(c)
	}
	base, exponent := c.args[0], c.args[1]
	zero, one, infinity, nan := x.Zero(c.t), x.Float(c.t, 1), x.Float(c.t, math.Inf(1)), x.Float(c.t, math.NaN())
	equal := func(a, b ir.Value) ir.Value { return x.FCmp(ir.FloatOEQ, a, b) }
	isWhole := func(v ir.Value) ir.Value { return equal(x.call("trunc", v), v) }

	size := x.call("fabs", base)
	result := x.emit(call{name: c.name, t: c.t, args: []ir.Value{size, exponent}, flags: ir.ApproxFunc})
	extremeBase := x.Or(equal(size, zero), equal(size, infinity))
	shrinks := x.Xor(x.FCmp(ir.FloatOLT, size, one), x.FCmp(ir.FloatOLT, exponent, zero))
	result = x.Select(x.Or(extremeBase, equal(x.call("fabs", exponent), infinity)), x.Select(shrinks, zero, infinity), result)
	result = x.Select(equal(size, one), one, result)

	whole := isWhole(exponent)
	odd := x.And(whole, x.Not(isWhole(x.FMul(exponent, x.Float(c.t, 0.5)))))
	result = x.Select(x.And(odd, x.signBit(base)), x.FNeg(result), result)
	imaginary := x.And(x.FCmp(ir.FloatOLT, base, zero), x.Not(x.Or(whole, extremeBase)))
	result = x.Select(x.Or(imaginary, x.FCmp(ir.FloatUNO, base, exponent)), nan, result)
	return x.Select(x.Or(equal(exponent, zero), equal(base, one)), one, result)
}

// powi squares and multiplies.
func (x *expander) powi(c call) ir.Value {
	square, n, one := c.args[0], c.args[1], x.Float(c.t, 1)
	steps := x.width(x.TypeOf(n))
	if steps < wordBits {
		return x.call(c.name, square, x.SExtOrTrunc(n, ir.I32))
	}
	size := x.call("abs", n, x.Bool(false))
	if known, ok := x.Sint(n); ok {
		steps = bits.Len64(uint64(max(known, -known)))
	}
	product := one
	for i := range steps {
		if i > 0 {
			square = x.FMul(square, square)
		}
		product = x.Select(x.bit(size, i), x.FMul(product, square), product)
	}
	return x.Select(x.isNegative(n), x.FDiv(one, product), product)
}

// roundToInt lowers lround and lrint. Out of range they give an arbitrary value, which poison is not.
func (x *expander) roundToInt(c call) ir.Value {
	whole := x.call(strings.TrimLeft(c.name, "l"), c.args[0])
	return x.saturatingToInt(call{name: "fptosi.sat", t: c.t, args: []ir.Value{whole}})
}

func (x *expander) saturatingToInt(c call) ir.Value {
	v, signed := c.args[0], c.name == "fptosi.sat"
	t, width := x.TypeOf(v), x.width(c.t)
	// A power of two is exact in every format, or else infinite, which serves as well.
	bound := math.Ldexp(1, either(signed, width-1, width))
	tooHigh := x.FCmp(ir.FloatOGE, v, x.Float(t, bound))
	lowest := x.Float(t, either(signed, -bound, 0))
	// The conversion is undefined out of range, so it gets zero instead, which is also the result for a NaN.
	inRange := x.And(x.FCmp(ir.FloatOGT, v, lowest), x.Not(tooHigh))
	result := x.Cast(either(signed, ir.OpFPToSI, ir.OpFPToUI), x.Select(inRange, v, x.Zero(t)), c.t)
	if signed {
		result = x.Select(x.FCmp(ir.FloatOLE, v, lowest), x.signedMin(c.t), result)
	}
	return x.Select(tooHigh, either(signed, x.signedMax(c.t), x.Int(c.t, -1)), result)
}

// arithmeticFence takes from its operand the leave to be regrouped or fused with what uses it.
func (x *expander) arithmeticFence(c call) ir.Value {
	if v := c.args[0]; v.IsLocal() {
		x.Func.Inst(v).Flags &^= ir.Reassoc | ir.AllowContract
	}
	return c.args[0]
}
