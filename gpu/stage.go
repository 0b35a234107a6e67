package gpu

import (
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// A port is an input or output of a shader: a location or a built-in.
type port struct {
	space      ir.AddrSpace
	decoration spirv.Decoration
	number     uint32
}

// Input reads the vertex attribute, or the value from the vertex shader, at a location. Floats are interpolated, and integers are not.
func (b *Builder) Input(name string, location uint32, t ir.Type) ir.Value {
	return b.Named(name, b.Load(t, b.port(name, port{target.Input, spirv.DecorationLocation, location}, t)))
}

// Output writes v to a location, for the fragment shader or for a colour attachment.
func (b *Builder) Output(name string, location uint32, v ir.Value) {
	b.Store(v, b.port(name, port{target.Output, spirv.DecorationLocation, location}, b.TypeOf(v)))
}

// BuiltInInput reads a built-in variable of Vulkan, such as [spirv.BuiltInVertexIndex] as an i32.
func (b *Builder) BuiltInInput(which spirv.BuiltIn, t ir.Type) ir.Value {
	return b.Load(t, b.port(which.String(), port{target.Input, spirv.DecorationBuiltIn, uint32(which)}, t))
}

// BuiltInOutput writes a built-in variable of Vulkan, such as [spirv.BuiltInPosition] as a <4 x float>.
func (b *Builder) BuiltInOutput(which spirv.BuiltIn, v ir.Value) {
	b.Store(v, b.port(which.String(), port{target.Output, spirv.DecorationBuiltIn, uint32(which)}, b.TypeOf(v)))
}

// Discard throws the fragment away. It does not end the block.
func (b *Builder) Discard() {
	if b.needsVulkan("Discard") {
		b.shaderCall("discard", ir.Void)
	}
}

// port returns the address of the function's variable for p.
func (b *Builder) port(name string, p port, t ir.Type) ir.Value {
	g := b.ports[p]
	switch {
	case !b.needsVulkan("an input or output"):
		return 0
	case b.module.info(t).Size == 0:
		return b.Fail("the input or output %q needs a type that has a size", name)
	case g == nil:
		g = b.module.variable(name, p.space, t)
		decoration := b.NewTuple(b.NewValueNode(b.i32(uint32(p.decoration))), b.NewValueNode(b.i32(p.number)))
		g.Metadata = ir.Attachments{{Kind: "spirv.Decorations", Node: b.NewTuple(decoration)}}
		if b.ports == nil {
			b.ports = make(map[port]*ir.Global)
		}
		b.ports[p] = g
	case g.Content != t:
		return b.Fail("%q has type %s, but was used as %s before", name, b.TypeString(t), b.TypeString(g.Content))
	}
	return g.Value
}
