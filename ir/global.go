package ir

import (
	"iter"
	"slices"
)

// A Global is a variable, a function or an alias.
type Global struct {
	Name    string // without the "@"; empty for a numbered one
	Value   Value  // its address, a constant
	Index   uint32 // dense, below [Module.NumGlobals]; it has no stable order
	Content Type   // what the address points to
	Pos     Pos    // in text only

	Kind        GlobalKind
	Linkage     Linkage
	Hidden      bool // visibility
	UnnamedAddr bool
	Align       Align
	Section     string
	Attrs       AttrsID // a variable's string attributes are in [Attrs.Func]
	Metadata    Attachments

	Constant              bool  // variable
	ThreadLocal           bool  // variable
	ExternallyInitialized bool  // variable
	Init                  Value // variable: the initializer, or zero for a declaration; alias: the aliasee

	Func *Function // function
}

// A GlobalKind tells variables, functions and aliases apart.
type GlobalKind uint8

// The kinds of global.
const (
	GlobalUndefined GlobalKind = iota // mentioned, but not yet declared
	GlobalVariable
	GlobalFunction
	GlobalAlias
)

// A Linkage says how a global is seen from other modules.
type Linkage uint8

// The linkages.
const (
	External Linkage = iota
	Private
	Internal
	AvailableExternally
	LinkOnce
	LinkOnceODR
	WeakAny
	WeakODR
	Common
	Appending
	ExternWeak
	NumLinkages
)

var linkageNames = [NumLinkages]string{
	"external", "private", "internal", "available_externally", "linkonce", "linkonce_odr",
	"weak", "weak_odr", "common", "appending", "extern_weak",
}

// String returns the linkage's keyword in LLVM's text.
func (l Linkage) String() string { return nameOf(linkageNames[:], l) }

// IsLocal reports whether other modules cannot see the global.
func (l Linkage) IsLocal() bool { return l == Private || l == Internal }

// NewGlobal gives an address, of the given pointer type, to a global that is not
// declared yet. Follow it with AddVariable, AddAlias or AddFunction.
func (m *Module) NewGlobal(name string, pointer Type) *Global {
	g := &Global{Name: name}
	m.mu.Lock()
	defer m.mu.Unlock()
	g.Index = m.globals.add(g)
	g.Value = ConstAt(int(m.consts.add(Const{Kind: ConstGlobal, HoldsGlobal: true, Type: pointer, Bits: uint64(g.Index)})))
	return g
}

// AddVariable declares g as a variable that holds content.
func (m *Module) AddVariable(g *Global, content Type) {
	g.Kind, g.Content = GlobalVariable, content
	m.Variables = append(m.Variables, g)
}

// AddAlias declares g as an alias; set its Init to the aliasee.
func (m *Module) AddAlias(g *Global, content Type) {
	g.Kind, g.Content = GlobalAlias, content
	m.Aliases = append(m.Aliases, g)
}

// AddFunction declares g as a function of the given function type. It has no body until it gets a block.
func (m *Module) AddFunction(g *Global, signature Type) *Function {
	signature = m.known(signature)
	g.Kind, g.Content = GlobalFunction, signature
	g.Func = &Function{Global: g, Module: m, Intrinsic: m.intrinsicName(g.Name, signature)}
	m.Functions = append(m.Functions, g.Func)
	return g.Func
}

// NewVariable adds a variable with external linkage and no initializer.
func (m *Module) NewVariable(name string, space AddrSpace, content Type) *Global {
	g := m.NewGlobal(name, m.PointerType(space))
	m.AddVariable(g, content)
	return g
}

// NewFunction adds a function with external linkage and no body.
func (m *Module) NewFunction(name string, signature Type) *Function {
	return m.AddFunction(m.NewGlobal(name, m.PointerType(m.layout.ProgramSpace)), signature)
}

// NumGlobals returns one more than the greatest [Global.Index].
func (m *Module) NumGlobals() int { return m.globals.len() }

// Global returns the global whose address v is, or nil.
func (m *Module) Global(v Value) *Global {
	if m.ConstKind(v) != ConstGlobal {
		return nil
	}
	return *m.globals.at(uint32(m.Const(v).Bits))
}

// Space returns the address space of g.
func (m *Module) Space(g *Global) AddrSpace { return m.Info(m.Const(g.Value).Type).Space }

// Function returns the function of the given name, or nil. It searches the whole list.
func (m *Module) Function(name string) *Function {
	for _, f := range m.Functions {
		if f.Name == name {
			return f
		}
	}
	return nil
}

// Globals yields the variables, the aliases and the functions.
func (m *Module) Globals() iter.Seq[*Global] {
	return func(yield func(*Global) bool) {
		for _, list := range [...][]*Global{m.Variables, m.Aliases} {
			for _, g := range list {
				if !yield(g) {
					return
				}
			}
		}
		for _, f := range m.Functions {
			if !yield(f.Global) {
				return
			}
		}
	}
}

// DeleteGlobals takes the globals for which remove is true out of the module. Nothing that stays may use them.
func (m *Module) DeleteGlobals(remove func(*Global) bool) {
	m.Variables, m.Aliases = slices.DeleteFunc(m.Variables, remove), slices.DeleteFunc(m.Aliases, remove)
	m.Functions = slices.DeleteFunc(m.Functions, func(f *Function) bool { return remove(f.Global) })
	m.intrinsics = nil
}
