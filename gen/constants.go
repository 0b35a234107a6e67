package main

import (
	"fmt"
	"strings"
)

// coreConstants writes the exported names of package spirv.
func coreConstants(g *grammar) []byte {
	s := newSource(g.release, "spirv")
	s.line("// GrammarVersion is the release of SPIRV-Headers that the tables come from.\nconst GrammarVersion = %q\n", g.release)
	s.line("// Magic is the first word of every module.\nconst Magic Word = %#08x\n", g.Magic)

	s.line("// The versions of SPIR-V.\nconst (")
	for minor := range g.Minor + 1 {
		s.line("Version%d_%d Version = %#08x", g.Major, minor, g.Major<<16|minor<<8)
	}
	s.line("\nLatestVersion = Version%d_%d\n)\n", g.Major, g.Minor)

	s.line("// The opcodes.\nconst (")
	for _, inst := range g.Instructions {
		s.constant("Op", "", inst.Name, inst.Aliases, fmt.Sprint(inst.Opcode))
	}
	s.line(")\n")

	s.sequence("The classes of instructions.", "Class", "iota", names(g.Classes, func(c struct{ Tag string }) string { return "Class" + camel(c.Tag) }))
	s.sequence("The kinds of operands.", "OperandKind", "iota + 1", names(g.operandKinds(), func(k operandKind) string { return "Kind" + k.Name }))
	s.sequence("The extended instruction sets.", "ExtInstSet", "iota + 1", names(g.sets, func(set extendedSet) string { return set.constant }))
	s.sequence("The extensions, in the order of their names.", "Extension", "iota", g.extensions())

	for _, k := range g.Kinds {
		if !k.isEnum() {
			continue
		}
		s.enum(k, k.Name, k.Name)
		s.line("// Kind returns [Kind%s].\nfunc (%[1]s) Kind() OperandKind { return Kind%[1]s }\n", k.Name)
		s.line("func (v %s) String() string { return Kind%[1]s.Format(Word(v)) }\n", k.Name)
	}
	return s.Bytes()
}

// setPackage writes the subpackage of an extended instruction set.
func setPackage(set extendedSet) []byte {
	s := newSource(set.release, set.pkg)
	s.line(`import "github.com/llc-spirv/llcspirv/spirv"

// Name is the operand of the OpExtInstImport that imports this set.
const Name = %q

// Set is this set in the tables of package spirv.
const Set = spirv.%s

// An Inst is the number of an instruction of the set.
type Inst spirv.Word

// ByName finds an instruction by its name in the specification.
func ByName(name string) (Inst, bool) {
	n, ok := Set.InstByName(name)
	return Inst(n), ok
}

// Operands describes what follows the instruction's number in OpExtInst. The slice must not be changed.
func (i Inst) Operands() []spirv.Operand { return Set.Operands(spirv.Word(i)) }

func (i Inst) String() string { return Set.InstName(spirv.Word(i)) }
`, set.importName, set.constant)
	s.line("// The instructions.\nconst (")
	for _, inst := range set.Instructions {
		s.constant("Inst", "", camel(inst.Name), nil, fmt.Sprint(inst.Opcode))
	}
	s.line(")\n")
	for _, k := range set.Kinds {
		// Without "Debug" the kinds do not clash with the instructions of the same name.
		name := strings.TrimPrefix(k.Name, "Debug")
		prefix := name
		if strings.HasPrefix(k.Enumerants[len(k.Enumerants)-1].Name, "Flag") {
			prefix = ""
		}
		s.enum(k, name, prefix)
	}
	return s.Bytes()
}

func (s *source) enum(k operandKind, typ, prefix string) {
	what := "an enumerant"
	if k.Category == "BitEnum" {
		what = "a mask"
	}
	s.line("// %s is %s of the operand kind %s.\ntype %[1]s uint32\n", typ, what, k.Name)
	s.line("// The values of [%s].\nconst (", typ)
	for _, e := range k.Enumerants {
		s.constant(typ, prefix, e.Name, e.Aliases, k.literal(e))
	}
	s.line(")\n")
}

func (s *source) constant(typ, prefix, name string, aliases []string, value string) {
	s.line("%s%s %s = %s", prefix, name, typ, value)
	for _, alias := range aliases {
		s.line("%s%s %s = %[1]s%[4]s", prefix, alias, typ, name)
	}
}

// sequence declares constants that count up from first.
func (s *source) sequence(doc, typ, first string, names []string) {
	s.line("// %s\nconst (\n%s %s = %s\n%s\n)\n", doc, names[0], typ, first, strings.Join(names[1:], "\n"))
}

func names[T any](items []T, name func(T) string) []string {
	out := make([]string, len(items))
	for i, item := range items {
		out[i] = name(item)
	}
	return out
}
