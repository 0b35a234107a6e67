package asm

import (
	"github.com/llc-spirv/llcspirv/internal/upgrade"
	"github.com/llc-spirv/llcspirv/ir"
)

// maxExpansion bounds the members of all the long constants that are written in short: splats and wide negative integers.
const maxExpansion = 1 << 24

// spend accounts for a constant of n members that took only a few bytes of text.
func (p *parser) spend(n uint64) {
	const free = 64
	if n > free && p.expanded.Add(n) > maxExpansion {
		p.fail("the module's splats and wide integers expand to more than %d elements; use shorter vectors and narrower integers", maxExpansion)
	}
}

func (p *parser) expectedValue(t ir.Type) { p.expected("a value of type " + p.m.TypeString(t)) }

// constant takes a constant of type t.
func (p *parser) constant(t ir.Type) ir.Value {
	info := p.m.Info(t)
	switch c := p.peek(); {
	case c == '@':
		return p.globalAddress(t)
	case c == '%':
		p.fail("expected a constant, found the local value %s", p.found())
	case c == '<' || c == '[' || c == '{':
		return p.aggregate(t, info)
	case isLetter(c):
		if v := p.keywordConstant(t, info); v != 0 {
			return v
		}
	}
	switch info.Kind {
	case ir.IntKind:
		return p.integer(t, info.Bits)
	case ir.FloatKind:
		return p.float(t)
	}
	p.expectedValue(t)
	return 0
}

// keywordConstant returns zero if the next word starts no constant of type t.
func (p *parser) keywordConstant(t ir.Type, info *ir.TypeInfo) ir.Value {
	at, word := p.pos, p.word()
	if t == ir.Label || t == ir.Metadata {
		return 0
	}
	switch {
	case word == "poison":
		p.take(word)
		return p.m.Poison(t)
	case word == "undef":
		p.take(word)
		return p.m.Undef(t)
	case word == "zeroinitializer",
		word == "null" && (info.Kind == ir.PointerKind || info.Kind == ir.TargetKind), // once a typed pointer
		word == "none" && t == ir.Token:
		p.take(word)
		return p.m.Zero(t)
	case t == ir.I1 && word == "true":
		p.take(word)
		return p.fromBits(t, 1)
	case t == ir.I1 && word == "false":
		p.take(word)
		return p.fromBits(t, 0)
	case word == "splat" && info.Kind == ir.VectorKind:
		p.spend(info.Len)
		p.take(word)
		p.expect('(')
		elem := p.member(info.Elem)
		p.expect(')')
		return p.m.Splat(t, elem)
	case word == "c" && info.Kind == ir.ArrayKind:
		p.take(word)
		return p.checkType(at, p.m.ByteArray(p.quoted()), t)
	case word == "dso_local_equivalent" || word == "no_cfi": // both are the function's address
		p.take(word)
		return p.globalAddress(t)
	}
	if op := opcodeOf(word); ir.OpAdd <= op && op <= ir.OpGetElementPtr && op != ir.OpPhi && op != ir.OpFreeze {
		p.take(word)
		return p.checkType(at, p.expression(op), t)
	}
	return 0
}

func (p *parser) checkType(at int, v ir.Value, want ir.Type) ir.Value {
	if got := p.m.Const(v).Type; got != want {
		p.failAt(at, "this constant has type %s, but %s is expected", p.m.TypeString(got), p.m.TypeString(want))
	}
	return v
}

// expectType takes a type that must be want.
func (p *parser) expectType(want ir.Type) {
	if at, got := p.here(), p.typ(); got != want {
		p.failAt(at, "expected the type %s, found %s", p.m.TypeString(want), p.m.TypeString(got))
	}
}

// member takes a type, which must be t, and a constant.
func (p *parser) member(t ir.Type) ir.Value {
	p.enter()
	p.expectType(t)
	v := p.constant(t)
	p.depth--
	return v
}

// brackets returns what encloses the members of a constant of the given type.
func brackets(info *ir.TypeInfo) (opening, closing string) {
	switch {
	case info.Kind == ir.VectorKind:
		return "<", ">"
	case info.Kind == ir.ArrayKind:
		return "[", "]"
	case info.Packed:
		return "<{", "}>"
	}
	return "{", "}"
}

func (p *parser) aggregate(t ir.Type, info *ir.TypeInfo) ir.Value {
	at, mark := p.pos, len(p.args)
	opening, closing := brackets(info)
	if !info.IsAggregate() && info.Kind != ir.VectorKind || info.Opaque || !p.accept(opening[0]) {
		p.expectedValue(t)
	}
	if info.Packed {
		p.expect('{')
	}
	for i := 0; p.more(i, closing[0]); i++ {
		if uint64(i) == info.NumMembers() {
			p.fail("a constant of type %s has only %d members", p.m.TypeString(t), i)
		}
		v := p.member(info.Member(uint64(i)))
		p.args = append(p.args, v)
	}
	if info.Packed {
		p.expect('>')
	}
	members := p.args[mark:]
	if uint64(len(members)) < info.NumMembers() {
		p.failAt(at, "a constant of type %s has %d members, not %d", p.m.TypeString(t), info.NumMembers(), len(members))
	}
	p.args = p.args[:mark]
	return p.m.Aggregate(t, members...)
}

// expression takes what follows the opcode of a constant expression.
func (p *parser) expression(op ir.Opcode) ir.Value {
	p.enter()
	inst, mark, outer := ir.Inst{Op: op}, len(p.args), p.inExpression
	p.qualifiers(&inst)
	p.expect('(')
	p.inExpression = true
	p.operation(&inst)
	p.inExpression = outer
	p.expect(')')
	p.depth--
	args := p.args[mark:]
	p.args = p.args[:mark]
	return upgrade.Expr(p.m, inst.Type, ir.Expr{Op: op, Pred: inst.Pred(), Flags: inst.Flags, Elem: inst.Elem, Args: args})
}
