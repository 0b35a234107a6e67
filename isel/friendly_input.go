package isel

import (
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// friendlyInput reads a built-in variable: whole, or one dimension of it.
func friendlyInput(name string) []builtin {
	which, ok := spirv.EnumByName(spirv.KindBuiltIn, name)
	if !ok {
		return nil
	}
	for _, row := range workItemBuiltins {
		if row.code == which && row.shape == "Ln" {
			return []builtin{row, {shape: "G", lower: lowerWholeInput, code: which}}
		}
	}
	return []builtin{{shape: "G", lower: lowerWholeInput, code: which}, {shape: "nn", lower: lowerMaskWord, code: which}}
}

// inputType returns the type that OpenCL gives a built-in variable, or zero if it leaves that open.
func (s *selector) inputType(which spirv.Word) ir.Type {
	for _, table := range [...][]builtin{workItemBuiltins[:], subgroupMaskBuiltins[:]} {
		for _, row := range table {
			switch {
			case row.code != which:
			case row.shape == "Ln":
				return s.m.VectorType(3, s.sizeType())
			case row.shape == "z":
				return s.sizeType()
			case row.shape == "B":
				return s.m.VectorType(4, ir.I32)
			default:
				return ir.I32
			}
		}
	}
	return 0
}

func lowerWholeInput(s *selector, c builtinCall) spirv.ID {
	t := s.inputType(c.code)
	if t == 0 {
		t = c.result
	}
	if s.m.Lanes(t) != s.m.Lanes(c.result) {
		s.failCall(c, "OpenCL gives this built-in the type "+s.m.TypeString(t))
	}
	return s.resize(s.readBuiltIn(spirv.BuiltIn(c.code), t), t, c.result)
}

func lowerMaskWord(s *selector, c builtinCall) spirv.ID {
	return s.inputComponent(c, s.value(c.args[0]))
}

func (s *selector) inputComponent(c builtinCall, index spirv.ID) spirv.ID {
	t := s.inputType(c.code)
	if s.m.Lanes(t) == 0 {
		s.failCall(c, "this built-in has no components")
	}
	component := s.op(spirv.OpVectorExtractDynamic, s.typ(s.m.Scalar(t)), s.readBuiltIn(spirv.BuiltIn(c.code), t), index)
	return s.resize(component, s.m.Scalar(t), c.result)
}

// friendlyComponent reads one dimension of a built-in variable, for a name such as __spirv_GlobalInvocationId_x.
func friendlyComponent(name string, dimension byte) []builtin {
	which, ok := spirv.EnumByName(spirv.KindBuiltIn, name)
	if !ok {
		return nil
	}
	return []builtin{{shape: "Z", code: which, lower: func(s *selector, c builtinCall) spirv.ID {
		return s.inputComponent(c, s.uint(uint32(dimension)))
	}}}
}
