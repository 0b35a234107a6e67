package expand

import (
	"fmt"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// annotatePointer gives a copy of the pointer for each decoration that the annotation's text asks for.
func (x *expander) annotatePointer(c call) ir.Value {
	pointer := c.args[0]
	if x.Kind(c.t) != ir.PointerKind {
		return pointer
	}
	for _, decoration := range x.decorationsFor(c.args[1]) {
		pointer = x.GetElementPtr(ir.I8, pointer, x.Int(ir.I32, 0))
		x.decorate(pointer, decoration)
	}
	return pointer
}

// annotateVariable passes an annotation on to its alloca.
func (x *expander) annotateVariable(c call) ir.Value {
	if len(c.args) > 1 && x.Func.Op(c.args[0]) == ir.OpAlloca {
		for _, decoration := range x.decorationsFor(c.args[1]) {
			x.decorate(c.args[0], decoration)
		}
	}
	return x.drop(c)
}

func (x *expander) decorate(v ir.Value, decoration ir.MD) {
	x.Func.Attach(v, ir.Attachment{Kind: "spirv.Decorations", Node: x.NewTuple(decoration)})
}

// decorationsFor reads the text of an annotation. It means nothing to the program, so it never raises the module's version.
// SYCL writes a cache control as {6442:"level,control"}; any other text is for the user's own tools.
func (x *expander) decorationsFor(address ir.Value) (decorations []ir.MD) {
	text := x.textAt(address)
	number := func(n uint32) ir.MD { return x.NewValueNode(x.FromBits(ir.I32, uint64(n))) }
	switch {
	case x.target.Vulkan || text == "":
	case text[0] != '{':
		if x.target.MinVersion >= spirv.Version1_4 {
			return []ir.MD{x.NewTuple(number(uint32(spirv.DecorationUserSemantic)), x.NewString(text))}
		}
	case x.target.Allows(spirv.SPV_INTEL_cache_controls):
		for item := range strings.SplitAfterSeq(text, "}") {
			var kind, level, control uint32
			_, err := fmt.Sscanf(item, `{%d:"%d,%d"}`, &kind, &level, &control)
			if d := spirv.Decoration(kind); err == nil && (d == spirv.DecorationCacheControlLoadINTEL || d == spirv.DecorationCacheControlStoreINTEL) {
				decorations = append(decorations, x.NewTuple(number(kind), number(level), number(control)))
			}
		}
	}
	return decorations
}

// textAt returns the C string in the variable at address, or "".
func (x *expander) textAt(address ir.Value) string {
	for x.ConstKind(address) == ir.ConstExpr {
		address = x.Operands(address)[0]
	}
	g := x.Global(address)
	if g == nil || x.ConstKind(g.Init) != ir.ConstAggregate || x.Info(g.Content).Elem != ir.I8 {
		return ""
	}
	text, _, _ := strings.Cut(x.Bytes(g.Init), "\x00")
	return text
}
