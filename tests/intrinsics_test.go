package tests

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/internal/testenv"
	"github.com/llc-spirv/llcspirv/interp"
	"github.com/llc-spirv/llcspirv/ir/asm"
	"github.com/llc-spirv/llcspirv/tests/internal/opencl"
)

// An intrinsicKernel applies many intrinsics to the operands of each work-item, and stores each result in a slot of its own.
type intrinsicKernel struct {
	declarations, body strings.Builder
	calls              []string
}

const intrinsicSlot = 16 // bytes

// add calls each of the named intrinsics on the type t, which T stands for. An operand without a value is loaded.
func (k *intrinsicKernel) add(t, result, names string, operands ...string) {
	for name := range strings.FieldsSeq(names) {
		n := len(k.calls)
		var args, types []string
		for i, operand := range operands {
			typ, _, isConstant := strings.Cut(operand, " ")
			if typ = strings.ReplaceAll(typ, "T", t); !isConstant {
				fmt.Fprintf(&k.body, "%%a%d.%d = load %s, ptr addrspace(1) %%in%d\n", n, i, typ, i)
				operand = fmt.Sprintf("%s %%a%d.%d", typ, n, i)
			}
			args, types = append(args, operand), append(types, typ)
		}
		result := strings.ReplaceAll(result, "T", t)
		callee := fmt.Sprintf("%s @llvm.%s.i%d", result, name, n) // the number keeps overloads apart
		fmt.Fprintf(&k.declarations, "declare %s(%s)\n", callee, strings.Join(types, ", "))
		fmt.Fprintf(&k.body, "%%r%[1]d = call %[2]s(%[3]s)\n%%p%[1]d = getelementptr i8, ptr addrspace(1) %%out, i64 %[4]d\n",
			n, callee, strings.Join(args, ", "), n*intrinsicSlot)
		if strings.HasSuffix(result, "i1}") { // an i1 in memory has undefined bits
			fmt.Fprintf(&k.body, "%%o%[1]d = extractvalue %[2]s %%r%[1]d, 1\n%%v%[1]d = zext i1 %%o%[1]d to i8\nstore i8 %%v%[1]d, ptr addrspace(1) %%p%[1]d\n", n, result)
		} else {
			fmt.Fprintf(&k.body, "store %[2]s %%r%[1]d, ptr addrspace(1) %%p%[1]d\n", n, result)
		}
		k.calls = append(k.calls, name+" on "+t)
	}
}

func (k *intrinsicKernel) text() string {
	return fmt.Sprintf(`%s
declare spir_func i64 @_Z13get_global_idj(i32)
define spir_kernel void @test(ptr addrspace(1) %%inputs, ptr addrspace(1) %%outputs) {
%%id = call spir_func i64 @_Z13get_global_idj(i32 0)
%%in0 = getelementptr [3 x [16 x i8]], ptr addrspace(1) %%inputs, i64 %%id
%%in1 = getelementptr i8, ptr addrspace(1) %%in0, i64 16
%%in2 = getelementptr i8, ptr addrspace(1) %%in0, i64 32
%%out = getelementptr [%d x i8], ptr addrspace(1) %%outputs, i64 %%id
%s ret void
}`, &k.declarations, len(k.calls)*intrinsicSlot, &k.body)
}

// check runs the kernel on the driver and in the interpreter, and gives each pair of results to compare.
func (k *intrinsicKernel) check(t *testing.T, device *opencl.Device, inputs []byte, compare func(want, got []byte) bool) {
	items := len(inputs) / (3 * intrinsicSlot)
	want := make([]byte, items*len(k.calls)*intrinsicSlot)
	got := runOnDevice(t, device, k.text(), items, inputs, want)[1]

	m, err := asm.Parse("in.ll", []byte(k.text()), asm.Options{})
	require.NoError(t, err)
	vm, err := interp.New(m, interp.Options{})
	require.NoError(t, err)
	require.NoError(t, vm.Run("test", interp.NDRange{Global: [3]uint64{uint64(items)}}, interp.Buffer(inputs), interp.Buffer(want)))
	for i := range items * len(k.calls) {
		want, got := want[i*intrinsicSlot:][:intrinsicSlot], got[i*intrinsicSlot:][:intrinsicSlot]
		if !compare(want, got) {
			operands := inputs[i/len(k.calls)*3*intrinsicSlot:][:3*intrinsicSlot]
			require.Failf(t, "wrong result", "%s of %x is %x, not %x", k.calls[i%len(k.calls)], operands, got, want)
		}
	}
}

func compileValid(t *testing.T, text string, extensions ...string) *llcspirv.Result {
	result, err := llcspirv.Compile("in.ll", []byte(text), llcspirv.Options{Triple: "spirv64", Extensions: extensions, VerifyEach: true})
	require.NoError(t, err)
	testenv.Validate(t, result.Bytes())
	return result
}

func runOnDevice(t *testing.T, device *opencl.Device, text string, items int, buffers ...[]byte) [][]byte {
	program, err := device.Build(compileValid(t, text).Bytes())
	require.NoError(t, err)
	launch := opencl.Launch{Kernel: "test", Global: []int{items}}
	for _, buffer := range buffers {
		launch.Args = append(launch.Args, opencl.Buffer(buffer))
	}
	result, err := program.Run(launch)
	require.NoError(t, err)
	return result.Args
}

func TestIntrinsicsOnDevice(t *testing.T) {
	device, random := opencl.Open(t), rand.New(rand.NewPCG(1, 2))
	const items = 200
	floatInputs := func(values ...float32) (inputs []byte) {
		for range items * 3 * intrinsicSlot / 4 {
			inputs = binary.LittleEndian.AppendUint32(inputs, math.Float32bits(values[random.IntN(len(values))]))
		}
		return inputs
	}
	floatsWithin := func(tolerance float64) func(want, got []byte) bool {
		return func(want, got []byte) bool {
			for i := 0; i < len(want); i += 4 {
				a, b := binary.LittleEndian.Uint32(want[i:]), binary.LittleEndian.Uint32(got[i:])
				x, y := float64(math.Float32frombits(a)), float64(math.Float32frombits(b))
				if isClose := a == b || math.IsNaN(x) && math.IsNaN(y) || math.Abs(x-y) < tolerance; !isClose {
					return false
				}
			}
			return true
		}
	}
	infinity := float32(math.Inf(1))
	edges := floatInputs(0, float32(math.Copysign(0, -1)), 0.5, -0.5, 2.5, -3.5, 0.49999997, 127.9, -129, 3e9, -3e38, 1e-40, infinity, -infinity, float32(math.NaN()))

	t.Run("integer", func(t *testing.T) {
		var k intrinsicKernel
		for _, i := range []string{"i8", "i16", "i32", "i64"} {
			k.add(i, "{T, i1}", "sadd.with.overflow usub.with.overflow smul.with.overflow umul.with.overflow", "T", "T")
		}
		for _, i := range []string{"i8", "i16", "i24", "i32", "i64", "i128", "<4 x i32>", "<5 x i8>"} {
			k.add(i, "T", "smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat", "T", "T")
			k.add(i, "T", "abs ctlz cttz", "T", "i1 false")
			k.add(i, "T", "ctpop bitreverse", "T")
			k.add(i, "T", "fshl fshr", "T", "T", "T")
		}
		inputs := make([]byte, items*3*intrinsicSlot)
		for i := range inputs {
			inputs[i] = []byte{0, 0, 0, 0xff, 0x80, 0x7f, byte(random.Uint32())}[random.IntN(7)]
		}
		k.check(t, device, inputs, slices.Equal)
	})
	t.Run("exact", func(t *testing.T) {
		var k intrinsicKernel
		for _, f := range []string{"float", "<4 x float>"} {
			k.add(f, "T", "fabs floor ceil trunc rint nearbyint round roundeven", "T")
			k.add(f, "T", "copysign minnum maxnum minimum maximum minimumnum maximumnum", "T", "T")
			k.add(f, "T", "fma", "T", "T", "T")
		}
		k.add("float", "{T, T}", "modf", "T")
		k.add("float", "T", "ldexp", "T", "i32 -130")
		for _, mode := range []string{"upward", "downward", "towardzero"} {
			k.add("float", "T", "experimental.constrained.fadd experimental.constrained.fdiv", "T", "T", `metadata !"round.`+mode+`"`, `metadata !"fpexcept.ignore"`)
		}
		k.check(t, device, edges, floatsWithin(0))
	})
	t.Run("conversion", func(t *testing.T) {
		var k intrinsicKernel
		for _, i := range []string{"i8", "i32", "i64"} {
			k.add(i, "T", "fptosi.sat fptoui.sat", "float")
		}
		k.check(t, device, edges, slices.Equal)
	})
	t.Run("approximate", func(t *testing.T) {
		var k intrinsicKernel
		for _, f := range []string{"float", "<4 x float>"} {
			k.add(f, "T", "sqrt sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10", "T")
			k.add(f, "T", "pow atan2", "T", "T")
			k.add(f, "T", "fmuladd", "T", "T", "T")
			k.add(f, "T", "powi", "T", "i32 -2")
		}
		k.check(t, device, floatInputs(0.3, 0.55, 0.9), floatsWithin(1e-4))
	})
	t.Run("contended atomics", func(t *testing.T) {
		const text = `
declare spir_func i64 @_Z13get_global_idj(i32)
define spir_kernel void @test(ptr addrspace(1) %p) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %lane = and i64 %id, 3
  %byte = getelementptr i8, ptr addrspace(1) %p, i64 %lane
  atomicrmw add ptr addrspace(1) %byte, i8 3 monotonic
  %sum = getelementptr i8, ptr addrspace(1) %p, i64 4
  atomicrmw fadd ptr addrspace(1) %sum, float 1.0 monotonic
  %ring = getelementptr i8, ptr addrspace(1) %p, i64 10
  atomicrmw uinc_wrap ptr addrspace(1) %ring, i16 998 monotonic
  ret void
}`
		const items = 100_000
		want := binary.LittleEndian.AppendUint32(slices.Repeat([]byte{items / 4 * 3 % 256}, 4), math.Float32bits(items))
		assert.Equal(t, append(want, 0, 0, items%999, 0), runOnDevice(t, device, text, items, make([]byte, 12))[0])
	})
}

func TestIntrinsicsUseEnabledExtensions(t *testing.T) {
	const text = `
declare void @llvm.assume(i1)
declare i32 @llvm.expect.i32(i32, i32)
declare i32 @llvm.bitreverse.i32(i32)
declare half @llvm.arithmetic.fence.f16(half)
declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)
define spir_func void @f(i1 %c, i32 %n, half %x, ptr addrspace(1) %p) {
  call void @llvm.assume(i1 %c)
  %likely = call i32 @llvm.expect.i32(i32 %n, i32 1)
  %reversed = call i32 @llvm.bitreverse.i32(i32 %likely)
  %saved = call ptr @llvm.stacksave.p0()
  %cells = alloca i32, i32 %reversed
  call void @llvm.stackrestore.p0(ptr %saved)
  %fenced = call half @llvm.arithmetic.fence.f16(half %x)
  atomicrmw fadd ptr addrspace(1) %p, half %fenced monotonic
  ret void
}`
	got := assembly(t, compileValid(t, text, "SPV_KHR_expect_assume", "SPV_KHR_bit_instructions", "SPV_INTEL_variable_length_array",
		"SPV_EXT_arithmetic_fence", "SPV_EXT_shader_atomic_float16_add"))
	for op := range strings.FieldsSeq(`OpAssumeTrueKHR OpExpectKHR OpBitReverse OpSaveMemoryINTEL OpVariableLengthArrayINTEL
		OpRestoreMemoryINTEL OpArithmeticFenceEXT OpAtomicFAddEXT`) {
		assert.Contains(t, got, op)
	}
}

func TestUnknownIntrinsicsAreImportedOnRequest(t *testing.T) {
	text := []byte("declare void @llvm.vendor.sync()\ndefine spir_kernel void @k() {\ncall void @llvm.vendor.sync()\nret void\n}")
	_, err := llcspirv.Compile("in.ll", text, llcspirv.Options{Triple: "spirv64", UnknownIntrinsics: []string{"llvm.other."}})
	require.ErrorContains(t, err, "-spirv-allow-unknown-intrinsics")
	result, err := llcspirv.Compile("in.ll", text, llcspirv.Options{Triple: "spirv64", UnknownIntrinsics: []string{"llvm.vendor."}})
	require.NoError(t, err)
	assert.Contains(t, assembly(t, result), `LinkageAttributes "llvm.vendor.sync" Import`)
}

func TestIntrinsicsAreValidInShaders(t *testing.T) {
	var k intrinsicKernel
	for _, i := range []string{"i16", "i24", "i32", "i64", "<5 x i16>"} {
		k.add(i, "T", "smin umax sadd.sat usub.sat", "T", "T")
		k.add(i, "T", "abs ctlz cttz", "T", "i1 false")
		k.add(i, "T", "ctpop bitreverse", "T")
		k.add(i, "T", "fshl", "T", "T", "T")
	}
	for _, f := range []string{"half", "float", "double", "<4 x float>"} {
		k.add(f, "T", "fabs floor ceil trunc rint nearbyint round roundeven sqrt canonicalize", "T")
		k.add(f, "T", "copysign minnum maximum minimumnum", "T", "T")
		k.add(f, "T", "fmuladd", "T", "T", "T")
		k.add(f, "T", "powi", "T", "i32 -2")
		if f != "double" {
			k.add(f, "T", "fma", "T", "T", "T")
			k.add(f, "T", "sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10", "T")
			k.add(f, "T", "pow atan2", "T", "T")
		}
	}
	k.add("float", "T", "ldexp", "T", "i32")
	text := fmt.Sprintf(`%s
@memory = internal addrspace(3) global [4096 x i32] poison, align 16
define void @main() "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" {
%%in0 = getelementptr i8, ptr addrspace(3) @memory, i64 0
%%in1 = getelementptr i8, ptr addrspace(3) @memory, i64 16
%%in2 = getelementptr i8, ptr addrspace(3) @memory, i64 32
%%out = getelementptr i8, ptr addrspace(3) @memory, i64 48
%%odd = getelementptr i8, ptr addrspace(3) @memory, i64 5
atomicrmw nand ptr addrspace(3) %%odd, i8 3 monotonic
atomicrmw fadd ptr addrspace(3) %%in1, float 1.0 monotonic
%s ret void
}`, &k.declarations, strings.ReplaceAll(k.body.String(), "addrspace(1)", "addrspace(3)"))
	result, err := llcspirv.Compile("in.ll", []byte(text), llcspirv.Options{Triple: "spirv-unknown-vulkan1.3-compute", VerifyEach: true})
	require.NoError(t, err)
	testenv.Validate(t, result.Bytes(), "--target-env", "vulkan1.3")
}
