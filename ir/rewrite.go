package ir

// Rewrite walks the body in order and lets lower replace each instruction.
//
// If lower returns false the instruction stays, after whatever lower built. If
// it returns true the instruction is deleted; lower has then built its stand-in
// and called [Function.Replace], or [Builder.Become] for both. What lower builds
// takes the position and source location of the instruction, and is not walked.
//
// The operands that lower sees are resolved, except those defined later in the
// order. After [Function.OrderBlocks] only a phi has such operands.
//
// Lower may branch and go on in new blocks. The phis of the old blocks, both
// kept and built, then name the block in which their predecessor now ends.
func (b *Builder) Rewrite(lower func(v Value) (deleted bool)) {
	f := b.Func
	old := f.Blocks
	f.Blocks = make([]Block, 0, len(old))
	var ends []Block // by old block: where it ends now, if that is elsewhere
	var pending []Value
	numOld := f.NumBlocks()
	for _, block := range old {
		pending = append(pending[:0], f.Insts(block)...)
		f.SetInsts(block, f.Insts(block)[:0])
		b.Start(block)
		for _, v := range pending {
			f.ResolveArgs(v)
			b.Origin = v
			if !lower(v) {
				f.Append(b.block, v)
			}
		}
		if b.block != block {
			if ends == nil {
				ends = make([]Block, numOld)
			}
			ends[block] = b.block
		}
	}
	b.Origin = 0
	if ends != nil {
		f.RenamePredecessors(old, ends)
	}
	f.Resolve()
}

// Become replaces the instruction being rewritten by v, and returns true for lower to return.
func (b *Builder) Become(v Value) bool {
	b.Func.Replace(b.Origin, v)
	return true
}

// RenamePredecessors makes the phis of blocks name renamed[b] in place of each predecessor b for which that is not zero.
func (f *Function) RenamePredecessors(blocks, renamed []Block) {
	for _, block := range blocks {
		for _, phi := range f.Phis(block) {
			args := f.Args(phi)
			for i := 1; i < len(args); i += 2 {
				if pred := args[i].Block(); int(pred) < len(renamed) && renamed[pred] != 0 {
					args[i] = renamed[pred].Value()
				}
			}
		}
	}
}
