package opt

import "github.com/llc-spirv/llcspirv/ir"

// RemoveDeadGlobals deletes the declarations, and the definitions that no other
// module can need, unless an entry point, an exported global or metadata leads to them.
func RemoveDeadGlobals(m *ir.Module) {
	_ = keepLiveGlobals(m, func(*ir.Function) error { return nil }) // only the visitor can fail
}

// keepLiveGlobals is [RemoveDeadGlobals] with a visitor, which may change each live body before it is searched.
func keepLiveGlobals(m *ir.Module, visit func(*ir.Function) error) error {
	live := liveGlobals{m: m}
	for g := range m.Globals() {
		if isRoot(g) {
			live.mark(g.Value)
		}
	}
	for md := range ir.MD(m.NumNodes()) {
		live.mark(m.Node(md).Value)
	}
	for len(live.pending) > 0 {
		g := live.pending[0]
		live.pending = live.pending[1:]
		live.mark(g.Init)
		if g.Func == nil || g.Func.IsDeclaration() {
			continue
		}
		if err := visit(g.Func); err != nil {
			return err
		}
		for v := range g.Func.All() {
			for _, arg := range g.Func.Args(v) {
				if arg.IsConst() {
					live.mark(arg)
				}
			}
		}
	}
	m.DeleteGlobals(func(g *ir.Global) bool { return !live.has(g.Value) })
	return nil
}

func isRoot(g *ir.Global) bool {
	if f := g.Func; f != nil {
		if f.IsDeclaration() {
			return false
		}
		if _, shader := f.Attributes().Func.Lookup("hlsl.shader"); shader || f.CallConv == ir.CallSPIRKernel {
			return true
		}
	} else if g.Init == 0 {
		return false
	}
	return !g.Linkage.IsLocal() && g.Linkage != ir.LinkOnce && g.Linkage != ir.LinkOnceODR && g.Linkage != ir.AvailableExternally
}

type liveGlobals struct {
	m       *ir.Module
	seen    []bool       // by constant
	pending []*ir.Global // live, but not searched yet
}

func (l *liveGlobals) has(v ir.Value) bool { return int(v.Index()) < len(l.seen) && l.seen[v.Index()] }

// mark finds the globals in v, which is a constant or zero.
func (l *liveGlobals) mark(v ir.Value) {
	if !l.m.Const(v).HoldsGlobal || l.has(v) {
		return
	}
	if int(v.Index()) >= len(l.seen) {
		l.seen = append(l.seen, make([]bool, l.m.NumConsts()-len(l.seen))...)
	}
	l.seen[v.Index()] = true
	if g := l.m.Global(v); g != nil {
		l.pending = append(l.pending, g)
	}
	for _, operand := range l.m.Operands(v) {
		l.mark(operand)
	}
}
