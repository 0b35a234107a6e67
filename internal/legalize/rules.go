package legalize

import (
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// firstIllegal returns the first illegal instruction of f, or zero. An illegal local operand has
// an illegal definition, so the operands need a look only if one may be an illegal constant.
func (s *survey) firstIllegal(f *ir.Function, withOperands bool) ir.Value {
	for _, b := range f.Blocks {
		for _, v := range f.Insts(b) {
			if s.isIllegalOperation(f, v) || withOperands && s.hasIllegalOperand(f, v) {
				return v
			}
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

// isIllegalOperation reports whether v is illegal even if each of its operands is a legal value.
func (s *survey) isIllegalOperation(f *ir.Function, v ir.Value) bool {
	inst := f.Inst(v)
	if s.is(inst.Type, split) {
		return true
	}
	switch inst.Op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem, ir.OpShl, ir.OpLShr, ir.OpAShr,
		ir.OpFPToUI, ir.OpFPToSI, ir.OpPtrToInt, ir.OpPtrToAddr:
		return s.is(inst.Type, boolean)
	case ir.OpICmp:
		return inst.Pred() > ir.IntNE && s.anyBoolean(f, f.Args(v)[:1])
	case ir.OpBitCast, ir.OpIntToPtr:
		return s.is(inst.Type, boolean) || s.anyBoolean(f, f.Args(v))
	case ir.OpExtractElement:
		return s.anyBoolean(f, f.Args(v)[1:])
	case ir.OpInsertElement:
		return s.anyBoolean(f, f.Args(v)[2:])
	case ir.OpSwitch:
		return isHugeSwitch(f, v) || s.anyBoolean(f, f.Args(v)[:1])
	case ir.OpSelect:
		return s.is(inst.Type, aggregate)
	case ir.OpAlloca:
		return s.is(inst.Elem, misfit) || s.anyBoolean(f, f.Args(v))
	case ir.OpGetElementPtr:
		return s.is(inst.Elem, misfit) || s.anyBoolean(f, f.Args(v)[1:])
	case ir.OpLoad:
		return s.is(inst.Type, piecewise)
	case ir.OpStore:
		return s.is(f.TypeOf(f.Arg(v, 0)), piecewise)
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
