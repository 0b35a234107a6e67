package isel

import (
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/spirv/opencl"
)

// clangBuiltins holds the llvm.spv intrinsics that clang's __builtin_spirv functions and <gpuintrin.h> give for OpenCL,
// and the other ones for arithmetic that are a single instruction there.
var clangBuiltins = [...]builtin{
	{"spv.thread.id", "Ln", lowerIndex, spirv.Word(spirv.BuiltInGlobalInvocationId), 0},
	{"spv.thread.id.in.group", "Ln", lowerIndex, spirv.Word(spirv.BuiltInLocalInvocationId), 0},
	{"spv.group.id", "Ln", lowerIndex, spirv.Word(spirv.BuiltInWorkgroupId), 0},
	{"spv.global.offset", "Ln", lowerIndex, spirv.Word(spirv.BuiltInGlobalOffset), 0},
	{"spv.global.size", "Ln", lowerSize, spirv.Word(spirv.BuiltInGlobalSize), 0},
	{"spv.workgroup.size", "Ln", lowerSize, spirv.Word(spirv.BuiltInWorkgroupSize), 0},
	{"spv.num.workgroups", "Ln", lowerSize, spirv.Word(spirv.BuiltInNumWorkgroups), 0},
	{"spv.flattened.thread.id.in.group", "G", lowerWholeInput, spirv.Word(spirv.BuiltInLocalInvocationIndex), 0},
	{"spv.subgroup.size", "n", lowerInput, spirv.Word(spirv.BuiltInSubgroupSize), 0},
	{"spv.subgroup.max.size", "n", lowerInput, spirv.Word(spirv.BuiltInSubgroupMaxSize), 0},
	{"spv.subgroup.id", "n", lowerInput, spirv.Word(spirv.BuiltInSubgroupId), 0},
	{"spv.subgroup.local.invocation.id", "n", lowerInput, spirv.Word(spirv.BuiltInSubgroupLocalInvocationId), 0},
	{"spv.num.subgroups", "n", lowerInput, spirv.Word(spirv.BuiltInNumSubgroups), 0},
	{"spv.group.memory.barrier.with.group.sync", "v", lowerKernelGroupSync, 0, 0},
	{"spv.wave.ballot", "BL", lowerBallot, 0, 0},
	{"spv.subgroup.ballot", "BL", lowerBallot, 0, 0},
	{"spv.wave.readlane", "AAn", lowerInGroup, spirv.Word(spirv.OpGroupNonUniformShuffle), 0},
	{"spv.generic.cast.to.ptr.explicit", "pp", lowerCastToResultSpace, 0, 0},
	{"spv.length", "sV", asStd, spirv.Word(opencl.Length), 0},
	{"spv.distance", "sVV", asStd, spirv.Word(opencl.Distance), 0},
	{"spv.smoothstep", "FFFF", asStd, spirv.Word(opencl.Smoothstep), 0},
	{"spv.normalize", "VV", asStd, spirv.Word(opencl.Normalize), 0},
	{"spv.cross", "CCC", asStd, spirv.Word(opencl.Cross), 0},
	{"spv.fdot", "sFF", lowerDot, 0, 0},
	{"spv.degrees", "FF", asStd, spirv.Word(opencl.Degrees), 0},
	{"spv.radians", "FF", asStd, spirv.Word(opencl.Radians), 0},
	{"spv.rsqrt", "FF", asStd, spirv.Word(opencl.Rsqrt), 0},
	{"spv.step", "FFF", asStd, spirv.Word(opencl.Step), 0},
	{"spv.nclamp", "FFFF", asStd, spirv.Word(opencl.Fclamp), 0},
	{"spv.sclamp", "GGGG", asStd, spirv.Word(opencl.SClamp), 0},
	{"spv.uclamp", "GGGG", asStd, spirv.Word(opencl.UClamp), 0},
	{"spv.isinf", "bF", asOp, spirv.Word(spirv.OpIsInf), 0},
	{"spv.isnan", "bF", asOp, spirv.Word(spirv.OpIsNan), 0},
}

// clangBuiltin returns the built-in that an intrinsic stands for, or nil.
func (s *selector) clangBuiltin(f *ir.Function) *boundBuiltin {
	for i := range clangBuiltins {
		if clangBuiltins[i].name == f.Intrinsic {
			return s.bind(&clangBuiltins[i], f)
		}
	}
	return nil
}

func lowerKernelGroupSync(s *selector, _ builtinCall) spirv.ID {
	s.barrier(spirv.OpControlBarrier, ir.ScopeWorkgroup, ir.SeqCst, []ir.Value{s.m.Int(ir.I32, localFence|globalFence)})
	return 0
}

func lowerCastToResultSpace(s *selector, c builtinCall) spirv.ID {
	space := s.spaceOf(c.inst)
	if space != target.Function && space != target.Global && space != target.Local {
		s.failCall(c, "its result must point to private, global or local memory")
	}
	c.code = spirv.Word(space) // of the row's copy for this declaration
	return lowerCheckedCast(s, c)
}
