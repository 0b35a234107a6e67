package expand

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv/interp"
	"github.com/llc-spirv/llcspirv/ir"
)

// exactly has room for any sum of products of doubles.
func exactly(mode big.RoundingMode) *big.Float { return new(big.Float).SetPrec(5000).SetMode(mode) }

// roundTo returns the bits of the finite x as a float of type t.
func roundTo(t ir.Type, x *big.Float, mode big.RoundingMode) uint64 {
	exponent, fraction := ir.FloatFormat(t)
	bias := 1<<(exponent-1) - 1
	// Adding a power of two far above x makes math/big round it to a multiple of the unit in the last place.
	unit := max(x.MantExp(nil)-1, 1-bias) - fraction
	sign := either(x.Signbit(), -1.0, 1)
	offset := new(big.Float).SetMantExp(big.NewFloat(sign), unit+99)
	sum := new(big.Float).SetPrec(100).SetMode(mode).Add(x, offset)
	value, _ := exactly(mode).Sub(sum, offset).Float64()
	bits := ir.FloatBits(t, math.Copysign(value, sign))
	if math.IsInf(ir.FloatValue(t, bits), 0) && (mode == big.ToZero || mode == either(x.Signbit(), big.ToPositiveInf, big.ToNegativeInf)) {
		bits--
	}
	return bits
}

func TestRoundingModes(t *testing.T) {
	modes := map[string]big.RoundingMode{
		"tonearest": big.ToNearestEven, "tonearestaway": big.ToNearestAway, "towardzero": big.ToZero,
		"upward": big.ToPositiveInf, "downward": big.ToNegativeInf,
	}
	type floats = []*big.Float
	same := func(z *big.Float, x floats) *big.Float { return x[0] }
	type testCase struct {
		name, result string
		operands     []string
		exact        func(z *big.Float, x floats) *big.Float // nil where the result is not finite
	}
	arithmetic := func(t string) []testCase {
		return []testCase{
			{"fadd", t, []string{t, t}, func(z *big.Float, x floats) *big.Float { return z.Add(x[0], x[1]) }},
			{"fsub", t, []string{t, t}, func(z *big.Float, x floats) *big.Float { return z.Sub(x[0], x[1]) }},
			{"fmul", t, []string{t, t}, func(z *big.Float, x floats) *big.Float { return z.Mul(x[0], x[1]) }},
			{"fdiv", t, []string{t, t}, func(z *big.Float, x floats) *big.Float {
				if x[1].Sign() == 0 {
					return nil
				}
				return z.Quo(x[0], x[1])
			}},
			{"sqrt", t, []string{t}, func(z *big.Float, x floats) *big.Float {
				if x[0].Sign() < 0 {
					return nil
				}
				return z.Set(new(big.Float).SetPrec(200).Set(new(big.Float).SetPrec(300).Sqrt(x[0])))
			}},
			{"fma", t, []string{t, t, t}, func(z *big.Float, x floats) *big.Float {
				if x[2].Sign() == 0 { // math/big gives the sum of two zeros the same sign in every mode
					return nil
				}
				return z.Add(z.Mul(x[0], x[1]), x[2])
			}},
		}
	}
	for _, c := range slices.Concat(arithmetic("half"), arithmetic("float"), arithmetic("double"), []testCase{
		{"fptrunc", "float", []string{"double"}, same},
		{"fptrunc", "half", []string{"float"}, same},
		{"sitofp", "float", []string{"i64"}, same},
		{"sitofp", "half", []string{"i32"}, same},
		{"sitofp", "double", []string{"i32"}, same},
		{"uitofp", "float", []string{"i32"}, same},
		{"uitofp", "double", []string{"i64"}, same},
		{"uitofp", "half", []string{"i16"}, same},
	}) {
		for name, mode := range modes {
			operands := append(c.operands, `=metadata !"round.`+name+`"`, `=metadata !"fpexcept.strict"`)
			text := wrapper(c.result, "experimental.constrained."+c.name, operands...)
			m := parse(t, text)
			signature, vm, s := m.Function("f").Signature(), expanded(t, text, openCL), newSampler(m)
			for range 600 {
				args := s.arguments(m.Function("f"))
				x := finiteValues(m, signature.Fields, args, c.name == "sitofp")
				if x == nil || len(x) == 2 && x[0].Sign() == 0 && x[1].Sign() == 0 {
					continue
				}
				if want := c.exact(exactly(mode), x); want != nil {
					got, err := vm.Call("f", args...)
					require.NoError(t, err)
					require.Equal(t, interp.Value{roundTo(signature.Elem, want, mode)}, got, "%s %s of %v to %s", c.name, name, x, c.result)
				}
			}
		}
	}
}

// The interpreter also knows the results that are zero, infinite or NaN.
func TestRoundingModesOfSpecialValues(t *testing.T) {
	for _, mode := range []string{"tonearestaway", "towardzero", "upward", "downward"} {
		for name, arity := range map[string]int{"sqrt": 1, "fadd": 2, "fsub": 2, "fmul": 2, "fdiv": 2, "fma": 3} {
			for _, typ := range []string{"float", "double", "<3 x double>"} {
				operands := append(slices.Repeat([]string{typ}, arity), `=metadata !"round.`+mode+`"`, `=metadata !"fpexcept.strict"`)
				requireKeepsMeaning(t, typ, "experimental.constrained."+name, operands...)
			}
		}
	}
}

// finiteValues returns nil if one of the arguments is not finite.
func finiteValues(m *ir.Module, types []ir.Type, args []interp.Arg, signed bool) (values []*big.Float) {
	for i, t := range types {
		bits, x := args[i].(interp.Value)[0], new(big.Float)
		switch n, _ := m.Sint(m.FromBits(t, bits)); {
		case signed:
			x.SetInt64(n)
		case m.Kind(t) == ir.IntKind:
			x.SetUint64(bits)
		case math.Abs(ir.FloatValue(t, bits)) <= math.MaxFloat64:
			x.SetFloat64(ir.FloatValue(t, bits))
		default:
			return nil
		}
		values = append(values, x)
	}
	return values
}
