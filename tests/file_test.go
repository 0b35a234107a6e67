package tests

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/internal/testenv"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/tests/internal/driver"
	"github.com/llc-spirv/llcspirv/tests/internal/opencl"
)

// TestFiles runs each txtar file under testdata. A file opens with its reason and may set options in lines such as
//
//	triple: spirv32        (default: the module's, or else spirv64)
//	ext: SPV_A SPV_B
//	clang: -cl-std=CL2.0   (for in.cl)
//	debug: on              (write debug information)
//	validator: --target-env vulkan1.3
//
// Its parts are:
//
//	in.ll or in.cl  the input
//	error           lines that the error must hold; without it the module must compile and validate, at -O0 and -O2
//	want            lines that the -O0 assembly must hold in this order, with %_ for each id that has no name
//	absent          text that the -O0 assembly must not hold, one piece a line
//	input, output   32-bit words: the kernel test(in, out) runs as one work-item on an OpenCL driver, and must leave the output
func TestFiles(t *testing.T) {
	var device *opencl.Device
	openDevice := func(sub *testing.T) *opencl.Device {
		if _, err := testenv.OpenCLDriver(); err != nil {
			testenv.Unavailable(sub, err)
		}
		if device == nil {
			device = opencl.Open(t)
		}
		return device
	}
	require.NoError(t, fs.WalkDir(os.DirFS("testdata"), ".", func(path string, _ fs.DirEntry, err error) error {
		if name, ok := strings.CutSuffix(path, ".txtar"); ok {
			t.Run(name, func(t *testing.T) { readFileTest(t, filepath.Join("testdata", path)).run(t, openDevice) })
		}
		return err
	}))
}

type fileTest struct {
	settings map[string][]string
	parts    map[string]string
}

func readFileTest(t *testing.T, path string) fileTest {
	archive, err := txtar.ParseFile(path)
	require.NoError(t, err)
	test := fileTest{map[string][]string{}, map[string]string{}}
	for line := range strings.Lines(string(archive.Comment)) {
		if key, value, ok := strings.Cut(line, ": "); ok {
			test.settings[key] = strings.Fields(value)
		}
	}
	for _, file := range archive.Files {
		require.Contains(t, []string{"in.ll", "in.cl", "error", "want", "absent", "input", "output"}, file.Name)
		test.parts[file.Name] = string(file.Data)
	}
	return test
}

func (test fileTest) compilation(t *testing.T) ([]byte, llcspirv.Options) {
	source := []byte(test.parts["in.ll"])
	if text, ok := test.parts["in.cl"]; ok {
		source = compileOpenCL(t, text, test.settings["clang"]...)
	}
	opts := llcspirv.Options{Triple: strings.Join(test.settings["triple"], ""), Extensions: test.settings["ext"], VerifyEach: true}
	opts.DebugInfo = test.settings["debug"] != nil
	if text, ok := test.parts["in.ll"]; ok && opts.Triple == "" && !strings.Contains(text, "target triple") {
		opts.Triple = "spirv64-unknown-unknown"
	}
	return source, opts
}

func (test fileTest) run(t *testing.T, openDevice func(*testing.T) *opencl.Device) {
	source, opts := test.compilation(t)
	plain, err := llcspirv.Compile("in.ll", source, opts)
	if want, ok := test.parts["error"]; ok {
		for _, line := range trimmedLines(want) {
			require.ErrorContains(t, err, line)
		}
		require.NotContains(t, err.Error(), "internal fault")
		return
	}
	require.NoError(t, err)
	test.checkAssembly(t, plain)
	opts.OptLevel = 2
	optimized, err := llcspirv.Compile("in.ll", source, opts)
	require.NoError(t, err)
	for _, result := range []*llcspirv.Result{plain, optimized} {
		testenv.Validate(t, result.Bytes(), test.settings["validator"]...)
		if _, ok := test.parts["output"]; ok {
			test.checkRun(t, openDevice(t), result)
		}
	}
}

// compileOpenCL returns clang's bitcode for OpenCL C, unoptimized for spirv64 unless flags say otherwise.
func compileOpenCL(t testing.TB, source string, flags ...string) []byte {
	args := []string{"-x", "cl", "-target", "spirv64", "-O0", "-Xclang", "-disable-O0-optnone", "-c", "-emit-llvm", "-o", "-", "-"}
	return testenv.Run(t, []byte(source), "clang-22", append(args, flags...)...)
}

func assembly(t testing.TB, result *llcspirv.Result) string {
	text, err := spirv.Disassemble(result.Words)
	require.NoError(t, err)
	return regexp.MustCompile(`%\d+\b`).ReplaceAllString(string(text), "%_")
}

func (test fileTest) checkAssembly(t *testing.T, result *llcspirv.Result) {
	text := assembly(t, result)
	rest := trimmedLines(text)
	for _, want := range trimmedLines(test.parts["want"]) {
		i := slices.Index(rest, want)
		require.GreaterOrEqual(t, i, 0, "missing or out of order: %s\nin:\n%s", want, text)
		rest = rest[i+1:]
	}
	for _, absent := range trimmedLines(test.parts["absent"]) {
		assert.NotContains(t, text, absent)
	}
}

// unwritten fills the output beforehand. It shows a lost store, and one past the end.
const unwritten = 0xcdcdcdcd

func (test fileTest) checkRun(t *testing.T, device *opencl.Device, result *llcspirv.Result) {
	want := append(parseWords(t, test.parts["output"]), unwritten, unwritten)
	program, err := device.Build(result.Bytes())
	require.NoError(t, err)
	ran, err := program.Run(opencl.Launch{Kernel: "test", Args: []opencl.Arg{
		opencl.Buffer(append(parseWords(t, test.parts["input"]), 0)),
		opencl.Buffer(slices.Repeat([]uint32{unwritten}, len(want))),
	}})
	require.NoError(t, err)
	assert.Equal(t, want, driver.Values[uint32](ran.Args[1]))
}

func parseWords(t *testing.T, text string) (words []uint32) {
	for _, field := range strings.Fields(text) {
		n, err := strconv.ParseInt(field, 0, 64)
		require.NoError(t, err)
		words = append(words, uint32(n))
	}
	return words
}

func trimmedLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
