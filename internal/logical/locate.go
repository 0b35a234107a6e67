package logical

import (
	"sort"

	"github.com/llc-spirv/llcspirv/ir"
)

// An address is the byte offset + index × stride within a variable. A stride of 0 makes it a constant.
// With no index it stands for every address of that form, and nothing that is done with it emits code.
type address struct {
	offset, stride int64
	index          ir.Value // an i32
}

func (a address) plus(bytes int64) address {
	a.offset += bytes
	return a
}

func (a address) abstract() address { return address{offset: a.offset, stride: a.stride} }

// alignment returns the greatest power of two, up to limit, that divides every address of a's form.
func (a address) alignment(limit int64) int64 {
	bits := a.offset | a.stride | limit
	return bits & -bits
}

// A place is the part of a variable that an address falls into.
type place struct {
	*shape            // nil if the address reaches no part
	path   []ir.Value // the indices that lead to it
	rest   address    // what is left within the part; 0 <= rest.offset < rest.stride if that is not 0
	lost   bool       // the shape cannot say which part it is: a gap, or a member that depends on an index
}

func (p place) atStart() bool { return p.shape != nil && p.rest.offset == 0 && p.rest.stride == 0 }

// room returns how many bytes of the part are sure to follow the address.
func (p place) room() int64 {
	switch {
	case p.shape == nil:
		return 1
	case p.rest.stride != 0:
		return p.rest.stride - p.rest.offset
	}
	return p.size - p.rest.offset
}

// locate descends from the top of r's variable to the address a. It ends at a scalar, or at the first part
// that starts exactly there and that accept, which may be nil, is content with. The path is valid until the next call.
//
// LLVM lets an index run on from one element or member into the next, so nothing is
// taken from the types that the getelementptr instructions named.
func (l *legalizer) locate(r *root, a address, accept func(*shape) bool) place {
	l.step()
	s, path := r.shape, l.path[:0]
	defer func() { l.path = path }()
	switch {
	case s == nil || a.stride == 0 && a.offset < 0:
		return place{}
	case r.reachesTail(a):
		return place{lost: true}
	}
	for window := r.window; ; {
		if a.stride >= s.size { // only one index stays within s
			a = address{offset: floorMod(a.offset, a.stride)}
		}
		switch {
		case a.stride == 0 && a.offset >= s.size:
			return place{lost: s != r.shape}
		case a.stride == 0 && a.offset == 0 && accept != nil && accept(s):
			return place{shape: s, path: path}
		case s.members != nil:
			i := memberAt(s, a, window)
			if i < 0 {
				return place{lost: true}
			}
			inner := s.members[i]
			s, a, window.start = inner.shape, a.plus(-inner.offset), window.start-inner.offset
			path = append(path, l.i32(int64(i)))
		case s.elem != nil:
			var index ir.Value
			if index, a = l.divide(a, s.stride); a.stride != 0 && s.elem.size != s.stride {
				return place{lost: true}
			}
			s, window, path = s.elem, span{}, append(path, index)
		default:
			if a.stride != 0 {
				_, a = l.divide(a, s.size)
			}
			return place{shape: s, path: path, rest: a}
		}
	}
}

// reachesTail reports whether a may lie in the padding between the end of r's shape and the end of its type.
func (r *root) reachesTail(a address) bool {
	end := r.shape.size
	if a.stride != 0 {
		a.offset = end + floorMod(a.offset-end, a.stride)
	}
	return end <= a.offset && a.offset < r.size && r.window.size == 0 && !r.isFixed()
}

// A span is a range of bytes.
type span struct{ start, size int64 }

// memberAt returns the member of s that a falls into, or -1. The window, unless it is empty, is a range that a cannot leave.
func memberAt(s *shape, a address, window span) int {
	switch {
	case a.stride == 0:
		window = span{a.offset, 1}
	case window.size == 0:
		window = span{0, s.size}
	}
	i := sort.Search(len(s.members), func(i int) bool { return s.members[i].offset > window.start }) - 1
	if i < 0 || window.start+window.size > s.members[i].offset+s.members[i].size {
		return -1
	}
	return i
}

// divide splits a into the index of an element of the given size and the address within that element.
func (l *legalizer) divide(a address, size int64) (index ir.Value, rest address) {
	if a.stride == 0 {
		rest.offset = floorMod(a.offset, size)
		return l.i32((a.offset - rest.offset) / size), rest
	}
	unit := gcd(a.stride, size)
	rest.offset = floorMod(a.offset, unit)
	if rest.stride = unit % size; a.index == 0 {
		return 0, rest
	}
	index = l.indexIn(a, address{offset: rest.offset, stride: unit})
	if unit == size {
		return index, rest
	}
	rest.index = l.b.URem(index, l.i32(size/unit))
	return l.b.UDiv(index, l.i32(size/unit)), rest
}

// indexIn returns the index at which an address of the given form equals a. The form must include a's.
func (l *legalizer) indexIn(a, form address) ir.Value {
	steps := l.i32((a.offset - form.offset) / form.stride)
	if a.stride == 0 {
		return steps
	}
	return l.add(l.scale(a.index, a.stride/form.stride), steps)
}

// byteOffset returns a as a number.
func (l *legalizer) byteOffset(a address) ir.Value { return l.indexIn(a, address{stride: 1}) }

func (l *legalizer) i32(x int64) ir.Value { return l.m.Int(ir.I32, x) }

func (l *legalizer) add(x, y ir.Value) ir.Value {
	a, isConstant := l.m.Sint(x)
	switch b, ok := l.m.Sint(y); {
	case ok && isConstant:
		return l.i32(a + b)
	case ok && b == 0:
		return x
	case isConstant && a == 0:
		return y
	}
	return l.b.Add(x, y)
}

// scale multiplies x. The parts of one access ask for the same product in a row, and share it.
func (l *legalizer) scale(x ir.Value, factor int64) ir.Value {
	if factor == 1 {
		return x
	}
	if a, ok := l.m.Sint(x); ok {
		return l.i32(a * factor)
	}
	if key := (product{l.b.Block(), x, factor}); key != l.lastProduct {
		l.lastProduct, l.lastResult = key, l.b.Mul(x, l.i32(factor))
	}
	return l.lastResult
}

type product struct {
	block  ir.Block
	x      ir.Value
	factor int64
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}

// floorMod takes a positive b.
func floorMod(a, b int64) int64 {
	if a %= b; a < 0 {
		return a + b
	}
	return a
}
