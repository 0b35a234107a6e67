package ir_test

import (
	"sync"
	"testing"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func moduleWithLayout(t *testing.T, text string) *ir.Module {
	layout, err := ir.ParseDataLayout(text)
	require.NoError(t, err)
	m := ir.NewModule()
	m.SetLayout(layout)
	return m
}

func TestTypesAreInterned(t *testing.T) {
	m := ir.NewModule()
	all := func() []ir.Type {
		return []ir.Type{
			m.IntType(32), m.IntType(24), m.PointerType(0), m.PointerType(1), m.VectorType(2, ir.I32), m.ArrayType(2, ir.I32),
			m.StructType(), m.StructType(ir.I32), m.PackedStructType(ir.I32), m.NamedStructType("a", false, ir.I32),
			m.NamedStructType("a", false), m.OpaqueStructType("a"), m.FuncType(ir.Void), m.VariadicFuncType(ir.Void), m.FuncType(ir.Void, ir.I32),
			m.TargetType("a", nil, nil), m.TargetType("b", nil, nil), m.TargetType("a", []ir.Type{ir.I32}, nil),
			m.TargetType("a", nil, []uint32{uint32(ir.I32)}), m.TargetType("a", nil, []uint32{0}), m.TargetType("a", nil, []uint32{0, 0}),
		}
	}
	first := all()
	assert.Equal(t, first, all())
	assert.Equal(t, ir.I32, first[0])
	for i, a := range first {
		assert.NotContains(t, first[:i], a, m.TypeString(a))
	}
}

func TestSizes(t *testing.T) {
	m := moduleWithLayout(t, "e-i64:64-v96:128-p3:32:32-p7:160:256:256:32-p8:128:128")
	padded := m.StructType(ir.I8, ir.I64, ir.I16)
	for _, c := range []struct {
		typ                ir.Type
		store, size, align uint64
	}{
		{ir.I1, 1, 1, 1}, {m.IntType(24), 3, 4, 4}, {m.IntType(48), 6, 8, 8}, {m.IntType(129), 17, 24, 8},
		{ir.Half, 2, 2, 2}, {ir.Double, 8, 8, 8}, {ir.X86FP80, 10, 16, 16},
		{m.PointerType(1), 8, 8, 8}, {m.PointerType(3), 4, 4, 4}, {m.PointerType(7), 20, 32, 32}, {m.PointerType(8), 16, 16, 16},
		{m.VectorType(3, ir.Float), 12, 16, 16}, {m.VectorType(9, ir.I1), 2, 2, 2}, {m.VectorType(2, m.PointerType(7)), 40, 64, 64},
		{m.ArrayType(0, ir.I32), 0, 0, 4}, {m.ArrayType(3, m.IntType(24)), 12, 12, 4},
		{m.StructType(), 0, 0, 1}, {padded, 24, 24, 8}, {m.PackedStructType(ir.I8, ir.I64), 9, 9, 1},
	} {
		info := m.Info(c.typ)
		assert.Equal(t, []uint64{c.store, c.size, c.align}, []uint64{info.StoreSize, info.Size, info.Align}, m.TypeString(c.typ))
	}
	assert.Equal(t, []uint64{0, 8, 16}, m.Info(padded).Offsets)
	assert.EqualValues(t, ir.MaxSize, m.SizeOf(m.ArrayType(1<<40, m.ArrayType(1<<40, ir.I8))), "sizes saturate")
	assert.Equal(t, ir.I32, m.IndexType(m.PointerType(7)))
	assert.Equal(t, m.IntType(128), m.IndexType(m.VectorType(2, m.PointerType(8))))
}

func TestSetLayoutMeasuresExistingTypes(t *testing.T) {
	m := ir.NewModule()
	pair := m.StructType(ir.I8, m.PointerType(0))
	require.EqualValues(t, 16, m.SizeOf(pair))
	m.SetLayout(*moduleWithLayout(t, "p:32:32").Layout())
	assert.EqualValues(t, 8, m.SizeOf(pair))
	assert.Equal(t, pair, m.StructType(ir.I8, m.PointerType(0)))
}

func TestDataLayout(t *testing.T) {
	l := moduleWithLayout(t, "E-m:e-p:64:64-p7:160:256:256:32-i64:64-a:0:32-Fi8-n32:64-S32-A5-G1-P4-ni:7:8").Layout()
	assert.True(t, l.BigEndian)
	assert.Equal(t, []ir.AddrSpace{5, 1, 4}, []ir.AddrSpace{l.AllocaSpace, l.GlobalSpace, l.ProgramSpace})
	fat := l.Pointer(7)
	assert.Equal(t, []uint64{160, 32, 32}, []uint64{uint64(fat.Bits), uint64(fat.IndexBits), fat.Align})
	assert.Equal(t, []bool{false, true, true}, []bool{l.NonIntegral(0), l.NonIntegral(7), l.NonIntegral(8)})

	for _, bad := range []string{"x", "e-", "p:64", "p:0:64", "p:32:32:32:64", "i64:63", "i0:8", "v16", "a:3", "A-1", "p16777216:64:64"} {
		_, err := ir.ParseDataLayout(bad)
		assert.ErrorContains(t, err, "data layout has a bad part", bad)
	}
}

func TestTargetTypeProperties(t *testing.T) {
	m := ir.NewModule()
	for _, c := range []struct {
		name   string
		ints   []uint32
		layout string
		traits ir.Traits
	}{
		{"spirv.Event", nil, "ptr", 0},
		{"spirv.Image", []uint32{1, 0}, "ptr", ir.NoZero},
		{"spirv.Padding", []uint32{12}, "[12 x i8]", ir.NoZero | ir.NoLocal},
		{"spirv.Type", []uint32{21, 8, 32}, "[2 x i32]", ir.NoZero},
		{"spirv.Type", []uint32{21, 0, 0}, "i32", ir.NoZero},
		{"spirv.Literal", []uint32{1}, "void", ir.Unsized | ir.NoZero | ir.NoGlobal | ir.NoLocal},
		{"unknown", nil, "void", ir.Unsized | ir.NoZero | ir.NoGlobal | ir.NoLocal},
	} {
		typ := m.TargetType(c.name, nil, c.ints)
		assert.Equal(t, c.layout, m.TypeString(m.Info(typ).Elem), c.name)
		assert.Equal(t, c.traits|ir.HoldsTarget, m.Info(m.ArrayType(2, typ)).Traits, c.name)
	}
}

func TestTypeNames(t *testing.T) {
	m := ir.NewModule()
	for _, c := range []struct {
		typ           ir.Type
		text, mangled string
	}{
		{ir.BFloat, "bfloat", "bf16"},
		{m.VectorType(4, m.PointerType(1)), "<4 x ptr addrspace(1)>", "v4p1"},
		{m.ArrayType(0, m.IntType(7)), "[0 x i7]", "a0i7"},
		{m.PackedStructType(ir.I8, ir.Float), "<{ i8, float }>", "sl_i8f32s"},
		{m.NamedStructType("a b", false), `%"a b"`, "s_a bs"},
		{m.VariadicFuncType(ir.I32, ir.Half), "i32 (half, ...)", "f_i32f16varargf"},
		{m.TargetType("spirv.Image", []ir.Type{ir.Void}, []uint32{1, 0}), `target("spirv.Image", void, 1, 0)`, "tspirv.Image_isVoid_1_0t"},
	} {
		assert.Equal(t, c.text, m.TypeString(c.typ))
		assert.Equal(t, c.mangled, m.Mangle(c.typ))
	}
}

func TestIntrinsicNames(t *testing.T) {
	m := ir.NewModule()
	signature := m.FuncType(m.TargetType("my.type", nil, []uint32{1}))
	for full, want := range map[string]string{
		"llvm.umul.with.overflow.v2i32": "umul.with.overflow", "llvm.memcpy.p0.p1.i64": "memcpy", "llvm.exp2.f32": "exp2",
		"llvm.spv.dot4add.i8packed": "spv.dot4add.i8packed", "llvm.ssa.copy.tmy.type_1t": "ssa.copy", "llvm.trap": "trap", "plain": "",
	} {
		assert.Equal(t, want, m.NewFunction(full, signature).Intrinsic)
	}
	abs := m.Intrinsic("fabs", m.FuncType(ir.Half, ir.Half), ir.Half)
	assert.Equal(t, "llvm.fabs.f16", abs.Name)
	assert.Same(t, abs, m.Intrinsic("fabs", abs.Content, ir.Half))

	m.DeleteGlobals(func(g *ir.Global) bool { return g == abs.Global })
	again := m.Intrinsic("fabs", abs.Content, ir.Half)
	assert.Same(t, again, m.Function(abs.Name), "a deleted declaration is made again")
}

func TestConcurrentInterning(t *testing.T) {
	m := ir.NewModule()
	var results [4][]ir.Value
	var wg sync.WaitGroup
	for w := range results {
		wg.Go(func() {
			for i := range 2000 {
				vector := m.VectorType(2+i%7, m.IntType(12+i%100))
				results[w] = append(results[w], m.Int(vector, int64(i+1)))
			}
		})
	}
	wg.Wait()
	for i, v := range results[0] {
		x, _ := m.Uint(m.Member(v, 1))
		require.EqualValues(t, i+1, x)
	}
	for _, other := range results[1:] {
		assert.Equal(t, results[0], other)
	}
}

func TestElementAlignedVectors(t *testing.T) {
	m := moduleWithLayout(t, "e-ve-i64:64")
	assert.Equal(t, uint64(4), m.MemberOffset(m.StructType(ir.I8, m.VectorType(4, ir.Float)), 1))
	assert.Equal(t, uint64(32), m.SizeOf(m.StructType(ir.I8, m.VectorType(3, ir.Double))))
}
