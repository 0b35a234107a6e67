package isel

import (
	"strings"

	"github.com/llc-spirv/llcspirv/internal/mangle"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// This file holds the rules for the image instructions that are written as calls.

// sampledImageOf returns the type that joins an image with a sampler.
func (s *selector) sampledImageOf(image ir.Type) ir.Type {
	return s.m.TargetType("spirv.SampledImage", s.m.Info(image).Fields, s.m.Info(image).Ints)
}

// imageIn describes the image within a sampled image.
func (s *selector) imageIn(sampled ir.Type) (image, bool) {
	info := s.m.Info(sampled)
	im, ok := s.imageOf(s.m.TargetType("spirv.Image", info.Fields, info.Ints))
	return im, ok && s.isTarget(sampled, "spirv.SampledImage")
}

func isFriendlyCall(f *ir.Function, v ir.Value, start string) bool {
	callee := f.Callee(v)
	return callee != nil && callee.IsDeclaration() && strings.HasPrefix(builtinName(callee), friendlyPrefix+start)
}

// sampledImageHere returns a sampled image. One that a call makes is made at each use, since SPIR-V wants it in that block.
func (s *selector) sampledImageHere(v ir.Value) spirv.ID {
	if s.ids[v] == 0 {
		return s.op(spirv.OpSampledImage, s.typeOf(v), s.value(s.f.Arg(v, 1)), s.value(s.f.Arg(v, 2)))
	}
	return s.ids[v]
}

// isMadeAtUses reports whether the sampled image v has uses, and only such as [selector.sampledImageHere] serves.
// It is then not made where it is defined, for Intel's driver fails on one that nothing uses.
func (s *selector) isMadeAtUses(v ir.Value) bool {
	if s.onlySampled == nil {
		s.onlySampled = make(map[ir.Value]bool)
		for user := range s.f.All() {
			for _, arg := range s.f.Args(user) {
				if only, seen := s.onlySampled[arg]; isFriendlyCall(s.f, arg, "SampledImage") && !s.f.Op(user).IsDebug() {
					s.onlySampled[arg] = (only || !seen) && isFriendlyCall(s.f, user, "Image")
				}
			}
		}
	}
	return s.onlySampled[v]
}

func (s *selector) fitsImageOp(call *friendlyCall) bool {
	op, result, types := call.op, call.result, call.types
	if len(types) == 0 {
		return false
	}
	im, isImage := s.imageOf(types[0])
	hasLevels := !im.multisampled && im.dim != spirv.DimBuffer
	switch op {
	case spirv.OpSampledImage:
		return isImage && hasLevels && !im.storage && s.isTarget(types[1], "spirv.Sampler") && result == s.sampledImageOf(types[0])
	case spirv.OpImage:
		_, ok := s.imageOf(result)
		return ok && types[0] == s.sampledImageOf(result)
	case spirv.OpImageQuerySize:
		return max(s.m.Lanes(result), 1) == im.coordinates()
	case spirv.OpImageQuerySizeLod:
		return hasLevels && max(s.m.Lanes(result), 1) == im.coordinates()
	case spirv.OpImageQueryLevels:
		return im.dim != spirv.DimBuffer
	case spirv.OpImageQuerySamples:
		return im.multisampled
	case spirv.OpImageRead:
		return isImage && s.fitsTexelAccess(call, im, result, 2)
	case spirv.OpImageWrite:
		return isImage && s.fitsTexelAccess(call, im, types[2], 3)
	case spirv.OpImageSampleExplicitLod:
		im, ok := s.imageIn(types[0])
		return ok && !im.multisampled && s.m.Lanes(result) == 4 && s.fitsTexelAccess(call, im, result, 2)
	case spirv.OpConvertHandleToImageINTEL, spirv.OpConvertHandleToSamplerINTEL, spirv.OpConvertHandleToSampledImageINTEL:
		return types[0] == s.sizeType() && s.isTarget(result, "spirv."+op.String()[len("OpConvertHandleTo"):len(op.String())-len("INTEL")])
	}
	return op == spirv.OpImageQueryFormat || op == spirv.OpImageQueryOrder // the others are for shaders
}

// fitsTexelAccess checks the coordinate, the texel and the image operands, whose mask is operand i.
func (s *selector) fitsTexelAccess(call *friendlyCall, im image, texel ir.Type, i int) bool {
	coordinate, samples := call.types[1], call.op == spirv.OpImageSampleExplicitLod
	channel := s.m.Info(call.types[0]).Fields[0]
	if !s.fits('N', texel, 0) || channel != ir.Void && channel != s.m.Scalar(texel) ||
		max(s.m.Lanes(coordinate), 1) < im.coordinates() || s.m.Scalar(coordinate) != ir.I32 && (!samples || s.m.Scalar(coordinate) != ir.Float) {
		return false
	}
	var mask spirv.ImageOperands
	if i < len(call.operands) {
		mask = spirv.ImageOperands(call.operands[i]) &^ extendOperands
	}
	isGradient := func(t ir.Type) bool { return s.m.Scalar(t) == ir.Float && max(s.m.Lanes(t), 1) == im.dimensions() }
	switch rest := call.types[i:]; {
	case im.multisampled:
		return mask == spirv.ImageOperandsSample && rest[0] == ir.I32
	case mask == spirv.ImageOperandsLod:
		return im.dim != spirv.DimBuffer && (samples && rest[0] == ir.Float || !samples && rest[0] == ir.I32)
	case mask == spirv.ImageOperandsGrad:
		return samples && isGradient(rest[0]) && isGradient(rest[1])
	}
	return mask == 0 && !samples
}

const extendOperands = spirv.ImageOperandsZeroExtend | spirv.ImageOperandsSignExtend

// addImageOperands asks for mipmaps where a level is named, and marks an unsigned texel. The mask is operand i.
func (s *selector) addImageOperands(call *friendlyCall, texel ir.Type, i int, kind mangle.Kind) {
	var mask spirv.ImageOperands
	if i < len(call.operands) {
		mask = spirv.ImageOperands(call.operands[i])
	}
	if mask&spirv.ImageOperandsLod != 0 && call.op != spirv.OpImageSampleExplicitLod {
		s.capability(spirv.CapabilityImageMipmap)
	}
	if kind != mangle.Unsigned || !s.isInts(texel) || mask&extendOperands != 0 ||
		!s.out.AllowsEnum(spirv.KindImageOperands, spirv.Word(spirv.ImageOperandsZeroExtend)) {
		return
	}
	if i == len(call.operands) {
		call.operands = append(call.operands, 0)
	}
	call.operands[i] |= spirv.Word(spirv.ImageOperandsZeroExtend)
}
