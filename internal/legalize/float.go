package legalize

import "github.com/llc-spirv/llcspirv/ir"

// integerToFloat converts x to a legal float, and rounds only once.
func (l *lowerer) integerToFloat(x integer, t ir.Type, signed bool) ir.Value {
	switch {
	case len(x.limbs) == 1 && signed:
		return l.Cast(ir.OpSIToFP, l.signExtended(x)[0], t)
	case len(x.limbs) == 1:
		return l.Cast(ir.OpUIToFP, x.limbs[0], t)
	}
	return l.scaleToFloat(x, t, signed, limbBits)
}

// scaleToFloat converts the leading bits of x to a legal float and scales that, which is exact unless it overflows.
func (l *lowerer) scaleToFloat(x integer, t ir.Type, signed bool, precision int) ir.Value {
	negative := l.Bool(false)
	if signed {
		x, negative = l.magnitude(x)
	}
	leading, exponent := l.leadingBits(x.limbs, precision)
	exponentBits, fractionBits := ir.FloatFormat(t)
	bias := l.like(exponent, 1<<(exponentBits-1)-1)
	biased := l.add(l.choose(l.below(exponent, bias), exponent, bias), bias)
	sign := l.shl(l.convert(negative, ir.I32, false), exponentBits)
	scale := l.shl(l.convert(l.or(sign, biased), l.IntType(int(l.BitsOf(t))), false), fractionBits)
	return l.FMul(l.Cast(ir.OpUIToFP, leading, t), l.reinterpret(scale, t))
}

// leadingBits shifts an unsigned number right until it fits precision bits, and says how far. The lowest bit of the
// result is set if any that were lost is, so it rounds to any format with two bits less as the whole number does.
func (l *lowerer) leadingBits(limbs []ir.Value, precision int) (leading, exponent ir.Value) {
	type window struct{ high, low, lost, exponent ir.Value }
	choose := func(condition ir.Value, x, y window) window {
		return window{l.choose(condition, x.high, y.high), l.choose(condition, x.low, y.low),
			l.choose(condition, x.lost, y.lost), l.choose(condition, x.exponent, y.exponent)}
	}
	zero := l.Zero(ir.I64)
	w, below := window{zero, l.convert(limbs[0], ir.I64, false), zero, l.Zero(ir.I32)}, zero
	for i, high := range limbs[1:] {
		if i > 0 {
			below = l.or(below, limbs[i-1])
		}
		w = choose(l.nonzero(high), window{high, limbs[i], below, l.Int(ir.I32, int64(i*limbBits))}, w)
	}
	shiftIf := func(excess ir.Value, step int) {
		if !l.IsZero(excess) {
			w = choose(l.nonzero(excess), window{
				l.lshr(w.high, step), l.or(l.lshr(w.low, step), l.shl(w.high, limbBits-step)),
				l.or(w.lost, l.keepLow(w.low, step)), l.add(w.exponent, l.like(w.exponent, step)),
			}, w)
		}
	}
	steps := [...]int{32, 16, 8, 4, 2, 1, 1} // any distance up to 64 is a sum of some of them
	for _, step := range steps {
		shiftIf(l.lshr(w.high, step-1), step)
	}
	w.high = zero
	for _, step := range steps {
		if precision+step <= limbBits {
			shiftIf(l.lshr(w.low, precision+step-1), step)
		}
	}
	return l.or(w.low, l.convert(l.nonzero(w.lost), ir.I64, false)), w.exponent
}

// floatToInteger converts a legal float to the integer type t. What does not fit is poison.
func (l *lowerer) floatToInteger(x ir.Value, t ir.Type, signed bool) value {
	form, bits := l.form(t), int(l.BitsOf(t))
	if len(form) == 1 {
		op, container := ir.OpFPToUI, form[0].typ
		if signed {
			op = ir.OpFPToSI
		}
		if container == ir.I1 {
			container = ir.I32
		}
		return l.resize(l.integer(l.whole(l.Cast(op, x, container))), t, false)
	}
	exponentBits, fractionBits := ir.FloatFormat(l.TypeOf(x))
	raw := l.convert(l.reinterpret(x, l.IntType(l.width(x))), ir.I64, false)
	significand := l.or(l.keepLow(raw, fractionBits), l.like(raw, 1<<fractionBits))
	biased := l.keepLow(l.lshr(raw, fractionBits), exponentBits)
	unit := l.like(raw, 1<<(exponentBits-1)-1+fractionBits) // the exponent at which the last place is 1

	right, most := l.sub(unit, biased), l.like(raw, limbBits-1)
	small := append([]ir.Value{l.arithmetic(ir.OpLShr, significand, l.choose(l.below(right, most), right, most))}, l.zeros(len(form)-1)...)
	large := l.shift(ir.OpShl, append([]ir.Value{significand}, l.zeros(len(form)-1)...), l.sub(biased, unit))
	limbs := l.chooseEach(l.below(biased, unit), small, large)
	if signed {
		limbs = l.negateIf(l.nonzero(l.lshr(raw, exponentBits+fractionBits)), limbs)
	}
	return value{t, l.wrap(limbs, bits)}
}

func (l *lowerer) isSplitFloat(t ir.Type) bool { return l.is(t, split) && l.Kind(t) == ir.FloatKind }

// floatOperation builds an operation on scalars, of which one is a float that the target lacks.
// A bfloat is computed as a float, which has over twice its precision, so rounding twice does no harm.
func (l *lowerer) floatOperation(inst ir.Inst, args []value) value {
	for _, t := range []ir.Type{inst.Type, args[0].typ} {
		if l.isSplitFloat(t) && t != ir.BFloat {
			l.refuse("%v on %s cannot be compiled: SPIR-V has no float wider than 64 bits; use double", inst.Op, l.TypeString(t))
		}
	}
	x, t := args[0].parts[0], inst.Type
	switch op := inst.Op; op {
	case ir.OpFNeg:
		return value{t, []ir.Value{l.xor(x, l.like(x, 0x8000))}}
	case ir.OpUIToFP, ir.OpSIToFP:
		const floatPrecision = 24
		n := l.integer(args[0])
		if n.bits <= floatPrecision { // exact
			return l.narrowToBFloat(l.integerToFloat(n, ir.Float, op == ir.OpSIToFP))
		}
		return l.narrowToBFloat(l.scaleToFloat(n, ir.Float, op == ir.OpSIToFP, floatPrecision))
	case ir.OpFPTrunc:
		return l.narrowToBFloat(l.roundToOddFloat(x))
	case ir.OpFPExt:
		return l.whole(l.Cast(op, l.widenBFloat(x), t))
	case ir.OpFPToUI, ir.OpFPToSI:
		return l.floatToInteger(l.widenBFloat(x), t, op == ir.OpFPToSI)
	case ir.OpFCmp:
		return l.whole(l.emit(inst, l.widenBFloat(x), l.widenBFloat(args[1].parts[0])))
	}
	inst.Type = ir.Float
	return l.narrowToBFloat(l.emit(inst, l.widenBFloat(x), l.widenBFloat(args[1].parts[0])))
}

func (l *lowerer) widenBFloat(bits ir.Value) ir.Value {
	return l.reinterpret(l.shl(l.convert(bits, ir.I32, false), 16), ir.Float)
}

// narrowToBFloat rounds a float to nearest, ties to even.
func (l *lowerer) narrowToBFloat(x ir.Value) value {
	bits := l.reinterpret(x, ir.I32)
	rounded := l.add(bits, l.add(l.keepLow(l.lshr(bits, 16), 1), l.like(bits, 0x7fff)))
	quiet := l.or(bits, l.like(bits, 1<<22))
	result := l.lshr(l.choose(l.FCmp(ir.FloatUNO, x, x), quiet, rounded), 16)
	return value{ir.BFloat, []ir.Value{l.convert(result, l.form(ir.BFloat)[0].typ, false)}}
}

// roundToOddFloat converts a float or a double to the float that rounds to the same bfloat:
// toward zero, with the lowest bit set if that is inexact.
func (l *lowerer) roundToOddFloat(x ir.Value) ir.Value {
	if l.TypeOf(x) == ir.Float {
		return x
	}
	nearest := l.Cast(ir.OpFPTrunc, x, ir.Float)
	back := l.Cast(ir.OpFPExt, nearest, ir.Double)
	awayFromZero := l.below(l.reinterpret(x, ir.I64), l.reinterpret(back, ir.I64))
	truncated := l.sub(l.reinterpret(nearest, ir.I32), l.convert(awayFromZero, ir.I32, false))
	odd := l.reinterpret(l.or(truncated, l.like(truncated, 1)), ir.Float)
	return l.choose(l.FCmp(ir.FloatONE, x, back), odd, nearest)
}
