package expand

import (
	"cmp"

	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

// findCastBack returns an instruction that may make or take a private pointer which is computed from one of the roots,
// and that root. Once an address is stored, passed or returned, any private pointer of unknown origin may be it.
func findCastBack(m *ir.Module, roots ir.ConstantSet) (f *ir.Function, cast, root ir.Value) {
	var loose ir.Value
	for _, g := range m.Variables {
		if roots.Has(g.Init) {
			loose = cmp.Or(loose, g.Init)
		}
	}
	for _, f := range m.Functions {
		cast, root := followAddresses(f, roots)
		if cast != 0 {
			return f, cast, root
		}
		loose = cmp.Or(loose, root)
	}
	if loose == 0 {
		return nil, 0, 0
	}
	for _, f := range m.Functions {
		if cast := castOfUnknownOrigin(f); cast != 0 {
			return f, cast, loose
		}
	}
	return nil, 0, 0
}

// followAddresses is [findCastBack] within f. If it finds no cast, it returns any root whose address leaves f.
func followAddresses(f *ir.Function, roots ir.ConstantSet) (cast, loose ir.Value) {
	private, origins := f.Module.PointerType(target.Function), make([]ir.Value, f.NumValues())
	for v := range f.All() {
		op := f.Op(v)
		for i, arg := range f.Args(v) {
			root := arg
			if arg.IsLocal() {
				root = origins[arg]
			}
			if !roots.Has(root) || op.IsDebug() || op == ir.OpGetElementPtr && i > 0 || op == ir.OpSelect && i == 0 {
				continue
			}
			isAccessed := op == ir.OpStore && i == 1 || (op == ir.OpLoad || op == ir.OpAtomicRMW || op == ir.OpCmpXchg) && i == 0
			switch {
			case op == ir.OpSub && i == 1:
				origins[v] = 0 // a distance is no address
			case op.IsCast() || op.IsBinary() || op == ir.OpGetElementPtr || op == ir.OpPhi || op == ir.OpSelect || op == ir.OpFreeze:
				origins[v] = root
			case !isAccessed && op != ir.OpICmp:
				loose = cmp.Or(loose, root)
			}
			if f.TypeOf(arg) == private || origins[v] != 0 && f.TypeOf(v) == private {
				return v, root
			}
		}
	}
	for v := range f.All() { // a phi may come before its operand, and then hides it
		for _, arg := range f.Args(v) {
			if f.Op(v) == ir.OpPhi && origins[v] == 0 && arg.IsLocal() {
				loose = cmp.Or(loose, origins[arg])
			}
		}
	}
	return 0, loose
}

// castOfUnknownOrigin returns a conversion to a private pointer from anything but a converted private pointer.
func castOfUnknownOrigin(f *ir.Function) ir.Value {
	m := f.Module
	private, wasPrivate := m.PointerType(target.Function), make([]bool, f.NumValues())
	for v := range f.All() {
		if op := f.Op(v); op.IsCast() || op == ir.OpGetElementPtr {
			from := f.Args(v)[0]
			wasPrivate[v] = m.Scalar(f.TypeOf(from)) == private || from.IsLocal() && wasPrivate[from]
			if !wasPrivate[v] && m.Scalar(f.TypeOf(v)) == private {
				return v
			}
		}
	}
	return 0
}
