package randomir

import (
	"fmt"
	"math"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// settled gives each NaN in x the same bits, since LLVM lets an operation choose them.
func (g *generator) settled(x *value) *value {
	if !g.isFloat(x.typ) {
		return x
	}
	quiet := g.float(x.typ, math.Float64frombits(0x7ff8<<48))
	return g.selection(g.compare("fcmp uno", x, x), quiet, x)
}

// unsignedZero turns -0 into +0, after an operation that may return either.
func (g *generator) unsignedZero(x *value) *value { return g.binary("fadd", x, g.float(x.typ, 0)) }

// notSubnormal replaces a subnormal divisor, for which the fmod of Intel's OpenCL driver is wrong.
func (g *generator) notSubnormal(x *value) *value {
	const subnormal = 0x90
	return g.selection(g.intrinsic(g.Like(x.typ, ir.I1), "is.fpclass", types(x.typ), x, g.int(ir.I32, subnormal)), g.float(x.typ, 3), x)
}

func (g *generator) floatArithmetic() {
	x := g.pickFloat()
	y := g.operand(x.typ)
	switch n := g.IntN(8); {
	case n == 0:
		g.define(g.emit(x.typ, "fneg %v", x))
	case n == 1: // a fused form would not give zero
		product := g.binary("fmul", x, y)
		g.define(g.binary("fsub", product, g.binary("fmul", g.apply("fabs", x), g.apply("fabs", y))))
	case n < 4 && g.has(InexactMath):
		if n == 2 {
			g.define(g.binary("fdiv", x, y))
		} else {
			g.define(g.binary("frem", x, g.notSubnormal(y)))
		}
	default:
		g.define(g.binary(choose(g, "fadd", "fsub", "fmul"), x, y))
	}
}

func (g *generator) floatIntrinsic() {
	x := g.pickFloat()
	t, exponent := x.typ, g.Like(x.typ, ir.I32)
	switch n := g.IntN(11); {
	case n < 2:
		g.define(g.apply(choose(g, "minimum", "maximum", "minimumnum", "maximumnum"), x, g.operand(t)))
	case n == 2:
		g.define(g.unsignedZero(g.apply(choose(g, "minnum", "maxnum"), g.settled(x), g.settled(g.operand(t)))))
	case n == 3:
		g.define(g.apply("copysign", x, g.settled(g.operand(t))))
	case n == 4:
		classes := g.IntN(256)<<2 | choose(g, 0, 3) // both kinds of NaN, or neither
		g.define(g.intrinsic(g.Like(t, ir.I1), "is.fpclass", types(t), x, g.int(ir.I32, classes)))
	case n == 5:
		g.define(g.intrinsic(t, "ldexp", types(t, exponent), x, g.binary("ashr", g.operand(exponent), g.int(exponent, choose(g, 0, 23, 27)))))
	case n == 6 && (g.Lanes(t) == 0 || g.has(Rarities)):
		pair := g.intrinsic(g.StructType(t, exponent), "frexp", types(t, exponent), x)
		finite := g.compare("fcmp one", g.apply("fabs", x), g.float(t, math.Inf(1)))
		g.define(g.emit(t, "extractvalue %v, 0", pair))
		g.define(g.selection(finite, g.emit(exponent, "extractvalue %v, 1", pair), g.int(exponent, 0)))
	case n == 7 && (g.Scalar(t) != ir.Half || g.has(Rarities)):
		g.define(g.intrinsic(g.StructType(t, t), "modf", types(t), x))
	case n == 8 && g.has(InexactMath):
		if g.oneIn(2) {
			g.define(g.apply("sqrt", x))
		} else {
			g.define(g.apply("fma", x, g.operand(t), g.operand(t)))
		}
	default:
		g.define(g.apply(choose(g, "fabs", "floor", "ceil", "trunc", "rint", "nearbyint", "round", "roundeven"), x))
	}
}

func (g *generator) floatCast() {
	if g.oneIn(3) {
		x := g.pickInt()
		if to := g.like(x.typ, g.floatType); to != 0 {
			g.define(g.cast(choose(g, "sitofp", "uitofp"), x, to))
		}
		return
	}
	x := g.pickFloat()
	to, sign := g.like(x.typ, g.scalarType), choose(g, "s", "u")
	switch {
	case to == 0 || g.isFloat(to) && g.bits(to) == g.bits(x.typ):
	case g.isFloat(to) && g.bits(to) < g.bits(x.typ):
		g.define(g.cast("fptrunc", x, to))
	case g.isFloat(to):
		g.define(g.cast("fpext", x, to))
	case g.oneIn(2):
		g.define(g.intrinsic(to, "fpto"+sign+"i.sat", types(to, x.typ), x))
	default:
		size, width := x, g.bits(to)
		if sign == "s" {
			size, width = g.apply("fabs", x), width-1
		}
		limit := ir.FloatValue(g.Scalar(x.typ), ir.FloatBits(g.Scalar(x.typ), math.Ldexp(1, width)))
		fits := g.binary("and", g.compare("fcmp olt", size, g.float(x.typ, limit)), g.compare("fcmp ogt", size, g.float(x.typ, -1)))
		g.define(g.selection(fits, g.cast("fpto"+sign+"i", x, to), g.constant(to)))
	}
}

// constrained writes a function of its own, since constrained and plain operations may not be mixed.
func (g *generator) constrained() {
	x, mode := g.pickFloat(), choose(g, "round.tonearest", "round.tonearestaway", "round.towardzero", "round.upward", "round.downward")
	name, result, overloaded, args := choose(g, "fadd", "fsub", "fmul", "fdiv"), x.typ, types(x.typ), []*value{x}
	switch narrower := g.Like(x.typ, choose(g, ir.Float, g.floatType())); {
	case g.bits(narrower) < g.bits(x.typ) && g.oneIn(3):
		name, result, overloaded = "fptrunc", narrower, types(narrower, x.typ)
	case g.oneIn(4):
		x = g.pickScalarInt()
		name, result, args = choose(g, "sitofp", "uitofp"), g.floatType(), []*value{x}
		overloaded = types(result, x.typ)
	case g.oneIn(4):
		name = choose(g, "sqrt", "rint")
	case g.oneIn(4):
		name, args = "fma", append(args, g.operand(x.typ), g.operand(x.typ))
	default:
		args = append(args, g.operand(x.typ))
	}
	if name == "rint" { // its mode only says what the environment's is
		mode = "round.tonearest"
	}
	params := make([]*value, len(args))
	for i := range params {
		params[i] = g.literal(args[i].typ, g.localName())
	}
	body := g.aside(func() {
		r := g.intrinsic(result, "experimental.constrained."+name, overloaded, append(params, g.metadata(mode), g.metadata("fpexcept.ignore"))...)
		g.current.lines[0] += " strictfp"
		g.do("ret %v", r)
	})
	callee := g.globalName()
	g.need(&support{needs: body.needs, global: fmt.Sprintf("define internal %s %s(%s) strictfp {\n%s\n}",
		g.TypeString(result), callee, list(params), strings.Join(body.entry, "\n"))})
	g.define(g.call(result, callee, args))
}
