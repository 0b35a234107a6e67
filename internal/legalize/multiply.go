package legalize

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// maxUnrolledLimbs is the width beyond which a product, whose code would grow with its square, is a loop.
const maxUnrolledLimbs = 4

// multiply returns the low half of the product, by long multiplication.
func (l *lowerer) multiply(x, y []ir.Value) []ir.Value {
	n := len(x)
	if n <= maxUnrolledLimbs {
		product := l.multiplyByLimb(x, y[0])
		for i := 1; i < n; i++ {
			copy(product[i:], l.addOrSubtract(ir.OpAdd, product[i:], l.multiplyByLimb(x[:n-i], y[i])))
		}
		return product
	}
	// Horner's rule, from the top limb of y down.
	return l.repeat(n, slices.Concat(l.zeros(n), y), func(state []ir.Value) []ir.Value {
		product, rest := state[:n], state[n:]
		sum := l.addOrSubtract(ir.OpAdd, slices.Concat(l.zeros(1), product[:n-1]), l.multiplyByLimb(x, top(rest)))
		return slices.Concat(sum, l.zeros(1), rest[:n-1])
	})[:n]
}

func (l *lowerer) multiplyByLimb(x []ir.Value, limb ir.Value) []ir.Value {
	low, high := make([]ir.Value, len(x)), make([]ir.Value, len(x))
	high[0] = l.like(limb, 0)
	for i := range x {
		low[i] = l.mul(x[i], limb)
		if i+1 < len(x) {
			high[i+1] = l.multiplyHigh(x[i], limb)
		}
	}
	return l.addOrSubtract(ir.OpAdd, low, high)
}

// multiplyHigh returns the upper 64 bits of a product of two limbs. OpUMulExtended would serve, but has no form in the IR.
func (l *lowerer) multiplyHigh(x, y ir.Value) ir.Value {
	if l.IsZero(x) || l.IsZero(y) {
		return l.like(x, 0)
	}
	const half = limbBits / 2
	x0, x1, y0, y1 := l.keepLow(x, half), l.lshr(x, half), l.keepLow(y, half), l.lshr(y, half)
	first := l.add(l.mul(x1, y0), l.lshr(l.mul(x0, y0), half))
	second := l.add(l.mul(x0, y1), l.keepLow(first, half))
	return l.add(l.add(l.mul(x1, y1), l.lshr(first, half)), l.lshr(second, half))
}

func (l *lowerer) divideSigned(op ir.Opcode, x, y integer) []ir.Value {
	if len(x.limbs) == 1 {
		return []ir.Value{l.Binary(op, l.signExtended(x)[0], l.signExtended(y)[0])}
	}
	x, xNegative := l.magnitude(x)
	y, yNegative := l.magnitude(y)
	if op == ir.OpSRem {
		return l.negateIf(xNegative, l.divideUnsigned(ir.OpURem, x, y))
	}
	return l.negateIf(l.Xor(xNegative, yNegative), l.divideUnsigned(ir.OpUDiv, x, y))
}

// divideUnsigned returns the quotient or the remainder, by long division.
func (l *lowerer) divideUnsigned(op ir.Opcode, x, y integer) []ir.Value {
	n := len(x.limbs)
	if n == 1 {
		return []ir.Value{l.Binary(op, x.limbs[0], y.limbs[0])}
	}
	// The remainder is the upper half of one long number. Each step shifts a bit
	// of the dividend into it, which makes room below for a bit of the quotient.
	dividend := l.shift(ir.OpShl, x.limbs, l.like(x.limbs[0], n*limbBits-x.bits))
	state := l.repeat(x.bits, slices.Concat(dividend, l.zeros(n)), func(state []ir.Value) []ir.Value {
		state = l.shift(ir.OpShl, state, l.like(state[0], 1))
		remainder := integer{state[n:], x.bits}
		fits := l.compare(ir.IntUGE, remainder, y)
		copy(state[n:], l.chooseEach(fits, l.addOrSubtract(ir.OpSub, remainder.limbs, y.limbs), remainder.limbs))
		state[0] = l.or(state[0], l.convert(fits, ir.I64, false))
		return state
	})
	if op == ir.OpURem {
		return state[n:]
	}
	return state[:n]
}

// repeat builds a loop that applies step, which must not branch, to the state a positive number of times.
func (l *lowerer) repeat(times int, initial []ir.Value, step func(state []ir.Value) []ir.Value) []ir.Value {
	before, loop, after := l.Block(), l.NewBlock(), l.NewBlock()
	l.Br(loop)
	l.Start(loop)
	initial = append(slices.Clip(initial), l.Int(ir.I32, int64(times)))
	phis := make([]ir.Value, len(initial))
	for i, v := range initial {
		phis[i] = l.Phi(l.TypeOf(v))
	}
	n := len(phis) - 1
	left := l.Sub(phis[n], l.Int(ir.I32, 1))
	next := append(step(phis[:n:n]), left)
	for i, phi := range phis {
		l.Func.SetArgs(phi, initial[i], before.Value(), next[i], loop.Value())
	}
	l.CondBr(l.nonzero(left), loop, after)
	l.Start(after)
	return next[:n:n]
}
