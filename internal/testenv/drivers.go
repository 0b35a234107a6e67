package testenv

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// OpenCLDriver returns the ICD file of the driver that OPENCL_DRIVER chooses:
// intel (the default), pocl, or the start of any other file's name.
func OpenCLDriver() (string, error) {
	name := cmp.Or(os.Getenv("OPENCL_DRIVER"), "intel")
	for _, dir := range []string{os.Getenv("OCL_ICD_VENDORS"), inLab("icd"), "/etc/OpenCL/vendors"} {
		files, _ := os.ReadDir(dir) // a folder that is absent holds no driver
		for _, f := range files {
			if strings.HasPrefix(f.Name(), name) && filepath.Ext(f.Name()) == ".icd" {
				return filepath.Join(dir, f.Name()), nil
			}
		}
	}
	return "", fmt.Errorf("the OpenCL driver %q is not installed", name)
}

// VulkanDriver returns the manifest of the driver to test on: VK_DRIVER_FILES if
// it is set, and otherwise lavapipe's.
func VulkanDriver() (string, error) {
	if files := os.Getenv("VK_DRIVER_FILES"); files != "" {
		return files, nil
	}
	dir := inLab("lavapipe", "share", "vulkan", "icd.d")
	files, _ := os.ReadDir(dir)
	if len(files) == 0 {
		return "", fmt.Errorf("the Vulkan driver lavapipe is not installed")
	}
	return filepath.Join(dir, files[0].Name()), nil
}

// Missing describes each kind of check that this machine skips, and why.
func Missing() []string {
	var missing []string
	note := func(checks string, err error) {
		if err != nil {
			missing = append(missing, fmt.Sprintf("%s: %v", checks, err))
		}
	}
	for _, use := range []struct{ tool, checks string }{
		{"spirv-val", "validating modules"},
		{"spirv-as", "assembling disassembled text"},
		{"spirv-link", "linking modules"},
		{"clang-19", "compiling what clang 19 writes"},
		{"clang-22", "compiling what clang 22 writes"},
		{"llvm-as-22", "comparing the readers with LLVM's"},
		{"lli-22", "comparing the interpreter with LLVM's"},
		{"llc-22", "comparing with llc"},
		{"llvm-spirv-19", "comparing with llvm-spirv"},
		{"cmake", "building the CMake example"},
		{"make", "building the Make example"},
	} {
		_, err := Find(use.tool)
		note(use.checks, err)
	}
	_, err := OpenCLDriver()
	note("running kernels", err)
	_, err = VulkanDriver()
	note("running shaders", err)
	return missing
}
