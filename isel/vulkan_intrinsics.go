package isel

import (
	"math"
	"strconv"
	"strings"

	"github.com/llc-spirv/llcspirv/internal/logical"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/spirv/glsl"
)

// The tables of Vulkan's intrinsics have the form of those for OpenCL's built-ins. Where
// an operation differs between floats and integers, each has a row.

// glslIntrinsics holds those of LLVM's own that package expand leaves.
var glslIntrinsics = [...]builtin{
	{"abs", "GGc", asGLSLOfFirst, spirv.Word(glsl.SAbs), 0},
	{"smin", "GGG", asGLSL, spirv.Word(glsl.SMin), 0},
	{"smax", "GGG", asGLSL, spirv.Word(glsl.SMax), 0},
	{"umin", "GGG", asGLSL, spirv.Word(glsl.UMin), 0},
	{"umax", "GGG", asGLSL, spirv.Word(glsl.UMax), 0},
	{"ctpop", "GG", asOp, spirv.Word(spirv.OpBitCount), 0},
	{"bitreverse", "GG", asOp, spirv.Word(spirv.OpBitReverse), 0},
	{"ctlz", "GGc", lowerLeadingZeros, spirv.Word(glsl.FindUMsb), 0},
	{"cttz", "GGc", lowerTrailingZeros, spirv.Word(glsl.FindILsb), 0},
	{"fabs", "FF", asGLSL, spirv.Word(glsl.FAbs), 0},
	{"floor", "FF", asGLSL, spirv.Word(glsl.Floor), 0},
	{"ceil", "FF", asGLSL, spirv.Word(glsl.Ceil), 0},
	{"trunc", "FF", asGLSL, spirv.Word(glsl.Trunc), 0},
	{"rint", "FF", asGLSL, spirv.Word(glsl.RoundEven), 0},
	{"nearbyint", "FF", asGLSL, spirv.Word(glsl.RoundEven), 0},
	{"roundeven", "FF", asGLSL, spirv.Word(glsl.RoundEven), 0},
	{"minnum", "FFF", asGLSL, spirv.Word(glsl.NMin), 0},
	{"maxnum", "FFF", asGLSL, spirv.Word(glsl.NMax), 0},
	{"fmuladd", "FFFF", asGLSL, spirv.Word(glsl.Fma), 0},
	{"fma", "FFFF", lowerFusedMultiplyAdd, spirv.Word(glsl.Fma), 0},
	{"sqrt", "FF", asGLSL, spirv.Word(glsl.Sqrt), 0},
	{"sin", "FF", asGLSL, spirv.Word(glsl.Sin), 0},
	{"cos", "FF", asGLSL, spirv.Word(glsl.Cos), 0},
	{"tan", "FF", asGLSL, spirv.Word(glsl.Tan), 0},
	{"asin", "FF", asGLSL, spirv.Word(glsl.Asin), 0},
	{"acos", "FF", asGLSL, spirv.Word(glsl.Acos), 0},
	{"atan", "FF", asGLSL, spirv.Word(glsl.Atan), 0},
	{"atan2", "FFF", asGLSL, spirv.Word(glsl.Atan2), 0},
	{"sinh", "FF", asGLSL, spirv.Word(glsl.Sinh), 0},
	{"cosh", "FF", asGLSL, spirv.Word(glsl.Cosh), 0},
	{"tanh", "FF", asGLSL, spirv.Word(glsl.Tanh), 0},
	{"exp", "FF", asGLSL, spirv.Word(glsl.Exp), 0},
	{"exp2", "FF", asGLSL, spirv.Word(glsl.Exp2), 0},
	{"exp10", "FF", lowerExp10, 0, 0},
	{"log", "FF", asGLSL, spirv.Word(glsl.Log), 0},
	{"log2", "FF", asGLSL, spirv.Word(glsl.Log2), 0},
	{"log10", "FF", lowerLog10, spirv.Word(glsl.Log2), 0},
	{"pow", "FFF", asGLSL, spirv.Word(glsl.Pow), 0},
}

var shaderMathIntrinsics = [...]builtin{
	{"spv.all", "cA", lowerBoolReduction, spirv.Word(spirv.OpAll), 0},
	{"spv.any", "cA", lowerBoolReduction, spirv.Word(spirv.OpAny), 0},
	{"spv.isnan", "bF", asOp, spirv.Word(spirv.OpIsNan), 0},
	{"spv.isinf", "bF", asOp, spirv.Word(spirv.OpIsInf), 0},
	{"spv.fdot", "sFF", lowerFloatDot, spirv.Word(spirv.OpDot), 0},
	{"spv.cross", "FFF", lowerCross, spirv.Word(glsl.Cross), 0},
	{"spv.length", "sF", asGLSL, spirv.Word(glsl.Length), 0},
	{"spv.distance", "sFF", asGLSL, spirv.Word(glsl.Distance), 0},
	{"spv.normalize", "FF", asGLSL, spirv.Word(glsl.Normalize), 0},
	{"spv.faceforward", "FFFF", asGLSL, spirv.Word(glsl.FaceForward), 0},
	{"spv.reflect", "FFF", asGLSL, spirv.Word(glsl.Reflect), 0},
	{"spv.refract", "FFFs", asGLSL, spirv.Word(glsl.Refract), 0},
	{"spv.frac", "FF", asGLSL, spirv.Word(glsl.Fract), 0},
	{"spv.rsqrt", "FF", asGLSL, spirv.Word(glsl.InverseSqrt), 0},
	{"spv.lerp", "FFFF", asGLSL, spirv.Word(glsl.FMix), 0},
	{"spv.step", "FFF", asGLSL, spirv.Word(glsl.Step), 0},
	{"spv.smoothstep", "FFFF", asGLSL, spirv.Word(glsl.SmoothStep), 0},
	{"spv.nclamp", "FFFF", asGLSL, spirv.Word(glsl.NClamp), 0},
	{"spv.sclamp", "GGGG", asGLSL, spirv.Word(glsl.SClamp), 0},
	{"spv.uclamp", "GGGG", asGLSL, spirv.Word(glsl.UClamp), 0},
	{"spv.saturate", "FF", lowerSaturate, 0, 0},
	{"spv.sign", "IF", lowerSign, spirv.Word(glsl.FSign), 0},
	{"spv.sign", "IG", lowerSign, spirv.Word(glsl.SSign), 0},
	{"spv.firstbitlow", "II", asGLSL, spirv.Word(glsl.FindILsb), 0},
	{"spv.firstbituhigh", "II", asGLSL, spirv.Word(glsl.FindUMsb), 0},
	{"spv.firstbitshigh", "II", asGLSL, spirv.Word(glsl.FindSMsb), 0},
	{"spv.unpackhalf2x16", "Fn", lowerHalfPair, spirv.Word(glsl.UnpackHalf2x16), 0},
	{"spv.packhalf2x16", "nF", lowerHalfPair, spirv.Word(glsl.PackHalf2x16), 0},
}

var stageIntrinsics = [...]builtin{
	{"spv.thread.id", "Ln", lowerComponent, spirv.Word(spirv.BuiltInGlobalInvocationId), 0},
	{"spv.thread.id.in.group", "Ln", lowerComponent, spirv.Word(spirv.BuiltInLocalInvocationId), 0},
	{"spv.group.id", "Ln", lowerComponent, spirv.Word(spirv.BuiltInWorkgroupId), 0},
	{"spv.num.workgroups", "Ln", lowerComponent, spirv.Word(spirv.BuiltInNumWorkgroups), 0},
	{"spv.flattened.thread.id.in.group", "n", lowerShaderInput, spirv.Word(spirv.BuiltInLocalInvocationIndex), 0},
	{"spv.group.memory.barrier", "v", lowerMemoryBarrier, spirv.Word(spirv.MemorySemanticsWorkgroupMemory), 0},
	{"spv.device.memory.barrier", "v", lowerMemoryBarrier, spirv.Word(deviceMemory), 0},
	{"spv.all.memory.barrier", "v", lowerMemoryBarrier, spirv.Word(shaderMemory), 0},
	{"spv.group.memory.barrier.with.group.sync", "v", lowerGroupSync, spirv.Word(spirv.MemorySemanticsWorkgroupMemory), 0},
	{"spv.device.memory.barrier.with.group.sync", "v", lowerGroupSync, spirv.Word(deviceMemory), 0},
	{"spv.all.memory.barrier.with.group.sync", "v", lowerGroupSync, spirv.Word(shaderMemory), 0},
	{"spv.ddx", "FF", lowerDerivative, spirv.Word(spirv.OpDPdx), 0},
	{"spv.ddy", "FF", lowerDerivative, spirv.Word(spirv.OpDPdy), 0},
	{"spv.ddx.coarse", "FF", lowerDerivative, spirv.Word(spirv.OpDPdxCoarse), 0},
	{"spv.ddy.coarse", "FF", lowerDerivative, spirv.Word(spirv.OpDPdyCoarse), 0},
	{"spv.ddx.fine", "FF", lowerDerivative, spirv.Word(spirv.OpDPdxFine), 0},
	{"spv.ddy.fine", "FF", lowerDerivative, spirv.Word(spirv.OpDPdyFine), 0},
	{"spv.fwidth", "FF", lowerDerivative, spirv.Word(spirv.OpFwidth), 0},
	{"spv.discard", "v", lowerDiscard, 0, 0},
	{logical.NonUniform, "nn", func(s *selector, c builtinCall) spirv.ID { return s.value(c.args[0]) }, 0, 0},
	{logical.ArrayLength, "npn", lowerArrayLength, 0, 0},
	{"spv.named.boolean.spec.constant", anyShape, lowerSpecConstant, 0, 0},
}

// shaderCall selects a call of a function that has no body.
func (s *selector) shaderCall(v ir.Value, f *ir.Function, args []ir.Value) spirv.ID {
	c := s.callee(f)
	if c.builtin == nil {
		c.builtin = s.findShaderBuiltin(f)
	}
	return c.builtin.lower(s, builtinCall{c.builtin, v, args})
}

func (s *selector) findShaderBuiltin(f *ir.Function) *boundBuiltin {
	name := f.Intrinsic
	switch _, isInline := f.Attributes().Func.Lookup("spv.ext_instruction"); {
	case isInline:
		return s.bind(&builtin{shape: anyShape, lower: lowerInlineInstruction}, f)
	case name == "" && strings.Contains(f.Name, "__spirv_SpecConstant"):
		return s.bind(&builtin{shape: anyShape, lower: lowerSpecConstant}, f)
	case name == "":
		name = f.Name
	}
	known := false
	if row := samplingBuiltin(f.Intrinsic); row != nil {
		if bound := s.bind(row, f); bound != nil {
			return bound
		}
		known = true
	}
	for _, table := range [...][]builtin{shaderMathIntrinsics[:], stageIntrinsics[:], waveIntrinsics[:], textureIntrinsics[:], glslIntrinsics[:]} {
		for i := range table {
			if table[i].name != name || f.Intrinsic == "" && !strings.HasPrefix(name, "__") {
				continue
			}
			if bound := s.bind(&table[i], f); bound != nil {
				return bound
			}
			known = true
		}
	}
	switch {
	case known:
		s.fail("@%s does not take the type %s on Vulkan", f.Name, s.m.TypeString(f.Content))
	case f.Intrinsic == "":
		s.fail("@%s is declared but not defined, and Vulkan cannot link; define it in this module", f.Name)
	}
	s.fail("Vulkan has no form for @%s; docs/vulkan.md lists the intrinsics", f.Name)
	return nil
}

func (s *selector) glsl(inst glsl.Inst, t ir.Type, operands ...spirv.ID) spirv.ID {
	return s.extInst(glsl.Set, spirv.Word(inst), s.typ(t), operands...)
}

func (s *selector) float(t ir.Type, x float64) spirv.ID { return s.constant(s.m.Float(t, x)) }

// asGLSL lowers an intrinsic that is an instruction of GLSL.std.450.
func asGLSL(s *selector, c builtinCall) spirv.ID {
	if s.isFloats(c.result) {
		s.floatControls(s.f.Inst(c.inst).Flags, c.result)
	}
	return s.glsl(glsl.Inst(c.code), c.result, s.arguments(make([]spirv.ID, 0, 4), c)...)
}

// asGLSLOfFirst leaves out the argument that only says which inputs are poison.
func asGLSLOfFirst(s *selector, c builtinCall) spirv.ID {
	return s.glsl(glsl.Inst(c.code), c.result, s.value(c.args[0]))
}

// FindUMsb and FindILsb give -1 for zero, from which both counts get 32.

func lowerLeadingZeros(s *selector, c builtinCall) spirv.ID {
	return s.op(spirv.OpISub, s.typ(c.result), s.number(c.result, 31), asGLSLOfFirst(s, c))
}

func lowerTrailingZeros(s *selector, c builtinCall) spirv.ID {
	return s.glsl(glsl.UMin, c.result, asGLSLOfFirst(s, c), s.number(c.result, 32))
}

func lowerFusedMultiplyAdd(s *selector, c builtinCall) spirv.ID {
	if s.target.Allows(spirv.SPV_KHR_fma) {
		return s.op(spirv.OpFmaKHR, s.typ(c.result), s.arguments(nil, c)...)
	}
	id := asGLSL(s, c)
	s.decorate(id, spirv.DecorationNoContraction) // makes it one operation
	return id
}

func lowerExp10(s *selector, c builtinCall) spirv.ID {
	return s.glsl(glsl.Pow, c.result, s.float(c.result, 10), s.value(c.args[0]))
}

func lowerLog10(s *selector, c builtinCall) spirv.ID {
	return s.op(spirv.OpFMul, s.typ(c.result), asGLSL(s, c), s.float(c.result, math.Ln2/math.Ln10))
}

func lowerBoolReduction(s *selector, c builtinCall) spirv.ID {
	if s.m.Scalar(c.generic) != ir.I1 { // package shader leaves numbers only where the result is wrong
		s.failCall(c, "its result must be i1")
	}
	if s.m.Lanes(c.generic) == 0 {
		return s.value(c.args[0])
	}
	return asOp(s, c)
}

func lowerFloatDot(s *selector, c builtinCall) spirv.ID {
	if s.m.Lanes(c.generic) == 0 { // likewise for scalars
		s.failCall(c, "its result must be a scalar")
	}
	return asOp(s, c)
}

func lowerCross(s *selector, c builtinCall) spirv.ID {
	if s.m.Lanes(c.generic) != 3 {
		s.failCall(c, "it takes vectors of three")
	}
	return asGLSL(s, c)
}

func lowerHalfPair(s *selector, c builtinCall) spirv.ID {
	if c.generic != s.m.VectorType(2, ir.Float) {
		s.failCall(c, "it converts between i32 and <2 x float>")
	}
	return s.glsl(glsl.Inst(c.code), c.result, s.value(c.args[0]))
}

func lowerSaturate(s *selector, c builtinCall) spirv.ID {
	return s.glsl(glsl.NClamp, c.result, s.value(c.args[0]), s.float(c.result, 0), s.float(c.result, 1))
}

func lowerSign(s *selector, c builtinCall) spirv.ID {
	switch sign := s.glsl(glsl.Inst(c.code), c.generic, s.value(c.args[0])); {
	case s.isFloats(c.generic):
		return s.op(spirv.OpConvertFToS, s.typ(c.result), sign)
	case c.generic != c.result:
		return s.op(spirv.OpSConvert, s.typ(c.result), sign)
	default:
		return sign
	}
}

func lowerShaderInput(s *selector, c builtinCall) spirv.ID {
	return s.shaderInput(spirv.BuiltIn(c.code))
}

func lowerComponent(s *selector, c builtinCall) spirv.ID {
	if c.result == ir.I1 {
		s.failCall(c, "its result must be an integer")
	}
	all, typ := lowerShaderInput(s, c), s.typ(ir.I32)
	if n, fixed := s.m.Uint(c.args[0]); fixed && n < 3 {
		return s.resize(s.op(spirv.OpCompositeExtract, typ, all, spirv.Word(n)), ir.I32, c.result)
	}
	return s.resize(s.op(spirv.OpVectorExtractDynamic, typ, all, s.value(c.args[0])), ir.I32, c.result)
}

func (s *selector) barrierOperands(c builtinCall) (scope, semantics spirv.ID) {
	memory, reach := spirv.MemorySemantics(c.code), ir.ScopeDevice
	if memory == spirv.MemorySemanticsWorkgroupMemory {
		reach = ir.ScopeWorkgroup
	}
	return s.shaderScope(reach), s.uint(spirv.Word(memory | spirv.MemorySemanticsAcquireRelease))
}

func lowerMemoryBarrier(s *selector, c builtinCall) spirv.ID {
	scope, semantics := s.barrierOperands(c)
	s.do(spirv.OpMemoryBarrier, scope, semantics)
	return 0
}

func lowerGroupSync(s *selector, c builtinCall) spirv.ID {
	s.restrict(inCompute)
	scope, semantics := s.barrierOperands(c)
	s.do(spirv.OpControlBarrier, s.uint(spirv.Word(spirv.ScopeWorkgroup)), scope, semantics)
	return 0
}

// lowerDerivative works in float, the only type that Vulkan takes derivatives of.
func lowerDerivative(s *selector, c builtinCall) spirv.ID {
	s.restrict(withDerivatives)
	t := s.m.Like(c.result, ir.Float)
	if s.m.Scalar(c.result) == ir.Double {
		s.failCall(c, "Vulkan has no derivatives of doubles; convert the value to float")
	}
	id := s.op(spirv.Op(c.code), s.typ(t), s.resizeFloat(s.value(c.args[0]), c.result, t))
	return s.resizeFloat(id, t, c.result)
}

func (s *selector) resizeFloat(x spirv.ID, from, to ir.Type) spirv.ID {
	if from == to {
		return x
	}
	return s.op(spirv.OpFConvert, s.typ(to), x)
}

// isDiscard reports whether f is the intrinsic, or OpDemoteToHelperInvocation as an inline instruction.
func isDiscard(f *ir.Function) bool {
	inline, isInline := f.Attributes().Func.Lookup("spv.ext_instruction")
	return f.Intrinsic == "spv.discard" || isInline && strings.TrimSuffix(inline, ",") == strconv.Itoa(int(spirv.OpDemoteToHelperInvocation))
}

// lowerDiscard keeps the invocation as a helper for derivatives where it can. OpKill ends its
// block, so it goes in a function of its own, which may be called from any construct.
func lowerDiscard(s *selector, _ builtinCall) spirv.ID {
	if s.restrict(inFragment); s.out.AllowsOp(spirv.OpDemoteToHelperInvocation) {
		s.do(spirv.OpDemoteToHelperInvocation)
		return 0
	}
	if s.shader.kill == 0 {
		s.shader.kill = s.out.NewID()
	}
	s.op(spirv.OpFunctionCall, s.typ(ir.Void), s.shader.kill)
	return 0
}

func (s *selector) killFunction() {
	if s.shader.kill != 0 {
		void := s.typ(ir.Void)
		s.do(spirv.OpFunction, void, s.shader.kill, spirv.Word(spirv.FunctionControlNone), s.dedup.Type(spirv.OpTypeFunction, void))
		s.do(spirv.OpLabel, s.out.NewID())
		s.do(spirv.OpKill)
		s.do(spirv.OpFunctionEnd)
	}
}

func lowerArrayLength(s *selector, c builtinCall) spirv.ID {
	member, _ := s.m.Uint(c.args[1])
	return s.op(spirv.OpArrayLength, s.typ(ir.I32), s.value(c.args[0]), spirv.Word(member))
}
