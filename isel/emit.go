package isel

import (
	"strings"
	"unicode/utf8"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/spirv/opencl"
)

// need fails with the target's refusal, if there is one.
func (s *selector) need(refusal error) {
	if refusal != nil {
		s.fail("%v", refusal)
	}
}

func (s *selector) capability(c spirv.Capability) { s.need(s.out.NeedCapability(c)) }

// extension declares e, which the named feature needs though the grammar does not say so.
func (s *selector) extension(feature string, e spirv.Extension) {
	if refusal := s.out.NeedExtension(e); refusal != nil {
		s.fail("%s %v", feature, refusal)
	}
}

// enum records what e requires and returns it as an operand.
func enum[E spirv.Enum](s *selector, e E) spirv.Word {
	s.need(spirv.Need(&s.out.Requirements, e))
	return spirv.Word(e)
}

// op appends an instruction with a result to the function and returns the result.
// The caller has passed any enumerant operand through [enum].
func (s *selector) op(op spirv.Op, typ spirv.ID, operands ...spirv.Word) spirv.ID {
	s.need(s.out.NeedOp(op))
	id := s.out.NewID()
	code := append(s.code, spirv.Header(op, 3+len(operands)), typ, id)
	for _, operand := range operands { //nolint:staticcheck // faster than a copy for so few
		code = append(code, operand)
	}
	s.code = code
	return id
}

// do is like [selector.op] for an instruction with no result.
func (s *selector) do(op spirv.Op, operands ...spirv.Word) {
	s.need(s.out.NeedOp(op))
	code := append(s.code, spirv.Header(op, 1+len(operands)))
	for _, operand := range operands { //nolint:staticcheck // as in op
		code = append(code, operand)
	}
	s.code = code
}

// opOrDo appends an instruction whose result, if it has one, is a t. It returns the result or zero.
func (s *selector) opOrDo(op spirv.Op, t ir.Type, operands ...spirv.Word) spirv.ID {
	if !op.HasResult() {
		s.do(op, operands...)
		return 0
	}
	return s.op(op, s.typ(t), operands...)
}

// extInst appends an instruction of an extended set.
func (s *selector) extInst(set spirv.ExtInstSet, inst spirv.Word, typ spirv.ID, operands ...spirv.Word) spirv.ID {
	s.limit(len(operands), spirv.MaxExtInstArguments, "arguments")
	if set == opencl.Set && inst == spirv.Word(opencl.Fma) && s.target.Prefers(spirv.SPV_KHR_fma) {
		return s.op(spirv.OpFmaKHR, typ, operands...)
	}
	return s.op(spirv.OpExtInst, typ, append(append(make([]spirv.Word, 0, 8), s.extSet(set), inst), operands...)...)
}

// std appends an instruction of OpenCL.std.
func (s *selector) std(inst opencl.Inst, typ spirv.ID, operands ...spirv.Word) spirv.ID {
	return s.extInst(opencl.Set, spirv.Word(inst), typ, operands...)
}

func (s *selector) extSet(set spirv.ExtInstSet) spirv.ID {
	if s.extSets[set] == 0 {
		s.extSets[set] = s.out.NewID()
		s.declare(&s.out.ExtInstImports, spirv.OpExtInstImport, spirv.AppendString([]spirv.Word{s.extSets[set]}, set.String())...)
	}
	return s.extSets[set]
}

// declare appends an instruction to a section of the module, and records all that it requires.
func (s *selector) declare(section *[]spirv.Word, op spirv.Op, operands ...spirv.Word) {
	s.limit(1+len(operands), spirv.MaxInstWords, "words in one instruction")
	start := len(*section)
	*section = spirv.AppendInst(*section, op, operands...)
	s.need(s.out.NeedInst((*section)[start:]))
}

// decorate takes no enumerant operand that has requirements of its own, unless it has passed through [enum].
func (s *selector) decorate(id spirv.ID, decoration spirv.Decoration, operands ...spirv.Word) {
	s.limit(3+len(operands), spirv.MaxInstWords, "words in one instruction")
	words := append(s.out.Annotations, spirv.Header(spirv.OpDecorate, 3+len(operands)), id, enum(s, decoration))
	s.out.Annotations = append(words, operands...)
}

// name gives id a name for those who read the module. A name that SPIR-V cannot hold is left out.
func (s *selector) name(id spirv.ID, name string) {
	if name != "" && !s.Strip && isLiteral(name) {
		words := append(s.out.Names, spirv.Header(spirv.OpName, 2+spirv.StringWords(name)), id)
		s.out.Names = spirv.AppendString(words, name)
	}
}

// appendText appends a string that the module's meaning depends on.
func (s *selector) appendText(dst []spirv.Word, text string) []spirv.Word {
	if !isLiteral(text) {
		s.fail("%.80q cannot be a SPIR-V string, which is UTF-8 of at most %d bytes, none of them zero; rename it", text, spirv.MaxStringChars)
	}
	return spirv.AppendString(dst, text)
}

func isLiteral(text string) bool {
	if len(text) > spirv.MaxStringChars {
		return false
	}
	for i := range len(text) { // most names are too short to pay for two calls
		if text[i]-1 >= utf8.RuneSelf-1 {
			return strings.IndexByte(text, 0) < 0 && utf8.ValidString(text)
		}
	}
	return true
}

// limit enforces one of SPIR-V's universal limits.
func (s *selector) limit(n, most int, what string) {
	if n > most {
		s.fail("there are %d %s, but SPIR-V allows %d; split this into smaller parts", n, what, most)
	}
}
