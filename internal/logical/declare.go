package logical

import (
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

const decorationsKind = "spirv.Decorations"

// declareVariables settles the shape of each variable in use, and replaces the module's globals by them.
func (l *legalizer) declareVariables() {
	l.assignBindings()
	l.m.Variables = nil
	for _, v := range l.variables {
		if l.site = v.firstUser; !v.used {
			continue
		}
		if v.punned {
			l.pun(v)
		}
		l.declare(v)
		for _, view := range v.views {
			if view != v {
				l.declare(view)
			}
		}
	}
}

func (l *legalizer) declare(v *variable) {
	if v.isOpaque() {
		v.content = v.resource.handle
	} else {
		v.content = v.shape.typ
	}
	if v.space != target.Function {
		l.declareGlobal(v)
	}
}

func (l *legalizer) declareGlobal(v *variable) {
	m, content := l.m, v.content
	if v.isBlock() {
		content = l.layOut(v.shape, BlockType)
	}
	if v.isArrayed() {
		v.content, content = m.ArrayType(v.resource.count, v.content), m.ArrayType(v.resource.count, content)
	}
	g := m.NewVariable(strings.TrimPrefix(v.name, "@"), v.space, content)
	g.Linkage, v.pointer = ir.Internal, g.Value
	var decorations []ir.MD
	if old := v.global; old != nil {
		g.Pos, g.Metadata = old.Pos, slices.DeleteFunc(slices.Clone(old.Metadata), func(a ir.Attachment) bool { return a.Kind == decorationsKind })
		decorations = slices.Clone(m.Node(old.Metadata.Find(decorationsKind)).Elems)
		if old.Init != 0 && !m.IsUndefined(old.Init) && !v.isBlock() && v.space != target.Input {
			g.Init = l.reshaped(old.Init, v.shape)
		}
	}
	if g.Init == 0 {
		g.Init = m.Undef(content)
	}
	decorate := func(d spirv.Decoration, operands ...uint32) {
		if v.global != nil && l.decoration(v.global, d) != 0 {
			return
		}
		elems := []ir.MD{m.NewValueNode(l.i32(int64(d)))}
		for _, operand := range operands {
			elems = append(elems, m.NewValueNode(l.i32(int64(operand))))
		}
		decorations = append(decorations, m.NewTuple(elems...))
	}
	if r := v.resource; r != nil {
		decorate(spirv.DecorationDescriptorSet, r.set)
		decorate(spirv.DecorationBinding, r.binding)
	}
	if v.aliased && !v.readOnly {
		decorate(spirv.DecorationAliased)
	}
	switch writable := !v.readOnly && (v.space == target.StorageBuffer || v.isOpaque()); {
	case v.space == target.StorageBuffer && v.readOnly:
		decorate(spirv.DecorationNonWritable)
	case writable && l.synchronizes:
		decorate(spirv.DecorationCoherent)
	}
	if decorations != nil {
		g.Metadata = append(g.Metadata, ir.Attachment{Kind: decorationsKind, Node: m.NewTuple(decorations...)})
	}
}

// decoration returns the node that gives g the decoration d, or null.
func (l *legalizer) decoration(g *ir.Global, d spirv.Decoration) ir.MD {
	for _, md := range l.m.Node(g.Metadata.Find(decorationsKind)).Elems {
		if kind, ok := l.m.ElemUint(md, 0); ok && kind == uint64(d) {
			return md
		}
	}
	return 0
}

// reshaped returns the constant of shape s that has the bytes of c.
func (l *legalizer) reshaped(c ir.Value, s *shape) ir.Value {
	switch t := l.m.Const(c).Type; {
	case s.natural && s.typ == t:
		return c
	case l.m.IsZero(c):
		return l.m.Zero(s.typ)
	}
	if s.size > maxInitializer {
		l.fail("the initializer takes %d bytes, more than a shader's constants can hold; put the data in a buffer", s.size)
	}
	bytes := make([]byte, max(s.size, int64(l.m.SizeOf(l.m.Const(c).Type))))
	l.writeConstant(bytes, 0, c)
	return l.readConstant(bytes, s)
}

const maxInitializer = 1 << 26

// writeConstant puts c into bytes, which are zero so far, at an offset that counts bits.
func (l *legalizer) writeConstant(bytes []byte, at uint64, c ir.Value) {
	m := l.m
	switch t := m.Const(c).Type; m.ConstKind(c) {
	case ir.ConstInt, ir.ConstFloat:
		value := m.BigBits(c)
		for i := range uint64(value.BitLen()) {
			bytes[(at+i)/8] |= byte(value.Bit(int(i))) << ((at + i) % 8)
		}
	case ir.ConstAggregate:
		for i, member := range m.Operands(c) {
			offset := 8 * m.MemberOffset(t, uint64(i))
			if m.Kind(t) == ir.VectorKind {
				offset = uint64(i) * m.BitsOf(m.Scalar(t))
			}
			l.writeConstant(bytes, at+offset, member)
		}
	case ir.ConstExpr, ir.ConstGlobal:
		l.fail("an initializer holds an address as an integer, and Vulkan's pointers have no such value; store an index instead")
	}
}

func (l *legalizer) readConstant(bytes []byte, s *shape) ir.Value {
	var parts []ir.Value
	for i := range s.length {
		parts = append(parts, l.readConstant(bytes[i*s.stride:], s.elem))
	}
	for _, member := range s.members {
		parts = append(parts, l.readConstant(bytes[member.offset:], member.shape))
	}
	if parts != nil {
		return l.m.Aggregate(s.typ, parts...)
	}
	var bits uint64
	for i, b := range bytes[:s.size] {
		bits |= uint64(b) << (8 * i)
	}
	return l.m.FromBits(s.typ, bits)
}
