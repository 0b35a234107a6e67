package isel

import (
	"strconv"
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
	operands := []spirv.Word{1} // in the place of the result
	for _, field := range info.Fields {
		switch operand := s.m.Info(field); {
		case s.isTarget(field, "spirv.Literal") && len(operand.Ints) == 1:
			operands = append(operands, operand.Ints[0])
		case s.isTarget(field, "spirv.IntegralConstant") && len(operand.Fields) == 1 && s.m.Kind(operand.Fields[0]) == ir.IntKind:
			var bits uint64
			for i, word := range operand.Ints {
				bits |= uint64(word) << (32 * i)
			}
			operands = append(operands, s.number(operand.Fields[0], bits))
		default:
			operands = append(operands, s.typ(field))
		}
	}
	op := spirv.Op(info.Ints[0])
	s.need(s.out.NeedInst(spirv.AppendInst(nil, op, operands...)))
	return s.dedup.Type(op, operands[1:]...)
}

// lowerInlineInstruction selects a call of a function with the attribute "spv.ext_instruction"="opcode,set".
// Where the grammar has a literal or an enumerant, the argument must be a constant.
func lowerInlineInstruction(s *selector, c builtinCall) spirv.ID {
	attrs := &s.f.Callee(c.inst).Attributes().Func
	s.inlineRequirements(c, attrs)
	text, _ := attrs.Lookup("spv.ext_instruction")
	number, setName, _ := strings.Cut(text, ",")
	code, err := strconv.ParseUint(number, 10, 16)
	set, known := spirv.ExtInstSetByName(setName)
	if err != nil || setName != "" && (!known || set != spirv.SetGLSL) {
		s.failCall(c, `"spv.ext_instruction" must be an opcode, or a number and GLSL.std.450, with a comma between`)
	}
	op, head := spirv.Op(code), []spirv.Word(nil)
	layout := op.Arguments()
	if setName != "" {
		s.need(s.out.NeedExtInst(set, spirv.Word(code)))
		if op, head, layout = spirv.OpExtInst, []spirv.Word{s.extSet(set), spirv.Word(code)}, set.Operands(spirv.Word(code)); len(layout) != len(c.args) {
			s.failCall(c, "it has the wrong number of arguments for "+set.InstName(spirv.Word(code)))
		}
	}
	if op.HasType() != op.HasResult() || op.HasResult() == (c.result == ir.Void) || op.Class() == spirv.ClassControlFlow && op != spirv.OpDemoteToHelperInvocation {
		s.failCall(c, op.String()+" cannot be written as a call with this result")
	}
	start := len(s.code)
	id := s.opOrDo(op, c.result, s.inlineOperands(c, head, layout)...)
	s.need(s.out.NeedInst(s.code[start:]))
	return id
}

func (s *selector) inlineOperands(c builtinCall, operands []spirv.Word, layout []spirv.Operand) []spirv.Word {
	for _, arg := range c.args {
		if len(layout) == 0 {
			s.failCall(c, "it has more arguments than its instruction takes")
		}
		kind := layout[0].Kind
		if layout[0].Quantifier != spirv.Variadic {
			layout = layout[1:]
		}
		if kind.Category() == spirv.CategoryID {
			operands = append(operands, s.value(arg))
			continue
		}
		n, ok := s.m.Uint(arg)
		if !ok {
			s.failCall(c, "its "+kind.String()+" operand must be an integer constant")
		}
		if operands = append(operands, spirv.Word(n)); kind.IsEnum() {
			layout = append(parametersOf(kind, spirv.Word(n)), layout...)
		}
	}
	return operands
}

// parametersOf returns the operands that follow an enumerant or a mask.
func parametersOf(kind spirv.OperandKind, value spirv.Word) (parameters []spirv.Operand) {
	if kind.Category() == spirv.CategoryValueEnum {
		return append(parameters, kind.Parameters(value)...)
	}
	for ; value != 0; value &= value - 1 {
		parameters = append(parameters, kind.Parameters(value&-value)...)
	}
	return parameters
}

// inlineRequirements declares the capabilities and extensions that the attributes list.
func (s *selector) inlineRequirements(c builtinCall, attrs *ir.AttrSet) {
	for _, attr := range attrs.Strings {
		for item := range strings.SplitSeq(attr.Value, ",") {
			switch attr.Key {
			case "spv.ext_capability":
				n, err := strconv.ParseUint(item, 10, 32)
				if err != nil {
					s.failCall(c, `"spv.ext_capability" must list numbers`)
				}
				s.capability(spirv.Capability(n))
			case "spv.ext_extension":
				e, ok := spirv.ExtensionByName(item)
				if !ok {
					s.failCall(c, "it names the unknown extension "+strconv.Quote(item))
				}
				s.extension("an inline instruction", e)
			}
		}
	}
}
