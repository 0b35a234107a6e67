package logical

import (
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

// An access is a load or store being rewritten for one of its pointer's roots.
type access struct {
	*legalizer
	p        *pointer
	r        *root
	volatile ir.Flags
}

func (l *legalizer) rewriteAccess(v ir.Value) bool {
	f := l.f
	inst := *f.Inst(v)
	ptr, t := f.Arg(v, 0), inst.Type
	var value ir.Value
	switch inst.Op {
	case ir.OpStore:
		if ptr, t = f.Arg(v, 1), f.TypeOf(f.Arg(v, 0)); l.constantBuffers[ptr] != 0 {
			return true
		}
		if value = l.encode(f.Arg(v, 0)); l.m.Info(t).IsAggregate() {
			t = l.storedTypes[v]
		}
	case ir.OpAtomicRMW, ir.OpCmpXchg:
		t = f.TypeOf(f.Arg(v, 1))
	}
	p, resultType := l.pointerOf(ptr), l.encoded(inst.Type)
	a := l.addressOf(p, t)
	result := l.forEachRoot(p, resultType, func(r *root) ir.Value {
		x := access{l, p, r, inst.Flags & ir.Volatile}
		switch {
		case r.shape == nil || r.readOnly && inst.Op != ir.OpLoad:
			return l.nothing(resultType)
		case isAtomic(&inst) && r.hasAtomics():
			return x.atomic(v, t, a)
		case inst.Op == ir.OpLoad:
			return x.load(t, a)
		case inst.Op == ir.OpStore:
			x.store(t, a, value)
			return 0
		}
		return x.modify(v, t, a)
	})
	return inst.Op == ir.OpStore || l.decode(v, result)
}

// whole finds the part at a that a value of type t can be loaded from or stored to in one piece.
func (x access) whole(t ir.Type, a address) (place, bool) {
	info := x.m.Info(t)
	size, isNumber := int64(info.StoreSize), x.m.BitsOf(t) == 8*info.StoreSize
	fits := func(s *shape) bool {
		return s.natural && (s.typ == t || isNumber && s.size == size && x.m.BitsOf(s.typ) != 0)
	}
	if a.stride != 0 { // emit no arithmetic in vain
		if p := x.locate(x.r, a.abstract(), fits); !p.atStart() || !fits(p.shape) {
			return p, false
		}
	}
	p := x.locate(x.r, a, fits)
	return p, p.atStart() && fits(p.shape)
}

func (x access) read(p place) ir.Value {
	if x.step(); x.r.isOpaque() {
		return x.readTexel(x.p, x.r, p.path)
	}
	if x.r.space == target.PushConstant {
		if value := x.readEach(p); value != 0 {
			return value
		}
	}
	return x.b.WithFlags(x.b.Load(p.typ, x.chain(x.p, x.r, p.path)), x.volatile)
}

// maxPushed is more bytes of push constants than any device has.
const maxPushed = 1 << 13

// readEach reads every element that the first variable index of p can name and selects one, or returns zero
// if there is no such index. Vulkan lets an array of push constants be indexed only where all invocations agree.
func (x access) readEach(p place) (value ir.Value) {
	s := x.r.shape
	for i, index := range p.path {
		if field, ok := x.m.Uint(index); ok && s.members != nil {
			s = s.members[field].shape
			continue
		} else if index.IsConst() || s.vector {
			s = s.elem
			continue
		}
		for k := range s.length {
			p.path[i] = x.i32(k)
			if element := x.read(p); k == 0 {
				value = element
			} else {
				value = x.b.Select(x.b.ICmp(ir.IntEQ, index, p.path[i]), element, value)
			}
		}
		p.path[i] = index
		break
	}
	return value
}

func (x access) write(p place, value ir.Value) {
	if value = x.b.BitCast(value, p.typ); x.r.isOpaque() {
		x.writeTexel(x.p, x.r, p.path, value)
	} else {
		x.b.WithFlags(x.b.Store(value, x.chain(x.p, x.r, p.path)), x.volatile)
	}
}

// load returns the value of type t at a, with any pointers in it encoded.
func (x access) load(t ir.Type, a address) ir.Value {
	m, b := x.m, x.b
	if x.isAddress(t) {
		t = x.encoded(t)
	}
	if p, ok := x.whole(t, a); ok {
		return b.BitCast(x.read(p), t)
	}
	info, result := m.Info(t), m.Poison(x.encoded(t))
	switch {
	case info.IsAggregate():
		for i := range info.NumMembers() {
			result = b.InsertValue(result, x.load(info.Member(i), a.plus(int64(m.MemberOffset(t, i)))), int(i))
		}
	case info.Kind == ir.VectorKind && x.hasLanesInMemory(t):
		for i := range info.Len {
			result = b.InsertElement(result, x.load(info.Elem, a.plus(int64(m.MemberOffset(t, i)))), x.i32(int64(i)))
		}
	case !isPadding(info):
		x.checkPunnable(t)
		if units := x.units(a, int64(info.StoreSize)); units != 0 && m.BitsOf(units) == m.BitsOf(t) {
			return b.BitCast(x.load(units, a), t)
		}
		return b.BitCast(x.loadBits(m.IntType(int(m.BitsOf(t))), a), t)
	}
	return result
}

// store stores value, which is of type t but for the encoding of its pointers, at a.
func (x access) store(t ir.Type, a address, value ir.Value) {
	m, b := x.m, x.b
	if x.isAddress(t) {
		t = x.encoded(t)
	}
	if p, ok := x.whole(t, a); ok {
		x.write(p, value)
		return
	}
	switch info := m.Info(t); {
	case info.IsAggregate() || info.Kind == ir.VectorKind && x.hasLanesInMemory(t):
		for i := range info.NumMembers() {
			x.store(info.Member(i), a.plus(int64(m.MemberOffset(t, i))), x.member(value, i))
		}
	case !isPadding(info):
		x.checkPunnable(t)
		if units := x.units(a, int64(info.StoreSize)); units != 0 && m.BitsOf(units) == m.BitsOf(t) {
			x.store(units, a, b.BitCast(value, units))
		} else {
			x.storeBits(a, b.BitCast(value, m.IntType(int(m.BitsOf(t)))))
		}
	}
}

func (x access) checkPunnable(t ir.Type) {
	if x.m.BitsOf(t) == 0 {
		x.fail("%s holds no %s at this place; access each part as the type that it has", x.r, x.m.TypeString(t))
	}
}

func (x access) member(value ir.Value, i uint64) ir.Value {
	switch {
	case value.IsConst() && x.m.ConstKind(value) != ir.ConstExpr:
		return x.m.Member(value, i)
	case x.m.Kind(x.f.TypeOf(value)) == ir.VectorKind:
		return x.b.ExtractElement(value, x.i32(int64(i)))
	}
	return x.b.ExtractValue(value, int(i))
}

// units returns a vector type whose lanes are the scalars at a, if the size bytes there are several whole ones of a size.
// A double in two words thus needs no 64-bit integer.
func (x access) units(a address, size int64) ir.Type {
	var unit int64
	for done := int64(0); done < size; done += unit {
		p := x.locate(x.r, a.abstract().plus(done), nil)
		if !p.atStart() || unit != 0 && p.size != unit {
			return 0
		}
		unit = p.size
	}
	if unit >= size || size%unit != 0 {
		return 0
	}
	return x.m.VectorType(int(size/unit), x.m.IntType(8*int(unit)))
}

// A slice is the bits of one scalar in memory that belong to an access.
type slice struct {
	place
	word  ir.Type  // the integer type of the scalar's size
	shift ir.Value // of the bits within the word, or 0
	bytes int64
}

func (x access) sliceAt(a address, limit int64) slice {
	s := slice{place: x.locate(x.r, a, nil)}
	if s.bytes = min(s.room(), limit); s.shape == nil {
		return s
	}
	x.checkPunnable(s.typ)
	if s.word = x.m.IntType(8 * int(s.size)); s.rest.stride != 0 {
		s.shift = x.b.ZExtOrTrunc(x.scale(x.byteOffset(s.rest), 8), s.word)
	} else if s.rest.offset != 0 {
		s.shift = x.m.Int(s.word, 8*s.rest.offset)
	}
	return s
}

func (x access) mask(s slice) ir.Value { return x.m.FromBits(s.word, 1<<(8*s.bytes)-1) }

// loadBits puts an integer of type t together from the scalars that it overlaps.
func (x access) loadBits(t ir.Type, a address) ir.Value {
	b, size := x.b, int64(x.m.Info(t).StoreSize)
	result := x.m.Zero(t)
	for done := int64(0); done < size; {
		s := x.sliceAt(a.plus(done), size-done)
		if s.shape != nil {
			bits := b.BitCast(x.read(s.place), s.word)
			if s.shift != 0 {
				bits = b.LShr(bits, s.shift)
			}
			if s.rest.stride != 0 && done+s.bytes < size {
				bits = b.And(bits, x.mask(s))
			}
			if bits = b.ZExtOrTrunc(bits, t); done == 0 {
				result = bits
			} else {
				result = b.Or(result, b.Shl(bits, x.m.Int(t, 8*done)))
			}
		}
		done += s.bytes
	}
	return result
}

// storeBits stores an integer into the scalars that it overlaps, and keeps their other bits.
func (x access) storeBits(a address, value ir.Value) {
	b, t := x.b, x.f.TypeOf(value)
	size := int64(x.m.Info(t).StoreSize)
	for done := int64(0); done < size; {
		s, bits := x.sliceAt(a.plus(done), size-done), value
		if s.shape != nil {
			if done > 0 {
				bits = b.LShr(bits, x.m.Int(t, 8*done))
			}
			if bits = b.ZExtOrTrunc(bits, s.word); s.bytes == s.size {
				x.write(s.place, bits)
			} else {
				x.insertBits(s, b.And(bits, x.mask(s)))
			}
		}
		done += s.bytes
	}
}

func (x access) insertBits(s slice, bits ir.Value) {
	b, mask := x.b, x.mask(s)
	if s.shift != 0 {
		bits, mask = b.Shl(bits, s.shift), b.Shl(mask, s.shift)
	}
	if !x.r.isShared() {
		x.write(s.place, b.Or(b.And(b.BitCast(x.read(s.place), s.word), b.Not(mask)), bits))
		return
	}
	// Another invocation may be writing the rest of the word.
	relaxed := ir.Access{Order: ir.Monotonic, Scope: ir.ScopeDevice}
	if x.r.space == target.Local {
		relaxed.Scope = ir.ScopeWorkgroup
	}
	word := x.chain(x.p, x.r, s.path)
	b.AtomicRMW(relaxed, ir.RMWAnd, word, b.Not(mask))
	b.AtomicRMW(relaxed, ir.RMWOr, word, bits)
}
