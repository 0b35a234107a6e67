// Package typedptr gives each opaque LLVM pointer the pointee type that SPIR-V requires.
//
// [Infer] reads definitions first (allocas, globals, getelementptr, byval, mangled
// names), uses second (loads, stores), and last what passes pointers on (calls,
// returns, phis, selects). The first fact about a pointer wins, and i8 stands where
// there is none. It leaves the module as it found it: where a use disagrees with the
// inferred type, isel emits a cast.
//
// A pointee is an [ir.Type]. Where it is a pointer itself, it is either a typed
// pointer made by [Types.Pointer], or an opaque one, which stands for a pointer to
// i8. All pointers within arrays and structs are of the second sort.
package typedptr

import "github.com/llc-spirv/llcspirv/ir"

// pointerName is the target extension type that stands for a typed pointer. It is the name that LLVM's back end uses.
const pointerName = "spirv.$TypedPointerType"

// Types holds the pointee types of one module.
type Types struct {
	m       *ir.Module
	start   []uint32  // by function's index: where its values are in pointee; value 0 is its result
	pointee []ir.Type // zero for a value that is no pointer
	opaque  ir.Type
}

func newTypes(m *ir.Module) *Types {
	t := &Types{m: m, start: make([]uint32, m.NumGlobals()), opaque: ir.I8}
	total := 0
	for _, f := range m.Functions {
		t.start[f.Index] = uint32(total)
		total += numValues(f)
	}
	t.pointee = make([]ir.Type, total)
	return t
}

// Pointee returns what the operand v of f points to, or zero if it is no pointer. For a constant f may be nil.
//
// The parameters of a declaration count as values too.
func (t *Types) Pointee(f *ir.Function, v ir.Value) ir.Type {
	if v.IsConst() {
		return constantPointee(t.m, v)
	}
	return t.pointee[t.start[f.Index]+uint32(v)]
}

// Locals returns the pointees of all parameters and instructions of f, by value.
func (t *Types) Locals(f *ir.Function) []ir.Type { return t.pointee[t.start[f.Index]:][:numValues(f)] }

// Result returns what the result of f points to, or zero if it is no pointer.
func (t *Types) Result(f *ir.Function) ir.Type { return t.pointee[t.start[f.Index]] }

// Pointer returns the type of a pointer to pointee, for use as a pointee itself.
func (t *Types) Pointer(space ir.AddrSpace, pointee ir.Type) ir.Type {
	if pointee == t.opaque {
		return t.m.PointerType(space)
	}
	return t.m.TargetType(pointerName, []ir.Type{pointee}, []uint32{uint32(space)})
}

// Split is the inverse of [Types.Pointer]. It returns a zero pointee for a type that is no pointer.
func Split(t *ir.TypeInfo) (space ir.AddrSpace, pointee ir.Type) {
	switch {
	case t.Kind == ir.PointerKind:
		return t.Space, ir.I8
	case t.Kind == ir.TargetKind && t.Name == pointerName && len(t.Fields) == 1 && len(t.Ints) == 1:
		return ir.AddrSpace(t.Ints[0]), t.Fields[0]
	}
	return 0, 0
}

func numValues(f *ir.Function) int { return max(f.NumValues(), 1+f.NumParams()) }

// constantPointee needs no inference: an address has the type of its definition, and null suits any type.
func constantPointee(m *ir.Module, v ir.Value) ir.Type {
	c := m.Const(v)
	if m.Kind(c.Type) != ir.PointerKind {
		return 0
	}
	switch c.Kind {
	case ir.ConstGlobal:
		if content := m.Global(v).Content; m.Info(content).Traits&ir.Unsized == 0 {
			return content
		}
	case ir.ConstExpr:
		switch e := m.Expr(v); e.Op {
		case ir.OpGetElementPtr:
			return m.GEPTarget(e.Elem, e.Args[1:])
		case ir.OpBitCast, ir.OpAddrSpaceCast:
			return constantPointee(m, e.Args[0])
		}
	}
	return ir.I8
}
