package bitcode

import "encoding/binary"

// A stream reads the entries of one block of LLVM's bitstream container.
type stream struct {
	data     []byte // the whole file, of at least 8 bytes
	pos, end uint   // in bits
	idWidth  uint
	abbrevs  []abbrev
}

// A block says where the content of a block is.
type block struct {
	id, idWidth uint32
	start, end  uint32 // in bits
}

// A record is the entry that a stream read last, which may also be the header of a block.
type record struct {
	code    uint64
	ops     []uint64
	taken   int // how many operands have been consumed
	blob    []byte
	start   uint // where the entry starts
	isBlock bool
	block   block

	buffer    []uint64 // holds ops
	fieldSlab []field  // for abbreviations
}

// next consumes an operand.
func (r *record) next() uint64 {
	if r.taken >= len(r.ops) {
		panic(malformed("a record is too short"))
	}
	r.taken++
	return r.ops[r.taken-1]
}

// more reports whether any operand is left.
func (r *record) more() bool { return r.taken < len(r.ops) }

// optional consumes an operand, or returns zero if none is left.
func (r *record) optional() uint64 {
	if !r.more() {
		return 0
	}
	r.taken++
	return r.ops[r.taken-1]
}

// rest consumes all operands that are left.
func (r *record) rest() []uint64 {
	rest := r.ops[r.taken:]
	r.taken = len(r.ops)
	return rest
}

// at returns operand i, or zero if the record is from an LLVM that did not have it yet.
func (r *record) at(i int) uint64 {
	if i >= len(r.ops) {
		return 0
	}
	return r.ops[i]
}

// room returns the buffer at length n, with its content kept.
func (r *record) room(n int) []uint64 {
	if n > len(r.buffer) {
		r.buffer = append(make([]uint64, 0, max(n, 2*len(r.buffer), 2*maxAbbrevFields)), r.buffer...)
		r.buffer = r.buffer[:cap(r.buffer)]
	}
	return r.buffer[:n]
}

// An abbrev is the layout of an abbreviated record: its code and operands, then perhaps an array or a blob.
type abbrev struct {
	fields []field
	tail   encoding // zero, encodingArray, encodingChar6 for an array of those, or encodingBlob
	elem   field    // of the array
}

// A field is how one number is stored. Literals, fixed widths and the first
// chunks of variable widths are all read as literal | bits&mask, without a branch.
type field struct {
	literal uint64
	mask    uint32
	more    uint32 // the bit that says that another chunk follows
	width   uint
}

type encoding uint8

const (
	encodingFixed encoding = iota + 1
	encodingVBR
	encodingArray
	encodingChar6
	encodingBlob
)

// The ids that start an entry.
const (
	endBlock = iota
	enterBlock
	defineAbbrev
	unabbreviated
	firstAbbrev
)

// maxAbbrevFields bounds how many operands a record gets from no bits at all.
const maxAbbrevFields = 64

const peekBits = 57

// peek returns at least peekBits bits from pos on, with zeros past the end of data.
func peek(data []byte, pos uint) uint64 {
	i := min(pos>>3, uint(len(data))-8)
	return binary.LittleEndian.Uint64(data[i:i+8]) >> (pos - i<<3)
}

func (s *stream) fixed(width uint) uint64 {
	x := peek(s.data, s.pos) & (1<<(width&63) - 1)
	s.pos += width
	return x
}

// vbr reads a number in chunks of the given width, whose top bits say whether another follows.
func (s *stream) vbr(width uint) (x uint64) {
	more := uint64(1) << ((width - 1) & 63)
	for shift, pos := uint(0), s.pos; shift < 64; {
		for bits, last := peek(s.data, pos), pos+peekBits-width; pos <= last; bits >>= width & 63 {
			x |= bits & (more - 1) << shift
			pos, shift = pos+width, shift+width-1
			if bits&more == 0 {
				s.pos = pos
				return x
			}
		}
	}
	panic(malformed("a number is too long"))
}

func (s *stream) align() { s.pos = (s.pos + 31) &^ 31 }

// count checks that n things of at least width bits each fit in the rest of the block.
func (s *stream) count(n uint64, width uint) int {
	if s.pos > s.end || n >= 1<<32 || n*uint64(width) > uint64(s.end-s.pos) {
		panic(truncated)
	}
	return int(n)
}

// nextRecord is like next, but passes over nested blocks.
func (s *stream) nextRecord(r *record) bool {
	for s.next(r) {
		if !r.isBlock {
			return true
		}
	}
	return false
}

// next reads a record, or passes over a nested block and notes where it is. It returns false at the end of the block.
func (s *stream) next(r *record) bool {
	for {
		r.start, r.taken, r.isBlock = s.pos, 0, false
		switch id := s.fixed(s.idWidth); {
		case id >= firstAbbrev:
			if id -= firstAbbrev; id >= uint64(len(s.abbrevs)) {
				panic(malformed("a record has an undefined abbreviation"))
			}
			s.abbreviated(&s.abbrevs[id], r)
		case id == unabbreviated:
			s.unabbreviated(r)
		case id == defineAbbrev:
			s.abbrevs = append(s.abbrevs, s.abbrev(&r.fieldSlab))
			continue
		case id == enterBlock:
			r.isBlock, r.block = true, s.skipBlock()
		default:
			if s.align(); s.pos != s.end {
				panic(malformed("a block has the wrong length"))
			}
			return false
		}
		if s.pos > s.end {
			panic(truncated)
		}
		return true
	}
}

func (s *stream) skipBlock() block {
	id, idWidth := s.vbr(8), s.vbr(4)
	s.align()
	words := s.count(s.fixed(32), 32)
	if id >= 1<<32 || idWidth < 2 || idWidth > 32 {
		panic(malformed("a block has an invalid header"))
	}
	start := s.pos
	s.pos += 32 * uint(words)
	return block{uint32(id), uint32(idWidth), uint32(start), uint32(s.pos)}
}

// shortVBR6 decodes a vbr6 of one or two chunks without a branch. It is not ok if there are more.
func shortVBR6(bits uint64) (x uint64, width uint, ok bool) {
	second := -(bits >> 5 & 1)
	return bits&0x1f | bits>>1&0x3e0&second, uint(6 + 6&second), bits&0x820 != 0x820
}

func (s *stream) unabbreviated(r *record) {
	var n uint64
	bits := peek(s.data, s.pos)
	if code, width, ok := shortVBR6(bits); ok && bits>>(width&63)&0x20 == 0 {
		r.code, n = code, bits>>(width&63)&0x1f
		s.pos += width + 6
	} else {
		r.code = s.vbr(6)
		n = uint64(s.count(s.vbr(6), 6))
	}
	ops, data, pos := r.room(int(n)), s.data, s.pos
	for i := 0; i < len(ops); {
		bits := peek(data, pos)
		for last := min(i+4, len(ops)); i < last; i++ { // four short numbers fit in one peek
			x, width, ok := shortVBR6(bits)
			if !ok {
				s.pos = pos
				ops[i] = s.vbr(6)
				pos = s.pos
				i++
				break
			}
			ops[i], bits, pos = x, bits>>(width&63), pos+width
		}
	}
	r.ops, r.blob, s.pos = ops, nil, pos
}

// array fills ops with numbers of one form.
func (s *stream) array(ops []uint64, f *field) {
	data, pos := s.data, s.pos
	for i := 0; i < len(ops); {
		for bits, last := peek(data, pos), pos+peekBits-f.width; i < len(ops) && pos <= last; i++ {
			if uint32(bits)&f.more != 0 {
				s.pos = pos
				ops[i] = s.vbr(f.width)
				pos = s.pos
				i++
				break
			}
			ops[i], bits, pos = bits&uint64(f.mask), bits>>(f.width&63), pos+f.width
		}
	}
	s.pos = pos
}

func (s *stream) abbreviated(a *abbrev, r *record) {
	ops, data, pos := r.room(len(a.fields)), s.data, s.pos
	for i := range ops {
		f := &a.fields[i]
		if bits := uint32(peek(data, pos)); bits&f.more == 0 {
			ops[i], pos = f.literal|uint64(bits&f.mask), pos+f.width
		} else {
			s.pos = pos
			ops[i] = s.vbr(f.width)
			pos = s.pos
		}
	}
	s.pos, r.blob = pos, nil
	switch a.tail {
	case encodingArray, encodingChar6:
		ops = r.room(len(ops) + s.count(s.vbr(6), a.elem.width))
		elems := ops[len(a.fields):]
		if s.array(elems, &a.elem); a.tail == encodingChar6 {
			for i, code := range elems {
				elems[i] = uint64("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"[code&63])
			}
		}
	case encodingBlob:
		size := s.vbr(6)
		s.align()
		n := s.count(size, 8)
		r.blob = s.data[s.pos/8:][:n]
		s.pos += 8 * uint(size)
		s.align()
	}
	r.code, r.ops = ops[0], ops[1:]
}

// abbrev reads the definition of an abbreviation.
func (s *stream) abbrev(slab *[]field) abbrev {
	const invalid = malformed("an abbreviation is invalid")
	n := s.count(s.vbr(5), 4)
	if n > maxAbbrevFields {
		panic(invalid)
	}
	a := abbrev{fields: carve(slab, n, 170)[:0]}
	for ; n > 0; n-- {
		switch f, e := s.abbrevField(); {
		case e == encodingFixed || e == encodingVBR:
			a.fields = append(a.fields, f)
		case e == encodingBlob && n == 1:
			a.tail = e
		case e == encodingArray && n == 2:
			a.tail = e
			if a.elem, e = s.abbrevField(); e == encodingChar6 {
				a.tail = e
			}
			if n--; a.elem.width == 0 {
				panic(invalid)
			}
		default:
			panic(invalid)
		}
	}
	if len(a.fields) == 0 {
		panic(invalid)
	}
	return a
}

func (s *stream) abbrevField() (field, encoding) {
	if s.fixed(1) == 1 {
		return field{literal: s.vbr(8)}, encodingFixed
	}
	e := encoding(s.fixed(3))
	if e == encodingChar6 {
		return field{width: 6, mask: 63}, e
	}
	if e != encodingFixed && e != encodingVBR {
		return field{}, e
	}
	width := s.vbr(5)
	if width > 32 || e == encodingVBR && width == 1 {
		panic(malformed("an abbreviation has an invalid width"))
	}
	f := field{width: uint(width), mask: uint32(uint64(1)<<width - 1)}
	if e == encodingVBR {
		f.more = f.mask &^ (f.mask >> 1)
	}
	return f, e
}
