package legalize

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// An integer is a scalar integer of any width, legal or not, as its limbs.
type integer struct {
	limbs []ir.Value
	bits  int
}

func (l *lowerer) integer(x value) integer {
	bits := int(l.Info(x.typ).Bits)
	if l.isWideAndLegal(x.typ) {
		return integer{l.regroup(x.parts, l.form(x.typ), l.appendLimbs(nil, bits)), bits}
	}
	return integer{x.parts, bits}
}

// isWideAndLegal reports whether an extension makes the integer type t legal, though it is wider than a limb.
func (l *lowerer) isWideAndLegal(t ir.Type) bool { return l.Info(t).Bits > limbBits && !l.is(t, split) }

// topBits returns how many bits of the last limb belong to x.
func (x integer) topBits() int { return x.bits - (len(x.limbs)-1)*limbBits }

// integerOperation builds an operation on scalars, of which one is an illegal integer.
// It drops flags such as nsw, which speak of the original width.
func (l *lowerer) integerOperation(inst ir.Inst, args []value) value {
	t := inst.Type
	var x integer
	if l.Kind(args[0].typ) == ir.IntKind {
		x = l.integer(args[0])
	}
	switch op := inst.Op; op {
	case ir.OpTrunc, ir.OpZExt, ir.OpSExt:
		return l.resize(x, t, op == ir.OpSExt)
	case ir.OpICmp:
		return l.whole(l.compare(inst.Pred(), x, l.integer(args[1])))
	case ir.OpUIToFP, ir.OpSIToFP:
		return l.whole(l.integerToFloat(x, t, op == ir.OpSIToFP))
	case ir.OpFPToUI, ir.OpFPToSI:
		return l.floatToInteger(args[0].parts[0], t, op == ir.OpFPToSI)
	case ir.OpPtrToInt, ir.OpPtrToAddr:
		inst.Op, inst.Type = ir.OpPtrToInt, l.addressType(args[0].typ)
		return l.resize(l.integer(l.unchanged(inst, args)), t, false)
	case ir.OpIntToPtr:
		return l.unchanged(inst, []value{l.resize(x, l.addressType(t), false)})
	}
	return value{t, l.binary(inst.Op, x, l.integer(args[1]))}
}

// addressType returns the legal integer type for the addresses and offsets of a pointer.
func (l *lowerer) addressType(pointer ir.Type) ir.Type {
	if l.Info(pointer).Bits <= 32 {
		return ir.I32
	}
	return ir.I64
}

func (l *lowerer) binary(op ir.Opcode, x, y integer) []ir.Value {
	switch op {
	case ir.OpAdd, ir.OpSub:
		return l.wrap(l.addOrSubtract(op, x.limbs, y.limbs), x.bits)
	case ir.OpMul:
		return l.wrap(l.multiply(x.limbs, y.limbs), x.bits)
	case ir.OpUDiv, ir.OpURem:
		return l.divideUnsigned(op, x, y)
	case ir.OpSDiv, ir.OpSRem:
		return l.wrap(l.divideSigned(op, x, y), x.bits)
	case ir.OpShl:
		return l.wrap(l.shift(op, x.limbs, y.limbs[0]), x.bits)
	case ir.OpLShr:
		return l.shift(op, x.limbs, y.limbs[0])
	case ir.OpAShr:
		return l.wrap(l.shift(op, l.signExtended(x), y.limbs[0]), x.bits)
	}
	limbs := make([]ir.Value, len(x.limbs))
	for i := range limbs {
		limbs[i] = l.arithmetic(op, x.limbs[i], y.limbs[i])
	}
	return limbs
}

// wrap clears the bits of limbs above the given width.
func (l *lowerer) wrap(limbs []ir.Value, bits int) []ir.Value {
	return withTop(limbs, l.keepLow(top(limbs), integer{limbs, bits}.topBits()))
}

// signExtended returns the limbs of x with copies of its sign above its width.
func (l *lowerer) signExtended(x integer) []ir.Value {
	spare := l.width(top(x.limbs)) - x.topBits()
	return withTop(x.limbs, l.ashr(l.shl(top(x.limbs), spare), spare))
}

func top(limbs []ir.Value) ir.Value { return limbs[len(limbs)-1] }

func withTop(limbs []ir.Value, limb ir.Value) []ir.Value {
	return append(slices.Clip(limbs[:len(limbs)-1]), limb)
}

// zeros returns n limbs of zero.
func (l *lowerer) zeros(n int) []ir.Value { return slices.Repeat([]ir.Value{l.Zero(ir.I64)}, n) }

// resize truncates or extends x to the integer type t.
func (l *lowerer) resize(x integer, t ir.Type, signed bool) value {
	bits, form := int(l.Info(t).Bits), l.form(t)
	if l.isWideAndLegal(t) {
		form = l.appendLimbs(nil, bits)
	}
	signed = signed && bits > x.bits
	if signed {
		x.limbs = l.signExtended(x)
	}
	limbs := make([]ir.Value, len(form))
	for i, p := range form {
		switch {
		case i < len(x.limbs):
			limbs[i] = l.convert(x.limbs[i], p.typ, signed)
		case !signed:
			limbs[i] = l.Zero(p.typ)
		case i == len(x.limbs):
			limbs[i] = l.ashr(limbs[i-1], limbBits-1)
		default:
			limbs[i] = limbs[i-1]
		}
	}
	if signed || bits < x.bits {
		limbs = l.wrap(limbs, bits)
	}
	return value{t, l.regroup(limbs, form, l.form(t))}
}

// index returns the integer x as a legal one that is not an i1. If x is wider than t, it is truncated.
func (l *lowerer) index(x value, t ir.Type, signed bool) ir.Value {
	if !l.is(x.typ, split) && x.typ != ir.I1 {
		return x.parts[0]
	}
	return l.resize(l.integer(x), t, signed).parts[0]
}

func (l *lowerer) compare(p ir.Predicate, x, y integer) ir.Value {
	a, b := x.limbs, y.limbs
	if p.IsSigned() {
		a, b = l.signExtended(x), l.signExtended(y)
	}
	if len(a) == 1 {
		return l.ICmp(p, a[0], b[0])
	}
	result := l.ICmp(unsigned(p), a[0], b[0])
	for i := 1; i < len(a); i++ {
		limbOrder := unsigned(p)
		if i == len(a)-1 {
			limbOrder = p
		}
		switch decided := l.ICmp(limbOrder, a[i], b[i]); p {
		case ir.IntEQ:
			result = l.And(result, decided)
		case ir.IntNE:
			result = l.Or(result, decided)
		default:
			result = l.Select(l.ICmp(ir.IntEQ, a[i], b[i]), result, decided)
		}
	}
	return result
}

// addOrSubtract ripples a carry or a borrow through the limbs.
func (l *lowerer) addOrSubtract(op ir.Opcode, x, y []ir.Value) []ir.Value {
	overflowed := func(before, after ir.Value) ir.Value {
		if op == ir.OpAdd {
			return l.below(after, before)
		}
		return l.below(before, after)
	}
	limbs, carry := make([]ir.Value, len(x)), l.like(x[0], 0)
	for i := range limbs {
		plain := l.arithmetic(op, x[i], y[i])
		limbs[i] = l.arithmetic(op, plain, carry)
		if i < len(limbs)-1 {
			carry = l.Bool(false)
			if plain != y[i] || op == ir.OpSub { // nothing carries from 0 + y
				carry = overflowed(x[i], plain)
			}
			carry = l.convert(l.or(carry, overflowed(plain, limbs[i])), ir.I64, false)
		}
	}
	return limbs
}

// negateIf returns -x if condition holds, and else x.
func (l *lowerer) negateIf(condition ir.Value, x []ir.Value) []ir.Value {
	zero := slices.Repeat([]ir.Value{l.like(x[0], 0)}, len(x))
	return l.chooseEach(condition, l.addOrSubtract(ir.OpSub, zero, x), x)
}

// magnitude returns the absolute value of x, as an unsigned number, and whether x is negative.
func (l *lowerer) magnitude(x integer) (absolute integer, negative ir.Value) {
	limbs := l.signExtended(x)
	negative = l.ICmp(ir.IntSLT, top(limbs), l.like(limbs[0], 0))
	return integer{l.negateIf(negative, limbs), x.bits}, negative
}

// shift moves whole limbs, one power of two of them at a time, and then bits.
// An amount that is too great gives poison, for which any result will do.
func (l *lowerer) shift(op ir.Opcode, x []ir.Value, amount ir.Value) []ir.Value {
	bits := l.and(amount, l.like(amount, l.width(amount)-1))
	if len(x) == 1 {
		return []ir.Value{l.arithmetic(op, x[0], bits)}
	}
	fill := l.Zero(ir.I64)
	if op == ir.OpAShr {
		fill = l.ashr(top(x), limbBits-1)
	}
	// In the order in which bits move, each limb takes from those after it.
	limbs, toward, away := slices.Clone(x), ir.OpLShr, ir.OpShl
	if op == ir.OpShl {
		slices.Reverse(limbs)
		toward, away = away, toward
	}
	for step := 1; step < len(limbs); step *= 2 {
		moved := append(slices.Clone(limbs[step:]), slices.Repeat([]ir.Value{fill}, step)...)
		limbs = l.chooseEach(l.nonzero(l.and(amount, l.like(amount, step*limbBits))), moved, limbs)
	}
	if !l.IsZero(bits) {
		// The next limb moves by 64 - bits. Unless that is known to be less than 64, it takes two shifts.
		first, second := l.like(bits, 1), l.xor(bits, l.like(bits, limbBits-1))
		if bits.IsConst() {
			first, second = l.like(bits, 0), l.add(first, second)
		}
		for i, next := range limbs[1:] {
			limbs[i] = l.or(l.arithmetic(toward, limbs[i], bits), l.arithmetic(away, l.arithmetic(away, next, first), second))
		}
		limbs = withTop(limbs, l.arithmetic(op, top(limbs), bits))
	}
	if op == ir.OpShl {
		slices.Reverse(limbs)
	}
	return limbs
}
