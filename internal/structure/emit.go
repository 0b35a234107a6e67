package structure

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// An emitter writes a plan out as new blocks, into which it moves the instructions of the old.
// It recurses only as deep as the constructs nest, which SPIR-V limits.
type emitter struct {
	*builder
	*plan

	todo         []ir.Block // the blocks that follow in the open constructs, the next one last
	waiting      []int      // by block: the edges that have yet to arrive
	putOff       []bool     // by block: it waits until the open selections have merged
	loop         *openLoop
	switches     int      // that are open within that loop
	depth, limit int      // of the open constructs; see [depthLimit]
	selector     ir.Value // the variable that holds the label of a stored flow's target

	shortcuts []shortcut // by new block
	err       error
}

// A shortcut records the empty blocks that are left out.
type shortcut struct {
	instead ir.Block // where the branch to this block goes, if it is left out
	direct  ir.Block // the last block that this block's branch reaches by leaving one out
}

func (e *emitter) shortcut(b ir.Block) *shortcut {
	if missing := e.f.NumBlocks() - len(e.shortcuts); missing > 0 {
		e.shortcuts = append(e.shortcuts, make([]shortcut, missing)...)
	}
	return &e.shortcuts[b]
}

type openLoop struct {
	header, again     ir.Block // again is the latch if there is one, or else the header
	continues, breaks []flow
}

func newEmitter(b *builder, p *plan) *emitter {
	e := &emitter{builder: b, plan: p, waiting: make([]int, len(p.nodes)), putOff: make([]bool, len(p.nodes))}
	for _, block := range p.order {
		e.waiting[block] = p.places[block].forward
	}
	return e
}

func (e *emitter) function() error {
	f, n := e.f, len(e.order)
	f.Blocks = nil
	f.Reserve(3*n, 6*n, 3*n)
	e.Start(f.NewBlock())
	e.sequence(e.order[0], e.Block())
	if e.err != nil {
		return e.err
	}
	f.Blocks = slices.DeleteFunc(f.Blocks, func(b ir.Block) bool { return e.shortcut(b).instead != 0 })
	for _, b := range f.Blocks {
		args := f.Args(f.Terminator(b))
		for i, arg := range args {
			if arg.IsBlock() && e.shortcut(arg.Block()).instead != 0 {
				args[i] = e.shortcut(arg.Block()).instead.Value()
			}
		}
	}
	f.Resolve()
	return nil
}

// Selections nest as in the source, up to naturalDepth in one loop. What would be deeper, unless it is small, is
// put off until they have all merged, and starts again from there under a guard. So a long chain of early exits stays shallow.
const (
	naturalDepth = 48
	smallSubtree = 16
)

// depthLimit returns the depth beyond which blocks are put off, for a loop whose body is at the given depth.
func depthLimit(body int) int {
	if body > spirv.MaxControlFlowDepth/4 { // the rest is needed for loops, which cannot be put off
		return body + 1
	}
	return body + naturalDepth
}

func (e *emitter) tooDeep(b ir.Block) bool {
	return e.depth >= e.limit && e.places[b].size > smallSubtree
}

// nested runs emit one construct deeper.
func (e *emitter) nested(emit func()) {
	if e.depth == spirv.MaxControlFlowDepth && e.err == nil {
		e.err = e.f.Errorf(e.Origin, "control flow nests more than %d deep here, which SPIR-V does not allow; move inner loops into a function of their own", spirv.MaxControlFlowDepth)
	}
	if e.err == nil {
		e.depth++
		emit()
		e.depth--
	}
}

func (e *emitter) schedule(list ir.Block) {
	for b := list; b != 0; b = e.places[b].next {
		e.todo = append(e.todo, b)
	}
}

// sequence emits the body of the function or of a loop, which starts with b.
func (e *emitter) sequence(b, at ir.Block) flow {
	base, limit, switches := len(e.todo), e.limit, e.switches
	e.limit, e.switches = depthLimit(e.depth), 0
	in := e.body(b, flow{block: at})
	for len(e.todo) > base && e.err == nil {
		in = e.step(in)
	}
	e.limit, e.switches = limit, switches
	return in
}

// subtree emits b, where all of in leads, and its children, one construct deeper. It stops at a child that is put off.
func (e *emitter) subtree(b ir.Block, in flow) flow {
	base := len(e.todo)
	e.nested(func() {
		for in = e.statement(b, in); len(e.todo) > base && e.err == nil; in = e.step(in) {
			next := e.todo[len(e.todo)-1]
			if e.putOff[next] = e.putOff[next] || e.tooDeep(next); e.putOff[next] {
				break
			}
		}
	})
	return in
}

// step emits the next block that is scheduled.
func (e *emitter) step(in flow) flow {
	b := e.todo[len(e.todo)-1]
	e.todo = e.todo[:len(e.todo)-1]
	switch e.waiting[b] {
	case 0: // a case that was fallen into, or a return that was copied to all its edges
		return in
	case in.edges:
		return e.statement(b, in)
	}
	return e.guarded(b, in)
}

// guarded emits b under a test of the selector, since some of in must pass it.
func (e *emitter) guarded(b ir.Block, in flow) flow {
	taken, passing := e.test(in, b)
	merge := e.NewBlock()
	e.f.SetConstruct(in.block, ir.Construct{Merge: merge})
	e.Start(taken.block)
	taken = e.subtree(b, taken)
	e.Start(passing.block)
	return e.join(merge, taken, passing)
}

// statement emits b, where all of in leads, with its arms or its loop. It schedules the other children.
func (e *emitter) statement(b ir.Block, in flow) flow {
	in = e.arrive(in, b)
	if e.places[b].back > 0 {
		return e.loopAt(b, in)
	}
	e.bindPhis(in)
	return e.body(b, in)
}

func (e *emitter) bindPhis(in flow) {
	for i, v := range in.values {
		e.f.Replace(e.f.Insts(in.target)[i], v)
	}
}

// move appends the instructions of b, but its phis and its terminator, to the new block at.
func (e *emitter) move(b, at ir.Block) {
	f, insts := e.f, e.f.Insts(b)
	if f.BlockName(at) == "" {
		f.SetBlockName(at, f.BlockName(b))
	}
	f.SetInsts(at, append(f.Insts(at), insts[len(f.Phis(b)):len(insts)-1]...))
	e.Resume(at)
	e.Origin = f.Terminator(b)
}

func (e *emitter) body(b ir.Block, in flow) flow {
	e.schedule(e.places[b].followers)
	e.move(b, in.block)
	switch out := e.nodes[b].out; {
	case len(out) == 0:
		e.f.Append(in.block, e.Origin)
		return flow{}
	case len(out) == 1:
		in.target, in.values, in.edges = out[0].to, out[0].values, 1
		return e.route(in)
	case e.f.Op(e.Origin) == ir.OpCondBr:
		return e.conditional(out)
	default:
		return e.multiway(b, out)
	}
}

// route takes a flow that continues or leaves the innermost loop straight there. It returns any other.
func (e *emitter) route(in flow) flow {
	switch {
	case in.target == 0:
	case e.continues(in.target):
		if e.switches > 1 { // Mesa's drivers would leave the inner switch and go on in the outer
			return in
		}
		e.loop.continues = append(e.loop.continues, e.arrive(in, in.target))
		return flow{}
	case e.breaks(in.target):
		e.loop.breaks = append(e.loop.breaks, in)
		return flow{}
	}
	return in
}

func (e *emitter) continues(target ir.Block) bool { return e.loop != nil && target == e.loop.again }

func (e *emitter) breaks(target ir.Block) bool {
	return e.loop != nil && e.places[target].loop != e.loop.header
}

// loopAt emits the loop that b heads. The new header holds only the phis, so that the body may start with a selection.
func (e *emitter) loopAt(b ir.Block, in flow) flow {
	f, at := e.f, &e.places[b]
	header, first := e.NewBlock(), e.NewBlock()
	construct := loopHint(e.graph, b)
	construct.Merge, construct.Continue = e.NewBlock(), e.NewBlock()
	f.SetConstruct(header, construct)
	e.Origin = f.Insts(b)[0]
	e.Br(header)
	e.Start(header)
	f.SetInsts(header, slices.Clone(f.Phis(b)))
	e.Br(first)
	e.Start(first)

	e.schedule(at.exits)
	outer, loop := e.loop, &openLoop{header: b, again: at.latch}
	if at.latch == 0 {
		loop.again, e.waiting[b] = b, at.back
	}
	e.loop = loop
	e.nested(func() { e.endIteration(e.sequence(b, first)) })
	if e.err != nil {
		return flow{}
	}
	back := e.repeat(header, construct.Continue)
	for i, phi := range f.Phis(b) {
		f.SetArgs(phi, in.values[i], in.block.Value(), back[i], construct.Continue.Value())
	}
	e.loop = outer
	return e.route(e.join(construct.Merge, loop.breaks...))
}

// endIteration sorts out what reaches the end of a loop's body: edges that could not continue or leave it at once.
func (e *emitter) endIteration(rest flow) {
	loop := e.loop
	if rest.edges == 0 || e.err != nil {
		return
	}
	switch e.waiting[loop.again] {
	case 0:
		loop.breaks = append(loop.breaks, rest)
	case rest.edges:
		loop.continues = append(loop.continues, e.arrive(rest, loop.again))
	default:
		again, leaving := e.test(rest, loop.again)
		e.f.SetConstruct(rest.block, ir.Construct{Merge: leaving.block})
		e.Start(again.block)
		e.Start(leaving.block)
		loop.continues, loop.breaks = append(loop.continues, e.arrive(again, loop.again)), append(loop.breaks, leaving)
	}
}

// repeat emits the continue target of the innermost loop, and returns what the header's phis take from it.
func (e *emitter) repeat(header, continueTarget ir.Block) (values []ir.Value) {
	loop := e.loop
	in := e.load(e.join(continueTarget, loop.continues...), loop.again)
	if loop.again == loop.header {
		e.Br(header)
		return in.values
	}
	e.bindPhis(in)
	e.move(loop.again, continueTarget)
	out := e.nodes[loop.again].out
	if len(out) == 1 {
		e.Br(header)
		return out[0].values
	}
	var targets [2]ir.Block
	for i := range out {
		if out[i].to == loop.header {
			targets[i], values = header, out[i].values
			continue
		}
		leaving := e.follow(&out[i])
		targets[i], leaving.pinned = leaving.block, true
		loop.breaks = append(loop.breaks, leaving)
	}
	e.CondBr(e.f.Arg(e.Origin, 0), targets[0], targets[1])
	return values
}
