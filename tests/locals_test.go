package tests

import (
	"testing"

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
