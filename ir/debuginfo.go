package ir

// The kinds of debug information that are kept. Readers make the others, such
// as labels, macros and imports, null: SPIR-V debuggers have no use for them.
const (
	DILocation MDKind = iota + MDTuple + 1
	DIFile
	DICompileUnit
	DISubprogram
	DILexicalBlock
	DILexicalBlockFile
	DINamespace
	DIModule
	DICommonBlock
	DIBasicType
	DIDerivedType
	DICompositeType
	DISubroutineType
	DIStringType
	DISubrange
	DIEnumerator
	DIGlobalVariable
	DIGlobalVariableExpression
	DILocalVariable
	DIExpression // its fields are a list of FieldOperation: operators and their operands
	NumMDKinds
)

// ReadOptions say how much of a module a reader keeps. The zero value keeps everything.
type ReadOptions struct {
	// LinesOnly leaves out debug records, and all debug information but that which leads from a [Loc] to its file.
	LinesOnly bool
}

// Keeps reports whether nodes of a kind are read. The others are left null.
func (o ReadOptions) Keeps(kind MDKind) bool { return !o.LinesOnly || kind <= DILexicalBlockFile }

// KeepsField reports whether a field of a node that is kept is read.
func (o ReadOptions) KeepsField(spec *FieldSpec) bool { return !o.LinesOnly || spec.Use&ForLines != 0 }

// Field returns a field of md, which is zero if md does not have it.
func (m *Module) Field(md MD, name FieldKey) Field {
	for _, field := range m.Node(md).Fields {
		if field.Name == name {
			return field
		}
	}
	return Field{Name: name}
}

// FieldRef returns the node in a field of md, or null if there is none or the reader left it out.
func (m *Module) FieldRef(md MD, name FieldKey) MD {
	if ref := m.Field(md, name).Ref; m.Node(ref).Kind != MDNull {
		return ref
	}
	return 0
}

// FieldInt returns the number, truth value, enumerant or flags in a field of md.
func (m *Module) FieldInt(md MD, name FieldKey) uint64 { return m.Field(md, name).Int }

// FieldString returns the text in a field of md.
func (m *Module) FieldString(md MD, name FieldKey) string { return m.Node(m.Field(md, name).Ref).Text }

// LocOf returns the place that the DILocation md describes.
func (m *Module) LocOf(md MD) Loc {
	if m.Node(md).Kind != DILocation {
		return Loc{}
	}
	return Loc{
		Line: uint32(m.FieldInt(md, FieldLine)), Column: uint32(m.FieldInt(md, FieldColumn)),
		Scope: m.FieldRef(md, FieldScope), InlinedAt: m.FieldRef(md, FieldInlinedAt),
	}
}

// FileOf returns the DIFile that a scope, type or variable is in, or null.
func (m *Module) FileOf(md MD) MD {
	for range MaxDepth { // scopes may form a cycle
		if md == 0 || m.Node(md).Kind == DIFile {
			return md
		}
		if file := m.FieldRef(md, FieldFile); file != 0 {
			md = file
		} else {
			md = m.FieldRef(md, FieldScope)
		}
	}
	return 0
}

// SourceOf returns the file, line and column of loc. It is zero if the file or the line is unknown.
func (m *Module) SourceOf(loc Loc) Source {
	file := m.FileOf(loc.Scope)
	if file == 0 || loc.Line == 0 {
		return Source{}
	}
	return Source{m.FieldString(file, FieldDirectory), m.FieldString(file, FieldFilename), int(loc.Line), int(loc.Column)}
}

// source returns the place of v in the front end's source, or else that of the function.
func (f *Function) source(v Value) Source {
	m := f.Module
	if source := m.SourceOf(f.Loc(v)); source.Line != 0 {
		return source
	}
	subprogram := f.Metadata.Find("dbg")
	return m.SourceOf(Loc{Line: uint32(m.FieldInt(subprogram, FieldLine)), Scope: subprogram})
}
