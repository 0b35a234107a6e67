package isel

import (
	"slices"

	"github.com/llc-spirv/llcspirv/internal/shader"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// This file says where the decorations and execution modes that metadata states may stand, which the grammar does not.

// A carrier is a set of the things that metadata can decorate.
type carrier uint16

const (
	onValue carrier = 1 << iota
	onVoidCall
	onFunction
	onPointerParameter
	onValueParameter
	onLocal     // an alloca
	onInterface // an input or output
	onResource  // a buffer, image or sampler
	onGlobal    // any other variable

	onGlobals = onInterface | onResource | onGlobal
	onMemory  = onGlobals | onLocal | onPointerParameter
)

func (s *selector) carrierOf(class spirv.StorageClass) carrier {
	switch class {
	case spirv.StorageClassInput, spirv.StorageClassOutput:
		return onInterface
	case spirv.StorageClassStorageBuffer, spirv.StorageClassUniform, spirv.StorageClassUniformConstant:
		if s.target.Vulkan {
			return onResource
		}
	}
	return onGlobal
}

// carriersOf returns what may have the decoration d.
func carriersOf(d spirv.Decoration) carrier {
	switch d {
	case spirv.DecorationSpecId, spirv.DecorationBlock, spirv.DecorationBufferBlock, spirv.DecorationRowMajor, spirv.DecorationColMajor,
		spirv.DecorationArrayStride, spirv.DecorationMatrixStride, spirv.DecorationGLSLShared, spirv.DecorationGLSLPacked, spirv.DecorationCPacked,
		spirv.DecorationArrayStrideIdEXT, spirv.DecorationOffsetIdEXT, spirv.DecorationUTFEncodedKHR:
		return 0 // they are for types and constants
	case spirv.DecorationCounterBuffer, spirv.DecorationAliasScopeINTEL, spirv.DecorationNoAliasINTEL, spirv.DecorationConditionalINTEL:
		return 0 // metadata cannot name their operands
	case spirv.DecorationBindlessSamplerNV, spirv.DecorationBindlessImageNV, spirv.DecorationBoundSamplerNV, spirv.DecorationBoundImageNV:
		return 0 // they need a mode of addressing that only shaders have
	case spirv.DecorationAlignmentId, spirv.DecorationMaxByteOffsetId:
		return onValue | onLocal | onPointerParameter // a global variable would come before the operand
	case spirv.DecorationBuiltIn, spirv.DecorationLocation, spirv.DecorationComponent, spirv.DecorationIndex, spirv.DecorationFlat,
		spirv.DecorationNoPerspective, spirv.DecorationCentroid, spirv.DecorationSample, spirv.DecorationPatch, spirv.DecorationInvariant,
		spirv.DecorationOffset, spirv.DecorationStream, spirv.DecorationXfbBuffer, spirv.DecorationXfbStride:
		return onInterface
	case spirv.DecorationBinding, spirv.DecorationDescriptorSet, spirv.DecorationInputAttachmentIndex:
		return onResource
	case spirv.DecorationLinkageAttributes:
		return onGlobals | onFunction
	case spirv.DecorationConstant:
		return onGlobals | onLocal
	case spirv.DecorationRestrict, spirv.DecorationAliased, spirv.DecorationVolatile, spirv.DecorationCoherent:
		return onMemory
	case spirv.DecorationNonWritable, spirv.DecorationNonReadable:
		return onResource
	case spirv.DecorationFuncParamAttr:
		return onFunction | onPointerParameter | onValueParameter
	case spirv.DecorationNoSignedWrap, spirv.DecorationNoUnsignedWrap, spirv.DecorationFPRoundingMode, spirv.DecorationSaturatedConversion,
		spirv.DecorationFPFastMathMode, spirv.DecorationNoContraction, spirv.DecorationUniform, spirv.DecorationUniformId:
		return onValue
	}
	return ^carrier(0)
}

// instructionsFor returns the only instructions that may have the decoration d and a name for them, or nil if any may.
func instructionsFor(d spirv.Decoration) (ops []spirv.Op, kind string) {
	switch d {
	case spirv.DecorationFPRoundingMode, spirv.DecorationSaturatedToLargestFloat8NormalConversionEXT:
		return []spirv.Op{spirv.OpConvertFToU, spirv.OpConvertFToS, spirv.OpConvertSToF, spirv.OpConvertUToF, spirv.OpFConvert}, "conversions of floats"
	case spirv.DecorationSaturatedConversion:
		return []spirv.Op{spirv.OpConvertFToU, spirv.OpConvertFToS, spirv.OpUConvert, spirv.OpSConvert}, "conversions to integers"
	case spirv.DecorationNoSignedWrap, spirv.DecorationNoUnsignedWrap:
		return []spirv.Op{spirv.OpIAdd, spirv.OpISub, spirv.OpIMul, spirv.OpShiftLeftLogical, spirv.OpSNegate, spirv.OpExtInst}, "add, sub, mul and shl"
	}
	return nil, ""
}

// checkStatedLinkage refuses a LinkageAttributes decoration that contradicts what g is.
func (s *selector) checkStatedLinkage(g *ir.Global, defined bool) {
	for _, md := range s.m.Node(g.Metadata.Find(decorationsKind)).Elems {
		d, _ := s.m.ElemUint(md, 0)
		kind, _ := s.m.ElemUint(md, 2)
		switch {
		case d != uint64(spirv.DecorationLinkageAttributes):
		case g.Func != nil && s.isEntryPoint(g.Func):
			s.fail("a kernel cannot have the decoration LinkageAttributes; remove it from the metadata")
		case (kind == uint64(spirv.LinkageTypeImport)) == defined:
			s.fail("the decoration LinkageAttributes must import a declaration and export a definition; correct it, or remove it from the metadata")
		}
	}
}

// checkMode refuses a mode that the entry point cannot have. A kernel counts as a compute shader.
func (s *selector) checkMode(stage shader.Stage, mode spirv.ExecutionMode, operands []spirv.Word) {
	suits := true
	switch {
	case mode == spirv.ExecutionModeLocalSize || mode == spirv.ExecutionModeLocalSizeId:
		if suits = stage == shader.Compute; slices.Contains(operands, 0) {
			s.fail("the size of a work-group must be at least 1 in each dimension")
		}
	case mode == spirv.ExecutionModePixelCenterInteger || mode == spirv.ExecutionModeOriginLowerLeft:
		suits = false // Vulkan has neither
	case spirv.ExecutionModeOriginUpperLeft <= mode && mode <= spirv.ExecutionModeDepthUnchanged:
		suits = stage == shader.Fragment && mode != spirv.ExecutionModePointMode
	case mode <= spirv.ExecutionModeOutputTriangleStrip && mode != spirv.ExecutionModeLocalSizeHint:
		suits = false // they are for tessellation and geometry
	case !s.target.Vulkan:
		stages, _ := modeRule(mode)
		readsAttachment := spirv.ExecutionModeNonCoherentColorAttachmentReadEXT <= mode && mode <= spirv.ExecutionModeNonCoherentStencilAttachmentReadEXT
		suits = (stages == 0 || stages == anyStage) && !readsAttachment
	}
	if !suits {
		s.fail("this entry point cannot have the execution mode %v; remove it from !%s", mode, executionModeName)
	}
}
