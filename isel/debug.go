package isel

import (
	"cmp"
	"math"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/spirv/debuginfo"
)

// A describer writes NonSemantic.Shader.DebugInfo.100. Debug information never makes
// a compile fail: what the set cannot say, or the metadata says wrongly, is left vague.
//
// The set allows no forward reference, so everything is described after its parts,
// and a part that leads back to the whole gets a stand-in.
type describer struct {
	*selector
	described []spirv.ID // by metadata: its description, or inProgress
	depth     int
	unit      ir.MD // the compilation unit of what names none
	debugBody

	openRecords uint32   // how many structs are in progress
	enteredAt   []uint32 // by derived type in progress: openRecords when it was entered
	namedBy     []ir.MD  // by struct or enumeration without a name: its first typedef
}

const inProgress = ^spirv.ID(0)

// newDescriber returns nil if the module has no debug information.
func newDescriber(s *selector) *describer {
	for _, unit := range s.m.Named("llvm.dbg.cu") {
		if s.m.Node(unit).Kind == ir.DICompileUnit {
			n := s.m.NumNodes()
			return &describer{selector: s, unit: unit, described: make([]spirv.ID, n), enteredAt: make([]uint32, n), namedBy: make([]ir.MD, n)}
		}
	}
	return nil
}

// describe returns the description of md, which build makes the first time. It returns zero
// on a cycle, and at the end of a chain so long that following it would need a deep stack.
func (d *describer) describe(md ir.MD, build func(md ir.MD) spirv.ID) spirv.ID {
	switch known := d.described[md]; {
	case known == inProgress || known == 0 && d.depth >= 4*ir.MaxDepth:
		return 0
	case known != 0:
		return known
	}
	d.described[md] = inProgress
	d.depth++
	id := build(md)
	d.depth--
	d.described[md] = id
	return id
}

// prefixed returns the operands of an OpExtInst. Lists are cut at SPIR-V's limit.
func (d *describer) prefixed(inst debuginfo.Inst, operands []spirv.ID) []spirv.Word {
	if d.extSets[debuginfo.Set] == 0 && d.target.MinVersion < spirv.Version1_6 {
		d.extension("debug information", spirv.SPV_KHR_non_semantic_info)
	}
	words := append(make([]spirv.Word, 0, 16), d.extSet(debuginfo.Set), spirv.Word(inst))
	return append(words, operands[:min(len(operands), spirv.MaxExtInstArguments)]...)
}

// shared returns a description at module level, the same one for the same operands.
func (d *describer) shared(inst debuginfo.Inst, operands ...spirv.ID) spirv.ID {
	return d.dedup.Constant(spirv.OpExtInst, d.typ(ir.Void), d.prefixed(inst, operands)...)
}

// distinct is like shared for a thing that differs from others that look the same.
func (d *describer) distinct(inst debuginfo.Inst, operands ...spirv.ID) spirv.ID {
	words := append([]spirv.Word{d.typ(ir.Void), d.out.NewID()}, d.prefixed(inst, operands)...)
	d.out.Globals = spirv.AppendInst(d.out.Globals, spirv.OpExtInst, words...)
	return words[1]
}

// numberIn returns a field as a constant. The set's numbers have 32 bits, so a larger one is unknown, which is zero.
func (d *describer) numberIn(md ir.MD, field ir.FieldKey) spirv.ID {
	if n := d.m.FieldInt(md, field); n <= math.MaxUint32 {
		return d.uint(uint32(n))
	}
	return d.uint(0)
}

func (d *describer) textIn(md ir.MD, field ir.FieldKey) spirv.ID {
	return d.text(d.m.FieldString(md, field))
}

// linkageName returns the name of the symbol of md, which LLVM leaves out if it is the name in the source.
func (d *describer) linkageName(md ir.MD) spirv.ID {
	if d.m.FieldString(md, ir.FieldLinkageName) == "" {
		return d.textIn(md, ir.FieldName)
	}
	return d.textIn(md, ir.FieldLinkageName)
}

// source describes the file that md is in.
func (d *describer) source(md ir.MD) spirv.ID {
	file := d.m.FileOf(md)
	if file == 0 {
		file = d.m.FileOf(d.unit)
	}
	if file == 0 {
		return d.shared(debuginfo.DebugSource, d.text(d.m.SourceFile))
	}
	if d.described[file] == 0 {
		d.described[file] = d.shared(debuginfo.DebugSource, d.fileName(file))
	}
	return d.described[file]
}

// placed returns the operands that many instructions start with: a name, one more, and a file, a line and a column.
func (d *describer) placed(md ir.MD, second spirv.ID) []spirv.ID {
	name := d.textIn(cmp.Or(d.namedBy[md], md), ir.FieldName)
	return append(make([]spirv.ID, 0, 12), name, second, d.source(md), d.numberIn(md, ir.FieldLine), d.uint(0))
}

// debugFlags pairs the bits of LLVM's DIFlags with the set's.
var debugFlags = [...]struct {
	llvm uint64
	flag debuginfo.InfoFlags
}{
	{ir.FlagPrivate, debuginfo.FlagIsPrivate}, // both together mean public
	{ir.FlagProtected, debuginfo.FlagIsProtected},
	{ir.FlagFwdDecl, debuginfo.FlagFwdDecl},
	{ir.FlagArtificial, debuginfo.FlagArtificial},
	{ir.FlagExplicit, debuginfo.FlagExplicit},
	{ir.FlagPrototyped, debuginfo.FlagPrototyped},
	{ir.FlagObjectPointer, debuginfo.FlagObjectPointer},
	{ir.FlagLValueReference, debuginfo.FlagLValueReference},
	{ir.FlagRValueReference, debuginfo.FlagRValueReference},
	{ir.FlagTypePassByValue, debuginfo.FlagTypePassByValue},
	{ir.FlagTypePassByReference, debuginfo.FlagTypePassByReference},
	{ir.FlagEnumClass, debuginfo.FlagIsEnumClass},
}

// flags returns the flags of md, and more.
func (d *describer) flags(md ir.MD, more debuginfo.InfoFlags) spirv.ID {
	llvm := d.m.FieldInt(md, ir.FieldFlags)
	for _, row := range debugFlags {
		more |= flagIf(llvm&row.llvm != 0, row.flag)
	}
	return d.uint(uint32(more))
}

func flagIf(set bool, flag debuginfo.InfoFlags) debuginfo.InfoFlags {
	if set {
		return flag
	}
	return 0
}

// parent describes the scope that md is in.
func (d *describer) parent(md ir.MD) spirv.ID { return d.lexicalScope(d.m.FieldRef(md, ir.FieldScope)) }

// lexicalScope describes a scope. The compilation unit stands in for one that cannot be described.
func (d *describer) lexicalScope(md ir.MD) (id spirv.ID) {
	switch d.m.Node(md).Kind {
	case ir.DICompileUnit:
		return d.compilationUnit(md)
	case ir.DISubprogram:
		id = d.describe(md, d.subprogram)
	case ir.DILexicalBlock, ir.DINamespace:
		id = d.describe(md, d.lexicalBlock)
	case ir.DILexicalBlockFile, ir.DIModule, ir.DICommonBlock:
		id = d.describe(md, d.parent)
	case ir.DICompositeType:
		if _, isRecord := recordKind(d.m.FieldInt(md, ir.FieldTag)); isRecord {
			id = d.debugType(md)
		}
	}
	if id == 0 {
		return d.compilationUnit(d.unit)
	}
	return id
}

func (d *describer) compilationUnit(md ir.MD) spirv.ID {
	const version = 100
	if d.described[md] == 0 {
		d.described[md] = d.distinct(debuginfo.DebugCompilationUnit, d.uint(version), d.uint(d.dwarfVersion()), d.source(md), d.uint(uint32(d.language(md))))
	}
	return d.described[md]
}

func (d *describer) dwarfVersion() uint32 {
	for _, flag := range d.m.Named("llvm.module.flags") {
		if version, ok := d.m.ElemUint(flag, 2); ok && d.m.Elem(flag, 1).Text == "Dwarf Version" {
			return uint32(version)
		}
	}
	return 4 // LLVM's default
}

func (d *describer) language(unit ir.MD) spirv.SourceLanguage {
	switch name := ir.FormLanguage.Name(d.m.FieldInt(unit, ir.FieldLanguage)); {
	case name == "DW_LANG_HLSL" || d.target.Vulkan && name != "DW_LANG_OpenCL":
		return spirv.SourceLanguageHLSL
	case name == "DW_LANG_OpenCL":
		return spirv.SourceLanguageOpenCL_C
	case name == "DW_LANG_SYCL":
		return spirv.SourceLanguageSYCL
	case name == "DW_LANG_CPP_for_OpenCL" || d.m.Named("opencl.cxx.version") != nil:
		return spirv.SourceLanguageCPP_for_OpenCL
	}
	return spirv.SourceLanguageUnknown
}

func (d *describer) subprogram(md ir.MD) spirv.ID {
	llvm := d.m.FieldInt(md, ir.FieldSPFlags)
	flags := flagIf(llvm&ir.SPFlagLocalToUnit != 0, debuginfo.FlagIsLocal) | flagIf(llvm&ir.SPFlagDefinition != 0, debuginfo.FlagIsDefinition) |
		flagIf(llvm&ir.SPFlagOptimized != 0, debuginfo.FlagIsOptimized)
	if unit := d.m.FieldRef(md, ir.FieldUnit); d.m.Node(unit).Kind == ir.DICompileUnit {
		defer func(outer ir.MD) { d.unit = outer }(d.unit)
		d.unit = unit
	}
	operands := d.placed(md, d.debugFunctionType(d.m.FieldRef(md, ir.FieldType)))
	return d.distinct(debuginfo.DebugFunction, append(operands, d.parent(md), d.linkageName(md), d.flags(md, flags), d.numberIn(md, ir.FieldScopeLine))...)
}

// lexicalBlock describes a block, or a namespace, which is a block with a name.
func (d *describer) lexicalBlock(md ir.MD) spirv.ID {
	operands := []spirv.ID{d.source(md), d.numberIn(md, ir.FieldLine), d.numberIn(md, ir.FieldColumn), d.parent(md)}
	if d.m.Node(md).Kind == ir.DINamespace {
		return d.shared(debuginfo.DebugLexicalBlock, append(operands, d.textIn(md, ir.FieldName))...)
	}
	return d.distinct(debuginfo.DebugLexicalBlock, operands...)
}

// inlinedAt describes the place of a call that was inlined. It returns no operand if there is none.
func (d *describer) inlinedAt(md ir.MD) []spirv.ID {
	if d.m.Node(md).Kind != ir.DILocation {
		return nil
	}
	id := d.describe(md, func(md ir.MD) spirv.ID {
		operands := []spirv.ID{d.numberIn(md, ir.FieldLine), d.parent(md)}
		return d.distinct(debuginfo.DebugInlinedAt, append(operands, d.inlinedAt(d.m.FieldRef(md, ir.FieldInlinedAt))...)...)
	})
	if id == 0 {
		return nil
	}
	return []spirv.ID{id}
}

// units describes the compilation units, with the types that they keep though no variable has them.
func (d *describer) units() {
	for _, unit := range d.m.Named("llvm.dbg.cu") {
		if d.m.Node(unit).Kind != ir.DICompileUnit {
			continue
		}
		d.unit = unit
		d.compilationUnit(unit)
		for _, list := range [...]ir.FieldKey{ir.FieldEnums, ir.FieldRetainedTypes} {
			for _, t := range d.m.Node(d.m.FieldRef(unit, list)).Elems {
				d.debugType(t)
			}
		}
	}
}

// globalVariables describes the variables that the module has come to hold.
func (d *describer) globalVariables() {
	isVariable := make(map[spirv.ID]bool, len(d.uses.variables))
	for _, v := range d.uses.variables {
		isVariable[v.id] = true
	}
	for _, g := range d.m.Variables {
		id := *entry(&d.consts, g.Value.Index())
		for _, attached := range g.Metadata {
			md := d.m.FieldRef(attached.Node, ir.FieldVar)
			if attached.Kind != "dbg" || d.m.Node(md).Kind != ir.DIGlobalVariable {
				continue
			}
			// The set cannot say that a variable holds a part of what the source declares.
			if !isVariable[id] || d.isFragment(d.m.FieldRef(attached.Node, ir.FieldExpr)) {
				id = d.shared(debuginfo.DebugInfoNone)
			}
			flags := flagIf(d.m.FieldInt(md, ir.FieldIsLocal) != 0, debuginfo.FlagIsLocal) | flagIf(d.m.FieldInt(md, ir.FieldIsDefinition) != 0, debuginfo.FlagIsDefinition)
			operands := d.placed(md, d.debugType(d.m.FieldRef(md, ir.FieldType)))
			d.shared(debuginfo.DebugGlobalVariable, append(operands, d.parent(md), d.linkageName(md), id, d.flags(md, flags))...)
		}
	}
}
