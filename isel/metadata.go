package isel

import (
	"math"
	"slices"

	"github.com/llc-spirv/llcspirv/internal/shader"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// This file reads the metadata of SPIR-V-friendly IR. Each tuple spells an enumerant and its parameters.

const (
	decorationsKind   = "spirv.Decorations"
	executionModeName = "spirv.ExecutionMode"
)

// enumerant encodes the tuple md from element first on, and reports whether any parameter is an id.
func (s *selector) enumerant(kind spirv.OperandKind, md ir.MD, first int) (words []spirv.Word, hasIDs bool) {
	value, ok := s.m.ElemUint(md, first)
	if kind == spirv.KindDecoration {
		value = publishedDecoration(value)
	}
	if !ok || !kind.Has(spirv.Word(value)) {
		s.fail("SPIR-V metadata must start with the number of a %v that the grammar has", kind)
	}
	words = append(words, spirv.Word(value))
	next, count := first+1, len(s.m.Node(md).Elems)
	for _, param := range kind.Parameters(spirv.Word(value)) {
		for more := param.Quantifier == spirv.One || next < count; more; more = param.Quantifier == spirv.Variadic && next < count {
			node := s.m.Elem(md, next)
			n, isNumber := s.m.Uint(node.Value)
			switch next++; {
			case param.Kind == spirv.KindLiteralString && node.Kind == ir.MDString:
				words = s.appendText(words, node.Text)
			case param.Name() == "Target Type":
				if node.Kind != ir.MDValue || !s.isFloats(s.m.Const(node.Value).Type) {
					s.fail("the metadata for %v %s must name its type by a value of half, float or double", kind, kind.Format(words[0]))
				}
				words, hasIDs = append(words, s.typ(s.m.Scalar(s.m.Const(node.Value).Type))), true
			case param.Name() == "Fast-Math Mode" && param.Kind.Category() == spirv.CategoryID && !isDefaultMathMode(spirv.FPFastMathMode(n)):
				s.fail("FPFastMathDefault takes a mask without Fast, in which AllowTransform comes with AllowContract and AllowReassoc")
			case param.Kind.Category() == spirv.CategoryID && isNumber && n <= math.MaxUint32:
				words, hasIDs = append(words, s.uint(uint32(n))), true
			case param.Kind == spirv.KindLiteralFloat && s.m.ConstKind(node.Value) == ir.ConstFloat:
				words = append(words, spirv.Word(s.m.Const(node.Value).Bits))
			case isNumber && param.Kind != spirv.KindLiteralString && (!param.Kind.IsEnum() || param.Kind.Has(spirv.Word(n))):
				words = append(words, spirv.Word(n))
			default:
				s.fail("the metadata for %v %s lacks a valid %v", kind, kind.Format(words[0]), param.Kind)
			}
		}
	}
	return words, hasIDs
}

const draftHostAccess = 6147

// publishedDecoration renumbers those of SPV_INTEL_global_variable_decorations, a draft that DPC++ writes.
func publishedDecoration(number uint64) uint64 {
	published := [...]spirv.Decoration{spirv.DecorationHostAccessINTEL, spirv.DecorationInitModeALTERA, spirv.DecorationImplementInRegisterMapALTERA}
	if i := number - draftHostAccess; i < uint64(len(published)) {
		return uint64(published[i])
	}
	return number
}

// statedDecorations applies a list such as !spirv.Decorations to id. Those that
// the compiler gave id since the annotations were mark words long make way for it.
func (s *selector) statedDecorations(id spirv.ID, on carrier, list ir.MD, mark int) {
	for _, md := range s.m.Node(list).Elems {
		s.statedDecoration(id, on, md, mark)
	}
}

func (s *selector) statedDecoration(id spirv.ID, on carrier, md ir.MD, mark int) {
	words, hasIDs := s.enumerant(spirv.KindDecoration, md, 0)
	if d := spirv.Decoration(words[0]); !s.carries(on, d) {
		s.fail("the decoration %v does not apply to this; remove it from the metadata", d)
	}
	if number, _ := s.m.ElemUint(md, 0); number == draftHostAccess { // the draft has None last, not first
		words[1] = (words[1] + 1) % 4
	}
	s.dropDecoration(id, words, mark)
	op := spirv.OpDecorate
	if hasIDs {
		op = spirv.OpDecorateId
	}
	s.declare(&s.out.Annotations, op, append([]spirv.Word{id}, words...)...)
}

func (s *selector) functionDecorations(id spirv.ID, f *ir.Function, mark int) {
	if s.target.Allows(spirv.SPV_INTEL_function_pointers) && !s.target.Vulkan {
		if _, ok := f.Attributes().Func.Lookup("referenced-indirectly"); ok {
			s.decorate(id, spirv.DecorationReferencedIndirectlyINTEL)
		}
	}
	s.checkStatedLinkage(f.Global, !f.IsDeclaration())
	s.statedDecorations(id, onFunction, f.Metadata.Find(decorationsKind), mark)
}

// annotatedInstruction selects an instruction that has metadata.
func (s *selector) annotatedInstruction(v ir.Value, attached ir.Attachments) {
	start, mark := len(s.code), len(s.out.Annotations)
	controls := s.m.Node(attached.Find("spirv.DecorationCacheControlINTEL")).Elems
	if len(controls) > 0 && s.target.Allows(spirv.SPV_INTEL_cache_controls) && !s.target.Vulkan {
		s.ids[v] = s.cacheControlled(v, controls)
	} else {
		s.ids[v] = s.instruction(v)
	}
	// An alloca has had them as a variable, and what selects to nothing shares the id of another value.
	if s.ids[v] == 0 || len(s.code) == start || s.f.Op(v) == ir.OpAlloca {
		return
	}
	s.tolerance(v, attached.Find("fpmath"))
	on := onValue
	if s.f.TypeOf(v) == ir.Void {
		on = onVoidCall
	}
	for _, md := range s.m.Node(attached.Find(decorationsKind)).Elems {
		s.statedDecoration(s.decorated(s.ids[v], md, s.code[start:]), on, md, mark)
	}
}

// decorated returns the id that takes a decoration: the result, or the one that it is made for among the instructions that compute it.
func (s *selector) decorated(result spirv.ID, decoration ir.MD, code []spirv.Word) spirv.ID {
	number, _ := s.m.ElemUint(decoration, 0)
	d := spirv.Decoration(number)
	ops, kind := instructionsFor(d)
	if ops == nil {
		return result
	}
	for ; len(code) > 0; code = code[code[0]>>16:] {
		if slices.Contains(ops, spirv.Op(code[0])) {
			return code[2]
		}
	}
	s.fail("the decoration %v is for %s only; remove it", d, kind)
	return 0
}

// dropDecoration removes the one that a stated decoration replaces.
func (s *selector) dropDecoration(id spirv.ID, stated []spirv.Word, mark int) {
	switch spirv.Decoration(stated[0]) {
	case spirv.DecorationFuncParamAttr, spirv.DecorationUserSemantic:
	default:
		stated = stated[:1] // the others hold once, whatever their parameters
	}
	all := s.out.Annotations
	if at := findInstruction(all, mark, spirv.OpDecorate, append([]spirv.Word{id}, stated...)); at >= 0 {
		s.out.Annotations = slices.Delete(all, at, at+int(all[at]>>16))
	}
}

// findInstruction returns the place of the first op, at or after from, whose operands start with the given ones, or -1.
func findInstruction(section []spirv.Word, from int, op spirv.Op, start []spirv.Word) int {
	for at := from; at < len(section); at += int(section[at] >> 16) {
		operands := section[at+1 : at+int(section[at]>>16)]
		if spirv.Op(section[at]) == op && len(operands) >= len(start) && slices.Equal(operands[:len(start)], start) {
			return at
		}
	}
	return -1
}

// statedModes groups the tuples of !spirv.ExecutionMode by their function.
func (s *selector) statedModes() map[ir.Value][]ir.MD {
	var modes map[ir.Value][]ir.MD
	for _, md := range s.m.Named(executionModeName) {
		if modes == nil {
			modes = make(map[ir.Value][]ir.MD)
		}
		f := s.m.Elem(md, 0).Value
		modes[f] = append(modes[f], md)
	}
	return modes
}

// startModes begins the execution modes of an entry point with the stated ones, which take precedence.
func (s *selector) startModes(entry spirv.ID, stage shader.Stage, stated []ir.MD) {
	s.firstMode, s.numModes, s.stage = len(s.out.ExecutionModes), 0, stage
	s.hasFloatDefault = slices.ContainsFunc(stated, s.isFloatDefault)
	for _, defaults := range [...]bool{true, false} { // the others may ask for a default for each type that is left
		for _, md := range stated {
			if s.isFloatDefault(md) == defaults {
				words, _ := s.enumerant(spirv.KindExecutionMode, md, 1)
				s.executionMode(entry, spirv.ExecutionMode(words[0]), words[1:]...)
			}
		}
	}
}
