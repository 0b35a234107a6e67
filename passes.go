package llcspirv

import (
	"fmt"

	"github.com/llc-spirv/llcspirv/internal/expand"
	"github.com/llc-spirv/llcspirv/internal/opt"
	"github.com/llc-spirv/llcspirv/internal/parallel"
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
	{"prepare", always, expand.Prepare}, // no aliases; every block is reachable and follows its dominators
	{"optimize", optimizing, func(m *ir.Module, _ *target.Target) error { return opt.Optimize(m) }}, // the same meaning in less code
	{"intrinsics", always, expand.Intrinsics},                                                       // each intrinsic that is left has an instruction
	{"atomics", always, expand.Atomics},                                                             // so has each atomic operation
	{"flow", always, expand.Flow},                                                                   // allocas are in the entry block, and no select takes a handle
}

func runPasses(m *ir.Module, t *target.Target, opts *Options) error {
	for _, p := range passes {
		if p.when == optimizing && opts.OptLevel == 0 || p.when == forVulkan && !t.Vulkan {
			continue
		}
		if err := p.run(m, t); err != nil {
			return err
		}
		if opts.VerifyEach {
			if err := m.VerifyWith(parallel.Functions); err != nil {
				return fmt.Errorf("internal fault in llc-spirv: the pass %s left invalid IR:\n%w", p.name, err)
			}
		}
	}
	return nil
}
