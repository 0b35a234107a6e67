package isel

import (
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/spirv/opencl"
)

var mathBuiltins = [...]builtin{
	{"acos", "FF", asStd, spirv.Word(opencl.Acos), 0},
	{"acosh", "FF", asStd, spirv.Word(opencl.Acosh), 0},
	{"acospi", "FF", asStd, spirv.Word(opencl.Acospi), 0},
	{"asin", "FF", asStd, spirv.Word(opencl.Asin), 0},
	{"asinh", "FF", asStd, spirv.Word(opencl.Asinh), 0},
	{"asinpi", "FF", asStd, spirv.Word(opencl.Asinpi), 0},
	{"atan", "FF", asStd, spirv.Word(opencl.Atan), 0},
	{"atan2", "FFF", asStd, spirv.Word(opencl.Atan2), 0},
	{"atan2pi", "FFF", asStd, spirv.Word(opencl.Atan2pi), 0},
	{"atanh", "FF", asStd, spirv.Word(opencl.Atanh), 0},
	{"atanpi", "FF", asStd, spirv.Word(opencl.Atanpi), 0},
	{"cbrt", "FF", asStd, spirv.Word(opencl.Cbrt), 0},
	{"ceil", "FF", asStd, spirv.Word(opencl.Ceil), 0},
	{"copysign", "FFF", asStd, spirv.Word(opencl.Copysign), 0},
	{"cos", "FF", asStd, spirv.Word(opencl.Cos), 0},
	{"cosh", "FF", asStd, spirv.Word(opencl.Cosh), 0},
	{"cospi", "FF", asStd, spirv.Word(opencl.Cospi), 0},
	{"erf", "FF", asStd, spirv.Word(opencl.Erf), 0},
	{"erfc", "FF", asStd, spirv.Word(opencl.Erfc), 0},
	{"exp", "FF", asStd, spirv.Word(opencl.Exp), 0},
	{"exp10", "FF", asStd, spirv.Word(opencl.Exp10), 0},
	{"exp2", "FF", asStd, spirv.Word(opencl.Exp2), 0},
	{"expm1", "FF", asStd, spirv.Word(opencl.Expm1), 0},
	{"fabs", "FF", asStd, spirv.Word(opencl.Fabs), 0},
	{"fdim", "FFF", asStd, spirv.Word(opencl.Fdim), 0},
	{"floor", "FF", asStd, spirv.Word(opencl.Floor), 0},
	{"fma", "FFFF", asStd, spirv.Word(opencl.Fma), 0},
	{"fmax", "FFt", asStd, spirv.Word(opencl.Fmax), 0},
	{"fmin", "FFt", asStd, spirv.Word(opencl.Fmin), 0},
	{"fmod", "FFF", asStd, spirv.Word(opencl.Fmod), 0},
	{"fract", "FFP", asStd, spirv.Word(opencl.Fract), 0},
	{"frexp", "FFQ", asStd, spirv.Word(opencl.Frexp), 0},
	{"half_cos", "FF", asStd, spirv.Word(opencl.HalfCos), 0},
	{"half_divide", "FFF", asStd, spirv.Word(opencl.HalfDivide), 0},
	{"half_exp", "FF", asStd, spirv.Word(opencl.HalfExp), 0},
	{"half_exp10", "FF", asStd, spirv.Word(opencl.HalfExp10), 0},
	{"half_exp2", "FF", asStd, spirv.Word(opencl.HalfExp2), 0},
	{"half_log", "FF", asStd, spirv.Word(opencl.HalfLog), 0},
	{"half_log10", "FF", asStd, spirv.Word(opencl.HalfLog10), 0},
	{"half_log2", "FF", asStd, spirv.Word(opencl.HalfLog2), 0},
	{"half_powr", "FFF", asStd, spirv.Word(opencl.HalfPowr), 0},
	{"half_recip", "FF", asStd, spirv.Word(opencl.HalfRecip), 0},
	{"half_rsqrt", "FF", asStd, spirv.Word(opencl.HalfRsqrt), 0},
	{"half_sin", "FF", asStd, spirv.Word(opencl.HalfSin), 0},
	{"half_sqrt", "FF", asStd, spirv.Word(opencl.HalfSqrt), 0},
	{"half_tan", "FF", asStd, spirv.Word(opencl.HalfTan), 0},
	{"hypot", "FFF", asStd, spirv.Word(opencl.Hypot), 0},
	{"ilogb", "IF", asStd, spirv.Word(opencl.Ilogb), 0},
	{"ldexp", "FFi", asStd, spirv.Word(opencl.Ldexp), 0},
	{"lgamma", "FF", asStd, spirv.Word(opencl.Lgamma), 0},
	{"lgamma_r", "FFQ", asStd, spirv.Word(opencl.LgammaR), 0},
	{"log", "FF", asStd, spirv.Word(opencl.Log), 0},
	{"log10", "FF", asStd, spirv.Word(opencl.Log10), 0},
	{"log1p", "FF", asStd, spirv.Word(opencl.Log1p), 0},
	{"log2", "FF", asStd, spirv.Word(opencl.Log2), 0},
	{"logb", "FF", asStd, spirv.Word(opencl.Logb), 0},
	{"mad", "FFFF", asStd, spirv.Word(opencl.Mad), 0},
	{"maxmag", "FFF", asStd, spirv.Word(opencl.Maxmag), 0},
	{"minmag", "FFF", asStd, spirv.Word(opencl.Minmag), 0},
	{"modf", "FFP", asStd, spirv.Word(opencl.Modf), 0},
	{"nan", "FU", asStd, spirv.Word(opencl.Nan), 0},
	{"native_cos", "FF", asStd, spirv.Word(opencl.NativeCos), 0},
	{"native_divide", "FFF", asStd, spirv.Word(opencl.NativeDivide), 0},
	{"native_exp", "FF", asStd, spirv.Word(opencl.NativeExp), 0},
	{"native_exp10", "FF", asStd, spirv.Word(opencl.NativeExp10), 0},
	{"native_exp2", "FF", asStd, spirv.Word(opencl.NativeExp2), 0},
	{"native_log", "FF", asStd, spirv.Word(opencl.NativeLog), 0},
	{"native_log10", "FF", asStd, spirv.Word(opencl.NativeLog10), 0},
	{"native_log2", "FF", asStd, spirv.Word(opencl.NativeLog2), 0},
	{"native_powr", "FFF", asStd, spirv.Word(opencl.NativePowr), 0},
	{"native_recip", "FF", asStd, spirv.Word(opencl.NativeRecip), 0},
	{"native_rsqrt", "FF", asStd, spirv.Word(opencl.NativeRsqrt), 0},
	{"native_sin", "FF", asStd, spirv.Word(opencl.NativeSin), 0},
	{"native_sqrt", "FF", asStd, spirv.Word(opencl.NativeSqrt), 0},
	{"native_tan", "FF", asStd, spirv.Word(opencl.NativeTan), 0},
	{"nextafter", "FFF", asStd, spirv.Word(opencl.Nextafter), 0},
	{"pow", "FFF", asStd, spirv.Word(opencl.Pow), 0},
	{"pown", "FFi", asStd, spirv.Word(opencl.Pown), 0},
	{"powr", "FFF", asStd, spirv.Word(opencl.Powr), 0},
	{"remainder", "FFF", asStd, spirv.Word(opencl.Remainder), 0},
	{"remquo", "FFFQ", asStd, spirv.Word(opencl.Remquo), 0},
	{"rint", "FF", asStd, spirv.Word(opencl.Rint), 0},
	{"rootn", "FFi", asStd, spirv.Word(opencl.Rootn), 0},
	{"round", "FF", asStd, spirv.Word(opencl.Round), 0},
	{"rsqrt", "FF", asStd, spirv.Word(opencl.Rsqrt), 0},
	{"sin", "FF", asStd, spirv.Word(opencl.Sin), 0},
	{"sincos", "FFP", asStd, spirv.Word(opencl.Sincos), 0},
	{"sinh", "FF", asStd, spirv.Word(opencl.Sinh), 0},
	{"sinpi", "FF", asStd, spirv.Word(opencl.Sinpi), 0},
	{"sqrt", "FF", asStd, spirv.Word(opencl.Sqrt), 0},
	{"tan", "FF", asStd, spirv.Word(opencl.Tan), 0},
	{"tanh", "FF", asStd, spirv.Word(opencl.Tanh), 0},
	{"tanpi", "FF", asStd, spirv.Word(opencl.Tanpi), 0},
	{"tgamma", "FF", asStd, spirv.Word(opencl.Tgamma), 0},
	{"trunc", "FF", asStd, spirv.Word(opencl.Trunc), 0},
}

var integerBuiltins = [...]builtin{
	{"abs", "GG", asStd, spirv.Word(opencl.SAbs), spirv.Word(opencl.UAbs)},
	{"abs_diff", "GGG", asStd, spirv.Word(opencl.SAbsDiff), spirv.Word(opencl.UAbsDiff)},
	{"add_sat", "GGG", asStd, spirv.Word(opencl.SAddSat), spirv.Word(opencl.UAddSat)},
	{"clamp", "GGtt", asStd, spirv.Word(opencl.SClamp), spirv.Word(opencl.UClamp)},
	{"clz", "GG", asStd, spirv.Word(opencl.Clz), 0},
	{"ctz", "GG", asStd, spirv.Word(opencl.Ctz), 0},
	{"hadd", "GGG", asStd, spirv.Word(opencl.SHadd), spirv.Word(opencl.UHadd)},
	{"mad24", "MMMM", asStd, spirv.Word(opencl.SMad24), spirv.Word(opencl.UMad24)},
	{"mad_hi", "GGGG", asStd, spirv.Word(opencl.SMadHi), spirv.Word(opencl.UMadHi)},
	{"mad_sat", "GGGG", asStd, spirv.Word(opencl.SMadSat), spirv.Word(opencl.UMadSat)},
	{"max", "GGt", asStd, spirv.Word(opencl.SMax), spirv.Word(opencl.UMax)},
	{"min", "GGt", asStd, spirv.Word(opencl.SMin), spirv.Word(opencl.UMin)},
	{"mul24", "MMM", asStd, spirv.Word(opencl.SMul24), spirv.Word(opencl.UMul24)},
	{"mul_hi", "GGG", asStd, spirv.Word(opencl.SMulHi), spirv.Word(opencl.UMulHi)},
	{"popcount", "GG", asStd, spirv.Word(opencl.Popcount), 0},
	{"rhadd", "GGG", asStd, spirv.Word(opencl.SRhadd), spirv.Word(opencl.URhadd)},
	{"rotate", "GGG", asStd, spirv.Word(opencl.Rotate), 0},
	{"sub_sat", "GGG", asStd, spirv.Word(opencl.SSubSat), spirv.Word(opencl.USubSat)},
	{"upsample", "WGG", asStd, spirv.Word(opencl.SUpsample), spirv.Word(opencl.UUpsample)},
}

// commonBuiltins holds the common, geometric and vector functions.
var commonBuiltins = [...]builtin{
	{"clamp", "FFtt", asStd, spirv.Word(opencl.Fclamp), 0},
	{"cross", "CCC", asStd, spirv.Word(opencl.Cross), 0},
	{"degrees", "FF", asStd, spirv.Word(opencl.Degrees), 0},
	{"distance", "sVV", asStd, spirv.Word(opencl.Distance), 0},
	{"fast_distance", "sVV", asStd, spirv.Word(opencl.FastDistance), 0},
	{"fast_length", "sV", asStd, spirv.Word(opencl.FastLength), 0},
	{"fast_normalize", "VV", asStd, spirv.Word(opencl.FastNormalize), 0},
	{"length", "sV", asStd, spirv.Word(opencl.Length), 0},
	{"max", "FFt", asStd, spirv.Word(opencl.FmaxCommon), 0},
	{"min", "FFt", asStd, spirv.Word(opencl.FminCommon), 0},
	{"mix", "FFFt", asStd, spirv.Word(opencl.Mix), 0},
	{"normalize", "VV", asStd, spirv.Word(opencl.Normalize), 0},
	{"radians", "FF", asStd, spirv.Word(opencl.Radians), 0},
	{"sign", "FF", asStd, spirv.Word(opencl.Sign), 0},
	{"smoothstep", "FttF", asStd, spirv.Word(opencl.Smoothstep), 0},
	{"step", "FtF", asStd, spirv.Word(opencl.Step), 0},
	{"dot", "sFF", lowerDot, 0, 0},
	{"shuffle", "NTN", lowerShuffle, spirv.Word(opencl.Shuffle), 0},
	{"shuffle2", "NTTN", lowerShuffle, spirv.Word(opencl.Shuffle2), 0},
}

func lowerDot(s *selector, c builtinCall) spirv.ID {
	op := spirv.OpDot
	if c.generic == c.result {
		op = spirv.OpFMul
	}
	return s.op(op, s.typ(c.result), s.value(c.args[0]), s.value(c.args[1]))
}

func lowerShuffle(s *selector, c builtinCall) spirv.ID {
	mask := s.f.TypeOf(c.args[len(c.args)-1])
	isPowerOfTwo := func(n int) bool { return n > 0 && n != 3 }
	if !s.fits('U', mask, c.result) || s.m.Scalar(c.result) != s.m.Scalar(c.generic) ||
		!isPowerOfTwo(s.m.Lanes(mask)) || !isPowerOfTwo(s.m.Lanes(c.generic)) {
		s.failCall(c, "it takes vectors of 2, 4, 8 or 16 elements, and a mask of integers in the shape of the result")
	}
	return asStd(s, c)
}
