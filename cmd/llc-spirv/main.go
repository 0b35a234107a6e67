// The process is too short-lived to need a goroutine that watches the number of cores.
//go:debug updatemaxprocs=0

// Command llc-spirv compiles LLVM IR to SPIR-V. It takes the flags of llc and of llvm-spirv.
//
// Run llc-spirv -help, or see docs/command.md.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/llc-spirv/llcspirv/spirv"
)

// The exit codes.
const (
	success = iota
	badInput
	badUsage
	signalled = 128 // plus the signal's number, as in a shell
)

// version is that of the command where the build does not record one.
const version = "0.1.0"

func main() {
	prepareHeap()
	os.Exit(run(os.Args))
}

func run(args []string) int {
	c, err := parseCommand(strings.Contains(filepath.Base(args[0]), "llvm-spirv"), args[1:])
	var jobs []job
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Print(help)
		return success
	case err == nil && c.version:
		fmt.Printf("llc-spirv %s\nSPIR-V %v, grammar of SPIRV-Headers %s\n", buildVersion(), spirv.LatestVersion, spirv.GrammarVersion)
		return success
	case err == nil:
		jobs, err = c.plan()
	}
	if err != nil {
		fmt.Fprint(os.Stderr, newReport().failure(err), "Run llc-spirv -help for the flags.\n")
		return badUsage
	}
	if !c.runAll(jobs) {
		return badInput
	}
	return success
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") && !strings.HasPrefix(info.Main.Version, "v0.0.0") {
		return info.Main.Version[1:]
	}
	return version
}
