package asm

import (
	"math"
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/internal/upgrade"
	"github.com/llc-spirv/llcspirv/ir"
)

const (
	maxAddrSpace = 1<<24 - 1
	// maxSpelling bounds the text of a type. Definitions that each mention the last one twice would double it at every line.
	maxSpelling = 1 << 20
)

// typ takes any type.
func (p *parser) typ() ir.Type {
	var t ir.Type
	mark := len(p.unresolved)
	switch word := p.word(); word {
	case "ptr":
		p.take(word)
		t = p.pointerType(p.addrSpace(0))
	case "i32":
		p.take(word)
		t = ir.I32
	case "float":
		p.take(word)
		t = ir.Float
	case "target":
		t = p.rememberedType(&p.targets)
	case "":
		if p.peek() == '<' {
			t = p.rememberedType(&p.vectors)
		} else {
			t = p.compoundType()
		}
	default:
		t = p.simpleType(word)
		p.take(word)
	}
	for {
		switch c := p.peek(); {
		case c == '(':
			t = p.functionType(t)
		case c == '*' || c == 'a' && p.atWord("addrspace"):
			t, p.unresolved = p.typedPointer(""), p.unresolved[:mark]
		default:
			return t
		}
	}
}

// valueType takes a type that a parameter, a field or an operand can have.
func (p *parser) valueType() ir.Type {
	at := p.pos
	t := p.typ()
	if t == ir.Void || t > ir.I64 && p.m.Kind(t) == ir.FuncKind {
		p.failAt(at, "no value has the type %s", p.m.TypeString(t))
	}
	return t
}

func (p *parser) memberType() ir.Type {
	at := p.pos
	t := p.valueType()
	if t <= ir.Token {
		p.failAt(at, "a vector, array or struct cannot hold a %s", p.m.TypeString(t))
	}
	return t
}

// spellsBytes reports whether the type that was read at the given place is a byte type or a vector of one.
func (p *parser) spellsBytes(at int) bool {
	scalar := strings.TrimLeft(p.text[at:], "<0123456789x \t")
	return len(scalar) > 1 && scalar[0] == 'b' && '0' <= scalar[1] && scalar[1] <= '9'
}

func (p *parser) simpleType(word string) ir.Type {
	// A byte type, such as b8, is an integer that may also carry a pointer's bits.
	if width, end := p.digitsAt(p.pos + 1); (word[0] == 'i' || word[0] == 'b') && end == p.pos+len(word) && len(word) > 1 {
		if width == 0 || width > ir.MaxIntBits {
			p.fail("an integer type has 1 to %d bits", ir.MaxIntBits)
		}
		return p.m.IntType(int(width))
	}
	switch word {
	case "void":
		return ir.Void
	case "label":
		return ir.Label
	case "metadata":
		return ir.Metadata
	case "token":
		return ir.Token
	case "half":
		return ir.Half
	case "bfloat":
		return ir.BFloat
	case "double":
		return ir.Double
	case "x86_fp80":
		return ir.X86FP80
	case "fp128":
		return ir.FP128
	case "ppc_fp128":
		return ir.PPCFP128
	}
	p.expected("a type")
	return 0
}

func (p *parser) compoundType() ir.Type {
	p.enter()
	t := p.nestedType()
	p.depth--
	return t
}

func (p *parser) nestedType() ir.Type {
	at := p.pos
	switch {
	case p.peek() == '%':
		return p.typeByName()
	case p.atStruct():
		return p.checkDepth(at, p.structType(""))
	case p.accept('<'):
		return p.vectorType(at)
	case p.accept('['):
		length := p.number(math.MaxUint64)
		p.expectWord("x")
		elem := p.memberType()
		p.expect(']')
		return p.checkDepth(at, p.sequenceType(false, length, elem))
	case p.acceptWord("target"):
		return p.checkDepth(at, p.targetType())
	}
	p.expected("a type")
	return 0
}

// checkDepth also catches nesting that goes through names.
func (p *parser) checkDepth(at int, t ir.Type) ir.Type {
	if p.m.Info(t).Depth > ir.MaxDepth {
		p.failAt(at, "a type may be nested at most %d levels deep", ir.MaxDepth)
	}
	return t
}

func (p *parser) vectorType(at int) ir.Type {
	length := p.number(math.MaxInt32)
	p.expectWord("x")
	elemAt := p.pos
	elem := p.typ()
	if kind := p.m.Kind(elem); kind != ir.IntKind && kind != ir.FloatKind && kind != ir.PointerKind {
		p.failAt(elemAt, "a vector holds integers, floats or pointers, not %s", p.m.TypeString(elem))
	}
	if length == 0 {
		p.failAt(at, "a vector has at least one element")
	}
	p.expect('>')
	return p.sequenceType(true, length, elem)
}

// atStruct reports whether "{" or "<{" comes next.
func (p *parser) atStruct() bool {
	start := p.pos
	if p.peek() == '<' && !isDigit(p.byteAt(p.pos+1)) {
		p.expect('<')
	}
	isStruct := p.peek() == '{'
	p.pos = start
	return isStruct
}

func (p *parser) structType(name string) ir.Type {
	packed, mark := p.accept('<'), len(p.fields)
	p.expect('{')
	for i := 0; p.more(i, '}'); i++ {
		field := p.memberType()
		p.fields = append(p.fields, field)
	}
	if packed {
		p.expect('>')
	}
	fields := p.fields[mark:]
	p.fields = p.fields[:mark]
	if len(p.unresolved) > 0 { // this definition will be read again
		return ir.I8
	}
	return p.m.NamedStructType(name, packed, fields...)
}

// targetType takes the parentheses of a target extension type.
func (p *parser) targetType() ir.Type {
	p.expect('(')
	name := p.quoted()
	var types []ir.Type
	var ints []uint32
	for p.more(1, ')') {
		if isDigit(p.peek()) {
			ints = append(ints, uint32(p.number(math.MaxUint32)))
			continue
		}
		at := p.pos
		if types = append(types, p.typ()); len(ints) > 0 {
			p.failAt(at, "the type parameters of a target extension type must come before its integers")
		}
	}
	return p.m.TargetType(name, types, ints)
}

func (p *parser) functionType(result ir.Type) ir.Type {
	at, mark, variadic := p.pos, len(p.fields), false
	p.enter()
	p.expect('(')
	for i := 0; !variadic && p.more(i, ')'); i++ {
		if variadic = p.acceptEllipsis(); !variadic {
			param := p.valueType()
			p.fields = append(p.fields, param)
		}
	}
	p.depth--
	return p.signature(at, result, mark, variadic)
}

// acceptEllipsis takes the "...)" that ends the parameters of a variadic function.
func (p *parser) acceptEllipsis() bool {
	if !p.acceptWord("...") {
		return false
	}
	p.expect(')')
	return true
}

// signature makes a function type of the parameters on the stack above mark, and pops them.
func (p *parser) signature(at int, result ir.Type, mark int, variadic bool) ir.Type {
	if result == ir.Label || result == ir.Metadata || p.m.Kind(result) == ir.FuncKind {
		p.failAt(at, "a function cannot return %s", p.m.TypeString(result))
	}
	params := p.fields[mark:]
	p.fields = p.fields[:mark]
	if variadic {
		return p.checkDepth(at, p.m.VariadicFuncType(result, params...))
	}
	return p.checkDepth(at, p.m.FuncType(result, params...))
}

// typedPointer takes the "*" or "addrspace(n)*" after a pointee type.
func (p *parser) typedPointer(pointee string) ir.Type {
	space := p.addrSpace(0)
	p.expect('*')
	if pointee == "" {
		return p.pointerType(space)
	}
	return upgrade.Pointer(p.m, pointee, space)
}

// addrSpace takes "addrspace(n)" if it comes next.
func (p *parser) addrSpace(otherwise ir.AddrSpace) (space ir.AddrSpace) {
	if !p.acceptWord("addrspace") {
		return otherwise
	}
	p.expect('(')
	if at := p.pos; p.peek() != '"' {
		space = ir.AddrSpace(p.number(maxAddrSpace))
	} else {
		switch layout := p.m.Layout(); p.quoted() {
		case "A":
			space = layout.AllocaSpace
		case "G":
			space = layout.GlobalSpace
		case "P":
			space = layout.ProgramSpace
		default:
			p.failAt(at, `an address space is a number, "A", "G" or "P"`)
		}
	}
	p.expect(')')
	return space
}

// A namedType is a definition such as %T = type {...}. A struct is made whole, so it is built when first needed.
type namedType struct {
	name       name
	start, end int // of what follows "type"
	t          ir.Type
	building   bool
	spelling   int // about how long it is in print, if it has no name to be printed by
}

func (p *parser) typeByName() ir.Type {
	at, n := p.here(), p.name()
	def := p.findType(n)
	switch {
	case def == nil:
		p.failAt(at, "the type %%%v is not defined", n)
	case p.peek() == '*' || p.atWord("addrspace"):
		return p.typedPointer(n.text)
	case def.t == 0 && p.inTypeDef:
		// It may yet turn out to be part of a pointee, as in [2 x %T]*, and then it is not needed.
		p.unresolved = append(p.unresolved, def)
		return ir.I8
	case def.t == 0:
		p.build(def)
	}
	p.spelling += def.spelling
	return def.t
}

// findType returns the definition of a type, or nil. It looks ahead in the text as far as it must.
func (p *parser) findType(n name) *namedType {
	def := p.types.get(n)
	if def != nil || p.complete {
		return def
	}
	resume := p.pos
	for p.seek(p.typeScan); def == nil && p.pos < len(p.text); {
		switch p.peek() {
		case '{':
			p.skipBraces(&p.typeSkipper)
		case '"':
			p.seek(p.stringEnd(p.pos))
		case '%':
			if found := p.name(); p.accept('=') && p.acceptWord("type") && p.types.get(found) == nil {
				p.types.set(found, &namedType{name: found, start: p.pos})
				def = p.types.get(n)
			}
		default:
			p.seek(p.pos + max(1, len(p.word())))
		}
	}
	p.typeScan, p.pos = p.pos, resume
	return def
}

// build reads a definition. If that holds types that are not built yet, it builds them and reads it again.
func (p *parser) build(def *namedType) {
	if def.building {
		p.failAt(def.start, "the type %%%v holds itself; only a pointer to it could be a member", def.name)
	}
	def.building = true
	resume := p.pos
	p.enter()
	for def.t == 0 {
		p.pos, p.inTypeDef, p.spelling = def.start, true, 0
		t := p.checkDepth(def.start, p.typeBody(def.name))
		if info := p.m.Info(t); len(p.unresolved) == 0 && (info.Kind != ir.StructKind || info.Name == "") {
			if def.spelling = p.spelling + p.pos - def.start; p.spelling > maxSpelling {
				p.failAt(def.start, "the type %%%v is too long when its unnamed parts are written out; give those structs names", def.name)
			}
		}
		needed := slices.Clone(p.unresolved)
		def.end, p.inTypeDef, p.unresolved = p.pos, false, p.unresolved[:0]
		for _, part := range needed {
			if part.t == 0 {
				p.build(part)
			}
		}
		if len(needed) == 0 {
			def.t = t
		}
	}
	p.depth--
	p.pos = resume
}

// typeBody takes what follows "type". A numbered struct has no name, as in bitcode.
func (p *parser) typeBody(n name) ir.Type {
	switch {
	case p.acceptWord("opaque"):
		return p.m.OpaqueStructType(n.text)
	case p.atStruct():
		return p.structType(n.text)
	}
	return p.typ() // another name for a type
}

func (p *parser) typeDefinition() {
	at, n := p.here(), p.name()
	p.expect('=')
	p.expectWord("type")
	def := p.findType(n)
	if def == nil || def.start != p.pos {
		p.failAt(at, "the type %%%v is defined twice", n)
	}
	if def.t == 0 {
		p.build(def)
	}
	p.pos = def.end
}
