// Package mangle reads the Itanium-mangled names that clang gives to overloaded
// functions. They hold what LLVM's types have lost: whether an integer is
// signed, what a pointer points to, and which kind of image a handle is.
//
// It reads the part of the scheme that built-in functions use, not all of C++, and [Symbol] writes it.
package mangle

import "strings"

// A Signature is what a mangled name says about a function.
type Signature struct {
	Name   string // without scopes and template arguments
	Scoped bool   // it is in a namespace or a class
	// Params lists the parameters up to the first that could not be read.
	Params   []Type
	Complete bool // all parameters were read
	Variadic bool
	Result   Type // known for templates only
}

// A Kind tells the families of C types apart.
type Kind uint8

// The kinds of type.
const (
	Unknown Kind = iota
	Void
	Bool
	Signed // plain char too, which is signed in OpenCL
	Unsigned
	Float
	BFloat
	Named // a struct, an enum, or an opaque type such as ocl_image2d_ro
	Function
)

// A Type is a scalar, a vector or a named type, behind any number of pointers.
type Type struct {
	Kind     Kind
	Bits     uint8
	Lanes    uint8 // zero for a scalar
	Pointers uint8 // references and blocks count as pointers
	// Space is the address space that the outermost pointer points into, and Inner that of the next.
	Space, Inner uint8
	Name         string // Named: without scopes

	qualified uint8 // the address space that a pointer to this type would have
}

// Param returns parameter i, which is of kind Unknown if there is none.
func (s *Signature) Param(i int) Type {
	if i < 0 || i >= len(s.Params) {
		return Type{}
	}
	return s.Params[i]
}

// Name returns the name of a function that is in no scope, which is all of symbol if that is not mangled.
// It returns "" for any other function.
func Name(symbol string) string {
	rest, mangled := strings.CutPrefix(symbol, "_Z")
	if !mangled {
		return symbol
	}
	p := parser{rest: rest}
	return p.sourceName()
}

// Parse reads a mangled function name. It returns false if not even the name can be read.
func Parse(symbol string) (Signature, bool) {
	rest, mangled := strings.CutPrefix(symbol, "_Z")
	if !mangled {
		return Signature{}, false
	}
	p := parser{rest: rest}
	var s Signature
	templated := false
	if s.Scoped = p.take("N"); s.Scoped {
		s.Name, templated = p.nestedName(true)
	} else {
		p.take("L")
		s.Name = p.sourceName()
		if templated = s.Name != "" && p.take("I"); templated {
			p.remember(Type{})
			p.arguments = p.templateArguments()
		}
	}
	if s.Name == "" {
		return Signature{}, false
	}
	if templated {
		s.Result = p.parseType()
	}
	p.parameters(&s)
	return s, true
}

func (p *parser) parameters(s *Signature) {
	// A dot starts a suffix that tells clones apart.
	for !p.failed && p.rest != "" && p.rest[0] != '.' {
		if p.take("z") {
			s.Variadic = true
		} else if t := p.parseType(); !p.failed && (t.Kind != Void || t.Pointers > 0) {
			s.Params = append(s.Params, t)
		}
	}
	s.Complete = !p.failed
}
