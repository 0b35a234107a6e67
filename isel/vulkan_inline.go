package isel

import (
	"strconv"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/spirv/glsl"
)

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
	call := &friendlyCall{builtinCall: c, op: spirv.Op(code), result: s.signlessType(c.result)}
	if setName != "" {
		return s.convertSign(s.inlineGLSL(call, glsl.Inst(code)), call.result, c.result)
	}
	if op := call.op; !isCallable(op) && op != spirv.OpDemoteToHelperInvocation || op.HasResult() == (c.result == ir.Void) {
		s.failCall(c, op.String()+" cannot be written as a call with this result")
	}
	s.need(s.out.NeedOp(call.op))
	s.inlineOperands(call, call.op.Arguments())
	s.checkInline(call)
	start := len(s.code)
	if call.op == spirv.OpBitcast && call.result == call.types[0] { // SPIR-V wants two types
		call.op = spirv.OpCopyObject
	}
	id := s.opOrDo(call.op, call.result, call.operands...)
	s.need(s.out.NeedInst(s.code[start:]))
	return s.convertSign(id, call.result, c.result)
}

// inlineOperand returns an argument and its type. Instructions work on integers without a sign, which all of them accept.
func (s *selector) inlineOperand(arg ir.Value) (spirv.ID, ir.Type) {
	t := s.signlessType(s.f.TypeOf(arg))
	return s.convertSign(s.value(arg), s.f.TypeOf(arg), t), t
}

func (s *selector) convertSign(id spirv.ID, from, to ir.Type) spirv.ID {
	if from == to || s.typ(from) == s.typ(to) {
		return id
	}
	return s.op(spirv.OpBitcast, s.typ(to), id)
}

func (s *selector) inlineGLSL(call *friendlyCall, inst glsl.Inst) spirv.ID {
	code := spirv.Word(inst)
	s.need(s.out.NeedExtInst(spirv.SetGLSL, code))
	if s.inlineOperands(call, spirv.SetGLSL.Operands(code)); !s.fitsGLSL(inst, call.result, call.types) {
		s.failCall(call.builtinCall, "its types are not those of "+spirv.SetGLSL.InstName(code)+" in GLSL.std.450")
	}
	return s.opOrDo(spirv.OpExtInst, call.result, append([]spirv.Word{s.extSet(spirv.SetGLSL), code}, call.operands...)...)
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
