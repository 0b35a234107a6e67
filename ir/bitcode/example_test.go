package bitcode_test

import (
	"fmt"
	"log"
	"os"

	"github.com/llc-spirv/llcspirv/ir/bitcode"
)

func ExampleParse() {
	source, err := os.ReadFile("testdata/clang14.bc")
	if err != nil {
		log.Fatal(err)
	}
	m, err := bitcode.Parse("clang14.bc", source, bitcode.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Input.Producer, m.Triple, m.Verify())
	// Output: LLVM14.0.6 spir64 <nil>
}
