package differential

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/tests/internal/randomir"
)

func hostTarget(uint64) target {
	const layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
	return target{triple: "x86_64-unknown-linux-gnu", Options: randomir.Options{DataLayout: layout, BufferSpace: 1, Features: randomir.AllFeatures &^ (randomir.Rarities | randomir.BFloats)}}
}

// TestInterpreterAgreesWithLLI checks the oracle against LLVM's own code generator.
func TestInterpreterAgreesWithLLI(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the programs are laid out for Linux on x86-64")
	}
	lli := tool(t, "lli-22", "-mcpu=x86-64")
	check(t, batchSize, hostTarget, func(b batch) (outputs, error) {
		written, err := lli(b.text() + b.main())
		if err != nil {
			return outputs{}, err
		}
		return b.eachRound(func(_, out []byte) error {
			written = written[copy(out, written):]
			return nil
		})
	})
}

// main returns a @main that runs each round and writes its output.
func (b batch) main() string {
	var globals, body strings.Builder
	define := func(name string, data []byte) {
		fmt.Fprintf(&globals, "@%s = addrspace(1) global [%d x i8] c%s, align %d\n", name, len(data), ir.AppendQuoted(nil, string(data)), randomir.BufferAlign)
	}
	for round := range rounds {
		in, out := b.buffers(round)
		define(fmt.Sprint("in", round), in)
		define(fmt.Sprint("out", round), out)
		fmt.Fprintf(&body, "call void @test(ptr addrspace(1) @in%d, ptr addrspace(1) @out%[1]d)\n", round)
		fmt.Fprintf(&body, "call i64 @write(i32 1, ptr addrspace(1) @out%d, i64 %d)\n", round, len(out))
	}
	return fmt.Sprintf("%sdeclare i64 @write(i32, ptr addrspace(1), i64)\ndefine i32 @main() {\n%sret i32 0\n}\n", &globals, &body)
}
