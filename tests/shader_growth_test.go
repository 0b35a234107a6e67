package tests

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv"
)

const computeAttributes = `"hlsl.shader"="compute" "hlsl.numthreads"="1,1,1"`

// repeated joins format for i from 1 to n, with i and i-1 as its arguments.
func repeated(n int, format string) string {
	var text strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&text, format+"\n", i, i-1)
	}
	return text.String()
}

func inShader(body string) string {
	return "define void @main() " + computeAttributes + " {\nentry:\n  %id = call i32 @llvm.spv.thread.id.i32(i32 0)\n" +
		"  %odd = trunc i32 %id to i1\n" + body + "  ret void\n}\n"
}

// pointerShapes are shaders of size n whose pointers could take quadratic time to follow.
var pointerShapes = []struct {
	name string
	make func(n int) string
}{
	{"phi cycle", func(n int) string {
		return "@a = addrspace(10) global [64 x i32] zeroinitializer\n" + inShader(fmt.Sprintf(
			"  br label %%loop\nloop:\n%s  %%p%d = phi ptr addrspace(10) [ @a, %%entry ], [ %%next, %%loop ]\n"+
				"  %%next = getelementptr i32, ptr addrspace(10) %%p0, i32 1\n  store i32 1, ptr addrspace(10) %%p0\n  br i1 %%odd, label %%loop, label %%done\ndone:\n",
			repeated(n, "  %%p%[2]d = phi ptr addrspace(10) [ @a, %%entry ], [ %%p%[1]d, %%loop ]"), n))
	}},
	{"selects over many roots", func(n int) string {
		return repeated(n, "@g%[1]d = addrspace(10) global i32 %[2]d") + inShader(
			"  %p0 = getelementptr i8, ptr addrspace(10) @g1, i32 0\n"+
				repeated(n, "  %%p%[1]d = select i1 %%odd, ptr addrspace(10) %%p%[2]d, ptr addrspace(10) @g%[1]d")+
				fmt.Sprintf("  store i32 1, ptr addrspace(10) %%p%d\n", n))
	}},
	{"table of addresses", func(n int) string {
		members := strings.TrimSuffix(repeated(n, "ptr addrspace(10) @g%[1]d ; after %[2]d\n,"), ",\n")
		return repeated(n, "@g%[1]d = addrspace(10) global i32 %[2]d") +
			fmt.Sprintf("@table = addrspace(10) constant [%d x ptr addrspace(10)] [%s]\n", n, members) + inShader(
			"  %slot = getelementptr ptr addrspace(10), ptr addrspace(10) @table, i32 %id\n"+
				"  %p = load ptr addrspace(10), ptr addrspace(10) %slot\n  store i32 1, ptr addrspace(10) %p\n")
	}},
	{"call chain", func(n int) string {
		return "@a = addrspace(10) global [64 x i32] zeroinitializer\ndefine void @f0(ptr addrspace(10) %p) {\n  store i32 1, ptr addrspace(10) %p\n  ret void\n}\n" +
			repeated(n, "define void @f%[1]d(ptr addrspace(10) %%p) {\n  call void @f%[2]d(ptr addrspace(10) %%p)\n  ret void\n}") +
			inShader(fmt.Sprintf("  call void @f%d(ptr addrspace(10) @a)\n", n))
	}},
	{"entry points", func(n int) string {
		return repeated(n, "@g%[1]d = addrspace(3) global i32 poison\ndefine void @e%[1]d() "+computeAttributes+
			" {\n  %%id = call i32 @llvm.spv.thread.id.i32(i32 0)\n  store i32 %[2]d, ptr addrspace(3) @g%[1]d\n"+
			"  %%x = load i32, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @g%[1]d, i32 0)\n  ret void\n}")
	}},
}

func compileShape(t testing.TB, source []byte) {
	_, err := llcspirv.Compile("in.ll", source, llcspirv.Options{Triple: "spirv-unknown-vulkan1.3"})
	require.NoError(t, err)
}

func TestPointerShapesTakeLinearMemory(t *testing.T) {
	for _, shape := range pointerShapes {
		allocated := func(n int) float64 {
			source := []byte(shape.make(n))
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			compileShape(t, source)
			runtime.ReadMemStats(&after)
			return float64(after.TotalAlloc - before.TotalAlloc)
		}
		assert.Less(t, allocated(5000)/allocated(500), 20.0, shape.name)
	}
}

func BenchmarkPointerShapes(b *testing.B) {
	for _, shape := range pointerShapes {
		for _, n := range []int{1000, 10000} {
			source := []byte(shape.make(n))
			b.Run(fmt.Sprintf("%s/%d", shape.name, n), func(b *testing.B) {
				for b.Loop() {
					compileShape(b, source)
				}
			})
		}
	}
}
