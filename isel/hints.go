package isel

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// This file passes on advice for the driver. It changes no result, so it is left out unless its extension is enabled.

// aliasOperands returns the memory operands for the scopes that an access is in, and for those that it does not alias.
func (s *selector) aliasOperands(attached ir.Attachments) (mask spirv.MemoryAccess, lists []spirv.ID) {
	if !s.target.Prefers(spirv.SPV_INTEL_memory_access_aliasing) || s.target.Vulkan {
		return 0, nil
	}
	add := func(kind string, bit spirv.MemoryAccess) {
		if list := attached.Find(kind); s.isScopeList(list) {
			mask, lists = mask|spirv.MemoryAccess(enum(s, bit)), append(lists, s.aliasNode(spirv.OpAliasScopeListDeclINTEL, list))
		}
	}
	add("alias.scope", spirv.MemoryAccessAliasScopeINTELMask)
	add("noalias", spirv.MemoryAccessNoAliasINTELMask)
	return mask, lists
}

// isScopeList reports whether list holds scopes, each of which names its domain second.
func (s *selector) isScopeList(list ir.MD) bool {
	scopes := s.m.Node(list).Elems
	return len(scopes) > 0 && !slices.ContainsFunc(scopes, func(scope ir.MD) bool { return s.m.Elem(scope, 1).Kind != ir.MDTuple })
}

type aliasKey struct {
	op   spirv.Op
	node ir.MD
}

// aliasNode declares a list of scopes, a scope or a domain.
func (s *selector) aliasNode(op spirv.Op, node ir.MD) spirv.ID {
	if id := s.aliasNodes[aliasKey{op, node}]; id != 0 {
		return id
	}
	operands := []spirv.ID{s.out.NewID()}
	switch elems := s.m.Node(node).Elems; op {
	case spirv.OpAliasScopeListDeclINTEL:
		for _, scope := range elems {
			operands = append(operands, s.aliasNode(spirv.OpAliasScopeDeclINTEL, scope))
		}
	case spirv.OpAliasScopeDeclINTEL:
		operands = append(operands, s.aliasNode(spirv.OpAliasDomainDeclINTEL, elems[1]))
	}
	s.declare(&s.out.Annotations, op, operands...)
	if s.aliasNodes == nil {
		s.aliasNodes = make(map[aliasKey]spirv.ID)
	}
	s.aliasNodes[aliasKey{op, node}] = operands[0]
	return operands[0]
}

// cacheControlled selects v with a decorated copy in place of each pointer operand that a control names, so that
// the pointer's other uses stay as they are. The validator allows one control for an id, so each makes a copy.
func (s *selector) cacheControlled(v ir.Value, controls []ir.MD) spirv.ID {
	type original struct {
		value   ir.Value
		id      spirv.ID
		pointee ir.Type
	}
	var originals []original
	operands := s.f.Args(v)
	if s.f.Op(v) == ir.OpCall {
		operands = s.f.CallArgs(v)
	}
	for _, control := range slices.Backward(controls) {
		i, ok := s.m.ElemUint(control, 3)
		if !ok || i >= uint64(len(operands)) || s.m.Kind(s.f.TypeOf(operands[i])) != ir.PointerKind {
			s.fail("a cache control must end with the number of a pointer operand")
		}
		pointer := operands[i]
		if pointer.IsLocal() {
			originals = append(originals, original{pointer, s.ids[pointer], s.pointees[pointer]})
			pointee := s.accessedType(v, pointer)
			s.ids[pointer] = s.op(spirv.OpPtrAccessChain, s.pointerType(s.spaceOf(pointer), pointee), s.pointerTo(pointer, pointee), s.uint(0))
			s.pointees[pointer] = pointee
			s.statedDecoration(s.ids[pointer], onValue, control, len(s.out.Annotations))
		}
	}
	id := s.instruction(v)
	for _, o := range slices.Backward(originals) {
		s.ids[o.value], s.pointees[o.value] = o.id, o.pointee
	}
	return id
}

// accessedType returns what the operand of v should point to, so that v needs no cast of it.
func (s *selector) accessedType(v, pointer ir.Value) ir.Type {
	t := s.pointees[pointer]
	switch s.f.Op(v) {
	case ir.OpLoad:
		t = s.f.TypeOf(v)
	case ir.OpStore:
		t = s.f.TypeOf(s.f.Arg(v, 0))
	}
	if t == untyped {
		return ir.I8
	}
	return t
}

// schedulingAttributes is like [kernelAttributes] for SPV_INTEL_kernel_attributes.
var schedulingAttributes = [...]kernelAttribute{
	{"max_work_group_size", spirv.ExecutionModeMaxWorkgroupSizeINTEL, 3},
	{"max_global_work_dim", spirv.ExecutionModeMaxWorkDimINTEL, 1},
	{"no_global_work_offset", spirv.ExecutionModeNoGlobalOffsetINTEL, 0},
	{"num_simd_work_items", spirv.ExecutionModeNumSIMDWorkitemsINTEL, 1},
	{"scheduler_target_fmax_mhz", spirv.ExecutionModeSchedulerTargetFmaxMhzINTEL, 1},
}

func (s *selector) schedulingModes(entry spirv.ID, f *ir.Function) {
	if !s.target.Allows(spirv.SPV_INTEL_kernel_attributes) {
		return
	}
	s.attributeModes(entry, f, schedulingAttributes[:])
	node := f.Metadata.Find("ip_interface")
	var hasOption spirv.Word
	if s.m.Elem(node, 1).Text != "" {
		hasOption = 1
	}
	switch s.m.Elem(node, 0).Text {
	case "streaming":
		s.executionMode(entry, spirv.ExecutionModeStreamingInterfaceINTEL, hasOption)
	case "csr":
		s.executionMode(entry, spirv.ExecutionModeRegisterMapInterfaceINTEL, hasOption)
	}
}
