package interp

import (
	"math/big"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// roundingSuffix returns the mode that ends a name, such as _rtz.
func roundingSuffix(name string, otherwise big.RoundingMode) big.RoundingMode {
	switch _, suffix, _ := strings.Cut(name, "_rt"); suffix {
	case "e":
		return big.ToNearestEven
	case "z":
		return big.ToZero
	case "p":
		return big.ToPositiveInf
	case "n":
		return big.ToNegativeInf
	}
	return otherwise
}

// conversion decodes convert_<type>[_sat][_<rounding>].
func (d *decoder) conversion(c *builtinCall) action {
	to, ok := strings.CutPrefix(c.Name, "convert_")
	if !ok {
		return nil
	}
	x, toSigned := c.need(1)[0], !strings.HasPrefix(to, "u")
	switch {
	case c.dst.isFloat() && x.isFloat():
		return floatToFloat(c.dst, x, roundingSuffix(to, big.ToNearestEven))
	case c.dst.isFloat():
		return intToFloat(c.dst, x, c.signed(), roundingSuffix(to, big.ToNearestEven))
	case x.isFloat():
		return floatToInt(c.dst, x, toSigned, roundToIntegral(roundingSuffix(to, big.ToZero)))
	case strings.Contains(to, "_sat"):
		low, high := intRange(c.dst.bits, toSigned)
		return mapInts(intOp{signed: c.signed(), exact: func(x, _, _ *big.Int, _ uint) *big.Int { return clampBig(x, low, high) }}, c.dst, x)
	}
	return resize(c.dst, x, c.signed())
}

// vectorAccess decodes the vload and vstore functions.
func (d *decoder) vectorAccess(c *builtinCall) action {
	isLoad := strings.HasPrefix(c.Name, "vload")
	if !isLoad && !strings.HasPrefix(c.Name, "vstore") {
		return nil
	}
	value, args := c.dst, c.need(3-int(bit(isLoad)))
	if !isLoad {
		value, args = args[0], args[1:]
	}
	require(value.bits > 0)
	inMemory, convert := value, action(nothing)
	if strings.Contains(c.Name, "_half") {
		if inMemory = d.temp(d.module.Like(value.typ, ir.Half)); isLoad {
			convert = floatToFloat(value, inMemory, big.ToNearestEven)
		} else {
			convert = floatToFloat(inMemory, value, roundingSuffix(c.Name, big.ToNearestEven))
		}
	}
	laneSize := d.module.SizeOf(inMemory.scalar)
	stride := uint64(value.lanes) * laneSize
	if value.lanes == 3 && strings.Contains(c.Name, "a_half") {
		stride = 4 * laneSize
	}
	address, alignMask := d.temp(args[1].typ), d.alignMask(0, inMemory.scalar)
	locate := func(_ *thread, r []uint64) { address.set(r, 0, r[args[1].at]+r[args[0].at]*stride) }
	if isLoad {
		return sequence(locate, d.load(inMemory, address, alignMask), convert)
	}
	return sequence(locate, convert, d.store(inMemory, address, alignMask))
}

// atomic decodes the atomic functions of OpenCL C 1 and 2. Their orders and scopes make no difference here.
func (d *decoder) atomic(c *builtinCall) action {
	name, ok := strings.CutPrefix(c.Name, "atomic_")
	if !ok {
		if name, ok = strings.CutPrefix(c.Name, "atom_"); !ok {
			return nil
		}
	}
	pointer, arg := c.args[0], func(i int) operand {
		require(i < len(c.args))
		return c.args[i]
	}
	modify := func(op ir.RMWOp, old, x operand) action {
		return d.readModifyWrite(op, old, pointer, x, d.alignMask(0, x.typ))
	}
	switch name = strings.TrimSuffix(strings.TrimPrefix(name, "fetch_"), "_explicit"); name {
	case "load":
		return d.load(c.dst, pointer, d.alignMask(0, c.dst.typ))
	case "store", "init":
		return d.store(arg(1), pointer, d.alignMask(0, arg(1).typ))
	case "inc":
		return modify(ir.RMWAdd, c.dst, d.number(c.dst.typ, 1))
	case "dec":
		return modify(ir.RMWSub, c.dst, d.number(c.dst.typ, 1))
	case "exchange":
		name = "xchg"
	case "cmpxchg":
		return d.compareExchange(c.dst, d.temp(ir.I1), pointer, arg(1), arg(2), d.alignMask(0, c.dst.typ))
	case "compare_exchange_strong", "compare_exchange_weak":
		t := arg(2).typ
		old, expected := d.temp(t), d.temp(t)
		report := d.store(old, arg(1), 0)
		return sequence(d.load(expected, arg(1), 0), d.compareExchange(old, c.dst, pointer, expected, arg(2), d.alignMask(0, t)),
			func(t *thread, r []uint64) {
				if r[c.dst.at] == 0 {
					report(t, r)
				}
			})
	case "flag_clear":
		return d.store(d.number(ir.I32, 0), pointer, 0)
	case "flag_test_and_set":
		old := d.temp(ir.I32)
		return sequence(modify(ir.RMWXchg, old, d.number(ir.I32, 1)), compareInts(ir.IntNE, c.dst, old, d.number(ir.I32, 0)))
	}
	switch {
	case c.dst.isFloat() && name != "xchg":
		name = "f" + name
	case !c.signed() && (name == "min" || name == "max"):
		name = "u" + name
	}
	for op := range ir.NumRMWOps {
		if op.String() == name {
			return modify(op, c.dst, arg(1))
		}
	}
	return nil
}
