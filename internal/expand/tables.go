package expand

import (
	"slices"

	"github.com/llc-spirv/llcspirv/internal/respace"
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

// LocalTables gives each function its own copy of the constants that hold addresses of local
// memory. Such an address differs between work-groups, so no initializer can have it.
func LocalTables(m *ir.Module, t *target.Target) error {
	if t.Vulkan || !slices.ContainsFunc(m.Variables, func(g *ir.Global) bool { return holdsAddress(m, g) }) {
		return nil
	}
	var locals []ir.Value
	for _, g := range m.Variables {
		if m.Space(g) == target.Local {
			locals = append(locals, g.Value)
		}
	}
	if locals == nil {
		return nil
	}
	leads := leadingTo(m, locals)
	isTable := func(g *ir.Global) bool { return g != nil && leads.Has(g.Init) && m.Space(g) != target.Local }
	roots := m.ConstantsHolding(func(v ir.Value) bool { return isTable(m.Global(v)) })
	if roots == nil {
		return nil
	}
	for _, f := range m.Functions {
		copies := tableCopies{roots, map[*ir.Global]ir.Value{}}
		if escape, _ := (respace.Move{To: target.Function, Roots: roots, IsCopy: true, Moved: copies.moved}).Apply(f); escape != 0 {
			return f.Errorf(escape, "this uses a variable whose initializer holds an address of local memory, which differs between "+
				"work-groups; make the variable constant and only read it here, or store the address from the kernel")
		}
	}
	return nil
}

// tableCopies holds the copies of one function.
type tableCopies struct {
	roots ir.ConstantSet
	of    map[*ir.Global]ir.Value
}

// moved returns the address in a copy that stands for root, or zero if no copy can serve.
func (c tableCopies) moved(b *ir.Builder, root ir.Value) ir.Value {
	if g := b.Global(root); g != nil {
		if !g.Constant || c.roots.Has(g.Init) {
			return 0
		}
		if c.of[g] == 0 {
			access := ir.Access{Align: g.Align}
			c.of[g] = b.Emit(ir.Inst{Op: ir.OpAlloca, Type: b.PointerType(target.Function), Elem: g.Content, Access: access}, b.Int(ir.I32, 1))
			b.StoreWith(access, g.Init, c.of[g])
		}
		return c.of[g]
	}
	if b.ConstKind(root) != ir.ConstExpr || b.Kind(b.TypeOf(root)) != ir.PointerKind {
		return 0
	}
	e := b.Expr(root)
	if e.Op == ir.OpIntToPtr || e.Op == ir.OpSelect || slices.ContainsFunc(e.Args[1:], c.roots.Has) {
		return 0
	}
	base := c.moved(b, e.Args[0])
	if base != 0 && e.Op == ir.OpGetElementPtr {
		return b.GetElementPtr(e.Elem, base, e.Args[1:]...)
	}
	return base
}
