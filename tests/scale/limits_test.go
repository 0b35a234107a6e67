package scale

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv/tests/internal/workload"
)

// lines formats a line for each i from 1 to n. The format may use %[1]d for i and %[2]d for i-1.
func lines(n int, format string) string {
	var text []byte
	for i := 1; i <= n; i++ {
		text = fmt.Appendf(text, format+"%.0[3]s\n", i, i-1, "")
	}
	return string(text)
}

// list repeats an item n times, with commas between.
func list(n int, item string) string { return strings.Repeat(item+", ", n-1) + item }

// through loads %a of type t from the buffer, and stores the %b that op makes of it.
func through(t, op string) string {
	return strings.ReplaceAll("%a = load volatile T , PTR %buf\n%b = "+op+"\nstore volatile T %b, PTR %buf", "T ", t+" ")
}

func copied(t string) string {
	return fmt.Sprintf("%%a = load volatile %s, PTR %%buf\nstore volatile %[1]s %%a, PTR %%buf", t)
}

func local(t string) string {
	return "%v = alloca " + t + "\n%p = getelementptr i32, ptr %v, i32 %x0\nstore volatile i32 1, ptr %p"
}

func doubling(leaf string) string {
	return "%T0 = type " + leaf + "\n" + lines(40, "%%T%[1]d = type { %%T%[2]d, %%T%[2]d }")
}

// An extreme is a small module that asks for a great deal.
type extreme struct {
	name       string
	body, rest string // of a kernel, and of the module
	// What the error says: for both APIs, or for one. Without any, the module compiles.
	refusal, openCL, vulkan string
}

const (
	tooLarge     = "too large to legalize: the limit is "
	tooManyParts = "too many parts for Vulkan"
)

func extremes() []extreme {
	return []extreme{
		{name: "widest integer", openCL: tooLarge + "65536 bits", vulkan: tooManyParts, body: through("i8388607", "mul T %a, %a")},
		{name: "wider than LLVM's integers", refusal: "1 to 8388608 bits", body: copied("i8388609")},
		{name: "long division", body: through("i65536", "udiv T %a, 7")},
		{
			name: "many wide sums", refusal: "adds too many instructions",
			body: "%y0 = load i65536, PTR %buf\n" + lines(5000, "%%y%[1]d = add i65536 %%y%[2]d, %%y0") + "store i65536 %y5000, PTR %buf",
		},
		{name: "wide intrinsic", refusal: "the limit is 32768", body: through("i65536", "call T @llvm.bitreverse.i65536(T %a)")},
		{name: "long vector", openCL: tooLarge + "4096 elements", vulkan: tooManyParts, body: through("<65536 x i8>", "add T %a, %a")},
		{name: "longest vector", refusal: "the limit is 2147483647", body: copied("<4294967295 x i32>")},
		{name: "long vector of wide integers", openCL: tooLarge + "8192 parts", vulkan: tooManyParts, body: through("<4096 x i65536>", "add T %a, %a")},
		{name: "long splat", refusal: "more than 16777216 elements", body: "store <100000000 x i8> splat (i8 1), PTR %buf"},
		{
			name: "long shuffle", openCL: tooLarge + "4096 elements", vulkan: tooManyParts,
			body: "%a = load <2 x i32>, PTR %buf\n%b = shufflevector <2 x i32> %a, <2 x i32> %a, <1000000000 x i32> zeroinitializer\nstore <1000000000 x i32> %b, PTR %buf",
		},
		{name: "huge array value", vulkan: tooManyParts, body: copied("[1000000000 x i32]")},
		{name: "huge odd array value", openCL: tooLarge + "8192 parts", vulkan: tooManyParts, body: copied("[1000000000 x i24]")},
		{name: "huge empty array value", vulkan: tooManyParts, body: copied("[1000000000000 x {}]")},
		{name: "huge zero", openCL: "is too large", vulkan: tooManyParts, body: "store [1000000000 x i24] zeroinitializer, PTR %buf"},
		{name: "huge frozen array", vulkan: tooManyParts, body: "%a = freeze [1000000000 x i32] poison\nstore [1000000000 x i32] %a, PTR %buf"},
		{
			name: "huge selection", vulkan: tooManyParts,
			body: "%c = icmp eq i32 %x0, 0\n" + through("[1000000000 x i32]", "select i1 %c, T %a, T zeroinitializer"),
		},
		{
			name: "huge insertion", vulkan: tooManyParts,
			body: "%a = insertvalue [1000000000 x i32] zeroinitializer, i32 1, 7\nstore [1000000000 x i32] %a, PTR %buf",
		},
		{name: "many large values", vulkan: tooManyParts, body: lines(1000, "%%a%[1]d = load volatile [60000 x i32], PTR %%buf")},
		{
			name: "indexed push constants", openCL: "address space 13", vulkan: tooManyParts, rest: "@c = external addrspace(13) constant [2000 x i32]",
			body: "%p = getelementptr i32, ptr addrspace(13) @c, i32 %x0\n" + lines(10_000, "%%a%[1]d = load volatile i32, ptr addrspace(13) %%p"),
		},
		{name: "huge variable", vulkan: "4 GiB", body: local("[100000000000 x i8]")},
		{
			name: "huge global", openCL: "is too large", vulkan: "put the data in a buffer",
			body: "%p = getelementptr i8, ptr GLOBAL @g, i32 %x0\nstore volatile i16 1, ptr GLOBAL %p",
			rest: "@g = GLOBAL global { i8, [1000000000 x i24] } { i8 1, [1000000000 x i24] zeroinitializer }",
		},
		{name: "huge fill", body: "call void @llvm.memset(PTR %buf, i8 1, i64 100000000000, i1 false)"},
		{name: "huge copy", body: "%v = alloca [1000000000 x i8]\ncall void @llvm.memmove(PTR %buf, ptr %v, i64 1000000000, i1 true)"},
		{name: "type past 2^48 bytes", refusal: "2^48", body: local("[4294967296 x [4294967296 x i32]]")},
		{name: "deep type", refusal: "256 levels", body: local(strings.Repeat("{", 100_000) + "i32" + strings.Repeat("}", 100_000))},
		{
			name: "deep named type", refusal: "256 levels",
			body: local("%T50000"),
			rest: "%T0 = type { i32 }\n" + lines(50_000, "%%T%[1]d = type { %%T%[2]d }"),
		},
		{
			name: "deep constant", refusal: "256 levels",
			body: "store i64 " + strings.Repeat("add (i64 1, i64 ", 100_000) + "1" + strings.Repeat(")", 100_000) + ", PTR %buf",
		},
		{name: "deep metadata", refusal: "256 levels", rest: "!0 = " + strings.Repeat("!{", 100_000) + strings.Repeat("}", 100_000)},
		{name: "long literal", refusal: "40000 digits", body: "store i32 " + strings.Repeat("9", 1_000_000) + ", PTR %buf"},
		{name: "doubling variable", vulkan: "4 GiB", body: local("%T40"), rest: doubling("{ i32 }")},
		{name: "doubling odd variable", vulkan: "4 GiB", body: local("%T40"), rest: doubling("{ i24, i1 }")},
		{name: "doubling value", vulkan: tooManyParts, body: copied("%T40"), rest: doubling("{ i32 }")},
		{name: "doubling odd value", openCL: tooLarge + "8192 parts", vulkan: tooManyParts, body: copied("%T40"), rest: doubling("{ i24 }")},
		{name: "doubling empty value", vulkan: tooManyParts, body: copied("%T40"), rest: doubling("{ [0 x i32] }")},
		{
			name: "doubling global", vulkan: "4 GiB",
			body: "store volatile i32 1, ptr GLOBAL @g",
			rest: doubling("{ ptr, i24 }") + "@g = GLOBAL global %T40 zeroinitializer",
		},
		{
			name: "doubling constant", vulkan: tooManyParts, rest: doubling("{ i32 }"),
			body: "%y0 = insertvalue %T0 poison, i32 1, 0\n" + lines(40, "%%h%[1]d = insertvalue %%T%[1]d poison, %%T%[2]d %%y%[2]d, 0\n"+
				"%%y%[1]d = insertvalue %%T%[1]d %%h%[1]d, %%T%[2]d %%y%[2]d, 1") + "store %T40 %y40, PTR %buf",
		},
		{
			name: "doubling aliases", vulkan: "escapes as an integer", body: "store volatile i8 1, ptr GLOBAL @a60",
			rest: "@a0 = GLOBAL global i32 0\n" + lines(60, "@a%[1]d = alias i8, ptr GLOBAL getelementptr (i8, ptr GLOBAL @a%[2]d, i64 ptrtoint (ptr GLOBAL @a%[2]d to i64))"),
		},
		{
			name: "doubling inlining", vulkan: "1048576 added instructions", body: "call void @f60(PTR %buf)",
			rest: "define internal void @f0(PTR %p) alwaysinline { store volatile i32 1, PTR %p\nret void }\n" +
				lines(60, "define internal void @f%[1]d(PTR %%p) alwaysinline { call void @f%[2]d(PTR %%p)\ncall void @f%[2]d(PTR %%p)\nret void }"),
		},

		// SPIR-V's universal limits.
		{
			name: "parameters", refusal: "SPIR-V allows 255",
			body: "call void @f(" + list(256, "i32 0") + ")",
			rest: "define void @f(" + list(256, "i32") + ") noinline { fence seq_cst\nret void }",
		},
		{name: "execution modes", refusal: "SPIR-V allows 255", rest: "!spirv.ExecutionMode = !{" + lines(300, "!{ptr @k0, i32 4459, i32 %[1]d},") + "!{}}"},
		{name: "members", body: local("{" + list(16384, "i32") + "}")},
		{
			name: "cases",
			body: "switch i32 %x0, label %end [" + lines(16384, "i32 %[1]d, label %%set") + "]\nset: store i32 1, PTR %buf\nbr label %end\nend:",
		},
		{
			name: "predecessors", openCL: "SPIR-V allows 32766",
			body: "br label %b0\n" + lines(33_000, "b%[2]d: %%c%[1]d = load volatile i1, PTR %%buf\nbr i1 %%c%[1]d, label %%b33000, label %%b%[1]d") +
				"b33000: %y = phi i32 " + lines(32_999, "[%[1]d, %%b%[2]d],") + "[0, %b32999], [0, %b32999]\nstore i32 %y, PTR %buf",
		},
		{
			name: "globals", refusal: "65535 global variables",
			body: lines(65536, "store volatile i32 1, ptr GLOBAL @g%[1]d"),
			rest: lines(65536, "@g%[1]d = GLOBAL global i32 0"),
		},
		{
			name: "nested loops", vulkan: "more than 1023 deep",
			body: lines(1100, "br label %%l%[1]d\nl%[1]d: %%c%[1]d = load volatile i1, PTR %%buf") +
				reversed(lines(1100, "br i1 %%c%[1]d, label %%l%[1]d, label %%e%[1]d e%[1]d:")),
		},
		{name: "exported name", openCL: "at most 65535 bytes", rest: "define void @" + strings.Repeat("n", 65536) + "() { ret void }"},
	}
}

func reversed(text string) string {
	all := strings.SplitAfter(text, "\n")
	slices.Reverse(all)
	return strings.Join(all, "")
}

func TestExtremes(t *testing.T) {
	for _, e := range extremes() {
		for _, p := range paths {
			t.Run(e.name+"/"+p.String(), func(t *testing.T) {
				source := workload.Kernel(e.body, e.rest).Source(p.api, 1)
				var err error
				bytes := allocatedBy(func() { _, err = p.compile(source) })
				assert.Less(t, bytes, 2e9, "bytes allocated")
				if want := e.refusal + [...]string{e.openCL, e.vulkan}[p.api]; want == "" {
					require.NoError(t, err)
				} else {
					require.ErrorContains(t, err, want)
				}
			})
		}
	}
}
