package opt

import (
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

// maxSteps is how many writes a load may look past, and how far a chain of insertions is followed.
const maxSteps = 48

// An address is what is known of a pointer.
type address struct {
	object ir.Value // what it is derived from, by any offsets and casts
	base   ir.Value // what it is a constant offset from
	offset int64
}

// constantOffset returns the offset that a getelementptr adds to a pointer, if it is constant.
func constantOffset(m *ir.Module, pointer, elem ir.Type, indices []ir.Value) (offset int64, known bool) {
	known = m.Kind(pointer) == ir.PointerKind && m.BitsOf(m.IndexType(pointer)) <= 64
	offset = m.GEPOffset(elem, indices, func(ir.Value, uint64) { known = false })
	return wrapOffset(m, pointer, offset), known
}

// wrapOffset reduces an offset to the width of a pointer's index, which can be less than that of the pointer.
func wrapOffset(m *ir.Module, pointer ir.Type, offset int64) int64 {
	unused := 64 - min(m.Layout().Pointer(m.Info(pointer).Space).IndexBits, 64)
	return offset << unused >> unused
}

// addressOf describes a pointer that the walk has passed, or a constant one.
func (s *simplifier) addressOf(v ir.Value) address {
	if v.IsLocal() && s.values[v].address.base != 0 {
		return s.values[v].address
	}
	if s.m.ConstKind(v) == ir.ConstExpr {
		e := s.m.Expr(v)
		return s.derive(v, e.Op, e.Elem, e.Args)
	}
	return address{object: v, base: v}
}

// derive describes the pointer v, which an operation gives.
func (s *simplifier) derive(v ir.Value, op ir.Opcode, elem ir.Type, args []ir.Value) address {
	if op != ir.OpGetElementPtr && op != ir.OpAddrSpaceCast && op != ir.OpBitCast {
		return address{object: v, base: v}
	}
	from, t := s.addressOf(args[0]), s.f.TypeOf(v)
	if offset, known := constantOffset(s.m, t, elem, args[1:]); known && t == s.f.TypeOf(args[0]) {
		return address{from.object, from.base, wrapOffset(s.m, t, from.offset+offset)}
	}
	return address{object: from.object, base: v}
}

// overlap reports whether two accesses of the given sizes may touch the same byte.
func (s *simplifier) overlap(a address, aSize uint64, b address, bSize uint64) bool {
	if a.base == b.base {
		t := s.f.TypeOf(a.base)
		ahead, behind := wrapOffset(s.m, t, b.offset-a.offset), wrapOffset(s.m, t, a.offset-b.offset)
		return (ahead < 0 || uint64(ahead) < aSize) && (behind < 0 || uint64(behind) < bSize)
	}
	return a.object == b.object || !s.apart(a.object, b.object) && !s.apart(b.object, a.object)
}

// apart reports whether what is known of x shows that another value y points into other memory.
func (s *simplifier) apart(x, y ir.Value) bool {
	f, m := s.f, s.m
	isVariable := func(v ir.Value) bool { g := m.Global(v); return g != nil && g.Kind == ir.GlobalVariable }
	isNamed := f.Op(y) == ir.OpAlloca || f.Op(y) == ir.OpParam || isVariable(y)
	space := m.Info(f.TypeOf(y)).Space
	switch {
	case f.Op(x) == ir.OpAlloca && isNamed:
		return true
	case f.Op(x) == ir.OpParam && isNamed && f.Attributes().Param(int(x-f.Param(0))).Has(ir.NoAlias):
		return true
	case isVariable(x) && isVariable(y):
		return true
	}
	// Global and local memory are disjoint, and hold no allocas. The other spaces can be views of these.
	own := m.Info(f.TypeOf(x)).Space
	return own == target.Global && space == target.Local ||
		f.Op(x) == ir.OpAlloca && own != space && (space == target.Global || space == target.Local)
}

// A version names a state of all memory, as an index into the simplifier's history. Zero is that on entry.
type version uint32

// An event makes a new version: a write, or a block in which different versions meet.
type event struct {
	before version // for a block, the version at the end of its immediate dominator
	write  ir.Value
	join   ir.Block // zero if some predecessor comes later, so that its writes are unknown
}

func (s *simplifier) record(e event) {
	s.history = append(s.history, e)
	s.now = version(len(s.history) - 1)
}

// enterMemory sets the version at the start of b.
func (s *simplifier) enterMemory(b ir.Block) {
	s.now = s.blocks[s.dom.Immediate(b)].memory
	same := true
	for _, pred := range s.preds.Of(b) {
		if !s.blocks[pred].passed {
			s.record(event{})
			return
		}
		same = same && s.blocks[pred].memory == s.now
	}
	if !same {
		s.record(event{before: s.now, join: b})
	}
}

// A search looks back through the history for the last event that may have changed some bytes.
type search struct {
	*simplifier
	address
	size  uint64
	steps int
}

// since returns the earliest version, not before limit, from which up to v the bytes are unchanged.
func (q *search) since(v, limit version) version {
	for ; v > limit && q.steps < maxSteps; v = q.history[v].before {
		if q.steps++; !q.survives(q.history[v]) {
			break
		}
	}
	return v
}

func (q *search) survives(e event) bool {
	f := q.f
	if e.join != 0 {
		for _, pred := range q.preds.Of(e.join) {
			if q.steps++; q.steps >= maxSteps || q.since(q.blocks[pred].memory, e.before) != e.before {
				return false
			}
		}
		return true
	}
	if f.Op(e.write) != ir.OpStore || !isPlain(f.Inst(e.write)) {
		return false
	}
	args := f.Args(e.write)
	return !q.overlap(q.address, q.size, q.addressOf(args[1]), q.m.Info(f.TypeOf(args[0])).StoreSize)
}

// load returns the value that the plain load v must give, or else zero and the version of memory that it reads.
func (s *simplifier) load(v ir.Value) (ir.Value, version) {
	f, m := s.f, s.m
	at, t := s.addressOf(f.Arg(v, 0)), f.Inst(v).Type
	if known := foldLoad(m, m.Global(at.base), uint64(at.offset), t); known != 0 {
		return known, 0
	}
	if isFixed(m.Global(at.object)) {
		return 0, 0
	}
	q := search{simplifier: s, address: at, size: m.Info(t).StoreSize}
	last := q.since(s.now, 0)
	if store := s.history[last].write; f.Op(store) == ir.OpStore && isPlain(f.Inst(store)) {
		if args := f.Args(store); s.addressOf(args[1]) == at && f.TypeOf(args[0]) == t {
			return args[0], last
		}
	}
	return 0, last
}
