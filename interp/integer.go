package interp

import (
	"math/big"
	"math/bits"
)

// An intOp is a lane-wise operation on up to three integers of a given width. Its result wraps to the width of the destination.
type intOp struct {
	signed bool // the operands are sign-extended
	arity  int
	// exact defines the operation. It may overwrite its operands.
	exact func(x, y, z *big.Int, width uint) *big.Int
	// narrow, if there is one, is a faster way for up to 64 bits.
	narrow func(x, y, z uint64, width uint) uint64
}

func mapInts(op intOp, dst operand, args ...operand) action {
	require(len(args) >= op.arity)
	x, y, z := three(dst, args[:max(op.arity, min(len(args), 2))])
	if op.narrow == nil || max(dst.bits, x.bits, y.bits, z.bits) > 64 {
		return func(t *thread, r []uint64) {
			if t != nil { // not a constant
				t.vm.spend(uint64(dst.words))
			}
			for i := range dst.lanes {
				dst.setBig(r, i, op.exact(x.big(r, i, op.signed), y.big(r, i, op.signed), z.big(r, i, op.signed), x.bits))
			}
		}
	}
	keep := mask(dst.bits)
	if op.signed {
		return func(_ *thread, r []uint64) {
			for i := range dst.lanes {
				r[dst.at+i] = op.narrow(uint64(x.signed(r, i)), uint64(y.signed(r, i)), uint64(z.signed(r, i)), x.bits) & keep
			}
		}
	}
	return func(_ *thread, r []uint64) {
		for i := range dst.lanes {
			r[dst.at+i] = op.narrow(x.get(r, i), y.get(r, i), z.get(r, i), x.bits) & keep
		}
	}
}

// binaryOp makes an operation of a method of big.Int and its counterpart for registers.
func binaryOp(signed bool, exact func(dst, x, y *big.Int) *big.Int, narrow func(x, y, _ uint64, width uint) uint64) intOp {
	return intOp{signed, 2, func(x, y, _ *big.Int, _ uint) *big.Int { return exact(x, x, y) }, narrow}
}

// intOpByName returns the operation of an instruction or intrinsic. It has no exact function if there is none.
func intOpByName(name string) intOp {
	signed := name != "" && name[0] == 's'
	switch name {
	case "add":
		return binaryOp(false, (*big.Int).Add, func(x, y, _ uint64, _ uint) uint64 { return x + y })
	case "sub":
		return binaryOp(false, (*big.Int).Sub, func(x, y, _ uint64, _ uint) uint64 { return x - y })
	case "mul":
		return binaryOp(false, (*big.Int).Mul, func(x, y, _ uint64, _ uint) uint64 { return x * y })
	case "and":
		return binaryOp(false, (*big.Int).And, func(x, y, _ uint64, _ uint) uint64 { return x & y })
	case "or":
		return binaryOp(false, (*big.Int).Or, func(x, y, _ uint64, _ uint) uint64 { return x | y })
	case "xor":
		return binaryOp(false, (*big.Int).Xor, func(x, y, _ uint64, _ uint) uint64 { return x ^ y })
	case "udiv", "sdiv":
		return division(signed, (*big.Int).Quo)
	case "urem", "srem":
		return division(signed, (*big.Int).Rem)
	case "shl":
		return shift(false, (*big.Int).Lsh, func(x, y, _ uint64, _ uint) uint64 { return x << y })
	case "lshr":
		return shift(false, (*big.Int).Rsh, func(x, y, _ uint64, _ uint) uint64 { return x >> y })
	case "ashr":
		return shift(true, (*big.Int).Rsh, func(x, y, _ uint64, _ uint) uint64 { return uint64(int64(x) >> y) })
	case "umin":
		return binaryOp(false, minBig, func(x, y, _ uint64, _ uint) uint64 { return min(x, y) })
	case "umax":
		return binaryOp(false, maxBig, func(x, y, _ uint64, _ uint) uint64 { return max(x, y) })
	case "smin":
		return binaryOp(true, minBig, func(x, y, _ uint64, _ uint) uint64 { return uint64(min(int64(x), int64(y))) })
	case "smax":
		return binaryOp(true, maxBig, func(x, y, _ uint64, _ uint) uint64 { return uint64(max(int64(x), int64(y))) })
	case "ucmp", "scmp":
		return binaryOp(signed, func(_, x, y *big.Int) *big.Int { return big.NewInt(int64(x.Cmp(y))) }, nil)
	case "abs":
		return intOp{true, 1,
			func(x, _, _ *big.Int, _ uint) *big.Int { return x.Abs(x) },
			func(x, _, _ uint64, _ uint) uint64 { return uint64(max(int64(x), -int64(x))) }}
	case "uadd.sat", "sadd.sat":
		return saturating(binaryOp(signed, (*big.Int).Add, nil))
	case "usub.sat", "ssub.sat":
		return saturating(binaryOp(signed, (*big.Int).Sub, nil))
	case "ushl.sat", "sshl.sat":
		return saturating(shift(signed, (*big.Int).Lsh, nil))
	case "umul.fix", "smul.fix":
		return intOp{signed: signed, arity: 3, exact: func(x, y, scale *big.Int, width uint) *big.Int {
			return x.Rsh(x.Mul(x, y), shiftCount(scale, width))
		}}
	case "udiv.fix", "sdiv.fix":
		return intOp{signed: signed, arity: 3, exact: func(x, y, scale *big.Int, width uint) *big.Int {
			if divisor(uint64(y.Sign())); y.Sign() < 0 {
				x, y = x.Neg(x), y.Neg(y)
			}
			return x.Div(x.Lsh(x, shiftCount(scale, width)), y) // rounds down, as LLVM's code does
		}}
	case "umul.fix.sat", "smul.fix.sat", "udiv.fix.sat", "sdiv.fix.sat":
		return saturating(intOpByName(name[:len("umul.fix")]))
	}
	return bitOpByName(name)
}

// bitOpByName returns an operation that counts or moves bits, those of a float's sign among them.
func bitOpByName(name string) intOp {
	switch name {
	case "ctpop":
		return intOp{false, 1,
			func(x, _, _ *big.Int, _ uint) *big.Int {
				n := 0
				for _, word := range x.Bits() {
					n += bits.OnesCount(uint(word))
				}
				return big.NewInt(int64(n))
			},
			func(x, _, _ uint64, _ uint) uint64 { return uint64(bits.OnesCount64(x)) }}
	case "ctlz":
		return intOp{false, 1,
			func(x, _, _ *big.Int, width uint) *big.Int { return big.NewInt(int64(int(width) - x.BitLen())) },
			func(x, _, _ uint64, width uint) uint64 { return uint64(int(width) - bits.Len64(x)) }}
	case "cttz":
		return intOp{false, 1,
			func(x, _, _ *big.Int, width uint) *big.Int {
				return big.NewInt(int64(x.SetBit(x, int(width), 1).TrailingZeroBits()))
			},
			func(x, _, _ uint64, width uint) uint64 { return uint64(bits.TrailingZeros64(x | 1<<width)) }}
	case "bitreverse":
		return reversal(1, bits.Reverse64)
	case "bswap":
		return reversal(8, bits.ReverseBytes64)
	case "fshl":
		return intOp{false, 3,
			func(x, y, n *big.Int, width uint) *big.Int { return funnel(x, y, width, width-modulo(n, width)) },
			func(x, y, n uint64, width uint) uint64 {
				return x<<(n%uint64(width)) | y>>(uint64(width)-n%uint64(width))
			}}
	case "fshr":
		return intOp{false, 3,
			func(x, y, n *big.Int, width uint) *big.Int { return funnel(x, y, width, modulo(n, width)) },
			func(x, y, n uint64, width uint) uint64 {
				return y>>(n%uint64(width)) | x<<(uint64(width)-n%uint64(width))
			}}
	case "clmul":
		return binaryOp(false, func(_, x, y *big.Int) *big.Int {
			product := new(big.Int)
			for i := range y.BitLen() {
				if y.Bit(i) == 1 {
					product.Xor(product, new(big.Int).Lsh(x, uint(i)))
				}
			}
			return product
		}, nil)
	case "pdep", "pext":
		return binaryOp(false, func(_, x, places *big.Int) *big.Int {
			result, dense := new(big.Int), 0
			for place := range places.BitLen() {
				if places.Bit(place) == 0 {
					continue
				}
				if name == "pdep" {
					result.SetBit(result, place, x.Bit(dense))
				} else {
					result.SetBit(result, dense, x.Bit(place))
				}
				dense++
			}
			return result
		}, nil)
	case "fneg":
		return withSign(1, func(own, _ uint) uint { return own ^ 1 })
	case "fabs":
		return withSign(1, func(_, _ uint) uint { return 0 })
	case "copysign":
		return withSign(2, func(_, other uint) uint { return other })
	}
	return intOp{}
}

// withSign sets the top bit of x from the top bits of x and y.
func withSign(arity int, sign func(own, other uint) uint) intOp {
	return intOp{false, arity,
		func(x, y, _ *big.Int, width uint) *big.Int {
			top := int(width - 1)
			return x.SetBit(x, top, sign(x.Bit(top), y.Bit(top)))
		},
		func(x, y, _ uint64, width uint) uint64 {
			top := width - 1
			return x&mask(top) | uint64(sign(uint(x>>top), uint(y>>top)))<<top
		}}
}

// reversal reverses the order of groups of bits.
func reversal(group int, narrow func(uint64) uint64) intOp {
	return intOp{false, 1,
		func(x, _, _ *big.Int, width uint) *big.Int {
			reversed := new(big.Int)
			for i := range int(width) {
				reversed.SetBit(reversed, int(width)-group-i/group*group+i%group, x.Bit(i))
			}
			return reversed
		},
		func(x, _, _ uint64, width uint) uint64 { return narrow(x) >> (64 - width) }}
}

func funnel(high, low *big.Int, width, right uint) *big.Int {
	return high.Rsh(high.Or(high.Lsh(high, width), low), right)
}

func modulo(n *big.Int, width uint) uint { return uint(n.Mod(n, big.NewInt(int64(width))).Uint64()) }

// shiftCount caps a count that is out of range, and so gives poison, at the width.
func shiftCount(n *big.Int, width uint) uint {
	if !n.IsUint64() {
		return width
	}
	return uint(min(n.Uint64(), uint64(width)))
}

func shift(signed bool, exact func(dst, x *big.Int, n uint) *big.Int, narrow func(x, y, _ uint64, _ uint) uint64) intOp {
	return intOp{signed, 2, func(x, n, _ *big.Int, width uint) *big.Int { return exact(x, x, shiftCount(n, width)) }, narrow}
}

const divisionOverflows = "signed division overflows: the least integer is divided by -1"

func division(signed bool, exact func(dst, x, y *big.Int) *big.Int) intOp {
	return intOp{signed: signed, arity: 2, exact: func(x, y, _ *big.Int, width uint) *big.Int {
		if divisor(uint64(y.Sign())); y.Cmp(big.NewInt(-1)) == 0 && x.Sign() < 0 && x.BitLen() == int(width) {
			trapf(divisionOverflows)
		}
		return exact(x, x, y)
	}}
}

func divisor(y uint64) uint64 {
	if y == 0 {
		trapf("division by zero")
	}
	return y
}

func signedDivision(x, y uint64, width uint) (int64, int64) {
	if divisor(y) == mask(width) && x == 1<<(width-1) {
		trapf(divisionOverflows)
	}
	return signExtend(x, width), signExtend(y, width)
}

func saturating(op intOp) intOp {
	return intOp{signed: op.signed, arity: op.arity, exact: func(x, y, z *big.Int, width uint) *big.Int {
		low, high := intRange(width, op.signed)
		return clampBig(op.exact(x, y, z, width), low, high)
	}}
}

// overflowing gives 1 where the result of op does not fit.
func overflowing(op intOp) intOp {
	return intOp{signed: op.signed, arity: op.arity, exact: func(x, y, z *big.Int, width uint) *big.Int {
		low, high := intRange(width, op.signed)
		result := op.exact(x, y, z, width)
		return big.NewInt(int64(bit(result.Cmp(low) < 0 || result.Cmp(high) > 0)))
	}}
}

func intRange(width uint, signed bool) (low, high *big.Int) {
	if signed {
		high = bigMask(width - 1)
		return new(big.Int).Not(high), high
	}
	return new(big.Int), bigMask(width)
}

func minBig(_, x, y *big.Int) *big.Int {
	if x.Cmp(y) < 0 {
		return x
	}
	return y
}

func maxBig(_, x, y *big.Int) *big.Int {
	if x.Cmp(y) > 0 {
		return x
	}
	return y
}

func clampBig(x, low, high *big.Int) *big.Int { return minBig(nil, maxBig(nil, x, low), high) }
