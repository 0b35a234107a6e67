package ir

import (
	"slices"
	"sync"
	"sync/atomic"
)

// A Module is one LLVM module. Make one with [NewModule].
type Module struct {
	Input      Input  // what it was read from
	SourceFile string // source_filename
	Triple     string

	// The globals in the order of the input. Taking one off its list removes it from the module.
	Variables []*Global
	Aliases   []*Global
	Functions []*Function

	NamedMD []NamedMD

	layout DataLayout

	mu                    sync.Mutex // held to add to the tables
	types                 table[*TypeInfo]
	consts                table[Const]
	exprs                 table[Expr]
	globals               table[*Global]
	attrs                 table[*Attrs]
	nodes                 table[Node]
	typeIndex, constIndex index
	indices               [64]atomic.Uint32 // the least constants of type i32, once made; they need no lock

	declaring  sync.Mutex
	intrinsics map[string]*Function // by full name; made by the first Intrinsic
}

// An Input names the file that a module was read from, so that a [Pos] can be explained.
type Input struct {
	Name     string
	Text     string // the whole file if it is text, else empty
	Producer string // the LLVM that wrote it, if bitcode says so
}

// NewModule returns an empty module with LLVM's default data layout, whose sizes are no
// SPIR-V target's. To build a module for a target, start from NewModule of package gpu.
func NewModule() *Module {
	m := new(Module)
	m.layout, _ = ParseDataLayout("") // the empty layout is valid
	m.predeclareTypes()
	m.consts.add(Const{})
	m.attrs.add(new(Attrs))
	m.nodes.add(Node{})
	return m
}

// Clone returns a copy of m that can be changed without changing m. All ids stay the same.
func (m *Module) Clone() *Module {
	c := &Module{Input: m.Input, SourceFile: m.SourceFile, Triple: m.Triple, NamedMD: slices.Clone(m.NamedMD), layout: m.layout}
	c.typeIndex = index{slices.Clone(m.typeIndex.slots), m.typeIndex.used}
	c.constIndex = index{slices.Clone(m.constIndex.slots), m.constIndex.used}
	c.consts.copyFrom(&m.consts)
	c.exprs.copyFrom(&m.exprs)
	c.attrs.copyFrom(&m.attrs)
	c.nodes.copyFrom(&m.nodes)
	for t := range Type(m.NumTypes()) {
		info := *m.Info(t)
		c.types.add(&info)
	}
	for i := range m.NumGlobals() {
		g := **m.globals.at(uint32(i))
		g.Metadata = slices.Clone(g.Metadata)
		if g.Func != nil {
			g.Func = g.Func.clone(c, &g)
		}
		c.globals.add(&g)
	}
	for _, g := range m.Variables {
		c.Variables = append(c.Variables, c.Global(g.Value))
	}
	for _, g := range m.Aliases {
		c.Aliases = append(c.Aliases, c.Global(g.Value))
	}
	for _, f := range m.Functions {
		c.Functions = append(c.Functions, c.Global(f.Value).Func)
	}
	return c
}
