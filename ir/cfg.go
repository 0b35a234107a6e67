package ir

import "slices"

// Predecessors lists the edges that enter each block of a function, as it was when the list was made.
type Predecessors struct {
	start []uint32 // by block: where its list starts
	from  []Block
}

// Predecessors finds the predecessors of every block.
func (f *Function) Predecessors() Predecessors {
	start := make([]uint32, f.NumBlocks()+2)
	for _, b := range f.Blocks {
		for s := range f.Successors(b) {
			start[s+2]++
		}
	}
	for i := 1; i < len(start); i++ {
		start[i] += start[i-1]
	}
	from := make([]Block, start[len(start)-1])
	for _, b := range f.Blocks {
		for s := range f.Successors(b) {
			from[start[s+1]] = b
			start[s+1]++
		}
	}
	return Predecessors{start, from}
}

// Of returns the source of each edge that enters b, in the order of the blocks. A block may come more than once.
func (p Predecessors) Of(b Block) []Block { return p.from[p.start[b]:p.start[b+1]:p.start[b+1]] }

// depthFirst walks the blocks that the entry reaches, without recursion. It takes
// the last successor first, so that the reverse postorder has the first one first.
func (f *Function) depthFirst(enter func(b, parent Block), leave func(b Block)) {
	type frame struct {
		block Block
		left  uint32 // operands of its terminator not looked at yet
	}
	seen := make([]bool, f.NumBlocks())
	stack := make([]frame, 0, len(f.Blocks))
	push := func(b, parent Block) {
		seen[b] = true
		enter(b, parent)
		stack = append(stack, frame{b, f.insts[f.Terminator(b)].numArgs})
	}
	for push(f.Entry(), 0); len(stack) > 0; {
		top := &stack[len(stack)-1]
		if top.left == 0 {
			leave(top.block)
			stack = stack[:len(stack)-1]
			continue
		}
		top.left--
		if arg := f.Arg(f.Terminator(top.block), int(top.left)); arg.IsBlock() && !seen[arg.Block()] {
			push(arg.Block(), top.block)
		}
	}
}

// ReversePostorder returns the blocks that the entry reaches, each before its successors except along back edges.
func (f *Function) ReversePostorder() []Block {
	order := make([]Block, 0, len(f.Blocks))
	f.depthFirst(func(_, _ Block) {}, func(b Block) { order = append(order, b) })
	slices.Reverse(order)
	return order
}

// OrderBlocks deletes the unreachable blocks and puts each block after its
// dominators. It changes nothing where that holds already.
func (f *Function) OrderBlocks() {
	if len(f.Blocks) <= 1 {
		return
	}
	// If every block has an earlier predecessor, a path of earlier blocks leads to it, and its dominators are on that path.
	reached := make([]bool, f.NumBlocks())
	reached[f.Entry()] = true
	for _, b := range f.Blocks {
		if !reached[b] {
			f.SetBlocks(f.ReversePostorder())
			return
		}
		for s := range f.Successors(b) {
			reached[s] = true
		}
	}
}

// SetBlocks makes blocks the body, and takes the edges from all other blocks out of the phis.
func (f *Function) SetBlocks(blocks []Block) {
	kept := make([]bool, f.NumBlocks())
	for _, b := range blocks {
		kept[b] = true
	}
	for _, b := range blocks {
		for _, phi := range f.Phis(b) {
			args, n := f.Args(phi), 0
			for i := 0; i < len(args); i += 2 {
				if kept[args[i+1].Block()] {
					n += copy(args[n:], args[i:i+2])
				}
			}
			f.SetArgs(phi, args[:n]...)
		}
	}
	f.Blocks = blocks
	f.Resolve()
}
