package expand

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestVariableAllocaGetsItsGreatestCount(t *testing.T) {
	const refused = 0
	for _, c := range []struct {
		count string // computes %count from %n, and from %small, which is at most 9
		want  uint64
	}{
		{"zext i8 %byte to i32", 255},
		{"sext i8 %byte to i32", refused},
		{"sext i8 %digit to i32", 9},
		{"select i1 %c, i32 %small, i32 20", 20},
		{"select i1 %c, i32 %small, i32 %n", refused},
		{"lshr i32 %n, 28", 15},
		{"lshr i32 %n, %small", refused},
		{"udiv i32 %small, %n", 9},
		{"mul i32 %small, %small", 81},
		{"shl i32 3, %small", 1536},
		{"add i32 %small, -1", refused},
		{"sub i32 %small, 1", refused},
		{"call i32 @llvm.umin.i32(i32 %n, i32 40)", 40},
		{"and i32 %n, 0", 1},
		{"and i32 %n, 65535", refused},
	} {
		m := parse(t, `
declare i32 @llvm.umin.i32(i32, i32)
define void @f(i1 %c, i8 %byte, i32 %n) {
  %digit = urem i8 %byte, 10
  %small = zext i8 %digit to i32
  %count = `+c.count+`
  %cells = alloca i32, i32 %count
  ret void
}`)
		err := Flow(m, newTarget(t, openCL))
		if c.want == refused {
			assert.ErrorContains(t, err, "only known at run time", c.count)
			continue
		}
		require.NoError(t, err, c.count)
		f := m.Function("f")
		got, _ := m.Uint(f.Arg(f.Insts(f.Entry())[3], 0))
		assert.Equal(t, c.want, got, c.count)
	}
}

func TestFreezeKeepsDefinedShifts(t *testing.T) {
	for _, i := range []string{"i8", "i24", "i33", "i128"} {
		text := strings.ReplaceAll(`
define T @f(T %x, T %by) {
  %shifted = lshr T %x, %by
  %frozen = freeze T %shifted
  %defined = icmp ult T %by, `+i[1:]+`
  %r = select i1 %defined, T %frozen, T 0
  ret T %r
}`, "T", i)
		requireSameResults(t, text, text)
	}
}
