//go:build !linux

package main

import "os"

// Memory is measured on Linux only.

func forgetOwnPeak() {}

func peakMemory(*os.ProcessState) int64 { return 0 }
