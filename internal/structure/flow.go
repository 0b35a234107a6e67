package structure

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// A flow is a new block that has no terminator yet, and the edges of the old graph that are under way in it.
//
// If they have one target, the flow carries the values for its phis. Otherwise it is
// stored: the selector holds the label of the target, and variables hold the values.
type flow struct {
	block  ir.Block
	edges  int      // zero if nothing flows
	target ir.Block // zero if the flow is stored
	values []ir.Value

	// A block that stands for one edge of a branch is left out where it stays empty.
	branch ir.Block // where that branch is, if there is one
	ways   int      // how often it names the block
	pinned bool     // SPIR-V allows no block on this edge: its instructions go before the branch
}

// follow returns the flow along an edge of the branch that will end the current block.
func (e *emitter) follow(edge *edge) flow {
	return flow{block: e.NewBlock(), edges: 1, target: edge.to, values: edge.values, branch: e.Block(), ways: 1}
}

// test parts the edges of a stored flow that lead to target from the others.
func (e *emitter) test(in flow, target ir.Block) (taken, passing flow) {
	taken = flow{block: e.NewBlock(), edges: e.waiting[target], branch: in.block, ways: 1}
	passing = flow{block: e.NewBlock(), edges: in.edges - taken.edges, branch: in.block, ways: 1}
	e.Resume(in.block)
	e.CondBr(e.ICmp(ir.IntEQ, e.Load(ir.I32, e.selector), e.label(target)), taken.block, passing.block)
	return taken, passing
}

// arrive counts off the edges of a flow, which all lead to target, and returns it with the values for the phis.
func (e *emitter) arrive(in flow, target ir.Block) flow {
	e.waiting[target] -= in.edges
	return e.load(in, target)
}

// load resumes the block of a flow whose edges all lead to target, and undoes [emitter.store].
func (e *emitter) load(in flow, target ir.Block) flow {
	e.Resume(in.block)
	if in.target == 0 {
		in.target, in.values = target, e.loadIncoming(target)
	}
	return in
}

func (e *emitter) store(in flow) {
	if in.target == 0 {
		return
	}
	if e.selector == 0 {
		e.selector = e.newVariable(ir.I32, "next")
	}
	e.Resume(in.block)
	e.storeIncoming(in.target, in.values)
	e.Store(e.label(in.target), e.selector)
}

// maxPhiEdges is the most predecessors that an OpPhi has room for.
const maxPhiEdges = (spirv.MaxInstWords - 3) / 2

// join ends the flows with branches to a new block, and returns the flow in that.
func (e *emitter) join(block ir.Block, flows ...flow) flow {
	if e.err != nil {
		return flow{}
	}
	flows = slices.DeleteFunc(flows, func(in flow) bool { return in.edges == 0 })
	if commonTarget(flows) == 0 {
		flows = slices.DeleteFunc(flows, e.returnsEarly)
	}
	out := flow{block: block}
	if len(flows) <= maxPhiEdges {
		out.target = commonTarget(flows)
	}
	for i, in := range flows {
		if out.target == 0 {
			e.store(in)
		}
		out.edges += in.edges
		flows[i].block, flows[i].ways = e.connect(in, block)
	}
	e.Start(block)
	switch {
	case out.edges == 0:
		e.Unreachable()
	case out.target != 0:
		out.values = make([]ir.Value, len(flows[0].values))
		for i := range out.values {
			out.values[i] = e.mergeValues(flows, i)
		}
	}
	return out
}

func commonTarget(flows []flow) ir.Block {
	if len(flows) == 0 || slices.ContainsFunc(flows, func(in flow) bool { return in.target != flows[0].target }) {
		return 0
	}
	return flows[0].target
}

// mergeValues returns what phi i of the flows' target takes from all of them.
func (e *emitter) mergeValues(flows []flow, i int) ir.Value {
	f, first := e.f, e.f.Resolved(flows[0].values[i])
	if !slices.ContainsFunc(flows, func(in flow) bool { return f.Resolved(in.values[i]) != first }) {
		return first
	}
	old := f.Insts(flows[0].target)[i]
	e.Origin = old
	phi := e.Phi(f.TypeOf(old))
	f.SetName(phi, f.NameOf(old))
	for _, in := range flows {
		for range in.ways {
			e.AddIncoming(phi, in.values[i], in.block)
		}
	}
	return phi
}

// connect leads a flow to block. It returns the predecessor that block gains, and the number of edges from it.
func (e *emitter) connect(in flow, block ir.Block) (pred ir.Block, ways int) {
	f := e.f
	if !in.pinned && !e.canBypass(in, block) {
		e.Resume(in.block)
		e.Br(block)
		return in.block, 1
	}
	e.beforeTerminator(in.branch, func() { f.SetInsts(in.branch, append(f.Insts(in.branch), f.Insts(in.block)...)) })
	e.shortcut(in.block).instead, e.shortcut(in.branch).direct = block, block
	// A conditional break or continue needs no selection, unless that is to carry a hint.
	if c, branch := f.Construct(in.branch), f.Terminator(in.branch); c.Hint == ir.NoHint && f.Op(branch) == ir.OpCondBr &&
		slices.Contains(f.Args(branch), c.Merge.Value()) {
		f.SetConstruct(in.branch, ir.Construct{})
	}
	return in.branch, in.ways
}

// canBypass reports whether the branch that leads to a flow may name block in its place.
func (e *emitter) canBypass(in flow, block ir.Block) bool {
	f := e.f
	if in.branch == 0 || len(f.Insts(in.block)) > 0 || e.shortcut(in.branch).direct == block { // a phi could not tell two such edges apart
		return false
	}
	merge := f.Construct(in.branch).Merge
	return in.block != merge && (block == merge || f.Op(f.Terminator(in.branch)) == ir.OpCondBr)
}

// isBareReturn reports whether the old block b does nothing but end the function.
func (e *emitter) isBareReturn(b ir.Block) bool {
	return len(e.nodes[b].out) == 0 && len(e.f.Insts(b)) == len(e.f.Phis(b))+1
}

// returnsEarly ends a flow with a copy of its target, if that is a bare return. This saves it the selector.
func (e *emitter) returnsEarly(in flow) bool {
	if in.target == 0 || in.pinned || !e.isBareReturn(in.target) {
		return false
	}
	f := e.f
	e.arrive(in, in.target)
	e.Origin = f.Terminator(in.target)
	args := slices.Clone(f.Args(e.Origin))
	for i, v := range in.values {
		if len(args) > 0 && f.Arg(e.Origin, 0) == f.Insts(in.target)[i] {
			args[0] = v
		}
	}
	e.Emit(*f.Inst(e.Origin), args...)
	return true
}
