package structure

import (
	"slices"

	"github.com/llc-spirv/llcspirv/internal/parallel"
	"github.com/llc-spirv/llcspirv/ir"
)

// HintedLoops is for OpenCL, which takes any control flow but has no place for an unroll hint other than a loop construct.
// It makes one of each hinted loop that has the shape already: one back edge, and one block to which all its exits lead.
func HintedLoops(m *ir.Module) error {
	if !slices.ContainsFunc(m.Functions, hasUnrollHint) {
		return nil
	}
	return parallel.Functions(m, func() func(*ir.Function) error {
		return func(f *ir.Function) error {
			if hasUnrollHint(f) {
				markHintedLoops(f)
			}
			return nil
		}
	})
}

func hasUnrollHint(f *ir.Function) bool {
	return f.HasAttachments() && slices.ContainsFunc(f.Blocks, func(b ir.Block) bool { return unrollHint(f, f.Terminator(b)).Hint != ir.NoHint })
}

func markHintedLoops(f *ir.Function) {
	g := newGraph(f)
	if !g.isReducible() {
		return
	}
	p := newLoopNest(g)
	b, exits := ir.NewBuilder(f), p.plainExits()
	gathered := make([]bool, len(g.nodes)) // by block: a merge block leads to it
	for _, header := range g.order {
		out := exits[header]
		if len(out) == 0 || gathered[out[0].to] || f.Op(f.Terminator(header)) == ir.OpSwitch {
			continue
		}
		c := loopHint(g, header)
		if c.Continue = p.onlyBackEdge(header); c.Hint != ir.NoHint && p.home(c.Continue) == header {
			c.Merge, gathered[out[0].to] = gather(b, out), true
			f.SetConstruct(header, c)
		}
	}
	f.Blocks = f.ReversePostorder()
}

// plainExits returns, by header, the edges that leave a loop, if all go from its own blocks to one block just outside it.
func (p *plan) plainExits() [][]*edge {
	exits, depth := make([][]*edge, len(p.nodes)), make([]int, len(p.nodes))
	escape := make([]int, len(p.nodes)) // by header: the least depth that an edge from its loop leads to
	for _, b := range p.order {
		loop := p.home(b)
		if loop == b {
			depth[b] = depth[p.places[b].loop] + 1
			escape[b] = depth[b]
		}
		for i := range p.nodes[b].out {
			if e := &p.nodes[b].out[i]; e.to != loop && p.places[e.to].loop != loop {
				exits[loop], escape[loop] = append(exits[loop], e), min(escape[loop], depth[p.places[e.to].loop])
			}
		}
	}
	for _, b := range slices.Backward(p.order) {
		outer := p.places[b].loop
		if p.home(b) != b {
			continue
		}
		if escape[b] < depth[outer] {
			exits[outer], escape[outer] = nil, min(escape[outer], escape[b])
		}
		if escape[b] < depth[outer] || slices.ContainsFunc(exits[b], func(e *edge) bool { return e.to != exits[b][0].to || e.ways > 1 }) {
			exits[b] = nil
		}
	}
	return exits
}

// gather leads edges that have one target through a new block, and returns that.
func gather(b *ir.Builder, edges []*edge) ir.Block {
	f, block, target := b.Func, b.NewBlock(), edges[0].to
	b.Origin = f.Terminator(edges[0].from)
	b.Start(block)
	moved := map[ir.Value]bool{}
	for _, e := range edges {
		args := f.Args(f.Terminator(e.from))
		args[slices.Index(args, target.Value())], moved[e.from.Value()] = block.Value(), true
	}
	for _, phi := range f.Phis(target) {
		var inside, outside []ir.Value
		for pair := range slices.Chunk(f.Args(phi), 2) {
			if moved[pair[1]] {
				inside = append(inside, pair...)
			} else {
				outside = append(outside, pair...)
			}
		}
		v := inside[0]
		if len(edges) > 1 {
			v = b.Emit(ir.Inst{Op: ir.OpPhi, Type: f.TypeOf(phi)}, inside...)
		}
		f.SetArgs(phi, append(outside, v, block.Value())...)
	}
	b.Br(target)
	return block
}
