package isel

import (
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/internal/mangle"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// This file holds what the grammar does not say about an instruction that is written as a call: its types,
// and the capabilities that depend on them. An instruction that it does not name is passed on as it is.

func givesBool(op spirv.Op) bool {
	switch op {
	case spirv.OpGroupAll, spirv.OpGroupAny, spirv.OpGroupNonUniformElect, spirv.OpGroupNonUniformAll, spirv.OpGroupNonUniformAny,
		spirv.OpGroupNonUniformAllEqual, spirv.OpGroupNonUniformInverseBallot, spirv.OpGroupNonUniformBallotBitExtract,
		spirv.OpAtomicFlagTestAndSet, spirv.OpIsValidEvent, spirv.OpIsValidReserveId, spirv.OpPtrEqual, spirv.OpPtrNotEqual:
		return true
	}
	return op.Class() == spirv.ClassRelationalAndLogical && op != spirv.OpSelect || isLogical(op)
}

func isLogical(op spirv.Op) bool {
	return strings.Contains(op.String(), "Logical") && op.Class() != spirv.ClassBit && op != spirv.OpCopyLogical
}

func takesBool(op spirv.Op, operand spirv.Operand) bool {
	name := operand.Name()
	return name == "Predicate" || name == "Condition" || op == spirv.OpAny || op == spirv.OpAll || isLogical(op) && name != "ClusterSize"
}

// friendlyShapes gives the shapes of the ids of core instructions. An instruction must have one of its shapes.
var friendlyShapes = [...]struct {
	shape shape
	ops   []spirv.Op
}{
	{"GG", []spirv.Op{spirv.OpSNegate, spirv.OpNot, spirv.OpBitReverse}},
	{"FF", []spirv.Op{spirv.OpFNegate}},
	{"GGG", []spirv.Op{spirv.OpIAdd, spirv.OpISub, spirv.OpIMul, spirv.OpUDiv, spirv.OpSDiv, spirv.OpUMod, spirv.OpSRem, spirv.OpSMod,
		spirv.OpBitwiseAnd, spirv.OpBitwiseOr, spirv.OpBitwiseXor}},
	{"GGk", []spirv.Op{spirv.OpShiftLeftLogical, spirv.OpShiftRightLogical, spirv.OpShiftRightArithmetic}},
	{"FFF", []spirv.Op{spirv.OpFAdd, spirv.OpFSub, spirv.OpFMul, spirv.OpFDiv, spirv.OpFRem, spirv.OpFMod}},
	{"FFFF", []spirv.Op{spirv.OpFmaKHR}},
	{"FFs", []spirv.Op{spirv.OpVectorTimesScalar}},
	{"sFF", []spirv.Op{spirv.OpDot}},
	{"2GG", []spirv.Op{spirv.OpIAddCarry, spirv.OpISubBorrow, spirv.OpUMulExtended, spirv.OpSMulExtended}},
	{"GGGLL", []spirv.Op{spirv.OpBitFieldInsert}},
	{"GGLL", []spirv.Op{spirv.OpBitFieldSExtract, spirv.OpBitFieldUExtract}},
	{"kG", []spirv.Op{spirv.OpBitCount, spirv.OpUConvert, spirv.OpSConvert, spirv.OpSatConvertSToU, spirv.OpSatConvertUToS}},
	{"kF", []spirv.Op{spirv.OpConvertFToU, spirv.OpConvertFToS}},
	{"rG", []spirv.Op{spirv.OpConvertUToF, spirv.OpConvertSToF}},
	{"rF", []spirv.Op{spirv.OpFConvert}},
	{"bF", []spirv.Op{spirv.OpIsNan, spirv.OpIsInf, spirv.OpIsFinite, spirv.OpIsNormal, spirv.OpSignBitSet}},
	{"bFF", []spirv.Op{spirv.OpOrdered, spirv.OpUnordered, spirv.OpFOrdEqual, spirv.OpFUnordEqual, spirv.OpFOrdNotEqual, spirv.OpFUnordNotEqual,
		spirv.OpFOrdLessThan, spirv.OpFUnordLessThan, spirv.OpFOrdGreaterThan, spirv.OpFUnordGreaterThan, spirv.OpFOrdLessThanEqual,
		spirv.OpFUnordLessThanEqual, spirv.OpFOrdGreaterThanEqual, spirv.OpFUnordGreaterThanEqual}},
	{"bGG", []spirv.Op{spirv.OpIEqual, spirv.OpINotEqual, spirv.OpULessThan, spirv.OpSLessThan, spirv.OpUGreaterThan, spirv.OpSGreaterThan,
		spirv.OpULessThanEqual, spirv.OpSLessThanEqual, spirv.OpUGreaterThanEqual, spirv.OpSGreaterThanEqual}},
	{"TbTT", []spirv.Op{spirv.OpSelect}},
	{"Tpnn", []spirv.Op{spirv.OpAtomicLoad}},
	{"Gpnn", []spirv.Op{spirv.OpAtomicIIncrement, spirv.OpAtomicIDecrement}},
	{"vpnnT", []spirv.Op{spirv.OpAtomicStore}},
	{"TpnnT", []spirv.Op{spirv.OpAtomicExchange}},
	{"GpnnG", []spirv.Op{spirv.OpAtomicIAdd, spirv.OpAtomicISub, spirv.OpAtomicSMin, spirv.OpAtomicUMin, spirv.OpAtomicSMax, spirv.OpAtomicUMax,
		spirv.OpAtomicAnd, spirv.OpAtomicOr, spirv.OpAtomicXor}},
	{"GpnnnGG", []spirv.Op{spirv.OpAtomicCompareExchange}},
	{"FpnnF", []spirv.Op{spirv.OpAtomicFAddEXT, spirv.OpAtomicFMinEXT, spirv.OpAtomicFMaxEXT}},
	{"GnG", []spirv.Op{spirv.OpGroupIAdd, spirv.OpGroupSMin, spirv.OpGroupUMin, spirv.OpGroupSMax, spirv.OpGroupUMax}},
	{"FnF", []spirv.Op{spirv.OpGroupFAdd, spirv.OpGroupFMin, spirv.OpGroupFMax}},
	{"BnL", []spirv.Op{spirv.OpGroupNonUniformBallot}},
	{"EnppLLE", []spirv.Op{spirv.OpGroupAsyncCopy}},
	{"vnnp", []spirv.Op{spirv.OpGroupWaitEvents}},
}

// checkFriendly checks the types of a call against its instruction, where they are numbers and the instruction has a shape.
func (s *selector) checkFriendly(call *friendlyCall) {
	isSpecial := func(t ir.Type) bool { // cooperative matrices, and the floats of extensions
		return s.isTarget(t, "spirv.CooperativeMatrixKHR") || s.m.Scalar(t) == ir.BFloat
	}
	if isSpecial(call.result) || slices.ContainsFunc(call.types, isSpecial) {
		return
	}
	for _, row := range friendlyShapes {
		if !slices.Contains(row.ops, call.op) {
			continue
		}
		_, _, ok := s.match(row.shape, &ir.TypeInfo{Elem: call.result, Fields: call.types})
		if resizes := call.op == spirv.OpUConvert || call.op == spirv.OpSConvert || call.op == spirv.OpFConvert; ok && resizes {
			ok = call.result != call.types[0]
		}
		if !ok {
			s.failCall(call.builtinCall, "its types are not those of "+call.op.String())
		}
	}
}

// addImplied adds the capabilities and operands that follow from a call's types.
func (s *selector) addImplied(call *friendlyCall, unsigned bool) {
	switch op := call.op; {
	case op.Class() == spirv.ClassAtomic && op.HasResult():
		s.atomicCapabilities(op, call.result)
	case op == spirv.OpAtomicStore:
		s.atomicCapabilities(op, call.types[3])
	case op == spirv.OpImageRead || op == spirv.OpImageSampleExplicitLod:
		s.addTexelSign(call, call.result, 2, unsigned || call.mangled.Result.Kind == mangle.Unsigned)
	case op == spirv.OpImageWrite:
		s.addTexelSign(call, call.types[2], 3, call.mangled.Param(2).Kind == mangle.Unsigned)
	case op == spirv.OpGroupNonUniformBroadcast && s.m.ConstKind(call.args[len(call.args)-1]) != ir.ConstInt && s.target.MinVersion < spirv.Version1_5:
		call.op = spirv.OpGroupNonUniformShuffle // before SPIR-V 1.5 a broadcast's source is a constant
	case spirv.OpGroupNonUniformIAdd <= op && op <= spirv.OpGroupNonUniformLogicalXor:
		s.collectiveCapability(spirv.GroupOperation(call.operands[1]))
	case spirv.OpSDot <= op && op <= spirv.OpSUDotAccSat:
		switch t := call.types[0]; {
		case s.m.Lanes(t) == 0:
			s.capability(spirv.CapabilityDotProductInput4x8BitPacked)
		case t == s.m.VectorType(4, ir.I8):
			s.capability(spirv.CapabilityDotProductInput4x8Bit)
		default:
			s.capability(spirv.CapabilityDotProductInputAll)
		}
	}
}

// addTexelSign marks an unsigned texel in the image operands, which are operand i.
func (s *selector) addTexelSign(call *friendlyCall, texel ir.Type, i int, unsigned bool) {
	const extends = spirv.Word(spirv.ImageOperandsZeroExtend | spirv.ImageOperandsSignExtend)
	if !unsigned || !s.isInts(texel) || !s.out.AllowsEnum(spirv.KindImageOperands, spirv.Word(spirv.ImageOperandsZeroExtend)) {
		return
	}
	if i == len(call.operands) {
		call.operands = append(call.operands, 0)
	}
	if call.operands[i]&extends == 0 {
		call.operands[i] |= spirv.Word(spirv.ImageOperandsZeroExtend)
	}
}
