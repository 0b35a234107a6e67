// Package isel turns legal IR into a SPIR-V module.
//
// [Select] walks each function once and appends final words; there is no machine
// IR. Types, constants and imports are declared when they are first used, so the
// module holds nothing unused and does not depend on the order of the IR's ids.
// Every opcode and enumerant passes through the module's requirements, where the
// target accepts or refuses it.
//
// The input has been verified, and the passes before have left only what SPIR-V
// can say; docs/architecture.md lists that.
package isel

import (
	"github.com/llc-spirv/llcspirv/dedup"
	"github.com/llc-spirv/llcspirv/internal/shader"
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/typedptr"
)

// Options choose what a module holds besides its code.
type Options struct {
	Strip         bool // leave out names and lines
	NoContraction bool // let no kernel fuse float operations, whatever their flags
	DebugInfo     bool // describe functions, scopes, types and variables, as far as the IR does
}

type selector struct {
	Options
	m        *ir.Module
	target   *target.Target
	pointers *typedptr.Types
	out      *spirv.Module
	dedup    *dedup.Tracker

	types         []typeIDs  // by ir.Type
	consts        []spirv.ID // by the index of an ir constant
	callees       []callee   // by the index of a global
	extSets       [spirv.SetOpenCLDebugInfo + 1]spirv.ID
	builtIns      []builtInVariable
	uses          useGraph
	specConstants map[uint32]specConstant // by SpecId
	aliasNodes    map[aliasKey]spirv.ID
	addressed     []*ir.Function // those whose address is taken
	helpers       []func()       // each writes a function that the IR lacks
	// hasBFloat and floatControls2 spare other modules a look at each float operation.
	hasBFloat, floatControls2 bool
	hasGenericAtomic          bool
	hasFloatDefault           bool // the current entry point has an FPFastMathDefault
	// firstMode is where the execution modes of the current entry point start.
	firstMode int
	numModes  int
	stage     shader.Stage // of that entry point
	lines     lineTable
	shader    shaderState
	debug     *describer // nil unless debug information is written

	body              // of the function being selected
	user   spirv.ID   // the function or variable being selected
	global *ir.Global // the same, for errors
	errors ir.Errors
}

// maxErrors is where a list of errors stops being of use.
const maxErrors = 20

// Select returns the SPIR-V form of m. An error is an [ir.Errors].
func Select(m *ir.Module, t *target.Target, pointers *typedptr.Types, options Options) (*spirv.Module, error) {
	s := &selector{Options: options, m: m, target: t, pointers: pointers, out: spirv.NewModule(t.Policy)}
	s.presize()
	s.hasBFloat, s.floatControls2 = t.HasScalar(ir.BFloat), s.usesFloatControls2()
	if s.attempt(nil, s.header); len(s.errors) > 0 {
		return nil, s.errors
	}
	if s.DebugInfo {
		s.debug = newDescriber(s)
	}
	s.variables()
	for _, f := range m.Functions {
		if !f.IsDeclaration() {
			s.attempt(f.Global, func() { s.function(f) })
		}
	}
	s.finishIndirect()
	if len(s.errors) == 0 {
		s.entryPoints()
		s.attempt(nil, s.finish)
	}
	if len(s.errors) > 0 {
		return nil, s.errors
	}
	s.out.Functions = s.code
	return s.out, nil
}

func (s *selector) presize() {
	values, named := 0, s.m.NumGlobals()
	for _, f := range s.m.Functions {
		if values += f.NumValues() + f.NumBlocks()/2 + 1; f.HasNames() {
			named += f.NumValues() + f.NumBlocks()
		}
	}
	if !s.Strip {
		s.out.Names = make([]spirv.Word, 0, 5*named)
	}
	s.out.Annotations = make([]spirv.Word, 0, 10*s.m.NumGlobals())
	s.code = make([]spirv.Word, 0, 5*values+64)
	s.out.Globals = make([]spirv.Word, 0, 7*(s.m.NumConsts()+s.m.NumTypes()))
	s.dedup = dedup.New(s.out, min(s.m.NumConsts(), 1<<12)+2*s.m.NumGlobals()+s.m.NumTypes())
	s.types = make([]typeIDs, s.m.NumTypes()+8)
	s.consts = make([]spirv.ID, s.m.NumConsts()+8)
	s.callees = make([]callee, s.m.NumGlobals())
}

func (s *selector) header() {
	if s.target.Vulkan {
		s.shaderHeader()
		return
	}
	addressing := spirv.AddressingModelPhysical64
	if s.target.PointerBits == 32 {
		addressing = spirv.AddressingModelPhysical32
	}
	s.capability(spirv.CapabilityKernel)
	s.declare(&s.out.MemoryModel, spirv.OpMemoryModel, spirv.Word(addressing), spirv.Word(spirv.MemoryModelOpenCL))
}

// sourceLanguage passes on the language and its version, by which drivers choose their library of built-ins.
func (s *selector) sourceLanguage() {
	pair := func(name string) (first, second spirv.Word, ok bool) {
		for _, node := range s.m.Named(name) {
			x, _ := s.m.ElemUint(node, 0)
			y, _ := s.m.ElemUint(node, 1)
			return spirv.Word(x), spirv.Word(y), true
		}
		return 0, 0, false
	}
	language, version, _ := pair("spirv.Source")
	if language == spirv.Word(spirv.SourceLanguageUnknown) || !spirv.KindSourceLanguage.Has(language) {
		major, minor, stated := pair("opencl.ocl.version")
		switch {
		// OpenCL 1.2's built-ins lack generic pointers, and Intel's driver takes its atomics for any version of OpenCL C.
		case s.hasGenericAtomic || major < 2 && s.out.Has(spirv.CapabilityGenericPointer):
			language, version = spirv.Word(spirv.SourceLanguageOpenCL_CPP), 100000
		case stated:
			language, version = spirv.Word(spirv.SourceLanguageOpenCL_C), (major*100+minor)*1000
		default:
			return
		}
	}
	s.declare(&s.out.Sources, spirv.OpSource, language, version)
}

func (s *selector) finish() {
	if !s.target.Vulkan {
		s.sourceLanguage()
	}
	if s.debug != nil {
		s.debug.units()
		s.debug.globalVariables()
	}
	if len(s.out.EntryPoints) == 0 && !s.target.Vulkan {
		s.capability(spirv.CapabilityLinkage) // only a library may have no entry point
	}
	if s.out.LastID >= spirv.MaxIDBound {
		s.fail("the module needs %d ids, but SPIR-V allows %d; split it into several", s.out.LastID, spirv.MaxIDBound-1)
	}
}

// A bailout carries an error from where it is found to [selector.attempt].
type bailout struct{ err *ir.Error }

// attempt runs a step that concerns g, or the whole module if g is nil, and notes its error if it fails.
func (s *selector) attempt(g *ir.Global, step func()) {
	if len(s.errors) >= maxErrors {
		return
	}
	defer func() {
		switch r := recover().(type) {
		case nil:
		case bailout:
			s.errors = append(s.errors, r.err)
		default:
			panic(r)
		}
	}()
	s.global, s.inst = g, 0
	step()
}

// fail ends the current step with an error at the instruction or global being selected.
func (s *selector) fail(format string, args ...any) {
	switch g := s.global; {
	case g == nil:
		panic(bailout{s.m.Errorf(0, format, args...)})
	case g.Func != nil:
		panic(bailout{g.Func.Errorf(s.inst, format, args...)})
	default:
		err := s.m.Errorf(g.Pos, format, args...)
		err.Message = "in @" + g.Name + ": " + err.Message
		panic(bailout{err})
	}
}
