package expand

import (
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

// settleFreezes makes the operand of each freeze a fixed value already. In SPIR-V a freeze is
// only a copy, and each use of a copy of an undefined value may see a different one.
func settleFreezes(m *ir.Module, t *target.Target) {
	var defined *substitution
	crossesCalls := false
	for _, f := range m.Functions {
		if !f.MayHave(ir.OpFreeze) {
			continue
		}
		if defined == nil {
			defined = newSubstitution(m, func(v ir.Value) ir.Value {
				if m.IsUndefined(v) && m.Info(m.Const(v).Type).Traits&ir.NoZero == 0 {
					return m.Zero(m.Const(v).Type)
				}
				return v
			})
		}
		crossesCalls = settle(&expander{Builder: ir.NewBuilder(f), target: t}, defined) || crossesCalls
	}
	if !crossesCalls {
		return
	}
	for _, f := range m.Functions {
		for v := range ir.Value(f.NumValues()) {
			if !f.Op(v).IsDebug() {
				defined.applyTo(f.Args(v))
			}
		}
	}
}

// settle removes the sources of undef and poison from all that a freeze depends on.
// It reports whether some of that comes from another function.
func settle(x *expander, defined *substitution) (crossesCalls bool) {
	f := x.Func
	feeds := make([]bool, f.NumValues())
	var pending []ir.Value
	for v := range f.All() {
		if f.Op(v) == ir.OpFreeze {
			feeds[v], pending = true, append(pending, v)
		}
	}
	shifts := false
	for i := 0; i < len(pending); i++ {
		v := pending[i]
		inst := f.Inst(v)
		inst.Flags &^= ir.NoUnsignedWrap | ir.NoSignedWrap | ir.Exact | ir.Disjoint | ir.InBounds | ir.NoNaNs | ir.NoInfs
		switch inst.Op {
		case ir.OpParam:
			crossesCalls = crossesCalls || f.CallConv != ir.CallSPIRKernel
		case ir.OpCall:
			crossesCalls = crossesCalls || f.Callee(v) == nil || !f.Callee(v).IsDeclaration()
		case ir.OpLoad:
			// A driver sees that private memory was never written, unless the load is volatile.
			if !x.target.Vulkan && x.readsAlloca(v) {
				inst.Flags |= ir.Volatile
			}
			continue
		case ir.OpShl, ir.OpLShr, ir.OpAShr:
			shifts = shifts || x.mayOvershift(v)
		}
		defined.applyTo(f.Args(v))
		for _, arg := range f.Args(v) {
			if arg.IsLocal() && !feeds[arg] {
				feeds[arg], pending = true, append(pending, arg)
			}
		}
	}
	if shifts {
		x.Rewrite(func(v ir.Value) bool {
			if op := f.Op(v); feeds[v] && (op == ir.OpShl || op == ir.OpLShr || op == ir.OpAShr) && x.mayOvershift(v) {
				f.SetArgs(v, f.Arg(v, 0), x.moduloWidth(f.Arg(v, 1)))
			}
			return false
		})
	}
	return crossesCalls
}

func (x *expander) mayOvershift(v ir.Value) bool {
	amount := x.Func.Arg(v, 1)
	return x.Lanes(x.TypeOf(amount)) > 0 || x.upperBound(amount, 2) >= uint64(x.width(x.TypeOf(v)))
}

func (x *expander) readsAlloca(load ir.Value) bool {
	f, pointer := x.Func, x.Func.Arg(load, 0)
	for f.Op(pointer) == ir.OpGetElementPtr || f.Op(pointer) == ir.OpAddrSpaceCast || f.Op(pointer) == ir.OpBitCast {
		pointer = f.Arg(pointer, 0)
	}
	return f.Op(pointer) == ir.OpAlloca
}
