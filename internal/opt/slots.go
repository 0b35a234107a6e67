package opt

import (
	"cmp"
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// maxParts is the most scalars that one copy, fill or aggregate access is split into.
const maxParts = 128

// A promoter turns allocas into SSA values. It cuts each alloca into pieces that
// no access straddles (slots.go), splits copies and aggregate accesses along those
// pieces (split.go), and makes each piece a variable of SSA construction (rename.go).
type promoter struct {
	*body
	slots     []slot  // entry 0 stands for all other memory
	places    []place // by value: where it points
	accesses  []access
	transfers []transfer
	spans     []span // the distinct ranges that are accessed
	pieces    []piece
	renamer
}

// A slot is an alloca of constant size.
type slot struct {
	alloca, declare ir.Value // and its debug record, if any
	size            uint64
	stays           bool // it cannot be promoted
	compound        bool // it has a transfer or an aggregate access
	last            span // the last one noted
	pieces          []piece
	firstPiece      int
}

// A place is a constant offset into a slot.
type place struct {
	slot   uint32
	offset uint64
}

// A span is a value of some type at a place.
type span struct {
	place
	typ ir.Type
}

// A piece is a part of a slot that becomes one SSA variable.
type piece struct {
	span
	end uint64
}

// An access is a load or store in a slot.
type access struct {
	span
	inst  ir.Value
	block ir.Block
}

// A transfer is a memcpy, memmove or memset of constant length that touches a slot.
type transfer struct {
	inst     ir.Value
	to, from place
	size     uint64
	fills    bool
	parts    []span // how it is split, with offsets from its start; nil if it is not
}

// run reports whether it has promoted anything, and whether any slot is left.
func (p *promoter) run() (promoted, left bool) {
	if !p.f.MayHave(ir.OpAlloca) {
		return false, false
	}
	p.needDominators()
	p.scan()
	if slices.ContainsFunc(p.slots, func(s slot) bool { return s.compound && !s.stays }) {
		p.shareSpans()
		p.partition()
		p.split()
		p.scan()
		for i := range p.slots {
			p.slots[i].stays = p.slots[i].stays || p.slots[i].compound
		}
	}
	p.partition()
	for _, s := range p.slots[1:] {
		promoted, left = promoted || !s.stays, left || s.stays
	}
	if promoted {
		p.rename()
	}
	return promoted, left
}

// scan finds the slots and all their uses. It lists them in the preorder of the dominator tree.
func (p *promoter) scan() {
	f := p.f
	p.slots, p.places = append(p.slots[:0], slot{stays: true}), zeroed(p.places, f.NumValues())
	p.accesses, p.transfers, p.spans = slices.Grow(p.accesses[:0], sizeOf(f)), p.transfers[:0], p.spans[:0]
	for _, b := range p.dom.Preorder() {
		for _, v := range f.Insts(b) {
			if !p.understand(v, b) {
				p.escape(f.Args(v)...)
			}
		}
	}
	if len(p.slots) > 1 && f.MayHave(ir.OpPhi) { // a phi can come before its operands
		for _, b := range f.Blocks {
			for _, phi := range f.Phis(b) {
				p.escape(f.Args(phi)...)
			}
		}
	}
}

func (p *promoter) placeOf(v ir.Value) place {
	if int(v) < len(p.places) {
		return p.places[v]
	}
	return place{}
}

func (p *promoter) escape(values ...ir.Value) {
	for _, v := range values {
		p.slots[p.placeOf(v).slot].stays = true
	}
}

// understand records what v does to slots. It returns false if those among its operands must stay in memory.
func (p *promoter) understand(v ir.Value, b ir.Block) bool {
	f := p.f
	switch inst, args := f.Inst(v), f.Args(v); inst.Op {
	case ir.OpAlloca:
		if n, ok := p.m.Uint(args[0]); ok && n <= ir.MaxSize/max(p.m.SizeOf(inst.Elem), 1) {
			p.places[v] = place{slot: uint32(len(p.slots))}
			p.slots = append(p.slots, slot{alloca: v, size: n * p.m.SizeOf(inst.Elem)})
		}
	case ir.OpGetElementPtr, ir.OpBitCast, ir.OpAddrSpaceCast:
		at := p.placeOf(args[0])
		if at.slot == 0 || p.m.Kind(inst.Type) != ir.PointerKind {
			return false
		}
		offset, known := constantOffset(p.m, inst.Type, inst.Elem, args[1:])
		p.places[v] = place{at.slot, at.offset + uint64(offset)}
		return known
	case ir.OpLoad:
		return isPlain(inst) && p.addAccess(access{span{p.placeOf(args[0]), inst.Type}, v, b})
	case ir.OpStore:
		p.escape(args[0])
		return isPlain(inst) && p.addAccess(access{span{p.placeOf(args[1]), f.TypeOf(args[0])}, v, b})
	case ir.OpCall:
		return p.understandCall(v)
	case ir.OpDbgDeclare:
		if at := p.placeOf(args[0]); at.offset == 0 {
			p.slots[at.slot].declare = v
		}
	case ir.OpDbgValue:
	default:
		return false
	}
	return true
}

func (p *promoter) understandCall(v ir.Value) bool {
	args := p.f.CallArgs(v)
	switch name := intrinsicOf(p.f, v); name {
	case "lifetime.start", "lifetime.end":
		if len(args) > 0 && p.f.Inst(v).Type == ir.Void {
			p.places[v] = p.placeOf(args[len(args)-1]) // it goes when its slot does
			p.escape(args[:len(args)-1]...)
			return true
		}
	case "memcpy", "memcpy.inline", "memmove", "memset", "memset.inline":
		fills := name == "memset" || name == "memset.inline"
		if !p.isPlainTransfer(v, fills) {
			return false
		}
		size, known := p.m.Uint(args[2])
		t := transfer{inst: v, to: p.placeOf(args[0]), from: p.placeOf(args[1]), size: size, fills: fills}
		if known && t.to.slot|t.from.slot != 0 && p.holds(t.to, size) && p.holds(t.from, size) {
			p.slots[t.to.slot].compound, p.slots[t.from.slot].compound = true, true
			p.transfers = append(p.transfers, t)
			return true
		}
	}
	return false
}

// isPlainTransfer checks the signature too, since the verifier leaves that of intrinsics to their lowering.
func (p *promoter) isPlainTransfer(call ir.Value, fills bool) bool {
	f, args := p.f, p.f.CallArgs(call)
	if len(args) != 4 || f.Inst(call).Type != ir.Void || !p.m.IsZero(args[3]) || p.m.Kind(f.TypeOf(args[0])) != ir.PointerKind {
		return false
	}
	if fills {
		return f.TypeOf(args[1]) == ir.I8
	}
	return p.m.Kind(f.TypeOf(args[1])) == ir.PointerKind
}

// holds reports whether size bytes at a place are within its slot.
func (p *promoter) holds(at place, size uint64) bool {
	limit := p.slots[at.slot].size
	return at.slot == 0 || at.offset <= limit && size <= limit-at.offset
}

func (p *promoter) addAccess(a access) bool {
	if a.slot == 0 {
		return true
	}
	info := p.m.Info(a.typ)
	if isSplittable(info) {
		p.slots[a.slot].compound = true
		walkLeaves(p.m, a.typ, a.offset, nil, func(t ir.Type, offset uint64, _ []int) { p.addSpan(span{place{a.slot, offset}, t}) })
	} else if p.addSpan(a.span); info.StoreSize == 0 {
		return false
	}
	p.accesses = append(p.accesses, a)
	return p.holds(a.place, info.StoreSize)
}

func (p *promoter) addSpan(s span) {
	if last := &p.slots[s.slot].last; *last != s {
		*last, p.spans = s, append(p.spans, s)
	}
}

func isSplittable(info *ir.TypeInfo) bool { return info.IsAggregate() && info.Leaves <= maxParts }

// walkLeaves visits the members of t that are no aggregates, with the indices that lead to them.
func walkLeaves(m *ir.Module, t ir.Type, offset uint64, path []int, visit func(t ir.Type, offset uint64, path []int)) {
	info := m.Info(t)
	if !info.IsAggregate() {
		visit(t, offset, path)
		return
	}
	for i := range info.NumMembers() {
		walkLeaves(m, info.Member(i), offset+m.MemberOffset(t, i), append(path, int(i)), visit)
	}
}

// partition joins the spans of each slot that overlap into pieces.
func (p *promoter) partition() {
	spans := slices.DeleteFunc(p.spans, func(s span) bool { return p.slots[s.slot].stays })
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(cmp.Compare(a.slot, b.slot), cmp.Compare(a.offset, b.offset)) })
	p.pieces = slices.Grow(p.pieces[:0], len(spans))
	for len(spans) > 0 {
		first, n := spans[0], 1
		end := p.endOf(first)
		for ; n < len(spans) && spans[n].slot == first.slot && spans[n].offset < end; n++ {
			end = max(end, p.endOf(spans[n]))
		}
		s, t := &p.slots[first.slot], p.pieceType(spans[:n], end-first.offset)
		if s.pieces == nil {
			s.firstPiece = len(p.pieces)
		}
		p.pieces = append(p.pieces, piece{span{first.place, t}, end})
		s.pieces, s.stays = p.pieces[s.firstPiece:], s.stays || t == 0
		spans = spans[n:]
	}
}

func (p *promoter) endOf(s span) uint64 { return s.offset + p.m.Info(s.typ).StoreSize }

// pieceType returns a type of the given size from which all the spans can be taken, or zero.
func (p *promoter) pieceType(spans []span, size uint64) ir.Type {
	m := p.m
	var t ir.Type
	for _, s := range spans {
		if m.Info(s.typ).StoreSize == size && (t == 0 || m.Lanes(t) == 0 && m.Lanes(s.typ) > 0) {
			t = s.typ
		}
	}
	if t == 0 && isMachineSize(size) {
		t = m.IntType(8 * int(size))
	} else if t == 0 {
		t = vectorOfSize(m, m.Scalar(spans[0].typ), size)
	}
	for _, s := range spans {
		if t != 0 && routeOf(m, t, s.offset-spans[0].offset, s.typ) == noRoute {
			return 0
		}
	}
	return t
}

// pieceAfter returns the index, among the pieces of its slot, of the first one that ends after a place.
func (p *promoter) pieceAfter(at place) int {
	i, _ := slices.BinarySearchFunc(p.slots[at.slot].pieces, at.offset+1, func(x piece, end uint64) int { return cmp.Compare(x.end, end) })
	return i
}
