package llcspirv_test

import (
	"fmt"
	"math"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/gpu"
	"github.com/llc-spirv/llcspirv/ir"
)

func reflectText(t *testing.T, source, version string) *llcspirv.Reflection {
	result, err := llcspirv.Compile("in.ll", []byte(source), llcspirv.Options{Triple: "spirv-unknown-vulkan" + version})
	require.NoError(t, err)
	return result.Reflect()
}

// descriptors gives each binding as "set.binding kind×count users".
func descriptors(r *llcspirv.Reflection) (list []string) {
	for _, b := range r.Bindings {
		list = append(list, fmt.Sprintf("%d.%d %s×%d %v", b.Set, b.Binding, b.Kind, b.Count, b.UsedBy))
	}
	return list
}

func TestReflectGraphics(t *testing.T) {
	source, err := os.ReadFile("tests/shaders/triangle.ll")
	require.NoError(t, err)
	for _, version := range []string{"1.1", "1.3"} { // only from SPIR-V 1.4 on does an entry point list its resources
		r := reflectText(t, string(source), version)
		floats := func(name string, n uint32) llcspirv.Port {
			return llcspirv.Port{Name: name, Kind: llcspirv.Float, Size: 4, Components: n}
		}
		tag := func(name string) llcspirv.Port {
			return llcspirv.Port{Name: name, Location: 1, Kind: llcspirv.Int, Size: 4, Components: 1}
		}
		assert.Equal(t, []llcspirv.EntryPoint{
			{Name: "vertex", Stage: llcspirv.VertexStage, Inputs: []llcspirv.Port{floats("corner", 2)}, Outputs: []llcspirv.Port{floats("uvOut", 2), tag("tagOut")}},
			{Name: "fragment", Stage: llcspirv.FragmentStage, Inputs: []llcspirv.Port{floats("uvIn", 2), tag("tagIn")}, Outputs: []llcspirv.Port{floats("colour", 4)}},
		}, r.EntryPoints)
		assert.Equal(t, []string{"0.0 SampledImage×1 [fragment]", "0.1 Sampler×1 [fragment]"}, descriptors(r))
		assert.Equal(t, []llcspirv.PushConstant{{Name: "hiddenRow", Size: 4, UsedBy: []string{"fragment"}}}, r.PushConstants)
	}
}

func TestReflectEachKindOfBuffer(t *testing.T) {
	source, err := os.ReadFile("tests/shaders/resources.ll")
	require.NoError(t, err)
	assert.Equal(t, []string{
		"0.0 StorageBuffer×1 [main]", "0.1 UniformBuffer×1 [main]", "0.2 StorageBuffer×2 [main]", "0.3 StorageTexelBuffer×1 [main]", "0.4 StorageImage×1 [main]",
	}, descriptors(reflectText(t, string(source), "1.3")))
}

func TestReflectSharedAndUnboundedBindings(t *testing.T) {
	const buffer, texels = `target("spirv.VulkanBuffer", [0 x %s], 12, 1)`, `target("spirv.Image", float, 5, 2, 0, 0, 1, 0)`
	source := ""
	for i, s := range []struct {
		handle, elem string
		set, count   int
	}{{fmt.Sprintf(buffer, "i32"), "i32", 2, 3}, {fmt.Sprintf(buffer, "float"), "float", 2, -1}, {texels, "float", 1, 1}} {
		source += fmt.Sprintf(`define void @s%d() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %%handle = call %s @llvm.spv.resource.handlefrombinding.p%[1]d(i32 %[3]d, i32 5, i32 %d, i32 0, ptr null)
  %%p = call ptr addrspace(11) @llvm.spv.resource.getpointer.p%[1]d(%[2]s %%handle, i32 0)
  %%x = load volatile %[5]s, ptr addrspace(11) %%p
  ret void
}
`, i, s.handle, s.set, s.count, s.elem)
	}
	assert.Equal(t, []string{"1.5 UniformTexelBuffer×1 [s2]", "2.5 StorageBuffer×0 [s0 s1]"}, descriptors(reflectText(t, source, "1.3")))
}

func TestReflectConstants(t *testing.T) {
	m, err := gpu.NewModule(gpu.Vulkan)
	require.NoError(t, err)
	k, args := m.Kernel("k", [3]uint32{8, 4, 2}, gpu.Buffer("out", ir.Double), gpu.Scalar("x", ir.Double), gpu.Scalar("n", ir.I16))
	chosen := k.Select(k.Named("exact", k.SpecConstant(9, k.Bool(true))), args[1], k.Named("guess", k.SpecConstant(2, k.Float(ir.Double, 1.5))))
	k.Store(chosen, k.GetElementPtr(ir.Double, args[0], k.Add(args[2], k.Named("step", k.SpecConstant(4, k.Int(ir.I16, -2))))))
	k.RetVoid()
	result, err := llcspirv.CompileModule(t.Context(), m.Module, llcspirv.Options{})
	require.NoError(t, err)
	r := result.Reflect()
	assert.Equal(t, []llcspirv.EntryPoint{{Name: "k", Stage: llcspirv.ComputeStage, WorkgroupSize: [3]uint32{8, 4, 2}}}, r.EntryPoints)
	assert.Equal(t, []llcspirv.PushConstant{{Name: "k.scalars", Size: 12, UsedBy: []string{"k"}}}, r.PushConstants)
	assert.Equal(t, []llcspirv.SpecConstant{
		{Name: "guess", ID: 2, Kind: llcspirv.Float, Size: 8, Default: math.Float64bits(1.5)},
		{Name: "step", ID: 4, Kind: llcspirv.Int, Size: 2, Default: 0xfffe},
		{Name: "exact", ID: 9, Kind: llcspirv.Bool, Size: 4, Default: 1},
	}, r.SpecConstants)
	assert.Subset(t, r.Capabilities, []string{"Float64", "StoragePushConstant16"})
}

func TestReflectSubgroupSizes(t *testing.T) {
	r := reflectText(t, `
define void @exact() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" "hlsl.wavesize"="32,0,0" { ret void }
define void @range() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" "hlsl.wavesize"="8,64,16" { ret void }
define void @any() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" { ret void }`, "1.3")
	for i, want := range [][2]uint32{{32, 32}, {8, 64}, {}} {
		assert.Equal(t, want, r.EntryPoints[i].SubgroupSizes)
	}
}
