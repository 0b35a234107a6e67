package isel

import (
	"github.com/llc-spirv/llcspirv/dedup"
	"github.com/llc-spirv/llcspirv/internal/logical"
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// declareShaderVariable declares one of the variables that package logical has left.
func (s *selector) declareShaderVariable(g *ir.Global) spirv.ID {
	space := s.m.Space(g)
	v := &shaderVariable{global: g, class: s.storageClass(space), content: g.Content}
	decorations := g.Metadata.Find(decorationsKind)
	for _, md := range s.m.Node(decorations).Elems {
		words, _ := s.enumerant(spirv.KindDecoration, md, 0)
		s.noteDecoration(v, words)
	}
	s.checkBuiltIn(v)
	id := s.sameBuiltIn(v)
	if id == 0 {
		id = s.out.NewID()
		var initializer []spirv.ID
		if s.m.IsZero(g.Init) { // shared memory takes no other spelling
			initializer = append(initializer, s.dedup.Constant(spirv.OpConstantNull, s.typ(g.Content)))
		} else if !s.m.IsUndefined(g.Init) {
			initializer = append(initializer, s.constant(g.Init))
		}
		s.storageCapabilities(v)
		s.globalVariable(id, s.pointerToID(v.class, s.variableType(v)), v.class, initializer...)
		s.name(id, g.Name)
		s.statedDecorations(id, s.carrierOf(v.class), decorations, len(s.out.Annotations))
		s.followDemotion(id, v)
		if s.shader.variables[id] = v; v.isBuiltIn && v.class == spirv.StorageClassInput && !s.isPerStage(v.builtIn) {
			s.builtIns = append(s.builtIns, builtInVariable{v.builtIn, id})
		}
	}
	s.consts[g.Value.Index()] = id
	return id
}

// followDemotion has the built-in HelperInvocation change at a discard, after which its value is otherwise undefined.
// Before SPIR-V 1.6 only an instruction of the extension can tell; see [selector.shaderLoad].
func (s *selector) followDemotion(id spirv.ID, v *shaderVariable) {
	if v.isBuiltIn && v.builtIn == spirv.BuiltInHelperInvocation && s.shader.demotes && !v.volatile && !s.target.Allows(spirv.SPV_EXT_demote_to_helper_invocation) {
		s.decorate(id, spirv.DecorationVolatile)
	}
}

func (s *selector) variableType(v *shaderVariable) spirv.ID {
	if info := s.m.Info(v.content); info.Kind == ir.ArrayKind && info.Len == 0 {
		s.capability(spirv.CapabilityRuntimeDescriptorArray)
		return s.dedup.Type(spirv.OpTypeRuntimeArray, s.typ(info.Elem))
	}
	return s.typ(v.content)
}

// narrowStorage lists the capabilities for scalars of one and of two bytes in each storage class that needs them.
var narrowStorage = [...]struct {
	class spirv.StorageClass
	bytes uint8
	needs spirv.Capability
}{
	{spirv.StorageClassStorageBuffer, 1, spirv.CapabilityStorageBuffer8BitAccess},
	{spirv.StorageClassStorageBuffer, 2, spirv.CapabilityStorageBuffer16BitAccess},
	{spirv.StorageClassUniform, 1, spirv.CapabilityUniformAndStorageBuffer8BitAccess},
	{spirv.StorageClassUniform, 2, spirv.CapabilityUniformAndStorageBuffer16BitAccess},
	{spirv.StorageClassPushConstant, 1, spirv.CapabilityStoragePushConstant8},
	{spirv.StorageClassPushConstant, 2, spirv.CapabilityStoragePushConstant16},
	{spirv.StorageClassInput, 2, spirv.CapabilityStorageInputOutput16},
	{spirv.StorageClassOutput, 2, spirv.CapabilityStorageInputOutput16},
}

func (s *selector) storageCapabilities(v *shaderVariable) {
	widths := s.scalarWidths(v.content)
	if v.isInterface() && widths&1 != 0 && !v.isBuiltIn {
		s.fail("an input or output cannot hold 8-bit integers; use 16 or 32 bits")
	}
	for _, row := range narrowStorage {
		if row.class == v.class && widths&lacksLayout != 0 {
			s.fail("an inline type has no layout in the storage class %v, unless it is 1, 2 or 4 numbers and states their size; use a type of LLVM's", v.class)
		}
		if row.class == v.class && widths&row.bytes != 0 {
			s.capability(row.needs)
		}
	}
}

// These join the sizes in the result of [selector.scalarWidths].
const (
	holdsInteger = 0x80
	lacksLayout  = 0x40 // it holds an inline type whose place in memory is not known
)

// scalarWidths returns the sizes in bytes of the scalars in t, or'ed together.
func (s *selector) scalarWidths(t ir.Type) (widths uint8) {
	info := s.m.Info(t)
	switch info.Kind {
	case ir.IntKind:
		return uint8(info.Size) | holdsInteger
	case ir.FloatKind:
		return uint8(info.Size)
	case ir.VectorKind, ir.ArrayKind:
		return s.scalarWidths(info.Elem)
	}
	if s.isTarget(t, "spirv.Type") {
		if plain := s.signlessType(t); s.fits('N', plain, 0) && s.m.Lanes(plain) != 3 && s.m.SizeOf(plain) == info.Size {
			return s.scalarWidths(plain)
		}
		return lacksLayout
	}
	if known, ok := s.shader.widths[t]; ok {
		return known
	}
	for _, field := range info.Fields {
		widths |= s.scalarWidths(field)
	}
	if s.shader.widths == nil {
		s.shader.widths = make(map[ir.Type]uint8)
	}
	s.shader.widths[t] = widths
	return widths
}

// shaderType declares the target types that only Vulkan has, and returns zero for the others.
// A type with an explicit layout is a variant of its own, as other storage classes must not have one.
func (s *selector) shaderType(t ir.Type) spirv.ID {
	switch info := s.m.Info(t); info.Name {
	case "spirv.Image", "spirv.SignedImage":
		return s.shaderImageType(t)
	case "spirv.Type":
		return s.inlineType(t)
	case logical.ArrayType:
		op, operands := spirv.OpTypeRuntimeArray, []spirv.Word{s.typ(info.Fields[0])}
		if length := info.Ints[0]; length != 0 {
			op, operands = spirv.OpTypeArray, append(operands, s.uint(length))
		}
		id, _ := s.dedup.VariantType(dedup.Variant(t), op, operands...)
		s.decorate(id, spirv.DecorationArrayStride, info.Ints[1])
		return id
	case logical.StructType, logical.BlockType:
		s.limit(len(info.Fields), spirv.MaxStructMembers, "members in a struct")
		members := make([]spirv.ID, len(info.Fields))
		for i, field := range info.Fields {
			members[i] = s.typ(field)
		}
		id, _ := s.dedup.VariantType(dedup.Variant(t), spirv.OpTypeStruct, members...)
		if info.Name == logical.BlockType {
			s.decorate(id, spirv.DecorationBlock)
		}
		for i, offset := range info.Ints {
			s.out.Annotations = spirv.AppendInst(s.out.Annotations, spirv.OpMemberDecorate, id, spirv.Word(i), spirv.Word(spirv.DecorationOffset), offset)
		}
		return id
	}
	return 0
}

// accessChain selects a getelementptr, which starts at a variable and has a first index of 0.
func (s *selector) accessChain(v ir.Value, args []ir.Value) spirv.ID {
	s.limit(len(args)-2, spirv.MaxIndexes, "indices")
	operands := append(make([]spirv.ID, 0, 8), s.value(args[0]))
	for _, index := range args[2:] {
		operands = append(operands, s.value(index))
	}
	space, pointee := s.spaceOf(v), s.pointees[v]
	resource := s.arrayedResource(args[0])
	if resource != 0 && len(args) == 3 {
		pointee = resource // with its layout
	}
	id := s.op(spirv.OpAccessChain, s.pointerType(space, pointee), operands...)
	if resource != 0 && !args[2].IsConst() {
		dynamic, nonUniform := s.indexingCapabilities(space, resource)
		if s.capability(dynamic); s.isNonUniform(v) {
			s.capability(nonUniform)
			s.decorate(id, spirv.DecorationNonUniform)
		}
	}
	return id
}

// arrayedResource returns the type of each resource if the variable is an array of them, and else zero.
func (s *selector) arrayedResource(variable ir.Value) ir.Type {
	if g := s.m.Global(variable); g != nil && s.m.Kind(g.Content) == ir.ArrayKind {
		if space := s.m.Space(g); space == target.StorageBuffer || space == target.Uniform || space == target.Constant {
			return s.m.Info(g.Content).Elem
		}
	}
	return 0
}

// isNonUniform reports whether the pointer or handle v comes from an array of resources by an index that invocations may disagree on.
func (s *selector) isNonUniform(v ir.Value) bool {
	if s.f.Op(v) == ir.OpLoad {
		v = s.f.Arg(v, 0)
	}
	if s.f.Op(v) != ir.OpGetElementPtr || s.arrayedResource(s.f.Arg(v, 0)) == 0 {
		return false
	}
	callee := s.f.Callee(s.f.Arg(v, 2))
	return callee != nil && callee.Intrinsic == logical.NonUniform
}

func (s *selector) indexingCapabilities(space ir.AddrSpace, resource ir.Type) (dynamic, nonUniform spirv.Capability) {
	switch im, _ := s.imageOf(resource); {
	case space == target.StorageBuffer:
		return spirv.CapabilityStorageBufferArrayDynamicIndexing, spirv.CapabilityStorageBufferArrayNonUniformIndexing
	case space == target.Uniform:
		return spirv.CapabilityUniformBufferArrayDynamicIndexing, spirv.CapabilityUniformBufferArrayNonUniformIndexing
	case im.dim == spirv.DimSubpassData:
		return spirv.CapabilityInputAttachmentArrayDynamicIndexing, spirv.CapabilityInputAttachmentArrayNonUniformIndexing
	case im.dim == spirv.DimBuffer && im.storage:
		return spirv.CapabilityStorageTexelBufferArrayDynamicIndexing, spirv.CapabilityStorageTexelBufferArrayNonUniformIndexing
	case im.dim == spirv.DimBuffer:
		return spirv.CapabilityUniformTexelBufferArrayDynamicIndexing, spirv.CapabilityUniformTexelBufferArrayNonUniformIndexing
	case im.storage:
		return spirv.CapabilityStorageImageArrayDynamicIndexing, spirv.CapabilityStorageImageArrayNonUniformIndexing
	}
	return spirv.CapabilitySampledImageArrayDynamicIndexing, spirv.CapabilitySampledImageArrayNonUniformIndexing
}

// shaderLoad selects the loads that need more than OpLoad, and returns zero for the others.
func (s *selector) shaderLoad(v ir.Value, inst *ir.Inst, address ir.Value) spirv.ID {
	switch {
	case s.m.Kind(inst.Type) == ir.TargetKind && s.isNonUniform(v):
		id := s.load(v, inst, address)
		s.decorate(id, spirv.DecorationNonUniform)
		return id
	case address.IsConst() && s.spaceOf(address) == target.Input:
		if input := s.shader.variables[s.value(address)]; input != nil && input.content == ir.I1 {
			if input.builtIn == spirv.BuiltInHelperInvocation && s.shader.demotes && s.target.Allows(spirv.SPV_EXT_demote_to_helper_invocation) {
				s.restrict(inFragment)
				return s.boolAs(s.op(spirv.OpIsHelperInvocationEXT, s.typ(ir.I1)), inst.Type)
			}
			return s.boolAs(s.op(spirv.OpLoad, s.typ(ir.I1), s.value(address)), inst.Type)
		}
	}
	return 0
}
