package isel

import (
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// This file selects the floats that SPIR-V can only store and convert: bfloat and those of eight bits.

// bfloatOperation computes in float, which has over twice the precision, so rounding twice does no harm.
// It returns zero for an instruction that takes a bfloat as it is.
func (s *selector) bfloatOperation(inst *ir.Inst, args []ir.Value) spirv.ID {
	if !inst.Op.IsFloatBinary() && inst.Op != ir.OpFCmp && inst.Op != ir.OpFNeg || s.m.Scalar(s.f.TypeOf(args[0])) != ir.BFloat {
		return 0
	}
	t := s.f.TypeOf(args[0])
	if inst.Op == ir.OpFNeg {
		bits := s.m.Like(t, ir.I16)
		flipped := s.op(spirv.OpBitwiseXor, s.typ(bits), s.op(spirv.OpBitcast, s.typ(bits), s.value(args[0])), s.number(bits, 0x8000))
		return s.op(spirv.OpBitcast, s.typ(t), flipped)
	}
	wide := *inst
	wide.Type = s.m.Like(t, ir.Float)
	x, y := s.op(spirv.OpFConvert, s.typ(wide.Type), s.value(args[0])), s.op(spirv.OpFConvert, s.typ(wide.Type), s.value(args[1]))
	if inst.Op == ir.OpFCmp {
		return s.compareFloats(inst, x, y)
	}
	return s.op(spirv.OpFConvert, s.typ(t), s.binary(&wide, x, y))
}

func lowerBFloatDot(s *selector, c builtinCall) spirv.ID {
	if s.m.Lanes(c.generic) == 0 {
		s.failCall(c, "it takes vectors")
	}
	s.capability(spirv.CapabilityBFloat16DotProductKHR)
	return s.op(spirv.OpDot, s.typ(c.result), s.value(c.args[0]), s.value(c.args[1]))
}

// A numberFormat is one side of a conversion. Where LLVM has no type for it, its values are carried in integers.
type numberFormat struct {
	name     string
	bits     int
	encoding spirv.FPEncoding // of a float of eight bits
}

var numberFormats = [...]numberFormat{
	{"E4M3", 8, spirv.FPEncodingFloat8E4M3EXT}, {"E5M2", 8, spirv.FPEncodingFloat8E5M2EXT}, {"FP16", 16, 0}, {"BF16", 16, 0}, {"Int4", 4, 0},
}

// A formatConversion is what a name such as __builtin_spirv_ClampConvertFP16ToE4M3INTEL asks for.
type formatConversion struct {
	from, to numberFormat
	clamp    bool
}

func narrowFloatBuiltins(name string) []builtin {
	if name == "dot" {
		return []builtin{{shape: "sHH", lower: lowerBFloatDot}}
	}
	name, ok := strings.CutPrefix(name, "__builtin_spirv_")
	if !ok {
		return nil
	}
	var c formatConversion
	name, c.clamp = strings.CutPrefix(strings.TrimSuffix(strings.TrimSuffix(name, "EXT"), "INTEL"), "Clamp")
	for _, c.from = range numberFormats {
		for _, c.to = range numberFormats {
			if name == "Convert"+c.from.name+"To"+c.to.name && c.from != c.to && (!c.clamp || c.to.bits == 8) {
				return []builtin{{shape: anyShape, lower: c.lower}}
			}
		}
	}
	return nil
}

func (f formatConversion) lower(s *selector, c builtinCall) spirv.ID {
	if len(c.args) != 1 {
		s.failCall(c, "it takes one argument")
	}
	given := s.f.TypeOf(c.args[0])
	from, lanes := s.formatType(c, f.from, given)
	to, resultLanes := s.formatType(c, f.to, c.result)
	if lanes != resultLanes || !s.sameMatrixShape(given, c.result) {
		s.failCall(c, "its argument and its result must hold as many numbers")
	}
	op := spirv.OpFConvert
	switch {
	case f.from.bits == 4:
		op = spirv.OpConvertSToF
	case f.to.bits == 4:
		op = spirv.OpConvertFToS
	}
	id := s.op(op, to, s.reinterpret(s.value(c.args[0]), s.typ(given), from))
	if f.clamp {
		s.decorate(id, spirv.DecorationSaturatedToLargestFloat8NormalConversionEXT)
	}
	return s.reinterpret(id, to, s.typ(c.result))
}

// formatType returns the type that has the bits of carrier as numbers of the format, and how many a scalar or a vector holds.
func (s *selector) formatType(c builtinCall, format numberFormat, carrier ir.Type) (typ spirv.ID, lanes int) {
	numbers := s.componentsOf(carrier)
	if kind := s.m.Kind(s.m.Scalar(numbers)); kind == ir.FloatKind || kind == ir.IntKind && s.m.Scalar(numbers) != ir.I1 {
		lanes = int(s.m.BitsOf(numbers)) / format.bits
	}
	if lanes == 0 || uint64(lanes*format.bits) != uint64(s.m.BitsOf(numbers)) || lanes > 1 && numbers != carrier {
		s.failCall(c, s.m.TypeString(carrier)+" does not hold numbers of the format "+format.name)
	}
	inMatrix := spirv.CapabilityCooperativeMatrixKHR
	switch format.name {
	case "FP16":
		typ = s.typ(ir.Half)
	case "BF16":
		typ, inMatrix = s.typ(ir.BFloat), spirv.CapabilityBFloat16CooperativeMatrixKHR
	case "Int4":
		typ, inMatrix = s.typ(s.m.IntType(4)), spirv.CapabilityInt4CooperativeMatrixINTEL
	default:
		typ, inMatrix = s.dedup.Type(spirv.OpTypeFloat, 8, enum(s, format.encoding)), spirv.CapabilityFloat8CooperativeMatrixEXT
	}
	switch {
	case numbers != carrier:
		s.capability(inMatrix)
		return s.matrixType(typ, carrier), lanes
	case lanes > 1:
		return s.vectorType(typ, lanes), lanes
	}
	return typ, lanes
}
