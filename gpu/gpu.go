// Package gpu builds kernels and shaders in Go: their entry points, resources
// and built-ins, on top of [ir.Builder]. Code that uses it spells no mangled
// name, intrinsic or address space, and the same code builds a kernel for
// OpenCL and a compute shader for Vulkan.
//
// Start with [NewModule], add an entry point with [Module.Kernel], [Module.Vertex]
// or [Module.Fragment], fill its body through the [Builder], and give the
// module to llcspirv.CompileModule. That call reports any mistake made on the way.
//
// A module and its builders are for one goroutine at a time.
package gpu

import (
	"fmt"

	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

// The usual triples. Any other that the compiler takes will do, such as "spirv32v1.2" or "spirv-unknown-vulkan1.1".
const (
	OpenCL = "spirv64-unknown-unknown"
	Vulkan = "spirv-unknown-vulkan1.3"
)

// A Module is an [ir.Module] for one target.
type Module struct {
	*ir.Module
	target   *target.Target
	declared map[declaration]*ir.Function
	taken    map[string]bool // the names of the variables made here
}

type declaration struct {
	name      string
	signature ir.Type
}

// NewModule returns an empty module with the data layout of a triple, so
// that the sizes and offsets that it reports are those of the compiled code.
func NewModule(triple string) (*Module, error) {
	t, err := target.Parse(triple)
	if err != nil {
		return nil, err
	}
	layout, err := ir.ParseDataLayout(t.DataLayout())
	if err != nil {
		return nil, err
	}
	m := &Module{Module: ir.NewModule(), target: t, declared: make(map[declaration]*ir.Function), taken: make(map[string]bool)}
	m.Triple = triple
	m.SetLayout(layout)
	return m, nil
}

// IsVulkan reports whether the module is for Vulkan, not OpenCL.
func (m *Module) IsVulkan() bool { return m.target.Vulkan }

// SizeType returns the type of work-item ids: i64 for 64-bit OpenCL, and else i32.
func (m *Module) SizeType() ir.Type {
	if m.IsVulkan() {
		return ir.I32
	}
	return m.IntType(m.target.PointerBits)
}

// A Builder is an [ir.Builder] that also knows the target's built-ins. End the body with RetVoid or Ret.
type Builder struct {
	*ir.Builder
	module     *Module
	isFragment bool
	ports      map[port]*ir.Global
}

// Kernel starts an OpenCL kernel or a Vulkan compute shader, and returns a value for each of its params.
// On OpenCL a zero groupSize leaves the size of the work-group to the host.
func (m *Module) Kernel(name string, groupSize [3]uint32, params ...Param) (*Builder, []ir.Value) {
	var b *Builder
	var values []ir.Value
	if m.IsVulkan() {
		b, values = m.shader(name, "compute", params)
	} else {
		b, values = m.openCLKernel(name, params)
	}
	if groupSize == [3]uint32{} && !m.IsVulkan() {
		return b, values
	}
	var sizes []ir.MD
	for _, n := range groupSize {
		if sizes = append(sizes, m.NewValueNode(m.FromBits(ir.I32, uint64(n)))); n == 0 {
			b.Fail("a work-group of %v is empty; give three sizes, such as {64, 1, 1}", groupSize)
		}
	}
	b.Func.Metadata = ir.Attachments{{Kind: "reqd_work_group_size", Node: m.NewTuple(sizes...)}}
	return b, values
}

// Vertex starts a vertex shader for Vulkan, and returns a value for each of its params.
func (m *Module) Vertex(name string, params ...Param) (*Builder, []ir.Value) {
	return m.shader(name, "vertex", params)
}

// Fragment starts a fragment shader for Vulkan, and returns a value for each of its params.
func (m *Module) Fragment(name string, params ...Param) (*Builder, []ir.Value) {
	b, values := m.shader(name, "pixel", params)
	b.isFragment = true
	return b, values
}

// Define starts a function that the others of the module may call as b.Call(f.Func, ...).
func (m *Module) Define(name string, result ir.Type, params ...ir.Type) *Builder {
	b := m.start(name, m.FuncType(result, params...), new(ir.Attrs))
	b.Func.Linkage, b.Func.CallConv = ir.Internal, ir.CallSPIRFunc
	return b
}

func (m *Module) start(name string, signature ir.Type, attrs *ir.Attrs) *Builder {
	f := m.NewFunction(name, signature)
	attrs.Func.Flags |= ir.Convergent // it may hold a barrier
	f.Attrs = m.AddAttrs(attrs)
	b := &Builder{Builder: ir.NewBuilder(f), module: m}
	f.SetBlockName(b.Block(), "entry")
	return b
}

func (m *Module) shader(name, stage string, params []Param) (*Builder, []ir.Value) {
	b := m.start(name, m.FuncType(ir.Void), &ir.Attrs{Func: ir.AttrSet{Strings: []ir.StringAttr{{Key: "hlsl.shader", Value: stage}}}})
	if !b.needsVulkan("a graphics shader") || !b.checkParams(params) {
		return b, make([]ir.Value, len(params))
	}
	return b, b.bind(params)
}

func (b *Builder) needsVulkan(what string) bool {
	if !b.module.IsVulkan() {
		b.Fail("%s is for Vulkan, but the module is for %s", what, b.Triple)
	}
	return b.module.IsVulkan()
}

// variable adds a variable. It numbers a name that is taken, since entry points may each have their own.
func (m *Module) variable(name string, space ir.AddrSpace, content ir.Type) *ir.Global {
	for m.taken[name] || m.Function(name) != nil {
		name = fmt.Sprintf("%s.%d", name, m.NumGlobals())
	}
	m.taken[name] = true
	return m.NewVariable(name, space, content)
}
