package ir_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestIntegerConstants(t *testing.T) {
	m := ir.NewModule()
	for _, width := range []int{1, 7, 64, 65, 160} {
		typ := m.IntType(width)
		ones := m.Int(typ, -1)
		assert.Equal(t, width, m.BigBits(ones).BitLen())
		assert.Equal(t, ones, m.FromBigBits(typ, big.NewInt(-1)))
		x, ok := m.Sint(ones)
		assert.True(t, ok && x == -1, width)
		_, ok = m.Uint(ones)
		assert.Equal(t, width <= 64, ok)

		wrapped := m.FromBigBits(typ, new(big.Int).Lsh(big.NewInt(1), uint(width)))
		assert.Equal(t, m.Zero(typ), wrapped)
		assert.True(t, m.IsZero(wrapped))
	}
	assert.NotEqual(t, m.Int(ir.I32, 1), m.Int(ir.I64, 1))
	for _, x := range []int64{-1, 0, 63, 64, 1<<32 + 5, 5} {
		assert.Equal(t, m.FromBits(ir.I32, uint64(x)), m.Int(ir.I32, x), x)
		assert.Equal(t, m.Int(ir.I32, x), m.Clone().Int(ir.I32, x), x)
	}
}

func TestAggregatesHaveOneForm(t *testing.T) {
	m := ir.NewModule()
	pair := m.StructType(ir.I32, ir.Float)
	assert.Equal(t, m.Zero(pair), m.Aggregate(pair, m.Int(ir.I32, 0), m.Float(ir.Float, 0)))
	assert.Equal(t, m.Undef(pair), m.Aggregate(pair, m.Undef(ir.I32), m.Undef(ir.Float)))
	assert.Equal(t, m.Poison(pair), m.Aggregate(pair, m.Poison(ir.I32), m.Poison(ir.Float)))
	assert.Equal(t, ir.ConstAggregate, m.ConstKind(m.Aggregate(pair, m.Undef(ir.I32), m.Poison(ir.Float))))
	assert.False(t, m.IsZero(m.Aggregate(pair, m.Int(ir.I32, 0), m.Float(ir.Float, math.Copysign(0, -1)))))
	assert.Equal(t, m.Float(ir.Float, 0), m.Member(m.Zero(pair), 1))
	assert.Equal(t, m.Aggregate(m.ArrayType(2, ir.I8), m.Int(ir.I8, 'h'), m.Int(ir.I8, -1)), m.ByteArray("h\xff"))
}

func TestConstantsKnowTheirGlobals(t *testing.T) {
	m := ir.NewModule()
	g := m.NewVariable("g", 1, ir.I32)
	address := m.NewExpr(ir.I64, ir.Expr{Op: ir.OpPtrToInt, Args: []ir.Value{g.Value}})
	table := m.Const(m.Aggregate(m.ArrayType(1, ir.I64), address))
	assert.True(t, table.HoldsGlobal)
	assert.EqualValues(t, 2, table.Depth)
	assert.Same(t, g, m.Global(g.Value))
	assert.Nil(t, m.Global(address))
}

func TestGEPOffset(t *testing.T) {
	m := ir.NewModule()
	record := m.StructType(ir.I8, m.ArrayType(4, ir.I32))
	variable := ir.Value(1)
	indices := []ir.Value{m.Int(ir.I8, -2), m.Int(ir.I32, 1), variable}
	strides := map[ir.Value]uint64{}
	assert.EqualValues(t, -2*20+4, m.GEPOffset(record, indices, func(index ir.Value, stride uint64) { strides[index] = stride }))
	assert.Equal(t, map[ir.Value]uint64{variable: 4}, strides)
	assert.Equal(t, ir.I32, m.GEPTarget(record, indices))
	assert.Zero(t, m.GEPTarget(record, []ir.Value{variable, variable}))
}

// Every value converts back exactly, and the point halfway to the next one goes to whichever is even.
func TestRoundingToSixteenBits(t *testing.T) {
	for typ, infinity := range map[ir.Type]uint64{ir.Half: 0x7c00, ir.BFloat: 0x7f80} {
		for bits := range uint64(1 << 16) {
			if got := ir.FloatBits(typ, ir.FloatValue(typ, bits)); got != bits {
				require.Equal(t, bits, got)
			}
		}
		for bits := range infinity - 1 {
			half := (ir.FloatValue(typ, bits) + ir.FloatValue(typ, bits+1)) / 2
			got := [3]uint64{ir.FloatBits(typ, math.Nextafter(half, 0)), ir.FloatBits(typ, half), ir.FloatBits(typ, math.Nextafter(half, 2*half))}
			if want := [3]uint64{bits, bits + bits&1, bits + 1}; got != want {
				require.Equal(t, want, got)
			}
		}
	}
	assert.EqualValues(t, 0x7bff, ir.FloatBits(ir.Half, 65519.99))
	assert.EqualValues(t, 0x7c00, ir.FloatBits(ir.Half, 65520))
	assert.EqualValues(t, 0x7e00, ir.FloatBits(ir.Half, math.Float64frombits(0x7ff0_0000_0000_0001)), "a NaN stays one")
}

func TestRoundingToFloat(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 100_000 {
		x := math.Ldexp(random.NormFloat64(), random.IntN(300)-160)
		if got, want := ir.FloatBits(ir.Float, x), uint64(math.Float32bits(float32(x))); got != want {
			require.Equal(t, want, got, x)
		}
	}
}
