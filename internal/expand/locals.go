package expand

import (
	"slices"

	"github.com/llc-spirv/llcspirv/internal/reach"
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

// Locals makes each kernel write the initializers of the local variables
// that it can reach, since OpenCL's drivers ignore those of the Workgroup storage class.
func Locals(m *ir.Module, t *target.Target) error {
	isInitialized := func(g *ir.Global) bool {
		return g.Init != 0 && m.Space(g) == target.Local && !m.IsUndefined(g.Init) &&
			m.SizeOf(g.Content) > 0 && m.Info(g.Content).Traits&ir.HoldsTarget == 0
	}
	if t.Vulkan || !slices.ContainsFunc(m.Variables, isInitialized) {
		return nil
	}
	var kernels, locals []ir.Value
	for _, f := range m.Functions {
		if f.CallConv == ir.CallSPIRKernel && !f.IsDeclaration() {
			kernels = append(kernels, f.Value)
		}
	}
	place := make(map[ir.Value]int)
	for i, g := range m.Variables {
		if isInitialized(g) {
			locals, place[g.Value] = append(locals, g.Value), i
		}
	}
	reached, called, fillers := addressUses(m).Reached(kernels, locals), calledFunctions(m), make(map[ir.Value]*ir.Function)
	for _, address := range kernels {
		kernel, own := m.Global(address).Func, reached[address]
		if own == nil {
			continue
		}
		if called[kernel.Index] {
			return kernel.Errorf(0, "this kernel is also called, so it cannot set up the local variables that have initializers; "+
				"make those undef, or call a function that is no kernel")
		}
		// Constants have no stable order, and so neither has what the graph gives.
		slices.SortFunc(own, func(a, b ir.Value) int { return place[a] - place[b] })
		atStart(kernel, func(b *ir.Builder) {
			for _, local := range own {
				if fillers[local] == nil {
					fillers[local] = newFiller(m, m.Global(local))
				}
				b.Call(fillers[local])
			}
			b.Call(m.Intrinsic("spv.group.memory.barrier.with.group.sync", m.FuncType(ir.Void)))
		})
	}
	return nil
}

// addressUses records the addresses, and the constants that hold some, in each constant, initializer and function.
func addressUses(m *ir.Module) *reach.Graph[ir.Value] {
	uses := new(reach.Graph[ir.Value])
	add := func(user ir.Value, operands ...ir.Value) {
		for _, v := range operands {
			if v.IsConst() && m.Const(v).HoldsGlobal {
				uses.Add(user, v)
			}
		}
	}
	for i := 1; i < m.NumConsts(); i++ {
		add(ir.ConstAt(i), m.Operands(ir.ConstAt(i))...)
	}
	for _, g := range m.Variables {
		add(g.Value, g.Init)
	}
	for _, f := range m.Functions {
		for v := range f.All() {
			if !f.Op(v).IsDebug() {
				add(f.Value, f.Args(v)...)
			}
		}
	}
	return uses
}

// calledFunctions marks, by [ir.Global.Index], the functions that are called by name.
func calledFunctions(m *ir.Module) []bool {
	called := make([]bool, m.NumGlobals())
	for _, f := range m.Functions {
		for v := range f.All() {
			if callee := f.Callee(v); callee != nil {
				called[callee.Index] = true
			}
		}
	}
	return called
}

// newFiller returns a function in which the work-items of a group share the copying of g's initializer.
func newFiller(m *ir.Module, g *ir.Global) *ir.Function {
	f := m.NewFunction("", m.FuncType(ir.Void))
	f.Linkage, f.CallConv = ir.Private, ir.CallSPIRFunc
	b, size := ir.NewBuilder(f), m.SizeOf(g.Content)
	align := min(m.AlignOr(g.Align, g.Content), ir.AlignOf(size), ir.AlignOf(4))
	word, index := m.IntType(8*int(align.Bytes())), m.IndexType(m.Const(g.Value).Type)
	query := func(name string, dimension int64) ir.Value {
		return b.Call(m.Intrinsic(name, m.FuncType(index, ir.I32), index), b.Int(ir.I32, dimension))
	}
	first, step := query("spv.thread.id.in.group", 0), query("spv.workgroup.size", 0)
	for dimension := int64(1); dimension < 3; dimension++ {
		first = b.Add(first, b.Mul(query("spv.thread.id.in.group", dimension), step))
		step = b.Mul(step, query("spv.workgroup.size", dimension))
	}
	b.While([]ir.Value{first}, func(i []ir.Value) ir.Value {
		return b.ICmp(ir.IntULT, i[0], b.FromBits(index, size/align.Bytes()))
	}, func(i []ir.Value) []ir.Value {
		value, access := b.Zero(word), ir.Access{Align: align}
		if !m.IsZero(g.Init) {
			source := m.NewVariable("", target.Constant, g.Content)
			source.Linkage, source.Constant, source.Init, source.Align = ir.Private, true, g.Init, g.Align
			value = b.LoadWith(access, word, b.GetElementPtr(word, source.Value, i[0]))
		}
		b.StoreWith(access, value, b.GetElementPtr(word, g.Value, i[0]))
		return []ir.Value{b.Add(i[0], step)}
	})
	b.RetVoid()
	return f
}

// atStart lets build put straight-line code before all that f does.
func atStart(f *ir.Function, build func(*ir.Builder)) {
	entry, b := f.Insts(f.Entry()), ir.NewBuilder(f)
	f.SetInsts(f.Entry(), nil)
	b.Resume(f.Entry())
	build(b)
	f.SetInsts(f.Entry(), append(f.Insts(f.Entry()), entry...))
}
