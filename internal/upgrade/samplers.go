package upgrade

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

const samplerInitializer = "__translate_sampler_initializer"

// initializeSamplers turns the integers that f still has in the place of samplers, which
// are constants and loads of constant variables, into the calls that clang writes today.
func (r *recovery) initializeSamplers(f *ir.Function) {
	m, sampler := r.m, openCLType(r.m, "sampler")
	var calls []ir.Value
	initialize := func(value ir.Value) ir.Value {
		if r.initializer == nil {
			if r.initializer = m.Function(samplerInitializer); r.initializer == nil {
				r.initializer = m.NewFunction(samplerInitializer, m.FuncType(sampler, ir.I32))
			}
		}
		calls = append(calls, f.NewInst(ir.Inst{Op: ir.OpCall, Type: sampler, Elem: r.initializer.Content}, r.initializer.Value, value))
		return calls[len(calls)-1]
	}
	for v := range f.All() {
		if f.Op(v) == ir.OpLoad && f.TypeOf(v) == sampler {
			if g := m.Global(f.Arg(v, 0)); g != nil && g.Constant && g.Content == ir.I32 && m.ConstKind(g.Init) == ir.ConstInt {
				f.Replace(v, initialize(g.Init))
				f.Inst(v).Type = ir.I32
			}
		}
		for i, arg := range f.Args(v) {
			if arg.IsConst() && f.TypeOf(arg) == ir.I32 && r.operandType(f, v, i) == sampler {
				call := initialize(arg)
				f.Args(v)[i] = call
			}
		}
	}
	if calls != nil {
		f.SetInsts(f.Entry(), slices.Concat(calls, f.Insts(f.Entry())))
		f.Resolve()
	}
}

// operandType returns the type that v wants for operand i, if that can be a handle.
func (r *recovery) operandType(f *ir.Function, v ir.Value, i int) ir.Type {
	switch inst := f.Inst(v); inst.Op {
	case ir.OpPhi, ir.OpSelect, ir.OpFreeze:
		return inst.Type
	case ir.OpRet:
		return f.Signature().Elem
	case ir.OpStore:
		if slot := f.Arg(v, 1); f.Op(slot) == ir.OpAlloca {
			return f.Inst(slot).Elem
		}
	case ir.OpCall:
		if params := r.m.Info(inst.Elem).Fields; 0 < i && i <= len(params) {
			return params[i-1]
		}
	}
	return 0
}
