package randomir

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/llc-spirv/llcspirv/ir"
)

// The input has a section of integers and one for each type of float.
const (
	sectionSize = 256
	// InSize is the size of a program's input.
	InSize = 4 * sectionSize
)

var floatSections = [...]ir.Type{1: ir.Half, ir.Float, ir.Double}

// Input returns one of the program's inputs, which are rich in edge cases.
func (p *Program) Input(round int) []byte {
	r := rand.New(rand.NewPCG(p.Seed, uint64(2+round)))
	in := edgyBytes(r, sectionSize)
	for i, t := range floatSections[1:] {
		for size, end := 2<<i, len(in)+sectionSize; len(in) < end; {
			in = append(in, binary.LittleEndian.AppendUint64(nil, edgyFloat(r, t))[:size]...)
		}
	}
	return in
}

// Output returns what the output buffer must hold before the program runs.
func (p *Program) Output() []byte {
	out := bytes.Repeat([]byte{0xa5}, p.OutSize)
	copy(out, p.Input(-1)[:regionSize])
	return out
}

func edgyBytes(r *rand.Rand, n int) (b []byte) {
	for len(b) < n {
		switch r.IntN(8) {
		case 0:
			b = append(b, make([]byte, 1+r.IntN(8))...)
		case 1:
			b = append(b, bytes.Repeat([]byte{0xff}, 1+r.IntN(8))...)
		case 2:
			b = append(b, []byte{0x80, 0x7f, 1, 2, 0x40}[r.IntN(5)])
		default:
			b = append(b, byte(r.Uint32()), byte(r.Uint32()))
		}
	}
	return b[:n]
}

func edgyFloat(r *rand.Rand, t ir.Type) uint64 {
	exponent, fraction := ir.FloatFormat(t)
	sign := r.Uint64N(2) << (exponent + fraction)
	switch r.IntN(8) {
	case 0:
		return sign | ir.FloatBits(t, []float64{0, 0, math.Inf(1), math.NaN()}[r.IntN(4)])
	case 1: // beside a power of two
		return sign | (ir.FloatBits(t, math.Ldexp(1, []int{0, 7, 8, 15, 16, 23, 24, 31, 32, 52, 63, 64, 127}[r.IntN(13)])) - r.Uint64N(2))
	case 2:
		return sign | r.Uint64N(1<<(exponent+fraction))
	case 3:
		return sign | r.Uint64N(2<<fraction)>>r.IntN(fraction) // tiny
	case 4, 5:
		return sign | ir.FloatBits(t, float64(r.IntN(20))/2)
	}
	return sign | ir.FloatBits(t, math.Ldexp(r.Float64(), r.IntN(14)))
}

// A slot is where one value lies in the output.
type slot struct {
	what         string
	offset, size int
	leaves       []leaf
}

// A leaf is a scalar within a slot.
type leaf struct {
	at, bits int
	float    ir.Type // zero for an integer
}

func (g *generator) leavesOf(t ir.Type, at int) (leaves []leaf) {
	switch info := g.Info(t); info.Kind {
	case ir.IntKind:
		return []leaf{{at, int(info.Bits), 0}}
	case ir.FloatKind:
		return []leaf{{at, int(info.Bits), t}}
	case ir.VectorKind:
		for i := range int(info.Len) {
			leaves = append(leaves, g.leavesOf(info.Elem, at+i*g.bits(t))...)
		}
	default:
		for i := range info.NumMembers() {
			leaves = append(leaves, g.leavesOf(info.Member(i), at+8*int(g.MemberOffset(t, i)))...)
		}
	}
	return leaves
}

// normalize clears what LLVM leaves open: padding, and the sign and payload of a NaN.
func (p *Program) normalize(out []byte) []byte {
	clean := bytes.Clone(out)
	for _, s := range p.slots {
		from, to := out[s.offset:], clean[s.offset:][:s.size]
		clear(to)
		for _, l := range s.leaves {
			var word uint64
			for i := range l.bits {
				word |= uint64(from[(l.at+i)/8]>>((l.at+i)%8)&1) << i
			}
			isNaN := l.float != 0 && math.IsNaN(ir.FloatValue(l.float, word))
			for i := l.at; i < l.at+l.bits; i++ {
				if isNaN || from[i/8]>>(i%8)&1 == 1 {
					to[i/8] |= 1 << (i % 8)
				}
			}
		}
	}
	return clean
}

// Compare describes the first difference that matters between two outputs, or returns nil.
func (p *Program) Compare(want, got []byte) error {
	if bytes.Equal(want, got) {
		return nil
	}
	want, got = p.normalize(want), p.normalize(got)
	for _, s := range p.slots {
		if w, g := want[s.offset:][:s.size], got[s.offset:][:s.size]; !bytes.Equal(w, g) {
			return fmt.Errorf("%s, at offset %d of the output, has the bytes\n  % x, but should have\n  % x", s.what, s.offset, g, w)
		}
	}
	for i := range want {
		if want[i] != got[i] {
			return fmt.Errorf("byte %d of the output is %#x, but should be %#x", i, got[i], want[i])
		}
	}
	return nil
}

// observe stores v in a slot of its own.
func (g *generator) observe(v *value) {
	g.statement("observe", func() {
		p, info := g.program, g.Info(v.typ)
		align := min(int(info.Align), BufferAlign)
		if g.oneIn(5) {
			align = 1
		}
		offset := alignUp(p.OutSize+1, align)
		p.OutSize = offset + int(info.StoreSize)
		p.slots = append(p.slots, slot{v.String(), offset, int(info.StoreSize), g.leavesOf(v.typ, 0)})
		g.store(v, g.at(g.out, offset), align)
	})
}

// input loads a value of type t from the input.
func (g *generator) input(t ir.Type) (v *value) {
	g.statement("input", func() { v = g.define(g.loadInput(t)) })
	return v
}

func (g *generator) loadInput(t ir.Type) *value {
	info, bits := g.Info(t), int(g.BitsOf(t))
	switch {
	case info.IsAggregate():
		v := g.literal(t, "poison")
		if info.NumMembers() == 0 {
			return g.emit(t, "freeze %v", g.literal(t, "zeroinitializer"))
		}
		for i := range info.NumMembers() {
			v = g.emit(t, "insertvalue %v, %v, %d", v, g.operand(info.Member(i)), i)
		}
		return v
	case bits%8 != 0: // loading it is defined only after a store of the same type
		v := g.cast("trunc", g.loadInput(g.IntType(alignUp(bits, 8))), g.IntType(bits))
		if v.typ != t {
			v = g.cast("bitcast", v, t)
		}
		return v
	}
	start, align := 0, 1<<g.IntN(4)
	for i, float := range floatSections {
		if float == g.Scalar(t) { // the integers serve as bfloats too
			start, align = i*sectionSize, g.bits(t)/8
		}
	}
	offset := start + g.IntN((sectionSize-bits/8)/align+1)*align
	return g.load(t, g.at(g.in, offset), align)
}
