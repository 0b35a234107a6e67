package isel

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/spirv/opencl"
)

// plainOps holds the operations that map one to one on integers and floats.
var plainOps = [ir.NumOpcodes]spirv.Op{
	ir.OpAdd: spirv.OpIAdd, ir.OpSub: spirv.OpISub, ir.OpMul: spirv.OpIMul,
	ir.OpUDiv: spirv.OpUDiv, ir.OpSDiv: spirv.OpSDiv, ir.OpURem: spirv.OpUMod, ir.OpSRem: spirv.OpSRem,
	ir.OpShl: spirv.OpShiftLeftLogical, ir.OpLShr: spirv.OpShiftRightLogical, ir.OpAShr: spirv.OpShiftRightArithmetic,
	ir.OpAnd: spirv.OpBitwiseAnd, ir.OpOr: spirv.OpBitwiseOr, ir.OpXor: spirv.OpBitwiseXor,
	ir.OpFAdd: spirv.OpFAdd, ir.OpFSub: spirv.OpFSub, ir.OpFMul: spirv.OpFMul, ir.OpFDiv: spirv.OpFDiv, ir.OpFRem: spirv.OpFRem,
	ir.OpTrunc: spirv.OpUConvert, ir.OpZExt: spirv.OpUConvert, ir.OpSExt: spirv.OpSConvert,
	ir.OpFPTrunc: spirv.OpFConvert, ir.OpFPExt: spirv.OpFConvert,
	ir.OpFPToUI: spirv.OpConvertFToU, ir.OpFPToSI: spirv.OpConvertFToS, ir.OpUIToFP: spirv.OpConvertUToF, ir.OpSIToFP: spirv.OpConvertSToF,
	ir.OpPtrToInt: spirv.OpConvertPtrToU, ir.OpPtrToAddr: spirv.OpConvertPtrToU, ir.OpIntToPtr: spirv.OpConvertUToPtr,
	ir.OpBitCast: spirv.OpBitcast,
}

// logicalOps holds those for i1, which is a bool to SPIR-V and not an integer.
var logicalOps = [ir.NumOpcodes]spirv.Op{ir.OpAnd: spirv.OpLogicalAnd, ir.OpOr: spirv.OpLogicalOr, ir.OpXor: spirv.OpLogicalNotEqual}

func (s *selector) binary(inst *ir.Inst, x, y spirv.ID) spirv.ID {
	if inst.Op == ir.OpFRem && !s.target.Vulkan && s.m.Scalar(inst.Type) != ir.BFloat {
		// OpFRem is undefined for a divisor of zero, where frem and fmod give NaN.
		return s.std(opencl.Fmod, s.typ(inst.Type), x, y)
	}
	op := plainOps[inst.Op]
	if logicalOps[inst.Op] != 0 && s.m.Scalar(inst.Type) == ir.I1 {
		op = logicalOps[inst.Op]
	}
	id := s.op(op, s.typ(inst.Type), x, y)
	if inst.Op.IsFloatBinary() {
		s.floatFlags(id, inst)
	} else if inst.Flags&(ir.NoSignedWrap|ir.NoUnsignedWrap) != 0 {
		s.wrapFlags(id, inst.Flags)
	}
	return id
}

// wrapFlags are only hints, so they never raise the module's version.
func (s *selector) wrapFlags(id spirv.ID, flags ir.Flags) {
	if s.target.MinVersion < spirv.Version1_4 {
		if !s.target.Allows(spirv.SPV_KHR_no_integer_wrap_decoration) {
			return
		}
		s.extension("nsw and nuw", spirv.SPV_KHR_no_integer_wrap_decoration)
	}
	if flags&ir.NoSignedWrap != 0 {
		s.decorate(id, spirv.DecorationNoSignedWrap)
	}
	if flags&ir.NoUnsignedWrap != 0 {
		s.decorate(id, spirv.DecorationNoUnsignedWrap)
	}
}

var fastMathModes = [...]struct {
	flags ir.Flags
	mode  spirv.FPFastMathMode
}{
	{ir.NoNaNs, spirv.FPFastMathModeNotNaN},
	{ir.NoInfs, spirv.FPFastMathModeNotInf},
	{ir.NoSignedZeros, spirv.FPFastMathModeNSZ},
	{ir.AllowReciprocal, spirv.FPFastMathModeAllowRecip},
	{ir.FastMath, spirv.FPFastMathModeFast},
}

func (s *selector) floatFlags(id spirv.ID, inst *ir.Inst) {
	// SPIR-V lets a driver fuse a multiplication and an addition unless told not to; LLVM is the other way round.
	if inst.Flags&ir.AllowContract == 0 && inst.Op <= ir.OpFMul {
		s.mustNotContract = true
	}
	if inst.Flags&ir.FastMath == 0 || s.target.Vulkan {
		return
	}
	var mode spirv.FPFastMathMode
	for _, row := range fastMathModes {
		if inst.Flags&row.flags == row.flags {
			mode |= row.mode
		}
	}
	if s.floatControls2 {
		mode = s.finerFastMath(mode, inst.Flags)
	}
	if mode != 0 {
		s.decorate(id, spirv.DecorationFPFastMathMode, enum(s, mode))
	}
}

var comparisons = [...]spirv.Op{
	ir.FloatOEQ: spirv.OpFOrdEqual, ir.FloatONE: spirv.OpFOrdNotEqual, ir.FloatORD: spirv.OpOrdered,
	ir.FloatOGT: spirv.OpFOrdGreaterThan, ir.FloatOGE: spirv.OpFOrdGreaterThanEqual,
	ir.FloatOLT: spirv.OpFOrdLessThan, ir.FloatOLE: spirv.OpFOrdLessThanEqual,
	ir.FloatUEQ: spirv.OpFUnordEqual, ir.FloatUNE: spirv.OpFUnordNotEqual, ir.FloatUNO: spirv.OpUnordered,
	ir.FloatUGT: spirv.OpFUnordGreaterThan, ir.FloatUGE: spirv.OpFUnordGreaterThanEqual,
	ir.FloatULT: spirv.OpFUnordLessThan, ir.FloatULE: spirv.OpFUnordLessThanEqual,
	ir.IntEQ: spirv.OpIEqual, ir.IntNE: spirv.OpINotEqual,
	ir.IntUGT: spirv.OpUGreaterThan, ir.IntUGE: spirv.OpUGreaterThanEqual, ir.IntULT: spirv.OpULessThan, ir.IntULE: spirv.OpULessThanEqual,
	ir.IntSGT: spirv.OpSGreaterThan, ir.IntSGE: spirv.OpSGreaterThanEqual, ir.IntSLT: spirv.OpSLessThan, ir.IntSLE: spirv.OpSLessThanEqual,
}

func (s *selector) compareInts(inst *ir.Inst, left, right ir.Value) spirv.ID {
	op, t := comparisons[inst.Pred()], s.f.TypeOf(left)
	switch {
	case s.m.Kind(t) == ir.PointerKind: // OpPtrEqual would need SPIR-V 1.4, and does not order
		return s.op(op, s.typ(inst.Type), s.pointerBits(left), s.pointerBits(right))
	case s.m.Scalar(t) == ir.I1 && op == spirv.OpIEqual:
		op = spirv.OpLogicalEqual
	case s.m.Scalar(t) == ir.I1:
		op = spirv.OpLogicalNotEqual
	}
	return s.op(op, s.typ(inst.Type), s.value(left), s.value(right))
}

func (s *selector) pointerBits(pointer ir.Value) spirv.ID {
	if s.m.ConstKind(pointer) == ir.ConstNull {
		return s.number(s.sizeType(), 0)
	}
	return s.op(spirv.OpConvertPtrToU, s.typ(s.sizeType()), s.value(pointer))
}

func (s *selector) compareFloats(inst *ir.Inst, x, y spirv.ID) spirv.ID {
	typ := s.typ(inst.Type)
	switch p := inst.Pred(); {
	case p == ir.FloatFalse || p == ir.FloatTrue:
		return s.number(inst.Type, uint64(p))
	case s.target.Vulkan && (p == ir.FloatORD || p == ir.FloatUNO): // their opcodes are for kernels only
		unordered := s.op(spirv.OpLogicalOr, typ, s.op(spirv.OpIsNan, typ, x), s.op(spirv.OpIsNan, typ, y))
		if p == ir.FloatORD {
			return s.op(spirv.OpLogicalNot, typ, unordered)
		}
		return unordered
	default:
		return s.op(comparisons[p], typ, x, y)
	}
}

func (s *selector) choose(v ir.Value, args []ir.Value) spirv.ID {
	// Before SPIR-V 1.4 the condition must have as many components as the result.
	condition := s.splat(args[0], s.m.Like(s.f.TypeOf(v), ir.I1))
	return s.op(spirv.OpSelect, s.typeOf(v), condition, s.valueWith(args[1], s.pointees[v]), s.valueWith(args[2], s.pointees[v]))
}

// splat returns v as a t, which is its own type or a vector of it.
func (s *selector) splat(v ir.Value, t ir.Type) spirv.ID {
	switch {
	case s.f.TypeOf(v) == t:
		return s.value(v)
	case v.IsConst():
		return s.constant(s.m.Splat(t, v))
	}
	return s.op(spirv.OpCompositeConstruct, s.typ(t), slices.Repeat([]spirv.ID{s.value(v)}, s.m.Lanes(t))...)
}

func (s *selector) freeze(v, x ir.Value) spirv.ID {
	if s.m.IsUndefined(x) { // each use of an OpUndef may see another value
		x = s.m.Zero(s.f.TypeOf(x))
	}
	return s.valueWith(x, s.pointees[v])
}
