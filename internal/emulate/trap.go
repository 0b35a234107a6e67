package emulate

import (
	"slices"

	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// Traps makes a trap end its work-item. SPIR-V can only return, so each called function that may
// trap gives its body to one that also returns whether it did, and its callers then trap in turn.
// The traps that are left are in kernels and in what other modules or pointers call.
func Traps(m *ir.Module, t *target.Target) error {
	if !t.Vulkan && t.Prefers(spirv.SPV_KHR_abort) || !slices.ContainsFunc(m.Functions, isTrap) {
		return nil
	}
	trapping, isCalled := trappingFunctions(m)
	reporters := make(map[*ir.Function]*ir.Function)
	for _, f := range trapping {
		if isCalled[f] {
			reporters[f] = splitReporter(f)
		}
	}
	for _, f := range trapping {
		trapAfterCalls(f, reporters)
		if reporter := reporters[f]; reporter != nil {
			trapAfterCalls(reporter, reporters)
			report(reporter)
			if t.Vulkan { // nothing else can call it
				f.ClearBody()
				f.Linkage, f.Metadata = ir.External, nil
			}
		}
	}
	return nil
}

func isTrap(f *ir.Function) bool {
	return f != nil && (f.Intrinsic == "trap" || f.Intrinsic == "ubsantrap" || f.Intrinsic == "looptrap") && f.Signature().Elem == ir.Void
}

// directCallee returns the function that v calls by name and with its own type, or nil.
func directCallee(f *ir.Function, v ir.Value) *ir.Function {
	if callee := f.Callee(v); callee != nil && callee.Content == f.Inst(v).Elem {
		return callee
	}
	return nil
}

// trappingFunctions returns the functions from which calls lead to a trap.
func trappingFunctions(m *ir.Module) (trapping []*ir.Function, isCalled map[*ir.Function]bool) {
	callers := make(map[*ir.Function][]*ir.Function)
	var reached []*ir.Function
	for _, f := range m.Functions {
		if isTrap(f) {
			reached = append(reached, f)
		}
		for v := range f.All() {
			if callee := directCallee(f, v); callee != nil {
				callers[callee] = append(callers[callee], f)
			}
		}
	}
	traps, isCalled := len(reached), make(map[*ir.Function]bool)
	for i := 0; i < len(reached); i++ {
		for _, caller := range callers[reached[i]] {
			if _, seen := isCalled[caller]; !seen {
				reached, isCalled[caller] = append(reached, caller), callers[caller] != nil
			}
		}
	}
	return reached[traps:], isCalled
}

// splitReporter moves the body of f to a new function, whose result starts with a flag. It leaves f a call of itself.
func splitReporter(f *ir.Function) *ir.Function {
	m, signature := f.Module, f.Signature()
	result := ir.I1
	if signature.Elem != ir.Void {
		result = m.StructType(ir.I1, signature.Elem)
	}
	reporter := m.NewFunction(f.Name+".trapping", m.FuncType(result, signature.Fields...))
	global := reporter.Global
	*reporter = *f
	reporter.Global, reporter.CallConv, global.Linkage = global, ir.CallSPIRFunc, ir.Internal
	attrs := *f.Attributes()
	attrs.Result = ir.AttrSet{}
	global.Attrs, global.Pos = m.AddAttrs(&attrs), f.Pos
	if i := slices.IndexFunc(f.Metadata, func(a ir.Attachment) bool { return a.Kind == "dbg" }); i >= 0 {
		global.Metadata, f.Metadata = ir.Attachments{f.Metadata[i]}, slices.Delete(slices.Clone(f.Metadata), i, i+1)
	}

	f.ClearBody()
	b, args := ir.NewBuilder(f), make([]ir.Value, f.NumParams())
	for i := range args {
		args[i] = b.Param(i)
	}
	if v := b.Call(f, args...); signature.Elem == ir.Void {
		b.RetVoid()
	} else {
		b.Ret(v)
	}
	return reporter
}

// trapAfterCalls makes f call the reporters, and trap where they say so.
func trapAfterCalls(f *ir.Function, reporters map[*ir.Function]*ir.Function) {
	b := ir.NewBuilder(f)
	b.Rewrite(func(v ir.Value) bool {
		reporter := reporters[directCallee(f, v)]
		if reporter == nil {
			return false
		}
		token := f.Inst(v).Flags & ir.HasToken
		outcome := b.WithFlags(b.Call(reporter, slices.Clone(f.Args(v)[1:])...), token)
		trapped := outcome
		if f.TypeOf(v) != ir.Void {
			trapped = b.ExtractValue(outcome, 0)
			b.Become(b.ExtractValue(outcome, 1))
		}
		b.If(trapped, func() { b.CallIntrinsic("trap", ir.Void) })
		return true
	})
}

// report makes each return and each trap of f give the flag.
func report(f *ir.Function) {
	b, result := ir.NewBuilder(f), f.Signature().Elem
	outcome := func(trapped bool) ir.Value {
		if result == ir.I1 {
			return b.Bool(trapped)
		}
		return b.InsertValue(b.Poison(result), b.Bool(trapped), 0)
	}
	b.Rewrite(func(v ir.Value) bool {
		switch {
		case isTrap(f.Callee(v)):
			b.Ret(outcome(true))
			b.Start(b.NewBlock())
		case f.Op(v) != ir.OpRet:
			return false
		case result == ir.I1:
			b.Ret(outcome(false))
		default:
			b.Ret(b.InsertValue(outcome(false), f.Arg(v, 0), 1))
		}
		return true
	})
	f.OrderBlocks() // what followed a trap is unreachable
}
