package expand

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/ir/asm"
)

func TestRulesAreSorted(t *testing.T) {
	assert.True(t, slices.IsSortedFunc(rules[:], func(a, b rule) int { return strings.Compare(a.name, b.name) }))
}

// Each name in a table of the manual is treated as its heading says, and each rule and refusal is in the manual.
func TestManualIsTrue(t *testing.T) {
	page, err := os.ReadFile("../../docs/intrinsics.md")
	require.NoError(t, err)
	listed := make(map[string][]string)
	for section := range strings.SplitSeq(string(page), "\n## ") {
		heading, _, _ := strings.Cut(section, "\n")
		for _, row := range regexp.MustCompile(`(?m)^\| (`+"`"+`[^|]*)\|`).FindAllStringSubmatch(section, -1) {
			listed[heading] = append(listed[heading], strings.Fields(strings.ReplaceAll(row[1], "`", ""))...)
		}
	}
	actual := make(map[string][]string)
	for _, r := range rules {
		heading := either(isDropped(&r), "Dropped", "Lowered")
		actual[heading] = append(actual[heading], r.name)
	}
	for _, r := range refusals {
		actual["Refused"] = append(actual["Refused"], strings.Fields(r.prefixes)...)
	}
	for heading, names := range actual {
		matches := func(pattern, name string) bool { ok, _ := path.Match(pattern, name); return ok }
		for _, name := range names {
			assert.True(t, slices.ContainsFunc(listed[heading], func(p string) bool { return matches(p, name) }), "%s is not under %s", name, heading)
		}
		for _, pattern := range listed[heading] {
			assert.True(t, slices.ContainsFunc(names, func(name string) bool { return matches(pattern, name) }), "%s is under %s", pattern, heading)
		}
	}
}

func isDropped(r *rule) bool {
	return fmt.Sprintf("%p", r.lower) == fmt.Sprintf("%p", (*expander).drop)
}

// Whatever types an intrinsic is declared with, the outcome is valid IR or an error.
func TestAnySignatureIsSafe(t *testing.T) {
	names := strings.Fields(`vp.add vp.udiv vp.select vp.load vp.store vp.gather vp.scatter vp.fcmp vp.trunc vp.abs vp.reduce.add vp.reduce.fmax
		vp.ptrtoint vp.freeze vp.memcpy vp.trap experimental.constrained.fadd experimental.constrained.sitofp experimental.constrained.fptrunc
		experimental.constrained.lrint experimental.constrained.sin experimental.constrained.fcmp`)
	for _, r := range rules {
		names = append(names, r.name)
	}
	random := rand.New(rand.NewPCG(3, 4))
	for _, name := range names {
		for round := range 150 {
			m := ir.NewModule()
			pointer := m.PointerType(1)
			types := []ir.Type{
				ir.I1, ir.I8, ir.I32, ir.I32, ir.I64, ir.Float, ir.Half, pointer, pointer, ir.Metadata, m.VectorType(2, ir.I1),
				m.VectorType(2, ir.I32), m.VectorType(4, ir.I32), m.VectorType(2, ir.Float), m.VectorType(2, pointer), m.StructType(ir.I32, ir.I1),
			}
			pick := func() ir.Type { return types[random.IntN(len(types))] }
			params, result := make([]ir.Type, random.IntN(6)), ir.Void
			// Most rounds look for types that pass the first check, since those go deepest.
			for range 300 {
				params = params[:random.IntN(cap(params)+1)]
				for i := range params {
					params[i] = either(i > 0 && random.IntN(3) == 0, params[0], pick())
				}
				if result = pick(); len(params) > 0 && random.IntN(2) == 0 {
					result = params[random.IntN(len(params))]
				}
				if result == ir.Metadata {
					result = ir.Void
				}
				if round < 10 || findRule(rules[:], name).accepts(m, result, params) {
					break
				}
			}
			b := ir.NewBuilder(m.NewFunction("f", m.FuncType(result)))
			args := make([]ir.Value, len(params))
			for i, param := range params {
				switch {
				case param == ir.Metadata:
					args[i] = m.NewString([]string{"fpexcept.strict", "round.upward", "oeq"}[random.IntN(3)]).Value()
				case m.Kind(param) == ir.IntKind && random.IntN(4) > 0:
					args[i] = m.Int(param, random.Int64N(6)-1)
				default:
					args[i] = b.Freeze(m.Zero(param))
				}
			}
			if v := b.Call(m.NewFunction("llvm."+name, m.FuncType(result, params...)), args...); result == ir.Void {
				b.RetVoid()
			} else {
				b.Ret(v)
			}
			require.NotPanics(t, func() { _ = expandAll(t, m, newTarget(t, either(round%2 == 0, openCL, vulkan))) }, "%s", asm.Print(m))
		}
	}
}

// manyFunctions returns n functions, each with the body that the template gives for one of several widths.
func manyFunctions(n int, declaration, body string) string {
	var text strings.Builder
	widths := []string{"i8", "i16", "i32", "i64"}
	for _, width := range widths {
		text.WriteString(strings.ReplaceAll(declaration+"\n", "INT", width))
	}
	for i := range n {
		fmt.Fprintf(&text, strings.ReplaceAll("define void @f%d(INT %%x, ptr addrspace(1) %%p) {\n%s  ret void\n}\n", "INT", widths[i%4]),
			i, strings.Repeat("  "+strings.ReplaceAll(body, "INT", widths[i%4])+"\n", 50))
	}
	return text.String()
}

func TestOutputDoesNotDependOnThreads(t *testing.T) {
	text := manyFunctions(300, "declare INT @llvm.smul.fix.sat.INT(INT, INT, i32)", "call INT @llvm.smul.fix.sat.INT(INT %x, INT %x, i32 2)")
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := expansionText(t, text, nil)
	runtime.GOMAXPROCS(4)
	require.Equal(t, want, expansionText(t, text, nil))
}

func TestNativeCallsAreNotRewritten(t *testing.T) {
	m := parse(t, manyFunctions(4, "declare void @llvm.memcpy.p1.p1.INT(ptr addrspace(1), ptr addrspace(1), INT, i1)",
		"call void @llvm.memcpy.p1.p1.INT(ptr addrspace(1) %p, ptr addrspace(1) %p, INT %x, i1 false)"))
	f := m.Function("f0")
	blocks, values := &f.Blocks[0], f.NumValues()
	require.NoError(t, expandAll(t, m, newTarget(t, openCL)))
	assert.Same(t, blocks, &f.Blocks[0])
	assert.Equal(t, values, f.NumValues())
}

func BenchmarkExpand(b *testing.B) {
	for _, c := range []struct{ name, declaration, body string }{
		{"nothing", "", "add INT %x, %x"},
		{"native", "declare INT @llvm.smin.INT(INT, INT)", "call INT @llvm.smin.INT(INT %x, INT %x)"},
		{"dropped", "declare void @llvm.fake.use.INT(INT)", "call void @llvm.fake.use.INT(INT %x)"},
		{"funnel", "declare INT @llvm.fshl.INT(INT, INT, INT)", "call INT @llvm.fshl.INT(INT %x, INT %x, INT %x)"},
		{"atomic", "", "atomicrmw nand ptr addrspace(1) %p, INT %x monotonic"},
	} {
		b.Run(c.name, func(b *testing.B) {
			const functions = 200
			original, tg := parse(b, manyFunctions(functions, c.declaration, c.body)), newTarget(b, openCL)
			for b.Loop() {
				b.StopTimer()
				m := original.Clone()
				b.StartTimer()
				for _, pass := range passes {
					require.NoError(b, pass(m, tg))
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*functions*50), "ns/inst")
		})
	}
}
