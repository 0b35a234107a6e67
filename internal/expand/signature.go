package expand

import (
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// A signature spells the types of an intrinsic: a letter for each parameter, then
// ">" and a letter for the result, or one for each member of a struct result, or none
// for void. A "|" separates the forms that different versions of LLVM use.
//
// A capital stands for one type wherever it occurs, and the first to occur is the subject.
//
//	I J  integer or vector of them    b  i1, as many as the subject has lanes
//	F G  float or vector of them      e  the subject's element
//	P    pointer or vector of them    n  any integer
//	V    vector                       k  an integer constant
//	W    vector of the subject's e    c  i1
//	T    anything but void            p  any pointer
//	                                  m  metadata
//
// I, J, F, G, P and V have as many lanes as the subject.
type signature string

// anySignature accepts every type. It serves what is dropped unseen, or checked when it is lowered.
const anySignature signature = "*"

// noSignature accepts no type: nothing returns metadata.
const noSignature signature = ">m"

func (s signature) accepts(m *ir.Module, result ir.Type, params []ir.Type) bool {
	if s == anySignature {
		return true
	}
	for form := range strings.SplitSeq(string(s), "|") {
		paramLetters, resultLetters, _ := strings.Cut(form, ">")
		results := []ir.Type{result}
		if len(resultLetters) != 1 && (result == ir.Void || m.Kind(result) == ir.StructKind && resultLetters != "") {
			results = m.Info(result).Fields
		}
		if b := (binding{Module: m}); b.matchAll(paramLetters, params) && b.matchAll(resultLetters, results) {
			return true
		}
	}
	return false
}

// variableImmediate returns the index of an argument that must be a constant and is not, or -1.
func (s signature) variableImmediate(m *ir.Module, args []ir.Value) int {
	for form := range strings.SplitSeq(string(s), "|") {
		if strings.IndexByte(form, '>') != len(args) {
			continue
		}
		for i, arg := range args {
			if form[i] == 'k' && m.ConstKind(arg) != ir.ConstInt {
				return i
			}
		}
	}
	return -1
}

// A binding holds the types that the capitals of a signature stand for.
type binding struct {
	*ir.Module
	subject  ir.Type
	capitals ['Z' - 'A']ir.Type
}

func (b *binding) matchAll(letters string, types []ir.Type) bool {
	if len(letters) != len(types) {
		return false
	}
	for i, t := range types {
		if !b.match(letters[i], t) {
			return false
		}
	}
	return true
}

func (b *binding) match(letter byte, t ir.Type) bool {
	if letter <= 'Z' {
		if bound := b.capitals[letter-'A']; bound != 0 {
			return t == bound
		}
		if b.capitals[letter-'A'] = t; b.subject == 0 {
			b.subject = t
		}
	}
	scalar, sameLanes := b.Scalar(t), b.Lanes(t) == b.Lanes(b.subject)
	switch letter {
	case 'I', 'J':
		return sameLanes && b.Kind(scalar) == ir.IntKind
	case 'F', 'G':
		return sameLanes && b.Kind(scalar) == ir.FloatKind
	case 'P':
		return sameLanes && b.Kind(scalar) == ir.PointerKind
	case 'V':
		return sameLanes && scalar != t
	case 'W':
		return scalar != t && scalar == b.Scalar(b.subject)
	case 'T':
		return b.Info(t).Traits&ir.Unsized == 0
	case 'b':
		return sameLanes && scalar == ir.I1
	case 'e':
		return t == b.Scalar(b.subject)
	case 'n', 'k':
		return b.Kind(t) == ir.IntKind
	case 'c':
		return t == ir.I1
	case 'p':
		return b.Kind(t) == ir.PointerKind
	}
	return t == ir.Metadata
}
