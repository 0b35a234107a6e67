package expand

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// resolveAliases replaces each alias by what it stands for. SPIR-V gives an id one name
// for the linker, so the exported alias of a function becomes a function that calls it.
func resolveAliases(m *ir.Module) error {
	if len(m.Aliases) == 0 {
		return nil
	}
	s := newSubstitution(m, func(v ir.Value) ir.Value {
		if g := m.Global(v); g != nil && g.Kind == ir.GlobalAlias {
			return g.Init
		}
		return v
	})
	for _, alias := range m.Aliases {
		if s.apply(alias.Value); s.tooDeep || alias.Init == alias.Value {
			return m.Errorf(alias.Pos, "the alias @%s leads back to itself, or through more than %d others; make it name its target directly", alias.Name, ir.MaxDepth)
		}
	}
	s.applyToModule()
	for _, alias := range m.Aliases {
		switch g := m.Global(s.apply(alias.Value)); {
		case g == nil || alias.Linkage.IsLocal():
		case g.Func != nil:
			addForwarder(alias, g.Func)
		case g.Linkage.IsLocal():
			g.Name, g.Linkage, g.Hidden = alias.Name, alias.Linkage, alias.Hidden
		}
	}
	m.Aliases = nil
	return nil
}

func addForwarder(alias *ir.Global, callee *ir.Function) {
	f := callee.Module.NewFunction(alias.Name, callee.Content)
	f.Linkage, f.Hidden, f.Pos = alias.Linkage, alias.Hidden, alias.Pos
	f.CallConv, f.Attrs = callee.CallConv, callee.Attrs
	f.Metadata = slices.DeleteFunc(slices.Clone(callee.Metadata), func(a ir.Attachment) bool { return a.Kind == "dbg" })
	b := ir.NewBuilder(f)
	args := make([]ir.Value, f.NumParams())
	for i := range args {
		args[i] = f.Param(i)
	}
	result := b.Call(callee, args...)
	if f.Inst(result).Attrs = callee.Attrs; b.TypeOf(result) == ir.Void {
		b.RetVoid()
	} else {
		b.Ret(result)
	}
}
