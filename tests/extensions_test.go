package tests

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/internal/testenv"
)

var updateTable = flag.Bool("update-extensions", false, "rewrite the table in docs/extensions.md")

// TestExtensionTable keeps the table in docs/extensions.md true. A row comes from the file test that is named after
// the extension: its first line, and what becomes of its input under "all" and without the extension.
func TestExtensionTable(t *testing.T) {
	const page, head = "../docs/extensions.md", "| Extension | For | With `all` | Without it |\n|---|---|---|---|\n"
	paths, err := filepath.Glob("testdata/extensions/SPV_*.txtar")
	require.NoError(t, err)
	table := head
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		name := strings.TrimSuffix(filepath.Base(path), ".txtar")
		purpose, _, _ := strings.Cut(string(text), "\n")
		test := readFileTest(t, path)
		table += fmt.Sprintf("| `%s` | %s | %s | %s |\n", name, purpose, test.outcome(t, name, "all"), test.outcome(t, name, "all", "-"+name))
	}
	text, err := os.ReadFile(page)
	require.NoError(t, err)
	before, old, _ := strings.Cut(string(text), head)
	if *updateTable {
		require.NoError(t, os.WriteFile(page, []byte(before+table), 0o644))
		return
	}
	assert.Equal(t, table, head+old, "run go test ./tests -run ExtensionTable -update-extensions")
}

// outcome says whether the test's input uses the extension when the given ones are enabled. It must be valid either way.
func (test fileTest) outcome(t *testing.T, name string, enabled ...string) string {
	source, opts := test.compilation(t)
	opts.Extensions = enabled
	result, err := llcspirv.Compile("in.ll", source, opts)
	if _, lacked := test.parts["error"]; lacked {
		assert.ErrorContains(t, err, name)
		return "not in the grammar"
	}
	eitherVendor := strings.NewReplacer("_ALTERA_", "_INTEL_").Replace
	if err != nil {
		assert.Contains(t, eitherVendor(err.Error()), eitherVendor("-spirv-ext=+"+name))
		return "error"
	}
	testenv.Validate(t, result.Bytes(), test.settings["validator"]...)
	if strings.Contains(assembly(t, result), eitherVendor(`OpExtension "`+name+`"`)) {
		assert.True(t, len(enabled) == 1 || opts.DebugInfo, "%s is used though it is disabled", name)
		return "used"
	}
	return "not used"
}
