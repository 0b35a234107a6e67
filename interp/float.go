package interp

import (
	"math"
	"math/big"

	"github.com/llc-spirv/llcspirv/ir"
)

// A format is half, bfloat, float or double. All arithmetic is done in double: it has more than twice the
// precision of the others, so rounding a sum, product, quotient or root a second time does no harm.
type format ir.Type

func (o *operand) isFloat() bool { return ir.Half <= o.scalar && o.scalar <= ir.PPCFP128 }

func (o *operand) format() format {
	if require(o.isFloat()); o.scalar > ir.Double {
		trapf("arithmetic on floats of %d bits is not supported", o.bits)
	}
	return format(o.scalar)
}

func (f format) value(bits uint64) float64 {
	switch ir.Type(f) {
	case ir.Float:
		return float64(f32(bits))
	case ir.Double:
		return f64(bits)
	}
	return ir.FloatValue(ir.Type(f), bits)
}

// round returns the nearest value, ties to even. A NaN comes out quiet.
func (f format) round(x float64) uint64 {
	if x != x {
		return ir.FloatBits(ir.Type(f), f64(bits64(x)|1<<51))
	}
	if ir.Type(f) == ir.Float {
		return bits32(float32(x))
	}
	return ir.FloatBits(ir.Type(f), x)
}

// roundExact rounds a number of any precision once.
func (f format) roundExact(x *big.Float, mode big.RoundingMode) uint64 {
	nearest, accuracy := x.Float64()
	if ir.Type(f) != ir.Double {
		nearest = toOdd(nearest, -float64(accuracy))
	}
	bits := f.round(nearest)
	order := big.NewFloat(f.value(bits)).Cmp(x)
	if x.Signbit() {
		order = -order
	}
	outward := mode == big.ToPositiveInf && !x.Signbit() || mode == big.ToNegativeInf && x.Signbit()
	switch {
	case mode == big.ToNearestEven:
	case mode == big.ToNearestAway:
		if order < 0 && isMidway(x, f.value(bits), f.value(bits+1)) {
			bits++
		}
	case order > 0 && !outward:
		bits--
	case order < 0 && outward:
		bits++
	}
	return bits
}

func isMidway(x *big.Float, a, b float64) bool {
	sum := new(big.Float).SetPrec(64).Add(big.NewFloat(a), big.NewFloat(b)) // exact, for neighbours
	return sum.SetMantExp(sum, -1).Cmp(x) == 0
}

// toOdd takes a rounded number and what rounding lost. If that was anything, it returns the neighbour of the exact
// number whose last bit is set. Rounding this to a narrower format is the same as rounding the exact number.
func toOdd(x, lost float64) float64 {
	if lost == 0 || bits64(x)&1 == 1 || math.IsInf(x, 0) {
		return x
	}
	return math.Nextafter(x, math.Copysign(math.Inf(1), lost))
}

func (f format) fma(x, y, z float64) float64 {
	sum := math.FMA(x, y, z)
	if ir.Type(f) == ir.Double || sum != sum {
		return sum
	}
	product := float64(x * y) // exact
	part := sum - product
	return toOdd(sum, (product-(sum-part))+(z-part))
}

// The classes of llvm.is.fpclass.
const (
	signalingNaN = 1 << iota
	quietNaN
	negativeInfinity
	negativeNormal
	negativeSubnormal
	negativeZero
	positiveZero
	positiveSubnormal
	positiveNormal
	positiveInfinity
)

func (f format) class(bits uint64) uint64 {
	exponentBits, fractionBits := ir.FloatFormat(ir.Type(f))
	top := mask(uint(exponentBits))
	exponent, fraction := bits>>fractionBits&top, bits&mask(uint(fractionBits))
	var rank uint64 // from zero to infinity
	switch {
	case exponent == top && fraction != 0:
		return signalingNaN << (fraction >> (fractionBits - 1))
	case exponent == top:
		rank = 3
	case exponent != 0:
		rank = 2
	case fraction != 0:
		rank = 1
	}
	if bits>>(exponentBits+fractionBits) != 0 {
		return negativeZero >> rank
	}
	return positiveZero << rank
}

// isClass gives 1 where x is in one of the classes.
func isClass(dst, x, classes operand) action {
	f := x.format()
	return mapInts(intOp{narrow: func(x, classes, _ uint64, _ uint) uint64 { return bit(f.class(x)&classes != 0) }}, dst, x, classes)
}

// A floatOp is a lane-wise operation on up to three numbers. Operands and results that are integers are taken as signed.
type floatOp struct {
	arity int
	apply func(x, y, z float64) float64
}

func unary(f func(float64) float64) floatOp {
	return floatOp{1, func(x, _, _ float64) float64 { return f(x) }}
}

func dyadic(f func(x, y float64) float64) floatOp {
	return floatOp{2, func(x, y, _ float64) float64 { return f(x, y) }}
}

func mapFloats(op floatOp, dst operand, args ...operand) action {
	require(len(args) >= op.arity)
	x, y, z := three(dst, args[:op.arity])
	if dst.scalar == ir.Float && x.scalar == ir.Float && y.scalar == ir.Float && z.scalar == ir.Float {
		return func(_ *thread, r []uint64) {
			for i := range dst.lanes {
				result := op.apply(float64(f32(x.get(r, i))), float64(f32(y.get(r, i))), float64(f32(z.get(r, i))))
				r[dst.at+i] = bits32(float32(result))
			}
		}
	}
	readX, readY, readZ, write := x.reader(), y.reader(), z.reader(), dst.writer()
	return func(_ *thread, r []uint64) {
		for i := range dst.lanes {
			dst.set(r, i, write(op.apply(readX(x.get(r, i)), readY(y.get(r, i)), readZ(z.get(r, i)))))
		}
	}
}

func (o operand) reader() func(uint64) float64 {
	if o.isFloat() {
		return o.format().value
	}
	require(o.bits <= 64)
	return func(x uint64) float64 { return float64(signExtend(x, o.bits)) }
}

func (o operand) writer() func(float64) uint64 {
	if o.isFloat() {
		return o.format().round
	}
	require(o.bits <= 64)
	return func(x float64) uint64 { return uint64(int64(x)) }
}

// floatOpByName returns the operation of an instruction or intrinsic, for results that will be rounded to f.
func floatOpByName(name string, f format) floatOp {
	switch name {
	case "fadd":
		return floatOp{2, func(x, y, _ float64) float64 { return x + y }}
	case "fsub":
		return floatOp{2, func(x, y, _ float64) float64 { return x - y }}
	case "fmul":
		return floatOp{2, func(x, y, _ float64) float64 { return x * y }}
	case "fdiv":
		return floatOp{2, func(x, y, _ float64) float64 { return x / y }}
	case "frem":
		return dyadic(math.Mod)
	case "fma":
		return floatOp{3, f.fma}
	case "fmuladd":
		return floatOp{3, func(x, y, z float64) float64 { return f.value(f.round(x*y)) + z }}
	case "minimum":
		return dyadic(minimum)
	case "maximum":
		return dyadic(maximum)
	case "minnum", "minimumnum":
		return dyadic(skippingNaN(minimum))
	case "maxnum", "maximumnum":
		return dyadic(skippingNaN(maximum))
	case "pow", "powi":
		return dyadic(math.Pow)
	case "atan2":
		return dyadic(math.Atan2)
	case "ldexp":
		return dyadic(func(x, n float64) float64 { return math.Ldexp(x, int(min(max(n, -1e4), 1e4))) })
	}
	if fn := mathFunction(name); fn != nil {
		return unary(fn)
	}
	return floatOp{}
}

// mathFunction returns a function of one float that LLVM and OpenCL C call by the same name.
func mathFunction(name string) func(float64) float64 {
	switch name {
	case "sqrt":
		return math.Sqrt
	case "floor":
		return math.Floor
	case "ceil":
		return math.Ceil
	case "trunc":
		return math.Trunc
	case "round":
		return math.Round
	case "rint", "nearbyint", "roundeven":
		return math.RoundToEven
	case "canonicalize":
		return func(x float64) float64 { return x }
	case "sin":
		return math.Sin
	case "cos":
		return math.Cos
	case "tan":
		return math.Tan
	case "asin":
		return math.Asin
	case "acos":
		return acos
	case "atan":
		return math.Atan
	case "sinh":
		return math.Sinh
	case "cosh":
		return math.Cosh
	case "tanh":
		return math.Tanh
	case "exp":
		return math.Exp
	case "exp2":
		return math.Exp2
	case "exp10":
		return func(x float64) float64 { return math.Pow(10, x) }
	case "log":
		return log
	case "log2":
		return log2
	case "log10":
		return log10
	}
	return nil
}

func minimum(x, y float64) float64 { return min(x, y) }

func maximum(x, y float64) float64 { return max(x, y) }

func skippingNaN(f func(x, y float64) float64) func(x, y float64) float64 {
	return func(x, y float64) float64 {
		switch {
		case x != x:
			return y
		case y != y:
			return x
		}
		return f(x, y)
	}
}

// acos avoids the cancellation near 1 that math.Acos has.
func acos(x float64) float64 { return 2 * math.Atan2(math.Sqrt(1-x), math.Sqrt(1+x)) }

// log scales subnormal numbers first, which math.Log gets wrong on amd64.
func log(x float64) float64 {
	if x > 0 && x < 0x1p-1022 {
		return math.Log(x*0x1p60) - 60*math.Ln2
	}
	return math.Log(x)
}

// log2 avoids the cancellation just above 1 that math.Log2 has.
func log2(x float64) float64 {
	if x > 1 && x < 2 {
		return math.Log(x) / math.Ln2
	}
	return math.Log2(x)
}

// log10 is exact for powers of ten.
func log10(x float64) float64 {
	y := log(x) / math.Ln10
	if n := math.Round(y); math.Abs(n) <= 22 && math.Pow10(int(n)) == x {
		return n
	}
	return y
}

// frexp gives the fraction and the exponent.
func frexp() (fraction, exponent floatOp) {
	return unary(func(x float64) float64 { f, _ := math.Frexp(x); return f }),
		unary(func(x float64) float64 { _, e := math.Frexp(x); return float64(e) })
}

// fractionalPart is what modf leaves after the integral part.
func fractionalPart(x float64) float64 {
	if math.IsInf(x, 0) {
		return math.Copysign(0, x)
	}
	return math.Copysign(x-math.Trunc(x), x)
}
