package main

import (
	"fmt"
	"reflect"
	"runtime"
	"runtime/debug"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A huge page costs one fault in place of 512. Most systems give them only on advice, and Go gives none.
// All of this is only advice: where it is refused, or the allocator changes, the command is merely slower.

// untouched keeps a block on the heap. Its pages are never written, so they cost nothing.
var untouched []byte

// filler stays allocated, or a collection would hand its small pages out again.
var filler []byte

func advise(advice, start, size uintptr) {
	offset := start % uintptr(syscall.Getpagesize())
	_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, start-offset, size+offset, advice)
}

func allocate(size int) (address uintptr) {
	untouched = make([]byte, size)
	return uintptr(unsafe.Pointer(&untouched[0]))
}

// faultInAhead has another core map the next bytes of the heap and the compiler's code, about as they are needed.
func faultInAhead(size uintptr) {
	if runtime.NumCPU() == 1 {
		return
	}
	const step = 64 << 10 // each keeps the process from mapping memory
	heap := allocate(step) + step
	populate := func(from, to uintptr) {
		for ; from < to; from += step {
			advise(unix.MADV_POPULATE_WRITE, heap+from, step)
		}
	}
	go func() {
		populate(0, size/2)
		first, last := reflect.ValueOf(fmt.Sprint).Pointer(), reflect.ValueOf(allocate).Pointer() // main is linked last
		advise(unix.MADV_POPULATE_READ, first, last-first)
		populate(size/2, size)
	}()
}

// moveToHugePages uses up the heap as far as its next chunk, which then serves all of a middling compile.
// Advice holds only for a chunk that is in use, so the filler reaches into it.
func moveToHugePages() {
	const pageCache = 512 << 10 // what each core sets aside; a block of a quarter of that comes from the heap's end
	end := allocate(pageCache/4) + pageCache/4
	boundary := end&^(heapChunk-1) + heapChunk
	allocate(int(boundary-end) + pageCache/4)
	filler = untouched
	advise(unix.MADV_HUGEPAGE, boundary, heapChunk)
	for step := 0; step < 16 && allocate(pageCache/12) < boundary; step++ {
	}
}

// reserveHugePages advises huge pages for a block and frees it, so that later allocations find them.
func reserveHugePages(size int) {
	percent := debug.SetGCPercent(-1)
	advise(unix.MADV_HUGEPAGE, allocate(size), uintptr(size))
	untouched = nil
	runtime.GC()
	runtime.KeepAlive(filler)
	debug.SetGCPercent(percent)
}
