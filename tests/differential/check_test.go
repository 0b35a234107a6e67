package differential

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv/internal/testenv"
	"github.com/llc-spirv/llcspirv/tests/internal/randomir"
)

var (
	programs = flag.Uint64("programs", 0, "how many random programs each test runs, in place of its short run")
	first    = flag.Uint64("seed", 0, "the seed of the first program")
	reduce   = flag.Int("reduce", 3, "how many failures each test reduces")
	keep     = flag.String("keep", "", "a `folder` to write each failing module to")
)

// batchSize programs share a module. The seeds of a batch have the same quotient by it.
const batchSize = 50

// A subject is a way to run a batch, which must agree with the interpreter.
type subject func(batch) (outputs, error)

// errPeer marks a program that an outside tool fails on before it comes to the compiler.
var errPeer = errors.New("left out")

// A checker holds one subject to the interpreter.
type checker struct {
	*testing.T
	subject subject
	reduced int
	skipped uint64
}

// check runs the programs that the flags ask for, or else the first few.
func check(t *testing.T, short uint64, targetOf func(seed uint64) target, s subject) {
	end := *first + short
	if *programs > 0 {
		end = *first + *programs
	}
	c := &checker{T: t, subject: s}
	for seed := *first; seed < end; {
		count := min(batchSize-seed%batchSize, end-seed)
		c.bisect(targetOf(seed).batch(seed, count))
		seed += count
	}
	t.Logf("ran %d programs, from seed %d, and left out %d", end-*first-c.skipped, *first, c.skipped)
	require.LessOrEqual(t, c.skipped, (end-*first)/batchSize, "too many programs were left out")
}

// run returns what is wrong with each program, or else with the batch as a whole.
func (c *checker) run(b batch) ([]error, error) {
	want, err := b.interpretSource([]byte(b.text()))
	if err != nil {
		return nil, fmt.Errorf("the program is not well defined: %w", err)
	}
	got, err := c.subject(b)
	if err != nil {
		return nil, err
	}
	return b.compare(want, got), nil
}

func (c *checker) runAlone(b batch, p *randomir.Program) error {
	differences, err := c.run(b.with(p))
	return errors.Join(append(differences, err)...)
}

// bisect reports each program of b that fails, and returns whether any does.
func (c *checker) bisect(b batch) (failed bool) {
	differences, err := c.run(b)
	if half := len(b.programs) / 2; err != nil && half > 0 {
		if low, high := c.bisect(b.with(b.programs[:half]...)), c.bisect(b.with(b.programs[half:]...)); !low && !high {
			c.report(b, b.programs[0].Seed, fmt.Errorf("only together with the next %d: %w", len(b.programs)-1, err))
		}
		return true
	} else if err != nil {
		differences = []error{err}
	}
	for i, err := range differences {
		if err != nil {
			c.explain(b, b.programs[i], err)
			failed = true
		}
	}
	return failed
}

func (c *checker) explain(b batch, p *randomir.Program, err error) {
	if errors.Is(err, errPeer) {
		c.skipped++
		c.Logf("seed %d: %.100v", p.Seed, err)
		return
	}
	if c.reduced++; c.reduced > *reduce {
		c.report(b.with(p), p.Seed, err)
		return
	}
	if c.runAlone(b, p) == nil {
		c.report(b, p.Seed, fmt.Errorf("only in its batch: %w", err))
		return
	}
	p = p.Reduce(func(smaller *randomir.Program) bool { return c.runAlone(b, smaller) != nil })
	c.report(b.with(p), p.Seed, c.runAlone(b, p))
	c.Logf("seed %d, reduced:\n%s", p.Seed, b.with(p).text())
}

func (c *checker) report(b batch, seed uint64, err error) {
	c.Errorf("seed %d: %.700v", seed, err)
	if *keep == "" {
		return
	}
	name := filepath.Join(*keep, fmt.Sprintf("%d-%s", seed, filepath.Base(c.Name())))
	require.NoError(c, os.WriteFile(name+".ll", []byte(b.text()), 0o666))
	for round := range rounds {
		in, out := b.buffers(round)
		require.NoError(c, os.WriteFile(fmt.Sprintf("%s.in%d", name, round), in, 0o666))
		require.NoError(c, os.WriteFile(name+".out", out, 0o666))
	}
}

// tool returns a function that pipes its input through an outside program.
func tool(t *testing.T, name string, args ...string) func(input string) ([]byte, error) {
	path := testenv.Tool(t, name)
	return func(input string) ([]byte, error) {
		var stderr bytes.Buffer
		cmd := exec.CommandContext(t.Context(), path, args...)
		cmd.Stdin, cmd.Stderr = bytes.NewBufferString(input), &stderr
		output, err := cmd.Output()
		if err != nil {
			return nil, fmt.Errorf("%s: %w\n%s", name, err, &stderr)
		}
		return output, nil
	}
}
