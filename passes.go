package llcspirv

import (
	"github.com/llc-spirv/llcspirv/internal/emulate"
	"github.com/llc-spirv/llcspirv/internal/expand"
	"github.com/llc-spirv/llcspirv/internal/inputs"
	"github.com/llc-spirv/llcspirv/internal/legalize"
	"github.com/llc-spirv/llcspirv/internal/logical"
	"github.com/llc-spirv/llcspirv/internal/opt"
	"github.com/llc-spirv/llcspirv/internal/shader"
	"github.com/llc-spirv/llcspirv/internal/structure"
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

// A pass rewrites a verified module and leaves one.
type pass struct {
	name string
	when condition
	run  func(*ir.Module, *target.Target) error
}

type condition uint8

const (
	always condition = iota
	optimizing
	forVulkan
)

// passes lead from any verified module to the legal IR that isel takes. Each row says what is true afterwards.
var passes = [...]pass{
	{"builtins", always, emulateBuiltins},     // no call needs an extension that the grammar lacks and plain IR can say
	{"lists", forVulkan, shader.ResolveLists}, // no constructor is listed, and the entry point reaches the inputs and outputs in llvm.used
	{"prepare", always, expand.Prepare},       // no aliases; every block is reachable and follows its dominators
	{"inputs", always, inputs.Lower},          // built-in variables are read through calls
	{"optimize", optimizing, optimize},        // the same meaning in less code
	{"variables", always, expand.Variables},   // OpenCL has no private or generic variables
	{"cycles", always, expand.Cycles},         // no initializer in global memory leads back to its variable
	{"locals", always, expand.Locals},         // a kernel writes the initializers of its local memory
	{"tables", always, expand.LocalTables},    // no function reads an address of local memory from an initializer
	{"flatten", forVulkan, logical.Flatten},   // no pointer or handle passes between functions
	{"traps", always, emulate.Traps},          // a trap in a called function reaches the entry point
	{"shader", forVulkan, shader.Lower},       // each llvm.spv intrinsic that is left has an instruction
	{"intrinsics", always, expand.Intrinsics}, // each intrinsic that is left has an instruction
	{"atomics", always, expand.Atomics},       // so has each atomic operation
	{"flow", always, expand.Flow},             // allocas are in the entry block, and no select takes a handle
	{"pointers", forVulkan, logical.Legalize}, // each access is a chain from one variable
	{"types", always, legalize.Types},         // each type is one that SPIR-V has, and each memory layout is its natural one
	{"structure", always, structureFlow},      // each Vulkan loop and selection, and each OpenCL loop with a hint, has a merge block
}

// emulateBuiltins comes first, since the built-ins that it leaves decide which types the target has.
func emulateBuiltins(m *ir.Module, t *target.Target) error {
	emulate.Builtins(m, t)
	t.AdoptTypes(m)
	return nil
}

func optimize(m *ir.Module, _ *target.Target) error { return opt.Optimize(m) }

// structureFlow must be the last pass, since it describes the blocks as they are.
func structureFlow(m *ir.Module, t *target.Target) error {
	if t.Vulkan {
		return structure.Functions(m)
	}
	return structure.HintedLoops(m)
}
