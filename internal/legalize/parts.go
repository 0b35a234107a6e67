package legalize

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// A value is a value of the original program, as the legal values that make it up:
//
//   - A legal value is its own only part.
//   - An odd integer of up to 64 bits is held in the next wider legal one, and a wider integer in limbs
//     of 64 bits, the lowest first. The bits above its width are always zero, even if it is poison.
//   - A float that the target lacks is held as the integer of its bits.
//   - A vector of legal numbers is a row of chunks: legal vectors, and perhaps a scalar at the end.
//   - Any other vector, an array or a struct has the parts of each of its members in turn.
type value struct {
	typ   ir.Type
	parts []ir.Value // shared, so never changed
}

// A part describes one part of the values of a type.
type part struct {
	typ  ir.Type
	bits int // how many of its bits belong to the value
}

const limbBits = 64

// whole returns the legal value v.
func (l *lowerer) whole(v ir.Value) value { return value{l.TypeOf(v), []ir.Value{v}} }

// form returns the parts that a value of type t has.
func (l *lowerer) form(t ir.Type) []part {
	form, known := l.forms[t]
	if !known {
		if l.numParts(t) > MaxParts {
			l.refuseLarge(t)
		}
		form = l.appendForm(nil, t)
		l.forms[t] = form
	}
	return form
}

func (l *lowerer) numParts(t ir.Type) int {
	if !l.is(t, split) {
		return 1
	}
	return int(l.types[t].parts)
}

func (l *lowerer) appendForm(form []part, t ir.Type) []part {
	switch info := l.m.Info(t); {
	case !l.is(t, split):
		form = append(form, part{t, int(l.m.BitsOf(t))})
	case l.numParts(t) == 0:
	case l.isChunked(t):
		for left := int(info.Len); left > 0; left -= l.chunkLanes(left) {
			form = l.appendForm(form, l.chunkType(l.chunkLanes(left), info.Elem))
		}
	case info.NumMembers() > 0:
		for i := range info.NumMembers() {
			form = l.appendForm(form, info.Member(i))
		}
	default:
		form = l.appendLimbs(form, int(info.Bits))
	}
	return form
}

func (l *lowerer) appendLimbs(form []part, bits int) []part {
	for left := bits; left > 0; left -= limbBits {
		form = append(form, part{l.limbType(bits), min(left, limbBits)})
	}
	return form
}

// isChunked reports whether t is a vector whose parts are legal vectors of its elements.
func (l *lowerer) isChunked(t ir.Type) bool {
	info := l.m.Info(t)
	return info.Kind == ir.VectorKind && l.isLane(info.Elem)
}

func (l *lowerer) chunkType(lanes int, elem ir.Type) ir.Type {
	if lanes == 1 {
		return elem
	}
	return l.m.VectorType(lanes, elem)
}

// limbType returns the type of the parts of an integer of the given width, unless it is a legal one.
func (l *lowerer) limbType(bits int) ir.Type {
	least := 8
	if l.target.Vulkan { // where narrower integers need a feature of the device
		least = 32
	}
	return l.m.IntType(min(max(int(powerOfTwoAbove(uint64(bits))), least), limbBits))
}

// isPadded reports whether p has bits that must be kept zero.
func (l *lowerer) isPadded(p part) bool { return uint64(p.bits) < l.m.BitsOf(p.typ) }

// uniform returns the value of type t whose parts are all made by constant, such as [ir.Module.Poison].
func (l *lowerer) uniform(t ir.Type, constant func(ir.Type) ir.Value) value {
	return l.mapParts(t, func(_ int, p part) ir.Value {
		if l.isPadded(p) {
			return l.Zero(p.typ)
		}
		return constant(p.typ)
	})
}

// mapParts builds a value of type t one part at a time.
func (l *lowerer) mapParts(t ir.Type, build func(i int, p part) ir.Value) value {
	form := l.form(t)
	parts := make([]ir.Value, len(form))
	for i, p := range form {
		parts[i] = build(i, p)
	}
	return value{t, parts}
}

// concat returns the value of type t that has the parts of all the pieces.
func concat(t ir.Type, pieces []value) value {
	parts := make([]ir.Value, 0, len(pieces))
	for _, piece := range pieces {
		parts = append(parts, piece.parts...)
	}
	return value{t, parts}
}

// slice returns the member of type t whose parts start at x's part first.
func (l *lowerer) slice(x value, first int, t ir.Type) value {
	return value{t, slices.Clip(x.parts[first : first+l.numParts(t)])}
}

// splice returns x with the parts of member in place of those from first on.
func splice(x value, first int, member value) value {
	parts := slices.Clone(x.parts)
	copy(parts[first:], member.parts)
	return value{x.typ, parts}
}
