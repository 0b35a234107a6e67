package tests

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/internal/testenv"
	"github.com/llc-spirv/llcspirv/tests/internal/driver"
	"github.com/llc-spirv/llcspirv/tests/internal/opencl"
)

// Each group spoils the text after it has copied it, so the next shows whether it started afresh.
const sharedInitializer = `
target triple = "spirv64-unknown-unknown"
@text = internal addrspace(3) global [19 x i8] c"abcdefghijklmnopqrs"

define spir_kernel void @test(ptr addrspace(1) %out) {
  %group = call i64 @llvm.spv.group.id.i64(i32 0)
  %to = getelementptr [19 x i8], ptr addrspace(1) %out, i64 %group
  call void @llvm.memcpy.p1.p3.i64(ptr addrspace(1) %to, ptr addrspace(3) @text, i64 19, i1 false)
  call void @llvm.spv.group.memory.barrier.with.group.sync()
  store volatile i8 0, ptr addrspace(3) @text
  ret void
}

declare i64 @llvm.spv.group.id.i64(i32)
declare void @llvm.spv.group.memory.barrier.with.group.sync()
declare void @llvm.memcpy.p1.p3.i64(ptr addrspace(1), ptr addrspace(3), i64, i1)
`

func TestWorkItemsShareLocalInitializer(t *testing.T) {
	result, err := llcspirv.Compile("in.ll", []byte(sharedInitializer), llcspirv.Options{VerifyEach: true})
	require.NoError(t, err)
	testenv.Validate(t, result.Bytes())
	program, err := opencl.Open(t).Build(result.Bytes())
	require.NoError(t, err)
	ran, err := program.Run(opencl.Launch{
		Kernel: "test", Args: []opencl.Arg{opencl.Buffer(make([]byte, 2*19))}, Global: []int{4, 3, 2}, Local: []int{2, 3, 2},
	})
	require.NoError(t, err)
	assert.Equal(t, "abcdefghijklmnopqrsabcdefghijklmnopqrs", string(driver.Values[byte](ran.Args[0])))
}

// Walking the calls once for each kernel would take minutes.
func TestKernelsOverOneChainFindTheirLocals(t *testing.T) {
	const n = 30000
	var source strings.Builder
	source.WriteString("@shared = internal addrspace(3) global i32 1\n")
	for i := range n {
		fmt.Fprintf(&source, "define spir_kernel void @k%d() {\n  call void @f0()\n  ret void\n}\n", i)
		fmt.Fprintf(&source, "define internal void @f%d() {\n  call void @f%d()\n  ret void\n}\n", i, i+1)
	}
	fmt.Fprintf(&source, "define internal void @f%d() {\n  store i32 2, ptr addrspace(3) @shared\n  ret void\n}\n", n)
	source.WriteString("define spir_kernel void @apart() {\n  ret void\n}\n")
	start := time.Now()
	result, err := llcspirv.Compile("in.ll", []byte(source.String()), llcspirv.Options{Triple: "spirv64"})
	require.NoError(t, err)
	assert.Less(t, time.Since(start), 20*time.Second)
	assert.Equal(t, n, strings.Count(assembly(t, result), "OpControlBarrier"))
}
