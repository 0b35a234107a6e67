package isel

import (
	"strings"

	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/spirv/opencl"
)

// friendlyStd returns the rows for __spirv_ocl_<name>: those of the OpenCL C function that becomes the same instruction.
func friendlyStd(name string) (rows []builtin) {
	name, _, _ = strings.Cut(name, "_R") // the result's type, which the declaration has too
	inst, ok := opencl.ByName(name)
	if !ok {
		return nil
	}
	if opencl.Vloadn <= inst && inst <= opencl.VstoreaHalfnR {
		return []builtin{{name: name, shape: anyShape, lower: lowerFriendlyVectorAccess}}
	}
	for _, table := range [...][]builtin{mathBuiltins[:], integerBuiltins[:], commonBuiltins[:], selectionBuiltins[:], stdPointerBuiltins[:]} {
		for _, row := range table {
			if code := spirv.Word(inst); row.name != "dot" && (row.code == code || row.unsignedCode == code && code != 0) {
				row.code, row.unsignedCode = code, 0 // the name has the sign, whatever the types say
				rows = append(rows, row)
			}
		}
	}
	if inst == opencl.Printf { // SYCL declares one for each list of arguments
		rows = append(rows, builtin{shape: anyShape, lower: lowerPrintf})
	}
	return rows
}

// lowerFriendlyVectorAccess takes the instruction's operands: those of the OpenCL C function, then a length or a rounding mode.
func lowerFriendlyVectorAccess(s *selector, c builtinCall) spirv.ID {
	a := vectorAccess{store: c.name[1] == 's', aligned: strings.Contains(c.name, "a_half"), half: strings.Contains(c.name, "_half")}
	row := a.builtin()
	count, signature := len(row.shape)-1, *s.f.Callee(c.inst).Signature()
	if strings.HasSuffix(c.name, "_r") {
		mode, fixed := uint64(0), len(c.args) > count
		if fixed {
			mode, fixed = s.m.Uint(c.args[count])
		}
		if !fixed || !spirv.KindFPRoundingMode.Has(spirv.Word(mode)) {
			s.failCall(c, "its last argument must be a constant rounding mode")
		}
		a.rounding = rounding{spirv.FPRoundingMode(mode), true}
	}
	signature.Fields = signature.Fields[:min(count, len(signature.Fields))]
	generic, _, ok := s.match(row.shape, &signature)
	if a.lanes = s.m.Lanes(generic); !ok || a.lanes == 0 && !a.half {
		s.failCall(c, "its types are not those of "+c.name)
	}
	c.generic = generic
	return a.builtin().lower(s, c)
}
