package emulate

import (
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/internal/mangle"
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/spirv/opencl"
)

// This file holds SPV_INTEL_bfloat16_arithmetic and SPV_INTEL_16bit_atomics.

// bfloatFunction calls the same built-in on a type that it has: float if it computes, and i16 if it only moves bits.
func bfloatFunction(f *ir.Function, name string) emulation {
	m, signature := f.Module, f.Signature()
	name, _, _ = strings.Cut(name, "_R") // the result's type, which changes
	standIn := standInFor(name)
	if standIn == 0 || signature.Variadic {
		return nil
	}
	if result := signature.Elem; stdName(name) == "fma" && slices.Equal(signature.Fields, []ir.Type{result, result, result}) {
		// Through float the sum would be rounded twice.
		return func(b *ir.Builder, args []ir.Value) ir.Value { return b.CallIntrinsic("fma", result, args...) }
	}
	replaced := func(t ir.Type) ir.Type {
		if m.Scalar(t) == ir.BFloat {
			return m.Like(t, standIn)
		}
		return t
	}
	var params []ir.Type
	for _, t := range signature.Fields {
		params = append(params, replaced(t))
	}
	symbol, ok := mangle.Symbol(m, name, false, params)
	if !ok {
		return nil
	}
	other := m.NewFunction(symbol, m.FuncType(replaced(signature.Elem), params...))
	other.CallConv = f.CallConv
	into, back := ir.OpBitCast, ir.OpBitCast
	if standIn == ir.Float {
		into, back = ir.OpFPExt, ir.OpFPTrunc
	}
	return func(b *ir.Builder, args []ir.Value) ir.Value {
		for i, arg := range args {
			args[i] = b.Cast(into, arg, params[i])
		}
		result := b.Call(other, args...)
		if signature.Elem == ir.Void {
			return 0
		}
		return b.Cast(back, result, signature.Elem)
	}
}

func stdName(name string) string { return strings.TrimPrefix(name, friendlyPrefix+"ocl_") }

// standInFor returns the type in which a built-in gives the same result as in bfloat, or zero.
func standInFor(name string) ir.Type {
	switch stdName(name) {
	case "bitselect", "select", "shuffle", "shuffle2", "vloadn", "vstoren":
		return ir.I16
	case "nextafter", "nan", "fract", "modf", "sincos": // they depend on the format, or store one
		return 0
	case "min", "max", "clamp", "isnan", "isinf", "isfinite", "isnormal", "signbit":
		return ir.Float
	}
	if inst, ok := opencl.ByName(stdName(name)); ok && (inst < opencl.Vloadn || inst > opencl.Prefetch) {
		return ir.Float
	}
	op, ok := spirv.OpByName("Op" + strings.TrimPrefix(name, friendlyPrefix))
	switch class := op.Class(); {
	case !ok || !strings.HasPrefix(name, friendlyPrefix) || op == spirv.OpDot || op == spirv.OpSelect || op == spirv.OpMatrixTimesScalar:
	case class == spirv.ClassArithmetic || class == spirv.ClassRelationalAndLogical:
		return ir.Float
	case (class == spirv.ClassGroup || class == spirv.ClassNonUniform) && !strings.HasSuffix(name, "INTEL"):
		if strings.Contains(name, "Broadcast") || strings.Contains(name, "Shuffle") {
			return ir.I16
		}
		return ir.Float
	}
	return 0
}

// bfloatAtomic writes one of LLVM's atomic instructions, which a later pass makes a loop.
func bfloatAtomic(m *ir.Module, name string, signature *ir.TypeInfo) emulation {
	params, t := signature.Fields, signature.Elem
	if len(params) < 3 || !isPointer(m, params[0]) || target.IsReadOnly(m.Info(params[0]).Space) {
		return nil
	}
	takesValue := len(params) == 4 && params[3] == ir.BFloat
	var op ir.RMWOp
	switch name {
	case "AtomicLoad":
		if len(params) != 3 || t != ir.BFloat {
			return nil
		}
		return func(b *ir.Builder, args []ir.Value) ir.Value { return b.LoadWith(atomicAccess(m, args), t, args[0]) }
	case "AtomicStore":
		if !takesValue || t != ir.Void {
			return nil
		}
		return func(b *ir.Builder, args []ir.Value) ir.Value {
			return b.StoreWith(atomicAccess(m, args), args[3], args[0])
		}
	case "AtomicExchange":
		op = ir.RMWXchg
	case "AtomicFAddEXT":
		op = ir.RMWFAdd
	case "AtomicFMinEXT":
		op = ir.RMWFMin
	case "AtomicFMaxEXT":
		op = ir.RMWFMax
	default:
		return nil
	}
	if !takesValue || t != ir.BFloat {
		return nil
	}
	return func(b *ir.Builder, args []ir.Value) ir.Value {
		return b.AtomicRMW(atomicAccess(m, args), op, args[0], args[3])
	}
}

// atomicAccess is at least as strong as the scope and the semantics that follow the pointer in args.
func atomicAccess(m *ir.Module, args []ir.Value) ir.Access {
	const ordered = spirv.MemorySemanticsAcquire | spirv.MemorySemanticsRelease |
		spirv.MemorySemanticsAcquireRelease | spirv.MemorySemanticsSequentiallyConsistent
	access := ir.Access{Order: ir.SeqCst, Scope: ir.ScopeSystem}
	switch scope, _ := m.Uint(args[1]); spirv.Scope(scope) {
	case spirv.ScopeDevice:
		access.Scope = ir.ScopeDevice
	case spirv.ScopeWorkgroup, spirv.ScopeSubgroup, spirv.ScopeInvocation:
		access.Scope = ir.ScopeWorkgroup
	}
	if semantics, fixed := m.Uint(args[2]); fixed && spirv.MemorySemantics(semantics)&ordered == 0 {
		access.Order = ir.Monotonic
	}
	return access
}
