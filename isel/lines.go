package isel

import (
	"path"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// A lineTable tracks the OpLine in force, and the strings that name files.
type lineTable struct {
	current lineMark // zero where none is in force
	scope   ir.MD    // the last one looked up, and its file
	file    spirv.ID
	files   map[ir.MD]spirv.ID
	strings map[string]spirv.ID
}

type lineMark struct {
	file         spirv.ID
	line, column uint32
}

// startBlock forgets the line, as SPIR-V does at the end of a block.
func (t *lineTable) startBlock() { t.current = lineMark{} }

// line makes the source location of v apply to what is appended next.
func (s *selector) line(v ir.Value) {
	if op := s.f.Op(v); op.IsDebug() || op == ir.OpAlloca {
		return
	}
	t, loc := &s.lines, s.f.Loc(v)
	if loc.Scope != t.scope {
		t.scope, t.file = loc.Scope, s.fileName(s.m.FileOf(loc.Scope))
	}
	var mark lineMark
	if t.file != 0 && loc.Line != 0 {
		mark = lineMark{t.file, loc.Line, loc.Column}
	}
	switch {
	case mark == t.current:
	case mark.file == 0:
		s.do(spirv.OpNoLine)
	default:
		s.do(spirv.OpLine, mark.file, mark.line, mark.column)
	}
	t.current = mark
}

// fileName returns the OpString with the path of a DIFile, or zero for null.
func (s *selector) fileName(file ir.MD) spirv.ID {
	id, known := s.lines.files[file]
	if known || file == 0 {
		return id
	}
	name := s.m.FieldString(file, ir.FieldFilename)
	// The path may come from any system, so it is joined without asking this one.
	if isAbsolute := strings.IndexAny(name, `/\`) == 0 || strings.IndexByte(name, ':') == 1; !isAbsolute {
		name = path.Join(s.m.FieldString(file, ir.FieldDirectory), name)
	}
	if s.lines.files == nil {
		s.lines.files = make(map[ir.MD]spirv.ID)
	}
	id = s.text(name)
	s.lines.files[file] = id
	return id
}

// text returns an OpString for those who read the module. What a SPIR-V string cannot hold is replaced or cut off.
func (s *selector) text(text string) spirv.ID {
	id, known := s.lines.strings[text]
	if known {
		return id
	}
	if s.lines.strings == nil {
		s.lines.strings = make(map[string]spirv.ID)
	}
	id = s.out.NewID()
	s.lines.strings[text] = id
	text = strings.ToValidUTF8(strings.ReplaceAll(text[:min(len(text), spirv.MaxStringChars)], "\x00", "?"), "?")
	s.declare(&s.out.Strings, spirv.OpString, spirv.AppendString([]spirv.Word{id}, text)...)
	return id
}
