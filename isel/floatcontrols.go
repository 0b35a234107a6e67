package isel

import (
	"math"
	"slices"
	"strconv"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/spirv/opencl"
)

// This file holds the extensions that say how exact a float operation is: SPV_KHR_float_controls2 and SPV_INTEL_fp_max_error.

// usesFloatControls2 reports whether fast-math flags take the extension's form, which a stated default demands.
func (s *selector) usesFloatControls2() bool {
	return !s.target.Vulkan && s.target.Prefers(spirv.SPV_KHR_float_controls2) || slices.ContainsFunc(s.m.Named(executionModeName), s.isFloatDefault)
}

func (s *selector) isFloatDefault(statedMode ir.MD) bool {
	mode, _ := s.m.ElemUint(statedMode, 1)
	return mode == uint64(spirv.ExecutionModeFPFastMathDefault)
}

// finerFastMath replaces Fast, which the extension forbids, by the liberties that it names one by one.
func (s *selector) finerFastMath(mode spirv.FPFastMathMode, flags ir.Flags) spirv.FPFastMathMode {
	const both = ir.AllowContract | ir.Reassoc
	mode &^= spirv.FPFastMathModeFast
	if flags&both != 0 {
		s.capability(spirv.CapabilityFloatControls2)
	}
	if flags&ir.AllowContract != 0 {
		mode |= spirv.FPFastMathModeAllowContract
	}
	if flags&ir.Reassoc != 0 {
		mode |= spirv.FPFastMathModeAllowReassoc
	}
	if flags&both == both {
		mode |= spirv.FPFastMathModeAllowTransform
	}
	return mode
}

// strictDefaults takes the place of ContractionOff and SignedZeroInfNanPreserve, which an
// entry point that has a default must not have. It covers the types that have none yet.
func (s *selector) strictDefaults(entry spirv.ID) {
	for _, t := range [...]ir.Type{ir.Half, ir.Float, ir.Double} {
		if id := s.types[t].id; id != 0 {
			s.executionMode(entry, spirv.ExecutionModeFPFastMathDefault, id, s.uint(spirv.Word(spirv.FPFastMathModeNone)))
		}
	}
}

// tolerance passes on !fpmath, which only allows a less exact result.
func (s *selector) tolerance(v ir.Value, fpmath ir.MD) {
	ulps := s.m.Elem(fpmath, 0).Value
	if s.target.Prefers(spirv.SPV_INTEL_fp_max_error) && s.m.ConstKind(ulps) == ir.ConstFloat && s.m.Const(ulps).Type == ir.Float {
		s.decorate(s.ids[v], spirv.DecorationFPMaxErrorDecorationINTEL, spirv.Word(s.m.Const(ulps).Bits))
	}
}

// boundedOperation selects DPC++'s llvm.fpbuiltin.<name>, whose call demands an accuracy.
func (s *selector) boundedOperation(v ir.Value, f *ir.Function, name string) spirv.ID {
	rows := friendlyStd(name)
	for op := ir.OpFAdd; op <= ir.OpFRem; op++ {
		if op.String() == name {
			rows, s.mustNotContract = []builtin{{shape: "FFF", lower: asOp, code: spirv.Word(plainOps[op])}}, true
		}
	}
	if name == "sincos" {
		rows = []builtin{{shape: "vFPP", lower: lowerBothSinCos}}
	}
	for i := range rows {
		if bound := s.bind(&rows[i], f); bound != nil {
			id := bound.lower(s, builtinCall{bound, v, s.f.CallArgs(v)})
			s.maxError(v, id)
			return id
		}
	}
	s.fail("@%s is not a known operation on these types", f.Name)
	return 0
}

func (s *selector) maxError(call ir.Value, id spirv.ID) {
	text, stated := s.m.Attrs(s.f.Inst(call).Attrs).Func.Lookup("fpbuiltin-max-error")
	if !stated || id == 0 {
		return
	}
	ulps, err := strconv.ParseFloat(text, 32)
	if err != nil {
		s.fail(`"fpbuiltin-max-error" must be a number, not %q`, text)
	}
	if s.target.Allows(spirv.SPV_INTEL_fp_max_error) || ulps < guaranteedError(s.f.Callee(call).Intrinsic) {
		s.decorate(id, spirv.DecorationFPMaxErrorDecorationINTEL, math.Float32bits(float32(ulps)))
	}
}

// guaranteedError returns a bound, in units of the last place, that OpenCL's full profile keeps without being asked.
func guaranteedError(intrinsic string) float64 {
	switch intrinsic {
	case "fpbuiltin.fadd", "fpbuiltin.fsub", "fpbuiltin.fmul", "fpbuiltin.frem", "fpbuiltin.ldexp":
		return 0.5
	case "fpbuiltin.fdiv":
		return 2.5
	case "fpbuiltin.sqrt":
		return 3
	}
	return 16
}

// lowerBothSinCos stores the sine as well as the cosine.
func lowerBothSinCos(s *selector, c builtinCall) spirv.ID {
	sine := s.std(opencl.Sincos, s.typ(c.generic), s.argument(c, 0), s.argument(c, 2))
	s.maxError(c.inst, sine)
	s.do(spirv.OpStore, s.argument(c, 1), sine)
	return 0
}

// isDefaultMathMode reports whether FPFastMathDefault takes a mask.
func isDefaultMathMode(mask spirv.FPFastMathMode) bool {
	const reordering = spirv.FPFastMathModeAllowContract | spirv.FPFastMathModeAllowReassoc
	return spirv.KindFPFastMathMode.Has(spirv.Word(mask)) && mask&spirv.FPFastMathModeFast == 0 &&
		(mask&spirv.FPFastMathModeAllowTransform == 0 || mask&reordering == reordering)
}
