package isel

import (
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/internal/mangle"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/spirv/opencl"
)

// This file holds what the grammar does not say about an instruction that is written
// as a call: where it has bools, and the capabilities that depend on its types.

func givesBool(op spirv.Op) bool {
	switch op {
	case spirv.OpGroupAll, spirv.OpGroupAny, spirv.OpGroupNonUniformElect, spirv.OpGroupNonUniformAll, spirv.OpGroupNonUniformAny,
		spirv.OpGroupNonUniformAllEqual, spirv.OpGroupNonUniformInverseBallot, spirv.OpGroupNonUniformBallotBitExtract,
		spirv.OpAtomicFlagTestAndSet, spirv.OpIsValidEvent, spirv.OpIsValidReserveId, spirv.OpPtrEqual, spirv.OpPtrNotEqual:
		return true
	}
	return op.Class() == spirv.ClassRelationalAndLogical && op != spirv.OpSelect || isLogical(op)
}

func isLogical(op spirv.Op) bool {
	return strings.Contains(op.String(), "Logical") && op.Class() != spirv.ClassBit && op != spirv.OpCopyLogical
}

func takesBool(op spirv.Op, operand spirv.Operand) bool {
	name := operand.Name()
	return name == "Predicate" || name == "Condition" || op == spirv.OpAny || op == spirv.OpAll || isLogical(op) && name != "ClusterSize"
}

// addImplied adds the capabilities and operands that follow from a call's types.
func (s *selector) addImplied(call *friendlyCall, unsigned bool) {
	if call.op.Class() == spirv.ClassAtomic {
		s.suitOrdering(call)
	}
	switch op := call.op; {
	case op.Class() == spirv.ClassAtomic && op.HasResult():
		s.atomicCapabilities(op, call.result)
	case op == spirv.OpAtomicStore:
		s.atomicCapabilities(op, call.types[3])
	case op == spirv.OpImageRead || op == spirv.OpImageSampleExplicitLod:
		s.addImageOperands(call, call.result, 2, bySign(unsigned, mangle.Unsigned, call.mangled.Result.Kind))
	case op == spirv.OpImageWrite:
		s.addImageOperands(call, call.types[2], 3, call.mangled.Param(2).Kind)
	case op == spirv.OpGroupNonUniformBroadcast:
		call.op = s.broadcastFrom(call.args[len(call.args)-1])
	case spirv.OpGroupNonUniformIAdd <= op && op <= spirv.OpGroupNonUniformLogicalXor:
		s.collectiveCapability(spirv.GroupOperation(call.operands[1]))
	case op == spirv.OpDot && call.result == ir.BFloat:
		s.capability(spirv.CapabilityBFloat16DotProductKHR)
	case spirv.OpSDot <= op && op <= spirv.OpSUDotAccSat:
		switch t := call.types[0]; {
		case s.m.Lanes(t) == 0:
			s.capability(spirv.CapabilityDotProductInput4x8BitPacked)
		case t == s.m.VectorType(4, ir.I8):
			s.capability(spirv.CapabilityDotProductInput4x8Bit)
		default:
			s.capability(spirv.CapabilityDotProductInputAll)
		}
	}
}

// suitOrdering gives constant semantics an ordering that the atomic instruction takes, as [orderFor] and [coveringOrder] do.
func (s *selector) suitOrdering(call *friendlyCall) {
	const semantics, unequal = 2, 3
	orderOf := func(semantics uint64) ir.Ordering {
		return ir.Ordering(max(0, slices.IndexFunc(orderings[:], func(o spirv.MemorySemantics) bool { return uint64(o)&semantics != 0 })))
	}
	bits, fixed := s.m.Uint(call.args[call.first+semantics])
	if !fixed {
		return
	}
	stated := orderOf(bits)
	order := orderFor(call.op)(stated)
	if call.op == spirv.OpAtomicCompareExchange {
		failure, _ := s.m.Uint(call.args[call.first+unequal])
		order = coveringOrder(order, orderOf(failure))
	}
	call.operands[semantics] = s.uint(spirv.Word(spirv.MemorySemantics(bits)&^orderings[stated] | orderings[order]))
}

// broadcastFrom returns the instruction that reads a value from one work-item of the sub-group.
// Before SPIR-V 1.5 a broadcast's source is a constant, and a shuffle takes any other.
func (s *selector) broadcastFrom(source ir.Value) spirv.Op {
	if s.m.ConstKind(source) != ir.ConstInt && s.out.NeedVersion(spirv.Version1_5) != nil {
		return spirv.OpGroupNonUniformShuffle
	}
	return spirv.OpGroupNonUniformBroadcast
}

// unpublished lists the calls for extensions that the peers have and Khronos's grammar lacks, by parts of their names.
var unpublished = [...]struct{ start, rest, extension string }{
	{"__spirv_JointMatrix", "INTEL", "SPV_INTEL_joint_matrix"},
	{"__spirv_CooperativeMatrix", "INTEL", "SPV_INTEL_joint_matrix"},
	{"__spirv_ComplexF", "INTEL", "SPV_INTEL_complex_float_mul_div"},
	{"__spirv_FSigmoid", "INTEL", "SPV_INTEL_sigmoid"},
	{"__spirv_BuiltIn", "IDINTEL", "SPV_INTEL_hw_thread_queries"},
	{"__builtin_spirv_", "E2M1", "SPV_EXT_ocp_microscaling_types"},
	{"__builtin_spirv_", "StochasticRound", "SPV_INTEL_fp_conversions"},
	{"__builtin_spirv_ClampConvert", "INTEL", "SPV_INTEL_fp_conversions"},
}

func notInGrammar(extension string) string {
	return "needs " + extension + ", which Khronos's grammar " + spirv.GrammarVersion + " lacks, so llc-spirv cannot write it"
}

func bfloatRefusal(atomic bool) string {
	if atomic {
		return "an atomic on bfloat " + notInGrammar("SPV_INTEL_16bit_atomics") + "; use atomicrmw, which becomes a loop"
	}
	return "this operation on bfloat " + notInGrammar("SPV_INTEL_bfloat16_arithmetic") + "; convert to float first"
}

// refuseLookalike fails for a declaration that fits no built-in, and that nothing could define if it were imported.
func (s *selector) refuseLookalike(f *ir.Function) {
	name := builtinName(f)
	for _, row := range unpublished {
		if rest, ok := strings.CutPrefix(name, row.start); ok && strings.Contains(rest, row.rest) {
			s.fail("@%s %s; compile the source without that feature", f.Name, notInGrammar(row.extension))
		}
	}
	if strings.HasPrefix(name, friendlyPrefix+"Predicated") && strings.Contains(name, "INTEL") { // the others have been emulated
		s.fail("@%s: its types are not those of an instruction of SPV_INTEL_predicated_io", f.Name)
	}
	name, isFriendly := strings.CutPrefix(name, friendlyPrefix+"ocl_")
	name, _, _ = strings.Cut(name, "_R")
	if _, isStd := opencl.ByName(name); !isStd {
		return
	}
	if signature := f.Signature(); s.holdsBFloat(signature.Elem) || len(signature.Fields) > 0 && s.holdsBFloat(signature.Fields[0]) {
		s.fail("@%s: %s", f.Name, bfloatRefusal(false))
	}
	if isFriendly {
		s.fail("@%s: its types are not those of %s in OpenCL.std", f.Name, name)
	}
}
