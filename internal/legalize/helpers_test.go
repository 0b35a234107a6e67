package legalize

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/ir/asm"
)

const (
	openCL = "spirv64-unknown-unknown"
	vulkan = "spirv-unknown-vulkan1.3-compute"

	spirLayout = `target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"` + "\n"
)

func newTarget(t testing.TB, triple string) *target.Target {
	tg, err := target.Parse(triple)
	require.NoError(t, err)
	return tg
}

func parse(t testing.TB, text string) *ir.Module {
	m, err := asm.Parse("in.ll", []byte(text), asm.Options{})
	require.NoError(t, err)
	require.NoError(t, m.Verify())
	return m
}

// legalized returns the module in text after [Types], which must leave it valid and legal.
func legalized(t testing.TB, triple, text string) (*ir.Module, error) {
	m, tg := parse(t, text), newTarget(t, triple)
	tg.AdoptTypes(m)
	if err := Types(m, tg); err != nil {
		return nil, err
	}
	require.NoError(t, m.Verify(), text)
	require.NoError(t, Check(m, tg), text)
	return m, nil
}
