package isel

import (
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

var workItemBuiltins = [...]builtin{
	{"get_global_id", "Ln", lowerIndex, spirv.Word(spirv.BuiltInGlobalInvocationId), 0},
	{"get_local_id", "Ln", lowerIndex, spirv.Word(spirv.BuiltInLocalInvocationId), 0},
	{"get_group_id", "Ln", lowerIndex, spirv.Word(spirv.BuiltInWorkgroupId), 0},
	{"get_global_offset", "Ln", lowerIndex, spirv.Word(spirv.BuiltInGlobalOffset), 0},
	{"get_global_size", "Ln", lowerSize, spirv.Word(spirv.BuiltInGlobalSize), 0},
	{"get_local_size", "Ln", lowerSize, spirv.Word(spirv.BuiltInWorkgroupSize), 0},
	{"get_enqueued_local_size", "Ln", lowerSize, spirv.Word(spirv.BuiltInEnqueuedWorkgroupSize), 0},
	{"get_num_groups", "Ln", lowerSize, spirv.Word(spirv.BuiltInNumWorkgroups), 0},
	{"get_work_dim", "n", lowerInput, spirv.Word(spirv.BuiltInWorkDim), 0},
	{"get_global_linear_id", "z", lowerLinearIndex, spirv.Word(spirv.BuiltInGlobalLinearId), 0},
	{"get_local_linear_id", "z", lowerLinearIndex, spirv.Word(spirv.BuiltInLocalInvocationIndex), 0},
	{"get_sub_group_size", "n", lowerInput, spirv.Word(spirv.BuiltInSubgroupSize), 0},
	{"get_max_sub_group_size", "n", lowerInput, spirv.Word(spirv.BuiltInSubgroupMaxSize), 0},
	{"get_num_sub_groups", "n", lowerInput, spirv.Word(spirv.BuiltInNumSubgroups), 0},
	{"get_enqueued_num_sub_groups", "n", lowerInput, spirv.Word(spirv.BuiltInNumEnqueuedSubgroups), 0},
	{"get_sub_group_id", "n", lowerInput, spirv.Word(spirv.BuiltInSubgroupId), 0},
	{"get_sub_group_local_id", "n", lowerInput, spirv.Word(spirv.BuiltInSubgroupLocalInvocationId), 0},
}

func lowerInput(s *selector, c builtinCall) spirv.ID {
	return s.readBuiltIn(spirv.BuiltIn(c.code), c.result)
}

func lowerLinearIndex(s *selector, c builtinCall) spirv.ID {
	return s.sizeAs(c, s.readBuiltIn(spirv.BuiltIn(c.code), s.sizeType()))
}

func lowerIndex(s *selector, c builtinCall) spirv.ID {
	return s.sizeAs(c, s.dimension(spirv.BuiltIn(c.code), c.args[0], 0))
}

func lowerSize(s *selector, c builtinCall) spirv.ID {
	return s.sizeAs(c, s.dimension(spirv.BuiltIn(c.code), c.args[0], 1))
}

// dimension reads one of the three components of a built-in input. OpenCL C defines the value beyond them.
func (s *selector) dimension(which spirv.BuiltIn, dimension ir.Value, beyond uint64) spirv.ID {
	size := s.sizeType()
	n, fixed := s.m.Uint(dimension)
	if fixed && n >= 3 {
		return s.number(size, beyond)
	}
	all := s.readBuiltIn(which, s.m.VectorType(3, size))
	if fixed {
		return s.op(spirv.OpCompositeExtract, s.typ(size), all, spirv.Word(n))
	}
	exists := s.op(spirv.OpULessThan, s.typ(ir.I1), s.value(dimension), s.uint(3))
	index := s.op(spirv.OpSelect, s.typ(ir.I32), exists, s.value(dimension), s.uint(0))
	return s.op(spirv.OpSelect, s.typ(size), exists, s.op(spirv.OpVectorExtractDynamic, s.typ(size), all, index), s.number(size, beyond))
}

// size converts an argument to size_t, which it is not where a triple overrides the width of addresses.
func (s *selector) size(v ir.Value) spirv.ID {
	return s.resize(s.value(v), s.f.TypeOf(v), s.sizeType())
}

// sizeAs converts a size_t to the result of c, for the same reason.
func (s *selector) sizeAs(c builtinCall, size spirv.ID) spirv.ID {
	if c.result == ir.I1 {
		s.failCall(c, "it returns a size_t")
	}
	return s.resize(size, s.sizeType(), c.result)
}
