package manual

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv/internal/testenv"
)

const modulePath = "github.com/llc-spirv/llcspirv"

// sources is the repository without its hidden folders, such as .git.
type sources struct{ fs.FS }

func repository() sources { return sources{os.DirFS("../..")} }

func (s sources) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(s.FS, name)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		return strings.HasPrefix(e.Name(), ".") || !e.IsDir() && !e.Type().IsRegular()
	}), err
}

func freshCopy(t *testing.T) string {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, repository()))
	return dir
}

// run returns the standard output of a command that must succeed. With -trimpath, all copies share Go's build cache.
func run(t *testing.T, dir string, env []string, command ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(append(cmd.Environ(), "GOFLAGS=-trimpath", "GOWORK=off", "CGO_ENABLED=0"), env...)
	out, err := cmd.Output()
	require.NoError(t, err, "%s\n%s%s", strings.Join(command, " "), out, stderr.Bytes())
	return out
}

// install returns the folder that holds the commands.
func install(t *testing.T, checkout string) string {
	bin := t.TempDir()
	run(t, checkout, []string{"GOBIN=" + bin}, "go", "install", "./cmd/...")
	return bin
}

func TestCommandAndLibraryAgree(t *testing.T) {
	checkout, user := freshCopy(t), t.TempDir()
	bin := install(t, checkout)
	require.NoError(t, os.CopyFS(user, os.DirFS(filepath.Join(checkout, "examples", "embed"))))
	run(t, user, nil, "go", "mod", "init", "example.com/user")
	run(t, user, nil, "go", "mod", "edit", "-require="+modulePath+"@v0.0.0", "-replace="+modulePath+"="+checkout)
	run(t, user, []string{"GOPROXY=off"}, "go", "build", "-o", bin, ".") // it needs no other module, and so no go.sum

	var modules [][]byte
	for _, example := range []string{"saxpy.ll", "histogram.ll"} {
		path := filepath.Join(checkout, "examples", example)
		module := run(t, user, nil, filepath.Join(bin, "llc-spirv"), path, "-filetype=obj", "-o", "-")
		assert.Equal(t, module, run(t, user, nil, filepath.Join(bin, "user"), path))
		modules = append(modules, module)
	}
	testenv.Validate(t, modules[0], "--target-env", "opencl1.2")
	testenv.Validate(t, modules[1], "--target-env", "vulkan1.3")
}

func TestLibraryLinksNothingElse(t *testing.T) {
	public := []string{".", "./gpu", "./ir/...", "./spirv/...", "./interp", "./typedptr", "./dedup", "./isel"}
	for path := range strings.FieldsSeq(string(run(t, "../..", nil, append([]string{"go", "list", "-deps"}, public...)...))) {
		host, _, _ := strings.Cut(path, "/")
		assert.True(t, !strings.Contains(host, ".") || strings.HasPrefix(path, modulePath), "%s is of another module", path)
		assert.NotContains(t, []string{"testing", "os/exec", "net"}, path)
	}
}
