package isel

import "github.com/llc-spirv/llcspirv/spirv"

// friendlyShapes gives the types of the ids of instructions. An instruction that is listed must have one of its shapes.
var friendlyShapes = [...]struct {
	shapes string // apart by spaces
	ops    []spirv.Op
}{
	// Arithmetic and bits
	{"GG", []spirv.Op{spirv.OpSNegate, spirv.OpNot, spirv.OpBitReverse}},
	{"FF", []spirv.Op{spirv.OpFNegate, spirv.OpArithmeticFenceEXT, spirv.OpRoundFToTF32INTEL}},
	{"GGG", []spirv.Op{spirv.OpIAdd, spirv.OpISub, spirv.OpIMul, spirv.OpUDiv, spirv.OpSDiv, spirv.OpUMod, spirv.OpSRem, spirv.OpSMod,
		spirv.OpBitwiseAnd, spirv.OpBitwiseOr, spirv.OpBitwiseXor}},
	{"GGk", []spirv.Op{spirv.OpShiftLeftLogical, spirv.OpShiftRightLogical, spirv.OpShiftRightArithmetic}},
	{"FFF", []spirv.Op{spirv.OpFAdd, spirv.OpFSub, spirv.OpFMul, spirv.OpFDiv, spirv.OpFRem, spirv.OpFMod}},
	{"FFFF", []spirv.Op{spirv.OpFmaKHR}},
	{"FFs", []spirv.Op{spirv.OpVectorTimesScalar}},
	{"sFF", []spirv.Op{spirv.OpDot}},
	{"ZGG", []spirv.Op{spirv.OpSDot, spirv.OpUDot, spirv.OpSUDot}},
	{"ZGGZ", []spirv.Op{spirv.OpSDotAccSat, spirv.OpUDotAccSat, spirv.OpSUDotAccSat}},
	{"2GG", []spirv.Op{spirv.OpIAddCarry, spirv.OpISubBorrow, spirv.OpUMulExtended, spirv.OpSMulExtended}},
	{"GGGZZ", []spirv.Op{spirv.OpBitFieldInsert}},
	{"GGZZ", []spirv.Op{spirv.OpBitFieldSExtract, spirv.OpBitFieldUExtract}},
	{"GGGGn", []spirv.Op{spirv.OpBitwiseFunctionINTEL}},

	// Conversions
	{"kG", []spirv.Op{spirv.OpBitCount, spirv.OpUConvert, spirv.OpSConvert, spirv.OpSatConvertSToU, spirv.OpSatConvertUToS}},
	{"kF", []spirv.Op{spirv.OpConvertFToU, spirv.OpConvertFToS, spirv.OpConvertFToBF16INTEL}},
	{"rG", []spirv.Op{spirv.OpConvertUToF, spirv.OpConvertSToF, spirv.OpConvertBF16ToFINTEL}},
	{"rF", []spirv.Op{spirv.OpFConvert}},
	{"Zp", []spirv.Op{spirv.OpConvertPtrToU}},
	{"pZ", []spirv.Op{spirv.OpConvertUToPtr}},
	{"pp", []spirv.Op{spirv.OpPtrCastToGeneric, spirv.OpGenericCastToPtr, spirv.OpGenericCastToPtrExplicit,
		spirv.OpPtrCastToCrossWorkgroupINTEL, spirv.OpCrossWorkgroupCastToPtrINTEL}},

	// Relations
	{"bF", []spirv.Op{spirv.OpIsNan, spirv.OpIsInf, spirv.OpIsFinite, spirv.OpIsNormal, spirv.OpSignBitSet}},
	{"bFF", []spirv.Op{spirv.OpOrdered, spirv.OpUnordered, spirv.OpFOrdEqual, spirv.OpFUnordEqual, spirv.OpFOrdNotEqual, spirv.OpFUnordNotEqual,
		spirv.OpFOrdLessThan, spirv.OpFUnordLessThan, spirv.OpFOrdGreaterThan, spirv.OpFUnordGreaterThan, spirv.OpFOrdLessThanEqual,
		spirv.OpFUnordLessThanEqual, spirv.OpFOrdGreaterThanEqual, spirv.OpFUnordGreaterThanEqual}},
	{"bGG", []spirv.Op{spirv.OpIEqual, spirv.OpINotEqual, spirv.OpULessThan, spirv.OpSLessThan, spirv.OpUGreaterThan, spirv.OpSGreaterThan,
		spirv.OpULessThanEqual, spirv.OpSLessThanEqual, spirv.OpUGreaterThanEqual, spirv.OpSGreaterThanEqual}},
	{"bb", []spirv.Op{spirv.OpLogicalNot}},
	{"bbb", []spirv.Op{spirv.OpLogicalAnd, spirv.OpLogicalOr, spirv.OpLogicalEqual, spirv.OpLogicalNotEqual}},
	{"cA", []spirv.Op{spirv.OpAny, spirv.OpAll}},
	{"AbAA", []spirv.Op{spirv.OpSelect}},
	{"vc", []spirv.Op{spirv.OpAssumeTrueKHR}},
	{"GGG bbb", []spirv.Op{spirv.OpExpectKHR}},

	// Memory
	{"cpp", []spirv.Op{spirv.OpPtrEqual, spirv.OpPtrNotEqual}},
	{"Zpp", []spirv.Op{spirv.OpPtrDiff}},
	{"np", []spirv.Op{spirv.OpGenericPtrMemSemantics, spirv.OpSizeOf}},
	{"vpp", []spirv.Op{spirv.OpCopyMemory}},
	{"vppZ", []spirv.Op{spirv.OpCopyMemorySized}},
	{"vpZ vpZn vpZnn vpZnnn", []spirv.Op{spirv.OpUntypedPrefetchKHR}},
	{"vnnn", []spirv.Op{spirv.OpControlBarrier, spirv.OpControlBarrierArriveINTEL, spirv.OpControlBarrierWaitINTEL}},
	{"vnn", []spirv.Op{spirv.OpMemoryBarrier}},
	{"Kn", []spirv.Op{spirv.OpNamedBarrierInitialize}},
	{"vKnn", []spirv.Op{spirv.OpMemoryNamedBarrier}},

	// Atomics
	{"Tpnn", []spirv.Op{spirv.OpAtomicLoad}},
	{"Gpnn", []spirv.Op{spirv.OpAtomicIIncrement, spirv.OpAtomicIDecrement}},
	{"vpnnT", []spirv.Op{spirv.OpAtomicStore}},
	{"TpnnT", []spirv.Op{spirv.OpAtomicExchange}},
	{"GpnnG", []spirv.Op{spirv.OpAtomicIAdd, spirv.OpAtomicISub, spirv.OpAtomicSMin, spirv.OpAtomicUMin, spirv.OpAtomicSMax, spirv.OpAtomicUMax,
		spirv.OpAtomicAnd, spirv.OpAtomicOr, spirv.OpAtomicXor}},
	{"GpnnnGG", []spirv.Op{spirv.OpAtomicCompareExchange}},
	{"FpnnF", []spirv.Op{spirv.OpAtomicFAddEXT, spirv.OpAtomicFMinEXT, spirv.OpAtomicFMaxEXT}},
	{"cpnn", []spirv.Op{spirv.OpAtomicFlagTestAndSet}},
	{"vpnn", []spirv.Op{spirv.OpAtomicFlagClear}},

	// Groups
	{"EnppzzE", []spirv.Op{spirv.OpGroupAsyncCopy}},
	{"EnppZZZE", []spirv.Op{spirv.OpUntypedGroupAsyncCopyKHR}},
	{"vnnp", []spirv.Op{spirv.OpGroupWaitEvents}},
	{"cn", []spirv.Op{spirv.OpGroupNonUniformElect}},
	{"cnc", []spirv.Op{spirv.OpGroupAll, spirv.OpGroupAny, spirv.OpGroupNonUniformAll, spirv.OpGroupNonUniformAny,
		spirv.OpGroupLogicalAndKHR, spirv.OpGroupLogicalOrKHR, spirv.OpGroupLogicalXorKHR}},
	{"cnA", []spirv.Op{spirv.OpGroupNonUniformAllEqual}},
	{"AnAN", []spirv.Op{spirv.OpGroupBroadcast}},
	{"AnA", []spirv.Op{spirv.OpGroupNonUniformBroadcastFirst}},
	{"AnAZ", []spirv.Op{spirv.OpGroupNonUniformBroadcast, spirv.OpGroupNonUniformShuffle, spirv.OpGroupNonUniformShuffleXor,
		spirv.OpGroupNonUniformShuffleUp, spirv.OpGroupNonUniformShuffleDown, spirv.OpGroupNonUniformQuadBroadcast, spirv.OpGroupNonUniformQuadSwap}},
	{"AnAZ AnAZZ", []spirv.Op{spirv.OpGroupNonUniformRotateKHR}},
	{"Bnc", []spirv.Op{spirv.OpGroupNonUniformBallot}},
	{"cnB", []spirv.Op{spirv.OpGroupNonUniformInverseBallot}},
	{"cnBZ", []spirv.Op{spirv.OpGroupNonUniformBallotBitExtract}},
	{"ZnB", []spirv.Op{spirv.OpGroupNonUniformBallotBitCount, spirv.OpGroupNonUniformBallotFindLSB, spirv.OpGroupNonUniformBallotFindMSB}},
	{"GnG GnGZ", []spirv.Op{spirv.OpGroupIAdd, spirv.OpGroupSMin, spirv.OpGroupUMin, spirv.OpGroupSMax, spirv.OpGroupUMax, spirv.OpGroupIMulKHR,
		spirv.OpGroupBitwiseAndKHR, spirv.OpGroupBitwiseOrKHR, spirv.OpGroupBitwiseXorKHR, spirv.OpGroupNonUniformIAdd, spirv.OpGroupNonUniformIMul,
		spirv.OpGroupNonUniformSMin, spirv.OpGroupNonUniformUMin, spirv.OpGroupNonUniformSMax, spirv.OpGroupNonUniformUMax,
		spirv.OpGroupNonUniformBitwiseAnd, spirv.OpGroupNonUniformBitwiseOr, spirv.OpGroupNonUniformBitwiseXor}},
	{"FnF FnFZ", []spirv.Op{spirv.OpGroupFAdd, spirv.OpGroupFMin, spirv.OpGroupFMax, spirv.OpGroupFMulKHR,
		spirv.OpGroupNonUniformFAdd, spirv.OpGroupNonUniformFMul, spirv.OpGroupNonUniformFMin, spirv.OpGroupNonUniformFMax}},
	{"bnb bnbZ", []spirv.Op{spirv.OpGroupNonUniformLogicalAnd, spirv.OpGroupNonUniformLogicalOr, spirv.OpGroupNonUniformLogicalXor}},
	{"AAZ", []spirv.Op{spirv.OpSubgroupShuffleINTEL, spirv.OpSubgroupShuffleXorINTEL}},
	{"AAAZ", []spirv.Op{spirv.OpSubgroupShuffleUpINTEL, spirv.OpSubgroupShuffleDownINTEL}},
	{"Tp", []spirv.Op{spirv.OpSubgroupBlockReadINTEL}},
	{"vpT", []spirv.Op{spirv.OpSubgroupBlockWriteINTEL}},

	// Pipes and events
	{"nXpnn", []spirv.Op{spirv.OpReadPipe, spirv.OpWritePipe}},
	{"vXpnn", []spirv.Op{spirv.OpReadPipeBlockingALTERA, spirv.OpWritePipeBlockingALTERA}},
	{"nXRnpnn", []spirv.Op{spirv.OpReservedReadPipe, spirv.OpReservedWritePipe}},
	{"RXnnn", []spirv.Op{spirv.OpReserveReadPipePackets, spirv.OpReserveWritePipePackets}},
	{"RnXnnn", []spirv.Op{spirv.OpGroupReserveReadPipePackets, spirv.OpGroupReserveWritePipePackets}},
	{"vXRnn", []spirv.Op{spirv.OpCommitReadPipe, spirv.OpCommitWritePipe}},
	{"vnXRnn", []spirv.Op{spirv.OpGroupCommitReadPipe, spirv.OpGroupCommitWritePipe}},
	{"nXnn", []spirv.Op{spirv.OpGetNumPipePackets, spirv.OpGetMaxPipePackets}},
	{"XY", []spirv.Op{spirv.OpCreatePipeFromPipeStorage}},
	{"cR", []spirv.Op{spirv.OpIsValidReserveId}},
	{"q", []spirv.Op{spirv.OpGetDefaultQueue}},
	{"D", []spirv.Op{spirv.OpCreateUserEvent}},
	{"vD", []spirv.Op{spirv.OpRetainEvent, spirv.OpReleaseEvent}},
	{"cD", []spirv.Op{spirv.OpIsValidEvent}},
	{"vDn", []spirv.Op{spirv.OpSetUserEventStatus}},
	{"vDnp", []spirv.Op{spirv.OpCaptureEventProfilingInfo}},
	{"nqnpp", []spirv.Op{spirv.OpEnqueueMarker}},

	// Vectors and images
	{"sAZ", []spirv.Op{spirv.OpVectorExtractDynamic}},
	{"AAsZ", []spirv.Op{spirv.OpVectorInsertDynamic}},
	{"Zm", []spirv.Op{spirv.OpImageQueryFormat, spirv.OpImageQueryOrder, spirv.OpImageQueryLevels, spirv.OpImageQuerySamples}},
	{"Gm", []spirv.Op{spirv.OpImageQuerySize}},
	{"Gmn", []spirv.Op{spirv.OpImageQuerySizeLod}},
}
