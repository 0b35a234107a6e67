package interp

import (
	"encoding/binary"
	"math/big"

	"github.com/llc-spirv/llcspirv/ir"
)

// An operand is a run of registers that holds a value. A scalar counts as one lane,
// and answers for every lane when it is used beside a vector.
type operand struct {
	typ, scalar ir.Type
	at, words   int
	lanes       int
	stride      int  // registers from lane to lane; zero for a scalar
	bits        uint // of a lane; zero for an aggregate or a target type
}

// An action is the decoded form of an instruction that has no opcode of its own. It gets the registers of the current frame.
type action func(t *thread, r []uint64)

func sequence(actions ...action) action {
	return func(t *thread, r []uint64) {
		for _, act := range actions {
			act(t, r)
		}
	}
}

func nothing(*thread, []uint64) {}

func move(dst, src operand) action {
	return func(_ *thread, r []uint64) { copy(dst.in(r), src.in(r)) }
}

func (c *codec) operandAt(t ir.Type, at int) operand {
	m := c.types
	o := operand{typ: t, scalar: m.Scalar(t), at: at, words: c.wordsOf(t), lanes: max(m.Lanes(t), 1)}
	o.bits = uint(m.Info(o.scalar).Bits)
	if o.scalar != t {
		o.stride = wordsFor(o.bits)
	}
	return o
}

// member returns field or element i of an aggregate.
func (c *codec) member(o operand, i uint64) operand {
	info := c.types.Info(o.typ)
	if info.Kind != ir.StructKind {
		return c.operandAt(info.Elem, o.at+int(i)*c.wordsOf(info.Elem))
	}
	for _, field := range info.Fields[:i] {
		o.at += c.wordsOf(field)
	}
	return c.operandAt(info.Fields[i], o.at)
}

// element returns lane i as a scalar.
func (o *operand) element(i int) operand {
	return operand{typ: o.scalar, scalar: o.scalar, at: o.at + i*o.stride, words: wordsFor(o.bits), lanes: 1, bits: o.bits}
}

func (o *operand) isVector() bool { return o.stride != 0 }

// isWord reports whether o is a scalar that fits one register.
func (o *operand) isWord() bool { return o.bits-1 < 64 && !o.isVector() }

func (o *operand) in(r []uint64) []uint64 { return r[o.at : o.at+o.words] }

func (o *operand) lane(r []uint64, i int) []uint64 { return r[o.at+i*o.stride:][:wordsFor(o.bits)] }

// get returns the low 64 bits of lane i.
func (o *operand) get(r []uint64, i int) uint64 { return r[o.at+i*o.stride] }

// signed returns the low 64 bits of lane i, sign-extended.
func (o *operand) signed(r []uint64, i int) int64 { return signExtend(o.get(r, i), min(o.bits, 64)) }

// index returns a scalar as an unsigned number, saturated to 64 bits.
func (o *operand) index(r []uint64) uint64 {
	for _, high := range o.in(r)[1:] {
		if high != 0 {
			return 1<<64 - 1
		}
	}
	return r[o.at]
}

// set truncates or zero-extends x into lane i.
func (o *operand) set(r []uint64, i int, x uint64) {
	if o.bits > 64 {
		clear(o.lane(r, i))
	}
	r[o.at+i*o.stride] = x & mask(o.bits)
}

func (o *operand) big(r []uint64, i int, signed bool) *big.Int {
	words := o.lane(r, i)
	bytes := make([]byte, 8*len(words))
	for k, w := range words {
		binary.BigEndian.PutUint64(bytes[len(bytes)-8*k-8:], w)
	}
	x := new(big.Int).SetBytes(bytes)
	if signed && x.Bit(int(o.bits-1)) == 1 {
		x.Sub(x, powerOfTwo(o.bits))
	}
	return x
}

// setBig wraps x into lane i.
func (o *operand) setBig(r []uint64, i int, x *big.Int) {
	words := o.lane(r, i)
	bytes := new(big.Int).And(x, bigMask(o.bits)).FillBytes(make([]byte, 8*len(words)))
	for k := range words {
		words[k] = binary.BigEndian.Uint64(bytes[len(bytes)-8*k-8:])
	}
}

func mask(bits uint) uint64 { return 1<<bits - 1 }

func signExtend(x uint64, bits uint) int64 { return int64(x<<(-bits&63)) >> (-bits & 63) }

func truncate(words []uint64, bits uint) { words[len(words)-1] &= mask((bits-1)%64 + 1) }

func powerOfTwo(n uint) *big.Int { return new(big.Int).Lsh(big.NewInt(1), n) }

func bigMask(bits uint) *big.Int {
	x := powerOfTwo(bits)
	return x.Sub(x, big.NewInt(1))
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// three pads the one to three operands of a lane-wise operation, which must fit its result.
func three(dst operand, args []operand) (x, y, z operand) {
	require(len(args) > 0 && dst.bits > 0)
	for _, arg := range args {
		require(arg.bits > 0 && (arg.lanes == dst.lanes || !arg.isVector()))
	}
	last := len(args) - 1
	return args[0], args[min(1, last)], args[min(2, last)]
}

// require refuses the declaration of a built-in whose types are not those of the real one.
func require(wellTyped bool) {
	if !wellTyped {
		trapf("the call's types do not fit the built-in function of this name")
	}
}
