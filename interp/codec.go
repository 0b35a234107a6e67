package interp

import (
	"encoding/binary"
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// A codec moves values between registers, where they have the form of a [Value], and memory.
type codec struct {
	types     *ir.Module
	words     []int // by type: the registers that a value takes
	bigEndian bool
}

// maxWords is where the size of a value saturates, far above any memory limit.
const maxWords = 1 << 30

func newCodec(m *ir.Module) codec { return codec{types: m, bigEndian: m.Layout().BigEndian} }

func wordsFor(bits uint) int { return int(bits+63) / 64 }

func (c *codec) wordsOf(t ir.Type) int {
	for len(c.words) <= int(t) { // a type's parts come before it
		info, n := c.types.Info(ir.Type(len(c.words))), uint64(0)
		switch info.Kind {
		case ir.IntKind, ir.FloatKind, ir.PointerKind:
			n = uint64(wordsFor(uint(info.Bits)))
		case ir.VectorKind, ir.ArrayKind:
			n = min(info.Len, maxWords) * uint64(c.words[info.Elem])
		case ir.StructKind:
			for _, field := range info.Fields {
				n += uint64(c.words[field])
			}
		case ir.TargetKind:
			n = uint64(c.words[info.Elem])
		}
		c.words = append(c.words, int(min(n, maxWords)))
	}
	return c.words[t]
}

// eachScalarOrVector calls visit for each part of a value that is no aggregate, with its registers and its bytes.
func (c *codec) eachScalarOrVector(t ir.Type, v []uint64, b []byte, visit func(c *codec, lanes int, bits uint, v []uint64, b []byte)) {
	switch info := c.types.Info(t); {
	case len(v) == 0:
	case info.Kind == ir.TargetKind:
		c.eachScalarOrVector(info.Elem, v, b, visit)
	case info.IsAggregate():
		for i := range info.NumMembers() {
			n := c.wordsOf(info.Member(i))
			c.eachScalarOrVector(info.Member(i), v[:n], b[c.types.MemberOffset(t, i):], visit)
			v = v[n:]
		}
	case info.Kind == ir.VectorKind:
		visit(c, int(info.Len), uint(c.types.Info(info.Elem).Bits), v, b[:info.StoreSize])
	default:
		visit(c, 1, uint(info.Bits), v, b[:info.StoreSize])
	}
}

// encode writes v to b. It leaves the padding between members alone.
func (c *codec) encode(t ir.Type, v []uint64, b []byte) { c.eachScalarOrVector(t, v, b, (*codec).pack) }

// decode reads v from b.
func (c *codec) decode(t ir.Type, v []uint64, b []byte) {
	c.eachScalarOrVector(t, v, b, (*codec).unpack)
}

// pack writes lanes with no gap between them, as one integer of all their bits.
func (c *codec) pack(lanes int, bits uint, v []uint64, b []byte) {
	switch {
	case bits == 32 && !c.bigEndian:
		for i, x := range v {
			binary.LittleEndian.PutUint32(b[4*i:], uint32(x))
		}
	default:
		clear(b)
		for i, x := range v {
			at, n := c.bitsOfWord(i, lanes, bits)
			for ; n > 0; n -= min(n, 8) {
				b[at/8] |= byte(x) << (at % 8)
				if at%8+min(n, 8) > 8 {
					b[at/8+1] |= byte(x) >> (8 - at%8)
				}
				at, x = at+8, x>>8
			}
		}
		if c.bigEndian {
			slices.Reverse(b)
		}
	}
}

// unpack undoes pack.
func (c *codec) unpack(lanes int, bits uint, v []uint64, b []byte) {
	if c.bigEndian {
		b = slices.Clone(b)
		slices.Reverse(b)
	} else if bits == 32 {
		for i := range v {
			v[i] = uint64(binary.LittleEndian.Uint32(b[4*i:]))
		}
		return
	}
	for i := range v {
		at, n := c.bitsOfWord(i, lanes, bits)
		x := uint64(b[at/8]) >> (at % 8)
		for have, next := 8-at%8, at/8+1; have < n; have, next = have+8, next+1 {
			x |= uint64(b[next]) << have
		}
		v[i] = x & mask(n)
	}
}

// bitsOfWord says which bits of the packed integer a register holds. On a big-endian target the first lane is the highest.
func (c *codec) bitsOfWord(word, lanes int, bits uint) (at, n uint) {
	lane, low := word, uint(0)
	if bits > 64 {
		lane, low = word/wordsFor(bits), uint(word%wordsFor(bits))*64
	}
	if c.bigEndian {
		lane = lanes - 1 - lane
	}
	return uint(lane)*bits + low, min(bits-low, 64)
}
