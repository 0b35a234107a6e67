package mangle_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/llc-spirv/llcspirv/internal/mangle"
	"github.com/llc-spirv/llcspirv/ir"
)

func TestSymbolSpellsAsClangDoes(t *testing.T) {
	m := ir.NewModule()
	float4, int4, global := m.VectorType(4, ir.Float), m.VectorType(4, ir.I32), m.PointerType(1)
	image := m.TargetType("spirv.Image", []ir.Type{ir.Void}, []uint32{1, 0, 0, 0, 0, 0, 1})
	for want, params := range map[string][]ir.Type{
		"_Z12get_work_dimv":                          nil,
		"_Z3mixDv4_fS_f":                             {float4, float4, ir.Float},
		"_Z5fractDv4_fPS_":                           {float4, m.PointerType(0)},
		"_Z4modfDv4_fPU3AS1S_":                       {float4, global},
		"_Z10atomic_addPU3AS1jj":                     {global, ir.I32},
		"_Z8shuffle2Dv4_fS_Dv4_j":                    {float4, float4, int4},
		"_Z4copyPU3AS1vS0_":                          {global, global},
		"_Z12write_imagef14ocl_image2d_woDv2_jDv4_f": {image, m.VectorType(2, ir.I32), float4},
	} {
		got, ok := mangle.Symbol(m, mangle.Name(want), true, params)
		assert.True(t, ok)
		assert.Equal(t, want, got)
	}
	for _, param := range []ir.Type{0, ir.Void, m.IntType(24), m.VectorType(5, ir.Float), m.VectorType(2, ir.I1), m.StructType()} {
		_, ok := mangle.Symbol(m, "f", false, []ir.Type{param})
		assert.False(t, ok, m.TypeString(param))
	}
}
