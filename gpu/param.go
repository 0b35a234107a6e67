package gpu

import (
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// A Param is something that the host passes to an entry point.
//
// On OpenCL the params are the kernel's arguments, in order. On Vulkan the scalars are the
// fields of one struct of push constants. Each of the others is a descriptor, in set 0 at
// the binding after that of the one before it, from 0, unless [Param.At] says otherwise.
//
// Memory has OpenCL C's layout on both, in which a vector of three takes the room of four.
type Param struct {
	kind         paramKind
	name         string
	content      ir.Type
	placed       bool
	set, binding uint32
}

type paramKind uint8

const (
	scalar paramKind = iota
	buffer
	readOnlyBuffer
	uniform
	texture
	image
	sampler
)

// Scalar passes a number or a vector by value.
func Scalar(name string, t ir.Type) Param { return Param{kind: scalar, name: name, content: t} }

// Buffer passes an array of elem in global memory, or a storage buffer. Its value points to the first element.
func Buffer(name string, elem ir.Type) Param { return Param{kind: buffer, name: name, content: elem} }

// ReadOnlyBuffer is a [Buffer] that the entry point does not write to.
func ReadOnlyBuffer(name string, elem ir.Type) Param {
	return Param{kind: readOnlyBuffer, name: name, content: elem}
}

// Uniform passes one t in constant memory, or in a uniform buffer. Its value points to it.
func Uniform(name string, t ir.Type) Param { return Param{kind: uniform, name: name, content: t} }

// Texture passes a two-dimensional image of floats for [Builder.Sample] and [Builder.ReadTexel].
func Texture(name string) Param { return Param{kind: texture, name: name} }

// Image passes a two-dimensional image of floats for [Builder.WriteTexel]. On Vulkan it is a storage image.
func Image(name string) Param { return Param{kind: image, name: name} }

// Sampler passes a sampler for [Builder.Sample].
func Sampler(name string) Param { return Param{kind: sampler, name: name} }

// At returns p with a descriptor set and binding of its own. Those that follow count on from there. OpenCL ignores it.
func (p Param) At(set, binding uint32) Param {
	p.placed, p.set, p.binding = true, set, binding
	return p
}

func (b *Builder) checkParams(params []Param) bool {
	for _, p := range params {
		switch info := b.module.info(p.content); {
		case p.kind >= texture:
			continue
		case p.kind == scalar && (p.placed || !b.module.isNumbers(p.content)):
			b.Fail("the scalar %q must be an integer of 8 to 64 bits, a float or a vector, and has no binding; pass anything else as a Uniform", p.name)
		case info.Size == 0 || info.Traits != 0:
			b.Fail("%q must hold numbers, or vectors, arrays or structs of them", p.name)
		default:
			continue
		}
		return false
	}
	return true
}

func (m *Module) openCLKernel(name string, params []Param) (*Builder, []ir.Value) {
	types, attrs := make([]ir.Type, len(params)), &ir.Attrs{Params: make([]ir.AttrSet, len(params))}
	for i, p := range params {
		if types[i] = m.argumentType(p); p.kind == readOnlyBuffer {
			attrs.Params[i].Flags = ir.ReadOnly
		}
	}
	b := m.start(name, m.FuncType(ir.Void, types...), attrs)
	b.Func.CallConv = ir.CallSPIRKernel
	values := make([]ir.Value, len(params))
	if b.checkParams(params) {
		for i, p := range params {
			values[i] = b.Named(p.name, b.Param(i))
		}
	}
	return b, values
}

func (m *Module) argumentType(p Param) ir.Type {
	switch p.kind {
	case scalar:
		if !m.isNumbers(p.content) {
			return ir.I32 // the verifier would name the type before the mistake
		}
		return p.content
	case buffer, readOnlyBuffer:
		return m.PointerType(target.Global)
	case uniform:
		return m.PointerType(target.Constant)
	}
	return m.handleType(p.kind)
}

// bind makes the values of a shader's params.
func (b *Builder) bind(params []Param) []ir.Value {
	var pushed []ir.Type
	for _, p := range params {
		if p.kind == scalar {
			pushed = append(pushed, p.content)
		}
	}
	var block *ir.Global
	if pushed != nil {
		block = b.module.variable(b.Func.Name+".scalars", target.PushConstant, b.StructType(pushed...))
	}
	values := make([]ir.Value, len(params))
	var field int64
	var set, binding uint32
	taken := make(map[[2]uint32]string)
	for i, p := range params {
		if p.placed {
			set, binding = p.set, p.binding
		}
		if p.kind == scalar {
			values[i] = b.Load(p.content, b.GetElementPtr(block.Content, block.Value, b.Int(ir.I32, 0), b.Int(ir.I32, field)))
			field++
		} else if other, ok := taken[[2]uint32{set, binding}]; ok {
			b.Fail("%q and %q are both at binding %d of set %d; give one another with At", other, p.name, binding, set)
		} else {
			values[i], taken[[2]uint32{set, binding}] = b.descriptor(p, set, binding), p.name
			binding++
		}
		b.Named(p.name, values[i])
	}
	return values
}

func (b *Builder) descriptor(p Param, set, binding uint32) ir.Value {
	text := b.ByteArray(p.name + "\x00")
	name := b.NewVariable("", target.Function, b.TypeOf(text))
	name.Linkage, name.Constant, name.Init = ir.Private, true, text
	handle := func(t ir.Type) ir.Value {
		const count, index = 1, 0
		return b.shaderCall("resource.handlefrombinding", t, b.i32(set), b.i32(binding), b.i32(count), b.i32(index), name.Value)
	}
	bufferOf := func(content ir.Type, class spirv.StorageClass, writable uint32) ir.Value {
		return handle(b.TargetType("spirv.VulkanBuffer", []ir.Type{content}, []uint32{uint32(class), writable}))
	}
	var writable uint32
	switch p.kind {
	case uniform:
		return b.shaderCall("resource.getbasepointer", b.PointerType(target.Uniform), bufferOf(p.content, spirv.StorageClassUniform, 0))
	case buffer:
		writable = 1
	case texture, image, sampler:
		return handle(b.module.handleType(p.kind))
	}
	elements := bufferOf(b.ArrayType(0, b.padded(p.content)), spirv.StorageClassStorageBuffer, writable)
	return b.shaderCall("resource.getpointer", b.PointerType(target.StorageBuffer), elements, b.i32(0))
}

// padded widens a vector of three, which a Vulkan buffer would pack as HLSL does.
func (b *Builder) padded(t ir.Type) ir.Type {
	if b.Lanes(t) == 3 {
		return b.VectorType(4, b.Scalar(t))
	}
	return t
}

// SpecConstant returns the specialization constant with the given id. Fallback is a constant
// number or bool: it gives the type, and the value where the host sets none.
func (b *Builder) SpecConstant(id uint32, fallback ir.Value) ir.Value {
	t := b.TypeOf(fallback)
	if !fallback.IsConst() || b.Lanes(t) > 0 || t != ir.I1 && !b.module.isNumbers(t) {
		return b.Fail("the default of specialization constant %d must be a constant number or bool", id)
	}
	return b.mangledCall("__spirv_SpecConstant", false, t, b.i32(id), fallback)
}
