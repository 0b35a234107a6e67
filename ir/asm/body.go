package asm

import (
	"math"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// A body is a definition whose header has been read.
type body struct {
	f          *ir.Function
	start, end int
	firstName  int // of its parameters, in paramNames

	undeclared []undeclaredCall
}

// locals is the state of the body that is being read.
type locals struct {
	body *body
	f    *ir.Function

	values       symbols[ir.Value] // blocks too
	nextNumber   uint32
	forward      []forwardUse
	inExpression bool // operands are constants
}

// A forwardUse is an operand that comes before its definition. Blocks are made at
// their labels, so that their ids are in the order of the text, as they are in bitcode.
type forwardUse struct {
	definition
	t    ir.Type
	user ir.Value
	arg  int
}

func (p *parser) readBody(b *body) {
	f := b.f
	p.body, p.f, p.nextNumber, p.forward = b, f, 0, p.forward[:0]
	p.values.reset()

	// Counting is far cheaper than growing. Most lines are instructions, and each further operand follows a comma.
	const shortestLine = len("ret void")
	text := p.text[b.start:b.end]
	lines := min(strings.Count(text, "\n"), len(text)/shortestLine)
	f.Reserve(lines, lines*2, min(strings.Count(text, ":"), lines)+1)
	for i, param := range p.paramNames[b.firstName:][:f.NumParams()] {
		p.define(param, f.Param(i))
	}

	p.pos = b.start
	p.expect('{')
	if p.peek() == '}' {
		p.fail("a function's body needs at least one block")
	}
	order := make([]ir.Value, 0, lines)
	for !p.accept('}') {
		if p.atUseListOrder() {
			p.take(p.word())
			p.useListOrder()
			continue
		}
		block, first := p.label(), f.NumValues()
		for !p.statement().IsTerminator() {
		}
		start := len(order)
		for v := first; v < f.NumValues(); v++ {
			order = append(order, ir.Value(v))
		}
		f.SetInsts(block, order[start:len(order):len(order)])
	}
	if p.pos != b.end {
		p.expected("a definition or a declaration")
	}
	p.resolveForwardUses()
}

func (p *parser) atUseListOrder() bool {
	return p.atWord("uselistorder") && !p.atLabel() && len(p.f.Blocks) > 0
}

// atLabel reports whether a word or a string comes next, with a colon after it.
func (p *parser) atLabel() bool {
	if p.peek() == '"' {
		return p.byteAt(p.stringEnd(p.pos)) == ':'
	}
	word := p.word()
	return word != "" && p.byteAt(p.pos+len(word)) == ':'
}

// label starts a block. Its label may be left out.
func (p *parser) label() ir.Block {
	var def definition
	if p.atLabel() {
		def.at = p.pos
		def.name = p.nameAt(p.pos)
		p.expect(':')
	}
	block := p.f.NewBlock()
	p.f.Blocks = append(p.f.Blocks, block)
	p.define(def, block.Value())
	return block
}

// define names a parameter, a block or a result. One that has no name in the text gets the next number.
func (p *parser) define(def definition, v ir.Value) {
	n := def.name
	switch {
	case n.text != "":
		if p.values.get(n) != 0 {
			p.failAt(def.at, "%%%v is defined twice", n)
		}
		if v.IsBlock() {
			p.f.SetBlockName(v.Block(), n.text)
		} else {
			p.f.SetName(v, n.text)
		}
	case def.at == 0 && p.nextNumber == math.MaxUint32:
		p.fail("no number is left for a value without a name")
	case def.at == 0:
		n.number = p.nextNumber
		p.nextNumber++
	case n.number < p.nextNumber:
		p.failAt(def.at, "numbers must rise, so %%%v must be %%%d or above; parameters, blocks and results without a name count too", n, p.nextNumber)
	default:
		p.nextNumber = n.number + 1
	}
	p.values.set(n, v)
}

// operand takes a value of type t and pushes it.
func (p *parser) operand(t ir.Type) {
	var v ir.Value
	if p.peek() == '%' && !p.inExpression {
		v = p.local(t)
	} else {
		v = p.constant(t)
	}
	p.args = append(p.args, v)
}

// typedOperand takes a type and a value, pushes the value and returns the type.
func (p *parser) typedOperand() ir.Type {
	at, t := p.here(), p.valueType()
	if t == ir.Label {
		p.failAt(at, "only a branch, a switch or a phi can name a block")
	}
	p.operand(t)
	return t
}

// local takes a mention of a local value that is about to be pushed. It returns zero for one that is not defined yet.
func (p *parser) local(t ir.Type) ir.Value {
	at, n := p.here(), p.name()
	v := p.values.get(n)
	if v == 0 {
		p.forward = append(p.forward, forwardUse{definition{n, at}, t, ir.Value(p.f.NumValues()), len(p.args)})
	} else if p.f.TypeOf(v) != t {
		p.failType(definition{n, at}, v, t)
	}
	return v
}

func (p *parser) failType(use definition, v ir.Value, want ir.Type) {
	p.failAt(use.at, "%%%v has type %s, but %s is expected", use.name, p.m.TypeString(p.f.TypeOf(v)), p.m.TypeString(want))
}

func (p *parser) resolveForwardUses() {
	for i := range p.forward {
		use := &p.forward[i]
		v := p.values.get(use.name)
		if v == 0 {
			p.failAt(use.at, "%%%v is not defined", use.name)
		}
		if p.f.TypeOf(v) != use.t {
			p.failType(use.definition, v, use.t)
		}
		if use.user != 0 {
			p.f.Args(use.user)[use.arg] = v
		}
	}
}

// dropOperands pops the operands above mark. Those that are not defined yet are still checked.
func (p *parser) dropOperands(mark int) {
	for i := len(p.forward) - 1; i >= 0 && int(p.forward[i].user) == p.f.NumValues() && p.forward[i].arg >= mark; i-- {
		p.forward[i].user = 0
	}
	p.args = p.args[:mark]
}

// statement takes an instruction or a debug record, and returns its opcode.
func (p *parser) statement() ir.Opcode {
	inst := ir.Inst{Type: ir.Void, Pos: position(p.pos)}
	var result definition
	switch p.peek() {
	case '%':
		result.at = p.pos
		result.name = p.name()
		p.expect('=')
	case '#':
		p.debugRecord(inst)
		return ir.OpDbgValue
	}
	p.instruction(&inst)
	v := p.f.NewInst(inst, p.args...)
	p.args = p.args[:0]
	if inst.Type != ir.Void {
		p.define(result, v)
	} else if result.at != 0 {
		p.failAt(result.at, "this instruction has no result, so it cannot have a name")
	}
	if p.peek() == ',' {
		p.attachToInstruction(v)
	}
	return inst.Op
}

// debugRecord takes a record such as #dbg_value(i32 %x, !1, !DIExpression(), !2).
func (p *parser) debugRecord(inst ir.Inst) {
	keyword := p.wordAt(p.pos + 1)
	switch keyword {
	case "dbg_declare":
		inst.Op = ir.OpDbgDeclare
	case "dbg_value", "dbg_assign":
		inst.Op = ir.OpDbgValue
	case "dbg_label", "dbg_declare_value":
	default:
		p.expected("an instruction or a debug record")
	}
	p.seek(p.pos + 1 + len(keyword))
	if inst.Op == ir.OpInvalid || p.opts.LinesOnly {
		p.skipGroup('(', ')')
		return
	}
	// The location is last. An assignment has its id, an address and an expression before that.
	count := 4
	if keyword == "dbg_assign" {
		count = 7
	}
	p.expect('(')
	for i := range count {
		if i > 0 {
			p.expect(',')
		}
		if i != 0 && i != 4 && p.peek() != '!' {
			p.expected("metadata")
		}
		p.metadataOperand()
	}
	p.expect(')')
	location := p.args[count-1].MD()
	if p.args[0].IsMD() { // no value, or several
		p.dropOperands(0)
		return
	}
	p.dropOperands(3)
	p.f.SetLoc(p.f.NewInst(inst, p.args...), p.m.LocOf(location))
	p.args = p.args[:0]
}
