package asm

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/llc-spirv/llcspirv/ir"
)

func (p *printer) isNull(md ir.MD) bool { return p.m.Node(md).Kind == ir.MDNull }

// metadataName writes a name such as !llvm.loop.
func (p *printer) metadataName(text string) {
	p.put("!")
	for i, c := range []byte(text) {
		if inWord[c] && (i > 0 || !isDigit(c)) {
			p.out = append(p.out, c)
		} else {
			p.out = fmt.Appendf(p.out, `\%02X`, c)
		}
	}
}

func (p *printer) attachments(separator string, list ir.Attachments) {
	if len(list) > 1 { // bitcode has them in the order in which the module first used their kinds
		list = slices.SortedStableFunc(slices.Values(list), func(a, b ir.Attachment) int { return cmp.Compare(a.Kind, b.Kind) })
	}
	for _, a := range list {
		if !p.isNull(a.Node) {
			p.put(separator)
			p.metadataName(a.Kind)
			p.put(" ")
			p.node(a.Node)
		}
	}
}

func (p *printer) location(loc ir.Loc) {
	p.put("!DILocation(line: ")
	p.number(uint64(loc.Line))
	p.put(", column: ")
	p.number(uint64(loc.Column))
	p.put(", scope: ")
	if p.node(loc.Scope); loc.InlinedAt != 0 {
		p.put(", inlinedAt: ")
		p.node(loc.InlinedAt)
	}
	p.put(")")
}

// node writes a mention of metadata where null is not allowed.
func (p *printer) node(md ir.MD) {
	if p.isNull(md) {
		p.put("!{}")
	} else {
		p.metadata(md)
	}
}

// metadata writes a mention of metadata. A node is only numbered here, so a long chain needs no recursion.
func (p *printer) metadata(md ir.MD) {
	switch node := p.m.Node(md); node.Kind {
	case ir.MDNull:
		p.put("null")
	case ir.MDString:
		p.put("!")
		p.quoted(node.Text)
	case ir.MDValue:
		if g := p.m.Global(node.Value); g != nil && !p.listed[g.Index] {
			p.put("null") // as in LLVM, metadata keeps no global alive
		} else {
			p.typedValue(node.Value)
		}
	case ir.DIExpression:
		p.expression(node.Fields)
	default:
		if p.nodeNumber[md] == 0 {
			p.nodes = append(p.nodes, md)
			p.nodeNumber[md] = uint32(len(p.nodes))
		}
		p.put("!")
		p.number(uint64(p.nodeNumber[md] - 1))
	}
}

func (p *printer) tuple(elems []ir.MD) {
	p.put("!{")
	for i, md := range elems {
		p.putIf(i > 0, ", ")
		p.metadata(md)
	}
	p.put("}")
}

func (p *printer) allMetadata() {
	for _, named := range p.m.NamedMD {
		p.metadataName(named.Name)
		p.put(" = ")
		p.tuple(slices.DeleteFunc(slices.Clone(named.Nodes), p.isNull))
		p.put("\n")
	}
	p.paragraph()
	for i := 0; i < len(p.nodes); i++ { // each may add more
		node := p.m.Node(p.nodes[i])
		p.put("!", strconv.Itoa(i), " = ")
		if p.putIf(node.Distinct, "distinct "); node.Kind == ir.MDTuple {
			p.tuple(node.Elems)
		} else {
			p.debugNode(p.nodes[i], node.Kind)
		}
		p.put("\n")
	}
}

func (p *printer) debugNode(md ir.MD, kind ir.MDKind) {
	p.put("!", kind.String(), "(")
	separator := ""
	for _, spec := range kind.Schema() {
		field := p.m.Field(md, spec.Name)
		if spec.Use&ir.Required == 0 && p.isNull(field.Ref) && field.Int == uint64(spec.Default) {
			continue
		}
		p.put(separator, spec.Name.String(), ": ")
		if elems := p.m.Node(field.Ref).Elems; spec.Name == ir.FieldElements && slices.ContainsFunc(elems, p.isNull) {
			p.keptElements(md, elems)
		} else {
			p.debugField(md, spec.Form, field)
		}
		separator = ", "
	}
	p.put(")")
}

// keptElements writes the elements of a type where some are of a kind that readers drop, since
// LLVM takes no null among them. A dimension of an array stays, with unknown bounds.
func (p *printer) keptElements(md ir.MD, elems []ir.MD) {
	if p.m.FieldInt(md, ir.FieldTag) != ir.TagArrayType {
		p.tuple(slices.DeleteFunc(slices.Clone(elems), p.isNull))
		return
	}
	p.put("!{")
	for i, elem := range elems {
		if p.putIf(i > 0, ", "); p.isNull(elem) {
			p.put("!DISubrange()")
		} else {
			p.metadata(elem)
		}
	}
	p.put("}")
}

func (p *printer) debugField(md ir.MD, form ir.FieldForm, field ir.Field) {
	ref := p.m.Node(field.Ref)
	bound, isConstant := p.m.Sint(ref.Value)
	switch {
	case form == ir.FormString:
		p.quoted(ref.Text)
	case form == ir.FormBound && isConstant:
		p.out = strconv.AppendInt(p.out, bound, 10)
	case form.IsRef():
		p.metadata(field.Ref)
	case form == ir.FormSint && p.m.FieldInt(md, ir.FieldIsUnsigned) == 0:
		p.out = strconv.AppendInt(p.out, int64(field.Int), 10)
	case form == ir.FormOptional:
		p.number(field.Int - 1)
	case form == ir.FormBool:
		p.out = strconv.AppendBool(p.out, field.Int != 0)
	default:
		p.enumerant(form, field.Int)
	}
}

func (p *printer) enumerant(form ir.FieldForm, value uint64) {
	if name := form.Name(value); name != "" && value != 0 { // LLVM refuses some names of zero
		p.put(name)
	} else {
		p.number(value)
	}
}

func (p *printer) expression(fields []ir.Field) {
	p.put("!DIExpression(")
	operands := 0 // left of the last operator
	for i, field := range fields {
		if p.putIf(i > 0, ", "); operands > 0 {
			p.number(field.Int)
			operands--
		} else {
			p.enumerant(ir.FormOperation, field.Int)
			operands = ir.OperationOperands(field.Int)
		}
	}
	p.put(")")
}
