package interp_test

import (
	"encoding/binary"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv/interp"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/ir/asm"
)

func parse(t testing.TB, source string) *ir.Module {
	t.Helper()
	m, err := asm.Parse("test.ll", []byte(source), ir.ReadOptions{})
	require.NoError(t, err)
	require.NoError(t, m.Verify())
	return m
}

func machine(t testing.TB, source string, opts interp.Options) *interp.Machine {
	t.Helper()
	vm, err := interp.New(parse(t, source), opts)
	require.NoError(t, err)
	return vm
}

func buffer(words ...uint32) (b interp.Buffer) {
	for _, w := range words {
		b = binary.LittleEndian.AppendUint32(b, w)
	}
	return b
}

func TestArguments(t *testing.T) {
	vm := machine(t, `
define { i128, half, <2 x i8>, i32 } @f(i128 %a, half %b, <2 x i8> %c, ptr byval(i32) %d) {
  %x = load i32, ptr %d
  store i32 0, ptr %d
  %r0 = insertvalue { i128, half, <2 x i8>, i32 } poison, i128 %a, 0
  %r1 = insertvalue { i128, half, <2 x i8>, i32 } %r0, half %b, 1
  %r2 = insertvalue { i128, half, <2 x i8>, i32 } %r1, <2 x i8> %c, 2
  %r3 = insertvalue { i128, half, <2 x i8>, i32 } %r2, i32 %x, 3
  ret { i128, half, <2 x i8>, i32 } %r3
}`, interp.Options{})
	record := interp.Bytes{7, 0, 0, 0}
	for _, vector := range []interp.Arg{interp.Bytes{3, 4}, interp.Value{0x103, 4}} {
		got, err := vm.Call("f", interp.Int(-2), interp.Float(1.5), vector, record)
		require.NoError(t, err)
		assert.Equal(t, interp.Value{1<<64 - 2, 1<<64 - 1, 0x3e00, 3, 4, 7}, got)
	}
	for want, args := range map[string][]interp.Arg{
		"@f takes 4 arguments, not 1":                           {interp.Int(1)},
		"argument %a of @f has type i128 and was given a float": {interp.Float(1), interp.Float(1), record, record},
		"has type half and was given a buffer":                  {interp.Int(1), interp.Buffer{}, record, record},
		"was given 1 bytes, but it takes 2":                     {interp.Int(1), interp.Float(1), interp.Bytes{1}, record},
		"was given 1 words, but it takes 2":                     {interp.Value{1}, interp.Float(1), record, record},
		"out-of-bounds read of 4 bytes":                         {interp.Int(1), interp.Float(1), record, interp.Bytes{1}},
	} {
		_, err := vm.Call("f", args...)
		assert.ErrorContains(t, err, want)
	}
	_, err := vm.Call("g")
	assert.ErrorContains(t, err, "the module does not define @g")
}

func TestHostFunctionsAndVariables(t *testing.T) {
	refusal := errors.New("no such binding")
	var resource uint64
	vm := machine(t, `
@scale = external global i32
declare ptr @bind(i32)
define i32 @f(i32 %binding) {
  %p = call ptr @bind(i32 %binding)
  %x = load i32, ptr %p
  %k = load i32, ptr @scale
  %r = mul i32 %x, %k
  store i32 %r, ptr %p
  ret i32 %r
}`, interp.Options{Define: func(*ir.Function) interp.HostFunc {
		return func(_ *interp.Machine, _ *interp.WorkItem, args []interp.Value) (interp.Value, error) {
			if args[0][0] != 1 {
				return nil, refusal
			}
			return interp.Value{resource}, nil
		}
	}})
	resource, err := vm.Map("the resource", buffer(21))
	require.NoError(t, err)

	_, err = vm.Call("f", interp.Int(0))
	assert.ErrorIs(t, err, refusal)
	_, err = vm.Call("f", interp.Int(1))
	assert.ErrorContains(t, err, "@scale, which the module does not define")

	vm.Variable("scale")[0] = 2
	got, err := vm.Call("f", interp.Int(1))
	require.NoError(t, err)
	assert.Equal(t, interp.Value{42}, got)
	stored, err := vm.Bytes(resource, 1)
	require.NoError(t, err)
	assert.Equal(t, []byte{42}, stored)
	_, err = vm.Bytes(resource, 5)
	assert.ErrorContains(t, err, "offset 0 of the resource, which has 4 bytes")
}

func TestRangeWithOffsetAndSmallerLastGroup(t *testing.T) {
	vm := machine(t, `
@__spirv_BuiltInLocalInvocationId = external addrspace(7) constant <3 x i64>
declare i64 @_Z13get_global_idj(i32)
declare i64 @_Z14get_local_sizej(i32)
declare i64 @_Z20get_global_linear_idv()
define spir_kernel void @k(ptr addrspace(1) %out) {
  %x = call i64 @_Z13get_global_idj(i32 0)
  %y = call i64 @_Z13get_global_idj(i32 1)
  %size = call i64 @_Z14get_local_sizej(i32 0)
  %local = load i8, ptr addrspace(7) @__spirv_BuiltInLocalInvocationId
  %i = call i64 @_Z20get_global_linear_idv()
  %v0 = insertelement <4 x i64> zeroinitializer, i64 %x, i32 3
  %v1 = insertelement <4 x i64> %v0, i64 %y, i32 2
  %v2 = insertelement <4 x i64> %v1, i64 %size, i32 1
  %v3 = trunc <4 x i64> %v2 to <4 x i8>
  %v4 = insertelement <4 x i8> %v3, i8 %local, i32 0
  %p = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store <4 x i8> %v4, ptr addrspace(1) %p
  ret void
}`, interp.Options{})
	out := make(interp.Buffer, 24)
	require.NoError(t, vm.Run("k", interp.NDRange{Global: [3]uint64{3, 2}, Local: [3]uint64{2}, Offset: [3]uint64{5, 1}}, out))
	assert.Equal(t, buffer(0x05010200, 0x06010201, 0x07010100, 0x05020200, 0x06020201, 0x07020100), out)

	huge := [3]uint64{1 << 32, 1 << 32}
	assert.ErrorContains(t, vm.Run("k", interp.NDRange{Global: huge, Local: huge}, out), "at most 65536 work-items")
}

func TestMachineOutlivesAFault(t *testing.T) {
	vm := machine(t, `
define i32 @f(i32 %n) {
  %big = alloca [600 x i8]
  %r = udiv i32 10, %n
  ret i32 %r
}`, interp.Options{MaxMemory: 2000})
	for range 10 {
		_, err := vm.Call("f", interp.Int(0))
		var fault *interp.Fault
		require.ErrorAs(t, err, &fault)
		assert.Equal(t, "division by zero", fault.At.Message)
		assert.Equal(t, 4, fault.At.Line)
	}
	got, err := vm.Call("f", interp.Int(5))
	require.NoError(t, err)
	assert.Equal(t, interp.Value{2}, got)
}

func TestVariablesOverTheMemoryLimit(t *testing.T) {
	_, err := interp.New(parse(t, "@huge = global [100000000000 x i8] zeroinitializer"), interp.Options{})
	assert.ErrorContains(t, err, "memory limit")
}

func TestPrintf(t *testing.T) {
	for _, c := range []struct{ format, args, want string }{
		{"%d|%5i|%-4d|%+03d|% d", "i32 -1, i32 42, i32 7, i32 5, i32 6", "-1|   42|7   |+05| 6"},
		{"%u %#x %X %#o %.3d %.0d|", "i32 -1, i32 255, i32 171, i32 8, i32 5, i32 0", "4294967295 0xff AB 010 005 |"},
		{"%hhd %hu %ld", "i32 255, i32 -1, i64 -9223372036854775808", "-1 65535 -9223372036854775808"},
		{"%f %.2e %08.2f %G", "double 1.5, double 1234.5, float -2.5, double 1.0e-10", "1.500000 1.23e+03 -0002.50 1E-10"},
		{"%g %g %g %#g", "double 100000.0, double 1000000.0, double 0.0001, double 1.0", "100000 1e+06 0.0001 1.00000"},
		{"%a %05f %F", "double 3.0, double 0x7FF0000000000000, double 0x7FF8000000000000", "0x1.8p+1   inf NAN"},
		{"%.1v2hlf %#v3hhx", "<2 x float> <float 1.0, float 2.5>, <3 x i8> <i8 1, i8 -1, i8 0>", "1.0,2.5 0x1,0xff,0"},
		{"%c%% %4.2s %*d", "i32 65, ptr @text, i32 3, i32 1", "A%   te   1"},
	} {
		var out strings.Builder
		vm := machine(t, `@text = constant [5 x i8] c"text\00"
declare i32 @printf(ptr, ...)
define void @f(ptr %format) {
  call i32 (ptr, ...) @printf(ptr %format, `+c.args+`)
  ret void
}`, interp.Options{Stdout: &out})
		_, err := vm.Call("f", interp.Buffer(c.format+"\x00"))
		require.NoError(t, err)
		assert.Equal(t, c.want, out.String())
		for _, bad := range []string{c.format + "%d", "%", "%y", "%v7d", "%9999999999999999999999d"} {
			_, err = vm.Call("f", interp.Buffer(bad+"\x00"))
			assert.ErrorContains(t, err, "printf's")
		}
	}
}
