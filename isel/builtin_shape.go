package isel

import (
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// A shape spells the types of a built-in: a letter for the result, then one for each parameter.
//
//	F  the generic type, of floats     G  the generic type, of integers    T  the generic type, of either
//	t  that or its scalar, then splat  s  its scalar
//	I  i32 with its lanes              i  that or one i32, then splat
//	U  integers of its width and lanes W  the same, twice as wide
//	P  a pointer to it                 Q  a pointer to I
//	N  any integers or floats          L  any integer or bool              z  size_t, of either width
//	n  i32                             f  float                            v  void
//	p  any pointer                     g  the same, then made generic      B  a ballot, uint4
//	A  as T, or of bools               b  bools with its lanes             c  one bool
//	k  any integers with its lanes     r  any floats with its lanes        2  a struct of two of it
//	m  an image                        H  the generic type, of bfloats     Z  any integer
//	V  as F, of at most four lanes     C  as F, of three or four           M  as G, of 32 bits
//	.  any further arguments
//
// The letters of [opaqueLetters] stand for OpenCL's other opaque types.
type shape string

// anyShape leaves all checks to the lowering.
const anyShape shape = "*"

var opaqueLetters = [...]struct {
	letter byte
	name   string
}{
	{'S', "spirv.Sampler"}, {'E', "spirv.Event"}, {'D', "spirv.DeviceEvent"}, {'q', "spirv.Queue"},
	{'X', "spirv.Pipe"}, {'R', "spirv.ReserveId"}, {'Y', "spirv.PipeStorage"}, {'K', "spirv.NamedBarrier"},
}

func (h shape) param(i int) byte { return h[min(1+i, len(h)-1)] }

// match reports whether a function type has the shape. The generic type is that of parameter param, or of the result if that is -1.
func (s *selector) match(h shape, signature *ir.TypeInfo) (generic ir.Type, param int, ok bool) {
	if h == anyShape {
		return signature.Elem, -1, true
	}
	letters, variadic := strings.CutSuffix(string(h[1:]), ".")
	if len(letters) != len(signature.Fields) || variadic != signature.Variadic {
		return 0, 0, false
	}
	generic = signature.Elem
	if param = strings.IndexAny(letters, "FGTAHVCM"); param >= 0 {
		generic = signature.Fields[param]
	}
	for i, t := range signature.Fields {
		if !s.fits(letters[i], t, generic) {
			return 0, 0, false
		}
	}
	return generic, param, s.fits(h[0], signature.Elem, generic)
}

func (s *selector) fits(letter byte, t, generic ir.Type) bool {
	m := s.m
	width := int(m.Info(m.Scalar(generic)).Bits)
	switch letter {
	case 'F':
		return t == generic && s.isFloats(t)
	case 'G':
		return t == generic && s.isInts(t)
	case 'T':
		return t == generic && (s.isFloats(t) || s.isInts(t))
	case 'A':
		return t == generic && (s.isFloats(t) || s.isInts(t) || m.Scalar(t) == ir.I1)
	case 'V':
		return s.fits('F', t, generic) && m.Lanes(t) <= 4
	case 'C':
		return s.fits('V', t, generic) && m.Lanes(t) >= 3
	case 'M':
		return t == generic && m.Scalar(t) == ir.I32
	case 'H':
		return t == generic && m.Scalar(t) == ir.BFloat
	case 'Z':
		return ir.I8 <= t && t <= ir.I64
	case 'b':
		return t == m.Like(generic, ir.I1)
	case 'c':
		return t == ir.I1
	case 'N':
		return s.isFloats(t) || s.isInts(t)
	case 't':
		return t == generic || t == m.Scalar(generic)
	case 's':
		return t == m.Scalar(generic)
	case 'I':
		return t == m.Like(generic, ir.I32)
	case 'i':
		return t == ir.I32 || t == m.Like(generic, ir.I32)
	case 'U':
		return s.isInts(t) && t == m.Like(generic, m.IntType(width))
	case 'W':
		return s.isInts(t) && t == m.Like(generic, m.IntType(2*width))
	case 'k':
		return s.isInts(t) && m.Lanes(t) == m.Lanes(generic)
	case 'r':
		return s.isFloats(t) && m.Lanes(t) == m.Lanes(generic)
	case '2':
		return m.Kind(t) == ir.StructKind && slices.Equal(m.Info(t).Fields, []ir.Type{generic, generic})
	case 'L':
		return ir.I1 <= t && t <= ir.I64
	case 'z':
		return t == ir.I32 || t == ir.I64
	case 'n':
		return t == ir.I32
	case 'f':
		return t == ir.Float
	case 'v':
		return t == ir.Void
	case 'B':
		return t == m.VectorType(4, ir.I32)
	case 'p', 'g', 'P', 'Q':
		return m.Kind(t) == ir.PointerKind
	case 'm':
		_, ok := s.imageOf(t)
		return ok
	}
	for _, opaque := range opaqueLetters {
		if opaque.letter == letter {
			return s.isTarget(t, opaque.name)
		}
	}
	return false
}

// isFloats reports whether t is a float of OpenCL C's, or a vector of them.
func (s *selector) isFloats(t ir.Type) bool {
	scalar := s.m.Scalar(t)
	return scalar == ir.Half || scalar == ir.Float || scalar == ir.Double
}

// isInts reports whether t is an integer of OpenCL C's, or a vector of them.
func (s *selector) isInts(t ir.Type) bool {
	scalar := s.m.Scalar(t)
	return ir.I8 <= scalar && scalar <= ir.I64
}
