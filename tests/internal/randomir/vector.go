package randomir

import "github.com/llc-spirv/llcspirv/ir"

func (g *generator) element() {
	v := g.pickVector()
	elem, lanes := g.Scalar(v.typ), g.Lanes(v.typ)
	switch g.IntN(7) {
	case 0: // an index out of range gives poison, which is harmless until it is used
		index := g.below(ir.I32, 2*lanes+choose(g, 0, 1<<30))
		inRange := g.compare("icmp ult", index, g.int(ir.I32, lanes))
		g.define(g.selection(inRange, g.emit(elem, "extractelement %v, %v", v, index), g.constant(elem)))
	case 1, 2, 3:
		g.define(g.emit(elem, "extractelement %v, %v", v, g.below(g.indexType(), lanes)))
	default:
		g.define(g.emit(v.typ, "insertelement %v, %v, %v", v, g.operand(elem), g.below(g.indexType(), lanes)))
	}
}

// shuffled picks lanes for a vector of type t. A pick below zero gives poison.
func (g *generator) shuffled(t ir.Type, x, y *value, pick func(lane int) int) *value {
	picks := g.composite(g.Like(t, ir.I32), func(i int) *value {
		if n := pick(i); n >= 0 {
			return g.int(ir.I32, n)
		}
		return g.literal(ir.I32, "poison")
	})
	return g.emit(t, "shufflevector %v, %v, %v", x, y, picks)
}

func (g *generator) shuffle() {
	x := g.pickVector()
	t, lanes := g.vectorOf(g.Scalar(x.typ)), g.Lanes(x.typ)
	if !g.oneIn(3) {
		g.define(g.shuffled(t, x, g.operand(x.typ), func(int) int { return g.IntN(2 * lanes) }))
		return
	}
	kept := 1 + g.IntN(g.Lanes(t)) // the others are poison, until a second shuffle fills them
	partial := g.shuffled(t, x, g.literal(x.typ, "poison"), func(i int) int {
		if i < kept {
			return g.IntN(lanes)
		}
		return choose(g, -1, lanes)
	})
	g.define(g.shuffled(t, partial, g.operand(t), func(i int) int { return i + min(i/kept, 1)*g.Lanes(t) }))
}

func (g *generator) reduction() {
	v := g.pickVector()
	elem := g.Scalar(v.typ)
	reduce := func(name string, args ...*value) *value {
		return g.intrinsic(elem, "vector.reduce."+name, types(v.typ), args...)
	}
	switch {
	case g.isInt(elem):
		g.define(reduce(choose(g, "add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"), v))
	case !g.has(FloatMath):
	case g.oneIn(3):
		g.define(reduce(choose(g, "fadd", "fmul"), g.operand(elem), v))
	case g.oneIn(2):
		g.define(reduce(choose(g, "fminimum", "fmaximum"), v))
	default:
		g.define(g.unsignedZero(reduce(choose(g, "fmin", "fmax"), g.settled(v))))
	}
}

func (g *generator) vectorIntrinsic() {
	v := g.pickVector()
	t, lanes := v.typ, g.Lanes(v.typ)
	partLanes := 1 + g.IntN(lanes)
	part, first := g.VectorType(partLanes, g.Scalar(t)), g.int(ir.I64, g.IntN(lanes/partLanes)*partLanes)
	switch n := g.IntN(6); {
	case !g.allows(part):
	case n == 0:
		g.define(g.intrinsic(part, "vector.extract", types(part, t), v, first))
	case n == 1:
		g.define(g.intrinsic(t, "vector.insert", types(t, part), v, g.operand(part), first))
	case n == 2 && lanes <= 8 && g.allows(g.VectorType(2*lanes, g.Scalar(t))):
		both := g.VectorType(2*lanes, g.Scalar(t))
		g.define(g.intrinsic(both, "vector.interleave2", types(both), v, g.operand(t)))
	case n == 3 && lanes%2 == 0:
		half := g.VectorType(lanes/2, g.Scalar(t))
		g.define(g.intrinsic(g.StructType(half, half), "vector.deinterleave2", types(t), v))
	default:
		g.define(g.apply("vector.reverse", v))
	}
}

func (g *generator) aggregate() {
	v := g.pick(func(t ir.Type) bool { return g.Info(t).IsAggregate() }, func() ir.Type { return g.aggregateType(2) })
	t, path := v.typ, ""
	for g.Info(t).IsAggregate() && g.Info(t).NumMembers() > 0 && (path == "" || !g.oneIn(3)) {
		i := g.Uint64N(g.Info(t).NumMembers())
		t, path = g.Info(t).Member(i), path+", "+g.int(ir.I32, int(i)).ref
	}
	switch {
	case path == "":
	case g.oneIn(2):
		g.define(g.emit(t, "extractvalue %v%s", v, path))
	default:
		g.define(g.emit(v.typ, "insertvalue %v, %v%s", v, g.operand(t), path))
	}
}

func (g *generator) rareIntrinsic() {
	v := g.pickVector()
	t, lanes, flags := v.typ, g.Lanes(v.typ), g.Like(v.typ, ir.I1)
	switch g.IntN(13) {
	case 0:
		g.define(g.apply("vector.splice.left", v, g.operand(t), g.int(ir.I32, g.IntN(lanes))))
	case 1:
		if lanes <= 8 {
			g.define(g.apply("experimental.vector.compress", v, g.operand(flags), g.operand(t)))
		}
	case 2:
		g.define(g.intrinsic(ir.I32, "experimental.cttz.elts", types(ir.I32, flags), g.operand(flags), g.int(ir.I1, 0)))
	case 3:
		g.define(g.intrinsic(flags, "get.active.lane.mask", types(flags, ir.I32), g.below(ir.I32, 16), g.below(ir.I32, 32)))
	case 4:
		x := g.pickInt()
		g.define(g.apply("clmul", x, g.operand(x.typ)))
	case 5:
		x := g.pickScalarInt()
		g.intrinsic(ir.Void, "assume", nil, g.compare("icmp ule", g.binary("and", x, g.constant(x.typ)), x))
		g.define(g.apply("expect", x, g.constant(x.typ)))
	case 6:
		x := g.pickFloat()
		if to := g.Like(x.typ, choose(g, ir.I32, ir.I64)); g.allows(to) {
			small := g.selection(g.compare("fcmp olt", g.apply("fabs", x), g.float(x.typ, 32768)), x, g.float(x.typ, -2.5))
			g.define(g.intrinsic(to, choose(g, "lround", "lrint"), types(to, x.typ), small))
		}
	case 7: // a power of two divides exactly, so it does not matter which way the quotient rounds
		x := g.pickInt()
		scale := g.IntN(g.bits(x.typ))
		if scale < g.bits(x.typ)-1 {
			divisor := g.binary("shl", g.int(x.typ, 1), g.below(x.typ, scale+1))
			g.define(g.apply(choose(g, "s", "u")+"div.fix.sat", x, divisor, g.int(ir.I32, scale)))
		}
	case 8:
		g.define(g.intrinsic(g.Scalar(t), "experimental.vector.extract.last.active", types(t), v, g.operand(flags), g.operand(g.Scalar(t))))
	case 9:
		rows := 1 + g.IntN(lanes)
		for lanes%rows != 0 {
			rows--
		}
		g.define(g.apply("matrix.transpose", v, g.int(ir.I32, rows), g.int(ir.I32, lanes/rows)))
	case 10:
		if inner := choose(g, 1, 2, 3); lanes%inner == 0 && g.isInt(t) {
			product := g.VectorType(lanes/inner, g.Scalar(t))
			column := g.operand(g.VectorType(inner, g.Scalar(t)))
			g.define(g.intrinsic(product, "matrix.multiply", types(product, t, column.typ), v, column, g.int(ir.I32, lanes/inner), g.int(ir.I32, inner), g.int(ir.I32, 1)))
		}
	case 11, 12:
		g.predicated(v)
	}
}

// predicated applies a vp intrinsic, and fills the lanes that it leaves poison.
func (g *generator) predicated(v *value) {
	t := v.typ
	mask, count := g.operand(g.Like(t, ir.I1)), g.below(ir.I32, g.Lanes(t)+1)
	name := choose(g, "fadd", "fmul")
	if g.isInt(t) {
		name = choose(g, "add", "mul", "xor", "smax", "umin")
	}
	if g.oneIn(2) {
		g.define(g.intrinsic(g.Scalar(t), "vp.reduce."+name, types(t), g.operand(g.Scalar(t)), v, mask, count))
		return
	}
	g.define(g.intrinsic(t, "vp.merge", types(t), mask, g.apply("vp."+name, v, g.operand(t), mask, count), v, count))
}
