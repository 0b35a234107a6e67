package expand

import (
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// predicated lowers llvm.vp.*, whose last operands are a mask and a count of lanes.
// Lanes that are off may hold anything, so most are the plain operation.
func (x *expander) predicated(c call) ir.Value {
	_, name, _ := strings.Cut(c.name, "vp.")
	n := len(c.args)
	if name == "select" || name == "merge" {
		if !x.hasSignature(c, "IVVn>V") || x.Scalar(x.TypeOf(c.args[0])) != ir.I1 {
			return x.malformed(c)
		}
		return x.Select(x.enabled(c.args[0], c.args[3]), c.args[1], c.args[2])
	}
	if n < 3 || x.Lanes(x.TypeOf(c.args[n-2])) == 0 || x.Scalar(x.TypeOf(c.args[n-2])) != ir.I1 || x.TypeOf(c.args[n-1]) != ir.I32 {
		return x.malformed(c)
	}
	mask, count := c.args[n-2], c.args[n-1]
	plain := call{name, c.t, c.args[: n-2 : n-2], c.flags, c.attrs}
	switch name {
	case "sdiv", "udiv", "srem", "urem", "store", "scatter":
		plain.name, plain.args = "masked."+name, append(plain.args, x.enabled(mask, count))
	case "roundtozero":
		plain.name = "trunc"
	case "load", "gather":
		if x.Lanes(c.t) == 0 {
			return x.malformed(c)
		}
		plain.name, plain.args = "masked."+name, append(plain.args, x.enabled(mask, count), x.Poison(c.t))
	}
	if operation, ok := strings.CutPrefix(name, "reduce."); ok {
		if findRule(x.rules, "vector."+name) == nil || n != 4 || x.TypeOf(c.args[0]) != c.t ||
			x.Kind(c.t) != either(operation[0] == 'f', ir.FloatKind, ir.IntKind) || x.TypeOf(c.args[1]) != x.Like(x.TypeOf(mask), c.t) {
			return x.malformed(c)
		}
		on, result := x.enabled(mask, count), c.args[0]
		for i := range x.Lanes(x.TypeOf(mask)) {
			result = x.Select(x.lane(on, i), x.combine(operation, result, x.lane(c.args[1], i), c.flags), result)
		}
		return result
	}
	return x.operate(plain, c.name)
}

// enabled returns mask without its lanes from count up.
func (x *expander) enabled(mask, count ir.Value) ir.Value {
	shape := x.TypeOf(mask)
	count = x.ZExtOrTrunc(count, ir.I32)
	return x.And(mask, x.less(false, x.steps(x.Like(shape, ir.I32)), x.broadcast(shape, count)))
}
