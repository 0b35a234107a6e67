package expand

import (
	"math/big"

	"github.com/llc-spirv/llcspirv/ir"
)

// width returns the bits in one lane of t.
func (x *expander) width(t ir.Type) int { return int(x.BitsOf(x.Scalar(t))) }

// ints returns the integer type of the given width with as many lanes as shape.
func (x *expander) ints(shape ir.Type, width int) ir.Type { return x.Like(shape, x.IntType(width)) }

// constant returns n in the type of v.
func (x *expander) constant(v ir.Value, n int) ir.Value { return x.Int(x.TypeOf(v), int64(n)) }

// immediate returns the value of an argument that is known to be an integer constant, within the range of int32.
func (x *expander) immediate(v ir.Value) int {
	n, _ := x.Uint(v)
	return int(min(n, 1<<31-1))
}

// lowOnes returns the integer of type t whose lowest n bits are set.
func (x *expander) lowOnes(t ir.Type, n int) ir.Value {
	one := big.NewInt(1)
	return x.FromBigBits(t, new(big.Int).Sub(new(big.Int).Lsh(one, uint(n)), one))
}

// highOnes returns the integer of type t whose bits from n up are set.
func (x *expander) highOnes(t ir.Type, n int) ir.Value {
	return x.FromBigBits(t, new(big.Int).Lsh(big.NewInt(-1), uint(n)))
}

func (x *expander) signedMax(t ir.Type) ir.Value { return x.lowOnes(t, x.width(t)-1) }
func (x *expander) signedMin(t ir.Type) ir.Value { return x.highOnes(t, x.width(t)-1) }

func (x *expander) shift(op ir.Opcode, v ir.Value, by int) ir.Value {
	if by == 0 {
		return v
	}
	return x.Binary(op, v, x.constant(v, by))
}

func (x *expander) compare(p ir.Predicate, v ir.Value, n int) ir.Value {
	return x.ICmp(p, v, x.constant(v, n))
}

func (x *expander) isNegative(v ir.Value) ir.Value { return x.compare(ir.IntSLT, v, 0) }

// resize converts an integer to the type t.
func (x *expander) resize(signed bool, v ir.Value, t ir.Type) ir.Value {
	if signed {
		return x.SExtOrTrunc(v, t)
	}
	return x.ZExtOrTrunc(v, t)
}

// either picks between two variants of something, such as the signed and the unsigned.
func either[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

// pack returns the struct of type t with the given members.
func (x *expander) pack(t ir.Type, members ...ir.Value) ir.Value {
	v := x.Poison(t)
	for i, member := range members {
		v = x.InsertValue(v, member, i)
	}
	return v
}

// lane returns element i of a vector. A scalar is its own every lane.
func (x *expander) lane(v ir.Value, i int) ir.Value {
	if x.Lanes(x.TypeOf(v)) == 0 {
		return v
	}
	if v.IsConst() && x.ConstKind(v) != ir.ConstExpr {
		return x.Member(v, uint64(i))
	}
	return x.ExtractElement(v, x.Int(ir.I32, int64(i)))
}

// numLanes returns the length of a vector type, and one for a scalar.
func (x *expander) numLanes(t ir.Type) int { return max(x.Lanes(t), 1) }

// vector builds a value of type t lane by lane.
func (x *expander) vector(t ir.Type, lane func(i int) ir.Value) ir.Value {
	if x.Lanes(t) == 0 {
		return lane(0)
	}
	v := x.Poison(t)
	for i := range x.Lanes(t) {
		v = x.InsertElement(v, lane(i), x.Int(ir.I32, int64(i)))
	}
	return v
}

// shuffle returns the n lanes of a and b that from names.
func (x *expander) shuffle(a, b ir.Value, n int, from func(i int) int) ir.Value {
	mask := make([]int, n)
	for i := range mask {
		mask[i] = from(i)
	}
	return x.ShuffleVector(a, b, mask...)
}

// broadcast repeats the scalar v for each lane of shape.
func (x *expander) broadcast(shape ir.Type, v ir.Value) ir.Value {
	t := x.Like(shape, x.TypeOf(v))
	if v.IsConst() || x.Lanes(t) == 0 {
		return x.Splat(t, v)
	}
	first := x.InsertElement(x.Poison(t), v, x.Int(ir.I32, 0))
	return x.shuffle(first, first, x.Lanes(t), func(int) int { return 0 })
}

// when runs then only if condition holds. It returns what then returns, or else
// otherwise; both are zero if there is no result.
func (x *expander) when(condition, otherwise ir.Value, then func() ir.Value) ir.Value {
	switch {
	case x.IsZero(condition) || x.IsUndefined(condition):
		return otherwise
	case x.ConstKind(condition) == ir.ConstInt:
		return then()
	}
	before, body, after := x.Block(), x.NewBlock(), x.NewBlock()
	x.CondBr(condition, body, after)
	x.Start(body)
	result := then()
	body = x.Block()
	x.Br(after)
	x.Start(after)
	if otherwise == 0 {
		return 0
	}
	phi := x.Phi(x.TypeOf(result))
	x.Func.SetArgs(phi, otherwise, before.Value(), result, body.Value())
	return phi
}

// repeat runs body at least once, and until it says done. Each round gets the state that the last one returned.
func (x *expander) repeat(initial ir.Value, body func(state ir.Value) (next, done ir.Value)) {
	before, loop, after := x.Block(), x.NewBlock(), x.NewBlock()
	x.Br(loop)
	x.Start(loop)
	state := x.Phi(x.TypeOf(initial))
	next, done := body(state)
	x.Func.SetArgs(state, initial, before.Value(), next, x.Block().Value())
	x.CondBr(done, after, loop)
	x.Start(after)
}

// times runs body for each index below count.
func (x *expander) times(count ir.Value, body func(index ir.Value)) {
	var some ir.Value
	if n, known := x.Uint(count); known {
		some = x.Bool(n > 0)
	} else {
		some = x.compare(ir.IntNE, count, 0)
	}
	x.when(some, 0, func() ir.Value {
		x.repeat(x.constant(count, 0), func(index ir.Value) (next, done ir.Value) {
			body(index)
			next = x.Add(index, x.constant(index, 1))
			return next, x.ICmp(ir.IntEQ, next, count)
		})
		return 0
	})
}
