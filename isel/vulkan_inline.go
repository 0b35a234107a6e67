package isel

import (
	"strconv"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/spirv/glsl"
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
	call := &friendlyCall{builtinCall: c, op: spirv.Op(code), result: s.plainType(c.result)}
	if setName != "" {
		return s.inlineGLSL(call, glsl.Inst(code))
	}
	if op := call.op; !isCallable(op) && op != spirv.OpDemoteToHelperInvocation || op.HasResult() == (c.result == ir.Void) {
		s.failCall(c, op.String()+" cannot be written as a call with this result")
	}
	s.need(s.out.NeedOp(call.op))
	s.inlineOperands(call, call.op.Arguments())
	s.checkInline(call)
	start := len(s.code)
	id := s.opOrDo(call.op, c.result, call.operands...)
	s.need(s.out.NeedInst(s.code[start:]))
	return id
}

func (s *selector) inlineGLSL(call *friendlyCall, inst glsl.Inst) spirv.ID {
	code := spirv.Word(inst)
	s.need(s.out.NeedExtInst(spirv.SetGLSL, code))
	if s.inlineOperands(call, spirv.SetGLSL.Operands(code)); !s.fitsGLSL(inst, call.result, call.types) {
		s.failCall(call.builtinCall, "its types are not those of "+spirv.SetGLSL.InstName(code)+" in GLSL.std.450")
	}
	return s.opOrDo(spirv.OpExtInst, call.builtinCall.result, append([]spirv.Word{s.extSet(spirv.SetGLSL), code}, call.operands...)...)
}

// inlineOperands takes all arguments, as they are.
func (s *selector) inlineOperands(call *friendlyCall, layout []spirv.Operand) {
	call.isInline = true
	if s.friendlyOperands(call, layout); call.next < len(call.args) {
		s.failCall(call.builtinCall, "it has more arguments than its instruction takes")
	}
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
