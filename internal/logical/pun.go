package logical

import (
	"slices"

	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

// pun makes v an array of words. The word is of 32 bits, unless v holds 16-bit scalars that several
// invocations write side by side. An atomic instruction needs words of its own type: a buffer
// gets a view for each such type, which is another variable with the same binding.
func (l *legalizer) pun(v *variable) {
	if l.m.Info(v.shape.typ).Traits&ir.HoldsTarget != 0 {
		l.fail("%s holds a spirv.Type and is accessed as another type; access each part as the type that it has", v)
	}
	word := ir.I32
	switch {
	case v.space == target.Uniform: // its arrays need a stride of 16
		word = l.m.VectorType(4, ir.I32)
	case v.isShared() && v.atomics == nil && v.shape.widths&2 != 0 && v.grain == 2:
		word = ir.I16
	case v.space == target.Local && v.atomics != nil:
		if word = v.atomics[0]; len(v.atomics) > 1 || word != ir.I32 && word != ir.I64 && v.grain < int64(l.m.SizeOf(word)) {
			l.fail("the atomic and other accesses of %s fit neither its type nor any one type of word; split it into a variable for each type", v)
		}
	}
	for _, t := range v.atomics {
		view := v
		if t != word {
			v.aliased = true
			view = new(variable)
			*view = *v
			view.shape, view.views = l.words(v, t), nil
		}
		v.views = append(v.views, view)
	}
	v.shape = l.words(v, word)
}

// words returns the shape of an array of words that covers v.
func (l *legalizer) words(v *variable, word ir.Type) *shape {
	unit, size := l.shapeOf(word, plain), max(v.size, v.shape.size)
	length := (size + unit.size - 1) / unit.size
	if size >= endless || v.overrun {
		length = 0
	}
	s := l.arrayShape(unit, length, unit.size)
	if v.isBlock() {
		return l.membersShape([]member{{s, 0}})
	}
	return s
}

// viewFor returns the root through which an atomic instruction on a t reaches r.
func (r *root) viewFor(t ir.Type) *root {
	if !r.punned {
		return r
	}
	return &root{variable: r.views[slices.Index(r.atomics, t)]}
}
