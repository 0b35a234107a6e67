package isel

import (
	"slices"

	"github.com/llc-spirv/llcspirv/internal/shader"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// shaderModes has the execution modes that a shader may state. Those of a row exclude each other, for each width of floats if they name one.
var shaderModes = [...]struct {
	stages stageSet
	modes  []spirv.ExecutionMode
}{
	{anyStage, []spirv.ExecutionMode{spirv.ExecutionModeDenormPreserve, spirv.ExecutionModeDenormFlushToZero}},
	{anyStage, []spirv.ExecutionMode{spirv.ExecutionModeRoundingModeRTE, spirv.ExecutionModeRoundingModeRTZ}},
	{anyStage, []spirv.ExecutionMode{spirv.ExecutionModeSignedZeroInfNanPreserve}},
	{anyStage, []spirv.ExecutionMode{spirv.ExecutionModeFPFastMathDefault}},
	{anyStage, []spirv.ExecutionMode{spirv.ExecutionModeMaximallyReconvergesKHR}},
	{anyStage, []spirv.ExecutionMode{spirv.ExecutionModeSubgroupUniformControlFlowKHR}},
	{withDerivatives, []spirv.ExecutionMode{spirv.ExecutionModeQuadDerivativesKHR}},
	{inCompute, []spirv.ExecutionMode{spirv.ExecutionModeLocalSize}},
	{inCompute, []spirv.ExecutionMode{spirv.ExecutionModeDerivativeGroupQuadsKHR, spirv.ExecutionModeDerivativeGroupLinearKHR}},
	{inFragment, []spirv.ExecutionMode{spirv.ExecutionModeOriginUpperLeft}},
	{inFragment, []spirv.ExecutionMode{spirv.ExecutionModeEarlyFragmentTests, spirv.ExecutionModeEarlyAndLateFragmentTestsAMD}},
	{inFragment, []spirv.ExecutionMode{spirv.ExecutionModePostDepthCoverage}},
	{inFragment, []spirv.ExecutionMode{spirv.ExecutionModeRequireFullQuadsKHR}},
	{inFragment, []spirv.ExecutionMode{spirv.ExecutionModeDepthReplacing}},
	{inFragment, []spirv.ExecutionMode{spirv.ExecutionModeDepthGreater, spirv.ExecutionModeDepthLess, spirv.ExecutionModeDepthUnchanged}},
	{inFragment, []spirv.ExecutionMode{spirv.ExecutionModeStencilRefReplacingEXT}},
	{inFragment, []spirv.ExecutionMode{spirv.ExecutionModeStencilRefUnchangedFrontAMD, spirv.ExecutionModeStencilRefGreaterFrontAMD, spirv.ExecutionModeStencilRefLessFrontAMD}},
	{inFragment, []spirv.ExecutionMode{spirv.ExecutionModeStencilRefUnchangedBackAMD, spirv.ExecutionModeStencilRefGreaterBackAMD, spirv.ExecutionModeStencilRefLessBackAMD}},
	{inFragment, []spirv.ExecutionMode{
		spirv.ExecutionModePixelInterlockOrderedEXT, spirv.ExecutionModePixelInterlockUnorderedEXT,
		spirv.ExecutionModeSampleInterlockOrderedEXT, spirv.ExecutionModeSampleInterlockUnorderedEXT,
		spirv.ExecutionModeShadingRateInterlockOrderedEXT, spirv.ExecutionModeShadingRateInterlockUnorderedEXT,
	}},
}

// modeRule returns the stages that may have a mode, and the modes of its row.
func modeRule(mode spirv.ExecutionMode) (stageSet, []spirv.ExecutionMode) {
	for _, row := range shaderModes {
		if slices.Contains(row.modes, mode) {
			return row.stages, row.modes
		}
	}
	return 0, nil
}

// rivalOf returns another mode of the same row that the entry point has with the same operands.
func (s *selector) rivalOf(id spirv.ID, mode spirv.ExecutionMode, operands ...spirv.Word) (spirv.ExecutionMode, bool) {
	_, row := modeRule(mode)
	for _, other := range row {
		if other != mode && findInstruction(s.out.ExecutionModes, s.firstMode, spirv.OpExecutionMode, append([]spirv.Word{id, spirv.Word(other)}, operands...)) >= 0 {
			return other, true
		}
	}
	return 0, false
}

// defaultMode declares a mode unless the metadata has stated another in its place.
func (s *selector) defaultMode(id spirv.ID, mode spirv.ExecutionMode, operands ...spirv.Word) {
	if _, stated := s.rivalOf(id, mode, operands...); !stated {
		s.executionMode(id, mode, operands...)
	}
}

// checkStatedModes holds the modes that [selector.startModes] has declared to Vulkan's rules.
func (s *selector) checkStatedModes(id spirv.ID, entry shader.EntryPoint, stated []ir.MD) {
	for _, md := range stated {
		words, _ := s.enumerant(spirv.KindExecutionMode, md, 1)
		mode, operands := spirv.ExecutionMode(words[0]), words[1:]
		if stages, _ := modeRule(mode); stages&(1<<entry.Stage) == 0 {
			s.fail("a %v shader cannot have the execution mode %v; remove it from !%s", entry.Stage, mode, executionModeName)
		}
		if rival, ok := s.rivalOf(id, mode, operands...); ok {
			s.fail("the execution modes %v and %v exclude each other; remove one from !%s", mode, rival, executionModeName)
		}
		switch {
		case mode == spirv.ExecutionModeLocalSize && !slices.Equal(operands, entry.Size[:]),
			mode == spirv.ExecutionModeDerivativeGroupQuadsKHR && !formsSquares(entry.Size),
			mode == spirv.ExecutionModeDerivativeGroupLinearKHR && !formsRows(entry.Size):
			s.fail("the execution mode %v does not suit a work-group of size %d; remove it from !%s", mode, entry.Size, executionModeName)
		case len(operands) == 1 && operands[0] != 16 && operands[0] != 32 && operands[0] != 64:
			s.fail("the execution mode %v must be for floats of 16, 32 or 64 bits", mode)
		}
	}
}

// The invocations that share derivatives are a square of 2 by 2 in the work-group, or 4 in a row.
func formsSquares(size [3]uint32) bool { return size[0]%2 == 0 && size[1]%2 == 0 }
func formsRows(size [3]uint32) bool    { return size[0]*size[1]*size[2]%4 == 0 }

// stageModes declares the modes that follow from the stage and from what the module does.
func (s *selector) stageModes(id spirv.ID, entry shader.EntryPoint, variables []spirv.ID) {
	switch entry.Stage {
	case shader.Compute:
		s.executionMode(id, spirv.ExecutionModeLocalSize, entry.Size[:]...)
	case shader.Fragment:
		s.executionMode(id, spirv.ExecutionModeOriginUpperLeft)
		for _, v := range variables {
			if s.shader.variables[v].is(spirv.BuiltInFragDepth) {
				s.executionMode(id, spirv.ExecutionModeDepthReplacing)
			} else if s.shader.variables[v].is(spirv.BuiltInFragStencilRefEXT) {
				s.executionMode(id, spirv.ExecutionModeStencilRefReplacingEXT)
			}
		}
	}
	// LLVM's convergence rules hold on every device only under maximal reconvergence.
	if entry.Reconverges || s.shader.usesSubgroups && s.target.Allows(spirv.SPV_KHR_maximal_reconvergence) {
		s.executionMode(id, spirv.ExecutionModeMaximallyReconvergesKHR)
	}
	floatMode := func(mode spirv.ExecutionMode, width spirv.Word) {
		if s.out.AllowsEnum(mode.Kind(), spirv.Word(mode)) {
			s.defaultMode(id, mode, width)
		}
	}
	for width := spirv.Word(16); width <= 64; width *= 2 {
		if s.shader.exactWidths&width != 0 {
			floatMode(spirv.ExecutionModeSignedZeroInfNanPreserve, width)
		}
	}
	if s.shader.roundsToHalf {
		floatMode(spirv.ExecutionModeRoundingModeRTE, 16)
	}
}
