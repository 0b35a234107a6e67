package isel

import (
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

var imageBuiltins = [...]builtin{
	{"__translate_sampler_initializer", "Sn", lowerSamplerInitializer, 0, 0},
	{"get_image_width", "nm", lowerImageExtent, 0, 0},
	{"get_image_height", "nm", lowerImageExtent, 1, 0},
	{"get_image_depth", "nm", lowerImageExtent, 2, 0},
	{"get_image_array_size", "Lm", lowerImageArraySize, 0, 0},
	{"get_image_dim", "Gm", lowerImageDim, 0, 0},
	{"get_image_channel_data_type", "nm", lowerImageEnum, spirv.Word(spirv.OpImageQueryFormat), 0},
	{"get_image_channel_order", "nm", lowerImageEnum, spirv.Word(spirv.OpImageQueryOrder), 0},
	{"get_image_num_samples", "nm", lowerImageSamples, 0, 0},
	{"get_image_num_mip_levels", "nm", lowerImageLevels, 0, 0},
}

// texelBuiltins gives the forms of read_image* and write_image*. Their code is the operand that says how a texel is extended.
func texelBuiltins(name string) []builtin {
	var extend spirv.ImageOperands
	switch name {
	case "read_imageui", "write_imageui":
		extend = spirv.ImageOperandsZeroExtend
	case "read_imagef", "read_imageh", "read_imagei", "write_imagef", "write_imageh", "write_imagei":
	default:
		return nil
	}
	code := spirv.Word(extend)
	if name[0] == 'w' {
		return []builtin{{name, "vmNT", lowerImageWrite, code, 0}, {name, "vmNnT", lowerImageWrite, code, 0}}
	}
	return []builtin{
		{name, "TmSN", lowerImageSample, code, 0}, {name, "TmSNf", lowerImageSample, code, 0}, {name, "TmSNNN", lowerImageSample, code, 0},
		{name, "TmN", lowerImageRead, code, 0}, {name, "TmNn", lowerImageRead, code, 0},
	}
}

// The fields of a sampler_t's value, and the first of OpenCL's enumerants for channels, where SPIR-V's start at zero.
const (
	samplerNormalized, samplerAddressing, samplerLinear = 0x01, 0x0e, 0x20
	firstChannelOrder, firstChannelType                 = 0x10b0, 0x10d0
)

func lowerSamplerInitializer(s *selector, c builtinCall) spirv.ID {
	value := c.args[0]
	if s.f.Op(value) == ir.OpLoad {
		if g := s.m.Global(s.f.Arg(value, 0)); g != nil && g.Constant {
			value = g.Init
		}
	}
	bits, fixed := s.m.Uint(value)
	if !fixed {
		s.failCall(c, "a sampler's value must be a constant; pass any other sampler as a kernel argument")
	}
	filter := spirv.SamplerFilterModeNearest
	if bits&samplerLinear != 0 {
		filter = spirv.SamplerFilterModeLinear
	}
	return s.constantSampler(c.result, spirv.SamplerAddressingMode(bits&samplerAddressing>>1), bits&samplerNormalized != 0, filter)
}

func lowerConstantSampler(s *selector, c builtinCall) spirv.ID {
	fields := s.literals(c)
	return s.constantSampler(c.result, spirv.SamplerAddressingMode(fields[0]), fields[1] != 0, spirv.SamplerFilterMode(fields[2]))
}

func (s *selector) constantSampler(t ir.Type, addressing spirv.SamplerAddressingMode, normalized bool, filter spirv.SamplerFilterMode) spirv.ID {
	s.need(s.out.NeedOp(spirv.OpConstantSampler))
	var param spirv.Word
	if normalized {
		param = 1
	}
	return s.dedup.Constant(spirv.OpConstantSampler, s.typ(t), enum(s, addressing), param, enum(s, filter))
}

// dimensions returns how many coordinates address a texel within one layer.
func (im image) dimensions() int {
	switch im.dim {
	case spirv.Dim1D, spirv.DimBuffer:
		return 1
	case spirv.Dim3D:
		return 3
	}
	return 2
}

func (im image) coordinates() int {
	if im.arrayed {
		return im.dimensions() + 1
	}
	return im.dimensions()
}

// accessedImage returns the image in the first argument, after checking the coordinate and the texel against it.
func (s *selector) accessedImage(c builtinCall, coordinate ir.Value, wantInts bool) image {
	im, _ := s.imageOf(s.f.TypeOf(c.args[0]))
	t := s.f.TypeOf(coordinate)
	if max(s.m.Lanes(t), 1) < im.coordinates() || s.m.Scalar(t) != ir.I32 && (wantInts || s.m.Scalar(t) != ir.Float) {
		s.failCall(c, "its coordinate does not suit the image")
	}
	if lanes := s.m.Lanes(c.generic); lanes != 4 && (lanes != 0 || !im.depth) {
		s.failCall(c, "a texel has four channels, or one in a depth image")
	}
	channel, sampled := s.m.Scalar(c.generic), s.m.Info(s.f.TypeOf(c.args[0])).Fields[0]
	if sampled != ir.Void && sampled != channel || c.code != 0 && !s.isInts(channel) {
		s.failCall(c, "the type of its texel is not the one that its name and its image give")
	}
	return im
}

// imageOperands returns a mask and its ids, or nothing. Before SPIR-V 1.4 a texel's sign is left to the image's format.
func (s *selector) imageOperands(c builtinCall, mask spirv.ImageOperands, ids ...spirv.ID) []spirv.Word {
	if s.out.AllowsEnum(mask.Kind(), c.code) {
		mask |= spirv.ImageOperands(c.code)
	}
	if mask == 0 {
		return nil
	}
	return append([]spirv.Word{enum(s, mask)}, ids...)
}

func lowerImageSample(s *selector, c builtinCall) spirv.ID {
	im := s.accessedImage(c, c.args[2], false)
	if im.multisampled || im.dim == spirv.DimBuffer || im.storage {
		s.failCall(c, "this kind of image is read without a sampler")
	}
	var operands []spirv.Word
	switch level := c.args[3:]; len(level) {
	case 0:
		operands = s.imageOperands(c, spirv.ImageOperandsLod, s.number(ir.Float, 0))
	case 1:
		s.capability(spirv.CapabilityImageMipmap)
		operands = s.imageOperands(c, spirv.ImageOperandsLod, s.value(level[0]))
	default:
		s.capability(spirv.CapabilityImageMipmap)
		operands = s.imageOperands(c, spirv.ImageOperandsGrad, s.gradient(c, im, level[0]), s.gradient(c, im, level[1]))
	}
	sampled := s.op(spirv.OpSampledImage, s.sampledImageType(s.f.TypeOf(c.args[0])), s.value(c.args[0]), s.value(c.args[1]))
	texel := s.m.VectorType(4, s.m.Scalar(c.result))
	id := s.op(spirv.OpImageSampleExplicitLod, s.typ(texel), append([]spirv.Word{sampled, s.value(c.args[2])}, operands...)...)
	if texel != c.result { // a depth
		return s.op(spirv.OpCompositeExtract, s.typ(c.result), id, 0)
	}
	return id
}

// gradient drops the fourth component that OpenCL C gives a gradient in three dimensions.
func (s *selector) gradient(c builtinCall, im image, v ir.Value) spirv.ID {
	t := s.f.TypeOf(v)
	switch lanes := max(s.m.Lanes(t), 1); {
	case s.m.Scalar(t) == ir.Float && lanes == im.dimensions():
		return s.value(v)
	case s.m.Scalar(t) == ir.Float && lanes == 4 && im.dimensions() == 3:
		return s.op(spirv.OpVectorShuffle, s.typ(s.m.VectorType(3, ir.Float)), s.value(v), s.value(v), 0, 1, 2)
	}
	s.failCall(c, "its gradient does not suit the image")
	return 0
}

// texelAddress returns the operands that select a sample or a level, from the arguments that follow the coordinate.
func (s *selector) texelAddress(c builtinCall, im image, rest []ir.Value) []spirv.Word {
	switch {
	case s.m.Info(s.f.TypeOf(c.args[0])).Ints[4] == 1:
		s.failCall(c, "this kind of image is only read with a sampler")
	case len(rest) == 0 && im.multisampled:
		s.failCall(c, "a multisampled image needs the number of a sample")
	case len(rest) == 0:
		return s.imageOperands(c, 0)
	case im.multisampled:
		return s.imageOperands(c, spirv.ImageOperandsSample, s.value(rest[0]))
	case c.result != ir.Void:
		s.failCall(c, "a level is read with a sampler")
	}
	s.capability(spirv.CapabilityImageMipmap)
	return s.imageOperands(c, spirv.ImageOperandsLod, s.value(rest[0]))
}

func lowerImageRead(s *selector, c builtinCall) spirv.ID {
	operands := s.texelAddress(c, s.accessedImage(c, c.args[1], true), c.args[2:])
	return s.op(spirv.OpImageRead, s.typ(c.result), append([]spirv.Word{s.value(c.args[0]), s.value(c.args[1])}, operands...)...)
}

func lowerImageWrite(s *selector, c builtinCall) spirv.ID {
	last := len(c.args) - 1
	operands := s.texelAddress(c, s.accessedImage(c, c.args[1], true), c.args[2:last])
	s.do(spirv.OpImageWrite, append([]spirv.Word{s.value(c.args[0]), s.value(c.args[1]), s.value(c.args[last])}, operands...)...)
	return 0
}

// imageSize queries the extents of the image in the first argument, followed by its number of layers if it has any.
func (s *selector) imageSize(c builtinCall) (spirv.ID, image) {
	im, _ := s.imageOf(s.f.TypeOf(c.args[0]))
	t := ir.I32
	if im.coordinates() > 1 {
		t = s.m.VectorType(im.coordinates(), ir.I32)
	}
	if im.multisampled || im.dim == spirv.DimBuffer {
		return s.op(spirv.OpImageQuerySize, s.typ(t), s.value(c.args[0])), im
	}
	return s.op(spirv.OpImageQuerySizeLod, s.typ(t), s.value(c.args[0]), s.uint(0)), im
}

func lowerImageExtent(s *selector, c builtinCall) spirv.ID {
	size, im := s.imageSize(c)
	if int(c.code) >= im.dimensions() {
		s.failCall(c, "the image does not have that dimension")
	}
	if im.coordinates() == 1 {
		return size
	}
	return s.op(spirv.OpCompositeExtract, s.typ(ir.I32), size, c.code)
}

func lowerImageArraySize(s *selector, c builtinCall) spirv.ID {
	size, im := s.imageSize(c)
	if !im.arrayed || c.result == ir.I1 {
		s.failCall(c, "it takes an array of images and returns a size_t")
	}
	return s.resize(s.op(spirv.OpCompositeExtract, s.typ(ir.I32), size, spirv.Word(im.dimensions())), ir.I32, c.result)
}

// lowerImageDim gives an int2, or an int4 that ends in zero.
func lowerImageDim(s *selector, c builtinCall) spirv.ID {
	switch size, im := s.imageSize(c); {
	case im.dimensions() == 2 && c.result == s.m.VectorType(2, ir.I32):
		if !im.arrayed {
			return size
		}
		return s.op(spirv.OpVectorShuffle, s.typ(c.result), size, size, 0, 1)
	case im.coordinates() == 3 && c.result == s.m.VectorType(4, ir.I32):
		return s.op(spirv.OpVectorShuffle, s.typ(c.result), size, s.zero(s.m.VectorType(3, ir.I32)), 0, 1, 2, 3)
	}
	s.failCall(c, "it returns an int2 for two dimensions and an int4 for three")
	return 0
}

func lowerImageEnum(s *selector, c builtinCall) spirv.ID {
	first := uint32(firstChannelType)
	if spirv.Op(c.code) == spirv.OpImageQueryOrder {
		first = firstChannelOrder
	}
	return s.op(spirv.OpIAdd, s.typ(ir.I32), asOp(s, c), s.uint(first))
}

func lowerImageSamples(s *selector, c builtinCall) spirv.ID {
	if im, _ := s.imageOf(s.f.TypeOf(c.args[0])); !im.multisampled || im.dim != spirv.Dim2D {
		s.failCall(c, "it takes a multisampled image of two dimensions")
	}
	return s.op(spirv.OpImageQuerySamples, s.typ(c.result), s.value(c.args[0]))
}

func lowerImageLevels(s *selector, c builtinCall) spirv.ID {
	if im, _ := s.imageOf(s.f.TypeOf(c.args[0])); im.multisampled || im.dim == spirv.DimBuffer {
		s.failCall(c, "this kind of image has no levels")
	}
	s.capability(spirv.CapabilityImageMipmap)
	return s.op(spirv.OpImageQueryLevels, s.typ(c.result), s.value(c.args[0]))
}
