package asm

import (
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// An undeclaredCall is a call of an intrinsic that the text does not declare, which LLVM allows.
type undeclaredCall struct {
	callee definition
	call   ir.Value
}

func (p *parser) call(inst *ir.Inst) {
	inst.SetCallConv(p.callConv())
	attrs := p.attrs.start()
	p.attrSet(&attrs.Result, onValue)
	space := p.addrSpace(p.m.Layout().ProgramSpace)
	at, t := p.here(), p.typ()
	callee, name := p.callee(space)

	mark := len(p.fields)
	p.expect('(')
	for i := 0; p.more(i, ')') && !p.acceptEllipsis(); i++ {
		p.argument(attrs, i)
	}
	if info := p.m.Info(t); info.Kind == ir.FuncKind {
		inst.Type, inst.Elem = info.Elem, t
	} else if callee != nil && callee.Func != nil && hasType(callee.Func.Signature(), t, p.fields[mark:]) {
		inst.Type, inst.Elem = t, callee.Content
	} else {
		inst.Type, inst.Elem = t, p.signature(at, t, mark, false)
	}
	p.fields = p.fields[:mark]

	inst.Attrs = p.callAttrs(attrs, p.attrSet(&attrs.Func, onCall))
	if p.accept('[') {
		for i := 0; p.more(i, ']'); i++ {
			p.bundle(inst, name)
		}
	}
}

func hasType(signature *ir.TypeInfo, result ir.Type, params []ir.Type) bool {
	return signature.Elem == result && !signature.Variadic && slices.Equal(signature.Fields, params)
}

// callee takes and pushes what is called. If that is named directly, it returns the name, and the global unless that is undeclared.
func (p *parser) callee(space ir.AddrSpace) (*ir.Global, string) {
	if p.acceptWord("asm") {
		p.args = append(p.args, p.inlineAsm(p.pointerType(space)))
		return nil, ""
	}
	if p.peek() != '@' {
		p.operand(p.pointerType(space))
		return nil, ""
	}
	at, n := p.here(), p.name()
	if g := p.globals.get(n); g != nil {
		p.args = append(p.args, g.Value)
		return g, n.text
	}
	if !strings.HasPrefix(n.text, "llvm.") {
		p.failAt(at, "@%v is not defined; declare it", n)
	}
	p.body.undeclared = append(p.body.undeclared, undeclaredCall{definition{n, at}, ir.Value(p.f.NumValues())})
	p.args = append(p.args, 0)
	return nil, n.text
}

// inlineAsm takes what follows the keyword asm. Of its options, only sideeffect means something on a device.
func (p *parser) inlineAsm(pointer ir.Type) ir.Value {
	a := ir.InlineAsm{SideEffects: p.acceptWord("sideeffect")}
	for _, option := range [...]string{"alignstack", "inteldialect", "unwind"} {
		p.acceptWord(option)
	}
	a.Text = p.quoted()
	p.expect(',')
	a.Constraints = p.quoted()
	return p.m.NewInlineAsm(pointer, a)
}

// argument pushes an argument and its type.
func (p *parser) argument(attrs *ir.Attrs, i int) {
	at, t := p.here(), p.valueType()
	p.fields = append(p.fields, t)
	switch t {
	case ir.Label:
		p.failAt(at, "a block cannot be an argument")
	case ir.Metadata:
		p.metadataOperand()
	default:
		if p.peek() != '%' {
			p.paramAttrs(attrs, i)
		}
		p.operand(t)
	}
}

// bundle takes an operand bundle. Only that of convergence control has a meaning in SPIR-V.
func (p *parser) bundle(inst *ir.Inst, callee string) {
	at, tag, mark := p.here(), p.quoted(), len(p.args)
	p.expect('(')
	for i := 0; p.more(i, ')'); i++ {
		if p.acceptWord("metadata") {
			p.metadataOperand()
		} else {
			p.typedOperand()
		}
	}
	if tag != "convergencectrl" {
		// The bundles of an assumption only say more of what may be assumed.
		if callee != "llvm.assume" {
			p.failAt(at, "the operand bundle %q cannot be expressed in SPIR-V; compile the source for a SPIR-V target", tag)
		}
		p.dropOperands(mark)
		return
	}
	if inst.Flags&ir.HasToken != 0 || len(p.args) != mark+1 {
		p.failAt(at, `a call has at most one "convergencectrl" bundle, with one token`)
	}
	inst.Flags |= ir.HasToken
}

// declareIntrinsics adds the declarations that the text left out, in the order of their first calls.
func (p *parser) declareIntrinsics() {
	type key struct {
		name      string
		signature ir.Type
	}
	declared := make(map[key]*ir.Function)
	for i := range p.bodies {
		f := p.bodies[i].f
		for _, use := range p.bodies[i].undeclared {
			k := key{use.callee.name.text, f.Inst(use.call).Elem}
			if declared[k] == nil {
				declared[k] = p.m.NewFunction(k.name, k.signature)
				declared[k].Pos = position(use.callee.at)
			}
			f.Args(use.call)[0] = declared[k].Value
		}
	}
}
