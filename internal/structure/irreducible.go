package structure

import (
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// A dispatcher is the new header of a cycle with several entries.
type dispatcher struct {
	block    ir.Block
	entries  []ir.Block
	incoming []ir.Value // the operands of the phi that chooses the entry
}

// makeReducible leads all edges to the entries of an irreducible cycle, but their own back edges, through one header.
// What dominated a block before still does.
func makeReducible(b *builder, g *graph) {
	f := g.f
	dispatchers, of := findEntries(g), make([]*dispatcher, len(g.nodes))
	for _, d := range dispatchers {
		d.block = f.NewBlock()
		for _, entry := range d.entries {
			of[entry] = d
		}
	}
	detour := make([]ir.Block, len(g.nodes)) // by target: where the terminator at hand goes instead
	for _, from := range g.order {
		b.Origin = f.Terminator(from)
		for _, e := range g.nodes[from].out {
			detour[e.to] = e.to
			if d := of[e.to]; d != nil && !g.isBack(&e) {
				detour[e.to] = f.NewBlock()
				b.Start(detour[e.to])
				b.storeIncoming(e.to, e.values)
				b.Br(d.block)
				d.incoming = append(d.incoming, g.label(e.to), b.Block().Value())
			}
		}
		args := f.Args(b.Origin)
		for i, arg := range args {
			if arg.IsBlock() {
				args[i] = detour[arg.Block()].Value()
			}
		}
	}
	for _, d := range dispatchers {
		d.build(b, g)
	}
}

// label returns the number that stands for a block in a selector.
func (g *graph) label(b ir.Block) ir.Value { return g.f.Module.Int(ir.I32, int64(g.nodes[b].rank)) }

// findEntries groups the entries of the irreducible cycles.
//
// They are siblings in the dominator tree (Sreedhar, Gao and Lee): the strongly connected components of
// the graph that has an edge from one sibling to another wherever the first's subtree has one.
func findEntries(g *graph) (dispatchers []*dispatcher) {
	sources := make([][]ir.Block, len(g.nodes)) // by block: the siblings with an edge to it
	depth := make([]int, len(g.nodes))
	for _, b := range g.order[1:] {
		depth[b] = depth[g.dom.Immediate(b)] + 1
	}
	var path []ir.Block
	for _, b := range g.dom.Preorder() {
		path = append(path[:depth[b]], b)
		for _, e := range g.nodes[b].out {
			if g.dom.Immediate(e.to) != b {
				sources[e.to] = append(sources[e.to], path[depth[e.to]])
			}
		}
	}
	// Kosaraju's second pass. The function's own reverse postorder is one of the siblings' too.
	seen := make([]bool, len(g.nodes))
	for _, b := range g.order {
		if seen[b] {
			continue
		}
		seen[b] = true
		component := []ir.Block{b}
		for i := 0; i < len(component); i++ {
			for _, source := range sources[component[i]] {
				if !seen[source] {
					seen[source] = true
					component = append(component, source)
				}
			}
		}
		if len(component) > 1 {
			dispatchers = append(dispatchers, &dispatcher{entries: component})
		}
	}
	return dispatchers
}

func (d *dispatcher) build(b *builder, g *graph) {
	f := g.f
	b.Origin = f.Terminator(d.entries[0])
	cases := make([]ir.Case, len(d.entries))
	for i, entry := range d.entries {
		cases[i] = ir.Case{Value: g.label(entry), Target: land(b, g, entry)}
	}
	b.Start(d.block)
	choice := b.Phi(ir.I32)
	f.SetArgs(choice, d.incoming...)
	for ; len(cases) > spirv.MaxSwitchCases; cases = cases[spirv.MaxSwitchCases-1:] {
		rest := f.NewBlock()
		b.Switch(choice, rest, cases[:spirv.MaxSwitchCases-1]...)
		b.Start(rest)
	}
	if len(cases) == 2 {
		b.CondBr(b.ICmp(ir.IntEQ, choice, cases[0].Value), cases[0].Target, cases[1].Target)
	} else {
		b.Switch(choice, cases[0].Target, cases[1:]...)
	}
}

// land returns a new block through which the dispatcher reaches entry, and which gives its phis their values.
func land(b *builder, g *graph, entry ir.Block) ir.Block {
	f, landing := g.f, b.NewBlock()
	b.Start(landing)
	for i, v := range b.loadIncoming(entry) {
		phi, incoming := f.Insts(entry)[i], []ir.Value{v, landing.Value()}
		for args := f.Args(phi); len(args) > 0; args = args[2:] {
			if g.dom.Dominates(entry, args[1].Block()) {
				incoming = append(incoming, args[:2]...)
			}
		}
		f.SetArgs(phi, incoming...)
	}
	b.Br(entry)
	return landing
}
