package expand

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/interp"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/ir/asm"
)

const (
	openCL = "spirv64-unknown-unknown"
	vulkan = "spirv-unknown-vulkan1.3-compute"
)

func newTarget(t testing.TB, triple string) *target.Target {
	tg, err := target.Parse(triple)
	require.NoError(t, err)
	return tg
}

func parse(t testing.TB, text string) *ir.Module {
	m, err := asm.Parse("in.ll", []byte(text), asm.Options{})
	require.NoError(t, err, text)
	if m.Layout().Text == "" {
		layout, err := ir.ParseDataLayout(newTarget(t, openCL).DataLayout())
		require.NoError(t, err)
		m.SetLayout(layout)
	}
	require.NoError(t, m.Verify(), text)
	return m
}

var passes = []func(*ir.Module, *target.Target) error{Prepare, Intrinsics, Atomics, Flow}

// expandAll runs the four passes, and verifies the module after each.
func expandAll(t testing.TB, m *ir.Module, tg *target.Target) error {
	for _, pass := range passes {
		if err := pass(m, tg); err != nil {
			return err
		}
		if err := m.Verify(); err != nil {
			require.NoError(t, err, "%s", asm.Print(m))
		}
	}
	return nil
}

func machine(t testing.TB, m *ir.Module) *interp.Machine {
	vm, err := interp.New(m, interp.Options{CheckAlignment: true})
	require.NoError(t, err)
	return vm
}

// expanded returns a machine for the expansion of text, in which only native intrinsics may be left.
func expanded(t testing.TB, text, triple string) *interp.Machine {
	m, tg := parse(t, text), newTarget(t, triple)
	require.NoError(t, expandAll(t, m, tg))
	for _, f := range m.Functions {
		if f.Intrinsic != "" {
			require.True(t, nativeFor(tg, f.Intrinsic).takesTypes(m, f.Signature()), "@%s is left", f.Name)
		}
	}
	return machine(t, m)
}

// wrapper returns a module whose @f returns a call of an intrinsic. An operand
// that starts with "=" is passed as written; any other is the type of a parameter.
func wrapper(result, name string, operands ...string) string {
	var params, args, types []string
	for i, operand := range operands {
		arg, isConstant := strings.CutPrefix(operand, "=")
		if isConstant {
			operand, _, _ = strings.Cut(arg, " ")
		} else {
			arg = fmt.Sprintf("%s %%a%d", operand, i)
			params = append(params, arg)
		}
		args, types = append(args, arg), append(types, operand)
	}
	return fmt.Sprintf("declare %[1]s @llvm.%[2]s(%[3]s)\ndefine %[1]s @f(%[4]s) {\n  %%r = call %[1]s @llvm.%[2]s(%[5]s)\n  ret %[1]s %%r\n}\n",
		result, name, strings.Join(types, ", "), strings.Join(params, ", "), strings.Join(args, ", "))
}

// A sampler makes values of any type, most of them near an edge.
type sampler struct {
	*rand.Rand
	m *ir.Module
}

func newSampler(m *ir.Module) sampler { return sampler{rand.New(rand.NewPCG(1, 2)), m} }

func (s sampler) value(t ir.Type) (v interp.Value) {
	switch info := s.m.Info(t); info.Kind {
	case ir.VectorKind:
		for range info.Len {
			v = append(v, s.value(info.Elem)...)
		}
	case ir.FloatKind:
		v = append(v, s.float(t))
	default:
		n := s.integer(int(info.Bits))
		for range (info.Bits + 63) / 64 {
			v = append(v, new(big.Int).And(n, new(big.Int).SetUint64(math.MaxUint64)).Uint64())
			n.Rsh(n, 64)
		}
	}
	return v
}

func (s sampler) integer(width int) *big.Int {
	n := new(big.Int)
	switch s.IntN(5) {
	case 0:
		n.SetBit(n, width-1, 1)
	case 1:
		n.SetBit(n, s.IntN(width), 1)
	case 2, 3:
		for i := range 1 + s.IntN(width) {
			n.SetBit(n, i, s.UintN(2))
		}
	}
	if n.Add(n, big.NewInt(s.Int64N(5)-2)); s.IntN(3) == 0 {
		n.Neg(n)
	}
	return n.Mod(n, new(big.Int).Lsh(big.NewInt(1), uint(width)))
}

// float returns no signaling NaN, for which LLVM allows several results.
func (s sampler) float(t ir.Type) uint64 {
	exponent, fraction := ir.FloatFormat(t)
	infinity := uint64(1<<exponent-1) << fraction
	magnitude := [...]uint64{
		0, infinity, infinity | 1<<(fraction-1), infinity - 1, 1, s.Uint64N(1 << fraction), s.Uint64N(infinity), s.Uint64N(infinity),
		ir.FloatBits(t, float64(s.IntN(12))/2), ir.FloatBits(t, float64(s.IntN(12))/2), ir.FloatBits(t, s.Float64()*300),
		min(ir.FloatBits(t, math.Ldexp(1, s.IntN(68)-2))+s.Uint64N(3)-1, infinity),
	}[s.IntN(12)]
	return s.Uint64N(2)<<(exponent+fraction) | magnitude
}

func (s sampler) arguments(f *ir.Function) (args []interp.Arg) {
	for _, t := range f.Signature().Fields {
		args = append(args, s.value(t))
	}
	return args
}

// canonical makes all NaNs in the value v of type t equal, and returns the words after it.
func canonical(m *ir.Module, t ir.Type, v interp.Value) (rest interp.Value) {
	info := m.Info(t)
	if info.Kind == ir.FloatKind && math.IsNaN(ir.FloatValue(t, v[0])) {
		v[0] = ir.FloatBits(t, math.NaN())
	}
	for i := range info.NumMembers() {
		v = canonical(m, info.Member(i), v)
	}
	if info.NumMembers() == 0 {
		v = v[(info.Bits+63)/64:]
	}
	return v
}

// requireSameResults checks that @f of the reference and of the expanded text agree on both targets.
func requireSameResults(t *testing.T, reference, text string) {
	t.Helper()
	m := parse(t, reference)
	f, before := m.Function("f"), machine(t, m)
	for _, triple := range []string{openCL, vulkan} {
		after, s := expanded(t, text, triple), newSampler(m)
		for range 150 {
			args := s.arguments(f)
			want, err := before.Call("f", args...)
			require.NoError(t, err, reference)
			got, err := after.Call("f", args...)
			require.NoError(t, err, text)
			canonical(m, f.Signature().Elem, want)
			canonical(m, f.Signature().Elem, got)
			require.Equal(t, want, got, "%s on %x for %s", text, args, triple)
		}
	}
}

func requireKeepsMeaning(t *testing.T, result, name string, operands ...string) {
	t.Helper()
	text := wrapper(result, name, operands...)
	requireSameResults(t, text, text)
}

// like returns the type t with another scalar.
func like(t, scalar string) string {
	if lanes, _, ok := strings.Cut(t, " x "); ok {
		return lanes + " x " + scalar + ">"
	}
	return scalar
}
