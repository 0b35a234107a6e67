package gpu

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// A MathFunc is a function for [Builder.Math]. Its arguments are scalars or vectors of one type.
// Its precision is the one that the target's API promises, which is lower on Vulkan.
type MathFunc uint8

// The functions of floats.
const (
	Sqrt MathFunc = iota
	InverseSqrt
	Sin
	Cos
	Tan
	Asin
	Acos
	Atan
	Atan2 // (y, x)
	Sinh
	Cosh
	Tanh
	Exp
	Exp2
	Log
	Log2
	Pow // (x, y); on Vulkan x must be positive
	FAbs
	Floor
	Ceil
	Trunc
	Round     // halves go away from zero
	RoundEven // halves go to the even neighbour
	CopySign  // (magnitude, sign)
	FMin      // (x, y); a number wins over NaN
	FMax      // (x, y); a number wins over NaN
	FMA       // (x, y, z) gives x × y + z
	Mix       // (x, y, a) gives x + (y - x) × a
	Dot       // (x, y) gives a scalar, as do the next two; these take up to four lanes
	Length
	Distance // (x, y)
	Normalize
	Cross // (x, y), of three lanes
)

// The functions of integers.
const (
	SMin MathFunc = iota + Cross + 1 // (x, y), as the next three
	SMax
	UMin
	UMax
	PopCount
	BitReverse
)

// A row without a Vulkan name is one of LLVM's own intrinsics, which serve both targets.
var mathFuncs = [...]struct {
	name, vulkan string
	arity        int
}{
	Sqrt: {"sqrt", "", 1}, InverseSqrt: {"rsqrt", "rsqrt", 1},
	Sin: {"sin", "", 1}, Cos: {"cos", "", 1}, Tan: {"tan", "", 1},
	Asin: {"asin", "", 1}, Acos: {"acos", "", 1}, Atan: {"atan", "", 1}, Atan2: {"atan2", "", 2},
	Sinh: {"sinh", "", 1}, Cosh: {"cosh", "", 1}, Tanh: {"tanh", "", 1},
	Exp: {"exp", "", 1}, Exp2: {"exp2", "", 1}, Log: {"log", "", 1}, Log2: {"log2", "", 1}, Pow: {"pow", "", 2},
	FAbs: {"fabs", "", 1}, Floor: {"floor", "", 1}, Ceil: {"ceil", "", 1}, Trunc: {"trunc", "", 1},
	Round: {"round", "", 1}, RoundEven: {"roundeven", "", 1}, CopySign: {"copysign", "", 2},
	FMin: {"minnum", "", 2}, FMax: {"maxnum", "", 2}, FMA: {"fma", "", 3}, Mix: {"mix", "lerp", 3},
	Dot: {"dot", "fdot", 2}, Length: {"length", "length", 1}, Distance: {"distance", "distance", 2},
	Normalize: {"normalize", "normalize", 1}, Cross: {"cross", "cross", 2},
	SMin: {"smin", "", 2}, SMax: {"smax", "", 2}, UMin: {"umin", "", 2}, UMax: {"umax", "", 2},
	PopCount: {"ctpop", "", 1}, BitReverse: {"bitreverse", "", 1},
}

// Arity returns the number of arguments that f takes, or zero if there is no such function.
func (f MathFunc) Arity() int {
	if int(f) >= len(mathFuncs) {
		return 0
	}
	return mathFuncs[f].arity
}

// Math appends a call of f.
func (b *Builder) Math(f MathFunc, args ...ir.Value) ir.Value {
	if f.Arity() == 0 {
		return b.Fail("there is no math function %d", f)
	}
	row := &mathFuncs[f]
	if len(args) != row.arity {
		return b.Fail("%s takes %d arguments, not %d", row.name, row.arity, len(args))
	}
	t := b.TypeOf(args[0])
	if !b.worksOn(f, t) {
		return b.Fail("%s does not work on %s", row.name, b.TypeString(t))
	}
	if !b.takes(row.name, args, slices.Repeat([]ir.Type{t}, row.arity)...) {
		return 0
	}
	if f == Dot || f == Length || f == Distance {
		t = b.Scalar(t)
	}
	switch {
	case row.vulkan == "":
		return b.CallIntrinsic(row.name, t, args...)
	case b.module.IsVulkan():
		return b.shaderCall(row.vulkan, t, args...)
	}
	return b.OpenCL(row.name, t, args...)
}

func (b *Builder) worksOn(f MathFunc, t ir.Type) bool {
	isInts, lanes := b.Kind(b.Scalar(t)) == ir.IntKind, b.Lanes(t)
	switch {
	case f >= SMin:
		return isInts
	case f == Cross && lanes != 3, f >= Dot && lanes > 4:
		return false
	}
	return !isInts && b.module.isNumbers(t)
}
