package logical

import (
	"slices"

	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

// rewrite replaces the pointers and handles of the function by integers, and their accesses by chains.
func (l *legalizer) rewrite() {
	f := l.f
	l.b, l.lastProduct = ir.NewBuilder(f), product{}
	first := true
	l.b.Rewrite(func(v ir.Value) bool {
		if l.site.at = v; first {
			first = false
			l.declareLocals()
		}
		return l.rewriteInst(v)
	})
	l.completeMerges()
}

func (l *legalizer) declareLocals() {
	for _, v := range l.locals {
		if v.used {
			inst := ir.Inst{Op: ir.OpAlloca, Type: l.m.PointerType(target.Function), Elem: v.content}
			v.pointer = l.b.Emit(inst, l.i32(1))
			l.f.SetName(v.pointer, l.f.NameOf(v.alloca))
		}
	}
}

func (l *legalizer) rewriteInst(v ir.Value) (deleted bool) {
	f, b := l.f, l.b
	inst := *f.Inst(v)
	switch inst.Op {
	case ir.OpLoad, ir.OpStore, ir.OpAtomicRMW, ir.OpCmpXchg:
		return l.rewriteAccess(v)
	case ir.OpDbgDeclare, ir.OpDbgValue:
		return HoldsAddress(l.m, f.TypeOf(f.Arg(v, 0)))
	case ir.OpPtrToInt, ir.OpPtrToAddr:
		return b.Become(l.numberOf(f.Arg(v, 0), inst.Type))
	case ir.OpICmp:
		if x, y := f.Arg(v, 0), f.Arg(v, 1); l.directions[v] { // two objects overlap if the host binds one buffer twice
			return b.Become(b.ICmp(ir.IntSGT, l.byteOffset(l.pointerOf(x).address), l.byteOffset(l.pointerOf(y).address)))
		} else if l.isAddress(f.TypeOf(x)) {
			return b.Become(l.compare(inst.Pred(), l.pointerOf(x), l.pointerOf(y)))
		}
	case ir.OpExtractValue:
		if l.isAddress(inst.Type) {
			inst.Type = l.encoded(inst.Type)
			args := slices.Clone(f.Args(v))
			args[0] = l.encode(args[0])
			return l.decode(v, b.Emit(inst, args...))
		}
	}
	switch {
	case !l.isAddress(inst.Type):
		if inst.Op == ir.OpCall && l.rewriteCall(v) {
			return true
		}
		l.encodeAggregates(v)
		return false
	case inst.Op == ir.OpPhi:
		l.rewritePhi(v)
	case inst.Op == ir.OpSelect:
		l.rewriteSelect(v)
	default:
		*l.pointerOf(v) = l.derive(v)
	}
	return true
}

// encodeAggregates gives an instruction on aggregates the types in which pointers and handles are encoded.
func (l *legalizer) encodeAggregates(v ir.Value) {
	f := l.f
	switch f.Op(v) {
	case ir.OpInsertValue, ir.OpExtractValue, ir.OpPhi, ir.OpSelect, ir.OpFreeze:
		if t := f.TypeOf(v); f.Op(v) == ir.OpExtractValue || l.encoded(t) != t {
			for i := range f.Args(v) {
				encoded := l.encode(f.Arg(v, i))
				f.Args(v)[i] = encoded
			}
			f.Inst(v).Type = l.encoded(t)
		}
	}
}

// chain returns a pointer to the part of r at the given path, within the element that p selects.
func (l *legalizer) chain(p *pointer, r *root, path []ir.Value) ir.Value {
	var scratch [8]ir.Value
	indices := append(scratch[:0], l.i32(0))
	if r.isArrayed() {
		element := p.element
		if (l.nonUniform || p.divergent) && l.intrinsic(element) != NonUniform && !l.isUniform(element, new(uniformityBudget)) {
			element = l.b.Call(l.m.Intrinsic(NonUniform, l.m.FuncType(ir.I32, ir.I32)), element)
		}
		indices = append(indices, element)
	}
	if indices = append(indices, path...); len(indices) == 1 {
		return r.pointer
	}
	return l.b.GetElementPtr(r.content, r.pointer, indices...)
}

// uniformityBudget is how many instructions [legalizer.isUniform] looks at.
const uniformityBudget = 32

// isUniform reports whether all invocations surely agree on v, a value that is rewritten already. An optimizer may move the
// front end's mark from one index to another, so where the module has a mark, only such a proof leaves an index without.
func (l *legalizer) isUniform(v ir.Value, budget *int) bool {
	if v.IsConst() {
		return true
	}
	operands := l.f.Args(v)
	switch op := l.f.Op(v); {
	case op == ir.OpLoad:
		if space := l.m.Info(l.f.TypeOf(operands[0])).Space; space != target.Uniform && space != target.PushConstant {
			return false
		}
	case op == ir.OpCall && l.intrinsic(v) == "spv.group.id":
		operands = l.f.CallArgs(v)
	case !op.IsBinary() && !op.IsCast() && op != ir.OpICmp && op != ir.OpSelect && op != ir.OpExtractElement && op != ir.OpGetElementPtr:
		return false
	}
	*budget--
	return *budget > 0 && !slices.ContainsFunc(operands, func(x ir.Value) bool { return !l.isUniform(x, budget) })
}
