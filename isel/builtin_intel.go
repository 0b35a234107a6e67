package isel

import (
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

var intelBuiltins = [...]builtin{
	{"intel_sub_group_broadcast", "TTn", lowerInGroup, spirv.Word(spirv.OpGroupBroadcast), 0},
	{"intel_sub_group_shuffle", "TTn", asOp, spirv.Word(spirv.OpSubgroupShuffleINTEL), 0},
	{"intel_sub_group_shuffle_xor", "TTn", asOp, spirv.Word(spirv.OpSubgroupShuffleXorINTEL), 0},
	{"intel_sub_group_shuffle_up", "TTTn", asOp, spirv.Word(spirv.OpSubgroupShuffleUpINTEL), 0},
	{"intel_sub_group_shuffle_down", "TTTn", asOp, spirv.Word(spirv.OpSubgroupShuffleDownINTEL), 0},
	{"intel_sub_group_ime_ref_window_size", "NLL", asOp, spirv.Word(spirv.OpSubgroupAvcImeRefWindowSizeINTEL), 0},
	{"intel_work_group_barrier_arrive", "vn", lowerSplitBarrier, spirv.Word(ir.Release), 0},
	{"intel_work_group_barrier_arrive", "vnn", lowerSplitBarrier, spirv.Word(ir.Release), 0},
	{"intel_work_group_barrier_wait", "vn", lowerSplitBarrier, spirv.Word(ir.Acquire), 0},
	{"intel_work_group_barrier_wait", "vnn", lowerSplitBarrier, spirv.Word(ir.Acquire), 0},
}

// intelFamilies are named by a prefix, which the type of their data follows.
var intelFamilies = [...]builtin{
	{"intel_sub_group_block_read", "Gp", lowerBlockAccess, spirv.Word(spirv.OpSubgroupBlockReadINTEL), 0},
	{"intel_sub_group_block_write", "vpG", lowerBlockAccess, spirv.Word(spirv.OpSubgroupBlockWriteINTEL), 0},
	{"intel_sub_group_block_read", "GmN", asOp, spirv.Word(spirv.OpSubgroupImageBlockReadINTEL), 0},
	{"intel_sub_group_block_write", "vmNG", asOp, spirv.Word(spirv.OpSubgroupImageBlockWriteINTEL), 0},
	{"intel_sub_group_block_prefetch", "vp", lowerBlockPrefetch, 0, 0},
	{"intel_sub_group_media_block_read", "GNnnm", lowerMediaBlock, spirv.Word(spirv.OpSubgroupImageMediaBlockReadINTEL), 0},
	{"intel_sub_group_media_block_write", "vNnnGm", lowerMediaBlock, spirv.Word(spirv.OpSubgroupImageMediaBlockWriteINTEL), 0},
	{"intel_convert_bfloat16", "NF", lowerBFloat16, spirv.Word(spirv.OpConvertFToBF16INTEL), 0},
	{"intel_convert_as_bfloat16", "FN", lowerBFloat16, spirv.Word(spirv.OpConvertBF16ToFINTEL), 0},
}

func intelFamilyBuiltins(name string) (rows []builtin) {
	for _, row := range intelFamilies {
		if strings.HasPrefix(name, row.name) {
			row.name = name
			rows = append(rows, row)
		}
	}
	return rows
}

func lowerSplitBarrier(s *selector, c builtinCall) spirv.ID {
	op := spirv.OpControlBarrierWaitINTEL
	if ir.Ordering(c.code) == ir.Release {
		op = spirv.OpControlBarrierArriveINTEL
	}
	s.barrier(op, ir.ScopeWorkgroup, ir.Ordering(c.code), c.args)
	return 0
}

func lowerBlockAccess(s *selector, c builtinCall) spirv.ID {
	operands := []spirv.ID{s.pointerTo(c.args[0], s.m.Scalar(c.generic))}
	if len(c.args) == 2 {
		operands = append(operands, s.value(c.args[1]))
	}
	return s.opOrDo(spirv.Op(c.code), c.result, operands...)
}

func lowerBlockPrefetch(s *selector, c builtinCall) spirv.ID {
	_, lanes := cutLanes(c.name)
	elem := s.elementOf(c, 0)
	s.do(spirv.OpSubgroupBlockPrefetchINTEL, s.pointerTo(c.args[0], elem), s.uint(uint32(max(lanes, 1))*uint32(s.m.SizeOf(elem))))
	return 0
}

// lowerMediaBlock moves the image from the last place to the first.
func lowerMediaBlock(s *selector, c builtinCall) spirv.ID {
	ids := s.arguments(nil, c)
	last := len(ids) - 1
	return s.opOrDo(spirv.Op(c.code), c.result, append([]spirv.ID{ids[last]}, ids[:last]...)...)
}

func lowerBFloat16(s *selector, c builtinCall) spirv.ID {
	bits := s.m.Like(c.generic, ir.I16)
	if s.m.Scalar(c.generic) != ir.Float || c.result != bits && s.f.TypeOf(c.args[0]) != bits {
		s.failCall(c, "it converts between floats and as many ushorts")
	}
	return asOp(s, c)
}
