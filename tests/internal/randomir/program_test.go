package randomir

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv/interp"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/ir/asm"
)

var everything = Options{DataLayout: "e-i64:64", BufferSpace: 1, Features: AllFeatures}

func run(t *testing.T, p *Program, round int) []byte {
	m, err := asm.Parse("random.ll", []byte(`target datalayout = "e-i64:64"`+"\n"+Module(p)), ir.ReadOptions{})
	require.NoError(t, err)
	require.NoError(t, m.Verify())
	vm, err := interp.New(m, interp.Options{CheckAlignment: true})
	require.NoError(t, err)
	out := p.Output()
	_, err = vm.Call(p.Name, interp.Buffer(p.Input(round)), interp.Buffer(out))
	require.NoError(t, err)
	return out
}

func TestProgramsHaveEveryKindAndDependOnTheirInput(t *testing.T) {
	const programs = 200
	seen, sensitive := make(map[string]bool), 0
	for seed := range uint64(programs) {
		p := Generate(seed, everything)
		require.Equal(t, Module(p), Module(Generate(seed, everything)))
		for _, s := range p.statements {
			seen[s.kind] = seen[s.kind] || len(s.lines) > 0
		}
		if p.Compare(run(t, p, 0), run(t, p, 1)) != nil {
			sensitive++
		}
	}
	for _, k := range kinds() {
		assert.True(t, seen[k.name], k.name)
	}
	assert.Greater(t, sensitive, programs*9/10)
}

func TestReducedProgramsAreWellDefinedAndSmall(t *testing.T) {
	before, after := 0, 0
	for seed := range uint64(30) {
		hasSelect := func(p *Program) bool {
			run(t, p, 0)
			return strings.Contains(Module(p), "select")
		}
		if p := Generate(seed, everything); hasSelect(p) {
			reduced := p.Reduce(hasSelect)
			assert.True(t, hasSelect(reduced))
			before, after = before+len(Module(p)), after+len(Module(reduced))
		}
	}
	assert.Less(t, after, before/3)
}

func TestCompareIgnoresOnlyPaddingAndNaNBits(t *testing.T) {
	p := &Program{slots: []slot{{"the pair", 0, 4, []leaf{{0, 5, 0}, {16, 16, ir.Half}}}}}
	want := []byte{0x1f, 0, 0x00, 0x7e, 9}
	assert.NoError(t, p.Compare(want, []byte{0xff, 7, 0x01, 0xfc, 9}))
	assert.ErrorContains(t, p.Compare(want, []byte{0x0f, 0, 0x00, 0x7e, 9}), "the pair")
	assert.ErrorContains(t, p.Compare(want, []byte{0x1f, 0, 0x00, 0x7c, 9}), "the pair")
	assert.ErrorContains(t, p.Compare(want, []byte{0x1f, 0, 0x00, 0x7e, 8}), "byte 4")
}
