package dedup_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/llc-spirv/llcspirv/dedup"
	"github.com/llc-spirv/llcspirv/spirv"
)

func opcodeOf(m *spirv.Module, id spirv.ID) spirv.Op {
	for _, inst := range spirv.Instructions(m.Words()) {
		if inst.Result() == id {
			return inst.Op()
		}
	}
	return spirv.OpNop
}

func TestOneIDForEach(t *testing.T) {
	m := spirv.NewModule(spirv.Policy{})
	d := dedup.New(m, 0)
	word, float := d.Type(spirv.OpTypeInt, 32, 0), d.Type(spirv.OpTypeFloat, 32)
	var ids []spirv.ID
	for n := range spirv.Word(5000) { // enough to grow the table
		ids = append(ids, d.Constant(spirv.OpConstant, word, n))
	}
	last := m.LastID
	assert.EqualValues(t, 5002, last)
	for n, id := range ids {
		assert.Equal(t, id, d.Constant(spirv.OpConstant, word, spirv.Word(n)))
	}
	assert.Equal(t, word, d.Type(spirv.OpTypeInt, 32, 0))
	assert.Equal(t, last, m.LastID)
	assert.Greater(t, d.Constant(spirv.OpConstant, float, 1), last, "the type is part of a constant")

	named, isNew := d.VariantType(7, spirv.OpTypeStruct, word)
	assert.True(t, isNew)
	assert.NotEqual(t, named, d.Type(spirv.OpTypeStruct, word))
}

func TestAddressesSpecializeTheirComposites(t *testing.T) {
	m := spirv.NewModule(spirv.Policy{})
	d := dedup.New(m, 0)
	word := d.Type(spirv.OpTypeInt, 32, 0)
	pointer := d.Type(spirv.OpTypePointer, spirv.Word(spirv.StorageClassCrossWorkgroup), word)
	variable, one := m.NewID(), d.Constant(spirv.OpConstant, word, 1)

	address := d.Address(variable, pointer, pointer)
	assert.Equal(t, spirv.OpSpecConstantOp, opcodeOf(m, address))
	assert.Equal(t, address, d.Address(variable, pointer, pointer))
	assert.Equal(t, address, d.Address(address, pointer, pointer), "it is wrapped once")

	innerType := d.Type(spirv.OpTypeStruct, pointer)
	outer := d.Composite(d.Type(spirv.OpTypeStruct, word, innerType), one, d.Composite(innerType, address))
	assert.Equal(t, spirv.OpSpecConstantComposite, opcodeOf(m, outer))
	assert.Equal(t, spirv.OpConstantComposite, opcodeOf(m, d.Composite(d.Type(spirv.OpTypeStruct, word), one)))
}
