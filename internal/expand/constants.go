package expand

import (
	"slices"

	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

// A constantSet holds constants by their index. Those made after it are not in it.
type constantSet []bool

func (s constantSet) has(v ir.Value) bool {
	return v.IsConst() && int(v.Index()) < len(s) && s[v.Index()]
}

// constantsHolding returns the constants that satisfy test or have such an operand at any depth, or nil if there is none.
func constantsHolding(m *ir.Module, test func(ir.Value) bool) (set constantSet) {
	for i, n := 1, m.NumConsts(); i < n; i++ {
		if v := ir.ConstAt(i); test(v) || set != nil && slices.ContainsFunc(m.Operands(v), set.has) {
			if set == nil {
				set = make(constantSet, n)
			}
			set[i] = true
		}
	}
	return set
}

// A substitution replaces some constants, also inside aggregates and expressions.
type substitution struct {
	m        *ir.Module
	replace  func(ir.Value) ir.Value
	affected constantSet
	done     map[ir.Value]ir.Value
	depth    int
	tooDeep  bool // replacements went on for longer than constants may nest
}

func newSubstitution(m *ir.Module, replace func(ir.Value) ir.Value) *substitution {
	affected := constantsHolding(m, func(v ir.Value) bool { return replace(v) != v })
	return &substitution{m: m, replace: replace, affected: affected, done: make(map[ir.Value]ir.Value)}
}

func (s *substitution) applyTo(values []ir.Value) {
	for i, v := range values {
		if s.affected.has(v) {
			values[i] = s.apply(v)
		}
	}
}

func (s *substitution) apply(v ir.Value) ir.Value {
	if !s.affected.has(v) {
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
	unsayable := func(c ir.Value) bool { return c.IsConst() && !isSayable(f.Module, t, c) }
	for v := range f.All() {
		if slices.ContainsFunc(f.Args(v), unsayable) {
			(&expander{Builder: ir.NewBuilder(f), target: t}).materialize(constantsHolding(f.Module, unsayable))
			return
		}
	}
}

// materialize computes the marked constants by instructions. They go at the
// start of the function, which dominates every use, a phi's included.
func (x *expander) materialize(marked constantSet) {
	f := x.Func
	var users []ir.Value
	for v := range f.All() {
		if slices.ContainsFunc(f.Args(v), marked.has) {
			users = append(users, v)
		}
	}
	if users == nil {
		return
	}
	built := make(map[ir.Value]ir.Value)
	var build func(v ir.Value) ir.Value
	build = func(v ir.Value) ir.Value {
		if !marked.has(v) {
			return v
		}
		if built[v] != 0 {
			return built[v]
		}
		t, e := x.Const(v).Type, x.Expr(v)
		args := make([]ir.Value, len(e.Args))
		for i, arg := range e.Args {
			args[i] = build(arg)
		}
		if x.ConstKind(v) == ir.ConstAggregate {
			built[v] = x.compose(t, args)
		} else {
			inst := ir.Inst{Op: e.Op, Type: t, Flags: e.Flags, Elem: e.Elem}
			inst.SetPred(e.Pred)
			built[v] = x.Emit(inst, args...)
		}
		return built[v]
	}

	entry := f.Insts(f.Entry())
	f.SetInsts(f.Entry(), nil)
	x.Resume(f.Entry())
	for _, v := range users {
		x.Origin = v
		for i := range len(f.Args(v)) {
			if arg := f.Arg(v, i); marked.has(arg) && f.Op(v).IsDebug() {
				f.Args(v)[i] = x.Poison(x.TypeOf(arg))
			} else if value := build(arg); value != arg {
				f.Args(v)[i] = value
			}
		}
	}
	x.Origin = 0
	f.SetInsts(f.Entry(), append(f.Insts(f.Entry()), entry...))
}

// compose builds a vector, array or struct, starting from its constant members.
func (x *expander) compose(t ir.Type, members []ir.Value) ir.Value {
	constants := slices.Clone(members)
	for i, member := range members {
		if member.IsLocal() {
			constants[i] = x.Poison(x.TypeOf(member))
		}
	}
	v := x.Aggregate(t, constants...)
	for i, member := range members {
		switch {
		case !member.IsLocal():
		case x.Kind(t) == ir.VectorKind:
			v = x.InsertElement(v, member, x.Int(ir.I32, int64(i)))
		default:
			v = x.InsertValue(v, member, i)
		}
	}
	return v
}
