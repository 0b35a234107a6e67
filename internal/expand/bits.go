package expand

import (
	"math/big"
	"math/bits"

	"github.com/llc-spirv/llcspirv/ir"
)

// Every target counts the bits of an i32, so a narrower integer is extended and a wider one split.
const wordBits = 32

func powerOfTwoAtLeast(n int) int { return 1 << bits.Len(uint(n-1)) }

// halves splits an integer so that the low part is a power of two wide.
func (x *expander) halves(v ir.Value) (high, low ir.Value) {
	t := x.TypeOf(v)
	lowWidth := powerOfTwoAtLeast(x.width(t)) / 2
	high = x.Cast(ir.OpTrunc, x.shift(ir.OpLShr, v, lowWidth), x.ints(t, x.width(t)-lowWidth))
	return high, x.Cast(ir.OpTrunc, v, x.ints(t, lowWidth))
}

// countAsWord applies ctpop, ctlz or cttz to v, with zero as a valid input, and gives the count as i32.
func (x *expander) countAsWord(name string, v ir.Value) ir.Value {
	args := []ir.Value{v, x.Bool(false)}
	if name == "ctpop" {
		args = args[:1]
	}
	return x.ZExtOrTrunc(x.call(name, args...), x.ints(x.TypeOf(v), wordBits))
}

func (x *expander) countOnes(c call) ir.Value {
	if x.width(c.t) < wordBits {
		return x.ZExtOrTrunc(x.countAsWord(c.name, x.ZExtOrTrunc(c.args[0], x.ints(c.t, wordBits))), c.t)
	}
	high, low := x.halves(c.args[0])
	return x.ZExtOrTrunc(x.Add(x.countAsWord(c.name, high), x.countAsWord(c.name, low)), c.t)
}

func (x *expander) countZeros(c call) ir.Value {
	width, word := x.width(c.t), x.ints(c.t, wordBits)
	if width < wordBits {
		v := x.ZExtOrTrunc(c.args[0], word)
		if c.name == "cttz" {
			return x.ZExtOrTrunc(x.countAsWord(c.name, x.Or(v, x.highOnes(word, width))), c.t)
		}
		return x.ZExtOrTrunc(x.Sub(x.countAsWord(c.name, v), x.Int(word, int64(wordBits-width))), c.t)
	}
	near, far := x.halves(c.args[0])
	if c.name == "cttz" {
		near, far = far, near
	}
	beyond := x.Select(x.compare(ir.IntEQ, near, 0), x.countAsWord(c.name, far), x.Zero(word))
	return x.ZExtOrTrunc(x.Add(x.countAsWord(c.name, near), beyond), c.t)
}

// reverse turns around the bits or the bytes of an integer, by swapping ever smaller neighbours.
func (x *expander) reverse(c call) ir.Value {
	v, width, unit := c.args[0], x.width(c.t), 1
	if c.name == "bswap" {
		if unit = 8; width%16 != 0 {
			return x.refuse(c.t, "llvm.bswap needs an even number of bytes, and i%d has not", width)
		}
	}
	full := powerOfTwoAtLeast(width)
	if unit == 1 && nativeFor(x.target, c.name).types != 0 {
		full = max(full, wordBits)
	}
	if full != width {
		wide := x.call(c.name, x.ZExtOrTrunc(v, x.ints(c.t, full)))
		return x.Cast(ir.OpTrunc, x.shift(ir.OpLShr, wide, full-width), c.t)
	}
	for step := width / 2; step >= unit; step /= 2 {
		if step == width/2 {
			v = x.Or(x.shift(ir.OpShl, v, step), x.shift(ir.OpLShr, v, step))
			continue
		}
		mask := x.FromBigBits(c.t, stripes(width, step))
		v = x.Or(x.shift(ir.OpShl, x.And(v, mask), step), x.And(x.shift(ir.OpLShr, v, step), mask))
	}
	return v
}

// stripes returns width bits in alternating runs of ones and zeros, with ones lowest.
func stripes(width, run int) *big.Int {
	mask := new(big.Int)
	for i := range width {
		mask.SetBit(mask, i, uint(1-i/run%2))
	}
	return mask
}

// moduloWidth brings the amount of a shift into the range where the shift is defined.
func (x *expander) moduloWidth(amount ir.Value) ir.Value {
	width := x.width(x.TypeOf(amount))
	if width == powerOfTwoAtLeast(width) {
		return x.And(amount, x.constant(amount, width-1))
	}
	return x.URem(amount, x.constant(amount, width))
}

func (x *expander) funnel(c call) ir.Value {
	kept, other, amount, width := c.args[0], c.args[1], c.args[2], x.width(c.t)
	forth, back := ir.OpShl, ir.OpLShr
	if c.name == "fshr" {
		kept, other, forth, back = other, kept, back, forth
	}
	n, known := x.Uint(amount)
	switch {
	case width == 1 || known && n%uint64(width) == 0:
		return kept
	case known:
		by := int(n % uint64(width))
		return x.Or(x.shift(forth, kept, by), x.shift(back, other, width-by))
	}
	amount = x.moduloWidth(amount)
	// Two steps, since a shift by the whole width is poison.
	rest := x.Binary(back, x.shift(back, other, 1), x.Sub(x.constant(amount, width-1), amount))
	return x.Or(x.Binary(forth, kept, amount), rest)
}

// maxBitByBit bounds the expansions that take a step for each bit, which are quadratic once their integers are split.
const maxBitByBit = 512

func (x *expander) refuseWidth(c call) ir.Value {
	return x.refuse(c.t, "llvm.%s is limited to %d bits; split the value", c.name, maxBitByBit)
}

// bit returns bit i of v as an i1.
func (x *expander) bit(v ir.Value, i int) ir.Value {
	return x.Cast(ir.OpTrunc, x.shift(ir.OpLShr, v, i), x.Like(x.TypeOf(v), ir.I1))
}

// moveBits lowers pext, which gathers the bits under a mask at the low end, and pdep, which spreads them out again.
func (x *expander) moveBits(c call) ir.Value {
	if x.width(c.t) > maxBitByBit {
		return x.refuseWidth(c)
	}
	v, result, taken := c.args[0], x.Zero(c.t), x.Zero(c.t)
	for i := range x.width(c.t) {
		on := x.ZExtOrTrunc(x.bit(c.args[1], i), c.t)
		from, to := x.Int(c.t, int64(i)), taken
		if c.name == "pdep" {
			from, to = to, from
		}
		result, taken = x.Or(result, x.Shl(x.And(x.LShr(v, from), on), to)), x.Add(taken, on)
	}
	return result
}

func (x *expander) carrylessProduct(c call) ir.Value {
	if x.width(c.t) > maxBitByBit {
		return x.refuseWidth(c)
	}
	product := x.Zero(c.t)
	for i := range x.width(c.t) {
		product = x.Xor(product, x.Select(x.bit(c.args[1], i), x.shift(ir.OpShl, c.args[0], i), x.Zero(c.t)))
	}
	return product
}
