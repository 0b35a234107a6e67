package expand

import (
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

// maxUnrolled is the most units that memmove and memset handle as one array instead of in a loop.
const maxUnrolled = 32

// A place is an address, and how to access it.
type place struct {
	pointer ir.Value
	access  ir.Access
	flags   ir.Flags
}

func (x *expander) load(t ir.Type, p place) ir.Value {
	return x.WithFlags(x.LoadWith(p.access, t, p.pointer), p.flags)
}

func (x *expander) store(v ir.Value, p place) ir.Value {
	return x.WithFlags(x.StoreWith(p.access, v, p.pointer), p.flags)
}

// element returns the place of an element in the array of t that starts at p.
func (x *expander) element(p place, t ir.Type, index ir.Value) place {
	if !x.IsZero(index) {
		p.pointer, p.access.Align = x.GetElementPtr(t, p.pointer, index), p.access.Align.At(x.SizeOf(t))
	}
	return p
}

func (x *expander) alignOfArg(c call, i int) ir.Align { return x.Attrs(c.attrs).Param(i).Align }

func (x *expander) volatileIf(v ir.Value) ir.Flags { return either(x.IsZero(v), 0, ir.Volatile) }

func (x *expander) spaceOf(pointer ir.Value) ir.AddrSpace { return x.Info(x.TypeOf(pointer)).Space }

func (c call) isElementwise() bool { return strings.HasSuffix(c.name, ".atomic") }

// placeOfArg returns the place that argument i of a memcpy, memmove or memset points to.
func (x *expander) placeOfArg(c call, i int) place {
	p := place{pointer: c.args[i], access: ir.Access{Align: max(x.alignOfArg(c, i), ir.AlignOf(1))}}
	if c.isElementwise() {
		p.access.Order = ir.Unordered
	} else {
		p.flags = x.volatileIf(c.args[3])
	}
	return p
}

// asIndex converts a length or a count to the type that indexes pointer.
func (x *expander) asIndex(n, pointer ir.Value) ir.Value {
	t := x.IndexType(x.TypeOf(pointer))
	if known, ok := x.Uint(n); ok {
		return x.FromBits(t, known)
	}
	return x.ZExtOrTrunc(n, t)
}

// simplified returns a memcpy, memmove or memset with a plain name and a length of a
// legal type, or false if there is nothing to do.
func (x *expander) simplified(c call) (call, bool) {
	c.name, c.args = strings.TrimSuffix(c.name, ".inline"), slices.Clone(c.args)
	if x.IsUndefined(c.args[2]) {
		return c, false
	}
	c.args[2] = x.asIndex(c.args[2], c.args[0])
	return c, !x.IsZero(c.args[2])
}

// units returns the widest type that covers the length of c exactly at the given alignment, and how many it takes.
func (x *expander) units(c call, align ir.Align) (unit ir.Type, count ir.Value) {
	length := c.args[2]
	align = min(align, x.knownFactor(length), ir.AlignOf(16))
	if c.isElementwise() {
		align = ir.AlignOf(uint64(max(x.immediate(c.args[3]), 1)))
	}
	size := int(align.Bytes())
	if unit = x.IntType(8 * size); size > 4 && !c.isElementwise() {
		unit = x.VectorType(size/4, ir.I32) // needs no Int64 capability
	}
	if known, ok := x.Uint(length); ok {
		return unit, x.pattern(length, known/uint64(size))
	}
	return unit, x.shift(ir.OpLShr, length, int(align)-1)
}

// knownFactor returns a power of two that divides the integer v.
func (x *expander) knownFactor(v ir.Value) ir.Align {
	f := x.Func
	if f.Op(v) == ir.OpZExt || f.Op(v) == ir.OpSExt {
		v = f.Arg(v, 0)
	}
	n, known := x.Uint(v)
	switch f.Op(v) {
	case ir.OpMul, ir.OpAnd:
		n, known = x.Uint(f.Arg(v, 1))
	case ir.OpShl:
		n, known = x.Uint(f.Arg(v, 1))
		n = 1 << n
	}
	return ir.AlignOf(either(known && n != 0, n, 1))
}

// transfer lowers memcpy and memmove.
func (x *expander) transfer(c call) ir.Value {
	c, needed := x.simplified(c)
	if !needed {
		return 0
	}
	to, from := x.placeOfArg(c, 0), x.placeOfArg(c, 1)
	overlap := strings.HasPrefix(c.name, "memmove") && mayOverlap(x.spaceOf(to.pointer), x.spaceOf(from.pointer))
	if !overlap && !c.isElementwise() {
		c.name = "memcpy"
	}
	if x.isNative(c) {
		return x.emit(c)
	}
	unit, count := x.units(c, min(to.access.Align, from.access.Align))
	if n, known := x.Uint(count); known && n <= maxUnrolled && !c.isElementwise() {
		return x.store(x.load(x.ArrayType(n, unit), from), to)
	}
	var backward, last ir.Value
	if overlap {
		backward, last = x.precedes(from.pointer, to.pointer), x.Sub(count, x.constant(count, 1))
	}
	x.times(count, func(i ir.Value) {
		if overlap {
			i = x.Select(backward, x.Sub(last, i), i)
		}
		x.store(x.load(unit, x.element(from, unit, i)), x.element(to, unit, i))
	})
	return 0
}

// precedes compares two addresses, in the generic address space if theirs differ.
func (x *expander) precedes(a, b ir.Value) ir.Value {
	if x.TypeOf(a) != x.TypeOf(b) {
		generic := x.PointerType(target.Generic)
		a, b = x.Cast(ir.OpAddrSpaceCast, a, generic), x.Cast(ir.OpAddrSpaceCast, b, generic)
	}
	return x.less(false, a, b)
}

// mayOverlap reports whether a store to one address space may change memory in another.
func mayOverlap(a, b ir.AddrSpace) bool {
	distinct := func(s ir.AddrSpace) bool { return s == target.Function || s == target.Global || s == target.Local }
	return a == b || a != target.Constant && b != target.Constant && (!distinct(a) || !distinct(b))
}

// fill lowers memset.
func (x *expander) fill(c call) ir.Value {
	if x.TypeOf(c.args[1]) != ir.I8 {
		return x.malformed(c)
	}
	c, needed := x.simplified(c)
	if !needed {
		return 0
	}
	if x.isNative(c) {
		return x.emit(c)
	}
	to := x.placeOfArg(c, 0)
	unit, count := x.units(c, to.access.Align)
	const eachByte = 0x0101010101010101
	var value ir.Value
	if b, known := x.Uint(c.args[1]); known {
		value = x.FromBits(unit, b*eachByte)
	} else {
		value = x.broadcast(unit, x.Mul(x.ZExtOrTrunc(c.args[1], x.Scalar(unit)), x.FromBits(x.Scalar(unit), eachByte)))
	}
	switch n, known := x.Uint(count); {
	case known && n == 1:
		x.store(value, to)
	case known && n <= maxUnrolled && value.IsConst() && !c.isElementwise():
		x.store(x.Aggregate(x.ArrayType(n, unit), slices.Repeat([]ir.Value{value}, int(n))...), to)
	default:
		x.storeRepeatedly(value, to, count)
	}
	return 0
}

func (x *expander) fillPattern(c call) ir.Value {
	x.storeRepeatedly(c.args[1], x.placeOfArg(c, 0), x.asIndex(c.args[2], c.args[0]))
	return 0
}

func (x *expander) storeRepeatedly(v ir.Value, to place, count ir.Value) {
	x.times(count, func(i ir.Value) { x.store(v, x.element(to, x.TypeOf(v), i)) })
}

// maskPointer moves the pointer instead of rebuilding it, so that it stays within its object.
func (x *expander) maskPointer(c call) ir.Value {
	address := x.Cast(ir.OpPtrToInt, c.args[0], x.TypeOf(c.args[1]))
	return x.GetElementPtr(ir.I8, c.args[0], x.Sub(x.And(address, c.args[1]), address))
}

func (x *expander) loadRelative(c call) ir.Value {
	offset := x.Load(ir.I32, x.GetElementPtr(ir.I8, c.args[0], c.args[1]))
	return x.Cast(ir.OpAddrSpaceCast, x.GetElementPtr(ir.I8, c.args[0], offset), c.t)
}
