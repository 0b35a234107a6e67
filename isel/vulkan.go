package isel

import (
	"slices"

	"github.com/llc-spirv/llcspirv/internal/shader"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// shaderState is what selection learns about a Vulkan module that its entry points must declare.
type shaderState struct {
	entries      []shaderEntry
	restrictions []restriction
	variables    map[spirv.ID]*shaderVariable
	widths       map[ir.Type]uint8
	kill         spirv.ID // the function that holds OpKill

	stageInputsOf *ir.Function // the entry point whose per-stage built-ins are among the selector's

	mixesStages   bool // there are both vertex and fragment shaders
	onlyCompute   bool // all entry points are compute shaders
	usesSubgroups bool
	demotes       bool       // some invocation may become a helper
	exactWidths   spirv.Word // of the floats whose signed zeros, infinities and NaNs matter, or'ed together
	roundsToHalf  bool
}

type shaderEntry struct {
	f *ir.Function
	shader.EntryPoint
}

// A stageSet has a bit for each [shader.Stage].
type stageSet uint8

const (
	inCompute  stageSet = 1 << shader.Compute
	inVertex   stageSet = 1 << shader.Vertex
	inFragment stageSet = 1 << shader.Fragment
	anyStage            = inCompute | inVertex | inFragment

	// withDerivatives is for what takes derivatives: a compute shader must then say which invocations are neighbours.
	withDerivatives = inFragment | inCompute
)

// A restriction is an instruction that only some stages may reach.
type restriction struct {
	stages stageSet
	user   spirv.ID
	f      *ir.Function
	inst   ir.Value
}

// restrict notes that the call being selected belongs in the given stages.
func (s *selector) restrict(stages stageSet) {
	r := restriction{stages, s.user, s.f, s.inst}
	for _, old := range slices.Backward(s.shader.restrictions) {
		if old.user != r.user {
			break
		} else if old.stages == stages {
			return
		}
	}
	s.shader.restrictions = append(s.shader.restrictions, r)
}

func (s *selector) shaderHeader() {
	s.capability(spirv.CapabilityShader)
	if s.out.NeedVersion(spirv.Version1_3) != nil {
		s.fail("a shader needs SPIR-V 1.3, that of Vulkan 1.1; raise the version in the triple or in -spirv-max-version")
	}
	s.declare(&s.out.MemoryModel, spirv.OpMemoryModel, spirv.Word(spirv.AddressingModelLogical), spirv.Word(spirv.MemoryModelGLSL450))
	s.shader.variables, s.shader.onlyCompute = make(map[spirv.ID]*shaderVariable), true
	s.shader.mixesStages = shader.MixesStages(s.m)
	for _, f := range s.m.Functions {
		s.shader.demotes = s.shader.demotes || isDiscard(f) && s.out.AllowsOp(spirv.OpDemoteToHelperInvocation)
		if shader.IsEntryPoint(f) {
			entry, err := shader.EntryPointOf(f)
			if err != nil {
				panic(bailout{err})
			}
			s.shader.entries = append(s.shader.entries, shaderEntry{f, entry})
			s.shader.onlyCompute = s.shader.onlyCompute && entry.Stage == shader.Compute
		}
	}
}

var executionModels = [...]spirv.ExecutionModel{
	shader.Compute: spirv.ExecutionModelGLCompute, shader.Vertex: spirv.ExecutionModelVertex, shader.Fragment: spirv.ExecutionModelFragment,
}

// shaderEntryPoints comes after all functions, when the version and the call graph are known.
func (s *selector) shaderEntryPoints() {
	s.killFunction()
	var ids []spirv.ID
	for _, entry := range s.shader.entries {
		ids = append(ids, s.functionID(entry.f))
	}
	reached, stated, marks := s.uses.interfaces(ids, spirv.Version1_4), s.statedModes(), s.restrictionMarks()
	for i, entry := range s.shader.entries {
		s.attempt(entry.f.Global, func() {
			s.startModes(ids[i], entry.Stage, stated[entry.f.Value])
			s.checkStatedModes(ids[i], entry.EntryPoint, stated[entry.f.Value])
			s.stageModes(ids[i], entry.EntryPoint, reached[ids[i]])
			s.checkRestrictions(ids[i], entry, marks[ids[i]])
			s.checkInterface(entry.Stage, reached[ids[i]])
		})
	}
	for i, entry := range s.shader.entries {
		s.attempt(entry.f.Global, func() {
			operands := s.appendText([]spirv.Word{spirv.Word(executionModels[entry.Stage]), ids[i]}, entry.f.Name)
			for _, id := range reached[ids[i]] {
				if s.out.Version() >= spirv.Version1_4 || s.shader.variables[id].isInterface() {
					operands = append(operands, id)
				}
			}
			s.declare(&s.out.EntryPoints, spirv.OpEntryPoint, operands...)
		})
	}
}

// restrictionMarks gives each function a bit for each set of stages that something it reaches is restricted to.
func (s *selector) restrictionMarks() map[spirv.ID]uint64 {
	marks := make(map[spirv.ID]uint64)
	var users []spirv.ID
	for _, r := range s.shader.restrictions {
		marks[r.user] |= 1 << r.stages
		users = append(users, r.user)
	}
	s.uses.spread(marks, users)
	return marks
}

func (s *selector) checkRestrictions(id spirv.ID, entry shaderEntry, marks uint64) {
	for stages := range anyStage {
		if marks>>stages&1 != 0 && stages&(1<<entry.Stage) == 0 {
			s.failRestriction(id, entry, stages)
		}
	}
	switch size := entry.Size; {
	case marks>>withDerivatives&1 == 0 || entry.Stage != shader.Compute:
	case formsSquares(size):
		s.defaultMode(id, spirv.ExecutionModeDerivativeGroupQuadsKHR)
	case formsRows(size):
		s.defaultMode(id, spirv.ExecutionModeDerivativeGroupLinearKHR)
	default:
		s.fail("derivatives need the invocations of a work-group to form quads; make its size a multiple of 4")
	}
}

func (s *selector) failRestriction(id spirv.ID, entry shaderEntry, stages stageSet) {
	for _, r := range s.shader.restrictions {
		if r.stages == stages && s.uses.reachingAny([]spirv.ID{r.user})[id] != 0 {
			s.global, s.inst = r.f.Global, r.inst
			s.fail("@%s cannot be used in a %v shader, and @%s reaches it", r.f.Callee(r.inst).Name, entry.Stage, entry.f.Name)
		}
	}
}

// floatControls notes what an instruction on floats of type t needs beyond Vulkan's defaults.
func (s *selector) floatControls(flags ir.Flags, t ir.Type) {
	const special = ir.NoNaNs | ir.NoInfs | ir.NoSignedZeros
	if flags&special != special {
		s.shader.exactWidths |= s.m.Info(s.m.Scalar(t)).Bits
	}
}

// shaderInstruction selects the instructions that Vulkan wants in another form, and returns zero for the others.
func (s *selector) shaderInstruction(v ir.Value, inst *ir.Inst, args []ir.Value) spirv.ID {
	switch inst.Op {
	case ir.OpGetElementPtr:
		return s.accessChain(v, args)
	case ir.OpLoad:
		return s.shaderLoad(v, inst, args[0])
	case ir.OpSRem: // OpSRem is undefined for negative operands
		typ, x, y := s.typ(inst.Type), s.value(args[0]), s.value(args[1])
		return s.op(spirv.OpISub, typ, x, s.op(spirv.OpIMul, typ, s.op(spirv.OpSDiv, typ, x, y), y))
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv:
		id := s.binary(inst, s.value(args[0]), s.value(args[1]))
		if s.floatControls(inst.Flags, inst.Type); inst.Flags&(ir.AllowContract|ir.Reassoc) == 0 {
			s.decorate(id, spirv.DecorationNoContraction)
		}
		return id
	case ir.OpFCmp:
		s.floatControls(inst.Flags, s.f.TypeOf(args[0]))
	case ir.OpFPTrunc:
		s.shader.roundsToHalf = s.shader.roundsToHalf || s.m.Scalar(inst.Type) == ir.Half && inst.Flags&ir.ApproxFunc == 0
	}
	return 0
}
