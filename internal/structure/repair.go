package structure

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// A repairer mends the uses that their definitions no longer dominate. The paths that
// avoid the definition are never taken, so its latest value is the right one.
type repairer struct {
	*builder
	dom    ir.Dominators
	home   []ir.Block            // by value; zero for a parameter or a new variable
	spills map[ir.Value]ir.Value // the variable of each value that has one
	copies map[ir.Value]localCopy
}

// A localCopy stands for a value in the rest of one block.
type localCopy struct {
	block ir.Block
	value ir.Value
}

func repair(b *builder) {
	f := b.Func
	r := &repairer{builder: b, dom: f.Dominators(f.Predecessors()), home: make([]ir.Block, f.NumValues()),
		spills: map[ir.Value]ir.Value{}, copies: map[ir.Value]localCopy{}}
	for _, block := range f.Blocks {
		for _, v := range f.Insts(block) {
			r.home[v] = block
		}
	}
	b.Rewrite(r.mendOperands)
	for _, block := range f.Blocks {
		for _, phi := range f.Phis(block) {
			r.mendIncoming(phi)
		}
	}
	if len(r.spills) > 0 {
		r.storeSpills()
	}
}

func (r *repairer) reaches(v ir.Value, block ir.Block) bool {
	return int(v) >= len(r.home) || r.home[v] == 0 || r.dom.Dominates(r.home[v], block)
}

func (r *repairer) mendOperands(v ir.Value) (deleted bool) {
	f := r.Func
	switch op := f.Op(v); {
	case op.IsDebug():
		return !r.reaches(f.Arg(v, 0), r.Block())
	case op != ir.OpPhi:
		for i := range f.Args(v) {
			operand := r.fetch(f.Arg(v, i))
			f.Args(v)[i] = operand
		}
	}
	return false
}

func (r *repairer) mendIncoming(phi ir.Value) {
	f := r.Func
	r.Origin = phi
	for i := 0; i < len(f.Args(phi)); i += 2 {
		r.beforeTerminator(f.Arg(phi, i+1).Block(), func() {
			operand := r.fetch(f.Arg(phi, i))
			f.Args(phi)[i] = operand
		})
	}
}

// isOpaque reports whether v is a pointer or a handle, which Vulkan lets into no phi and no variable.
func isOpaque(f *ir.Function, v ir.Value) bool {
	info := f.Module.Info(f.TypeOf(v))
	return info.Kind == ir.PointerKind || info.Kind == ir.TargetKind && info.Name != "spirv.Type" // an inline type is data
}

// here returns v, or a copy of it, if the current block can use that. Otherwise it returns zero.
func (r *repairer) here(v ir.Value) ir.Value {
	if r.reaches(v, r.Block()) {
		return v
	}
	if c := r.copies[v]; c.block == r.Block() {
		return c.value
	}
	return 0
}

// fetch makes v available in the current block. It loads a plain value from a variable,
// and computes an opaque one again, its operands first.
func (r *repairer) fetch(wanted ir.Value) ir.Value {
	if v := r.here(wanted); v != 0 {
		return v
	}
	f := r.Func
	for stack := []ir.Value{wanted}; len(stack) > 0; {
		v := stack[len(stack)-1]
		if !isOpaque(f, v) {
			r.copies[v] = localCopy{r.Block(), r.Load(f.TypeOf(v), r.variableIn(r.spills, v))}
			stack = stack[:len(stack)-1]
			continue
		}
		args := slices.Clone(f.Args(v))
		for i, arg := range args {
			args[i] = r.here(arg)
		}
		if missing := slices.Index(args, 0); missing >= 0 {
			stack = append(stack, f.Arg(v, missing))
			continue
		}
		r.copies[v] = localCopy{r.Block(), r.Emit(*f.Inst(v), args...)}
		f.Attach(r.copies[v].value, f.Attachments(v)...)
		stack = stack[:len(stack)-1]
	}
	return r.here(wanted)
}

// storeSpills stores each value that has a variable as soon after its definition as may be.
func (r *repairer) storeSpills() {
	var unstored []ir.Value
	r.Rewrite(func(v ir.Value) bool {
		if r.Func.Op(v) != ir.OpPhi {
			for _, spilled := range unstored {
				r.Store(spilled, r.spills[spilled])
			}
			unstored = unstored[:0]
		}
		if r.spills[v] != 0 {
			unstored = append(unstored, v)
		}
		return false
	})
}
