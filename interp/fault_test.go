package interp_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/llc-spirv/llcspirv/interp"
)

const faultPrelude = `
@table = constant [2 x i32] [i32 1, i32 2]
declare void @missing()
declare void @llvm.trap()
declare void @llvm.assume(i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare float @_Z3maxff(<2 x float>)
declare ptr @malloc(i64)
declare void @free(ptr)
define ptr @escape() {
  %gone = alloca i32
  ret ptr %gone
}
define void @churn() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call ptr @escape()
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 1000
  br i1 %more, label %loop, label %done
done:
  ret void
}
`

func TestFaults(t *testing.T) {
	for _, c := range []struct{ body, want string }{
		{"sdiv i32 1, 0", "division by zero"},
		{"urem <2 x i100> splat (i100 1), <i100 1, i100 0>", "division by zero"},
		{"srem i5 -16, -1", "signed division overflows"},
		{"sdiv <1 x i8> <i8 -128>, <i8 -1>", "signed division overflows"},
		{"unreachable\nafter:", "reached an unreachable instruction"},
		{"load i8, ptr null", "read of 1 bytes through a null pointer"},
		{"load i8, ptr inttoptr (i64 123456789012345 to ptr)", "which is in no object"},
		{"load i32, ptr getelementptr (i8, ptr @table, i64 -4)", "out-of-bounds read of 4 bytes at offset -4 of @table, which has 8 bytes"},
		{"%p = alloca [5 x i8]\nstore i48 0, ptr %p, align 1", "write of 6 bytes at offset 0 of %p of @main, which has 5 bytes"},
		{"store i32 0, ptr @table", "write of 4 bytes to the constant @table"},
		{"load i32, ptr @table, align 8", "claims an alignment of 8, but its address is only aligned to 4"},
		{"%p = call ptr @escape()\nload i32, ptr %p", "dangling pointer: the lifetime of %gone of @escape has ended"},
		{"%p = call ptr @escape()\ncall void @churn()\nalloca i32\nload i32, ptr %p", "dangling pointer"},
		{"%p = call ptr @malloc(i64 4)\ncall void @free(ptr %p)\ncall void @free(ptr %p)", "freed already"},
		{"%p = alloca i64\n%q = getelementptr i8, ptr %p, i32 1\ncall void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 0)", "overlap"},
		{"call void @table()", "which is no function's"},
		{"call void @escape()", "@escape has type ptr (), but is called as void ()"},
		{"call void @missing()", "@missing is not defined in the module"},
		{"call float @_Z3maxff(<2 x float> zeroinitializer)", "types do not fit the built-in"},
		{"call void @llvm.trap()", "the program calls llvm.trap"},
		{"call void @llvm.assume(i1 false)", "the assumption is false"},
		{"fpext float 1.0 to fp128", "floats of 128 bits is not supported"},
		{"br label %spin\nspin:\nbr label %spin\nafter:", "the limit of 100000 steps is reached"},
		{"call void @main()", "the limit of 50 nested calls is reached"},
		{"alloca i64, i64 -1", "the memory limit of 1048576 bytes is reached"},
		{"freeze [100000000 x i8] poison", "do not fit the memory limit"},
	} {
		t.Run(c.body, func(t *testing.T) {
			opts := interp.Options{MaxSteps: 100_000, MaxDepth: 50, MaxMemory: 1 << 20, CheckAlignment: true}
			_, err := machine(t, faultPrelude+"define void @main() {\n"+c.body+"\nret void\n}", opts).Call("main")
			assert.ErrorAs(t, err, new(*interp.Fault))
			assert.ErrorContains(t, err, c.want)
		})
	}
}
