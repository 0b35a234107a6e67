package spirv

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryNameFindsItsValue(t *testing.T) {
	groups := append([]group{opcodes}, setTable[:]...)
	for _, k := range kindTable {
		groups = append(groups, k.group)
	}
	for _, g := range groups {
		for _, e := range entries[g.byValue.start:g.byValue.end] {
			value, ok := g.lookup(e.name.String())
			require.True(t, ok, e.name)
			require.Equal(t, e.name.String(), g.nameOf(value))
		}
	}
	for e := range AllExtensions().All() {
		found, _ := ExtensionByName(e.String())
		require.Equal(t, e, found)
	}
}

func TestLookups(t *testing.T) {
	op, _ := OpByName("OpSDotKHR")
	assert.Equal(t, "OpSDot", op.String())
	_, ok := OpByName("IAdd")
	assert.False(t, ok)
	_, ok = ExtensionByName("SPV_KHR_non_semantic")
	assert.False(t, ok)
	value, _ := EnumByName(KindBuiltIn, "GlobalInvocationId")
	assert.Equal(t, BuiltInGlobalInvocationId, BuiltIn(value))
	version, _ := VersionByName("1.4")
	assert.Equal(t, Version1_4, version)
	assert.Zero(t, testing.AllocsPerRun(10, func() { OpByName("OpAtomicIAdd") }))
}

func TestLayouts(t *testing.T) {
	assert.Equal(t, ClassMemory, OpLoad.Class())
	assert.True(t, OpLoad.HasType())
	assert.False(t, OpLabel.HasType())
	assert.True(t, OpLabel.HasResult())
	require.Len(t, OpLoad.Operands(), 4)
	pointer, access := OpLoad.Arguments()[0], OpLoad.Arguments()[1]
	assert.Equal(t, "Pointer", pointer.Name())
	assert.Equal(t, CategoryID, pointer.Kind.Category())
	assert.Equal(t, Optional, access.Quantifier)
	assert.Equal(t, KindLiteralInteger, access.Kind.Parameters(Word(MemoryAccessAligned))[0].Kind)
	assert.Empty(t, Op(0xffff).Operands())
}

func TestEnumText(t *testing.T) {
	assert.Equal(t, "None", MemoryAccessNone.String())
	assert.Equal(t, "Volatile|Nontemporal", (MemoryAccessVolatile | MemoryAccessNontemporal).String())
	assert.Equal(t, "2D", Dim2D.String())
	assert.Equal(t, "99999", Dim(99999).String())
}

func TestExtensionSet(t *testing.T) {
	s := Extensions(SPV_KHR_untyped_pointers, SPV_AMD_gcn_shader, SPV_KHR_bfloat16)
	s.Remove(SPV_KHR_bfloat16)
	assert.Equal(t, []Extension{SPV_AMD_gcn_shader, SPV_KHR_untyped_pointers}, slices.Collect(s.All()))
}

func TestStrings(t *testing.T) {
	assert.Equal(t, []Word{0x64636261, 0}, AppendString(nil, "abcd"))
	for n := range 10 {
		s := "é\xffabcdefg"[:n]
		words := AppendString(nil, s)
		assert.Len(t, words, StringWords(s))
		got, rest := DecodeString(append(words, 7))
		assert.Equal(t, s, got)
		assert.Equal(t, []Word{7}, rest)
	}
}

func TestWordsAllocatesOnce(t *testing.T) {
	m := NewModule(Policy{Extensions: AllExtensions()})
	require.NoError(t, m.NeedOp(OpAssumeTrueKHR))
	m.Globals = AppendInst(nil, OpTypeVoid, m.NewID())
	assert.Equal(t, 1.0, testing.AllocsPerRun(10, func() { m.Words() }))
}
