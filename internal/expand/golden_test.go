package expand

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/llc-spirv/llcspirv/ir/asm"
	"github.com/llc-spirv/llcspirv/spirv"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

// In a file, each module is followed by the IR or the error that it must give. Words after
// ".ll" in a module's name are options: "vulkan", an extension, or a prefix of unknown intrinsics.
func TestGolden(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			require.NoError(t, err)
			for i := 0; i < len(archive.Files); i += 2 {
				in, want := archive.Files[i], &archive.Files[i+1]
				got := expansionText(t, string(in.Data), strings.Fields(in.Name)[1:])
				if *update {
					want.Data = []byte(got)
				}
				require.Equal(t, string(want.Data), got, in.Name)
			}
			if *update {
				require.NoError(t, os.WriteFile(path, txtar.Format(archive), 0o644))
			}
		})
	}
}

func expansionText(t *testing.T, text string, options []string) string {
	tg := newTarget(t, openCL)
	for _, option := range options {
		if extension, ok := spirv.ExtensionByName(option); ok {
			tg.Extensions.Add(extension)
		} else if option == "vulkan" {
			tg = newTarget(t, vulkan)
		} else {
			tg.UnknownIntrinsics = append(tg.UnknownIntrinsics, option)
		}
	}
	m := parse(t, text)
	if err := expandAll(t, m, tg); err != nil {
		return err.Error() + "\n"
	}
	var kept strings.Builder
	for line := range strings.Lines(string(asm.Print(m))) {
		if line != "\n" && !strings.HasPrefix(line, "target ") {
			kept.WriteString(line)
		}
	}
	return kept.String()
}
