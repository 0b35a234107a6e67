package ir

import "slices"

// A ConstantSet holds constants by their index. Those made after it are not in it.
type ConstantSet []bool

// Has reports whether v is in the set.
func (s ConstantSet) Has(v Value) bool {
	return v.IsConst() && int(v.Index()) < len(s) && s[v.Index()]
}

// ConstantsHolding returns the constants that satisfy test or have such an operand at any depth, or nil if there is none.
func (m *Module) ConstantsHolding(test func(Value) bool) (set ConstantSet) {
	for i, n := 1, m.NumConsts(); i < n; i++ {
		if v := ConstAt(i); test(v) || set != nil && slices.ContainsFunc(m.Operands(v), set.Has) {
			if set == nil {
				set = make(ConstantSet, n)
			}
			set[i] = true
		}
	}
	return set
}

// Materialize computes the marked constants by instructions. They go at the
// start of the function, which dominates every use, a phi's included.
func (b *Builder) Materialize(isMarked func(Value) bool) {
	f := b.Func
	var users []Value
	for v := range f.All() {
		if slices.ContainsFunc(f.Args(v), isMarked) {
			users = append(users, v)
		}
	}
	if users == nil {
		return
	}
	built := make(map[Value]Value)
	var build func(v Value) Value
	build = func(v Value) Value {
		if !isMarked(v) {
			return v
		}
		if built[v] != 0 {
			return built[v]
		}
		t, e := b.Const(v).Type, b.Expr(v)
		args := make([]Value, len(e.Args))
		for i, arg := range e.Args {
			args[i] = build(arg)
		}
		if b.ConstKind(v) == ConstAggregate {
			built[v] = b.Compose(t, args)
		} else {
			inst := Inst{Op: e.Op, Type: t, Flags: e.Flags, Elem: e.Elem}
			inst.SetPred(e.Pred)
			built[v] = b.Emit(inst, args...)
		}
		return built[v]
	}

	entry := f.Insts(f.Entry())
	f.SetInsts(f.Entry(), nil)
	b.Resume(f.Entry())
	for _, v := range users {
		b.Origin = v
		for i := range len(f.Args(v)) {
			if arg := f.Arg(v, i); isMarked(arg) && f.Op(v).IsDebug() {
				f.Args(v)[i] = b.Poison(b.TypeOf(arg))
			} else if value := build(arg); value != arg {
				f.Args(v)[i] = value
			}
		}
	}
	b.Origin = 0
	f.SetInsts(f.Entry(), append(f.Insts(f.Entry()), entry...))
}

// Compose builds a vector, array or struct, starting from its constant members. Addresses are
// inserted like local values, since not every target can have them in a constant.
func (b *Builder) Compose(t Type, members []Value) Value {
	constants := slices.Clone(members)
	isInserted := func(v Value) bool { return v.IsLocal() || b.Const(v).HoldsGlobal }
	for i, member := range members {
		if isInserted(member) {
			constants[i] = b.Poison(b.TypeOf(member))
		}
	}
	v := b.Aggregate(t, constants...)
	for i, member := range members {
		switch {
		case !isInserted(member):
		case b.Kind(t) == VectorKind:
			v = b.InsertElement(v, member, b.Int(I32, int64(i)))
		default:
			v = b.InsertValue(v, member, i)
		}
	}
	return v
}
