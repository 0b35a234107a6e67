package isel

import (
	"strings"

	"github.com/llc-spirv/llcspirv/internal/logical"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// The shape of a sampling intrinsic has a letter for each argument after the image, the sampler and the coordinate:
//
//	d  a depth to compare with   k  the channel to gather   b  a bias   l  a level   0  level zero, with no argument
//	x, y  the gradients          o  an offset in texels     c  the least level
var samplingIntrinsics = [...]struct {
	name     string
	op       spirv.Op
	operands string
}{
	{"sample", spirv.OpImageSampleImplicitLod, "o"},
	{"sample.clamp", spirv.OpImageSampleImplicitLod, "oc"},
	{"samplebias", spirv.OpImageSampleImplicitLod, "bo"},
	{"samplebias.clamp", spirv.OpImageSampleImplicitLod, "boc"},
	{"samplegrad", spirv.OpImageSampleExplicitLod, "xyo"},
	{"samplegrad.clamp", spirv.OpImageSampleExplicitLod, "xyoc"},
	{"samplelevel", spirv.OpImageSampleExplicitLod, "lo"},
	{"samplecmp", spirv.OpImageSampleDrefImplicitLod, "do"},
	{"samplecmp.clamp", spirv.OpImageSampleDrefImplicitLod, "doc"},
	{"samplecmplevelzero", spirv.OpImageSampleDrefExplicitLod, "d0o"},
	{"gather", spirv.OpImageGather, "ko"},
	{"gather.cmp", spirv.OpImageDrefGather, "do"},
}

const resourcePrefix = "spv.resource."

var textureIntrinsics = [...]builtin{
	{logical.ReadTexel, "NmN", lowerTexelRead, 0, 0},
	{logical.WriteTexel, "vmNN", lowerTexelWrite, 0, 0},
	{logical.TexelPointer, "ppN", lowerTexelPointer, 0, 0},
	{resourcePrefix + "load.level", "NmNnN", lowerTexelRead, spirv.Word(spirv.ImageOperandsLod), 0},
	{resourcePrefix + "load.ms", "NmNnN", lowerTexelRead, spirv.Word(spirv.ImageOperandsSample), 0},
	{resourcePrefix + "calculate.lod", "fmSN", lowerQueryLod, 0, 0},
	{resourcePrefix + "calculate.lod.unclamped", "fmSN", lowerQueryLod, 1, 0},
	{resourcePrefix + "getdimensions.x", "Im", lowerDimensions, 0, 0},
	{resourcePrefix + "getdimensions.xy", "Im", lowerDimensions, 0, 0},
	{resourcePrefix + "getdimensions.xyz", "Im", lowerDimensions, 0, 0},
	{resourcePrefix + "getdimensions.levels.x", "Imn", lowerDimensions, spirv.Word(spirv.OpImageQueryLevels), 0},
	{resourcePrefix + "getdimensions.levels.xy", "Imn", lowerDimensions, spirv.Word(spirv.OpImageQueryLevels), 0},
	{resourcePrefix + "getdimensions.levels.xyz", "Imn", lowerDimensions, spirv.Word(spirv.OpImageQueryLevels), 0},
	{resourcePrefix + "getdimensions.ms.xy", "Im", lowerDimensions, spirv.Word(spirv.OpImageQuerySamples), 0},
	{resourcePrefix + "getdimensions.ms.xyz", "Im", lowerDimensions, spirv.Word(spirv.OpImageQuerySamples), 0},
}

// samplingBuiltin returns the row for a sampling intrinsic, whose code is its place in [samplingIntrinsics], or nil.
func samplingBuiltin(intrinsic string) *builtin {
	name, ok := strings.CutPrefix(intrinsic, resourcePrefix)
	for i, row := range samplingIntrinsics {
		if ok && row.name == name {
			arguments := len(row.operands) - strings.Count(row.operands, "0")
			return &builtin{shape: shape("NmSN" + strings.Repeat("N", arguments)), lower: lowerSample, code: spirv.Word(i)}
		}
	}
	return nil
}

// A texture is an image type as Vulkan sees it.
type texture struct {
	image
	stated ir.Type // the scalar in the IR's type
	scalar ir.Type // that, widened to the 32 bits that Vulkan wants
	signed bool
}

func (s *selector) textureOf(t ir.Type) texture {
	s.imageCapabilities(t)
	info := s.m.Info(t)
	im, _ := s.imageOf(t)
	x := texture{image: im, stated: info.Fields[0], scalar: ir.I32}
	switch {
	case x.stated == ir.Half || x.stated == ir.Float:
		x.scalar = ir.Float
	case x.stated == ir.I64:
		x.scalar = ir.I64
	case !s.isInts(x.stated) || s.m.Lanes(x.stated) > 0:
		s.fail("the texels of a Vulkan image are integers, half or float, not %s; use a structured buffer", s.m.TypeString(x.stated))
	}
	// LLVM's integers have no sign, so a stated format decides it.
	format := x.format.String()
	x.signed = x.scalar != ir.Float && !strings.HasSuffix(format, "ui") && (info.Name == "spirv.SignedImage" || strings.HasSuffix(format, "i"))
	return x
}

// channelType returns the SPIR-V type of n channels. It is the only place where an integer type is signed.
func (s *selector) channelType(x texture, n int) spirv.ID {
	id := s.typ(x.scalar)
	if x.signed {
		id = s.dedup.Type(spirv.OpTypeInt, s.m.Info(x.scalar).Bits, 1)
	}
	if n > 1 {
		return s.dedup.Type(spirv.OpTypeVector, id, spirv.Word(n))
	}
	return id
}

func (s *selector) shaderImageType(t ir.Type) spirv.ID {
	x, params := s.textureOf(t), s.m.Info(t).Ints
	if params[4] == 0 {
		s.fail("%s must say whether it is sampled (1) or a storage image (2)", s.m.TypeString(t))
	}
	if !x.exists() {
		s.fail("Vulkan has no image of the type %s", s.m.TypeString(t))
	}
	if !x.suitsFormat() {
		s.fail("the format %v does not hold the texels of %s", x.format, s.m.TypeString(t))
	}
	for _, row := range [...]struct {
		when  bool
		needs spirv.Capability
	}{
		{x.scalar == ir.I64, spirv.CapabilityInt64ImageEXT},
		{x.storage && x.dim == spirv.Dim1D, spirv.CapabilityImage1D},
		{x.storage && x.dim == spirv.DimBuffer, spirv.CapabilityImageBuffer},
		{x.storage && x.multisampled && x.dim != spirv.DimSubpassData, spirv.CapabilityStorageImageMultisample},
		{x.storage && x.multisampled && x.arrayed, spirv.CapabilityImageMSArray},
		{x.storage && x.dim == spirv.DimCube && x.arrayed, spirv.CapabilityImageCubeArray},
		{x.dim == spirv.DimCube && x.arrayed, spirv.CapabilitySampledCubeArray},
	} {
		if row.when {
			s.capability(row.needs)
		}
	}
	return s.dedup.Type(spirv.OpTypeImage, s.channelType(x, 1), enum(s, x.dim), params[1], params[2], params[3], params[4], enum(s, x.format))
}

// exists reports whether Vulkan has a view with the image's dimension, layers and samples.
func (x texture) exists() bool {
	switch x.dim {
	case spirv.Dim2D:
		return true
	case spirv.Dim1D, spirv.DimCube:
		return !x.multisampled
	case spirv.Dim3D, spirv.DimBuffer:
		return !x.multisampled && !x.arrayed
	}
	return x.dim == spirv.DimSubpassData && x.storage && !x.arrayed && x.format == spirv.ImageFormatUnknown
}

// suitsFormat reports whether the format has channels of the image's kind. Its name ends in "i" or "ui" if they are integers.
func (x texture) suitsFormat() bool {
	name := x.format.String()
	return x.format == spirv.ImageFormatUnknown || strings.HasSuffix(name, "i") == (x.scalar != ir.Float) && strings.Contains(name, "64") == (x.scalar == ir.I64)
}

// axes returns the number of dimensions of the image's space, in which a cube has three.
func (x texture) axes() int {
	switch x.dim {
	case spirv.Dim1D, spirv.DimBuffer:
		return 1
	case spirv.Dim3D, spirv.DimCube:
		return 3
	}
	return 2
}

func (x texture) layers() int {
	if x.arrayed {
		return 1
	}
	return 0
}

func (s *selector) vectorOf(n int, scalar ir.Type) ir.Type {
	if n > 1 {
		return s.m.VectorType(n, scalar)
	}
	return scalar
}

// imageArgument returns argument i, which must be n of the given scalar.
func (s *selector) imageArgument(c builtinCall, i, n int, scalar ir.Type) spirv.ID {
	if want := s.vectorOf(n, scalar); s.f.TypeOf(c.args[i]) != want {
		s.fail("@%s: for this image, argument %d must be of type %s", s.f.Callee(c.inst).Name, i+1, s.m.TypeString(want))
	}
	return s.value(c.args[i])
}

// texelCoordinate returns argument 1 as the integers that name a texel. The third of a cube counts its faces.
func (s *selector) texelCoordinate(c builtinCall, x texture) spirv.ID {
	return s.imageArgument(c, 1, min(x.axes()+x.layers(), 3), ir.I32)
}

func (s *selector) checkChannels(c builtinCall, x texture, t ir.Type) {
	if s.isFloats(t) != (x.scalar == ir.Float) {
		s.failCall(c, "the image holds "+s.m.TypeString(x.stated)+", not "+s.m.TypeString(s.m.Scalar(t)))
	}
}

// convertChannels changes the width of channels.
func (s *selector) convertChannels(x texture, id spirv.ID, from, to ir.Type) spirv.ID {
	switch {
	case x.scalar == ir.Float:
		return s.resizeFloat(id, from, to)
	case x.signed && from != to:
		return s.op(spirv.OpSConvert, s.typ(to), id)
	}
	return s.resize(id, from, to)
}

// texelResult appends an instruction that gives n channels, and returns as many of them as the call wants.
func (s *selector) texelResult(c builtinCall, x texture, n int, op spirv.Op, operands ...spirv.Word) spirv.ID {
	s.checkChannels(c, x, c.result)
	id, t := s.op(op, s.channelType(x, n), operands...), s.m.Like(c.result, x.scalar)
	if x.signed {
		id = s.op(spirv.OpBitcast, s.typ(s.vectorOf(n, x.scalar)), id)
	}
	switch lanes := max(s.m.Lanes(t), 1); {
	case lanes == n:
	case n == 1:
		id = s.op(spirv.OpCompositeConstruct, s.typ(t), []spirv.ID{id, id, id, id}[:lanes]...)
	case lanes == 1:
		id = s.op(spirv.OpCompositeExtract, s.typ(t), id, 0)
	default:
		id = s.op(spirv.OpVectorShuffle, s.typ(t), []spirv.Word{id, id, 0, 1, 2}[:2+lanes]...)
	}
	return s.convertChannels(x, id, t, c.result)
}

// lowerTexelRead reads one texel. The code is the operand that the third argument is, if there is one.
func lowerTexelRead(s *selector, c builtinCall) spirv.ID {
	x := s.textureOf(s.f.TypeOf(c.args[0]))
	op, coordinate, mask := spirv.OpImageFetch, s.texelCoordinate(c, x), spirv.ImageOperands(c.code)
	if x.multisampled != (mask == spirv.ImageOperandsSample) || x.dim == spirv.DimCube && !x.storage {
		s.failCall(c, "it cannot read this kind of image")
	}
	if x.dim == spirv.DimSubpassData {
		if s.restrict(inFragment); !s.m.IsZero(c.args[1]) || mask != 0 && !s.m.IsZero(c.args[3]) {
			s.failCall(c, "an input attachment can only be read at the fragment's own place; pass zero as the coordinate and offset")
		}
	}
	if mask != 0 && !s.m.IsZero(c.args[3]) {
		offset, t := s.imageArgument(c, 3, x.axes(), ir.I32), s.typ(s.f.TypeOf(c.args[1]))
		if x.arrayed && x.axes() < 3 {
			offset = s.op(spirv.OpCompositeConstruct, t, offset, s.uint(0))
		}
		coordinate = s.op(spirv.OpIAdd, t, coordinate, offset)
	}
	operands := []spirv.Word{s.value(c.args[0]), coordinate}
	hasLevels := !x.storage && !x.multisampled && x.dim != spirv.DimBuffer
	switch {
	case x.multisampled || hasLevels && mask != 0:
		operands = append(operands, c.code, s.value(c.args[2]))
	case hasLevels:
		operands = append(operands, spirv.Word(spirv.ImageOperandsLod), s.uint(0))
	}
	if x.storage {
		if op = spirv.OpImageRead; x.format == spirv.ImageFormatUnknown && x.dim != spirv.DimSubpassData {
			s.capability(spirv.CapabilityStorageImageReadWithoutFormat)
		}
	}
	return s.texelResult(c, x, 4, op, operands...)
}

func lowerTexelWrite(s *selector, c builtinCall) spirv.ID {
	x, t := s.textureOf(s.f.TypeOf(c.args[0])), s.f.TypeOf(c.args[2])
	if s.checkChannels(c, x, t); !x.storage || x.multisampled || x.dim == spirv.DimSubpassData {
		s.failCall(c, "only a storage image with one sample can be written")
	}
	if x.format == spirv.ImageFormatUnknown {
		s.capability(spirv.CapabilityStorageImageWriteWithoutFormat)
	}
	texel, n := s.convertChannels(x, s.value(c.args[2]), t, s.m.Like(t, x.scalar)), max(s.m.Lanes(t), 1)
	if n < 4 { // a texel must have at least the channels of the image's format
		zero := s.zero(x.scalar)
		texel = s.op(spirv.OpCompositeConstruct, s.typ(s.m.VectorType(4, x.scalar)), []spirv.ID{texel, zero, zero, zero}[:5-n]...)
	}
	if x.signed {
		texel = s.op(spirv.OpBitcast, s.channelType(x, 4), texel)
	}
	s.do(spirv.OpImageWrite, s.value(c.args[0]), s.texelCoordinate(c, x), texel)
	return 0
}

// texelPointerOf returns the image if pointer leads to one of its texels.
func (s *selector) texelPointerOf(pointer ir.Value) (x texture, ok bool) {
	if callee := s.f.Callee(pointer); callee == nil || callee.Intrinsic != logical.TexelPointer {
		return texture{}, false
	}
	return s.textureOf(s.pointee(s.f.CallArgs(pointer)[0])), true
}

func lowerTexelPointer(s *selector, c builtinCall) spirv.ID {
	x, _ := s.texelPointerOf(c.inst)
	typ := s.pointerToID(spirv.StorageClassImage, s.channelType(x, 1))
	id := s.op(spirv.OpImageTexelPointer, typ, s.value(c.args[0]), s.texelCoordinate(c, x), s.uint(0))
	if s.isNonUniform(c.args[0]) {
		s.decorate(id, spirv.DecorationNonUniform)
	}
	return id
}

// texelAtomic appends an atomic instruction on a texel. The operands from the given one on are values of type t.
func (s *selector) texelAtomic(op spirv.Op, t ir.Type, x texture, operands []spirv.ID, firstValue int) spirv.ID {
	if t != x.scalar {
		s.fail("an atomic access to this image must be of type %s", s.m.TypeString(x.scalar))
	}
	if !x.signed {
		return s.opOrDo(op, t, operands...)
	}
	for i := firstValue; i < len(operands); i++ {
		operands[i] = s.op(spirv.OpBitcast, s.channelType(x, 1), operands[i])
	}
	if !op.HasResult() {
		return s.opOrDo(op, t, operands...)
	}
	return s.op(spirv.OpBitcast, s.typ(t), s.op(op, s.channelType(x, 1), operands...))
}

// combine joins the image and the sampler that are the first two arguments.
func (s *selector) combine(c builtinCall) (texture, spirv.ID) {
	t := s.f.TypeOf(c.args[0])
	x := s.textureOf(t)
	if x.storage || x.multisampled || x.dim == spirv.DimBuffer {
		s.failCall(c, "this kind of image cannot be sampled; load its texels")
	}
	id := s.op(spirv.OpSampledImage, s.sampledImageType(t), s.value(c.args[0]), s.value(c.args[1]))
	if s.isNonUniform(c.args[0]) || s.isNonUniform(c.args[1]) {
		s.decorate(id, spirv.DecorationNonUniform)
	}
	return x, id
}

func lowerSample(s *selector, c builtinCall) spirv.ID {
	row := samplingIntrinsics[c.code]
	x, combined := s.combine(c)
	gathers, compares := row.op == spirv.OpImageGather || row.op == spirv.OpImageDrefGather, row.operands[0] == 'd'
	if gathers && x.dim != spirv.Dim2D && x.dim != spirv.DimCube || compares && x.dim == spirv.Dim3D {
		s.failCall(c, "it does not take an image of this dimension")
	}
	if row.op == spirv.OpImageSampleImplicitLod || row.op == spirv.OpImageSampleDrefImplicitLod {
		s.restrict(withDerivatives)
	}
	operands := []spirv.Word{combined, s.imageArgument(c, 2, x.axes()+x.layers(), ir.Float)}
	var mask spirv.ImageOperands
	var optional []spirv.ID
	add := func(bit spirv.ImageOperands, id spirv.ID) { mask, optional = mask|bit, append(optional, id) }
	i := 3
	for _, letter := range row.operands {
		switch letter {
		case '0':
			add(spirv.ImageOperandsLod, s.float(ir.Float, 0))
			continue
		case 'd':
			operands = append(operands, s.imageArgument(c, i, 1, ir.Float))
		case 'k':
			if n, ok := s.m.Uint(c.args[i]); !ok || n > 3 {
				s.failCall(c, "the channel must be a constant from 0 to 3")
			}
			operands = append(operands, s.imageArgument(c, i, 1, ir.I32))
		case 'b':
			add(spirv.ImageOperandsBias, s.imageArgument(c, i, 1, ir.Float))
		case 'l':
			add(spirv.ImageOperandsLod, s.imageArgument(c, i, 1, ir.Float))
		case 'x', 'y':
			add(spirv.ImageOperandsGrad, s.imageArgument(c, i, x.axes(), ir.Float))
		case 'c':
			add(spirv.ImageOperandsMinLod, s.imageArgument(c, i, 1, ir.Float))
		case 'o':
			switch offset := c.args[i]; {
			case s.m.IsZero(offset) || s.m.IsUndefined(offset):
			case x.dim == spirv.DimCube:
				s.failCall(c, "a cube takes no offset; pass zero")
			case !offset.IsConst() && !gathers:
				s.failCall(c, "the offset must be a constant; let the front end optimize and unroll any loop over it, or add it to the coordinate")
			case offset.IsConst():
				add(spirv.ImageOperandsConstOffset, s.imageArgument(c, i, x.axes(), ir.I32))
			default:
				add(spirv.ImageOperandsOffset, s.imageArgument(c, i, x.axes(), ir.I32))
			}
		}
		i++
	}
	if mask != 0 {
		operands = append(append(operands, enum(s, mask)), optional...)
	}
	if compares && !gathers {
		return s.texelResult(c, x, 1, row.op, operands...)
	}
	return s.texelResult(c, x, 4, row.op, operands...)
}

func lowerQueryLod(s *selector, c builtinCall) spirv.ID {
	s.restrict(withDerivatives)
	x, combined := s.combine(c)
	both := s.op(spirv.OpImageQueryLod, s.typ(s.m.VectorType(2, ir.Float)), combined, s.imageArgument(c, 2, x.axes(), ir.Float))
	return s.op(spirv.OpCompositeExtract, s.typ(ir.Float), both, c.code)
}

// lowerDimensions returns the size of an image, then the answer to the query that the code names, if any.
func lowerDimensions(s *selector, c builtinCall) spirv.ID {
	x, image, query := s.textureOf(s.f.TypeOf(c.args[0])), s.value(c.args[0]), spirv.Op(c.code)
	n, wanted := x.axes()+x.layers(), max(s.m.Lanes(c.result), 1)
	if x.dim == spirv.DimCube {
		n--
	}
	if query != 0 {
		wanted--
	}
	hasLevels := !x.storage && !x.multisampled && x.dim != spirv.DimBuffer
	if wanted != n || x.dim == spirv.DimSubpassData || query == spirv.OpImageQueryLevels && !hasLevels || query == spirv.OpImageQuerySamples && !x.multisampled {
		s.failCall(c, "it does not suit this kind of image")
	}
	var size spirv.ID
	switch typ := s.typ(s.vectorOf(n, ir.I32)); {
	case len(c.args) > 1:
		size = s.op(spirv.OpImageQuerySizeLod, typ, image, s.value(c.args[1]))
	case hasLevels:
		size = s.op(spirv.OpImageQuerySizeLod, typ, image, s.uint(0))
	default:
		size = s.op(spirv.OpImageQuerySize, typ, image)
	}
	if query == 0 {
		return size
	}
	return s.op(spirv.OpCompositeConstruct, s.typ(c.result), size, s.op(query, s.typ(ir.I32), image))
}
