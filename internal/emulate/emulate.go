// Package emulate rewrites as plain IR what OpenCL's SPIR-V cannot say with one instruction.
//
// [Builtins] serves the calls of Intel's extensions that Khronos's grammar lacks, so that
// their programs run on any driver. [Traps] carries a trap up to the kernel.
package emulate

import (
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/internal/mangle"
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

const friendlyPrefix = "__spirv_"

// An emulation builds the meaning of one call, and returns its result or zero.
type emulation func(b *ir.Builder, args []ir.Value) ir.Value

// Builtins replaces the calls that it has an emulation for. It leaves one with the wrong types for isel to refuse.
func Builtins(m *ir.Module, t *target.Target) {
	var emulations map[*ir.Function]emulation
	for _, f := range m.Functions {
		if !f.IsDeclaration() || f.Intrinsic != "" || t.Vulkan {
			continue
		}
		if e := emulationOf(f); e != nil {
			if emulations == nil {
				emulations = make(map[*ir.Function]emulation)
			}
			emulations[f] = e
		}
	}
	if emulations == nil {
		return
	}
	for _, f := range m.Functions {
		if f.IsDeclaration() {
			continue
		}
		b := ir.NewBuilder(f)
		b.Rewrite(func(v ir.Value) bool {
			e := emulations[f.Callee(v)]
			if e == nil || f.Inst(v).Elem != f.Callee(v).Content {
				return false
			}
			result := e(b, slices.Clone(f.CallArgs(v)))
			return f.TypeOf(v) == ir.Void || b.Become(result)
		})
	}
	isEmulated := func(g *ir.Global) bool { return g != nil && emulations[g.Func] != nil }
	if !isUsed(m, m.ConstantsHolding(func(v ir.Value) bool { return isEmulated(m.Global(v)) })) {
		m.DeleteGlobals(isEmulated) // or their types would count as needed
	}
}

func isUsed(m *ir.Module, constants ir.ConstantSet) bool {
	for _, f := range m.Functions {
		for v := range f.All() {
			if slices.ContainsFunc(f.Args(v), constants.Has) {
				return true
			}
		}
	}
	return slices.ContainsFunc(slices.Concat(m.Variables, m.Aliases), func(g *ir.Global) bool { return constants.Has(g.Init) })
}

func emulationOf(f *ir.Function) emulation {
	m, signature := f.Module, f.Signature()
	isBFloat := func(t ir.Type) bool { return m.Scalar(t) == ir.BFloat }
	onBFloat := isBFloat(signature.Elem) || slices.ContainsFunc(signature.Fields, isBFloat)
	if !onBFloat && !strings.Contains(f.Name, "INTEL") {
		return nil
	}
	name := mangle.Name(f.Name)
	switch op, isFriendly := strings.CutPrefix(name, friendlyPrefix); {
	case !isFriendly && name == f.Name: // C's own function
		return nil
	case isFriendly && strings.HasPrefix(op, "PredicatedLoadINTEL"):
		return predicatedLoad(m, signature)
	case isFriendly && strings.HasPrefix(op, "PredicatedStoreINTEL"):
		return predicatedStore(m, signature)
	case isFriendly && op == "CooperativeMatrixPrefetchINTEL" && signature.Elem == ir.Void:
		return func(*ir.Builder, []ir.Value) ir.Value { return 0 } // a hint
	case !onBFloat:
		return nil
	case isFriendly && strings.HasPrefix(op, "Atomic"):
		return bfloatAtomic(m, op, signature)
	}
	return bfloatFunction(f, name)
}

func isPointer(m *ir.Module, t ir.Type) bool { return m.Kind(t) == ir.PointerKind }
