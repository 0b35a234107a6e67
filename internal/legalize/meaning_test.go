package legalize

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv/interp"
	"github.com/llc-spirv/llcspirv/ir"
)

// An experiment is a function test(a, b, out) of three buffers, which must fill out alike before and after [Types].
type experiment struct {
	header string                          // the data layout and other globals
	body   string                          // without the final ret
	size   int                             // of each buffer
	fill   func(r *rand.Rand, a, b []byte) // nil gives bytes that favour carries
}

func (e experiment) run(t *testing.T, triples ...string) {
	t.Helper()
	text := e.header + "\ndefine void @test(ptr %a, ptr %b, ptr %out) {\nentry:\n" + e.body + "\nret void\n}\n"
	machine := func(m *ir.Module) *interp.Machine {
		vm, err := interp.New(m, interp.Options{CheckAlignment: true})
		require.NoError(t, err, text)
		return vm
	}
	before := machine(parse(t, text))
	for _, triple := range append(triples, openCL) {
		m, err := legalized(t, triple, text)
		require.NoError(t, err, text)
		after, r := machine(m), rand.New(rand.NewPCG(1, uint64(len(text))))
		for range 40 {
			a, b, want := edgyBytes(r, e.size), edgyBytes(r, e.size), edgyBytes(r, e.size)
			if e.fill != nil {
				e.fill(r, a, b)
			}
			got := slices.Clone(want)
			_, err := before.Call("test", interp.Buffer(a), interp.Buffer(b), interp.Buffer(want))
			require.NoError(t, err, text)
			_, err = after.Call("test", interp.Buffer(a), interp.Buffer(b), interp.Buffer(got))
			require.NoError(t, err, text)
			if !slices.Equal(want, got) {
				require.Equal(t, want, got, "%s\n%s\na = %x\nb = %x", triple, text, a, b)
			}
		}
	}
}

// edgyBytes returns runs of zeros, of ones and of noise.
func edgyBytes(r *rand.Rand, n int) []byte {
	bytes := make([]byte, n)
	for i := 0; i < n; {
		kind := r.IntN(5)
		for end := min(n, i+1+r.IntN(20)); i < end; i++ {
			bytes[i] = [...]byte{0, 0xff, 1 << r.IntN(8), byte(r.Uint32()), byte(r.Uint32())}[kind]
		}
	}
	return bytes
}

// A shape is an integer type, or a vector of them if it has lanes.
type shape struct{ lanes, bits int }

func (s shape) of(scalar string) string {
	if s.lanes == 0 {
		return scalar
	}
	return fmt.Sprintf("<%d x %s>", s.lanes, scalar)
}

func (s shape) String() string { return s.of(fmt.Sprintf("i%d", s.bits)) }

func (s shape) splat(n int) string {
	if s.lanes == 0 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("splat (i%d %d)", s.bits, n)
}

func (s shape) bytes() int { return (max(s.lanes, 1)*s.bits + 7) / 8 }

func shapes() (all []shape) {
	for _, bits := range []int{1, 2, 7, 9, 24, 33, 48, 63, 65, 96, 127, 128, 129, 192, 256, 257, 448, 577} {
		all = append(all, shape{0, bits})
	}
	return append(all, shape{1, 1}, shape{3, 1}, shape{8, 1}, shape{37, 1}, shape{1, 32}, shape{5, 8}, shape{7, 16},
		shape{32, 8}, shape{19, 64}, shape{4, 3}, shape{3, 24}, shape{2, 128}, shape{3, 70})
}

// onPair returns the experiment that stores %r, of type result, which code computes from %x and %y. In code, T is their type.
func onPair(t, result any, size int, code string) experiment {
	body := "%x = load T, ptr %a, align 1\n%y = load T, ptr %b, align 1\n" + code + fmt.Sprintf("\nstore %v %%r, ptr %%out, align 1", result)
	return experiment{header: spirLayout, body: strings.ReplaceAll(body, "T", fmt.Sprint(t)), size: size + 9}
}

func TestArithmetic(t *testing.T) {
	for _, s := range shapes() {
		t.Run(s.String(), func(t *testing.T) {
			try := func(format string, args ...any) { onPair(s, s, s.bytes(), fmt.Sprintf(format, args...)).run(t) }
			for _, op := range []string{"add", "sub", "mul", "and", "or", "xor"} {
				try("%%r = %s T %%x, %%y", op)
				try("%%r = %s T %s, %%y", op, s.splat(-1))
				try("%%r = %s T zeroinitializer, %%y", op)
			}
			for _, op := range []string{"udiv", "urem", "sdiv", "srem"} {
				if s.bits == 1 && op[0] == 's' {
					continue // its only divisor is -1
				}
				try(`%%zero = icmp eq T %%y, zeroinitializer
					%%minus = icmp eq T %%y, %s
					%%bad = or %s %%zero, %%minus
					%%d = select %[2]s %%bad, T %s, T %%y
					%%r = %s T %%x, %%d`, s.splat(-1), s.of("i1"), s.splat(1), op)
			}
			for _, op := range []string{"shl", "lshr", "ashr"} {
				if s.bits > 1 {
					try("%%n = urem T %%y, %s\n%%r = %s T %%x, %%n", s.splat(s.bits), op)
				}
				for _, n := range []int{0, 1, 63, 64, 65, 128, s.bits - 1} {
					try("%%r = %s T %%x, %s", op, s.splat(n%s.bits))
				}
			}
		})
	}
}

func TestComparisons(t *testing.T) {
	for _, s := range shapes() {
		for _, predicate := range strings.Fields("eq ne ult ule ugt uge slt sle sgt sge") {
			e := onPair(s, s.of("i1"), s.bytes(), "%r = icmp "+predicate+" T %x, %y")
			e.fill = func(r *rand.Rand, a, b []byte) {
				from := r.IntN(s.bytes() + 1)
				copy(b[from:], a[from:])
			}
			e.run(t)
		}
	}
}

func TestResizing(t *testing.T) {
	for _, from := range shapes() {
		for _, bits := range []int{1, 5, 8, 24, 32, 40, 64, 65, 128, 200, 600} {
			to := shape{from.lanes, bits}
			ops := map[bool][]string{true: {"trunc"}, false: {"zext", "sext"}}[bits < from.bits]
			for _, op := range ops {
				if bits != from.bits {
					onPair(from, to, from.bytes()+to.bytes(), fmt.Sprintf("%%r = %s T %%x to %v", op, to)).run(t)
				}
			}
		}
	}
}

func TestIntegerToFloat(t *testing.T) {
	for _, s := range append(shapes(), shape{0, 32}, shape{0, 64}, shape{0, 1100}) {
		for float, precision := range map[string]int{"half": 11, "bfloat": 8, "float": 24, "double": 53} {
			for _, op := range []string{"uitofp", "sitofp"} {
				e := onPair(s, s.of(float), s.bytes()+8*max(s.lanes, 1), fmt.Sprintf("%%r = %s T %%x to %s", op, s.of(float)))
				e.run(t)
				e.fill = func(r *rand.Rand, a, _ []byte) { // halfway between two floats, or just beside
					n := new(big.Int).SetUint64(r.Uint64()>>(63-precision) | 1<<precision | 1)
					n.Lsh(n, uint(r.IntN(max(s.bits-precision, 1))))
					n.Add(n, big.NewInt(r.Int64N(3)-1)).FillBytes(a)
					slices.Reverse(a)
				}
				e.run(t)
			}
		}
	}
}

func TestFloatToInteger(t *testing.T) {
	for _, s := range shapes()[:18] {
		for float, id := range map[string]ir.Type{"half": ir.Half, "bfloat": ir.BFloat, "float": ir.Float, "double": ir.Double} {
			for _, op := range []string{"fptoui", "fptosi"} {
				e := onPair(float, s, s.bytes(), fmt.Sprintf("%%r = %s T %%x to %v", op, s))
				e.fill = func(r *rand.Rand, a, _ []byte) {
					exponent, _ := ir.FloatFormat(id)
					x := math.Ldexp(r.Float64()*0.99, r.IntN(min(s.bits, 1<<(exponent-1))+3)-3)
					if op == "fptosi" && r.IntN(2) == 0 {
						x = -x
					}
					for i := range 8 {
						a[i] = byte(ir.FloatBits(id, x) >> (8 * i))
					}
				}
				e.run(t)
			}
		}
	}
}

func TestBFloat(t *testing.T) {
	const canonical = "\n%nan = fcmp uno bfloat %v, %v\n%r = select i1 %nan, bfloat 0xR7FC0, bfloat %v"
	for _, op := range []string{"fadd", "fsub", "fmul", "fdiv", "frem"} {
		onPair("bfloat", "bfloat", 2, "%v = "+op+" T %x, %y"+canonical).run(t)
	}
	onPair("float", "bfloat", 4, "%v = fptrunc T %x to bfloat"+canonical).run(t)
	onPair("<3 x bfloat>", "<3 x bfloat>", 6, "%r = fneg T %x").run(t)
	onPair("<3 x bfloat>", "<3 x i1>", 6, "%r = fcmp ole T %x, %y").run(t)
	onPair("bfloat", "bfloat", 2, "%d = fpext T %x to double\n%v = fptrunc double %d to T"+canonical).run(t)
	// Just off a tie, where rounding to float first would land on it.
	onPair("i64", "bfloat", 8, `%high = and i64 %x, -9218903421496655872
		%tie = or i64 %high, 4607200010986061824
		%nudge = srem i64 %y, 2
		%bits = add i64 %tie, %nudge
		%d = bitcast i64 %bits to double
		%r = fptrunc double %d to bfloat`).run(t)
}

func TestBitCasts(t *testing.T) {
	for _, types := range [][]string{
		{"i1", "<1 x i1>"},
		{"i8", "<8 x i1>", "<4 x i2>", "<1 x i8>"},
		{"i15", "<15 x i1>", "<5 x i3>", "<3 x i5>"},
		{"i48", "<3 x half>", "<6 x i8>", "<2 x i24>", "<48 x i1>", "<3 x bfloat>"},
		{"double", "<64 x i1>", "<1 x i64>", "<16 x i4>", "<8 x i8>"},
		{"i128", "fp128", "<2 x i64>", "<4 x float>", "<16 x i8>", "<1 x i128>"},
		{"i480", "<15 x float>", "<60 x i8>", "<30 x half>", "<5 x i96>", "<20 x i24>"},
		{"<32 x float>", "<128 x i8>", "<16 x double>", "<8 x i128>", "i1024"},
	} {
		for _, from := range types {
			for _, to := range types {
				onPair(from, to, 128, "%r = bitcast T %x to "+to).run(t)
			}
		}
	}
}

func TestElements(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, s := range shapes()[18:] {
		elem := shape{0, s.bits}
		for _, index := range []string{"i1", "i7", "i32", "i100"} {
			dynamic := fmt.Sprintf("%%k = load i32, ptr %%b, align 1\n%%m = urem i32 %%k, %d\n%%w = zext i32 %%m to i128\n%%i = trunc i128 %%w to %s\n", s.lanes, index)
			onPair(s, elem, s.bytes(), dynamic+"%r = extractelement T %x, "+index+" %i").run(t)
			onPair(s, s, s.bytes(), dynamic+fmt.Sprintf("%%e = extractelement T %%y, i32 %d\n%%r = insertelement T %%x, %v %%e, %s %%i", s.lanes-1, elem, index)).run(t)
		}
		for i := range s.lanes {
			onPair(s, s, s.bytes(), fmt.Sprintf("%%e = extractelement T %%y, i32 %d\n%%r = insertelement T %%x, %v %%e, i32 %d", s.lanes-1-i, elem, i)).run(t)
		}
		for _, lanes := range []int{1, 2, 3, 5, 16, 21, 64} {
			for _, pick := range []func(i int) int{func(int) int { return r.IntN(2 * s.lanes) }, func(i int) int { return i % (2 * s.lanes) }} {
				mask := make([]string, lanes)
				for i := range mask {
					mask[i] = fmt.Sprint("i32 ", pick(i))
				}
				to := shape{lanes, s.bits}
				onPair(s, to, s.bytes()+to.bytes(), fmt.Sprintf("%%r = shufflevector T %%x, T %%y, %s <%s>", to.of("i32"), strings.Join(mask, ", "))).run(t)
			}
		}
	}
}

// Vulkan has shorter vectors and wider containers, and leaves memory alone.
func TestVulkanForms(t *testing.T) {
	for _, s := range []shape{{0, 3}, {0, 12}, {0, 96}, {16, 32}, {7, 32}, {5, 4}} {
		onPair(s, s, s.bytes(), "%s = mul T %x, %y\n%c = icmp slt T %s, %x\n%h = ashr T %s, "+s.splat(2)+"\n%r = select "+s.of("i1")+" %c, T %h, T %y").run(t, vulkan)
	}
}

var aggregates = []string{
	"{ i32, i1 }", "{ i8, i64, i8 }", "{ i24, { float, [2 x i48] }, <3 x i32> }", "<{ i8, i128, <5 x i16> }>",
	"{ i8, [0 x i64], i8 }", "[0 x i32]", "{}", "[3 x { i1, <4 x i1>, {} }]", "[20 x i16]", "{ [40 x i8], i7 }", "{ x86_fp80, i8 }",
}

var layouts = []string{spirLayout, "", `target datalayout = "e-i16:32-i128:128-v96:32-f32:16-a:64"`}

func TestValuesFlow(t *testing.T) {
	types := slices.Clone(aggregates)
	for _, s := range shapes() {
		types = append(types, s.String())
	}
	for _, typ := range types {
		for _, layout := range layouts {
			e := onPair(typ, typ, 256, `%n = load i3, ptr %b
				%c = trunc i3 %n to i1
				%s = select i1 %c, T %x, T %y
				br label %loop
			loop:
				%p = phi T [ %s, %entry ], [ %q, %loop ]
				%q = phi T [ zeroinitializer, %entry ], [ %f, %loop ]
				%i = phi i3 [ %n, %entry ], [ %next, %loop ]
				%f = call T @pass(T %p)
				%next = sdiv i3 %i, 2
				switch i3 %i, label %loop [ i3 0, label %done  i3 -1, label %done ]
			done:
				call spir_kernel void @kernel(T %p, ptr %out)
				%r = load T, ptr %out, align 1`)
			e.header = layout + strings.ReplaceAll(`
				define T @pass(T %x) {
					%slot = alloca [2 x T]
					%second = getelementptr [2 x T], ptr %slot, i1 false, i2 1
					store T %x, ptr %second
					%y = load T, ptr %second
					%z = freeze T %y
					ret T %z
				}
				define spir_kernel void @kernel(T %x, ptr %out) {
					store T %x, ptr %out, align 1
					ret void
				}`, "T", typ)
			e.fill = func(_ *rand.Rand, _, b []byte) { b[0] &= 7 }
			e.run(t)
		}
	}
}

func TestMembers(t *testing.T) {
	const nested = "{ i8, [2 x { i24, [2 x i16] }], i100, { i32, i1 } }"
	for path, member := range map[string]string{"0": "i8", "1, 1": "{ i24, [2 x i16] }", "1, 1, 1, 0": "i16", "2": "i100", "3, 1": "i1"} {
		onPair(nested, nested, 64, fmt.Sprintf("%%m = extractvalue T %%y, %s\n%%r = insertvalue T %%x, %s %%m, %[1]s", path, member)).run(t)
	}
}

func TestWideSwitch(t *testing.T) {
	for _, typ := range []string{"i1", "i70"} {
		e := onPair(typ, "i32", 16, `%v = and T %x, `+map[string]string{"i1": "true", "i70": "18446744073709551617"}[typ]+`
			switch T %v, label %other [ T 1, label %done `+map[string]string{"i70": "T 18446744073709551617, label %third"}[typ]+` ]
		third:
			br label %done
		other:
			br label %done
		done:
			%r = phi i32 [ 1, %entry ], [ 2, %other ], [ 3, %third ]`)
		e.run(t)
	}
}

func TestHugeSwitch(t *testing.T) {
	var cases, incoming strings.Builder
	for i := range 2*maxSwitchCases + 10 {
		fmt.Fprintf(&cases, "i17 %d, label %%%s\n", 3*i, []string{"done", "other", "other"}[i%3])
		if i%3 == 0 {
			incoming.WriteString("[ %x, %entry ], ")
		}
	}
	onPair("i17", "i17", 3, "switch i17 %x, label %done ["+cases.String()+"]\nother:\nbr label %done\ndone:\n"+
		"%r = phi i17 "+incoming.String()+"[ %x, %entry ], [ %y, %other ]").run(t)
}

func TestPointers(t *testing.T) {
	for _, lanes := range []int{1, 2, 5} {
		s := shape{lanes, 4}
		onPair(s, shape{lanes, 100}, 80, strings.NewReplacer("P", s.of("ptr"), "W", s.of("i100"), "S", s.of("i20")).Replace(`
			%p = getelementptr { i24, [3 x i48] }, ptr %a, T %x, i32 1, i64 2
			%slot = alloca P
			store P %p, ptr %slot
			%q = load P, ptr %slot
			%moved = getelementptr i16, P %q, T %y
			%c = icmp ult P %moved, %q
			%s = select `+s.of("i1")+` %c, P %moved, P %q
			%wide = ptrtoint P %s to W
			%back = inttoptr W %wide to P
			%base = getelementptr i8, ptr %a, T zeroinitializer
			%from = ptrtoint P %base to S
			%to = ptrtoint P %back to S
			%d = sub S %to, %from
			%r = sext S %d to W`)).run(t)
	}
}

// Each initializer is copied out byte by byte, so every offset in its storage type counts.
func TestInitializers(t *testing.T) {
	repeat := func(n int, format string) string {
		members := make([]string, n)
		for i := range members {
			members[i] = strings.ReplaceAll(format, "#", fmt.Sprint(i%127))
		}
		return strings.Join(members, ", ")
	}
	for _, global := range [][2]string{
		{"i1", "true"}, {"i24", "-2"}, {"i200", "-123456789012345678901234567890"}, {"fp128", "0xL00000000000000014000900000000000"},
		{"<5 x i3>", "<i3 1, i3 2, i3 3, i3 -1, i3 -4>"}, {"<5 x float>", "splat (float 1.5)"}, {"<1 x half>", "<half 2.0>"},
		{"<9 x i1>", "<i1 1, i1 0, i1 0, i1 1, i1 1, i1 0, i1 1, i1 0, i1 1>"}, {"<3 x bfloat>", "splat (bfloat 3.0)"},
		{"{ i8, i64, i16, <3 x i32>, i8 }", "{ i8 1, i64 2, i16 3, <3 x i32> <i32 4, i32 5, i32 6>, i8 7 }"},
		{"[2 x { i1, [0 x i64], i48 }]", "[{ i1, [0 x i64], i48 } zeroinitializer, { i1, [0 x i64], i48 } { i1 1, [0 x i64] poison, i48 -3 }]"},
		{"<2 x i12>", "bitcast (<3 x i8> <i8 1, i8 2, i8 3> to <2 x i12>)"},
		{"{ i8, [70000 x i16] }", "{ i8 1, [70000 x i16] [" + repeat(70000, "i16 #") + "] }"},
		{"{" + repeat(9000, "i8, i32") + "}", "{" + repeat(9000, "i8 #, i32 #") + "}"},
	} {
		for _, layout := range layouts {
			header := layout + fmt.Sprintf("\n@g = global %s %s\n", global[0], global[1])
			m := parse(t, header)
			before, err := interp.New(m, interp.Options{})
			require.NoError(t, err)
			m, err = legalized(t, openCL, header)
			require.NoError(t, err)
			after, err := interp.New(m, interp.Options{})
			require.NoError(t, err)
			require.Equal(t, before.Variable("g"), after.Variable("g"), "%.80s", global[0])
		}
	}
}

func TestAddressesInConstants(t *testing.T) {
	experiment{size: 16, header: `
		@table = global [4 x i24] [i24 10, i24 20, i24 30, i24 40]
		@index = global { i1, <3 x ptr>, i128 } { i1 true,
			<3 x ptr> <ptr null, ptr @table, ptr getelementptr ([4 x i24], ptr @table, i1 false, i64 2)>,
			i128 ptrtoint (ptr getelementptr (i24, ptr @table, i64 3) to i128) }`,
		body: `%all = load { i1, <3 x ptr>, i128 }, ptr @index
			%pointers = extractvalue { i1, <3 x ptr>, i128 } %all, 1
			%third = extractelement <3 x ptr> %pointers, i32 2
			%x = load i24, ptr %third
			%address = extractvalue { i1, <3 x ptr>, i128 } %all, 2
			br label %next
		next:
			%base = phi i128 [ ptrtoint (ptr @table to i128), %entry ]
			%distance = sub i128 %address, %base
			store i128 %distance, ptr %out, align 1
			%high = getelementptr i8, ptr %out, i32 8
			store i24 %x, ptr %high, align 1`,
	}.run(t)
}

func TestStoreOfLongConstant(t *testing.T) {
	experiment{size: 70001, body: `store [70000 x i8] c"` + strings.Repeat("abcdefg", 10000) + `", ptr %out`}.run(t)
	experiment{size: 70001, body: "store [70000 x i1] zeroinitializer, ptr %out"}.run(t)
}
