package legalize

import "github.com/llc-spirv/llcspirv/ir"

// path returns the indices of an extractvalue or an insertvalue.
func (l *lowerer) path(indices []value) []int {
	path := make([]int, len(indices))
	for i, index := range indices {
		path[i] = int(l.Const(index.parts[0]).Bits)
	}
	return path
}

// descend follows path through the split aggregates of t. It returns the type that it reaches,
// the number of parts before that, and the rest of the path, which leads into a legal aggregate.
func (l *lowerer) descend(t ir.Type, path []int) (member ir.Type, first int, rest []int) {
	for ; len(path) > 0 && l.is(t, split); path = path[1:] {
		info := l.Info(t)
		if info.Kind == ir.ArrayKind {
			first += path[0] * l.numParts(info.Elem)
		} else {
			for _, field := range info.Fields[:path[0]] {
				first += l.numParts(field)
			}
		}
		t = info.Member(uint64(path[0]))
	}
	return t, first, path
}

func (l *lowerer) extractValue(x value, path []int) value {
	t, first, rest := l.descend(x.typ, path)
	member := l.slice(x, first, t)
	if len(rest) == 0 {
		return member
	}
	return l.whole(l.ExtractValue(member.parts[0], rest...))
}

func (l *lowerer) insertValue(x, member value, path []int) value {
	_, first, rest := l.descend(x.typ, path)
	if len(rest) > 0 {
		member = l.whole(l.InsertValue(x.parts[first], member.parts[0], rest...))
	}
	return splice(x, first, member)
}

// numMembers returns the length of an aggregate that is about to be taken apart or put together.
func (l *lowerer) numMembers(t ir.Type) int {
	n := l.Info(t).NumMembers()
	if n > maxConstituents {
		l.refuseLarge(t)
	}
	l.spend(1)
	l.spendOperands(int(n))
	return int(n)
}

// members takes the aggregate x apart.
func (l *lowerer) members(x value) []value {
	members, first := make([]value, l.numMembers(x.typ)), 0
	for i := range members {
		switch {
		case l.is(x.typ, split):
			members[i] = l.slice(x, first, l.Info(x.typ).Member(uint64(i)))
			first += len(members[i].parts)
		case x.parts[0].IsConst() && l.ConstKind(x.parts[0]) != ir.ConstExpr:
			members[i] = l.whole(l.Member(x.parts[0], uint64(i)))
		default:
			members[i] = l.whole(l.ExtractValue(x.parts[0], i))
		}
	}
	return members
}

// mapMembers builds an aggregate of type t one member at a time.
func (l *lowerer) mapMembers(t ir.Type, build func(i int, member ir.Type) value) value {
	members := make([]value, l.numMembers(t))
	for i := range members {
		members[i] = build(i, l.Info(t).Member(uint64(i)))
	}
	x := concat(t, members)
	if l.is(t, split) {
		return x
	}
	return l.whole(l.compose(t, x.parts))
}

// maxSelectedLeaves is the size up to which an aggregate is selected member by member. A larger one takes a branch,
// as does a handle, which drivers cannot select.
const maxSelectedLeaves = 16

// selectValue builds the select inst, whose condition is an i1 or has the length of the only part of x and y.
func (l *lowerer) selectValue(inst ir.Inst, condition ir.Value, x, y value) value {
	return l.mapParts(x.typ, func(i int, p part) ir.Value {
		switch info := l.Info(p.typ); {
		case info.Leaves > maxSelectedLeaves || info.Traits&ir.HoldsTarget != 0:
			return l.selectByBranch(condition, x.parts[i], y.parts[i])
		case !info.IsAggregate():
			if inst.Type = p.typ; l.Kind(l.Scalar(p.typ)) != ir.FloatKind {
				return l.choose(condition, x.parts[i], y.parts[i])
			}
			return l.emit(inst, condition, x.parts[i], y.parts[i])
		}
		a, b := l.members(l.whole(x.parts[i])), l.members(l.whole(y.parts[i]))
		return l.mapMembers(p.typ, func(j int, _ ir.Type) value { return l.selectValue(inst, condition, a[j], b[j]) }).parts[0]
	})
}

func (l *lowerer) selectByBranch(condition, x, y ir.Value) ir.Value {
	before, chosen, after := l.Block(), l.NewBlock(), l.NewBlock()
	l.CondBr(l.Freeze(condition), chosen, after) // a select on poison is defined, and a branch is not
	l.Start(chosen)
	l.Br(after)
	l.Start(after)
	return l.Emit(ir.Inst{Op: ir.OpPhi, Type: l.TypeOf(x)}, x, chosen.Value(), y, before.Value())
}
