package scale

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/internal/testenv"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/tests/internal/workload"
)

func (p path) benchmark(b *testing.B, source []byte) {
	b.ReportAllocs()
	b.SetBytes(int64(len(source)))
	for b.Loop() {
		_, err := p.compile(source)
		require.NoError(b, err)
	}
}

// BenchmarkKernel is what a program that compiles kernels as it runs pays for each.
func BenchmarkKernel(b *testing.B) {
	for _, p := range paths {
		text := workload.Kernels().Source(p.api, 1)
		b.Run(p.String()+"/text", func(b *testing.B) { p.benchmark(b, text) })
		b.Run(p.String()+"/bitcode", func(b *testing.B) { p.benchmark(b, testenv.Run(b, text, "llvm-as-22")) })
	}
}

// BenchmarkStages reports the time of each pass over a large module.
func BenchmarkStages(b *testing.B) {
	for _, p := range paths {
		b.Run(p.String(), func(b *testing.B) {
			source, spent := workload.Kernels().Source(p.api, workload.LargeKernels), map[string]time.Duration{}
			var start time.Time
			opts := llcspirv.Options{OptLevel: p.level, AfterPass: func(pass string, _ *ir.Module) {
				spent[pass] += time.Since(start)
				start = time.Now()
			}}
			b.ReportAllocs()
			for b.Loop() {
				start = time.Now()
				_, err := llcspirv.Compile("large.ll", source, opts)
				require.NoError(b, err)
			}
			for pass, total := range spent {
				b.ReportMetric(1000*total.Seconds()/float64(b.N), pass+"-ms/op")
			}
		})
	}
}

// BenchmarkBitcode compiles each shape, and kernels with their variables in memory, without names, and with debug information.
func BenchmarkBitcode(b *testing.B) {
	for _, s := range workload.Shapes()[1:] {
		b.Run(s.Name, func(b *testing.B) { path{}.benchmark(b, testenv.Run(b, s.Source(workload.OpenCL, 1000), "llvm-as-22")) })
	}
	text := workload.Kernels().Source(workload.OpenCL, 100)
	for _, pass := range []string{"reg2mem", "strip", "debugify"} {
		b.Run(pass, func(b *testing.B) { path{}.benchmark(b, testenv.Run(b, text, "opt-22", "-passes="+pass)) })
	}
}

func BenchmarkDisassemble(b *testing.B) {
	result, err := path{}.compile(workload.Kernels().Source(workload.OpenCL, workload.LargeKernels))
	require.NoError(b, err)
	b.ReportAllocs()
	for b.Loop() {
		_, err := spirv.Disassemble(result.Words)
		require.NoError(b, err)
	}
}

// BenchmarkGrowth shows a shape that is not linear by a lower MB/s at its larger size.
func BenchmarkGrowth(b *testing.B) {
	eachShape(func(name string, s workload.Shape, p path) {
		for _, n := range []int{1000, 10_000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) { p.benchmark(b, s.Source(p.api, n)) })
		}
	})
}
