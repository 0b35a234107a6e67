package isel

import (
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// This file selects function pointers and inline assembly. Their calls know only an LLVM
// function type, so every pointer in them is opaque, and no parameter has attributes.

func (s *selector) indirectCall(v ir.Value) spirv.ID {
	callee, signature := s.f.Arg(v, 0), s.f.Inst(v).Elem
	op, operands := spirv.OpFunctionPointerCallINTEL, make([]spirv.ID, 1, 8)
	if s.m.ConstKind(callee) == ir.ConstAsm {
		op, operands[0] = spirv.OpAsmCallINTEL, s.inlineAsm(callee, signature)
	} else {
		s.needFunctionPointers("a call through a pointer")
		operands[0] = s.pointerTo(callee, signature)
		s.mustNotContract = true // the callee may have such an operation
	}
	for _, arg := range s.f.CallArgs(v) {
		operands = append(operands, s.plainValue(arg))
	}
	typ := s.typ(s.f.TypeOf(v))
	return s.result(v, s.op(op, typ, operands...), typ)
}

func (s *selector) needFunctionPointers(feature string) {
	if s.target.Vulkan {
		s.fail("%s cannot be compiled for Vulkan; call the function by name", feature)
	}
	s.extension(feature, spirv.SPV_INTEL_function_pointers)
}

// functionPointer returns the address of f as a constant.
func (s *selector) functionPointer(f *ir.Function) spirv.ID {
	s.needFunctionPointers("the address of @" + f.Name)
	s.addressed = append(s.addressed, f)
	callee := s.functionID(f)
	s.callee(f).isCalled = true
	if !s.takesPlainCalls(f) {
		callee = s.adapter(f, callee)
	}
	s.need(s.out.NeedOp(spirv.OpConstantFunctionPointerINTEL))
	pointer := s.dedup.Constant(spirv.OpConstantFunctionPointerINTEL, s.pointerType(s.m.Space(f.Global), f.Content), callee)
	id := s.specOp(spirv.OpBitcast, s.constantType(f.Value), pointer)
	s.uses.add(id, s.functionID(f))
	return id
}

// finishIndirect comes after the functions, which have asked for addresses and helpers.
func (s *selector) finishIndirect() {
	for _, f := range s.addressed {
		s.attempt(f.Global, func() {
			if f.IsDeclaration() && s.findBuiltin(f) != nil {
				s.fail("a built-in has no address; take that of a function which calls it")
			}
		})
	}
	for _, write := range s.helpers {
		s.attempt(nil, write)
	}
}

// takesPlainCalls reports whether a call through a pointer passes the arguments as f expects them.
func (s *selector) takesPlainCalls(f *ir.Function) bool {
	for i := range f.NumParams() {
		if f.Attributes().Param(i).Has(ir.ByVal | ir.StructRet | ir.ZeroExt | ir.SignExt) {
			return false
		}
	}
	return s.functionType(f.Content, s.pointers.Locals(f)) == s.typ(f.Content)
}

// adapter returns a function that takes plain calls and passes them on to f, whose id is callee.
func (s *selector) adapter(f *ir.Function, callee spirv.ID) spirv.ID {
	signature, pointees := f.Signature(), s.pointers.Locals(f)
	id := s.helper(f.Content, func(params []spirv.ID) {
		for i, t := range signature.Fields {
			params[i] = s.reinterpret(params[i], s.typ(t), s.typeWith(t, pointees[f.Param(i)]))
		}
		typ := s.typeWith(signature.Elem, pointees[0])
		result := s.op(spirv.OpFunctionCall, typ, append([]spirv.ID{callee}, params...)...)
		if signature.Elem == ir.Void {
			s.do(spirv.OpReturn)
		} else {
			s.do(spirv.OpReturnValue, s.reinterpret(result, typ, s.typ(signature.Elem)))
		}
	})
	if !f.Linkage.IsLocal() && s.target.Allows(spirv.SPV_KHR_linkonce_odr) { // so that f has one address in all modules
		s.decorate(id, spirv.DecorationLinkageAttributes, append(s.appendText(nil, f.Name+".indirect"), enum(s, spirv.LinkageTypeLinkOnceODR))...)
	}
	return id
}

// reinterpret returns id, of type have, as a value of type want.
func (s *selector) reinterpret(id, have, want spirv.ID) spirv.ID {
	if have == want {
		return id
	}
	return s.op(spirv.OpBitcast, want, id)
}

// helper returns the id of a function whose first block starts as given. It is written after those of the module.
func (s *selector) helper(signature ir.Type, block func(params []spirv.ID)) spirv.ID {
	id, info, typ := s.out.NewID(), s.m.Info(signature), s.typ(signature)
	s.helpers = append(s.helpers, func() {
		s.do(spirv.OpFunction, s.typ(info.Elem), id, spirv.Word(spirv.FunctionControlNone), typ)
		params := make([]spirv.ID, len(info.Fields))
		for i, t := range info.Fields {
			params[i] = s.op(spirv.OpFunctionParameter, s.typ(t))
		}
		s.do(spirv.OpLabel, s.out.NewID())
		block(params)
		s.do(spirv.OpFunctionEnd)
	})
	return id
}

// abort stops the program with a message. OpAbortKHR ends its block, which a call does not, so it gets a function of its own.
func (s *selector) abort(message ir.Value) {
	s.need(s.out.NeedOp(spirv.OpAbortKHR))
	t := s.f.TypeOf(message)
	id := s.helper(s.m.FuncType(ir.Void, t), func(params []spirv.ID) { s.do(spirv.OpAbortKHR, s.typ(t), params[0]) })
	s.op(spirv.OpFunctionCall, s.typ(ir.Void), id, s.plainValue(message))
}

func (s *selector) inlineAsm(callee ir.Value, signature ir.Type) spirv.ID {
	if s.target.Vulkan {
		s.fail("inline assembly cannot be compiled for Vulkan; use built-in functions")
	}
	s.extension("inline assembly", spirv.SPV_INTEL_inline_assembly)
	s.capability(spirv.CapabilityAsmINTEL)
	asm := s.m.InlineAsm(callee)
	device := s.dedup.Type(spirv.OpAsmTargetINTEL, s.appendText(nil, s.target.Triple)...)
	result, typ, id := s.typ(s.m.Info(signature).Elem), s.typ(signature), s.out.NewID()
	s.declare(&s.out.Globals, spirv.OpAsmINTEL, s.appendText(s.appendText([]spirv.Word{result, id, typ, device}, asm.Text), asm.Constraints)...)
	if asm.SideEffects {
		s.decorate(id, spirv.DecorationSideEffectsINTEL)
	}
	return id
}
