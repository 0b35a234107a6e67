package logical

import (
	"github.com/llc-spirv/llcspirv/internal/expand"
	"github.com/llc-spirv/llcspirv/ir"
)

func isAtomic(inst *ir.Inst) bool { return inst.Access.Order != ir.NotAtomic }

// atomicType returns the type that the current atomic instruction on a t works on. Only arithmetic needs a float.
func (l *legalizer) atomicType(t ir.Type) ir.Type {
	if inst := l.f.Inst(l.site.at); inst.Op == ir.OpAtomicRMW && inst.RMWOp().IsFloat() {
		return t
	}
	return l.m.IntType(8 * int(l.m.Info(t).StoreSize))
}

// atomic emits the atomic instruction v on the scalar at a.
func (x access) atomic(v ir.Value, t ir.Type, a address) ir.Value {
	f, b := x.f, x.b
	inst, word := *f.Inst(v), x.atomicType(t)
	x.r = x.r.viewFor(word)
	p := x.locate(x.r, a, nil)
	var ptr ir.Value
	switch {
	case p.shape == nil:
		return x.nothing(inst.Type)
	case x.r.isOpaque():
		ptr = x.texelPointer(x.p, x.r)
	default:
		ptr = x.chain(x.p, x.r, p.path)
	}
	switch inst.Op {
	case ir.OpLoad:
		return b.BitCast(b.LoadWith(inst.Access, word, ptr), t)
	case ir.OpStore:
		b.StoreWith(inst.Access, b.BitCast(f.Arg(v, 0), word), ptr)
		return 0
	case ir.OpCmpXchg:
		return b.Emit(inst, ptr, f.Arg(v, 1), f.Arg(v, 2))
	}
	return b.BitCast(b.AtomicRMW(inst.Access, inst.RMWOp(), ptr, b.BitCast(f.Arg(v, 1), word)), t)
}

// modify emits the atomicrmw or cmpxchg v as a load and a store. Vulkan has no atomics on memory that is not shared.
func (x access) modify(v ir.Value, t ir.Type, a address) ir.Value {
	f, b := x.f, x.b
	if x.isAddress(t) {
		x.fail("Vulkan's logical pointers cannot be exchanged atomically; exchange an index instead")
	}
	old, operand := x.load(t, a), f.Arg(v, 1)
	if f.Op(v) == ir.OpAtomicRMW {
		x.store(t, a, expand.Update(b, x.target, f.Inst(v).RMWOp(), old, operand))
		return old
	}
	equal := b.ICmp(ir.IntEQ, old, operand)
	x.store(t, a, b.Select(equal, f.Arg(v, 2), old))
	return b.InsertValue(b.InsertValue(x.m.Poison(f.TypeOf(v)), old, 0), equal, 1)
}
