package isel

import (
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

var scopes = [...]spirv.Scope{
	ir.ScopeSystem:    spirv.ScopeCrossDevice,
	ir.ScopeDevice:    spirv.ScopeDevice,
	ir.ScopeWorkgroup: spirv.ScopeWorkgroup,
	ir.ScopeSubgroup:  spirv.ScopeSubgroup,
	ir.ScopeThread:    spirv.ScopeInvocation,
}

var orderings = [...]spirv.MemorySemantics{
	ir.Acquire: spirv.MemorySemanticsAcquire,
	ir.Release: spirv.MemorySemanticsRelease,
	ir.AcqRel:  spirv.MemorySemanticsAcquireRelease,
	ir.SeqCst:  spirv.MemorySemanticsSequentiallyConsistent,
}

// sharedMemory is all the memory that another work-item can see through a pointer.
const sharedMemory = spirv.MemorySemanticsWorkgroupMemory | spirv.MemorySemanticsCrossWorkgroupMemory

func (s *selector) scope(scope ir.Scope) spirv.ID {
	if s.target.Vulkan {
		return s.shaderScope(scope)
	}
	return s.uint(spirv.Word(scopes[scope]))
}

func (s *selector) semantics(order ir.Ordering) spirv.ID {
	if s.target.Vulkan {
		return s.shaderSemantics(order)
	}
	return s.uint(spirv.Word(semanticsOf(order)))
}

// semanticsOf covers every address space, as an ordering of LLVM's does.
func semanticsOf(order ir.Ordering) spirv.MemorySemantics {
	if order <= ir.Monotonic {
		return spirv.MemorySemanticsRelaxed
	}
	return orderings[order] | sharedMemory
}

// atomic selects an atomic instruction of LLVM's on the t at address.
func (s *selector) atomic(op spirv.Op, access ir.Access, t ir.Type, address ir.Value, values ...spirv.ID) spirv.ID {
	if s.target.Vulkan {
		return s.shaderAtomic(op, access, t, address, values)
	}
	return s.atomicOp(op, t, address, s.scope(access.Scope), s.semantics(access.Order), values...)
}

// atomicOp appends any atomic instruction on the t at address. It returns zero for one that has no result.
func (s *selector) atomicOp(op spirv.Op, t ir.Type, address ir.Value, scope, semantics spirv.ID, rest ...spirv.ID) spirv.ID {
	s.atomicCapabilities(op, t)
	if target.IsReadOnly(s.spaceOf(address)) {
		s.fail("an atomic operation cannot use read-only address space %d; use a plain load, or global memory", s.spaceOf(address))
	}
	return s.opOrDo(op, t, append([]spirv.ID{s.atomicPointer(address, t), scope, semantics}, rest...)...)
}

// atomicPointer returns the pointer operand of an atomic instruction on a t. OpenCL
// leaves one on the Function storage class undefined, and drivers lack it, so that is made generic.
func (s *selector) atomicPointer(address ir.Value, t ir.Type) spirv.ID {
	switch s.spaceOf(address) {
	case target.Function, target.Generic:
		s.hasGenericAtomic = true
		return s.genericPointerTo(address, t)
	}
	return s.pointerTo(address, t)
}

// atomicCapabilities asks for those that depend on the type, which the grammar does not show.
func (s *selector) atomicCapabilities(op spirv.Op, t ir.Type) {
	byWidth := func(half, float, double spirv.Capability) {
		if t != ir.Half && t != ir.Float && t != ir.Double {
			s.fail("%v takes half, float or double, not %s", op, s.m.TypeString(t))
		}
		s.capability([...]spirv.Capability{half, float, double}[s.m.Info(t).Bits/32])
	}
	switch {
	case t == ir.I32:
	case s.m.Scalar(t) == ir.Half && (s.m.Lanes(t) == 2 || s.m.Lanes(t) == 4):
		s.capability(spirv.CapabilityAtomicFloat16VectorNV)
	case op == spirv.OpAtomicFAddEXT:
		byWidth(spirv.CapabilityAtomicFloat16AddEXT, spirv.CapabilityAtomicFloat32AddEXT, spirv.CapabilityAtomicFloat64AddEXT)
	case op == spirv.OpAtomicFMinEXT || op == spirv.OpAtomicFMaxEXT:
		byWidth(spirv.CapabilityAtomicFloat16MinMaxEXT, spirv.CapabilityAtomicFloat32MinMaxEXT, spirv.CapabilityAtomicFloat64MinMaxEXT)
	case t == ir.I64:
		s.capability(spirv.CapabilityInt64Atomics)
	}
}

var rmwOps = [ir.NumRMWOps]spirv.Op{
	ir.RMWXchg: spirv.OpAtomicExchange,
	ir.RMWAdd:  spirv.OpAtomicIAdd,
	ir.RMWSub:  spirv.OpAtomicISub,
	ir.RMWAnd:  spirv.OpAtomicAnd,
	ir.RMWOr:   spirv.OpAtomicOr,
	ir.RMWXor:  spirv.OpAtomicXor,
	ir.RMWMax:  spirv.OpAtomicSMax,
	ir.RMWMin:  spirv.OpAtomicSMin,
	ir.RMWUMax: spirv.OpAtomicUMax,
	ir.RMWUMin: spirv.OpAtomicUMin,
	ir.RMWFAdd: spirv.OpAtomicFAddEXT,
	ir.RMWFSub: spirv.OpAtomicFAddEXT,
	ir.RMWFMax: spirv.OpAtomicFMaxEXT,
	ir.RMWFMin: spirv.OpAtomicFMinEXT,
}

func (s *selector) readModifyWrite(inst *ir.Inst, args []ir.Value) spirv.ID {
	op, value := rmwOps[inst.RMWOp()], s.value(args[1])
	if op == spirv.OpNop {
		s.fail("SPIR-V has no atomicrmw %v", inst.RMWOp())
	}
	if inst.RMWOp() == ir.RMWFSub {
		value = s.op(spirv.OpFNegate, s.typ(inst.Type), value)
	}
	return s.atomic(op, inst.Access, inst.Type, args[0], value)
}

// compareExchange is always strong, which a weak cmpxchg may be.
func (s *selector) compareExchange(inst *ir.Inst, args []ir.Value) spirv.ID {
	t, access, expected := s.f.TypeOf(args[1]), inst.Access, s.value(args[1])
	access.Order = coveringOrder(access.Order, access.FailureOrder)
	old := s.atomic(spirv.OpAtomicCompareExchange, access, t, args[0], s.semantics(access.FailureOrder), s.value(args[2]), expected)
	return s.op(spirv.OpCompositeConstruct, s.typ(inst.Type), old, s.op(spirv.OpIEqual, s.typ(ir.I1), old, expected))
}

// coveringOrder strengthens the ordering for success, which SPIR-V does not allow to be weaker than that for failure.
func coveringOrder(success, failure ir.Ordering) ir.Ordering {
	if success == ir.Release && failure == ir.Acquire {
		return ir.AcqRel
	}
	return max(success, failure)
}
