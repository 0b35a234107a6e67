package main

import (
	"fmt"
	"path/filepath"

	"github.com/llc-spirv/llcspirv/internal/testenv"
)

// A tool is a program that is given its flags and an input, and -o with an output if it writes one.
type tool struct {
	name, path string
	flags      []string
	writes     bool
}

func installedPeers() (peers []tool) {
	for _, t := range []tool{
		{path: "llc", flags: []string{"-O0", "-filetype=obj"}, writes: true},
		{path: "llvm-spirv", writes: true},
		{path: "opt", name: "read: ", flags: []string{"-disable-output", "-disable-verify"}},
	} {
		if t.path = newest(t.path); t.path != "" {
			t.name += filepath.Base(t.path)
			peers = append(peers, t)
		}
	}
	return peers
}

// newest returns the path of the LLVM program with the highest version suffix, or with none, or "".
func newest(name string) string {
	for version := 40; version >= 14; version-- {
		if path, err := testenv.Find(fmt.Sprintf("%s-%d", name, version)); err == nil {
			return path
		}
	}
	path, _ := testenv.Find(name)
	return path
}
