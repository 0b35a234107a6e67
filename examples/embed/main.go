// Command embed is the least program that uses the library: it compiles the file
// that its argument names, and writes the SPIR-V to standard output.
package main

import (
	"log"
	"os"

	"github.com/llc-spirv/llcspirv"
)

func main() {
	if log.SetFlags(0); len(os.Args) != 2 {
		log.Fatal("give one file of LLVM IR")
	}
	source, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	result, err := llcspirv.Compile(os.Args[1], source, llcspirv.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := os.Stdout.Write(result.Bytes()); err != nil {
		log.Fatal(err)
	}
}
