package mangle

import (
	"strconv"
	"strings"
)

const maxDepth = 64

type parser struct {
	rest          string
	failed        bool
	depth         int
	substitutions []Type
	arguments     []Type // of the function's template
}

func (p *parser) fail() Type {
	p.failed, p.rest = true, ""
	return Type{}
}

func (p *parser) take(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *parser) remember(t Type) Type {
	p.substitutions = append(p.substitutions, t)
	return t
}

func (p *parser) number() (n int) {
	for p.rest != "" && '0' <= p.rest[0] && p.rest[0] <= '9' && n < 1<<20 {
		n, p.rest = n*10+int(p.rest[0]-'0'), p.rest[1:]
	}
	return n
}

func (p *parser) sourceName() (name string) {
	n := p.number()
	if n == 0 || n > len(p.rest) {
		p.fail()
		return ""
	}
	name, p.rest = p.rest[:n], p.rest[n:]
	return name
}

// reference reads the index and the "_" after an S or a T.
func (p *parser) reference(table []Type) Type {
	digits, rest, ok := strings.Cut(p.rest, "_")
	i := uint64(0)
	if digits != "" {
		n, err := strconv.ParseUint(digits, 36, 16)
		i, ok = n+1, ok && err == nil && digits[0] <= 'Z'
	}
	if !ok || i >= uint64(len(table)) {
		return p.fail()
	}
	p.rest = rest
	return table[i]
}

// nestedName reads what follows an N. Each prefix can be substituted later, but not the whole name of a function.
func (p *parser) nestedName(function bool) (name string, templated bool) {
	p.rest = strings.TrimLeft(p.rest, "rVK")
	for !p.failed && !p.take("E") {
		templated = false
		switch {
		case p.take("St"):
			continue
		case p.take("S"):
			name = p.reference(p.substitutions).Name
			continue
		case p.take("I"):
			templated = true
			if arguments := p.templateArguments(); function {
				p.arguments = arguments
			}
		default:
			name = p.sourceName()
		}
		if !function || !strings.HasPrefix(p.rest, "E") {
			p.remember(Type{Kind: Named, Name: name})
		}
	}
	return name, templated
}

func (p *parser) templateArguments() (list []Type) {
	for !p.failed && !p.take("E") {
		if p.take("L") { // a literal: its type, its value, E
			p.parseType()
			_, p.rest, _ = strings.Cut(p.rest, "E")
			list = append(list, Type{})
		} else {
			list = append(list, p.parseType())
		}
	}
	return list
}

func (p *parser) parseType() Type {
	if p.rest == "" || p.depth == maxDepth {
		return p.fail()
	}
	if t := builtinType(p.rest[0]); t.Kind != Unknown {
		p.rest = p.rest[1:]
		return t
	}
	p.depth++
	t := p.compoundType()
	p.depth--
	return t
}

func builtinType(code byte) Type {
	switch code {
	case 'v':
		return Type{Kind: Void}
	case 'b':
		return Type{Kind: Bool, Bits: 8}
	case 'c':
		return Type{Kind: Signed, Bits: 8}
	case 'f':
		return Type{Kind: Float, Bits: 32}
	case 'd':
		return Type{Kind: Float, Bits: 64}
	}
	widths := [...]uint8{8, 16, 32, 64, 64, 128}
	if i := strings.IndexByte("asilxn", code); i >= 0 {
		return Type{Kind: Signed, Bits: widths[i]}
	}
	if i := strings.IndexByte("htjmyo", code); i >= 0 {
		return Type{Kind: Unsigned, Bits: widths[i]}
	}
	return Type{}
}

func (p *parser) compoundType() Type {
	switch {
	case p.take("Dh"), p.take("DF16_"):
		return Type{Kind: Float, Bits: 16}
	case p.take("DF16b"), p.take("u6__bf16"):
		return Type{Kind: BFloat, Bits: 16}
	case p.take("Dv"):
		lanes := p.number()
		if !p.take("_") || lanes > 255 {
			return p.fail()
		}
		t := p.parseType()
		t.Lanes = uint8(lanes)
		return p.remember(t)
	case p.take("P"), p.take("R"), p.take("O"), p.take("U13block_pointer"):
		t := p.parseType()
		t.Pointers, t.Inner, t.Space, t.qualified = t.Pointers+1, t.Space, t.qualified, 0
		return p.remember(t)
	case p.take("U7_Atomic"):
		return p.remember(p.parseType())
	case strings.IndexByte("UrVK", p.rest[0]) >= 0:
		return p.remember(p.qualifiedType())
	case p.take("F"):
		for !p.failed && !p.take("E") {
			if !p.take("z") {
				p.parseType()
			}
		}
		return p.remember(Type{Kind: Function})
	case p.take("T"):
		return p.remember(p.reference(p.arguments))
	case p.take("N"):
		name, _ := p.nestedName(false)
		return Type{Kind: Named, Name: name}
	}
	return p.namedType()
}

// qualifiedType reads an address space and const, volatile or restrict, which together are one substitution.
func (p *parser) qualifiedType() Type {
	space := uint64(0)
	if p.take("U") {
		digits, ok := strings.CutPrefix(p.sourceName(), "AS")
		var err error
		if space, err = strconv.ParseUint(digits, 10, 8); !ok || err != nil {
			return p.fail()
		}
	}
	p.rest = strings.TrimLeft(p.rest, "rVK")
	t := p.parseType()
	t.qualified = uint8(space)
	return t
}

func (p *parser) namedType() (t Type) {
	if !p.take("St") && p.take("S") {
		t = p.reference(p.substitutions)
	} else {
		t = p.remember(Type{Kind: Named, Name: p.sourceName()})
	}
	if p.take("I") {
		p.templateArguments()
		p.remember(t)
	}
	return t
}
