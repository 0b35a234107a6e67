package logical

import (
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// The integer parameters of an image type, in the order of OpTypeImage.
const (
	imageDim = iota
	imageDepth
	imageArrayed
	imageMultisampled
	imageSampled
	imageFormat
	numImageParams
)

func isImage(info *ir.TypeInfo) bool {
	return (info.Name == "spirv.Image" || info.Name == "spirv.SignedImage") && info.Kind == ir.TargetKind &&
		len(info.Fields) == 1 && len(info.Ints) >= numImageParams
}

// channels returns the number of channels in a format, or 0 if it is unknown.
func channels(format spirv.ImageFormat) int {
	switch name := format.String(); {
	case format == spirv.ImageFormatUnknown || len(name) < 3:
		return 0
	case format == spirv.ImageFormatR11fG11fB10f:
		return 3
	case name[1] != 'g':
		return 1
	case name[2] != 'b':
		return 2
	}
	return 4
}

// shapeTexel gives the images of p the shape of the texel that the call v of getpointer leads to.
// A store of fewer channels than that keeps the others.
func (l *legalizer) shapeTexel(p *pointer, v ir.Value) {
	for _, r := range p.objects() {
		image := l.m.Info(r.resource.handle)
		texel := image.Fields[0]
		if kind := l.m.Kind(texel); kind != ir.IntKind && kind != ir.FloatKind || !l.shapeOf(texel, plain).natural {
			l.fail("the texels of %s are of type %s; they must be integers or floats", r, l.m.TypeString(texel))
		}
		n := channels(spirv.ImageFormat(image.Ints[imageFormat]))
		if size := l.m.Attrs(l.f.Inst(v).Attrs).Result.Dereferenceable; size != 0 {
			n = int(min(size/l.m.SizeOf(texel), 4))
		}
		if n == 0 {
			n = 4
		}
		if n > 1 {
			texel = l.m.VectorType(n, texel)
		}
		if s := l.shapeOf(texel, plain); r.shape == nil || s.size > r.shape.size {
			r.shape, l.hasTexels = s, true
		}
	}
}

// coordinateType returns a type that holds the coordinate of a texel in any of p's images, or 0 if it has none.
func (l *legalizer) coordinateType(p *pointer) ir.Type {
	if !l.hasTexels {
		return 0
	}
	n := 0
	for _, r := range p.objects() {
		if r.isOpaque() && r.shape != nil {
			n = max(n, l.dimensions(r))
		}
	}
	return l.coordinates(n)
}

func (l *legalizer) coordinates(n int) ir.Type {
	switch n {
	case 0:
		return 0
	case 1:
		return ir.I32
	}
	return l.m.VectorType(n, ir.I32)
}

// dimensions returns the number of integers that name a texel of r.
func (l *legalizer) dimensions(r *root) int {
	params := l.m.Info(r.resource.handle).Ints
	switch arrayed := int(params[imageArrayed] & 1); spirv.Dim(params[imageDim]) {
	case spirv.Dim1D, spirv.DimBuffer:
		return 1 + arrayed
	case spirv.Dim3D, spirv.DimCube:
		return 3
	default:
		return 2 + arrayed
	}
}

// coordinate converts a coordinate, or none, to type t.
func (l *legalizer) coordinate(v ir.Value, t ir.Type) ir.Value {
	if v == 0 {
		return l.m.Zero(t)
	}
	b := l.b
	v = b.ZExtOrTrunc(v, l.m.Like(l.f.TypeOf(v), ir.I32))
	switch from, to := l.m.Lanes(l.f.TypeOf(v)), l.m.Lanes(t); {
	case from == to:
		return v
	case from == 0:
		return b.InsertElement(l.m.Zero(t), v, l.i32(0))
	case to == 0:
		return b.ExtractElement(v, l.i32(0))
	default:
		return b.ShuffleVector(v, l.m.Zero(l.f.TypeOf(v)), []int{0, 1, 2}[:to]...)
	}
}

// handle loads the image or sampler of r that p selects.
func (l *legalizer) handle(p *pointer, r *root) ir.Value {
	return l.b.Load(r.resource.handle, l.chain(p, r, nil))
}

func (l *legalizer) texelOf(p *pointer, r *root) ir.Value {
	return l.coordinate(p.texel, l.coordinates(l.dimensions(r)))
}

// callOverloaded calls an intrinsic that is overloaded on its result and all its arguments.
func (l *legalizer) callOverloaded(name string, result ir.Type, args ...ir.Value) ir.Value {
	types := make([]ir.Type, 0, 4)
	for _, arg := range args {
		types = append(types, l.f.TypeOf(arg))
	}
	signature := l.m.FuncType(result, types...)
	if result != ir.Void {
		types = append(types, result)
	}
	return l.b.Call(l.m.Intrinsic(name, signature, types...), args...)
}

// readTexel returns the texel, or the channel of it that path names.
func (l *legalizer) readTexel(p *pointer, r *root, path []ir.Value) ir.Value {
	texel := l.callOverloaded(ReadTexel, r.shape.typ, l.handle(p, r), l.texelOf(p, r))
	if len(path) == 0 {
		return texel
	}
	return l.b.ExtractElement(texel, path[0])
}

func (l *legalizer) writeTexel(p *pointer, r *root, path []ir.Value, value ir.Value) {
	if len(path) > 0 {
		value = l.b.InsertElement(l.readTexel(p, r, nil), value, path[0])
	}
	l.callOverloaded(WriteTexel, ir.Void, l.handle(p, r), l.texelOf(p, r), value)
}

func (l *legalizer) texelPointer(p *pointer, r *root) ir.Value {
	switch spirv.ImageFormat(l.m.Info(r.resource.handle).Ints[imageFormat]) {
	case spirv.ImageFormatR32i, spirv.ImageFormatR32ui, spirv.ImageFormatR32f, spirv.ImageFormatR64i, spirv.ImageFormatR64ui:
	default:
		l.fail("atomic instructions need an image with a stated format of one channel of 32 or 64 bits, and %s has none", r)
	}
	image := l.chain(p, r, nil)
	return l.callOverloaded(TexelPointer, l.f.TypeOf(image), image, l.texelOf(p, r))
}
