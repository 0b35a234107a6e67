package randomir

import (
	"math/bits"

	"github.com/llc-spirv/llcspirv/ir"
)

func (g *generator) arithmetic() {
	x := g.pickInt()
	y := g.operand(x.typ)
	if wide := g.Like(x.typ, g.IntType(2*g.bits(x.typ))); g.oneIn(8) && g.BitsOf(wide) <= 256 && g.allows(wide) {
		form := choose(g, [2]string{"zext", "add nuw"}, [2]string{"zext", "mul nuw"}, [2]string{"sext", "sub nsw"}, [2]string{"sext", "mul nsw"})
		g.define(g.binary(form[1], g.cast(form[0], x, wide), g.cast(form[0], y, wide)))
		return
	}
	g.define(g.binary(choose(g, "add", "sub", "mul", "and", "or", "xor"), x, y))
}

func (g *generator) division() {
	x := g.pickInt()
	t, y, op := x.typ, g.operand(x.typ), choose(g, "udiv", "urem", "sdiv", "srem")
	if g.oneIn(2) { // a short divisor gives a long quotient
		y = g.binary(choose(g, "lshr", "ashr"), y, g.int(t, g.IntN(g.bits(t))))
	}
	y = g.selection(g.compare("icmp eq", y, g.int(t, 0)), g.int(t, 1), y)
	if op[0] == 's' {
		overflows := g.binary("and", g.compare("icmp eq", y, g.int(t, -1)), g.compare("icmp eq", x, g.integer(t, powerOfTwo(g.bits(t)-1))))
		x = g.selection(overflows, g.int(t, 0), x)
	}
	g.define(g.binary(op, x, y))
}

// below returns an integer of type t that is not negative and is less than n.
func (g *generator) below(t ir.Type, n int) *value {
	if width := g.bits(t); width < 32 {
		n = min(n, 1<<(width-1))
	}
	switch {
	case g.oneIn(3) || n == 1:
		return g.int(t, g.IntN(n))
	case g.bits(t) > 64 || g.oneIn(2):
		return g.binary("and", g.operand(t), g.int(t, choose(g, n-1, 1<<(bits.Len(uint(n))-1)-1)))
	}
	return g.binary("urem", g.operand(t), g.int(t, n))
}

func (g *generator) indexType() ir.Type {
	if g.oneIn(5) {
		return g.intType()
	}
	return choose(g, ir.I32, ir.I64)
}

func (g *generator) shift() {
	x, op := g.pickInt(), choose(g, "shl", "lshr", "ashr")
	t, width := x.typ, g.bits(x.typ)
	if !g.oneIn(5) {
		g.define(g.binary(op, x, g.below(t, width)))
		return
	}
	count := g.below(t, 2*width) // poison is harmless until it is used
	g.define(g.selection(g.compare("icmp ule", count, g.int(t, width-1)), g.binary(op, x, count), x))
}

func (g *generator) test(x *value) *value {
	y := g.operand(x.typ)
	if g.isFloat(x.typ) && !g.has(FloatMath) {
		return g.compare("fcmp uno", x, y)
	}
	if g.isFloat(x.typ) {
		return g.compare("fcmp "+ir.Predicate(g.IntN(16)).String(), x, y)
	}
	return g.compare("icmp "+(ir.IntEQ+ir.Predicate(g.IntN(10))).String(), x, y)
}

func (g *generator) comparison() { g.define(g.test(g.pickNumber())) }

// condition returns an i1 or a vector of i1.
func (g *generator) condition(t ir.Type) *value {
	if g.oneIn(2) && t == ir.I1 {
		return g.test(g.pickScalarInt())
	}
	return g.operand(t)
}

func (g *generator) intCast() {
	x := g.pickInt()
	if to := g.like(x.typ, g.intType); to != 0 && to != x.typ {
		g.define(g.resize(choose(g, "zext", "sext"), x, to))
	}
}

func (g *generator) bitCast() {
	x := g.pickNumber()
	total := int(g.BitsOf(x.typ))
	shapes := types(g.IntType(total))
	for lanes := 1; lanes <= min(total, 32); lanes++ {
		if total%lanes == 0 {
			shapes = append(shapes, g.VectorType(lanes, g.IntType(total/lanes)))
		}
	}
	if float := g.floatType(); total == g.bits(float) {
		shapes = append(shapes, float, float)
	} else if total%g.bits(float) == 0 {
		shapes = append(shapes, g.VectorType(total/g.bits(float), float))
	}
	if to := choose(g, shapes...); g.allows(to) {
		g.define(g.cast("bitcast", g.settled(x), to))
	}
}

func (g *generator) intIntrinsic() {
	x := g.pickInt()
	t, width, sign := x.typ, g.bits(x.typ), choose(g, "s", "u")
	switch g.IntN(10) {
	case 0:
		g.define(g.apply(sign+choose(g, "min", "max"), x, g.operand(t)))
	case 1, 2:
		g.define(g.apply(sign+choose(g, "add", "sub")+".sat", x, g.operand(t)))
	case 3:
		g.define(g.apply(sign+"shl.sat", x, g.below(t, width)))
	case 4:
		g.define(g.apply(choose(g, "fshl", "fshr"), x, choose(g, x, g.operand(t)), g.operand(t)))
	case 5, 6:
		g.define(g.apply(choose(g, "abs", "ctlz", "cttz"), x, g.int(ir.I1, 0)))
	case 7:
		if name := choose(g, "ctpop", "bitreverse"); width%16 != 0 || g.oneIn(2) {
			g.define(g.apply(name, x))
		} else {
			g.define(g.apply("bswap", x))
		}
	case 8:
		to := g.Like(t, g.IntType(choose(g, 2, 8, 8, 5)))
		g.define(g.intrinsic(to, sign+"cmp", types(to, t), x, g.operand(t)))
	case 9: // which way a fixed-point product rounds is open, so none has a fraction
		scale := g.IntN(width)
		if sign == "u" && !g.has(Rarities) {
			// LLVM 22 looks for the overflow in the wrong limb if the scale is over half the width of a split integer:
			// its umul.fix.sat.i128(1<<127, 1<<114, 113) is 0, where LangRef demands the greatest value.
			scale = min(scale, 64)
		}
		whole := g.binary("shl", g.operand(t), g.int(t, scale))
		g.define(g.apply(sign+"mul.fix.sat", x, whole, g.int(ir.I32, scale)))
	}
}

func (g *generator) overflow() {
	x := g.pickInt()
	flag := g.Like(x.typ, ir.I1)
	name := choose(g, "s", "u") + choose(g, "add", "sub", "mul") + ".with.overflow"
	pair := g.intrinsic(g.StructType(x.typ, flag), name, types(x.typ), x, g.operand(x.typ))
	if g.oneIn(3) {
		g.define(pair)
		return
	}
	g.define(g.emit(x.typ, "extractvalue %v, 0", pair))
	g.define(g.emit(flag, "extractvalue %v, 1", pair))
}

func (g *generator) selectStatement() {
	x := g.pickData()
	g.define(g.selection(g.condition(choose(g, ir.I1, g.Like(x.typ, ir.I1))), x, g.operand(x.typ)))
}

func (g *generator) freeze() {
	if g.oneIn(2) {
		x := g.pickData()
		g.define(g.emit(x.typ, "freeze %v", x))
		return
	}
	x := g.pickInt() // every use of a frozen value must see the same one
	frozen := g.emit(x.typ, "freeze %v", g.maybePoison(x.typ))
	g.define(g.binary("sub", g.binary("add", x, frozen), frozen))
}

// maybePoison returns an integer or a vector of them that only a freeze may use.
func (g *generator) maybePoison(t ir.Type) *value {
	switch g.IntN(5) {
	case 0:
		return g.binary(choose(g, "shl", "lshr", "ashr", "add nsw", "mul nuw"), g.operand(t), g.operand(t))
	case 1:
		if from := g.like(t, g.floatType); from != 0 && g.has(FloatMath) {
			return g.cast(choose(g, "fptosi", "fptoui"), g.operand(from), t)
		}
	case 2:
		if g.Lanes(t) > 0 {
			return g.emit(t, "insertelement %v, %v, %v", g.operand(t), g.operand(g.Scalar(t)), g.operand(g.indexType()))
		}
		return g.emit(t, "extractelement %v, %v", g.operand(g.vectorOf(t)), g.operand(g.indexType()))
	}
	return g.literal(t, choose(g, "poison", "undef"))
}
