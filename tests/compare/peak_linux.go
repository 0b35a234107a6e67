package main

import (
	"os"
	"runtime/debug"
	"syscall"
)

// forgetOwnPeak lowers this process's peak of resident memory, from which Linux starts counting that of a child.
func forgetOwnPeak() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // if it fails, small peaks read too high
}

func peakMemory(p *os.ProcessState) int64 { return int64(p.SysUsage().(*syscall.Rusage).Maxrss) << 10 }
