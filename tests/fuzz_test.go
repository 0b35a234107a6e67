package tests

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/metrics"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/internal/testenv"
	"github.com/llc-spirv/llcspirv/spirv"
)

var validateFuzzed = flag.Bool("validate-fuzzed", false, "make FuzzCompile give each module to spirv-val, which is far slower")

// The bits of the fuzzer's choice of options. The lowest two choose the triple.
const (
	fuzzOptimize = 4 << iota
	fuzzDebugInfo
	fuzzExtensions
)

const fuzzVulkan = 3

func fuzzOptions(choice uint8) llcspirv.Options {
	triples := [...]string{"", "spirv32", "spirv64", fuzzVulkan: "spirv-unknown-vulkan1.3"}
	opts := llcspirv.Options{Triple: triples[choice%4], DebugInfo: choice&fuzzDebugInfo != 0, VerifyEach: true}
	if choice&fuzzOptimize != 0 {
		opts.OptLevel = 2
	}
	if choice&fuzzExtensions != 0 {
		opts.Extensions = []string{"all"}
	}
	return opts
}

// FuzzCompile checks that any input gives a well-formed module or an error that is the input's, in bounded memory.
// The fuzzing engine itself reports an input that takes ten seconds.
func FuzzCompile(f *testing.F) {
	for i, source := range fuzzSeeds(f) {
		choice := uint8(1+i%2) | uint8(i/2)<<2
		if strings.Contains(string(source), "hlsl.shader") {
			choice |= fuzzVulkan
		}
		f.Add(source, choice)
	}
	f.Fuzz(func(t *testing.T, source []byte, choice uint8) {
		before := allocatedBytes()
		result, err := llcspirv.Compile("in.ll", source, fuzzOptions(choice))
		require.Less(t, allocatedBytes()-before, uint64(2<<30), "bytes allocated")
		if err != nil {
			require.ErrorAs(t, err, new(llcspirv.Errors))
			require.NotContains(t, err.Error(), "internal fault in llc-spirv")
			return
		}
		text, err := spirv.Disassemble(result.Words)
		require.NoError(t, err)
		if *validateFuzzed {
			var flags []string
			if strings.Contains(string(text), "OpMemoryModel Logical") {
				flags = []string{"--target-env", "vulkan1.3", "--scalar-block-layout"}
			}
			testenv.Validate(t, result.Bytes(), flags...)
		}
	})
}

// fuzzSeeds returns the IR of all the project's tests and examples, as text and as bitcode.
func fuzzSeeds(t testing.TB) (seeds [][]byte) {
	require.NoError(t, filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		switch filepath.Ext(path) {
		case ".ll", ".bc":
			source, err := os.ReadFile(path)
			require.NoError(t, err)
			seeds = append(seeds, source)
		case ".txtar":
			archive, err := txtar.ParseFile(path)
			require.NoError(t, err)
			for _, file := range archive.Files {
				if filepath.Ext(file.Name) == ".ll" {
					seeds = append(seeds, fileTest{parts: map[string]string{"in.ll": string(file.Data)}}.seed(path))
				}
			}
		}
		return err
	}))
	return seeds
}

func (test fileTest) seed(path string) []byte {
	if filepath.Base(filepath.Dir(path)) == "shaders" {
		return test.shaderSource()
	}
	return []byte(test.parts["in.ll"])
}

func allocatedBytes() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
