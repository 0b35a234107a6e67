package main

import (
	"os"

	"golang.org/x/sys/unix"
)

// replace moves a file over another in one step. It swaps the two where it can, because
// ext4 answers a rename over a file with a write to the disk, which is a sixth of a small compile.
func replace(from, to string) error {
	if unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_EXCHANGE) != nil {
		return os.Rename(from, to)
	}
	return os.Remove(from)
}
