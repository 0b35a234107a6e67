package gpu_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/gpu"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/ir/asm"
)

var one = [3]uint32{1, 1, 1}

func newModule(t *testing.T, triple string) *gpu.Module {
	m, err := gpu.NewModule(triple)
	require.NoError(t, err)
	return m
}

func TestSizesAreTheTargets(t *testing.T) {
	for triple, pointer := range map[string]uint64{"spirv32": 4, gpu.OpenCL: 8} {
		m := newModule(t, triple)
		assert.Equal(t, pointer, m.SizeOf(m.PointerType(1)))
		assert.Equal(t, pointer, m.SizeOf(m.SizeType()))
		assert.EqualValues(t, 16, m.SizeOf(m.StructType(ir.I8, ir.I64)))
	}
	_, err := gpu.NewModule("x86_64-linux-gnu")
	assert.ErrorContains(t, err, "not a SPIR-V target")
}

func TestMistakesAreNamed(t *testing.T) {
	for _, test := range []struct {
		triple, want string
		build        func(k *gpu.Builder, x ir.Value)
	}{
		{gpu.OpenCL, "error: in @k: before instruction 1: there is no dimension 3", func(k *gpu.Builder, _ ir.Value) { k.GlobalID(3) }},
		{gpu.OpenCL, "pow takes 2 arguments, not 1", func(k *gpu.Builder, x ir.Value) { k.Math(gpu.Pow, x) }},
		{gpu.OpenCL, "smin does not work on float", func(k *gpu.Builder, x ir.Value) { k.Math(gpu.SMin, x, x) }},
		{gpu.Vulkan, "cross does not work on float", func(k *gpu.Builder, x ir.Value) { k.Math(gpu.Cross, x, x) }},
		{gpu.Vulkan, "argument 2 of pow has type i1, but must have type float", func(k *gpu.Builder, x ir.Value) { k.Math(gpu.Pow, x, k.Bool(true)) }},
		{gpu.Vulkan, "argument 1 of ReadTexel has type float", func(k *gpu.Builder, x ir.Value) { k.ReadTexel(x, x) }},
		{gpu.Vulkan, `OpenCL's built-in "erf" cannot be called`, func(k *gpu.Builder, x ir.Value) { k.OpenCL("erf", ir.Float, x) }},
		{gpu.OpenCL, `no function "abs" of the type i32 (i24)`, func(k *gpu.Builder, _ ir.Value) { k.OpenCL("abs", ir.I32, k.Zero(k.IntType(24))) }},
		{gpu.OpenCL, "an input or output is for Vulkan", func(k *gpu.Builder, x ir.Value) { k.Output("colour", 0, x) }},
		{gpu.Vulkan, "a compute shader has only built-in inputs", func(k *gpu.Builder, x ir.Value) { k.Output("colour", 0, x) }},
		{gpu.Vulkan, "must be a constant number or bool", func(k *gpu.Builder, x ir.Value) { k.SpecConstant(0, x) }},
	} {
		m := newModule(t, test.triple)
		k, args := m.Kernel("k", one, gpu.Scalar("x", ir.Float))
		test.build(k, args[0])
		k.RetVoid()
		_, err := llcspirv.CompileModule(t.Context(), m.Module, llcspirv.Options{})
		assert.ErrorContains(t, err, test.want)
	}
}

func TestBadEntryPoints(t *testing.T) {
	for _, triple := range []string{gpu.OpenCL, gpu.Vulkan} {
		for _, p := range []gpu.Param{
			gpu.Scalar("p", 0), gpu.Scalar("p", 999), gpu.Scalar("p", ir.I1), gpu.Scalar("p", ir.I32).At(0, 0), gpu.Buffer("p", ir.Void), gpu.Uniform("p", 999),
		} {
			m := newModule(t, triple)
			k, _ := m.Kernel("k", one, p)
			k.RetVoid()
			assert.ErrorContains(t, m.Verify(), `"p" must`)
		}
		m := newModule(t, triple)
		m.Kernel("k", [3]uint32{64})
		assert.ErrorContains(t, m.Verify(), "a work-group of [64 0 0] is empty")
	}
	m := newModule(t, gpu.OpenCL)
	m.Vertex("v")
	assert.ErrorContains(t, m.Verify(), "a graphics shader is for Vulkan")

	m = newModule(t, gpu.Vulkan)
	m.Kernel("k", one, gpu.Buffer("a", ir.I32).At(0, 1), gpu.Texture("b").At(0, 0), gpu.Sampler("c"))
	assert.ErrorContains(t, m.Verify(), `"a" and "c" are both at binding 1 of set 0`)
}

func TestPrintedModuleCompilesTheSame(t *testing.T) {
	for _, triple := range []string{gpu.OpenCL, gpu.Vulkan} {
		m := newModule(t, triple)
		for _, name := range []string{"first", "second"} {
			k, args := m.Kernel(name, one, gpu.Buffer("p", ir.Float), gpu.Scalar("x", ir.Float))
			tile := k.Shared("tile", ir.Float)
			k.Store(k.Math(gpu.InverseSqrt, args[1]), tile)
			k.Barrier()
			k.Store(k.Load(ir.Float, tile), args[0])
			k.RetVoid()
		}
		built, err := llcspirv.CompileModule(t.Context(), m.Module, llcspirv.Options{Strip: true})
		require.NoError(t, err)
		read, err := llcspirv.Compile("printed.ll", asm.Print(m.Module), llcspirv.Options{Strip: true})
		require.NoError(t, err)
		assert.Equal(t, built, read)
	}
}
