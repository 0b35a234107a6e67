package logical

import (
	"slices"

	"github.com/llc-spirv/llcspirv/internal/expand"
	"github.com/llc-spirv/llcspirv/internal/opt"
	"github.com/llc-spirv/llcspirv/internal/shader"
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

// Flatten leaves no pointer or handle that passes from one function to another.
//
// It deletes what no entry point reaches and inlines the functions that take or return one. A private
// global that holds one becomes an alloca of each entry point, into which its users are inlined. Allocas
// are then promoted, which gives unoptimized code the constant bindings that resources need.
func Flatten(m *ir.Module, t *target.Target) error {
	if !slices.ContainsFunc(m.Functions, shader.IsEntryPoint) {
		return m.Errorf(0, `the module has no entry point, and Vulkan cannot link; give a function the attribute "hlsl.shader"="compute", "vertex" or "pixel"`)
	}
	lowerStorageCalls(m)
	if err := flatten(m, t, false); err != nil {
		return err
	}
	// Through bytes in memory, a pointer can still reach another function, which must then know of it.
	keepers := 0
	if slices.ContainsFunc(m.Functions, func(f *ir.Function) bool { return !f.IsDeclaration() && !shader.IsEntryPoint(f) }) {
		for _, f := range m.Functions {
			if keepsAddresses(f) {
				keepers++
			}
		}
	}
	if keepers > 1 {
		return flatten(m, t, true)
	}
	return nil
}

// keepsAddresses reports whether f loads or stores a pointer or handle.
func keepsAddresses(f *ir.Function) bool {
	for v := range f.All() {
		if f.Op(v) == ir.OpLoad && HoldsAddress(f.Module, f.TypeOf(v)) || f.Op(v) == ir.OpStore && HoldsAddress(f.Module, f.TypeOf(f.Arg(v, 0))) {
			return true
		}
	}
	return false
}

func flatten(m *ir.Module, t *target.Target, inlinesKeepers bool) error {
	graph := callGraph{
		m: m, localized: make([]bool, m.NumGlobals()), functions: make([]callState, m.NumGlobals()),
		mixesStages: shader.MixesStages(m), inlinesKeepers: inlinesKeepers,
	}
	for _, g := range m.Variables {
		space := m.Space(g)
		isPrivate := space == target.Function || space == target.Private || g.Constant && space <= target.Constant
		graph.localized[g.Index] = isPrivate && g.Init != 0 && HoldsAddress(m, g.Content)
	}
	for _, md := range m.Named("hlsl.cbs") {
		if g := m.Global(m.Elem(md, 0).Value); g != nil {
			graph.localized[g.Index] = false
		}
	}
	for _, f := range m.Functions {
		if shader.IsEntryPoint(f) {
			if err := graph.walk(f); err != nil {
				return err
			}
		}
	}
	dropBodies(m, func(f *ir.Function) bool { return !graph.functions[f.Index].closed })
	if graph.inlines {
		if err := opt.Inline(m, func(_, callee *ir.Function) bool { return graph.mustInline(callee) }); err != nil {
			return err
		}
		dropBodies(m, graph.mustInline)
	}
	for _, f := range m.Functions {
		if shader.IsEntryPoint(f) && graph.functions[f.Index].needsEntry {
			localize(f, t, graph.localized)
		}
		if f.MayHave(ir.OpAlloca) || graph.inlines && !f.IsDeclaration() {
			opt.Promote(f)
		}
	}
	return nil
}

// dropBodies makes declarations of the functions that are no entry points and are unneeded. Metadata may still name them.
func dropBodies(m *ir.Module, unneeded func(*ir.Function) bool) {
	for _, f := range m.Functions {
		if !f.IsDeclaration() && !shader.IsEntryPoint(f) && unneeded(f) {
			f.ClearBody()
			f.Linkage, f.Metadata = ir.External, nil
		}
	}
}

type callGraph struct {
	m         *ir.Module
	localized []bool      // by the index of a variable
	functions []callState // by the index of a function
	inlines   bool

	mixesStages    bool
	inlinesKeepers bool // see [keepsAddresses]
}

type callState struct {
	open, closed bool
	needsEntry   bool // it, or what it calls, uses something that only an entry point has
}

func (g *callGraph) mustInline(f *ir.Function) bool {
	signature := f.Signature()
	passes := func(t ir.Type) bool { return HoldsAddress(g.m, t) }
	return g.functions[f.Index].needsEntry || shader.IsEntryPoint(f) || passes(signature.Elem) || slices.ContainsFunc(signature.Fields, passes)
}

// walk visits the functions that entry reaches, depth first, and refuses recursion.
func (g *callGraph) walk(entry *ir.Function) error {
	type frame struct {
		f     *ir.Function
		calls []ir.Value // those not followed yet
	}
	var stack []frame
	enter := func(f *ir.Function) {
		if state := &g.functions[f.Index]; !state.open && !state.closed {
			if state.open = true; !shader.IsEntryPoint(f) {
				f.Linkage = ir.Internal // so that the inliner works only on what stays
			}
			stack = append(stack, frame{f, g.scan(f)})
		}
	}
	for enter(entry); len(stack) > 0; {
		top := &stack[len(stack)-1]
		state := &g.functions[top.f.Index]
		if len(top.calls) == 0 {
			state.open, state.closed, stack = false, true, stack[:len(stack)-1]
			continue
		}
		switch callee := top.f.Callee(top.calls[0]); {
		case callee == nil:
			return top.f.Errorf(top.calls[0], "this call goes through a pointer, and Vulkan has no function pointers; switch among direct calls")
		case g.functions[callee.Index].open:
			return top.f.Errorf(top.calls[0], "this call of @%s is recursive, and Vulkan has no recursion; write it as a loop", callee.Name)
		case g.functions[callee.Index].closed:
			state.needsEntry = state.needsEntry || g.functions[callee.Index].needsEntry
			g.inlines, top.calls = g.inlines || g.mustInline(callee), top.calls[1:]
		default:
			enter(callee)
		}
	}
	return nil
}

// scan returns the calls in f of anything but a declaration, and notes whether f itself needs an entry point.
func (g *callGraph) scan(f *ir.Function) (calls []ir.Value) {
	needsEntry := g.inlinesKeepers && keepsAddresses(f)
	for v := range f.All() {
		if callee := f.Callee(v); callee != nil && callee.IsDeclaration() {
			needsEntry = needsEntry || shader.NeedsEntryPoint(f, v, g.mixesStages)
		} else if f.Op(v) == ir.OpCall {
			calls = append(calls, v)
		}
		for _, arg := range f.Args(v) {
			if global := g.m.Global(arg); global != nil && g.localized[global.Index] {
				needsEntry = true
			}
		}
	}
	g.functions[f.Index].needsEntry = needsEntry
	return calls
}

// localize replaces the marked globals that f uses, directly or through their initializers, by allocas.
func localize(f *ir.Function, t *target.Target, marked []bool) {
	m, b := f.Module, ir.NewBuilder(f)
	var globals []*ir.Global
	copies := make(map[ir.Value]ir.Value)
	seen := make(map[ir.Value]bool)
	var find func(c ir.Value)
	find = func(c ir.Value) {
		if !c.IsConst() || !m.Const(c).HoldsGlobal || seen[c] {
			return
		}
		seen[c] = true
		if g := m.Global(c); g != nil && g.Kind == ir.GlobalVariable && marked[g.Index] { // inlining may have declared more functions
			globals = append(globals, g)
		}
		for _, operand := range m.Operands(c) {
			find(operand)
		}
	}
	for v := range f.All() {
		for _, arg := range f.Args(v) {
			find(arg)
		}
	}
	body := f.Insts(f.Entry())
	f.SetInsts(f.Entry(), nil)
	b.Resume(f.Entry())
	for i := 0; i < len(globals); i++ {
		g := globals[i]
		if find(g.Init); !m.IsUndefined(g.Init) {
			b.Store(g.Init, g.Value)
		}
	}
	f.SetInsts(f.Entry(), append(f.Insts(f.Entry()), body...))
	expand.Constants(f, t)

	body = f.Insts(f.Entry())
	f.SetInsts(f.Entry(), nil)
	for _, g := range globals {
		// It keeps its address space, so that its uses keep their types.
		copies[g.Value] = b.Emit(ir.Inst{Op: ir.OpAlloca, Type: m.Const(g.Value).Type, Elem: g.Content, Access: ir.Access{Align: g.Align}}, m.Int(ir.I32, 1))
		f.SetName(copies[g.Value], g.Name)
	}
	f.SetInsts(f.Entry(), append(f.Insts(f.Entry()), body...))
	for v := range f.All() {
		for i, arg := range f.Args(v) {
			if arg.IsConst() && copies[arg] != 0 {
				f.Args(v)[i] = copies[arg]
			}
		}
	}
}
