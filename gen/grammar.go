package main

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

//go:embed grammar/*.json grammar/VERSION
var vendored embed.FS

// unlistedExtensions only relax a rule or add an instruction set, so no
// instruction or enumerant of the core grammar names them.
var unlistedExtensions = []string{
	"SPV_AMD_gcn_shader",
	"SPV_AMD_gpu_shader_half_float",
	"SPV_AMD_gpu_shader_int16",
	"SPV_AMD_shader_trinary_minmax",
	"SPV_EXT_image_raw10_raw12",
	"SPV_EXT_relaxed_printf_string_address_space",
	"SPV_KHR_non_semantic_info",
}

// A release is a version of SPIRV-Headers.
type release string

// A grammar is the core grammar with the extended instruction sets.
type grammar struct {
	grammarFile
	release release
	sets    []extendedSet
}

type extendedSet struct {
	grammarFile
	release    release
	constant   string // its spirv.ExtInstSet
	importName string // as OpExtInstImport spells it
	file       string
	pkg        string // the subpackage for its constants, if we emit the set
}

type grammarFile struct {
	Magic        number `json:"magic_number"`
	Major        int    `json:"major_version"`
	Minor        int    `json:"minor_version"`
	Instructions []instruction
	Kinds        []operandKind          `json:"operand_kinds"`
	Classes      []struct{ Tag string } `json:"instruction_printing_class"`
}

type instruction struct {
	Name     string `json:"opname"`
	Opcode   number
	Aliases  []string
	Class    string
	Operands []operand
	requirement
}

type operand struct{ Kind, Quantifier, Name string }

type operandKind struct {
	Name       string `json:"kind"`
	Category   string
	Enumerants []enumerant
	Bases      []string
}

type enumerant struct {
	Name       string `json:"enumerant"`
	Value      number
	Aliases    []string
	Parameters []operand
	requirement
}

type requirement struct {
	Capabilities, Extensions []string
	Version, LastVersion     string
}

// A number is written as a JSON number or as a hexadecimal string.
type number uint32

func (n *number) UnmarshalJSON(data []byte) error {
	v, err := strconv.ParseUint(strings.Trim(string(data), `"`), 0, 32)
	*n = number(v)
	return err
}

func load() (*grammar, error) {
	version, err := vendored.ReadFile("grammar/VERSION")
	if err != nil {
		return nil, err
	}
	g := &grammar{release: release(strings.TrimSpace(string(version))), sets: []extendedSet{
		{constant: "SetOpenCL", importName: "OpenCL.std", file: "opencl.std.100", pkg: "opencl"},
		{constant: "SetGLSL", importName: "GLSL.std.450", file: "glsl.std.450", pkg: "glsl"},
		{constant: "SetDebugInfo", importName: "NonSemantic.Shader.DebugInfo.100", file: "nonsemantic.shader.debuginfo.100", pkg: "debuginfo"},
		{constant: "SetOpenCLDebugInfo", importName: "OpenCL.DebugInfo.100", file: "opencl.debuginfo.100"},
	}}
	if err := g.read("spirv.core"); err != nil {
		return nil, err
	}
	g.correct()
	for i := range g.sets {
		set := &g.sets[i]
		set.release = g.release
		if err := set.read("extinst." + set.file); err != nil {
			return nil, err
		}
	}
	return g, nil
}

// correct mends the operands of the blocking pipe instructions, to which the grammar gives a result
// where SPV_ALTERA_blocking_pipes has the pipe and the pointer.
func (g *grammar) correct() {
	for _, inst := range g.Instructions {
		if strings.HasSuffix(inst.Name, "PipeBlockingALTERA") {
			copy(inst.Operands, []operand{{Kind: "IdRef", Name: "Pipe"}, {Kind: "IdRef", Name: "Pointer"}})
		}
	}
}

// read parses a vendored file and sorts it by value, for binary search.
func (f *grammarFile) read(name string) error {
	data, err := vendored.ReadFile("grammar/" + name + ".grammar.json")
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, f); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	slices.SortStableFunc(f.Instructions, func(a, b instruction) int { return cmp.Compare(a.Opcode, b.Opcode) })
	for _, k := range f.Kinds {
		slices.SortStableFunc(k.Enumerants, func(a, b enumerant) int { return cmp.Compare(a.Value, b.Value) })
	}
	return nil
}

// operandKinds lists the core kinds, then those that extended instructions take as literals.
func (g *grammar) operandKinds() []operandKind {
	kinds := slices.Clone(g.Kinds)
	for _, set := range g.sets {
		for _, k := range set.Kinds {
			if slices.ContainsFunc(set.Instructions, func(inst instruction) bool { return inst.takes(k.Name) }) {
				kinds = append(kinds, k)
			}
		}
	}
	return kinds
}

// extensions lists the names of all extensions in order.
func (g *grammar) extensions() []string {
	names := slices.Clone(unlistedExtensions)
	for _, inst := range g.Instructions {
		names = append(names, inst.Extensions...)
	}
	for _, k := range g.Kinds {
		for _, e := range k.Enumerants {
			names = append(names, e.Extensions...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (inst instruction) takes(kind string) bool {
	return slices.ContainsFunc(inst.Operands, func(o operand) bool { return o.Kind == kind })
}

func (k operandKind) isEnum() bool { return strings.HasSuffix(k.Category, "Enum") }

// literal spells an enumerant's value as the specification does.
func (k operandKind) literal(e enumerant) string {
	if k.Category == "BitEnum" {
		return fmt.Sprintf("%#x", e.Value)
	}
	return fmt.Sprint(e.Value)
}

// camel joins the words of a name such as fmax_common or Mode-Setting.
func camel(name string) string {
	var b strings.Builder
	for _, word := range strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("_-@", r) }) {
		b.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return b.String()
}
