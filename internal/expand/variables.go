package expand

import (
	"slices"

	"github.com/llc-spirv/llcspirv/internal/respace"
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

// Variables moves the variables of the private and generic address spaces, where OpenCL has none, to global
// memory. Plain C and hand-written IR put them there. A private pointer cannot reach global memory, so an
// address in that space must stay within the functions that name it.
func Variables(m *ir.Module, t *target.Target) error {
	isStray := func(g *ir.Global) bool {
		return (m.Space(g) == target.Function || m.Space(g) == target.Generic) && g.Section != annotationSection
	}
	if t.Vulkan || !slices.ContainsFunc(m.Variables, isStray) {
		return nil
	}
	lendConstants(m)
	homes := relocation{m, map[ir.Value]ir.Value{}}
	for i, g := range m.Variables {
		if isStray(g) {
			home := m.NewGlobal(g.Name, m.PointerType(target.Global))
			value, index := home.Value, home.Index
			*home = *g
			home.Value, home.Index, m.Variables[i], homes.of[g.Value] = value, index, home, value
		}
	}
	newSubstitution(m, homes.converted).applyToModule()
	private := m.ConstantsHolding(func(v ir.Value) bool { return homes.of[v] != 0 })
	const escapes = "the address of @%s %s, and a pointer in address space 0 cannot reach a module's variable; " +
		"put the variable in addrspace(1), or in addrspace(2) if it is constant"
	for _, g := range m.Variables {
		if private.Has(g.Init) {
			return m.Errorf(g.Pos, escapes, homes.nameIn(g.Init, private), "is in the initializer of @"+g.Name)
		}
	}
	move := respace.Move{To: target.Global, Roots: private, Moved: func(_ *ir.Builder, root ir.Value) ir.Value { return homes.moved(root) }}
	for _, f := range m.Functions {
		if escape, root := move.Apply(f); escape != 0 {
			return f.Errorf(escape, escapes, homes.nameIn(root, private), "is stored, passed on or mixed with other pointers")
		}
	}
	movedTo := relocation{m, map[ir.Value]ir.Value{}}
	for old, home := range homes.of {
		if m.Info(m.Const(old).Type).Space == target.Function { // the others never had a private address to return to
			movedTo.of[home] = home
		}
	}
	global := m.ConstantsHolding(func(v ir.Value) bool { return movedTo.of[v] != 0 })
	if f, cast, root := findCastBack(m, global); cast != 0 {
		return f.Errorf(cast, escapes, movedTo.nameIn(root, global), "is converted, and may be made such a pointer again here")
	}
	return nil
}

// A relocation knows the variables that have moved.
type relocation struct {
	m  *ir.Module
	of map[ir.Value]ir.Value
}

// moved returns the global pointer for a constant address within such a variable, or zero.
func (r relocation) moved(v ir.Value) ir.Value {
	if r.m.ConstKind(v) != ir.ConstExpr {
		return r.of[v]
	}
	e := *r.m.Expr(v)
	if e.Op != ir.OpGetElementPtr && e.Op != ir.OpBitCast || r.m.Kind(r.m.Const(v).Type) != ir.PointerKind {
		return 0
	}
	base := r.moved(e.Args[0])
	if base == 0 {
		return 0
	}
	e.Args = append([]ir.Value{base}, e.Args[1:]...)
	return r.m.NewExpr(r.m.Const(base).Type, e)
}

// converted restates a constant that can keep its type after the move, and returns any other as it is.
func (r relocation) converted(v ir.Value) ir.Value {
	m, op, from := r.m, ir.OpAddrSpaceCast, v
	t := m.Const(v).Type
	switch {
	case r.of[v] != 0 && m.Info(t).Space == target.Generic:
	case m.ConstKind(v) == ir.ConstExpr && m.Expr(v).Op.IsCast() && m.Expr(v).Op != ir.OpBitCast:
		op, from = m.Expr(v).Op, m.Expr(v).Args[0]
	default:
		return v
	}
	switch from = r.moved(from); {
	case from == 0 || t == m.PointerType(target.Function):
		return v
	case m.Const(from).Type == t:
		return from
	}
	return m.NewExpr(t, ir.Expr{Op: op, Args: []ir.Value{from}})
}

// nameIn returns the name of a moved variable that the constant v holds.
func (r relocation) nameIn(v ir.Value, holding ir.ConstantSet) string {
	for r.of[v] == 0 {
		operands := r.m.Operands(v)
		v = operands[slices.IndexFunc(operands, holding.Has)]
	}
	return r.m.Global(v).Name
}
