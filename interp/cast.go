package interp

import (
	"math"
	"math/big"

	"github.com/llc-spirv/llcspirv/ir"
)

func (d *decoder) cast(op ir.Opcode, dst, x operand) action {
	switch op {
	case ir.OpSExt:
		return resize(dst, x, true)
	case ir.OpFPTrunc, ir.OpFPExt:
		return floatToFloat(dst, x, big.ToNearestEven)
	case ir.OpFPToUI, ir.OpFPToSI:
		return floatToInt(dst, x, op == ir.OpFPToSI, math.Trunc)
	case ir.OpUIToFP, ir.OpSIToFP:
		return intToFloat(dst, x, op == ir.OpSIToFP, big.ToNearestEven)
	case ir.OpBitCast:
		return d.bitCast(dst, x)
	}
	return resize(dst, x, false)
}

func resize(dst, x operand, signed bool) action {
	return mapInts(intOp{
		signed: signed,
		narrow: func(x, _, _ uint64, _ uint) uint64 { return x },
		exact:  func(x, _, _ *big.Int, _ uint) *big.Int { return x },
	}, dst, x)
}

// bitCast is a store and a load, as LangRef defines it.
func (d *decoder) bitCast(dst, x operand) action {
	if dst.lanes == x.lanes {
		return move(dst, x)
	}
	bytes := make([]byte, (uint(x.lanes)*x.bits+7)/8)
	c := &d.codec
	return func(_ *thread, r []uint64) {
		c.pack(x.lanes, x.bits, x.in(r), bytes)
		c.unpack(dst.lanes, dst.bits, dst.in(r), bytes)
	}
}

func floatToFloat(dst, x operand, mode big.RoundingMode) action {
	from, to := x.format(), dst.format()
	three(dst, []operand{x})
	return func(_ *thread, r []uint64) {
		for i := range dst.lanes {
			if v := from.value(x.get(r, i)); mode == big.ToNearestEven || v != v {
				dst.set(r, i, to.round(v))
			} else {
				dst.set(r, i, to.roundExact(big.NewFloat(v), mode))
			}
		}
	}
}

// floatToInt saturates, and turns NaN into zero. That suits the plain casts too, whose result is poison then.
func floatToInt(dst, x operand, signed bool, round func(float64) float64) action {
	from := x.format()
	three(dst, []operand{x})
	low, high := intRange(dst.bits, signed)
	limit := math.Ldexp(1, int(min(dst.bits-uint(bit(signed)), 63)))
	return func(_ *thread, r []uint64) {
		for i := range dst.lanes {
			switch v := round(from.value(x.get(r, i))); {
			case v != v:
				dst.set(r, i, 0)
			case math.Abs(v) < limit && (v >= 0 || signed && dst.bits <= 64):
				dst.set(r, i, uint64(int64(v)))
			case math.IsInf(v, 1):
				dst.setBig(r, i, high)
			case math.IsInf(v, -1):
				dst.setBig(r, i, low)
			default:
				n, _ := big.NewFloat(v).Int(nil)
				dst.setBig(r, i, clampBig(n, low, high))
			}
		}
	}
}

func intToFloat(dst, x operand, signed bool, mode big.RoundingMode) action {
	to := dst.format()
	three(dst, []operand{x})
	fitsDouble := x.bits <= 53 && mode == big.ToNearestEven
	return func(_ *thread, r []uint64) {
		for i := range dst.lanes {
			switch {
			case !fitsDouble:
				dst.set(r, i, to.roundExact(new(big.Float).SetInt(x.big(r, i, signed)), mode))
			case signed:
				dst.set(r, i, to.round(float64(x.signed(r, i))))
			default:
				dst.set(r, i, to.round(float64(x.get(r, i))))
			}
		}
	}
}
