package legalize

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv/ir/asm"
	"github.com/llc-spirv/llcspirv/spirv"
)

// functions returns a module of n functions that each do a hundred common things to values of type t.
func functions(n int, t string) string {
	var b strings.Builder
	b.WriteString(spirLayout)
	for i := range n {
		fmt.Fprintf(&b, "define %s @f%d(ptr %%p, i64 %%i, %[1]s %%x0) {\n", t, i)
		for j := range 20 {
			fmt.Fprintf(&b, `%%a%[2]d = getelementptr [4 x %[1]s], ptr %%p, i64 %%i, i64 1
				%%v%[2]d = load %[1]s, ptr %%a%[2]d
				%%m%[2]d = mul %[1]s %%v%[2]d, %%x%[2]d
				%%c%[2]d = icmp slt i64 %%i, %[2]d
				%%x%[3]d = select i1 %%c%[2]d, %[1]s %%m%[2]d, %[1]s %%v%[2]d
			`, t, j, j+1)
		}
		fmt.Fprintf(&b, "ret %s %%x20\n}\n", t)
	}
	return b.String()
}

func TestLegalModuleIsUntouched(t *testing.T) {
	text := functions(3, "<3 x i32>")
	m, err := legalized(t, openCL, text)
	require.NoError(t, err)
	original := parse(t, text)
	assert.Equal(t, asm.Print(original), asm.Print(m))
	assert.Equal(t, original.NumTypes(), m.NumTypes())
}

func TestParallelRunsAgree(t *testing.T) {
	text := functions(130, "<3 x i24>")
	first, err := legalized(t, openCL, text)
	require.NoError(t, err)
	second, err := legalized(t, openCL, text)
	require.NoError(t, err)
	assert.Equal(t, asm.Print(first), asm.Print(second))
}

func TestBFloatStaysWithItsExtension(t *testing.T) {
	m, tg := parse(t, "declare bfloat @f(<2 x bfloat>)"), newTarget(t, openCL)
	assert.Error(t, Check(m, tg))
	tg.Named.Add(spirv.SPV_KHR_bfloat16)
	assert.NoError(t, Check(m, tg))
}

func TestBigEndianIsRefused(t *testing.T) {
	assert.ErrorContains(t, Types(parse(t, `target datalayout = "E"`), newTarget(t, openCL)), "big-endian")
}

func TestLimits(t *testing.T) {
	divide := func(typ string, times int) string {
		return strings.ReplaceAll("define void @f(ptr %p) {\n%x = load T, ptr %p\n"+strings.Repeat("sdiv T %x, %x\n", times)+"ret void\n}", "T", typ)
	}
	for _, typ := range []string{fmt.Sprint("i", MaxIntBits), fmt.Sprintf("<%d x i8>", MaxLanes), fmt.Sprintf("<%d x i24>", MaxLanes)} {
		_, err := legalized(t, openCL, divide(typ, 1))
		assert.NoError(t, err)
	}
	doubling := "%t0 = type { i32, i1 }\n"
	for i := range 40 {
		doubling += fmt.Sprintf("%%t%d = type { %%t%d, %%t%[2]d }\n", i+1, i)
	}
	var cases strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&cases, "i65536 %d, label %%b ", i)
	}
	wideSwitch := "define void @f(i65536 %x) {\nswitch i65536 %x, label %b [" + cases.String() + "]\nb:\nret void\n}"
	for text, want := range map[string]string{
		divide(fmt.Sprint("i", MaxIntBits+1), 1): "the limit is 65536 bits",
		wideSwitch:                               "adds too many instructions",
		divide("i8388607", 1):                    "the limit is 65536 bits",
		divide("<65536 x i8>", 1):                "the limit is 4096 elements",
		divide("<4096 x i192>", 1):               "the limit is 8192 parts",
		divide("i65536", 1000):                   "adds too many instructions",
		"declare void @f([100000000 x i7])":      "the limit is 8192 parts",
		doubling + "define void @f(ptr %p) {\nload %t40, ptr %p\nret void\n}":  "adds too many instructions",
		"define void @f(ptr %p) {\nload [100000000 x i1], ptr %p\nret void\n}": "is too large to legalize",
	} {
		_, err := legalized(t, openCL, text)
		assert.ErrorContains(t, err, want, "%.80s", text)
	}
	// What stays in memory has no limit.
	_, err := legalized(t, openCL, doubling+"@a = global %t40 zeroinitializer\n@b = global [1000 x i8388607] zeroinitializer\n@c = external global <65536 x i8>")
	assert.NoError(t, err)
}

func BenchmarkTypes(b *testing.B) {
	for name, text := range map[string]string{
		"legal":       functions(1000, "i32"),
		"one-of-1000": functions(1000, "i32") + "define i24 @odd(i24 %x) {\n%y = add i24 %x, 1\nret i24 %y\n}",
		"i24":         functions(100, "i24"),
		"i128":        functions(100, "i128"),
		"v32i32":      functions(100, "<32 x i32>"),
	} {
		b.Run(name, func(b *testing.B) {
			original, tg, size := parse(b, text), newTarget(b, openCL), 0
			for _, f := range original.Functions {
				size += f.NumValues()
			}
			b.ReportAllocs()
			for b.Loop() {
				b.StopTimer()
				m := original.Clone()
				b.StartTimer()
				require.NoError(b, Types(m, tg))
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size), "ns/inst")
		})
	}
}
