package asm

import (
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// A cache remembers the types, constants and metadata that a parser asked for last, to spare it the module's lock.
type cache struct {
	pointers  [16]ir.Type // by address space
	sequences [32]sequenceEntry
	vectors   spellings
	targets   spellings
	numbers   [256]numberEntry
	leaves    [128]ir.MD // strings and constants as metadata
}

type sequenceEntry struct {
	length   uint64
	elem, t  ir.Type
	isVector bool
}

type numberEntry struct {
	bits uint64
	t    ir.Type
	v    ir.Value
}

// spellings holds the types that were read last, with their text. Comparing that is far cheaper than reading it again.
type spellings struct {
	entries [6]spelledType
	next    int // to be replaced
}

type spelledType struct {
	text string
	t    ir.Type
}

// rememberedType takes a compound type, which known may hold.
func (p *parser) rememberedType(known *spellings) ir.Type {
	start, rest := p.pos, p.text[p.pos:]
	if p.depth > 0 || p.inTypeDef { // the same text may then nest too deeply, or hold types that are not built yet
		return p.compoundType()
	}
	for i := range known.entries {
		if e := &known.entries[i]; e.t != 0 && strings.HasPrefix(rest, e.text) {
			p.seek(start + len(e.text))
			return e.t
		}
	}
	t := p.compoundType()
	if p.pos < len(p.text) { // or the text may end within a comment
		known.entries[known.next] = spelledType{p.text[start:p.pos], t}
		known.next = (known.next + 1) % len(known.entries)
	}
	return t
}

// slot spreads a pair over the indices below size.
func slot(x uint64, t ir.Type, size int) int {
	return int((x+uint64(t)<<20)*0x9e3779b97f4a7c15>>56) % size
}

func (p *parser) pointerType(space ir.AddrSpace) ir.Type {
	if int(space) >= len(p.pointers) {
		return p.m.PointerType(space)
	}
	if p.pointers[space] == 0 {
		p.pointers[space] = p.m.PointerType(space)
	}
	return p.pointers[space]
}

// sequenceType returns a vector or an array type.
func (p *parser) sequenceType(isVector bool, length uint64, elem ir.Type) ir.Type {
	e := &p.sequences[slot(length, elem, len(p.sequences))]
	if e.length != length || e.elem != elem || e.isVector != isVector {
		if *e = (sequenceEntry{length, elem, 0, isVector}); isVector {
			e.t = p.m.VectorType(int(length), elem)
		} else {
			e.t = p.m.ArrayType(length, elem)
		}
	}
	return e.t
}

func (p *parser) fromBits(t ir.Type, bits uint64) ir.Value {
	e := &p.numbers[slot(bits, t, len(p.numbers))]
	if e.bits != bits || e.t != t {
		*e = numberEntry{bits, t, p.m.FromBits(t, bits)}
	}
	return e.v
}

// leaf returns a node that is the constant v or, if v is zero, the string text.
func (p *parser) leaf(v ir.Value, text string) ir.MD {
	want, hash := ir.Node{Kind: ir.MDValue, Value: v, Text: text}, uint64(v)
	if v == 0 {
		want.Kind = ir.MDString
	}
	for i := range min(len(text), 16) {
		hash = hash*31 + uint64(text[i])
	}
	md := &p.leaves[slot(hash, 0, len(p.leaves))]
	if known := p.m.Node(*md); known.Kind != want.Kind || known.Value != v || known.Text != text {
		*md = p.newNode(want)
	}
	return *md
}
