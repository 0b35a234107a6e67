package isel

import (
	"math"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/spirv/debuginfo"
)

// debugType describes a type. Null is void.
func (d *describer) debugType(md ir.MD) (id spirv.ID) {
	switch d.m.Node(md).Kind {
	case ir.DIBasicType, ir.DIStringType:
		id = d.describe(md, d.basicType)
	case ir.DIDerivedType:
		id = d.derivedType(md)
	case ir.DICompositeType:
		id = d.describe(md, d.compositeType)
	case ir.DISubroutineType:
		id = d.debugFunctionType(md)
	}
	if id != 0 {
		return id
	}
	if kind, isRecord := recordKind(d.m.FieldInt(md, ir.FieldTag)); isRecord {
		return d.recordDeclaration(md, kind)
	}
	// The validator takes no DebugInfoNone for a type.
	return d.shared(debuginfo.DebugTypeBasic, d.text("void"), d.uint(0), d.uint(uint32(debuginfo.BaseTypeAttributeEncodingUnspecified)), d.uint(0))
}

func (d *describer) baseType(md ir.MD) spirv.ID {
	return d.debugType(d.m.FieldRef(md, ir.FieldBaseType))
}

func (d *describer) basicType(md ir.MD) spirv.ID {
	encoding := debuginfo.BaseTypeAttributeEncodingUnspecified
	switch ir.FormEncoding.Name(d.m.FieldInt(md, ir.FieldEncoding)) {
	case "DW_ATE_address":
		encoding = debuginfo.BaseTypeAttributeEncodingAddress
	case "DW_ATE_boolean":
		encoding = debuginfo.BaseTypeAttributeEncodingBoolean
	case "DW_ATE_float":
		encoding = debuginfo.BaseTypeAttributeEncodingFloat
	case "DW_ATE_signed":
		encoding = debuginfo.BaseTypeAttributeEncodingSigned
	case "DW_ATE_signed_char":
		encoding = debuginfo.BaseTypeAttributeEncodingSignedChar
	case "DW_ATE_unsigned", "DW_ATE_UTF":
		encoding = debuginfo.BaseTypeAttributeEncodingUnsigned
	case "DW_ATE_unsigned_char":
		encoding = debuginfo.BaseTypeAttributeEncodingUnsignedChar
	}
	return d.shared(debuginfo.DebugTypeBasic, d.textIn(md, ir.FieldName), d.numberIn(md, ir.FieldSize), d.uint(uint32(encoding)), d.flags(md, 0))
}

// derivedType describes a typedef, a pointer or a qualifier. One that is met again within
// the struct that it leads to is described a second time, with a declaration of that struct.
func (d *describer) derivedType(md ir.MD) spirv.ID {
	if d.described[md] == inProgress && d.enteredAt[md] != d.openRecords {
		d.described[md] = 0
	}
	return d.describe(md, func(md ir.MD) spirv.ID {
		d.enteredAt[md] = d.openRecords
		return d.derive(md)
	})
}

func (d *describer) derive(md ir.MD) spirv.ID {
	qualified := func(qualifier debuginfo.TypeQualifier) spirv.ID {
		return d.shared(debuginfo.DebugTypeQualifier, d.baseType(md), d.uint(uint32(qualifier)))
	}
	pointer := func(flags debuginfo.InfoFlags) spirv.ID {
		return d.shared(debuginfo.DebugTypePointer, d.baseType(md), d.uint(uint32(d.pointerClass(md))), d.flags(md, flags))
	}
	switch d.m.FieldInt(md, ir.FieldTag) {
	case ir.TagPointerType:
		return pointer(0)
	case ir.TagReferenceType:
		return pointer(debuginfo.FlagLValueReference)
	case ir.TagRValueReferenceType:
		return pointer(debuginfo.FlagRValueReference)
	case ir.TagConstType:
		return qualified(debuginfo.TypeQualifierConstType)
	case ir.TagVolatileType:
		return qualified(debuginfo.TypeQualifierVolatileType)
	case ir.TagRestrictType:
		return qualified(debuginfo.TypeQualifierRestrictType)
	case ir.TagAtomicType:
		return qualified(debuginfo.TypeQualifierAtomicType)
	case ir.TagTypedef:
		return d.typedef(md)
	}
	if d.m.FieldInt(md, ir.FieldSize) != 0 { // such as a pointer to a member
		return d.basicType(md)
	}
	return d.baseType(md)
}

// typedef describes another name for a type. The validator takes one only for a basic type,
// so any other is described as itself, under this name if it has none.
func (d *describer) typedef(md ir.MD) spirv.ID {
	base := d.withoutTypedefs(md)
	if d.m.Node(base).Kind == ir.DIBasicType {
		return d.shared(debuginfo.DebugTypedef, append(d.placed(md, d.debugType(base)), d.parent(md))...)
	}
	if d.m.FieldString(base, ir.FieldName) == "" && d.described[base] == 0 && d.m.Node(base).Kind == ir.DICompositeType {
		d.namedBy[base] = md
	}
	return d.debugType(base)
}

func (d *describer) withoutTypedefs(md ir.MD) ir.MD {
	for i := 0; i < ir.MaxDepth && d.m.FieldInt(md, ir.FieldTag) == ir.TagTypedef; i++ {
		md = d.m.FieldRef(md, ir.FieldBaseType)
	}
	return md
}

// pointerClasses is indexed by the address space in DWARF, which clang numbers as in the IR.
var pointerClasses = [...]spirv.StorageClass{
	spirv.StorageClassFunction, spirv.StorageClassCrossWorkgroup, spirv.StorageClassUniformConstant, spirv.StorageClassWorkgroup, spirv.StorageClassGeneric,
}

func (d *describer) pointerClass(md ir.MD) spirv.StorageClass {
	if space := d.m.FieldInt(md, ir.FieldDwarfAddressSpace) - 1; space < uint64(len(pointerClasses)) {
		return pointerClasses[space]
	}
	return spirv.StorageClassFunction
}

func (d *describer) debugFunctionType(md ir.MD) spirv.ID {
	if d.m.Node(md).Kind == ir.DISubroutineType {
		if id := d.describe(md, d.signature); id != 0 {
			return id
		}
	}
	return d.signature(0)
}

func (d *describer) signature(md ir.MD) spirv.ID {
	operands := []spirv.ID{d.flags(md, 0), d.typ(ir.Void)}
	for i, t := range d.m.Node(d.m.FieldRef(md, ir.FieldTypes)).Elems {
		switch {
		case d.m.Node(t).Kind == ir.MDNull: // a void result, or the dots of a variadic function
		case i == 0:
			operands[1] = d.debugType(t)
		default:
			operands = append(operands, d.debugType(t))
		}
	}
	return d.shared(debuginfo.DebugTypeFunction, operands...)
}

func recordKind(tag uint64) (kind debuginfo.CompositeType, isRecord bool) {
	switch tag {
	case ir.TagClassType:
		return debuginfo.CompositeTypeClass, true
	case ir.TagStructureType:
		return debuginfo.CompositeTypeStructure, true
	}
	return debuginfo.CompositeTypeUnion, tag == ir.TagUnionType
}

func (d *describer) compositeType(md ir.MD) spirv.ID {
	tag, elements := d.m.FieldInt(md, ir.FieldTag), d.m.Node(d.m.FieldRef(md, ir.FieldElements)).Elems
	switch kind, isRecord := recordKind(tag); {
	case isRecord:
		return d.record(md, kind, elements)
	case tag == ir.TagArrayType:
		return d.debugArray(md, elements)
	case tag == ir.TagEnumerationType:
		return d.enumeration(md, elements)
	}
	return d.basicType(md)
}

func (d *describer) record(md ir.MD, kind debuginfo.CompositeType, elements []ir.MD) spirv.ID {
	d.openRecords++
	defer func() { d.openRecords-- }()
	operands := append(d.placed(md, d.uint(uint32(kind))), d.parent(md), d.textIn(md, ir.FieldIdentifier), d.numberIn(md, ir.FieldSize), d.flags(md, 0))
	for _, member := range elements {
		// A base class is described as a member without a name.
		tag := d.m.FieldInt(member, ir.FieldTag)
		if (tag == ir.TagMember || tag == ir.TagInheritance) && d.m.FieldInt(member, ir.FieldFlags)&ir.FlagStaticMember == 0 {
			sized := member
			if tag == ir.TagInheritance {
				sized = d.m.FieldRef(member, ir.FieldBaseType)
			}
			parts := append(d.placed(member, d.baseType(member)), d.numberIn(member, ir.FieldOffset), d.numberIn(sized, ir.FieldSize), d.flags(member, 0))
			operands = append(operands, d.distinct(debuginfo.DebugTypeMember, parts...))
		}
	}
	return d.distinct(debuginfo.DebugTypeComposite, operands...)
}

// recordDeclaration stands in for a struct within its own members, as `struct list;` does in C.
func (d *describer) recordDeclaration(md ir.MD, kind debuginfo.CompositeType) spirv.ID {
	operands := append(d.placed(md, d.uint(uint32(kind))), d.compilationUnit(d.unit), d.text(""), d.uint(0), d.flags(md, debuginfo.FlagFwdDecl))
	return d.shared(debuginfo.DebugTypeComposite, operands...)
}

// debugArray describes an array, or a vector. The set's vectors have at most four numbers, so others become arrays.
func (d *describer) debugArray(md ir.MD, ranges []ir.MD) spirv.ID {
	if len(ranges) == 1 && d.m.FieldInt(md, ir.FieldFlags)&ir.FlagVector != 0 {
		elem := d.withoutTypedefs(d.m.FieldRef(md, ir.FieldBaseType))
		if n := d.extent(ranges[0]); 1 <= n && n <= 4 && d.m.Node(elem).Kind == ir.DIBasicType {
			return d.shared(debuginfo.DebugTypeVector, d.debugType(elem), d.uint(n))
		}
	}
	operands := []spirv.ID{d.baseType(md)}
	for _, subrange := range ranges {
		operands = append(operands, d.uint(d.extent(subrange)))
	}
	if len(ranges) == 0 {
		operands = append(operands, d.uint(0))
	}
	return d.shared(debuginfo.DebugTypeArray, operands...)
}

// extent returns the length of one dimension of an array, or zero if it is not a constant.
func (d *describer) extent(subrange ir.MD) uint32 {
	bound := func(field ir.FieldKey) (int64, bool) { return d.m.Sint(d.m.Node(d.m.FieldRef(subrange, field)).Value) }
	n, _ := bound(ir.FieldCount)
	lower, hasLower := bound(ir.FieldLowerBound)
	if upper, hasUpper := bound(ir.FieldUpperBound); hasLower && hasUpper {
		n = upper - lower + 1
	}
	if n < 0 || n > math.MaxUint32 {
		return 0
	}
	return uint32(n)
}

func (d *describer) enumeration(md ir.MD, enumerators []ir.MD) spirv.ID {
	var underlying spirv.ID
	if d.m.FieldRef(md, ir.FieldBaseType) != 0 {
		underlying = d.baseType(md)
	} else {
		underlying = d.shared(debuginfo.DebugInfoNone)
	}
	operands := append(d.placed(md, underlying), d.parent(md), d.uint(d.enumerationSize(md)), d.flags(md, 0))
	for _, e := range enumerators {
		// The set's values have 32 bits.
		if value := int64(d.m.FieldInt(e, ir.FieldValue)); math.MinInt32 <= value && value <= math.MaxUint32 && len(operands)+2 <= spirv.MaxExtInstArguments {
			operands = append(operands, d.uint(uint32(value)), d.textIn(e, ir.FieldName))
		}
	}
	return d.shared(debuginfo.DebugTypeEnum, operands...)
}

// enumerationSize returns a size in bits, which the validator needs even of a declaration: the
// stated one, or that of the underlying type, or that of int.
func (d *describer) enumerationSize(md ir.MD) uint32 {
	for _, sized := range [...]ir.MD{md, d.withoutTypedefs(d.m.FieldRef(md, ir.FieldBaseType))} {
		if n := d.m.FieldInt(sized, ir.FieldSize); 0 < n && n <= math.MaxUint32 {
			return uint32(n)
		}
	}
	return 32
}
