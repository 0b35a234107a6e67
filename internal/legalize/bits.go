package legalize

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// A bitStream yields the bits of a scalar or a vector in the order of a bitcast: from the lowest bit of the first element.
type bitStream struct {
	fields []field
	offset int // how much of the first field has been read
}

// A field is a scalar integer whose bits above its width are zero.
type field struct {
	value ir.Value
	bits  int
}

func (l *lowerer) bitCast(x value, to ir.Type) value {
	return value{to, l.regroup(x.parts, l.form(x.typ), l.form(to))}
}

// regroup deals the bits of parts, which have the form from, out into the form to. It drops bits or adds zeros at the end.
func (l *lowerer) regroup(parts []ir.Value, from, to []part) []ir.Value {
	result := make([]ir.Value, 0, len(to))
	// While the parts line up, each is one legal bitcast.
	for len(from) > 0 && len(to) > 0 && l.linesUp(from[0], to[0]) {
		result = append(result, l.reinterpret(parts[0], to[0].typ))
		parts, from, to = parts[1:], from[1:], to[1:]
	}
	var stream bitStream
	for i, p := range from {
		stream.fields = l.appendFields(stream.fields, parts[i], p)
	}
	for _, p := range to {
		result = append(result, l.readPart(&stream, p))
	}
	return result
}

func (l *lowerer) linesUp(p, q part) bool {
	return p == q || p.bits == q.bits && l.isBytes(p) && l.isBytes(q)
}

// isBytes reports whether all of p belongs to its value, and is the same in memory.
func (l *lowerer) isBytes(p part) bool {
	elem := l.Info(l.Scalar(p.typ))
	return !l.isPadded(p) && uint64(elem.Bits) == 8*elem.StoreSize
}

// words returns the integer scalar or vector that p is taken apart or put together as: one with few elements.
func (l *lowerer) words(p part) ir.Type {
	const wordBits = 32
	elemBits := int(l.BitsOf(l.Scalar(p.typ)))
	if n := p.bits / wordBits; (elemBits == 8 || elemBits == 16) && p.bits%wordBits == 0 && (n == 1 || l.target.HasLanes(n)) && !l.inConstant {
		return l.chunkType(n, ir.I32)
	}
	return l.Like(p.typ, l.IntType(elemBits))
}

func (l *lowerer) appendFields(fields []field, v ir.Value, p part) []field {
	if !v.IsConst() {
		v = l.reinterpret(v, l.words(p))
	}
	lanes := max(l.Lanes(l.TypeOf(v)), 1)
	fields = slices.Grow(fields, lanes)
	for i := range lanes {
		word := l.element(v, i)
		if l.IsUndefined(word) { // it must not spread to the fields that it is packed with
			word = l.Zero(l.TypeOf(word))
		}
		if l.ConstKind(word) == ir.ConstInt && l.isWideAndLegal(l.TypeOf(word)) { // only limbs fold
			for j, limb := range l.appendLimbs(nil, l.width(word)) {
				fields = append(fields, field{l.limbOf(l.BigBits(word), j, limb), limb.bits})
			}
			continue
		}
		fields = append(fields, field{l.reinterpret(word, l.IntType(l.width(word))), p.bits / lanes})
	}
	return fields
}

func (l *lowerer) readPart(stream *bitStream, p part) ir.Value {
	t := l.words(p)
	words := make([]ir.Value, max(l.Lanes(t), 1))
	for i := range words {
		words[i] = l.readBits(stream, l.Scalar(t), p.bits/len(words))
	}
	if l.inConstant { // only scalars fold
		for i, word := range words {
			words[i] = l.reinterpret(word, l.Scalar(p.typ))
		}
		t = p.typ
	}
	return l.reinterpret(l.compose(t, words), p.typ)
}

// readBits returns the next bits of the stream, zero-extended to the integer type t.
func (l *lowerer) readBits(stream *bitStream, t ir.Type, bits int) ir.Value {
	result := l.Zero(t)
	for filled := 0; filled < bits && len(stream.fields) > 0; {
		next := stream.fields[0]
		piece := l.convert(l.lshr(next.value, stream.offset), t, false)
		result = l.or(result, l.shl(piece, filled))
		if filled += next.bits - stream.offset; filled > bits {
			stream.offset = next.bits - (filled - bits)
			return l.keepLow(result, bits)
		}
		stream.fields, stream.offset = stream.fields[1:], 0
	}
	return result
}
