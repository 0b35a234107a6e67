package isel

import (
	"strings"

	"github.com/llc-spirv/llcspirv/internal/mangle"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/spirv/opencl"
)

// khrBuiltins holds cl_khr_extended_bit_ops, cl_khr_kernel_clock and cl_khr_integer_dot_product.
var khrBuiltins = [...]builtin{
	{"bitfield_insert", "GGGnn", asOp, spirv.Word(spirv.OpBitFieldInsert), 0},
	{"bitfield_extract_signed", "GGnn", asOp, spirv.Word(spirv.OpBitFieldSExtract), 0},
	{"bitfield_extract_unsigned", "GGnn", asOp, spirv.Word(spirv.OpBitFieldUExtract), 0},
	{"bit_reverse", "GG", asOp, spirv.Word(spirv.OpBitReverse), 0},
	{"clock_read_device", "G", lowerClock, spirv.Word(ir.ScopeDevice), 0},
	{"clock_read_work_group", "G", lowerClock, spirv.Word(ir.ScopeWorkgroup), 0},
	{"clock_read_sub_group", "G", lowerClock, spirv.Word(ir.ScopeSubgroup), 0},
	{"clock_read_hilo_device", "G", lowerClock, spirv.Word(ir.ScopeDevice), 0},
	{"clock_read_hilo_work_group", "G", lowerClock, spirv.Word(ir.ScopeWorkgroup), 0},
	{"clock_read_hilo_sub_group", "G", lowerClock, spirv.Word(ir.ScopeSubgroup), 0},
	{"dot", "nGG", lowerIntegerDot, 0, 0},
	{"dot_acc_sat", "nGGn", lowerIntegerDot, 0, 0},
	{"dot_4x8packed_ss_int", "nnn", lowerIntegerDot, 0, 0},
	{"dot_4x8packed_su_int", "nnn", lowerIntegerDot, 0, 0},
	{"dot_4x8packed_us_int", "nnn", lowerIntegerDot, 0, 0},
	{"dot_4x8packed_uu_uint", "nnn", lowerIntegerDot, 0, 0},
	{"dot_acc_sat_4x8packed_ss_int", "nnnn", lowerIntegerDot, 0, 0},
	{"dot_acc_sat_4x8packed_su_int", "nnnn", lowerIntegerDot, 0, 0},
	{"dot_acc_sat_4x8packed_us_int", "nnnn", lowerIntegerDot, 0, 0},
	{"dot_acc_sat_4x8packed_uu_uint", "nnnn", lowerIntegerDot, 0, 0},
}

func lowerClock(s *selector, c builtinCall) spirv.ID {
	if c.result != ir.I64 && c.result != s.m.VectorType(2, ir.I32) {
		s.failCall(c, "it returns a ulong or a uint2")
	}
	return s.op(spirv.OpReadClockKHR, s.typ(c.result), s.scope(ir.Scope(c.code)))
}

// An integerDot is a dot product of two vectors of four bytes. If one is signed, it is the first.
type integerDot struct {
	x, y        spirv.ID
	unsigned    int // how many of them are
	packed      bool
	accumulator spirv.ID // zero if there is none
}

func lowerIntegerDot(s *selector, c builtinCall) spirv.ID {
	d := integerDot{x: s.value(c.args[0]), y: s.value(c.args[1])}
	_, signs, packed := strings.Cut(c.name, "packed_")
	if d.packed = packed; !packed && c.generic != s.m.VectorType(4, ir.I8) {
		s.failCall(c, "it takes vectors of four bytes")
	}
	for i := range 2 {
		if packed && signs[i] == 'u' || !packed && c.mangled.Param(i).Kind == mangle.Unsigned {
			if d.unsigned++; i == 0 {
				d.x, d.y = d.y, d.x
			}
		}
	}
	if len(c.args) == 3 {
		d.accumulator = s.value(c.args[2])
	}
	if s.target.Allows(spirv.SPV_KHR_integer_dot_product) || s.target.MinVersion >= spirv.Version1_6 {
		return d.instruction(s)
	}
	return d.expansion(s)
}

func (d integerDot) instruction(s *selector) spirv.ID {
	op, operands := [...]spirv.Op{spirv.OpSDot, spirv.OpSUDot, spirv.OpUDot}[d.unsigned], []spirv.Word{d.x, d.y}
	if d.accumulator != 0 {
		op, operands = [...]spirv.Op{spirv.OpSDotAccSat, spirv.OpSUDotAccSat, spirv.OpUDotAccSat}[d.unsigned], append(operands, d.accumulator)
	}
	input := spirv.CapabilityDotProductInput4x8Bit
	if d.packed {
		input, operands = spirv.CapabilityDotProductInput4x8BitPacked, append(operands, spirv.Word(spirv.PackedVectorFormatPackedVectorFormat4x8Bit))
	}
	s.capability(input)
	return s.op(op, s.typ(ir.I32), operands...)
}

// expansion needs no extension. The sum of four products of bytes cannot overflow.
func (d integerDot) expansion(s *selector) spirv.ID {
	word, words := s.typ(ir.I32), s.typ(s.m.VectorType(4, ir.I32))
	widen := func(x spirv.ID, unsigned bool) spirv.ID {
		if d.packed {
			x = s.op(spirv.OpBitcast, s.typ(s.m.VectorType(4, ir.I8)), x)
		}
		return s.op(bySign(unsigned, spirv.OpUConvert, spirv.OpSConvert), words, x)
	}
	sum := s.sumLanes(s.op(spirv.OpIMul, words, widen(d.x, d.unsigned == 2), widen(d.y, d.unsigned > 0)), 4)
	if d.accumulator == 0 {
		return sum
	}
	return s.std(bySign(d.unsigned == 2, opencl.UAddSat, opencl.SAddSat), word, sum, d.accumulator)
}

// sumLanes adds up a vector of i32.
func (s *selector) sumLanes(vector spirv.ID, lanes uint32) spirv.ID {
	word := s.typ(ir.I32)
	sum := s.op(spirv.OpCompositeExtract, word, vector, 0)
	for lane := uint32(1); lane < lanes; lane++ {
		sum = s.op(spirv.OpIAdd, word, sum, s.op(spirv.OpCompositeExtract, word, vector, lane))
	}
	return sum
}
