package manual

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv/internal/testenv"
)

var (
	fence       = regexp.MustCompile("(?ms)^ *```([^\n]*)\n(.*?)^ *```$")
	link        = regexp.MustCompile(`\]\(([^)#:]+)(#[^)]*)?\)`)
	outsideTool = regexp.MustCompile(`(?m)(?:^|[\s=|(])(clang(?:-\d+)?|ll(?:c|i|vm-[a-z]+)-\d+|spirv-(?:val|as|dis|opt|link)|c?make|dot)(?:\s|$)`)
)

type block struct{ kind, text string }

// eachPage calls check with the text and the blocks of the README and each page of the docs.
func eachPage(t *testing.T, check func(t *testing.T, name, text string, blocks []block)) {
	pages, err := fs.Glob(repository(), "docs/*.md")
	require.NoError(t, err)
	top, err := fs.Glob(repository(), "*.md")
	require.NoError(t, err)
	for _, name := range append(top, pages...) {
		t.Run(path.Base(name), func(t *testing.T) {
			text := read(t, name)
			var blocks []block
			for _, match := range fence.FindAllStringSubmatch(text, -1) {
				blocks = append(blocks, block{match[1], match[2]})
			}
			check(t, name, fence.ReplaceAllString(text, ""), blocks)
		})
	}
}

func read(t *testing.T, name string) string {
	text, err := fs.ReadFile(repository(), name)
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }

// searchPath returns a PATH with the commands in bin and the outside tools that a script uses.
func searchPath(t *testing.T, bin, script string) string {
	folders := []string{bin}
	for _, match := range outsideTool.FindAllStringSubmatch(strings.ReplaceAll(script, "-validate", "spirv-val"), -1) {
		folders = append(folders, filepath.Dir(testenv.Tool(t, match[1])))
	}
	if validator, err := testenv.Find("spirv-val"); err == nil { // an older one may be beside another tool
		folders = slices.Insert(folders, 1, filepath.Dir(validator))
	}
	return "PATH=" + strings.Join(append(folders, os.Getenv("PATH")), string(os.PathListSeparator))
}

func TestCommandsRun(t *testing.T) {
	bash, bin := testenv.Tool(t, "bash"), install(t, "../..")
	eachPage(t, func(t *testing.T, _, _ string, blocks []block) {
		var checkout, printed string
		for _, b := range blocks {
			switch b.kind {
			case "sh":
				if checkout == "" {
					checkout = freshCopy(t)
				}
				printed = string(run(t, checkout, []string{searchPath(t, bin, b.text), "GOBIN=" + t.TempDir()}, bash, "-ec", "exec 2>&1\n"+b.text))
			case "text output":
				for line := range strings.Lines(b.text) {
					assert.Contains(t, squeezed(printed), squeezed(line))
				}
			case "bash", "shell", "console":
				t.Errorf("mark this block sh, or sh not-run:\n%s", b.text)
			}
		}
	})
}

func TestGoIsCompiled(t *testing.T) {
	var code strings.Builder
	require.NoError(t, fs.WalkDir(repository(), ".", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".go" {
			code.WriteString(squeezed(read(t, name)) + "\n")
		}
		return err
	}))
	eachPage(t, func(t *testing.T, _, _ string, blocks []block) {
		for _, b := range blocks {
			assert.True(t, b.kind != "go" || strings.Contains(code.String(), squeezed(b.text)), "no Go file holds:\n%s", b.text)
		}
	})
}

func TestLinksLeadToFiles(t *testing.T) {
	eachPage(t, func(t *testing.T, name, text string, _ []block) {
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			_, err := fs.Stat(repository(), path.Join(path.Dir(name), match[1]))
			assert.NoError(t, err)
		}
	})
}

func TestEachFlagHasItsRow(t *testing.T) {
	page := read(t, "docs/command.md")
	flags := regexp.MustCompile(`(?m)^  (-[\w-]+)`).FindAllStringSubmatch(read(t, "cmd/llc-spirv/help.go"), -1)
	require.NotEmpty(t, flags)
	for _, match := range flags {
		assert.True(t, strings.Contains(page, "| `"+match[1]), "the page lacks %s", match[1])
	}
}
