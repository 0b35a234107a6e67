package isel

import (
	"github.com/llc-spirv/llcspirv/internal/shader"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// shaderCarriers returns what may have the decoration d in a shader.
func shaderCarriers(d spirv.Decoration) carrier {
	switch d {
	case spirv.DecorationBuiltIn, spirv.DecorationLocation, spirv.DecorationComponent, spirv.DecorationIndex, spirv.DecorationInvariant,
		spirv.DecorationFlat, spirv.DecorationNoPerspective, spirv.DecorationCentroid, spirv.DecorationSample,
		spirv.DecorationPerVertexKHR, spirv.DecorationPerPrimitiveEXT:
		return onInterface
	case spirv.DecorationDescriptorSet, spirv.DecorationBinding, spirv.DecorationInputAttachmentIndex, spirv.DecorationNonWritable, spirv.DecorationNonReadable:
		return onResource
	case spirv.DecorationRestrict, spirv.DecorationAliased, spirv.DecorationVolatile, spirv.DecorationCoherent:
		return onGlobals | onLocal
	case spirv.DecorationNoContraction, spirv.DecorationNonUniform, spirv.DecorationUniform:
		return onValue
	case spirv.DecorationRelaxedPrecision, spirv.DecorationUserSemantic, spirv.DecorationUserTypeGOOGLE:
		return ^carrier(0)
	}
	return 0
}

// carries reports whether the target lets any of these things have the decoration d.
func (s *selector) carries(on carrier, d spirv.Decoration) bool {
	if s.target.Vulkan {
		return shaderCarriers(d)&on != 0
	}
	return carriersOf(d)&on != 0
}

// noteDecoration takes in a stated decoration of v, with its operands.
func (s *selector) noteDecoration(v *shaderVariable, words []spirv.Word) {
	d, suits := spirv.Decoration(words[0]), true
	switch d {
	case spirv.DecorationBuiltIn:
		v.builtIn, v.isBuiltIn = spirv.BuiltIn(words[1]), true
	case spirv.DecorationLocation:
		v.location, v.located = words[1], true
	case spirv.DecorationComponent:
		v.component, v.hasComponent = words[1], true
		size := s.componentsAtLocation(v.content)
		suits = s.m.Kind(s.innermost(v.content)) != ir.StructKind && uint64(v.component)+size <= 4 && (s.scalarWidths(v.content)&8 == 0 || v.component%2 == 0)
	case spirv.DecorationIndex:
		v.index, v.blends = words[1], true
		suits = v.class == spirv.StorageClassOutput && v.index <= 1
	case spirv.DecorationFlat, spirv.DecorationNoPerspective, spirv.DecorationCentroid, spirv.DecorationSample:
		v.interpolated, v.flat = true, v.flat || d == spirv.DecorationFlat
	case spirv.DecorationPerVertexKHR:
		v.interpolated, v.perVertex = true, true
		suits = v.class == spirv.StorageClassInput && s.m.Kind(v.content) == ir.ArrayKind && s.m.Info(v.content).Len <= 3
	case spirv.DecorationPerPrimitiveEXT:
		v.interpolated, suits = true, v.class == spirv.StorageClassInput
	case spirv.DecorationRestrict, spirv.DecorationAliased:
		if v.aliasing != 0 && v.aliasing != d {
			s.fail("a variable cannot be both Restrict and Aliased; remove Restrict")
		}
		v.aliasing = d
	case spirv.DecorationVolatile:
		v.volatile = true
	case spirv.DecorationInputAttachmentIndex:
		suits = v.class == spirv.StorageClassUniformConstant
	}
	if !suits {
		s.fail("the decoration %v does not suit a variable of type %s in the storage class %v; change or remove it", d, s.m.TypeString(v.content), v.class)
	}
}

// checkDecorations holds the decorations of an input or output to a stage that reaches it.
func (s *selector) checkDecorations(v *shaderVariable, stage shader.Stage) {
	isInput := v.class == spirv.StorageClassInput
	switch {
	case v.interpolated && (stage == shader.Vertex && isInput || stage == shader.Fragment && !isInput):
		s.fail("@%s says how it is interpolated, and only what passes from a vertex to a fragment shader is; remove that decoration", v.global.Name)
	case v.blends && stage != shader.Fragment:
		s.fail("@%s has an Index, which is for the outputs of a fragment shader; remove it", v.global.Name)
	}
	if v.stages |= 1 << stage; isInput && s.needsFlat(v) && v.stages&inVertex != 0 && v.stages&inFragment != 0 {
		s.fail("@%s must be Flat in a fragment shader, and must not in a vertex shader; give each a variable of its own", v.global.Name)
	}
}

// needsFlat reports whether v holds integers or doubles, which cannot be interpolated. Vulkan wants that said.
func (s *selector) needsFlat(v *shaderVariable) bool {
	return v.content != ir.I1 && !v.perVertex && s.scalarWidths(v.content)&(holdsInteger|8) != 0
}

func (s *selector) innermost(t ir.Type) ir.Type {
	for s.m.Kind(t) == ir.ArrayKind {
		t = s.m.Info(t).Elem
	}
	return t
}

// componentsAtLocation returns how many components of 32 bits an element of t takes. More than four run into the next location.
func (s *selector) componentsAtLocation(t ir.Type) uint64 {
	if t = s.innermost(t); s.m.Kind(t) == ir.StructKind {
		return 4
	}
	return uint64(max(s.m.Lanes(t), 1)) * max(s.m.SizeOf(s.m.Scalar(t))/4, 1)
}
