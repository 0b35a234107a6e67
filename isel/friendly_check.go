package isel

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// This file holds the rules for an instruction's types, which the grammar lacks. One that it does not name is passed on as it is.

func (s *selector) checkFriendly(call *friendlyCall) {
	if slices.ContainsFunc(append([]ir.Type{call.result}, call.types...), s.holdsBFloat) && !takesBFloat(call.op) {
		s.failCall(call.builtinCall, bfloatRefusal(call.op.Class() == spirv.ClassAtomic))
	}
	if !s.hasShape(call) || !s.fitsRules(call) {
		s.failCall(call.builtinCall, "its types are not those of "+call.op.String()+" in the SPIR-V specification")
	}
}

func (s *selector) holdsBFloat(t ir.Type) bool { return s.m.Scalar(t) == ir.BFloat }

func takesBFloat(op spirv.Op) bool {
	switch op.Class() {
	case spirv.ClassArithmetic, spirv.ClassRelationalAndLogical, spirv.ClassAtomic, spirv.ClassNonUniform, spirv.ClassImage:
		return op == spirv.OpDot || op == spirv.OpSelect || op == spirv.OpMatrixTimesScalar
	case spirv.ClassGroup:
		return strings.HasSuffix(op.String(), "INTEL")
	}
	return true
}

func (s *selector) hasShape(call *friendlyCall) bool {
	for _, row := range friendlyShapes {
		if !slices.Contains(row.ops, call.op) {
			continue
		}
		signature := &ir.TypeInfo{Elem: s.standIn(call.result)}
		for _, t := range call.types {
			if !s.sameMatrixShape(t, call.result) {
				return false
			}
			signature.Fields = append(signature.Fields, s.standIn(t))
		}
		for letters := range strings.FieldsSeq(row.shapes) {
			if _, _, ok := s.match(shape(letters), signature); ok {
				return !s.isMatrix(call.result) || takesMatrices(call.op)
			}
		}
		return false
	}
	return true
}

// takesMatrices reports whether an instruction for numbers also works on each element of matrices.
func takesMatrices(op spirv.Op) bool {
	return spirv.OpSNegate <= op && op <= spirv.OpFDiv || op.Class() == spirv.ClassConversion && op != spirv.OpSatConvertSToU && op != spirv.OpSatConvertUToS
}

// standIn returns the type of OpenCL C's that follows the same rules as a type of an extension.
func (s *selector) standIn(t ir.Type) ir.Type {
	t = s.componentsOf(t)
	switch scalar := s.m.Scalar(t); {
	case scalar == ir.BFloat:
		return s.m.Like(t, ir.Half)
	case s.m.Kind(scalar) == ir.IntKind && scalar != ir.I1 && !s.isInts(scalar):
		return s.m.Like(t, ir.I64)
	}
	return t
}

// fitsRules checks what a shape cannot say.
func (s *selector) fitsRules(call *friendlyCall) bool {
	op, result, types := call.op, call.result, call.types
	switch op {
	case spirv.OpDot, spirv.OpVectorTimesScalar:
		return s.m.Lanes(types[0]) > 0
	case spirv.OpAny, spirv.OpAll:
		return s.m.Lanes(types[0]) > 0 && s.m.Scalar(types[0]) == ir.I1
	case spirv.OpSDot, spirv.OpUDot, spirv.OpSUDot, spirv.OpSDotAccSat, spirv.OpUDotAccSat, spirv.OpSUDotAccSat:
		packed := len(call.operands) > len(types)
		return packed == (s.m.Lanes(types[0]) == 0) && (!packed || types[0] == ir.I32) && (packed || result >= s.m.Scalar(types[0])) &&
			(len(types) == 2 || types[2] == result)
	case spirv.OpReadClockKHR:
		return result == ir.I64 || result == s.m.VectorType(2, ir.I32)
	case spirv.OpCopyObject:
		return result == types[0]
	case spirv.OpCooperativeMatrixLoadKHR, spirv.OpCooperativeMatrixStoreKHR, spirv.OpCooperativeMatrixLengthKHR,
		spirv.OpCooperativeMatrixMulAddKHR:
		return s.fitsMatrixOp(call)
	}
	switch op.Class() {
	case spirv.ClassConversion:
		return s.fitsConversion(call)
	case spirv.ClassComposite:
		return s.fitsComposite(call)
	case spirv.ClassMemory, spirv.ClassAtomic:
		return s.fitsMemory(call)
	case spirv.ClassGroup, spirv.ClassNonUniform:
		return s.fitsGroup(call)
	case spirv.ClassPipe:
		return s.fitsPipe(call)
	case spirv.ClassImage:
		return s.fitsImageOp(call)
	}
	return true
}

func (s *selector) spaceOfType(t ir.Type) ir.AddrSpace { return s.m.Info(t).Space }

func (s *selector) fitsConversion(call *friendlyCall) bool {
	from, to := s.componentsOf(call.types[0]), s.componentsOf(call.result)
	isNamed := func(t ir.Type) bool {
		class := s.storageClass(s.spaceOfType(t))
		return class == spirv.StorageClassFunction || class == spirv.StorageClassWorkgroup || class == spirv.StorageClassCrossWorkgroup
	}
	switch call.op {
	case spirv.OpUConvert, spirv.OpSConvert, spirv.OpFConvert:
		return from != to
	case spirv.OpConvertFToBF16INTEL:
		return s.m.Scalar(from) == ir.Float && s.m.Scalar(to) == ir.I16
	case spirv.OpConvertBF16ToFINTEL:
		return s.m.Scalar(from) == ir.I16 && s.m.Scalar(to) == ir.Float
	case spirv.OpRoundFToTF32INTEL:
		return s.m.Scalar(from) == ir.Float
	case spirv.OpPtrCastToGeneric:
		return isNamed(from) && s.spaceOfType(to) == target.Generic
	case spirv.OpGenericCastToPtr, spirv.OpGenericCastToPtrExplicit:
		return isNamed(to) && s.spaceOfType(from) == target.Generic &&
			(len(call.operands) == 1 || spirv.StorageClass(call.operands[1]) == s.storageClass(s.spaceOfType(to)))
	case spirv.OpBitcast:
		if s.m.Kind(from) == ir.PointerKind && s.m.Kind(to) == ir.PointerKind {
			return from == to
		}
		isBits := func(t, other ir.Type) bool {
			if s.m.Kind(t) == ir.PointerKind && s.m.Lanes(other) > 0 {
				if err := s.out.NeedVersion(spirv.Version1_5); err != nil {
					s.fail("a bitcast between a pointer and a vector %v", err)
				}
				return s.m.Scalar(other) == ir.I32
			}
			return s.fits('N', s.standIn(t), 0) || s.m.Kind(t) == ir.PointerKind && s.isInts(other)
		}
		return isBits(from, to) && isBits(to, from) && s.m.BitsOf(from) == s.m.BitsOf(to) && s.sameMatrixShape(call.types[0], call.result)
	}
	return true
}

func (s *selector) fitsComposite(call *friendlyCall) bool {
	result, types, literals := call.result, call.types, call.operands[len(call.types):]
	switch call.op {
	case spirv.OpVectorExtractDynamic, spirv.OpVectorInsertDynamic:
		return s.m.Lanes(types[0]) > 0
	case spirv.OpVectorShuffle:
		lanes := s.m.Lanes(types[0]) + s.m.Lanes(types[1])
		return s.m.Lanes(types[0]) > 0 && s.m.Lanes(types[1]) > 0 && s.m.Lanes(result) == max(len(literals), 1) &&
			s.m.Scalar(types[0]) == s.m.Scalar(result) && s.m.Scalar(types[1]) == s.m.Scalar(result) &&
			!slices.ContainsFunc(literals, func(lane spirv.Word) bool { return lane != undefinedLane && lane >= spirv.Word(lanes) })
	case spirv.OpCompositeExtract:
		return s.memberAt(types[0], literals) == result
	case spirv.OpCompositeInsert:
		return s.memberAt(types[1], literals) == types[0] && types[1] == result
	case spirv.OpCompositeConstruct:
		return s.constructs(result, types)
	}
	return false // the others are for the types of shaders
}

// memberAt returns the type that a path of indices leads to, or zero.
func (s *selector) memberAt(t ir.Type, path []spirv.Word) (member ir.Type) {
	for _, i := range path {
		switch info := s.m.Info(t); {
		case s.isMatrix(t):
			t = s.componentsOf(t)
		case t == 0 || uint64(i) >= info.NumMembers():
			return 0
		default:
			t = info.Member(uint64(i))
		}
		member = t
	}
	return member
}

// constructs reports whether parts of these types make up a t.
func (s *selector) constructs(t ir.Type, parts []ir.Type) bool {
	info, filled := s.m.Info(t), uint64(0)
	if s.isMatrix(t) {
		return slices.Equal(parts, info.Fields)
	}
	for _, part := range parts {
		switch {
		case info.Kind == ir.VectorKind && s.m.Scalar(part) == info.Elem && len(parts) > 1:
			filled += uint64(max(s.m.Lanes(part), 1))
		case info.IsAggregate() && part == info.Member(filled):
			filled++
		default:
			return false
		}
	}
	return filled == info.NumMembers() && (info.IsAggregate() || info.Kind == ir.VectorKind)
}

func (s *selector) fitsMemory(call *friendlyCall) bool {
	op, types := call.op, call.types
	if len(types) == 0 || s.m.Kind(types[0]) != ir.PointerKind {
		return op.Class() != spirv.ClassAtomic && op != spirv.OpLoad && op != spirv.OpStore
	}
	space := s.spaceOfType(types[0])
	writable := !target.IsReadOnly(space)
	switch op {
	case spirv.OpStore, spirv.OpCopyMemory:
		return writable
	case spirv.OpCopyMemorySized:
		return writable && !s.m.IsZero(call.args[call.first+2])
	case spirv.OpPtrEqual, spirv.OpPtrNotEqual, spirv.OpPtrDiff:
		return types[0] == types[1]
	case spirv.OpGenericPtrMemSemantics:
		return space == target.Generic
	case spirv.OpAtomicFAddEXT, spirv.OpAtomicFMinEXT, spirv.OpAtomicFMaxEXT: // their capabilities tell the types apart
		return writable
	}
	return op.Class() != spirv.ClassAtomic || writable && s.m.Lanes(call.result)+s.m.Lanes(types[len(types)-1]) == 0
}

func (s *selector) fitsGroup(call *friendlyCall) bool {
	op, types, last := call.op, call.types, call.args[max(len(call.args), 1)-1:]
	if len(types) > 0 && op.Arguments()[0].Kind == spirv.KindIdScope && (op.Class() == spirv.ClassNonUniform || op == spirv.OpGroupNonUniformRotateKHR) {
		scope, fixed := s.m.Uint(call.args[call.first])
		if fixed && scope != uint64(spirv.ScopeSubgroup) && (scope != uint64(spirv.ScopeWorkgroup) || op != spirv.OpGroupNonUniformRotateKHR) {
			s.failCall(call.builtinCall, op.String()+" does not work on this scope; pass 3 for the sub-group")
		}
	}
	hasClusterSize := func(at int) bool {
		if len(types) <= at {
			return false
		}
		size, _ := s.m.Uint(last[0])
		return bits.OnesCount64(size) == 1
	}
	switch {
	case op == spirv.OpGroupAsyncCopy:
		to, from := s.spaceOfType(types[1]), s.spaceOfType(types[2])
		return min(to, from) == target.Global && max(to, from) == target.Local && types[3] == s.sizeType() && types[4] == s.sizeType()
	case op == spirv.OpGroupBroadcast:
		return s.isInts(types[2]) && s.m.Lanes(types[2]) <= 3
	case op == spirv.OpGroupNonUniformRotateKHR:
		return len(types) == 3 || hasClusterSize(3)
	case op == spirv.OpGroupNonUniformQuadSwap || op == spirv.OpGroupNonUniformQuadBroadcast:
		return last[0].IsConst()
	case spirv.OpGroupNonUniformIAdd <= op && op <= spirv.OpGroupNonUniformLogicalXor:
		return spirv.GroupOperation(call.operands[1]) < spirv.GroupOperationClusteredReduce && len(types) == 2 || hasClusterSize(2)
	}
	return true
}

// fitsPipe checks that a pipe is used from its own end, and that packets are reached through generic pointers.
func (s *selector) fitsPipe(call *friendlyCall) bool {
	name := call.op.String()
	for _, t := range call.types {
		switch info := s.m.Info(t); {
		case info.Kind == ir.PointerKind && info.Space != target.Generic:
			return false
		case s.isTarget(t, "spirv.Pipe") && len(info.Ints) == 1:
			access := spirv.AccessQualifier(info.Ints[0])
			if strings.Contains(name, "Read") && access != spirv.AccessQualifierReadOnly || strings.Contains(name, "Write") && access != spirv.AccessQualifierWriteOnly {
				return false
			}
		}
	}
	return true
}
