package legalize

import (
	"math/big"
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// constant returns the parts of an illegal constant. Those of an expression may be instructions.
func (l *lowerer) constant(c ir.Value) value {
	if x, known := l.phiConstants[c]; known {
		return x
	}
	t := l.TypeOf(c)
	l.spend(1)
	l.spendOperands(len(l.form(t)))
	switch l.ConstKind(c) {
	case ir.ConstNull:
		return l.uniform(t, l.Zero)
	case ir.ConstUndef:
		return l.uniform(t, l.Undef)
	case ir.ConstPoison:
		return l.uniform(t, l.Poison)
	case ir.ConstExpr:
		return l.expression(t, l.Expr(c))
	case ir.ConstAggregate:
		members := l.Operands(c)
		if l.Lanes(t) > 0 {
			return l.mapLanes(t, func(i int) value { return l.operand(members[i]) })
		}
		return l.mapMembers(t, func(i int, _ ir.Type) value { return l.operand(members[i]) })
	}
	bits := l.BigBits(c)
	return l.mapParts(t, func(i int, p part) ir.Value { return l.limbOf(bits, i, p) })
}

func (l *lowerer) limbOf(bits *big.Int, i int, p part) ir.Value {
	return l.FromBigBits(p.typ, new(big.Int).Rsh(bits, uint(i*limbBits)))
}

func (l *lowerer) expression(t ir.Type, e *ir.Expr) value {
	defer func(outer bool) { l.inConstant = outer }(l.inConstant)
	l.inConstant = true
	inst := ir.Inst{Op: e.Op, Flags: e.Flags, Type: t, Elem: e.Elem}
	inst.SetPred(e.Pred)
	return l.compute(inst, l.operands(e.Args))
}

// beginDeclaration prepares l for lowering g. Any instruction that this builds goes to a function in no module.
func (l *lowerer) beginDeclaration(g *ir.Global) {
	if l.global = g; l.Builder == nil {
		l.begin(&ir.Function{Global: &ir.Global{Content: l.m.FuncType(ir.Void)}, Module: l.m}, MaxGrowth)
	}
}

func (l *lowerer) lowerVariable(g *ir.Global) {
	l.beginDeclaration(g)
	chop := l.ConstKind(g.Init) == ir.ConstAggregate
	if g.Init != 0 {
		g.Init = l.image(g.Init, chop)
	}
	g.Align, g.Content = l.AlignOr(g.Align, g.Content), l.storage(g.Content, chop).typ
}

// isStoredAsImage reports whether v is a constant that is too large to store member by member.
func (l *lowerer) isStoredAsImage(v ir.Value) bool {
	const manyLeaves = 256
	t := l.TypeOf(v)
	if !v.IsConst() || !l.is(t, aggregate) || l.target.Vulkan {
		return false
	}
	return l.is(t, long) || l.Info(t).Leaves > manyLeaves && !l.Const(v).HoldsGlobal
}

type imageKey struct {
	constant ir.Value
	chop     bool
}

// image returns the constant that has the bytes of c, and the type of its storage.
func (l *lowerer) image(c ir.Value, chop bool) ir.Value {
	t := l.TypeOf(c)
	s := l.storage(t, chop)
	switch kind := l.ConstKind(c); {
	case s.typ == t && !l.isIllegalConst(c):
		return c
	case kind == ir.ConstUndef || kind == ir.ConstPoison:
		return l.Undef(s.typ)
	case l.IsZero(c) || l.SizeOf(t) == 0:
		return l.Zero(s.typ)
	}
	key := imageKey{c, chop}
	image := l.images[key]
	if image == 0 {
		if l.ConstKind(c) == ir.ConstAggregate && l.Info(t).IsAggregate() {
			image = l.aggregateImage(l.Operands(c), s, chop)
		} else {
			image = l.valueImage(c, s.typ)
		}
		l.images[key] = image
	}
	return image
}

func (l *lowerer) aggregateImage(members []ir.Value, s *storage, chop bool) ir.Value {
	images := make([]ir.Value, 0, len(members))
	if s.slots == nil {
		for _, member := range members {
			images = append(images, l.image(member, chop))
		}
	}
	for _, slot := range s.slots {
		if slot.padding != 0 {
			images = append(images, l.Zero(slot.padding))
		} else {
			images = append(images, l.image(members[slot.field], chop))
		}
	}
	if !s.grouped {
		return l.Aggregate(s.typ, images...)
	}
	var groups []ir.Value
	for group := range slices.Chunk(images, groupLen) {
		groups = append(groups, l.Aggregate(l.Info(s.typ).Fields[len(groups)], group...))
	}
	return l.Aggregate(s.typ, groups...)
}

// valueImage returns the scalar or vector c as a constant of its storage type t, which is a word or an array of words.
func (l *lowerer) valueImage(c ir.Value, t ir.Type) ir.Value {
	// A table of small entries is no larger than its input, so they cost nothing once they are done.
	l.spendOperands(int(l.Info(t).Len))
	defer func(budget int) { l.budget, l.inConstant = budget, false }(l.budget)
	l.inConstant = true
	x := l.operand(c)
	words := x.parts
	info := l.Info(t)
	if info.Kind == ir.ArrayKind && l.Kind(info.Elem) == ir.PointerKind {
		words = slices.Concat(words, slices.Repeat([]ir.Value{l.Zero(info.Elem)}, int(info.Len)-len(words)))
	} else if info.Kind == ir.ArrayKind {
		words = l.regroup(words, l.form(x.typ), slices.Repeat(l.form(info.Elem), int(info.Len)))
	} else if t != x.typ {
		words = l.regroup(words, l.form(x.typ), l.form(t))
	}
	if slices.ContainsFunc(words, ir.Value.IsLocal) {
		l.refuse("a constant expression of type %s cannot be an initializer in SPIR-V; compute it in a function", l.TypeString(x.typ))
	}
	if info.Kind == ir.ArrayKind {
		return l.Aggregate(t, words...)
	}
	return words[0]
}
