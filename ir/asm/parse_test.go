package asm_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/llc-spirv/llcspirv/internal/testenv"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/ir/asm"
)

func archive(t testing.TB, name string) []txtar.File {
	a, err := txtar.ParseFile("testdata/" + name + ".txtar")
	require.NoError(t, err)
	return a.Files
}

func parse(t testing.TB, text string) *ir.Module {
	t.Helper()
	m, err := asm.Parse("in.ll", []byte(text), asm.Options{})
	require.NoError(t, err)
	return m
}

func reprint(t testing.TB, text string) string {
	t.Helper()
	return string(asm.Print(parse(t, text)))
}

func TestCanonicalTextIsUnchanged(t *testing.T) {
	for _, file := range archive(t, "canonical") {
		t.Run(file.Name, func(t *testing.T) {
			text := string(file.Data)
			assert.Equal(t, text, reprint(t, text))
			edited := "\uFEFF; größe } \"\n" + strings.NewReplacer("\n", " ; é\r\n", "  ", "\t").Replace(text)
			assert.Equal(t, text, reprint(t, edited), "with a byte-order mark, CRLF, tabs and comments")
			assert.Equal(t, text, reprint(t, strings.ReplaceAll(text, "\n", ";}\r")), "with CR alone")
		})
	}
}

func TestLLVMAcceptsCanonicalText(t *testing.T) {
	for _, file := range archive(t, "canonical") {
		assert.NotEmpty(t, testenv.Run(t, file.Data, "llvm-as-22"), file.Name)
	}
}

func TestSpellings(t *testing.T) {
	files := archive(t, "spellings")
	for i := 0; i < len(files); i += 2 {
		t.Run(files[i].Name, func(t *testing.T) {
			assert.Equal(t, string(files[i+1].Data), reprint(t, string(files[i].Data)))
		})
	}
}

func TestLiterals(t *testing.T) {
	for literal, bits := range map[string]string{
		"i8 255": "ff", "i8 -1": "ff", "i8 257": "1", "i16 u0xBEEF": "beef", "i16 s0x80": "ff80",
		"i64 18446744073709551615": "ffffffffffffffff", "i65 18446744073709551616": "10000000000000000", "i72 -2": "fffffffffffffffffe",
		"float 1.000000e-01": "3dcccccd", "float 0x3FB99999A0000000": "3dcccccd", "float f0x3DCCCCCD": "3dcccccd",
		"float 9.999940e-41": "116c2", "float -0.0": "80000000", "float +0x1.8p1": "40400000",
		"float +inf": "7f800000", "float -qnan": "ffc00000", "float +nan(0x7)": "7fc00007", "float +snan(0x5)": "7f800005",
		"double 1.0e+300": "7e37e43c8800759c", "double -inf": "fff0000000000000",
		"half 9.997550e-02": "2e66", "half 0xH7E00": "7e00", "half +qnan": "7e00", "half 0x3FF0000000000000": "3c00",
		"half 65504.0": "7bff", "half 6.0e-8": "1", "half -0.0": "8000", "bfloat 1.5": "3fc0",
		"half 1.00048828125":                   "3c00", // a tie goes to even
		"half 1.00048828125000000000000000001": "3c01", // as a double, this would be that tie
		"fp128 -2.0":                           "c0000000000000000000000000000000",
		"x86_fp80 1.5":                         "3fffc000000000000000",
		"x86_fp80 +inf":                        "7fff8000000000000000",
	} {
		m := parse(t, "@g = global "+literal)
		assert.Equal(t, bits, m.BigBits(m.Variables[0].Init).Text(16), literal)
	}
}

func TestRepeatedTypes(t *testing.T) {
	var types []string
	for n := range 12 { // more than the parser remembers, and each the start of a later one
		types = append(types, fmt.Sprintf("<%d x i8>", n+1), `target("a"`+strings.Repeat(", 1", n)+")")
	}
	for _, order := range [][]string{slices.Repeat(types, 2), slices.Sorted(slices.Values(slices.Repeat(types, 3)))} {
		m := parse(t, "declare void @f("+strings.Join(order, ", ")+")")
		for i, param := range m.Functions[0].Signature().Fields {
			assert.Equal(t, order[i], m.TypeString(param))
		}
	}

	m := parse(t, "define void @f() {\n  %x = freeze <2 x i8> ; ab\n poison\n  ret void\n}\n@g = external global <2 x i8> ; a")
	assert.NoError(t, m.Verify(), "a comment that the file's end cuts short is no part of a type")

	m = parse(t, `@a = external global <2 x ptr addrspace("G")>
target datalayout = "G1"
@b = external global <2 x ptr addrspace("G")>
@c = external global i8`)
	assert.Equal(t, "<2 x ptr addrspace(1)>", m.TypeString(m.Variables[1].Content))
}

func TestPositions(t *testing.T) {
	m := parse(t, "\n @g = global i8 0\ndefine void @f() {\n\t%x = add i8 1, 2\n  ret void\n}")
	f := m.Functions[0]
	assert.Equal(t, "in.ll:2:2", m.Errorf(m.Variables[0].Pos, "").Place())
	assert.Equal(t, "in.ll:3:13", f.Errorf(0, "").Place())
	assert.Equal(t, "in.ll:4:2", f.Errorf(f.Insts(f.Entry())[0], "").Place())
}

func TestLinesOnly(t *testing.T) {
	m, err := asm.Parse("in.ll", archive(t, "canonical")[2].Data, asm.Options{LinesOnly: true})
	require.NoError(t, err)
	f := m.Functions[0]
	require.Len(t, f.Insts(f.Entry()), 1)
	assert.Equal(t, ir.Source{File: "k.cl", Line: 4}, m.SourceOf(f.Loc(f.Terminator(f.Entry()))))
	assert.NotContains(t, string(asm.Print(m)), "Type(")
}

func TestBlocksAreNumberedInOrder(t *testing.T) {
	f := parse(t, "define void @f() { br label %c b: ret void c: br label %b }").Functions[0]
	assert.Equal(t, []ir.Block{1, 2, 3}, f.Blocks)
}

// repeat joins n copies of a format that takes the number of the copy and the next number.
func repeat(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

func TestLongChains(t *testing.T) {
	const n = 100_000
	for _, text := range []string{
		"!list = !{!0}\n\n" + repeat(n, "!%d = !{!%d}\n") + fmt.Sprintf("!%d = !{}\n", n),
		"define void @f() {\n" + repeat(n, "b%d:\n  br label %%b%d\n\n") + fmt.Sprintf("b%d:\n  ret void\n}\n", n),
		repeat(n, "@%d = global ptr @%d\n") + fmt.Sprintf("@%d = global i8 0\n", n),
	} {
		assert.True(t, text == reprint(t, text), "%.40s", text)
	}
}

func manyFunctions(n int) string {
	return repeat(n, `define i32 @f%d(ptr addrspace(1) %%0, <4 x float> %%1) {
  %%3 = alloca i32, align 4
  %%4 = getelementptr inbounds <4 x float>, ptr addrspace(1) %%0, i64 %[2]d
  %%5 = fmul contract <4 x float> %%1, splat (float 5.000000e-01)
  store <4 x float> %%5, ptr addrspace(1) %%4, align 16
  br label %%6

6:
  %%7 = call i32 @f%[2]d(ptr addrspace(1) %%4, <4 x float> %%5)
  ret i32 %%7
}

`) + fmt.Sprintf("declare i32 @f%d(ptr addrspace(1), <4 x float>)\n", n)
}

func TestBodiesInParallel(t *testing.T) {
	text := manyFunctions(3000)
	assert.True(t, text == reprint(t, text))
	_, err := asm.Parse("in.ll", []byte(strings.ReplaceAll(text, "alloca", "allocate")), asm.Options{})
	assert.ErrorContains(t, err, "in.ll:2:8: error: in @f0:", "the first error in the text is the one reported")
}

func BenchmarkParse(b *testing.B) {
	for _, n := range []int{4, 40_000} {
		source := []byte(manyFunctions(n))
		b.Run(fmt.Sprint(n, " functions"), func(b *testing.B) {
			b.SetBytes(int64(len(source)))
			b.ReportAllocs()
			for b.Loop() {
				_, err := asm.Parse("in.ll", source, asm.Options{})
				require.NoError(b, err)
			}
		})
	}
}

func FuzzParse(f *testing.F) {
	for _, file := range append(archive(f, "canonical"), archive(f, "spellings")...) {
		f.Add(file.Data)
	}
	for _, c := range refusals {
		f.Add([]byte(strings.Replace(c.text, marker, "", 1)))
	}
	f.Fuzz(func(t *testing.T, source []byte) {
		m, err := asm.Parse("in.ll", source, asm.Options{})
		if err != nil {
			var placed *ir.Error
			require.ErrorAs(t, err, &placed)
			require.Positive(t, placed.Line)
			return
		}
		if text := string(asm.Print(m)); m.Verify() == nil {
			// Reading drops what printing has made dead, so the text settles one round later.
			settled := reprint(t, text)
			require.Equal(t, settled, reprint(t, settled))
		}
	})
}
