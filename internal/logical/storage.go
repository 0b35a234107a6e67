package logical

import "github.com/llc-spirv/llcspirv/ir"

// lowerStorageCalls turns the calls that only stand for memory and addresses into plain instructions:
// LLVM's structured allocas and getelementptrs, and the guards with which C++ initializes a static local once.
func lowerStorageCalls(m *ir.Module) {
	var lowerings []func(*ir.Builder, ir.Value) bool // by the callee's index
	for _, f := range m.Functions {
		if lower := storageLowering(f); lower != nil {
			if lowerings == nil {
				lowerings = make([]func(*ir.Builder, ir.Value) bool, m.NumGlobals())
			}
			lowerings[f.Index] = lower
		}
	}
	for _, f := range m.Functions {
		if lowerings == nil || f.IsDeclaration() {
			continue
		}
		b := ir.NewBuilder(f)
		b.Rewrite(func(v ir.Value) bool {
			callee := f.Callee(v)
			return callee != nil && lowerings[callee.Index] != nil && f.Inst(v).Elem == callee.Content && lowerings[callee.Index](b, v)
		})
	}
}

func storageLowering(f *ir.Function) func(*ir.Builder, ir.Value) bool {
	m, result, params := f.Module, f.Signature().Elem, f.Signature().Fields
	takesPointer := len(params) == 1 && m.Kind(params[0]) == ir.PointerKind
	switch {
	case !f.IsDeclaration():
	case f.Intrinsic == "structured.alloca" && len(params) == 0 && m.Kind(result) == ir.PointerKind:
		return lowerStructuredAlloca
	case f.Intrinsic == "structured.gep" && takesPointer && result == params[0]:
		return lowerStructuredGEP
	case f.Name == "__cxa_guard_acquire" && takesPointer && result == ir.I32:
		return func(b *ir.Builder, v ir.Value) bool {
			return b.Become(b.ZExtOrTrunc(b.Not(b.Load(ir.I1, guardOf(b.Func, v))), ir.I32))
		}
	case f.Name == "__cxa_guard_release" && takesPointer && result == ir.Void:
		return func(b *ir.Builder, v ir.Value) bool {
			b.Store(b.Int(ir.I1, 1), guardOf(b.Func, v))
			return true
		}
	}
	return nil
}

// guardOf returns the guard that the call v names. Each invocation has its own, so it needs no lock. Only its
// first byte has a meaning (Itanium C++ ABI, 3.3.3), so it becomes a word, and the device need not have 64-bit integers.
func guardOf(f *ir.Function, v ir.Value) ir.Value {
	m, guard := f.Module, f.CallArgs(v)[0]
	if g := m.Global(guard); g != nil && g.Content == ir.I64 && m.IsZero(g.Init) {
		g.Content, g.Init = ir.I32, m.Zero(ir.I32)
	}
	return guard
}

func lowerStructuredAlloca(b *ir.Builder, v ir.Value) bool {
	t := b.Attrs(b.Func.Inst(v).Attrs).Result.Pointee
	if t == 0 || b.Info(t).Traits&ir.Unsized != 0 {
		return false
	}
	return b.Become(b.Emit(ir.Inst{Op: ir.OpAlloca, Type: b.TypeOf(v), Elem: t}, b.Int(ir.I32, 1)))
}

// lowerStructuredGEP takes the indices of a getelementptr but the first, where those of fields may have any width.
func lowerStructuredGEP(b *ir.Builder, v ir.Value) bool {
	base, args := b.Attrs(b.Func.Inst(v).Attrs).Param(0).Pointee, b.Func.CallArgs(v)
	if base == 0 || b.Info(base).Traits&ir.Unsized != 0 {
		return false
	}
	indices, t := []ir.Value{b.Zero(ir.I32)}, base
	for _, index := range args[1:] {
		info := b.Info(t)
		switch field, fixed := b.Uint(index); {
		case info.Kind == ir.StructKind && fixed && field < info.NumMembers():
			t, index = info.Fields[field], b.Int(ir.I32, int64(field))
		case (info.Kind == ir.ArrayKind || info.Kind == ir.VectorKind) && b.Kind(b.TypeOf(index)) == ir.IntKind:
			t = info.Elem
		default:
			return false
		}
		indices = append(indices, index)
	}
	return b.Become(b.GetElementPtr(base, args[0], indices...))
}
