// Package target describes what a module is compiled for: OpenCL or Vulkan, the
// width of addresses, and the versions and extensions of SPIR-V that it may use.
package target

import (
	"fmt"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// A Target is what a triple and the options say about the consumer of a module.
type Target struct {
	spirv.Policy
	Named  spirv.ExtensionSet // see [Target.Prefers]
	Triple string

	Vulkan      bool
	VulkanMinor int    // 3 for Vulkan 1.3; zero if the triple names no version
	Stage       string // Vulkan: the triple's last part, such as "compute"; may be empty
	PointerBits int    // 32 or 64; 64 in Vulkan's data layout, though its pointers have no bits

	// UnknownIntrinsics holds prefixes of names, such as "llvm.": an unknown intrinsic that has one is imported as a function.
	UnknownIntrinsics []string

	namesVersion bool // the triple does

	// See [Target.AdoptTypes].
	nativeScalars map[ir.Type]bool
	nativeLanes   []int
}

// Parse returns the target that a triple names, with no extension enabled.
func Parse(triple string) (*Target, error) {
	parts := append(strings.Split(triple, "-"), "", "", "")
	t := &Target{Triple: triple, PointerBits: 64}
	t.MinVersion, t.MaxVersion = spirv.Version1_0, spirv.LatestVersion

	arch, version := splitArch(parts[0])
	switch arch {
	case "spir", "spirv32":
		t.PointerBits = 32
	case "spir64", "spirv64":
	case "spirv":
		t.Vulkan = true
	default:
		return nil, fmt.Errorf("%q is not a SPIR-V target; use spirv64, spirv32, spir64 or spir for OpenCL, "+
			"or spirv-unknown-vulkan1.3-compute for Vulkan", triple)
	}
	for i, part := range parts[1:3] { // the vendor may be left out
		if release, ok := strings.CutPrefix(part, "vulkan"); ok {
			if err := t.setVulkan(release, parts[i+2]); err != nil {
				return nil, err
			}
		}
	}
	t.Forbidden = spirv.Capabilities(spirv.CapabilityShader, spirv.CapabilityMatrix)
	if t.Vulkan {
		t.Forbidden = spirv.Capabilities(spirv.CapabilityKernel, spirv.CapabilityAddresses, spirv.CapabilityLinkage)
	}
	if version != "" {
		v, ok := spirv.VersionByName(version)
		if !ok {
			return nil, fmt.Errorf("target %q names SPIR-V %s; the versions are 1.0 to %v", triple, version, spirv.LatestVersion)
		}
		if v > t.MaxVersion {
			return nil, fmt.Errorf("target %q names SPIR-V %v, but Vulkan 1.%d takes at most %v", triple, v, t.VulkanMinor, t.MaxVersion)
		}
		t.MinVersion, t.MaxVersion, t.namesVersion = v, v, true
	}
	return t, nil
}

// splitArch splits "spirv64v1.2" and "spirv1.5". What follows "_" names a device, as in DPC++'s spir64_x86_64.
func splitArch(name string) (arch, version string) {
	name, _, _ = strings.Cut(name, "_")
	if i := strings.IndexByte(name, '.'); i > 0 {
		arch, version = name[:i-1], name[i-1:]
		if arch != "spirv" {
			arch = strings.TrimSuffix(arch, "v")
		}
		return arch, version
	}
	return name, ""
}

func (t *Target) setVulkan(release, stage string) error {
	t.Vulkan, t.Stage = true, stage
	if release == "" {
		return nil
	}
	env, err := ParseEnvironment("vulkan" + release)
	if err != nil {
		return fmt.Errorf("target %q names Vulkan %s; the versions are 1.1 to 1.4", t.Triple, release)
	}
	t.VulkanMinor, t.MinVersion, t.MaxVersion = env.VulkanMinor, env.MaxVersion, env.MaxVersion
	return nil
}

// DataLayout returns the data layout of a module that states none.
func (t *Target) DataLayout() string {
	const sizes = "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64"
	switch {
	case t.Vulkan:
		return "e-" + sizes + "-G10"
	case t.PointerBits == 32:
		return "e-p:32:32-" + sizes + "-G1"
	}
	return "e-" + sizes + "-G1"
}
