package structure

import (
	"math"

	"github.com/llc-spirv/llcspirv/ir"
)

// selectionHint returns a construct with the [branch] or [flatten] attribute that HLSL left on a terminator.
func selectionHint(f *ir.Function, terminator ir.Value) ir.Construct {
	switch hint, _ := f.Module.ElemUint(f.Attachments(terminator).Find("hlsl.controlflow.hint"), 1); hint {
	case 1:
		return ir.Construct{Hint: ir.DontFlatten}
	case 2:
		return ir.Construct{Hint: ir.Flatten}
	}
	return ir.Construct{}
}

// loopHint returns a construct with the unroll hint of a loop, which LLVM keeps on its back edges.
func loopHint(g *graph, header ir.Block) ir.Construct {
	for e := range g.into(header) {
		if c := unrollHint(g.f, g.f.Terminator(e.from)); c.Hint != ir.NoHint && g.isBack(e) {
			return c
		}
	}
	return ir.Construct{}
}

func unrollHint(f *ir.Function, terminator ir.Value) ir.Construct {
	m := f.Module
	for _, property := range m.Node(f.Attachments(terminator).Find("llvm.loop")).Elems {
		switch m.Elem(property, 0).Text {
		case "llvm.loop.unroll.disable":
			return ir.Construct{Hint: ir.DontUnroll}
		case "llvm.loop.unroll.enable", "llvm.loop.unroll.full":
			return ir.Construct{Hint: ir.Unroll}
		case "llvm.loop.unroll.count":
			switch count, _ := m.ElemUint(property, 1); {
			case count == 1:
				return ir.Construct{Hint: ir.DontUnroll}
			case count > 1:
				return ir.Construct{Hint: ir.UnrollBy, Count: uint32(min(count, math.MaxUint32))}
			}
		}
	}
	return ir.Construct{}
}
