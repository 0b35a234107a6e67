// Command exprc compiles a formula of package expr to SPIR-V, and lists what the host must pass.
//
//	exprc [-vulkan] [-o formula.spv] 'a*x + y'
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"

	"github.com/llc-spirv/llcspirv/examples/expr"
	"github.com/llc-spirv/llcspirv/gpu"
)

func main() {
	vulkan := flag.Bool("vulkan", false, "write a Vulkan shader, not an OpenCL kernel")
	output := flag.String("o", "formula.spv", "the file to write")
	log.SetFlags(0)
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("give one formula, such as 'a*x + y'")
	}
	triple := gpu.OpenCL
	if *vulkan {
		triple = gpu.Vulkan
	}
	result, err := expr.Compile(context.Background(), flag.Arg(0), triple)
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(*output, result.Bytes(), 0o666); err != nil {
		log.Fatal(err)
	}
	needs := result.Reflect()
	for i, arg := range needs.EntryPoints[0].Arguments {
		fmt.Printf("argument %d: %s\n", i, arg.Name)
	}
	for _, binding := range needs.Bindings {
		fmt.Printf("binding %d: %s\n", binding.Binding, binding.Name)
	}
	for _, block := range needs.PushConstants {
		fmt.Printf("push constants: %d bytes\n", block.Size)
	}
}
