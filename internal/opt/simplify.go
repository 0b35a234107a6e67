package opt

import (
	"math/bits"
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// A simplifier walks a body once. It replaces each instruction by a constant, an
// operand (rules.go), a stored value (memory.go) or an equal instruction that
// dominates it, and skips the blocks that the branches it has folded cut off.
type simplifier struct {
	*body
	block   ir.Block
	blocks  []blockState
	values  []valueState
	table   []numbered // open addressing
	history []event
	now     version
}

type blockState struct {
	passed, dead bool
	memory       version // at its end
}

type valueState struct {
	block   ir.Block
	memory  version // that its result depends on
	address address
}

type numbered struct {
	hash  uint32
	value ir.Value
}

// run reports whether it has replaced anything, and whether another walk may find more.
func (s *simplifier) run() (changed, again bool) {
	f := s.f
	s.needDominators()
	s.blocks, s.values = zeroed(s.blocks, f.NumBlocks()), zeroed(s.values, f.NumValues())
	s.table, s.history = zeroed(s.table, 1<<bits.Len(uint(sizeOf(f)*3/2))), append(s.history[:0], event{})
	cut := false
	for _, b := range f.Blocks {
		dead := b != f.Entry() && !slices.ContainsFunc(s.preds.Of(b), func(pred ir.Block) bool { return s.mayEnter(pred, b) && !s.dom.Dominates(b, pred) })
		if s.block = b; !dead {
			s.enterMemory(b)
			before := len(f.Insts(b))
			f.SetInsts(b, slices.DeleteFunc(f.Insts(b), s.replace))
			changed = changed || len(f.Insts(b)) < before
			cut = s.foldBranch(f.Terminator(b)) || cut
		}
		s.blocks[b] = blockState{passed: true, dead: dead, memory: s.now}
	}
	if cut {
		s.edgesRemoved()
	}
	if changed {
		f.Resolve()
	}
	return changed || cut, (changed || cut) && s.hasTrivialPhi()
}

// mayEnter reports whether the edge from pred to b may still be taken.
func (s *simplifier) mayEnter(pred, b ir.Block) bool {
	branch := s.f.Terminator(pred)
	return !s.blocks[pred].dead && (s.f.Op(branch) != ir.OpBr || s.f.Arg(branch, 0) == b.Value())
}

// hasTrivialPhi looks for a phi that the walk met before it had simplified the values on its back edges.
func (s *simplifier) hasTrivialPhi() bool {
	for _, s.block = range s.f.Blocks {
		for _, phi := range s.f.Phis(s.block) {
			if only, orUndefined := s.onlyIncoming(phi); s.isAvailable(only, orUndefined) {
				return true
			}
		}
	}
	return false
}

// replace reports whether v can be deleted, and then has replaced its uses.
func (s *simplifier) replace(v ir.Value) bool {
	f := s.f
	args, inst := f.ResolveArgs(v), f.Inst(v)
	s.values[v].block = s.block
	var same ir.Value
	switch effect := effectOf(f, v); {
	case effect == writes:
		if inst.Op == ir.OpStore && isPlain(inst) && s.m.IsUndefined(args[0]) {
			return true // what the memory holds already will do
		}
		s.record(event{before: s.now, write: v})
	case inst.Op == ir.OpCondBr:
		s.dropNegation(v)
	case effect == stays || inst.Op == ir.OpAlloca || isDecorated(f, v):
	default:
		same = s.equivalent(v, effect)
	}
	if same != 0 {
		f.Replace(v, same)
	}
	return same != 0
}

// equivalent returns a value that can stand for v, or zero. It may rewrite v in place.
func (s *simplifier) equivalent(v ir.Value, effect effect) (same ir.Value) {
	f, state := s.f, &s.values[v]
	switch f.Op(v) {
	case ir.OpLoad:
		same, state.memory = s.load(v)
	case ir.OpCall:
		if same = s.intrinsic(v); effect == reads || s.isTiedToBlock(v) {
			state.memory = s.now
		}
	default:
		same = s.applyRules(v)
	}
	if same != 0 {
		return same
	}
	if inst := f.Inst(v); inst.Op == ir.OpGetElementPtr || inst.Op == ir.OpAddrSpaceCast {
		state.address = s.derive(v, inst.Op, inst.Elem, f.Args(v))
	}
	return s.number(v)
}

// isTiedToBlock reports whether v equals no instruction of another block. The result of a convergent
// call depends on which threads reach it, and SPIR-V keeps a sampled image within the block that makes it.
func (s *simplifier) isTiedToBlock(v ir.Value) bool {
	inst := s.f.Inst(v)
	return inst.Op == ir.OpPhi || inst.Op == ir.OpCall &&
		(inst.Flags&ir.HasToken != 0 || callFlags(s.f, v)&ir.Convergent != 0 || s.m.Kind(inst.Type) == ir.TargetKind)
}

// number returns an equal instruction that dominates v, or else enters v in the table.
func (s *simplifier) number(v ir.Value) ir.Value {
	hash, mask := s.hash(v), uint32(len(s.table)-1)
	for i := hash & mask; ; i = (i + 1) & mask {
		entry := &s.table[i]
		if entry.value != 0 && (entry.hash != hash || !s.equal(entry.value, v)) {
			continue
		}
		if old := entry.value; old != 0 && s.sameAnnotations(old, v) {
			if home := s.values[old].block; home == s.block || s.dom.Dominates(home, s.block) && !s.isTiedToBlock(v) {
				s.weaken(old, v)
				return old
			}
		}
		*entry = numbered{hash, v}
		return 0
	}
}

// weaken leaves old only the flags that v has too, since it now stands for both.
func (s *simplifier) weaken(old, v ir.Value) {
	const promises = ir.NoUnsignedWrap | ir.NoSignedWrap | ir.Exact | ir.Disjoint | ir.InBounds | ir.FastMath
	s.f.Inst(old).Flags &^= promises &^ s.f.Inst(v).Flags
}

func (s *simplifier) hash(v ir.Value) uint32 {
	const odd = 0x9e3779b97f4a7c15
	inst, args := s.f.Inst(v), s.f.Args(v)
	h := (uint64(inst.Op) | uint64(inst.Pred())<<8 | uint64(inst.Type)<<16 ^ uint64(s.values[v].memory)<<36) * odd
	if h ^= uint64(inst.Elem); isCommutative(inst.Op) {
		args = []ir.Value{min(args[0], args[1]), max(args[0], args[1])}
	}
	for _, arg := range args {
		h = (bits.RotateLeft64(h, 29) ^ uint64(arg)) * odd
	}
	return uint32(h >> 32)
}

func (s *simplifier) equal(v, w ir.Value) bool {
	f := s.f
	a, b, x, y := f.Inst(v), f.Inst(w), f.Args(v), f.Args(w)
	return a.Op == b.Op && a.Pred() == b.Pred() && a.Type == b.Type && a.Elem == b.Elem && s.values[v].memory == s.values[w].memory &&
		(slices.Equal(x, y) || isCommutative(a.Op) && x[0] == y[1] && x[1] == y[0])
}

// sameAnnotations compares the metadata and attributes that can change a result, such as a required accuracy.
func (s *simplifier) sameAnnotations(v, w ir.Value) bool {
	f := s.f
	a, b := &s.m.Attrs(f.Inst(v).Attrs).Func, &s.m.Attrs(f.Inst(w).Attrs).Func
	return slices.Equal(f.Attachments(v), f.Attachments(w)) && a.Flags == b.Flags && slices.Equal(a.Strings, b.Strings)
}

func isCommutative(op ir.Opcode) bool {
	switch op {
	case ir.OpAdd, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpFAdd, ir.OpFMul:
		return true
	}
	return false
}
