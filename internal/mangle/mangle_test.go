package mangle

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParse(t *testing.T) {
	float4, uint32 := Type{Kind: Float, Bits: 32, Lanes: 4}, Type{Kind: Unsigned, Bits: 32}
	pointer := func(t Type, space uint8) Type {
		t.Pointers, t.Space = 1, space
		return t
	}
	named := func(name string) Type { return Type{Kind: Named, Name: name} }
	for symbol, want := range map[string]Signature{
		"_Z12get_work_dimv":            {Name: "get_work_dim"},
		"_Z3maxjj.1":                   {Name: "max", Params: []Type{uint32, uint32}},
		"_Z5fractDv4_fPU3AS1S_":        {Name: "fract", Params: []Type{float4, pointer(float4, 1)}},
		"_Z1fPU3AS3KjS0_Pj":            {Name: "f", Params: []Type{pointer(uint32, 3), pointer(uint32, 3), pointer(uint32, 0)}},
		"_Z1fPU3AS4VU7_Atomicjj":       {Name: "f", Params: []Type{pointer(uint32, 4), uint32}},
		"_Z1fPU3AS4PU3AS1j":            {Name: "f", Params: []Type{{Kind: Unsigned, Bits: 32, Pointers: 2, Space: 4, Inner: 1}}},
		"_Z1f14ocl_image2d_roS_z":      {Name: "f", Params: []Type{named("ocl_image2d_ro"), named("ocl_image2d_ro")}, Variadic: true},
		"_Z1fN1a1b1cENS_1d1eEDv4_fS4_": {Name: "f", Params: []Type{named("c"), named("e"), float4, float4}},
		"_Z1fIDv4_fjET_T0_S1_":         {Name: "f", Result: float4, Params: []Type{uint32, float4}},
		"_ZN2ns1fEPjS0_":               {Name: "f", Scoped: true, Params: []Type{pointer(uint32, 0), pointer(uint32, 0)}},
	} {
		got, ok := Parse(symbol)
		require.True(t, ok, symbol)
		want.Complete = true
		assert.Equal(t, want, got, symbol)
	}
}

func TestParseKeepsWhatItCanRead(t *testing.T) {
	for _, symbol := range []string{"_Z1fjS5_", "_Z1fjDv4", "_Z1fj9x", "_Z1fj" + strings.Repeat("P", 1000) + "i"} {
		got, ok := Parse(symbol)
		require.True(t, ok, symbol)
		assert.Equal(t, Signature{Name: "f", Params: []Type{{Kind: Unsigned, Bits: 32}}}, got, symbol)
	}
	for _, symbol := range []string{"", "main", "_Z", "_Z9f"} {
		_, ok := Parse(symbol)
		assert.False(t, ok, symbol)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"_Z5fractDv4_fPU3AS1S_", "_Z1fIDv4_fLi3EjET_T0_S1_", "_ZN2ns1fEPU3AS4VU7_AtomicjFvizE"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, symbol string) {
		if s, ok := Parse(symbol); ok {
			assert.Contains(t, symbol, s.Name)
			assert.LessOrEqual(t, len(s.Params), len(symbol))
		}
	})
}
