package asm

import (
	"math"

	"github.com/llc-spirv/llcspirv/ir"
)

// globalAddress takes a mention of a global whose address has type t.
func (p *parser) globalAddress(t ir.Type) ir.Value {
	if p.peek() != '@' {
		p.expected("the name of a global")
	}
	at, n := p.here(), p.name()
	g := p.globals.get(n)
	switch {
	case g == nil && p.complete:
		p.failAt(at, "@%v is not defined", n)
	case g == nil && p.m.Kind(t) != ir.PointerKind:
		p.failAt(at, "@%v is a pointer, but %s is expected", n, p.m.TypeString(t))
	case g == nil:
		g = p.newGlobal(at, n, t)
		p.globalUses = append(p.globalUses, definition{n, at})
	}
	if got := p.m.Const(g.Value).Type; got != t {
		p.failAt(at, "@%v has type %s, but %s is expected", n, p.m.TypeString(got), p.m.TypeString(t))
	}
	return g.Value
}

func (p *parser) newGlobal(at int, n name, pointer ir.Type) *ir.Global {
	g := p.m.NewGlobal(n.text, pointer)
	g.Pos = position(at)
	p.globals.set(n, g)
	return g
}

// defineGlobal gives the properties to the global of that name, which may have been mentioned before.
func (p *parser) defineGlobal(def definition, space ir.AddrSpace, properties *ir.Global) *ir.Global {
	pointer := p.pointerType(space)
	g := p.globals.get(def.name)
	switch {
	case g == nil:
		g = p.newGlobal(def.at, def.name, pointer)
	case g.Kind != ir.GlobalUndefined:
		p.failAt(def.at, "@%v is defined twice", def.name)
	case p.m.Const(g.Value).Type != pointer:
		p.failAt(int(g.Pos-1), "@%v has type %s, but %s is expected", def.name, p.m.TypeString(pointer), p.m.TypeString(p.m.Const(g.Value).Type))
	}
	properties.Name, properties.Value, properties.Index, properties.Pos = g.Name, g.Value, g.Index, position(def.at)
	*g = *properties
	return g
}

func (p *parser) checkGlobalsDefined() {
	for _, use := range p.globalUses {
		if p.globals.get(use.name).Kind == ir.GlobalUndefined {
			p.failAt(use.at, "@%v is not defined", use.name)
		}
	}
}

// linkage takes the keywords that may precede any global. It reports whether they say that a variable has no initializer.
func (p *parser) linkage(g *ir.Global) (external bool) {
	if linkage, ok := acceptEnum(p, ir.External, ir.NumLinkages); ok {
		g.Linkage, external = linkage, linkage == ir.External || linkage == ir.ExternWeak
	}
	for {
		word := p.word()
		switch word {
		case "hidden":
			g.Hidden = true
		case "unnamed_addr":
			g.UnnamedAddr = true
		case "thread_local":
			g.ThreadLocal = true
		case "dso_local", "dso_preemptable", "default", "protected", "dllimport", "dllexport", "local_unnamed_addr":
		default:
			return external
		}
		if p.take(word); word == "thread_local" && p.peek() == '(' {
			p.skipGroup('(', ')')
		}
	}
}

func (p *parser) variableOrAlias() {
	var properties ir.Global
	def := definition{at: p.pos}
	def.name = p.name()
	p.expect('=')
	external := p.linkage(&properties)
	if p.acceptWord("alias") {
		p.alias(def, &properties)
		return
	}
	space := p.addrSpace(0)
	properties.ExternallyInitialized = p.acceptWord("externally_initialized")
	if properties.Constant = p.acceptWord("constant"); !properties.Constant && !p.acceptWord("global") {
		p.expected("'global', 'constant' or 'alias'")
	}
	g := p.defineGlobal(def, space, &properties)
	p.m.AddVariable(g, p.memberType())
	if !external {
		g.Init = p.constant(g.Content)
	}
	p.variableProperties(g)
	if c := p.peek(); c == '"' || c == '#' {
		var attrs ir.Attrs
		groups := p.attrSet(&attrs.Func, onVariable)
		p.setAttrs(g, &attrs, groups)
	}
}

func (p *parser) alias(def definition, properties *ir.Global) {
	content := p.typ()
	p.expect(',')
	at := p.pos
	if op := opcodeOf(p.word()); op.IsCast() || op == ir.OpGetElementPtr { // written without its type
		p.take(op.String())
		properties.Init = p.expression(op)
	} else {
		properties.Init = p.constant(p.valueType())
	}
	pointer := p.m.Info(p.m.Const(properties.Init).Type)
	if pointer.Kind != ir.PointerKind {
		p.failAt(at, "an alias stands for a pointer")
	}
	g := p.defineGlobal(def, pointer.Space, properties)
	p.m.AddAlias(g, content)
	p.variableProperties(g)
}

func (p *parser) variableProperties(g *ir.Global) {
	for p.accept(',') {
		if p.peek() == '!' {
			p.attachToGlobal(g)
		} else if !p.property(g) {
			p.expected("'align', 'section', 'comdat' or metadata")
		}
	}
}

// property takes one of the properties that follow a variable or the attributes of a function, if one comes next.
func (p *parser) property(g *ir.Global) bool {
	switch word := p.word(); word {
	case "align":
		g.Align = p.alignment()
	case "section":
		p.take(word)
		g.Section = p.quoted()
	case "partition", "code_model", "gc":
		p.take(word)
		p.quoted()
	case "comdat", "prefalign":
		if p.take(word); p.peek() == '(' {
			p.skipGroup('(', ')')
		}
	case "no_sanitize_address", "no_sanitize_hwaddress", "sanitize_address_dyninit", "sanitize_memtag":
		p.take(word)
	case "personality": // means nothing without the instructions that handle exceptions, which are refused
		p.take(word)
		p.constant(p.valueType())
	default:
		return false
	}
	return true
}

// alignment takes "align n", which an attribute may also spell align(n) or align=n.
func (p *parser) alignment() ir.Align {
	p.expectWord("align")
	inParens := !p.accept('=') && p.accept('(')
	at, n := p.here(), p.number(1<<ir.MaxAlignLog)
	if n == 0 || n&(n-1) != 0 {
		p.failAt(at, "an alignment is a power of two, and %d is not", n)
	}
	if inParens {
		p.expect(')')
	}
	return ir.AlignOf(n)
}

// function takes a declaration or, given a skipper for its body, a definition.
func (p *parser) function(bodySkipper *skipper) {
	var properties ir.Global
	p.take(p.word())
	for bodySkipper == nil && p.peek() == '!' {
		p.attachToGlobal(&properties)
	}
	p.linkage(&properties)
	callConv := p.callConv()
	attrs := p.attrs.start()
	p.attrSet(&attrs.Result, onValue)
	result := p.typ()
	if p.peek() != '@' {
		p.expected("the name of a function")
	}
	def, firstName := definition{at: p.pos}, len(p.paramNames)
	def.name = p.name()
	signature := p.parameters(result, attrs)
	p.linkage(&properties)
	space := p.addrSpace(p.m.Layout().ProgramSpace)
	groups := p.attrSet(&attrs.Func, onFunction)
	for p.property(&properties) {
	}
	g := p.defineGlobal(def, space, &properties)
	f := p.m.AddFunction(g, signature)
	f.CallConv = callConv
	p.setAttrs(g, attrs, groups)
	if bodySkipper == nil {
		p.paramNames = p.paramNames[:firstName]
		return
	}
	for p.peek() == '!' {
		p.attachToGlobal(g)
	}
	start := p.pos
	if p.peek() != '{' {
		p.expected("an attribute or '{'")
	}
	p.skipBraces(bodySkipper)
	p.bodies = append(p.bodies, body{f: f, start: start, end: p.pos, firstName: firstName})
}

// parameters takes the parentheses of a function's header, and returns its type.
func (p *parser) parameters(result ir.Type, attrs *ir.Attrs) ir.Type {
	at, mark, variadic := p.pos, len(p.fields), false
	p.expect('(')
	for i := 0; p.more(i, ')'); i++ {
		if variadic = p.acceptEllipsis(); variadic {
			break
		}
		t := p.valueType()
		p.fields = append(p.fields, t)
		p.paramAttrs(attrs, i)
		var def definition
		if p.peek() == '%' {
			def.at = p.pos
			def.name = p.name()
		}
		p.paramNames = append(p.paramNames, def)
	}
	return p.signature(at, result, mark, variadic)
}

// callConv takes a calling convention if one comes next.
func (p *parser) callConv() ir.CallConv {
	word := p.word()
	number, known := callConvNumber(word)
	if digits, end := p.digitsAt(p.pos + 2); len(word) > 2 && word[:2] == "cc" && end == p.pos+len(word) {
		number, known = digits, true
	}
	if known {
		p.take(word)
	} else if p.acceptWord("cc") {
		number = p.number(math.MaxUint32)
	}
	if number > math.MaxUint8 {
		return ir.CallC
	}
	return ir.CallConv(number)
}
