package isel

import (
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// A callee is what is known about a function from its callers' side.
type callee struct {
	id       spirv.ID // zero until it is needed; a built-in never has one
	isCalled bool
	builtin  *boundBuiltin // nil for a function that is defined or imported
}

func (s *selector) callee(f *ir.Function) *callee { return &s.callees[f.Index] }

// functionID returns the id of f, and imports f if it is only declared.
func (s *selector) functionID(f *ir.Function) spirv.ID {
	c := s.callee(f)
	if c.id != 0 {
		return c.id
	}
	c.id = s.out.NewID()
	if f.IsDeclaration() {
		s.linkage(c.id, f.Global, false)
		s.name(c.id, f.Name)
		s.functionHeader(&s.out.Declarations, c.id, f, nil)
		s.out.Declarations = spirv.AppendInst(s.out.Declarations, spirv.OpFunctionEnd)
		s.uses.uncontracted = append(s.uses.uncontracted, c.id)
	}
	return c.id
}

// calledFunction is like [selector.functionID], and notes that the current function calls f.
func (s *selector) calledFunction(f *ir.Function) spirv.ID {
	id := s.functionID(f)
	s.callee(f).isCalled = true
	s.uses.add(s.user, id)
	return id
}

func (s *selector) call(v ir.Value) spirv.ID {
	f, args := s.f.Callee(v), s.f.CallArgs(v)
	switch {
	case f == nil || f.Content != s.f.Inst(v).Elem:
		return s.indirectCall(v)
	case s.target.Vulkan && f.IsDeclaration():
		return s.shaderCall(v, f, args)
	case f.Intrinsic != "":
		return s.intrinsic(v, f, args)
	}
	c := s.callee(f)
	if c.id == 0 && c.builtin == nil && f.IsDeclaration() {
		if c.builtin = s.findBuiltin(f); c.builtin == nil {
			s.refuseLookalike(f)
		}
	}
	if c.builtin != nil {
		return c.builtin.lower(s, builtinCall{c.builtin, v, args})
	}
	return s.callFunction(v, f, args)
}

// callFunction selects a call of a function that is defined or imported.
func (s *selector) callFunction(v ir.Value, f *ir.Function, args []ir.Value) spirv.ID {
	operands, pointees := append(make([]spirv.ID, 0, 16), s.calledFunction(f)), s.pointers.Locals(f)
	for i, arg := range args {
		operands = append(operands, s.valueWith(arg, pointees[f.Param(i)]))
	}
	typ := s.typeWith(f.Signature().Elem, pointees[0])
	return s.result(v, s.op(spirv.OpFunctionCall, typ, operands...), typ)
}
