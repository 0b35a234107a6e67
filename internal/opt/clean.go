package opt

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// A cleaner removes dead code and tidies the control flow. It copies no
// instruction and keeps every loop's header, so convergent calls keep their meaning.
type cleaner struct {
	*body
	live    []bool // by value
	pending []ir.Value
	renamed []ir.Block // by block: the one that has taken over its edge to a phi
	headers []bool     // by block: an edge from a later block, or from itself, enters it
	reached []ir.Block // by block: the last block seen to branch to it
}

// run reports whether it has replaced a phi, which may give the other passes more to do.
func (c *cleaner) run() (replacedPhi bool) {
	c.foldBranches()
	c.removeDeadCode()
	for round := 0; len(c.f.Blocks) > 1 && round < maxRounds; round++ {
		selected := c.formSelects()
		merged := c.mergeBlocks()
		if !c.bypassEmptyBlocks() && !selected && !merged {
			break
		}
		replacedPhi = replacedPhi || selected
		if c.foldBranches() || selected {
			c.removeDeadCode()
		}
	}
	return replacedPhi
}

// removeDeadCode keeps only what an instruction with an effect needs, so cycles of phis go too.
func (c *cleaner) removeDeadCode() {
	f := c.f
	live, pending := zeroed(c.live, f.NumValues()), c.pending
	kept := 0
	for _, b := range f.Blocks {
		for _, v := range f.Insts(b) {
			if !live[v] && effectOf(f, v) >= stays {
				live[v], pending = true, append(pending, v)
			}
			for len(pending) > 0 {
				user := pending[len(pending)-1]
				pending = pending[:len(pending)-1]
				if kept++; f.Op(user).IsDebug() {
					continue
				}
				for _, arg := range f.Args(user) {
					if arg.IsLocal() && !live[arg] && f.Op(arg) != ir.OpParam {
						live[arg], pending = true, append(pending, arg)
					}
				}
			}
		}
	}
	if c.live, c.pending = live, pending; kept < sizeOf(f) {
		f.DeleteFunc(func(v ir.Value) bool { return !live[v] })
		f.Resolve()
	}
}

func (c *cleaner) foldBranches() (changed bool) {
	for _, b := range c.f.Blocks {
		changed = c.foldBranch(c.f.Terminator(b)) || changed
	}
	if changed {
		c.edgesRemoved()
	}
	return changed
}

// foldBranch makes a terminator unconditional if it can only go one way. Follow it with edgesRemoved.
func (o *body) foldBranch(v ir.Value) bool {
	f := o.f
	if op := f.Op(v); op != ir.OpCondBr && op != ir.OpSwitch {
		return false
	}
	args := f.Args(v)
	target := args[1]
	switch kind := o.m.ConstKind(args[0]); {
	case kind != ir.ConstInt:
		if slices.ContainsFunc(args[2:], func(arg ir.Value) bool { return arg.IsBlock() && arg != target }) {
			return false
		}
	case f.Op(v) == ir.OpSwitch:
		if i := slices.Index(args[2:], args[0]); i >= 0 {
			target = args[2+i+1]
		}
	case o.m.IsZero(args[0]):
		target = args[2]
	}
	f.SetOp(v, ir.OpBr)
	f.SetArgs(v, target)
	return true
}

// edgesRemoved takes the edges that foldBranch has removed out of the phis.
func (o *body) edgesRemoved() {
	f := o.f
	if f.MayHave(ir.OpPhi) {
		taken := make([]ir.Value, f.NumBlocks()) // by block: the last phi that kept the value for its one edge
		for _, b := range f.Blocks {
			for _, phi := range f.Phis(b) {
				args, n := f.Args(phi), 0
				for i := 0; i < len(args); i += 2 {
					pred := args[i+1].Block()
					if branch := f.Terminator(pred); f.Op(branch) == ir.OpBr && (f.Arg(branch, 0) != b.Value() || taken[pred] == phi) {
						continue
					}
					taken[pred] = phi
					n += copy(args[n:], args[i:i+2])
				}
				f.SetArgs(phi, args[:n]...)
			}
		}
	}
	o.edgesChanged()
}

// jumpOnly returns the target of b if b holds nothing but an unconditional branch without hints.
func (c *cleaner) jumpOnly(b ir.Block) ir.Block {
	f := c.f
	if insts := f.Insts(b); len(insts) == 1 && f.Op(insts[0]) == ir.OpBr && f.Attachments(insts[0]) == nil {
		return f.Arg(insts[0], 0).Block()
	}
	return 0
}

// formSelects turns a branch that does nothing but choose the numbers in some phis into selects.
func (c *cleaner) formSelects() (changed bool) {
	f := c.f
	if !f.MayHave(ir.OpPhi) {
		return false
	}
	c.needPreds()
	for _, head := range f.Blocks {
		branch := f.Terminator(head)
		if f.Op(branch) != ir.OpCondBr || f.Attachments(branch) != nil {
			continue
		}
		then, join := c.arm(head, f.Arg(branch, 1).Block())
		if otherwise, other := c.arm(head, f.Arg(branch, 2).Block()); other != join || otherwise == then || len(c.preds.Of(join)) != 2 {
			continue
		}
		phis := f.Phis(join)
		if len(phis) == 0 || slices.ContainsFunc(phis, func(phi ir.Value) bool { return !isNumeric(c.m, f.Inst(phi).Type) }) {
			continue
		}
		for _, phi := range phis {
			args := f.Args(phi)
			x, y := args[0], args[2]
			if args[1].Block() != then {
				x, y = y, x
			}
			f.SetOp(phi, ir.OpSelect)
			f.SetArgs(phi, f.Arg(branch, 0), x, y)
		}
		f.SetOp(branch, ir.OpBr)
		f.SetArgs(branch, join.Value())
		changed = true
	}
	if changed {
		c.edgesChanged()
	}
	return changed
}

// arm follows an edge through an empty block that only it enters, and returns the last edge of that way.
func (c *cleaner) arm(head, target ir.Block) (from, to ir.Block) {
	if next := c.jumpOnly(target); next != 0 && len(c.preds.Of(target)) == 1 {
		return target, next
	}
	return head, target
}

// mergeBlocks appends to each block the successor that it always goes to and that nothing else enters.
func (c *cleaner) mergeBlocks() (changed bool) {
	f := c.f
	c.needPreds()
	c.renamed = zeroed(c.renamed, f.NumBlocks())
	for _, b := range f.Blocks {
		for c.renamed[b] == 0 && f.Op(f.Terminator(b)) == ir.OpBr {
			next := f.Arg(f.Terminator(b), 0).Block()
			if len(c.preds.Of(next)) != 1 {
				break
			}
			phis, insts := f.Phis(next), f.Insts(b)
			for _, phi := range phis {
				f.Replace(phi, f.Arg(phi, 0))
			}
			f.SetInsts(b, append(insts[:len(insts)-1], f.Insts(next)[len(phis):]...))
			c.renamed[next], changed = b, true
		}
	}
	if changed {
		c.dropRenamed()
	}
	return changed
}

func (c *cleaner) dropRenamed() {
	f := c.f
	f.Blocks = slices.DeleteFunc(f.Blocks, func(b ir.Block) bool { return c.renamed[b] != 0 })
	f.RenamePredecessors(f.Blocks, c.renamed)
	f.Resolve()
	c.edgesChanged()
}

// bypassEmptyBlocks sends the edges that enter an empty block to its target. It
// leaves the blocks that head a loop or lead to its header: they give loops their shape.
func (c *cleaner) bypassEmptyBlocks() (changed bool) {
	f := c.f
	c.needPreds()
	c.findHeaders()
	c.renamed, c.reached = zeroed(c.renamed, f.NumBlocks()), zeroed(c.reached, f.NumBlocks())
	// Going backwards, an empty block has its final target by the time that it is bypassed.
	for _, b := range slices.Backward(f.Blocks) {
		for s := range f.Successors(b) {
			c.reached[s] = b
		}
		args := f.Args(f.Terminator(b))
		for i, arg := range args {
			if !arg.IsBlock() {
				continue
			}
			empty := arg.Block()
			target := c.jumpOnly(empty)
			if target == 0 || c.headers[empty] || c.headers[target] {
				continue
			}
			if f.Op(f.Insts(target)[0]) == ir.OpPhi {
				// The phis must be able to tell this edge from the others, and be renamed only once.
				if len(c.preds.Of(empty)) != 1 || c.reached[target] == b || c.jumpOnly(b) != 0 {
					continue
				}
				c.renamed[empty] = b
			}
			args[i], c.reached[target], changed = target.Value(), b, true
		}
	}
	if changed {
		c.dropRenamed()
	}
	return changed
}

func (c *cleaner) findHeaders() {
	f := c.f
	c.headers, c.live = zeroed(c.headers, f.NumBlocks()), zeroed(c.live, f.NumBlocks())
	passed := c.live
	for _, b := range f.Blocks {
		passed[b] = true
		for s := range f.Successors(b) {
			c.headers[s] = c.headers[s] || passed[s]
		}
	}
}
