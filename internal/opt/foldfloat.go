package opt

import (
	"math"
	"math/big"

	"github.com/llc-spirv/llcspirv/ir"
)

// fitsDouble reports whether every value of t is a float64.
func fitsDouble(t ir.Type) bool { return ir.Half <= t && t <= ir.Double }

// roundTo returns the constant of type t that is nearest to x. A NaN is the
// preferred one, since the NaN that an operation gives depends on the host.
func roundTo(m *ir.Module, t ir.Type, x float64) ir.Value {
	if math.IsNaN(x) {
		x = math.Float64frombits(0x7ff8 << 48)
	}
	return m.Float(t, x)
}

// foldFloatUnary folds fneg, or a conversion from or to a float.
func foldFloatUnary(m *ir.Module, op ir.Opcode, x *big.Int, from, to ir.Type) ir.Value {
	if m.Kind(from) == ir.FloatKind && !fitsDouble(from) || m.Kind(to) == ir.FloatKind && !fitsDouble(to) {
		return 0
	}
	switch op {
	case ir.OpFNeg:
		return m.FromBits(to, x.Uint64()^1<<(m.BitsOf(to)-1))
	case ir.OpFPTrunc, ir.OpFPExt:
		return roundTo(m, to, ir.FloatValue(from, x.Uint64()))
	case ir.OpSIToFP, ir.OpUIToFP:
		if op == ir.OpSIToFP {
			signed(x, m.BitsOf(from))
		}
		// Rounding to a float64 first could round twice.
		_, fraction := ir.FloatFormat(to)
		rounded, _ := new(big.Float).SetPrec(uint(fraction + 1)).SetInt(x).Float64()
		return m.Float(to, rounded)
	}
	value := ir.FloatValue(from, x.Uint64())
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return 0
	}
	whole, _ := big.NewFloat(value).Int(nil)
	result := m.FromBigBits(to, whole)
	back := m.BigBits(result)
	if op == ir.OpFPToSI {
		signed(back, m.BitsOf(to))
	}
	if back.Cmp(whole) != 0 {
		return 0 // out of range
	}
	return result
}

// foldFloatBinary folds arithmetic or a comparison. A float64 has more than twice the
// digits of the narrower types, so rounding its result again gives the exactly rounded one.
func foldFloatBinary(m *ir.Module, inst *ir.Inst, xBits, yBits *big.Int, t ir.Type) ir.Value {
	if !fitsDouble(t) {
		return 0
	}
	x, y := ir.FloatValue(t, xBits.Uint64()), ir.FloatValue(t, yBits.Uint64())
	switch inst.Op {
	case ir.OpFAdd:
		return roundTo(m, t, x+y)
	case ir.OpFSub:
		return roundTo(m, t, x-y)
	case ir.OpFMul:
		return roundTo(m, t, x*y)
	case ir.OpFDiv:
		return roundTo(m, t, x/y)
	case ir.OpFRem:
		return roundTo(m, t, math.Mod(x, y))
	}
	relation := ir.FloatUNO
	switch {
	case x == y:
		relation = ir.FloatOEQ
	case x > y:
		relation = ir.FloatOGT
	case x < y:
		relation = ir.FloatOLT
	}
	return m.Bool(inst.Pred()&relation != 0)
}
