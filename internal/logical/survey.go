package logical

import (
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/internal/legalize"
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

// Limits on taking accesses apart, so that a small module cannot become a huge one.
const (
	maxParts = 1 << 16                // scalars in an aggregate that is loaded or stored
	maxBits  = 64 * legalize.MaxLanes // in a number or a vector

	// maxSteps is how often a module of any size may look up a part. Each of its instructions allows stepsPerInstruction more.
	maxSteps            = 1 << 20
	stepsPerInstruction = 64
)

// step accounts for the work on one part of an access.
func (l *legalizer) step() {
	if l.stepsLeft--; l.stepsLeft < 0 {
		l.fail("the loads and stores of this module split into too many parts for Vulkan; copy large values with llvm.memcpy or in loops")
	}
}

// survey looks at every access of the function, to learn which variables are used and which must become words.
func (l *legalizer) survey() {
	f := l.f
	for v := range f.All() {
		l.site.at = v
		switch inst := f.Inst(v); inst.Op {
		case ir.OpLoad:
			l.surveyAccess(f.Arg(v, 0), inst.Type, false)
		case ir.OpStore:
			if t := f.TypeOf(f.Arg(v, 0)); l.constantBuffers[f.Arg(v, 1)] == 0 {
				if l.surveyAccess(f.Arg(v, 1), t, true); l.m.Info(t).IsAggregate() {
					l.storedTypes[v] = t
				}
			}
		case ir.OpAtomicRMW, ir.OpCmpXchg:
			l.surveyAccess(f.Arg(v, 0), f.TypeOf(f.Arg(v, 1)), true)
		case ir.OpFence:
			l.synchronizes = true
		case ir.OpCall:
			l.surveyCall(v)
		}
	}
	if f.MayHave(ir.OpPtrToInt, ir.OpPtrToAddr) {
		l.refuseEscapes()
	}
}

func (l *legalizer) surveyCall(v ir.Value) {
	name := l.intrinsic(v)
	l.nonUniform = l.nonUniform || name == NonUniform
	l.synchronizes = l.synchronizes || strings.HasPrefix(name, "spv.all.memory.barrier") || strings.HasPrefix(name, "spv.device.memory.barrier")
	if l.isAddress(l.f.TypeOf(v)) {
		return
	}
	if name == bindExplicitly || name == bindImplicitly {
		l.boundRoot(v, name == bindImplicitly)[0].used = true
		return
	}
	for _, arg := range l.f.CallArgs(v) {
		if l.isAddress(l.f.TypeOf(arg)) {
			for _, r := range l.pointerOf(arg).objects() {
				r.used = r.shape != nil || r.isOpaque()
			}
		}
	}
}

// addressOf returns the address of the current access through p.
//
// Where an index counts single bytes, the access's alignment says that it is a multiple of more. So does that
// of any atomic access. Elsewhere the alignment is not believed: clang overstates it for the fields of packed structs.
func (l *legalizer) addressOf(p *pointer, t ir.Type) address {
	var align ir.Align
	switch inst, size := l.f.Inst(l.site.at), l.m.Info(t).StoreSize; {
	case p.stride == 0:
		return p.address
	case isAtomic(inst) && p.stride%int64(size) != 0:
		align = ir.AlignOf(size)
	case p.stride == 1:
		align = min(l.m.AlignOr(inst.Access.Align, t), ir.AlignOf(4))
	default:
		return p.address
	}
	a := address{stride: int64(align.Bytes())}
	if a.stride == 1 {
		return p.address
	} else if l.b != nil {
		a.index = l.b.LShr(l.byteOffset(p.address), l.i32(int64(align-1)))
	}
	return a
}

func (l *legalizer) surveyAccess(ptr ir.Value, t ir.Type, writes bool) {
	p, inst := l.pointerOf(ptr), l.f.Inst(l.site.at)
	a, roots := l.addressOf(p, t), p.objects()
	l.synchronizes = l.synchronizes || inst.Access.Order > ir.Monotonic || inst.Flags&ir.Volatile != 0
	if HoldsAddress(l.m, t) {
		l.surveyStoredAddress(p)
	}
	for _, r := range roots {
		if size := int64(l.m.Info(t).StoreSize); r.space == target.StorageBuffer {
			l.surveyExtent(r, a, size)
		} else if len(p.roots) == 1 {
			l.surveyBounds(r, a, size)
		}
		switch {
		case writes && r.readOnly && len(roots) == 1:
			l.fail("%s is read-only, and this writes to it", r)
		case r.shape == nil || writes && r.readOnly:
			continue
		}
		r.used = true
		if isAtomic(inst) && r.hasAtomics() {
			l.surveyAtomic(r, a, t)
		} else {
			l.surveyParts(r, a, t, writes)
		}
	}
}

// surveyStoredAddress allows a pointer or handle in the memory at p only if that is the invocation's own.
// A p that itself comes from memory may be null, and has the roots of all other such pointers too; one of them will do.
func (l *legalizer) surveyStoredAddress(p *pointer) {
	if p.mayBeNull() && slices.ContainsFunc(p.objects(), (*root).isPrivate) {
		return
	}
	for _, r := range p.objects() {
		if !r.isPrivate() {
			l.fail("a pointer or handle escapes to %s, where Vulkan's logical pointers cannot be; keep an index there instead", r)
		}
	}
}

// surveyBounds refuses an access that is surely past the type of a variable which the host or another stage fills.
// LLVM lets such a declaration be shorter than its object, and only a storage buffer can be so in Vulkan.
func (l *legalizer) surveyBounds(r *root, a address, size int64) {
	const word = 4
	if r.global == nil || r.global.Init != 0 || r.space == target.Local || size == 0 {
		return
	}
	isIndexed := a.stride != 0 && a.stride >= r.size && (r.size == 0 || !l.m.Info(r.declared).IsAggregate())
	if isIndexed || a.stride == 0 && a.offset+size > (r.size+word-1)&-word {
		l.fail("this access lies past the end of %s; declare it with its whole type", r)
	}
}

// surveyExtent provides for an access past the end of a storage buffer's type, since the host may bind more.
func (l *legalizer) surveyExtent(r *root, a address, size int64) {
	if r.shape == nil && size > 0 {
		r.shape = l.blockShape(l.m.ArrayType(0, ir.I32), explicit)
	}
	if r.shape == nil || r.shape.size >= endless || r.window.size != 0 {
		return
	}
	switch only := r.shape.members[0]; {
	case a.stride != 0 && r.global != nil && len(r.shape.members) == 1 && only.elem != nil:
		r.shape = l.membersShape([]member{{l.arrayShape(only.elem, 0, only.stride), only.offset}})
	case a.stride == 0 && a.offset+size > r.size, a.stride >= r.size:
		r.punned = true
	}
	r.overrun = r.overrun || a.stride != 0 || a.offset+size > r.size
}

// surveyParts takes an access apart as [legalizer.load] and [legalizer.store] will.
func (l *legalizer) surveyParts(r *root, a address, t ir.Type, writes bool) {
	info := l.m.Info(t)
	if info.Leaves > maxParts || l.m.Lanes(t) > legalize.MaxLanes || l.m.BitsOf(t) > maxBits {
		l.fail("an access of %s has too many parts for Vulkan; copy it with llvm.memcpy", l.m.TypeString(t))
	}
	if info.IsAggregate() || info.Kind == ir.VectorKind && l.hasLanesInMemory(t) {
		for i := range info.NumMembers() {
			l.surveyParts(r, a.plus(int64(l.m.MemberOffset(t, i))), info.Member(i), writes)
		}
		return
	}
	size := int64(info.StoreSize)
	if isPadding(info) {
		return
	} else if writes {
		r.grain = min(r.grain, a.alignment(size))
	}
	for done := int64(0); done < size && !r.punned; {
		p := l.locate(r, a.plus(done), nil)
		switch {
		case r.isFixed():
			if p.lost && a.stride != 0 {
				l.fail("%s is indexed across its members, which a shader's interface does not allow; copy it to a local variable first", r)
			}
		case p.lost:
			r.punned = true
		case p.shape == nil:
		case p.size == 1 && size > 1: // bytes are a front end's way to say "no type"
			r.punned = true
		case writes && r.isShared() && p.typ != ir.I32 && (!p.atStart() || p.size > size-done):
			r.punned = true // part of a scalar is written atomically, which takes a word
		}
		done += p.room()
	}
}

func (l *legalizer) surveyAtomic(r *root, a address, t ir.Type) {
	t = l.atomicType(t)
	if !slices.Contains(r.atomics, t) {
		r.atomics = append(r.atomics, t)
	}
	if size := int64(l.m.SizeOf(t)); size < 4 || a.alignment(size) != size {
		l.fail("an atomic access must be of 32 or 64 bits on Vulkan, and aligned to them within %s", r)
	}
	// Shared memory cannot be declared twice, and integers serve its floats as well, unless an atomic instruction adds them.
	if r.space == target.Local && !r.punned && l.m.Kind(t) == ir.IntKind && !slices.Contains(r.atomics, ir.Float) && !slices.Contains(r.atomics, ir.Double) {
		if p := l.locate(r, a, nil); p.atStart() && l.m.Kind(p.typ) == ir.FloatKind {
			style := floatsAsWords
			if slices.Contains(r.atomics, ir.I64) {
				style = allIntegers
			}
			r.shape = l.shapeOf(r.declared, style)
		}
	}
	if p := l.locate(r, a, nil); p.lost || p.shape != nil && (!p.atStart() || p.typ != t) {
		if r.punned = true; r.space == target.Constant {
			l.fail("an atomic access to %s must be of the type of its texels", r)
		}
	}
}
