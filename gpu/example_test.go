package gpu_test

import (
	"context"
	"fmt"
	"log"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/gpu"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// saxpy builds y[i] = a × x[i] + y[i] for gpu.OpenCL or gpu.Vulkan.
func saxpy(ctx context.Context, triple string) (*llcspirv.Result, error) {
	m, err := gpu.NewModule(triple)
	if err != nil {
		return nil, err
	}
	k, args := m.Kernel("saxpy", [3]uint32{64, 1, 1},
		gpu.Scalar("a", ir.Float), gpu.ReadOnlyBuffer("x", ir.Float), gpu.Buffer("y", ir.Float))
	i := k.GlobalID(0)
	x, y := k.GetElementPtr(ir.Float, args[1], i), k.GetElementPtr(ir.Float, args[2], i)
	k.Store(k.Math(gpu.FMA, args[0], k.Load(ir.Float, x), k.Load(ir.Float, y)), y)
	k.RetVoid()
	return llcspirv.CompileModule(ctx, m.Module, llcspirv.Options{})
}

// One function builds a kernel for OpenCL and a compute shader for Vulkan.
func Example() {
	for _, triple := range []string{gpu.OpenCL, gpu.Vulkan} {
		result, err := saxpy(context.Background(), triple)
		if err != nil {
			log.Fatal(err)
		}
		r := result.Reflect()
		fmt.Printf("%s: %d arguments, %d bindings, %d blocks of push constants\n",
			r.EntryPoints[0].Stage, len(r.EntryPoints[0].Arguments), len(r.Bindings), len(r.PushConstants))
	}
	// Output:
	// Kernel: 3 arguments, 0 bindings, 0 blocks of push constants
	// GLCompute: 0 arguments, 2 bindings, 1 blocks of push constants
}

// A vertex and a fragment shader that draw a texture.
func ExampleModule_Fragment() {
	m, err := gpu.NewModule(gpu.Vulkan)
	if err != nil {
		log.Fatal(err)
	}
	vec2, vec4 := m.VectorType(2, ir.Float), m.VectorType(4, ir.Float)

	v, _ := m.Vertex("place")
	v.BuiltInOutput(spirv.BuiltInPosition, v.Input("position", 0, vec4))
	v.Output("uv", 0, v.Input("corner", 1, vec2))
	v.RetVoid()

	f, args := m.Fragment("paint", gpu.Texture("picture").At(1, 0), gpu.Sampler("smooth"))
	f.Output("colour", 0, f.Sample(args[0], args[1], f.Input("uv", 0, vec2)))
	f.RetVoid()

	result, err := llcspirv.CompileModule(context.Background(), m.Module, llcspirv.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, b := range result.Reflect().Bindings {
		fmt.Println(b.Set, b.Binding, b.Kind, b.Name, b.UsedBy)
	}
	// Output:
	// 1 0 SampledImage picture [paint]
	// 1 1 Sampler smooth [paint]
}
