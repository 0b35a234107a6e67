package main

import (
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
)

// A short-lived process spends much of its time on page faults and on collections that free little.
// The command may tune both, because it owns the process; the library never does.

const (
	mebibyte    = 1 << 20
	defaultHeap = 4 * mebibyte // at which Go first collects
	heapChunk   = 4 * mebibyte // by which Go's heap grows

	smallCompile = 480 << 10 // the allocations up to which zeroing a huge page takes longer than the faults that it saves

	leastHeap = 640 << 10      // that a small compile touches, as objects of each size have pages of their own
	smallHeap = 16 * mebibyte  // a batch gains from using the same memory again
	largeHeap = 512 * mebibyte // one compile keeps most of what it allocates

	// What a compile allocates for each byte of its input. Tables take the most.
	textHeapPerByte, bitcodeHeapPerByte, mostHeapPerByte = 6, 20, 64
)

func prepareHeap() {
	faultInAhead(leastHeap)
	collectFirstAt(smallHeap, defaultHeap)
	growStack(false)
}

// growStack makes room for a compile while there are few frames to move. Its own frame is never written.
//
//go:noinline
func growStack(write bool) {
	if write {
		var frame [24 << 10]byte
		runtime.KeepAlive(&frame)
	}
}

func prepareHeapFor(input string) {
	size, expected := int64(0), int64(heapChunk) // of a stream
	if info, err := os.Stat(input); err == nil && info.Mode().IsRegular() {
		size = min(info.Size(), largeHeap/2/mostHeapPerByte)
		if expected = size * bitcodeHeapPerByte; filepath.Ext(input) == ".ll" {
			expected = size * textHeapPerByte
		}
	}
	if expected <= smallCompile {
		return
	}
	if moveToHugePages(); expected <= heapChunk {
		return
	}
	reserveHugePages(int(size) * mostHeapPerByte)
	if collectFirstAt(largeHeap, smallHeap) { // what survives that collection must not be multiplied as much
		runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, 100)
	}
}

func prepareHeapForBatch() {
	moveToHugePages()
	reserveHugePages(smallHeap)
}

// collectFirstAt moves the first collection from one size of the heap to another.
// It reports false if the user has chosen otherwise, with GOGC.
func collectFirstAt(to, from int) bool {
	percent := debug.SetGCPercent(100 * (to / defaultHeap))
	if percent != 100*(from/defaultHeap) {
		debug.SetGCPercent(percent)
		return false
	}
	return true
}
