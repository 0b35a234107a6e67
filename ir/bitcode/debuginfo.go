package bitcode

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// A debugLayout says which field each operand of a record is, after the first, which holds flags.
type debugLayout struct {
	kind ir.MDKind
	// sizesAreNodes is the flag by which LLVM 21 and later say that sizes and offsets are metadata.
	sizesAreNodes uint8
	fields        []ir.FieldKey // zero for an operand that is dropped
}

var debugLayouts = [numMDCodes]debugLayout{
	mdLocation: {ir.DILocation, 0, []ir.FieldKey{ir.FieldLine, ir.FieldColumn, ir.FieldScope, ir.FieldInlinedAt}},
	mdFile:     {ir.DIFile, 0, []ir.FieldKey{ir.FieldFilename, ir.FieldDirectory, 0, 0, ir.FieldSource}},
	mdCompileUnit: {ir.DICompileUnit, 0, []ir.FieldKey{
		ir.FieldLanguage, ir.FieldFile, ir.FieldProducer, ir.FieldIsOptimized, 0, 0, 0, ir.FieldEmissionKind,
		ir.FieldEnums, ir.FieldRetainedTypes, 0, ir.FieldGlobals,
	}},
	mdSubprogram: {ir.DISubprogram, 0, []ir.FieldKey{
		ir.FieldScope, ir.FieldName, ir.FieldLinkageName, ir.FieldFile, ir.FieldLine, ir.FieldType, ir.FieldScopeLine, 0,
		ir.FieldSPFlags, 0, ir.FieldFlags, ir.FieldUnit, 0, ir.FieldDeclaration,
	}},
	mdLexicalBlock:     {ir.DILexicalBlock, 0, []ir.FieldKey{ir.FieldScope, ir.FieldFile, ir.FieldLine, ir.FieldColumn}},
	mdLexicalBlockFile: {ir.DILexicalBlockFile, 0, []ir.FieldKey{ir.FieldScope, ir.FieldFile, ir.FieldDiscriminator}},
	mdNamespace:        {ir.DINamespace, 0, []ir.FieldKey{ir.FieldScope, ir.FieldName}},
	mdModule:           {ir.DIModule, 0, []ir.FieldKey{0, ir.FieldScope, ir.FieldName}},
	mdCommonBlock:      {ir.DICommonBlock, 0, []ir.FieldKey{ir.FieldScope, 0, ir.FieldName}},
	mdBasicType:        {ir.DIBasicType, 2, []ir.FieldKey{ir.FieldTag, ir.FieldName, ir.FieldSize, 0, ir.FieldEncoding, ir.FieldFlags}},
	mdDerivedType: {ir.DIDerivedType, 2, []ir.FieldKey{
		ir.FieldTag, ir.FieldName, ir.FieldFile, ir.FieldLine, ir.FieldScope, ir.FieldBaseType, ir.FieldSize, 0,
		ir.FieldOffset, ir.FieldFlags, ir.FieldExtraData, ir.FieldDwarfAddressSpace,
	}},
	mdCompositeType: {ir.DICompositeType, 4, []ir.FieldKey{
		ir.FieldTag, ir.FieldName, ir.FieldFile, ir.FieldLine, ir.FieldScope, ir.FieldBaseType, ir.FieldSize, 0,
		0, ir.FieldFlags, ir.FieldElements, 0, 0, 0, ir.FieldIdentifier,
	}},
	mdSubroutineType: {ir.DISubroutineType, 0, []ir.FieldKey{ir.FieldFlags, ir.FieldTypes}},
	mdStringType:     {ir.DIStringType, 2, []ir.FieldKey{0, ir.FieldName, 0, 0, 0, ir.FieldSize}},
	mdSubrange:       {ir.DISubrange, 0, []ir.FieldKey{ir.FieldCount, ir.FieldLowerBound, ir.FieldUpperBound}},
	mdEnumerator:     {ir.DIEnumerator, 0, []ir.FieldKey{ir.FieldIsUnsigned, ir.FieldName, ir.FieldValue}}, // see normalize
	mdGlobalVariable: {ir.DIGlobalVariable, 0, []ir.FieldKey{
		ir.FieldScope, ir.FieldName, ir.FieldLinkageName, ir.FieldFile, ir.FieldLine, ir.FieldType,
		ir.FieldIsLocal, ir.FieldIsDefinition, ir.FieldDeclaration,
	}},
	mdGlobalExpression: {ir.DIGlobalVariableExpression, 0, []ir.FieldKey{ir.FieldVar, ir.FieldExpr}},
	mdLocalVariable: {ir.DILocalVariable, 0, []ir.FieldKey{
		ir.FieldScope, ir.FieldName, ir.FieldFile, ir.FieldLine, ir.FieldType, ir.FieldArg, ir.FieldFlags,
	}},
	mdExpression: {kind: ir.DIExpression},
}

// keeps reports whether the debug information in records with this code is read.
func (f *file) keeps(code uint8) bool {
	kind := debugLayouts[code].kind
	return kind != ir.MDNull && f.opts.Keeps(kind)
}

func (d *decoder) debugNode(r *record) ir.Node {
	layout, flags := &debugLayouts[r.code], r.next()
	node := ir.Node{Kind: layout.kind, Distinct: flags&1 != 0}
	if layout.kind == ir.DIExpression {
		node.Fields = carve(&d.fields, len(r.ops)-1, 128)
		for i, x := range r.rest() {
			node.Fields[i] = ir.Field{Name: ir.FieldOperation, Int: x}
		}
		return node
	}
	normalize(r)
	schema := layout.kind.Schema()
	fields := make([]ir.Field, 0, 16)
	for i := range schema {
		spec := &schema[i]
		field := ir.Field{Name: spec.Name}
		switch x := r.at(1 + slices.Index(layout.fields, spec.Name)); {
		case x == 0 || !d.opts.KeepsField(spec):
			continue
		case spec.Form.IsRef():
			field.Ref = d.mention(x)
		case flags&uint64(layout.sizesAreNodes) != 0 && (spec.Name == ir.FieldSize || spec.Name == ir.FieldOffset):
			if e := d.entry(x - 1); e.code == mdValue {
				field.Int, _ = d.m.Uint(d.constant(uint64(e.at), 0))
			}
		default:
			field.Int = x
		}
		fields = append(fields, field)
	}
	node.Fields = carve(&d.fields, len(fields), 128)
	copy(node.Fields, fields)
	return node
}

// normalize recodes the few operands that are not stored as their fields are.
func normalize(r *record) {
	switch ops := r.ops; {
	case r.code == mdLocation && len(ops) > 3:
		ops[3]++ // the scope cannot be null, so it is counted from 0
	case r.code == mdCompileUnit && r.at(1)>>63 != 0:
		ops[1] = 0 // a language of DWARF 6, which numbers them anew
	case r.code == mdEnumerator && len(ops) > 3:
		isUnsigned, width, x := ops[0]>>1&1, ops[1], signed(ops[3])
		if isUnsigned == 0 && width < 64 {
			x = x << (64 - width) >> (64 - width)
		}
		ops[1], ops[3] = isUnsigned, uint64(x)
	}
}

// A debugRecord is an OpDbgDeclare or OpDbgValue. Bitcode has it after the instruction that it comes before.
type debugRecord struct {
	op     ir.Opcode
	before ir.Value
	loc    ir.Loc
	args   [3]ir.Value
}

func (d *decoder) readDebugRecord() {
	location, variable, expression := d.entry(d.next()), d.node(d.next()), d.node(d.next())
	if d.numInsts == 0 || location.code != mdLocation {
		panic(malformed("a debug record has no place"))
	}
	var v ir.Value
	if d.code == debugSimpleValue {
		v = d.relative(d.next()).Value
	} else if e := d.entry(d.next()); e.code == mdValue {
		v = d.absolute(uint64(e.at)).Value
	} else {
		return // a list of values, or none
	}
	op := ir.OpDbgValue
	if d.code == debugDeclare {
		op = ir.OpDbgDeclare
	}
	r := d.recordOf(location)
	loc := d.location(r.at(1), r.at(2), r.at(3)+1, r.at(4))
	d.records = append(d.records, debugRecord{op, d.instAt(d.numInsts - 1), loc, [3]ir.Value{v, variable.Value(), expression.Value()}})
}

func (d *decoder) location(line, column, scope, inlinedAt uint64) ir.Loc {
	return ir.Loc{Line: uint32(line), Column: uint32(column), Scope: d.optionalNode(scope), InlinedAt: d.optionalNode(inlinedAt)}
}
