package bitcode_test

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv/internal/testenv"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/ir/asm"
	"github.com/llc-spirv/llcspirv/ir/bitcode"
)

var samples = []string{"forms", "clang14", "clang15", "clang23"}

func sample(t testing.TB, name string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return data
}

func assemble(t testing.TB, text string) []byte {
	return testenv.Run(t, []byte(text), "llvm-as-22", "-o", "-")
}

func parse(t testing.TB, data []byte, opts bitcode.Options) *ir.Module {
	m, err := bitcode.Parse("in.bc", data, opts)
	require.NoError(t, err)
	require.NoError(t, m.Verify())
	return m
}

func assertSameAsText(t *testing.T, data, text []byte) {
	for _, opts := range []bitcode.Options{{}, {LinesOnly: true}} {
		want, err := asm.Parse("in.ll", text, opts)
		require.NoError(t, err)
		got := parse(t, data, opts)
		got.SourceFile = want.SourceFile // llvm-as makes one up
		assert.Equal(t, string(asm.Print(want)), string(asm.Print(got)), "%+v", opts)
	}
}

func TestSamplesEqualTheirText(t *testing.T) {
	for _, name := range samples {
		t.Run(name, func(t *testing.T) {
			data, text := sample(t, name+".bc"), sample(t, name+".ll")
			assert.True(t, bitcode.Is(data))
			assert.False(t, bitcode.Is(text))
			assertSameAsText(t, data, text)
		})
	}
}

func TestClangsBitcodeEqualsItsText(t *testing.T) {
	for _, command := range []string{"clang-19 -O0 -g", "clang-19 -O2", "clang-22 -O0 -g", "clang-22 -O2 -g -fno-discard-value-names"} {
		t.Run(command, func(t *testing.T) {
			words := append(strings.Fields(command), "-target", "spirv64", "-cl-no-stdinc", "-emit-llvm", "testdata/kernel.cl", "-o", "-")
			emit := func(form string) []byte {
				return testenv.Run(t, nil, words[0], append(slices.Clone(words[1:]), form)...)
			}
			assertSameAsText(t, emit("-c"), emit("-S"))
		})
	}
}

func TestEveryLLVMGivesTargetTypes(t *testing.T) {
	for _, name := range samples[1:] {
		m := parse(t, sample(t, name+".bc"), bitcode.Options{})
		params := m.Function("blend").Signature().Fields
		assert.Equal(t, `target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)`, m.TypeString(params[2]), name)
		assert.Equal(t, `target("spirv.Sampler")`, m.TypeString(params[3]), name)
	}
}

func TestLinesOnly(t *testing.T) {
	for _, name := range []string{"clang14.bc", "clang23.bc"} {
		m := parse(t, sample(t, name), bitcode.Options{LinesOnly: true})
		assert.NotRegexp(t, `dbg[_.](value|declare)|DI\w+(Type|Variable)`, string(asm.Print(m)))
		f := m.Function("blend")
		last := f.Terminator(f.Entry())
		assert.Equal(t, ir.Source{Directory: ".", File: "kernel.cl", Line: 18, Column: 3}, f.Errorf(last, "").Source)
	}
}

func wrap(data []byte) []byte {
	var header []byte
	for _, word := range []int{0x0b17c0de, 0, 20, len(data), 0} {
		header = binary.LittleEndian.AppendUint32(header, uint32(word))
	}
	return append(header, data...)
}

func TestWrapperAndPadding(t *testing.T) {
	data := append(wrap(sample(t, "forms.bc")), 0, 0, 0)
	assert.True(t, bitcode.Is(data))
	assertSameAsText(t, data, sample(t, "forms.ll"))
}

func TestEveryTruncationIsAnError(t *testing.T) {
	files := [][]byte{wrap(sample(t, "forms.bc"))}
	for _, name := range samples {
		files = append(files, sample(t, name+".bc"))
	}
	for _, data := range files {
		for n := range data {
			_, err := bitcode.Parse("in.bc", data[:n:n], bitcode.Options{})
			require.IsType(t, &ir.Error{}, err, "%d of %d bytes", n, len(data))
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"define void @f() personality ptr null {\n invoke void @f() to label %a unwind label %b\na: ret void\nb: landingpad i32 cleanup\n ret void }",
			"in.bc: error: in @f, at instruction 1: exception handling (invoke, landingpad, resume) is not supported: SPIR-V has no exceptions; compile with -fno-exceptions"},
		{"define void @f(ptr %p) {\n fence acquire\n indirectbr ptr %p, [] }", "at instruction 2: indirectbr"},
		{"define ptr @f() {\n br label %a\na: ret ptr blockaddress(@f, %a) }", "blockaddress"},
		{"define void @f(ptr %p) {\n va_arg ptr %p, i32\n ret void }", "va_arg is not supported: a SPIR-V function takes a fixed list of arguments; pass a pointer to them"},
		{"define void @f() {\n call void @f() [ \"deopt\"() ]\n ret void }", `the operand bundle "deopt"`},
		{"module asm \"nop\"", "module-level inline assembly"},
		{"declare void @f(<vscale x 2 x i8>)", "scalable vector"},
		{"define void @f() prefix i32 1 { ret void }", "prefix or prologue"},
		{"@i = ifunc void (), ptr @f\ndefine ptr @f() { ret ptr null }", "ifunc"},
		{"@g = external global " + strings.Repeat("[1 x ", 300) + "i8" + strings.Repeat("]", 300), "limit of 256 levels"},
		{"@g = global i64 " + strings.Repeat("add (i64 ", 300) + "1" + strings.Repeat(", i64 ptrtoint (ptr @g to i64))", 300), "limit of 256 levels"},
	} {
		_, err := bitcode.Parse("in.bc", assemble(t, c.text), bitcode.Options{})
		assert.ErrorContains(t, err, c.want)
	}
}

// manyFunctions returns a module that is large enough to be read in parallel, whose functions share metadata.
func manyFunctions(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "define i32 @f%d(ptr %%0) {\n", i)
		for j := range 40 {
			v := 2 + 3*j
			fmt.Fprintf(&text, "  %%%d = getelementptr i32, ptr %%0, i64 %d\n  %%%d = load i32, ptr %%%[1]d, align 4\n", v, j, v+1)
			fmt.Fprintf(&text, "  %%%d = mul i32 %%%d, %d\n  store i32 %%%[1]d, ptr %%0, align 4\n", v+2, v+1, i+j)
		}
		fmt.Fprintf(&text, "  ret i32 0, !note !%d\n}\n!%d = distinct !{!\"note\", !%d}\n", i/2, i, i/3)
	}
	return text.String()
}

func TestManyFunctions(t *testing.T) {
	text := manyFunctions(100)
	assertSameAsText(t, assemble(t, text), []byte(text))
}

func FuzzParse(f *testing.F) {
	for _, name := range samples {
		f.Add(sample(f, name+".bc"), false)
		f.Add(sample(f, name+".bc"), true)
	}
	f.Fuzz(func(t *testing.T, data []byte, linesOnly bool) { survive(t, data, linesOnly) })
}

// survive checks that data gives an error, or a module that the verifier and the printer can take.
func survive(t *testing.T, data []byte, linesOnly bool) {
	m, err := bitcode.Parse("in.bc", data, bitcode.Options{LinesOnly: linesOnly})
	if err != nil {
		require.IsType(t, &ir.Error{}, err)
	} else if m.Verify() == nil {
		asm.Print(m)
	}
}

func TestFlippedBits(t *testing.T) {
	for _, name := range samples {
		data := sample(t, name+".bc")
		for bit := 0; bit < 8*len(data); bit += 67 {
			data[bit/8] ^= 1 << (bit % 8)
			survive(t, data, false)
			data[bit/8] ^= 1 << (bit % 8)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	run := func(b *testing.B, data []byte) {
		b.SetBytes(int64(len(data)))
		b.ReportAllocs()
		for b.Loop() {
			_, err := bitcode.Parse("in.bc", data, bitcode.Options{LinesOnly: true})
			require.NoError(b, err)
		}
	}
	b.Run("kernel", func(b *testing.B) { run(b, sample(b, "clang23.bc")) })
	b.Run("large", func(b *testing.B) { run(b, assemble(b, manyFunctions(2000))) })
}
