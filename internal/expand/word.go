package expand

import (
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

// A word is the i32 or i64 in memory that contains the value of an atomic instruction.
type word struct {
	place
	x      *expander
	t      ir.Type
	value  ir.Type  // the type of the contained value
	bits   ir.Type  // the integer of its width
	shift  ir.Value // its position, or zero if it is at the low end
	others ir.Value // the mask of the rest of the word
}

func (x *expander) containingWord(a atomicOp, bits int) word {
	w := word{place: a.place, x: x, t: either(bits > wordBits, ir.I64, ir.I32), value: a.t, bits: x.IntType(bits)}
	w.others = x.highOnes(w.t, bits)
	if bits <= 16 && a.access.Align.Bytes() < 4 {
		offset := x.And(x.Cast(ir.OpPtrToInt, a.pointer, ir.I32), x.Int(ir.I32, 3))
		w.pointer = x.GetElementPtr(ir.I8, a.pointer, x.Sub(x.Zero(ir.I32), offset))
		w.shift = x.shift(ir.OpShl, offset, 3)
		w.others = x.Not(x.Shl(x.lowOnes(w.t, bits), w.shift))
	}
	w.access.Align = ir.AlignOf(x.SizeOf(w.t))
	return w
}

func (w word) isWhole() bool { return w.bits == w.t }

// extract returns the value that is in the word v.
func (w word) extract(v ir.Value) ir.Value {
	if w.shift != 0 {
		v = w.x.LShr(v, w.shift)
	}
	return w.x.reinterpret(w.x.Cast(ir.OpTrunc, v, w.bits), w.value)
}

// position returns a word that holds v and is zero elsewhere.
func (w word) position(v ir.Value) ir.Value {
	v = w.x.ZExtOrTrunc(w.x.reinterpret(v, w.bits), w.t)
	if w.shift != 0 {
		v = w.x.Shl(v, w.shift)
	}
	return v
}

// insert returns the word old with v in its place.
func (w word) insert(old, v ir.Value) ir.Value {
	if w.isWhole() {
		return w.position(v)
	}
	return w.x.Or(w.x.And(old, w.others), w.position(v))
}

// guess reads the word for a first try.
func (w word) guess() ir.Value {
	p := w.place
	p.access.Order, p.access.FailureOrder = ir.Monotonic, ir.NotAtomic
	return w.x.load(w.t, p)
}

func (w word) exchange(expected, replacement ir.Value) (found, exchanged ir.Value) {
	pair := w.x.WithFlags(w.x.CmpXchg(w.access, w.pointer, expected, replacement), w.flags)
	return w.x.ExtractValue(pair, 0), w.x.ExtractValue(pair, 1)
}

// compareExchange is strong, which also serves a weak one: it tries again if only the neighbours differed.
func (w word) compareExchange(a atomicOp) ir.Value {
	x := w.x
	if w.isWhole() {
		found, exchanged := w.exchange(w.position(a.expected), w.position(a.value))
		return x.pack(a.result, w.extract(found), exchanged)
	}
	var old, exchanged ir.Value
	x.repeat(w.guess(), func(guess ir.Value) (found, done ir.Value) {
		found, exchanged = w.exchange(w.insert(guess, a.expected), w.insert(guess, a.value))
		old = w.extract(found)
		return found, x.Or(exchanged, x.Not(x.sameBits(old, a.expected)))
	})
	return x.pack(a.result, old, exchanged)
}

// padToWords makes every writable variable and alloca a whole number of aligned words,
// so that the word around any of its bytes is its own.
func padToWords(m *ir.Module) {
	wordAlign := ir.AlignOf(4)
	for _, g := range m.Variables {
		if space := m.Space(g); g.Init == 0 || g.Constant || space != target.Global && space != target.Local {
			continue
		}
		g.Align = max(m.AlignOr(g.Align, g.Content), wordAlign)
		if m.SizeOf(g.Content)%4 != 0 {
			padding := m.ArrayType(-m.SizeOf(g.Content)%4, ir.I8)
			g.Content = m.PackedStructType(g.Content, padding)
			g.Init = either(m.IsUndefined(g.Init), m.Undef(g.Content), m.Aggregate(g.Content, g.Init, m.Zero(padding)))
		}
	}
	for _, f := range m.Functions { // a generic pointer may lead to an alloca
		for v := range f.All() {
			if inst := f.Inst(v); inst.Op == ir.OpAlloca && m.Info(inst.Elem).Traits&ir.HoldsTarget == 0 {
				inst.Access.Align = max(m.AlignOr(inst.Access.Align, inst.Elem), wordAlign)
				if count, known := m.Uint(f.Arg(v, 0)); known && count*m.SizeOf(inst.Elem)%4 != 0 {
					inst.Elem = m.ArrayType((count*m.SizeOf(inst.Elem)+3)/4, ir.I32)
					f.SetArgs(v, m.Int(ir.I32, 1))
				}
			}
		}
	}
}
