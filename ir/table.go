package ir

import (
	"math/bits"
	"sync/atomic"
)

// A table is an append-only array that is read without a lock. Writers hold
// the module's lock; a reader that still sees the old array finds in it every
// entry whose index it can know.
type table[T any] struct {
	entries atomic.Pointer[[]T]
	count   atomic.Uint32
}

func (t *table[T]) at(i uint32) *T { return &(*t.entries.Load())[i] }

func (t *table[T]) len() int { return int(t.count.Load()) }

func (t *table[T]) reserve(extra int) {
	var old []T
	if p := t.entries.Load(); p != nil {
		old = *p
	}
	if need := t.len() + extra; need > len(old) {
		grown := make([]T, max(need, 2*len(old), 8))
		copy(grown, old)
		t.entries.Store(&grown)
	}
}

func (t *table[T]) add(entry T) uint32 {
	t.reserve(1)
	i := t.count.Load()
	*t.at(i) = entry
	t.count.Store(i + 1)
	return i
}

func (t *table[T]) copyFrom(from *table[T]) {
	if n := from.len(); n > 0 {
		t.reserve(n)
		copy(*t.entries.Load(), (*from.entries.Load())[:n])
		t.count.Store(uint32(n))
	}
}

// An index finds table entries by content: an open-addressed hash set of nonzero ids.
type index struct {
	slots []slot
	used  int
}

type slot struct{ hash, id uint32 }

// intern returns the id for which equal holds, or else the one that create makes.
func (x *index) intern(h hash, equal func(id uint32) bool, create func() uint32) uint32 {
	x.reserve(1)
	short, mask := uint32(h), uint32(len(x.slots)-1)
	for i := short & mask; ; i = (i + 1) & mask {
		s := &x.slots[i]
		if s.id == 0 {
			*s = slot{short, create()}
			x.used++
			return s.id
		}
		if s.hash == short && equal(s.id) {
			return s.id
		}
	}
}

func (x *index) reserve(extra int) {
	need := (x.used + extra) * 4 / 3
	if need < len(x.slots) {
		return
	}
	grown := make([]slot, max(64, 1<<bits.Len(uint(need))))
	mask := uint32(len(grown) - 1)
	for _, s := range x.slots {
		if s.id != 0 {
			i := s.hash & mask
			for grown[i].id != 0 {
				i = (i + 1) & mask
			}
			grown[i] = s
		}
	}
	x.slots = grown
}

type hash uint64

func (h hash) with(x uint64) hash {
	hi, lo := bits.Mul64(uint64(h)^x^0x9e3779b97f4a7c15, 0xd6e8feb86659fd93)
	return hash(hi ^ lo)
}

func hashAll[T ~uint32](h hash, list []T) hash {
	for _, x := range list {
		h = h.with(uint64(x))
	}
	return h
}
