package asm

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/llc-spirv/llcspirv/ir"
)

// A printer writes one module. Whatever it numbers, it numbers in the order of
// first use, so that the text does not depend on ids.
type printer struct {
	m   *ir.Module
	out []byte

	globalNames []name   // by index
	listed      []bool   // by index: the global is in the module
	typeNames   []string // by type, once it has been printed
	structs     []ir.Type
	structNames namer
	groups      []string
	groupNumber map[string]int
	groupOf     map[ir.AttrsID]int // one more than the number; zero for no group
	nodes       []ir.MD
	nodeNumber  []uint32 // by node; one more than the number

	f          *ir.Function
	localNames []name // by value
	blockNames []name
}

func newPrinter(m *ir.Module) *printer {
	return &printer{
		m:           m,
		globalNames: make([]name, m.NumGlobals()),
		listed:      make([]bool, m.NumGlobals()),
		typeNames:   make([]string, m.NumTypes()),
		groupNumber: make(map[string]int),
		groupOf:     make(map[ir.AttrsID]int),
		nodeNumber:  make([]uint32, m.NumNodes()),
	}
}

// Print returns m as LLVM's text. Modules that differ only in their ids give the same text.
// Values and globals that share a name get a suffix.
func Print(m *ir.Module) []byte {
	p := newPrinter(m)
	functions := p.nameGlobals()
	for _, g := range m.Variables {
		p.variable(g)
	}
	for _, g := range m.Aliases {
		p.alias(g)
	}
	for _, f := range functions {
		p.paragraph()
		p.function(f)
	}
	p.paragraph()
	for i, group := range p.groups {
		p.put("attributes #", strconv.Itoa(i), " = {", group, " }\n")
	}
	p.paragraph()
	p.allMetadata()

	// Only now is it known which structs are used.
	rest := p.out
	p.out = nil
	p.header()
	if len(rest) > 0 {
		p.paragraph()
	}
	text := append(p.out, rest...)
	if n := len(text); n > 1 && text[n-2] == '\n' {
		return text[:n-1]
	}
	return text
}

// PrintFunction returns the text of f alone. Metadata and groups of attributes appear as numbers, without their definitions.
func PrintFunction(f *ir.Function) []byte {
	p := newPrinter(f.Module)
	p.nameGlobals()
	p.function(f)
	return p.out
}

func (p *printer) put(parts ...string) {
	for _, s := range parts {
		p.out = append(p.out, s...)
	}
}

func (p *printer) putIf(condition bool, s string) {
	if condition {
		p.put(s)
	}
}

func (p *printer) number(n uint64) { p.out = strconv.AppendUint(p.out, n, 10) }

func (p *printer) quoted(s string) { p.out = ir.AppendQuoted(p.out, s) }

func (p *printer) name(sigil string, n name) {
	if p.put(sigil); n.text == "" {
		p.number(uint64(n.number))
	} else {
		p.out = ir.AppendName(p.out, n.text)
	}
}

// paragraph leaves one empty line after what has been written.
func (p *printer) paragraph() {
	n := len(p.out)
	p.putIf(n > 1 && p.out[n-2] != '\n', "\n")
}

func (p *printer) header() {
	for _, line := range [...][2]string{
		{"source_filename", p.m.SourceFile}, {"target datalayout", p.m.Layout().Text}, {"target triple", p.m.Triple},
	} {
		if line[1] != "" {
			p.put(line[0], " = ")
			p.quoted(line[1])
			p.put("\n")
		}
	}
	if len(p.structs) > 0 {
		p.paragraph()
	}
	for i := 0; i < len(p.structs); i++ { // a body may add more
		p.typ(p.structs[i])
		p.put(" = type ")
		p.structBody(p.m.Info(p.structs[i]))
		p.put("\n")
	}
}

// A namer makes the names of one scope unique, and numbers what has none.
type namer struct {
	suffixes map[string]int // for each name in use, the last suffix that was tried on it
	next     uint32
}

func (n *namer) name(text string) name {
	if text == "" {
		n.next++
		return name{number: n.next - 1}
	}
	if n.suffixes == nil {
		n.suffixes = make(map[string]int)
	}
	unique := text
	for _, taken := n.suffixes[unique]; taken; _, taken = n.suffixes[unique] {
		n.suffixes[text]++
		unique = text + "." + strconv.Itoa(n.suffixes[text])
	}
	n.suffixes[unique] = 0
	return name{text: unique}
}

// nameGlobals returns the functions in the order in which they are printed.
// Passes declare intrinsics in no stable order, so those come last, by name.
func (p *printer) nameGlobals() []*ir.Function {
	functions := slices.Clone(p.m.Functions)
	keys := make([]string, p.m.NumGlobals())
	for _, f := range functions {
		if f.Intrinsic != "" && f.IsDeclaration() {
			keys[f.Index] = f.Name + " " + p.m.TypeString(f.Content)
		}
	}
	slices.SortStableFunc(functions, func(f, g *ir.Function) int { return cmp.Compare(keys[f.Index], keys[g.Index]) })
	globals := slices.Concat(p.m.Variables, p.m.Aliases)
	for _, f := range functions {
		globals = append(globals, f.Global)
	}
	// The names that other modules see are given out first, so that they do not change.
	var names namer
	for _, visible := range [...]bool{true, false} {
		for _, g := range globals {
			if visible == (g.Name != "" && !g.Linkage.IsLocal()) {
				p.globalNames[g.Index], p.listed[g.Index] = names.name(g.Name), true
			}
		}
	}
	return functions
}

func (p *printer) globalName(g *ir.Global) {
	if p.listed[g.Index] {
		p.name("@", p.globalNames[g.Index])
	} else {
		p.name("@", name{text: "<deleted>" + g.Name})
	}
}

func (p *printer) linkage(g *ir.Global) {
	if g.Linkage != ir.External || g.Kind == ir.GlobalVariable && g.Init == 0 {
		p.put(g.Linkage.String(), " ")
	}
	p.putIf(g.Hidden && !g.Linkage.IsLocal(), "hidden ")
	if g.Kind != ir.GlobalFunction {
		p.putIf(g.ThreadLocal, "thread_local ")
		p.putIf(g.UnnamedAddr, "unnamed_addr ")
	}
}

func (p *printer) addrSpace(before string, space ir.AddrSpace, after string) {
	p.put(before, "addrspace(")
	p.number(uint64(space))
	p.put(")", after)
}

func (p *printer) align(separator string, a ir.Align) {
	if a != 0 {
		p.put(separator, "align ")
		p.number(a.Bytes())
	}
}

func (p *printer) properties(separator string, g *ir.Global) {
	if g.Section != "" {
		p.put(separator, "section ")
		p.quoted(g.Section)
	}
	p.align(separator, g.Align)
}

func (p *printer) variable(g *ir.Global) {
	p.globalName(g)
	p.put(" = ")
	p.linkage(g)
	if space := p.m.Space(g); space != 0 {
		p.addrSpace("", space, " ")
	}
	p.putIf(g.ExternallyInitialized, "externally_initialized ")
	p.putIf(g.Constant, "constant ")
	p.putIf(!g.Constant, "global ")
	if p.typ(g.Content); g.Init != 0 {
		p.put(" ")
		p.value(g.Init)
	}
	p.properties(", ", g)
	p.attachments(", ", g.Metadata)
	p.group(g.Attrs)
	p.put("\n")
}

func (p *printer) alias(g *ir.Global) {
	p.globalName(g)
	p.put(" = ")
	p.linkage(g)
	p.put("alias ")
	p.typ(g.Content)
	p.put(", ")
	// LLVM writes no type before these expressions.
	if p.m.ConstKind(g.Init) == ir.ConstExpr && (p.m.Expr(g.Init).Op.IsCast() || p.m.Expr(g.Init).Op == ir.OpGetElementPtr) {
		p.value(g.Init)
	} else {
		p.typedValue(g.Init)
	}
	p.put("\n")
}

func (p *printer) function(f *ir.Function) {
	if f.IsDeclaration() {
		p.put("declare")
		p.attachments(" ", f.Metadata)
	} else {
		p.nameLocals(f)
		p.put("define")
	}
	p.put(" ")
	p.linkage(f.Global)
	p.callConv(f.CallConv)
	attrs, signature := f.Attributes(), f.Signature()
	p.attrSet("", &attrs.Result, " ", onValue)
	p.typ(signature.Elem)
	p.put(" ")
	p.globalName(f.Global)
	p.put("(")
	for i, t := range signature.Fields {
		p.putIf(i > 0, ", ")
		p.typ(t)
		if p.attrSet(" ", attrs.Param(i), "", onValue); !f.IsDeclaration() {
			p.name(" %", p.localNames[f.Param(i)])
		}
	}
	p.endParameters(signature)
	p.putIf(f.UnnamedAddr, " unnamed_addr")
	if space := p.m.Space(f.Global); space != p.m.Layout().ProgramSpace {
		p.addrSpace(" ", space, "")
	}
	p.group(f.Attrs)
	if p.properties(" ", f.Global); !f.IsDeclaration() {
		p.attachments(" ", f.Metadata)
		p.body()
	}
	p.put("\n")
	p.f = nil
}

func (p *printer) endParameters(signature *ir.TypeInfo) {
	p.putIf(signature.Variadic && len(signature.Fields) > 0, ", ")
	p.putIf(signature.Variadic, "...")
	p.put(")")
}

func (p *printer) callConv(cc ir.CallConv) {
	if cc == ir.CallC {
		return
	}
	for _, known := range callConvs {
		if known.number == cc {
			p.put(known.keyword, " ")
			return
		}
	}
	p.put("cc ", strconv.Itoa(int(cc)), " ")
}

// attrSet writes each attribute between before and after.
func (p *printer) attrSet(before string, set *ir.AttrSet, after string, place attrPlace) {
	for _, attr := range attrKeywords {
		if !set.Has(attr.flag) {
			continue
		}
		p.put(before, modernSpelling(attr.keyword, place))
		if attr.flag&typedAttrs != 0 {
			p.put("(")
			p.typ(set.Pointee)
			p.put(")")
		}
		p.put(after)
	}
	if set.Align != 0 && place == onValue {
		p.align(before, set.Align)
		p.put(after)
	}
	if set.Dereferenceable != 0 {
		p.put(before, "dereferenceable(", strconv.FormatUint(set.Dereferenceable, 10), ")", after)
	}
	for _, attr := range set.Strings {
		p.put(before)
		if p.quoted(attr.Key); attr.Value != "" {
			p.put("=")
			p.quoted(attr.Value)
		}
		p.put(after)
	}
}

func modernSpelling(keyword string, place attrPlace) string {
	switch {
	case keyword == "nocapture":
		return "captures(none)"
	case place == inGroup && keyword == "readnone":
		return "memory(none)"
	case place == inGroup && keyword == "readonly":
		return "memory(read)"
	case place == inGroup && keyword == "writeonly":
		return "memory(write)"
	}
	return keyword
}

// group writes the number of the group that holds the attributes of a function, a call or a variable, if it has any.
func (p *printer) group(id ir.AttrsID) {
	number, ok := p.groupOf[id]
	if !ok {
		start := len(p.out)
		p.attrSet(" ", &p.m.Attrs(id).Func, "", inGroup)
		text := string(p.out[start:])
		p.out = p.out[:start]
		if number = p.groupNumber[text]; number == 0 && text != "" {
			p.groups = append(p.groups, text)
			number = len(p.groups)
			p.groupNumber[text] = number
		}
		p.groupOf[id] = number
	}
	if number != 0 {
		p.put(" #")
		p.number(uint64(number - 1))
	}
}
