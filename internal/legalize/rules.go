package legalize

import (
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// A rule says when an instruction is illegal even if each of its operands is a legal value.
type rule struct {
	result  traits // which its type must not have, besides split
	special bool   // there is more in [survey.breaksSpecialRule]
}

var rules = [ir.NumOpcodes]rule{
	ir.OpAdd: {result: boolean}, ir.OpSub: {result: boolean}, ir.OpMul: {result: boolean},
	ir.OpUDiv: {result: boolean}, ir.OpSDiv: {result: boolean}, ir.OpURem: {result: boolean}, ir.OpSRem: {result: boolean},
	ir.OpShl: {result: boolean}, ir.OpLShr: {result: boolean}, ir.OpAShr: {result: boolean},
	ir.OpFPToUI: {result: boolean}, ir.OpFPToSI: {result: boolean}, ir.OpPtrToInt: {result: boolean}, ir.OpPtrToAddr: {result: boolean},
	ir.OpBitCast: {result: boolean, special: true}, ir.OpSelect: {result: aggregate}, ir.OpLoad: {result: piecewise},
	ir.OpICmp: {special: true}, ir.OpIntToPtr: {special: true}, ir.OpExtractElement: {special: true}, ir.OpInsertElement: {special: true},
	ir.OpSwitch: {special: true}, ir.OpAlloca: {special: true}, ir.OpGetElementPtr: {special: true}, ir.OpStore: {special: true},
	ir.OpCall: {special: true},
}

// firstIllegal returns the first illegal one of insts, or zero. An illegal local operand has an illegal
// definition, so to learn whether a function is legal, the operands need a look only if some constant is illegal.
func (s *survey) firstIllegal(f *ir.Function, withOperands bool, insts ...ir.Value) ir.Value {
	for _, v := range insts {
		inst := f.Inst(v)
		r := rules[inst.Op]
		if s.is(inst.Type, split|r.result) || r.special && s.breaksSpecialRule(f, v) || withOperands && s.hasIllegalOperand(f, v) {
			return v
		}
	}
	return 0
}

func (s *survey) firstIllegalInBody(f *ir.Function, withOperands bool) ir.Value {
	for _, b := range f.Blocks {
		if v := s.firstIllegal(f, withOperands, f.Insts(b)...); v != 0 {
			return v
		}
	}
	return 0
}

func (s *survey) hasIllegalOperand(f *ir.Function, v ir.Value) bool {
	for _, arg := range f.Args(v) {
		if s.isIllegalConst(arg) || arg.IsLocal() && s.is(f.Inst(arg).Type, split) {
			return true
		}
	}
	return false
}

func (s *survey) breaksSpecialRule(f *ir.Function, v ir.Value) bool {
	switch inst, args := f.Inst(v), f.Args(v); inst.Op {
	case ir.OpICmp:
		return inst.Pred() > ir.IntNE && s.anyBoolean(f, args[:1])
	case ir.OpSwitch:
		return isHugeSwitch(f, v) || s.anyBoolean(f, args[:1])
	case ir.OpBitCast, ir.OpIntToPtr, ir.OpExtractElement, ir.OpInsertElement:
		return s.anyBoolean(f, args[len(args)-1:])
	case ir.OpAlloca:
		return s.is(inst.Elem, misfit) || s.anyBoolean(f, args)
	case ir.OpGetElementPtr:
		return s.is(inst.Elem, misfit) || s.anyBoolean(f, args[1:])
	case ir.OpStore:
		return s.is(f.TypeOf(args[0]), piecewise)
	case ir.OpCall:
		return s.is(inst.Elem, piecewise) && isKernel(f.Callee(v)) || s.hasMisfitPointee(inst.Attrs)
	}
	return false
}

func (s *survey) anyBoolean(f *ir.Function, values []ir.Value) bool {
	for _, v := range values {
		if s.is(f.TypeOf(v), boolean) {
			return true
		}
	}
	return false
}

func (s *survey) hasMisfitPointee(id ir.AttrsID) bool {
	params := s.m.Attrs(id).Params
	for i := range params {
		if s.is(params[i].Pointee, misfit) {
			return true
		}
	}
	return false
}

func (s *survey) hasIllegalSignature(f *ir.Function) bool {
	illegal := s.is(f.Content, split) || s.is(f.Content, piecewise) && isKernel(f) || s.hasMisfitPointee(f.Attrs)
	return illegal && !hasFixedSignature(f)
}

func (s *survey) isIllegalVariable(g *ir.Global) bool {
	return (s.is(g.Content, misfit) || s.isIllegalConst(g.Init)) && !s.target.Vulkan && !strings.HasPrefix(g.Name, "__spirv_BuiltIn")
}

func isKernel(f *ir.Function) bool { return f != nil && f.CallConv == ir.CallSPIRKernel }

// hasFixedSignature reports whether f is an intrinsic or may be a built-in, whose meaning depends on its types.
// Built-ins are in no namespace, so a length follows the "_Z" of their names.
func hasFixedSignature(f *ir.Function) bool {
	if f == nil || !f.IsDeclaration() {
		return false
	}
	rest, mangled := strings.CutPrefix(f.Name, "_Z")
	return f.Intrinsic != "" || strings.HasPrefix(f.Name, "__spirv_") || mangled && rest != "" && '0' <= rest[0] && rest[0] <= '9'
}
