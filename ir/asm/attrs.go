package asm

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/llc-spirv/llcspirv/internal/upgrade"
	"github.com/llc-spirv/llcspirv/ir"
)

// An attrPlace is what a list of attributes belongs to.
type attrPlace uint8

const (
	onValue attrPlace = iota // a parameter, an argument or a result
	onFunction
	onVariable
	onCall
	inGroup
)

// An attrGroup is a definition such as attributes #0 = {...}.
type attrGroup struct {
	set ir.AttrSet
	id  ir.AttrsID // of a function or call that has these attributes and no others
}

// A groupUse is a global's attributes, which wait for the groups at the end of the file.
type groupUse struct {
	g      *ir.Global
	attrs  ir.Attrs
	groups []name
}

// attrScratch holds the attributes of the header or call that is being read.
type attrScratch struct {
	attrs  ir.Attrs
	groups []name
	key    []byte
	known  map[string]ir.AttrsID // the attributes of earlier calls, by key
}

func (s *attrScratch) start() *ir.Attrs {
	s.attrs = ir.Attrs{Params: s.attrs.Params[:0]}
	return &s.attrs
}

func isEmpty(set *ir.AttrSet) bool {
	return set.Flags == 0 && set.Align == 0 && set.Dereferenceable == 0 && len(set.Strings) == 0
}

func isBare(attrs *ir.Attrs) bool {
	return len(attrs.Params) == 0 && isEmpty(&attrs.Func) && isEmpty(&attrs.Result)
}

// attrSet takes any attributes that come next. It returns the groups among them, in scratch memory.
func (p *parser) attrSet(set *ir.AttrSet, place attrPlace) (groups []name) {
	groups = p.attrs.groups[:0]
	for {
		switch c := p.peek(); {
		case c == '#' && place != onValue && place != inGroup && isDigit(p.byteAt(p.pos+1)):
			groups = append(groups, p.name())
			p.attrs.groups = groups
		case c == '"' && (place != onCall || !p.atLabel()):
			attr := ir.StringAttr{Key: p.quoted()}
			if p.accept('=') {
				attr.Value = p.quoted()
			}
			set.Strings = append(set.Strings, attr)
		case !isLetter(c) || place == onVariable || !p.keywordAttr(set, place):
			set.Strings = sortStrings(set.Strings)
			return groups
		}
	}
}

// sortStrings puts string attributes in LLVM's order, and keeps the last one of each key.
func sortStrings(attrs []ir.StringAttr) []ir.StringAttr {
	if len(attrs) < 2 {
		return attrs
	}
	slices.Reverse(attrs)
	slices.SortStableFunc(attrs, func(a, b ir.StringAttr) int { return cmp.Compare(a.Key, b.Key) })
	return slices.CompactFunc(attrs, func(a, b ir.StringAttr) bool { return a.Key == b.Key })
}

// keywordAttr takes an attribute if the next word is one.
func (p *parser) keywordAttr(set *ir.AttrSet, place attrPlace) bool {
	word := p.word()
	switch {
	case p.byteAt(p.pos+len(word)) == ':': // a label
		return false
	case word == "align":
		set.Align = p.alignment()
	case word == "dereferenceable":
		p.take(word)
		set.Dereferenceable = p.numberInParens(math.MaxUint64)
	case word == "memory":
		p.take(word)
		set.Flags |= p.memoryEffects()
	case word == "captures":
		p.take(word)
		start := p.pos
		if p.expect('('); p.acceptWord("none") && p.peek() == ')' {
			set.Flags |= ir.NoCapture
		}
		p.pos = start
		p.skipGroup('(', ')')
	case isDroppedAttr(word):
		if p.take(word); p.peek() == '(' {
			p.skipGroup('(', ')')
		} else if place == inGroup && p.accept('=') {
			p.number(math.MaxUint64)
		}
	default:
		return p.flagAttr(set, word)
	}
	return true
}

func (p *parser) flagAttr(set *ir.AttrSet, word string) bool {
	for i := range attrKeywords {
		if attr := &attrKeywords[i]; attr.keyword == word {
			p.take(word)
			if set.Flags |= attr.flag; attr.flag&typedAttrs != 0 {
				p.expect('(')
				set.Pointee = p.typ()
				p.expect(')')
			}
			return true
		}
	}
	return false
}

// memoryEffects takes the parentheses of memory(...).
func (p *parser) memoryEffects() ir.AttrFlags {
	var reads, writes bool
	p.expect('(')
	for i := 0; p.more(i, ')'); i++ {
		if p.atLabel() { // a kind of memory
			p.take(p.word())
			p.expect(':')
		}
		access := p.word()
		if access != "none" && access != "read" && access != "write" && access != "readwrite" {
			p.expected("'none', 'read', 'write' or 'readwrite'")
		}
		reads, writes = reads || access[0] == 'r', writes || access == "write" || access == "readwrite"
		p.take(access)
	}
	return upgrade.Memory(reads, writes)
}

// paramAttrs takes the attributes of parameter or argument i.
func (p *parser) paramAttrs(attrs *ir.Attrs, i int) {
	var set ir.AttrSet
	if p.attrSet(&set, onValue); !isEmpty(&set) {
		attrs.Params = append(append(attrs.Params, make([]ir.AttrSet, i-len(attrs.Params))...), set)
	}
}

func (p *parser) groupDefinition() {
	if p.peek() != '#' || !isDigit(p.byteAt(p.pos+1)) {
		p.expected("the number of a group, such as #0")
	}
	at, n := p.here(), p.name()
	if p.groups.get(n) != nil {
		p.failAt(at, "the attributes #%v are defined twice", n)
	}
	p.expect('=')
	p.expect('{')
	group := new(attrGroup)
	if p.attrSet(&group.set, inGroup); !p.accept('}') {
		p.expected("an attribute or '}'")
	}
	if !isEmpty(&group.set) {
		group.id = p.m.AddAttrs(&ir.Attrs{Func: group.set})
	}
	p.groups.set(n, group)
}

func (p *parser) setAttrs(g *ir.Global, attrs *ir.Attrs, groups []name) {
	if len(groups) > 0 || !isBare(attrs) {
		use := &groupUse{g, *attrs, slices.Clone(groups)}
		use.attrs.Params = slices.Clone(attrs.Params)
		p.groupUses = append(p.groupUses, use)
	}
}

func (p *parser) applyGroups() {
	for _, use := range p.groupUses {
		p.mergeGroups(&use.attrs.Func, use.groups)
		if use.attrs.Func.Align != 0 { // a function's alignment may be written as an attribute
			use.g.Align, use.attrs.Func.Align = use.attrs.Func.Align, 0
		}
		if !isBare(&use.attrs) {
			use.g.Attrs = p.m.AddAttrs(&use.attrs)
		}
	}
}

// mergeGroups adds the attributes of groups to set. As in LLVM, a group that is not defined is empty.
func (p *parser) mergeGroups(set *ir.AttrSet, groups []name) {
	shared := len(groups) == 1 && len(set.Strings) == 0
	for _, n := range groups {
		group := p.groups.get(n)
		if group == nil {
			continue
		}
		set.Flags, set.Align = set.Flags|group.set.Flags, max(set.Align, group.set.Align)
		if shared {
			set.Strings = group.set.Strings
			return
		}
		p.spend(uint64(len(group.set.Strings)))
		set.Strings = append(set.Strings, group.set.Strings...)
	}
	set.Strings = sortStrings(set.Strings)
}

// callAttrs returns the id of a call's attributes. Most calls share theirs with many others.
func (p *parser) callAttrs(attrs *ir.Attrs, groups []name) ir.AttrsID {
	if len(groups) <= 1 && isBare(attrs) {
		for _, n := range groups {
			if group := p.groups.get(n); group != nil {
				return group.id
			}
		}
		return 0
	}
	s := &p.attrs
	s.key = appendKey(appendKey(binary.AppendUvarint(s.key[:0], uint64(len(groups))), &attrs.Func), &attrs.Result)
	for _, n := range groups {
		s.key = appendText(binary.AppendUvarint(s.key, uint64(n.number)), n.text)
	}
	for i := range attrs.Params {
		s.key = appendKey(s.key, &attrs.Params[i])
	}
	id, ok := s.known[string(s.key)]
	if !ok {
		kept := &ir.Attrs{Func: attrs.Func, Result: attrs.Result, Params: slices.Clone(attrs.Params)}
		p.mergeGroups(&kept.Func, groups)
		if s.known == nil {
			s.known = make(map[string]ir.AttrsID)
		}
		id = p.m.AddAttrs(kept)
		s.known[string(s.key)] = id
	}
	return id
}

func appendKey(key []byte, set *ir.AttrSet) []byte {
	for _, n := range [...]uint64{uint64(set.Flags), uint64(set.Align), uint64(set.Pointee), set.Dereferenceable, uint64(len(set.Strings))} {
		key = binary.AppendUvarint(key, n)
	}
	for _, attr := range set.Strings {
		key = appendText(appendText(key, attr.Key), attr.Value)
	}
	return key
}

func appendText(key []byte, text string) []byte {
	return append(binary.AppendUvarint(key, uint64(len(text))), text...)
}
