package isel

import (
	"math"

	"github.com/llc-spirv/llcspirv/dedup"
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/typedptr"
)

const untyped = typedptr.None

// typeIDs caches the ids of an ir type and of pointers to it in the common address spaces.
type typeIDs struct {
	id       spirv.ID
	pointers [target.Generic + 1]spirv.ID
}

// entry returns table[i], growing the table if selection has made more types or constants.
func entry[T any](table *[]T, i uint32) *T {
	if int(i) >= len(*table) {
		*table = append(*table, make([]T, int(i)+8-len(*table))...)
	}
	return &(*table)[i]
}

// typ returns the id of t. An opaque pointer points to i8, or is untyped.
func (s *selector) typ(t ir.Type) spirv.ID {
	if int(t) < len(s.types) && s.types[t].id != 0 {
		return s.types[t].id
	}
	id := s.declareType(t)
	entry(&s.types, uint32(t)).id = id
	return id
}

// typeOf returns the id of the type of an operand, with the pointee that was inferred for it.
func (s *selector) typeOf(v ir.Value) spirv.ID { return s.typeWith(s.f.TypeOf(v), s.pointee(v)) }

// typeWith returns the id of t, which is a pointer to pointee unless that is zero.
func (s *selector) typeWith(t, pointee ir.Type) spirv.ID {
	if pointee == 0 {
		return s.typ(t)
	}
	return s.pointerType(s.m.Info(t).Space, pointee)
}

func (s *selector) pointerType(space ir.AddrSpace, pointee ir.Type) spirv.ID {
	if space > target.Generic {
		return s.declarePointer(space, pointee)
	}
	if id := entry(&s.types, uint32(pointee)).pointers[space]; id != 0 {
		return id
	}
	id := s.declarePointer(space, pointee)
	s.types[pointee].pointers[space] = id
	return id
}

func (s *selector) declarePointer(space ir.AddrSpace, pointee ir.Type) spirv.ID {
	class := s.storageClass(space)
	if pointee == untyped {
		s.need(s.out.NeedOp(spirv.OpTypeUntypedPointerKHR))
		return s.dedup.Type(spirv.OpTypeUntypedPointerKHR, enum(s, class))
	}
	if pointee == ir.Half && !s.target.Vulkan {
		// Devices without cl_khr_fp16 still take pointers to half.
		s.capability(spirv.CapabilityFloat16Buffer)
		return s.pointerToID(class, s.dedup.Type(spirv.OpTypeFloat, 16))
	}
	return s.pointerToID(class, s.typ(pointee))
}

func (s *selector) pointerToID(class spirv.StorageClass, pointee spirv.ID) spirv.ID {
	return s.dedup.Type(spirv.OpTypePointer, enum(s, class), pointee)
}

func (s *selector) storageClass(space ir.AddrSpace) spirv.StorageClass {
	layout := s.m.Layout().Pointer(space)
	if want := uint32(s.target.PointerBits); !s.target.Vulkan && (layout.Bits != want || layout.IndexBits != want) {
		s.fail("the data layout gives address space %d pointers of %d bits with indices of %d, but those of %s have %d; "+
			"use another address space, or a triple that matches the layout", space, layout.Bits, layout.IndexBits, s.target.Triple, want)
	}
	class, ok := s.target.StorageClass(space)
	if !ok {
		s.fail("address space %d has no storage class on %s; docs/ir.md lists the address spaces", space, s.target.Triple)
	}
	return class
}

// sizeType returns size_t.
func (s *selector) sizeType() ir.Type { return s.m.IntType(s.target.PointerBits) }

func (s *selector) declareType(t ir.Type) spirv.ID {
	info := s.m.Info(t)
	if info.Kind == ir.PointerKind {
		return s.pointerType(info.Space, s.pointers.Opaque())
	}
	if space, pointee := typedptr.Split(info); pointee != 0 {
		return s.pointerType(space, pointee)
	}
	switch info.Kind {
	case ir.VoidKind:
		return s.dedup.Type(spirv.OpTypeVoid)
	case ir.IntKind:
		return s.intType(t)
	case ir.FloatKind:
		return s.floatType(t)
	case ir.VectorKind:
		if !s.target.HasLanes(int(info.Len)) || info.Traits&ir.HoldsPointer != 0 {
			s.failType(t)
		}
		return s.vectorType(s.typ(info.Elem), int(info.Len))
	case ir.ArrayKind:
		return s.arrayType(s.typ(info.Elem), info.Len)
	case ir.StructKind:
		return s.structType(t)
	case ir.FuncKind:
		return s.functionType(t, nil)
	case ir.TargetKind:
		return s.targetType(t)
	}
	s.failType(t)
	return 0
}

func (s *selector) failType(t ir.Type) {
	s.fail("SPIR-V has no type for %.200s here; docs/ir.md lists the types that can be used", s.m.TypeString(t))
}

func (s *selector) intType(t ir.Type) spirv.ID {
	switch t {
	case ir.I1:
		return s.dedup.Type(spirv.OpTypeBool)
	case ir.I8:
		s.capability(spirv.CapabilityInt8)
	case ir.I16:
		s.capability(spirv.CapabilityInt16)
	case ir.I32:
	case ir.I64:
		s.capability(spirv.CapabilityInt64)
	default:
		s.oddInteger(t)
	}
	// Kernels may only declare signedness 0 (SPIR-V 2.16.3). Nothing is lost:
	// the opcode carries the sign, as it does in LLVM.
	return s.dedup.Type(spirv.OpTypeInt, s.m.Info(t).Bits, 0)
}

// oddInteger asks for the extension that has the width of t.
func (s *selector) oddInteger(t ir.Type) {
	if s.target.Vulkan {
		s.failType(t)
	}
	capability := spirv.CapabilityArbitraryPrecisionIntegersALTERA
	if s.m.Info(t).Bits == 4 && (s.target.Allows(spirv.SPV_INTEL_int4) || !s.out.AllowsEnum(capability.Kind(), spirv.Word(capability))) {
		capability = spirv.CapabilityInt4TypeINTEL
	}
	if refusal := s.out.NeedCapability(capability); refusal != nil {
		s.fail("the type %s is fixed by a built-in or a target type: %v", s.m.TypeString(t), refusal)
	}
}

func (s *selector) vectorType(elem spirv.ID, lanes int) spirv.ID {
	if !s.target.HasCoreLanes(lanes) {
		s.capability(spirv.CapabilityLongVectorEXT)
		return s.dedup.Type(spirv.OpTypeVectorIdEXT, elem, s.uint(uint32(lanes)))
	}
	if lanes > 4 {
		s.capability(spirv.CapabilityVector16)
	}
	return s.dedup.Type(spirv.OpTypeVector, elem, spirv.Word(lanes))
}

func (s *selector) floatType(t ir.Type) spirv.ID {
	switch t {
	case ir.Half:
		s.capability(spirv.CapabilityFloat16)
	case ir.BFloat:
		return s.dedup.Type(spirv.OpTypeFloat, 16, enum(s, spirv.FPEncodingBFloat16KHR))
	case ir.Float:
	case ir.Double:
		s.capability(spirv.CapabilityFloat64)
	default:
		s.failType(t)
	}
	return s.dedup.Type(spirv.OpTypeFloat, s.m.Info(t).Bits)
}

func (s *selector) arrayType(elem spirv.ID, length uint64) spirv.ID {
	return s.dedup.Type(spirv.OpTypeArray, elem, s.arrayLength(length))
}

func (s *selector) arrayLength(length uint64) spirv.ID {
	if length == 0 {
		s.fail("SPIR-V has no array of length zero here; give it an element")
	}
	lengthType := ir.I32
	if length > math.MaxInt32 {
		lengthType = ir.I64
	}
	return s.number(lengthType, length)
}

func (s *selector) structType(t ir.Type) spirv.ID {
	info := s.m.Info(t)
	if info.Opaque {
		s.failType(t)
	}
	s.limit(len(info.Fields), spirv.MaxStructMembers, "members in a struct")
	s.limit(int(info.Depth)-1, spirv.MaxStructDepth, "levels of nested types")
	members := make([]spirv.ID, len(info.Fields))
	for i, field := range info.Fields {
		members[i] = s.typ(field)
	}
	var variant dedup.Variant
	if info.Packed || info.Name != "" {
		variant = dedup.Variant(t)
	}
	id, isNew := s.dedup.VariantType(variant, spirv.OpTypeStruct, members...)
	if isNew {
		s.name(id, info.Name)
		if info.Packed && !s.target.Vulkan {
			s.decorate(id, spirv.DecorationCPacked)
		}
	}
	return id
}

// functionType takes the pointees of the result and the parameters from pointees, by value, unless that is nil.
func (s *selector) functionType(t ir.Type, pointees []ir.Type) spirv.ID {
	info := s.m.Info(t)
	if info.Variadic {
		s.fail("SPIR-V has no variadic functions other than printf; give %s a fixed list of parameters", s.m.TypeString(t))
	}
	s.limit(len(info.Fields), spirv.MaxFunctionParameters, "parameters")
	if pointees == nil {
		pointees = make([]ir.Type, 1+len(info.Fields))
	}
	operands := append(make([]spirv.ID, 0, 16), s.typeWith(info.Elem, pointees[0]))
	for i, param := range info.Fields {
		operands = append(operands, s.typeWith(param, pointees[1+i]))
	}
	return s.dedup.Type(spirv.OpTypeFunction, operands...)
}
