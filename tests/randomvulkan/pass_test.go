// Package randomvulkan tests the Vulkan passes on random functions, against the interpreter, the validator and a driver.
//
// By default each test tries a few seeds. For a long run, or to look into one seed that failed:
//
//	go test ./tests/randomvulkan -timeout 0 -seeds 10000
//	go test ./tests/randomvulkan -run TestPassAlone -first 1234 -seeds 1 -v
//
// Most of the time goes to lavapipe's own optimizer, which GALLIVM_PERF=nopt turns off.
package randomvulkan

import (
	"cmp"
	"flag"
	"fmt"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv/internal/structure"
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/internal/testenv"
	"github.com/llc-spirv/llcspirv/interp"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/ir/asm"
	"github.com/llc-spirv/llcspirv/isel"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/tests/internal/randomshader"
	"github.com/llc-spirv/llcspirv/typedptr"
)

var (
	firstSeed = flag.Uint64("first", 0, "the first seed")
	numSeeds  = flag.Uint64("seeds", 0, "how many seeds each test tries; zero means a few")
)

// inBatches calls run on batches of seeds, which share a module to save time. Where one fails, it finds the seeds to blame.
func inBatches(t *testing.T, few, size uint64, run func(seeds []uint64) error) {
	check := func(seeds []uint64) (err error) {
		defer func() {
			if r := recover(); r != nil {
				err = fmt.Errorf("panic: %v\n%s", r, debug.Stack())
			}
		}()
		return run(seeds)
	}
	end, failed := *firstSeed+cmp.Or(*numSeeds, few), 0
	for start := *firstSeed; start < end && failed < 10; start += size {
		var seeds []uint64
		for seed := start; seed < min(start+size, end); seed++ {
			seeds = append(seeds, seed)
		}
		together := check(seeds)
		if together == nil {
			continue
		}
		before := failed
		for i, seed := range seeds {
			err := together
			if len(seeds) > 1 {
				err = check(seeds[i : i+1])
			}
			if err != nil {
				t.Errorf("seed %d: %v", seed, err)
				failed++
			}
		}
		if failed == before {
			t.Errorf("seeds %d to %d, only together: %v", start, seeds[len(seeds)-1], together)
			failed++
		}
	}
}

// show logs the module if one seed was asked for.
func show(t *testing.T, text []byte) {
	if *numSeeds == 1 {
		t.Logf("\n%s", text)
	}
}

func functionName(seed uint64) string { return fmt.Sprintf("f%d", seed) }

func randomModule(seeds []uint64) *ir.Module {
	m := ir.NewModule()
	for _, seed := range seeds {
		randomshader.Flow(m, functionName(seed), seed)
	}
	return m
}

// lanes is the number of arguments that each function is tried on: 0, 1 and so on.
const lanes = 32

// interpret returns the result of each function for each argument.
func interpret(m *ir.Module, seeds []uint64) ([]uint32, error) {
	vm, err := interp.New(m, interp.Options{MaxSteps: 1_000_000})
	if err != nil {
		return nil, err
	}
	var results []uint32
	for _, seed := range seeds {
		for lane := range lanes {
			result, err := vm.Call(functionName(seed), interp.Int(lane))
			if err != nil {
				return nil, err
			}
			results = append(results, uint32(result[0]))
		}
	}
	return results, nil
}

func compare(want, got []uint32) error {
	for i := range want {
		if want[i] != got[i] {
			return fmt.Errorf("the result for %d is %#x, but should be %#x", i%lanes, got[i], want[i])
		}
	}
	return nil
}

// TestPassAlone checks that a pass keeps the results, and that the validator accepts its constructs.
func TestPassAlone(t *testing.T) {
	opencl, err := target.Parse("spirv64v1.6")
	require.NoError(t, err)
	check := func(t *testing.T, pass func(*ir.Module) error, seeds []uint64, capabilities ...spirv.Capability) error {
		m := randomModule(seeds)
		require.NoError(t, m.Verify())
		show(t, asm.Print(m))
		want, err := interpret(m, seeds)
		require.NoError(t, err)

		if err := cmp.Or(pass(m), m.Verify()); err != nil {
			return err
		}
		show(t, asm.Print(m))
		got, err := interpret(m, seeds)
		if err != nil {
			return err
		}
		out, err := isel.Select(m, opencl, typedptr.Infer(m), isel.Options{})
		if err != nil {
			return err
		}
		const headerWords = 5
		words := out.Words()
		for _, c := range capabilities { // which the target would refuse
			words = slices.Insert(words, headerWords, spirv.AppendInst(nil, spirv.OpCapability, spirv.Word(c))...)
		}
		return cmp.Or(compare(want, got), testenv.Validation(t, spirv.Encode(words)))
	}
	t.Run("Functions", func(t *testing.T) {
		// It is the capability Shader that makes the validator ask for structured control flow.
		inBatches(t, 400, 100, func(seeds []uint64) error { return check(t, structure.Functions, seeds, spirv.CapabilityShader) })
	})
	t.Run("HintedLoops", func(t *testing.T) {
		inBatches(t, 100, 100, func(seeds []uint64) error { return check(t, hintAllLoops, seeds) })
	})
}

func hintAllLoops(m *ir.Module) error {
	hint := ir.Attachment{Kind: "llvm.loop", Node: m.NewTuple(m.NewTuple(m.NewString("llvm.loop.unroll.disable")))}
	for _, f := range m.Functions {
		for _, b := range f.Blocks {
			f.Attach(f.Terminator(b), hint)
		}
	}
	return structure.HintedLoops(m)
}
