package isel

import (
	"strconv"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// friendlyPrefix starts the names of SPIR-V-friendly IR, in which a call stands for the instruction of the same name.
const friendlyPrefix = "__spirv_"

// A friendlyOp is what a name such as __spirv_ConvertFToU_Ruchar2_sat_rtz asks for.
type friendlyOp struct {
	op         spirv.Op
	unsigned   bool // the result is
	saturate   bool
	rounding   rounding
	dimensions int // of an ND-range
}

func friendlyBuiltins(name string) []builtin {
	name, ok := strings.CutPrefix(name, friendlyPrefix)
	if !ok {
		return nil
	}
	if rest, ok := strings.CutPrefix(name, "ocl_"); ok {
		return friendlyStd(rest)
	}
	if rest, ok := strings.CutPrefix(name, "BuiltIn"); ok {
		return friendlyInput(rest)
	}
	if variable, axis, _ := strings.Cut(name, "_"); axis == "x" || axis == "y" || axis == "z" {
		return friendlyComponent(variable, axis[0]-'x')
	}
	var f friendlyOp
	name, f.rounding = cutRounding(name)
	name, f.saturate = strings.CutSuffix(name, "_sat")
	name, suffix, _ := strings.Cut(name, "_") // the result's type, or "ToGlobal" and the like
	f.unsigned = strings.HasPrefix(suffix, "Ru")
	if f.op, ok = spirv.OpByName("Op" + name); !ok {
		return nil
	}
	switch f.op {
	case spirv.OpSpecConstant:
		return []builtin{{shape: anyShape, lower: lowerSpecConstant}}
	case spirv.OpSpecConstantComposite:
		return []builtin{{shape: anyShape, lower: lowerSpecComposite}}
	case spirv.OpConstantSampler:
		return []builtin{{shape: "Snnn", lower: lowerConstantSampler}}
	case spirv.OpConstantPipeStorage:
		return []builtin{{shape: "Ynnn", lower: lowerPipeStorage}}
	case spirv.OpAccessChain, spirv.OpInBoundsAccessChain, spirv.OpPtrAccessChain, spirv.OpInBoundsPtrAccessChain:
		return []builtin{{shape: anyShape, lower: lowerAccessChain, code: spirv.Word(f.op)}}
	case spirv.OpUntypedAccessChainKHR, spirv.OpUntypedInBoundsAccessChainKHR, spirv.OpUntypedPtrAccessChainKHR, spirv.OpUntypedInBoundsPtrAccessChainKHR:
		return friendlyBuiltins(friendlyPrefix + strings.TrimSuffix(strings.TrimPrefix(name, "Untyped"), "KHR"))
	case spirv.OpMatrixTimesScalar:
		return []builtin{{shape: anyShape, lower: lowerMatrixTimesScalar}}
	case spirv.OpAbortKHR:
		return []builtin{{shape: anyShape, lower: lowerAbort}}
	case spirv.OpBuildNDRange:
		f.dimensions, _ = strconv.Atoi(strings.TrimSuffix(suffix, "D"))
	case spirv.OpLessOrGreater: // removed from SPIR-V in favour of its equal
		f.op = spirv.OpFOrdNotEqual
	case spirv.OpAtomicCompareExchangeWeak: // likewise
		f.op = spirv.OpAtomicCompareExchange
	}
	return []builtin{{shape: anyShape, lower: f.lower}}
}

// A friendlyCall is a call on its way to an instruction.
type friendlyCall struct {
	builtinCall
	op         spirv.Op
	isInline   bool     // a shader's, whose arguments need no conversion
	dimensions int      // of an ND-range
	result     ir.Type  // of the instruction
	sret       ir.Value // where the result is stored, if it is not returned
	first      int      // the argument that is the instruction's first operand
	next       int      // the argument for the next operand
	operands   []spirv.Word
	types      []ir.Type // of the operands that are ids
}

func (f friendlyOp) lower(s *selector, c builtinCall) spirv.ID {
	if !isCallable(f.op) {
		s.failCall(c, f.op.String()+" cannot be written as a call")
	}
	if isForShaders(f.op) {
		s.failCall(c, f.op.String()+" is for shaders, and no OpenCL driver has it")
	}
	if !s.out.AllowsOp(f.op) {
		s.need(s.out.NeedOp(f.op))
	}
	call, attrs := &friendlyCall{builtinCall: c, op: f.op, dimensions: f.dimensions, result: c.result}, s.f.Callee(c.inst).Attributes()
	if attrs.Param(0).Has(ir.StructRet) {
		call.sret, call.result, call.first, call.next = c.args[0], s.unwrapped(attrs.Param(0).Pointee), 1, 1
	}
	returned := call.result
	if givesBool(f.op) && s.isInts(returned) { // SYCL returns a bool in an integer
		call.result = s.m.Like(returned, ir.I1)
	}
	s.friendlyOperands(call, f.op.Arguments())
	if f.op == spirv.OpGenericCastToPtr && len(c.args) == 2 { // SYCL declares it like the explicit cast, with the storage class
		call.next++
	}
	if call.next < len(c.args) || f.op.HasResult() && returned == ir.Void {
		s.failCall(c, "its arguments and result are not those of "+f.op.String())
	}
	if (f.saturate || f.rounding.stated) && f.op.Class() != spirv.ClassConversion {
		s.failCall(c, f.op.String()+" does not round or saturate as its suffix asks")
	}
	s.checkFriendly(call)
	s.addImplied(call, f.unsigned)
	results := make([]spirv.Word, len(call.op.Operands())-len(call.op.Arguments())) // their ids do not matter here
	s.need(s.out.NeedInst(spirv.AppendInst(nil, call.op, append(results, call.operands...)...)))
	if !f.op.HasResult() {
		s.do(f.op, call.operands...)
		return s.unusedResult(c)
	}
	if f.op == spirv.OpSampledImage && call.sret == 0 && s.isMadeAtUses(c.inst) {
		return 0
	}
	if s.m.Kind(returned) == ir.PointerKind && call.sret == 0 {
		return s.friendlyPointer(call)
	}
	id := s.op(call.op, s.typ(call.result), call.operands...)
	if f.op == spirv.OpSampledImage { // its own result may only be sampled, and within its block; a copy may go anywhere
		id = s.op(spirv.OpCopyObject, s.typ(call.result), id)
	}
	s.decorateConversion(id, f.saturate && s.isInts(s.standIn(call.result)), f.rounding) // only integers saturate
	if call.result != returned {
		id = s.boolAs(id, returned)
	}
	if call.sret != 0 {
		s.do(spirv.OpStore, s.writablePointerTo(c, call.sret, returned), id)
		return 0
	}
	return id
}

func lowerAbort(s *selector, c builtinCall) spirv.ID {
	if len(c.args) != 1 {
		s.failCall(c, "it takes one message")
	}
	s.abort(c.args[0])
	return s.unusedResult(c)
}

// unusedResult stands in where a declaration has a result and its instruction has none.
func (s *selector) unusedResult(c builtinCall) spirv.ID {
	if c.result == ir.Void {
		return 0
	}
	return s.undef(s.typeOf(c.inst))
}

// isCallable leaves out what gives a module its structure.
func isCallable(op spirv.Op) bool {
	switch op.Class() {
	case spirv.ClassDebug, spirv.ClassAnnotation, spirv.ClassExtension, spirv.ClassModeSetting, spirv.ClassTypeDeclaration,
		spirv.ClassConstantCreation, spirv.ClassFunction, spirv.ClassControlFlow:
		return false
	}
	switch op {
	case spirv.OpVariable, spirv.OpUntypedVariableKHR, spirv.OpUndef, spirv.OpNop, spirv.OpConstantFunctionPointerINTEL, spirv.OpAsmINTEL,
		spirv.OpAsmCallINTEL, spirv.OpFunctionPointerCallINTEL, spirv.OpLoopControlINTEL, spirv.OpCompositeConstructContinuedINTEL,
		spirv.OpAsmTargetINTEL, spirv.OpAliasDomainDeclINTEL, spirv.OpAliasScopeDeclINTEL, spirv.OpAliasScopeListDeclINTEL:
		return false
	}
	return op.HasType() == op.HasResult()
}

// isForShaders names the instructions that only Vulkan has, though the grammar does not ask for the Shader capability.
func isForShaders(op spirv.Op) bool {
	switch op {
	case spirv.OpImageTexelPointer, spirv.OpUntypedImageTexelPointerEXT, spirv.OpBufferPointerEXT, spirv.OpUntypedArrayLengthKHR:
		return true
	}
	for _, vendor := range [...]string{"NV", "ARM", "QCOM", "VALVE"} {
		if strings.HasSuffix(op.String(), vendor) {
			return true
		}
	}
	return false
}

// unwrapped returns the only member of a struct, as SYCL's half holds one.
func (s *selector) unwrapped(t ir.Type) ir.Type {
	for info := s.m.Info(t); info.Kind == ir.StructKind && len(info.Fields) == 1; info = s.m.Info(t) {
		t = info.Fields[0]
	}
	return t
}

// friendlyPointer finishes an instruction that gives a pointer. A cast keeps the pointee of its operand.
func (s *selector) friendlyPointer(call *friendlyCall) spirv.ID {
	typ := s.typeOf(call.inst)
	if call.op == spirv.OpLoad || call.op.Class() == spirv.ClassAtomic {
		typ = s.typ(call.result)
	} else if call.op.Class() == spirv.ClassConversion && s.pointee(call.args[0]) != 0 && call.op != spirv.OpBitcast {
		call.next = 0
		typ = s.typeWith(call.result, s.friendlyPointee(call, spirv.Operand{}))
	} else if call.op.Class() == spirv.ClassComposite {
		typ = s.typ(call.result)
	}
	return s.result(call.inst, s.op(call.op, typ, call.operands...), typ)
}
