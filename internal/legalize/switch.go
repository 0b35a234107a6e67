package legalize

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// switchOn builds a switch with the same edges, so that no phi has to change.
func (l *lowerer) switchOn(inst ir.Inst, args []value) value {
	x := l.integer(args[0])
	if len(x.limbs) == 1 {
		for i := 0; i < len(args) && x.bits == 1; i += 2 {
			args[i] = l.whole(l.convert(args[i].parts[0], ir.I32, false))
		}
		return l.unchanged(inst, args)
	}
	// A wide integer gives way to the number of the case that it equals.
	selector := l.Zero(ir.I32)
	for i := 2; i < len(args); i += 2 {
		number := l.like(selector, i/2)
		selector = l.choose(l.compare(ir.IntEQ, x, l.integer(args[i])), number, selector)
		args[i] = l.whole(number)
		l.spend(0)
	}
	args[0] = l.whole(selector)
	return l.unchanged(inst, args)
}

func isHugeSwitch(f *ir.Function, v ir.Value) bool {
	return f.Op(v) == ir.OpSwitch && len(f.Args(v)) > 2+2*maxSwitchCases
}

// splitHugeSwitches turns each switch with too many cases into a chain, where each one's default is the next.
func splitHugeSwitches(f *ir.Function) {
	blocks := make([]ir.Block, 0, len(f.Blocks))
	for _, b := range f.Blocks {
		blocks = append(blocks, b)
		if isHugeSwitch(f, f.Terminator(b)) {
			blocks = append(blocks, splitSwitch(f, b)...)
		}
	}
	f.Blocks = blocks
}

// splitSwitch splits the switch that ends b, and returns the blocks that it adds.
func splitSwitch(f *ir.Function, b ir.Block) []ir.Block {
	original := f.Terminator(b)
	args := slices.Clone(f.Args(original))
	groups := slices.Collect(slices.Chunk(args[2:], 2*maxSwitchCases))
	chain := []ir.Block{b}
	for range groups[1:] {
		chain = append(chain, f.NewBlock())
	}
	f.SetInsts(b, f.Insts(b)[:len(f.Insts(b))-1])

	builder := ir.NewBuilder(f)
	builder.Origin = original
	sources := make(map[ir.Block][]ir.Block) // by target: where each edge into it starts now
	for i, cases := range groups {
		otherwise := args[1]
		if i+1 < len(chain) {
			otherwise = chain[i+1].Value()
		}
		builder.Resume(chain[i])
		builder.Emit(*f.Inst(original), slices.Concat([]ir.Value{args[0], otherwise}, cases)...)
		for target := range f.Successors(chain[i]) {
			sources[target] = append(sources[target], chain[i])
		}
	}
	for target, from := range sources {
		for _, phi := range f.Phis(target) {
			incoming, left := f.Args(phi), from
			for i, arg := range incoming {
				if arg == b.Value() {
					incoming[i], left = left[0].Value(), left[1:]
				}
			}
		}
	}
	return chain[1:]
}
