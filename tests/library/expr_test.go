package library

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv/examples/expr"
	"github.com/llc-spirv/llcspirv/gpu"
	"github.com/llc-spirv/llcspirv/tests/internal/driver"
)

func TestFormulas(t *testing.T) {
	const length, groups, unwritten = 100, 2, -12345
	xs, ys := make([]float32, length), make([]float32, length)
	for i := range length {
		xs[i], ys[i] = float32(i-40)/8, float32(i*i%37)+0.5
	}
	x := func(i int) float64 {
		if i < 0 || i >= length {
			return 0
		}
		return float64(xs[i])
	}
	y := func(i int) float64 { return float64(ys[i]) }
	formulas := map[string]func(i int) float64{
		"-2.5*x + sqrt(y) % 2":                   func(i int) float64 { return -2.5*x(i) + math.Mod(math.Sqrt(y(i)), 2) },
		"max(sin(x), cos(x)) / pow(y, 0.25)":     func(i int) float64 { return max(math.Sin(x(i)), math.Cos(x(i))) / math.Pow(y(i), 0.25) },
		"sum(k, -1, 2, x[index+k]) + floor(y)":   func(i int) float64 { return x(i-1) + x(i) + x(i+1) + math.Floor(y(i)) },
		"x + y + sum(j, 0, index, sum(k,0,j,1))": func(i int) float64 { return x(i) + y(i) + float64(i*(i-1)/2) },
		"when(x < 0 || x > 1 && y > 9, exp(-abs(x)), log(y))": func(i int) float64 {
			if x(i) < 0 || x(i) > 1 && y(i) > 9 {
				return math.Exp(-math.Abs(x(i)))
			}
			return math.Log(y(i))
		},
	}
	onBoth(t, func(t *testing.T, triple string, run runner) {
		for formula, value := range formulas {
			want := slices.Repeat([]float32{unwritten}, groups*expr.GroupSize)
			out := buffer(want)
			for i := range length {
				want[i] = float32(value(i))
			}
			module, err := expr.Compile(t.Context(), formula, triple)
			require.NoError(t, err, formula)
			got := run(t, module, groups, out, buffer(xs), buffer(ys), scalar(int32(length)))
			assert.InDeltaSlice(t, want, driver.Values[float32](got), 2e-3, formula)
		}
	})
}

func TestBadFormulas(t *testing.T) {
	for formula, want := range map[string]string{
		"x +":                              "formula:1:4: expected operand",
		"1 + erf(x)":                       "formula:1:5: there is no function erf",
		"when(x, 1, 2)":                    "formula:1:6: expected a comparison",
		`x < "y"`:                          "formula:1:1: expected a number",
		"sum(k, 0, 2, k) + k":              "formula:1:19: expected the name of an array",
		"sum(k, 0, 2, sum(k, 0, 2, x[k]))": "an outer sum counts with k already",
	} {
		_, err := expr.Compile(t.Context(), formula, gpu.Vulkan)
		assert.ErrorContains(t, err, want)
	}
}
