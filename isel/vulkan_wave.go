package isel

import (
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// A wave is HLSL's word for a subgroup.
var waveIntrinsics = [...]builtin{
	{"__hlsl_wave_get_lane_index", "n", lowerWaveInput, spirv.Word(spirv.BuiltInSubgroupLocalInvocationId), 0},
	{"spv.subgroup.local.invocation.id", "n", lowerWaveInput, spirv.Word(spirv.BuiltInSubgroupLocalInvocationId), 0},
	{"spv.wave.get.lane.count", "n", lowerWaveInput, spirv.Word(spirv.BuiltInSubgroupSize), 0},
	{"spv.subgroup.size", "n", lowerWaveInput, spirv.Word(spirv.BuiltInSubgroupSize), 0},
	{"spv.subgroup.max.size", "n", lowerWaveInput, spirv.Word(spirv.BuiltInSubgroupSize), 0},
	{"spv.subgroup.id", "n", lowerWaveInput, spirv.Word(spirv.BuiltInSubgroupId), 0},
	{"spv.num.subgroups", "n", lowerWaveInput, spirv.Word(spirv.BuiltInNumSubgroups), 0},
	{"spv.wave.is.first.lane", "c", asWave, spirv.Word(spirv.OpGroupNonUniformElect), 0},
	{"spv.wave.all", "cc", asWave, spirv.Word(spirv.OpGroupNonUniformAll), 0},
	{"spv.wave.any", "cc", asWave, spirv.Word(spirv.OpGroupNonUniformAny), 0},
	{"spv.wave.all.equal", "cA", asWave, spirv.Word(spirv.OpGroupNonUniformAllEqual), 0},
	{"spv.wave.ballot", "Bc", asWave, spirv.Word(spirv.OpGroupNonUniformBallot), 0},
	{"spv.subgroup.ballot", "Bc", asWave, spirv.Word(spirv.OpGroupNonUniformBallot), 0},
	{"spv.wave.readlane", "AAn", asWave, spirv.Word(spirv.OpGroupNonUniformShuffle), 0},
	{"spv.wave.active.countbits", "nc", lowerCountBits, spirv.Word(spirv.GroupOperationReduce), 0},
	{"spv.subgroup.prefix.bit.count", "nc", lowerCountBits, spirv.Word(spirv.GroupOperationExclusiveScan), 0},
	{"spv.wave.reduce.sum", "FF", lowerWaveReduce, spirv.Word(spirv.OpGroupNonUniformFAdd), 0},
	{"spv.wave.reduce.sum", "GG", lowerWaveReduce, spirv.Word(spirv.OpGroupNonUniformIAdd), 0},
	{"spv.wave.product", "FF", lowerWaveReduce, spirv.Word(spirv.OpGroupNonUniformFMul), 0},
	{"spv.wave.product", "GG", lowerWaveReduce, spirv.Word(spirv.OpGroupNonUniformIMul), 0},
	{"spv.wave.reduce.min", "FF", lowerWaveReduce, spirv.Word(spirv.OpGroupNonUniformFMin), 0},
	{"spv.wave.reduce.min", "GG", lowerWaveReduce, spirv.Word(spirv.OpGroupNonUniformSMin), 0},
	{"spv.wave.reduce.umin", "GG", lowerWaveReduce, spirv.Word(spirv.OpGroupNonUniformUMin), 0},
	{"spv.wave.reduce.max", "FF", lowerWaveReduce, spirv.Word(spirv.OpGroupNonUniformFMax), 0},
	{"spv.wave.reduce.max", "GG", lowerWaveReduce, spirv.Word(spirv.OpGroupNonUniformSMax), 0},
	{"spv.wave.reduce.umax", "GG", lowerWaveReduce, spirv.Word(spirv.OpGroupNonUniformUMax), 0},
	{"spv.wave.reduce.and", "GG", lowerWaveReduce, spirv.Word(spirv.OpGroupNonUniformBitwiseAnd), 0},
	{"spv.wave.reduce.or", "GG", lowerWaveReduce, spirv.Word(spirv.OpGroupNonUniformBitwiseOr), 0},
	{"spv.wave.reduce.xor", "GG", lowerWaveReduce, spirv.Word(spirv.OpGroupNonUniformBitwiseXor), 0},
	{"spv.wave.prefix.sum", "FF", lowerWavePrefix, spirv.Word(spirv.OpGroupNonUniformFAdd), 0},
	{"spv.wave.prefix.sum", "GG", lowerWavePrefix, spirv.Word(spirv.OpGroupNonUniformIAdd), 0},
	{"spv.wave.prefix.product", "FF", lowerWavePrefix, spirv.Word(spirv.OpGroupNonUniformFMul), 0},
	{"spv.wave.prefix.product", "GG", lowerWavePrefix, spirv.Word(spirv.OpGroupNonUniformIMul), 0},
	{"spv.quad.read.across.x", "AA", lowerQuadSwap, 0, 0},
	{"spv.quad.read.across.y", "AA", lowerQuadSwap, 1, 0},
	{"spv.quad.read.across.diagonal", "AA", lowerQuadSwap, 2, 0},
}

func lowerWaveInput(s *selector, c builtinCall) spirv.ID {
	s.capability(spirv.CapabilityGroupNonUniform)
	return lowerShaderInput(s, c)
}

// wave appends an instruction over the subgroup. Its capability covers any group operation among the operands.
func (s *selector) wave(op spirv.Op, t ir.Type, operands ...spirv.Word) spirv.ID {
	s.shader.usesSubgroups = true
	return s.op(op, s.typ(t), append(append(make([]spirv.Word, 0, 4), s.uint(spirv.Word(spirv.ScopeSubgroup))), operands...)...)
}

func asWave(s *selector, c builtinCall) spirv.ID {
	return s.wave(spirv.Op(c.code), c.result, s.arguments(make([]spirv.ID, 0, 2), c)...)
}

func lowerWaveReduce(s *selector, c builtinCall) spirv.ID {
	return s.wave(spirv.Op(c.code), c.result, spirv.Word(spirv.GroupOperationReduce), s.value(c.args[0]))
}

func lowerWavePrefix(s *selector, c builtinCall) spirv.ID {
	return s.wave(spirv.Op(c.code), c.result, spirv.Word(spirv.GroupOperationExclusiveScan), s.value(c.args[0]))
}

func lowerCountBits(s *selector, c builtinCall) spirv.ID {
	ballot := s.wave(spirv.OpGroupNonUniformBallot, s.m.VectorType(4, ir.I32), s.value(c.args[0]))
	return s.wave(spirv.OpGroupNonUniformBallotBitCount, c.result, c.code, ballot)
}

func lowerQuadSwap(s *selector, c builtinCall) spirv.ID {
	return s.wave(spirv.OpGroupNonUniformQuadSwap, c.result, s.value(c.args[0]), s.uint(c.code))
}
