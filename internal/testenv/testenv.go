// Package testenv finds the outside tools and drivers that tests use.
//
// A test whose tool is missing is skipped, unless LLC_SPIRV_REQUIRE_TOOLS=1 makes
// that a failure. Tools are looked for where scripts/install-tools puts them
// ($SPIRV_LAB, by default ~/.cache/spirv-lab) and then on PATH.
package testenv

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Required reports whether a missing tool is a failure.
func Required() bool { return os.Getenv("LLC_SPIRV_REQUIRE_TOOLS") == "1" }

// Unavailable skips the test for want of something outside it, or fails it if tools are required.
func Unavailable(t testing.TB, reason error) {
	t.Helper()
	if Required() {
		t.Fatalf("%v, and LLC_SPIRV_REQUIRE_TOOLS=1 forbids skipping; run scripts/install-tools", reason)
	}
	t.Skipf("%v; run scripts/install-tools", reason)
}

// Tool returns the path of a program, without which the test cannot go on.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := Find(name)
	if err != nil {
		Unavailable(t, err)
	}
	return path
}

// Find returns the path of a program.
func Find(name string) (string, error) {
	if name == "spirv-val" || name == "spirv-as" || name == "spirv-dis" {
		if err := checkSPIRVTools(); err != nil {
			return "", err
		}
	}
	return lookPath(name)
}

func lookPath(name string) (string, error) {
	for _, candidate := range []string{inLab("bin", name), name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not installed", name)
}

func inLab(path ...string) string {
	home, _ := os.UserHomeDir()
	lab := cmp.Or(os.Getenv("SPIRV_LAB"), filepath.Join(home, ".cache", "spirv-lab"))
	return filepath.Join(lab, filepath.Join(path...))
}

// checkSPIRVTools rejects releases that predate our grammar, as they refuse valid modules.
var checkSPIRVTools = sync.OnceValue(func() error {
	path, err := lookPath("spirv-val")
	if err != nil {
		return err
	}
	out, _ := exec.Command(path, "--version").Output()
	var year, release int
	version := strings.TrimLeft(strings.TrimPrefix(string(out), "SPIRV-Tools"), " v")
	_, _ = fmt.Sscanf(version, "%d.%d", &year, &release) // a failure leaves them too low
	if slices.Compare([]int{year, release}, []int{2026, 4}) < 0 {
		return fmt.Errorf("%s is older than SPIRV-Tools 2026.4", path)
	}
	return nil
})

// Run runs a tool on the given standard input and returns its standard output.
// The test fails if the tool does.
func Run(t testing.TB, input []byte, tool string, args ...string) []byte {
	t.Helper()
	out, err := run(Tool(t, tool), input, args)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func run(path string, input []byte, args []string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(path, args...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w\n%s", filepath.Base(path), strings.Join(args, " "), err, stderr.Bytes())
	}
	return out, nil
}

// Validate fails the test unless spirv-val, run with flags, accepts the module.
// Without spirv-val the test ends here as skipped, so call it after the other checks.
func Validate(t testing.TB, module []byte, flags ...string) {
	t.Helper()
	if err := Validation(t, module, flags...); err != nil {
		t.Fatal(err)
	}
}

// Validation returns spirv-val's complaint about the module, or nil.
func Validation(t testing.TB, module []byte, flags ...string) error {
	t.Helper()
	_, err := run(Tool(t, "spirv-val"), module, append(slices.Clip(flags), "-"))
	return err
}

// Assemble returns the module that spirv-as, run with flags, makes of text.
func Assemble(t testing.TB, text string, flags ...string) []byte {
	t.Helper()
	return Run(t, []byte(text), "spirv-as", append(slices.Clip(flags), "-o", "-", "-")...)
}
