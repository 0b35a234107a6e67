package target

import (
	"fmt"
	"strings"

	"github.com/llc-spirv/llcspirv/spirv"
)

// ParseExtensions reads a list in the form of -spirv-ext: names and the groups
// "all" and "khr", each after "+" to enable it or "-" to disable it, from left to right.
func ParseExtensions(list string) (set spirv.ExtensionSet, err error) {
	for item := range strings.SplitSeq(list, ",") {
		name, disable := strings.CutPrefix(strings.TrimPrefix(strings.TrimSpace(item), "+"), "-")
		if name == "" {
			continue
		}
		named, ok := extensionsNamed(name)
		if !ok {
			return set, fmt.Errorf("unknown SPIR-V extension %q", name)
		}
		if named.Has(spirv.SPV_EXT_shader_atomic_float16_add) && !disable { // it adds a type to the other's instruction
			named.Add(spirv.SPV_EXT_shader_atomic_float_add)
		}
		for e := range named.All() {
			if set.Add(e); disable {
				set.Remove(e)
			}
		}
	}
	return set, nil
}

func extensionsNamed(name string) (set spirv.ExtensionSet, ok bool) {
	switch name {
	case "all":
		return spirv.AllExtensions(), true
	case "khr":
		for e := range spirv.AllExtensions().All() {
			if strings.HasPrefix(e.String(), "SPV_KHR_") {
				set.Add(e)
			}
		}
		return set, true
	}
	e, ok := spirv.ExtensionByName(name)
	return spirv.Extensions(e), ok
}
