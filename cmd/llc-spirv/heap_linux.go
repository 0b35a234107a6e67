package main

import (
	"runtime"
	"runtime/debug"
	"syscall"
	"unsafe"
)

// A huge page costs one fault in place of 512. Most systems give them only on advice, and Go gives none.
// All of this is only advice: where it is refused, or the allocator changes, the command is merely slower.

// untouched keeps a block on the heap. Its pages are never written, so they cost nothing.
var untouched []byte

// filler stays allocated, or a collection would hand its small pages out again.
var filler []byte

func adviseHugePages(start, size uintptr) {
	_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, start, size, syscall.MADV_HUGEPAGE)
}

func allocate(size int) (address uintptr) {
	untouched = make([]byte, size)
	return uintptr(unsafe.Pointer(&untouched[0]))
}

// moveToHugePages uses up the heap as far as its next chunk, which then serves all of a small compile.
// Advice holds only for a chunk that is in use, so the filler reaches into it.
func moveToHugePages() {
	const pageCache = 512 << 10 // what each core sets aside; a block of a quarter of that comes from the heap's end
	end := allocate(pageCache/4) + pageCache/4
	boundary := end&^(heapChunk-1) + heapChunk
	allocate(int(boundary-end) + pageCache/4)
	filler = untouched
	adviseHugePages(boundary, heapChunk)
	for step := 0; step < 16 && allocate(pageCache/12) < boundary; step++ {
	}
}

// reserveHugePages advises huge pages for a block and frees it, so that later allocations find them.
func reserveHugePages(size int) {
	percent := debug.SetGCPercent(-1)
	adviseHugePages(allocate(size), uintptr(size))
	untouched = nil
	runtime.GC()
	runtime.KeepAlive(filler)
	debug.SetGCPercent(percent)
}
