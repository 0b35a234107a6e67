package typedptr

import "github.com/llc-spirv/llcspirv/ir"

// While it runs, inference keeps each value's class where its pointee will be.
type inference struct {
	classes
	isPointer []bool     // by type
	links     [][2]class // what calls, phis and selects pass on; merged after all other facts
}

// Infer finds a pointee type for every pointer of a verified module whose blocks are in dominator order.
func Infer(m *ir.Module) *Types {
	t := newTypes(m)
	for _, f := range m.Functions {
		t.readMangledName(f) // may add types, so it comes before they are counted
	}

	in := inference{classes: classes{Types: t, first: class(m.NumTypes())}, isPointer: make([]bool, m.NumTypes())}
	in.unknowns = make([]unknown, 0, len(t.pointee)/16)
	for id := range in.isPointer {
		in.isPointer[id] = m.Kind(ir.Type(id)) == ir.PointerKind
	}
	for _, f := range m.Functions {
		in.readSignature(f)
	}
	for _, f := range m.Functions {
		in.readBody(f)
	}
	for _, link := range in.links {
		in.merge(link[0], link[1])
	}
	settled := make([]ir.Type, len(in.unknowns))
	for i, x := range t.pointee {
		if x >= in.first {
			t.pointee[i] = in.settle(x, settled, 0)
		}
	}
	return t
}

func (in *inference) readSignature(f *ir.Function) {
	locals, attrs, signature := in.Locals(f), f.Attributes(), f.Signature()
	if in.isPointer[signature.Elem] && locals[0] == 0 {
		locals[0] = in.fresh()
	}
	for i, t := range signature.Fields {
		param := &locals[f.Param(i)]
		switch a := attrs.Param(i); {
		case !in.isPointer[t]:
		case a.Pointee != 0:
			*param = a.Pointee
		case *param == 0:
			*param = in.fresh()
		}
	}
}

// classOf returns the class of an operand, or zero if it is no pointer or says nothing, as null does.
func (in *inference) classOf(locals []class, v ir.Value) class {
	if v.IsLocal() {
		return locals[v]
	}
	if v.IsConst() && in.m.Const(v).HoldsGlobal {
		return constantPointee(in.m, v)
	}
	return 0
}

func (in *inference) readBody(f *ir.Function) {
	locals := in.Locals(f)
	var phis []ir.Value
	for v := range f.All() {
		inst := f.Inst(v)
		switch inst.Op {
		case ir.OpAlloca:
			locals[v] = in.of(inst.Elem)
		case ir.OpLoad, ir.OpAtomicRMW:
			locals[v] = in.readLoad(in.classOf(locals, f.Arg(v, 0)), inst.Type)
		case ir.OpStore:
			in.readStore(f, locals, f.Arg(v, 1), f.Arg(v, 0))
		case ir.OpCmpXchg:
			in.readStore(f, locals, f.Arg(v, 0), f.Arg(v, 1))
		case ir.OpGetElementPtr:
			locals[v] = in.readGEP(locals, inst.Elem, f.Args(v))
		case ir.OpCall:
			locals[v] = in.readCall(f, locals, v)
		case ir.OpRet:
			if locals[0] != 0 {
				in.merge(locals[0], in.classOf(locals, f.Arg(v, 0)))
			}
		default:
			if in.isPointer[inst.Type] {
				locals[v] = in.readOther(locals, inst.Op, f.Args(v))
				if inst.Op == ir.OpPhi || inst.Op == ir.OpSelect {
					phis = append(phis, v)
				}
			}
		}
	}
	for _, phi := range phis { // now that their later operands have classes
		for _, arg := range f.Args(phi) {
			in.link(locals[phi], in.classOf(locals, arg))
		}
	}
}

func (in *inference) link(x, y class) {
	if x != 0 && y != 0 && x != y {
		in.links = append(in.links, [2]class{x, y})
	}
}

func (in *inference) readLoad(address class, t ir.Type) (loaded class) {
	if in.isPointer[t] {
		if _, u := in.find(address); u != nil && u.holds == t {
			return u.held
		}
		loaded = in.fresh()
	}
	in.access(address, t, loaded)
	return loaded
}

func (in *inference) readStore(f *ir.Function, locals []class, address, value ir.Value) {
	t, stored := f.TypeOf(value), in.classOf(locals, value)
	if stored == 0 && in.isPointer[t] {
		stored = in.fresh()
	}
	in.access(in.classOf(locals, address), t, stored)
}

func (in *inference) readGEP(locals []class, elem ir.Type, args []ir.Value) class {
	base := in.classOf(locals, args[0])
	if in.isPointer[elem] {
		held := in.readLoad(base, elem)
		return in.holding(elem, held)
	}
	// Stepping over bytes is how LLVM spells any offset, so it says nothing about the base.
	if info := in.m.Info(elem); elem != ir.I8 && (info.Kind != ir.ArrayKind || info.Elem != ir.I8 || len(args) > 2) {
		in.access(base, elem, 0)
	}
	return in.m.GEPTarget(elem, args[1:])
}

func (in *inference) readCall(f *ir.Function, locals []class, call ir.Value) class {
	inst, callee := f.Inst(call), f.Callee(call)
	if callee == nil || callee.Intrinsic != "" || callee.Content != inst.Elem {
		if in.isPointer[inst.Type] {
			return in.fresh()
		}
		return 0
	}
	params := in.Locals(callee)
	for i, arg := range f.CallArgs(call)[:callee.NumParams()] {
		if param := params[callee.Param(i)]; param != 0 {
			in.link(param, in.classOf(locals, arg))
		}
	}
	return params[0]
}

func (in *inference) readOther(locals []class, op ir.Opcode, args []ir.Value) class {
	switch op {
	case ir.OpBitCast, ir.OpAddrSpaceCast, ir.OpFreeze:
		if x := in.classOf(locals, args[0]); x != 0 {
			return x
		}
	case ir.OpExtractValue:
		return ir.I8
	}
	return in.fresh()
}
