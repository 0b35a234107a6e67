package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// An array is a static Go array under construction.
type array struct {
	name, element string
	rows          []string
	shared        map[string]string // the span of each run that share has added
}

// add appends a run of rows and returns its spirv.span.
func (a *array) add(rows ...string) string {
	if len(rows) == 0 {
		return "span{}"
	}
	a.rows = append(a.rows, rows...)
	return fmt.Sprintf("span{%d, %d}", len(a.rows)-len(rows), len(a.rows))
}

// share is like add, but stores equal runs once.
func (a *array) share(rows ...string) string {
	key := strings.Join(rows, "\n")
	if a.shared[key] == "" {
		a.shared[key] = a.add(rows...)
	}
	return a.shared[key]
}

// tables builds the pointer-free arrays whose element types spirv/grammar.go declares.
type tables struct {
	arrays []*array

	entries, operands, byName, needs, capabilities, extensions *array

	texts    []string // the pieces of the one string that holds all names
	textSize int
	textOf   map[string]string
}

// An entry is an instruction, an extended instruction or an enumerant.
type entry struct {
	name     string
	aliases  []string
	value    number
	operands []operand
	needs    requirement
}

func coreTables(g *grammar) []byte {
	t := &tables{textOf: map[string]string{}}
	t.entries = t.array("entries", "entry")
	t.operands = t.array("operandTable", "Operand")
	t.byName = t.array("nameIndex", "namedValue")
	t.needs = t.array("needTable", "need")
	t.capabilities = t.array("capabilityTable", "Capability")
	t.extensions = t.array("extensionTable", "Extension")
	t.need(requirement{}) // row 0 asks for nothing

	s := newSource(g.release, "spirv")
	s.line("var opcodes = %s\n", t.group("opcode", instructionEntries(g.Instructions)))
	t.opcodes(g)

	kinds := t.array("kindTable", "kindInfo")
	kinds.add("{}")
	for _, k := range g.operandKinds() {
		kinds.add(t.kind(k))
		if k.Name == "Capability" {
			s.line("const numCapabilities = %d\n", len(k.Enumerants))
		}
	}
	sets := t.array("setTable", "group")
	sets.add("{}")
	for _, set := range g.sets {
		sets.add(strings.TrimPrefix(t.group(set.importName, instructionEntries(set.Instructions)), "group"))
	}
	t.array("extensionNames", "text").add(names(g.extensions(), t.text)...)
	classes := t.array("classNames", "text")
	for _, c := range g.Classes {
		classes.add(t.text(c.Tag))
	}

	for _, a := range t.arrays {
		s.line("var %s = [...]%s{", a.name, a.element)
		for _, row := range a.rows {
			code, comment, found := strings.Cut(row, " // ")
			if found {
				comment = " // " + comment
			}
			s.line("%s,%s", code, comment)
		}
		s.line("}\n")
	}
	s.line("const texts = %s", strings.Join(t.textLines(), " +\n"))
	return s.Bytes()
}

func (t *tables) array(name, element string) *array {
	a := &array{name: name, element: element, shared: map[string]string{}}
	t.arrays = append(t.arrays, a)
	return a
}

func instructionEntries(insts []instruction) []entry {
	list := make([]entry, len(insts))
	for i, inst := range insts {
		list[i] = entry{inst.Name, inst.Aliases, inst.Opcode, inst.Operands, inst.requirement}
	}
	return list
}

// opcodes writes the table that an opcode indexes directly. Its entries are the first group.
func (t *tables) opcodes(g *grammar) {
	symbolic := []string{"LiteralSpecConstantOpInteger"}
	for _, k := range g.Kinds {
		if k.isEnum() {
			symbolic = append(symbolic, k.Name)
		}
	}
	table := t.array("opTable", "opInfo")
	for i, inst := range g.Instructions {
		flags := "opKnown"
		if inst.takes("IdResultType") {
			flags += "|opHasType"
		}
		if inst.takes("IdResult") {
			flags += "|opHasResult"
		}
		if slices.ContainsFunc(symbolic, inst.takes) {
			flags += "|opHasEnums"
		}
		table.add(fmt.Sprintf("%s: {%d, Class%s, %s}", inst.Name, i, camel(inst.Class), flags))
	}
}

func (t *tables) kind(k operandKind) string {
	var list []entry
	for _, e := range k.Enumerants {
		list = append(list, entry{e.Name, e.Aliases, e.Value, e.Parameters, e.requirement})
	}
	var bases []operand
	for _, base := range k.Bases {
		bases = append(bases, operand{Kind: base})
	}
	category := map[string]string{"Id": "ID", "Composite": "Pair"}[k.Category]
	return fmt.Sprintf("{%s, %s, Category%s} // %s", t.group(k.Name, list), t.layout(bases), cmp.Or(category, k.Category), k.Name)
}

// group adds entries, which are sorted by value, and an index of their names.
func (t *tables) group(name string, list []entry) string {
	var rows []string
	var spellings []entry
	for _, e := range list {
		rows = append(rows, fmt.Sprintf("{%d, %s, %s, %d} // %s", e.value, t.text(e.name), t.layout(e.operands), t.need(e.needs), e.name))
		for _, name := range append([]string{e.name}, e.aliases...) {
			spellings = append(spellings, entry{name: name, value: e.value})
		}
	}
	slices.SortFunc(spellings, func(a, b entry) int { return cmp.Compare(a.name, b.name) })
	index := names(spellings, func(e entry) string { return fmt.Sprintf("{%s, %d} // %s", t.text(e.name), e.value, e.name) })
	return fmt.Sprintf("group{%s, %s, %s}", t.text(name), t.entries.add(rows...), t.byName.add(index...))
}

func (t *tables) layout(operands []operand) string {
	quantifiers := map[string]string{"": "One", "?": "Optional", "*": "Variadic"}
	return t.operands.share(names(operands, func(o operand) string {
		return fmt.Sprintf("{Kind%s, %s, %s}", o.Kind, quantifiers[o.Quantifier], t.text(o.Name))
	})...)
}

// need returns the row of needTable that holds r.
func (t *tables) need(r requirement) int {
	version := func(v string) string { return "Version" + strings.ReplaceAll(v, ".", "_") }
	first := version(cmp.Or(r.Version, "1.0"))
	if r.Version == "None" {
		first = "neverCore"
	}
	last := "LatestVersion"
	if r.LastVersion != "" {
		last = version(r.LastVersion)
	}
	capabilities := names(r.Capabilities, func(c string) string { return "Capability" + c })
	row := fmt.Sprintf("{%s, %s, %s, %s}", t.capabilities.share(capabilities...), t.extensions.share(r.Extensions...), first, last)
	if !slices.Contains(t.needs.rows, row) {
		t.needs.add(row)
	}
	return slices.Index(t.needs.rows, row)
}

// text interns a name and returns its spirv.text: an offset and, in the low byte, a length.
func (t *tables) text(name string) string {
	if len(name) > 0xff {
		panic("the name " + name + " is too long for spirv.text")
	}
	if t.textOf[name] == "" {
		t.textOf[name] = fmt.Sprintf("%#x", t.textSize<<8|len(name))
		t.texts = append(t.texts, name)
		t.textSize += len(name)
	}
	return t.textOf[name]
}

func (t *tables) textLines() []string {
	var lines []string
	for chunk := range slices.Chunk(t.texts, 16) {
		lines = append(lines, fmt.Sprintf("%q", strings.Join(chunk, "")))
	}
	return lines
}
