package logical

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// A choice is one way in which the arguments of a call that binds a resource can turn out.
type choice [5]ir.Value

// numbersOf returns the range of the arguments that must be constants, if the intrinsic binds a resource.
func numbersOf(intrinsic string) (first, end int) {
	switch intrinsic {
	case bindExplicitly, bindImplicitly:
		return 0, 3
	case countExplicitly, countImplicitly:
		return 1, 3
	}
	return 0, 0
}

// splitBindings turns a choice among bindings into a choice among handles. An optimizer makes one when it merges two calls.
func (l *legalizer) splitBindings() {
	f := l.f
	isOpen := func(v ir.Value) bool {
		first, end := numbersOf(l.intrinsic(v))
		return end > 0 && end <= len(f.CallArgs(v)) && len(f.CallArgs(v)) <= len(choice{}) && slices.ContainsFunc(f.CallArgs(v)[first:end], ir.Value.IsLocal)
	}
	var positions []position
	choices := make(map[ir.Value][]choice)
	for v := range f.All() {
		if isOpen(v) {
			if l.site.at = v; positions == nil {
				positions = positionsIn(f)
			}
			choices[v] = l.choicesOf(v, positions)
		}
	}
	if len(choices) == 0 {
		return
	}
	b := ir.NewBuilder(f)
	b.Rewrite(func(v ir.Value) bool { return choices[v] != nil && b.Become(l.chooseHandle(b, v, choices[v])) })
}

// chooseHandle calls the intrinsic of v for each choice, and selects the result for the numbers that v has at run time.
func (l *legalizer) chooseHandle(b *ir.Builder, v ir.Value, choices []choice) (handle ir.Value) {
	f := l.f
	first, end := numbersOf(l.intrinsic(v))
	for _, c := range choices {
		args, chosen := slices.Clone(f.CallArgs(v)), l.m.Int(ir.I1, 1)
		for i, arg := range args {
			if first <= i && i < end && arg.IsLocal() {
				chosen = b.And(chosen, b.ICmp(ir.IntEQ, arg, c[i]))
			}
			if c[i].IsConst() {
				args[i] = c[i]
			}
		}
		if candidate := b.Call(f.Callee(v), args...); handle == 0 {
			handle = candidate
		} else {
			handle = b.Select(chosen, candidate, handle)
		}
	}
	return handle
}

// A position is the block of an instruction, and its number in an order where it follows all that dominate it.
type position struct {
	block ir.Block
	order int
}

func positionsIn(f *ir.Function) []position {
	positions, n := make([]position, f.NumValues()), 0
	for _, block := range f.Blocks {
		for _, v := range f.Insts(block) {
			n++
			positions[v] = position{block, n}
		}
	}
	return positions
}

// choicesOf follows the numbers and the name of the call v back through phis and selects, all at once,
// so that no set is paired with another's binding. The latest goes first, which keeps them in one iteration of any loop.
func (l *legalizer) choicesOf(v ir.Value, positions []position) (choices []choice) {
	const name = 4
	var start choice
	first, end := numbersOf(l.intrinsic(v))
	copy(start[first:], l.f.CallArgs(v)[first:end])
	if len(l.f.CallArgs(v)) > name {
		start[name] = l.f.CallArgs(v)[name]
	}
	seen, work := map[choice]bool{start: true}, []choice{start}
	for ; len(work) > 0; work = work[1:] {
		l.step()
		c, latest := work[0], ir.Value(0)
		for _, x := range c[first:end] {
			if x.IsLocal() && (latest == 0 || positions[x].order > positions[latest].order) {
				latest = x
			}
		}
		if latest == 0 {
			if !slices.ContainsFunc(c[first:end], l.m.IsUndefined) {
				choices = append(choices, c)
			}
			continue
		}
		for _, next := range l.alternatives(c, latest, positions) {
			if !seen[next] {
				seen[next], work = true, append(work, next)
			}
		}
	}
	return choices
}

// alternatives returns what c becomes for each edge of the phi x, or for each side of the condition that x depends on.
func (l *legalizer) alternatives(c choice, x ir.Value, positions []position) (all []choice) {
	f := l.f
	with := func(replace func(ir.Value) ir.Value) {
		next := c
		for i, y := range c {
			if y.IsLocal() {
				next[i] = replace(y)
			}
		}
		all = append(all, next)
	}
	switch op := f.Op(x); {
	case op == ir.OpPhi:
		for i := 1; i < len(f.Args(x)); i += 2 {
			with(func(y ir.Value) ir.Value {
				if f.Op(y) != ir.OpPhi || positions[y].block != positions[x].block {
					return y
				}
				return f.Arg(y, slices.Index(f.Args(y), f.Arg(x, i))-1)
			})
		}
	case op == ir.OpSelect || op == ir.OpZExt && f.TypeOf(f.Arg(x, 0)) == ir.I1:
		for bit := range 2 {
			with(func(y ir.Value) ir.Value {
				switch {
				case f.Op(y) == ir.OpSelect && f.Arg(y, 0) == f.Arg(x, 0):
					return f.Arg(y, 2-bit)
				case f.Op(y) == ir.OpZExt && f.Arg(y, 0) == f.Arg(x, 0):
					return l.m.Int(f.TypeOf(y), int64(bit))
				}
				return y
			})
		}
	default:
		l.fail("the set, binding and array size of a resource must be constants, or a phi or select of constants; index an array of resources instead")
	}
	return all
}
