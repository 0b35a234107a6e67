package asm

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// maxDigits bounds the length of a literal, because converting one takes quadratic time.
const maxDigits = 40_000

// literal returns the number that comes next, with any signs in it, without taking it.
func (p *parser) literal() string {
	end := p.pos
	for inWord[p.byteAt(end)] || p.byteAt(end) == '+' {
		end++
	}
	if end-p.pos > maxDigits {
		p.fail("a number may have at most %d digits", maxDigits)
	}
	return p.text[p.pos:end]
}

// integer takes an integer of type t. Like LLVM, it wraps one that does not fit.
func (p *parser) integer(t ir.Type, width uint32) ir.Value {
	start, negative := p.here(), p.peek() == '-'
	if negative {
		start++
	}
	if n, end := p.digitsAt(start); end > start && width <= 64 && !inWord[p.byteAt(end)] {
		if negative {
			n = -n
		}
		p.seek(end)
		return p.fromBits(t, n)
	}
	literal := p.literal()
	digits, base := literal, 10
	if strings.HasPrefix(literal, "u0x") || strings.HasPrefix(literal, "s0x") {
		digits, base = literal[3:], 16
	}
	n, ok := new(big.Int).SetString(digits, base)
	if !ok {
		p.expectedValue(t)
	}
	if literal[0] == 's' && n.Sign() > 0 { // its highest set bit is the sign
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(n.BitLen())))
	}
	if n.Sign() < 0 {
		p.spend(uint64(width / 8))
	}
	p.take(literal)
	return p.m.FromBigBits(t, n)
}

// float takes a floating-point literal of type t.
func (p *parser) float(t ir.Type) ir.Value {
	literal := p.literal()
	unsigned := strings.TrimLeft(literal, "+-")
	isHex := strings.HasPrefix(unsigned, "0x")
	switch {
	case strings.HasPrefix(literal, "f0x"):
		return p.floatBits(t, literal, literal[3:])
	case isHex && !strings.ContainsAny(literal, ".pP") && literal == unsigned:
		return p.oldHexFloat(t, literal)
	case unsigned == "inf" || unsigned == "qnan" || unsigned == "nan" || unsigned == "snan":
		return p.nonFinite(t, literal, unsigned)
	case unsigned == "" || !isDigit(unsigned[0]) || strings.ContainsAny(literal, "_Xo") || !isHex && strings.ContainsAny(literal, "bBOpP"): // Go's spellings
		p.expectedValue(t)
	case !isHex && !strings.Contains(literal, "."):
		p.fail("a constant of type %s needs a decimal point, as in 1.0", p.m.TypeString(t))
	}
	var v ir.Value
	if t == ir.Float || t == ir.Double {
		x, err := strconv.ParseFloat(literal, int(p.m.Info(t).Bits))
		if err != nil {
			p.failFloat(t)
		}
		v = p.fromBits(t, ir.FloatBits(t, x))
	} else {
		v = p.roundFloat(t, literal)
	}
	p.take(literal)
	return v
}

func (p *parser) failFloat(t ir.Type) {
	p.fail("%.40s is not a value of type %s", p.literal(), p.m.TypeString(t))
}

// floatBits takes a literal that spells the bits of a float with the given hexadecimal digits.
func (p *parser) floatBits(t ir.Type, literal, digits string) ir.Value {
	width := int(p.m.Info(t).Bits)
	if bits, err := strconv.ParseUint(digits, 16, min(width, 64)); err == nil {
		p.take(literal)
		return p.fromBits(t, bits)
	}
	bits, ok := new(big.Int).SetString(digits, 16)
	if !ok || bits.Sign() < 0 || bits.BitLen() > width {
		p.failFloat(t)
	}
	p.take(literal)
	return p.m.FromBigBits(t, bits)
}

// hexLetter returns the letter after 0x with which LLVM before 23 writes the bits of type t, or zero for float and double.
func hexLetter(t ir.Type) byte {
	return [...]byte{ir.Half: 'H', ir.BFloat: 'R', ir.X86FP80: 'K', ir.FP128: 'L', ir.PPCFP128: 'M'}[t]
}

// oldHexFloat takes 0x with either a letter and the type's own bits, or the bits of a double with the same value.
func (p *parser) oldHexFloat(t ir.Type, literal string) ir.Value {
	if len(literal) > 3 && literal[2] == hexLetter(t) {
		digits := literal[3:]
		if p.m.Info(t).Bits == 128 && len(digits) > 16 { // the low half comes first
			digits = digits[16:] + digits[:16]
		}
		return p.floatBits(t, literal, digits)
	}
	wide, err := strconv.ParseUint(literal[2:], 16, 64)
	bits := ir.FloatBits(t, math.Float64frombits(wide))
	if err != nil || t > ir.Double || math.Float64bits(ir.FloatValue(t, bits)) != wide {
		p.failFloat(t)
	}
	p.take(literal)
	return p.fromBits(t, bits)
}

// A floatFormat describes a binary floating-point type by the widths of its exponent and of its fraction.
type floatFormat struct {
	t                  ir.Type
	exponent, fraction int
}

func formatOf(t ir.Type) floatFormat {
	switch t {
	case ir.X86FP80:
		return floatFormat{t, 15, 63}
	case ir.FP128:
		return floatFormat{t, 15, 112}
	}
	exponent, fraction := ir.FloatFormat(t) // ppc_fp128 is a double, followed by a correction that we leave zero
	return floatFormat{t, exponent, fraction}
}

// compose returns the float that has a sign and the bits of magnitude: the biased exponent, then the fraction.
func (p *parser) compose(format floatFormat, negative bool, magnitude *big.Int) ir.Value {
	sign := format.exponent + format.fraction
	if format.t == ir.X86FP80 { // stores the bit before the point too
		exponent := new(big.Int).Rsh(magnitude, 63)
		fraction := magnitude.And(magnitude, big.NewInt(math.MaxInt64))
		fraction.SetBit(fraction, 63, uint(exponent.Sign()))
		magnitude, sign = fraction.Or(fraction, exponent.Lsh(exponent, 64)), sign+1
	}
	if negative {
		magnitude.SetBit(magnitude, sign, 1)
	}
	return p.m.FromBigBits(format.t, magnitude)
}

func (f floatFormat) infinity() *big.Int {
	return new(big.Int).Lsh(big.NewInt(1<<f.exponent-1), uint(f.fraction))
}

// nonFinite takes inf, qnan, nan(payload) or snan(payload), with its sign.
func (p *parser) nonFinite(t ir.Type, literal, kind string) ir.Value {
	format := formatOf(t)
	bits, quietBit := format.infinity(), format.fraction-1
	p.take(literal)
	if kind == "nan" || kind == "snan" {
		p.expect('(')
		digits := p.literal()
		payload, ok := new(big.Int).SetString(digits, 0)
		if !ok || payload.Sign() < 0 || payload.BitLen() > quietBit || kind == "snan" && payload.Sign() == 0 {
			p.fail("%s is not the payload of a %s of type %s", p.found(), kind, p.m.TypeString(t))
		}
		p.take(digits)
		p.expect(')')
		bits.Or(bits, payload)
	}
	if kind == "qnan" || kind == "nan" {
		bits.SetBit(bits, quietBit, 1)
	}
	return p.compose(format, literal[0] == '-', bits)
}

// roundFloat rounds a literal to a type that strconv lacks. Going through a double would round twice.
func (p *parser) roundFloat(t ir.Type, literal string) ir.Value {
	// The exponent is applied exactly, so it may have no more digits than the widest type needs.
	mark, maxExponentDigits := strings.LastIndexAny(literal, "pP"), 5
	if !strings.Contains(literal, "0x") {
		mark, maxExponentDigits = strings.LastIndexAny(literal, "eE"), 4
	}
	if mark >= 0 && len(strings.TrimLeft(literal[mark+1:], "+-0")) > maxExponentDigits {
		p.failFloat(t)
	}
	x, ok := new(big.Rat).SetString(literal)
	if !ok {
		p.failFloat(t)
	}
	format, units := formatOf(t), new(big.Int)
	if x.Sign() != 0 {
		// Count units in the last place, so that a carry runs into the exponent.
		bias := 1<<(format.exponent-1) - 1
		rough := new(big.Float).SetMode(big.ToZero).SetRat(x.Abs(x))
		scale := max(rough.MantExp(nil)-1, 1-bias)
		shift := format.fraction - scale
		unit := new(big.Int).Lsh(x.Denom(), uint(max(-shift, 0)))
		_, rest := units.QuoRem(units.Lsh(x.Num(), uint(max(shift, 0))), unit, new(big.Int))
		if half := rest.Lsh(rest, 1).Cmp(unit); half > 0 || half == 0 && units.Bit(0) == 1 {
			units.Add(units, big.NewInt(1))
		}
		units.Add(units, rest.Lsh(big.NewInt(int64(scale+bias-1)), uint(format.fraction)))
	}
	if units.Cmp(format.infinity()) >= 0 {
		p.failFloat(t)
	}
	return p.compose(format, literal[0] == '-', units)
}
