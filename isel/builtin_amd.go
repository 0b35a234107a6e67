package isel

import (
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/spirv/opencl"
)

// amdBuiltins holds cl_amd_media_ops and cl_amd_media_ops2. SPIR-V has no instructions for them, so they are spelled out.
var amdBuiltins = [...]builtin{
	{"amd_min3", "FFFF", lowerOfThree, spirv.Word(opencl.Fmin), 0},
	{"amd_max3", "FFFF", lowerOfThree, spirv.Word(opencl.Fmax), 0},
	{"amd_min3", "GGGG", lowerOfThree, spirv.Word(opencl.SMin), spirv.Word(opencl.UMin)},
	{"amd_max3", "GGGG", lowerOfThree, spirv.Word(opencl.SMax), spirv.Word(opencl.UMax)},
	{"amd_median3", "TTTT", lowerMedian, 0, 0},
	{"amd_bitalign", "GIII", lowerAlign, 0, 0},
	{"amd_bytealign", "GIII", lowerAlign, 3, 0},
	{"amd_bfm", "GII", lowerFieldMask, 0, 0},
	{"amd_bfe", "IGII", lowerFieldExtract, 0, 0},
	{"amd_lerp", "GIII", lowerLerp, 0, 0},
	{"amd_sad", "GIII", lowerSAD, 8, 0},
	{"amd_msad", "GIII", lowerSAD, 8, 0},
	{"amd_sadhi", "GIII", lowerSAD, 8, 0},
	{"amd_sadw", "GIII", lowerSAD, 16, 0},
	{"amd_sadd", "GIII", lowerSAD, 32, 0},
	{"amd_sad4", "nBBn", lowerSAD4, 0, 0},
	{"amd_qsad", "GGIG", lowerQuadSAD, 0, 0},
	{"amd_mqsad", "GGIG", lowerQuadSAD, 0, 0},
	{"amd_pack", "nF", lowerPack, 0, 0},
	{"amd_unpack0", "FI", lowerUnpack, 0, 0},
	{"amd_unpack1", "FI", lowerUnpack, 8, 0},
	{"amd_unpack2", "FI", lowerUnpack, 16, 0},
	{"amd_unpack3", "FI", lowerUnpack, 24, 0},
}

// A calculator appends arithmetic on one integer type.
type calculator struct {
	*selector
	t ir.Type
}

func (k calculator) n(bits uint64) spirv.ID { return k.number(k.t, bits) }
func (k calculator) apply(op ir.Opcode, x, y spirv.ID) spirv.ID {
	return k.op(plainOps[op], k.typ(k.t), x, y)
}
func (k calculator) with(op ir.Opcode, x spirv.ID, n uint64) spirv.ID { return k.apply(op, x, k.n(n)) }

func (k calculator) field(x spirv.ID, offset, width uint64) spirv.ID {
	return k.with(ir.OpAnd, k.with(ir.OpLShr, x, offset), 1<<width-1)
}

// ifZero returns then where x is zero, and otherwise elsewhere.
func (k calculator) ifZero(x, then, otherwise spirv.ID) spirv.ID {
	return k.op(spirv.OpSelect, k.typ(k.t), k.toBool(x, k.t), otherwise, then)
}

// sad sums the absolute differences of the fields of two words. Masked, it leaves out those that are zero in y.
func (k calculator) sad(x, y spirv.ID, width uint64, masked bool) spirv.ID {
	sum := k.n(0)
	for offset := uint64(0); offset < 32; offset += width {
		reference := k.field(y, offset, width)
		difference := k.std(opencl.UAbsDiff, k.typ(k.t), k.field(x, offset, width), reference)
		if masked {
			difference = k.ifZero(reference, reference, difference)
		}
		sum = k.apply(ir.OpAdd, sum, difference)
	}
	return sum
}

// words returns a calculator for a built-in whose result is a uint or a vector of them, and its arguments.
func (s *selector) words(c builtinCall) (calculator, []spirv.ID) {
	if s.m.Scalar(c.generic) != ir.I32 {
		s.failCall(c, "it works on 32-bit integers")
	}
	return calculator{s, c.result}, s.arguments(nil, c)
}

func lowerOfThree(s *selector, c builtinCall) spirv.ID {
	inst, typ, args := opencl.Inst(c.code), s.typ(c.result), s.arguments(nil, c)
	return s.std(inst, typ, s.std(inst, typ, args[0], args[1]), args[2])
}

func lowerMedian(s *selector, c builtinCall) spirv.ID {
	least, greatest := bySign(c.unsigned, opencl.UMin, opencl.SMin), bySign(c.unsigned, opencl.UMax, opencl.SMax)
	if s.isFloats(c.generic) {
		least, greatest = opencl.Fmin, opencl.Fmax
	}
	typ, args := s.typ(c.result), s.arguments(nil, c)
	return s.std(greatest, typ, s.std(least, typ, args[0], args[1]), s.std(least, typ, s.std(greatest, typ, args[0], args[1]), args[2]))
}

// lowerAlign shifts two words right as one. The code is the logarithm of the unit, in bits.
func lowerAlign(s *selector, c builtinCall) spirv.ID {
	k, args := s.words(c)
	shift := k.with(ir.OpAnd, k.with(ir.OpShl, args[2], uint64(c.code)), 31)
	high := k.apply(ir.OpShl, k.with(ir.OpShl, args[0], 1), k.with(ir.OpXor, shift, 31))
	return k.apply(ir.OpOr, high, k.apply(ir.OpLShr, args[1], shift))
}

func lowerFieldMask(s *selector, c builtinCall) spirv.ID {
	k, args := s.words(c)
	ones := k.with(ir.OpSub, k.apply(ir.OpShl, k.n(1), k.with(ir.OpAnd, args[0], 31)), 1)
	return k.apply(ir.OpShl, ones, k.with(ir.OpAnd, args[1], 31))
}

func lowerFieldExtract(s *selector, c builtinCall) spirv.ID {
	k, args := s.words(c)
	right, width := bySign(c.unsigned, ir.OpLShr, ir.OpAShr), k.with(ir.OpAnd, args[2], 31)
	spare := k.with(ir.OpAnd, k.apply(ir.OpSub, k.n(32), width), 31)
	moved := k.apply(right, args[0], k.with(ir.OpAnd, args[1], 31))
	return k.ifZero(width, width, k.apply(right, k.apply(ir.OpShl, moved, spare), spare))
}

// lowerLerp averages each byte, and rounds up where the third argument's byte is odd.
func lowerLerp(s *selector, c builtinCall) spirv.ID {
	k, args := s.words(c)
	differ := k.apply(ir.OpXor, args[0], args[1])
	mean := k.apply(ir.OpAdd, k.apply(ir.OpAnd, args[0], args[1]), k.with(ir.OpAnd, k.with(ir.OpLShr, differ, 1), 0x7f7f7f7f))
	return k.apply(ir.OpAdd, mean, k.with(ir.OpAnd, k.apply(ir.OpAnd, differ, args[2]), 0x01010101))
}

func lowerSAD(s *selector, c builtinCall) spirv.ID {
	k, args := s.words(c)
	sum := k.sad(args[0], args[1], uint64(c.code), c.name == "amd_msad")
	if c.name == "amd_sadhi" {
		sum = k.with(ir.OpShl, sum, 16)
	}
	return k.apply(ir.OpAdd, sum, args[2])
}

func lowerSAD4(s *selector, c builtinCall) spirv.ID {
	k, args := s.words(c)
	sums := calculator{s, s.f.TypeOf(c.args[0])}.sad(args[0], args[1], 8, false)
	return k.apply(ir.OpAdd, s.sumLanes(sums, 4), args[2])
}

// lowerQuadSAD compares a word with four windows, a byte apart, and accumulates in 16 bits for each.
func lowerQuadSAD(s *selector, c builtinCall) spirv.ID {
	if s.m.Scalar(c.generic) != ir.I64 {
		s.failCall(c, "it works on 64-bit integers")
	}
	k, args := calculator{s, c.result}, s.arguments(nil, c)
	reference, result := s.op(spirv.OpUConvert, s.typ(k.t), args[1]), k.n(0)
	for i := range uint64(4) {
		sum := k.sad(k.with(ir.OpLShr, args[0], 8*i), reference, 8, c.name == "amd_mqsad")
		sum = k.field(k.apply(ir.OpAdd, sum, k.with(ir.OpLShr, args[2], 16*i)), 0, 16)
		result = k.apply(ir.OpOr, result, k.with(ir.OpShl, sum, 16*i))
	}
	return result
}

func lowerPack(s *selector, c builtinCall) spirv.ID {
	if s.m.Lanes(c.generic) != 4 {
		s.failCall(c, "it takes a float4")
	}
	words := s.op(spirv.OpConvertFToU, s.typ(s.m.VectorType(4, ir.I32)), s.value(c.args[0]))
	return s.op(spirv.OpBitcast, s.typ(ir.I32), s.op(spirv.OpUConvert, s.typ(s.m.VectorType(4, ir.I8)), words))
}

func lowerUnpack(s *selector, c builtinCall) spirv.ID {
	return s.op(spirv.OpConvertUToF, s.typ(c.result), calculator{s, s.f.TypeOf(c.args[0])}.field(s.value(c.args[0]), uint64(c.code), 8))
}
