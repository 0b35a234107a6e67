package interp

import (
	"math/big"

	"github.com/llc-spirv/llcspirv/ir"
)

func (d *decoder) integerFunction(c *builtinCall) action {
	if d.module.Kind(c.args[0].scalar) != ir.IntKind {
		return nil
	}
	if op := openCLIntOp(c.Name, c.signed()); op.exact != nil {
		return mapInts(op, c.dst, c.args...)
	}
	return nil
}

func openCLIntOp(name string, signed bool) intOp {
	sign := "u"
	if signed {
		sign = "s"
	}
	exactly := func(arity int, exact func(x, y, z *big.Int, width uint) *big.Int) intOp {
		return intOp{signed: signed, arity: arity, exact: exact}
	}
	mad := intOp{signed, 3,
		func(x, y, z *big.Int, _ uint) *big.Int { return x.Add(x.Mul(x, y), z) },
		func(x, y, z uint64, _ uint) uint64 { return x*y + z }}
	switch name {
	case "min", "max":
		return intOpByName(sign + name)
	case "add_sat", "sub_sat":
		return intOpByName(sign + name[:3] + ".sat")
	case "clz":
		return intOpByName("ctlz")
	case "ctz":
		return intOpByName("cttz")
	case "popcount":
		return intOpByName("ctpop")
	case "bit_reverse":
		return intOpByName("bitreverse")
	case "mul24":
		return intOpByName("mul")
	case "mad24":
		return mad
	case "mad_sat":
		return saturating(mad)
	case "abs":
		op := intOpByName("abs")
		if !signed {
			op.signed, op.narrow = false, func(x, _, _ uint64, _ uint) uint64 { return x }
		}
		return op
	case "abs_diff":
		return exactly(2, func(x, y, _ *big.Int, _ uint) *big.Int { return x.Abs(x.Sub(x, y)) })
	case "hadd":
		return exactly(2, func(x, y, _ *big.Int, _ uint) *big.Int { return x.Rsh(x.Add(x, y), 1) })
	case "rhadd":
		return exactly(2, func(x, y, _ *big.Int, _ uint) *big.Int { return x.Rsh(x.Add(x.Add(x, y), big.NewInt(1)), 1) })
	case "clamp":
		return exactly(3, func(x, low, high *big.Int, _ uint) *big.Int { return clampBig(x, low, high) })
	case "mul_hi":
		return exactly(2, func(x, y, _ *big.Int, width uint) *big.Int { return x.Rsh(x.Mul(x, y), width) })
	case "mad_hi":
		return exactly(3, func(x, y, z *big.Int, width uint) *big.Int { return x.Add(x.Rsh(x.Mul(x, y), width), z) })
	case "rotate":
		left := intOpByName("fshl")
		return intOp{false, 2,
			func(x, n, _ *big.Int, width uint) *big.Int { return left.exact(x, new(big.Int).Set(x), n, width) },
			func(x, n, _ uint64, width uint) uint64 { return left.narrow(x, x, n, width) }}
	case "upsample":
		return intOp{arity: 2, exact: func(high, low, _ *big.Int, width uint) *big.Int { return funnel(high, low, width, 0) }}
	}
	return intOp{}
}

// selection decodes the functions that pick bits or lanes, of integers and floats alike.
func (d *decoder) selection(c *builtinCall) action {
	x := c.args[0]
	switch c.Name {
	case "bitselect":
		return mapInts(intOp{arity: 3, narrow: func(x, y, pick uint64, _ uint) uint64 { return x&^pick | y&pick }}, c.dst, c.args...)
	case "select":
		condition := c.need(3)[2]
		three(c.dst, c.args)
		if !condition.isVector() {
			return choose(c.dst, condition, c.args[1], x)
		}
		topBits := d.temp(condition.typ)
		return sequence(mapInts(topBit(), topBits, condition), choose(c.dst, topBits, c.args[1], x))
	case "any", "all":
		wanted := bit(c.Name == "any")
		return func(_ *thread, r []uint64) {
			result := 1 - wanted
			for i := range x.lanes {
				if bit(x.signed(r, i) < 0) == wanted {
					result = wanted
				}
			}
			c.dst.set(r, 0, result)
		}
	case "shuffle":
		return shuffle(c.dst, x, x, c.need(2)[1], uint64(x.lanes-1))
	case "shuffle2":
		args := c.need(3)
		return shuffle(c.dst, x, args[1], args[2], uint64(2*x.lanes-1))
	}
	return nil
}

func topBit() intOp {
	return intOp{arity: 1, narrow: func(x, _, _ uint64, width uint) uint64 { return x >> (width - 1) }}
}

// relational decodes the tests of floats, whose truth is 1 in a scalar and -1 in a vector.
func (d *decoder) relational(c *builtinCall) action {
	x := c.args[0]
	compare := func(p ir.Predicate) action { return compareFloats(p, c.dst, x, c.need(2)[1]) }
	classify := func(classes uint64) action { return isClass(c.dst, x, d.number(ir.I32, classes)) }
	const nan, infinite = signalingNaN | quietNaN, negativeInfinity | positiveInfinity
	var test action
	switch c.Name {
	case "isequal":
		test = compare(ir.FloatOEQ)
	case "isnotequal":
		test = compare(ir.FloatUNE)
	case "isgreater":
		test = compare(ir.FloatOGT)
	case "isgreaterequal":
		test = compare(ir.FloatOGE)
	case "isless":
		test = compare(ir.FloatOLT)
	case "islessequal":
		test = compare(ir.FloatOLE)
	case "islessgreater":
		test = compare(ir.FloatONE)
	case "isordered":
		test = compare(ir.FloatORD)
	case "isunordered":
		test = compare(ir.FloatUNO)
	case "isnan":
		test = classify(nan)
	case "isinf":
		test = classify(infinite)
	case "isfinite":
		test = classify(^uint64(nan | infinite))
	case "isnormal":
		test = classify(negativeNormal | positiveNormal)
	case "signbit":
		test = mapInts(topBit(), c.dst, x)
	default:
		return nil
	}
	if !c.dst.isVector() {
		return test
	}
	return sequence(test, mapInts(intOpByName("sub"), c.dst, d.number(c.dst.scalar, 0), c.dst))
}
