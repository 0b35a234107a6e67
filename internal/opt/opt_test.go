package opt_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/llc-spirv/llcspirv/internal/opt"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/ir/asm"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"
)

var update = flag.Bool("update", false, "rewrite the want sections of testdata")

func onBodies(pass func(*ir.Function)) func(*ir.Module) error {
	return func(m *ir.Module) error {
		for _, f := range m.Functions {
			if !f.IsDeclaration() {
				pass(f)
			}
		}
		return nil
	}
}

// passes maps each folder of testdata to what runs on its files.
var passes = map[string]func(*ir.Module) error{
	"optimize": opt.Optimize,
	"promote":  onBodies(opt.Promote),
	"simplify": onBodies(opt.Simplify),
	"clean":    onBodies(opt.Clean),
	"inline": func(m *ir.Module) error {
		return opt.Inline(m, func(_, callee *ir.Function) bool { return callee.Name != "kept" })
	},
}

func parse(t testing.TB, source []byte) *ir.Module {
	m, err := asm.Parse("in.ll", source, asm.Options{})
	require.NoError(t, err)
	require.NoError(t, m.Verify())
	return m
}

// A file's want is the module after the pass, or the error. A file without a want must come out unchanged.
func TestFiles(t *testing.T) {
	paths, err := filepath.Glob("testdata/*/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		folder := filepath.Base(filepath.Dir(path))
		t.Run(folder+"/"+filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			require.NoError(t, err)
			m := parse(t, archive.Files[0].Data)
			want, got := printed(m), ""
			if err := passes[folder](m); err != nil {
				got = err.Error() + "\n"
			} else {
				require.NoError(t, m.Verify())
				got = printed(m)
			}
			if len(archive.Files) > 1 {
				if *update {
					archive.Files[1].Data = []byte(got)
					require.NoError(t, os.WriteFile(path, txtar.Format(archive), 0o644))
				}
				want = string(archive.Files[1].Data)
			}
			assert.Equal(t, want, got)
		})
	}
}

// printed returns m as text, without the lines that say nothing.
func printed(m *ir.Module) string {
	var text strings.Builder
	for line := range strings.Lines(string(asm.Print(m))) {
		if line != "\n" && !strings.HasPrefix(line, "source_filename") && !strings.HasPrefix(line, ";") {
			text.WriteString(line)
		}
	}
	return text.String()
}
