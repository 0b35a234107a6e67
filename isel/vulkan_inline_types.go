package isel

import (
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// inlineType declares target("spirv.Type", operands..., opcode, size, alignment).
func (s *selector) inlineType(t ir.Type) spirv.ID {
	info := s.m.Info(t)
	if len(info.Ints) != 3 || info.Ints[0] > 0xffff || !strings.HasPrefix(spirv.Op(info.Ints[0]).String(), "OpType") {
		s.fail("%s must end in the opcode of a type, a size and an alignment", s.m.TypeString(t))
	}
	op := spirv.Op(info.Ints[0])
	if !s.isValidInlineType(op, info.Fields) {
		s.fail("the operands of %s are not those that Vulkan allows for %v", s.m.TypeString(t), op)
	}
	operands := []spirv.Word{1} // in the place of the result
	for _, field := range info.Fields {
		switch operand := s.m.Info(field); {
		case s.isTarget(field, "spirv.Literal") && len(operand.Ints) == 1:
			operands = append(operands, operand.Ints[0])
		case s.isTarget(field, "spirv.IntegralConstant") && len(operand.Fields) == 1 && s.m.Kind(operand.Fields[0]) == ir.IntKind:
			operands = append(operands, s.number(operand.Fields[0], s.inlineNumber(field)))
		default:
			operands = append(operands, s.typ(field))
		}
	}
	s.need(s.out.NeedInst(spirv.AppendInst(nil, op, operands...)))
	return s.dedup.Type(op, operands[1:]...)
}

// inlineNumber returns the value of a spirv.Literal or a spirv.IntegralConstant.
func (s *selector) inlineNumber(t ir.Type) (n uint64) {
	for i, word := range s.m.Info(t).Ints {
		n |= uint64(word) << (32 * i)
	}
	return n
}

// inlineOp returns the opcode of an inline type, or OpNop for any other type.
func (s *selector) inlineOp(t ir.Type) spirv.Op {
	if s.isTarget(t, "spirv.Type") && len(s.m.Info(t).Ints) > 0 {
		return spirv.Op(s.m.Info(t).Ints[0])
	}
	return spirv.OpNop
}

// signlessType is like [selector.plainType], but also turns inline signed integers, and vectors of them, into LLVM's.
func (s *selector) signlessType(t ir.Type) ir.Type {
	switch plain, operands := s.plainType(t), s.m.Info(t).Fields; s.inlineOp(plain) {
	case spirv.OpTypeInt:
		return s.m.IntType(int(s.inlineNumber(operands[0])))
	case spirv.OpTypeVector:
		return s.m.VectorType(int(s.inlineNumber(operands[1])), s.signlessType(operands[0]))
	default:
		return plain
	}
}

// plainType returns the type of LLVM's that is the same SPIR-V type as an inline one, so that its rules apply, or else t.
func (s *selector) plainType(t ir.Type) ir.Type {
	if !s.isTarget(t, "spirv.Type") {
		return t
	}
	id, info := s.typ(t), s.m.Info(t)
	plain := t
	switch spirv.Op(info.Ints[0]) {
	case spirv.OpTypeVector:
		if elem := s.plainType(info.Fields[0]); s.m.Kind(elem) != ir.TargetKind {
			plain = s.m.VectorType(int(s.inlineNumber(info.Fields[1])), elem)
		}
	case spirv.OpTypeArray:
		plain = s.m.ArrayType(s.inlineNumber(info.Fields[1]), s.plainType(info.Fields[0]))
	case spirv.OpTypeInt:
		plain = s.m.IntType(int(s.inlineNumber(info.Fields[0])))
	case spirv.OpTypeBool:
		plain = ir.I1
	case spirv.OpTypeFloat:
		plain = [...]ir.Type{ir.Half, ir.Float, ir.Double}[s.inlineNumber(info.Fields[0])/32]
	}
	if s.typ(plain) != id {
		return t
	}
	return plain
}

// isValidInlineType checks the operands of an inline type, which must be one for data.
func (s *selector) isValidInlineType(op spirv.Op, operands []ir.Type) bool {
	number := func(i int, name string, allowed ...uint64) bool {
		return s.isTarget(operands[i], name) && (allowed == nil && s.inlineNumber(operands[i]) != 0 || slices.Contains(allowed, s.inlineNumber(operands[i])))
	}
	switch n := len(operands); op {
	case spirv.OpTypeBool:
		return n == 0
	case spirv.OpTypeInt:
		return n == 2 && number(0, "spirv.Literal", 8, 16, 32, 64) && number(1, "spirv.Literal", 0, 1)
	case spirv.OpTypeFloat:
		return n == 1 && number(0, "spirv.Literal", 16, 32, 64)
	case spirv.OpTypeVector:
		return n == 2 && number(1, "spirv.Literal", 2, 3, 4) && (s.inlineOp(operands[0]) == spirv.OpTypeInt || s.m.Lanes(s.plainType(operands[0])) == 0 && s.fits('A', s.plainType(operands[0]), s.plainType(operands[0])))
	case spirv.OpTypeMatrix:
		return n == 2 && number(1, "spirv.Literal", 2, 3, 4) && s.m.Lanes(s.plainType(operands[0])) > 0 && s.isFloats(s.plainType(operands[0]))
	case spirv.OpTypeArray:
		return n == 2 && s.isData(operands[0]) && number(1, "spirv.IntegralConstant")
	case spirv.OpTypeStruct:
		return !slices.ContainsFunc(operands, func(t ir.Type) bool { return !s.isData(t) })
	}
	s.fail("an inline type must be a scalar, vector, matrix, array or struct, not %v; for a resource, use spirv.Image, spirv.Sampler or spirv.VulkanBuffer", op)
	return false
}

// isData reports whether t can be a member of an inline array or struct.
func (s *selector) isData(t ir.Type) bool {
	if s.m.Kind(t) == ir.TargetKind {
		return s.isTarget(t, "spirv.Type")
	}
	return s.m.Info(t).Traits&ir.Unsized == 0 && !s.holdsAddress(t)
}
