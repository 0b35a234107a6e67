package bitcode

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/llc-spirv/llcspirv/ir"
)

// A file holds what the module block says. Once that is read, the goroutines that read bodies share it.
type file struct {
	m    *ir.Module
	opts Options
	data []byte

	abbrevs    [numBlockIDs][]abbrev // those that each kind of block starts with
	names      string                // the string table
	types      []ir.Type
	attrs      []ir.AttrsID
	kinds      []string // of attachments; empty for those that are dropped
	scopes     []ir.Scope
	bundleTags block
	allocaType ir.Type

	hasByteTypes bool

	definitions []definition
	moduleMD    metadataTable
	mdLock      sync.Mutex // held to make nodes

	budget atomic.Int64 // see spend
}

// A definition is a function and the block that holds its body.
type definition struct {
	f    *ir.Function
	body block
}

// A value is an entry of the table by whose indices records name globals, constants, parameters and instructions.
type value struct {
	ir.Value
	typ ir.Type
}

// A decoder is the state of one goroutine.
type decoder struct {
	*file
	record
	body

	values    []value
	args      []ir.Value // of the instruction or constant being read
	compounds []compound // of the block of constants being read
	pool      []uint64   // their operands
	nodeMaker
	texts []byte // a slab
}

func (f *file) enter(b block) stream {
	s := stream{data: f.data, pos: uint(b.start), end: uint(b.end), idWidth: uint(b.idWidth)}
	if b.id < numBlockIDs {
		s.abbrevs = slices.Clip(f.abbrevs[b.id])
	}
	return s
}

// A few bits can stand for much memory, as a splat of a long vector does.
// All such things together get a budget, in words, that no real module comes near.
const baseBudget, budgetPerByte = 1 << 22, 16

func (f *file) spend(words uint64) {
	if f.budget.Add(-int64(min(words, 1<<40))) < 0 {
		panic(refused("the module's vectors, integers or parameter lists are too large for a file of its size"))
	}
}

func (f *file) typeAt(id uint64) ir.Type {
	if id >= uint64(len(f.types)) {
		panic(malformed("a type is not defined"))
	}
	return f.types[id]
}

// nextType consumes the id of a type.
func (d *decoder) nextType() ir.Type { return d.typeAt(d.next()) }

// text returns the string that has an operand for each byte. Short strings share an allocation.
func (d *decoder) text(ops []uint64) string {
	text := d.reserveText(len(ops))
	for i, c := range ops {
		text[i] = byte(c)
	}
	return frozen(text)
}

func (d *decoder) reserveText(n int) []byte { return carve(&d.texts, n, 1024) }

// frozen returns bytes that nothing writes to again as a string.
func frozen(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// carve cuts n zero elements off a slab, which it renews as needed.
func carve[T any](slab *[]T, n, renewal int) []T {
	if len(*slab) < n {
		*slab = make([]T, max(n, renewal))
	}
	part := (*slab)[:n:n]
	*slab = (*slab)[n:]
	return part
}

// signed decodes a number whose sign is in its lowest bit.
func signed(x uint64) int64 {
	switch {
	case x&1 == 0:
		return int64(x >> 1)
	case x == 1: // minus zero stands for the one number that has no opposite
		return -1 << 63
	}
	return -int64(x >> 1)
}

func alignment(logPlusOne uint64) ir.Align {
	if logPlusOne > ir.MaxAlignLog+1 {
		panic(malformed("an alignment is too large"))
	}
	return ir.Align(logPlusOne)
}

func addressSpace(n uint64) ir.AddrSpace {
	if n >= 1<<24 {
		panic(malformed("an address space is too large"))
	}
	return ir.AddrSpace(n)
}

func callConv(n uint64) ir.CallConv {
	if n > 255 {
		return ir.CallC
	}
	return ir.CallConv(n)
}

// skipRange consumes a range of integers of the given width.
func (r *record) skipRange(width uint64) {
	words := uint64(2)
	if width > 64 {
		counts := r.next()
		words = counts>>32 + counts&(1<<32-1)
	}
	for range words {
		r.next()
	}
}
