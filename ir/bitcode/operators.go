package bitcode

import "github.com/llc-spirv/llcspirv/ir"

// These tables are indexed by the codes in bitcode.
var (
	castOps = [...]ir.Opcode{
		ir.OpTrunc, ir.OpZExt, ir.OpSExt, ir.OpFPToUI, ir.OpFPToSI, ir.OpUIToFP, ir.OpSIToFP, ir.OpFPTrunc, ir.OpFPExt,
		ir.OpPtrToInt, ir.OpIntToPtr, ir.OpBitCast, ir.OpAddrSpaceCast, ir.OpPtrToAddr,
	}
	integerOps = [...]ir.Opcode{
		ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem, ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpAnd, ir.OpOr, ir.OpXor,
	}
	floatOps = [len(integerOps)]ir.Opcode{ir.OpFAdd, ir.OpFSub, ir.OpFMul, 4: ir.OpFDiv, 6: ir.OpFRem}
)

func castOp(code uint64) ir.Opcode {
	if code >= uint64(len(castOps)) {
		panic(unknown{"cast", code})
	}
	return castOps[code]
}

func unaryOp(code uint64) ir.Opcode {
	if code != 0 {
		panic(unknown{"unary operation", code})
	}
	return ir.OpFNeg
}

func (f *file) binaryOp(code uint64, t ir.Type) ir.Opcode {
	ops := &integerOps
	if f.m.Kind(f.m.Scalar(t)) == ir.FloatKind {
		ops = &floatOps
	}
	if code >= uint64(len(ops)) || ops[code] == 0 {
		panic(unknown{"binary operation", code})
	}
	return ops[code]
}

func comparison(code uint64) (ir.Opcode, ir.Predicate) {
	switch {
	case code <= uint64(ir.FloatTrue):
		return ir.OpFCmp, ir.Predicate(code)
	case uint64(ir.IntEQ) <= code && code <= uint64(ir.IntSLE):
		return ir.OpICmp, ir.Predicate(code)
	}
	panic(unknown{"predicate", code})
}

// flagIf returns flag if the given bit is set.
func flagIf(bits uint64, bit uint, flag ir.Flags) ir.Flags { return ir.Flags(bits>>bit&1) * flag }

func wrapFlags(bits uint64) ir.Flags {
	return flagIf(bits, 0, ir.NoUnsignedWrap) | flagIf(bits, 1, ir.NoSignedWrap)
}

func fastMathFlags(bits uint64) ir.Flags {
	if bits == 0 {
		return 0
	}
	return flagIf(bits, 0, ir.FastMath) | flagIf(bits, 1, ir.NoNaNs) | flagIf(bits, 2, ir.NoInfs) | flagIf(bits, 3, ir.NoSignedZeros) |
		flagIf(bits, 4, ir.AllowReciprocal) | flagIf(bits, 5, ir.AllowContract) | flagIf(bits, 6, ir.ApproxFunc) | flagIf(bits, 7, ir.Reassoc)
}

func binaryFlags(op ir.Opcode, bits uint64) ir.Flags {
	switch op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl:
		return wrapFlags(bits)
	case ir.OpUDiv, ir.OpSDiv, ir.OpLShr, ir.OpAShr:
		return flagIf(bits, 0, ir.Exact)
	case ir.OpOr:
		return flagIf(bits, 0, ir.Disjoint)
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFRem:
		return fastMathFlags(bits)
	}
	return 0
}

func castFlags(op ir.Opcode, bits uint64) ir.Flags {
	switch op {
	case ir.OpTrunc:
		return wrapFlags(bits)
	case ir.OpFPTrunc, ir.OpFPExt, ir.OpSIToFP:
		return fastMathFlags(bits)
	case ir.OpUIToFP: // the lowest bit is nneg
		return fastMathFlags(bits >> 1)
	}
	return 0
}

func gepFlags(bits uint64) ir.Flags {
	flags := flagIf(bits, 2, ir.NoUnsignedWrap)
	if bits&1 != 0 {
		return flags | ir.InBounds
	}
	return flags | flagIf(bits, 1, ir.NoSignedWrap)
}
