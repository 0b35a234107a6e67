package expand

import (
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// A typeSet is a set of predeclared scalar types, one bit for each.
type typeSet uint32

const (
	integers     typeSet = 1<<ir.I8 | 1<<ir.I16 | 1<<ir.I32 | 1<<ir.I64
	narrowFloats typeSet = 1<<ir.Half | 1<<ir.Float
	floats               = narrowFloats | 1<<ir.Double
	booleans     typeSet = 1 << ir.I1
	words        typeSet = 1 << ir.I32
)

func (s typeSet) has(t ir.Type) bool { return s>>t&1 != 0 }

// A native says which calls of an intrinsic isel selects with exactly LLVM's meaning.
type native struct {
	types  typeSet  // the scalar type of the first argument, or of a length, is one of these
	flags  ir.Flags // and the call has these, which excuse where the instruction differs
	length bool     // argument 2 is a length in bytes, which SPIR-V forbids to be a constant zero
	second typeSet  // if not empty, the scalar type of the second argument is one of these
	always bool
}

// nativeFor is the one table of what isel selects for each target.
func nativeFor(t *target.Target, name string) native {
	per := func(opencl, vulkan typeSet) typeSet {
		if t.Vulkan {
			return vulkan
		}
		return opencl
	}
	with := func(extension spirv.Extension, types typeSet) typeSet {
		if t.Allows(extension) {
			return types
		}
		return 0
	}
	switch name {
	case "abs", "smax", "smin", "umax", "umin":
		return native{types: integers}
	case "ctlz", "ctpop", "cttz":
		return native{types: per(integers, words)}
	case "bitreverse":
		return native{types: per(with(spirv.SPV_KHR_bit_instructions, integers), words)}
	case "sadd.sat", "ssub.sat", "uadd.sat", "usub.sat":
		return native{types: per(integers, 0)}
	case "ceil", "fabs", "floor", "fmuladd", "nearbyint", "rint", "roundeven", "sqrt", "trunc":
		return native{types: floats}
	case "fma":
		if t.Vulkan && !t.Allows(spirv.SPV_KHR_fma) { // Fma may round twice
			return native{types: floats, flags: ir.ApproxFunc}
		}
		return native{types: floats}
	case "copysign", "round":
		return native{types: per(floats, 0)}
	case "ldexp", "powi":
		return native{types: per(floats, 0), second: words}
	case "maxnum", "minnum": // fmin and NMin may return either zero
		return native{types: floats, flags: ir.NoSignedZeros}
	case "acos", "asin", "atan", "cos", "cosh", "exp", "exp10", "exp2", "log", "log10", "log2", "sin", "sinh", "tan", "tanh":
		return native{types: per(floats, narrowFloats)}
	case "atan2", "pow":
		if t.Vulkan { // as in HLSL, Atan2 is undefined at the origin, and Pow unless the base is positive
			return native{types: narrowFloats, flags: ir.ApproxFunc}
		}
		return native{types: floats}
	case "memcpy":
		return native{types: integers, length: true}
	case "memmove", "memset":
		return native{types: per(0, integers), length: true}
	case "assume":
		return native{types: per(with(spirv.SPV_KHR_expect_assume, booleans), 0)}
	case "expect":
		return native{types: per(with(spirv.SPV_KHR_expect_assume, booleans|integers), 0)}
	case "arithmetic.fence":
		return native{types: per(with(spirv.SPV_EXT_arithmetic_fence, floats), 0)}
	case "trap", "ubsantrap":
		return native{always: !t.Vulkan && t.Prefers(spirv.SPV_KHR_abort)}
	case "stackrestore", "stacksave":
		return native{always: hasVariableArrays(t)}
	}
	return native{}
}

func hasVariableArrays(t *target.Target) bool {
	return !t.Vulkan && t.Allows(spirv.SPV_INTEL_variable_length_array)
}

// takes reports whether the types of a call's arguments suit n.
func (n native) takes(m *ir.Module, argType func(i int) ir.Type) bool {
	switch {
	case n.types == 0:
		return n.always
	case n.length:
		return n.types.has(argType(2))
	}
	return n.types.has(m.Scalar(argType(0))) && (n.second == 0 || n.second.has(m.Scalar(argType(1))))
}

func (n native) takesTypes(m *ir.Module, signature *ir.TypeInfo) bool {
	return n.takes(m, func(i int) ir.Type { return signature.Fields[i] })
}

func (x *expander) isNative(c call) bool {
	n := nativeFor(x.target, c.name)
	return n.takes(x.Module, func(i int) ir.Type { return x.TypeOf(c.args[i]) }) && c.flags&n.flags == n.flags &&
		(!n.length || !x.IsZero(c.args[2]) && !x.IsUndefined(c.args[2]))
}
