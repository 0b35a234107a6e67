package upgrade_test

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/llc-spirv/llcspirv/internal/upgrade"
	"github.com/llc-spirv/llcspirv/ir/asm"
)

var update = flag.Bool("update", false, "rewrite the expected output")

// TestFiles reads each old module, through the text reader, and compares it with the modern one.
func TestFiles(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			require.NoError(t, err)
			m, err := asm.Parse("in.ll", archive.Files[0].Data, asm.Options{})
			require.NoError(t, err)
			require.NoError(t, m.Verify())
			upgrade.Expressions(m)
			if *update {
				archive.Files[1].Data = asm.Print(m)
				require.NoError(t, os.WriteFile(path, txtar.Format(archive), 0o666))
			}
			assert.Equal(t, string(archive.Files[1].Data), string(asm.Print(m)))
		})
	}
}
