package expand

import (
	"slices"

	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

// Locals makes each kernel write the initializers of the local variables
// that it can reach, since OpenCL's drivers ignore those of the Workgroup storage class.
func Locals(m *ir.Module, t *target.Target) error {
	isInitialized := func(g *ir.Global) bool {
		return g != nil && g.Func == nil && g.Init != 0 && m.Space(g) == target.Local && !m.IsUndefined(g.Init) &&
			m.SizeOf(g.Content) > 0 && m.Info(g.Content).Traits&ir.HoldsTarget == 0
	}
	if t.Vulkan || !slices.ContainsFunc(m.Variables, isInitialized) {
		return nil
	}
	named, fillers := namedConstants(m), make(map[*ir.Global]*ir.Function)
	called, seenBy := calledFunctions(m), make([]*ir.Function, m.NumConsts())
	for _, kernel := range slices.Clone(m.Functions) {
		if kernel.CallConv != ir.CallSPIRKernel || kernel.IsDeclaration() {
			continue
		}
		var calls []*ir.Function
		for pending := []ir.Value{kernel.Value}; len(pending) > 0; pending = pending[1:] {
			if v := pending[0]; seenBy[v.Index()] != kernel {
				seenBy[v.Index()], pending = kernel, append(pending, named[v]...)
				if g := m.Global(v); isInitialized(g) {
					if fillers[g] == nil {
						fillers[g] = newFiller(m, g)
					}
					calls = append(calls, fillers[g])
				}
			}
		}
		if calls == nil {
			continue
		}
		if called[kernel.Index] {
			return kernel.Errorf(0, "this kernel is also called, so it cannot set up the local variables that have initializers; "+
				"make those undef, or call a function that is no kernel")
		}
		atStart(kernel, func(b *ir.Builder) {
			for _, filler := range calls {
				b.Call(filler)
			}
			b.Call(m.Intrinsic("spv.group.memory.barrier.with.group.sync", m.FuncType(ir.Void)))
		})
	}
	return nil
}

// namedConstants returns the addresses, and the constants that hold some, in each constant, initializer and function.
func namedConstants(m *ir.Module) map[ir.Value][]ir.Value {
	named := make(map[ir.Value][]ir.Value)
	add := func(user ir.Value, operands ...ir.Value) {
		for _, v := range operands {
			if v.IsConst() && m.Const(v).HoldsGlobal {
				named[user] = append(named[user], v)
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
	return named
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
