package structure

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// A plan gives each block of a reducible graph its place in a tree. A block is one of:
//
//   - an arm of its immediate dominator, whose branch alone leads to it;
//   - a follower of that dominator, which comes after the dominator's arms have merged;
//   - an exit of a loop, which comes after the outermost loop that holds the dominator but not the block;
//   - the latch of a loop, which is its continue target.
//
// Followers and exits come in reverse postorder, so every edge but a back edge leads to a later place.
type plan struct {
	*graph
	places []place // by block
}

type place struct {
	loop   ir.Block // the header of the innermost loop around it, its own aside
	parent ir.Block
	role   role
	size   int // of its subtree, in blocks

	// The lists of its children, each from the last to the first.
	followers, exits, next ir.Block

	forward, back int      // how many edges enter it
	latch         ir.Block // of a header, if one block can be the continue target
	region        region
}

type role uint8

const (
	follower role = iota
	arm
	exit
	latch
)

// A region sums up the blocks that one block dominates.
type region struct {
	insts      int
	convergent bool
	loops      bool // it has a header or a latch
}

// newLoopNest returns the start of a plan: which loop each block is in.
func newLoopNest(g *graph) *plan {
	p := &plan{graph: g, places: make([]place, len(g.nodes))}
	for _, b := range g.order {
		for e := range g.into(b) {
			if g.isBack(e) {
				p.places[b].back++
			} else {
				p.places[b].forward++
			}
		}
	}
	p.findLoops()
	return p
}

func newPlan(g *graph) *plan {
	p := newLoopNest(g)
	for _, b := range g.order {
		at, insts := &p.places[b], g.f.Insts(b)
		at.region = region{len(insts), slices.ContainsFunc(insts, func(v ir.Value) bool { return isConvergent(g.f, v) }), at.back > 0}
	}
	for _, b := range g.order {
		p.chooseLatch(b)
	}
	for _, b := range slices.Backward(g.order) {
		part, whole := p.places[b].region, &p.places[g.dom.Immediate(b)].region
		*whole = region{whole.insts + part.insts, whole.convergent || part.convergent, whole.loops || part.loops}
	}
	p.keepBreakPaths()
	p.link()
	return p
}

// home returns the header of the innermost loop that b is part of.
func (p *plan) home(b ir.Block) ir.Block {
	if p.places[b].back > 0 {
		return b
	}
	return p.places[b].loop
}

// findLoops collapses the loops from the innermost outwards, as in Tarjan's test for reducibility.
// A loop holds the blocks that reach one of its back edges, or a use of a token that it defines.
func (p *plan) findLoops() {
	users := tokenUsers(p.graph)
	collapsed := make(unionFind, len(p.nodes))
	var body []ir.Block
	for _, header := range slices.Backward(p.order) {
		if p.places[header].back == 0 {
			continue
		}
		body = body[:0]
		claim := func(b ir.Block) {
			if b = collapsed.find(b); b != header && p.places[b].loop == 0 {
				p.places[b].loop = header
				body = append(body, b)
			}
		}
		for e := range p.into(header) {
			if p.isBack(e) {
				claim(e.from)
			}
		}
		for _, user := range users[header] {
			claim(user)
		}
		for i := 0; i < len(body); i++ {
			for e := range p.into(body[i]) {
				claim(e.from)
			}
			for _, user := range users[body[i]] {
				claim(user)
			}
		}
		for _, b := range body {
			p.attach(b, collapsed)
		}
		for _, b := range body {
			collapsed[b] = header
		}
	}
	for _, b := range p.order[1:] {
		if p.places[b].loop == 0 {
			p.attach(b, collapsed)
		}
	}
}

// attach finds the parent of b while the loops beside it are collapsed, and the one around it is not.
func (p *plan) attach(b ir.Block, collapsed unionFind) {
	at := &p.places[b]
	at.parent = collapsed.find(p.dom.Immediate(b))
	if at.parent != at.loop && p.places[at.parent].back > 0 {
		at.role = exit
	}
}

// A unionFind holds, by block, the header of a collapsed loop around it.
type unionFind []ir.Block

func (u unionFind) find(b ir.Block) ir.Block {
	root := b
	for u[root] != 0 {
		root = u[root]
	}
	for b != root {
		b, u[b] = u[b], root
	}
	return root
}

// onlyBackEdge returns the source of the back edge to header, or zero unless there is just one.
func (p *plan) onlyBackEdge(header ir.Block) ir.Block {
	for e := range p.into(header) {
		if p.places[header].back == 1 && p.isBack(e) {
			return e.from
		}
	}
	return 0
}

// chooseLatch makes the source of a header's only back edge its continue target, if several paths meet there.
func (p *plan) chooseLatch(header ir.Block) {
	b := p.onlyBackEdge(header)
	if b == 0 {
		return
	}
	// Drivers do not all reconverge at a continue target, so a convergent call stays in the body.
	at := &p.places[b]
	if at.loop != header || at.back > 0 || at.forward == 1 || at.region.convergent || p.f.Op(p.f.Terminator(b)) == ir.OpSwitch {
		return
	}
	for _, e := range p.nodes[b].out {
		if p.places[e.to].loop == header {
			return
		}
	}
	p.places[header].latch, at.role, at.region.loops = b, latch, true
}

// The most instructions that stay inside a loop on a path that leaves it, to save a selector.
// They run once for each iteration in which an invocation leaves.
const (
	maxBreakPath = 256
	maxLastPath  = 8 // after the loop's own condition
)

// keepBreakPaths moves the x of `if (c) { x; break; }` back into its loop, so that all breaks have one target.
func (p *plan) keepBreakPaths() {
	ways, ends := p.findEnds()
	kept := make([]bool, len(p.nodes))
	for _, b := range p.order[1:] {
		at, from := &p.places[b], p.dom.Immediate(b)
		loop := p.home(from)
		switch {
		case kept[from]:
			kept[b] = true
		case at.role != exit || at.forward > 1 || at.region.convergent || at.region.loops || p.places[from].role == latch:
		case b == ends[loop]:
			kept[b] = ways[loop] > 1 && at.region.insts <= maxLastPath && p.f.Op(p.f.Terminator(b)) == ir.OpBr
		default:
			kept[b] = at.region.insts <= maxBreakPath
		}
		if kept[b] {
			at.loop, at.parent, at.role = loop, from, follower
		}
	}
}

// findEnds returns, by header, how many edges leave the loop's own blocks, and where its condition
// leads: that is the test beside a back edge, or else the first.
func (p *plan) findEnds() (ways []int, ends []ir.Block) {
	ways, ends = make([]int, len(p.nodes)), make([]ir.Block, len(p.nodes))
	for _, b := range p.order {
		loop, out := p.home(b), p.nodes[b].out
		repeats := slices.ContainsFunc(out, func(e edge) bool { return e.to == loop })
		for _, e := range out {
			if e.to != loop && p.places[e.to].loop != loop {
				if ways[loop]++; ends[loop] == 0 || repeats {
					ends[loop] = e.to
				}
			}
		}
	}
	return ways, ends
}

// link picks out the arms, lists the other children and measures the subtrees.
func (p *plan) link() {
	for _, b := range p.order[1:] {
		at := &p.places[b]
		switch parent := &p.places[at.parent]; {
		case at.role == exit:
			at.next, parent.exits = parent.exits, b
		case at.role == latch:
		case at.forward == 1 && len(p.nodes[at.parent].out) > 1 && !p.needsMerge(b):
			at.role = arm
		default:
			at.next, parent.followers = parent.followers, b
		}
	}
	for _, b := range slices.Backward(p.order) {
		at := &p.places[b]
		at.size++
		p.places[at.parent].size += at.size
	}
}

// needsMerge reports whether b is a case for several values that has convergent calls.
// OpSwitch only keeps those invocations together that have the same value.
func (p *plan) needsMerge(b ir.Block) bool {
	from := p.places[b].parent
	terminator := p.f.Terminator(from)
	if !p.places[b].region.convergent || p.f.Op(terminator) != ir.OpSwitch {
		return false
	}
	for e := range p.into(b) {
		if e.from == from && e.ways > 1 {
			return true
		}
	}
	return p.f.Arg(terminator, 1).Block() == b
}
