package structure

import "github.com/llc-spirv/llcspirv/ir"

// A graph is the control flow of a function, all of whose blocks are reachable, as it was when the graph was made.
type graph struct {
	f     *ir.Function
	order []ir.Block // reverse postorder
	nodes []node     // by block
	dom   ir.Dominators
}

type node struct {
	out  []edge
	in   *edge // the first of a list
	rank int   // in the order
}

// An edge stands for all the ways in which one terminator names one block.
type edge struct {
	from, to ir.Block
	ways     int
	values   []ir.Value // what the phis of the target take
	nextIn   *edge
}

func newGraph(f *ir.Function) *graph {
	g := &graph{f: f, order: f.ReversePostorder(), nodes: make([]node, f.NumBlocks()), dom: f.Dominators(f.Predecessors())}
	size := 0
	for _, b := range g.order {
		for range f.Successors(b) {
			size++
		}
	}
	edges := make([]edge, 0, size)
	for rank, b := range g.order {
		first := len(edges)
		for s := range f.Successors(b) {
			target := &g.nodes[s]
			if target.in == nil || target.in.from != b {
				edges = append(edges, edge{from: b, to: s, nextIn: target.in})
				target.in = &edges[len(edges)-1]
			}
			target.in.ways++
		}
		g.nodes[b].out, g.nodes[b].rank = edges[first:], rank
	}
	if f.MayHave(ir.OpPhi) {
		g.sortIncoming()
	}
	return g
}

// sortIncoming hands the operands of the phis to their edges.
func (g *graph) sortIncoming() {
	edgeFrom := make([]*edge, len(g.nodes))
	for _, b := range g.order {
		phis := g.f.Phis(b)
		for e := range g.into(b) {
			e.values, edgeFrom[e.from] = make([]ir.Value, len(phis)), e
		}
		for i, phi := range phis {
			for args := g.f.Args(phi); len(args) > 0; args = args[2:] {
				edgeFrom[args[1].Block()].values[i] = args[0]
			}
		}
	}
}

// into yields the edges that enter b.
func (g *graph) into(b ir.Block) func(yield func(*edge) bool) {
	return func(yield func(*edge) bool) {
		for e := g.nodes[b].in; e != nil && yield(e); e = e.nextIn {
		}
	}
}

// isBack reports whether e goes to a block that dominates its source.
func (g *graph) isBack(e *edge) bool { return g.dom.Dominates(e.to, e.from) }

// isReducible reports whether every cycle has one entry.
func (g *graph) isReducible() bool {
	for _, b := range g.order {
		for e := range g.into(b) {
			if g.nodes[e.from].rank >= g.nodes[b].rank && !g.isBack(e) {
				return false
			}
		}
	}
	return true
}
