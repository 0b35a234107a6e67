package logical

import (
	"cmp"
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// parts are the integers that stand for a pointer at run time. Those that it has no need of are zero.
type parts struct{ selector, element, index, texel, exact ir.Value }

func (p *parts) list() [5]*ir.Value {
	return [...]*ir.Value{&p.selector, &p.element, &p.index, &p.texel, &p.exact}
}

func (p *pointer) setParts(to parts) {
	p.selector, p.element, p.index, p.texel, p.exact = to.selector, to.element, to.index, to.texel, to.exact
}

func (l *legalizer) hasElement(p *pointer) bool {
	return l.hasArrays && slices.ContainsFunc(p.roots, func(r *root) bool { return r.isArrayed() })
}

// selectorOf returns the id of the root that p has at run time.
func (l *legalizer) selectorOf(p *pointer) ir.Value {
	switch {
	case len(p.roots) == 1 && !p.mayBeNull():
		return l.i32(int64(p.roots[0].id))
	case p.selector == 0:
		return l.i32(0)
	}
	return p.selector
}

// offsetOf returns the offset that p has at run time.
func (l *legalizer) offsetOf(p *pointer) ir.Value {
	if p.mayBeNull() {
		return cmp.Or(p.exact, l.i32(0))
	}
	return l.byteOffset(p.address)
}

// partsOf returns the parts that p has as one of the pointers that form describes.
func (l *legalizer) partsOf(p, form *pointer) parts {
	result := parts{selector: l.selectorOf(p)}
	if l.hasElement(form) {
		if result.element = p.element; !l.hasElement(p) {
			result.element = l.i32(0)
		}
	}
	if form.stride != 0 {
		if result.index = l.i32(0); len(p.objects()) > 0 {
			result.index = l.indexIn(p.address, form.address)
		}
	}
	if form.mayBeNull() {
		result.exact = l.offsetOf(p)
	}
	return result
}

// mergedParts is like partsOf, for an operand of the phi or select v.
func (l *legalizer) mergedParts(v, operand ir.Value) parts {
	form, p := l.pointerOf(v), l.pointerOf(operand)
	result := l.partsOf(p, form)
	if len(form.roots) <= 1 && !form.mayBeNull() {
		result.selector = 0
	}
	if t := l.coordinateType(form); t != 0 && l.m.Kind(l.f.TypeOf(v)) == ir.PointerKind {
		result.texel = l.coordinate(p.texel, t)
	}
	return result
}

func (l *legalizer) rewriteSelect(v ir.Value) {
	condition, x, y := l.f.Arg(v, 0), l.mergedParts(v, l.f.Arg(v, 1)), l.mergedParts(v, l.f.Arg(v, 2))
	for i, part := range x.list() {
		if other := *y.list()[i]; *part != other {
			*part = l.b.Select(condition, *part, other)
		}
	}
	l.pointerOf(v).setParts(x)
}

// A merge is a phi of pointers, and the phis of its parts, which lack their values until all blocks are rewritten.
type merge struct {
	phi ir.Value
	parts
}

func (l *legalizer) rewritePhi(v ir.Value) {
	f := l.f
	phis := l.mergedParts(v, l.m.Poison(f.TypeOf(v)))
	for _, part := range phis.list() {
		if *part != 0 {
			*part = l.b.Emit(ir.Inst{Op: ir.OpPhi, Type: f.TypeOf(*part)}, f.Args(v)...)
		}
	}
	l.pointerOf(v).setParts(phis)
	if phis != (parts{}) {
		l.merges = append(l.merges, merge{v, phis})
	}
}

// completeMerges computes the parts of each incoming pointer at the end of its predecessor.
func (l *legalizer) completeMerges() {
	if len(l.merges) == 0 {
		return
	}
	f := l.f
	type edge struct {
		phi ir.Value
		parts
	}
	last := make([]edge, f.NumBlocks()) // two edges from one block must carry the same values
	for _, merge := range l.merges {
		l.b.Origin = merge.phi
		for i := 0; i < len(f.Args(merge.phi)); i += 2 {
			for k, phi := range merge.list() {
				if *phi == 0 {
					continue
				}
				from := f.Arg(*phi, i+1).Block()
				if last[from].phi != merge.phi {
					terminator, insts := f.Terminator(from), f.Insts(from)
					f.SetInsts(from, insts[:len(insts)-1])
					l.b.Resume(from)
					last[from] = edge{merge.phi, l.mergedParts(merge.phi, f.Arg(merge.phi, i))}
					f.Append(from, terminator)
				}
				f.Args(*phi)[i] = *last[from].list()[k]
			}
		}
	}
	l.merges = l.merges[:0]
}

// forEachRoot emits access for the root that p has at run time, and returns its result, of type t.
func (l *legalizer) forEachRoot(p *pointer, t ir.Type, access func(*root) ir.Value) ir.Value {
	roots, b := p.objects(), l.b
	switch len(roots) {
	case 0: // undefined behaviour
		return l.nothing(t)
	case 1:
		return access(roots[0])
	}
	cases := make([]ir.Case, len(roots))
	for i, r := range roots {
		cases[i] = ir.Case{Value: l.i32(int64(r.id)), Target: b.NewBlock()}
	}
	b.Switch(p.selector, cases[0].Target, cases[1:]...)
	join := b.NewBlock()
	var incoming []ir.Value
	for i, r := range roots {
		b.Start(cases[i].Target)
		result := access(r)
		incoming = append(incoming, result, b.Block().Value())
		b.Br(join)
	}
	if b.Start(join); t == ir.Void {
		return 0
	}
	return b.Emit(ir.Inst{Op: ir.OpPhi, Type: t}, incoming...)
}

// nothing returns the result of an access that cannot happen.
func (l *legalizer) nothing(t ir.Type) ir.Value {
	if t == ir.Void {
		return 0
	}
	return l.m.Poison(t)
}
