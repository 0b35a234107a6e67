package llcspirv_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/ir/asm"
)

func ExampleCompile() {
	source, err := os.ReadFile("examples/saxpy.ll")
	if err != nil {
		log.Fatal(err)
	}
	result, err := llcspirv.Compile("saxpy.ll", source, llcspirv.Options{OptLevel: 2})
	if err != nil {
		log.Fatal(err)
	}
	binary := result.Bytes() // for clCreateProgramWithIL, or a .spv file
	fmt.Printf("% x\n", binary[:4])
	// Output: 03 02 23 07
}

func ExampleResult_Reflect() {
	source, err := os.ReadFile("examples/histogram.ll")
	if err != nil {
		log.Fatal(err)
	}
	result, err := llcspirv.Compile("histogram.ll", source, llcspirv.Options{})
	if err != nil {
		log.Fatal(err)
	}
	r := result.Reflect()
	fmt.Println(r.Version, r.EntryPoints[0].Name, r.EntryPoints[0].WorkgroupSize)
	for _, b := range r.Bindings {
		fmt.Println(b.Set, b.Binding, b.Kind, b.Name)
	}
	// Output:
	// 1.6 main [64 1 1]
	// 0 0 StorageBuffer samples
	// 0 1 StorageBuffer bins
}

func ExampleErrors() {
	source := []byte(`define spir_kernel void @k(float %x) {
  %y = add float %x, %x
  ret void
}`)
	_, err := llcspirv.Compile("k.ll", source, llcspirv.Options{Triple: "spirv64"})
	if list, ok := errors.AsType[llcspirv.Errors](err); ok {
		for _, e := range list {
			fmt.Println(e.Line, e.Function, e.Message)
		}
	}
	// Output: 2 k add works on integers, not on float
}

// Read a module once, and compile it for several targets.
func ExampleCompileModule() {
	m, err := llcspirv.Parse("clear.ll", []byte(`define spir_kernel void @clear(ptr addrspace(1) %p) {
  store i32 0, ptr addrspace(1) %p
  ret void
}`))
	if err != nil {
		log.Fatal(err)
	}
	for _, triple := range []string{"spirv32", "spirv64v1.2"} {
		result, err := llcspirv.CompileModule(context.Background(), m, llcspirv.Options{Triple: triple})
		if err != nil {
			log.Fatal(err)
		}
		r := result.Reflect()
		fmt.Printf("SPIR-V %s, pointers of %d bytes\n", r.Version, r.EntryPoints[0].Arguments[0].Size)
	}
	// Output:
	// SPIR-V 1.0, pointers of 4 bytes
	// SPIR-V 1.2, pointers of 8 bytes
}

func ExampleOptimize() {
	m, err := llcspirv.Parse("f.ll", []byte(`define i32 @f() {
entry:
  %slot = alloca i32
  store i32 6, ptr %slot
  %x = load i32, ptr %slot
  %y = mul i32 %x, 7
  ret i32 %y
}`))
	if err != nil {
		log.Fatal(err)
	}
	if m, err = llcspirv.Optimize(context.Background(), m, llcspirv.Options{OptLevel: 2}); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", asm.PrintFunction(m.Function("f")))
	// Output:
	// define i32 @f() {
	// entry:
	//   ret i32 42
	// }
}
