package gpu

import (
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// handleType returns the type of a texture, an image or a sampler. The
// numbers are the operands of OpTypeImage: Dim, Depth, Arrayed, MS, Sampled, Format and Access.
func (m *Module) handleType(kind paramKind) ir.Type {
	sampled, access := uint32(1), spirv.AccessQualifierReadOnly
	if kind == image {
		sampled, access = 2, spirv.AccessQualifierWriteOnly
	}
	switch {
	case kind == sampler:
		return m.TargetType("spirv.Sampler", nil, nil)
	case m.IsVulkan():
		return m.TargetType("spirv.Image", []ir.Type{ir.Float}, []uint32{uint32(spirv.Dim2D), 0, 0, 0, sampled, 0})
	}
	return m.TargetType("spirv.Image", []ir.Type{ir.Void}, []uint32{uint32(spirv.Dim2D), 0, 0, 0, 0, 0, uint32(access)})
}

// Sample returns the <4 x float> that a [Sampler] finds in a [Texture] at a <2 x float>.
// The body of a fragment shader chooses the level of detail by derivatives, and all other code takes level 0.
func (b *Builder) Sample(from, how, at ir.Value) ir.Value {
	m, texel, noOffset := b.module, b.VectorType(4, ir.Float), b.Zero(b.VectorType(2, ir.I32))
	switch {
	case !b.takes("Sample", []ir.Value{from, how, at}, m.handleType(texture), m.handleType(sampler), b.VectorType(2, ir.Float)):
		return 0
	case !m.IsVulkan():
		return b.OpenCL("read_imagef", texel, from, how, at)
	case b.isFragment:
		return b.shaderCall("resource.sample", texel, from, how, at, noOffset)
	}
	return b.shaderCall("resource.samplelevel", texel, from, how, at, b.Zero(ir.Float), noOffset)
}

// ReadTexel returns the <4 x float> of a [Texture] at a <2 x i32>.
func (b *Builder) ReadTexel(from, at ir.Value) ir.Value {
	texel, coordinate := b.VectorType(4, ir.Float), b.VectorType(2, ir.I32)
	switch {
	case !b.takes("ReadTexel", []ir.Value{from, at}, b.module.handleType(texture), coordinate):
		return 0
	case !b.module.IsVulkan():
		return b.OpenCL("read_imagef", texel, from, at)
	}
	return b.shaderCall("resource.load.level", texel, from, at, b.i32(0), b.Zero(coordinate))
}

// WriteTexel writes a <4 x float> to an [Image] at a <2 x i32>.
func (b *Builder) WriteTexel(to, at, texel ir.Value) {
	switch {
	case !b.takes("WriteTexel", []ir.Value{to, at, texel}, b.module.handleType(image), b.VectorType(2, ir.I32), b.VectorType(4, ir.Float)):
	case !b.module.IsVulkan():
		b.OpenCL("write_imagef", ir.Void, to, at, texel)
	default:
		b.Store(texel, b.shaderCall("resource.getpointer", b.PointerType(target.StorageBuffer), to, at))
	}
}
