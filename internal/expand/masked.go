package expand

import (
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

func (x *expander) maskedLoad(c call) ir.Value {
	mask, otherwise := c.args[1], c.args[2]
	placeOf := x.lanePlaces(c, 0, c.t)
	if placeOf == nil {
		return x.Poison(c.t)
	}
	return x.vector(c.t, func(i int) ir.Value {
		on := x.lane(mask, i)
		p := placeOf(i, on)
		return x.when(on, x.lane(otherwise, i), func() ir.Value { return x.load(x.Scalar(c.t), p) })
	})
}

func (x *expander) maskedStore(c call) ir.Value {
	v, mask := c.args[0], c.args[2]
	placeOf := x.lanePlaces(c, 1, x.TypeOf(v))
	if placeOf == nil {
		return 0
	}
	for i := range x.Lanes(x.TypeOf(v)) {
		on := x.lane(mask, i)
		p := placeOf(i, on)
		x.when(on, 0, func() ir.Value { return x.store(x.lane(v, i), p) })
	}
	return 0
}

// maskedDivision divides the lanes that are off by one, since dividing by what they hold may be undefined.
func (x *expander) maskedDivision(c call) ir.Value {
	return x.Binary(opcodeNamed(strings.TrimPrefix(c.name, "masked.")), c.args[0], x.Select(c.args[2], c.args[1], x.Int(c.t, 1)))
}

// lanePlaces returns a function that, called for each lane of t in order, says where a masked access has it.
// The pointer is the argument of the given index, and the mask the next. It returns nil after a refusal.
func (x *expander) lanePlaces(c call, pointer int, t ir.Type) func(i int, on ir.Value) place {
	elem, access := x.Scalar(t), ir.Access{Align: max(x.alignOfArg(c, pointer), ir.AlignOf(1))}
	if x.TypeOf(c.args[pointer+1]) != x.Like(t, ir.I1) {
		x.malformed(c)
		return nil
	}
	if x.Lanes(x.TypeOf(c.args[pointer])) > 0 {
		return func(i int, _ ir.Value) place {
			return place{pointer: x.lane(c.args[pointer], i), access: access}
		}
	}
	base := place{pointer: c.args[pointer], access: access}
	index := x.Zero(x.IndexType(x.TypeOf(base.pointer)))
	if strings.Contains(c.name, "expand") || strings.Contains(c.name, "compress") {
		return func(_ int, on ir.Value) place {
			p := x.element(base, elem, index)
			index = x.Add(index, x.ZExtOrTrunc(on, x.TypeOf(index)))
			return p
		}
	}
	// A vector's elements lie closer than an array's if their width is odd.
	bits := x.width(elem)
	if bits%8 != 0 {
		x.refuse(ir.Void, "llvm.%s cannot reach one %s without its neighbours in the same byte; use whole bytes", c.name, x.TypeString(elem))
		return nil
	}
	stride := either(x.SizeOf(elem)*8 == uint64(bits), elem, x.ArrayType(uint64(bits/8), ir.I8))
	return func(i int, _ ir.Value) place { return x.element(base, stride, x.constant(index, i)) }
}
