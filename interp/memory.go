package interp

import (
	"fmt"

	"github.com/llc-spirv/llcspirv/ir"
)

// An object is one allocation: a variable, a function, an alloca or a buffer.
type object struct {
	base     uint64
	data     []byte // nil while the object may not be accessed
	readOnly bool
	freed    bool
	borrowed bool // the bytes are the caller's
	origin

	storage    []byte
	initial    []byte  // what a work-group or work-item finds in its own copy
	start, end uint64  // the addresses set aside for it, which include a gap on each side
	next       *object // in a queue
}

// A queue holds freed objects that take the same number of pages, the oldest first.
type queue struct {
	first, last *object
	length      int
}

// An origin says what made an object.
type origin struct {
	name   string
	global *ir.Global
	fn     *ir.Function // alloca and byval
	value  ir.Value
}

func (o origin) String() string {
	switch {
	case o.global != nil:
		return "@" + o.global.Name
	case o.fn == nil:
		return o.name
	case o.fn.NameOf(o.value) != "":
		return fmt.Sprintf("%%%s of @%s", o.fn.NameOf(o.value), o.fn.Name)
	}
	return "a local variable of @" + o.fn.Name
}

// A memory is one flat address space, which all of the IR's address spaces share. An address is a plain
// number, so it survives any cast. Objects lie far apart, each on pages of its own, so that a stray
// address points into no other object.
type memory struct {
	pages        []*object
	pageShift    uint
	generations  uint64            // the address bits above the page number, which count how often a page was reused
	retired      queue             // of one page
	retiredLarge map[uint64]*queue // by the length of their address range
	misalign     bool

	used, limit uint64
}

const (
	maxPages    = 1 << 22
	quarantine  = 256 // freed objects whose addresses are not reused yet
	objectCost  = 128 // counts against the memory limit for each object and frame
	bufferAlign = 128 // of OpenCL's largest type
)

func newMemory(m *ir.Module, opts Options) memory {
	mem := memory{
		pages: make([]*object, 1), pageShift: 32, generations: 511 * maxPages << 32,
		retiredLarge: make(map[uint64]*queue), misalign: opts.CheckAlignment, limit: opts.MaxMemory,
	}
	for t := range ir.Type(m.NumTypes()) {
		if info := m.Info(t); info.Kind == ir.PointerKind && info.Bits < 64 {
			if info.Bits < 32 {
				trapf("pointers in address space %d have %d bits; the interpreter needs at least 32", info.Space, info.Bits)
			}
			mem.pageShift, mem.generations = 12, 0
		}
	}
	return mem
}

// charge counts bytes against the memory limit.
func (mem *memory) charge(bytes uint64) {
	if bytes > mem.limit-mem.used {
		trapf("the memory limit of %d bytes is reached", mem.limit)
	}
	mem.used += bytes
}

// allocate makes an object of zeros.
func (mem *memory) allocate(size, align uint64, from origin) *object {
	mem.charge(min(size, ir.MaxSize) + objectCost)
	o := mem.place(size, align, from)
	if o.storage == nil || uint64(cap(o.storage)) < size {
		o.storage = make([]byte, size)
	} else {
		o.storage = o.storage[:size]
		clear(o.storage)
	}
	o.data = o.storage
	return o
}

// adopt makes an object of the caller's bytes.
func (mem *memory) adopt(name string, data []byte) *object {
	o := mem.place(uint64(len(data)), bufferAlign, origin{name: name})
	o.data, o.storage, o.borrowed = data, data, true
	return o
}

// place finds addresses for an object.
func (mem *memory) place(size, align uint64, from origin) *object {
	page := uint64(1) << mem.pageShift
	span := (page/2 + 2*align + size + page/4 + page - 1) &^ (page - 1)
	var o *object
	if q := mem.queueFor(span); q.length > quarantine {
		o, q.first, q.length = q.first, q.first.next, q.length-1
		o.start = o.start&^mem.generations | (o.start+maxPages<<32)&mem.generations
	} else {
		o = &object{start: uint64(len(mem.pages)) * page}
		if end := o.start + span; end/page > maxPages || mem.generations == 0 && end > 1<<32 {
			trapf("the address space is full")
		}
		for range span / page {
			mem.pages = append(mem.pages, o)
		}
	}
	o.end, o.origin, o.readOnly, o.freed, o.borrowed = o.start+span, from, false, false, false
	o.base = (o.start + page/2 + 2*align - 1) &^ (2*align - 1)
	if mem.misalign {
		o.base += align
	}
	return o
}

func (mem *memory) free(o *object) {
	if !o.borrowed {
		mem.used -= uint64(len(o.storage)) + objectCost
	}
	if o.borrowed || cap(o.storage) > 1024 {
		o.storage = nil
	}
	o.data, o.freed = nil, true
	q := mem.queueFor(o.end - o.start)
	if q.length++; q.length == 1 {
		q.first = o
	} else {
		q.last.next = o
	}
	q.last = o
}

func (mem *memory) queueFor(span uint64) *queue {
	if span == 1<<mem.pageShift {
		return &mem.retired
	}
	if mem.retiredLarge[span] == nil {
		mem.retiredLarge[span] = new(queue)
	}
	return mem.retiredLarge[span]
}

// find returns the object that address is in or near, or nil.
func (mem *memory) find(address uint64) *object {
	if page := address >> (mem.pageShift & 63) % maxPages; page < uint64(len(mem.pages)) {
		return mem.pages[page]
	}
	return nil
}

// slice returns the size bytes at address, or nil if they may not be accessed.
func (o *object) slice(address, size uint64) []byte {
	if o != nil {
		if at, n := address-o.base, uint64(len(o.data)); at < n && size <= n-at {
			return o.data[at : at+size]
		}
	}
	return nil
}

func (mem *memory) readable(address, size uint64) []byte {
	b := mem.find(address).slice(address, size)
	if b == nil && size > 0 {
		mem.refuse("read", address, size)
	}
	return b
}

func (mem *memory) writable(address, size uint64) []byte {
	o := mem.find(address)
	b := o.slice(address, size)
	if size > 0 && (b == nil || o.readOnly) {
		mem.refuse("write", address, size)
	}
	return b
}

// refuse explains why an access is not allowed.
func (mem *memory) refuse(verb string, address, size uint64) {
	access := fmt.Sprintf("%s of %d bytes", verb, size)
	switch o := mem.find(address); {
	case address < 1<<12:
		trapf("%s through a null pointer", access)
	case o == nil:
		trapf("out-of-bounds %s at address %#x, which is in no object", access, address)
	case address < o.start || address >= o.end:
		trapf("%s through a dangling pointer", access)
	case o.freed:
		trapf("%s through a dangling pointer: the lifetime of %v has ended", access, o.origin)
	case o.data == nil && o.global != nil:
		trapf("%s from %v, which the module does not define", access, o.origin)
	case o.slice(address, size) == nil:
		trapf("out-of-bounds %s at offset %d of %v, which has %d bytes", access, int64(address-o.base), o.origin, len(o.data))
	default:
		trapf("%s to the constant %v", access, o.origin)
	}
}

// checkAligned takes the alignment less one, or zero if it is not to be checked.
func checkAligned(address, alignMask uint64) uint64 {
	if address&alignMask != 0 {
		misaligned(address, alignMask)
	}
	return address
}

func misaligned(address, alignMask uint64) {
	trapf("the access claims an alignment of %d, but its address is only aligned to %d", alignMask+1, address&-address)
}

// cString returns the string that starts at address and ends before a zero byte or after limit bytes.
func (mem *memory) cString(address uint64, limit int) string {
	var s []byte
	for ; len(s) != limit; address++ {
		c := mem.readable(address, 1)[0]
		if c == 0 {
			break
		}
		s = append(s, c)
	}
	return string(s)
}
