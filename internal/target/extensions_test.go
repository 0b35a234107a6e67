package target

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv/spirv"
)

func TestExtensionListsAreReadFromLeftToRight(t *testing.T) {
	choice, err := ParseExtensions("+SPV_KHR_fma,-all,khr,+SPV_INTEL_int4,-SPV_KHR_bfloat16")
	require.NoError(t, err)
	assert.Equal(t, spirv.Extensions(spirv.SPV_INTEL_int4), choice.Named)
	assert.True(t, choice.Enabled.Has(spirv.SPV_KHR_fma))
	assert.False(t, choice.Enabled.Has(spirv.SPV_KHR_bfloat16))
	assert.False(t, choice.Enabled.Has(spirv.SPV_EXT_optnone))
}

func TestDisablingCoversBothVendorsNames(t *testing.T) {
	choice, err := ParseExtensions("all,-SPV_ALTERA_blocking_pipes")
	require.NoError(t, err)
	assert.False(t, choice.Enabled.Has(spirv.SPV_INTEL_blocking_pipes))
}

func TestNamesOutsideTheGrammarAreAccepted(t *testing.T) {
	choice, err := ParseExtensions("+SPV_INTEL_joint_matrix,+SPV_INTEL_arithmetic_fence")
	require.NoError(t, err)
	assert.Equal(t, []spirv.Extension{spirv.SPV_EXT_arithmetic_fence}, slices.Collect(choice.Enabled.All()))
	for _, row := range outsideGrammar {
		_, known := spirv.ExtensionByName(row.name)
		assert.False(t, known, "the grammar has %s now", row.name)
	}
}

func TestMisspeltNameGetsTheNearest(t *testing.T) {
	for typed, meant := range map[string]string{
		"SPV_KHR_linkonce_ord":   "SPV_KHR_linkonce_odr",
		"spv_intel_subgroups":    "SPV_INTEL_subgroups",
		"function_pointers":      "SPV_INTEL_function_pointers",
		"SPV_INTEL_jiont_matrix": "SPV_INTEL_joint_matrix",
		"al":                     "all",
	} {
		_, err := ParseExtensions("+" + typed)
		assert.ErrorContains(t, err, "did you mean "+meant+"?")
	}
}
