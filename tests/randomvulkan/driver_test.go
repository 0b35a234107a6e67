package randomvulkan

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/internal/testenv"
	"github.com/llc-spirv/llcspirv/interp"
	"github.com/llc-spirv/llcspirv/ir/asm"
	"github.com/llc-spirv/llcspirv/tests/internal/driver"
	"github.com/llc-spirv/llcspirv/tests/internal/randomir"
	"github.com/llc-spirv/llcspirv/tests/internal/randomshader"
	"github.com/llc-spirv/llcspirv/tests/internal/vulkan"
)

const (
	dataLayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G10"
	preamble   = `target datalayout = "` + dataLayout + `"
target triple = "spirv-unknown-vulkan1.3-compute"
`
)

// machine returns an interpreter for the text of some functions.
func machine(t *testing.T, functions string) *interp.Machine {
	m, err := llcspirv.Parse("random.ll", []byte(preamble+functions))
	require.NoError(t, err)
	vm, err := interp.New(m, interp.Options{CheckAlignment: true})
	require.NoError(t, err)
	return vm
}

// A shader is the text of a compute shader in the making. Each buffer is reached through a function of its own.
type shader struct {
	functions, main strings.Builder
	resources       []vulkan.Resource
}

// buffer binds data as an array of elem, and returns a function that gives the address of one element.
func (s *shader) buffer(elem string, data []byte) (element string) {
	binding := len(s.resources)
	s.resources = append(s.resources, vulkan.Storage(uint32(binding), data))
	fmt.Fprintf(&s.functions, `
define internal ptr addrspace(11) @element%[1]d(i32 %%i) {
  %%handle = call %[2]s @llvm.spv.resource.handlefrombinding.tspirv.%[1]d(i32 0, i32 %[1]d, i32 1, i32 0, ptr null)
  %%p = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.%[1]d(%[2]s %%handle, i32 %%i)
  ret ptr addrspace(11) %%p
}
`, binding, fmt.Sprintf(`target("spirv.VulkanBuffer", [0 x %s], 12, 1)`, elem))
	return fmt.Sprint("ptr addrspace(11) @element", binding)
}

// run compiles the shader, validates it and runs one work-group, in which main has %lane and %token. It returns the buffers.
func (s *shader) run(t *testing.T, device *vulkan.Device, lanes, optLevel int) ([][]byte, error) {
	text := fmt.Appendf(nil, `%s%s
define void @main() convergent "hlsl.shader"="compute" "hlsl.numthreads"="%d,1,1" "enable-maximal-reconvergence"="true" {
  %%token = call token @llvm.experimental.convergence.entry()
  %%lane = call i32 @llvm.spv.thread.id.in.group.i32(i32 0)
%s  ret void
}
`, preamble, &s.functions, lanes, &s.main)
	show(t, text)
	compiled, err := llcspirv.Compile("random.ll", text, llcspirv.Options{OptLevel: optLevel, Extensions: []string{"SPV_KHR_maximal_reconvergence"}, VerifyEach: true})
	if err == nil {
		err = testenv.Validation(t, compiled.Bytes(), "--target-env", "vulkan1.3", "--scalar-block-layout")
	}
	if err != nil {
		return nil, fmt.Errorf("at -O%d: %w", optLevel, err)
	}
	result, err := device.Dispatch(vulkan.Dispatch{Shader: vulkan.Shader{Module: compiled.Bytes()}, Resources: s.resources})
	return result.Resources, err
}

// atBothLevels runs a test without the optimizer and with it.
func atBothLevels(t *testing.T, few, size uint64, check func(t *testing.T, optLevel int, seeds []uint64) error) {
	for _, optLevel := range []int{0, 2} {
		t.Run(fmt.Sprint("O", optLevel), func(t *testing.T) {
			inBatches(t, few, size, func(seeds []uint64) error { return check(t, optLevel, seeds) })
		})
	}
}

func TestFlow(t *testing.T) {
	device := vulkan.Open(t)
	atBothLevels(t, 10, 5, func(t *testing.T, optLevel int, seeds []uint64) error {
		m := randomModule(seeds)
		want, err := interpret(m, seeds)
		require.NoError(t, err)

		var s shader
		s.functions.WriteString(strings.ReplaceAll(string(asm.Print(m)), "define ", "define internal "))
		results := s.buffer("i32", make([]byte, 4*len(want)))
		for i, seed := range seeds {
			fmt.Fprintf(&s.main, "%%r%d = call i32 @%s(i32 %%lane)\n%%i%[1]d = add i32 %%lane, %[3]d\n", i, functionName(seed), i*lanes)
			fmt.Fprintf(&s.main, "%%p%d = call %s(i32 %%i%[1]d)\nstore i32 %%r%[1]d, ptr addrspace(11) %%p%[1]d\n", i, results)
		}
		buffers, err := s.run(t, device, lanes, optLevel)
		if err != nil {
			return err
		}
		return compare(want, driver.Values[uint32](buffers[0]))
	})
}

// TestWaves checks that each ballot sees all the lanes that reach it in the same iterations of its loops, and no others.
func TestWaves(t *testing.T) {
	device := vulkan.Open(t)
	lanes := min(device.SubgroupSize, 32)
	atBothLevels(t, 10, 5, func(t *testing.T, optLevel int, seeds []uint64) error {
		var s shader
		instances := 0
		for _, seed := range seeds {
			text, n := randomshader.Waves(functionName(seed), seed)
			s.functions.WriteString(text)
			fmt.Fprintf(&s.main, "call void @%s(i32 %%lane, i32 %d) [ \"convergencectrl\"(token %%token) ]\n", functionName(seed), instances)
			instances += n
		}
		ballots := s.buffer("i32", make([]byte, 4*lanes*(instances+1)))
		fmt.Fprintf(&s.functions, `
define internal void @observe(i32 %%instance, i32 %%ballot) {
  %%lane = call i32 @llvm.spv.thread.id.in.group.i32(i32 0)
  %%row = mul i32 %%instance, %d
  %%i = add i32 %%row, %%lane
  %%p = call %s(i32 %%i)
  store i32 %%ballot, ptr addrspace(11) %%p
  ret void
}
`, lanes, ballots)
		buffers, err := s.run(t, device, lanes, optLevel)
		if err != nil {
			return err
		}
		for instance := range instances {
			if err := checkBallots(driver.Values[uint32](buffers[0][4*lanes*instance:][:4*lanes])); err != nil {
				return fmt.Errorf("instance %d: %w", instance, err)
			}
		}
		return nil
	})
}

// checkBallots takes what each lane saw, which is zero if it never came.
func checkBallots(ballots []uint32) error {
	var came uint32
	for lane, ballot := range ballots {
		came |= min(ballot, 1) << lane
	}
	for lane, ballot := range ballots {
		if ballot != 0 && ballot != came {
			return fmt.Errorf("the lanes %b came, but lane %d saw %b", came, lane, ballot)
		}
	}
	return nil
}

func TestMemory(t *testing.T) {
	device := vulkan.Open(t)
	atBothLevels(t, 10, 5, func(t *testing.T, optLevel int, seeds []uint64) error {
		var s shader
		var want [][]byte
		var wantResults []uint32
		results := s.buffer("i32", make([]byte, 4*len(seeds)))
		for i, seed := range seeds {
			text, elem, size := randomshader.Memory(functionName(seed), seed)
			data := make([]byte, (size+3)&^3)
			_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)}).Read(data) // it never fails
			s.functions.WriteString(text)
			fmt.Fprintf(&s.main, "%%b%d = call %s(i32 0)\n", i, s.buffer(elem, data))
			fmt.Fprintf(&s.main, "%%r%d = call i32 @%s(ptr addrspace(11) %%b%[1]d, i32 %%lane)\n", i, functionName(seed))
			fmt.Fprintf(&s.main, "%%p%d = call %s(i32 %[1]d)\nstore i32 %%r%[1]d, ptr addrspace(11) %%p%[1]d\n", i, results)

			want = append(want, bytes.Clone(data))
			result, err := machine(t, text).Call(functionName(seed), interp.Buffer(want[i]), interp.Int(0))
			require.NoError(t, err, "seed %d", seed)
			wantResults = append(wantResults, uint32(result[0]))
		}
		buffers, err := s.run(t, device, 1, optLevel)
		if err != nil {
			return err
		}
		for i, data := range want {
			if !bytes.Equal(data, buffers[1+i]) {
				return fmt.Errorf("the buffer holds\n%x, but should hold\n%x", buffers[1+i], data)
			}
		}
		return compare(wantResults, driver.Values[uint32](buffers[0]))
	})
}

// TestPrograms runs the programs of the OpenCL differential tests, with their odd integers and vectors, less what Vulkan cannot express.
func TestPrograms(t *testing.T) {
	device := vulkan.Open(t)
	options := randomir.Options{DataLayout: dataLayout, BufferSpace: target.StorageBuffer, Features: randomir.PointerFlow | randomir.Halves | randomir.Rarities}
	check := func(t *testing.T, optLevel int, p *randomir.Program) error {
		text, want := randomir.Module(p), p.Output()
		_, err := machine(t, text).Call(p.Name, interp.Buffer(p.Input(0)), interp.Buffer(want))
		require.NoError(t, err, "seed %d", p.Seed)

		var s shader
		s.functions.WriteString(text)
		for i, data := range [][]byte{p.Input(0), p.Output()} {
			fmt.Fprintf(&s.main, "%%b%d = call %s(i32 0)\n", i, s.buffer(fmt.Sprintf("[%d x i32]", len(data)/4), data))
		}
		fmt.Fprintf(&s.main, "call spir_func void @%s(ptr addrspace(11) %%b0, ptr addrspace(11) %%b1)\n", p.Name)
		buffers, err := s.run(t, device, 1, optLevel)
		if err != nil {
			return err
		}
		return p.Compare(want, buffers[1])
	}
	atBothLevels(t, 4, 1, func(t *testing.T, optLevel int, seeds []uint64) error {
		p := randomir.Generate(seeds[0], options)
		if check(t, optLevel, p) == nil {
			return nil
		}
		p = p.Reduce(func(p *randomir.Program) bool { return check(t, optLevel, p) != nil })
		return fmt.Errorf("%w\n%s", check(t, optLevel, p), randomir.Module(p))
	})
}
