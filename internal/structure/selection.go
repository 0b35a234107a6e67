package structure

import "github.com/llc-spirv/llcspirv/ir"

// weight orders the edges of a conditional branch: first those that leave, last the greatest arm.
func (e *emitter) weight(target ir.Block) int {
	switch {
	case e.continues(target):
		return -2
	case e.breaks(target):
		return -1
	case e.places[target].role == arm:
		return e.places[target].size
	}
	return 0
}

// isArm reports whether a branch in the innermost loop has target as an arm. An outer header may be another's.
func (e *emitter) isArm(target ir.Block) bool { return e.weight(target) > 0 }

// conditional ends the current block with a two-way branch, and emits its arms.
func (e *emitter) conditional(out []edge) flow {
	header, construct := e.Block(), selectionHint(e.f, e.Origin)
	light, heavy := e.follow(&out[0]), e.follow(&out[1])
	e.CondBr(e.f.Arg(e.Origin, 0), light.block, heavy.block)
	if e.weight(light.target) > e.weight(heavy.target) {
		light, heavy = heavy, light
	}
	if light = e.branch(light); light.edges == 0 {
		// After `if (c) break;` the other side is the merge block, and needs no nesting.
		construct.Merge = heavy.block
		e.f.SetConstruct(header, construct)
		return e.postpone(heavy)
	}
	construct.Merge = e.NewBlock()
	e.f.SetConstruct(header, construct)
	return e.join(construct.Merge, light, e.branch(heavy))
}

// branch starts the block of one edge of a selection, emits the arm if there is one, and returns what comes out.
func (e *emitter) branch(in flow) flow {
	if !e.isArm(in.target) || e.tooDeep(in.target) {
		return e.postpone(in)
	}
	e.Start(in.block)
	return e.subtree(in.target, in)
}

// postpone starts the block of an edge whose target comes after the selection.
func (e *emitter) postpone(in flow) flow {
	e.Start(in.block)
	if e.isArm(in.target) {
		e.todo = append(e.todo, in.target)
	}
	return e.route(in)
}

// multiway ends the current block with the switch of b, and emits its cases.
func (e *emitter) multiway(b ir.Block, out []edge) flow {
	f, header, old := e.f, e.Block(), e.Origin
	construct := selectionHint(f, old)
	construct.Merge = e.NewBlock()
	f.SetConstruct(header, construct)

	otherwise := f.Arg(old, 1).Block()
	values := make(map[ir.Block][]ir.Value, len(out)) // by target
	for args := f.Args(old)[2:]; len(args) > 0; args = args[2:] {
		if target := args[1].Block(); target != otherwise {
			values[target] = append(values[target], args[0])
		}
	}
	unwritten := make(map[ir.Block]flow, len(out)) // by target
	for i := range out {
		in := e.follow(&out[i])
		in.ways = max(1, len(values[in.target]))
		unwritten[in.target] = in
	}
	// The cases are listed as they are written, since one that falls through must come right before the next.
	operands := []ir.Value{f.Arg(old, 0), unwritten[otherwise].block.Value()}
	terminator := e.Switch(operands[0], unwritten[otherwise].block)
	take := func(target ir.Block) flow {
		in := unwritten[target]
		delete(unwritten, target)
		for _, v := range values[target] {
			operands = append(operands, v, in.block.Value())
		}
		return in
	}
	var ends []flow
	e.switches++
	for _, edge := range out {
		if !e.isArm(edge.to) {
			continue
		}
		end := e.branch(take(edge.to))
		for unwritten[end.target].edges > 0 && e.fallsThrough(end, b) {
			end = e.fallThrough(end, take(end.target))
		}
		ends = append(ends, end)
	}
	for _, edge := range out {
		if unwritten[edge.to].edges > 0 {
			ends = append(ends, e.postpone(take(edge.to)))
		}
	}
	e.switches--
	f.SetArgs(terminator, operands...)
	return e.route(e.join(construct.Merge, ends...))
}

// fallsThrough reports whether the end of a case may branch straight to its target, another case of the switch in b.
// Invocations that fall through need not meet those that start there, so that case must have no convergent call.
func (e *emitter) fallsThrough(end flow, b ir.Block) bool {
	at := &e.places[end.target]
	return e.err == nil && at.parent == b && at.role == follower && e.waiting[end.target] == end.edges+1 &&
		!at.region.convergent && !e.tooDeep(end.target) && !e.isBareReturn(end.target)
}

func (e *emitter) fallThrough(end, start flow) flow {
	start.pinned = true
	return e.subtree(start.target, e.join(e.NewBlock(), end, start))
}
