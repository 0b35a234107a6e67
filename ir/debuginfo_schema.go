package ir

// The names of fields.
const (
	FieldArg FieldKey = iota + 1
	FieldBaseType
	FieldColumn
	FieldCount
	FieldDeclaration
	FieldDirectory
	FieldDiscriminator
	FieldDwarfAddressSpace
	FieldElements
	FieldEmissionKind
	FieldEncoding
	FieldEnums
	FieldExpr
	FieldExtraData
	FieldFile
	FieldFilename
	FieldFlags
	FieldGlobals
	FieldIdentifier
	FieldInlinedAt
	FieldIsDefinition
	FieldIsLocal
	FieldIsOptimized
	FieldIsUnsigned
	FieldLanguage
	FieldLine
	FieldLinkageName
	FieldLowerBound
	FieldName
	FieldOffset
	FieldOperation
	FieldProducer
	FieldRetainedTypes
	FieldScope
	FieldScopeLine
	FieldSize
	FieldSource
	FieldSPFlags
	FieldTag
	FieldType
	FieldTypes
	FieldUnit
	FieldUpperBound
	FieldValue
	FieldVar
)

var fieldNames = [...]string{
	"", "arg", "baseType", "column", "count", "declaration", "directory", "discriminator", "dwarfAddressSpace",
	"elements", "emissionKind", "encoding", "enums", "expr", "extraData", "file", "filename", "flags",
	"globals", "identifier", "inlinedAt", "isDefinition", "isLocal", "isOptimized", "isUnsigned", "language", "line",
	"linkageName", "lowerBound", "name", "offset", "operation", "producer", "retainedTypes", "scope", "scopeLine",
	"size", "source", "spFlags", "tag", "type", "types", "unit", "upperBound", "value",
	"var",
}

// String returns the field's name in LLVM's text.
func (n FieldKey) String() string { return nameOf(fieldNames[:], n) }

// A FieldForm says what a field holds and how LLVM's text spells it.
type FieldForm uint8

// The forms of field. The first three are in [Field.Ref], the others in [Field.Int].
const (
	FormRef      FieldForm = iota // a node or null
	FormString                    // an MDString; null for the empty string
	FormBound                     // a node; a number in the text stands for an MDValue of type i64
	FormUint                      // a size or an offset that is a node, and so not constant, is zero
	FormSint                      // in two's complement; unsigned if the node has FieldIsUnsigned
	FormOptional                  // one more than the number, or zero if there is none
	FormBool
	FormTag // this and those below have [FieldForm.Names]
	FormEncoding
	FormLanguage
	FormEmissionKind
	FormOperation
	FormFlags // this and the next are sets, joined by "|"
	FormSPFlags
)

// IsRef reports whether fields of this form are in [Field.Ref].
func (f FieldForm) IsRef() bool { return f <= FormBound }

// A FieldUse says when a field is needed.
type FieldUse uint8

// The uses of a field.
const (
	Required FieldUse = 1 << iota // LLVM's text must have it, even if it is zero
	ForLines                      // it is kept under [ReadOptions.LinesOnly]
)

// A FieldSpec describes a field of some kind of node.
type FieldSpec struct {
	Name    FieldKey
	Form    FieldForm
	Use     FieldUse
	Default uint8 // its value where LLVM's text leaves it out
}

// Schema lists the fields that are kept of a kind of debug information, in the order of LLVM's text;
// readers drop all others. A node has its fields in any order, and need not have those that are zero.
func (k MDKind) Schema() []FieldSpec { return schemas[k].fields }

// String returns the keyword of a kind of debug information, without its "!".
func (k MDKind) String() string { return schemas[k].name }

// DebugKind returns the kind of debug information with the given keyword, or MDNull if it is not kept.
func DebugKind(keyword string) MDKind {
	for kind := DILocation; kind < NumMDKinds; kind++ {
		if schemas[kind].name == keyword {
			return kind
		}
	}
	return MDNull
}

var schemas = [NumMDKinds]struct {
	name   string
	fields []FieldSpec
}{
	DILocation: {"DILocation", []FieldSpec{
		{FieldLine, FormUint, ForLines, 0},
		{FieldColumn, FormUint, ForLines, 0},
		{FieldScope, FormRef, Required | ForLines, 0},
		{FieldInlinedAt, FormRef, ForLines, 0},
	}},
	DIFile: {"DIFile", []FieldSpec{
		{FieldFilename, FormString, Required | ForLines, 0},
		{FieldDirectory, FormString, Required | ForLines, 0},
		{FieldSource, FormString, 0, 0},
	}},
	DICompileUnit: {"DICompileUnit", []FieldSpec{
		{FieldLanguage, FormLanguage, Required | ForLines, 0},
		{FieldFile, FormRef, Required | ForLines, 0},
		{FieldProducer, FormString, 0, 0},
		{FieldIsOptimized, FormBool, 0, 0},
		{FieldEmissionKind, FormEmissionKind, ForLines, 0},
		{FieldEnums, FormRef, 0, 0},
		{FieldRetainedTypes, FormRef, 0, 0},
		{FieldGlobals, FormRef, 0, 0},
	}},
	DISubprogram: {"DISubprogram", []FieldSpec{
		{FieldName, FormString, ForLines, 0},
		{FieldLinkageName, FormString, 0, 0},
		{FieldScope, FormRef, 0, 0},
		{FieldFile, FormRef, ForLines, 0},
		{FieldLine, FormUint, ForLines, 0},
		{FieldType, FormRef, 0, 0},
		{FieldScopeLine, FormUint, 0, 0},
		{FieldFlags, FormFlags, 0, 0},
		{FieldSPFlags, FormSPFlags, Required | ForLines, 0},
		{FieldUnit, FormRef, ForLines, 0},
		{FieldDeclaration, FormRef, 0, 0},
	}},
	DILexicalBlock: {"DILexicalBlock", []FieldSpec{
		{FieldScope, FormRef, Required | ForLines, 0},
		{FieldFile, FormRef, ForLines, 0},
		{FieldLine, FormUint, ForLines, 0},
		{FieldColumn, FormUint, ForLines, 0},
	}},
	DILexicalBlockFile: {"DILexicalBlockFile", []FieldSpec{
		{FieldScope, FormRef, Required | ForLines, 0},
		{FieldFile, FormRef, ForLines, 0},
		{FieldDiscriminator, FormUint, Required | ForLines, 0},
	}},
	DINamespace: {"DINamespace", []FieldSpec{
		{FieldName, FormString, 0, 0},
		{FieldScope, FormRef, Required, 0},
	}},
	DIModule: {"DIModule", []FieldSpec{
		{FieldScope, FormRef, Required, 0},
		{FieldName, FormString, Required, 0},
	}},
	DICommonBlock: {"DICommonBlock", []FieldSpec{
		{FieldScope, FormRef, Required, 0},
		{FieldName, FormString, 0, 0},
	}},
	DIBasicType: {"DIBasicType", []FieldSpec{
		{FieldTag, FormTag, 0, TagBaseType},
		{FieldName, FormString, 0, 0},
		{FieldSize, FormUint, 0, 0},
		{FieldEncoding, FormEncoding, 0, 0},
		{FieldFlags, FormFlags, 0, 0},
	}},
	DIDerivedType: {"DIDerivedType", []FieldSpec{
		{FieldTag, FormTag, Required, 0},
		{FieldName, FormString, 0, 0},
		{FieldScope, FormRef, 0, 0},
		{FieldFile, FormRef, 0, 0},
		{FieldLine, FormUint, 0, 0},
		{FieldBaseType, FormRef, Required, 0},
		{FieldSize, FormUint, 0, 0},
		{FieldOffset, FormUint, 0, 0},
		{FieldFlags, FormFlags, 0, 0},
		{FieldExtraData, FormRef, 0, 0},
		{FieldDwarfAddressSpace, FormOptional, 0, 0},
	}},
	DICompositeType: {"DICompositeType", []FieldSpec{
		{FieldTag, FormTag, Required, 0},
		{FieldName, FormString, 0, 0},
		{FieldScope, FormRef, 0, 0},
		{FieldFile, FormRef, 0, 0},
		{FieldLine, FormUint, 0, 0},
		{FieldBaseType, FormRef, 0, 0},
		{FieldSize, FormUint, 0, 0},
		{FieldFlags, FormFlags, 0, 0},
		{FieldElements, FormRef, 0, 0},
		{FieldIdentifier, FormString, 0, 0},
	}},
	DISubroutineType: {"DISubroutineType", []FieldSpec{
		{FieldFlags, FormFlags, 0, 0},
		{FieldTypes, FormRef, Required, 0},
	}},
	DIStringType: {"DIStringType", []FieldSpec{
		{FieldName, FormString, 0, 0},
		{FieldSize, FormUint, 0, 0},
	}},
	DISubrange: {"DISubrange", []FieldSpec{
		{FieldCount, FormBound, 0, 0},
		{FieldLowerBound, FormBound, 0, 0},
		{FieldUpperBound, FormBound, 0, 0},
	}},
	DIEnumerator: {"DIEnumerator", []FieldSpec{
		{FieldName, FormString, Required, 0},
		{FieldValue, FormSint, Required, 0},
		{FieldIsUnsigned, FormBool, 0, 0},
	}},
	DIGlobalVariable: {"DIGlobalVariable", []FieldSpec{
		{FieldName, FormString, 0, 0},
		{FieldLinkageName, FormString, 0, 0},
		{FieldScope, FormRef, 0, 0},
		{FieldFile, FormRef, 0, 0},
		{FieldLine, FormUint, 0, 0},
		{FieldType, FormRef, 0, 0},
		{FieldIsLocal, FormBool, 0, 0},
		{FieldIsDefinition, FormBool, 0, 1},
		{FieldDeclaration, FormRef, 0, 0},
	}},
	DIGlobalVariableExpression: {"DIGlobalVariableExpression", []FieldSpec{
		{FieldVar, FormRef, Required, 0},
		{FieldExpr, FormRef, Required, 0},
	}},
	DILocalVariable: {"DILocalVariable", []FieldSpec{
		{FieldName, FormString, 0, 0},
		{FieldArg, FormUint, 0, 0},
		{FieldScope, FormRef, Required, 0},
		{FieldFile, FormRef, 0, 0},
		{FieldLine, FormUint, 0, 0},
		{FieldType, FormRef, 0, 0},
		{FieldFlags, FormFlags, 0, 0},
	}},
	DIExpression: {"DIExpression", nil},
}
