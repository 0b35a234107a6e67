package ir

import "slices"

// If runs what then builds only where condition holds, and goes on after it. The branch may end in a terminator of its own.
func (b *Builder) If(condition Value, then func()) {
	taken, after := b.NewNamedBlock("then"), b.NewNamedBlock("endif")
	b.CondBr(condition, taken, after)
	b.Start(taken)
	then()
	b.fallTo(after)
	b.Start(after)
}

// IfElse runs one of two branches and returns the value that it gave.
// A branch returns zero if it ends in a terminator of its own, and both do if there is no value.
func (b *Builder) IfElse(condition Value, then, otherwise func() Value) Value {
	blocks, after := [...]Block{b.NewNamedBlock("then"), b.NewNamedBlock("else")}, b.NewNamedBlock("endif")
	b.CondBr(condition, blocks[0], blocks[1])
	var t Type
	var incoming []Value
	for i, branch := range [...]func() Value{then, otherwise} {
		b.Start(blocks[i])
		if v := branch(); b.fallTo(after) {
			if incoming = append(incoming, v, b.block.Value()); v != 0 {
				t = b.TypeOf(v)
			}
		}
	}
	if b.Start(after); t == 0 {
		return 0
	}
	return b.Emit(Inst{Op: OpPhi, Type: t}, incoming...)
}

// While builds a loop over variables that start as initial. For as long as condition
// holds for them, body returns their next values. While returns their last ones.
func (b *Builder) While(initial []Value, condition func(vars []Value) Value, body func(vars []Value) []Value) []Value {
	before, header, inside, after := b.block, b.NewNamedBlock("loop"), b.NewNamedBlock("body"), b.NewNamedBlock("endloop")
	b.Br(header)
	b.Start(header)
	vars := make([]Value, len(initial))
	for i, v := range initial {
		vars[i] = b.Emit(Inst{Op: OpPhi, Type: b.TypeOf(v)}, v, before.Value())
	}
	b.CondBr(condition(slices.Clone(vars)), inside, after)
	b.Start(inside)
	switch next := body(slices.Clone(vars)); {
	case !b.fallTo(header):
	case len(next) != len(vars):
		b.Fail("the body of a loop must return one value for each of its variables")
	default:
		for i, phi := range vars {
			b.AddIncoming(phi, next[i], b.block)
		}
	}
	b.Start(after)
	return vars
}

// For is like [Builder.While] for a loop that counts i up from start for as long as it is less than end, both signed.
func (b *Builder) For(start, end Value, initial []Value, body func(i Value, vars []Value) []Value) []Value {
	inRange := func(vars []Value) Value { return b.ICmp(IntSLT, vars[0], end) }
	return b.While(append([]Value{start}, initial...), inRange, func(vars []Value) []Value {
		i := vars[0]
		next := body(i, vars[1:])
		if b.isTerminated() {
			return nil
		}
		return append([]Value{b.Add(i, b.Int(b.TypeOf(i), 1))}, next...)
	})[1:]
}

// fallTo ends the block with a branch, unless it has ended already, and reports whether it did.
func (b *Builder) fallTo(target Block) bool { return !b.isTerminated() && b.Br(target) != 0 }

func (b *Builder) isTerminated() bool {
	f := b.Func
	return len(f.Insts(b.block)) > 0 && f.Op(f.Terminator(b.block)).IsTerminator()
}
