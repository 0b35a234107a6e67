// Package asm reads and prints LLVM's text form of IR.
//
// [Parse] takes the text of LLVM 14 to 23. It checks what only text can get
// wrong, such as a name that is never defined or an operand whose written type is
// not that of its definition, and leaves all else to the verifier. [Print] writes
// text that LLVM 22 accepts and that Parse reads back to the same module.
//
// The reader goes over the top level first and skips the bodies of functions.
// All that a body can refer to is then known, so the bodies are read in parallel.
package asm

import (
	"math"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/llc-spirv/llcspirv/internal/parallel"
	"github.com/llc-spirv/llcspirv/internal/upgrade"
	"github.com/llc-spirv/llcspirv/ir"
)

// Options say how much of a module is kept. The zero value keeps everything.
type Options = ir.ReadOptions

// maxInput is the longest text, in bytes. It keeps every offset and every id within 30 bits.
const maxInput = 1<<30 - 1

// A file holds what the top level defines. Bodies only read it.
type file struct {
	m    *ir.Module
	opts Options

	types       symbols[*namedType]
	typeScan    int // types defined before this offset are known
	typeSkipper skipper
	globals     symbols[*ir.Global]
	groups      symbols[*attrGroup]
	nodes       symbols[nodeRef]
	namedLists  map[string]int // where each named metadata is in the module's list

	bodies     []body
	paramNames []definition // of all bodies, one after another
	groupUses  []*groupUse
	globalUses []definition // the first mention of each global that came before its definition
	nodeUses   []definition // likewise of each node
	complete   bool         // the top level has been read

	expanded atomic.Uint64 // see [parser.spend]
}

// A definition is a name and where it stands.
type definition struct {
	name name
	at   int // zero if the name is implicit
}

// A parser reads the top level, or one body after another.
type parser struct {
	*file
	text  string
	pos   int
	depth int

	locals
	cache
	unresolved []*namedType // met by value in the definition of a type, and not yet built
	inTypeDef  bool
	spelling   int // of the named types in that definition

	// Stacks on which lists are gathered. Nested lists go on top.
	args   []ir.Value
	fields []ir.Type
	elems  []ir.MD

	spareNode, spareEnd ir.MD // reserved and not used yet

	attachments ir.Attachments
	attrs       attrScratch
}

// Parse reads a module from LLVM's text. It does not verify it. Any error is an *[ir.Error].
//
// The module's names are parts of source, which must not change while the module is in use.
func Parse(name string, source []byte, opts Options) (*ir.Module, error) {
	m := ir.NewModule()
	m.Input = ir.Input{Name: name, Text: strings.TrimPrefix(unsafe.String(unsafe.SliceData(source), len(source)), "\uFEFF")}
	if len(source) > maxInput {
		return nil, m.Errorf(0, "the file has %d bytes, and the limit is %d; split the module", len(source), maxInput)
	}
	p := newParser(&file{m: m, opts: opts})
	if err := p.try(p.topLevel); err != nil {
		return nil, err
	}
	if err := p.readBodies(); err != nil {
		return nil, err
	}
	p.declareIntrinsics()
	upgrade.Module(m)
	return m, nil
}

func newParser(f *file) *parser { return &parser{file: f, text: f.m.Input.Text} }

func (p *parser) readBodies() error {
	const bytesPerInstruction = 50
	var taken atomic.Bool
	return parallel.Each(len(p.bodies), len(p.text)/bytesPerInstruction, func() func(int) error {
		worker := p
		if taken.Swap(true) {
			worker = newParser(p.file)
		}
		return func(i int) error { return worker.try(func() { worker.readBody(&worker.bodies[i]) }) }
	})
}

func (p *parser) topLevel() {
	var bodySkipper skipper
	for p.seek(0); p.pos < len(p.text); {
		switch p.peek() {
		case '!':
			p.metadataDefinition()
		case '@':
			p.variableOrAlias()
		case '%':
			p.typeDefinition()
		case '$':
			p.comdat()
		case '^':
			p.summary()
		default:
			p.keywordEntity(&bodySkipper)
		}
	}
	p.complete = true
	p.checkGlobalsDefined()
	p.checkNodesDefined()
	p.applyGroups()
}

func (p *parser) keywordEntity(bodySkipper *skipper) {
	switch {
	case p.atWord("define"):
		p.function(bodySkipper)
	case p.atWord("declare"):
		p.function(nil)
	case p.acceptWord("attributes"):
		p.groupDefinition()
	case p.acceptWord("target"):
		p.targetDefinition()
	case p.acceptWord("source_filename"):
		p.expect('=')
		p.m.SourceFile = p.quoted()
	case p.acceptWord("uselistorder"), p.acceptWord("uselistorder_bb"):
		p.useListOrder()
	case p.acceptWord("module"):
		p.expected("'asm'")
	default:
		p.expected("a definition or a declaration")
	}
}

func (p *parser) targetDefinition() {
	if p.acceptWord("triple") {
		p.expect('=')
		p.m.Triple = p.quoted()
		return
	}
	if !p.acceptWord("datalayout") {
		p.expected("'triple' or 'datalayout'")
	}
	p.expect('=')
	at := p.pos
	layout, err := ir.ParseDataLayout(p.quoted())
	if err != nil {
		p.failAt(at, "%v", err)
	}
	if p.m.Layout().Text != "" && layout.Text != p.m.Layout().Text {
		p.failAt(at, "the module already has another data layout")
	}
	if layout.Text != p.m.Layout().Text {
		p.m.SetLayout(layout)
		p.cache = cache{} // addrspace("G") now means another space
	}
}

// comdat takes the definition of a comdat. Linkage says all that SPIR-V can express of one.
func (p *parser) comdat() {
	p.name()
	p.expect('=')
	p.expectWord("comdat")
	switch kind := p.word(); kind {
	case "any", "exactmatch", "largest", "nodeduplicate", "samesize":
		p.take(kind)
	default:
		p.expected("a kind of comdat")
	}
}

// summary takes an entry of a ThinLTO summary, which only serves LLVM's linker.
func (p *parser) summary() {
	p.name()
	p.expect('=')
	p.take(p.word())
	p.expect(':')
	if p.peek() == '(' {
		p.skipGroup('(', ')')
	} else {
		p.number(math.MaxUint64)
	}
}

// useListOrder takes the rest of a directive that orders a use list. This IR has none.
func (p *parser) useListOrder() {
	for afterComma := false; !afterComma || p.peek() != '{'; p.skipToken() {
		if p.pos == len(p.text) {
			p.expected("a list of indices")
		}
		afterComma = p.peek() == ','
	}
	p.skipToken()
}
