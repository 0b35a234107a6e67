package spirv

import (
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// A numberFormat says how to read a literal of a scalar type. The zero value is no known format.
type numberFormat struct {
	width        uint16
	exponentBits uint8 // zero for an integer
	signed       bool
}

// formatOf returns the format of the type that inst declares.
func formatOf(inst Instruction) numberFormat {
	width := inst.word(2)
	switch {
	case width > math.MaxUint16:
	case inst.Op() == OpTypeInt:
		return numberFormat{width: uint16(width), signed: inst.word(3) != 0}
	case len(inst) > 3: // a float with an encoding of its own
		if width == 16 && FPEncoding(inst[3]) == FPEncodingBFloat16KHR {
			return numberFormat{width: 16, exponentBits: 8}
		}
	case width == 16:
		return numberFormat{width: 16, exponentBits: 5}
	case width == 32:
		return numberFormat{width: 32, exponentBits: 8}
	case width == 64:
		return numberFormat{width: 64, exponentBits: 11}
	}
	return numberFormat{}
}

func (f numberFormat) words() int { return max(1, (int(f.width)+31)/32) }

// append writes a literal. It reports false, and writes nothing, if no text
// would assemble back into exactly these words.
func (f numberFormat) append(dst []byte, literal []Word) ([]byte, bool) {
	if f.width == 0 || f.width > 64 || len(literal) != f.words() {
		return dst, false
	}
	value, spare := uint64(literal[0]), 64-f.width
	if len(literal) == 2 {
		value |= uint64(literal[1]) << 32
	} else if f.signed {
		value = uint64(int32(value))
	}
	switch {
	case f.signed && int64(value)<<spare>>spare == int64(value):
		return strconv.AppendInt(dst, int64(value), 10), true
	case f.signed || value<<spare>>spare != value:
		return dst, false
	case f.exponentBits == 0:
		return strconv.AppendUint(dst, value, 10), true
	}
	return f.appendFloat(dst, value), true
}

// appendFloat writes ordinary values in decimal. Subnormals, infinities and NaNs
// are hexadecimal, the last two with an exponent one past the largest, as spirv-as reads them.
func (f numberFormat) appendFloat(dst []byte, value uint64) []byte {
	fractionBits := int(f.width) - 1 - int(f.exponentBits)
	bias := 1<<(f.exponentBits-1) - 1
	fraction := value & (1<<fractionBits - 1)
	exponent := int(value>>fractionBits)&(1<<f.exponentBits-1) - bias
	if value>>(f.width-1) != 0 {
		dst = append(dst, '-')
	}
	switch {
	case exponent == -bias && fraction == 0:
		return append(dst, '0')
	case exponent == -bias:
		shift := fractionBits + 1 - bits.Len64(fraction) // moves the leading one before the point
		fraction, exponent = fraction<<shift, exponent+1-shift
	case exponent <= bias:
		magnitude := math.Ldexp(float64(fraction|1<<fractionBits), exponent-fractionBits)
		return strconv.AppendFloat(dst, magnitude, 'g', -1, max(32, int(f.width)))
	}
	// A one above 60 fraction bits makes the digits "1" and then the whole fraction.
	digits := strconv.FormatUint(1<<60|fraction<<(60-fractionBits), 16)
	dst = append(dst, "0x1"...)
	if digits = strings.TrimRight(digits[1:], "0"); digits != "" {
		dst = append(append(dst, '.'), digits...)
	}
	dst = append(dst, 'p')
	if exponent > 0 {
		dst = append(dst, '+')
	}
	return strconv.AppendInt(dst, int64(exponent), 10)
}
