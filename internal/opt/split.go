package opt

import (
	"sort"

	"github.com/llc-spirv/llcspirv/ir"
)

// shareSpans gives the slots on both sides of a copy the spans of the other,
// so that a value keeps its type however many slots it is copied through.
func (p *promoter) shareSpans() {
	type link struct {
		from, to place
		size     uint64
	}
	links := make(map[uint32][]link)
	for _, t := range p.transfers {
		if !p.slots[t.to.slot].stays && !p.slots[t.from.slot].stays {
			links[t.to.slot] = append(links[t.to.slot], link{t.to, t.from, t.size})
			links[t.from.slot] = append(links[t.from.slot], link{t.from, t.to, t.size})
		}
	}
	if len(links) == 0 {
		return
	}
	known, counts := make(map[span]bool), make([]int, len(p.slots))
	for i := 0; i < len(p.spans); i++ {
		s := p.spans[i]
		if links[s.slot] == nil || known[s] {
			continue
		}
		known[s] = true
		if counts[s.slot]++; counts[s.slot] > 4*maxParts {
			p.slots[s.slot].stays = true
			continue
		}
		for _, l := range links[s.slot] {
			if l.from.offset <= s.offset && p.endOf(s) <= l.from.offset+l.size {
				p.addSpan(span{place{l.to.slot, s.offset - l.from.offset + l.to.offset}, s.typ})
			}
		}
	}
}

// split replaces the transfers and aggregate accesses of the slots that can be promoted by loads and stores of scalars.
func (p *promoter) split() {
	for i := range p.transfers {
		t := &p.transfers[i]
		for _, side := range [...]place{t.to, t.from} {
			if s := &p.slots[side.slot]; !s.stays {
				t.parts, s.stays = p.cut(t, side, t.parts)
			}
		}
	}
	work := make(map[ir.Value]*transfer)
	for i, t := range p.transfers {
		if !p.slots[t.to.slot].stays || !p.slots[t.from.slot].stays {
			work[t.inst] = &p.transfers[i]
		}
	}
	f := p.f
	p.b.Rewrite(func(v ir.Value) bool {
		switch f.Op(v) {
		case ir.OpCall:
			t := work[v]
			if t != nil {
				p.splitTransfer(t)
			}
			return t != nil
		case ir.OpLoad:
			return p.splitAggregate(v, f.Inst(v).Type, f.Arg(v, 0), 0)
		case ir.OpStore:
			return p.splitAggregate(v, f.TypeOf(f.Arg(v, 0)), f.Arg(v, 1), f.Arg(v, 0))
		}
		return false
	})
}

// cut divides a transfer along the pieces of one of its sides. If that fails, it returns the parts from before.
func (p *promoter) cut(t *transfer, side place, before []span) (parts []span, failed bool) {
	m := p.m
	pieces, end := p.slots[side.slot].pieces[p.pieceAfter(side):], side.offset+t.size
	for at := side; at.offset < end; {
		for len(pieces) > 0 && pieces[0].end <= at.offset {
			pieces = pieces[1:]
		}
		var typ ir.Type
		switch {
		case len(pieces) == 0:
			typ = p.fillerType(at, end)
		case at.offset < pieces[0].offset:
			typ = p.fillerType(at, min(end, pieces[0].offset))
		case at.offset == pieces[0].offset && pieces[0].end <= end:
			typ = pieces[0].typ
		case isDense(m, pieces[0].typ):
			typ = wordAt(at.offset-pieces[0].offset, min(end, pieces[0].end)-at.offset)
		}
		if len(parts) == maxParts || typ == 0 || !p.carries(t, typ) {
			return before, true
		}
		parts = append(parts, span{place{offset: at.offset - side.offset}, typ})
		at.offset += m.Info(typ).StoreSize
	}
	return parts, false
}

// carries reports whether a load and a store of typ do to its bytes what the transfer does.
func (p *promoter) carries(t *transfer, typ ir.Type) bool {
	kind := p.m.Kind(typ)
	if !t.fills {
		return isDense(p.m, typ) || kind == ir.PointerKind || kind == ir.TargetKind
	}
	value := p.f.CallArgs(t.inst)[1]
	return p.m.ConstKind(value) == ir.ConstInt && (isDense(p.m, typ) || p.m.IsZero(value) && kind != ir.TargetKind && !p.m.Info(typ).IsAggregate())
}

// fillerType returns the type in which to move bytes that are never accessed on their
// own: that of the slot's member at this place, or an integer. Padding is moved too.
func (p *promoter) fillerType(at place, end uint64) ir.Type {
	m := p.m
	t, offset := p.f.Inst(p.slots[at.slot].alloca).Elem, at.offset
	offset %= max(m.SizeOf(t), 1)
	for m.Info(t).IsAggregate() && offset < m.SizeOf(t) {
		i := memberAt(m, t, offset)
		t, offset = m.Info(t).Member(i), offset-m.MemberOffset(t, i)
	}
	info := m.Info(t)
	switch fits := offset == 0 && info.StoreSize > 0 && info.StoreSize <= end-at.offset; {
	case fits && (isDense(m, t) || info.Kind == ir.PointerKind || info.Kind == ir.TargetKind):
		return t
	case info.Kind == ir.TargetKind && offset < info.StoreSize:
		return 0
	case offset < info.StoreSize:
		end = min(end, at.offset+info.StoreSize-offset)
	}
	return wordAt(at.offset, end-at.offset)
}

// memberAt returns the last member of an aggregate or vector that starts at or before an offset within it.
func memberAt(m *ir.Module, t ir.Type, offset uint64) uint64 {
	info := m.Info(t)
	if info.Kind != ir.StructKind {
		return offset / m.SizeOf(info.Elem)
	}
	return uint64(sort.Search(len(info.Offsets), func(i int) bool { return info.Offsets[i] > offset }) - 1)
}

// wordAt returns the widest integer, up to i32, that is aligned at offset and fits in size bytes.
func wordAt(offset, size uint64) ir.Type {
	switch {
	case offset%4 == 0 && size >= 4:
		return ir.I32
	case offset%2 == 0 && size >= 2:
		return ir.I16
	}
	return ir.I8
}

func (p *promoter) splitTransfer(t *transfer) {
	f, b := p.f, p.b
	to, from := f.CallArgs(t.inst)[0], f.CallArgs(t.inst)[1]
	attrs := p.m.Attrs(f.Inst(t.inst).Attrs)
	aligned := func(param int, part span) ir.Access {
		return ir.Access{Align: max(attrs.Param(param).Align, 1).At(part.offset)}
	}
	// All loads come first, since the two sides may overlap.
	values := make([]ir.Value, len(t.parts))
	for i, part := range t.parts {
		if t.fills {
			values[i] = repeatByte(p.m, part.typ, from)
		} else {
			values[i] = b.LoadWith(aligned(1, part), part.typ, p.offsetBy(from, part.offset))
		}
	}
	for i, part := range t.parts {
		b.StoreWith(aligned(0, part), values[i], p.offsetBy(to, part.offset))
	}
}

func (p *promoter) offsetBy(pointer ir.Value, offset uint64) ir.Value {
	if offset == 0 {
		return pointer
	}
	b := p.b
	return b.WithFlags(b.GetElementPtr(ir.I8, pointer, b.FromBits(b.IndexType(b.TypeOf(pointer)), offset)), ir.InBounds)
}

// splitAggregate splits the load v of a t, or the store v if it has a stored value.
func (p *promoter) splitAggregate(v ir.Value, t ir.Type, pointer, stored ir.Value) bool {
	b := p.b
	if p.slots[p.placeOf(pointer).slot].stays || !isSplittable(b.Info(t)) {
		return false
	}
	align, loaded := b.AlignOr(p.f.Inst(v).Access.Align, t), b.Undef(t)
	walkLeaves(p.m, t, 0, nil, func(leaf ir.Type, offset uint64, path []int) {
		access, address := ir.Access{Align: align.At(offset)}, p.offsetBy(pointer, offset)
		if stored != 0 {
			b.StoreWith(access, b.ExtractValue(stored, path...), address)
		} else {
			loaded = b.InsertValue(loaded, b.LoadWith(access, leaf, address), path...)
		}
	})
	return stored != 0 || b.Become(loaded)
}
