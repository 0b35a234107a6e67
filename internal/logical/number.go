package logical

import (
	"math/bits"

	"github.com/llc-spirv/llcspirv/ir"
)

// Where a program can tell, a pointer has a number of 64 bits: that of its object times 2^32, plus its offset.
// Null is object 0. Comparisons, differences and the bytes of a pointer in memory all agree with that number.

func (l *legalizer) rootBits() int64 { return int64(bits.Len(uint(len(l.roots)))) }

// split returns the number of the object of p, and its offset. The root is in the low bits, below the element within an array of resources.
func (l *legalizer) split(p *pointer) (object, offset ir.Value) {
	if object = l.selectorOf(p); l.hasElement(p) {
		object = l.b.Or(object, l.b.Shl(p.element, l.i32(l.rootBits())))
	}
	return object, l.offsetOf(p)
}

// checkNumber refuses a pointer whose number would not tell it from another.
func (l *legalizer) checkNumber(p *pointer) {
	switch {
	case p.texel != 0:
		l.fail("pointers to texels cannot be compared or subtracted on Vulkan; use the coordinates instead")
	case p.offset != int64(int32(p.offset)):
		l.fail("a pointer that is compared or subtracted on Vulkan must lie within 2 GiB of the start of its object; use indices instead")
	}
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
	p := l.pointerOf(v)
	l.checkNumber(p)
	object, offset := l.split(p)
	number := b.SExtOrTrunc(offset, t)
	if shift := min(32, max(0, width-l.rootBits())); shift < int64(l.m.BitsOf(t)) {
		return b.Add(number, b.Shl(b.ZExtOrTrunc(object, t), l.m.Int(t, shift)))
	}
	return number
}

// compare returns the result of an icmp of two pointers.
func (l *legalizer) compare(predicate ir.Predicate, x, y *pointer) ir.Value {
	for _, p := range [...]*pointer{x, y} {
		if isNullTest := p.texel != 0 && (x.isNull() || y.isNull()); !isNullTest {
			l.checkNumber(p)
		}
	}
	b, signed, unsigned := l.b, predicate, predicate
	if predicate.IsSigned() {
		unsigned -= ir.IntSGT - ir.IntUGT
	} else if predicate != ir.IntEQ && predicate != ir.IntNE {
		signed += ir.IntSGT - ir.IntUGT
	}
	xObject, xOffset := l.split(x)
	yObject, yOffset := l.split(y)
	if xObject == yObject && !x.mayBeNull() { // a pointer just before its object has a negative offset
		return b.ICmp(signed, xOffset, yOffset)
	}
	if signed != unsigned {
		xObject, yObject = l.add(xObject, l.borrow(xOffset)), l.add(yObject, l.borrow(yOffset))
	}
	return b.Select(b.ICmp(ir.IntEQ, xObject, yObject), b.ICmp(unsigned, xOffset, yOffset), b.ICmp(predicate, xObject, yObject))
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
