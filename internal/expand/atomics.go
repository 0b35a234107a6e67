package expand

import (
	"sync/atomic"

	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// Atomics leaves only the atomic instructions that SPIR-V has for the target. The others
// become a compare-exchange loop on the 32- or 64-bit word that contains their value.
func Atomics(m *ir.Module, t *target.Target) error {
	var subword atomic.Bool
	err := expandFunctions(m, t, func(x *expander) {
		f := x.Func
		pending := func(v ir.Value) bool {
			return f.Inst(v).Access.Order != ir.NotAtomic && f.Op(v) != ir.OpFence && !x.isNativeAtomic(x.atomicOf(v))
		}
		if !mayContainAtomic(f, pending) {
			return
		}
		x.Rewrite(func(v ir.Value) bool {
			if !pending(v) {
				return false
			}
			a := x.atomicOf(v)
			if x.BitsOf(a.t) < wordBits && !x.isPrivate(a.pointer) {
				subword.Store(true)
			}
			result := x.lowerAtomic(a)
			return a.op == ir.OpStore || x.Become(result)
		})
	})
	if subword.Load() {
		padToWords(m)
	}
	return err
}

// mayContainAtomic is like [mayContain] for any instruction with a memory ordering.
func mayContainAtomic(f *ir.Function, test func(ir.Value) bool) bool {
	for v := range ir.Value(f.NumValues()) {
		if f.Inst(v).Access.Order != ir.NotAtomic && test(v) {
			return true
		}
	}
	return false
}

// An atomicOp is an atomic load, store, atomicrmw or cmpxchg.
type atomicOp struct {
	place
	op       ir.Opcode
	rmw      ir.RMWOp // RMWXchg for the other opcodes
	t        ir.Type  // of the value in memory
	value    ir.Value
	expected ir.Value
	result   ir.Type
}

func (x *expander) atomicOf(v ir.Value) atomicOp {
	inst, args := x.Func.Inst(v), x.Func.Args(v)
	a := atomicOp{place: place{args[0], inst.Access, inst.Flags & ir.Volatile}, op: inst.Op, t: inst.Type, result: inst.Type}
	switch inst.Op {
	case ir.OpStore:
		a.value, a.pointer = args[0], args[1]
	case ir.OpAtomicRMW:
		a.value, a.rmw = args[1], inst.RMWOp()
	case ir.OpCmpXchg:
		a.expected, a.value = args[1], args[2]
	}
	if a.value != 0 {
		a.t = x.TypeOf(a.value)
	}
	return a
}

func (x *expander) isPrivate(pointer ir.Value) bool {
	if x.target.Vulkan && x.Func.Op(pointer) != ir.OpAlloca { // clang casts pointers into buffers to address space 0
		return x.spaceOf(pointer) == target.Private
	}
	return x.spaceOf(pointer) == target.Function || x.spaceOf(pointer) == target.Private
}

func (x *expander) isNativeAtomic(a atomicOp) bool {
	const wordIntegers typeSet = 1<<ir.I32 | 1<<ir.I64
	const wordFloats typeSet = 1<<ir.Float | 1<<ir.Double
	// Vulkan forbids these. OpenCL has them through a generic pointer only.
	if x.isPrivate(a.pointer) && (x.target.Vulkan || x.target.Forbidden.Has(spirv.CapabilityGenericPointer)) {
		return false
	}
	if align := a.access.Align; align != 0 && align.Bytes() < x.SizeOf(a.t) {
		return false
	}
	if lanes := x.Lanes(a.t); x.Scalar(a.t) == ir.Half && (lanes == 2 || lanes == 4) {
		return ir.RMWFAdd <= a.rmw && a.rmw <= ir.RMWFMin && x.target.Prefers(spirv.SPV_NV_shader_atomic_fp16_vector) && !x.target.Vulkan
	}
	if a.t == ir.Half && x.target.Vulkan { // package logical has atomics on whole words only
		return false
	}
	switch a.rmw {
	case ir.RMWXchg:
		return wordIntegers.has(a.t) || wordFloats.has(a.t) && a.op != ir.OpCmpXchg
	case ir.RMWAdd, ir.RMWSub, ir.RMWAnd, ir.RMWOr, ir.RMWXor, ir.RMWMax, ir.RMWMin, ir.RMWUMax, ir.RMWUMin:
		return wordIntegers.has(a.t)
	case ir.RMWFAdd, ir.RMWFSub:
		return floats.has(a.t) && x.target.Allows(spirv.SPV_EXT_shader_atomic_float_add) &&
			(a.t != ir.Half || x.target.Allows(spirv.SPV_EXT_shader_atomic_float16_add))
	case ir.RMWFMax, ir.RMWFMin:
		return floats.has(a.t) && x.target.Allows(spirv.SPV_EXT_shader_atomic_float_min_max)
	}
	return false
}

func (x *expander) lowerAtomic(a atomicOp) ir.Value {
	bits := int(x.BitsOf(a.t))
	size := uint64(powerOfTwoAtLeast((bits + 7) / 8))
	switch align := a.access.Align; {
	case x.Kind(x.Scalar(a.t)) == ir.FloatKind && x.width(a.t) > 64:
		return x.refuse(a.result, "SPIR-V has no %s; use double", x.TypeString(x.Scalar(a.t)))
	case x.isPrivate(a.pointer):
		return x.unsynchronized(a)
	case bits > 64:
		return x.refuse(a.result, "an atomic access of %s is wider than the 64 bits that SPIR-V has; use a lock or a narrower type", x.TypeString(a.t))
	case align != 0 && align.Bytes() < size:
		return x.refuse(a.result, "an atomic access of %s must be aligned to %d bytes, not %d", x.TypeString(a.t), size, align.Bytes())
	}
	w := x.containingWord(a, bits)
	switch {
	case a.op == ir.OpLoad:
		return w.extract(x.load(w.t, w.place))
	case a.op == ir.OpCmpXchg:
		return w.compareExchange(a)
	case a.op == ir.OpStore && w.isWhole():
		return x.store(w.position(a.value), w.place)
	}
	w.access.Order = max(w.access.Order, ir.Monotonic)
	switch {
	case a.rmw == ir.RMWOr || a.rmw == ir.RMWXor || a.rmw == ir.RMWXchg && w.isWhole():
		return w.extract(x.WithFlags(x.AtomicRMW(w.access, a.rmw, w.pointer, w.position(a.value)), w.flags))
	case a.rmw == ir.RMWAnd:
		return w.extract(x.WithFlags(x.AtomicRMW(w.access, a.rmw, w.pointer, x.Or(w.others, w.position(a.value))), w.flags))
	}
	var old ir.Value
	w.access.FailureOrder = ir.Monotonic // a failed round is only a better guess
	x.repeat(w.guess(), func(guess ir.Value) (next, done ir.Value) {
		old = w.extract(guess)
		return w.exchange(guess, w.insert(guess, x.update(a.rmw, old, a.value)))
	})
	return old
}

// unsynchronized lowers an atomic instruction on memory that no other thread sees.
func (x *expander) unsynchronized(a atomicOp) ir.Value {
	a.access = ir.Access{Align: a.access.Align}
	if a.op == ir.OpStore {
		return x.store(a.value, a.place)
	}
	old := x.load(a.t, a.place)
	switch a.op {
	case ir.OpAtomicRMW:
		x.store(x.update(a.rmw, old, a.value), a.place)
	case ir.OpCmpXchg:
		same := x.sameBits(old, a.expected)
		x.store(x.Select(same, a.value, old), a.place)
		return x.pack(a.result, old, same)
	}
	return old
}

func (x *expander) sameBits(a, b ir.Value) ir.Value {
	t := x.IntType(int(x.BitsOf(x.TypeOf(a))))
	return x.ICmp(ir.IntEQ, x.reinterpret(a, t), x.reinterpret(b, t))
}

// Update builds what an atomicrmw stores, from instructions and native intrinsics.
func Update(b *ir.Builder, t *target.Target, op ir.RMWOp, old, v ir.Value) ir.Value {
	return (&expander{Builder: b, target: t, rules: rules[:]}).update(op, old, v)
}

// update returns what an atomicrmw stores.
func (x *expander) update(op ir.RMWOp, old, v ir.Value) ir.Value {
	switch op {
	case ir.RMWXchg:
		return v
	case ir.RMWNand:
		return x.Not(x.And(old, v))
	case ir.RMWMax, ir.RMWMin:
		return x.call("s"+op.String(), old, v)
	case ir.RMWUIncWrap:
		return x.Select(x.less(false, old, v), x.Add(old, x.constant(old, 1)), x.constant(old, 0))
	case ir.RMWUDecWrap:
		previous := x.Sub(old, x.constant(old, 1)) // zero wraps to the greatest value, so it is not less
		return x.call("umin", previous, v)
	case ir.RMWUSubCond:
		return x.Select(x.less(false, old, v), old, x.Sub(old, v))
	case ir.RMWUSubSat:
		return x.call("usub.sat", old, v)
	}
	return x.combine(op.String(), old, v, 0) // the rest are named as the reductions are
}
