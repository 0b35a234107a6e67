package isel

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/internal/mangle"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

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
		if n, _ := s.m.Uint(arg); t != ir.I32 || !s.isValidControl(operand, spirv.Word(n)) {
			s.failCall(call.builtinCall, "the operand "+operand.Name()+" must be a valid i32")
		}
	case call.isInline:
		return s.inlineOperand(arg)
	case call.op == spirv.OpCooperativeMatrixLengthKHR:
		return s.typ(t), t
	case operand.Name() == "Invoke" || operand.Name() == "Function":
		return s.namedFunction(call.builtinCall, arg), t
	case call.dimensions > 1 && s.m.Kind(t) == ir.PointerKind:
		t = s.m.ArrayType(uint64(call.dimensions), s.sizeType())
		return s.op(spirv.OpLoad, s.typ(t), s.pointerTo(arg, t)), t
	case s.isTarget(t, "spirv.SampledImage") && arg.IsLocal():
		return s.sampledImageHere(arg), t
	case attrs.Has(ir.ByVal):
		t = s.unwrapped(attrs.Pointee)
		return s.op(spirv.OpLoad, s.typ(t), s.pointerTo(arg, t)), t
	case call.op.Class() == spirv.ClassComposite:
		return s.plainValue(arg), t
	case s.m.Kind(t) == ir.PointerKind && call.op.Class() == spirv.ClassAtomic:
		return s.atomicPointer(arg, s.friendlyPointee(call, operand)), t
	case s.m.Kind(t) == ir.PointerKind:
		return s.pointerTo(arg, s.friendlyPointee(call, operand)), t
	case call.op == spirv.OpGroupAsyncCopy && s.fits('z', t, t):
		return s.size(arg), s.sizeType()
	case takesBool(call.op, operand) && s.isInts(t):
		return s.predicate(arg), s.m.Like(t, ir.I1)
	}
	return s.value(arg), t
}

// isValidControl reports whether n is a scope, or memory semantics with one ordering at most and memory that the target has, as the operand asks.
func (s *selector) isValidControl(operand spirv.Operand, n spirv.Word) bool {
	const releasing = spirv.Word(spirv.MemorySemanticsRelease | spirv.MemorySemanticsAcquireRelease)
	const orderings = releasing | spirv.Word(spirv.MemorySemanticsAcquire|spirv.MemorySemanticsSequentiallyConsistent)
	if operand.Kind == spirv.KindIdScope {
		return n <= spirv.Word(spirv.ScopeInvocation)
	}
	if n&spirv.Word(spirv.MemorySemanticsAtomicCounterMemory) != 0 || n&spirv.Word(spirv.MemorySemanticsUniformMemory) != 0 && !s.target.Vulkan {
		return false
	}
	return bits.OnesCount32(n&orderings) <= 1 && (operand.Name() != "Unequal" || n&releasing == 0) && n < spirv.Word(spirv.MemorySemanticsOutputMemory)
}

// namedFunction returns the id of the function whose address v is.
func (s *selector) namedFunction(c builtinCall, v ir.Value) spirv.ID {
	f := s.functionAt(v)
	if f == nil {
		s.failCall(c, "its function must be known when the kernel is compiled")
	}
	s.uses.add(s.user, s.functionID(f))
	return s.functionID(f)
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
	case op == spirv.OpStore:
		return s.pointers.Opaque()
	case (op == spirv.OpLoad || op.Class() == spirv.ClassAtomic) && call.result != ir.Void:
		return call.result
	case op == spirv.OpGroupWaitEvents:
		return s.m.TargetType("spirv.Event", nil, nil)
	case strings.HasSuffix(operand.Name(), "Events") || operand.Name() == "Ret Event":
		return s.deviceEvent()
	case operand.Name() == "Param":
		return ir.I8
	case op == spirv.OpUntypedPrefetchKHR || op == spirv.OpUntypedGroupAsyncCopyKHR:
		return untyped
	case op == spirv.OpGroupAsyncCopy || op == spirv.OpCopyMemory || op == spirv.OpPtrDiff || op == spirv.OpPtrEqual || op == spirv.OpPtrNotEqual:
		// Both pointers must agree.
		first := slices.IndexFunc(call.args[call.first:], func(arg ir.Value) bool { return s.pointee(arg) != 0 })
		return cmp.Or(s.mangledPointee(call.mangled.Param(first)), s.typedPointee(call.args[call.first+first]))
	case op == spirv.OpCooperativeMatrixLoadKHR:
		return cmp.Or(s.mangledPointee(param), s.componentsOf(call.result))
	case op == spirv.OpCooperativeMatrixStoreKHR && len(call.args) > 1:
		return cmp.Or(s.mangledPointee(param), s.componentsOf(s.f.TypeOf(call.args[1])))
	case op == spirv.OpSubgroupBlockReadINTEL:
		return s.m.Scalar(call.result)
	case op == spirv.OpSubgroupBlockWriteINTEL && len(call.args) > 1:
		return s.m.Scalar(s.f.TypeOf(call.args[1]))
	}
	return cmp.Or(s.mangledPointee(param), s.typedPointee(call.args[call.next]))
}

// mangledPointee returns the numbers that a parameter points to, or zero.
func (s *selector) mangledPointee(param mangle.Type) ir.Type {
	if param.Pointers == 1 && (param.Kind == mangle.Signed || param.Kind == mangle.Unsigned || param.Kind == mangle.Float) {
		return param.IRType(s.m)
	}
	return 0
}

func (s *selector) typedPointee(v ir.Value) ir.Type {
	if s.pointee(v) == untyped {
		return ir.I8
	}
	return s.pointee(v)
}
