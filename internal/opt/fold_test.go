package opt_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/llc-spirv/llcspirv/internal/opt"
	"github.com/stretchr/testify/assert"
)

func TestFold(t *testing.T) {
	// A want that is only a type means that the instruction is not folded.
	for _, c := range [][2]string{
		{"add i8 200, 100", "i8 44"},
		{"sub i1 false, true", "i1 true"},
		{"mul i128 18446744073709551616, -3", "i128 -55340232221128654848"},
		{"sdiv i7 -7, 2", "i7 -3"},
		{"srem i65 -7, 2", "i65 -1"},
		{"udiv i8 -1, 2", "i8 127"},
		{"ashr i24 -256, 4", "i24 -16"},
		{"lshr i24 -256, 20", "i24 15"},
		{"shl <2 x i8> <i8 1, i8 3>, <i8 7, i8 7>", "<2 x i8> <i8 -128, i8 -128>"},
		{"shl i32 1, 32", "i32"},
		{"urem <2 x i8> <i8 1, i8 1>, <i8 1, i8 0>", "<2 x i8>"},
		{"icmp slt i160 -1, 0", "i1 true"},
		{"icmp ult i160 -1, 0", "i1 false"},
		{"sext i1 true to i100", "i100 -1"},
		{"zext i8 undef to i32", "i32 0"},
		{"freeze <2 x i8> <i8 1, i8 poison>", "<2 x i8> <i8 1, i8 0>"},
		{"select <2 x i1> <i1 true, i1 false>, <2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>", "<2 x i8> <i8 1, i8 4>"},
		{"fadd half 2048.0, 1.0", "half 2048.0"},
		{"fadd half 2050.0, 1.0", "half 2052.0"},
		{"fmul half 256.0, 256.0", "half 0xH7C00"},
		{"fdiv float 1.0, 3.0", "float 0x3FD5555560000000"},
		{"fdiv double 0.0, 0.0", "double 0x7FF8000000000000"},
		{"frem float -4.0, 2.0", "float -0.0"},
		{"fneg half 0xH7C01", "half 0xHFC01"},
		{"fadd fp128 0xL00000000000000000000000000000001, 0xL00000000000000000000000000000001", "fp128"},
		{"fcmp ueq float 0x7FF8000000000000, 1.0", "i1 true"},
		{"fcmp one float 0x7FF8000000000000, 1.0", "i1 false"},
		{"fcmp oge float -0.0, 0.0", "i1 true"},
		{"sitofp i1 true to float", "float -1.0"},
		{"uitofp i64 9223372586610589697 to float", "float 0x43E0000020000000"}, // 2^63 + 2^39 + 1: a double would lose the 1
		{"uitofp i32 65520 to half", "half 0xH7C00"},
		{"fptosi float -128.5 to i8", "i8 -128"},
		{"fptosi float 128.0 to i8", "i8"},
		{"fptoui double -0.5 to i8", "i8 0"},
		{"fptoui double -1.0 to i8", "i8"},
		{"fptrunc double 0x3FF0020000000001 to half", "half 0xH3C01"},
		{"fptosi float 1.5 to i32, !spirv.Decorations !{!{i32 39, i32 2}}", "i32"},
		{"bitcast <2 x i16> <i16 0, i16 16256> to float", "float 1.0"},
		{"bitcast i4 6 to <4 x i1>", "<4 x i1> <i1 false, i1 true, i1 true, i1 false>"},
		{"shufflevector <1 x i8> <i8 1>, <1 x i8> <i8 2>, <3 x i32> <i32 1, i32 poison, i32 0>", "<3 x i8> <i8 2, i8 poison, i8 1>"},
		{"insertvalue { i8, [2 x i8] } zeroinitializer, i8 5, 1, 1", "{ i8, [2 x i8] } { i8 0, [2 x i8] [i8 0, i8 5] }"},
		{"extractelement <2 x i8> <i8 1, i8 2>, i32 2", "i8"},
		{`extractvalue { target("spirv.Image") } zeroinitializer, 0`, `target("spirv.Image")`},
	} {
		inst, want := c[0], c[1]
		typ, _, folds := strings.Cut(want, " ")
		if closer := strings.IndexAny(want, ">}"); closer >= 0 {
			typ, folds = want[:closer+1], closer+1 < len(want)
		}
		source := fmt.Appendf(nil, "define %s @f() {\n%%r = %s\nret %[1]s %%r\n}", typ, inst)
		m := parse(t, source)
		opt.Simplify(m.Functions[0])
		if folds {
			source = fmt.Appendf(nil, "define %s @f() {\nret %s\n}", typ, want)
		}
		assert.Equal(t, printed(parse(t, source)), printed(m), inst)
	}
}
