package isel

import (
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// merge declares the construct that the current block heads, if any. It must come right before the terminator.
func (s *selector) merge() {
	switch c := s.f.Construct(s.block); {
	case c.Continue != 0:
		s.loopMerge(c)
	case c.Merge != 0:
		control := spirv.SelectionControlNone
		switch c.Hint {
		case ir.Flatten:
			control = spirv.SelectionControlFlatten
		case ir.DontFlatten:
			control = spirv.SelectionControlDontFlatten
		}
		s.do(spirv.OpSelectionMerge, s.label(c.Merge), enum(s, control))
	}
}

func (s *selector) loopMerge(c ir.Construct) {
	control, parameters := spirv.LoopControlNone, []spirv.Word(nil)
	switch {
	case c.Hint == ir.Unroll:
		control = spirv.LoopControlUnroll
	case c.Hint == ir.DontUnroll:
		control = spirv.LoopControlDontUnroll
	case c.Hint == ir.UnrollBy && s.target.MinVersion >= spirv.Version1_4: // a hint is not worth a later version
		control, parameters = spirv.LoopControlPartialCount, []spirv.Word{c.Count}
	}
	s.do(spirv.OpLoopMerge, append([]spirv.Word{s.label(c.Merge), s.label(c.Continue), enum(s, control)}, parameters...)...)
}
