package randomir

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// A graph lists the successors of each block. Only the first edge of a block with two may lead backward.
type graph [][]int

func (g *generator) graph() graph {
	n := choose(g, 1, 1, 1, 2, 3, 4, 4, 5, 6, 7)
	if g.depth > 0 {
		n = choose(g, 1, 1, 3)
	}
	edges := make(graph, n)
	for b := range n - 1 {
		forward := func() int { return b + 1 + min(g.IntN(n-b-1), g.IntN(n-b-1)) }
		switch k := g.IntN(12); {
		case k == 0 && b > 0: // returns early
		case k < 2:
			edges[b] = []int{forward()}
		case k < 6 && b > 0:
			edges[b] = []int{1 + g.IntN(b), forward()}
		case k < 9:
			edges[b] = []int{forward(), b + 1}
		default:
			edges[b] = []int{forward(), b + 1, forward(), forward()}[:3+g.IntN(2)]
		}
	}
	return edges
}

// reaches reports whether a path that avoids one block leads from the entry to another.
func (edges graph) reaches(target, avoided int) bool {
	seen := map[int]bool{avoided: true}
	var visit func(b int) bool
	visit = func(b int) bool {
		if seen[b] {
			return false
		}
		seen[b] = true
		return b == target || slices.ContainsFunc(edges[b], visit)
	}
	return visit(0)
}

// dominator returns the last block before b that dominates it. For an unreachable block that is the entry.
func (edges graph) dominator(b int) int {
	if edges.reaches(b, -1) {
		for d := b - 1; d > 0; d-- {
			if !edges.reaches(b, d) {
				return d
			}
		}
	}
	return 0
}

func (edges graph) loopsFrom(b int) bool { return len(edges[b]) > 0 && edges[b][0] <= b }

// A phi gets its incoming values when all blocks are written.
type phi struct {
	*statement
	value *value
	block int
}

// A flow is the body of a function while it is written.
type flow struct {
	*generator
	edges  graph
	blocks []*block
	phis   []phi
	fuel   []*value // by block: how many more back edges may be taken at its end; nil if there are no loops
}

// function writes a function that takes the two buffers and then params.
func (g *generator) function(name, attributes string, params []*value, result ir.Type, statements int) *function {
	outer, buffer := g.scope, g.PointerType(g.opts.BufferSpace)
	defer func() { g.scope = outer }()
	g.scope = scope{in: g.literal(buffer, "%in"), out: g.literal(buffer, "%out"), regions: make(map[ir.AddrSpace]*value)}
	if outer.block != nil {
		g.depth = outer.depth + 1
	}
	f := &flow{generator: g, edges: g.graph()}
	for b := range f.edges {
		f.blocks = append(f.blocks, &block{label: fmt.Sprint("b", b)})
		if f.edges.loopsFrom(b) {
			f.fuel = make([]*value, len(f.edges))
		}
	}
	for b := range f.edges {
		g.block = f.blocks[b]
		if b == 0 {
			g.receive(params)
		} else {
			g.block.pool = slices.Clone(f.blocks[f.edges.dominator(b)].pool)
		}
		inherited := len(g.block.pool)
		f.start(b)
		for range (statements + g.IntN(len(f.edges))) / len(f.edges) {
			g.randomStatement()
		}
		for _, v := range g.block.pool[inherited:] {
			if g.isData(v.typ) && (!v.used || g.oneIn(6)) {
				g.observe(v)
			}
		}
		g.statement("terminator", func() { f.terminator(b, result) }).essential = true
	}
	for _, p := range f.phis {
		f.complete(p)
	}
	rest := f.blocks[1:]
	if g.oneIn(2) {
		g.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	}
	header := fmt.Sprintf("define internal %s @%s(%s)%s", g.TypeString(result), name, list(append([]*value{g.in, g.out}, params...)), attributes)
	return &function{header, f.blocks}
}

func (f *flow) predecessors(b int) (from []int) {
	for p, targets := range f.edges {
		for _, target := range targets {
			if target == b {
				from = append(from, p)
			}
		}
	}
	return from
}

// start writes the phis of block b.
func (f *flow) start(b int) {
	from := f.predecessors(b)
	if f.fuel != nil {
		f.fuel[b] = f.int(ir.I32, 1+f.IntN(5))
	}
	if len(from) == 0 {
		return
	}
	if f.fuel != nil {
		f.fuel[b] = f.literal(ir.I32, "%fuel"+strconv.Itoa(b))
		s := f.statement("fuel", func() {})
		s.essential = true
		f.phis = append(f.phis, phi{s, f.fuel[b], b})
	}
	for range f.IntN(4) {
		t := f.dataType()
		if pool := f.blocks[from[0]].pool; len(pool) > 0 && !f.oneIn(5) {
			t = pool[max(f.IntN(len(pool)), f.IntN(len(pool)))].typ
		}
		v := f.literal(t, f.localName())
		f.phis = append(f.phis, phi{f.statement("phi", func() { f.define(v) }), v, b})
	}
}

func (f *flow) complete(p phi) {
	f.current = new(statement) // in which the phi may choose itself
	incoming := make(map[int]*value)
	var pairs []string
	for _, from := range f.predecessors(p.block) {
		if p.essential {
			incoming[from] = f.fuel[from]
		} else if incoming[from] == nil {
			incoming[from] = f.available(f.blocks[from], p.value.typ)
		}
		pairs = append(pairs, fmt.Sprintf("[ %s, %%%s ]", incoming[from].ref, f.blocks[from].label))
	}
	f.do("%s = phi %v %s", p.value.ref, p.value.typ, strings.Join(pairs, ", "))
	p.lines, p.needs = f.current.lines, f.current.needs
}

func (f *flow) available(b *block, t ir.Type) *value {
	if v := f.find(b.pool, func(other ir.Type) bool { return other == t }); v != nil && !f.oneIn(8) {
		return v
	}
	return f.use(f.constant(t))
}

func (f *flow) terminator(b int, result ir.Type) {
	var labels []string
	for _, target := range f.edges[b] {
		labels = append(labels, "label %"+f.blocks[target].label)
	}
	switch {
	case len(labels) == 0 && result == ir.Void:
		f.do("ret void")
	case len(labels) == 0:
		f.do("ret %v", f.operand(result))
	case len(labels) == 1:
		f.do("br %s", labels[0])
	case f.edges.loopsFrom(b):
		again := f.compare("icmp sgt", f.fuel[b], f.int(ir.I32, 0))
		if f.oneIn(2) {
			again = f.binary("and", again, f.condition(ir.I1))
		}
		f.fuel[b] = f.binary("sub", f.fuel[b], f.int(ir.I32, 1))
		f.do("br %v, %s, %s", again, labels[0], labels[1])
	case len(labels) == 2:
		f.do("br %v, %s, %s", f.condition(ir.I1), labels[0], labels[1])
	default:
		f.switchTo(labels)
	}
}

// switchTo tests two bits, anywhere in an integer of any width.
func (f *flow) switchTo(labels []string) {
	x := f.pickScalarInt()
	if x.typ == ir.I1 {
		x = f.operand(f.IntType(2))
	}
	width := f.bits(x.typ)
	low := f.IntN(width - 1)
	var cases []string
	pattern := func(n int) *value {
		unit := powerOfTwo(low)
		return f.integer(x.typ, unit.Mul(unit, big.NewInt(int64(n))))
	}
	for i, n := range f.Perm(4)[1:len(labels)] {
		cases = append(cases, fmt.Sprintf("%v, %s", pattern(n), labels[i+1]))
	}
	f.do("switch %v, %s [ %s ]", f.binary("and", x, pattern(3)), labels[0], strings.Join(cases, " "))
}

// receive makes the parameters available. One that is passed by value becomes a cell, which the callee may overwrite.
func (g *generator) receive(params []*value) {
	for _, param := range params {
		if param.byVal != nil {
			c := *param.byVal
			c.pointer = g.literal(param.typ, param.ref)
			g.cells = append(g.cells, &c)
			g.statement("byval", g.typedAccess)
		} else {
			g.block.pool = append(g.block.pool, param)
		}
	}
}

func (g *generator) callStatement() {
	if g.depth == 2 {
		return
	}
	var args, params []*value
	var copies []*cell
	for range 1 + g.IntN(3) {
		arg := g.pickData()
		switch {
		case g.oneIn(4):
			c := &cell{content: arg.typ, align: choose(g, 1, 4, 8, 16)}
			c.pointer = g.temporary(c.content, c.align)
			g.store(arg, c.pointer, c.align)
			arg = &value{typ: c.pointer.typ, text: fmt.Sprintf("ptr byval(%s) align %d", arg.text, c.align), ref: c.pointer.ref, byVal: c}
			copies = append(copies, c)
		case g.has(PointerFlow) && g.oneIn(5):
			arg = g.pointerInto(g.space())
		}
		args, params = append(args, arg), append(params, &value{typ: arg.typ, text: arg.text, ref: g.localName(), byVal: arg.byVal})
	}
	result := choose(g, g.dataType(), params[0].typ)
	if !g.isData(result) && result != g.out.typ || result == g.out.typ && !g.has(PointerFlow) { // no other region outlives the call
		result = ir.Void
	}
	name := g.globalName()
	g.need(&support{callee: g.function(name[1:], choose(g, "", "", " noinline", " alwaysinline", " noinline optnone"), params, result, 1+g.IntN(2))})
	if v := g.call(result, name, append([]*value{g.in, g.out}, args...)); v != nil {
		g.define(v)
	}
	for _, c := range copies {
		g.define(g.load(c.content, c.pointer, c.align))
	}
}
