package target

import (
	"fmt"
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/spirv"
)

// An ExtensionChoice is what a list in the form of -spirv-ext asks for.
type ExtensionChoice struct {
	Enabled spirv.ExtensionSet
	// Named holds those that were enabled by their own names, and not by "all" or "khr".
	Named spirv.ExtensionSet
}

// ParseExtensions reads names and the groups "all" and "khr", each after "+" to
// enable it or "-" to disable it, from left to right.
func ParseExtensions(list string) (choice ExtensionChoice, err error) {
	for item := range strings.SplitSeq(list, ",") {
		name, disable := strings.CutPrefix(strings.TrimPrefix(strings.TrimSpace(item), "+"), "-")
		if name == "" {
			continue
		}
		meant, ok := extensionsCalled(name, disable)
		if !ok {
			return choice, fmt.Errorf("unknown SPIR-V extension %q; did you mean %s?", name, nearestExtension(name))
		}
		for e := range meant.All() {
			if disable {
				choice.Enabled.Remove(e)
				choice.Named.Remove(e)
				continue
			}
			if choice.Enabled.Add(e); name != "all" && name != "khr" {
				choice.Named.Add(e)
			}
		}
	}
	return choice, nil
}

func extensionsCalled(name string, disable bool) (set spirv.ExtensionSet, ok bool) {
	switch name {
	case "all":
		for e := range spirv.AllExtensions().All() {
			// Of an extension's two names, every driver knows Intel's.
			if disable || !strings.HasPrefix(e.String(), "SPV_ALTERA_") || otherVendorName(e) == e {
				set.Add(e)
			}
		}
		return set, true
	case "khr":
		for e := range spirv.AllExtensions().All() {
			if strings.HasPrefix(e.String(), "SPV_KHR_") {
				set.Add(e)
			}
		}
		return set, true
	}
	e, ok := spirv.ExtensionByName(name)
	switch {
	case !ok:
		return successorsOf(name)
	case disable:
		return spirv.Extensions(e, otherVendorName(e)), true
	case e == spirv.SPV_EXT_shader_atomic_float16_add: // it adds a type to the other's instruction
		return spirv.Extensions(e, spirv.SPV_EXT_shader_atomic_float_add), true
	case e == spirv.SPV_NV_shader_atomic_fp16_vector: // likewise
		return spirv.Extensions(e, spirv.SPV_EXT_shader_atomic_float_add, spirv.SPV_EXT_shader_atomic_float_min_max), true
	}
	return spirv.Extensions(e), true
}

// otherVendorName returns the second name of an extension that has passed from Intel to Altera, and else e.
func otherVendorName(e spirv.Extension) spirv.Extension {
	for _, vendors := range [...][2]string{{"_INTEL_", "_ALTERA_"}, {"_ALTERA_", "_INTEL_"}} {
		if other, ok := spirv.ExtensionByName(strings.Replace(e.String(), vendors[0], vendors[1], 1)); ok && other != e {
			return other
		}
	}
	return e
}

// outsideGrammar holds the names that llc, llvm-spirv or DPC++ take and Khronos's
// grammar lacks. Where a draft has since been published, that is enabled in its place.
var outsideGrammar = [...]struct {
	name       string
	successors []spirv.Extension
}{
	{"SPV_AMD_shader_trinary_minmax_extension", []spirv.Extension{spirv.SPV_AMD_shader_trinary_minmax}},
	{"SPV_AMD_weak_linkage", nil},
	{"SPV_EXT_ocp_microscaling_types", nil},
	{"SPV_EXT_split_barrier", nil},
	{"SPV_EXT_ycbcr_attachments", nil},
	{"SPV_HUAWEI_subpass_shading", nil},
	{"SPV_INTEL_16bit_atomics", nil},
	{"SPV_INTEL_arithmetic_fence", []spirv.Extension{spirv.SPV_EXT_arithmetic_fence}},
	{"SPV_INTEL_bfloat16_arithmetic", nil},
	{"SPV_INTEL_complex_float_mul_div", nil},
	{"SPV_INTEL_device_barrier", nil},
	{"SPV_INTEL_fast_composite", nil},
	{"SPV_INTEL_float4", nil},
	{"SPV_INTEL_fp_conversions", nil},
	{"SPV_INTEL_global_variable_decorations", []spirv.Extension{spirv.SPV_INTEL_global_variable_host_access, spirv.SPV_INTEL_global_variable_fpga_decorations}},
	{"SPV_INTEL_hw_thread_queries", nil},
	{"SPV_INTEL_joint_matrix", nil},
	{"SPV_INTEL_long_constant_composite", []spirv.Extension{spirv.SPV_INTEL_long_composites}},
	{"SPV_INTEL_optimization_hints", nil},
	{"SPV_INTEL_predicated_io", nil},
	{"SPV_INTEL_rounded_divide_sqrt", nil},
	{"SPV_INTEL_shader_atomic_bfloat16", nil},
	{"SPV_INTEL_sigmoid", nil},
	{"SPV_INTEL_subgroup_requirements", nil},
	{"SPV_INTEL_tensor_float32_rounding", []spirv.Extension{spirv.SPV_INTEL_tensor_float32_conversion}},
	{"SPV_INTEL_token_type", nil},
}

func successorsOf(name string) (set spirv.ExtensionSet, known bool) {
	for _, row := range outsideGrammar {
		if row.name == name {
			return spirv.Extensions(row.successors...), true
		}
	}
	return set, false
}

func nearestExtension(name string) string {
	names := []string{"all", "khr"}
	for e := range spirv.AllExtensions().All() {
		names = append(names, e.String())
	}
	for _, row := range outsideGrammar {
		names = append(names, row.name)
	}
	typed := strings.ToLower(name[:min(len(name), 100)])
	distance := func(known string) int {
		known = strings.ToLower(known)
		if len(typed) > len("spv_") && strings.HasSuffix(known, "_"+typed) { // only its prefix was left out
			return 0
		}
		return editDistance(typed, known)
	}
	return slices.MinFunc(names, func(a, b string) int { return distance(a) - distance(b) })
}

// editDistance counts the bytes to insert, delete or replace to turn a into b.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		replaced := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				replaced++
			}
			replaced, row[j+1] = row[j+1], min(replaced, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// Allows reports whether an extension is enabled.
func (t *Target) Allows(e spirv.Extension) bool { return t.Extensions.Has(e) }

// Prefers reports whether an extension was enabled by name. Only then is it used where the module could do
// without and common drivers lack it, so that "all" means "whatever is needed".
func (t *Target) Prefers(e spirv.Extension) bool { return t.Named.Has(e) }
