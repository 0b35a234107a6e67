package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv/internal/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"llc-spirv": main, "llvm-spirv-19": main})
}

// TestScripts gives each script the example kernel as k.ll, and two commands:
// `need TOOL...` puts outside tools on PATH, and `exits CODE COMMAND...` checks an exit code.
func TestScripts(t *testing.T) {
	kernel, err := os.ReadFile("../../examples/saxpy.ll")
	require.NoError(t, err)
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Values["t"] = env.T()
			return os.WriteFile(filepath.Join(env.WorkDir, "k.ll"), kernel, 0o666)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"need": need, "exits": exits},
	})
}

func need(ts *testscript.TestScript, _ bool, tools []string) {
	for _, tool := range tools {
		path, err := testenv.Find(tool)
		if err != nil && !testenv.Required() {
			ts.Value("t").(testscript.T).Skip(err)
		}
		ts.Check(err)
		ts.Setenv("PATH", ts.Getenv("PATH")+string(os.PathListSeparator)+filepath.Dir(path))
	}
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec(args[1], args[2:]...); err == nil || err.Error() != "exit status "+args[0] {
		ts.Fatalf("want exit status %s, got %v", args[0], err)
	}
}

func TestExcerpt(t *testing.T) {
	assert.Equal(t, "\t%é = x\n\t     ^\n", report{}.excerpt("\t%é = x", 8), "the caret counts characters and keeps tabs")
	assert.Equal(t, "a\ufffd[2J\n\x1b[1;32m^\x1b[0m\n", report{colour: true}.excerpt("a\x1b[2J", 1))
}

func TestSplitArguments(t *testing.T) {
	words, closed := splitArguments("-o 'a b.spv'\r\nc\\ d.ll C:\\dir\\à.ll \"\" \"it's\"")
	assert.True(t, closed)
	assert.Equal(t, []string{"-o", "a b.spv", "c d.ll", `C:\dir\à.ll`, "", "it's"}, words)
}
