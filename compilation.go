package llcspirv

import (
	"context"

	"github.com/llc-spirv/llcspirv/internal/legalize"
	"github.com/llc-spirv/llcspirv/internal/parallel"
	"github.com/llc-spirv/llcspirv/internal/shader"
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/isel"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/typedptr"
)

// A compilation is one run of the pipeline.
type compilation struct {
	*Options
	restrictions
	ctx    context.Context
	target *target.Target
}

func newCompilation(ctx context.Context, opts *Options) (*compilation, error) {
	r, err := opts.restrictions()
	if err != nil {
		return nil, err
	}
	return &compilation{Options: opts, restrictions: r, ctx: ctx}, ctx.Err()
}

// Passes returns the names of the steps of a compile, in order. Not all of them run for every module.
func Passes() []string {
	names := []string{"read", "verify"}
	for _, p := range passes {
		names = append(names, p.name)
	}
	return append(names, "typedptr", "isel")
}

func (c *compilation) passed(name string, m *ir.Module) {
	if c.AfterPass != nil {
		c.AfterPass(name, m)
	}
}

// compile uses up m.
func (c *compilation) compile(m *ir.Module) (*Result, error) {
	if err := c.chooseTarget(m); err != nil {
		return nil, err
	}
	if err := c.runPasses(m, c.needs); err != nil {
		return nil, err
	}
	if c.VerifyEach {
		if err := legalize.Check(m, c.target); err != nil {
			return nil, internalFault(m.Input.Name, "the passes left illegal IR:\n"+err.Error())
		}
	}
	pointers := c.typePointers(m)
	c.passed("typedptr", m)
	out, err := isel.Select(m, c.target, pointers, isel.Options{Strip: c.Strip, NoContraction: c.NoContraction, DebugInfo: c.DebugInfo})
	if err != nil {
		return nil, err
	}
	result := &Result{Words: out.Words(), subgroupSizes: c.subgroupSizes(m)}
	if c.VerifyEach {
		if err := typedptr.Check(result.Words); err != nil {
			return nil, internalFault(m.Input.Name, err.Error())
		}
	}
	if c.passed("isel", nil); c.ctx.Err() != nil {
		return nil, c.ctx.Err()
	}
	return result, nil
}

func (c *compilation) subgroupSizes(m *ir.Module) map[string][2]uint32 {
	if !c.target.Vulkan {
		return nil
	}
	sizes := make(map[string][2]uint32)
	for _, f := range m.Functions {
		if shader.IsEntryPoint(f) {
			entry, _ := shader.EntryPointOf(f) // selection has reported any fault
			sizes[f.Name] = entry.WaveSizes
		}
	}
	return sizes
}

func (c *compilation) typePointers(m *ir.Module) *typedptr.Types {
	if c.target.Prefers(spirv.SPV_KHR_untyped_pointers) && !c.target.Vulkan {
		return typedptr.Untyped(m)
	}
	return typedptr.Infer(m)
}

func (c *compilation) optimize(m *ir.Module) error {
	if c.Triple != "" {
		if err := c.chooseTarget(m); err != nil {
			return err
		}
	}
	return c.runPasses(m, func(when condition) bool { return when == optimizing && c.OptLevel > 0 })
}

func (c *compilation) needs(when condition) bool {
	switch when {
	case optimizing:
		return c.OptLevel > 0
	case forVulkan:
		return c.target.Vulkan
	}
	return true
}

// runPasses verifies m, and runs the passes that are needed.
func (c *compilation) runPasses(m *ir.Module, needs func(condition) bool) error {
	if err := m.VerifyWith(parallel.Functions); err != nil {
		return err
	}
	c.passed("verify", m)
	for _, p := range passes {
		if !needs(p.when) {
			continue
		}
		if err := c.ctx.Err(); err != nil {
			return err
		}
		if err := p.run(m, c.target); err != nil {
			return err
		}
		if c.VerifyEach {
			if err := m.VerifyWith(parallel.Functions); err != nil {
				return internalFault(m.Input.Name, "the pass "+p.name+" left invalid IR:\n"+err.Error())
			}
		}
		c.passed(p.name, m)
	}
	return c.ctx.Err()
}
