package emulate

import (
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// This file holds SPV_INTEL_predicated_io.

// predicatedLoad takes a pointer, a predicate, a default and maybe memory operands.
func predicatedLoad(m *ir.Module, signature *ir.TypeInfo) emulation {
	t, params := signature.Elem, signature.Fields
	if len(params) < 3 || !isPointer(m, params[0]) || m.Kind(params[1]) != ir.IntKind || params[2] != t {
		return nil
	}
	return func(b *ir.Builder, args []ir.Value) ir.Value {
		access, flags := memoryOperands(m, args[3:])
		load := func() ir.Value { return b.WithFlags(b.LoadWith(access, t, args[0]), flags) }
		return b.IfElse(isTrue(b, args[1]), load, func() ir.Value { return args[2] })
	}
}

// predicatedStore takes a pointer, a value, a predicate and maybe memory operands.
func predicatedStore(m *ir.Module, signature *ir.TypeInfo) emulation {
	params := signature.Fields
	if len(params) < 3 || !isPointer(m, params[0]) || m.Kind(params[2]) != ir.IntKind || signature.Elem != ir.Void {
		return nil
	}
	return func(b *ir.Builder, args []ir.Value) ir.Value {
		access, flags := memoryOperands(m, args[3:])
		b.If(isTrue(b, args[2]), func() { b.WithFlags(b.StoreWith(access, args[1], args[0]), flags) })
		return 0
	}
}

func isTrue(b *ir.Builder, v ir.Value) ir.Value {
	if b.TypeOf(v) == ir.I1 {
		return v
	}
	return b.ICmp(ir.IntNE, v, b.Zero(b.TypeOf(v)))
}

// memoryOperands reads a mask and an alignment. A mask that is not a constant may say anything, so it counts as volatile.
func memoryOperands(m *ir.Module, operands []ir.Value) (access ir.Access, flags ir.Flags) {
	if len(operands) == 0 {
		return access, 0
	}
	mask, fixed := m.Uint(operands[0])
	if !fixed || spirv.MemoryAccess(mask)&spirv.MemoryAccessVolatile != 0 {
		flags = ir.Volatile
	}
	if len(operands) > 1 && (!fixed || spirv.MemoryAccess(mask)&spirv.MemoryAccessAligned != 0) {
		bytes, _ := m.Uint(operands[1])
		access.Align = ir.AlignOf(max(bytes, 1))
	}
	return access, flags
}
