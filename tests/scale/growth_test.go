package scale

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/internal/testenv"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/tests/internal/workload"
)

// A path is a way through the compiler.
type path struct {
	api   workload.API
	level int
}

var paths = [...]path{{workload.OpenCL, 0}, {workload.OpenCL, 2}, {workload.Vulkan, 0}, {workload.Vulkan, 2}}

func (p path) String() string { return fmt.Sprintf("%v-O%d", p.api, p.level) }

func (p path) compile(source []byte) (*llcspirv.Result, error) {
	return llcspirv.Compile("in.ll", source, llcspirv.Options{OptLevel: p.level, DebugInfo: true})
}

// eachShape visits every shape on every path that it has.
func eachShape(visit func(name string, s workload.Shape, p path)) {
	for _, s := range workload.Shapes() {
		for _, p := range paths {
			if p.api == workload.OpenCL || !s.OpenCLOnly {
				visit(s.Name+"/"+p.String(), s, p)
			}
		}
	}
}

func allocatedBy(work func()) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

func TestShapesAreValid(t *testing.T) {
	eachShape(func(name string, s workload.Shape, p path) {
		t.Run(name, func(t *testing.T) {
			result, err := p.compile(s.Source(p.api, 20))
			require.NoError(t, err)
			testenv.Validate(t, result.Bytes(), "--target-env", [...]string{"spv1.4", "vulkan1.3"}[p.api])
		})
	})
}

// Slices grow in steps, so ten times the input may allocate somewhat more than ten times the bytes.
func TestAllocationIsLinear(t *testing.T) {
	eachShape(func(name string, s workload.Shape, p path) {
		cost := func(n int) float64 {
			source := s.Source(p.api, n)
			return allocatedBy(func() {
				result, err := p.compile(source)
				require.NoError(t, err, name)
				_, err = spirv.Disassemble(result.Words)
				require.NoError(t, err, name)
			})
		}
		assert.Less(t, cost(2000)/cost(200), 15.0, name)
	})
}

func TestLongChains(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes some seconds")
	}
	// A recursion as deep as a chain would overflow this stack.
	defer debug.SetMaxStack(debug.SetMaxStack(2 << 20))
	lengths := map[string]int{
		"blocks": 100_000, "call-chain": 100_000, "pointer-chain": 100_000, "pointer-cycle": 100_000, "metadata": 100_000,
		"debug-scopes": 100_000, "debug-types": 100_000, "linked-globals": spirv.MaxGlobalVariables - 10,
	}
	eachShape(func(name string, s workload.Shape, p path) {
		// OpenCL at -O0 and Vulkan at -O2 run every pass between them.
		if n := lengths[s.Name]; n != 0 && (p.api == workload.Vulkan) == (p.level > 0) {
			_, err := p.compile(s.Source(p.api, n))
			assert.NoError(t, err, name)
		}
	})
}

func TestErrorsAreFew(t *testing.T) {
	for _, fault := range []string{"%%x = add i32 %%x, 1", "%%x = alloca i32, addrspace(77)"} {
		source := []byte(`target triple = "spirv64"`)
		for i := range 10_000 {
			source = fmt.Appendf(source, "\ndefine void @f%d() {\n"+fault+"\nret void\n}", i)
		}
		_, err := path{}.compile(source)
		require.Error(t, err)
		assert.Less(t, strings.Count(err.Error(), "\n"), 50)
	}
}
