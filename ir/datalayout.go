package ir

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// A DataLayout is a parsed `target datalayout` string.
type DataLayout struct {
	Text         string // as written; empty if the module has none
	BigEndian    bool
	AllocaSpace  AddrSpace
	GlobalSpace  AddrSpace
	ProgramSpace AddrSpace

	pointers              []PointerLayout
	ints, floats, vectors []widthAlign
	nonIntegral           []AddrSpace
	elementAligned        bool // a vector that is not listed is aligned as its elements are
	aggregateAlign        uint64
	aggregatePreferred    uint64
}

// A PointerLayout describes the pointers of one address space.
type PointerLayout struct {
	Space     AddrSpace
	Bits      uint32 // of the whole pointer
	IndexBits uint32 // of the low part that getelementptr changes
	Align     uint64 // in bytes

	preferred uint64
}

type widthAlign struct {
	bits             uint32
	align, preferred uint64
}

// ParseDataLayout parses a data layout string. What it does not mention has LLVM's default.
func ParseDataLayout(text string) (DataLayout, error) {
	l := DataLayout{
		Text:               text,
		pointers:           []PointerLayout{{0, 64, 64, 8, 8}},
		ints:               []widthAlign{{8, 1, 1}, {16, 2, 2}, {32, 4, 4}, {64, 4, 8}},
		aggregateAlign:     1,
		aggregatePreferred: 8,
	}
	if text == "" {
		return l, nil
	}
	for spec := range strings.SplitSeq(text, "-") {
		if err := l.parseSpec(spec); err != nil {
			return l, fmt.Errorf("data layout has a bad part %q: %w", spec, err)
		}
	}
	return l, nil
}

func (l *DataLayout) parseSpec(spec string) error {
	name := spec[:len(spec)-len(strings.TrimLeft(spec, "abefimnpsuvAEFGPS"))]
	if name == "m" {
		return nil // how an object file spells symbols
	}
	n := make([]uint32, 0, 8)
	for field := range strings.SplitSeq(spec[len(name):], ":") {
		value, err := strconv.ParseUint(field, 10, 24)
		if err != nil && (field != "" || len(n) > 0) {
			return errors.New("expected a number below 2^24")
		}
		n = append(n, uint32(value))
	}
	switch name {
	case "e", "E":
		l.BigEndian = name == "E"
	case "A":
		l.AllocaSpace = AddrSpace(n[0])
	case "G":
		l.GlobalSpace = AddrSpace(n[0])
	case "P":
		l.ProgramSpace = AddrSpace(n[0])
	case "ni":
		for _, space := range n[1:] {
			l.nonIntegral = append(l.nonIntegral, AddrSpace(space))
		}
	case "p", "pu", "pe", "pue", "peu":
		if name != "p" {
			l.nonIntegral = append(l.nonIntegral, AddrSpace(n[0]))
		}
		return l.setPointer(n)
	case "i":
		if len(n) > 1 && n[0] == 8 && n[1] != 8 {
			return errors.New("i8 must be aligned to one byte")
		}
		return setWidthAlign(&l.ints, n)
	case "f":
		return setWidthAlign(&l.floats, n)
	case "v":
		return setWidthAlign(&l.vectors, n)
	case "ve":
		l.elementAligned = true
	case "a":
		if len(n) < 2 || n[1] != 0 && !isAlignment(n[1]) {
			return errAlignment
		}
		l.aggregateAlign, l.aggregatePreferred = max(1, uint64(n[1]/8)), preferredOf(n[1:])
	case "n", "S", "s", "Fi", "Fn": // native widths, and the alignment of stacks and code, change no size
	default:
		return errors.New("unknown specifier")
	}
	return nil
}

var errAlignment = errors.New("expected a size and an alignment that is a power of two bytes, in bits")

func isAlignment(n uint32) bool { return n >= 8 && bits.OnesCount32(n) == 1 }

// preferredOf returns the preferred alignment in bytes, given the numbers from the ABI alignment on.
func preferredOf(n []uint32) uint64 {
	if len(n) > 1 && isAlignment(n[1]) {
		return uint64(max(n[0], n[1]) / 8)
	}
	return uint64(max(1, n[0]/8))
}

func (l *DataLayout) setPointer(n []uint32) error {
	if len(n) < 3 || n[1] == 0 || !isAlignment(n[2]) {
		return errAlignment
	}
	p := PointerLayout{AddrSpace(n[0]), n[1], n[1], uint64(n[2] / 8), preferredOf(n[2:])}
	if len(n) > 4 {
		p.IndexBits = n[4]
	}
	if p.IndexBits == 0 || p.IndexBits > p.Bits {
		return errors.New("the index must be no wider than the pointer")
	}
	if i := slices.IndexFunc(l.pointers, func(q PointerLayout) bool { return q.Space == p.Space }); i >= 0 {
		l.pointers[i] = p
	} else {
		l.pointers = append(l.pointers, p)
	}
	return nil
}

// setWidthAlign keeps the list sorted by width.
func setWidthAlign(list *[]widthAlign, n []uint32) error {
	if len(n) < 2 || n[0] == 0 || !isAlignment(n[1]) {
		return errAlignment
	}
	entry := widthAlign{n[0], uint64(n[1] / 8), preferredOf(n[1:])}
	if i, found := findWidth(*list, uint64(n[0])); found {
		(*list)[i] = entry
	} else {
		*list = slices.Insert(*list, i, entry)
	}
	return nil
}

func findWidth(list []widthAlign, bits uint64) (i int, found bool) {
	for i < len(list) && uint64(list[i].bits) < bits {
		i++
	}
	return i, i < len(list) && uint64(list[i].bits) == bits
}

// Pointer describes the pointers of an address space. One that the layout does not mention is like space 0.
func (l *DataLayout) Pointer(space AddrSpace) PointerLayout {
	for _, p := range l.pointers {
		if p.Space == space {
			return p
		}
	}
	return l.pointers[0]
}

// NonIntegral reports whether pointers of an address space have no stable integer value.
func (l *DataLayout) NonIntegral(space AddrSpace) bool { return slices.Contains(l.nonIntegral, space) }
