package expand

import (
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// Prepare gives the later passes a module with no aliases, no llvm.* variables and no
// variadic definitions. Blocks are reachable and follow their dominators, a direct call has
// its callee's type, and operands hold only constant expressions that SPIR-V can say.
func Prepare(m *ir.Module, t *target.Target) error {
	if err := dropSpecialVariables(m); err != nil {
		return err
	}
	if err := resolveAliases(m); err != nil {
		return err
	}
	for _, f := range m.Functions {
		// Without va_start, which is refused, the extra arguments cannot be read.
		if signature := f.Signature(); signature.Variadic && !f.IsDeclaration() {
			f.Content = m.FuncType(signature.Elem, signature.Fields...)
		}
	}
	unsayable := m.ConstantsHolding(func(v ir.Value) bool { return !isSayable(m, t, v) })
	return expandFunctions(m, t, func(x *expander) {
		x.Func.OrderBlocks()
		if unsayable != nil {
			x.Materialize(unsayable.Has)
		}
		x.matchCalls()
	})
}

func dropSpecialVariables(m *ir.Module) error {
	isSpecial := func(g *ir.Global) bool { return strings.HasPrefix(g.Name, "llvm.") }
	for _, g := range m.Variables {
		if !isSpecial(g) {
			continue
		}
		switch g.Name {
		case "llvm.used", "llvm.compiler.used", "llvm.global.annotations", "llvm.embedded.module", "llvm.embedded.object", "llvm.cmdline":
		case "llvm.global_ctors", "llvm.global_dtors":
			if err := markStructors(m, g); err != nil {
				return err
			}
		default:
			return m.Errorf(g.Pos, "@%s is not a known special variable; rename it, since names that start with \"llvm.\" are reserved", g.Name)
		}
	}
	m.Variables = slices.DeleteFunc(m.Variables, isSpecial)
	return nil
}

// markStructors gives the kernels of llvm.global_ctors or llvm.global_dtors the execution mode that runs them with the module.
func markStructors(m *ir.Module, list *ir.Global) error {
	if len(m.Operands(list.Init)) == 0 {
		return nil
	}
	mode := spirv.ExecutionModeInitializer
	if list.Name == "llvm.global_dtors" {
		mode = spirv.ExecutionModeFinalizer
	}
	for _, entry := range m.Operands(list.Init) {
		var g *ir.Global
		if fields := m.Operands(entry); len(fields) > 1 {
			g = m.Global(fields[1])
		}
		if g == nil || g.Func == nil || g.Func.CallConv != ir.CallSPIRKernel || g.Func.NumParams() > 0 {
			return m.Errorf(list.Pos, "@%s lists a function that is no kernel without parameters, and a device runs nothing else "+
				"at load or unload time; make it one, or call it from a kernel", list.Name)
		}
		if first := m.Operands(list.Init)[0]; m.Member(entry, 0) != m.Member(first, 0) {
			return m.Errorf(list.Pos, "@%s gives its kernels different priorities, and SPIR-V runs them in any order; "+
				"list one kernel that calls the others", list.Name)
		}
		addExecutionMode(m, g, mode)
	}
	return nil
}

func addExecutionMode(m *ir.Module, kernel *ir.Global, mode spirv.ExecutionMode) {
	const name = "spirv.ExecutionMode"
	i := slices.IndexFunc(m.NamedMD, func(named ir.NamedMD) bool { return named.Name == name })
	if i < 0 {
		i, m.NamedMD = len(m.NamedMD), append(m.NamedMD, ir.NamedMD{Name: name})
	}
	node := m.NewTuple(m.NewValueNode(kernel.Value), m.NewValueNode(m.Int(ir.I32, int64(mode))))
	m.NamedMD[i].Nodes = append(slices.Clip(m.NamedMD[i].Nodes), node)
}

// annotationSection marks the variables that hold the text of annotations.
const annotationSection = "llvm.metadata"

// dropAnnotationText removes the variables that only annotations used.
func dropAnnotationText(m *ir.Module) {
	isText := func(g *ir.Global) bool { return g.Section == annotationSection }
	if !slices.ContainsFunc(m.Variables, isText) {
		return
	}
	used := make([]bool, m.NumConsts())
	var pending []ir.Value
	use := func(values ...ir.Value) {
		for _, v := range values {
			if v.IsConst() && !used[v.Index()] {
				used[v.Index()], pending = true, append(pending, v)
			}
		}
	}
	for _, g := range m.Variables {
		if !isText(g) {
			use(g.Value)
		}
	}
	for _, f := range m.Functions {
		for v := range f.All() {
			use(f.Args(v)...)
		}
	}
	for i := 0; i < len(pending); i++ {
		use(m.Operands(pending[i])...)
		if g := m.Global(pending[i]); g != nil {
			use(g.Init)
		}
	}
	m.Variables = slices.DeleteFunc(m.Variables, func(g *ir.Global) bool { return !used[g.Value.Index()] })
}

// matchCalls gives each direct call the type of its callee. C makes the two differ
// when it calls a function that was declared without a prototype.
func (x *expander) matchCalls() {
	f := x.Func
	differs := func(v ir.Value) bool {
		callee := f.Callee(v)
		return callee != nil && callee.Content != f.Inst(v).Elem
	}
	if !mayContain(f, ir.OpCall, differs) {
		return
	}
	x.Rewrite(func(v ir.Value) bool {
		if !differs(v) {
			return false
		}
		callee, inst, args := f.Callee(v), *f.Inst(v), slices.Clone(f.CallArgs(v))
		signature, wanted := callee.Signature(), inst.Type
		fits := len(args) >= len(signature.Fields) && callee.Intrinsic == "" && (wanted == ir.Void || x.convertible(signature.Elem, wanted))
		for i, param := range signature.Fields {
			fits = fits && x.convertible(x.TypeOf(args[i]), param)
		}
		if !fits && callee.Intrinsic == "" && x.target.Allows(spirv.SPV_INTEL_function_pointers) {
			return false // it goes through the function's address
		}
		if !fits {
			x.refuse(ir.Void, "@%s has the type %s but is called as %s; give the call and the function one prototype, "+
				"or add -spirv-ext=+SPV_INTEL_function_pointers",
				callee.Name, x.TypeString(callee.Content), x.TypeString(inst.Elem))
			return false
		}
		for i, param := range signature.Fields {
			args[i] = x.reinterpret(args[i], param)
		}
		if !signature.Variadic {
			args = args[:len(signature.Fields)]
		}
		if inst.Flags&ir.HasToken != 0 {
			args = append(args, f.Arg(v, len(f.Args(v))-1))
		}
		inst.Type, inst.Elem, inst.Attrs, inst.Flags = signature.Elem, callee.Content, callee.Attrs, inst.Flags&ir.HasToken
		result := x.Emit(inst, append([]ir.Value{callee.Value}, args...)...)
		return wanted == ir.Void || x.Become(x.reinterpret(result, wanted))
	})
}

// convertible reports whether reinterpret can turn one type into the other.
func (x *expander) convertible(from, to ir.Type) bool {
	return from == to || x.BitsOf(from) != 0 && x.BitsOf(from) == x.BitsOf(to)
}

// reinterpret gives the bits of a scalar or vector another type of the same width.
func (x *expander) reinterpret(v ir.Value, to ir.Type) ir.Value {
	from := x.TypeOf(v)
	isPointer := func(t ir.Type) bool { return x.Kind(x.Scalar(t)) == ir.PointerKind }
	switch {
	case from == to:
		return v
	case isPointer(from) && isPointer(to) && x.Lanes(from) == x.Lanes(to):
		return x.Cast(ir.OpAddrSpaceCast, v, to)
	case isPointer(from):
		v = x.Cast(ir.OpPtrToInt, v, x.ints(from, x.width(from)))
	}
	if isPointer(to) {
		return x.Cast(ir.OpIntToPtr, x.BitCast(v, x.ints(to, x.width(to))), to)
	}
	return x.BitCast(v, to)
}
