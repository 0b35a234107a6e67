package llcspirv_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/gpu"
	"github.com/llc-spirv/llcspirv/ir"
)

// A blunderer calls the methods of a builder with arguments that are right only by chance.
type blunderer struct {
	*rand.Rand
	values []ir.Value
	types  []ir.Type
	funcs  []*ir.Function
}

func pick[T any](r *rand.Rand, list ...T) T { return list[r.IntN(len(list))] }

func (x *blunderer) argument(t reflect.Type) reflect.Value {
	switch t {
	case reflect.TypeFor[ir.Value]():
		return reflect.ValueOf(pick(x.Rand, x.values...))
	case reflect.TypeFor[ir.Type]():
		return reflect.ValueOf(pick(x.Rand, x.types...))
	case reflect.TypeFor[*ir.Function]():
		return reflect.ValueOf(pick(x.Rand, x.funcs...))
	}
	v := reflect.New(t).Elem()
	switch {
	case v.CanInt():
		v.SetInt(pick[int64](x.Rand, -1, 0, 1, 2, 3, 99))
	case v.CanUint():
		v.SetUint(x.Uint64N(pick[uint64](x.Rand, 4, 64)))
	case t.Kind() == reflect.String:
		v.SetString(pick(x.Rand, "", "sqrt", "max", "get_global_id"))
	case t.Kind() == reflect.Slice:
		for range x.IntN(4) {
			v = reflect.Append(v, x.argument(t.Elem()))
		}
	case t.Kind() == reflect.Struct:
		for i := range t.NumField() {
			if v.Field(i).CanSet() {
				v.Field(i).Set(x.argument(t.Field(i).Type))
			}
		}
	case t.Kind() == reflect.Func:
		return reflect.MakeFunc(t, func([]reflect.Value) (results []reflect.Value) {
			for i := range t.NumOut() {
				results = append(results, x.argument(t.Out(i)))
			}
			return results
		})
	}
	return v
}

func (x *blunderer) call(method reflect.Value) {
	t := method.Type()
	args := make([]reflect.Value, t.NumIn())
	for i := range args {
		args[i] = x.argument(t.In(i))
	}
	call := method.Call
	if t.IsVariadic() {
		call = method.CallSlice
	}
	for _, result := range call(args) {
		switch made := result.Interface().(type) {
		case ir.Value:
			x.values = append(x.values, made, made, made)
		case ir.Type:
			x.types = append(x.types, made, made, made)
		case *ir.Function:
			x.funcs = append(x.funcs, made)
		}
	}
}

// buildingMethods lists a builder's own methods and the module's constructors, without those that are for passes.
func buildingMethods() []string {
	names := []string{
		"Int", "Float", "Zero", "Poison", "FromBits", "Aggregate", "Splat", "NewExpr", "NewFunction", "NewVariable",
		"VectorType", "ArrayType", "StructType", "FuncType", "PointerType", "IntType",
	}
	for method := range reflect.TypeFor[*gpu.Builder]().Methods() {
		_, ofModule := reflect.TypeFor[*ir.Module]().MethodByName(method.Name)
		if !ofModule && !slices.Contains([]string{"Rewrite", "Become", "Materialize", "Compose", "Fail"}, method.Name) {
			names = append(names, method.Name)
		}
	}
	return names
}

func TestAnyMistakeInBuildingIsAnError(t *testing.T) {
	random, methods, compiled := rand.New(rand.NewPCG(1, 2)), buildingMethods(), 0
	const trials = 20_000
	for trial := range trials {
		m, err := gpu.NewModule(pick(random, gpu.OpenCL, gpu.Vulkan))
		require.NoError(t, err)
		k, args := m.Kernel("k", [3]uint32{1, 1, 1}, gpu.Buffer("p", ir.I32), gpu.Scalar("n", ir.I32), gpu.Scalar("x", ir.Float),
			gpu.Texture("in"), gpu.Image("out"), gpu.Sampler("how"))
		vector, pair := m.VectorType(2, ir.Float), m.StructType(ir.I32, ir.Float)
		x := blunderer{
			Rand:   random,
			values: append(args, 0, 999, ir.ConstAt(999), ir.Block(1).Value(), m.Bool(true), m.Int(ir.I32, 1), m.Zero(vector), m.Zero(pair)),
			types:  []ir.Type{0, 60, 999, ir.Void, ir.I1, ir.I32, ir.Float, vector, pair},
			funcs:  []*ir.Function{nil, ir.NewModule().NewFunction("foreign", 0)},
		}
		var called []string
		for range 1 + random.IntN(4) {
			called = append(called, pick(random, methods...))
			x.call(reflect.ValueOf(k).MethodByName(called[len(called)-1]))
		}
		k.RetVoid()
		if _, err := llcspirv.CompileModule(t.Context(), m.Module, llcspirv.Options{OptLevel: trial % 2, VerifyEach: true}); err != nil {
			require.ErrorAs(t, err, new(llcspirv.Errors))
			require.NotContains(t, err.Error(), "internal fault", "trial %d: %v", trial, called)
		} else {
			compiled++
		}
	}
	assert.InDelta(t, trials/4, compiled, trials/5, "some of these programs are right, and most are not")
}

// longKernel has about ten instructions for each step.
func longKernel(b *testing.B, triple string, steps int) *gpu.Module {
	m, err := gpu.NewModule(triple)
	require.NoError(b, err)
	k, args := m.Kernel("k", [3]uint32{64, 1, 1}, gpu.Buffer("p", ir.Float))
	address := k.GetElementPtr(ir.Float, args[0], k.GlobalID(0))
	x := k.Load(ir.Float, address)
	for i := range steps {
		x = k.IfElse(k.FCmp(ir.FloatOLT, x, k.Float(ir.Float, float64(i))),
			func() ir.Value { return k.FAdd(k.FMul(x, x), x) },
			func() ir.Value { return k.FSub(k.Math(gpu.Sqrt, x), k.FNeg(x)) })
	}
	k.Store(x, address)
	k.RetVoid()
	return m
}

func eachKernel(b *testing.B, run func(b *testing.B, triple string, steps int)) {
	for _, triple := range []string{gpu.OpenCL, gpu.Vulkan} {
		for _, steps := range []int{10, 10_000} {
			b.Run(fmt.Sprintf("%s/%d", triple, 10*steps), func(b *testing.B) {
				b.ReportAllocs()
				run(b, triple, steps)
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*10*steps), "ns/inst")
			})
		}
	}
}

func BenchmarkBuild(b *testing.B) {
	eachKernel(b, func(b *testing.B, triple string, steps int) {
		for b.Loop() {
			longKernel(b, triple, steps)
		}
	})
}

func BenchmarkCompileModule(b *testing.B) {
	eachKernel(b, func(b *testing.B, triple string, steps int) {
		m := longKernel(b, triple, steps)
		for b.Loop() {
			_, err := llcspirv.CompileModule(b.Context(), m.Module, llcspirv.Options{})
			require.NoError(b, err)
		}
	})
}
