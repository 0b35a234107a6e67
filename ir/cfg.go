package ir

import "slices"

// Predecessors lists the edges that enter each block of a function, as it was when the list was made.
type Predecessors struct {
	start []uint32 // by block: where its list starts
	from  []Block
}

// Predecessors finds the predecessors of every block.
func (f *Function) Predecessors() (p Predecessors) {
	p.Find(f)
	return p
}

// Find makes p the predecessors of the blocks of f, in the memory that p had.
func (p *Predecessors) Find(f *Function) {
	start := zeroed(p.start, f.NumBlocks()+2)
	for _, b := range f.Blocks {
		for s := range f.Successors(b) {
			start[s+2]++
		}
	}
	for i := 1; i < len(start); i++ {
		start[i] += start[i-1]
	}
	from := zeroed(p.from, int(start[len(start)-1]))
	for _, b := range f.Blocks {
		for s := range f.Successors(b) {
			from[start[s+1]] = b
			start[s+1]++
		}
	}
	*p = Predecessors{start, from}
}

// zeroed returns n zeros, in the memory of s if that is large enough.
func zeroed[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, max(n, 2*cap(s)))
	}
	clear(s[:n])
	return s[:n]
}

// Of returns the source of each edge that enters b, in the order of the blocks. A block may come more than once.
func (p Predecessors) Of(b Block) []Block { return p.from[p.start[b]:p.start[b+1]:p.start[b+1]] }

// A search is the memory of a depth-first walk.
type search struct {
	seen  []bool
	stack []searchFrame
}

type searchFrame struct {
	block Block
	left  uint32 // operands of its terminator not looked at yet
}

// depthFirst walks the blocks that the entry reaches, without recursion. It takes
// the last successor first, so that the reverse postorder has the first one first.
func (s *search) depthFirst(f *Function, enter func(b, parent Block), leave func(b Block)) {
	s.seen, s.stack = zeroed(s.seen, f.NumBlocks()), slices.Grow(s.stack, len(f.Blocks))
	seen, stack := s.seen, s.stack
	push := func(b, parent Block) {
		seen[b] = true
		enter(b, parent)
		stack = append(stack, searchFrame{b, f.insts[f.Terminator(b)].numArgs})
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
	new(search).depthFirst(f, func(_, _ Block) {}, func(b Block) { order = append(order, b) })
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
			f.setBlocks(f.ReversePostorder())
			return
		}
		for s := range f.Successors(b) {
			reached[s] = true
		}
	}
}

// setBlocks makes blocks the body, and takes the edges from all other blocks out of the phis.
func (f *Function) setBlocks(blocks []Block) {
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
