package upgrade

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// A slot is something that may hold a handle: a value, a function's result, or the content of an alloca.
type slot uint32

// A recovery finds the pointers that are handles. Slots between which values flow form a
// class, and a class gets a target type if a seed gives it one and nothing speaks against it.
type recovery struct {
	m       *ir.Module
	results []slot // by global: the result of a function; its values follow, and then their contents
	parent  []slot
	types   []ir.Type // by the root of a class: zero while nothing is known

	oldSamplers bool         // some samplers are i32, so integers have classes too
	initializer *ir.Function // the declaration that makes a sampler of one
}

// plain is the type of a class that stays as it is.
const plain = ir.Void

// recoverHandles gives target types to the images, samplers and events that LLVM 15 and 16
// write as opaque pointers, and reports whether there were any.
func recoverHandles(m *ir.Module) bool {
	seeds := findSeeds(m)
	if seeds == nil {
		return false
	}
	r := recovery{m: m, results: make([]slot, m.NumGlobals())}
	for _, f := range m.Functions {
		r.results[f.Index] = slot(len(r.parent))
		for range 2 * numSlots(f) {
			r.parent = append(r.parent, slot(len(r.parent)))
		}
	}
	r.types = make([]ir.Type, len(r.parent))
	for _, s := range seeds {
		if !s.weak {
			r.require(r.value(s.f, s.f.Param(s.place)), s.typ)
		}
		r.oldSamplers = r.oldSamplers || s.place != result && s.f.Signature().Fields[s.place] == ir.I32
	}
	for _, f := range m.Functions {
		for v := range f.All() {
			r.constrain(f, v)
		}
	}
	for _, s := range seeds {
		if class := r.root(r.value(s.f, s.f.Param(s.place))); r.types[class] == 0 {
			r.types[class] = s.typ
		}
	}
	old := make([]ir.Type, m.NumGlobals())
	for _, f := range m.Functions {
		old[f.Index] = f.Content
		r.retypeSignature(f)
	}
	for _, f := range m.Functions {
		r.retypeBody(f, old)
	}
	if r.oldSamplers {
		for _, f := range m.Functions {
			r.initializeSamplers(f)
		}
	}
	return true
}

func (r *recovery) mayBeHandle(t ir.Type) bool {
	return r.m.Kind(t) == ir.PointerKind || t == ir.I32 && r.oldSamplers
}

func numSlots(f *ir.Function) int { return max(f.NumValues(), 1+f.NumParams()) }

// value returns the slot of a local value, or that of the result for zero.
func (r *recovery) value(f *ir.Function, v ir.Value) slot { return r.results[f.Index] + slot(v) }

// content returns the slot of what an address points to, if that is in an alloca of pointers.
func (r *recovery) content(f *ir.Function, address ir.Value) (s slot, ok bool) {
	for range ir.MaxDepth { // unverified instructions may form a cycle
		switch f.Op(address) {
		case ir.OpAlloca:
			return r.value(f, address) + slot(numSlots(f)), r.mayBeHandle(r.leaf(f.Inst(address).Elem))
		case ir.OpGetElementPtr, ir.OpBitCast, ir.OpAddrSpaceCast:
			address = f.Arg(address, 0)
		default:
			return 0, false
		}
	}
	return 0, false
}

// leaf returns what t is an array of, at any depth.
func (r *recovery) leaf(t ir.Type) ir.Type {
	for r.m.Kind(t) == ir.ArrayKind {
		t = r.m.Info(t).Elem
	}
	return t
}

func (r *recovery) root(s slot) slot {
	for r.parent[s] != s {
		r.parent[s] = r.parent[r.parent[s]]
		s = r.parent[s]
	}
	return s
}

func (r *recovery) require(s slot, t ir.Type) {
	if known := &r.types[r.root(s)]; *known == 0 {
		*known = t
	} else if t != 0 && t != *known {
		*known = plain
	}
}

func (r *recovery) join(a, b slot) {
	a, b = r.root(a), r.root(b)
	r.require(a, r.types[b])
	r.parent[b] = a
}

// flow notes that the operand v goes to or comes from a slot.
func (r *recovery) flow(f *ir.Function, v ir.Value, s slot) {
	switch {
	case !r.mayBeHandle(f.TypeOf(v)):
	case v.IsLocal():
		r.join(s, r.value(f, v))
	case r.m.ConstKind(v) == ir.ConstInt: // a sampler's value
	case !r.m.IsUndefined(v) && !isNoHandle(r.m, v):
		r.require(s, plain)
	}
}

// pin notes that values are used as only pointers can be.
func (r *recovery) pin(f *ir.Function, values ...ir.Value) {
	for _, v := range values {
		if v.IsLocal() {
			r.require(r.value(f, v), plain)
		}
	}
}

func (r *recovery) constrain(f *ir.Function, v ir.Value) {
	switch args := f.Args(v); f.Op(v) {
	case ir.OpLoad:
		r.access(f, args[0], v)
	case ir.OpStore:
		r.access(f, args[1], args[0])
	case ir.OpPhi, ir.OpSelect, ir.OpFreeze:
		for _, arg := range args {
			r.flow(f, arg, r.value(f, v))
		}
	case ir.OpRet:
		for _, arg := range args {
			r.flow(f, arg, r.value(f, 0))
		}
	case ir.OpDbgValue:
	default:
		callee := f.Callee(v)
		if callee == nil || callee.Intrinsic != "" || callee.Content != f.Inst(v).Elem || len(f.CallArgs(v)) != callee.NumParams() {
			r.pin(f, v)
			r.pin(f, args...)
			return
		}
		r.flow(f, v, r.value(callee, 0))
		for i, arg := range f.CallArgs(v) {
			r.flow(f, arg, r.value(callee, callee.Param(i)))
		}
	}
}

func (r *recovery) access(f *ir.Function, address, v ir.Value) {
	r.pin(f, address)
	if content, ok := r.content(f, address); ok {
		r.flow(f, v, content)
	}
}

// retyped returns the type that takes the place of t, a pointer or an array of them, in a slot.
func (r *recovery) retyped(t ir.Type, s slot) ir.Type {
	handle := r.types[r.root(s)]
	switch info := r.m.Info(t); {
	case handle == 0 || handle == plain:
	case r.mayBeHandle(t):
		return handle
	case info.Kind == ir.ArrayKind:
		return r.m.ArrayType(info.Len, r.retyped(info.Elem, s))
	}
	return t
}

func (r *recovery) retypeSignature(f *ir.Function) {
	signature := f.Signature()
	params := slices.Clone(signature.Fields)
	for i, t := range params {
		if params[i] = r.retyped(t, r.value(f, f.Param(i))); !f.IsDeclaration() {
			f.Inst(f.Param(i)).Type = params[i]
		}
	}
	if result := r.retyped(signature.Elem, r.value(f, 0)); signature.Variadic {
		f.Content = r.m.VariadicFuncType(result, params...)
	} else {
		f.Content = r.m.FuncType(result, params...)
	}
}

// retypeBody takes the signatures that the functions had, by global.
func (r *recovery) retypeBody(f *ir.Function, old []ir.Type) {
	var allocas []ir.Value
	for v := range f.All() {
		inst, args := f.Inst(v), f.Args(v)
		inst.Type = r.retyped(inst.Type, r.value(f, v))
		switch inst.Op {
		case ir.OpAlloca:
			allocas = append(allocas, v)
		case ir.OpGetElementPtr:
			if content, ok := r.content(f, v); ok {
				inst.Elem = r.retyped(inst.Elem, content)
			}
		case ir.OpStore:
			if content, ok := r.content(f, args[1]); ok {
				r.retypeConstants(f, args[:1], content)
			}
		case ir.OpPhi, ir.OpSelect, ir.OpFreeze:
			r.retypeConstants(f, args, r.value(f, v))
		case ir.OpRet:
			r.retypeConstants(f, args, r.value(f, 0))
		case ir.OpCall:
			if callee := f.Callee(v); callee != nil && inst.Elem == old[callee.Index] {
				inst.Elem = callee.Content
				for i := range min(callee.NumParams(), len(args)-1) {
					r.retypeConstants(f, args[1+i:2+i], r.value(callee, callee.Param(i)))
				}
			}
		}
	}
	for _, v := range allocas { // last, since content looks at their old types
		if content, ok := r.content(f, v); ok {
			f.Inst(v).Elem = r.retyped(f.Inst(v).Elem, content)
		}
	}
}

func (r *recovery) retypeConstants(f *ir.Function, operands []ir.Value, s slot) {
	for i, v := range operands {
		if !v.IsConst() || r.m.Kind(f.TypeOf(v)) != ir.PointerKind {
			continue
		}
		switch t := r.retyped(f.TypeOf(v), s); {
		case t == f.TypeOf(v):
		case r.m.IsUndefined(v):
			operands[i] = r.m.Undef(t)
		default:
			operands[i] = r.m.Zero(t)
		}
	}
}

// isNoHandle reports whether the constant v stands for the lack of a handle.
func isNoHandle(m *ir.Module, v ir.Value) bool {
	if m.ConstKind(v) == ir.ConstExpr && m.Expr(v).Op == ir.OpAddrSpaceCast {
		v = m.Expr(v).Args[0]
	}
	return m.IsZero(v) || m.ConstKind(v) == ir.ConstExpr && isAllOnes(m, m.Expr(v))
}

// tidyHandles removes what handles had only because they were pointers: attributes, and casts that now change nothing.
func tidyHandles(m *ir.Module) {
	type use struct {
		attrs     ir.AttrsID
		signature ir.Type
	}
	stripped := make(map[use]ir.AttrsID)
	strip := func(attrs *ir.AttrsID, signature ir.Type) {
		key := use{*attrs, signature}
		if _, known := stripped[key]; !known {
			stripped[key] = withoutHandleAttrs(m, *attrs, m.Info(signature))
		}
		*attrs = stripped[key]
	}
	for _, f := range m.Functions {
		strip(&f.Attrs, f.Content)
		f.DeleteFunc(func(v ir.Value) bool {
			inst, args := f.Inst(v), f.Args(v)
			if inst.Op == ir.OpCall {
				strip(&inst.Attrs, inst.Elem)
			}
			if !inst.Op.IsCast() || m.Kind(inst.Type) != ir.TargetKind || f.TypeOf(args[0]) != inst.Type || f.Resolved(args[0]) == v {
				return false
			}
			f.Replace(v, args[0])
			return true
		})
		f.Resolve()
	}
}

func withoutHandleAttrs(m *ir.Module, id ir.AttrsID, signature *ir.TypeInfo) ir.AttrsID {
	if id == 0 {
		return 0
	}
	attrs := *m.Attrs(id)
	attrs.Params = slices.Clone(attrs.Params)
	for i := range min(len(attrs.Params), len(signature.Fields)) {
		if m.Kind(signature.Fields[i]) == ir.TargetKind {
			attrs.Params[i] = ir.AttrSet{Strings: attrs.Params[i].Strings}
		}
	}
	if m.Kind(signature.Elem) == ir.TargetKind {
		attrs.Result = ir.AttrSet{}
	}
	return m.AddAttrs(&attrs)
}
