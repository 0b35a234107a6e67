package asm

import (
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// A nodeRef is what a number such as !12 stands for.
type nodeRef struct {
	md      ir.MD
	defined bool
}

// reserveNodes makes room for the metadata at the end of the file, where most lines define a node and some add a string.
func (p *parser) reserveNodes() {
	const shortestLine = len("!100 = !{i8 0}\n")
	rest := p.text[p.pos:]
	lines := min(strings.Count(rest, "\n!"), len(rest)/shortestLine)
	n := lines + lines/4 + 1
	p.spareNode = p.m.ReserveNodes(n)
	p.spareEnd = p.spareNode + ir.MD(n)
}

func (p *parser) newNode(node ir.Node) ir.MD {
	if p.spareNode == p.spareEnd {
		return p.m.NewNode(node)
	}
	p.spareNode++
	p.m.SetNode(p.spareNode-1, node)
	return p.spareNode - 1
}

// numberedNode takes a mention such as !12.
func (p *parser) numberedNode() ir.MD {
	at, n := p.here(), p.name()
	ref := p.nodes.get(n)
	if ref.md == 0 {
		if p.complete {
			p.failAt(at, "!%v is not defined", n)
		}
		ref.md = p.newNode(ir.Node{})
		p.nodes.set(n, ref)
		p.nodeUses = append(p.nodeUses, definition{n, at})
	}
	return ref.md
}

func (p *parser) checkNodesDefined() {
	for _, use := range p.nodeUses {
		if !p.nodes.get(use.name).defined {
			p.failAt(use.at, "!%v is not defined", use.name)
		}
	}
}

func (p *parser) metadataDefinition() {
	if !isDigit(p.byteAt(p.pos + 1)) {
		p.namedMetadata()
		return
	}
	if p.spareEnd == 0 {
		p.reserveNodes()
	}
	at, n := p.here(), p.name()
	p.expect('=')
	node := p.nodeBody()
	switch ref := p.nodes.get(n); {
	case ref.defined:
		p.failAt(at, "!%v is defined twice", n)
	case ref.md == 0:
		p.nodes.set(n, nodeRef{p.newNode(node), true})
	default:
		p.m.SetNode(ref.md, node)
		p.nodes.set(n, nodeRef{ref.md, true})
	}
}

// metadataName takes a name such as !llvm.loop, which has escapes in place of quotes.
func (p *parser) metadataName() string {
	start, end := p.pos+1, p.pos+1
	for inWord[p.byteAt(end)] || p.byteAt(end) == '\\' {
		end++
	}
	if p.peek() != '!' || end == start || isDigit(p.text[start]) {
		p.expected("the name of metadata, such as !dbg")
	}
	p.seek(end)
	return unescape(p.text[start:end])
}

// namedMetadata takes a list such as !llvm.ident = !{!0}. A second list of one name adds to the first.
func (p *parser) namedMetadata() {
	name := p.metadataName()
	i, ok := p.namedLists[name]
	if !ok {
		if i = len(p.m.NamedMD); i == 0 {
			p.namedLists = make(map[string]int)
		}
		p.namedLists[name] = i
		p.m.NamedMD = append(p.m.NamedMD, ir.NamedMD{Name: name})
	}
	p.expect('=')
	p.expect('!')
	p.expect('{')
	for n := 0; p.more(n, '}'); n++ {
		p.m.NamedMD[i].Nodes = append(p.m.NamedMD[i].Nodes, p.node())
	}
}

// node takes a tuple or debug information, by number or in place.
func (p *parser) node() ir.MD {
	if p.peek() == '!' && isDigit(p.byteAt(p.pos+1)) {
		return p.numberedNode()
	}
	return p.newNode(p.nodeBody())
}

func (p *parser) nodeBody() ir.Node {
	p.enter()
	node := ir.Node{Kind: ir.MDTuple, Distinct: p.acceptWord("distinct")}
	if p.peek() != '!' {
		p.expected("a metadata node")
	}
	if isLetter(p.byteAt(p.pos + 1)) {
		p.debugNode(&node)
	} else {
		p.expect('!')
		p.expect('{')
		mark := len(p.elems)
		for i := 0; p.more(i, '}'); i++ {
			elem := p.metadata()
			p.elems = append(p.elems, elem)
		}
		node.Elems, p.elems = slices.Clone(p.elems[mark:]), p.elems[:mark]
	}
	p.depth--
	return node
}

// metadata takes null, a string, a constant or a node.
func (p *parser) metadata() ir.MD {
	switch {
	case p.peek() == '!' && p.byteAt(p.pos+1) == '"':
		p.pos++
		return p.leaf(0, p.quoted())
	case p.peek() == '!' || p.atWord("distinct"):
		return p.node()
	case p.acceptWord("null"):
		return 0
	}
	return p.leaf(p.constant(p.valueType()), "")
}

// metadataOperand pushes an argument of type metadata. A value that is wrapped in metadata stands for itself.
func (p *parser) metadataOperand() {
	if p.peek() != '!' && !p.atWord("distinct") {
		p.typedOperand()
		return
	}
	md := p.metadata()
	p.args = append(p.args, md.Value())
}

func (p *parser) attachToGlobal(g *ir.Global) {
	if kind, md := p.metadataName(), p.node(); !ir.IsOptimizerHint(kind) {
		g.Metadata = append(g.Metadata, ir.Attachment{Kind: kind, Node: md})
	}
}

func (p *parser) attachToInstruction(v ir.Value) {
	p.attachments = p.attachments[:0]
	for p.accept(',') {
		switch kind, md := p.metadataName(), p.node(); {
		case kind == "dbg":
			p.f.SetLoc(v, p.m.LocOf(md))
		case !ir.IsOptimizerHint(kind):
			p.attachments = append(p.attachments, ir.Attachment{Kind: kind, Node: md})
		}
	}
	p.f.Attach(v, p.attachments...)
}
