package asm

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

func (p *printer) nameLocals(f *ir.Function) {
	// An operand that is in no block shows as such when a faulty function is printed.
	missing := []name{{text: "<deleted>"}}
	p.f, p.localNames, p.blockNames = f, slices.Repeat(missing, f.NumValues()), slices.Repeat(missing, f.NumBlocks())
	var names namer
	for i := range f.NumParams() {
		p.localNames[f.Param(i)] = names.name(f.NameOf(f.Param(i)))
	}
	for _, b := range f.Blocks {
		p.blockNames[b] = names.name(f.BlockName(b))
		for _, v := range f.Insts(b) {
			if hasResult(f.Inst(v)) {
				p.localNames[v] = names.name(f.NameOf(v))
			}
		}
	}
}

func hasResult(inst *ir.Inst) bool { return inst.Type > ir.Void }

func (p *printer) body() {
	p.put(" {\n")
	for i, b := range p.f.Blocks {
		p.putIf(i > 0, "\n")
		if label := p.blockNames[b]; i > 0 || label.text != "" {
			p.name("", label)
			p.put(":\n")
		}
		for _, v := range p.f.Insts(b) {
			if p.f.Op(v).IsDebug() {
				p.debugRecord(v)
			} else {
				p.statement(v)
			}
		}
	}
	p.put("}")
}

func (p *printer) debugRecord(v ir.Value) {
	loc, args := p.f.Loc(v), p.f.Args(v)
	if loc.Scope == 0 { // the text requires a location
		return
	}
	p.put("    ", p.f.Op(v).String(), "(")
	p.typedValue(args[0])
	for _, md := range args[1:] {
		p.put(", ")
		p.value(md)
	}
	p.put(", ")
	p.location(loc)
	p.put(")\n")
}

func (p *printer) statement(v ir.Value) {
	inst := p.f.Inst(v)
	if p.put("  "); hasResult(inst) {
		p.name("%", p.localNames[v])
		p.put(" = ")
	}
	p.opcode(inst)
	p.operands(inst, p.f.Args(v))
	if last := len(p.out) - 1; p.out[last] == ' ' {
		p.out = p.out[:last]
	}
	if loc := p.f.Loc(v); loc.Scope != 0 {
		p.put(", !dbg ")
		p.location(loc)
	}
	p.attachments(", ", p.f.Attachments(v))
	p.put("\n")
}

// opcode writes the opcode, the flags and the predicate, with a space after each.
func (p *printer) opcode(inst *ir.Inst) {
	p.put(inst.Op.String(), " ")
	p.putIf((inst.Op == ir.OpLoad || inst.Op == ir.OpStore) && inst.Access.Order != ir.NotAtomic, "atomic ")
	flags := inst.Flags
	if (inst.Op == ir.OpSelect || inst.Op == ir.OpPhi || inst.Op == ir.OpCall) && !p.takesMathFlags(inst.Type) {
		flags = 0
	}
	for _, k := range flagKeywords(inst.Op) {
		if k.flags != 0 && flags&k.flags == k.flags {
			p.put(k.keyword, " ")
			flags &^= k.flags
		}
	}
	switch inst.Op {
	case ir.OpICmp, ir.OpFCmp:
		p.put(inst.Pred().String(), " ")
	case ir.OpAtomicRMW:
		p.put(inst.RMWOp().String(), " ")
	}
}

// takesMathFlags reports whether LLVM allows fast-math flags on a select, phi or call of type t.
func (p *printer) takesMathFlags(t ir.Type) bool {
	info := p.m.Info(t)
	if info.Kind == ir.StructKind && info.Name == "" && len(info.Fields) > 0 &&
		!slices.ContainsFunc(info.Fields, func(field ir.Type) bool { return field != info.Fields[0] }) {
		t = info.Fields[0]
	}
	for ; info.Kind == ir.ArrayKind; info = p.m.Info(t) {
		t = info.Elem
	}
	return p.m.Kind(p.m.Scalar(t)) == ir.FloatKind
}

func (p *printer) operands(inst *ir.Inst, args []ir.Value) {
	switch inst.Op {
	case ir.OpRet:
		p.putIf(len(args) == 0, "void")
		p.typedValues(args)
	case ir.OpSwitch:
		p.typedValues(args[:2])
		p.put(" [\n")
		for arm := range slices.Chunk(args[2:], 2) {
			p.put("    ")
			p.typedValues(arm)
			p.put("\n")
		}
		p.put("  ]")
	case ir.OpPhi:
		p.typ(inst.Type)
		for i := 0; i+1 < len(args); i += 2 {
			p.putIf(i > 0, ",")
			p.put(" [ ")
			p.value(args[i])
			p.put(", ")
			p.value(args[i+1])
			p.put(" ]")
		}
	case ir.OpAlloca:
		p.alloca(inst, args[0])
	case ir.OpLoad, ir.OpStore, ir.OpCmpXchg, ir.OpAtomicRMW:
		p.access(inst, args)
	case ir.OpFence:
		p.ordering(inst.Access)
	case ir.OpCall:
		p.call(inst, args)
	default:
		p.operation(inst, args, false)
	}
}

// operation writes the operands of an instruction that may also be a constant expression.
func (p *printer) operation(inst *ir.Inst, args []ir.Value, isConstant bool) {
	typed := len(args)
	switch op := inst.Op; {
	case op == ir.OpGetElementPtr:
		p.typ(inst.Elem)
		p.put(", ")
	case op == ir.OpExtractValue, !isConstant && (op.IsBinary() || op == ir.OpICmp || op == ir.OpFCmp):
		typed = 1
	case op == ir.OpInsertValue:
		typed = 2
	}
	p.typedValues(args[:typed])
	for _, v := range args[typed:] {
		if p.put(", "); inst.Op == ir.OpExtractValue || inst.Op == ir.OpInsertValue {
			p.number(p.m.Const(v).Bits)
		} else {
			p.value(v)
		}
	}
	if inst.Op.IsCast() {
		p.put(" to ")
		p.typ(inst.Type)
	}
}

func (p *printer) alloca(inst *ir.Inst, count ir.Value) {
	p.typ(inst.Elem)
	if n, _ := p.m.Uint(count); n != 1 || p.typeOf(count) != ir.I32 {
		p.put(", ")
		p.typedValue(count)
	}
	p.align(", ", p.m.AlignOr(inst.Access.Align, inst.Elem))
	if space := p.m.Info(inst.Type).Space; space != 0 {
		p.addrSpace(", ", space, "")
	}
}

func (p *printer) access(inst *ir.Inst, args []ir.Value) {
	t := inst.Type
	switch inst.Op {
	case ir.OpLoad:
		p.typ(t)
		p.put(", ")
	case ir.OpStore:
		t = p.typeOf(args[0])
	case ir.OpCmpXchg:
		t = p.typeOf(args[1])
	}
	if p.typedValues(args); inst.Access.Order != ir.NotAtomic {
		p.put(" ")
		p.ordering(inst.Access)
	}
	if inst.Op == ir.OpCmpXchg {
		p.put(" ", inst.Access.FailureOrder.String())
	}
	p.align(", ", p.m.AlignOr(inst.Access.Align, t))
}

func (p *printer) ordering(access ir.Access) {
	if access.Scope != ir.ScopeSystem {
		p.put(`syncscope("`, access.Scope.String(), `") `)
	}
	p.put(access.Order.String())
}

func (p *printer) call(inst *ir.Inst, args []ir.Value) {
	attrs, signature, callee := p.m.Attrs(inst.Attrs), p.m.Info(inst.Elem), args[0]
	p.callConv(inst.CallConv())
	p.attrSet("", &attrs.Result, " ", onValue)
	if space := p.m.Info(p.typeOf(callee)).Space; space != p.m.Layout().ProgramSpace {
		p.addrSpace("", space, " ")
	}
	var token ir.Value
	if args = args[1:]; inst.Flags&ir.HasToken != 0 {
		args, token = args[:len(args)-1], args[len(args)-1]
	}
	if signature.Variadic {
		p.typ(inst.Elem)
	} else {
		p.typ(inst.Type)
	}
	p.put(" ")
	p.value(callee)
	p.put("(")
	for i, arg := range args {
		p.putIf(i > 0, ", ")
		p.putIf(!arg.IsMD() && i < len(signature.Fields) && signature.Fields[i] == ir.Metadata, "metadata ")
		p.typ(p.typeOf(arg))
		p.attrSet(" ", attrs.Param(i), "", onValue)
		p.put(" ")
		p.value(arg)
	}
	p.put(")")
	if p.group(inst.Attrs); token != 0 {
		p.put(` [ "convergencectrl"(`)
		p.typedValue(token)
		p.put(") ]")
	}
}
