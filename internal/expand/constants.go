package expand

import (
	"slices"

	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

// A substitution replaces some constants, also inside aggregates and expressions.
type substitution struct {
	m        *ir.Module
	replace  func(ir.Value) ir.Value
	affected ir.ConstantSet
	done     map[ir.Value]ir.Value
	depth    int
	tooDeep  bool // replacements went on for longer than constants may nest
}

func newSubstitution(m *ir.Module, replace func(ir.Value) ir.Value) *substitution {
	affected := m.ConstantsHolding(func(v ir.Value) bool { return replace(v) != v })
	return &substitution{m: m, replace: replace, affected: affected, done: make(map[ir.Value]ir.Value)}
}

func (s *substitution) applyToModule() {
	m := s.m
	for _, g := range m.Variables {
		g.Init = s.apply(g.Init)
	}
	for _, f := range m.Functions {
		for v := range f.All() {
			s.applyTo(f.Args(v))
		}
	}
	for md := range ir.MD(m.NumNodes()) {
		if node := m.Node(md); node.Kind == ir.MDValue {
			node.Value = s.apply(node.Value)
		}
	}
}

func (s *substitution) applyTo(values []ir.Value) {
	for i, v := range values {
		if s.affected.Has(v) {
			values[i] = s.apply(v)
		}
	}
}

func (s *substitution) apply(v ir.Value) ir.Value {
	if !s.affected.Has(v) {
		return v
	}
	m, replacement := s.m, s.replace(v)
	if known, ok := s.done[v]; ok {
		return known
	}
	if s.tooDeep = s.tooDeep || s.depth > 2*ir.MaxDepth; s.tooDeep {
		return v
	}
	s.depth++
	if replacement != v {
		replacement = s.apply(replacement)
	} else {
		e := *m.Expr(v)
		e.Args = slices.Clone(e.Args)
		if s.applyTo(e.Args); m.ConstKind(v) == ir.ConstExpr {
			replacement = m.NewExpr(m.Const(v).Type, e)
		} else {
			replacement = m.Aggregate(m.Const(v).Type, e.Args...)
		}
	}
	s.depth--
	s.done[v] = replacement
	return replacement
}

// isSayable reports whether v is no expression, or is one OpSpecConstantOp on legal scalars, which only kernels have.
func isSayable(m *ir.Module, t *target.Target, v ir.Value) bool {
	if c := m.Const(v); c.Kind != ir.ConstExpr { // a logical pointer cannot be a member
		return !t.Vulkan || c.Kind != ir.ConstAggregate || !c.HoldsGlobal
	}
	e := m.Expr(v)
	switch e.Op {
	case ir.OpGetElementPtr, ir.OpAddrSpaceCast, ir.OpBitCast, ir.OpPtrToInt, ir.OpIntToPtr, ir.OpTrunc, ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpXor:
	default:
		return false
	}
	isOdd := func(v ir.Value) bool {
		t := m.Const(v).Type
		return !integers.has(t) && m.Kind(t) != ir.PointerKind
	}
	return !t.Vulkan && !isOdd(v) && !slices.ContainsFunc(e.Args, isOdd)
}

// Constants computes by instructions the constant operands of f that the target cannot say. [Prepare] does so too, for a whole module.
func Constants(f *ir.Function, t *target.Target) {
	m, known := f.Module, map[ir.Value]bool{}
	var unsayable func(c ir.Value) bool
	unsayable = func(c ir.Value) bool {
		if kind := m.ConstKind(c); kind != ir.ConstExpr && kind != ir.ConstAggregate {
			return false
		}
		if _, ok := known[c]; !ok {
			known[c] = !isSayable(m, t, c) || slices.ContainsFunc(m.Operands(c), unsayable)
		}
		return known[c]
	}
	ir.NewBuilder(f).Materialize(unsayable)
}

func holdsAddress(m *ir.Module, variable *ir.Global) bool {
	return variable.Init != 0 && m.Const(variable.Init).HoldsGlobal
}

// namedBy returns the operands of a constant, or the initializer of the variable whose address it is.
func namedBy(m *ir.Module, v ir.Value) []ir.Value {
	if g := m.Global(v); g != nil && g.Init != 0 {
		return []ir.Value{g.Init}
	}
	return m.Operands(v)
}

// leadingTo returns the given addresses, and the constants that lead to one through operands and initializers.
func leadingTo(m *ir.Module, addresses []ir.Value) ir.ConstantSet {
	leads, users := make(ir.ConstantSet, m.NumConsts()), map[ir.Value][]ir.Value{}
	for i := 1; i < len(leads); i++ {
		for _, named := range namedBy(m, ir.ConstAt(i)) {
			if m.Const(named).HoldsGlobal {
				users[named] = append(users[named], ir.ConstAt(i))
			}
		}
	}
	for pending := slices.Clone(addresses); len(pending) > 0; pending = pending[1:] {
		if v := pending[0]; !leads.Has(v) {
			leads[v.Index()], pending = true, append(pending, users[v]...)
		}
	}
	return leads
}
