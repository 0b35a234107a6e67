package interp

import (
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// predicated decodes a call of llvm.vp.<name>, or returns nil. Its last arguments are a mask and a count of lanes.
func (d *decoder) predicated(name string, c *call) action {
	args := slices.DeleteFunc(slices.Clone(c.args), func(o operand) bool { return o.typ == ir.Metadata })
	n := len(args)
	require(n >= 3)
	maskAt := n - 2
	if name == "select" || name == "merge" {
		maskAt = 0
	}
	mask, count := args[maskAt], args[n-1]
	enabled := d.temp(mask.typ)
	enable := func(_ *thread, r []uint64) {
		for i := range enabled.lanes {
			enabled.set(r, i, mask.get(r, i)&bit(uint64(i) < r[count.at]))
		}
	}
	if act := d.onEnabledLanes(name, &call{inst: c.inst, dst: c.dst, args: slices.Delete(args[:n-1], maskAt, maskAt+1)}, enabled); act != nil {
		return sequence(enable, act)
	}
	return nil
}

// onEnabledLanes may compute the other lanes too, where that has no effect: they are poison.
func (d *decoder) onEnabledLanes(name string, c *call, enabled operand) action {
	x := c.args[0]
	switch name {
	case "select", "merge":
		return choose(c.dst, enabled, x, c.need(2)[1])
	case "load", "gather":
		return d.masked(d.load, c.dst, x, enabled, false)
	case "store", "scatter":
		return d.masked(d.store, x, c.need(2)[1], enabled, false)
	case "udiv", "sdiv", "urem", "srem":
		divisor := d.temp(x.typ)
		return sequence(choose(divisor, enabled, c.need(2)[1], d.number(x.scalar, 1)), mapInts(intOpByName(name), c.dst, x, divisor))
	case "icmp":
		return compareInts(d.predicateOf(c, ir.IntEQ, ir.IntSLE), c.dst, x, c.need(2)[1])
	case "fcmp":
		return compareFloats(d.predicateOf(c, ir.FloatFalse, ir.FloatTrue), c.dst, x, c.need(2)[1])
	}
	if name, ok := strings.CutPrefix(name, "reduce."); ok {
		return reduce(name, c, enabled)
	}
	for op := ir.OpTrunc; op.IsCast(); op++ {
		if op.String() == name {
			return d.cast(op, c.dst, x)
		}
	}
	act, _ := d.intrinsic(name, c)
	return act
}

// predicateOf returns the predicate that a call passes as metadata.
func (d *decoder) predicateOf(c *call, first, last ir.Predicate) ir.Predicate {
	p, texts := first, d.metadataArgs(c)
	for p <= last && !slices.Contains(texts, p.String()) {
		p++
	}
	require(p <= last)
	return p
}

// matrix decodes a call of llvm.matrix.<name>, or returns nil. A matrix is a vector of its columns.
func (d *decoder) matrix(name string, c *call) action {
	require(len(c.args) >= 3)
	dst, x, last := c.dst, c.args[0], len(c.args)-1
	rows, columns := d.immediate(c, last-1), d.immediate(c, last)
	require(rows > 0 && columns > 0)
	switch name {
	case "transpose":
		require(rows*columns == x.lanes)
		return gather(dst, func(i int) operand { return x.element(i%columns*rows + i/columns) })
	case "multiply":
		return d.matrixProduct(dst, x, c.args[1], rows)
	case "column.major.load":
		return d.matrixAccess(d.load, dst, x, c.args[1], rows)
	case "column.major.store":
		return d.matrixAccess(d.store, x, c.args[1], c.args[2], rows)
	}
	return nil
}

func (d *decoder) matrixProduct(dst, x, y operand, inner int) action {
	rows, term := x.lanes/inner, d.temp(dst.scalar)
	require(rows*(y.lanes/inner) == dst.lanes)
	apply := func(name string, dst, x, y operand) action {
		if dst.isFloat() {
			return mapFloats(floatOpByName("f"+name, dst.format()), dst, x, y)
		}
		return mapInts(intOpByName(name), dst, x, y)
	}
	sum, a, b := d.temp(dst.scalar), d.temp(dst.scalar), d.temp(dst.scalar)
	start, accumulate := apply("mul", sum, a, b), sequence(apply("mul", term, a, b), apply("add", sum, sum, term))
	return func(t *thread, r []uint64) {
		for i := range dst.lanes {
			t.vm.spend(uint64(inner))
			for k, step := 0, start; k < inner; k, step = k+1, accumulate {
				copy(a.in(r), x.lane(r, k*rows+i%rows))
				copy(b.in(r), y.lane(r, i/rows*inner+k))
				step(t, r)
			}
			copy(dst.lane(r, i), sum.in(r))
		}
	}
}

func (d *decoder) matrixAccess(access accessor, matrix, pointer, stride operand, rows int) action {
	size := d.module.SizeOf(matrix.scalar)
	address, lanes := d.laneAccesses(access, matrix)
	return func(t *thread, r []uint64) {
		for i, lane := range lanes {
			r[address.at] = r[pointer.at] + (uint64(i/rows)*r[stride.at]+uint64(i%rows))*size
			lane(t, r)
		}
	}
}
