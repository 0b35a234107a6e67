package isel

import (
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

var groupBuiltins = [...]builtin{
	{"work_group_all", "LL", lowerVote, spirv.Word(spirv.OpGroupAll), 0},
	{"work_group_any", "LL", lowerVote, spirv.Word(spirv.OpGroupAny), 0},
	{"work_group_broadcast", "TTL", lowerInGroup, spirv.Word(spirv.OpGroupBroadcast), 0},
	{"work_group_broadcast", "TTzz", lowerWorkGroupBroadcast, 0, 0},
	{"work_group_broadcast", "TTzzz", lowerWorkGroupBroadcast, 0, 0},
	{"sub_group_all", "LL", lowerVote, spirv.Word(spirv.OpGroupAll), 0},
	{"sub_group_any", "LL", lowerVote, spirv.Word(spirv.OpGroupAny), 0},
	{"sub_group_broadcast", "TTn", lowerInGroup, spirv.Word(spirv.OpGroupBroadcast), 0},
	{"sub_group_elect", "L", lowerPredicate, spirv.Word(spirv.OpGroupNonUniformElect), 0},
	{"sub_group_non_uniform_all", "LL", lowerVote, spirv.Word(spirv.OpGroupNonUniformAll), 0},
	{"sub_group_non_uniform_any", "LL", lowerVote, spirv.Word(spirv.OpGroupNonUniformAny), 0},
	{"sub_group_non_uniform_all_equal", "LT", lowerPredicate, spirv.Word(spirv.OpGroupNonUniformAllEqual), 0},
	{"sub_group_non_uniform_broadcast", "TTn", lowerNonUniformBroadcast, 0, 0},
	{"sub_group_broadcast_first", "TT", lowerInGroup, spirv.Word(spirv.OpGroupNonUniformBroadcastFirst), 0},
	{"sub_group_ballot", "BL", lowerBallot, 0, 0},
	{"sub_group_inverse_ballot", "LB", lowerPredicate, spirv.Word(spirv.OpGroupNonUniformInverseBallot), 0},
	{"sub_group_ballot_bit_extract", "LBn", lowerPredicate, spirv.Word(spirv.OpGroupNonUniformBallotBitExtract), 0},
	{"sub_group_ballot_bit_count", "nB", lowerBallotCount, spirv.Word(spirv.GroupOperationReduce), 0},
	{"sub_group_ballot_inclusive_scan", "nB", lowerBallotCount, spirv.Word(spirv.GroupOperationInclusiveScan), 0},
	{"sub_group_ballot_exclusive_scan", "nB", lowerBallotCount, spirv.Word(spirv.GroupOperationExclusiveScan), 0},
	{"sub_group_ballot_find_lsb", "nB", lowerInGroup, spirv.Word(spirv.OpGroupNonUniformBallotFindLSB), 0},
	{"sub_group_ballot_find_msb", "nB", lowerInGroup, spirv.Word(spirv.OpGroupNonUniformBallotFindMSB), 0},
	{"sub_group_shuffle", "TTn", lowerInGroup, spirv.Word(spirv.OpGroupNonUniformShuffle), 0},
	{"sub_group_shuffle_xor", "TTn", lowerInGroup, spirv.Word(spirv.OpGroupNonUniformShuffleXor), 0},
	{"sub_group_shuffle_up", "TTn", lowerInGroup, spirv.Word(spirv.OpGroupNonUniformShuffleUp), 0},
	{"sub_group_shuffle_down", "TTn", lowerInGroup, spirv.Word(spirv.OpGroupNonUniformShuffleDown), 0},
	{"sub_group_rotate", "TTn", lowerInGroup, spirv.Word(spirv.OpGroupNonUniformRotateKHR), 0},
	{"sub_group_clustered_rotate", "TTnn", lowerClusteredRotate, spirv.Word(spirv.OpGroupNonUniformRotateKHR), 0},
}

var subgroupMaskBuiltins = [...]builtin{
	{"get_sub_group_eq_mask", "B", lowerInput, spirv.Word(spirv.BuiltInSubgroupEqMask), 0},
	{"get_sub_group_ge_mask", "B", lowerInput, spirv.Word(spirv.BuiltInSubgroupGeMask), 0},
	{"get_sub_group_gt_mask", "B", lowerInput, spirv.Word(spirv.BuiltInSubgroupGtMask), 0},
	{"get_sub_group_le_mask", "B", lowerInput, spirv.Word(spirv.BuiltInSubgroupLeMask), 0},
	{"get_sub_group_lt_mask", "B", lowerInput, spirv.Word(spirv.BuiltInSubgroupLtMask), 0},
}

// groupScope returns the group that a built-in's name speaks of.
func (s *selector) groupScope(c builtinCall) spirv.ID {
	if strings.Contains(c.name, "work_group") {
		return s.scope(ir.ScopeWorkgroup)
	}
	return s.scope(ir.ScopeSubgroup)
}

// predicate returns an integer or bool argument as a bool.
func (s *selector) predicate(v ir.Value) spirv.ID { return s.toBool(s.value(v), s.f.TypeOf(v)) }

// lowerInGroup lowers a built-in whose instruction takes the group and then the same operands.
func lowerInGroup(s *selector, c builtinCall) spirv.ID {
	return s.opOrDo(spirv.Op(c.code), c.result, s.arguments([]spirv.ID{s.groupScope(c)}, c)...)
}

func lowerPredicate(s *selector, c builtinCall) spirv.ID {
	return s.boolAs(s.op(spirv.Op(c.code), s.typ(ir.I1), s.arguments([]spirv.ID{s.groupScope(c)}, c)...), c.result)
}

func lowerVote(s *selector, c builtinCall) spirv.ID {
	return s.boolAs(s.op(spirv.Op(c.code), s.typ(ir.I1), s.groupScope(c), s.predicate(c.args[0])), c.result)
}

func lowerWorkGroupBroadcast(s *selector, c builtinCall) spirv.ID {
	ids := s.arguments(nil, c)
	source := s.op(spirv.OpCompositeConstruct, s.typ(s.m.VectorType(len(ids)-1, s.sizeType())), ids[1:]...)
	return s.op(spirv.OpGroupBroadcast, s.typ(c.result), s.groupScope(c), ids[0], source)
}

func lowerNonUniformBroadcast(s *selector, c builtinCall) spirv.ID {
	op := s.broadcastFrom(c.args[1])
	return s.op(op, s.typ(c.result), s.arguments([]spirv.ID{s.groupScope(c)}, c)...)
}

func lowerBallot(s *selector, c builtinCall) spirv.ID {
	return s.op(spirv.OpGroupNonUniformBallot, s.typ(c.result), s.groupScope(c), s.predicate(c.args[0]))
}

func lowerBallotCount(s *selector, c builtinCall) spirv.ID {
	return s.op(spirv.OpGroupNonUniformBallotBitCount, s.typ(c.result), s.groupScope(c), c.code, s.value(c.args[0]))
}

func lowerClusteredRotate(s *selector, c builtinCall) spirv.ID {
	s.clusterSize(c)
	return lowerInGroup(s, c)
}

// clusterSize returns the last argument.
func (s *selector) clusterSize(c builtinCall) spirv.ID {
	size := c.args[len(c.args)-1]
	if n, fixed := s.m.Uint(size); !fixed || n == 0 || n&(n-1) != 0 {
		s.failCall(c, "the size of a cluster must be a constant power of two")
	}
	return s.value(size)
}

// collectiveOps holds the instructions of each reduction or scan: for signed integers, unsigned ones and floats.
var collectiveOps = [...]struct {
	name                string
	uniform, nonUniform [3]spirv.Op
}{
	{"add", [3]spirv.Op{spirv.OpGroupIAdd, 0, spirv.OpGroupFAdd}, [3]spirv.Op{spirv.OpGroupNonUniformIAdd, 0, spirv.OpGroupNonUniformFAdd}},
	{"mul", [3]spirv.Op{spirv.OpGroupIMulKHR, 0, spirv.OpGroupFMulKHR}, [3]spirv.Op{spirv.OpGroupNonUniformIMul, 0, spirv.OpGroupNonUniformFMul}},
	{"min", [3]spirv.Op{spirv.OpGroupSMin, spirv.OpGroupUMin, spirv.OpGroupFMin},
		[3]spirv.Op{spirv.OpGroupNonUniformSMin, spirv.OpGroupNonUniformUMin, spirv.OpGroupNonUniformFMin}},
	{"max", [3]spirv.Op{spirv.OpGroupSMax, spirv.OpGroupUMax, spirv.OpGroupFMax},
		[3]spirv.Op{spirv.OpGroupNonUniformSMax, spirv.OpGroupNonUniformUMax, spirv.OpGroupNonUniformFMax}},
	{"and", [3]spirv.Op{spirv.OpGroupBitwiseAndKHR}, [3]spirv.Op{spirv.OpGroupNonUniformBitwiseAnd}},
	{"or", [3]spirv.Op{spirv.OpGroupBitwiseOrKHR}, [3]spirv.Op{spirv.OpGroupNonUniformBitwiseOr}},
	{"xor", [3]spirv.Op{spirv.OpGroupBitwiseXorKHR}, [3]spirv.Op{spirv.OpGroupNonUniformBitwiseXor}},
	{"logical_and", [3]spirv.Op{spirv.OpGroupLogicalAndKHR}, [3]spirv.Op{spirv.OpGroupNonUniformLogicalAnd}},
	{"logical_or", [3]spirv.Op{spirv.OpGroupLogicalOrKHR}, [3]spirv.Op{spirv.OpGroupNonUniformLogicalOr}},
	{"logical_xor", [3]spirv.Op{spirv.OpGroupLogicalXorKHR}, [3]spirv.Op{spirv.OpGroupNonUniformLogicalXor}},
}

// A collective is what a name such as sub_group_non_uniform_scan_inclusive_add asks for.
type collective struct {
	operation           spirv.GroupOperation
	nonUniform, logical bool
}

func collectiveBuiltins(name string) (rows []builtin) {
	group, rest, ok := strings.Cut(name, "_group_")
	if !ok || group != "work" && group != "sub" && group != "intel_sub" {
		return nil
	}
	var c collective
	rest, c.nonUniform = strings.CutPrefix(rest, "non_uniform_")
	combine := ""
	for operation, prefix := range [...]string{
		spirv.GroupOperationReduce: "reduce_", spirv.GroupOperationClusteredReduce: "clustered_reduce_",
		spirv.GroupOperationInclusiveScan: "scan_inclusive_", spirv.GroupOperationExclusiveScan: "scan_exclusive_",
	} {
		if after, ok := strings.CutPrefix(rest, prefix); ok {
			c.operation, combine = spirv.GroupOperation(operation), after
		}
	}
	var cluster shape
	if c.operation == spirv.GroupOperationClusteredReduce {
		c.nonUniform, cluster = true, "n"
	}
	c.logical = strings.HasPrefix(combine, "logical_")
	for _, row := range collectiveOps {
		ops := row.uniform
		if c.nonUniform {
			ops = row.nonUniform
		}
		switch {
		case row.name != combine:
		case c.logical:
			return []builtin{{name, "LL" + cluster, c.lower, spirv.Word(ops[0]), 0}}
		case ops[2] != 0:
			rows = append(rows, builtin{name, "FF" + cluster, c.lower, spirv.Word(ops[2]), 0})
			fallthrough
		default:
			return append(rows, builtin{name, "GG" + cluster, c.lower, spirv.Word(ops[0]), spirv.Word(ops[1])})
		}
	}
	return nil
}

func (g collective) lower(s *selector, c builtinCall) spirv.ID {
	t, operands := c.result, []spirv.Word{s.groupScope(c), spirv.Word(g.operation), s.value(c.args[0])}
	if g.logical {
		t, operands[2] = ir.I1, s.predicate(c.args[0])
	}
	if g.nonUniform {
		s.collectiveCapability(g.operation)
	}
	if g.operation == spirv.GroupOperationClusteredReduce {
		operands = append(operands, s.clusterSize(c))
	}
	id := s.op(spirv.Op(c.code), s.typ(t), operands...)
	if g.logical {
		return s.boolAs(id, c.result)
	}
	return id
}

// collectiveCapability chooses among the capabilities that the grammar lists for a non-uniform reduction or scan.
func (s *selector) collectiveCapability(operation spirv.GroupOperation) {
	if operation == spirv.GroupOperationClusteredReduce {
		s.capability(spirv.CapabilityGroupNonUniformClustered)
	} else {
		s.capability(spirv.CapabilityGroupNonUniformArithmetic)
	}
}
