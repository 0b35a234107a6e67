package isel

import (
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/spirv/opencl"
)

// intrinsic selects the call v of an llvm.* intrinsic, and returns the id of its result or zero.
// Package expand has checked its signature, and has lowered every call that is not selected here.
func (s *selector) intrinsic(v ir.Value, f *ir.Function, args []ir.Value) spirv.ID {
	if inst, n := stdIntrinsic(f.Intrinsic); n > 0 {
		t, operands := s.f.TypeOf(v), make([]spirv.ID, 0, 3)
		for _, arg := range args[:n] { // powi has one exponent for all lanes
			operands = append(operands, s.splat(arg, s.m.Like(t, s.m.Scalar(s.f.TypeOf(arg)))))
		}
		if lanes := s.m.Lanes(t); lanes > 0 && !s.target.HasCoreLanes(lanes) {
			return s.stdByLane(inst, t, operands, args)
		}
		return s.std(inst, s.typ(t), operands...)
	}
	switch f.Intrinsic {
	case "memcpy":
		s.copyMemory(v, args)
	case "ctpop":
		return s.op(spirv.OpBitCount, s.typeOf(v), s.value(args[0]))
	case "bitreverse":
		s.capability(spirv.CapabilityBitInstructions)
		return s.op(spirv.OpBitReverse, s.typeOf(v), s.value(args[0]))
	case "arithmetic.fence":
		return s.op(spirv.OpArithmeticFenceEXT, s.typeOf(v), s.value(args[0]))
	case "expect":
		return s.op(spirv.OpExpectKHR, s.typeOf(v), s.value(args[0]), s.value(args[1]))
	case "assume":
		s.do(spirv.OpAssumeTrueKHR, s.value(args[0]))
	case "stacksave":
		typ := s.typ(s.f.TypeOf(v))
		return s.result(v, s.op(spirv.OpSaveMemoryINTEL, typ), typ)
	case "stackrestore":
		s.do(spirv.OpRestoreMemoryINTEL, s.plainValue(args[0]))
	case "trap":
		s.abort(s.m.Int(ir.I32, -1))
	case "ubsantrap":
		s.abort(args[0])
	default:
		if name, ok := strings.CutPrefix(f.Intrinsic, "fpbuiltin."); ok {
			return s.boundedOperation(v, f, name)
		}
		if b := s.clangBuiltin(f); b != nil {
			return b.lower(s, builtinCall{b, v, args})
		}
		s.fail("OpenCL's SPIR-V has no form for @%s; use an OpenCL built-in, or a Vulkan triple if this is a shader", f.Name)
	}
	return 0
}

// stdByLane applies an instruction to each element of long vectors, which OpenCL.std does not take.
func (s *selector) stdByLane(inst opencl.Inst, t ir.Type, vectors []spirv.ID, args []ir.Value) spirv.ID {
	results, elements := make([]spirv.ID, s.m.Lanes(t)), make([]spirv.ID, len(vectors))
	for lane := range results {
		for i, vector := range vectors {
			elements[i] = s.op(spirv.OpCompositeExtract, s.typ(s.m.Scalar(s.f.TypeOf(args[i]))), vector, spirv.Word(lane))
		}
		results[lane] = s.std(inst, s.typ(s.m.Scalar(t)), elements...)
	}
	return s.op(spirv.OpCompositeConstruct, s.typ(t), results...)
}

// stdIntrinsic returns the instruction of OpenCL.std for an intrinsic and how many
// of the arguments it takes, or zero. Further ones only say which inputs are poison.
func stdIntrinsic(name string) (inst opencl.Inst, operands int) {
	i, found := slices.BinarySearchFunc(stdIntrinsics[:], name, func(row stdRow, name string) int { return strings.Compare(row.name, name) })
	if !found {
		return 0, 0
	}
	return stdIntrinsics[i].inst, stdIntrinsics[i].operands
}

type stdRow struct {
	name     string
	inst     opencl.Inst
	operands int
}

// Sorted by name for binary search.
var stdIntrinsics = [...]stdRow{
	{"abs", opencl.SAbs, 1},
	{"acos", opencl.Acos, 1},
	{"asin", opencl.Asin, 1},
	{"atan", opencl.Atan, 1},
	{"atan2", opencl.Atan2, 2},
	{"ceil", opencl.Ceil, 1},
	{"copysign", opencl.Copysign, 2},
	{"cos", opencl.Cos, 1},
	{"cosh", opencl.Cosh, 1},
	{"ctlz", opencl.Clz, 1},
	{"cttz", opencl.Ctz, 1},
	{"exp", opencl.Exp, 1},
	{"exp10", opencl.Exp10, 1},
	{"exp2", opencl.Exp2, 1},
	{"fabs", opencl.Fabs, 1},
	{"floor", opencl.Floor, 1},
	{"fma", opencl.Fma, 3},
	{"fmuladd", opencl.Mad, 3}, // in the full profile either fused or both steps correctly rounded, as LLVM asks
	{"ldexp", opencl.Ldexp, 2},
	{"log", opencl.Log, 1},
	{"log10", opencl.Log10, 1},
	{"log2", opencl.Log2, 1},
	{"maxnum", opencl.Fmax, 2},
	{"minnum", opencl.Fmin, 2},
	{"nearbyint", opencl.Rint, 1},
	{"pow", opencl.Pow, 2},
	{"powi", opencl.Pown, 2},
	{"rint", opencl.Rint, 1},
	{"round", opencl.Round, 1},
	{"roundeven", opencl.Rint, 1},
	{"sadd.sat", opencl.SAddSat, 2},
	{"sin", opencl.Sin, 1},
	{"sinh", opencl.Sinh, 1},
	{"smax", opencl.SMax, 2},
	{"smin", opencl.SMin, 2},
	{"sqrt", opencl.Sqrt, 1},
	{"ssub.sat", opencl.SSubSat, 2},
	{"tan", opencl.Tan, 1},
	{"tanh", opencl.Tanh, 1},
	{"trunc", opencl.Trunc, 1},
	{"uadd.sat", opencl.UAddSat, 2},
	{"umax", opencl.UMax, 2},
	{"umin", opencl.UMin, 2},
	{"usub.sat", opencl.USubSat, 2},
}

// copyMemory selects memcpy. Both pointers share one set of memory operands, as before SPIR-V 1.4 they must.
func (s *selector) copyMemory(v ir.Value, args []ir.Value) {
	attrs := s.m.Attrs(s.f.Inst(v).Attrs)
	align := max(min(attrs.Param(0).Align, attrs.Param(1).Align), ir.AlignOf(1))
	access := spirv.MemoryAccessAligned
	if !s.m.IsZero(args[3]) {
		access |= spirv.MemoryAccessVolatile
	}
	s.do(spirv.OpCopyMemorySized, s.value(args[0]), s.value(args[1]), s.value(args[2]), spirv.Word(access), alignment(align))
}
