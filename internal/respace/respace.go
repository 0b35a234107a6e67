// Package respace moves the pointers that a function derives from some constants to another address space.
//
// Front ends put variables in spaces where SPIR-V has none. Such a variable can be kept elsewhere as long
// as all its uses are in sight: an address that is stored, passed or returned must have its declared type.
package respace

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// A Move says which pointers move, and where.
type Move struct {
	To ir.AddrSpace
	// Roots holds the constants that move, and those that contain one.
	Roots ir.ConstantSet
	// Moved returns what stands for a root, or zero if it only contains one. It may build at the start of the function.
	Moved func(b *ir.Builder, root ir.Value) ir.Value
	// IsCopy says that the new place is a copy that lasts for one call, so it can only be read and a cast does not end the move.
	IsCopy bool
}

// Apply moves the pointers of f, whose blocks follow their dominators. If an instruction
// cannot take a moved pointer, it returns that and the root, and f is no longer valid.
func (move Move) Apply(f *ir.Function) (escape, root ir.Value) {
	var pending []ir.Value
	for v := range f.All() {
		if slices.ContainsFunc(f.Args(v), move.Roots.Has) {
			pending = append(pending, v)
		}
	}
	if pending == nil {
		return 0, 0
	}
	w := web{Move: move, Builder: ir.NewBuilder(f), origins: make([]ir.Value, f.NumValues()), moved: map[ir.Value]ir.Value{}}
	w.grow(pending)
	for v := range f.All() {
		if i := slices.IndexFunc(f.Args(v), w.has); i >= 0 && !w.follows(v) {
			return v, w.origin(f.Arg(v, i))
		}
	}
	if escape, root = w.moveRoots(pending); escape == 0 {
		w.Rewrite(w.retype)
	}
	return escape, root
}

// A web is the set of pointers that are derived from roots.
type web struct {
	Move
	*ir.Builder
	origins []ir.Value // by local value: a root that it comes from, or zero
	moved   map[ir.Value]ir.Value
}

func (w *web) origin(v ir.Value) ir.Value {
	if v.IsLocal() && int(v) < len(w.origins) {
		return w.origins[v]
	}
	if w.Roots.Has(v) {
		return v
	}
	return 0
}

func (w *web) has(v ir.Value) bool { return w.origin(v) != 0 }

// grow adds the pointers that the given instructions derive, and all that follow from them.
func (w *web) grow(first []ir.Value) {
	f := w.Func
	users := make([][]ir.Value, f.NumValues())
	for v := range f.All() {
		for _, arg := range f.Args(v) {
			if arg.IsLocal() && w.derives(v) {
				users[arg] = append(users[arg], v)
			}
		}
	}
	for pending := slices.Clone(first); len(pending) > 0; pending = pending[1:] {
		if v := pending[0]; w.derives(v) && !w.has(v) {
			w.origins[v] = w.origin(f.Arg(v, slices.IndexFunc(f.Args(v), w.has)))
			pending = append(pending, users[v]...)
		}
	}
}

func (w *web) derives(v ir.Value) bool {
	switch w.Func.Op(v) {
	case ir.OpGetElementPtr, ir.OpPhi, ir.OpSelect, ir.OpBitCast, ir.OpFreeze:
		return w.isPointer(v)
	case ir.OpAddrSpaceCast:
		return w.IsCopy && w.isPointer(v)
	}
	return false
}

func (w *web) isPointer(v ir.Value) bool {
	return !v.IsBlock() && w.Kind(w.TypeOf(v)) == ir.PointerKind
}

// isNowhere reports whether v is a pointer that every address space has.
func (w *web) isNowhere(v ir.Value) bool {
	return v.IsConst() && w.isPointer(v) && (w.IsZero(v) || w.IsUndefined(v))
}

// follows reports whether the instruction v, which uses the web, can do so after the move.
func (w *web) follows(v ir.Value) bool {
	args := w.Func.Args(v)
	switch op := w.Func.Op(v); {
	case w.derives(v) || op == ir.OpICmp && !w.IsCopy:
		return !slices.ContainsFunc(args, func(arg ir.Value) bool { return w.isPointer(arg) && !w.has(arg) && !w.isNowhere(arg) })
	case op == ir.OpLoad || op.IsDebug():
		return true
	case op == ir.OpCall && w.isTransfer(v):
		return !w.IsCopy || !w.has(args[1])
	case w.IsCopy:
		return false
	case op == ir.OpStore:
		return !w.has(args[0])
	case op == ir.OpAtomicRMW || op == ir.OpCmpXchg:
		return !slices.ContainsFunc(args[1:], w.has)
	default:
		return op == ir.OpAddrSpaceCast || op == ir.OpPtrToInt || op == ir.OpPtrToAddr || op == ir.OpCall && w.isHint(v)
	}
}

func (w *web) intrinsic(call ir.Value) string {
	if callee := w.Func.Callee(call); callee != nil && callee.Content == w.Func.Inst(call).Elem {
		return callee.Intrinsic
	}
	return ""
}

func (w *web) isTransfer(call ir.Value) bool {
	switch w.intrinsic(call) {
	case "memcpy", "memcpy.inline", "memmove", "memset", "memset.inline":
		return len(w.Func.CallArgs(call)) == 4
	}
	return false
}

func (w *web) isHint(call ir.Value) bool {
	name := w.intrinsic(call)
	return name == "prefetch" || name == "invariant.start" || name == "invariant.end" || name == "objectsize"
}

// moveRoots finds what stands for each root that the users name.
func (w *web) moveRoots(users []ir.Value) (escape, root ir.Value) {
	f := w.Func
	entry := f.Insts(f.Entry())
	f.SetInsts(f.Entry(), nil)
	w.Resume(f.Entry())
	for _, v := range users {
		w.Origin = v
		for _, arg := range slices.Clone(f.Args(v)) {
			if !w.Roots.Has(arg) || w.moved[arg] != 0 || f.Op(v).IsDebug() {
				continue
			}
			if w.moved[arg] = w.Moved(w.Builder, arg); w.moved[arg] == 0 {
				escape, root = v, arg
			}
		}
	}
	f.SetInsts(f.Entry(), append(f.Insts(f.Entry()), entry...))
	return escape, root
}

// retype gives an instruction the moved pointers, and the type that follows from them.
func (w *web) retype(v ir.Value) (deleted bool) {
	f, pointer := w.Func, w.PointerType(w.To)
	op, args := f.Op(v), f.Args(v)
	if !w.has(v) && !slices.ContainsFunc(args, w.has) {
		return false
	}
	if op.IsDebug() {
		return true
	}
	for i, arg := range args {
		switch {
		case w.Roots.Has(arg):
			args[i] = w.moved[arg]
		case (w.has(v) || op == ir.OpICmp) && w.isNowhere(arg):
			args[i] = w.Zero(pointer)
		}
	}
	switch {
	case w.has(v):
		// A cast stays as an instruction, so that its users are still known to be in the web.
		if f.Inst(v).Type = pointer; op == ir.OpAddrSpaceCast {
			f.SetOp(v, ir.OpBitCast)
		}
	case op == ir.OpAddrSpaceCast && f.TypeOf(v) == pointer:
		f.SetOp(v, ir.OpBitCast)
	case op == ir.OpCall:
		w.redeclare(v)
	}
	return false
}

// redeclare makes a call name the overload of its intrinsic that takes its arguments.
func (w *web) redeclare(call ir.Value) {
	f := w.Func
	var params, pointers []ir.Type
	for _, arg := range f.CallArgs(call) {
		if params = append(params, f.TypeOf(arg)); w.isPointer(arg) {
			pointers = append(pointers, f.TypeOf(arg))
		}
	}
	if w.isTransfer(call) {
		pointers = append(pointers, params[2])
	}
	callee := w.Intrinsic(w.intrinsic(call), w.FuncType(f.TypeOf(call), params...), pointers...)
	f.Args(call)[0], f.Inst(call).Elem = callee.Value, callee.Content
}
