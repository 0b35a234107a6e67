package asm

import (
	"math"
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/internal/upgrade"
	"github.com/llc-spirv/llcspirv/ir"
)

// debugNode takes a node such as !DIFile(...). One of a kind that is not kept becomes null.
func (p *parser) debugNode(node *ir.Node) {
	keyword := p.wordAt(p.pos + 1)
	if !strings.HasPrefix(keyword, "DI") && keyword != "GenericDINode" {
		p.expected("a metadata node")
	}
	p.seek(p.pos + 1 + len(keyword))
	switch node.Kind = ir.DebugKind(keyword); {
	case node.Kind == ir.MDNull || !p.opts.Keeps(node.Kind):
		*node = ir.Node{}
		p.skipGroup('(', ')')
	case node.Kind == ir.DIExpression:
		p.expect('(')
		for i := 0; p.more(i, ')'); i++ {
			form := ir.FormOperation
			if strings.HasPrefix(p.word(), "DW_ATE_") {
				form = ir.FormEncoding
			}
			node.Fields = append(node.Fields, ir.Field{Name: ir.FieldOperation, Int: p.enumerant(form)})
		}
	default:
		node.Fields = p.debugFields(node.Kind)
	}
}

// debugFields takes the parentheses of a node, and returns the fields that are kept and not zero.
func (p *parser) debugFields(kind ir.MDKind) []ir.Field {
	var buffer [16]ir.Field
	at, schema, fields := p.pos, kind.Schema(), buffer[:0]
	var seen uint64 // a bit for each field of the schema
	isLocal, isDefinition, isOptimized := false, true, false
	p.expect('(')
	for n := 0; p.more(n, ')'); n++ {
		if !p.atLabel() {
			p.expected("a field of " + kind.String())
		}
		fieldAt, key := p.pos, p.word()
		p.take(key)
		p.expect(':')
		i := slices.IndexFunc(schema, func(spec ir.FieldSpec) bool { return spec.Name.String() == key })
		switch {
		case i >= 0 && seen&(1<<i) != 0:
			p.failAt(fieldAt, "the field %s comes twice", key)
		case i >= 0:
			if seen |= 1 << i; !p.opts.KeepsField(&schema[i]) {
				p.skipField()
			} else if field := p.debugField(&schema[i]); field.Ref != 0 || field.Int != 0 {
				fields = append(fields, field)
			}
		case kind == ir.DISubprogram && key == "isLocal":
			isLocal = p.boolean()
		case kind == ir.DISubprogram && key == "isDefinition":
			isDefinition = p.boolean()
		case kind == ir.DISubprogram && key == "isOptimized":
			isOptimized = p.boolean()
		default:
			p.skipField()
		}
	}
	for i := range schema {
		switch spec := &schema[i]; {
		case seen&(1<<i) != 0 || !p.opts.KeepsField(spec):
		case spec.Name == ir.FieldSPFlags:
			fields = append(fields, ir.Field{Name: spec.Name, Int: upgrade.SubprogramFlags(isLocal, isDefinition, isOptimized)})
		case spec.Default != 0:
			fields = append(fields, ir.Field{Name: spec.Name, Int: uint64(spec.Default)})
		case spec.Use&ir.Required != 0 && spec.Name != ir.FieldLanguage: // sourceLanguageName may stand in for that
			p.failAt(at, "a %v needs the field %v", kind, spec.Name)
		}
	}
	return slices.Clone(fields)
}

func (p *parser) debugField(spec *ir.FieldSpec) ir.Field {
	field := ir.Field{Name: spec.Name}
	isNumber := isDigit(p.peek()) || p.peek() == '-'
	switch form := spec.Form; {
	case form == ir.FormString:
		if text := p.quoted(); text != "" {
			field.Ref = p.leaf(0, text)
		}
	case form == ir.FormBound && isNumber:
		field.Ref = p.leaf(p.integer(ir.I64, 64), "")
	case form.IsRef():
		field.Ref = p.metadata()
	case form == ir.FormUint && !isNumber:
		p.metadata()
	case form == ir.FormSint:
		field.Int = p.m.Const(p.integer(ir.I64, 64)).Bits
	case form == ir.FormOptional:
		field.Int = p.number(math.MaxUint32) + 1
	case form == ir.FormBool:
		if p.boolean() {
			field.Int = 1
		}
	default:
		for field.Int = p.enumerant(form); form >= ir.FormFlags && p.accept('|'); {
			field.Int |= p.enumerant(form)
		}
	}
	return field
}

func (p *parser) boolean() bool {
	if p.acceptWord("true") {
		return true
	}
	if !p.acceptWord("false") {
		p.expected("'true' or 'false'")
	}
	return false
}

// enumerant takes a number or its name.
func (p *parser) enumerant(form ir.FieldForm) uint64 {
	if !isLetter(p.peek()) {
		return p.number(math.MaxUint64)
	}
	word := p.word()
	value, ok := form.Value(word)
	// DWARF has many more names than a back end tells apart, and none changes what the code does.
	if !ok && !strings.HasPrefix(word, "DW_") && !strings.HasPrefix(word, "DI") {
		p.expected("a number or the name of one")
	}
	p.take(word)
	return value
}

// skipField takes the value of a field that is not kept.
func (p *parser) skipField() {
	for c := p.peek(); c != ',' && c != ')' && p.pos < len(p.text); c = p.peek() {
		p.skipToken()
	}
}
