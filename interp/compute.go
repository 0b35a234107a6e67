package interp

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// compute decodes an instruction or constant expression that touches no memory, for operands of any type.
func (d *decoder) compute(dst operand, e *ir.Expr) action {
	args := d.operands(e.Args)
	switch op := e.Op; {
	case op.IsFloatBinary():
		return mapFloats(floatOpByName(op.String(), dst.format()), dst, args...)
	case op.IsBinary(), op == ir.OpFNeg:
		return mapInts(intOpByName(op.String()), dst, args...)
	case op.IsCast():
		return d.cast(op, dst, args[0])
	}
	switch e.Op {
	case ir.OpICmp:
		return compareInts(e.Pred, dst, args[0], args[1])
	case ir.OpFCmp:
		return compareFloats(e.Pred, dst, args[0], args[1])
	case ir.OpSelect:
		return choose(dst, args[0], args[1], args[2])
	case ir.OpExtractElement:
		return extractElement(dst, args[0], args[1])
	case ir.OpInsertElement:
		return insertElement(dst, args[0], args[1], args[2])
	case ir.OpShuffleVector:
		return shuffle(dst, args[0], args[1], args[2], 1<<32-1)
	case ir.OpExtractValue:
		return move(dst, d.path(args[0], e.Args[1:]))
	case ir.OpInsertValue:
		return sequence(move(dst, args[0]), move(d.path(dst, e.Args[2:]), args[1]))
	case ir.OpGetElementPtr:
		return d.gep(dst, args[0], e)
	}
	return move(dst, args[0]) // freeze
}

func (d *decoder) path(aggregate operand, indices []ir.Value) operand {
	for _, index := range indices {
		aggregate = d.member(aggregate, d.module.Const(index).Bits)
	}
	return aggregate
}

// The outcomes of a comparison, numbered as the bits of a float predicate are.
const (
	equal = iota
	greater
	less
	unordered
)

func outcome[T cmp.Ordered](x, y T) uint64 { return bit(x > y)*greater | bit(x < y)*less }

// accepted returns a bit for each outcome that makes an integer predicate true.
func accepted(p ir.Predicate) uint64 {
	switch p {
	case ir.IntEQ:
		return 1 << equal
	case ir.IntNE:
		return 1<<less | 1<<greater
	case ir.IntUGT, ir.IntSGT:
		return 1 << greater
	case ir.IntUGE, ir.IntSGE:
		return 1<<greater | 1<<equal
	case ir.IntULT, ir.IntSLT:
		return 1 << less
	}
	return 1<<less | 1<<equal
}

func compareInts(p ir.Predicate, dst, x, y operand) action {
	accepts, signed := accepted(p), p.IsSigned()
	return mapInts(intOp{
		signed: signed,
		narrow: func(x, y, _ uint64, _ uint) uint64 {
			if signed {
				return accepts >> outcome(int64(x), int64(y)) & 1
			}
			return accepts >> outcome(x, y) & 1
		},
		exact: func(x, y, _ *big.Int, _ uint) *big.Int { return big.NewInt(int64(accepts >> outcome(x.Cmp(y), 0) & 1)) },
	}, dst, x, y)
}

func compareFloats(p ir.Predicate, dst, x, y operand) action {
	f := x.format()
	three(dst, []operand{x, y})
	return func(_ *thread, r []uint64) {
		for i := range dst.lanes {
			a, b := f.value(x.get(r, i)), f.value(y.get(r, i))
			dst.set(r, i, uint64(p)>>(outcome(a, b)|bit(a != a || b != b)*unordered)&1)
		}
	}
}

// choose takes from x where the condition is not zero, and else from y.
func choose(dst, condition, x, y operand) action {
	if !condition.isVector() {
		return func(_ *thread, r []uint64) {
			if r[condition.at] != 0 {
				copy(dst.in(r), x.in(r))
			} else {
				copy(dst.in(r), y.in(r))
			}
		}
	}
	return func(_ *thread, r []uint64) {
		for i := range dst.lanes {
			if condition.get(r, i) != 0 {
				copy(dst.lane(r, i), x.lane(r, i))
			} else {
				copy(dst.lane(r, i), y.lane(r, i))
			}
		}
	}
}

func extractElement(dst, vector, index operand) action {
	return func(_ *thread, r []uint64) {
		if i := index.index(r); i < uint64(vector.lanes) {
			copy(dst.in(r), vector.lane(r, int(i)))
		} else {
			clear(dst.in(r))
		}
	}
}

func insertElement(dst, vector, element, index operand) action {
	return func(_ *thread, r []uint64) {
		copy(dst.in(r), vector.in(r))
		if i := index.index(r); i < uint64(dst.lanes) {
			copy(dst.lane(r, int(i)), element.in(r))
		}
	}
}

// shuffle picks lanes from x followed by y. Only the bits of each pick that are in significant count.
func shuffle(dst, x, y, picks operand, significant uint64) action {
	return func(_ *thread, r []uint64) {
		for i := range dst.lanes {
			if pick := int(picks.get(r, i) & significant); pick < x.lanes {
				copy(dst.lane(r, i), x.lane(r, pick))
			} else {
				copy(dst.lane(r, i), y.lane(r, pick-x.lanes))
			}
		}
	}
}

func (d *decoder) indexBits(pointer operand) uint {
	return uint(d.module.Layout().Pointer(d.module.Info(pointer.scalar).Space).IndexBits)
}

// gep adds the offset to the low bits of the pointer, as many as its index type has, and keeps the others.
func (d *decoder) gep(dst, base operand, e *ir.Expr) action {
	type term struct {
		index  operand
		stride uint64
	}
	var terms []term
	offset := d.module.GEPOffset(e.Elem, e.Args[1:], func(index ir.Value, stride uint64) {
		terms = append(terms, term{d.operand(index), stride})
	})
	width := d.indexBits(dst)
	if width <= 64 {
		return func(_ *thread, r []uint64) {
			for i := range dst.lanes {
				sum := base.get(r, i) + uint64(offset)
				for k := range terms {
					sum += uint64(terms[k].index.signed(r, i)) * terms[k].stride
				}
				words := dst.lane(r, i)
				copy(words, base.lane(r, i))
				words[0] = words[0]&^mask(width) | sum&mask(width)
			}
		}
	}
	terms = slices.Insert(terms, 0, term{d.number(ir.I64, uint64(offset)), 1})
	return func(_ *thread, r []uint64) {
		for i := range dst.lanes {
			pointer, low := base.big(r, i, false), bigMask(width)
			sum := new(big.Int).Set(pointer)
			for _, t := range terms {
				index := t.index.big(r, i, true)
				sum.Add(sum, index.Mul(index, new(big.Int).SetUint64(t.stride)))
			}
			dst.setBig(r, i, sum.Or(sum.And(sum, low), pointer.AndNot(pointer, low)))
		}
	}
}
