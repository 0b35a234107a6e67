package bitcode

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv/ir"
)

// A writer makes the files that no LLVM at hand writes. All its records are unabbreviated.
type writer struct {
	data []byte
	bits int
}

const craftedIDWidth = 2

func (w *writer) fixed(x uint64, width int) {
	for i := range width {
		if w.bits%8 == 0 {
			w.data = append(w.data, 0)
		}
		w.data[w.bits/8] |= byte(x>>i&1) << (w.bits % 8)
		w.bits++
	}
}

func (w *writer) vbr(x uint64, width int) {
	more := uint64(1) << (width - 1)
	for ; x >= more; x >>= width - 1 {
		w.fixed(x|more, width)
	}
	w.fixed(x, width)
}

// An entry writes a record or a block.
type entry func(*writer)

func rec(code uint64, ops ...uint64) entry {
	return func(w *writer) {
		w.fixed(unabbreviated, craftedIDWidth)
		for _, x := range append([]uint64{code, uint64(len(ops))}, ops...) {
			w.vbr(x, 6)
		}
	}
}

func blk(id uint64, entries ...entry) entry {
	return func(w *writer) {
		var inner writer
		for _, e := range entries {
			e(&inner)
		}
		inner.fixed(endBlock, craftedIDWidth)
		inner.fixed(0, -inner.bits&31)
		w.fixed(enterBlock, craftedIDWidth)
		w.vbr(id, 8)
		w.vbr(craftedIDWidth, 4)
		w.fixed(0, -w.bits&31)
		w.fixed(uint64(inner.bits/32), 32)
		w.data, w.bits = append(w.data, inner.data...), w.bits+inner.bits
	}
}

func parseCrafted(module ...entry) (*ir.Module, error) {
	w := writer{[]byte(magic), 32}
	blk(identificationBlock, rec(identificationProducer, 'L', 'L', 'V', 'M', '9', '9'))(&w)
	blk(moduleBlock, module...)(&w)
	blk(stringTableBlock)(&w)
	return Parse("in.bc", w.data, Options{})
}

// withBody returns a module with one function of type void (i32), whose types are numbered i32, void, its own.
func withBody(body ...entry) []entry {
	return []entry{
		blk(typeBlock, rec(typeInteger, 32), rec(typeVoid), rec(typeFunction, 0, 1, 0)),
		rec(moduleFunction, 0, 0, 2, 0, 0, 0),
		blk(functionBlock, body...),
	}
}

func TestCraftedErrors(t *testing.T) {
	oneBlock, i32 := rec(funcDeclareBlocks, 1), blk(typeBlock, rec(typeInteger, 32))
	for _, c := range []struct {
		module []entry
		want   string
	}{
		{[]entry{rec(99)}, `unknown module record 99 in bitcode from "LLVM99"`},
		{[]entry{blk(typeBlock, rec(99))}, `unknown type record 99 in bitcode from "LLVM99"`},
		{[]entry{blk(constantsBlock, rec(99))}, `unknown constant record 99 in bitcode from "LLVM99"`},
		{[]entry{blk(metadataBlock, rec(99))}, `unknown metadata record 99 in bitcode from "LLVM99"`},
		{withBody(oneBlock, rec(99)), `unknown instruction record 99 in bitcode from "LLVM99"`},
		{withBody(oneBlock, rec(instFreeze, 1, 7)), "unknown last operand 7"},

		{[]entry{blk(typeBlock, rec(typeCount, 1<<31))}, "cut short"},
		{withBody(rec(funcDeclareBlocks, 1<<31)), "cut short"},
		{[]entry{blk(typeBlock, rec(typeInteger, 8), rec(typeVector, 1<<30, 0)), blk(constantsBlock, rec(constSetType, 1), rec(constInteger, 2))}, "too large"},
		{[]entry{blk(attributeGroupBlock, rec(attributeGroup, 1, 1<<31, attrFlag, 9)), blk(attributeBlock, rec(attributeList, 1))}, "too large"},

		{[]entry{blk(typeBlock, rec(typeArray, 1, 0))}, "a type contains itself"},
		{[]entry{i32, blk(constantsBlock, rec(constBinary, 0, 0, 0))}, "a constant contains itself"},
		{[]entry{i32, blk(constantsBlock, rec(constFloat, 0))}, "does not fit its type"},
		{withBody(oneBlock), "no terminator"},
		{withBody(oneBlock, rec(instBr, 1)), "a block is not defined"},
		{withBody(oneBlock, rec(instRet, 1<<32-5, 0)), "a value is not defined"},
		{withBody(oneBlock, rec(instRet), rec(instRet)), "in no block"},
		{withBody()[:2], "body is missing"},
	} {
		_, err := parseCrafted(c.module...)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestNumbersOfEveryLength(t *testing.T) {
	var records []entry
	for bit := range 63 {
		records = append(records, rec(constInteger, 2<<bit))
	}
	m, err := parseCrafted(blk(typeBlock, rec(typeInteger, 64)), blk(constantsBlock, append([]entry{rec(constSetType, 0)}, records...)...))
	require.NoError(t, err)
	for bit := range 63 {
		assert.Equal(t, uint64(1)<<bit, m.Const(ir.ConstAt(1+bit)).Bits)
	}
}

func TestLongChains(t *testing.T) {
	const n = 100_000
	var nodes, constants []entry
	for i := range uint64(n) {
		nodes, constants = append(nodes, rec(mdDistinctTuple, 1+(i+1)%n)), append(constants, rec(constBinary, 0, i+1, n))
	}
	m, err := parseCrafted(blk(metadataBlock, append(nodes, rec(mdName, 'c'), rec(mdNamed, 0))...))
	require.NoError(t, err)
	first, length := m.Named("c")[0], 1
	for md := m.Node(first).Elems[0]; md != first; md = m.Node(md).Elems[0] {
		length++
	}
	assert.Equal(t, n, length)

	_, err = parseCrafted(blk(constantsBlock, append(constants, rec(constInteger, 2))...))
	assert.ErrorContains(t, err, "limit of 256 levels")
}
