package expand

import "github.com/llc-spirv/llcspirv/ir"

// operate builds the instruction or intrinsic that c names. The constrained and
// the predicated intrinsics, one of which is from, are such operations with more operands.
func (x *expander) operate(c call, from string) ir.Value {
	op := opcodeNamed(c.name)
	if op == ir.OpInvalid || op == ir.OpTrunc && x.Kind(x.Scalar(c.t)) == ir.FloatKind {
		return x.delegate(c, from)
	}
	if !x.hasSignature(c, instructionSignature(op)) {
		return x.malformed(call{name: from, t: c.t})
	}
	inst := ir.Inst{Op: op, Type: c.t, Flags: c.flags}
	switch op {
	case ir.OpICmp, ir.OpFCmp:
		first, last := ir.FloatFalse, ir.FloatTrue
		if op == ir.OpICmp {
			first, last = ir.IntEQ, ir.IntSLE
		}
		for p := first; p <= last; p++ {
			if p.String() == x.text(c.args[2]) {
				inst.SetPred(p)
				return x.Emit(inst, c.args[:2]...)
			}
		}
		return x.malformed(call{name: from, t: c.t})
	case ir.OpTrunc, ir.OpZExt, ir.OpSExt:
		return x.resize(op == ir.OpSExt, c.args[0], c.t)
	case ir.OpFPTrunc, ir.OpFPExt:
		return x.convertFloat(c.args[0], c.t)
	}
	return x.Emit(inst, c.args...)
}

func opcodeNamed(name string) ir.Opcode {
	for op := ir.OpAdd; op <= ir.OpSelect; op++ {
		if op.String() == name {
			return op
		}
	}
	return ir.OpInvalid
}

func instructionSignature(op ir.Opcode) signature {
	switch op {
	case ir.OpTrunc, ir.OpZExt, ir.OpSExt:
		return "I>J"
	case ir.OpFPTrunc, ir.OpFPExt:
		return "F>G"
	case ir.OpFPToSI, ir.OpFPToUI:
		return "F>I"
	case ir.OpSIToFP, ir.OpUIToFP:
		return "I>F"
	case ir.OpPtrToInt:
		return "P>I"
	case ir.OpIntToPtr:
		return "I>P"
	case ir.OpFNeg:
		return "F>F"
	case ir.OpICmp:
		return "IIm>b|PPm>b"
	case ir.OpFCmp:
		return "FFm>b"
	}
	switch {
	case op.IsFloatBinary():
		return "FF>F"
	case op.IsBinary():
		return "II>I"
	}
	return noSignature
}
