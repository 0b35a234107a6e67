package upgrade

import "github.com/llc-spirv/llcspirv/ir"

// Expressions computes by instructions the operands whose constant expressions LLVM 22 no
// longer has, such as select and icmp, so that it can read the printed module. It takes a verified module.
func Expressions(m *ir.Module) {
	retired := m.ConstantsHolding(func(v ir.Value) bool { return m.ConstKind(v) == ir.ConstExpr && isRetired(m.Expr(v).Op) })
	for _, f := range m.Functions {
		if retired != nil && !f.IsDeclaration() {
			ir.NewBuilder(f).Materialize(retired.Has)
		}
	}
}

func isRetired(op ir.Opcode) bool {
	switch op {
	case ir.OpAdd, ir.OpSub, ir.OpXor, ir.OpTrunc, ir.OpPtrToInt, ir.OpPtrToAddr, ir.OpIntToPtr, ir.OpBitCast, ir.OpAddrSpaceCast,
		ir.OpGetElementPtr, ir.OpExtractElement, ir.OpInsertElement, ir.OpShuffleVector:
		return false
	}
	return true
}

// ByteCast returns the cast that stands for a bitcast from or to one of LLVM 23's byte types,
// which readers make integers. Only those can be cast to and from pointers that way.
func ByteCast(m *ir.Module, from, to ir.Type) ir.Opcode {
	switch source, result := m.Kind(m.Scalar(from)), m.Kind(m.Scalar(to)); {
	case source == ir.PointerKind && result == ir.IntKind:
		return ir.OpPtrToInt
	case source == ir.IntKind && result == ir.PointerKind:
		return ir.OpIntToPtr
	}
	return ir.OpBitCast
}
