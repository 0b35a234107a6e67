package isel

import (
	"strings"

	"github.com/llc-spirv/llcspirv/internal/mangle"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// friendlyPrefix starts the names of SPIR-V-friendly IR, in which a call stands for the instruction of the same name.
const friendlyPrefix = "__spirv_"

// A friendlyOp is what a name such as __spirv_ConvertFToU_Ruchar2_sat_rtz asks for.
type friendlyOp struct {
	op       spirv.Op
	unsigned bool // the result is
	saturate bool
	rounding rounding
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
	case spirv.OpLessOrGreater: // removed from SPIR-V in favour of its equal
		f.op = spirv.OpFOrdNotEqual
	case spirv.OpAtomicCompareExchangeWeak: // likewise
		f.op = spirv.OpAtomicCompareExchange
	}
	return []builtin{{shape: anyShape, lower: f.lower}}
}

// friendlyInput reads a built-in variable: whole, or one dimension of it.
func friendlyInput(name string) []builtin {
	which, ok := spirv.EnumByName(spirv.KindBuiltIn, name)
	if !ok {
		return nil
	}
	for _, row := range workItemBuiltins {
		if row.code == which && row.shape == "Ln" {
			return []builtin{row, {shape: "G", lower: lowerWholeInput, code: which}}
		}
	}
	return []builtin{{shape: "G", lower: lowerWholeInput, code: which}, {shape: "nn", lower: lowerMaskWord, code: which}}
}

// inputType returns the type that OpenCL gives a built-in variable, or zero if it leaves that open.
func (s *selector) inputType(which spirv.Word) ir.Type {
	for _, table := range [...][]builtin{workItemBuiltins[:], subgroupMaskBuiltins[:]} {
		for _, row := range table {
			switch {
			case row.code != which:
			case row.shape == "Ln":
				return s.m.VectorType(3, s.sizeType())
			case row.shape == "z":
				return s.sizeType()
			case row.shape == "B":
				return s.m.VectorType(4, ir.I32)
			default:
				return ir.I32
			}
		}
	}
	return 0
}

func lowerWholeInput(s *selector, c builtinCall) spirv.ID {
	t := s.inputType(c.code)
	if t == 0 {
		t = c.result
	}
	if s.m.Lanes(t) != s.m.Lanes(c.result) {
		s.failCall(c, "OpenCL gives this built-in the type "+s.m.TypeString(t))
	}
	return s.resize(s.readBuiltIn(spirv.BuiltIn(c.code), t), t, c.result)
}

func lowerMaskWord(s *selector, c builtinCall) spirv.ID {
	t := s.inputType(c.code)
	if s.m.Lanes(t) == 0 {
		s.failCall(c, "this built-in has no components")
	}
	return s.op(spirv.OpVectorExtractDynamic, s.typ(c.result), s.readBuiltIn(spirv.BuiltIn(c.code), t), s.value(c.args[0]))
}

// A friendlyCall is a call on its way to an instruction.
type friendlyCall struct {
	builtinCall
	op       spirv.Op
	result   ir.Type  // of the instruction
	sret     ir.Value // where the result is stored, if it is not returned
	first    int      // the argument that is the instruction's first operand
	next     int      // the argument for the next operand
	operands []spirv.Word
	types    []ir.Type // of the operands that are ids
}

func (f friendlyOp) lower(s *selector, c builtinCall) spirv.ID {
	if !isCallable(f.op) {
		s.failCall(c, f.op.String()+" cannot be written as a call")
	}
	call, attrs := &friendlyCall{builtinCall: c, op: f.op, result: c.result}, s.f.Callee(c.inst).Attributes()
	if attrs.Param(0).Has(ir.StructRet) {
		call.sret, call.result, call.first, call.next = c.args[0], s.unwrapped(attrs.Param(0).Pointee), 1, 1
	}
	returned := call.result
	if givesBool(f.op) && s.isInts(returned) { // SYCL returns a bool in an integer
		call.result = s.m.Like(returned, ir.I1)
	}
	s.friendlyOperands(call, f.op.Arguments())
	if call.next < len(c.args) || f.op.HasResult() && returned == ir.Void {
		s.failCall(c, "its arguments and result are not those of "+f.op.String())
	}
	s.checkFriendly(call)
	s.addImplied(call, f.unsigned)
	results := make([]spirv.Word, len(call.op.Operands())-len(call.op.Arguments())) // their ids do not matter here
	s.need(s.out.NeedInst(spirv.AppendInst(nil, call.op, append(results, call.operands...)...)))
	if !f.op.HasResult() {
		s.do(f.op, call.operands...)
		return s.unusedResult(c)
	}
	if s.m.Kind(returned) == ir.PointerKind && call.sret == 0 {
		return s.friendlyPointer(call)
	}
	id := s.op(call.op, s.typ(call.result), call.operands...)
	s.decorateConversion(id, f.saturate, f.rounding)
	if call.result != returned {
		id = s.boolAs(id, returned)
	}
	if call.sret != 0 {
		s.do(spirv.OpStore, s.writablePointerTo(c, call.sret, returned), id)
		return 0
	}
	return id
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
	return op != spirv.OpVariable && op != spirv.OpUntypedVariableKHR && op.HasType() == op.HasResult()
}

// unwrapped returns the only member of a struct, as SYCL's half holds one.
func (s *selector) unwrapped(t ir.Type) ir.Type {
	for info := s.m.Info(t); info.Kind == ir.StructKind && len(info.Fields) == 1; info = s.m.Info(t) {
		t = info.Fields[0]
	}
	return t
}

// friendlyOperands takes arguments for the operands that the grammar lists.
func (s *selector) friendlyOperands(call *friendlyCall, operands []spirv.Operand) {
	for _, operand := range operands {
		if operand.Quantifier == spirv.One && call.next == len(call.args) {
			s.failCall(call.builtinCall, "it lacks an argument for the operand "+operand.Kind.String()+" "+operand.Name())
		}
		for call.next < len(call.args) {
			if s.friendlyOperand(call, operand); operand.Quantifier != spirv.Variadic {
				break
			}
		}
	}
}

func (s *selector) friendlyOperand(call *friendlyCall, operand spirv.Operand) {
	kind, arg := operand.Kind, call.args[call.next]
	switch kind.Category() {
	case spirv.CategoryPair:
		s.friendlyOperands(call, kind.Bases())
		return
	case spirv.CategoryID:
		id, t := s.friendlyID(call, operand)
		call.operands, call.types = append(call.operands, id), append(call.types, t)
		call.next++
		return
	}
	n, fixed := s.m.Uint(arg)
	if !fixed || kind == spirv.KindLiteralString || kind.IsEnum() && !kind.Has(spirv.Word(n)) {
		s.failCall(call.builtinCall, "the operand "+kind.String()+" "+operand.Name()+" must be a valid constant")
	}
	call.operands = append(call.operands, spirv.Word(n))
	call.next++
	if kind.Category() == spirv.CategoryValueEnum {
		s.friendlyOperands(call, kind.Parameters(spirv.Word(n)))
	}
	for rest := spirv.Word(n); rest != 0 && kind.Category() == spirv.CategoryBitEnum; rest &= rest - 1 {
		s.friendlyOperands(call, kind.Parameters(rest&-rest))
	}
}

// friendlyID returns the next argument in the form that its operand takes, and its type.
func (s *selector) friendlyID(call *friendlyCall, operand spirv.Operand) (spirv.ID, ir.Type) {
	arg := call.args[call.next]
	t, attrs := s.f.TypeOf(arg), s.f.Callee(call.inst).Attributes().Param(call.next)
	switch {
	case operand.Kind == spirv.KindIdScope || operand.Kind == spirv.KindIdMemorySemantics:
		if n, fixed := s.m.Uint(arg); t != ir.I32 || fixed && operand.Kind == spirv.KindIdScope && !spirv.KindScope.Has(spirv.Word(n)) {
			s.failCall(call.builtinCall, "the operand "+operand.Name()+" must be a valid i32")
		}
	case attrs.Has(ir.ByVal):
		t = s.unwrapped(attrs.Pointee)
		return s.op(spirv.OpLoad, s.typ(t), s.pointerTo(arg, t)), t
	case s.m.Kind(t) == ir.PointerKind:
		return s.pointerTo(arg, s.friendlyPointee(call, operand)), t
	case takesBool(call.op, operand) && s.isInts(t):
		return s.predicate(arg), s.m.Like(t, ir.I1)
	}
	return s.value(arg), t
}

// friendlyPointee returns what the next argument must point to: by the instruction, else by the mangled name, else as inferred.
func (s *selector) friendlyPointee(call *friendlyCall, operand spirv.Operand) ir.Type {
	op, param := call.op, call.mangled.Param(call.next-call.first)
	switch {
	case op == spirv.OpAtomicFlagTestAndSet || op == spirv.OpAtomicFlagClear:
		return ir.I32
	case op == spirv.OpAtomicStore && len(call.args) == 4:
		return s.f.TypeOf(call.args[3])
	case op == spirv.OpStore && call.next == 0 && len(call.args) > 1:
		return s.f.TypeOf(call.args[1])
	case (op == spirv.OpLoad || op.Class() == spirv.ClassAtomic) && call.result != ir.Void:
		return call.result
	case op == spirv.OpGroupWaitEvents:
		return s.m.TargetType("spirv.Event", nil, nil)
	case strings.HasSuffix(operand.Name(), "Events") || operand.Name() == "Ret Event":
		return s.deviceEvent()
	case param.Pointers == 1 && param.Kind != mangle.Void && param.Kind != mangle.Named:
		return param.IRType(s.m)
	case op == spirv.OpGroupAsyncCopy || op == spirv.OpPtrDiff || op == spirv.OpPtrEqual || op == spirv.OpPtrNotEqual:
		for _, arg := range call.args { // both pointers must agree
			if pointee := s.pointee(arg); pointee != 0 {
				return pointee
			}
		}
	}
	return s.pointee(call.args[call.next])
}

// friendlyPointer finishes an instruction that gives a pointer. A cast keeps the pointee of its operand.
func (s *selector) friendlyPointer(call *friendlyCall) spirv.ID {
	typ := s.typeOf(call.inst)
	if call.op == spirv.OpLoad || call.op.Class() == spirv.ClassAtomic {
		typ = s.typ(call.result)
	} else if call.op.Class() == spirv.ClassConversion && s.pointee(call.args[0]) != 0 && call.op != spirv.OpBitcast {
		call.next = 0
		typ = s.typeWith(call.result, s.friendlyPointee(call, spirv.Operand{}))
	}
	return s.result(call.inst, s.op(call.op, typ, call.operands...), typ)
}
