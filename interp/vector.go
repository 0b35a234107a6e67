package interp

import (
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// vectorIntrinsic decodes a call of llvm.vector.<name>, or returns nil.
func (d *decoder) vectorIntrinsic(name string, c *call) action {
	require(len(c.args) > 0)
	if name, ok := strings.CutPrefix(name, "reduce."); ok {
		return reduce(name, c, d.number(ir.I1, 1))
	}
	dst, x := c.dst, c.args[0]
	switch name {
	case "reverse":
		return gather(dst, func(i int) operand { return x.element(x.lanes - 1 - i) })
	case "extract":
		first := d.immediate(c, 1)
		require(first >= 0 && first+dst.lanes <= x.lanes)
		return gather(dst, func(i int) operand { return x.element(first + i) })
	case "insert":
		first, part := d.immediate(c, 2), c.args[1]
		require(first >= 0 && first+part.lanes <= x.lanes)
		window := part
		window.at = dst.element(first).at
		return sequence(move(dst, x), move(window, part))
	case "splice", "splice.left", "splice.right":
		return splice(name, dst, c.need(3))
	case "partial.reduce.add", "partial.reduce.fadd":
		steps, terms := []action{move(dst, x)}, c.need(2)[1]
		for i := range terms.lanes {
			steps = append(steps, combiner(name[len("partial.reduce."):], dst.scalar)(dst.element(i%dst.lanes), terms.element(i)))
		}
		return sequence(steps...)
	case "extract.last.active":
		args := c.need(3)
		steps := []action{move(dst, args[2])}
		for i := range x.lanes {
			steps = append(steps, choose(dst, args[1].element(i), x.element(i), dst))
		}
		return sequence(steps...)
	case "match":
		return match(dst, c.need(3))
	case "compress":
		return compress(dst, c.need(3))
	case "interleave2", "interleave3", "interleave4", "interleave5", "interleave6", "interleave7", "interleave8":
		n := len(c.args)
		require(dst.lanes == n*x.lanes)
		return gather(dst, func(i int) operand { return c.args[i%n].element(i / n) })
	case "deinterleave2", "deinterleave3", "deinterleave4", "deinterleave5", "deinterleave6", "deinterleave7", "deinterleave8":
		parts := make([]action, len(d.module.Info(dst.typ).Fields))
		for k := range parts {
			part := d.member(dst, uint64(k))
			require(x.lanes == len(parts)*part.lanes)
			parts[k] = gather(part, func(i int) operand { return x.element(i*len(parts) + k) })
		}
		return sequence(parts...)
	}
	return nil
}

// immediate returns a constant argument.
func (d *decoder) immediate(c *call, i int) int {
	require(i < len(c.args))
	n, ok := d.module.Sint(d.CallArgs(c.inst)[i])
	require(ok && n == int64(int32(n)))
	return int(n)
}

// gather fills each lane of dst from a scalar.
func gather(dst operand, source func(lane int) operand) action {
	moves := make([]action, dst.lanes)
	for i := range moves {
		moves[i] = move(dst.element(i), source(i))
	}
	return sequence(moves...)
}

// combiner returns a function that decodes "total = total op x", or nil if there is no such operation.
func combiner(name string, scalar ir.Type) func(total, x operand) action {
	switch name {
	case "fmin", "fmax":
		name = name[1:] + "num"
	case "fminimum", "fmaximum", "fminimumnum", "fmaximumnum":
		name = name[1:]
	}
	if op := floatOpByName(name, format(scalar)); op.arity == 2 {
		return func(total, x operand) action { return mapFloats(op, total, total, x) }
	}
	if op := intOpByName(name); op.arity == 2 {
		return func(total, x operand) action { return mapInts(op, total, total, x) }
	}
	return nil
}

// reduce combines the enabled lanes in order.
func reduce(name string, c *call, enabled operand) action {
	combine := combiner(name, c.dst.scalar)
	if combine == nil {
		return nil
	}
	vector := c.args[len(c.args)-1]
	steps := []action{move(c.dst, c.args[0].element(0))} // the start value, or else the first lane
	for i := 2 - len(c.args); i < vector.lanes; i++ {
		step := combine(c.dst, vector.element(i))
		steps = append(steps, func(t *thread, r []uint64) {
			if enabled.get(r, i) != 0 {
				step(t, r)
			}
		})
	}
	return sequence(steps...)
}

func splice(name string, dst operand, args []operand) action {
	x, y, offset := args[0], args[1], args[2]
	return func(_ *thread, r []uint64) {
		first := offset.signed(r, 0)
		if name == "splice.right" {
			first = int64(x.lanes) - first
		} else if first < 0 {
			first += int64(x.lanes)
		}
		n := int(min(max(first, 0), int64(x.lanes))) * x.stride
		copy(dst.in(r)[copy(dst.in(r), x.in(r)[n:]):], y.in(r))
	}
}

func compress(dst operand, args []operand) action {
	x, enabled, rest := args[0], args[1], args[2]
	return func(_ *thread, r []uint64) {
		copy(dst.in(r), rest.in(r))
		n := 0
		for i := range x.lanes {
			if enabled.get(r, i) != 0 {
				copy(dst.lane(r, n), x.lane(r, i))
				n++
			}
		}
	}
}

func match(dst operand, args []operand) action {
	x, needles, enabled := args[0], args[1], args[2]
	return func(_ *thread, r []uint64) {
		for i := range x.lanes {
			found := false
			for k := range needles.lanes {
				found = found || slices.Equal(x.lane(r, i), needles.lane(r, k))
			}
			dst.set(r, i, enabled.get(r, i)&bit(found))
		}
	}
}
