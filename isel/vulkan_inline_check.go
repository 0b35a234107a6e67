package isel

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/internal/logical"
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/spirv/glsl"
)

// This file holds Vulkan's rules for inline instructions, beyond those that they share with SPIR-V-friendly IR.

// checkInline refuses a call that would be an invalid instruction, or one whose rules are not known here.
func (s *selector) checkInline(call *friendlyCall) {
	if !s.fitsVulkan(call) {
		s.failCall(call.builtinCall, "its operands are not those that Vulkan allows for "+call.op.String())
	}
	s.addImplied(call, false)
}

func (s *selector) fitsVulkan(call *friendlyCall) bool {
	op, types := call.op, call.types
	switch op {
	case spirv.OpDemoteToHelperInvocation, spirv.OpIsHelperInvocationEXT:
		s.restrict(inFragment)
		return !op.HasResult() || call.result == ir.I1
	case spirv.OpQuantizeToF16:
		return s.m.Scalar(call.result) == ir.Float && types[0] == call.result
	case spirv.OpLoad:
		return len(call.operands) == 1 && s.pointee(call.args[0]) == call.result && s.isPlainData(call.args[0])
	case spirv.OpStore:
		return len(call.operands) == 2 && s.pointee(call.args[0]) == types[1] && s.isPlainData(call.args[0]) && s.isWritable(call.args[0])
	}
	if op.Class() == spirv.ClassDerivative {
		s.restrict(withDerivatives)
		return s.m.Scalar(call.result) == ir.Float && types[0] == call.result
	}
	if fits, known := s.fitsLinearAlgebra(call); known {
		return fits
	}
	if !hasInlineRules(op) {
		s.failCall(call.builtinCall, "llc-spirv cannot check the operands of "+op.String()+"; use an instruction or intrinsic of LLVM's, or one of llvm.spv.*")
	}
	if s.checkFriendly(s.withColumns(call)); op.Class() != spirv.ClassAtomic && slices.ContainsFunc(append([]ir.Type{call.result}, types...), s.holdsAddress) {
		return false
	}
	switch op {
	case spirv.OpBitCount, spirv.OpBitReverse, spirv.OpBitFieldInsert, spirv.OpBitFieldSExtract, spirv.OpBitFieldUExtract:
		return s.m.Scalar(types[0]) == ir.I32
	case spirv.OpGroupNonUniformBallotBitCount:
		if spirv.GroupOperation(call.operands[1]) > spirv.GroupOperationExclusiveScan {
			return false
		}
	case spirv.OpSelect:
		return s.m.Lanes(types[0]) == s.m.Lanes(call.result)
	}
	if op.Class() == spirv.ClassAtomic {
		t := call.result
		if op == spirv.OpAtomicStore {
			t = types[3]
		}
		space := s.spaceOf(call.args[0])
		if s.pointee(call.args[0]) != t || s.m.SizeOf(t) < 4 || space != target.StorageBuffer && space != target.Local || !s.isWritable(call.args[0]) {
			return false
		}
	}
	s.shader.usesSubgroups = s.shader.usesSubgroups || op.Class() == spirv.ClassNonUniform
	return s.fitsControls(call)
}

// hasInlineRules reports whether [selector.checkFriendly] knows the types of an instruction that Vulkan has.
func hasInlineRules(op spirv.Op) bool {
	switch op {
	case spirv.OpBitcast, spirv.OpReadClockKHR, spirv.OpControlBarrier, spirv.OpMemoryBarrier:
		return true
	case spirv.OpCopyLogical:
		return false
	}
	switch op.Class() {
	case spirv.ClassComposite:
		return true
	case spirv.ClassArithmetic, spirv.ClassBit, spirv.ClassRelationalAndLogical, spirv.ClassConversion, spirv.ClassAtomic, spirv.ClassNonUniform:
		for _, row := range friendlyShapes {
			if slices.Contains(row.ops, op) {
				return true
			}
		}
	}
	return false
}

func (s *selector) holdsAddress(t ir.Type) bool { return logical.HoldsAddress(s.m, t) }

// isPlainData reports whether a pointer leads to a value that has the same type in every storage class.
func (s *selector) isPlainData(pointer ir.Value) bool {
	return s.pointee(pointer) != 0 && s.fits('N', s.pointee(pointer), 0) && s.spaceOf(pointer) != target.Input
}

func (s *selector) isWritable(pointer ir.Value) bool {
	space := s.spaceOf(pointer)
	return !target.IsReadOnly(space) && space != target.Uniform && space != target.PushConstant
}

// fitsControls checks the scopes and memory semantics, which a shader must state as constants.
func (s *selector) fitsControls(call *friendlyCall) bool {
	var order spirv.MemorySemantics
	for i, operand := range call.op.Arguments() {
		if operand.Kind != spirv.KindIdScope && operand.Kind != spirv.KindIdMemorySemantics {
			continue
		}
		n, fixed := s.m.Uint(call.args[i])
		switch semantics := spirv.MemorySemantics(n); {
		case !fixed || s.f.TypeOf(call.args[i]) != ir.I32:
			return false
		case operand.Kind == spirv.KindIdScope:
			if !s.fitsScope(call.op, operand.Name() == "Execution", spirv.Scope(n)) {
				return false
			}
		case !fitsSemantics(call.op, semantics):
			return false
		case operand.Name() == "Unequal":
			acquires := order&(spirv.MemorySemanticsAcquire|spirv.MemorySemanticsAcquireRelease) != 0
			return semantics == 0 || acquires && semantics&^order&shaderMemory == 0 && semantics&^shaderMemory == spirv.MemorySemanticsAcquire
		default:
			order = semantics
		}
	}
	return true
}

func (s *selector) fitsScope(op spirv.Op, isExecution bool, scope spirv.Scope) bool {
	switch scope {
	case spirv.ScopeSubgroup:
		s.capability(spirv.CapabilityGroupNonUniform)
		return true
	case spirv.ScopeWorkgroup:
		s.restrict(inCompute)
		return op.Class() == spirv.ClassBarrier || op.Class() == spirv.ClassAtomic
	}
	return scope == spirv.ScopeDevice && !isExecution && op.Class() != spirv.ClassNonUniform
}

// fitsSemantics reports whether there is either one ordering that suits the instruction, with the memory that it is for, or neither.
func fitsSemantics(op spirv.Op, semantics spirv.MemorySemantics) bool {
	allowed := spirv.MemorySemanticsAcquire | spirv.MemorySemanticsRelease | spirv.MemorySemanticsAcquireRelease
	switch op {
	case spirv.OpAtomicLoad:
		allowed = spirv.MemorySemanticsAcquire
	case spirv.OpAtomicStore:
		allowed = spirv.MemorySemanticsRelease
	}
	order := semantics &^ shaderMemory
	return semantics == 0 && op != spirv.OpMemoryBarrier || order != semantics && order&allowed == order && bits.OnesCount32(uint32(order)) == 1
}

// fitsGLSL reports whether an instruction of GLSL.std.450 takes these types. Those on pointers never do.
func (s *selector) fitsGLSL(inst glsl.Inst, result ir.Type, types []ir.Type) bool {
	is := func(h shape) bool {
		_, _, ok := s.match(h, &ir.TypeInfo{Elem: result, Fields: types})
		return ok
	}
	converts := func(from, to ir.Type) bool { return types[0] == from && result == to }
	all := func(letter string) bool { return is(shape(strings.Repeat(letter, 1+len(types)))) }
	float2, float4, int2 := s.m.VectorType(2, ir.Float), s.m.VectorType(4, ir.Float), s.m.VectorType(2, ir.I32)
	switch inst {
	case glsl.SAbs, glsl.SSign, glsl.UMin, glsl.SMin, glsl.UMax, glsl.SMax, glsl.UClamp, glsl.SClamp:
		return all("G")
	case glsl.FindILsb, glsl.FindSMsb, glsl.FindUMsb:
		return all("I")
	case glsl.Round, glsl.RoundEven, glsl.Trunc, glsl.FAbs, glsl.FSign, glsl.Floor, glsl.Ceil, glsl.Fract, glsl.Sqrt, glsl.InverseSqrt,
		glsl.FMin, glsl.FMax, glsl.FClamp, glsl.NMin, glsl.NMax, glsl.NClamp, glsl.FMix, glsl.Step, glsl.SmoothStep, glsl.Fma,
		glsl.Normalize, glsl.FaceForward, glsl.Reflect:
		return all("F")
	case glsl.Determinant:
		return s.gridOf(types[0]).isSquare() && result == s.gridOf(types[0]).scalar
	case glsl.MatrixInverse:
		return s.gridOf(types[0]).isSquare() && result == types[0]
	case glsl.Cross:
		return all("F") && s.m.Lanes(result) == 3
	case glsl.Length, glsl.Distance:
		return is("sF") || is("sFF")
	case glsl.Refract:
		return is("FFFs")
	case glsl.Ldexp:
		return is("FFk")
	case glsl.ModfStruct:
		return is("2F")
	case glsl.FrexpStruct:
		return s.isFloats(types[0]) && s.m.Kind(result) == ir.StructKind && slices.Equal(s.m.Info(result).Fields, []ir.Type{types[0], s.m.Like(types[0], ir.I32)})
	case glsl.PackSnorm4x8, glsl.PackUnorm4x8:
		return converts(float4, ir.I32)
	case glsl.PackSnorm2x16, glsl.PackUnorm2x16, glsl.PackHalf2x16:
		return converts(float2, ir.I32)
	case glsl.PackDouble2x32:
		return converts(int2, ir.Double)
	case glsl.UnpackSnorm4x8, glsl.UnpackUnorm4x8:
		return converts(ir.I32, float4)
	case glsl.UnpackSnorm2x16, glsl.UnpackUnorm2x16, glsl.UnpackHalf2x16:
		return converts(ir.I32, float2)
	case glsl.UnpackDouble2x32:
		return converts(ir.Double, int2)
	}
	return glsl.Radians <= inst && inst <= glsl.Log2 && all("F") && s.m.Scalar(result) != ir.Double
}
