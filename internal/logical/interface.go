package logical

import (
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

// widenBools gives the inputs and outputs that are bools, which Vulkan does not pass between stages, an i32 for each.
// It returns the types that they had, by their addresses.
func widenBools(m *ir.Module) (bools map[ir.Value]ir.Type) {
	for _, g := range m.Variables {
		space := m.Space(g)
		if m.Scalar(g.Content) != ir.I1 || space != target.Input && space != target.Output {
			continue
		}
		if bools == nil {
			bools = make(map[ir.Value]ir.Type)
		}
		bools[g.Value], g.Content = g.Content, m.Like(g.Content, ir.I32)
		if g.Init != 0 {
			g.Init = widenedConstant(m, g.Init, g.Content)
		}
	}
	return bools
}

func widenedConstant(m *ir.Module, c ir.Value, t ir.Type) ir.Value {
	if m.IsUndefined(c) {
		return m.Undef(t)
	}
	if m.Lanes(t) == 0 {
		bit, _ := m.Uint(c)
		return m.FromBits(t, bit)
	}
	lanes := make([]ir.Value, m.Lanes(t))
	for i := range lanes {
		lanes[i] = widenedConstant(m, m.Member(c, uint64(i)), ir.I32)
	}
	return m.Aggregate(t, lanes...)
}

// convertBools rewrites the accesses of the variables that [widenBools] has changed.
func (l *legalizer) convertBools(bools map[ir.Value]ir.Type) {
	f, b := l.f, ir.NewBuilder(l.f)
	b.Rewrite(func(v ir.Value) bool {
		for i, arg := range f.Args(v) {
			switch t := bools[arg]; {
			case t == 0:
			case f.Op(v) == ir.OpLoad && f.TypeOf(v) == t:
				wide := l.m.Like(t, ir.I32)
				return b.Become(b.ICmp(ir.IntNE, b.WithFlags(b.Load(wide, arg), f.Inst(v).Flags&ir.Volatile), l.m.Zero(wide)))
			case f.Op(v) == ir.OpStore && i == 1 && f.TypeOf(f.Arg(v, 0)) == t:
				b.Store(b.ZExtOrTrunc(f.Arg(v, 0), l.m.Like(t, ir.I32)), arg)
				return true
			default:
				l.site.at = v
				l.fail("@%s holds bools, so it can only be loaded or stored whole; give it the type i32", l.m.Global(arg).Name)
			}
		}
		return false
	})
}
