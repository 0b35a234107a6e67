package isel

import (
	"strings"

	"github.com/llc-spirv/llcspirv/internal/shader"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

func (s *selector) isEntryPoint(f *ir.Function) bool {
	return f.CallConv == ir.CallSPIRKernel && !f.IsDeclaration()
}

// entryPoints comes after all functions, when the version and the call graph are known.
func (s *selector) entryPoints() {
	if s.target.Vulkan {
		s.shaderEntryPoints()
		return
	}
	var kernels []*ir.Function
	var bodies []spirv.ID
	for _, f := range s.m.Functions {
		if s.isEntryPoint(f) {
			kernels, bodies = append(kernels, f), append(bodies, s.functionID(f))
		}
	}
	if len(kernels) == 0 {
		return
	}
	uncontracted, stated := s.uses.reachingAny(s.uses.uncontracted), s.statedModes()
	entries := make([]spirv.ID, len(kernels))
	for i, f := range kernels {
		s.attempt(f.Global, func() {
			entries[i] = s.entryFunction(f)
			s.startModes(entries[i], shader.Compute, stated[f.Value])
			s.kernelModes(entries[i], f)
			if uncontracted[bodies[i]] != 0 {
				s.executionMode(entries[i], spirv.ExecutionModeContractionOff)
			}
		})
	}
	interfaces := s.uses.interfaces(bodies, s.out.Version())
	for i, f := range kernels {
		s.attempt(f.Global, func() {
			operands := s.appendText([]spirv.Word{spirv.Word(spirv.ExecutionModelKernel), entries[i]}, f.Name)
			s.declare(&s.out.EntryPoints, spirv.OpEntryPoint, append(operands, interfaces[bodies[i]]...)...)
		})
	}
}

// entryFunction returns the kernel f itself, or a wrapper if f is called, which an entry point must not be.
func (s *selector) entryFunction(f *ir.Function) spirv.ID {
	if f.Signature().Elem != ir.Void {
		s.fail("a kernel must return void; store its result through a pointer")
	}
	id := s.functionID(f)
	if !s.callee(f).isCalled {
		return id
	}
	wrapper := s.out.NewID()
	params := s.functionHeader(&s.code, wrapper, f, nil)
	s.do(spirv.OpLabel, s.out.NewID())
	s.op(spirv.OpFunctionCall, s.typ(ir.Void), append([]spirv.ID{id}, params...)...)
	s.do(spirv.OpReturn)
	s.do(spirv.OpFunctionEnd)
	return wrapper
}

// executionMode adds a mode unless the entry point has it. One that is for a width of floats may come once for each.
func (s *selector) executionMode(entry spirv.ID, mode spirv.ExecutionMode, operands ...spirv.Word) {
	if s.checkMode(s.stage, mode, operands); s.hasFloatDefault && (mode == spirv.ExecutionModeContractionOff || mode == spirv.ExecutionModeSignedZeroInfNanPreserve) {
		s.strictDefaults(entry)
		return
	}
	words := append([]spirv.Word{entry, spirv.Word(mode)}, operands...)
	op, same := spirv.OpExecutionMode, words[:2]
	for _, param := range mode.Kind().Parameters(spirv.Word(mode)) {
		if param.Kind.Category() == spirv.CategoryID {
			op = spirv.OpExecutionModeId
		}
		if strings.HasPrefix(param.Name(), "Target") {
			same = words[:3]
		}
	}
	if findInstruction(s.out.ExecutionModes, s.firstMode, op, same) < 0 {
		s.numModes++
		s.limit(s.numModes, spirv.MaxExecutionModes, "execution modes")
		s.declare(&s.out.ExecutionModes, op, words...)
	}
}

// A kernelAttribute maps clang's metadata to a mode that takes that many numbers.
type kernelAttribute struct {
	metadata string
	mode     spirv.ExecutionMode
	numbers  int
}

var kernelAttributes = [...]kernelAttribute{
	{"reqd_work_group_size", spirv.ExecutionModeLocalSize, 3},
	{"work_group_size_hint", spirv.ExecutionModeLocalSizeHint, 3},
	{"intel_reqd_sub_group_size", spirv.ExecutionModeSubgroupSize, 1},
}

func (s *selector) attributeModes(entry spirv.ID, f *ir.Function, attributes []kernelAttribute) {
	for _, attribute := range attributes {
		if node := f.Metadata.Find(attribute.metadata); node != 0 {
			s.executionMode(entry, attribute.mode, s.modeNumbers(attribute.metadata, node, attribute.numbers)...)
		}
	}
}

func (s *selector) kernelModes(entry spirv.ID, f *ir.Function) {
	s.attributeModes(entry, f, kernelAttributes[:])
	s.schedulingModes(entry, f)
	if hint := s.m.Elem(f.Metadata.Find("vec_type_hint"), 0).Value; hint != 0 {
		t := s.m.Const(hint).Type
		for code, scalar := range [...]ir.Type{ir.I8, ir.I16, ir.I32, ir.I64, ir.Half, ir.Float, ir.Double} {
			if s.m.Scalar(t) == scalar {
				s.executionMode(entry, spirv.ExecutionModeVecTypeHint, spirv.Word(max(s.m.Lanes(t), 1)<<16|code))
			}
		}
	}
}

// modeNumbers reads a tuple of up to n integers. SYCL leaves out the dimensions that are 1.
func (s *selector) modeNumbers(metadata string, node ir.MD, n int) []spirv.Word {
	numbers := make([]spirv.Word, n)
	for i := range numbers {
		x, ok := s.m.ElemUint(node, i)
		if i > 0 && i >= len(s.m.Node(node).Elems) {
			x, ok = 1, true
		}
		if !ok || x>>32 != 0 {
			s.fail("!%s must hold %d 32-bit integers", metadata, n)
		}
		numbers[i] = spirv.Word(x)
	}
	return numbers
}
