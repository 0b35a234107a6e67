package upgrade

import "github.com/llc-spirv/llcspirv/ir"

func intrinsics(*ir.Module) {}
