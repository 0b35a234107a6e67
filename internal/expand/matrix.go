package expand

import "github.com/llc-spirv/llcspirv/ir"

// A matrix is a vector that holds one column after another.

func (x *expander) transpose(c call) ir.Value {
	rows, columns := x.immediate(c.args[1]), x.immediate(c.args[2])
	if rows*columns != x.Lanes(c.t) {
		return x.malformed(c)
	}
	return x.shuffle(c.args[0], c.args[0], rows*columns, func(i int) int { return i%columns*rows + i/columns })
}

func (x *expander) matrixProduct(c call) ir.Value {
	if len(c.args) != 5 {
		return x.malformed(c)
	}
	a, b, scalar := c.args[0], c.args[1], x.Scalar(c.t)
	rows, inner, columns := x.immediate(c.args[2]), x.immediate(c.args[3]), x.immediate(c.args[4])
	holds := func(t ir.Type, n int) bool { return n > 0 && x.Lanes(t) == n && x.Scalar(t) == scalar }
	if !holds(x.TypeOf(a), rows*inner) || !holds(x.TypeOf(b), inner*columns) || !holds(c.t, rows*columns) || x.Kind(scalar) == ir.PointerKind {
		return x.malformed(c)
	}
	isFloat := x.Kind(scalar) == ir.FloatKind
	var sum ir.Value
	for k := range inner {
		left := x.shuffle(a, a, rows*columns, func(i int) int { return k*rows + i%rows })
		right := x.shuffle(b, b, rows*columns, func(i int) int { return i/rows*inner + k })
		term := x.combine(either(isFloat, "fmul", "mul"), left, right, c.flags)
		if k > 0 {
			term = x.combine(either(isFloat, "fadd", "add"), sum, term, c.flags)
		}
		sum = term
	}
	return sum
}

// cells returns where each element of a matrix of type t lies, given the operands
// pointer, stride, volatile, rows and columns. It returns nil if they do not fit t.
func (x *expander) cells(t ir.Type, args []ir.Value, align ir.Align) func(i int) place {
	elem, rows := x.Scalar(t), x.immediate(args[3])
	if rows*x.immediate(args[4]) != x.Lanes(t) {
		return nil
	}
	base := place{pointer: args[0], access: ir.Access{Align: x.AlignOr(align, elem)}, flags: x.volatileIf(args[2])}
	stride := x.ZExtOrTrunc(args[1], x.IndexType(x.TypeOf(args[0])))
	return func(i int) place {
		return x.element(base, elem, x.Add(x.Mul(stride, x.constant(stride, i/rows)), x.constant(stride, i%rows)))
	}
}

func (x *expander) matrixLoad(c call) ir.Value {
	cell := x.cells(c.t, c.args, x.alignOfArg(c, 0))
	if cell == nil {
		return x.malformed(c)
	}
	return x.vector(c.t, func(i int) ir.Value { return x.load(x.Scalar(c.t), cell(i)) })
}

func (x *expander) matrixStore(c call) ir.Value {
	t := x.TypeOf(c.args[0])
	cell := x.cells(t, c.args[1:], x.alignOfArg(c, 1))
	if cell == nil {
		return x.malformed(c)
	}
	for i := range x.Lanes(t) {
		x.store(x.lane(c.args[0], i), cell(i))
	}
	return 0
}
