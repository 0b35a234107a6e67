//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv"
)

// endlessBatch prepares a run over many files that cannot finish, since its last input is a pipe that nobody writes.
// Input number bad, if there is one, has an error. The check holds if each output is whole and nothing else is there.
func endlessBatch(t *testing.T, bad int) (cmd *exec.Cmd, out string, check func()) {
	source, err := os.ReadFile("../../examples/saxpy.ll")
	require.NoError(t, err)
	want, err := llcspirv.Compile("saxpy.ll", source, llcspirv.Options{})
	require.NoError(t, err)
	dir := t.TempDir()
	args := []string{"-o", "out", "-reflect"}
	for i := range 500 {
		name, text := fmt.Sprintf("k%d.ll", i), source
		if args = append(args, name); i == bad {
			text = []byte("nonsense")
		}
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), text, 0o666))
	}
	cmd, out = exec.CommandContext(t.Context(), "llc-spirv", append(args, "-")...), filepath.Join(dir, "out")
	cmd.Dir = dir
	_, err = cmd.StdinPipe()
	require.NoError(t, err)
	return cmd, out, func() {
		entries, err := os.ReadDir(out)
		require.NoError(t, err)
		require.NotEmpty(t, entries)
		for _, entry := range entries {
			got, err := os.ReadFile(filepath.Join(out, entry.Name()))
			require.NoError(t, err)
			if filepath.Ext(entry.Name()) == ".json" {
				require.True(t, strings.HasSuffix(string(got), "\n}\n"), entry.Name())
			} else {
				require.Regexp(t, `^k\d+\.spv$`, entry.Name())
				require.Equal(t, want.Bytes(), got, entry.Name())
			}
		}
	}
}

func TestSignalLeavesOnlyWholeFiles(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		cmd, out, check := endlessBatch(t, -1)
		require.NoError(t, cmd.Start())
		require.Eventually(t, func() bool {
			_, err := os.Stat(filepath.Join(out, "k5.spv"))
			return err == nil
		}, time.Minute, 100*time.Microsecond)
		require.NoError(t, cmd.Process.Signal(signal))
		assert.EqualError(t, cmd.Wait(), fmt.Sprint("exit status ", 128+int(signal)))
		check()
	}
}

func closedPipe(t *testing.T) *os.File {
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, reader.Close())
	t.Cleanup(func() { assert.NoError(t, writer.Close()) })
	return writer
}

func TestClosedStandardErrorLeavesOnlyWholeFiles(t *testing.T) {
	cmd, _, check := endlessBatch(t, 50)
	cmd.Stderr = closedPipe(t)
	assert.EqualError(t, cmd.Run(), "exit status 141")
	check()
}

func TestClosedStandardOutputIsAFailureWithNoFile(t *testing.T) {
	reflection := filepath.Join(t.TempDir(), "k.json")
	var stderr strings.Builder
	cmd := exec.Command("llc-spirv", "../../examples/saxpy.ll", "-o", "-", "-reflect="+reflection)
	cmd.Stdout, cmd.Stderr = closedPipe(t), &stderr
	assert.EqualError(t, cmd.Run(), "signal: broken pipe")
	assert.Empty(t, stderr.String())
	entries, err := os.ReadDir(filepath.Dir(reflection))
	require.NoError(t, err)
	assert.Empty(t, entries)
}
