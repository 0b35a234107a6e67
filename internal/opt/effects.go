package opt

import "github.com/llc-spirv/llcspirv/ir"

// An effect says what an instruction does besides giving its result.
type effect uint8

const (
	pure   effect = iota // its result depends on its operands alone
	reads                // its result depends on memory too
	stays                // it writes no memory, but cannot be deleted or reused
	writes               // it may write memory, or order the accesses around it
)

func effectOf(f *ir.Function, v ir.Value) effect {
	switch inst := f.Inst(v); inst.Op {
	case ir.OpLoad:
		if isPlain(inst) {
			return reads
		}
		return writes
	case ir.OpStore, ir.OpCmpXchg, ir.OpAtomicRMW, ir.OpFence:
		return writes
	case ir.OpCall:
		return callEffect(f, v)
	case ir.OpRet, ir.OpBr, ir.OpCondBr, ir.OpSwitch, ir.OpUnreachable, ir.OpDbgDeclare, ir.OpDbgValue:
		return stays
	}
	return pure
}

// isPlain reports whether a load or store is neither volatile nor atomic.
func isPlain(inst *ir.Inst) bool {
	return inst.Flags&ir.Volatile == 0 && inst.Access.Order == ir.NotAtomic
}

// callFlags returns the function attributes of a call together with those of its callee.
func callFlags(f *ir.Function, call ir.Value) ir.AttrFlags {
	flags := f.Module.Attrs(f.Inst(call).Attrs).Func.Flags
	if callee := f.Callee(call); callee != nil {
		flags |= callee.Attributes().Func.Flags
	}
	return flags
}

func intrinsicOf(f *ir.Function, v ir.Value) string {
	if callee := f.Callee(v); callee != nil {
		return callee.Intrinsic
	}
	return ""
}

func callEffect(f *ir.Function, call ir.Value) effect {
	intrinsic := intrinsicOf(f, call)
	switch intrinsic {
	case "abs", "smin", "smax", "umin", "umax", "ctpop", "ctlz", "cttz", "bswap", "bitreverse", "fshl", "fshr",
		"fabs", "copysign", "fma", "fmuladd", "sqrt", "floor", "ceil", "trunc", "minnum", "maxnum", "expect":
		return pure // even where the declaration does not say so
	case "assume", "experimental.noalias.scope.decl",
		"experimental.convergence.entry", "experimental.convergence.anchor", "experimental.convergence.loop":
		return stays
	}
	flags := callFlags(f, call)
	switch {
	case flags&(ir.ReadNone|ir.ReadOnly) == 0:
		return writes
	case flags&ir.WillReturn == 0 || f.Inst(call).Type == ir.Token:
		return stays
	case flags&ir.ReadNone == 0:
		return reads
	}
	for _, arg := range f.CallArgs(call) {
		if intrinsic == "" && f.Module.Kind(f.TypeOf(arg)) == ir.PointerKind {
			return reads // the attribute does not cover the copy that byval makes
		}
	}
	return pure
}

// isDecorated reports whether v has SPIR-V decorations, which can change its meaning: a rounding mode, for one.
func isDecorated(f *ir.Function, v ir.Value) bool {
	return f.Attachments(v).Find("spirv.Decorations") != 0
}

// isInterposable reports whether linking may replace the definition of g by a different one.
func isInterposable(g *ir.Global) bool {
	return g.Linkage == ir.WeakAny || g.Linkage == ir.LinkOnce || g.Linkage == ir.Common
}
