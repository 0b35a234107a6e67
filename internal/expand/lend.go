package expand

import (
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

// A lender gives calls a copy of the constants in address space 0 that they take, where no callee can tell
// the difference. The callee wants a private pointer, and that cannot reach the variable itself.
type lender struct {
	m        *ir.Module
	captures captures
	strings  relocation   // the copies in constant memory, where printf takes its strings
	printf   *ir.Function // one that takes its format there
}

func lendConstants(m *ir.Module) {
	l := lender{m: m, strings: relocation{m, map[ir.Value]ir.Value{}}}
	for _, f := range m.Functions {
		var loans []loan
		for v := range f.All() {
			if f.Op(v) == ir.OpCall {
				loans = l.lend(loans, f, v)
			}
		}
		if loans == nil {
			continue
		}
		copies := tableCopies{of: map[*ir.Global]ir.Value{}}
		atStart(f, func(b *ir.Builder) {
			for _, loan := range loans {
				address := copies.moved(b, f.CallArgs(loan.call)[loan.arg])
				f.CallArgs(loan.call)[loan.arg] = address
			}
		})
	}
}

// A loan is an argument that is to point into a copy in the caller's private memory.
type loan struct {
	call ir.Value
	arg  int
}

// lend serves a call of printf at once, and appends the loans of any other.
func (l *lender) lend(loans []loan, f *ir.Function, call ir.Value) []loan {
	m, callee := l.m, f.Callee(call)
	if callee != nil && callee.Intrinsic != "" {
		return loans
	}
	isPrintf := callee != nil && callee.Name == "printf" && callee.IsDeclaration() && f.Inst(call).Elem == printfType(m, target.Function)
	for i, arg := range f.CallArgs(call) {
		g := l.constantAt(arg)
		switch {
		case g == nil:
		case isPrintf:
			l.lendToPrintf(f, call, i, g)
		case m.Attrs(f.Inst(call).Attrs).Param(i).Has(ir.ByVal),
			g.UnnamedAddr && !l.captures.callKeeps(f, call, i) && !derives(f, call):
			loans = append(loans, loan{call, i})
		}
	}
	return loans
}

// constantAt returns the constant in address space 0 that v is a fixed address within, or nil.
func (l *lender) constantAt(v ir.Value) *ir.Global {
	m := l.m
	for m.ConstKind(v) == ir.ConstExpr && m.Expr(v).Op == ir.OpGetElementPtr && m.Kind(m.Const(v).Type) == ir.PointerKind {
		v = m.Expr(v).Args[0]
	}
	g := m.Global(v)
	if g == nil || !g.Constant || g.Init == 0 || g.ExternallyInitialized || m.Space(g) != target.Function {
		return nil
	}
	return g
}

func printfType(m *ir.Module, format ir.AddrSpace) ir.Type {
	return m.VariadicFuncType(ir.I32, m.PointerType(format))
}

// lendToPrintf moves argument i of a call, which points into g, to constant memory.
func (l *lender) lendToPrintf(f *ir.Function, call ir.Value, i int, g *ir.Global) {
	const name = "_Z18__spirv_ocl_printfPU3AS2Kcz"
	m := l.m
	if i == 0 {
		if l.printf == nil {
			if l.printf = m.Function(name); l.printf == nil {
				l.printf = m.NewFunction(name, printfType(m, target.Constant))
			}
		}
		f.Args(call)[0], f.Inst(call).Elem = l.printf.Value, printfType(m, target.Constant)
	}
	if l.strings.of[g.Value] == 0 {
		text := m.NewVariable("", target.Constant, g.Content)
		text.Linkage, text.Constant, text.Init, text.Align = ir.Private, true, g.Init, g.Align
		l.strings.of[g.Value] = text.Value
	}
	f.CallArgs(call)[i] = l.strings.moved(f.CallArgs(call)[i])
}
