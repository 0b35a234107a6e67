package randomir

import (
	"fmt"

	"github.com/llc-spirv/llcspirv/ir"
)

// pointerInto returns an address in the region that is fit for the pool.
func (g *generator) pointerInto(space ir.AddrSpace) *value {
	return g.gep(choose(g, ir.I32, ir.Float, g.VectorType(2, ir.I16)), g.use(g.region(space)), g.below(g.indexType(), (regionSize-reach)/pointerAlign+1))
}

func (g *generator) pointer() {
	p := g.pointerInto(g.space())
	switch {
	case g.oneIn(2):
		p = g.selection(g.condition(ir.I1), p, g.operand(p.typ))
	case g.has(Addresses) && p.typ != g.PointerType(genericSpace) && g.oneIn(2):
		p = g.cast("addrspacecast", p, g.PointerType(genericSpace))
	}
	g.define(p)
	g.define(g.load(choose(g, ir.I32, ir.Float, ir.I8, ir.I64), p, pointerAlign))
}

func (g *generator) pointerAsData() {
	space := g.space()
	p, q := g.pointerInto(space), g.pointerInto(space)
	t := p.typ
	switch g.IntN(7) {
	case 0:
		g.define(g.compare("icmp "+choose(g, "eq", "ne", "ult", "uge", "ugt"), p, q))
	case 1:
		to := g.IntType(choose(g, 64, 64, 32, 24, 8, 128))
		g.define(g.binary("sub", g.cast("ptrtoint", p, to), g.cast("ptrtoint", q, to)))
	case 2:
		p = g.cast("inttoptr", g.binary("add", g.cast("ptrtoint", p, ir.I64), g.int(ir.I64, 4*g.IntN(4))), t)
	case 3:
		p = g.intrinsic(t, "ptrmask", types(t, g.IndexType(t)), p, g.int(g.IndexType(t), -choose(g, 4, 8, regionAlign)))
	case 4:
		if space != genericSpace {
			p = g.cast("addrspacecast", g.cast("addrspacecast", p, g.PointerType(genericSpace)), t)
		}
	case 5:
		x := g.pickData()
		record := g.NamedStructType("", g.oneIn(4), x.typ, t)
		both := g.emit(record, "insertvalue %v, %v, 1", g.emit(record, "insertvalue %v poison, %v, 0", record, x), p)
		home := g.temporary(record, 8)
		g.store(both, home, 8)
		p = g.load(t, g.gep(record, home, g.int(ir.I32, 0), g.int(ir.I32, 1)), 1)
	case 6:
		if !g.has(Atomics | Globals) {
			break
		}
		home := g.variable(globalSpace, g.literal(t, "null"), 8)
		g.do("store atomic %v, %v monotonic, align 8", q, home)
		if g.oneIn(2) {
			g.emit(t, "atomicrmw xchg %v, %v monotonic, align 8", home, p)
		} else {
			g.emit(g.StructType(t, ir.I1), "cmpxchg %v, %v, %v monotonic monotonic, align 8", home, g.pointerInto(space), p)
		}
		p = g.emit(t, "load atomic %v, %v monotonic, align 8", t, home)
	}
	g.define(g.load(ir.I32, p, pointerAlign))
}

func (g *generator) pointerVector() {
	lanes, start := 1+g.IntN(6), g.use(g.region(g.space()))
	t := g.VectorType(lanes, choose(g, ir.I8, ir.I16, ir.I32, ir.I32, ir.I64, ir.Float, g.IntType(24)))
	step := g.ArrayType(uint64(choose(g, 1, 2)), g.Scalar(t))
	align := int(ir.AlignOf(regionAlign).At(g.SizeOf(g.Scalar(t))).Bytes())
	spread := func() *value {
		index := g.below(g.VectorType(lanes, choose(g, ir.I8, ir.I32, ir.I64, g.IntType(13))), regionSize/int(g.SizeOf(step)))
		return g.gep(step, start, index, g.below(ir.I32, int(g.Info(step).Len)))
	}
	pointers := spread()
	switch g.IntN(7) {
	case 0:
		pointers = g.selection(g.condition(choose(g, ir.I1, g.Like(t, ir.I1))), pointers, spread())
	case 1:
		pointers = g.shuffled(pointers.typ, pointers, spread(), func(int) int { return g.IntN(2 * lanes) })
	case 2:
		pointers = g.emit(pointers.typ, "insertelement %v, %v, %v", pointers, start, g.below(ir.I32, lanes))
	case 3:
		home := g.temporary(pointers.typ, 8)
		g.store(pointers, home, 8)
		pointers = g.load(pointers.typ, home, 8)
	case 4:
		pointers = g.cast("inttoptr", g.cast("ptrtoint", pointers, g.Like(t, ir.I64)), pointers.typ)
	case 5:
		g.define(g.compare("icmp "+choose(g, "eq", "ne", "ult", "uge"), pointers, spread()))
	}
	x, enabled := g.operand(t), g.operand(g.Like(t, ir.I1))
	if g.oneIn(2) {
		g.intrinsic(ir.Void, "masked.scatter", types(t, pointers.typ), g.settled(x), aligned(pointers, align), enabled)
	} else {
		g.define(g.intrinsic(t, "masked.gather", types(t, pointers.typ), aligned(pointers, align), enabled, x))
	}
	g.define(g.load(g.Scalar(t), g.emit(start.typ, "extractelement %v, %v", pointers, g.below(ir.I32, lanes)), align))
}

// addressTable follows an address from the initializer of a variable.
func (g *generator) addressTable() {
	space, elem := choose(g, globalSpace, constantSpace), g.numberType()
	data := g.ArrayType(3, elem)
	target := g.variable(space, g.constant(data), 16)
	if g.oneIn(3) {
		alias := g.literal(target.typ, g.globalName())
		g.need(&support{global: fmt.Sprintf("%s = internal alias %s, %v", alias.ref, g.TypeString(data), target)})
		target = alias
	}
	pointer := target.typ
	if space == globalSpace && g.oneIn(3) {
		pointer = g.PointerType(genericSpace)
	}
	address := func() *value {
		v := choose(g, target,
			g.literal(target.typ, fmt.Sprintf("getelementptr inbounds (%s, %v, i32 0, i32 %d)", g.TypeString(data), target, g.IntN(3))),
			g.literal(target.typ, fmt.Sprintf("getelementptr (i8, %v, i64 %d)", target, g.IntN(3)*int(g.SizeOf(elem)))))
		if pointer != target.typ {
			v = g.literal(pointer, fmt.Sprintf("addrspacecast (%v to %s)", v, g.TypeString(pointer)))
		}
		return v
	}
	row := g.NamedStructType("", g.oneIn(6), g.scalarType(), pointer)
	rows := g.composite(g.ArrayType(2, row), func(int) *value {
		return g.composite(row, func(i int) *value {
			if i == 0 {
				return g.constant(g.Info(row).Fields[0])
			}
			return address()
		})
	})
	table := g.variable(choose(g, globalSpace, constantSpace), rows, 16)
	entry := g.load(pointer, g.gep(row, table, g.below(ir.I32, 2), g.int(ir.I32, 1)), 1)
	g.define(g.load(elem, g.selection(g.condition(ir.I1), entry, address()), 1))
}

// linkedList walks a few steps around a ring of variables that point to each other.
func (g *generator) linkedList() {
	pointer, payload := g.PointerType(globalSpace), g.dataType()
	node := g.NamedStructType("", g.oneIn(6), payload, pointer, g.ArrayType(0, g.scalarType()))
	last := g.variable(globalSpace, g.literal(node, "zeroinitializer"), 16)
	head := last
	for range 2 {
		members := []*value{g.constant(payload), head, g.constant(g.Info(node).Fields[2])}
		head = g.variable(globalSpace, g.composite(node, func(i int) *value { return members[i] }), 16)
	}
	field := func(p *value, i int) *value { return g.gep(node, p, g.int(ir.I32, 0), g.int(ir.I32, i)) }
	g.store(head, field(last, 1), 1)
	for range 1 + g.IntN(4) {
		head = g.selection(g.condition(ir.I1), g.load(pointer, field(head, 1), 1), head)
	}
	g.define(g.load(payload, field(head, 0), 1))
}
