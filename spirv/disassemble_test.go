package spirv

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/llc-spirv/llcspirv/internal/testenv"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// moduleOf puts a header before instructions, each an opcode and its operands.
func moduleOf(insts ...[]Word) []Word {
	words := []Word{Magic, Word(LatestVersion), 0, 1 << 20, 0}
	for _, inst := range insts {
		words = AppendInst(words, Op(inst[0]), inst[1:]...)
	}
	return words
}

func inst(op Op, operands ...Word) []Word { return append([]Word{Word(op)}, operands...) }

func named(op Op, id ID, name string) []Word { return AppendString(inst(op, id), name) }

// lines returns the disassembled instructions without their indentation.
func lines(t *testing.T, module []Word) []string {
	t.Helper()
	text, err := Disassemble(module)
	require.NoError(t, err)
	var out []string
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != ';' {
			out = append(out, line)
		}
	}
	return out
}

// requireRoundTrip checks our text with the Khronos tools alone. Assembling numbers
// ids in order of appearance, so equivalent modules come out word for word the same.
func requireRoundTrip(t *testing.T, module []Word) {
	t.Helper()
	text, err := Disassemble(module)
	require.NoError(t, err)
	reference := testenv.Run(t, Encode(module), "spirv-dis", "--raw-id", "-")
	require.Equal(t, assembled(t, string(reference)), assembled(t, string(text)))
}

func assembled(t *testing.T, text string) []Word {
	t.Helper()
	words, err := Decode(testenv.Assemble(t, text))
	require.NoError(t, err)
	return words
}

// requireSameWords is for modules whose ids already appear in order.
func requireSameWords(t *testing.T, module []Word) {
	t.Helper()
	text, err := Disassemble(module)
	require.NoError(t, err)
	require.Equal(t, module[headerWords:], assembled(t, string(text))[headerWords:])
}

func TestNumbers(t *testing.T) {
	for _, test := range []struct {
		typ, literal []Word
		want         string
	}{
		{inst(OpTypeInt, 1, 32, 0), []Word{0xffffffff}, "%uint_4294967295 = OpConstant %uint 4294967295"},
		{inst(OpTypeInt, 1, 8, 1), []Word{0xffffff80}, "%char_n128 = OpConstant %char -128"},
		{inst(OpTypeInt, 1, 64, 1), []Word{0, 1 << 31}, "%long_n9223372036854775808 = OpConstant %long -9223372036854775808"},
		{inst(OpTypeInt, 1, 48, 0), []Word{0, 1}, "%uint48_4294967296 = OpConstant %uint48 4294967296"},
		{inst(OpTypeInt, 1, 8, 0), []Word{0x100}, "%2 = OpConstant %uchar !0x100"},
		{inst(OpTypeInt, 1, 96, 0), []Word{1, 2, 3}, "%2 = OpConstant %uint96 !0x1 !0x2 !0x3"},
		{inst(OpTypeFloat, 1, 32), []Word{0x3dcccccd}, "%float_0_1 = OpConstant %float 0.1"},
		{inst(OpTypeFloat, 1, 32), []Word{0x80000000}, "%float_n0 = OpConstant %float -0"},
		{inst(OpTypeFloat, 1, 32), []Word{0xff800000}, "%float_n0x1p_128 = OpConstant %float -0x1p+128"},
		{inst(OpTypeFloat, 1, 32), []Word{0x7fc00001}, "%float_0x1_800002p_128 = OpConstant %float 0x1.800002p+128"},
		{inst(OpTypeFloat, 1, 32), []Word{3}, "%float_0x1_8pn148 = OpConstant %float 0x1.8p-148"},
		{inst(OpTypeFloat, 1, 16), []Word{0x3e00}, "%half_1_5 = OpConstant %half 1.5"},
		{inst(OpTypeFloat, 1, 64), []Word{1, 0}, "%double_0x1pn1074 = OpConstant %double 0x1p-1074"},
		{inst(OpTypeFloat, 1, 8, Word(FPEncodingFloat8E4M3EXT)), []Word{0x38}, "%2 = OpConstant %Float8E4M3EXT !0x38"},
	} {
		t.Run(test.want, func(t *testing.T) {
			module := moduleOf(test.typ, append(inst(OpConstant, 1, 2), test.literal...))
			assert.Equal(t, test.want, lines(t, module)[1])
			requireSameWords(t, module)
		})
	}
}

func TestFloatsAreExact(t *testing.T) {
	insts := [][]Word{
		inst(OpTypeFloat, 1, 16), inst(OpTypeFloat, 2, 16, Word(FPEncodingBFloat16KHR)),
		inst(OpTypeFloat, 3, 32), inst(OpTypeFloat, 4, 64),
	}
	constant := func(typ ID, literal ...Word) {
		insts = append(insts, append(inst(OpConstant, typ, ID(len(insts)+1)), literal...))
	}
	for value := Word(0); value < 1<<16; value += 7 {
		constant(1, value)
		constant(2, value)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		w := random.Uint32()
		for _, high := range []Word{w, w &^ 0x7ff00000, w >> (w % 32), w | 0x7ff00000} {
			constant(3, high)
			constant(4, random.Uint32(), high)
		}
	}
	requireSameWords(t, moduleOf(insts...))
}

func TestNamesAreUniqueAndSafe(t *testing.T) {
	names := []string{"x", "x", "x_0", "x_2", "x", "9", "uint", "a\"b\\c\n; %é\xff", ""}
	var insts [][]Word
	for i, name := range names {
		insts = append(insts, named(OpName, ID(i+1), name))
	}
	module := moduleOf(append(insts, inst(OpTypeInt, 10, 32, 0))...)
	assert.Equal(t, []string{
		`OpName %x "x"`, `OpName %x_0 "x"`, `OpName %x_0_0 "x_0"`, `OpName %x_2 "x_2"`, `OpName %x_1 "x"`,
		`OpName %_9 "9"`, `OpName %uint "uint"`, `OpName %a_b_c______ "a\"b\\c`, `OpName %9 ""`,
		`%uint_0 = OpTypeInt 32 0`,
	}, lines(t, module))
	requireSameWords(t, module)
}

func TestNestedTypeNamesStayShort(t *testing.T) {
	insts := [][]Word{inst(OpTypeBool, 1)}
	for id := ID(2); id < 200; id++ {
		insts = append(insts, inst(OpTypeArray, id, id-1, id-1))
	}
	for _, line := range lines(t, moduleOf(insts...)) {
		require.Less(t, len(line), 4*maxNameLength)
	}
}

func TestOperands(t *testing.T) {
	module := moduleOf(
		named(OpExtInstImport, 1, "OpenCL.std"),
		named(OpExtInstImport, 2, "NonSemantic.Unheard"),
		inst(OpTypeInt, 3, 64, 0),
		inst(OpTypePointer, 4, Word(StorageClassFunction), 3),
		inst(OpConstant, 3, 5, 7, 0),
		inst(OpSpecConstantOp, 3, 6, Word(OpCompositeExtract), 5, 2),
		inst(OpStore, 6, 5, Word(MemoryAccessVolatile|MemoryAccessAligned), 8),
		inst(OpSwitch, 6, 7, 0, 1, 8, 2, 0, 7),
		inst(OpExtInst, 3, 9, 1, 176, 5, 5, 6, Word(FPRoundingModeRTZ)),
		inst(OpExtInst, 3, 10, 2, 12, 5),
	)
	assert.Equal(t, []string{
		`%OpenCL_std = OpExtInstImport "OpenCL.std"`,
		`%NonSemantic_Unheard = OpExtInstImport "NonSemantic.Unheard"`,
		`%ulong = OpTypeInt 64 0`,
		`%_ptr_Function_ulong = OpTypePointer Function %ulong`,
		`%ulong_7 = OpConstant %ulong 7`,
		`%6 = OpSpecConstantOp %ulong CompositeExtract %ulong_7 2`,
		`OpStore %6 %ulong_7 Volatile|Aligned 8`,
		`OpSwitch %6 %7 4294967296 %8 2 %7`,
		`%9 = OpExtInst %ulong %OpenCL_std vstore_half_r %ulong_7 %ulong_7 %6 RTZ`,
		`%10 = OpExtInst %ulong %NonSemantic_Unheard !0xc %ulong_7`,
	}, lines(t, module))
	requireRoundTrip(t, module)
}

const peerSource = `
struct pair { float x; long n; };
constant float table[3] = {0.1f, 1e-40f, INFINITY};
kernel void k(global struct pair *p, global half *h, read_only image2d_t image, sampler_t s) {
	size_t i = get_global_id(0);
	switch (p[i].n) {
	case 1L << 40: p[i].x = sqrt(table[i]); break;
	case -3: vstore_half_rtz(p[i].x, i, h); break;
	case 5: p[i].x = read_imagef(image, s, (float2)(0.5f)).y;
	}
	barrier(CLK_LOCAL_MEM_FENCE);
}`

func TestPeersRoundTrip(t *testing.T) {
	for _, test := range []struct{ clang, peer string }{
		{"clang-22 -g0", "llc-22 -O0 -filetype=obj"},
		{"clang-19 -gline-tables-only", "llvm-spirv-19"},
		{"clang-19 -g", "llvm-spirv-19 --spirv-ext=+SPV_KHR_non_semantic_info --spirv-debug-info-version=nonsemantic-shader-100"},
	} {
		t.Run(test.peer, func(t *testing.T) {
			clang := strings.Fields(test.clang + " -target spirv64 -O1 -c -emit-llvm -x cl -o - -")
			peer := strings.Fields(test.peer + " -o - -")
			bitcode := testenv.Run(t, []byte(peerSource), clang[0], clang[1:]...)
			module, err := Decode(testenv.Run(t, bitcode, peer[0], peer[1:]...))
			require.NoError(t, err)
			requireRoundTrip(t, module)
		})
	}
}

func TestDecode(t *testing.T) {
	module := moduleOf(named(OpName, 1, "name"), inst(OpIAdd, 1, 2, 3, 4))
	swapped := slices.Clone(module)
	for i, w := range swapped {
		swapped[i] = bits.ReverseBytes32(w)
	}
	for _, words := range [][]Word{module, swapped} {
		got, err := Decode(Encode(words))
		require.NoError(t, err)
		assert.Equal(t, module, got)
	}
	var got []string
	for offset, inst := range Instructions(module) {
		got = append(got, fmt.Sprint(offset, inst.Op(), inst.Type(), inst.Result(), len(inst.Arguments())))
	}
	assert.Equal(t, []string{"5 OpName 0 0 3", "9 OpIAdd 1 2 2"}, got)
}

func TestMalformedModules(t *testing.T) {
	for want, data := range map[string][]byte{
		"magic number is missing":                      []byte("; SPIR-V\n"),
		"not a whole number of words":                  Encode(moduleOf())[:19],
		"cut short in its header":                      Encode(moduleOf())[:16],
		"word 5: an instruction claims 0 words":        Encode(append(moduleOf(), 0)),
		"claims 5 words where 2 remain":                Encode(moduleOf(inst(OpIAdd, 1, 2, 3, 4))[:7]),
		"word 5: unknown opcode 65535":                 Encode(moduleOf(inst(0xffff))),
		"OpIAdd: an operand is missing":                Encode(moduleOf(inst(OpIAdd, 1, 2, 3))),
		"OpStore: an operand is missing":               Encode(moduleOf(inst(OpStore, 1, 2, Word(MemoryAccessAligned)))),
		"OpReturn: words are left":                     Encode(moduleOf(inst(OpReturn, 1))),
		"OpName: a string has no end":                  Encode(moduleOf(inst(OpName, 1, 0x61616161))),
		"OpCapability: unknown Capability 99999":       Encode(moduleOf(inst(OpCapability, 99999))),
		"OpSpecConstantOp: opcode 52 cannot compute a": Encode(moduleOf(inst(OpSpecConstantOp, 1, 2, Word(OpSpecConstantOp)))),
	} {
		module, err := Decode(data)
		if err == nil {
			_, err = Disassemble(module)
		}
		assert.ErrorContains(t, err, want)
	}
}

// arithmetic returns a function of n additions and stores.
func arithmetic(n int) []Word {
	insts := [][]Word{
		named(OpExtInstImport, 1, "OpenCL.std"), named(OpName, 3, "seed"), inst(OpTypeInt, 2, 32, 0),
		inst(OpConstant, 2, 3, 1), inst(OpSwitch, 3, 4, 5, 6), inst(OpSpecConstantOp, 2, 4, Word(OpIAdd), 3, 3),
	}
	for id := ID(5); id < ID(5+n); id++ {
		insts = append(insts, inst(OpIAdd, 2, id, id-1, 3), inst(OpStore, 3, id, Word(MemoryAccessAligned), 4))
	}
	return moduleOf(insts...)
}

func FuzzDisassemble(f *testing.F) {
	f.Add(Encode(arithmetic(1)))
	f.Add(Encode(moduleOf(inst(OpTypeFloat, 1, 16), inst(OpConstant, 1, 2, 1), inst(OpExtInst, 1, 3, 4, 5, 6))))
	f.Fuzz(func(t *testing.T, data []byte) {
		module, err := Decode(data)
		if err != nil {
			return
		}
		r := NewRequirements(Policy{Extensions: AllExtensions()})
		for _, inst := range Instructions(module) {
			_ = r.NeedInst(inst) // it may refuse, but must not panic
		}
		if text, err := Disassemble(module); err == nil {
			require.Less(t, len(text), 200*len(data))
		}
	})
}

func BenchmarkDisassemble(b *testing.B) {
	module := arithmetic(50_000)
	b.SetBytes(int64(4 * len(module)))
	b.ReportAllocs()
	for b.Loop() {
		_, err := Disassemble(module)
		require.NoError(b, err)
	}
}

func BenchmarkDecode(b *testing.B) {
	data := Encode(arithmetic(50_000))
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		_, err := Decode(data)
		require.NoError(b, err)
	}
}
