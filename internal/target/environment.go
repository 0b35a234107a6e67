package target

import (
	"fmt"
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// An Environment is a version of OpenCL or Vulkan.
type Environment struct {
	Name        string
	VulkanMinor int // zero for OpenCL
	MaxVersion  spirv.Version
	// capabilities is how many of [openCLCapabilities] it has; zero where nothing is ruled out.
	capabilities int
}

// openCLCapabilities lists the core capabilities in the order in which OpenCL's versions added them.
var openCLCapabilities = [...]spirv.Capability{
	spirv.CapabilityAddresses, spirv.CapabilityKernel, spirv.CapabilityLinkage, spirv.CapabilityVector16,
	spirv.CapabilityInt8, spirv.CapabilityInt16, spirv.CapabilityInt64,
	spirv.CapabilityFloat16Buffer, spirv.CapabilityFloat16, spirv.CapabilityFloat64,
	spirv.CapabilityImageBasic, spirv.CapabilityLiteralSampler,
	spirv.CapabilitySampled1D, spirv.CapabilityImage1D, spirv.CapabilitySampledBuffer, spirv.CapabilityImageBuffer,

	spirv.CapabilityImageReadWrite, spirv.CapabilityGroups, spirv.CapabilityGenericPointer, spirv.CapabilityPipes, spirv.CapabilityDeviceEnqueue,

	spirv.CapabilitySubgroupDispatch, spirv.CapabilityPipeStorage,
}

var environments = [...]Environment{
	{"opencl1.2", 0, spirv.Version1_0, 16},
	{"opencl2.0", 0, spirv.Version1_0, 21},
	{"opencl2.1", 0, spirv.Version1_0, 21},
	{"opencl2.2", 0, spirv.Version1_2, 23},
	{"opencl3.0", 0, spirv.LatestVersion, 0}, // each device lists its own versions and features
	{"vulkan1.1", 1, spirv.Version1_3, 0},
	{"vulkan1.2", 2, spirv.Version1_5, 0},
	{"vulkan1.3", 3, spirv.Version1_6, 0},
	{"vulkan1.4", 4, spirv.Version1_6, 0},
}

// ParseEnvironment returns the environment with a name such as "opencl1.2".
func ParseEnvironment(name string) (*Environment, error) {
	for i := range environments {
		if environments[i].Name == name {
			return &environments[i], nil
		}
	}
	return nil, fmt.Errorf("there is no target environment %q; use opencl1.2, opencl2.0 to opencl2.2, opencl3.0, or vulkan1.1 to vulkan1.4", name)
}

// firstExtensionCapability is where the numbers start that extensions bring. Enabling the extension allows those.
const firstExtensionCapability = 4096

// Restrict holds the target to an environment, unless that is nil, and to a highest version.
func (t *Target) Restrict(env *Environment, highest spirv.Version) error {
	if env != nil {
		if t.Vulkan != (env.VulkanMinor != 0) {
			return fmt.Errorf("a module for %s cannot run in the environment %s; change -target-env or the triple", t.Triple, env.Name)
		}
		highest = min(highest, env.MaxVersion)
		if t.Vulkan {
			t.VulkanMinor = env.VulkanMinor
		}
		for c := spirv.Capability(0); env.capabilities > 0 && c < firstExtensionCapability; c++ {
			if !slices.Contains(openCLCapabilities[:env.capabilities], c) {
				t.Forbidden.Add(c)
			}
		}
	}
	if t.MinVersion > highest && t.namesVersion {
		return fmt.Errorf("the triple %s names SPIR-V %v, but the options allow only %v; allow more, or name a lower version with -mtriple", t.Triple, t.MinVersion, highest)
	}
	t.MinVersion, t.MaxVersion = min(t.MinVersion, highest), min(t.MaxVersion, highest)
	return nil
}

// Suits reports whether a data layout gives the pointers of OpenCL's address spaces the target's width.
func (t *Target) Suits(layout *ir.DataLayout) bool {
	for space := Function; space <= Generic; space++ {
		if int(layout.Pointer(space).Bits) != t.PointerBits {
			return false
		}
	}
	return true
}
