package expand

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv/interp"
)

var (
	integerTypes = []string{"i1", "i2", "i4", "i8", "i16", "i24", "i32", "i33", "i48", "i64", "i65", "i128", "i200", "<5 x i24>", "<2 x i64>"}
	floatTypes   = []string{"half", "bfloat", "float", "double", "<3 x float>"}
)

func TestIntegerIntrinsicsKeepTheirMeaning(t *testing.T) {
	for _, i := range integerTypes {
		t.Run(i, func(t *testing.T) {
			for name := range strings.FieldsSeq("smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat") {
				requireKeepsMeaning(t, i, name, i, i)
			}
			for name := range strings.FieldsSeq("sadd uadd ssub usub smul umul") {
				requireKeepsMeaning(t, "{"+i+", "+like(i, "i1")+"}", name+".with.overflow", i, i)
			}
			for name := range strings.FieldsSeq("abs ctlz cttz") {
				requireKeepsMeaning(t, i, name, i, "=i1 false")
			}
			requireKeepsMeaning(t, i, "clmul", i, i)
			requireKeepsMeaning(t, i, "smul.fix.sat", i, i, "=i32 1")
			requireKeepsMeaning(t, i, "umul.fix.sat", i, i, "=i32 1")
			requireKeepsMeaning(t, i, "ctpop", i)
			requireKeepsMeaning(t, i, "bitreverse", i)
			requireKeepsMeaning(t, i, "fshl", i, i, i)
			requireKeepsMeaning(t, i, "fshr", i, i, i)
			requireKeepsMeaning(t, like(i, "i2"), "scmp", i, i)
			requireKeepsMeaning(t, like(i, "i32"), "ucmp", i, i)
		})
	}
	for _, i := range []string{"i16", "i32", "i48", "i64", "i80", "i256", "<3 x i16>"} {
		requireKeepsMeaning(t, i, "bswap", i)
	}
	for _, i := range []string{"i8", "i24", "i64", "i128"} {
		for _, by := range []int{0, 1, 7, 24, 100} {
			amount := fmt.Sprintf("=%s %d", i, by)
			requireKeepsMeaning(t, i, "fshl", i, i, amount)
			requireKeepsMeaning(t, i, "fshr", i, i, amount)
			if by < 8 {
				requireKeepsMeaning(t, i, "sshl.sat", i, amount)
				requireKeepsMeaning(t, i, "ushl.sat", i, amount)
			}
		}
	}
}

func TestFloatIntrinsicsKeepTheirMeaning(t *testing.T) {
	for _, f := range floatTypes {
		t.Run(f, func(t *testing.T) {
			for name := range strings.FieldsSeq("fabs round roundeven floor sqrt canonicalize arithmetic.fence") {
				requireKeepsMeaning(t, f, name, f)
			}
			for name := range strings.FieldsSeq("copysign minnum maxnum minimum maximum minimumnum maximumnum") {
				requireKeepsMeaning(t, f, name, f, f)
			}
			for _, i := range []string{"i1", "i2", "i8", "i17", "i32", "i64", "i128", "i200"} {
				requireKeepsMeaning(t, like(f, i), "fptosi.sat", f)
				requireKeepsMeaning(t, like(f, i), "fptoui.sat", f)
			}
			for _, i := range []string{"i8", "i12", "i32", "i64"} {
				requireKeepsMeaning(t, f, "ldexp", f, like(f, i))
			}
			for mask := 0; mask < 1024; mask += 31 {
				requireKeepsMeaning(t, like(f, "i1"), "is.fpclass", f, fmt.Sprint("=i32 ", mask))
			}
			if f != "double" { // which Vulkan has only with an extension
				requireKeepsMeaning(t, f, "fma", f, f, f)
			}
			requireKeepsMeaning(t, f, "fmuladd", f, f, f)
			requireKeepsMeaning(t, "{"+f+", "+f+"}", "modf", f)
			requireKeepsMeaning(t, "{"+f+", "+like(f, "i32")+"}", "frexp", f)
		})
	}
}

func TestReductionsKeepTheirMeaning(t *testing.T) {
	for _, lanes := range []string{"<1 x ", "<5 x "} {
		for _, i := range []string{"i1", "i7", "i32"} {
			for name := range strings.FieldsSeq("add mul and or xor smin smax umin umax") {
				requireKeepsMeaning(t, i, "vector.reduce."+name, lanes+i+">")
			}
		}
		for name := range strings.FieldsSeq("fmin fmax fminimum fmaximum") {
			requireKeepsMeaning(t, "float", "vector.reduce."+name, lanes+"float>")
		}
		requireKeepsMeaning(t, "float", "vector.reduce.fadd", "float", lanes+"float>")
		requireKeepsMeaning(t, "half", "vector.reduce.fmul", "half", lanes+"half>")
	}
}

// These results were worked out from the Language Reference, so they do not rest on the interpreter's own intrinsics.
func TestKnownResults(t *testing.T) {
	const (
		a, b   = "<4 x i8> <i8 1, i8 2, i8 3, i8 4>", "<4 x i8> <i8 5, i8 6, i8 7, i8 8>"
		six    = "<6 x i8> <i8 1, i8 2, i8 3, i8 4, i8 5, i8 6>"
		mask   = "<4 x i1> <i1 0, i1 1, i1 1, i1 0>"
		strict = `; metadata !"fpexcept.strict"`
	)
	f32 := func(x float32) uint64 { return uint64(math.Float32bits(x)) }
	for _, c := range []struct {
		result, name, args string
		want               interp.Value
	}{
		{"i4", "smul.fix", "i4 3; i4 -2; i32 1", interp.Value{13}},
		{"i4", "umul.fix", "i4 15; i4 1; i32 1", interp.Value{7}},
		{"i4", "smul.fix.sat", "i4 -8; i4 5; i32 2", interp.Value{8}},
		{"i4", "smul.fix.sat", "i4 -8; i4 -2; i32 1", interp.Value{7}},
		{"i4", "umul.fix.sat", "i4 8; i4 8; i32 2", interp.Value{15}},
		{"i4", "sdiv.fix", "i4 3; i4 -4; i32 1", interp.Value{14}},
		{"i4", "udiv.fix", "i4 1; i4 -8; i32 4", interp.Value{2}},
		{"i4", "sdiv.fix.sat", "i4 -8; i4 -1; i32 0", interp.Value{7}},
		{"i4", "udiv.fix.sat", "i4 8; i4 2; i32 2", interp.Value{15}},
		{"i4", "clmul", "i4 5; i4 6", interp.Value{14}},
		{"i8", "pext", "i8 178; i8 240", interp.Value{11}},
		{"i8", "pdep", "i8 11; i8 108", interp.Value{76}},
		{"i64", "llround", "float -2.5", interp.Value{math.MaxUint64 - 2}},
		{"i32", "lrint", "double 2.5", interp.Value{2}},
		{"float", "powi", "float -2.0; i32 -3", interp.Value{f32(-0.125)}},
		{"float", "powi", "float 3.0; i16 4", interp.Value{f32(81)}},
		{"float", "powi", "float 3.0; i64 0", interp.Value{f32(1)}},
		{"{float, float}", "sincospi", "float -1.5", interp.Value{f32(1), 0}},
		{"{float, float}", "sincospi", "float 7.0", interp.Value{0, f32(-1)}},
		{"{float, float}", "sincos", "float 0.0", interp.Value{0, f32(1)}},
		{"i16", "convert.to.fp16", "float 1.0", interp.Value{0x3c00}},
		{"float", "convert.from.fp16", "i16 16384", interp.Value{f32(2)}},
		{"i1", "is.fpclass", "half 0xH7C01; i32 1", interp.Value{1}},
		{"i1", "is.fpclass", "half 0xHFC01; i32 1022", interp.Value{0}},
		{"i1", "experimental.constrained.fcmps", `float 1.0; float 2.0; metadata !"ult"` + strict, interp.Value{1}},
		{"float", "experimental.constrained.trunc", "float 2.5" + strict, interp.Value{f32(2)}},
		{"i32", "experimental.constrained.lrint", `float 2.25; metadata !"round.upward"` + strict, interp.Value{3}},
		{"<4 x i8>", "vector.reverse", a, interp.Value{4, 3, 2, 1}},
		{"<4 x i8>", "experimental.vector.splice", a + ";" + b + "; i32 -1", interp.Value{4, 5, 6, 7}},
		{"<4 x i8>", "vector.splice.left", a + ";" + b + "; i32 1", interp.Value{2, 3, 4, 5}},
		{"<4 x i8>", "vector.splice.right", a + ";" + b + "; i32 1", interp.Value{4, 5, 6, 7}},
		{"<2 x i8>", "vector.extract", a + "; i64 2", interp.Value{3, 4}},
		{"<4 x i8>", "vector.insert", a + "; <2 x i8> <i8 9, i8 8>; i64 2", interp.Value{1, 2, 9, 8}},
		{"<8 x i8>", "vector.interleave2", a + ";" + b, interp.Value{1, 5, 2, 6, 3, 7, 4, 8}},
		{"{<2 x i8>, <2 x i8>, <2 x i8>}", "vector.deinterleave3", six, interp.Value{1, 4, 2, 5, 3, 6}},
		{"<2 x i8>", "vector.partial.reduce.add", "<2 x i8> <i8 10, i8 20>;" + a, interp.Value{14, 26}},
		{"<3 x i8>", "stepvector", "", interp.Value{0, 1, 2}},
		{"<4 x i1>", "get.active.lane.mask", "i8 253; i8 255", interp.Value{1, 1, 0, 0}},
		{"i8", "experimental.cttz.elts", mask + "; i1 false", interp.Value{1}},
		{"i32", "experimental.get.vector.length", "i64 9; i32 4; i1 false", interp.Value{4}},
		{"i8", "experimental.vector.extract.last.active", a + ";" + mask + "; i8 9", interp.Value{3}},
		{"<4 x i8>", "experimental.vector.compress", a + ";" + mask + ";" + b, interp.Value{2, 3, 7, 8}},
		{"<4 x i1>", "experimental.vector.match", a + "; <2 x i8> <i8 3, i8 4>;" + mask, interp.Value{0, 0, 1, 0}},
		{"<6 x i8>", "matrix.transpose", six + "; i32 2; i32 3", interp.Value{1, 3, 5, 2, 4, 6}},
		{"<6 x i8>", "matrix.multiply", a + ";" + six + "; i32 2; i32 2; i32 3", interp.Value{7, 10, 15, 22, 23, 34}},
		{"<4 x i8>", "vp.merge", mask + ";" + a + ";" + b + "; i32 2", interp.Value{5, 2, 7, 8}},
		{"<4 x i8>", "vp.udiv", b + "; <4 x i8> <i8 0, i8 2, i8 0, i8 0>;" + mask + "; i32 2", interp.Value{5, 3, 7, 8}},
		{"<4 x i8>", "vp.ctpop", b + "; <4 x i1> splat (i1 1); i32 4", interp.Value{2, 2, 3, 1}},
		{"<4 x i1>", "vp.icmp", a + ";" + b + `; metadata !"slt"; <4 x i1> splat (i1 1); i32 4`, interp.Value{1, 1, 1, 1}},
		{"i8", "vp.reduce.mul", "i8 5;" + a + ";" + mask + "; i32 4", interp.Value{30}},
		{"i32", "objectsize", "ptr null; i1 false; i1 true; i1 false", interp.Value{math.MaxUint32}},
		{"i1", "is.constant", "i32 7", interp.Value{1}},
		{"i32", "expect", "i32 7; i32 1", interp.Value{7}},
	} {
		var args, types []string
		for arg := range strings.FieldsFuncSeq(c.args, func(r rune) bool { return r == ';' }) {
			arg = strings.TrimSpace(arg)
			end := either(arg[0] == '<', strings.IndexByte(arg, '>')+1, strings.IndexByte(arg, ' '))
			args, types = append(args, arg), append(types, arg[:end])
		}
		text := fmt.Sprintf("declare %[1]s @llvm.%[2]s(%[3]s)\ndefine %[1]s @f() {\n%%r = call %[1]s @llvm.%[2]s(%[4]s)\nret %[1]s %%r\n}",
			c.result, c.name, strings.Join(types, ", "), strings.Join(args, ", "))
		for _, triple := range []string{openCL, vulkan} {
			got, err := expanded(t, text, triple).Call("f")
			require.NoError(t, err, text)
			require.Equal(t, c.want, got, text)
		}
	}
}

func TestVulkanHasTheSpecialCasesOfC(t *testing.T) {
	for _, name := range []string{"atan2", "pow"} {
		text := wrapper("float", name, "float", "float")
		requireSameResults(t, text, text)
	}
}

func TestSinCosPi(t *testing.T) {
	vm := expanded(t, wrapper("{double, double}", "sincospi", "double"), openCL)
	for x := -5.0; x < 5; x += 0.07 {
		got, err := vm.Call("f", interp.Float(x))
		require.NoError(t, err)
		require.InDelta(t, math.Sin(x*math.Pi), math.Float64frombits(got[0]), 1e-14)
		require.InDelta(t, math.Cos(x*math.Pi), math.Float64frombits(got[1]), 1e-14)
	}
}
