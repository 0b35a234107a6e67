package legalize

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/llc-spirv/llcspirv/ir/asm"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

// Each module in a file is followed by the IR or the error that it must give.
// One whose name starts with "vulkan" is for that target. One with no data layout gets SPIR's.
func TestGolden(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	require.NotEmpty(t, paths)
	noise := regexp.MustCompile(`(?m)^(target .*)?\n`)
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		require.NoError(t, err)
		for i := 1; i < len(archive.Files); i += 2 {
			name, text, triple := archive.Files[i-1].Name, string(archive.Files[i-1].Data), openCL
			if strings.HasPrefix(name, "vulkan") {
				triple = vulkan
			}
			if !strings.Contains(text, "datalayout") {
				text = spirLayout + text
			}
			assert.Error(t, Check(parse(t, text), newTarget(t, triple)), "%s in %s is legal already", name, path)
			var got string
			if m, err := legalized(t, triple, text); err != nil {
				got = err.Error() + "\n"
			} else {
				got = noise.ReplaceAllString(string(asm.Print(m)), "")
			}
			if *update {
				archive.Files[i].Data = []byte(got)
				require.NoError(t, os.WriteFile(path, txtar.Format(archive), 0o644))
			}
			assert.Equal(t, string(archive.Files[i].Data), got, "%s in %s", name, path)
		}
	}
}
