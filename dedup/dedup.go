// Package dedup gives one id to each type, constant and constant expression of a module.
//
// A [Tracker] writes an instruction to the module's globals the first time it is
// asked for it. Operands are ids, so they have been written before, and the
// section is in dependency order.
//
// The address of a variable is no constant in SPIR-V. [Tracker.Address] wraps it
// in OpSpecConstantOp, and [Tracker.Composite] then makes every composite around
// it an OpSpecConstantComposite, as the validator demands.
package dedup

import (
	"math/bits"
	"slices"

	"github.com/llc-spirv/llcspirv/spirv"
)

// A Tracker remembers the types and constants of one module.
type Tracker struct {
	module      *spirv.Module
	slots       []slot // an open-addressed hash set of the instructions written
	used        int
	specialized []uint64 // a bit for each id that is a specialization constant
}

type slot struct {
	hash    uint32
	start   uint32 // the instruction's place in the globals, plus one
	variant Variant
}

// A Variant keeps apart types that are spelled alike but named or decorated differently. Zero is the plain one.
type Variant uint32

// New returns a tracker that writes to module, with room for about that many types and constants.
func New(module *spirv.Module, expected int) *Tracker {
	return &Tracker{module: module, slots: make([]slot, 64<<bits.Len(uint(expected/48)))}
}

// Type returns the id of a type.
func (t *Tracker) Type(op spirv.Op, operands ...spirv.Word) spirv.ID {
	id, _ := t.VariantType(0, op, operands...)
	return id
}

// VariantType returns the id of one variant of a type, and whether this call made it.
func (t *Tracker) VariantType(variant Variant, op spirv.Op, operands ...spirv.Word) (id spirv.ID, isNew bool) {
	return t.intern(variant, op, 0, operands)
}

// Constant returns the id of a constant that has no other among its operands, or of an OpUndef.
func (t *Tracker) Constant(op spirv.Op, typ spirv.ID, literals ...spirv.Word) spirv.ID {
	id, _ := t.intern(0, op, typ, literals)
	return id
}

// Composite returns the id of the vector, array or struct with the given members.
func (t *Tracker) Composite(typ spirv.ID, members ...spirv.ID) spirv.ID {
	if !slices.ContainsFunc(members, t.IsSpecialized) {
		return t.Constant(spirv.OpConstantComposite, typ, members...)
	}
	return t.MarkSpecialized(t.Constant(spirv.OpSpecConstantComposite, typ, members...))
}

// Expression returns the id of the OpSpecConstantOp that applies op to operands.
func (t *Tracker) Expression(op spirv.Op, typ spirv.ID, operands ...spirv.Word) spirv.ID {
	words := append(append(make([]spirv.Word, 0, 8), spirv.Word(op)), operands...)
	return t.MarkSpecialized(t.Constant(spirv.OpSpecConstantOp, typ, words...))
}

// Address returns a constant of type want for a variable, or a constant pointer, of type have.
func (t *Tracker) Address(pointer, have, want spirv.ID) spirv.ID {
	switch {
	case have != want:
		return t.Expression(spirv.OpBitcast, want, pointer)
	case t.IsSpecialized(pointer):
		return pointer
	}
	// OpBitcast must change the type, so step over no elements.
	zero := t.Constant(spirv.OpConstant, t.Type(spirv.OpTypeInt, 32, 0), 0)
	return t.Expression(spirv.OpInBoundsPtrAccessChain, want, pointer, zero)
}

// MarkSpecialized notes that id is a specialization constant, and returns it.
func (t *Tracker) MarkSpecialized(id spirv.ID) spirv.ID {
	for int(id/64) >= len(t.specialized) {
		t.specialized = append(t.specialized, 0)
	}
	t.specialized[id/64] |= 1 << (id % 64)
	return id
}

// IsSpecialized reports whether id is a specialization constant.
func (t *Tracker) IsSpecialized(id spirv.ID) bool {
	return int(id/64) < len(t.specialized) && t.specialized[id/64]&(1<<(id%64)) != 0
}

// intern finds or writes an instruction. A type has no result type, so typ is zero for it.
func (t *Tracker) intern(variant Variant, op spirv.Op, typ spirv.ID, operands []spirv.Word) (id spirv.ID, isNew bool) {
	result := 1 // the place of the result id
	if typ != 0 {
		result = 2
	}
	header := spirv.Header(op, result+1+len(operands))
	hash := hashOf(uint64(header+uint32(variant))<<32|uint64(typ), operands)
	mask := uint32(len(t.slots) - 1)
	i := hash & mask
	for ; t.slots[i].start != 0; i = (i + 1) & mask {
		if s := t.slots[i]; s.hash == hash && s.variant == variant {
			old := t.module.Globals[s.start-1:]
			if old[0] == header && (typ == 0 || old[1] == typ) && slices.Equal(old[result+1:][:len(operands)], operands) {
				return old[result], false
			}
		}
	}
	id = t.module.NewID()
	t.slots[i] = slot{hash, uint32(len(t.module.Globals)) + 1, variant}
	words := append(t.module.Globals, header)
	if typ != 0 {
		words = append(words, typ)
	}
	t.module.Globals = append(append(words, id), operands...)
	if t.used++; 8*t.used > 7*len(t.slots) {
		t.grow()
	}
	return id, true
}

func hashOf(hash uint64, words []spirv.Word) uint32 {
	const odd = 0x9e3779b97f4a7c15
	hash *= odd
	for _, w := range words {
		hash = (bits.RotateLeft64(hash, 29) ^ uint64(w)) * odd
	}
	return uint32((hash ^ hash>>29) * odd >> 32)
}

func (t *Tracker) grow() {
	grown := make([]slot, 4*len(t.slots))
	mask := uint32(len(grown) - 1)
	for _, s := range t.slots {
		if s.start != 0 {
			i := s.hash & mask
			for grown[i].start != 0 {
				i = (i + 1) & mask
			}
			grown[i] = s
		}
	}
	t.slots = grown
}
