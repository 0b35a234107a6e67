package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// A short-lived process spends much of its time on page faults and on collections that free little.
// The command may tune both, because it owns the process; the library never does.

const (
	mebibyte    = 1 << 20
	defaultHeap = 4 * mebibyte // at which Go first collects

	smallHeap = 16 * mebibyte  // a batch gains from using the same memory again
	largeHeap = 512 * mebibyte // one compile keeps most of what it allocates

	// heapPerByte is about how much a compile allocates for each byte of bitcode. Text needs less.
	heapPerByte = 32
)

func prepareHeapFor(input string) {
	expected := 0
	if info, err := os.Stat(input); err == nil {
		expected = int(min(info.Size(), largeHeap/2/heapPerByte)) * heapPerByte
	}
	if expected <= defaultHeap {
		collectFirstAt(smallHeap)
		moveToHugePages()
		return
	}
	reserveHugePages(expected)
	if collectFirstAt(largeHeap) { // what survives that collection must not be multiplied as much
		runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, 100)
	}
}

func prepareHeapForBatch() {
	reserveHugePages(smallHeap)
	collectFirstAt(smallHeap)
}

// collectFirstAt reports false if the user has chosen otherwise.
func collectFirstAt(heap int) bool {
	if os.Getenv("GOGC") != "" {
		return false
	}
	debug.SetGCPercent(100 * (heap / defaultHeap))
	return true
}
