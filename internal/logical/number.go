package logical

import (
	"math/bits"

	"github.com/llc-spirv/llcspirv/ir"
)

// Where a program can tell, a pointer has a number of 64 bits: that of its object times 2^32, plus its offset.
// Null is object 0. Comparisons, differences and the bytes of a pointer in memory all agree with that number.

func (l *legalizer) rootBits() int64 { return int64(bits.Len(uint(len(l.roots)))) }

// objectNumber joins the root of a pointer and its element within an array of resources.
func (l *legalizer) objectNumber(p parts) ir.Value {
	if p.element == 0 {
		return p.selector
	}
	return l.b.Or(p.selector, l.b.Shl(p.element, l.i32(l.rootBits())))
}

// split returns the number of p's object, and its offset.
func (l *legalizer) split(p *pointer) (object, offset ir.Value) {
	parts := l.partsOf(p, &pointer{roots: p.roots, address: address{stride: 1}, displaced: true})
	return l.objectNumber(parts), parts.index
}

// borrow returns what a negative offset takes from the upper half of a number, which is 0 or -1.
func (l *legalizer) borrow(offset ir.Value) ir.Value {
	if n, ok := l.m.Sint(offset); ok {
		return l.i32(n >> 31)
	}
	return l.b.AShr(offset, l.i32(31))
}

// numberOf returns the result of a ptrtoint of v. A narrower pointer's objects are spread over the bits that it has.
func (l *legalizer) numberOf(v ir.Value, t ir.Type) ir.Value {
	b, width := l.b, int64(l.m.Info(l.f.TypeOf(v)).Bits)
	object, offset := l.split(l.pointerOf(v))
	number := b.SExtOrTrunc(offset, t)
	if shift := min(32, max(0, width-l.rootBits())); shift < int64(l.m.BitsOf(t)) {
		return b.Add(number, b.Shl(b.ZExtOrTrunc(object, t), l.m.Int(t, shift)))
	}
	return number
}

// compare returns the result of an icmp of two pointers.
func (l *legalizer) compare(predicate ir.Predicate, x, y *pointer) ir.Value {
	b, isEquality := l.b, predicate == ir.IntEQ || predicate == ir.IntNE
	if isEquality && (x.isNull() || y.isNull()) && !x.displaced && !y.displaced {
		return b.ICmp(predicate, l.selectorOf(x), l.selectorOf(y))
	}
	if x.texel != 0 || y.texel != 0 {
		l.fail("pointers to texels cannot be compared on Vulkan; compare the coordinates instead")
	}
	if !isEquality && !predicate.IsSigned() { // a pointer just before its object has a negative offset
		predicate += ir.IntSGT - ir.IntUGT
	}
	form := pointer{displaced: x.mayBeNull() || y.mayBeNull()}
	form.join(x)
	form.join(y)
	p, q := l.partsOf(x, &form), l.partsOf(y, &form)
	first, second := l.objectNumber(p), l.objectNumber(q)
	if form.stride == 0 {
		return b.ICmp(predicate, first, second)
	}
	byOffset := b.ICmp(predicate, p.index, q.index)
	if first == second {
		return byOffset
	}
	return b.Select(b.ICmp(ir.IntEQ, first, second), byOffset, b.ICmp(predicate, first, second))
}

// refuseEscapes allows the number of a pointer only where it does not matter which one it was given:
// in a difference, in a comparison with another or with zero, or to test its alignment.
func (l *legalizer) refuseEscapes() {
	f := l.f
	isNumber := func(v ir.Value) bool { return f.Op(v) == ir.OpPtrToInt || f.Op(v) == ir.OpPtrToAddr }
	isWholeOrZero := func(v ir.Value) bool {
		return l.m.IsZero(v) || isNumber(v) && l.m.BitsOf(f.TypeOf(v)) >= uint64(l.m.Info(f.TypeOf(f.Arg(v, 0))).Bits)
	}
	for v := range f.All() {
		args := f.Args(v)
		switch f.Op(v) {
		case ir.OpSub:
			if isNumber(args[0]) && isNumber(args[1]) {
				continue
			}
		case ir.OpICmp:
			if isWholeOrZero(args[0]) && isWholeOrZero(args[1]) {
				continue
			}
		case ir.OpAnd:
			if mask, ok := l.m.Uint(args[1]); ok && mask < 16 {
				continue
			}
		case ir.OpDbgValue, ir.OpDbgDeclare:
			continue
		}
		for _, arg := range args {
			if isNumber(arg) {
				l.site.at = arg
				l.fail("the pointer escapes as an integer, and Vulkan's logical pointers have no address; use an index into its variable instead")
			}
		}
	}
}
