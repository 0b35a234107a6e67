package library

import (
	"math"
	"math/bits"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv/gpu"
	"github.com/llc-spirv/llcspirv/internal/testenv"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/tests/internal/driver"
	"github.com/llc-spirv/llcspirv/tests/internal/opencl"
	"github.com/llc-spirv/llcspirv/tests/internal/vulkan"
)

func element(k *gpu.Builder, t ir.Type, base ir.Value, i int) ir.Value {
	return k.GetElementPtr(t, base, k.Int(ir.I32, int64(i)))
}

func floats(m *gpu.Module, lanes ...float64) ir.Value {
	var members []ir.Value
	for _, x := range lanes {
		members = append(members, m.Float(ir.Float, x))
	}
	return m.Aggregate(m.VectorType(len(lanes), ir.Float), members...)
}

// reduction has each group add up its samples in shared memory. The sums, scaled, meet in one atomic.
func reduction(m *gpu.Module) {
	scaled := m.Define("scaled", ir.I32, ir.I32, ir.I32)
	scaled.Ret(scaled.Mul(scaled.Param(0), scaled.Param(1)))

	k, args := m.Kernel("reduce", [3]uint32{8, 1, 1}, gpu.Buffer("out", ir.I32), gpu.Scalar("scale", ir.I32), gpu.ReadOnlyBuffer("samples", ir.I32))
	word := func(v ir.Value) ir.Value { return k.ZExtOrTrunc(v, ir.I32) }
	tile, id, zero := k.Shared("tile", k.ArrayType(8, ir.I32)), word(k.LocalID(0)), k.Zero(ir.I32)
	k.Store(k.Load(ir.I32, k.GetElementPtr(ir.I32, args[2], k.GlobalID(0))), k.GetElementPtr(ir.I32, tile, id))
	k.Barrier()
	k.If(k.ICmp(ir.IntEQ, id, zero), func() {
		sum := k.For(zero, word(k.GroupSize(0)), []ir.Value{zero}, func(i ir.Value, sum []ir.Value) []ir.Value {
			return []ir.Value{k.Add(sum[0], k.Load(ir.I32, k.GetElementPtr(ir.I32, tile, i)))}
		})
		k.Atomic(ir.RMWAdd, args[0], k.Call(scaled.Func, sum[0], args[1]))
		k.Atomic(ir.RMWUMax, element(k, ir.I32, args[0], 1), word(k.GroupID(0)))
		old := k.CompareExchange(element(k, ir.I32, args[0], 2), zero, word(k.NumGroups(0)))
		k.Atomic(ir.RMWAdd, element(k, ir.I32, args[0], 3), k.Add(old, k.SpecConstant(7, k.Int(ir.I32, 100))))
	})
	k.RetVoid()
}

// layout reads a vector of three, a struct and a uniform, each where OpenCL C would have it.
func layout(m *gpu.Module) {
	triple := m.VectorType(3, ir.Float)
	record := m.StructType(ir.Float, triple, ir.Float, m.ArrayType(2, triple))
	k, args := m.Kernel("layout", [3]uint32{1, 1, 1},
		gpu.Buffer("out", ir.Float), gpu.ReadOnlyBuffer("triples", triple), gpu.ReadOnlyBuffer("records", record), gpu.Uniform("settings", record))
	one := k.Add(k.ZExtOrTrunc(k.GlobalID(0), ir.I32), k.Int(ir.I32, 1))
	field := func(base, i ir.Value, n int64, more ...ir.Value) ir.Value {
		return k.GetElementPtr(record, base, append([]ir.Value{i, k.Int(ir.I32, n)}, more...)...)
	}
	for i, v := range []ir.Value{
		k.ExtractElement(k.Load(triple, k.GetElementPtr(triple, args[1], one)), one),
		k.Load(ir.Float, field(args[2], one, 2)),
		k.ExtractElement(k.Load(triple, field(args[2], one, 3, one)), one),
		k.Load(ir.Float, field(args[3], k.Zero(ir.I32), 2)),
		k.Float(ir.Float, float64(m.SizeOf(record))),
	} {
		k.Store(v, element(k, ir.Float, args[0], i))
	}
	k.RetVoid()
}

// mirror takes from each texel of a texture the one at the other end.
func mirror(m *gpu.Module) {
	k, args := m.Kernel("mirror", [3]uint32{1, 1, 1}, gpu.Image("out"), gpu.Texture("in"), gpu.Sampler("how"))
	at := k.InsertElement(k.Zero(k.VectorType(2, ir.I32)), k.ZExtOrTrunc(k.GlobalID(0), ir.I32), k.Zero(ir.I32))
	opposite := k.FSub(floats(m, 0.75, 0.5), k.FMul(k.Cast(ir.OpSIToFP, at, k.VectorType(2, ir.Float)), floats(m, 0.5, 0)))
	k.WriteTexel(args[0], at, k.FSub(k.ReadTexel(args[1], at), k.Sample(args[1], args[2], opposite)))
	k.RetVoid()
}

func picture(kind vulkan.Kind, texels []float32) argument {
	return argument{
		openCL: opencl.Image(opencl.ImageLayout{Width: 2, Height: 1, Order: opencl.RGBA, Type: opencl.Float}, texels),
		vulkan: vulkan.Resource{Kind: kind, Format: vulkan.RGBA32Float, Width: 2, Height: 1, Data: driver.Bytes(texels)},
	}
}

func count[T int32 | float32](n int) []T {
	list := make([]T, n)
	for i := range list {
		list[i] = T(i)
	}
	return list
}

func TestOneProgramForBothTargets(t *testing.T) {
	onBoth(t, func(t *testing.T, triple string, run runner) {
		for _, level := range []int{0, 2} {
			got := run(t, build(t, triple, level, reduction), 3, buffer(make([]int32, 4)), scalar(int32(10)), buffer(count[int32](24)))
			assert.Equal(t, []int32{2760, 2, 3, 306}, driver.Values[int32](got))

			numbers := count[float32](40)
			got = run(t, build(t, triple, level, layout), 1, buffer(make([]float32, 5)), buffer(numbers), buffer(numbers),
				argument{openCL: opencl.Buffer(numbers), vulkan: vulkan.Uniform(0, numbers)})
			assert.Equal(t, []float32{5, 28, 37, 8, 80}, driver.Values[float32](got))

			got = run(t, build(t, triple, level, mirror), 2, picture(vulkan.StorageImage, make([]float32, 8)),
				picture(vulkan.SampledImage, []float32{1, 2, 3, 4, 10, 20, 30, 40}),
				argument{openCL: opencl.Sampler(opencl.SamplerMode{Normalized: true, Addressing: opencl.ClampToEdge})})
			assert.Equal(t, []float32{-9, -18, -27, -36, 9, 18, 27, 36}, driver.Values[float32](got))
		}
		t.Run("math", func(t *testing.T) { checkMath(t, triple, run) })
	})
}

// checkMath calls each function on vectors of three, whose lanes are all x, y or z, and looks at the first lane of the result.
func checkMath(t *testing.T, triple string, run runner) {
	const x, y, z = 0.5, -2.5, 0.25
	const i, j = -16, 5
	want := [...]float64{
		gpu.Sqrt: math.Sqrt(x), gpu.InverseSqrt: 1 / math.Sqrt(x), gpu.Sin: math.Sin(x), gpu.Cos: math.Cos(x), gpu.Tan: math.Tan(x),
		gpu.Asin: math.Asin(x), gpu.Acos: math.Acos(x), gpu.Atan: math.Atan(x), gpu.Atan2: math.Atan2(x, y),
		gpu.Sinh: math.Sinh(x), gpu.Cosh: math.Cosh(x), gpu.Tanh: math.Tanh(x), gpu.Exp: math.Exp(x), gpu.Exp2: math.Exp2(x),
		gpu.Log: math.Log(x), gpu.Log2: -1, gpu.Pow: math.Pow(x, y), gpu.FAbs: x, gpu.Floor: 0, gpu.Ceil: 1, gpu.Trunc: 0,
		gpu.Round: 1, gpu.RoundEven: 0, gpu.CopySign: -x, gpu.FMin: y, gpu.FMax: x, gpu.FMA: x*y + z, gpu.Mix: x + (y-x)*z,
		gpu.Dot: 3 * x * y, gpu.Length: math.Sqrt(3) * x, gpu.Distance: math.Sqrt(3) * (x - y), gpu.Normalize: 1 / math.Sqrt(3), gpu.Cross: 0,
		gpu.SMin: i, gpu.SMax: j, gpu.UMin: j, gpu.UMax: i, gpu.PopCount: 28, gpu.BitReverse: float64(float32(bits.Reverse32(1<<32 + i))),
	}
	require.Zero(t, gpu.MathFunc(len(want)).Arity(), "each function has a row")
	module := build(t, triple, 0, func(m *gpu.Module) {
		k, args := m.Kernel("math", [3]uint32{1, 1, 1}, gpu.Buffer("out", ir.Float),
			gpu.Scalar("x", ir.Float), gpu.Scalar("y", ir.Float), gpu.Scalar("z", ir.Float), gpu.Scalar("i", ir.I32), gpu.Scalar("j", ir.I32))
		var vectors []ir.Value
		for _, arg := range args[1:] {
			vectors = append(vectors, k.Compose(k.VectorType(3, k.TypeOf(arg)), []ir.Value{arg, arg, arg}))
		}
		for f := range gpu.MathFunc(len(want)) {
			operands := vectors
			if f >= gpu.SMin {
				operands = vectors[3:]
			}
			v := k.Math(f, operands[:f.Arity()]...)
			if k.Lanes(k.TypeOf(v)) > 0 {
				v = k.ExtractElement(v, k.Zero(ir.I32))
			}
			k.Store(k.Cast(ir.OpSIToFP, v, ir.Float), element(k, ir.Float, args[0], int(f)))
		}
		k.RetVoid()
	})
	got := run(t, module, 1, buffer(make([]float32, len(want))), scalar[float32](x), scalar[float32](y), scalar[float32](z), scalar[int32](i), scalar[int32](j))
	for f, value := range driver.Values[float32](got) {
		assert.InDelta(t, want[f], value, 1e-3, "function %d", f)
	}
}

func TestBuiltInsOfOpenCLByName(t *testing.T) {
	module := build(t, gpu.OpenCL, 0, func(m *gpu.Module) {
		k, args := m.Kernel("k", [3]uint32{}, gpu.Buffer("p", ir.I32))
		p, pair, minusOne := args[0], k.VectorType(2, ir.I32), k.Int(ir.I32, -1)
		loaded := k.OpenCL("vload2", pair, k.Zero(m.SizeType()), p)
		k.OpenCL("vstore2", ir.Void, k.OpenCL("max", pair, loaded, k.Int(pair, -1)), k.Int(m.SizeType(), 1), p)
		k.OpenCLUnsigned("atomic_max", ir.I32, p, minusOne)
		k.Store(k.OpenCLUnsigned("mul_hi", ir.I32, minusOne, k.Int(ir.I32, 4)), element(k, ir.I32, p, 1))
		k.RetVoid()
	})
	assert.NotContains(t, module.Reflect().Capabilities, "Linkage")
	program, err := opencl.Open(t).Build(module.Bytes())
	require.NoError(t, err)
	result, err := program.Run(opencl.Launch{Kernel: "k", Args: []opencl.Arg{opencl.Buffer([]int32{7, -9, 0, 0})}})
	require.NoError(t, err)
	assert.Equal(t, []int32{-1, 3, 7, -1}, driver.Values[int32](result.Args[0]))
}

func TestGraphics(t *testing.T) {
	module := build(t, gpu.Vulkan, 2, func(m *gpu.Module) {
		pair := m.VectorType(2, ir.Float)
		v, _ := m.Vertex("vertex")
		corner := v.Input("corner", 0, pair)
		v.BuiltInOutput(spirv.BuiltInPosition, v.ShuffleVector(corner, floats(m, 0, 1), 0, 1, 2, 3))
		v.Output("uv", 0, v.Math(gpu.FMA, corner, floats(m, 0.5, 0.5), floats(m, 0.5, 0.5)))
		v.RetVoid()

		f, args := m.Fragment("fragment", gpu.Texture("picture").At(1, 4), gpu.Sampler("how"), gpu.Scalar("firstRow", ir.Float))
		colour := f.Sample(args[0], args[1], f.Input("uv", 0, pair))
		row := f.ExtractElement(f.BuiltInInput(spirv.BuiltInFragCoord, m.VectorType(4, ir.Float)), f.Int(ir.I32, 1))
		f.If(f.FCmp(ir.FloatOLT, row, args[2]), f.Discard)
		f.Output("colour", 0, colour)
		f.RetVoid()
	}).Bytes()
	testenv.Validate(t, module, "--target-env", "vulkan1.3")
	texture := picture(vulkan.SampledImage, []float32{1, 0, 0, 1, 0, 1, 0, 1}).vulkan
	texture.Set, texture.Binding = 1, 4
	result, err := vulkan.Open(t).Draw(vulkan.Draw{
		Vertex: vulkan.Shader{Module: module, Entry: "vertex"}, Fragment: vulkan.Shader{Module: module, Entry: "fragment"},
		Attributes: []vulkan.Attribute{{Format: vulkan.RG32Float, Data: driver.Bytes([][2]float32{{-1, -1}, {3, -1}, {-1, 3}})}},
		Width:      2, Height: 2, PushConstants: driver.Bytes(float32(1)),
		Resources: []vulkan.Resource{texture, {Set: 1, Binding: 5, Kind: vulkan.Sampler}},
	})
	require.NoError(t, err)
	assert.Equal(t, [][4]float32{{}, {}, {1, 0, 0, 1}, {0, 1, 0, 1}}, result.Pixels)
}
