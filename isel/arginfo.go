package isel

import (
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// argumentInfo passes on what clGetKernelArgInfo answers, for a kernel compiled with -cl-kernel-arg-info.
// Drivers take the names from the parameters, and the types from strings of the form "kernel_arg_type.k.int*,float,".
func (s *selector) argumentInfo(f *ir.Function, params []spirv.ID) {
	names := f.Metadata.Find("kernel_arg_name")
	if names == 0 || s.Strip {
		return
	}
	for i, param := range params {
		s.name(param, s.m.Elem(names, i).Text)
	}
	for _, kind := range [...]string{"kernel_arg_type", "kernel_arg_type_qual"} {
		if node := f.Metadata.Find(kind); node != 0 {
			var list strings.Builder
			for i := range params {
				list.WriteString(s.m.Elem(node, i).Text + ",")
			}
			s.text(kind + "." + f.Name + "." + list.String())
		}
	}
}
