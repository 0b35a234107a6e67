package tests

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/internal/testenv"
	"github.com/llc-spirv/llcspirv/tests/internal/driver"
	"github.com/llc-spirv/llcspirv/tests/internal/opencl"
)

// buildExample compiles an example with clang at -O0 and -O2, validates it, and lets check run each program.
func buildExample(t *testing.T, file string, flags []string, check func(*testing.T, *opencl.Program)) {
	for _, level := range []string{"-O0", "-O2"} {
		t.Run(level, func(t *testing.T) {
			bitcode := testenv.Run(t, nil, "clang-22", append([]string{level, "-c", "-emit-llvm", "-o", "-", "../examples/" + file}, flags...)...)
			result, err := llcspirv.Compile(file, bitcode, llcspirv.Options{VerifyEach: true})
			require.NoError(t, err)
			testenv.Validate(t, result.Bytes())
			program, err := opencl.Open(t).Build(result.Bytes())
			require.NoError(t, err)
			check(t, program)
		})
	}
}

func TestCPlusPlusForOpenCL(t *testing.T) {
	buildExample(t, "reduce.clcpp", []string{"--target=spirv64"}, func(t *testing.T, program *opencl.Program) {
		values := make([]float32, 128)
		values[3], values[40], values[127] = 2, -5, 7
		ran, err := program.Run(opencl.Launch{
			Kernel: "peaks", Global: []int{128}, Local: []int{64},
			Args: []opencl.Arg{opencl.Buffer(values), opencl.Buffer(make([]float32, 2)), opencl.Local(64 * 4)},
		})
		require.NoError(t, err)
		assert.Equal(t, []float32{5, 7}, driver.Values[float32](ran.Args[1]))
	})
}

func TestHIP(t *testing.T) {
	flags := []string{"--offload=spirv64", "-nogpuinc", "-nogpulib", "--offload-device-only"}
	buildExample(t, "histogram.hip", flags, func(t *testing.T, program *opencl.Program) {
		bytes, want := make([]byte, 300), make([]uint32, 256)
		for i := range bytes {
			bytes[i] = byte(i * i)
			want[bytes[i]]++
		}
		ran, err := program.Run(opencl.Launch{
			Kernel: "histogram", Global: []int{512}, Local: []int{256},
			Args: []opencl.Arg{opencl.Buffer(bytes), opencl.Value(uint64(len(bytes))), opencl.Buffer(make([]uint32, 256))},
		})
		require.NoError(t, err)
		assert.Equal(t, want, driver.Values[uint32](ran.Args[2]))
	})
}
