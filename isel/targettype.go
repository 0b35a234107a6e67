package isel

import (
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// targetType declares target("spirv.X", ...) as OpTypeX. The grammar says what the parameters are.
func (s *selector) targetType(t ir.Type) spirv.ID {
	if s.target.Vulkan {
		if id := s.shaderType(t); id != 0 {
			return id
		}
	}
	info := s.m.Info(t)
	name, _ := strings.CutPrefix(info.Name, "spirv.")
	switch name {
	case "SampledImage":
		return s.sampledImageType(s.m.TargetType("spirv.Image", info.Fields, info.Ints))
	case "CooperativeMatrixKHR":
		if s.isMatrix(t) {
			return s.declareMatrix(t)
		}
	case "JointMatrixINTEL":
		s.fail("%s %s; use %s", s.m.TypeString(t), notInGrammar("SPV_INTEL_joint_matrix"), matrixName)
	case "Image", "SignedImage":
		name = "Image"
		s.imageCapabilities(t)
	}
	op, ok := spirv.OpByName("OpType" + name)
	if !ok || name == info.Name || !isOpaqueType(op) {
		s.failType(t)
	}
	operands := s.targetTypeOperands(t, op)
	s.need(s.out.NeedInst(spirv.AppendInst(nil, op, append([]spirv.Word{1}, operands...)...)))
	return s.dedup.Type(op, operands...)
}

// isOpaqueType tells the types that are target types in LLVM from those that it has a spelling of its own for.
func isOpaqueType(op spirv.Op) bool {
	plain := op <= spirv.OpTypeMatrix || spirv.OpTypeArray <= op && op <= spirv.OpTypeFunction || op == spirv.OpTypeForwardPointer
	return !plain && op.HasResult()
}

// targetTypeOperands fills the grammar's operands with the type parameters, then the integers.
func (s *selector) targetTypeOperands(t ir.Type, op spirv.Op) (operands []spirv.Word) {
	info := s.m.Info(t)
	types, ints := info.Fields, info.Ints
	for _, operand := range op.Arguments() {
		isID := operand.Kind.Category() == spirv.CategoryID
		switch {
		case isID && len(types) > 0:
			operands, types = append(operands, s.typ(types[0])), types[1:]
		case isID && len(ints) > 0 && !strings.HasSuffix(operand.Name(), "Type"):
			operands, ints = append(operands, s.uint(ints[0])), ints[1:]
		case !isID && len(ints) > 0 && (!operand.Kind.IsEnum() || operand.Kind.Has(ints[0])):
			operands, ints = append(operands, ints[0]), ints[1:]
		case operand.Quantifier == spirv.One:
			s.fail("%s lacks a valid %v operand for %v", s.m.TypeString(t), operand.Kind, op)
		}
	}
	if len(types)+len(ints) > 0 {
		s.fail("%s has more parameters than %v takes", s.m.TypeString(t), op)
	}
	return operands
}

func (s *selector) sampledImageType(image ir.Type) spirv.ID {
	return s.dedup.Type(spirv.OpTypeSampledImage, s.typ(image))
}

// An image holds the parameters of an image type.
type image struct {
	dim                          spirv.Dim
	depth, arrayed, multisampled bool
	access                       spirv.AccessQualifier
	storage                      bool // it is read and written without a sampler
	format                       spirv.ImageFormat
}

// imageOf describes t if it is a well-formed image type.
func (s *selector) imageOf(t ir.Type) (im image, ok bool) {
	info := s.m.Info(t)
	if info.Kind != ir.TargetKind || info.Name != "spirv.Image" && info.Name != "spirv.SignedImage" || len(info.Fields) != 1 || len(info.Ints) < 6 {
		return image{}, false
	}
	n := info.Ints
	im = image{dim: spirv.Dim(n[0]), depth: n[1] == 1, arrayed: n[2] == 1, multisampled: n[3] == 1, storage: n[4] == 2, format: spirv.ImageFormat(n[5])}
	if len(n) > 6 {
		im.access = spirv.AccessQualifier(n[6])
	}
	sampled := s.m.Kind(info.Fields[0])
	return im, n[1] <= 2 && n[2] <= 1 && n[3] <= 1 && n[4] <= 2 &&
		(sampled == ir.VoidKind || sampled == ir.FloatKind || sampled == ir.IntKind && info.Fields[0] != ir.I1)
}

func (s *selector) imageCapabilities(t ir.Type) {
	im, ok := s.imageOf(t)
	if !ok {
		s.fail("%s is no valid image type; it takes a sampled type, then dimension, depth, arrayed, multisampled, sampled, format and access", s.m.TypeString(t))
	}
	if s.target.Vulkan {
		return
	}
	s.capability(spirv.CapabilityImageBasic)
	if im.access == spirv.AccessQualifierReadWrite {
		s.capability(spirv.CapabilityImageReadWrite)
	}
}

// isTarget reports whether t is the named target type.
func (s *selector) isTarget(t ir.Type, name string) bool {
	info := s.m.Info(t)
	return info.Kind == ir.TargetKind && info.Name == name
}
