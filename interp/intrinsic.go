package interp

import (
	"math"
	"math/big"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// intrinsic decodes a call of llvm.<name>, or returns nil.
func (d *decoder) intrinsic(name string, c *call) (act action, collective bool) {
	if name, ok := strings.CutPrefix(name, "spv."); ok {
		return shaderIntrinsic(name, c)
	}
	if name, ok := strings.CutPrefix(name, "experimental.constrained."); ok {
		return d.constrained(name, c), false
	}
	if name, ok := strings.CutPrefix(strings.TrimPrefix(name, "experimental."), "vector."); ok {
		return d.vectorIntrinsic(name, c), false
	}
	if name, ok := strings.CutPrefix(name, "vp."); ok {
		return d.predicated(name, c), false
	}
	if name, ok := strings.CutPrefix(name, "matrix."); ok {
		return d.matrix(name, c), false
	}
	for _, family := range [...]func(string, *call) action{d.hint, d.memoryIntrinsic, d.intIntrinsic, d.floatIntrinsic} {
		if act := family(name, c); act != nil {
			return act, false
		}
	}
	return nil, false
}

// hint decodes the intrinsics that compute nothing.
func (d *decoder) hint(name string, c *call) action {
	if strings.HasPrefix(name, "dbg.") || strings.HasPrefix(name, "instrprof.") || strings.HasPrefix(name, "allow.sanitize.") {
		return nothing
	}
	switch name {
	case "lifetime.start", "lifetime.end", "invariant.start", "invariant.end", "donothing", "sideeffect", "prefetch", "fake.use",
		"var.annotation", "codeview.annotation", "pseudoprobe", "experimental.noalias.scope.decl", "is.constant",
		"clear_cache", "pcmarker", "reloc.none",
		"experimental.convergence.entry", "experimental.convergence.anchor", "experimental.convergence.loop":
		return nothing // the result, if there is one, is zero
	case "expect", "expect.with.probability", "annotation", "ptr.annotation", "ssa.copy", "arithmetic.fence",
		"launder.invariant.group", "strip.invariant.group", "threadlocal.address":
		require(len(c.args) > 0)
		return move(c.dst, c.args[0])
	case "allow.runtime.check", "allow.ubsan.check", "experimental.widenable.condition", "get.rounding", "vscale":
		return move(c.dst, d.number(c.dst.typ, 1))
	case "objectsize": // unknown: 0 for a lower bound, else -1
		require(len(c.args) >= 2)
		return func(_ *thread, r []uint64) { c.dst.set(r, 0, r[c.args[1].at]-1) }
	case "assume":
		condition := c.need(1)[0]
		return func(_ *thread, r []uint64) {
			if r[condition.at] == 0 {
				trapf("the assumption is false")
			}
		}
	case "trap", "debugtrap", "ubsantrap", "looptrap":
		return func(*thread, []uint64) { trapf("the program calls llvm.%s", name) }
	}
	return nil
}

// pair returns the two members of a result.
func (d *decoder) pair(c *call) (first, second operand) {
	require(d.module.Info(c.dst.typ).NumMembers() == 2)
	return d.member(c.dst, 0), d.member(c.dst, 1)
}

func (d *decoder) intIntrinsic(name string, c *call) action {
	if name, ok := strings.CutSuffix(name, ".with.overflow"); ok && name != "" {
		op := intOpByName(name[1:])
		if op.signed = name[0] == 's'; op.exact == nil {
			return nil
		}
		result, overflow := d.pair(c)
		return sequence(mapInts(op, result, c.args...), mapInts(overflowing(op), overflow, c.args...))
	}
	switch name {
	case "ptrmask": // the bits above the index stay
		width := c.need(2)[1].bits
		return mapInts(binaryOp(false, func(_, p, keep *big.Int) *big.Int {
			return p.AndNot(p, keep.Xor(keep, bigMask(width)))
		}, nil), c.dst, c.args...)
	case "get.active.lane.mask":
		args := c.need(2)
		return func(_ *thread, r []uint64) {
			base, n := args[0].index(r), args[1].index(r)
			for i := range c.dst.lanes {
				c.dst.set(r, i, bit(base < n && uint64(i) < n-base))
			}
		}
	case "experimental.get.vector.length":
		args := c.need(3)
		return func(_ *thread, r []uint64) { c.dst.set(r, 0, min(args[0].index(r), r[args[1].at])) }
	case "stepvector", "experimental.stepvector":
		return func(_ *thread, r []uint64) {
			for i := range c.dst.lanes {
				c.dst.set(r, i, uint64(i))
			}
		}
	case "experimental.cttz.elts":
		x := c.need(2)[0]
		return func(_ *thread, r []uint64) {
			i := 0
			for i < x.lanes && x.big(r, i, false).Sign() == 0 {
				i++
			}
			c.dst.set(r, 0, uint64(i))
		}
	}
	if op := intOpByName(name); op.exact != nil {
		return mapInts(op, c.dst, c.args...)
	}
	return nil
}

func (d *decoder) floatIntrinsic(name string, c *call) action {
	if len(c.args) == 0 {
		return nil
	}
	x := c.args[0]
	both := func(first, second floatOp) action {
		a, b := d.pair(c)
		return sequence(mapFloats(first, a, x), mapFloats(second, b, x))
	}
	switch name {
	case "fptosi.sat", "fptoui.sat":
		return floatToInt(c.dst, x, name == "fptosi.sat", math.Trunc)
	case "lround", "llround":
		return floatToInt(c.dst, x, true, math.Round)
	case "lrint", "llrint":
		return floatToInt(c.dst, x, true, math.RoundToEven)
	case "is.fpclass":
		return isClass(c.dst, x, c.need(2)[1])
	case "fptrunc.round":
		return floatToFloat(c.dst, x, d.roundingOf(c))
	case "convert.to.fp16":
		return floatToFloat(d.operandAt(ir.Half, c.dst.at), x, big.ToNearestEven)
	case "convert.from.fp16":
		return floatToFloat(c.dst, d.operandAt(ir.Half, x.at), big.ToNearestEven)
	case "frexp":
		return both(frexp())
	case "modf":
		return both(unary(fractionalPart), unary(math.Trunc))
	case "sincos":
		return both(unary(math.Sin), unary(math.Cos))
	case "sincospi":
		return both(unary(sinPi), unary(cosPi))
	}
	if op := floatOpByName(name, format(x.scalar)); op.apply != nil {
		return mapFloats(op, c.dst, c.args...)
	}
	return nil
}

// metadataArgs returns the strings that a call passes as metadata.
func (d *decoder) metadataArgs(c *call) (texts []string) {
	for _, arg := range d.CallArgs(c.inst) {
		if arg.IsMD() {
			texts = append(texts, d.module.Node(arg.MD()).Text)
		}
	}
	return texts
}

func (d *decoder) roundingOf(c *call) big.RoundingMode {
	for _, text := range d.metadataArgs(c) {
		switch text {
		case "round.towardzero":
			return big.ToZero
		case "round.upward":
			return big.ToPositiveInf
		case "round.downward":
			return big.ToNegativeInf
		case "round.tonearestaway":
			return big.ToNearestAway
		}
	}
	return big.ToNearestEven
}

// constrained decodes a constrained float operation. It rounds as the call says and raises no exceptions.
func (d *decoder) constrained(name string, c *call) action {
	texts, mode := d.metadataArgs(c), d.roundingOf(c)
	plain := &call{inst: c.inst, dst: c.dst, args: c.args[:len(c.args)-len(texts)]}
	require(len(plain.args) > 0 && len(texts) > 0)
	x := plain.args[0]
	switch name {
	case "fptrunc", "fpext":
		return floatToFloat(c.dst, x, mode)
	case "sitofp", "uitofp":
		return intToFloat(c.dst, x, name == "sitofp", mode)
	case "fptosi", "fptoui":
		return floatToInt(c.dst, x, name == "fptosi", math.Trunc)
	case "lrint", "llrint":
		return floatToInt(c.dst, x, true, roundToIntegral(mode))
	case "rint", "nearbyint":
		return mapFloats(unary(roundToIntegral(mode)), c.dst, x)
	case "fcmp", "fcmps":
		return compareFloats(d.predicateOf(c, ir.FloatFalse, ir.FloatTrue), c.dst, x, plain.need(2)[1])
	case "fadd", "fsub", "fmul", "fdiv", "sqrt", "fma", "fmuladd":
		if mode != big.ToNearestEven {
			return mapFloats(directed(name, x.format(), mode), c.dst, plain.args...)
		}
	}
	return d.floatIntrinsic(name, plain)
}

func roundToIntegral(mode big.RoundingMode) func(float64) float64 {
	switch mode {
	case big.ToZero:
		return math.Trunc
	case big.ToPositiveInf:
		return math.Ceil
	case big.ToNegativeInf:
		return math.Floor
	case big.ToNearestAway:
		return math.Round
	}
	return math.RoundToEven
}

// directed returns an arithmetic operation that rounds in the given direction.
func directed(name string, f format, mode big.RoundingMode) floatOp {
	const precision = 4400 // holds any product of two doubles plus a third
	nearest := floatOpByName(name, f)
	return floatOp{nearest.arity, func(x, y, z float64) float64 {
		if v := nearest.apply(x, y, z); v != v {
			return v
		}
		a, b, exact := big.NewFloat(x), big.NewFloat(y), new(big.Float).SetPrec(precision).SetMode(mode)
		switch name {
		case "fadd":
			add(exact, a, b)
		case "fsub":
			add(exact, a, b.Neg(b))
		case "fmul":
			exact.Mul(a, b)
		case "fdiv":
			exact.Quo(a, b)
		case "sqrt":
			exact.SetMode(big.ToNearestEven).Sqrt(a).SetPrec(precision / 2) // the second rounding makes an exact root exact
		default:
			add(exact, exact.Mul(a, b), big.NewFloat(z))
		}
		return f.value(f.roundExact(exact, mode))
	}}
}

// add is dst.Add with IEEE 754's rule that zeros of opposite signs give -0 when rounding down.
func add(dst, x, y *big.Float) {
	opposite := x.Signbit() != y.Signbit()
	if dst.Add(x, y); opposite && dst.Sign() == 0 && dst.Mode() == big.ToNegativeInf {
		dst.Neg(dst.Abs(dst))
	}
}
