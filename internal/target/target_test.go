package target

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv/spirv"
)

func TestParse(t *testing.T) {
	for triple, want := range map[string]string{
		"spir":                             "32 bits, 1.0 to 1.6",
		"spir64-unknown-unknown":           "64 bits, 1.0 to 1.6",
		"spir64_x86_64-unknown-unknown":    "64 bits, 1.0 to 1.6",
		"spirv32v1.2-unknown-unknown":      "32 bits, 1.2 to 1.2",
		"spirv64-amd-amdhsa":               "64 bits, 1.0 to 1.6",
		"spirv-unknown-vulkan1.2-vertex":   "Vulkan 1.2 vertex, 1.5 to 1.5",
		"spirv1.4-unknown-vulkan1.3-pixel": "Vulkan 1.3 pixel, 1.4 to 1.4",
	} {
		target, err := Parse(triple)
		require.NoError(t, err, triple)
		kind := fmt.Sprintf("%d bits", target.PointerBits)
		if target.Vulkan {
			kind = fmt.Sprintf("Vulkan 1.%d %s", target.VulkanMinor, target.Stage)
		}
		assert.Equal(t, want, fmt.Sprintf("%s, %v to %v", kind, target.MinVersion, target.MaxVersion), triple)
	}
	for triple, want := range map[string]string{
		"":                           "not a SPIR-V target",
		"nvptx64-nvidia-cuda":        "not a SPIR-V target",
		"spirv64v1.9":                "the versions are 1.0 to 1.6",
		"spirv-unknown-vulkan2.0":    "the versions are 1.1 to 1.4",
		"spirv1.6-unknown-vulkan1.1": "takes at most 1.3",
	} {
		_, err := Parse(triple)
		assert.ErrorContains(t, err, want, triple)
	}
}

func TestRestrict(t *testing.T) {
	env, err := ParseEnvironment("vulkan1.1")
	require.NoError(t, err)
	target, err := Parse("spirv-unknown-vulkan1.3-compute")
	require.NoError(t, err)
	require.NoError(t, target.Restrict(env, spirv.LatestVersion))
	assert.Equal(t, spirv.Version1_3, target.MinVersion)

	target, err = Parse("spirv64v1.4")
	require.NoError(t, err)
	assert.ErrorContains(t, target.Restrict(nil, spirv.Version1_2), "names SPIR-V 1.4")
}
