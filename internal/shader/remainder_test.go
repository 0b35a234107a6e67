package shader_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv/internal/shader"
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/interp"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/ir/asm"
)

func TestRemainderIsExact(t *testing.T) {
	vulkan, err := target.Parse("spirv-unknown-vulkan1.3")
	require.NoError(t, err)
	for _, float := range []ir.Type{ir.Half, ir.Float, ir.Double} {
		name := ir.NewModule().TypeString(float)
		text := strings.ReplaceAll("define T @f(T %a, T %b) {\n %r = frem T %a, %b\n ret T %r\n}", "T", name)
		m, err := asm.Parse("in.ll", []byte(text), ir.ReadOptions{})
		require.NoError(t, err)
		require.NoError(t, shader.Lower(m, vulkan))
		require.NoError(t, m.Verify())
		require.NotContains(t, string(asm.Print(m)), "frem")
		vm, err := interp.New(m, interp.Options{})
		require.NoError(t, err)

		values := []float64{0, math.Copysign(0, -1), 1, -6, 3, math.Inf(1), math.NaN(), ir.FloatValue(float, 1), ir.FloatValue(float, 77)}
		random := rand.New(rand.NewPCG(1, 2))
		for range 30 {
			values = append(values, ir.FloatValue(float, random.Uint64()>>(64-m.BitsOf(float))))
		}
		for _, a := range values {
			for _, b := range values {
				result, err := vm.Call("f", interp.Float(a), interp.Float(b))
				require.NoError(t, err)
				require.Equal(t, fmt.Sprint(math.Mod(a, b)), fmt.Sprint(ir.FloatValue(float, result[0])), "frem %s %v, %v", name, a, b)
			}
		}
	}
}
