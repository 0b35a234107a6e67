package isel

import (
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

const (
	deviceMemory = spirv.MemorySemanticsUniformMemory | spirv.MemorySemanticsImageMemory
	shaderMemory = deviceMemory | spirv.MemorySemanticsWorkgroupMemory
)

// shaderScope returns a scope that Vulkan allows in every stage of the module and that includes the given one.
func (s *selector) shaderScope(scope ir.Scope) spirv.ID {
	if scope >= ir.ScopeWorkgroup && s.shader.onlyCompute {
		return s.uint(spirv.Word(spirv.ScopeWorkgroup))
	}
	return s.uint(spirv.Word(spirv.ScopeDevice))
}

func (s *selector) shaderSemantics(order ir.Ordering) spirv.ID {
	if order <= ir.Monotonic {
		return s.uint(spirv.Word(spirv.MemorySemanticsRelaxed))
	}
	return s.uint(spirv.Word(orderings[min(order, ir.AcqRel)] | shaderMemory))
}

// shaderAtomic selects an atomic instruction. Vulkan lacks sequential consistency, so a fence
// keeps such an access behind all earlier ones, as on processors with a weak order.
func (s *selector) shaderAtomic(op spirv.Op, access ir.Access, t ir.Type, address ir.Value, values []spirv.ID) spirv.ID {
	s.atomicCapabilities(op, t)
	scope, order, firstValue := s.scope(access.Scope), access.Order, 3
	if order == ir.SeqCst {
		s.do(spirv.OpMemoryBarrier, scope, s.semantics(order))
	}
	switch op {
	case spirv.OpAtomicLoad:
		order = min(order, ir.Acquire)
	case spirv.OpAtomicStore:
		order = min(order, ir.Release)
	case spirv.OpAtomicCompareExchange:
		values[0], firstValue = s.semantics(min(access.FailureOrder, ir.Acquire)), 4
	}
	operands := append([]spirv.ID{s.value(address), scope, s.semantics(order)}, values...)
	if x, ok := s.texelPointerOf(address); ok {
		return s.texelAtomic(op, t, x, operands, firstValue)
	}
	return s.opOrDo(op, t, operands...)
}
