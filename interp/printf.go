package interp

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A conversion is one specification of a printf format, such as %-8.3v4hlf.
type conversion struct {
	flags            string
	width, precision int // a precision of -1 means none
	lanes            int // zero for a scalar
	bits             uint
	verb             byte
}

// maxField limits a width or a precision.
const maxField = 1 << 16

// A formatter walks the format and the arguments of one call of printf.
type formatter struct {
	rest      string
	args      []operand
	registers []uint64
}

// sprintf formats as OpenCL C's printf does, which is C's with vectors.
func (vm *Machine) sprintf(format string, args []operand, r []uint64) string {
	var out strings.Builder
	for f := (formatter{format, args, r}); ; {
		text, rest, found := strings.Cut(f.rest, "%")
		if out.WriteString(text); !found {
			return out.String()
		}
		f.rest = rest
		c := f.conversion()
		if c.verb == '%' {
			out.WriteByte('%')
			continue
		}
		arg := f.next()
		if max(c.lanes, 1) != arg.lanes {
			trapf("printf's format asks for %d lanes, but the argument has %d", max(c.lanes, 1), arg.lanes)
		}
		for i := range arg.lanes {
			if i > 0 {
				out.WriteByte(',')
			}
			out.WriteString(c.format(vm, arg.element(i), r))
		}
	}
}

func (f *formatter) next() operand {
	if len(f.args) == 0 || f.args[0].bits == 0 {
		trapf("printf's format asks for more arguments than it is given")
	}
	arg := f.args[0]
	f.args = f.args[1:]
	return arg
}

// span consumes the characters that are in the set.
func (f *formatter) span(set string) string {
	taken := f.rest[:len(f.rest)-len(strings.TrimLeft(f.rest, set))]
	f.rest = f.rest[len(taken):]
	return taken
}

func (f *formatter) number() int {
	n, _ := strconv.Atoi(f.span("0123456789")) // no digits mean zero, and too many the greatest int
	if f.span("*") != "" {
		arg := f.next()
		n = int(arg.signed(f.registers, 0))
	}
	if n > maxField || n < -maxField {
		trapf("printf's format has a width or precision above %d", maxField)
	}
	return n
}

func (f *formatter) conversion() conversion {
	c := conversion{flags: f.span("-+ #0"), precision: -1, bits: 64}
	if c.width = f.number(); c.width < 0 {
		c.flags, c.width = c.flags+"-", -c.width
	}
	if f.span(".") != "" {
		c.precision = max(f.number(), -1)
	}
	if f.span("v") != "" {
		c.lanes = f.number()
	}
	switch f.span("hlzjt") {
	case "hh":
		c.bits = 8
	case "h":
		c.bits = 16
	case "", "hl":
		c.bits = 32
	}
	if f.rest == "" {
		trapf("printf's format ends within a conversion")
	}
	c.verb, f.rest = f.rest[0], f.rest[1:]
	return c
}

func (c conversion) has(flag string) bool { return strings.Contains(c.flags, flag) }

func (c conversion) format(vm *Machine, x operand, r []uint64) string {
	if x.isFloat() != strings.Contains("aAeEfFgG", string(c.verb)) {
		trapf("printf's %%%c does not fit an argument of type %s", c.verb, vm.module.TypeString(x.typ))
	}
	switch word := r[x.at]; c.verb {
	case 'c':
		return c.pad("", string([]byte{byte(word)}), false)
	case 's':
		return c.pad("", vm.cString(word, c.precision), false)
	case 'p':
		return c.pad("0x", strconv.FormatUint(word, 16), false)
	case 'd', 'i':
		n := signExtend(word, min(c.bits, x.bits))
		return c.integer(c.sign(n < 0), uint64(max(n, -n)), 10)
	case 'u':
		return c.integer("", word&mask(c.bits), 10)
	case 'o':
		return c.integer("", word&mask(c.bits), 8)
	case 'x', 'X':
		prefix := ""
		if word &= mask(c.bits); c.has("#") && word != 0 {
			prefix = "0x"
		}
		return c.inCase(c.integer(prefix, word, 16))
	case 'a', 'A', 'e', 'E', 'f', 'F', 'g', 'G':
		return c.inCase(c.float(x.format().value(word)))
	}
	trapf("printf's format has the unknown conversion %q", c.verb)
	return ""
}

func (c conversion) inCase(s string) string {
	if c.verb < 'a' {
		return strings.ToUpper(s)
	}
	return s
}

func (c conversion) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case c.has("+"):
		return "+"
	case c.has(" "):
		return " "
	}
	return ""
}

func (c conversion) pad(prefix, body string, zerosAllowed bool) string {
	gap := max(c.width-len(prefix)-len(body), 0)
	switch {
	case c.has("-"):
		return prefix + body + strings.Repeat(" ", gap)
	case c.has("0") && zerosAllowed:
		return prefix + strings.Repeat("0", gap) + body
	}
	return strings.Repeat(" ", gap) + prefix + body
}

func (c conversion) integer(prefix string, n uint64, base int) string {
	digits := strconv.FormatUint(n, base)
	if n == 0 && c.precision == 0 {
		digits = ""
	}
	digits = strings.Repeat("0", max(c.precision-len(digits), 0)) + digits
	if base == 8 && c.has("#") && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	}
	return c.pad(prefix, digits, c.precision < 0)
}

func (c conversion) float(x float64) string {
	sign, size, verb := c.sign(math.Signbit(x)), math.Abs(x), c.verb|' '
	switch {
	case x != x:
		return c.pad(sign, "nan", false)
	case math.IsInf(x, 0):
		return c.pad(sign, "inf", false)
	case verb == 'a':
		// Go writes at least two digits of the exponent, and C one.
		fraction, exponent, _ := strings.Cut(strconv.FormatFloat(size, 'x', c.precision, 64)[2:], "p")
		n, _ := strconv.Atoi(exponent)
		return c.pad(sign+"0x", fmt.Sprintf("%sp%+d", fraction, n), true)
	}
	layout, precision := "%.*", c.precision
	if precision < 0 {
		precision = 6
	}
	if c.has("#") {
		layout = "%#.*"
	}
	return c.pad(sign, fmt.Sprintf(layout+string(verb), precision, size), true)
}
