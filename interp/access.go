package interp

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// access decodes an instruction that touches memory. Work-items never run at the same time, so each is atomic as it is.
func (d *decoder) access(v ir.Value, inst *ir.Inst, args []operand) {
	dst := d.operand(v)
	switch align := inst.Access.Align; inst.Op {
	case ir.OpAlloca:
		size, bytes := d.module.SizeOf(inst.Elem), d.module.AlignOr(align, inst.Elem).Bytes()
		d.emitAction(func(t *thread, r []uint64) {
			dst.set(r, 0, t.alloca(product(size, args[0].index(r)), bytes, v).base)
		})
	case ir.OpLoad:
		if alignMask := d.alignMask(align, dst.typ); d.isPlainWord(dst) {
			d.emit(instr{op: opLoad, dst: uint32(dst.at), a: uint32(args[0].at), c: uint32(dst.bits / 8), imm: alignMask})
		} else {
			d.emitAction(d.load(dst, args[0], alignMask))
		}
	case ir.OpStore:
		if x, alignMask := args[0], d.alignMask(align, args[0].typ); d.isPlainWord(x) {
			d.emit(instr{op: opStore, a: uint32(args[1].at), b: uint32(x.at), c: uint32(x.bits / 8), imm: alignMask})
		} else {
			d.emitAction(d.store(x, args[1], alignMask))
		}
	case ir.OpCmpXchg:
		d.emitAction(d.compareExchange(d.member(dst, 0), d.member(dst, 1), args[0], args[1], args[2], d.alignMask(align, args[1].typ)))
	case ir.OpAtomicRMW:
		d.emitAction(d.readModifyWrite(inst.RMWOp(), dst, args[0], args[1], d.alignMask(align, dst.typ)))
	}
}

// product saturates.
func product(x, y uint64) uint64 {
	if high, low := bits.Mul64(x, y); high == 0 {
		return low
	}
	return 1<<64 - 1
}

// isPlainWord reports whether loadWord and storeWord can move o.
func (d *decoder) isPlainWord(o operand) bool {
	return o.isWord() && o.bits >= 8 && bits.OnesCount(o.bits) == 1 && !d.bigEndian
}

func (d *decoder) alignMask(align ir.Align, t ir.Type) uint64 {
	if !d.opts.CheckAlignment {
		return 0
	}
	return d.module.AlignOr(align, t).Bytes() - 1
}

func (d *decoder) load(dst, pointer operand, alignMask uint64) action {
	size := d.module.Info(dst.typ).StoreSize
	return func(t *thread, r []uint64) {
		t.vm.decode(dst.typ, dst.in(r), t.vm.readable(checkAligned(r[pointer.at], alignMask), size))
	}
}

func (d *decoder) store(x, pointer operand, alignMask uint64) action {
	size := d.module.Info(x.typ).StoreSize
	return func(t *thread, r []uint64) {
		t.vm.encode(x.typ, x.in(r), t.vm.writable(checkAligned(r[pointer.at], alignMask), size))
	}
}

func (d *decoder) compareExchange(old, success, pointer, expected, replacement operand, alignMask uint64) action {
	load, store := d.load(old, pointer, alignMask), d.store(replacement, pointer, 0)
	return func(t *thread, r []uint64) {
		load(t, r)
		if r[success.at] = bit(slices.Equal(old.in(r), expected.in(r))); r[success.at] != 0 {
			store(t, r)
		}
	}
}

func (d *decoder) readModifyWrite(op ir.RMWOp, old, pointer, x operand, alignMask uint64) action {
	updated := d.temp(x.typ)
	var modify action
	switch {
	case op == ir.RMWXchg:
		modify = move(updated, x)
	case op.IsFloat():
		modify = mapFloats(floatOpByName(floatRMWName(op), x.format()), updated, old, x)
	default:
		modify = mapInts(intRMW(op), updated, old, x)
	}
	return sequence(d.load(old, pointer, alignMask), modify, d.store(updated, pointer, 0))
}

func floatRMWName(op ir.RMWOp) string {
	switch op {
	case ir.RMWFAdd, ir.RMWFSub:
		return op.String()
	case ir.RMWFMax, ir.RMWFMin:
		return op.String()[1:] + "num"
	}
	return op.String()[1:]
}

func intRMW(op ir.RMWOp) intOp {
	var update func(_, old, x *big.Int) *big.Int
	switch op {
	case ir.RMWMax, ir.RMWMin:
		return intOpByName("s" + op.String())
	case ir.RMWUSubSat:
		return intOpByName("usub.sat")
	case ir.RMWNand:
		update = func(_, old, x *big.Int) *big.Int { return x.Not(x.And(old, x)) }
	case ir.RMWUIncWrap:
		update = func(_, old, x *big.Int) *big.Int {
			if old.Cmp(x) >= 0 {
				return new(big.Int)
			}
			return old.Add(old, big.NewInt(1))
		}
	case ir.RMWUDecWrap:
		update = func(_, old, x *big.Int) *big.Int {
			if old.Sign() == 0 || old.Cmp(x) > 0 {
				return x
			}
			return old.Sub(old, big.NewInt(1))
		}
	case ir.RMWUSubCond:
		update = func(_, old, x *big.Int) *big.Int {
			if old.Cmp(x) < 0 {
				return old
			}
			return old.Sub(old, x)
		}
	default:
		return intOpByName(op.String())
	}
	return binaryOp(false, update, nil)
}

// bytesPerStep is how much of a copy or fill counts as one step.
const bytesPerStep = 64

// memoryIntrinsic decodes the intrinsics that touch memory, or returns nil.
func (d *decoder) memoryIntrinsic(name string, c *call) action {
	switch name {
	case "memcpy", "memcpy.inline", "memmove", "memcpy.element.unordered.atomic", "memmove.element.unordered.atomic":
		args, mayOverlap := c.need(4), name[:4] == "memm"
		toMask, fromMask := d.argAlignMask(c, 0), d.argAlignMask(c, 1)
		return func(t *thread, r []uint64) {
			if to, from, n := r[args[0].at], r[args[1].at], args[2].index(r); n > 0 {
				dst, src := t.vm.writable(checkAligned(to, toMask), n), t.vm.readable(checkAligned(from, fromMask), n)
				if !mayOverlap && to != from && max(to, from)-min(to, from) < n {
					trapf("the source and destination of a memcpy overlap; use memmove")
				}
				t.vm.spend(uint64(copy(dst, src)) / bytesPerStep)
			}
		}
	case "memset", "memset.inline", "memset.element.unordered.atomic", "experimental.memset.pattern":
		args := c.need(4)
		pattern, toMask := make([]byte, d.module.SizeOf(args[1].typ)), d.argAlignMask(c, 0)
		return func(t *thread, r []uint64) {
			if n := product(args[2].index(r), uint64(len(pattern))); n > 0 {
				dst := t.vm.writable(checkAligned(r[args[0].at], toMask), n)
				t.vm.encode(args[1].typ, args[1].in(r), pattern)
				for done := copy(dst, pattern); done < len(dst); {
					done += copy(dst[done:], dst[:done])
				}
				t.vm.spend(n / bytesPerStep)
			}
		}
	case "masked.load", "masked.gather", "masked.expandload":
		n := len(c.args) // an alignment precedes the mask up to LLVM 21
		require(n >= 3)
		return sequence(move(c.dst, c.args[n-1]), d.masked(d.load, c.dst, c.args[0], c.args[n-2], name == "masked.expandload"))
	case "masked.store", "masked.scatter", "masked.compressstore":
		require(len(c.args) >= 3)
		return d.masked(d.store, c.args[0], c.args[1], c.args[len(c.args)-1], name == "masked.compressstore")
	case "masked.udiv", "masked.sdiv", "masked.urem", "masked.srem":
		return d.onEnabledLanes(name[len("masked."):], &call{dst: c.dst, args: c.need(3)[:2]}, c.args[2])
	case "load.relative":
		args := c.need(2)
		return func(t *thread, r []uint64) {
			var distance [1]uint64
			t.vm.decode(ir.I32, distance[:], t.vm.readable(r[args[0].at]+uint64(args[1].signed(r, 0)), 4))
			c.dst.set(r, 0, r[args[0].at]+uint64(signExtend(distance[0], 32)))
		}
	case "stacksave":
		return func(t *thread, r []uint64) { c.dst.set(r, 0, uint64(len(t.allocas))) }
	case "stackrestore":
		saved := c.need(1)[0]
		return func(t *thread, r []uint64) {
			if n := r[saved.at]; n < uint64(t.frame.allocas) || n > uint64(len(t.allocas)) {
				trapf("the pointer does not come from a stacksave that is still valid")
			}
			t.freeAllocas(int(r[saved.at]))
		}
	}
	return nil
}

func (d *decoder) argAlignMask(c *call, arg int) uint64 {
	return d.alignMask(d.module.Attrs(d.Inst(c.inst).Attrs).Param(arg).Align, ir.I8)
}

// An accessor decodes a load or a store.
type accessor func(x, pointer operand, alignMask uint64) action

// laneAccesses returns an access for each lane, and the register that they all take their address from.
func (d *decoder) laneAccesses(access accessor, vector operand) (address operand, lanes []action) {
	address = d.temp(ir.I64)
	for i := range vector.lanes {
		lanes = append(lanes, access(vector.element(i), address, 0))
	}
	return address, lanes
}

// masked accesses the enabled lanes of a vector: through a vector of pointers, or
// from one pointer on, where dense leaves no room for the other lanes.
func (d *decoder) masked(access accessor, vector, pointers, enabled operand, dense bool) action {
	three(vector, []operand{pointers, enabled})
	if !pointers.isVector() && !dense && vector.bits%8 != 0 {
		trapf("a masked access to lanes of %d bits, which are not whole bytes, is not supported", vector.bits)
	}
	step := uint64(vector.bits / 8)
	if dense {
		step = d.module.SizeOf(vector.scalar)
	}
	address, lanes := d.laneAccesses(access, vector)
	return func(t *thread, r []uint64) {
		var offset uint64
		for i, lane := range lanes {
			on := enabled.get(r, i) != 0
			if on {
				r[address.at] = pointers.get(r, i) + offset
				lane(t, r)
			}
			if !pointers.isVector() && (on || !dense) {
				offset += step
			}
		}
	}
}
