package differential

import (
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/internal/testenv"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/tests/internal/opencl"
	"github.com/llc-spirv/llcspirv/tests/internal/randomir"
)

var optimizeEvery = flag.Uint64("driver-optimizes", 8, "let the driver optimize one batch in this `many`; it takes far longer")

func openCLTarget(seed uint64) target {
	const clang = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
	layouts := [...]string{clang, "e-G1", clang, "e-i24:8-i64:64-i128:128-f64:32-v96:32-v128:64-v256:64-a:32-G1", clang + "-p7:160:256:256:32"}
	return target{
		triple: "spirv64-unknown-unknown", callConv: "spir_kernel",
		Options: randomir.Options{DataLayout: layouts[seed/batchSize%uint64(len(layouts))], BufferSpace: 1, Features: randomir.AllFeatures},
	}
}

// anyTarget also has batches for 32-bit pointers, which no driver at hand runs.
func anyTarget(seed uint64) target {
	t := openCLTarget(seed)
	if seed/batchSize%3 == 2 {
		t.triple, t.DataLayout = "spirv32-unknown-unknown", t.DataLayout+"-p:32:32"
	}
	return t
}

// eachRoute runs a subtest for each way from a program to the compiler.
func eachRoute(t *testing.T, short uint64, targetOf func(uint64) target, run func(b batch, source []byte, opts llcspirv.Options) (outputs, error)) {
	for _, level := range []int{0, 2} {
		t.Run(fmt.Sprint("O", level), func(t *testing.T) {
			check(t, short, targetOf, func(b batch) (outputs, error) {
				return run(b, []byte(b.text()), llcspirv.Options{OptLevel: level})
			})
		})
	}
	t.Run("opt", func(t *testing.T) {
		opt, optAsText := tool(t, "opt-22", "-O2"), tool(t, "opt-22", "-O2", "-S")
		check(t, short, targetOf, func(b batch) (outputs, error) {
			bitcode, err := opt(b.text())
			if err != nil {
				return outputs{}, fmt.Errorf("%w: %w", errPeer, err)
			}
			got, err := run(b, bitcode, llcspirv.Options{})
			if err != nil || b.computes([]byte(b.text()), got) {
				return got, err
			}
			// LLVM 22 misfolds some bitcasts of vectors. The other reader and the interpreter tell whether it is to blame.
			if text, err := optAsText(b.text()); err == nil && b.computes(text, got) {
				return outputs{}, fmt.Errorf("%w: opt has changed the result", errPeer)
			}
			return got, nil
		})
	})
}

// computes reports whether the interpreter gets these outputs from source.
func (b batch) computes(source []byte, got outputs) bool {
	want, err := b.interpretSource(source)
	return err == nil && errors.Join(b.compare(want, got)...) == nil
}

// TestPasses interprets what the passes hand to instruction selection. It needs no driver, and it also
// finds what a CPU forgives: an access that is too wide, or less aligned than it claims.
func TestPasses(t *testing.T) {
	eachRoute(t, 4*batchSize, anyTarget, func(b batch, source []byte, opts llcspirv.Options) (outputs, error) {
		var legal *ir.Module
		opts.VerifyEach, opts.AfterPass = true, func(_ string, m *ir.Module) {
			if m != nil {
				legal = m.Clone()
			}
		}
		if _, err := llcspirv.Compile("random.ll", source, opts); err != nil {
			return outputs{}, err
		}
		return b.interpret(legal)
	})
}

// TestOpenCL validates each module and runs it on the driver.
func TestOpenCL(t *testing.T) {
	testenv.Tool(t, "spirv-val")
	device := opencl.Open(t)
	eachRoute(t, 2*batchSize, openCLTarget, func(b batch, source []byte, opts llcspirv.Options) (outputs, error) {
		result, err := llcspirv.Compile("random.ll", source, opts)
		if err != nil {
			return outputs{}, err
		}
		code, err := binary.Append(nil, binary.LittleEndian, result.Words)
		if err := errors.Join(err, testenv.Validation(t, code)); err != nil {
			return outputs{}, err
		}
		seed := b.programs[0].Seed
		program, err := build(t, device, code, seed, seed/batchSize%*optimizeEvery == *optimizeEvery-1)
		if err != nil {
			return outputs{}, err
		}
		return b.eachRound(func(in, out []byte) error {
			result, err := program.Run(opencl.Launch{Kernel: "test", Args: []opencl.Arg{opencl.Buffer(in), opencl.Buffer(out)}})
			if err == nil {
				copy(out, result.Args[1])
			}
			return err
		})
	})
}

// build tries the driver's other mode if its compiler crashes, which a valid module is never to blame for.
func build(t *testing.T, device *opencl.Device, code []byte, seed uint64, optimize bool) (program *opencl.Program, err error) {
	for _, optimize := range []bool{optimize, !optimize} {
		device.Options = "-cl-std=CL3.0" // without it, Intel's driver has no atomics on generic pointers
		if !optimize {
			device.Options += " -cl-opt-disable"
		}
		if program, err = device.Build(code); err == nil || !strings.Contains(err.Error(), "the driver crashed") {
			break
		}
		t.Logf("the driver crashed on the batch of seed %d with %s", seed, device.Options)
	}
	return program, err
}
