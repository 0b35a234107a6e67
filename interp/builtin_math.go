package interp

import (
	"math"
	"math/big"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// mathFunction decodes OpenCL's math and common functions. The half_ and native_ forms are as exact as the others.
func (d *decoder) mathFunction(c *builtinCall) action {
	name, x := strings.TrimPrefix(strings.TrimPrefix(c.Name, "half_"), "native_"), c.args[0]
	if name == "nan" {
		quiet := c.dst.format().round(math.NaN()) &^ 1
		return mapInts(intOp{arity: 1, narrow: func(code, _, _ uint64, _ uint) uint64 { return quiet | code }}, c.dst, x)
	}
	if !x.isFloat() {
		return nil
	}
	f := x.format()
	if name == "fabs" || name == "copysign" {
		return mapInts(intOpByName(name), c.dst, c.args...)
	}
	if first, second, secondIsInt := twoResults(name, f); first.apply != nil {
		t := x.typ
		if secondIsInt {
			t = d.module.Like(t, ir.I32)
		}
		stored, pointer := d.temp(t), c.need(first.arity + 1)[first.arity]
		return sequence(mapFloats(first, c.dst, c.args...), mapFloats(second, stored, c.args...), d.store(stored, pointer, 0))
	}
	if op := openCLFloatOp(name, f); op.apply != nil {
		return mapFloats(op, c.dst, c.args...)
	}
	return nil
}

// twoResults returns the parts of a function that stores a second result through its last argument.
func twoResults(name string, f format) (first, second floatOp, secondIsInt bool) {
	switch name {
	case "frexp":
		first, second = frexp()
		return first, second, true
	case "modf":
		return unary(fractionalPart), unary(math.Trunc), false
	case "sincos":
		return unary(math.Sin), unary(math.Cos), false
	case "fract":
		belowOne := f.value(f.round(1) - 1)
		return unary(func(x float64) float64 {
			if x == 0 || math.IsInf(x, 0) {
				return math.Copysign(0, x)
			}
			return min(x-math.Floor(x), belowOne)
		}), unary(math.Floor), false
	case "lgamma_r":
		return unary(logGamma), unary(func(x float64) float64 { _, sign := math.Lgamma(x); return float64(sign) }), true
	case "remquo":
		return dyadic(math.Remainder), dyadic(lowQuotient), true
	}
	return first, second, false
}

func openCLFloatOp(name string, f format) floatOp {
	switch name {
	case "fmin", "min":
		name = "minnum"
	case "fmax", "max":
		name = "maxnum"
	case "fmod":
		name = "frem"
	case "divide":
		name = "fdiv"
	case "mad":
		name = "fmuladd"
	case "pown":
		name = "pow"
	case "powr":
		return dyadic(powr)
	case "rootn":
		return dyadic(rootn)
	case "hypot":
		return dyadic(math.Hypot)
	case "remainder":
		return dyadic(math.Remainder)
	case "atan2pi":
		return dyadic(func(y, x float64) float64 { return math.Atan2(y, x) / math.Pi })
	case "fdim":
		return dyadic(func(x, y float64) float64 {
			if x <= y {
				return 0
			}
			return x - y
		})
	case "maxmag":
		return dyadic(func(x, y float64) float64 { return byMagnitude(x, y, maximum) })
	case "minmag":
		return dyadic(func(x, y float64) float64 { return byMagnitude(x, y, minimum) })
	case "nextafter":
		return dyadic(f.nextAfter)
	case "step":
		return dyadic(func(edge, x float64) float64 { return float64(1 - bit(x < edge)) })
	case "clamp":
		return floatOp{3, clamp}
	case "mix":
		return floatOp{3, func(x, y, a float64) float64 { return x + float64((y-x)*a) }}
	case "smoothstep":
		return floatOp{3, func(low, high, x float64) float64 {
			t := clamp((x-low)/(high-low), 0, 1)
			return t * t * (3 - float64(2*t))
		}}
	}
	if fn := openCLMathFunction(name); fn != nil {
		return unary(fn)
	}
	return floatOpByName(name, f)
}

func openCLMathFunction(name string) func(float64) float64 {
	switch name {
	case "acosh":
		return math.Acosh
	case "asinh":
		return math.Asinh
	case "atanh":
		return math.Atanh
	case "acospi":
		return func(x float64) float64 { return acos(x) / math.Pi }
	case "asinpi":
		return func(x float64) float64 { return math.Asin(x) / math.Pi }
	case "atanpi":
		return func(x float64) float64 { return math.Atan(x) / math.Pi }
	case "sinpi":
		return sinPi
	case "cospi":
		return cosPi
	case "tanpi":
		return func(x float64) float64 { return sinPi(x) / cosPi(x) }
	case "cbrt":
		return math.Cbrt
	case "erf":
		return math.Erf
	case "erfc":
		return math.Erfc
	case "expm1":
		return math.Expm1
	case "log1p":
		return math.Log1p
	case "logb":
		return math.Logb
	case "ilogb":
		return func(x float64) float64 { return float64(math.Ilogb(x)) }
	case "lgamma":
		return logGamma
	case "tgamma":
		return math.Gamma
	case "rsqrt":
		return func(x float64) float64 { return 1 / math.Sqrt(x) }
	case "recip":
		return func(x float64) float64 { return 1 / x }
	case "degrees":
		return func(x float64) float64 { return x * (180 / math.Pi) }
	case "radians":
		return func(x float64) float64 { return x * (math.Pi / 180) }
	case "sign":
		return func(x float64) float64 {
			if x != x {
				return 0
			}
			return math.Copysign(float64(bit(x != 0)), x)
		}
	}
	return nil
}

func clamp(x, low, high float64) float64 {
	return skippingNaN(minimum)(skippingNaN(maximum)(x, low), high)
}

func logGamma(x float64) float64 {
	if math.IsInf(x, 0) {
		return math.Inf(1)
	}
	y, _ := math.Lgamma(x)
	return y
}

// sinPi reduces its argument exactly, so whole numbers give zero.
func sinPi(x float64) float64 {
	turn := math.Remainder(x, 2)
	if size := math.Abs(turn); size == 0 || size == 1 {
		return math.Copysign(0, x)
	} else if size > 0.5 {
		turn = math.Copysign(1-size, turn)
	}
	return math.Sin(math.Pi * turn)
}

func cosPi(x float64) float64 { return math.Sin(math.Pi * (0.5 - math.Abs(math.Remainder(x, 2)))) }

func powr(x, y float64) float64 {
	if x < 0 || x != x || y != y || y == 0 && (x == 0 || math.IsInf(x, 0)) || x == 1 && math.IsInf(y, 0) {
		return math.NaN()
	}
	return math.Pow(math.Abs(x), y)
}

func rootn(x, n float64) float64 {
	odd := math.Mod(n, 2) != 0
	if n == 0 || x < 0 && !odd {
		return math.NaN()
	}
	root := math.Pow(math.Abs(x), 1/n)
	if odd {
		return math.Copysign(root, x)
	}
	return root
}

// byMagnitude returns the number whose magnitude pick chooses, or what it chooses of the two if that does not decide.
func byMagnitude(x, y float64, pick func(x, y float64) float64) float64 {
	switch a, b := math.Abs(x), math.Abs(y); {
	case a == b || a != a || b != b:
		return skippingNaN(pick)(x, y)
	case pick(a, b) == a:
		return x
	}
	return y
}

func (f format) nextAfter(x, toward float64) float64 {
	switch {
	case x != x || toward != toward:
		return x + toward
	case x == toward:
		return toward
	case x == 0:
		return math.Copysign(f.value(1), toward)
	case (x < toward) == (x > 0):
		return f.value(f.round(x) + 1)
	}
	return f.value(f.round(x) - 1)
}

// lowQuotient returns the sign and the low seven bits of the quotient that belongs to the remainder.
func lowQuotient(x, y float64) float64 {
	rest := math.Remainder(x, y)
	if rest != rest || math.IsInf(y, 0) {
		return 0
	}
	exact := func(v float64) *big.Rat { return new(big.Rat).SetFloat64(v) }
	q := exact(x)
	n := q.Quo(q.Sub(q, exact(rest)), exact(y)).Num()
	return float64(n.Rem(n, big.NewInt(128)).Int64())
}

// geometric decodes the functions that treat a vector as a point.
func (d *decoder) geometric(c *builtinCall) action {
	var compute func(p, q []float64) []float64
	switch strings.TrimPrefix(c.Name, "fast_") {
	case "dot":
		compute = func(p, q []float64) []float64 {
			sum := p[0] * q[0]
			for i := 1; i < len(p); i++ {
				sum = float64(sum) + float64(p[i]*q[i])
			}
			return []float64{sum}
		}
	case "cross":
		require(c.args[0].lanes >= 3)
		compute = func(p, q []float64) []float64 {
			minor := func(i, j int) float64 { return float64(p[i]*q[j]) - float64(p[j]*q[i]) }
			return []float64{minor(1, 2), minor(2, 0), minor(0, 1), 0}
		}
	case "length":
		compute = func(p, _ []float64) []float64 { return []float64{length(p)} }
	case "distance":
		compute = func(p, q []float64) []float64 {
			for i := range p {
				p[i] -= q[i]
			}
			return []float64{length(p)}
		}
	case "normalize":
		compute = func(p, _ []float64) []float64 { return normalize(p) }
	default:
		return nil
	}
	x, y, _ := three(c.args[0], c.args)
	f := x.format()
	return func(_ *thread, r []uint64) {
		p, q := make([]float64, x.lanes), make([]float64, x.lanes)
		for i := range p {
			p[i], q[i] = f.value(x.get(r, i)), f.value(y.get(r, i))
		}
		for i, v := range compute(p, q)[:c.dst.lanes] {
			c.dst.set(r, i, f.round(v))
		}
	}
}

func length(p []float64) (sum float64) {
	for _, x := range p {
		sum = math.Hypot(sum, x)
	}
	return sum
}

func normalize(p []float64) []float64 {
	var greatest float64
	for _, x := range p {
		greatest = max(greatest, math.Abs(x))
	}
	if greatest == 0 {
		return p
	}
	for i, x := range p {
		if p[i] /= greatest; math.IsInf(x, 0) && !math.IsNaN(greatest) {
			p[i] = math.Copysign(1, x)
		}
	}
	size := length(p)
	for i := range p {
		p[i] /= size
	}
	return p
}
