package ir

// The DWARF tags that a back end tells apart.
const (
	TagArrayType           = 0x01
	TagClassType           = 0x02
	TagEnumerationType     = 0x04
	TagMember              = 0x0d
	TagPointerType         = 0x0f
	TagReferenceType       = 0x10
	TagStructureType       = 0x13
	TagTypedef             = 0x16
	TagUnionType           = 0x17
	TagInheritance         = 0x1c
	TagBaseType            = 0x24
	TagConstType           = 0x26
	TagVolatileType        = 0x35
	TagRestrictType        = 0x37
	TagRValueReferenceType = 0x42
	TagAtomicType          = 0x47
)

// The bits of FieldFlags that a back end tells apart.
const (
	FlagPrivate             = 1 << 0
	FlagProtected           = 1 << 1
	FlagFwdDecl             = 1 << 2
	FlagArtificial          = 1 << 6
	FlagExplicit            = 1 << 7
	FlagPrototyped          = 1 << 8
	FlagObjectPointer       = 1 << 10
	FlagVector              = 1 << 11
	FlagStaticMember        = 1 << 12
	FlagLValueReference     = 1 << 13
	FlagRValueReference     = 1 << 14
	FlagTypePassByValue     = 1 << 22
	FlagTypePassByReference = 1 << 23
	FlagEnumClass           = 1 << 24
)

// The bits of a subprogram's FieldSPFlags that a back end tells apart.
const (
	SPFlagLocalToUnit = 1 << 2
	SPFlagDefinition  = 1 << 3
	SPFlagOptimized   = 1 << 4
)

// An Enumerant is a number that LLVM's text spells by name.
type Enumerant struct {
	Name  string
	Value uint32
}

// Names lists the named values of a form. LLVM's text takes a number in place of any name, in a set too.
// Some flags have several bits: a set is the union of its members.
func (f FieldForm) Names() []Enumerant {
	switch f {
	case FormTag:
		return tagNames
	case FormEncoding:
		return encodingNames
	case FormLanguage:
		return languageNames
	case FormEmissionKind:
		return emissionKindNames
	case FormOperation:
		return operationNames
	case FormFlags:
		return flagNames
	case FormSPFlags:
		return spFlagNames
	}
	return nil
}

// Value returns the number that name stands for in a field of this form.
func (f FieldForm) Value(name string) (value uint64, ok bool) {
	for _, e := range f.Names() {
		if e.Name == name {
			return uint64(e.Value), true
		}
	}
	return 0, false
}

// Name returns the name of value in a field of this form, or "" if it has none.
func (f FieldForm) Name(value uint64) string {
	for _, e := range f.Names() {
		if uint64(e.Value) == value {
			return e.Name
		}
	}
	return ""
}

// OperationOperands returns how many operands follow an operator in a DIExpression.
func OperationOperands(operator uint64) int {
	switch FormOperation.Name(operator) {
	case "DW_OP_constu", "DW_OP_consts", "DW_OP_plus_uconst", "DW_OP_deref_size", "DW_OP_regx",
		"DW_OP_LLVM_tag_offset", "DW_OP_LLVM_entry_value", "DW_OP_LLVM_arg":
		return 1
	case "DW_OP_bregx", "DW_OP_LLVM_fragment", "DW_OP_LLVM_convert", "DW_OP_LLVM_extract_bits_sext", "DW_OP_LLVM_extract_bits_zext":
		return 2
	}
	return 0
}

var tagNames = []Enumerant{
	{"DW_TAG_null", 0x0}, {"DW_TAG_array_type", 0x1}, {"DW_TAG_class_type", 0x2}, {"DW_TAG_entry_point", 0x3},
	{"DW_TAG_enumeration_type", 0x4}, {"DW_TAG_formal_parameter", 0x5}, {"DW_TAG_imported_declaration", 0x8},
	{"DW_TAG_label", 0xa}, {"DW_TAG_lexical_block", 0xb}, {"DW_TAG_member", 0xd}, {"DW_TAG_pointer_type", 0xf},
	{"DW_TAG_reference_type", 0x10}, {"DW_TAG_compile_unit", 0x11}, {"DW_TAG_string_type", 0x12},
	{"DW_TAG_structure_type", 0x13}, {"DW_TAG_subroutine_type", 0x15}, {"DW_TAG_typedef", 0x16}, {"DW_TAG_union_type", 0x17},
	{"DW_TAG_unspecified_parameters", 0x18}, {"DW_TAG_variant", 0x19}, {"DW_TAG_common_block", 0x1a},
	{"DW_TAG_common_inclusion", 0x1b}, {"DW_TAG_inheritance", 0x1c}, {"DW_TAG_inlined_subroutine", 0x1d},
	{"DW_TAG_module", 0x1e}, {"DW_TAG_ptr_to_member_type", 0x1f}, {"DW_TAG_set_type", 0x20}, {"DW_TAG_subrange_type", 0x21},
	{"DW_TAG_with_stmt", 0x22}, {"DW_TAG_access_declaration", 0x23}, {"DW_TAG_base_type", 0x24}, {"DW_TAG_catch_block", 0x25},
	{"DW_TAG_const_type", 0x26}, {"DW_TAG_constant", 0x27}, {"DW_TAG_enumerator", 0x28}, {"DW_TAG_file_type", 0x29},
	{"DW_TAG_friend", 0x2a}, {"DW_TAG_namelist", 0x2b}, {"DW_TAG_namelist_item", 0x2c}, {"DW_TAG_packed_type", 0x2d},
	{"DW_TAG_subprogram", 0x2e}, {"DW_TAG_template_type_parameter", 0x2f}, {"DW_TAG_template_value_parameter", 0x30},
	{"DW_TAG_thrown_type", 0x31}, {"DW_TAG_try_block", 0x32}, {"DW_TAG_variant_part", 0x33}, {"DW_TAG_variable", 0x34},
	{"DW_TAG_volatile_type", 0x35}, {"DW_TAG_dwarf_procedure", 0x36}, {"DW_TAG_restrict_type", 0x37},
	{"DW_TAG_interface_type", 0x38}, {"DW_TAG_namespace", 0x39}, {"DW_TAG_imported_module", 0x3a},
	{"DW_TAG_unspecified_type", 0x3b}, {"DW_TAG_partial_unit", 0x3c}, {"DW_TAG_imported_unit", 0x3d},
	{"DW_TAG_condition", 0x3f}, {"DW_TAG_shared_type", 0x40}, {"DW_TAG_type_unit", 0x41},
	{"DW_TAG_rvalue_reference_type", 0x42}, {"DW_TAG_template_alias", 0x43}, {"DW_TAG_coarray_type", 0x44},
	{"DW_TAG_generic_subrange", 0x45}, {"DW_TAG_dynamic_type", 0x46}, {"DW_TAG_atomic_type", 0x47}, {"DW_TAG_call_site", 0x48},
	{"DW_TAG_call_site_parameter", 0x49}, {"DW_TAG_skeleton_unit", 0x4a}, {"DW_TAG_immutable_type", 0x4b},
	{"DW_TAG_LLVM_ptrauth_type", 0x4300}, {"DW_TAG_LLVM_annotation", 0x6000},
}

var encodingNames = []Enumerant{
	{"DW_ATE_address", 0x1}, {"DW_ATE_boolean", 0x2}, {"DW_ATE_complex_float", 0x3}, {"DW_ATE_float", 0x4},
	{"DW_ATE_signed", 0x5}, {"DW_ATE_signed_char", 0x6}, {"DW_ATE_unsigned", 0x7}, {"DW_ATE_unsigned_char", 0x8},
	{"DW_ATE_imaginary_float", 0x9}, {"DW_ATE_packed_decimal", 0xa}, {"DW_ATE_numeric_string", 0xb}, {"DW_ATE_edited", 0xc},
	{"DW_ATE_signed_fixed", 0xd}, {"DW_ATE_unsigned_fixed", 0xe}, {"DW_ATE_decimal_float", 0xf}, {"DW_ATE_UTF", 0x10},
	{"DW_ATE_UCS", 0x11}, {"DW_ATE_ASCII", 0x12},
}

var languageNames = []Enumerant{
	{"DW_LANG_C89", 0x1}, {"DW_LANG_C", 0x2}, {"DW_LANG_Ada83", 0x3}, {"DW_LANG_C_plus_plus", 0x4}, {"DW_LANG_Cobol74", 0x5},
	{"DW_LANG_Cobol85", 0x6}, {"DW_LANG_Fortran77", 0x7}, {"DW_LANG_Fortran90", 0x8}, {"DW_LANG_Pascal83", 0x9},
	{"DW_LANG_Modula2", 0xa}, {"DW_LANG_Java", 0xb}, {"DW_LANG_C99", 0xc}, {"DW_LANG_Ada95", 0xd}, {"DW_LANG_Fortran95", 0xe},
	{"DW_LANG_PLI", 0xf}, {"DW_LANG_ObjC", 0x10}, {"DW_LANG_ObjC_plus_plus", 0x11}, {"DW_LANG_UPC", 0x12}, {"DW_LANG_D", 0x13},
	{"DW_LANG_Python", 0x14}, {"DW_LANG_OpenCL", 0x15}, {"DW_LANG_Go", 0x16}, {"DW_LANG_Modula3", 0x17},
	{"DW_LANG_Haskell", 0x18}, {"DW_LANG_C_plus_plus_03", 0x19}, {"DW_LANG_C_plus_plus_11", 0x1a}, {"DW_LANG_OCaml", 0x1b},
	{"DW_LANG_Rust", 0x1c}, {"DW_LANG_C11", 0x1d}, {"DW_LANG_Swift", 0x1e}, {"DW_LANG_Julia", 0x1f}, {"DW_LANG_Dylan", 0x20},
	{"DW_LANG_C_plus_plus_14", 0x21}, {"DW_LANG_Fortran03", 0x22}, {"DW_LANG_Fortran08", 0x23}, {"DW_LANG_RenderScript", 0x24},
	{"DW_LANG_BLISS", 0x25}, {"DW_LANG_Kotlin", 0x26}, {"DW_LANG_Zig", 0x27}, {"DW_LANG_Crystal", 0x28},
	{"DW_LANG_C_plus_plus_17", 0x2a}, {"DW_LANG_C_plus_plus_20", 0x2b}, {"DW_LANG_C17", 0x2c}, {"DW_LANG_Fortran18", 0x2d},
	{"DW_LANG_Ada2005", 0x2e}, {"DW_LANG_Ada2012", 0x2f}, {"DW_LANG_HIP", 0x30}, {"DW_LANG_Assembly", 0x31},
	{"DW_LANG_C_sharp", 0x32}, {"DW_LANG_Mojo", 0x33}, {"DW_LANG_GLSL", 0x34}, {"DW_LANG_GLSL_ES", 0x35},
	{"DW_LANG_HLSL", 0x36}, {"DW_LANG_OpenCL_CPP", 0x37}, {"DW_LANG_CPP_for_OpenCL", 0x38}, {"DW_LANG_SYCL", 0x39},
	{"DW_LANG_Metal", 0x3d}, {"DW_LANG_Ruby", 0x40}, {"DW_LANG_Move", 0x41}, {"DW_LANG_Hylo", 0x42},
}

var emissionKindNames = []Enumerant{
	{"NoDebug", 0}, {"FullDebug", 1}, {"LineTablesOnly", 2}, {"DebugDirectivesOnly", 3},
}

var operationNames = []Enumerant{
	{"DW_OP_addr", 0x3}, {"DW_OP_deref", 0x6}, {"DW_OP_const1u", 0x8}, {"DW_OP_const1s", 0x9}, {"DW_OP_const2u", 0xa},
	{"DW_OP_const2s", 0xb}, {"DW_OP_const4u", 0xc}, {"DW_OP_const4s", 0xd}, {"DW_OP_const8u", 0xe}, {"DW_OP_const8s", 0xf},
	{"DW_OP_constu", 0x10}, {"DW_OP_consts", 0x11}, {"DW_OP_dup", 0x12}, {"DW_OP_drop", 0x13}, {"DW_OP_over", 0x14},
	{"DW_OP_pick", 0x15}, {"DW_OP_swap", 0x16}, {"DW_OP_rot", 0x17}, {"DW_OP_xderef", 0x18}, {"DW_OP_abs", 0x19},
	{"DW_OP_and", 0x1a}, {"DW_OP_div", 0x1b}, {"DW_OP_minus", 0x1c}, {"DW_OP_mod", 0x1d}, {"DW_OP_mul", 0x1e},
	{"DW_OP_neg", 0x1f}, {"DW_OP_not", 0x20}, {"DW_OP_or", 0x21}, {"DW_OP_plus", 0x22}, {"DW_OP_plus_uconst", 0x23},
	{"DW_OP_shl", 0x24}, {"DW_OP_shr", 0x25}, {"DW_OP_shra", 0x26}, {"DW_OP_xor", 0x27}, {"DW_OP_bra", 0x28},
	{"DW_OP_eq", 0x29}, {"DW_OP_ge", 0x2a}, {"DW_OP_gt", 0x2b}, {"DW_OP_le", 0x2c}, {"DW_OP_lt", 0x2d}, {"DW_OP_ne", 0x2e},
	{"DW_OP_skip", 0x2f}, {"DW_OP_lit0", 0x30}, {"DW_OP_regx", 0x90}, {"DW_OP_fbreg", 0x91}, {"DW_OP_bregx", 0x92},
	{"DW_OP_piece", 0x93}, {"DW_OP_deref_size", 0x94}, {"DW_OP_xderef_size", 0x95}, {"DW_OP_nop", 0x96},
	{"DW_OP_push_object_address", 0x97}, {"DW_OP_call2", 0x98}, {"DW_OP_call4", 0x99}, {"DW_OP_call_ref", 0x9a},
	{"DW_OP_form_tls_address", 0x9b}, {"DW_OP_call_frame_cfa", 0x9c}, {"DW_OP_bit_piece", 0x9d}, {"DW_OP_implicit_value", 0x9e},
	{"DW_OP_stack_value", 0x9f}, {"DW_OP_implicit_pointer", 0xa0}, {"DW_OP_addrx", 0xa1}, {"DW_OP_constx", 0xa2},
	{"DW_OP_entry_value", 0xa3}, {"DW_OP_const_type", 0xa4}, {"DW_OP_regval_type", 0xa5}, {"DW_OP_deref_type", 0xa6},
	{"DW_OP_xderef_type", 0xa7}, {"DW_OP_convert", 0xa8}, {"DW_OP_reinterpret", 0xa9}, {"DW_OP_LLVM_fragment", 0x1000},
	{"DW_OP_LLVM_convert", 0x1001}, {"DW_OP_LLVM_tag_offset", 0x1002}, {"DW_OP_LLVM_entry_value", 0x1003},
	{"DW_OP_LLVM_implicit_pointer", 0x1004}, {"DW_OP_LLVM_arg", 0x1005}, {"DW_OP_LLVM_extract_bits_sext", 0x1006},
	{"DW_OP_LLVM_extract_bits_zext", 0x1007},
}

var flagNames = []Enumerant{
	{"DIFlagZero", 0x0}, {"DIFlagPrivate", 0x1}, {"DIFlagProtected", 0x2}, {"DIFlagPublic", 0x3}, {"DIFlagFwdDecl", 0x4},
	{"DIFlagAppleBlock", 0x8}, {"DIFlagReservedBit4", 0x10}, {"DIFlagVirtual", 0x20}, {"DIFlagArtificial", 0x40},
	{"DIFlagExplicit", 0x80}, {"DIFlagPrototyped", 0x100}, {"DIFlagObjcClassComplete", 0x200}, {"DIFlagObjectPointer", 0x400},
	{"DIFlagVector", 0x800}, {"DIFlagStaticMember", 0x1000}, {"DIFlagLValueReference", 0x2000},
	{"DIFlagRValueReference", 0x4000}, {"DIFlagExportSymbols", 0x8000}, {"DIFlagSingleInheritance", 0x10000},
	{"DIFlagMultipleInheritance", 0x20000}, {"DIFlagVirtualInheritance", 0x30000}, {"DIFlagIntroducedVirtual", 0x40000},
	{"DIFlagBitField", 0x80000}, {"DIFlagNoReturn", 0x100000}, {"DIFlagTypePassByValue", 0x400000},
	{"DIFlagTypePassByReference", 0x800000}, {"DIFlagEnumClass", 0x1000000}, {"DIFlagThunk", 0x2000000},
	{"DIFlagNonTrivial", 0x4000000}, {"DIFlagBigEndian", 0x8000000}, {"DIFlagLittleEndian", 0x10000000},
	{"DIFlagAllCallsDescribed", 0x20000000}, {"DIFlagNameIsSimplified", 0x40000000},
}

var spFlagNames = []Enumerant{
	{"DISPFlagZero", 0x0}, {"DISPFlagVirtual", 0x1}, {"DISPFlagPureVirtual", 0x2}, {"DISPFlagLocalToUnit", 0x4},
	{"DISPFlagDefinition", 0x8}, {"DISPFlagOptimized", 0x10}, {"DISPFlagPure", 0x20}, {"DISPFlagElemental", 0x40},
	{"DISPFlagRecursive", 0x80}, {"DISPFlagMainSubprogram", 0x100}, {"DISPFlagDeleted", 0x200}, {"DISPFlagObjCDirect", 0x800},
}
