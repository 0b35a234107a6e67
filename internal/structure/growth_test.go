package structure

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv/ir"
)

// A shape is a function that repeats one step. In the step, $i is its number and $j the next one.
type shape struct {
	name             string
	start, step, end string
	perCase          string // makes the start a switch
	size             int
}

const test = "%c$i = icmp eq i32 %x, $i\n"

var shapes = []shape{
	{name: "diamonds", size: 5000, step: "b$i:\n" + test + "br i1 %c$i, label %t$i, label %b$j\nt$i:\nstore i32 $i, ptr %p\nbr label %b$j\n"},
	{name: "early exits", size: 10000, step: "b$i:\n" + test + "br i1 %c$i, label %end, label %b$j\n"},
	{name: "else ifs", size: 5000, step: "b$i:\n" + test + "br i1 %c$i, label %t$i, label %b$j\nt$i:\nstore i32 $i, ptr %p\nbr label %end\n"},
	{name: "nested ifs", size: 5000, start: "br label %b0\nu0:\nbr label %end\n", end: "br label %u$i\n",
		step: "b$i:\n" + test + "br i1 %c$i, label %b$j, label %u$i\nu$j:\n%v$i = zext i1 %c$i to i32\nstore i32 %v$i, ptr %p\nbr label %u$i\n"},
	{name: "cases", size: 1000, perCase: "i32 $i, label %b$i\n", step: "b$i:\nstore i32 $i, ptr %p\nbr label %end\n"},
	{name: "cases that fall through", size: 1000, perCase: "i32 $i, label %b$i\n", step: "b$i:\nstore i32 $i, ptr %p\nbr label %b$j\n"},
	{name: "irreducible entries", size: 2000, perCase: "i32 $i, label %b$i\n", end: "br label %b0\n", step: "b$i:\n" + test + "br i1 %c$i, label %end, label %b$j\n"},
	{name: "breaks", size: 5000, end: "br label %b0\n", step: "b$i:\n" + test + "br i1 %c$i, label %end, label %b$j\n"},
	{name: "loops in a row", size: 2000, step: "b$i:\n" + test + "br i1 %c$i, label %end, label %l$i\nl$i:\nbr i1 %y, label %b$i, label %b$j\n"},
	nestedLoops,
}

// Each loop can also leave them all.
var nestedLoops = shape{name: "nested loops", size: 100, start: "br label %b0\nu0:\nbr label %end\n", end: "br label %u$i\n",
	step: "b$i:\n" + test + "br i1 %c$i, label %end, label %b$j\nu$j:\nbr i1 %y, label %b$i, label %u$i\n"}

func (s shape) module(t testing.TB, n int) *ir.Module {
	var text strings.Builder
	write := func(template string, i int) {
		text.WriteString(strings.NewReplacer("$i", fmt.Sprint(i), "$j", fmt.Sprint(i+1)).Replace(template))
	}
	text.WriteString("define void @f(i32 %x, i1 %y, ptr %p) {\n" + s.start)
	if s.perCase != "" {
		text.WriteString("switch i32 %x, label %end [\n")
		for i := range n {
			write(s.perCase, i)
		}
		text.WriteString("]\n")
	} else if s.start == "" {
		text.WriteString("br label %b0\n")
	}
	for i := range n {
		write(s.step, i)
	}
	if write("b$i:\n"+s.end, n); s.end == "" {
		text.WriteString("br label %end\n")
	}
	text.WriteString("end:\nstore i32 -1, ptr %p\nret void\n}\n")
	return parse(t, []byte(text.String()))
}

// An input that is flat, or whose only nesting is of selections, must come out within SPIR-V's limit at any size.
func TestOutputGrowsLinearly(t *testing.T) {
	for _, s := range shapes {
		t.Run(s.name, func(t *testing.T) {
			size := func(n int) (insts int) {
				m := s.module(t, n)
				require.NoError(t, Functions(m))
				require.NoError(t, m.Verify())
				for range m.Functions[0].All() {
					insts++
				}
				return insts
			}
			assert.Less(t, size(2*s.size), size(s.size)*21/10)
		})
	}
}

func TestLoopsNestedTooDeep(t *testing.T) {
	require.NoError(t, Functions(nestedLoops.module(t, 1000)))
	assert.ErrorContains(t, Functions(nestedLoops.module(t, 20000)), "in @f: control flow nests more than 1023 deep")
}

func BenchmarkGrowth(b *testing.B) {
	for _, s := range shapes {
		for _, n := range []int{s.size, 10 * s.size} {
			b.Run(fmt.Sprint(s.name, "/", n), func(b *testing.B) {
				m := s.module(b, n)
				for b.Loop() {
					b.StopTimer()
					clone := m.Clone()
					b.StartTimer()
					require.NoError(b, Functions(clone))
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(m.Functions[0].Blocks)), "ns/block")
			})
		}
	}
}
