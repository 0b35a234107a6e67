package mangle

import "github.com/llc-spirv/llcspirv/ir"

// IRType returns the scalar or vector that t is, or that it points to through all its pointers.
// It returns i8 for any other type, and for one that OpenCL C lacks.
func (t Type) IRType(m *ir.Module) ir.Type {
	var scalar ir.Type
	switch {
	case (t.Kind == Signed || t.Kind == Unsigned) && t.Bits <= 64:
		scalar = m.IntType(int(t.Bits))
	case t.Kind == Float:
		scalar = [...]ir.Type{ir.Half, ir.Float, ir.Double}[t.Bits/32]
	default:
		return ir.I8
	}
	switch t.Lanes {
	case 0:
		return scalar
	case 2, 3, 4, 8, 16:
		return m.VectorType(int(t.Lanes), scalar)
	}
	return ir.I8
}
