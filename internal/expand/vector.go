package expand

import (
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// combine is one step of the reduction of the given name.
func (x *expander) combine(name string, a, b ir.Value, flags ir.Flags) ir.Value {
	if op := opcodeNamed(name); op != ir.OpInvalid {
		return x.WithFlags(x.Binary(op, a, b), flags)
	}
	switch name {
	case "fmax", "fmin":
		name += "num"
	}
	return x.expand(call{name: strings.TrimPrefix(name, "f"), t: x.TypeOf(a), args: []ir.Value{a, b}, flags: flags})
}

// reduce folds the lanes in order, which fadd and fmul demand and the others allow.
func (x *expander) reduce(c call) ir.Value {
	name, v := c.name[strings.LastIndexByte(c.name, '.')+1:], c.args[len(c.args)-1]
	if x.Lanes(c.t) != 0 {
		return x.malformed(c)
	}
	result := x.lane(v, 0)
	if len(c.args) == 2 {
		result = x.combine(name, c.args[0], result, c.flags)
	}
	for i := 1; i < x.Lanes(x.TypeOf(v)); i++ {
		result = x.combine(name, result, x.lane(v, i), c.flags)
	}
	return result
}

func (x *expander) partialReduce(c call) ir.Value {
	sum, v, n := c.args[0], c.args[1], x.Lanes(c.t)
	if n == 0 || x.Lanes(x.TypeOf(v))%n != 0 {
		return x.malformed(c)
	}
	for start := 0; start < x.Lanes(x.TypeOf(v)); start += n {
		sum = x.combine(c.name[strings.LastIndexByte(c.name, '.')+1:], sum, x.slice(v, start, n), c.flags)
	}
	return sum
}

func (x *expander) slice(v ir.Value, start, n int) ir.Value {
	return x.shuffle(v, v, n, func(i int) int { return start + i })
}

func (x *expander) extractVector(c call) ir.Value {
	start, n := x.immediate(c.args[1]), x.Lanes(c.t)
	if start+n > x.Lanes(x.TypeOf(c.args[0])) {
		return x.Poison(c.t)
	}
	return x.slice(c.args[0], start, n)
}

func (x *expander) insertVector(c call) ir.Value {
	part, start, n := c.args[1], x.immediate(c.args[2]), x.Lanes(c.t)
	length := x.Lanes(x.TypeOf(part))
	if start+length > n {
		return x.Poison(c.t)
	}
	widened := x.shuffle(part, part, n, func(i int) int { return i % length })
	return x.shuffle(c.args[0], widened, n, func(i int) int { return either(start <= i && i < start+length, n+i-start, i) })
}

func (x *expander) reverseVector(c call) ir.Value {
	n := x.Lanes(c.t)
	return x.shuffle(c.args[0], c.args[0], n, func(i int) int { return n - 1 - i })
}

// splice takes a window of two joined vectors. Before LLVM 22, a negative offset stood for splice.right.
func (x *expander) splice(c call) ir.Value {
	n := x.Lanes(c.t)
	offset, known := x.Sint(c.args[2])
	if !known {
		both := x.shuffle(c.args[0], c.args[1], 2*n, func(i int) int { return i })
		start := x.ZExtOrTrunc(c.args[2], ir.I32)
		if c.name == "vector.splice.right" {
			start = x.Sub(x.constant(start, n), start)
		}
		return x.vector(c.t, func(i int) ir.Value { return x.ExtractElement(both, x.Add(start, x.constant(start, i))) })
	}
	if c.name == "vector.splice.right" {
		offset = int64(n) - offset
	} else if offset < 0 {
		offset += int64(n)
	}
	if offset < 0 || offset > int64(n) {
		return x.Poison(c.t)
	}
	return x.shuffle(c.args[0], c.args[1], n, func(i int) int { return int(offset) + i })
}

func (x *expander) interleave(c call) ir.Value {
	ways := len(c.args)
	if x.Lanes(c.t) != ways*x.Lanes(x.TypeOf(c.args[0])) {
		return x.malformed(c)
	}
	return x.vector(c.t, func(i int) ir.Value { return x.lane(c.args[i%ways], i/ways) })
}

func (x *expander) deinterleave(c call) ir.Value {
	v, fields := c.args[0], x.Info(c.t).Fields
	ways, n := len(fields), x.Lanes(fields[0])
	if x.Lanes(x.TypeOf(v)) != ways*n {
		return x.malformed(c)
	}
	parts := make([]ir.Value, ways)
	for way := range parts {
		parts[way] = x.shuffle(v, v, n, func(i int) int { return i*ways + way })
	}
	return x.pack(c.t, parts...)
}

// steps returns the constant <0, 1, 2, ...> of type t.
func (x *expander) steps(t ir.Type) ir.Value {
	if x.Lanes(t) == 0 {
		return x.Zero(t)
	}
	lanes := make([]ir.Value, x.Lanes(t))
	for i := range lanes {
		lanes[i] = x.Int(x.Scalar(t), int64(i))
	}
	return x.Aggregate(t, lanes...)
}

func (x *expander) stepVector(c call) ir.Value { return x.steps(c.t) }

func (x *expander) activeLanes(c call) ir.Value {
	if x.Scalar(c.t) != ir.I1 || x.TypeOf(c.args[0]) != x.TypeOf(c.args[1]) {
		return x.malformed(c)
	}
	left := x.call("usub.sat", c.args[1], c.args[0])
	if x.width(x.TypeOf(left)) < wordBits {
		left = x.ZExtOrTrunc(left, ir.I32)
	}
	return x.less(false, x.steps(x.Like(c.t, x.TypeOf(left))), x.broadcast(c.t, left))
}

func (x *expander) vectorLength(c call) ir.Value {
	count := c.args[0]
	if x.width(x.TypeOf(count)) < wordBits {
		count = x.ZExtOrTrunc(count, ir.I32)
	}
	return x.ZExtOrTrunc(x.call("umin", count, x.constant(count, x.immediate(c.args[1]))), c.t)
}

func (x *expander) firstSetLane(c call) ir.Value {
	set := x.compare(ir.IntNE, c.args[0], 0)
	n := x.numLanes(x.TypeOf(set))
	result := x.Int(c.t, int64(n))
	for i := n - 1; i >= 0; i-- {
		result = x.Select(x.lane(set, i), x.Int(c.t, int64(i)), result)
	}
	return result
}

func (x *expander) lastActive(c call) ir.Value {
	result := c.args[2]
	for i := range x.Lanes(x.TypeOf(c.args[0])) {
		result = x.Select(x.lane(c.args[1], i), x.lane(c.args[0], i), result)
	}
	return result
}

func (x *expander) compress(c call) ir.Value {
	result, next := c.args[2], x.Int(ir.I32, 0)
	for i := range x.Lanes(c.t) {
		on := x.lane(c.args[1], i)
		result = x.InsertElement(result, x.Select(on, x.lane(c.args[0], i), x.ExtractElement(result, next)), next)
		next = x.Add(next, x.ZExtOrTrunc(on, ir.I32))
	}
	return result
}

func (x *expander) match(c call) ir.Value {
	found := x.Zero(c.t)
	for i := range x.Lanes(x.TypeOf(c.args[1])) {
		found = x.Or(found, x.ICmp(ir.IntEQ, c.args[0], x.broadcast(c.t, x.lane(c.args[1], i))))
	}
	return x.And(found, c.args[2])
}
