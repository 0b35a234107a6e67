package isel

import (
	"slices"

	"github.com/llc-spirv/llcspirv/internal/shader"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// A shaderVariable is what an entry point must know of a variable that it reaches.
type shaderVariable struct {
	global  *ir.Global // nil for a built-in that an intrinsic reads
	class   spirv.StorageClass
	content ir.Type
	stages  stageSet // of the entry points that are known to reach it

	builtIn             spirv.BuiltIn
	location, component spirv.Word
	index               spirv.Word       // of a second colour for blending
	aliasing            spirv.Decoration // Restrict, Aliased or zero

	isBuiltIn, located, hasComponent, blends bool // it has the decoration BuiltIn, Location, Component, Index
	interpolated, flat, perVertex            bool // a decoration says how it is interpolated; and which
	volatile                                 bool
}

func (v *shaderVariable) isInterface() bool {
	return v.class == spirv.StorageClassInput || v.class == spirv.StorageClassOutput
}

func (v *shaderVariable) is(which spirv.BuiltIn) bool { return v.isBuiltIn && v.builtIn == which }

// A builtInRule gives the type of a built-in variable, and the stages that may read and write it.
type builtInRule struct {
	which   spirv.BuiltIn
	scalar  ir.Type
	lanes   int // or anyArray
	in, out stageSet
}

const anyArray = -1

func (r *builtInRule) stagesFor(class spirv.StorageClass) stageSet {
	if class == spirv.StorageClassOutput {
		return r.out
	}
	return r.in
}

// From the chapter "Built-In Variables" of the Vulkan specification.
var builtInRules = [...]builtInRule{
	{spirv.BuiltInPosition, ir.Float, 4, 0, inVertex},
	{spirv.BuiltInPointSize, ir.Float, 0, 0, inVertex},
	{spirv.BuiltInClipDistance, ir.Float, anyArray, inFragment, inVertex},
	{spirv.BuiltInCullDistance, ir.Float, anyArray, inFragment, inVertex},
	{spirv.BuiltInPrimitiveId, ir.I32, 0, inFragment, 0},
	{spirv.BuiltInLayer, ir.I32, 0, inFragment, inVertex},
	{spirv.BuiltInViewportIndex, ir.I32, 0, inFragment, inVertex},
	{spirv.BuiltInFragCoord, ir.Float, 4, inFragment, 0},
	{spirv.BuiltInPointCoord, ir.Float, 2, inFragment, 0},
	{spirv.BuiltInFrontFacing, ir.I1, 0, inFragment, 0},
	{spirv.BuiltInSampleId, ir.I32, 0, inFragment, 0},
	{spirv.BuiltInSamplePosition, ir.Float, 2, inFragment, 0},
	{spirv.BuiltInSampleMask, ir.I32, anyArray, inFragment, inFragment},
	{spirv.BuiltInFragDepth, ir.Float, 0, 0, inFragment},
	{spirv.BuiltInHelperInvocation, ir.I1, 0, inFragment, 0},
	{spirv.BuiltInNumWorkgroups, ir.I32, 3, inCompute, 0},
	{spirv.BuiltInWorkgroupId, ir.I32, 3, inCompute, 0},
	{spirv.BuiltInLocalInvocationId, ir.I32, 3, inCompute, 0},
	{spirv.BuiltInGlobalInvocationId, ir.I32, 3, inCompute, 0},
	{spirv.BuiltInLocalInvocationIndex, ir.I32, 0, inCompute, 0},
	{spirv.BuiltInSubgroupSize, ir.I32, 0, anyStage, 0},
	{spirv.BuiltInNumSubgroups, ir.I32, 0, inCompute, 0},
	{spirv.BuiltInSubgroupId, ir.I32, 0, inCompute, 0},
	{spirv.BuiltInSubgroupLocalInvocationId, ir.I32, 0, anyStage, 0},
	{spirv.BuiltInVertexIndex, ir.I32, 0, inVertex, 0},
	{spirv.BuiltInInstanceIndex, ir.I32, 0, inVertex, 0},
	{spirv.BuiltInBaseVertex, ir.I32, 0, inVertex, 0},
	{spirv.BuiltInBaseInstance, ir.I32, 0, inVertex, 0},
	{spirv.BuiltInDrawIndex, ir.I32, 0, inVertex, 0},
	{spirv.BuiltInViewIndex, ir.I32, 0, inVertex | inFragment, 0},
	{spirv.BuiltInDeviceIndex, ir.I32, 0, anyStage, 0},
	{spirv.BuiltInSubgroupEqMask, ir.I32, 4, anyStage, 0},
	{spirv.BuiltInSubgroupGeMask, ir.I32, 4, anyStage, 0},
	{spirv.BuiltInSubgroupGtMask, ir.I32, 4, anyStage, 0},
	{spirv.BuiltInSubgroupLeMask, ir.I32, 4, anyStage, 0},
	{spirv.BuiltInSubgroupLtMask, ir.I32, 4, anyStage, 0},
	{spirv.BuiltInFullyCoveredEXT, ir.I1, 0, inFragment, 0},
	{spirv.BuiltInPrimitiveShadingRateKHR, ir.I32, 0, 0, inVertex},
	{spirv.BuiltInShadingRateKHR, ir.I32, 0, inFragment, 0},
	{spirv.BuiltInFragStencilRefEXT, ir.I32, 0, 0, inFragment},
	{spirv.BuiltInBaryCoordKHR, ir.Float, 3, inFragment, 0},
	{spirv.BuiltInBaryCoordNoPerspKHR, ir.Float, 3, inFragment, 0},
	{spirv.BuiltInFragSizeEXT, ir.I32, 2, inFragment, 0},
	{spirv.BuiltInFragInvocationCountEXT, ir.I32, 0, inFragment, 0},
	{spirv.BuiltInCoreIDARM, ir.I32, 0, anyStage, 0},
	{spirv.BuiltInCoreCountARM, ir.I32, 0, anyStage, 0},
	{spirv.BuiltInCoreMaxIDARM, ir.I32, 0, anyStage, 0},
	{spirv.BuiltInWarpIDARM, ir.I32, 0, anyStage, 0},
	{spirv.BuiltInWarpMaxIDARM, ir.I32, 0, anyStage, 0},
	{spirv.BuiltInWarpsPerSMNV, ir.I32, 0, anyStage, 0},
	{spirv.BuiltInSMCountNV, ir.I32, 0, anyStage, 0},
	{spirv.BuiltInWarpIDNV, ir.I32, 0, anyStage, 0},
	{spirv.BuiltInSMIDNV, ir.I32, 0, anyStage, 0},
}

func ruleFor(which spirv.BuiltIn) *builtInRule {
	if i := slices.IndexFunc(builtInRules[:], func(r builtInRule) bool { return r.which == which }); i >= 0 {
		return &builtInRules[i]
	}
	return nil
}

// checkBuiltIn holds a built-in variable to its type. LLVM has no bool in memory, so any integer may stand for one.
func (s *selector) checkBuiltIn(v *shaderVariable) {
	if v.isInterface() && v.isBuiltIn == v.located {
		s.fail("an input or output needs either a Location or a BuiltIn in its !spirv.Decorations")
	}
	rule := ruleFor(v.builtIn)
	switch {
	case !v.isBuiltIn:
		return
	case v.hasComponent || v.blends:
		s.fail("a built-in has no Component or Index; remove it")
	case v.builtIn == spirv.BuiltInWorkgroupSize:
		s.fail("in Vulkan, WorkgroupSize is a constant and no variable; call llvm.spv.workgroup.size")
	case rule == nil:
		s.fail("the built-in %v is not supported; use those that Vulkan has for compute, vertex and fragment shaders", v.builtIn)
	}
	want, info := rule.scalar, s.m.Info(v.content)
	switch {
	case rule.lanes == anyArray:
		want = s.m.ArrayType(max(info.Len, 1), want)
	case rule.lanes > 0:
		want = s.m.VectorType(rule.lanes, want)
	case want == ir.I1 && info.Kind == ir.IntKind:
		v.content = want
	}
	if v.content != want || !v.isInterface() {
		s.fail("the built-in %v must be an input or output of type %s", v.builtIn, s.m.TypeString(want))
	}
	if rule.stagesFor(v.class) == 0 {
		s.fail("no shader has %v in the storage class %v; inputs are in address space 7 and outputs in 8", v.builtIn, v.class)
	}
}

// sameBuiltIn returns the variable that was declared for the same built-in input, or zero. An entry point may have only one.
func (s *selector) sameBuiltIn(v *shaderVariable) spirv.ID {
	for _, known := range s.builtIns {
		if v.is(known.which) && v.class == spirv.StorageClassInput && s.shader.variables[known.id].content == v.content {
			return known.id
		}
	}
	return 0
}

// isPerStage reports whether entry points cannot share a built-in input: a fragment shader's must be Flat, and a vertex shader's must not.
func (s *selector) isPerStage(which spirv.BuiltIn) bool {
	return s.shader.mixesStages && ruleFor(which).in&(inVertex|inFragment) == inVertex|inFragment
}

// shaderInput loads a built-in for an intrinsic.
func (s *selector) shaderInput(which spirv.BuiltIn) spirv.ID {
	rule, t := ruleFor(which), ir.I32
	if rule.lanes > 0 {
		t = s.m.VectorType(rule.lanes, t)
	}
	s.restrict(rule.in)
	if s.isPerStage(which) { // s.f is an entry point, as package logical has inlined the others
		if s.shader.stageInputsOf != s.f {
			s.builtIns = slices.DeleteFunc(s.builtIns, func(v builtInVariable) bool { return s.isPerStage(v.which) })
		}
		s.shader.stageInputsOf = s.f
	}
	id := s.builtInVariable(which, t)
	if s.shader.variables[id] == nil {
		s.shader.variables[id] = &shaderVariable{class: spirv.StorageClassInput, content: t, builtIn: which, isBuiltIn: true}
	}
	return s.op(spirv.OpLoad, s.typ(t), id)
}

// checkInterface checks the variables that an entry point reaches against its stage.
func (s *selector) checkInterface(stage shader.Stage, ids []spirv.ID) {
	var pushed *shaderVariable
	var builtIns, located []*shaderVariable
	for _, id := range ids {
		v := s.shader.variables[id]
		switch {
		case v.class == spirv.StorageClassWorkgroup && stage != shader.Compute:
			s.fail("@%s is shared by a work-group, which a %v shader does not have", v.global.Name, stage)
		case v.class == spirv.StorageClassPushConstant && pushed != nil:
			s.fail("@%s and @%s are both push constants, and a shader can have one block of them; put them in one struct", pushed.global.Name, v.global.Name)
		case v.class == spirv.StorageClassPushConstant:
			pushed = v
		case v.isBuiltIn:
			s.checkBuiltInStage(v, stage, builtIns)
			builtIns = append(builtIns, v)
		case v.isInterface():
			s.checkLocation(v, stage, located)
			located = append(located, v)
		}
		if s.checkDecorations(v, stage); stage == shader.Fragment && v.class == spirv.StorageClassInput && !v.flat && s.needsFlat(v) {
			s.decorate(id, spirv.DecorationFlat)
			v.flat = true
		}
	}
}

func (s *selector) checkBuiltInStage(v *shaderVariable, stage shader.Stage, others []*shaderVariable) {
	if ruleFor(v.builtIn).stagesFor(v.class)&(1<<stage) == 0 {
		s.fail("a %v shader has no %v of the storage class %v", stage, v.builtIn, v.class)
	}
	if slices.ContainsFunc(others, func(other *shaderVariable) bool { return other.class == v.class && other.builtIn == v.builtIn }) {
		s.fail("this shader reaches the built-in %v in two ways; use one variable for it", v.builtIn)
	}
	needs := spirv.CapabilityShaderLayer
	switch {
	case v.class == spirv.StorageClassInput || !v.is(spirv.BuiltInLayer) && !v.is(spirv.BuiltInViewportIndex):
		return
	case !s.out.AllowsEnum(needs.Kind(), spirv.Word(needs)): // before SPIR-V 1.5
		needs = spirv.CapabilityShaderViewportIndexLayerEXT
	case v.is(spirv.BuiltInViewportIndex):
		needs = spirv.CapabilityShaderViewportIndex
	}
	s.capability(needs)
}

func (s *selector) checkLocation(v *shaderVariable, stage shader.Stage, others []*shaderVariable) {
	if stage == shader.Compute {
		s.fail("@%s has a Location, and a compute shader has only built-in inputs; use a buffer", v.global.Name)
	}
	for _, other := range others {
		if other.class == v.class && other.index == v.index && s.endsAfterStart(v, other) && s.endsAfterStart(other, v) {
			s.fail("@%s and @%s overlap at Location %d; give each its own", other.global.Name, v.global.Name, max(v.location, other.location))
		}
	}
}

// endsAfterStart reports whether both the locations and the components of a end after those of b start.
func (s *selector) endsAfterStart(a, b *shaderVariable) bool {
	t := a.content
	if a.perVertex { // the vertices share their locations
		t = s.m.Info(t).Elem
	}
	return uint64(a.location)+s.locations(t) > uint64(b.location) && uint64(a.component)+s.componentsAtLocation(t) > uint64(b.component)
}

// locations returns how many locations, of 16 bytes each, a value of type t takes.
func (s *selector) locations(t ir.Type) (n uint64) {
	switch info := s.m.Info(t); info.Kind {
	case ir.ArrayKind:
		return info.Len * s.locations(info.Elem)
	case ir.StructKind:
		for _, field := range info.Fields {
			n += s.locations(field)
		}
		return n
	default:
		return (info.StoreSize + 15) / 16
	}
}
