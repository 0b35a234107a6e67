package shader

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// remainder computes the frem v exactly.
func (x lowerer) remainder(v ir.Value) ir.Value {
	return x.eachLane(x.TypeOf(v), slices.Clone(x.Func.Args(v)), func(args []ir.Value) ir.Value {
		if x.TypeOf(args[0]) != ir.Half {
			return x.divideLong(args[0], args[1])
		}
		wide := x.divideLong(x.Cast(ir.OpFPExt, args[0], ir.Float), x.Cast(ir.OpFPExt, args[1], ir.Float))
		return x.Cast(ir.OpFPTrunc, wide, ir.Half)
	})
}

// divideLong returns the remainder of a / b by long division of the significands, one bit
// for each step between the exponents. It works on the bits, so a device cannot flush any.
func (x lowerer) divideLong(a, b ir.Value) ir.Value {
	float := x.TypeOf(a)
	t := x.IntType(int(x.BitsOf(float)))
	exponentBits, fractionBits := ir.FloatFormat(float)
	number := func(n uint64) ir.Value { return x.FromBits(t, n) }
	one, shift := number(1), number(uint64(fractionBits))
	implicit, infinity := number(1<<fractionBits), uint64(1<<exponentBits-1)<<fractionBits
	magnitude := func(v ir.Value) ir.Value { return x.And(x.BitCast(v, t), number(1<<(exponentBits+fractionBits)-1)) }
	// A magnitude is (exponent - 1) << fractionBits, plus the significand; a subnormal has exponent 1.
	split := func(bits ir.Value) (exponent, significand ir.Value) {
		exponent = x.CallIntrinsic("umax", t, x.LShr(bits, shift), one)
		return exponent, x.Sub(bits, x.Shl(x.Sub(exponent, one), shift))
	}
	aBits, bBits := magnitude(a), magnitude(b)
	aExponent, aSignificand := split(aBits)
	bExponent, bSignificand := split(bBits)
	divisor := x.CallIntrinsic("umax", t, bSignificand, one)

	// Each round doubles the rest and lowers the exponent: first down to b's, then until the rest is normalized.
	start := x.URem(aSignificand, divisor)
	before, header, body, after := x.Block(), x.NewBlock(), x.NewBlock(), x.NewBlock()
	x.Br(header)
	x.Start(header)
	rest, exponent := x.Phi(t), x.Phi(t)
	dividing := x.ICmp(ir.IntUGT, exponent, bExponent)
	small := x.And(x.ICmp(ir.IntULT, rest, implicit), x.ICmp(ir.IntUGT, exponent, one))
	isZero := x.ICmp(ir.IntEQ, rest, number(0))
	x.CondBr(x.And(x.Or(dividing, small), x.Not(isZero)), body, after)
	x.Start(body)
	doubled := x.Shl(rest, one)
	next := x.Select(x.And(dividing, x.ICmp(ir.IntUGE, doubled, divisor)), x.Sub(doubled, divisor), doubled)
	lower := x.Sub(exponent, one)
	x.Br(header)
	x.Func.SetArgs(rest, start, before.Value(), next, body.Value())
	x.Func.SetArgs(exponent, aExponent, before.Value(), lower, body.Value())
	x.Start(after)

	bits := x.Select(isZero, rest, x.Add(rest, x.Shl(x.Sub(exponent, one), shift)))
	bits = x.Select(x.ICmp(ir.IntULT, aBits, bBits), aBits, bits)
	bits = x.Or(bits, x.Xor(x.BitCast(a, t), aBits))
	// Zero wraps round, so one test finds a divisor that is zero or NaN.
	invalid := x.Or(x.ICmp(ir.IntUGE, aBits, number(infinity)), x.ICmp(ir.IntUGE, x.Sub(bBits, one), number(infinity)))
	return x.BitCast(x.Select(invalid, number(infinity|1<<(fractionBits-1)), bits), float)
}
