package tests

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/internal/testenv"
	"github.com/llc-spirv/llcspirv/tests/internal/driver"
	"github.com/llc-spirv/llcspirv/tests/internal/opencl"
)

// Each side uses the pointers in another way, so only the mangled names can make their types agree.
const (
	linkedHeader = `
		struct pair { int first, second; };
		extern global int base;
		void fill(global float *to, int n);
		int sum(pair *p);
		global int *next(global int *p);
		template <class T> __attribute__((noinline)) T twice(T x) { return x + x; }
		struct counter { int count; counter(int start); counter &operator+=(int step); };
		template <class T> __attribute__((noinline)) int first(T *p) { return *(int *)p; }
		template <class T> int second(T *p);
	`
	linkedLibrary = linkedHeader + `
		global int base = 100;
		void fill(global float *to, int n) { *(global int *)to = twice(n); }
		int sum(pair *p) { return p->first + p->second; }
		global int *next(global int *p) { return p + 1; }
		counter::counter(int start) : count(start) {}
		counter &counter::operator+=(int step) { count += step + first((void *)&base); return *this; }
		template <class T> int second(T *p) { return p->second; }
		template int second(pair *);
	`
	linkedKernel = linkedHeader + `
		kernel void test(global int *out) {
			pair p = {base, twice(3)};
			fill((global float *)out, 4);
			*next(out) = sum(&p);
			counter c(first((void *)&p));
			out[2] = (c += second((pair *)&p)).count;
		}
	`
)

func TestModulesLink(t *testing.T) {
	for _, level := range []string{"-O0", "-O2"} {
		t.Run(level, func(t *testing.T) {
			args := []string{"-o", filepath.Join(t.TempDir(), "linked.spv")}
			for _, source := range []string{linkedKernel, linkedLibrary} {
				opts := llcspirv.Options{Extensions: []string{"SPV_KHR_linkonce_odr"}, VerifyEach: true}
				result, err := llcspirv.Compile("in.bc", compileOpenCL(t, source, "-cl-std=CLC++2021", level), opts)
				require.NoError(t, err)
				assert.Contains(t, assembly(t, result), `"_Z5twiceIiET_S0_" LinkOnceODR`)
				args = append(args, filepath.Join(t.TempDir(), "part.spv"))
				require.NoError(t, os.WriteFile(args[len(args)-1], result.Bytes(), 0o644))
			}
			testenv.Run(t, nil, "spirv-link", args...)
			linked, err := os.ReadFile(args[1])
			require.NoError(t, err)
			testenv.Validate(t, linked)

			program, err := opencl.Open(t).Build(linked)
			require.NoError(t, err)
			ran, err := program.Run(opencl.Launch{Kernel: "test", Args: []opencl.Arg{opencl.Buffer(make([]int32, 3))}})
			require.NoError(t, err)
			assert.Equal(t, []int32{8, 106, 206}, driver.Values[int32](ran.Args[0]))
		})
	}
}
