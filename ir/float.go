package ir

import "math"

// Float returns the value of type t that is nearest to x. The type is half,
// bfloat, float or double, or a vector of one, which gives a splat.
func (m *Module) Float(t Type, x float64) Value {
	scalar := m.Scalar(m.known(t))
	if m.Kind(scalar) != FloatKind {
		return m.internConst(Const{Kind: ConstFloat, Type: t}) // for the verifier to refuse
	}
	return m.FromBits(t, FloatBits(scalar, x))
}

// FloatFormat returns the widths of the exponent and the stored fraction of half, bfloat, float or double.
func FloatFormat(t Type) (exponent, fraction int) {
	switch t {
	case Half:
		return 5, 10
	case BFloat:
		return 8, 7
	case Float:
		return 8, 23
	}
	return 11, 52
}

// FloatBits rounds x to half, bfloat, float or double, ties to even. A NaN keeps the top of its payload.
func FloatBits(t Type, x float64) uint64 {
	bits := math.Float64bits(x)
	exponent, fraction := FloatFormat(t)
	if fraction == 52 {
		return bits
	}
	sign, infinity := bits>>63<<(exponent+fraction), uint64(1<<exponent-1)<<fraction
	if x != x {
		if payload := bits << 12 >> (64 - fraction); payload != 0 {
			return sign | infinity | payload
		}
		return sign | infinity | 1<<(fraction-1)
	}
	// Counting units in the last place lets a carry run into the exponent.
	bias := 1<<(exponent-1) - 1
	scale := max(int(bits<<1>>53)-1023, 1-bias)
	if scale > bias {
		return sign | infinity
	}
	units := uint64(math.RoundToEven(math.Ldexp(math.Abs(x), fraction-scale)))
	return sign | (uint64(scale+bias-1)<<fraction + units)
}

// FloatValue returns the half, bfloat, float or double that has the given bits. A NaN keeps its payload.
func FloatValue(t Type, bits uint64) float64 {
	exponent, fraction := FloatFormat(t)
	if fraction == 52 {
		return math.Float64frombits(bits)
	}
	sign, stored := bits>>(exponent+fraction)<<63, bits&(1<<fraction-1)
	biased, bias := int(bits>>fraction)&(1<<exponent-1), 1<<(exponent-1)-1
	switch biased {
	case 1<<exponent - 1:
		return math.Float64frombits(sign | 0x7ff<<52 | stored<<(52-fraction))
	case 0:
		return math.Float64frombits(sign | math.Float64bits(math.Ldexp(float64(stored), 1-bias-fraction)))
	}
	return math.Float64frombits(sign | uint64(biased-bias+1023)<<52 | stored<<(52-fraction))
}
