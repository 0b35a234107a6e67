package isel

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// A grid is the shape of an inline matrix, or of a vector of floats as one column. It is zero for other types.
type grid struct {
	scalar        ir.Type
	rows, columns int
}

func (s *selector) gridOf(t ir.Type) grid {
	switch info := s.m.Info(t); {
	case s.isFloats(t) && s.m.Lanes(t) > 0:
		return grid{s.m.Scalar(t), s.m.Lanes(t), 1}
	case s.inlineOp(t) == spirv.OpTypeMatrix: // its operands were checked when it was declared
		column := s.plainType(info.Fields[0])
		return grid{s.m.Scalar(column), s.m.Lanes(column), int(s.inlineNumber(info.Fields[1]))}
	}
	return grid{}
}

func (g grid) isMatrix() bool   { return g.columns > 1 }
func (g grid) isVector() bool   { return g.columns == 1 }
func (g grid) isSquare() bool   { return g.isMatrix() && g.rows == g.columns }
func (g grid) transposed() grid { return grid{g.scalar, g.columns, g.rows} }

func (g grid) isProductOf(a, b grid) bool {
	return a.scalar == b.scalar && a.columns == b.rows && g == grid{a.scalar, a.rows, b.columns}
}

// fitsLinearAlgebra checks the instructions that only work on matrices. Known is false for any other.
func (s *selector) fitsLinearAlgebra(call *friendlyCall) (fits, known bool) {
	if len(call.types) == 0 {
		return false, false
	}
	last := call.types[len(call.types)-1]
	result, a, b := s.gridOf(call.result), s.gridOf(call.types[0]), s.gridOf(last)
	switch call.op {
	case spirv.OpTranspose:
		return a.isMatrix() && result == a.transposed(), true
	case spirv.OpMatrixTimesScalar:
		return a.isMatrix() && call.result == call.types[0] && last == a.scalar, true
	case spirv.OpVectorTimesMatrix:
		return a.isVector() && b.isMatrix() && result.isProductOf(b.transposed(), a), true
	case spirv.OpMatrixTimesVector:
		return a.isMatrix() && b.isVector() && result.isProductOf(a, b), true
	case spirv.OpMatrixTimesMatrix:
		return a.isMatrix() && b.isMatrix() && result.isProductOf(a, b), true
	case spirv.OpOuterProduct:
		return a.isVector() && b.isVector() && result.isProductOf(a, b.transposed()), true
	}
	return false, false
}

// withColumns returns the call with an array of columns, which follows the same rules, for a matrix that it builds or takes apart.
func (s *selector) withColumns(call *friendlyCall) *friendlyCall {
	columns := func(t ir.Type) ir.Type {
		if g := s.gridOf(t); g.isMatrix() {
			return s.m.ArrayType(uint64(g.columns), s.m.VectorType(g.rows, g.scalar))
		}
		return t
	}
	other := *call
	switch other.types = slices.Clone(call.types); {
	case call.op == spirv.OpCompositeConstruct:
		other.result = columns(call.result)
	case call.op == spirv.OpCompositeExtract:
		other.types[0] = columns(call.types[0])
	case call.op == spirv.OpCompositeInsert && call.result == call.types[1]:
		other.result, other.types[1] = columns(call.result), columns(call.result)
	}
	return &other
}
