package asm

import (
	"math"

	"github.com/llc-spirv/llcspirv/internal/upgrade"
	"github.com/llc-spirv/llcspirv/ir"
)

// instruction takes an instruction from its opcode on, but for its metadata. It fills in inst and pushes the operands.
func (p *parser) instruction(inst *ir.Inst) {
	word := p.word()
	if word == "tail" || word == "musttail" || word == "notail" {
		if p.take(word); !p.atWord("call") {
			p.expected("'call'")
		}
		word = "call"
	}
	if inst.Op = opcodeOf(word); inst.Op == ir.OpInvalid || p.byteAt(p.pos+len(word)) == ':' {
		if p.peek() == '}' || p.atLabel() {
			p.fail("the block before this has no terminator; end it with ret, br, switch or unreachable")
		}
		p.expected("an instruction")
	}
	p.take(word)
	switch inst.Op {
	case ir.OpLoad, ir.OpStore:
		p.loadOrStore(inst)
		return
	case ir.OpRet, ir.OpBr, ir.OpSwitch, ir.OpUnreachable:
		p.terminator(inst)
		return
	}
	p.qualifiers(inst)
	switch inst.Op {
	case ir.OpCall:
		p.call(inst)
	case ir.OpPhi:
		p.phi(inst)
	case ir.OpAlloca:
		p.alloca(inst)
	case ir.OpCmpXchg, ir.OpAtomicRMW:
		p.readModifyWrite(inst)
	case ir.OpFence:
		p.ordering(&inst.Access)
	default:
		p.operation(inst)
	}
}

// qualifiers takes the flags and the predicate that follow an opcode.
func (p *parser) qualifiers(inst *ir.Inst) {
	inst.Flags = p.flags(flagKeywords(inst.Op))
	switch inst.Op {
	case ir.OpUIToFP, ir.OpSIToFP: // LLVM 23 allows fast-math flags here, and they only permit
		p.flags(mathFlags)
		p.flags(flagKeywords(inst.Op))
	case ir.OpICmp:
		inst.SetPred(expectEnum(p, ir.IntEQ, ir.IntSLE+1, "a predicate of icmp"))
	case ir.OpFCmp:
		inst.SetPred(expectEnum(p, ir.FloatFalse, ir.FloatTrue+1, "a predicate of fcmp"))
	case ir.OpGetElementPtr:
		if inst.Flags&ir.InBounds != 0 {
			inst.Flags &^= ir.NoSignedWrap
		}
		if p.acceptWord("inrange") {
			p.skipGroup('(', ')')
		}
	}
}

func (p *parser) flags(keywords []flagKeyword) (flags ir.Flags) {
	for i := 0; i < len(keywords); i++ {
		if k := &keywords[i]; p.peek() == k.keyword[0] && p.acceptWord(k.keyword) {
			flags, i = flags|k.flags, -1
		}
	}
	return flags
}

// nextOperand takes a comma, a type and a value.
func (p *parser) nextOperand() ir.Type {
	p.expect(',')
	return p.typedOperand()
}

// acceptComma takes a comma unless metadata follows it.
func (p *parser) acceptComma() bool {
	start := p.pos
	if p.accept(',') && p.peek() != '!' {
		return true
	}
	p.pos = start
	return false
}

// operation takes the operands of an instruction that may also be a constant expression.
func (p *parser) operation(inst *ir.Inst) {
	if inst.Op == ir.OpGetElementPtr {
		p.getElementPtr(inst)
		return
	}
	at := p.pos
	t := p.typedOperand()
	inst.Type = t
	switch op := inst.Op; {
	case op.IsBinary() || op == ir.OpICmp || op == ir.OpFCmp:
		if p.expect(','); p.inExpression {
			p.expectType(t)
		}
		if p.operand(t); !op.IsBinary() {
			inst.Type = p.like(t, ir.I1)
		}
	case op.IsCast():
		p.expectWord("to")
		to := p.pos
		if inst.Type = p.valueType(); op == ir.OpBitCast && (p.spellsBytes(at) || p.spellsBytes(to)) {
			inst.Op = upgrade.ByteCast(p.m, t, inst.Type)
		}
	case op == ir.OpSelect:
		inst.Type = p.nextOperand()
		p.nextOperand()
	case op == ir.OpExtractElement:
		inst.Type = p.vector(at, t).Elem
		p.nextOperand()
	case op == ir.OpInsertElement:
		p.nextOperand()
		p.nextOperand()
	case op == ir.OpShuffleVector:
		elem := p.vector(at, t).Elem
		p.nextOperand()
		p.expect(',')
		at = p.pos
		inst.Type = p.sequenceType(true, p.vector(at, p.typedOperand()).Len, elem)
	case op == ir.OpExtractValue:
		inst.Type = p.path(t)
	case op == ir.OpInsertValue:
		p.nextOperand()
		p.path(t)
	}
}

// like returns scalar, as a vector of the same length if shape is a vector.
func (p *parser) like(shape, scalar ir.Type) ir.Type {
	if n := p.m.Lanes(shape); n > 0 {
		return p.sequenceType(true, uint64(n), scalar)
	}
	return scalar
}

func (p *parser) vector(at int, t ir.Type) *ir.TypeInfo {
	info := p.m.Info(t)
	if info.Kind != ir.VectorKind {
		p.failAt(at, "expected a vector, found %s", p.m.TypeString(t))
	}
	return info
}

// path takes the indices of an extractvalue or insertvalue into t, and returns the type that they lead to.
func (p *parser) path(t ir.Type) ir.Type {
	p.expect(',')
	for more := true; more; more = p.acceptComma() {
		at, i := p.here(), p.number(math.MaxUint32)
		info := p.m.Info(t)
		if !info.IsAggregate() || i >= info.NumMembers() {
			p.failAt(at, "the type %s has no member %d", p.m.TypeString(t), i)
		}
		t, p.args = info.Member(i), append(p.args, p.fromBits(ir.I32, i))
	}
	return t
}

func (p *parser) getElementPtr(inst *ir.Inst) {
	inst.Elem = p.typ()
	p.expect(',')
	at := p.pos
	inst.Type = p.typedOperand()
	pointer := p.m.Scalar(inst.Type)
	if p.m.Kind(pointer) != ir.PointerKind {
		p.failAt(at, "getelementptr needs a pointer, not %s", p.m.TypeString(inst.Type))
	}
	for p.acceptComma() {
		p.acceptWord("inrange")
		if index := p.typedOperand(); index > ir.I64 && p.m.Lanes(index) > 0 {
			inst.Type = p.like(index, pointer)
		}
	}
}

func (p *parser) blockOperand() {
	if p.peek() != '%' {
		p.expected("the name of a block")
	}
	p.operand(ir.Label)
}

// target takes "label %name".
func (p *parser) target() {
	p.expectWord("label")
	p.blockOperand()
}

func (p *parser) terminator(inst *ir.Inst) {
	switch {
	case inst.Op == ir.OpRet:
		if t := p.typ(); t != ir.Void {
			p.operand(t)
		}
	case inst.Op == ir.OpBr && p.atWord("label"):
		p.target()
	case inst.Op == ir.OpBr:
		inst.Op = ir.OpCondBr
		p.typedOperand()
		for range 2 {
			p.expect(',')
			p.target()
		}
	case inst.Op == ir.OpSwitch:
		t := p.typedOperand()
		p.expect(',')
		p.target()
		for p.expect('['); !p.accept(']'); p.target() {
			value := p.member(t)
			p.args = append(p.args, value)
			p.expect(',')
		}
	}
}

func (p *parser) phi(inst *ir.Inst) {
	inst.Type = p.valueType()
	for more := p.peek() == '['; more; more = p.acceptComma() {
		p.expect('[')
		p.operand(inst.Type)
		p.expect(',')
		p.blockOperand()
		p.expect(']')
	}
}

func (p *parser) alloca(inst *ir.Inst) {
	inst.Elem = p.memberType()
	var space ir.AddrSpace
	for p.acceptComma() {
		switch {
		case p.atWord("align") && inst.Access.Align == 0:
			inst.Access.Align = p.alignment()
		case p.atWord("addrspace"):
			space = p.addrSpace(0)
		case len(p.args) == 0:
			p.typedOperand()
		default:
			p.expected("'align' or 'addrspace'")
		}
	}
	if len(p.args) == 0 {
		p.args = append(p.args, p.fromBits(ir.I32, 1))
	}
	if inst.Type = p.pointerType(space); inst.Access.Align == 0 {
		inst.Access.Align = ir.AlignOf(p.m.PreferredAlign(inst.Elem))
	}
}

// optionalAlignment takes ", align n" if it comes next, and else returns zero.
func (p *parser) optionalAlignment() ir.Align {
	if p.acceptComma() {
		return p.alignment()
	}
	return 0
}

func (p *parser) loadOrStore(inst *ir.Inst) {
	atomic := p.acceptWord("atomic")
	p.qualifiers(inst)
	var t ir.Type
	if inst.Op == ir.OpLoad {
		t = p.valueType()
		inst.Type = t
	} else {
		t = p.typedOperand()
	}
	if p.nextOperand(); atomic {
		p.ordering(&inst.Access)
	}
	if inst.Access.Align = p.optionalAlignment(); inst.Access.Align == 0 && atomic {
		p.expected("', align', which an atomic load or store must have")
	}
	inst.Access.Align = p.m.AlignOr(inst.Access.Align, t)
}

func (p *parser) readModifyWrite(inst *ir.Inst) {
	if inst.Op == ir.OpAtomicRMW {
		p.acceptWord("elementwise") // permits less than updating the whole vector at once
		inst.SetRMWOp(expectEnum(p, ir.RMWXchg, ir.NumRMWOps, "an operation of atomicrmw"))
	}
	p.typedOperand()
	t := p.nextOperand()
	if inst.Type = t; inst.Op == ir.OpCmpXchg {
		p.nextOperand()
		inst.Type = p.m.StructType(t, ir.I1)
	}
	if p.ordering(&inst.Access); inst.Op == ir.OpCmpXchg {
		inst.Access.FailureOrder = expectEnum(p, ir.Unordered, ir.SeqCst+1, "a memory ordering")
	}
	if inst.Access.Align = p.optionalAlignment(); inst.Access.Align == 0 {
		inst.Access.Align = atomicAlign(p.m, t)
	}
}

// atomicAlign returns the alignment of a cmpxchg or atomicrmw that states none.
func atomicAlign(m *ir.Module, t ir.Type) ir.Align { return ir.AlignOf(max(m.Info(t).StoreSize, 1)) }

// ordering takes a memory ordering and the scope before it.
func (p *parser) ordering(access *ir.Access) {
	if p.acceptWord("syncscope") {
		p.expect('(')
		access.Scope = ir.ScopeByName(p.quoted())
		p.expect(')')
	}
	access.Order = expectEnum(p, ir.Unordered, ir.SeqCst+1, "a memory ordering")
}
