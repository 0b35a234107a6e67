package randomir

import (
	"fmt"
	"strconv"

	"github.com/llc-spirv/llcspirv/ir"
)

// OpenCL's address spaces.
const (
	privateSpace ir.AddrSpace = iota
	globalSpace
	constantSpace
	localSpace
	genericSpace
)

// A region is memory whose bytes are all defined, so it may be accessed as any type that has no padding.
// A pointer in the pool points into one, is aligned to pointerAlign, and has reach bytes after it.
const (
	regionSize   = 64
	regionAlign  = 16
	pointerAlign = 4
	reach        = 32
)

// A cell is a variable of any type, which is accessed only through the types of its parts.
type cell struct {
	pointer  *value
	content  ir.Type
	align    int
	readOnly bool
}

func (g *generator) load(t ir.Type, pointer *value, align int) *value {
	return g.emit(t, "load %s%v, %v, align %d", g.maybe(16, "volatile "), t, pointer, align)
}

func (g *generator) store(v, pointer *value, align int) {
	g.do("store %s%v, %v, align %d", g.maybe(16, "volatile "), v, pointer, align)
}

func (g *generator) at(pointer *value, offset int) *value {
	if offset == 0 {
		return pointer
	}
	return g.gep(ir.I8, pointer, g.int(ir.I64, offset))
}

func (g *generator) gep(elem ir.Type, base *value, indices ...*value) *value {
	return g.emit(g.Like(indices[0].typ, g.Scalar(base.typ)), "getelementptr %s%v, %v, %s", g.maybe(2, "inbounds "), elem, base, list(indices))
}

func (g *generator) space() ir.AddrSpace {
	spaces := []ir.AddrSpace{privateSpace, privateSpace, g.opts.BufferSpace, g.opts.BufferSpace}
	if g.has(Globals) {
		spaces = append(spaces, localSpace)
	}
	if g.has(Addresses) {
		spaces = append(spaces, genericSpace)
	}
	return choose(g, spaces...)
}

// variable declares a global, which the current statement then needs.
func (g *generator) variable(space ir.AddrSpace, init *value, align int) *value {
	v, kind := g.literal(g.PointerType(space), g.globalName()), "global"
	if space == constantSpace {
		kind = "constant"
	}
	g.need(&support{global: fmt.Sprintf("%s = internal addrspace(%d) %s %v, align %d", v.ref, space, kind, init, align)})
	return v
}

func (g *generator) alloca(t ir.Type, align int) *value {
	return g.emit(g.PointerType(privateSpace), "alloca %v, align %d", t, align)
}

// region returns the function's region in an address space.
func (g *generator) region(space ir.AddrSpace) *value {
	if g.regions[space] != nil {
		return g.regions[space]
	}
	start := g.out
	if space != g.opts.BufferSpace {
		setUp := g.aside(func() {
			if space == genericSpace {
				start = g.cast("addrspacecast", g.use(g.region(choose(g, privateSpace, g.opts.BufferSpace))), g.PointerType(space))
				return
			}
			elem := choose(g, ir.I8, ir.I32, ir.I32, ir.Float, ir.I64, g.VectorType(4, ir.I32), g.StructType(ir.I32, ir.I16, ir.I8, ir.I8))
			t := g.ArrayType(regionSize/g.SizeOf(elem), elem)
			if space == localSpace {
				start = g.variable(space, g.literal(t, "undef"), regionAlign)
			} else {
				start = g.alloca(t, regionAlign)
			}
			g.copyBytes("memcpy", start, g.at(g.in, regionAlign*g.IntN(8)), g.int(ir.I64, regionSize), regionAlign)
		})
		start.needs = []*support{setUp}
	}
	g.regions[space] = start
	return g.regions[space]
}

// place returns the address of size bytes in a region, and its alignment. It returns nil if they do not fit.
func (g *generator) place(size int) (pointer *value, align int) {
	room, align := regionSize, regionAlign
	if pointer = g.find(g.block.pool, func(t ir.Type) bool { return !g.isData(t) }); pointer != nil && size <= reach {
		room, align = reach, pointerAlign
	} else if pointer = g.use(g.region(g.space())); size > room {
		return nil, 0
	}
	step := choose(g, ir.I8, ir.I16, ir.I32, ir.I32, g.ArrayType(8, ir.I8), g.VectorType(4, ir.Float))
	stride := int(g.SizeOf(step))
	return g.gep(step, pointer, g.below(g.indexType(), (room-size)/stride+1)), min(align, stride)
}

func (g *generator) hasNoPadding(t ir.Type) bool { return g.isNumber(t) && g.BitsOf(t)%8 == 0 }

func (g *generator) unpaddedType() ir.Type {
	for {
		if t := g.numberType(); g.hasNoPadding(t) {
			return t
		}
	}
}

func (g *generator) punnedAccess() {
	if g.oneIn(2) {
		x := g.pick(g.hasNoPadding, g.unpaddedType)
		if pointer, align := g.place(int(g.Info(x.typ).StoreSize)); pointer != nil {
			g.store(g.settled(x), pointer, align)
		}
	}
	t := g.unpaddedType()
	if pointer, align := g.place(int(g.Info(t).StoreSize)); pointer != nil {
		g.define(g.load(t, pointer, align))
	}
}

func (g *generator) cell() *cell {
	if len(g.cells) > 0 && !g.oneIn(3) {
		return choose(g, g.cells...)
	}
	t := g.dataType()
	if g.oneIn(2) {
		t = g.ArrayType(uint64(2+g.IntN(3)), t)
	}
	c := &cell{content: t, align: min(int(g.Info(t).Align), BufferAlign)}
	setUp := g.aside(func() {
		if g.has(Globals) && g.oneIn(2) {
			c.readOnly = g.oneIn(2)
			space := globalSpace
			if c.readOnly {
				space = constantSpace
			}
			c.pointer = g.variable(space, g.constant(t), c.align)
			return
		}
		c.pointer = g.alloca(t, c.align)
		g.store(g.constant(t), c.pointer, c.align)
	})
	c.pointer.needs = []*support{setUp}
	g.cells = append(g.cells, c)
	return c
}

// part returns a part of c, chosen by constant or variable indices.
func (g *generator) part(c *cell) *cell {
	p, indices := *c, []*value{g.int(ir.I32, 0)}
	for info := g.Info(p.content); info.IsAggregate() && info.NumMembers() > 0 && !g.oneIn(5); info = g.Info(p.content) {
		i := g.Uint64N(info.NumMembers())
		offset, index := g.MemberOffset(p.content, i), g.int(ir.I32, int(i))
		if info.Kind == ir.ArrayKind {
			offset, index = g.SizeOf(info.Elem), g.below(g.indexType(), int(info.Len))
		}
		p.content, p.align, indices = info.Member(i), int(ir.AlignOf(uint64(p.align)).At(offset).Bytes()), append(indices, index)
	}
	if p.pointer = g.use(c.pointer); g.oneIn(4) {
		p.pointer = g.byteGEP(c.content, c.pointer, indices[1:])
	} else if len(indices) > 1 {
		p.pointer = g.gep(c.content, c.pointer, indices...)
	}
	return &p
}

// byteGEP spells a getelementptr with offsets in bytes, so it goes wrong if the type's layout changes.
func (g *generator) byteGEP(t ir.Type, pointer *value, indices []*value) *value {
	for _, index := range indices {
		info := g.Info(t)
		if field, err := strconv.ParseUint(index.ref, 10, 32); err == nil {
			pointer, t = g.at(pointer, int(g.MemberOffset(t, field))), info.Member(field)
		} else {
			pointer, t = g.gep(g.ArrayType(g.SizeOf(info.Elem), ir.I8), pointer, index), info.Elem
		}
	}
	return pointer
}

// punnedVariable fills a struct field by field or from an initializer, and reads it at a fixed offset as another type.
// That is what an optimizer can see through.
func (g *generator) punnedVariable() {
	dense := func() ir.Type {
		for {
			if t := g.unpaddedType(); g.Info(t).StoreSize == g.SizeOf(t) {
				return t
			}
		}
	}
	record := g.PackedStructType(dense(), g.ArrayType(2, dense()), dense())
	size := int(g.SizeOf(record))
	var pointer *value
	if g.has(Globals) && g.oneIn(3) {
		pointer = g.variable(choose(g, globalSpace, constantSpace), g.constant(record), 16)
	} else {
		pointer = g.temporary(record, 16)
		g.store(g.constant(record), pointer, 16)
		for range 1 + g.IntN(3) {
			x := g.pick(g.hasNoPadding, g.unpaddedType)
			if n := int(g.Info(x.typ).StoreSize); n <= size {
				g.store(g.settled(x), g.at(pointer, choose(g, 0, size-n, g.IntN(size-n+1))), 1)
			}
		}
		n := g.IntN(size + 1)
		switch to, from := g.IntN(size-n+1), g.IntN(size-n+1); g.IntN(5) {
		case 0:
			g.copyBytes("memmove", g.at(pointer, to), g.at(pointer, from), g.int(ir.I32, n), 1)
		case 1:
			g.fill(g.at(pointer, to), g.int(ir.I32, n), 1)
		case 2:
			copied := g.temporary(g.ArrayType(uint64(size), ir.I8), 16)
			g.copyBytes("memcpy", copied, pointer, g.int(ir.I64, size), 16)
			pointer = copied
		}
	}
	for range 2 {
		t := g.unpaddedType()
		if n := int(g.Info(t).StoreSize); n <= size {
			offset := choose(g, 0, size-n, g.IntN(size-n+1))
			g.define(g.load(t, g.at(pointer, offset), int(ir.AlignOf(16).At(uint64(offset)).Bytes())))
		}
	}
}

func (g *generator) typedAccess() {
	c := g.cell()
	if !c.readOnly && !g.oneIn(3) {
		p := g.part(c)
		g.store(g.operand(p.content), p.pointer, p.align)
	}
	p := g.part(c)
	if g.oneIn(6) {
		copied := g.temporary(p.content, p.align)
		g.copyBytes("memcpy", copied, p.pointer, g.int(ir.I64, int(g.Info(p.content).StoreSize)), p.align)
		p.pointer = copied
	}
	g.define(g.load(p.content, p.pointer, p.align))
}

// temporary returns an alloca in the entry block.
func (g *generator) temporary(t ir.Type, align int) (pointer *value) {
	g.need(g.aside(func() { pointer = g.alloca(t, align) }))
	return pointer
}

func (g *generator) lateAlloca() {
	x, count := g.pickData(), 1+g.IntN(3)
	length := g.int(ir.I32, count)
	if g.oneIn(3) { // variable, but with a bound that shows
		count, length = 1, g.binary("add", g.binary("and", g.operand(ir.I32), g.int(ir.I32, 3)), g.int(ir.I32, 1))
	}
	pointer := g.emit(g.PointerType(privateSpace), "alloca %v, %v, align 4", x.typ, length)
	marked := count == 1 && length.ref == "1"
	if marked {
		g.intrinsic(ir.Void, "lifetime.start", types(pointer.typ), pointer)
	}
	last := g.gep(x.typ, pointer, g.binary("sub", length, g.int(ir.I32, 1)))
	g.store(x, last, 1)
	g.define(g.load(x.typ, last, 1))
	if marked {
		g.intrinsic(ir.Void, "lifetime.end", types(pointer.typ), pointer)
	}
}

// aligned returns a pointer as an argument with an alignment.
func aligned(pointer *value, align int) *value {
	return &value{typ: pointer.typ, text: fmt.Sprintf("%s align %d", pointer.text, align), ref: pointer.ref}
}

func (g *generator) copyBytes(name string, to, from, size *value, align int) {
	g.intrinsic(ir.Void, name, types(to.typ, from.typ, size.typ), aligned(to, align), aligned(from, align), size, g.int(ir.I1, 0))
}

func (g *generator) fill(to, size *value, align int) {
	g.intrinsic(ir.Void, "memset", types(to.typ, size.typ), aligned(to, align), g.operand(ir.I8), size, g.int(ir.I1, g.IntN(8)/7))
}

func (g *generator) memoryIntrinsic() {
	most := choose(g, 3, 8, 16, 17, 32, 40)
	size := g.below(choose(g, ir.I32, ir.I64), most+1)
	to, align := g.place(most)
	switch g.IntN(3) {
	case 0:
		g.fill(to, size, align)
	case 1:
		g.copyBytes("memcpy", to, g.at(g.in, align*g.IntN(8)), size, align)
	default:
		from, fromAlign := g.place(most)
		g.copyBytes("memmove", to, from, size, min(align, fromAlign))
	}
	g.define(g.load(g.VectorType(min(most, 16), ir.I8), to, align))
}

func (g *generator) maskedAccess() {
	t := g.VectorType(1+g.IntN(8), choose(g, ir.I8, ir.I16, ir.I32, ir.I64, g.floatType()))
	pointer, align := g.place(int(g.Info(t).StoreSize))
	x, enabled := g.operand(t), g.operand(g.Like(t, ir.I1))
	switch overloaded, dense := types(t, pointer.typ), pointer.typ == g.PointerType(privateSpace) && g.oneIn(2); {
	case dense && g.oneIn(2):
		g.define(g.intrinsic(t, "masked.expandload", types(t), aligned(pointer, 1), enabled, x))
	case dense:
		g.intrinsic(ir.Void, "masked.compressstore", types(t), g.settled(x), aligned(pointer, 1), enabled)
		g.define(g.load(t, pointer, align))
	case g.oneIn(2):
		g.define(g.intrinsic(t, "masked.load", overloaded, aligned(pointer, align), enabled, x))
	default:
		g.intrinsic(ir.Void, "masked.store", overloaded, g.settled(x), aligned(pointer, align), enabled)
		g.define(g.load(t, pointer, align))
	}
}

func (g *generator) atomic() {
	t := choose(g, ir.I8, ir.I16, ir.I32, ir.I32, ir.I64, g.floatType())
	size := g.bits(t) / 8
	pointer := g.gep(t, g.use(g.region(g.space())), g.below(ir.I32, regionSize/size))
	scope := g.maybe(2, fmt.Sprintf("syncscope(%q) ", choose(g, "singlethread", "workgroup", "device")))
	order := scope + choose(g, "monotonic", "acquire", "release", "acq_rel", "seq_cst")
	x, op := g.settled(g.operand(t)), ir.RMWOp(g.IntN(int(ir.RMWFMinimum)+1))
	for op != ir.RMWXchg && op.IsFloat() != g.isFloat(t) {
		op = ir.RMWOp(g.IntN(int(ir.RMWFMinimum) + 1))
	}
	if g.isFloat(t) {
		g.store(g.settled(g.operand(t)), pointer, size)
	}
	switch n := g.IntN(8); {
	case n == 0:
		g.do("store atomic %v, %v %s%s, align %d", x, pointer, scope, choose(g, "unordered", "monotonic", "release", "seq_cst"), size)
		g.do("fence %s%s", scope, choose(g, "acquire", "release", "acq_rel", "seq_cst"))
	case n < 3 && g.isInt(t): // no device that this runs on fails spuriously
		expected := g.selection(g.condition(ir.I1), g.load(t, pointer, size), g.operand(t))
		g.define(g.emit(g.StructType(t, ir.I1), "cmpxchg %s%v, %v, %v %s %s, align %d",
			g.maybe(3, "weak "), pointer, expected, x, order, choose(g, "monotonic", "acquire", "seq_cst"), size))
	default:
		g.define(g.emit(t, "atomicrmw %v %v, %v %s, align %d", op, pointer, x, order, size))
	}
	now := g.emit(t, "load atomic %v, %v %s%s, align %d", t, pointer, scope, choose(g, "unordered", "monotonic", "acquire", "seq_cst"), size)
	if op == ir.RMWFMin || op == ir.RMWFMax {
		now = g.unsignedZero(now)
	}
	if g.define(now); g.isFloat(t) {
		g.store(g.settled(now), pointer, size)
	}
}
