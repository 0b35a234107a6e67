package shader

import (
	"math"
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

// Lower replaces the intrinsics and instructions that Vulkan cannot select as they are.
// A call whose types make no sense is left for isel to refuse.
func Lower(m *ir.Module, t *target.Target) error {
	rules, anyRule := make([]rule, m.NumGlobals()), false
	for _, f := range m.Functions {
		if name, ok := strings.CutPrefix(f.Intrinsic, "spv."); ok && !f.Signature().Variadic {
			rules[f.Index] = ruleOfType(m, t, name, f.Signature())
			anyRule = anyRule || rules[f.Index] != nil
		}
	}
	for _, f := range m.Functions {
		if f.IsDeclaration() || !anyRule && !f.MayHave(ir.OpFRem) {
			continue
		}
		x := lowerer{Builder: ir.NewBuilder(f), target: t}
		if IsEntryPoint(f) {
			entry, err := EntryPointOf(f)
			if x.size = entry.Size; err != nil {
				return err
			}
		}
		x.Rewrite(func(v ir.Value) bool {
			if callee := f.Callee(v); callee != nil && rules[callee.Index] != nil {
				return x.Become(rules[callee.Index](x, x.callOf(v)))
			}
			// OpFRem may compute x - y × trunc(x / y), which is far off where the quotient is large.
			return f.Op(v) == ir.OpFRem && f.Inst(v).Flags&ir.ApproxFunc == 0 && x.isFloats(f.TypeOf(v)) && x.Become(x.remainder(v))
		})
	}
	m.DeleteGlobals(func(g *ir.Global) bool { return int(g.Index) < len(rules) && rules[g.Index] != nil })
	return nil
}

type lowerer struct {
	*ir.Builder
	target *target.Target
	size   [3]uint32 // of the work-group
}

type call struct {
	name  string // without "llvm.spv."
	t     ir.Type
	args  []ir.Value
	token ir.Value
	flags ir.Flags
}

// A rule builds the result of a call.
type rule func(lowerer, call) ir.Value

func (x lowerer) callOf(v ir.Value) call {
	f := x.Func
	c := call{name: strings.TrimPrefix(f.Callee(v).Intrinsic, "spv."), t: f.TypeOf(v), args: slices.Clone(f.CallArgs(v)), flags: f.Inst(v).Flags & ir.FastMath}
	if f.Inst(v).Flags&ir.HasToken != 0 {
		c.token = f.Arg(v, len(c.args)+1)
	}
	return c
}

// emit builds c, through its rule if it has one.
func (x lowerer) emit(c call) ir.Value {
	params := make([]ir.Type, len(c.args))
	for i, arg := range c.args {
		params[i] = x.TypeOf(arg)
	}
	signature := x.FuncType(c.t, params...)
	if rule := ruleOfType(x.Module, x.target, c.name, x.Info(signature)); rule != nil {
		return rule(x, c)
	}
	callee := x.Intrinsic("spv."+c.name, signature, params[0])
	operands := append([]ir.Value{callee.Value}, c.args...)
	if c.token != 0 {
		operands, c.flags = append(operands, c.token), c.flags|ir.HasToken
	}
	return x.Emit(ir.Inst{Op: ir.OpCall, Type: c.t, Elem: signature, Flags: c.flags}, operands...)
}

// ruleOfType returns the rule for an intrinsic of the given function type, or nil if it stays.
func ruleOfType(m *ir.Module, t *target.Target, name string, signature *ir.TypeInfo) rule {
	params, result := signature.Fields, signature.Elem
	if len(params) == 0 {
		return nil
	}
	x, first := lowerer{Builder: &ir.Builder{Module: m}}, params[0]
	scalar, lanes := m.Scalar(first), m.Lanes(first)
	isInts, isFloats, isOdd := m.Kind(scalar) == ir.IntKind, x.isFloats(first), lanes > 0 && !t.HasLanes(lanes)
	takes := func(n int, result2 ir.Type) bool {
		return len(params) == n && result == result2 && !slices.ContainsFunc(params, func(t ir.Type) bool { return t != first })
	}
	when := func(condition bool, r rule) rule {
		if condition {
			return r
		}
		return nil
	}
	switch name {
	case "all", "any":
		return when(takes(1, ir.I1) && (isInts || isFloats) && (scalar != ir.I1 || isOdd), lowerer.test)
	case "sdot", "udot":
		return when(takes(2, scalar) && isInts, lowerer.dot)
	case "fdot":
		return when(takes(2, scalar) && isFloats && (isOdd || lanes == 0), lowerer.dot)
	case "length":
		return when(takes(1, scalar) && isFloats && isOdd, lowerer.length)
	case "distance":
		return when(takes(2, scalar) && isFloats && isOdd, lowerer.length)
	case "normalize":
		return when(takes(1, first) && isFloats && isOdd, lowerer.normalize)
	case "dot4add.i8packed", "dot4add.u8packed":
		return when(takes(3, ir.I32) && first == ir.I32, lowerer.packedDot)
	case "degrees", "radians":
		return when(takes(1, first) && isFloats, lowerer.convertAngle)
	case "isfinite", "isnormal":
		return when(takes(1, m.Like(first, ir.I1)) && isFloats, lowerer.classify)
	case "firstbitlow", "firstbituhigh", "firstbitshigh":
		if takes(1, m.Like(first, ir.I32)) && (scalar == ir.I8 || scalar == ir.I16 || scalar == ir.I64) {
			return lowerer.firstBit
		}
	case "workgroup.size", "global.size", "global.offset":
		return when(len(params) == 1 && first == ir.I32 && m.Kind(result) == ir.IntKind, lowerer.extent)
	case "interlocked.add", "interlocked.or":
		return when(len(params) == 2 && m.Kind(first) == ir.PointerKind && params[1] == result && (result == ir.I32 || result == ir.I64), lowerer.interlocked)
	case "resource.updatecounter":
		return when(len(params) == 2 && m.Kind(first) == ir.TargetKind && params[1] == ir.I8 && result == ir.I32, lowerer.updateCounter)
	case "wave.all.equal":
		return when(lanes > 0 && takes(1, m.Like(first, ir.I1)), lowerer.byLane)
	case "reflect", "refract", "faceforward":
		isOdd = lanes == 1
	}
	sameLanes := !slices.ContainsFunc(params, func(t ir.Type) bool { return m.Lanes(t) != 0 && m.Lanes(t) != lanes })
	return when(isOdd && sameLanes && m.Lanes(result) == lanes && name != "cross", lowerer.byLane)
}

func (x lowerer) isFloats(t ir.Type) bool {
	scalar := x.Scalar(t)
	return scalar == ir.Half || scalar == ir.Float || scalar == ir.Double
}

func (x lowerer) i32(n int) ir.Value { return x.Int(ir.I32, int64(n)) }

// eachLane builds a t from the results of op on the lanes of the arguments. A scalar argument serves every lane.
func (x lowerer) eachLane(t ir.Type, args []ir.Value, op func(args []ir.Value) ir.Value) ir.Value {
	if x.Lanes(t) == 0 {
		return op(args)
	}
	result := x.Poison(t)
	for i := range x.Lanes(t) {
		lanes := slices.Clone(args)
		for k, arg := range args {
			if x.Lanes(x.TypeOf(arg)) > 0 {
				lanes[k] = x.ExtractElement(arg, x.i32(i))
			}
		}
		result = x.InsertElement(result, op(lanes), x.i32(i))
	}
	return result
}

func (x lowerer) byLane(c call) ir.Value {
	return x.eachLane(c.t, c.args, func(args []ir.Value) ir.Value {
		return x.emit(call{c.name, x.Scalar(c.t), args, c.token, c.flags})
	})
}

// reduce combines the lanes of v from the first on.
func (x lowerer) reduce(op ir.Opcode, v ir.Value, flags ir.Flags) ir.Value {
	n := x.Lanes(x.TypeOf(v))
	if n == 0 {
		return v
	}
	result := x.ExtractElement(v, x.i32(0))
	for i := 1; i < n; i++ {
		result = x.WithFlags(x.Binary(op, result, x.ExtractElement(v, x.i32(i))), flags)
	}
	return result
}

// test lowers all and any, which ask about the lanes that are not zero.
func (x lowerer) test(c call) ir.Value {
	v, t := c.args[0], x.TypeOf(c.args[0])
	switch {
	case x.isFloats(t):
		v = x.FCmp(ir.FloatUNE, v, x.Zero(t))
	case x.Scalar(t) != ir.I1:
		v = x.ICmp(ir.IntNE, v, x.Zero(t))
	case c.name == "all":
		return x.reduce(ir.OpAnd, v, 0)
	default:
		return x.reduce(ir.OpOr, v, 0)
	}
	c.args = []ir.Value{v}
	return x.emit(c)
}

// dot needs no OpSDot, which is an optional feature and no faster on words.
func (x lowerer) dot(c call) ir.Value {
	if x.isFloats(c.t) {
		return x.reduce(ir.OpFAdd, x.WithFlags(x.FMul(c.args[0], c.args[1]), c.flags), c.flags)
	}
	return x.reduce(ir.OpAdd, x.Mul(c.args[0], c.args[1]), 0)
}

func (x lowerer) length(c call) ir.Value {
	v := c.args[0]
	if c.name == "distance" {
		v = x.WithFlags(x.FSub(v, c.args[1]), c.flags)
	}
	t := x.Scalar(c.t)
	return x.WithFlags(x.CallIntrinsic("sqrt", t, x.dot(call{t: t, args: []ir.Value{v, v}, flags: c.flags})), c.flags)
}

func (x lowerer) normalize(c call) ir.Value {
	return x.eachLane(c.t, []ir.Value{c.args[0], x.length(c)}, func(args []ir.Value) ir.Value {
		return x.WithFlags(x.FDiv(args[0], args[1]), c.flags)
	})
}

// packedDot adds to its first argument the products of the bytes of the other two.
func (x lowerer) packedDot(c call) ir.Value {
	down, sum := ir.OpAShr, c.args[0]
	if c.name == "dot4add.u8packed" {
		down = ir.OpLShr
	}
	for i := range 4 {
		byteOf := func(v ir.Value) ir.Value { return x.Binary(down, x.Shl(v, x.i32(8*i)), x.i32(24)) }
		sum = x.Add(sum, x.Mul(byteOf(c.args[1]), byteOf(c.args[2])))
	}
	return sum
}

func (x lowerer) convertAngle(c call) ir.Value {
	factor := math.Pi / 180
	if c.name == "degrees" {
		factor = 180 / math.Pi
	}
	return x.WithFlags(x.FMul(c.args[0], x.Float(c.t, factor)), c.flags)
}

func (x lowerer) classify(c call) ir.Value {
	const normal, finite = 0x108, 0x1f8 // masks of llvm.is.fpclass
	mask := finite
	if c.name == "isnormal" {
		mask = normal
	}
	return x.CallIntrinsic("is.fpclass", c.t, c.args[0], x.i32(mask))
}

// firstBit finds the bit in 32-bit words, the only ones that GLSL.std.450 searches. It is -1 if there is none.
func (x lowerer) firstBit(c call) ir.Value {
	v, t := c.args[0], x.TypeOf(c.args[0])
	search := func(word ir.Value) ir.Value { return x.emit(call{name: c.name, t: c.t, args: []ir.Value{word}}) }
	switch wide := x.Scalar(t) == ir.I64; {
	case !wide && c.name == "firstbitshigh":
		return search(x.SExtOrTrunc(v, c.t))
	case !wide:
		return search(x.ZExtOrTrunc(v, c.t))
	case c.name == "firstbitshigh": // the first bit that differs from the sign
		v, c.name = x.Xor(v, x.AShr(v, x.Int(t, 63))), "firstbituhigh"
	}
	low := search(x.ZExtOrTrunc(v, c.t))
	high := x.Or(search(x.ZExtOrTrunc(x.LShr(v, x.Int(t, 32)), c.t)), x.Int(c.t, 32)) // -1 stays -1
	if c.name == "firstbitlow" {
		return x.CallIntrinsic("umin", c.t, low, high)
	}
	return x.CallIntrinsic("smax", c.t, low, high)
}

// extent lowers the sizes that OpenCL has built-ins for, from the entry point's attribute.
func (x lowerer) extent(c call) ir.Value {
	if c.name == "global.offset" {
		return x.Zero(c.t)
	}
	var sizes [3]ir.Value
	for i, n := range x.size {
		sizes[i] = x.FromBits(c.t, uint64(n))
	}
	size := x.ExtractElement(x.Aggregate(x.VectorType(3, c.t), sizes[:]...), c.args[0])
	if c.name == "workgroup.size" {
		return size
	}
	groups := x.Intrinsic("spv.num.workgroups", x.FuncType(c.t, ir.I32), c.t)
	return x.Mul(size, x.Call(groups, c.args[0]))
}

func (x lowerer) interlocked(c call) ir.Value {
	op, access := ir.RMWAdd, ir.Access{Order: ir.Monotonic, Scope: ir.ScopeDevice}
	if c.name == "interlocked.or" {
		op = ir.RMWOr
	}
	if x.Info(x.TypeOf(c.args[0])).Space == target.Local {
		access.Scope = ir.ScopeWorkgroup
	}
	return x.AtomicRMW(access, op, c.args[0], c.args[1])
}

// updateCounter returns the lower of the counter's values before and after: the index of the element that is added or taken.
func (x lowerer) updateCounter(c call) ir.Value {
	handle, pointer := x.TypeOf(c.args[0]), x.PointerType(target.StorageBuffer)
	counter := x.Call(x.Intrinsic("spv.resource.getbasepointer", x.FuncType(pointer, handle), pointer, handle), c.args[0])
	var step ir.Value
	if n, ok := x.Sint(c.args[1]); ok { // a constant i8 would need the device to have bytes
		step = x.Int(ir.I32, n)
	} else {
		step = x.SExtOrTrunc(c.args[1], ir.I32)
	}
	old := x.AtomicRMW(ir.Access{Order: ir.Monotonic, Scope: ir.ScopeDevice}, ir.RMWAdd, counter, step)
	return x.Add(old, x.CallIntrinsic("smin", ir.I32, step, x.i32(0)))
}
