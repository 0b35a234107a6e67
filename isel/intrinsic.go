package isel

import (
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// intrinsic selects the call v of an llvm.* intrinsic, and returns the id of its result or zero.
func (s *selector) intrinsic(_ ir.Value, f *ir.Function, _ []ir.Value) spirv.ID {
	s.fail("SPIR-V has no form for @%s", f.Name)
	return 0
}
