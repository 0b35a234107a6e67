package isel

import (
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/spirv/opencl"
)

var relationalBuiltins = [...]builtin{
	{"isequal", "NFF", lowerTest, spirv.Word(spirv.OpFOrdEqual), 0},
	{"isnotequal", "NFF", lowerTest, spirv.Word(spirv.OpFUnordNotEqual), 0},
	{"isgreater", "NFF", lowerTest, spirv.Word(spirv.OpFOrdGreaterThan), 0},
	{"isgreaterequal", "NFF", lowerTest, spirv.Word(spirv.OpFOrdGreaterThanEqual), 0},
	{"isless", "NFF", lowerTest, spirv.Word(spirv.OpFOrdLessThan), 0},
	{"islessequal", "NFF", lowerTest, spirv.Word(spirv.OpFOrdLessThanEqual), 0},
	{"islessgreater", "NFF", lowerTest, spirv.Word(spirv.OpFOrdNotEqual), 0},
	{"isordered", "NFF", lowerTest, spirv.Word(spirv.OpOrdered), 0},
	{"isunordered", "NFF", lowerTest, spirv.Word(spirv.OpUnordered), 0},
	{"isfinite", "NF", lowerTest, spirv.Word(spirv.OpIsFinite), 0},
	{"isinf", "NF", lowerTest, spirv.Word(spirv.OpIsInf), 0},
	{"isnan", "NF", lowerTest, spirv.Word(spirv.OpIsNan), 0},
	{"isnormal", "NF", lowerTest, spirv.Word(spirv.OpIsNormal), 0},
	{"signbit", "NF", lowerTest, spirv.Word(spirv.OpSignBitSet), 0},
	{"any", "LG", lowerAnyAll, spirv.Word(spirv.OpAny), 0},
	{"all", "LG", lowerAnyAll, spirv.Word(spirv.OpAll), 0},
}

var selectionBuiltins = [...]builtin{
	{"bitselect", "TTTT", asStd, spirv.Word(opencl.Bitselect), 0},
	{"select", "TTTU", asStd, spirv.Word(opencl.Select), 0},
}

// lowerTest gives 1 for true in a scalar, and -1 in a vector.
func lowerTest(s *selector, c builtinCall) spirv.ID {
	if !s.isInts(c.result) || s.m.Lanes(c.result) != s.m.Lanes(c.generic) {
		s.failCall(c, "it returns an integer for each element of its arguments")
	}
	extend := ir.OpZExt
	if s.m.Lanes(c.result) > 0 {
		extend = ir.OpSExt
	}
	return s.fromBool(extend, s.op(spirv.Op(c.code), s.typ(s.m.Like(c.generic, ir.I1)), s.arguments(nil, c)...), c.result)
}

// lowerAnyAll looks at the top bit of each element.
func lowerAnyAll(s *selector, c builtinCall) spirv.ID {
	negative := s.op(spirv.OpSLessThan, s.typ(s.m.Like(c.generic, ir.I1)), s.value(c.args[0]), s.number(c.generic, 0))
	if s.m.Lanes(c.generic) > 0 {
		negative = s.op(spirv.Op(c.code), s.typ(ir.I1), negative)
	}
	return s.boolAs(negative, c.result)
}
