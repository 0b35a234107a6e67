package expand

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv/interp"
	"github.com/llc-spirv/llcspirv/ir"
)

// requireSameEffects is like requireSameResults for an @f whose first parameter points to memory.
func requireSameEffects(t *testing.T, reference, text string, rounds int) {
	t.Helper()
	m := parse(t, reference)
	signature, before, after, s := m.Function("f").Signature(), machine(t, m), expanded(t, text, openCL), newSampler(m)
	for range rounds {
		memory := make([]byte, 400)
		for i := range memory {
			memory[i] = byte(s.IntN(0x7c)) // no NaN, whose bits may change
		}
		run := func(vm *interp.Machine, args []interp.Arg) (interp.Value, []byte) {
			own := slices.Clone(memory)
			result, err := vm.Call("f", append([]interp.Arg{interp.Buffer(own)}, args...)...)
			require.NoError(t, err, text)
			canonical(m, signature.Elem, result)
			return result, own
		}
		var args []interp.Arg
		for _, param := range signature.Fields[1:] {
			args = append(args, s.value(param))
		}
		want, wantMemory := run(before, args)
		got, gotMemory := run(after, args)
		require.Equal(t, want, got, "%s on %x", text, args)
		require.Equal(t, wantMemory, gotMemory, "%s on %x", text, args)
	}
}

func TestMemoryIntrinsicsKeepTheirMeaning(t *testing.T) {
	const text = `
declare void @llvm.memmove.p1.p4.i32(ptr addrspace(1), ptr addrspace(4), i32, i1)
declare void @llvm.memset.p1.i32(ptr addrspace(1), i8, i32, i1)
declare void @llvm.memcpy.inline.p1.p4.i32(ptr addrspace(1), ptr addrspace(4), i32, i1)
define void @f(ptr addrspace(1) %p, i2 %i, i2 %j, i4 %k, i8 %byte) {
  %wide.i = zext i2 %i to i64
  %wide.j = zext i2 %j to i64
  %count = zext i4 %k to i32
  %scaled = shl i32 %count, 3
  %to = getelementptr [ALIGN x i8], ptr addrspace(1) %p, i64 %wide.i
  %near = getelementptr [ALIGN x i8], ptr addrspace(1) %p, i64 %wide.j
  %from = addrspacecast ptr addrspace(1) %near to ptr addrspace(4)
  %far = getelementptr i8, ptr addrspace(1) %p, i64 208
  call void @llvm.CALL, i32 LENGTH, i1 false)
  ret void
}`
	for _, call := range []string{
		"memmove.p1.p4.i32(ptr addrspace(1) align ALIGN %to, ptr addrspace(4) align ALIGN %from",
		"memcpy.inline.p1.p4.i32(ptr addrspace(1) %far, ptr addrspace(4) %from",
		"memset.p1.i32(ptr addrspace(1) align ALIGN %to, i8 %byte",
		"memset.p1.i32(ptr addrspace(1) align ALIGN %to, i8 -85",
	} {
		for length := range strings.FieldsSeq("0 1 4 6 16 33 64 136 %count %scaled") {
			for align := range strings.FieldsSeq("1 2 4 16") {
				text := strings.NewReplacer("ALIGN", align, "LENGTH", length).Replace(strings.Replace(text, "CALL", call, 1))
				requireSameEffects(t, text, text, 20)
			}
		}
	}
}

func TestMaskedAccessKeepsItsMeaning(t *testing.T) {
	for _, elem := range []string{"i8", "i32", "double"} {
		for _, body := range []string{
			"%r = call V @llvm.masked.load(P align 8 %p, M %m, V %v)",
			"%r = call V @llvm.masked.load(P %p, i32 1, M <i1 1, i1 0, i1 0, i1 1, i1 1>, V %v)",
			"%r = call V @llvm.masked.expandload(P %p, M %m, V %v)",
			"%r = call V @llvm.masked.gather(<5 x P> %all, i32 1, M %m, V %v)",
			"call void @llvm.masked.store(V %v, P %p, i32 8, M %m)",
			"call void @llvm.masked.compressstore(V %v, P %p, M %m)",
			"call void @llvm.masked.scatter(V %v, <5 x P> %all, M %m)",
		} {
			_, call, _ := strings.Cut(body, "call ")
			declaration := strings.NewReplacer(" align 8", "", " <i1 1, i1 0, i1 0, i1 1, i1 1>", "", "i32 1", "i32", "i32 8", "i32").Replace(call)
			text := strings.NewReplacer("V", "<5 x "+elem+">", "M", "<5 x i1>", "P", "ptr addrspace(1)").Replace(fmt.Sprintf(`
declare %s
define V @f(P %%p, M %%m, V %%v, <5 x i3> %%i) {
  %%index = zext <5 x i3> %%i to <5 x i64>
  %%all = getelementptr i64, P %%p, <5 x i64> %%index
  %s
  ret V %s
}`, declaration, body, either(body[0] == '%', "%r", "%v")))
			requireSameEffects(t, text, text, 40)
		}
	}
}

func TestAtomicsKeepTheirMeaning(t *testing.T) {
	const settleNaN = `
  %new = load T, ptr addrspace(1) %p
  %nan = fcmp uno T %new, %new
  %settled = select C %nan, T %other, T %new
  store T %settled, ptr addrspace(1) %p`
	check := func(typ string, size int, result, body string) {
		for _, align := range []int{size, 8} {
			text := strings.NewReplacer("T", typ, "C", like(typ, "i1"), "A", fmt.Sprint(align)).Replace(`
define ` + result + ` @f(ptr addrspace(1) %base, i2 %i, i1 %match, T %v, T %other) {
  %index = zext i2 %i to i64
  %p = getelementptr [A x i8], ptr addrspace(1) %base, i64 %index
  %there = load T, ptr addrspace(1) %p, align A
  %expected = select i1 %match, T %there, T %other
  ` + body + `
  ret ` + result + ` %r
}`)
			requireSameEffects(t, text, text, 30)
			private := strings.ReplaceAll(text, " addrspace(1)", "")
			requireSameEffects(t, private, private, 10)
		}
	}
	for typ, size := range map[string]int{"i8": 1, "i16": 2, "i32": 4, "i64": 8, "half": 2, "float": 4, "double": 8, "<2 x half>": 4, "ptr": 8} {
		for op := range ir.NumRMWOps {
			if op == ir.RMWXchg && typ[0] != '<' || op != ir.RMWXchg && typ != "ptr" && op.IsFloat() != (typ[0] == 'i') {
				check(typ, size, "T", "%r = atomicrmw "+op.String()+" ptr addrspace(1) %p, T %v acq_rel, align A"+either(op.IsFloat(), settleNaN, ""))
			}
		}
		check(typ, size, "T", "%r = load atomic T, ptr addrspace(1) %p acquire, align A\nstore atomic T %v, ptr addrspace(1) %p unordered, align A")
		if typ[0] == 'i' || typ == "ptr" {
			check(typ, size, "{T, i1}", "%r = cmpxchg ptr addrspace(1) %p, T %expected, T %v seq_cst acquire, align A")
		}
	}
}
