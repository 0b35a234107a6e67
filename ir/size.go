package ir

import "math/bits"

// Layout returns the module's data layout.
func (m *Module) Layout() *DataLayout { return &m.layout }

// SetLayout changes the data layout, and with it the size of every type.
func (m *Module) SetLayout(layout DataLayout) {
	m.layout = layout
	for t := range Type(m.NumTypes()) {
		m.measure(m.Info(t))
	}
}

// SizeOf returns the bytes that t takes in an array.
func (m *Module) SizeOf(t Type) uint64 { return m.Info(t).Size }

// BitsOf returns the width of a scalar or vector type, which a bitcast must keep.
func (m *Module) BitsOf(t Type) uint64 {
	info := m.Info(t)
	if info.Kind == VectorKind {
		return info.Len * uint64(m.Info(info.Elem).Bits)
	}
	return uint64(info.Bits)
}

// IndexType returns the integer type in which getelementptr computes offsets for a pointer, or a vector of pointers.
func (m *Module) IndexType(pointer Type) Type {
	return m.IntType(int(m.layout.Pointer(m.Info(m.Scalar(pointer)).Space).IndexBits))
}

// MemberOffset returns the byte offset of field or element i of t, as getelementptr computes it.
func (m *Module) MemberOffset(t Type, i uint64) uint64 {
	info := m.Info(t)
	if info.Kind == StructKind {
		return info.Offsets[i]
	}
	return i * m.SizeOf(info.Elem)
}

// PreferredAlign returns the alignment in bytes of an alloca of t that states none.
func (m *Module) PreferredAlign(t Type) uint64 {
	l, info := &m.layout, m.Info(t)
	list := l.floats
	switch info.Kind {
	case ArrayKind, TargetKind:
		return m.PreferredAlign(info.Elem)
	case StructKind:
		return max(info.Align, l.aggregatePreferred)
	case PointerKind:
		return l.Pointer(info.Space).preferred
	case IntKind:
		i, _ := findWidth(l.ints, uint64(info.Bits))
		return l.ints[min(i, len(l.ints)-1)].preferred
	case VectorKind:
		list = l.vectors
	}
	if i, found := findWidth(list, m.BitsOf(t)); found {
		return list[i].preferred
	}
	return info.Align
}

// measure derives a type's traits, size and alignment from those of its parts.
func (m *Module) measure(t *TypeInfo) {
	l := &m.layout
	t.Depth, t.Leaves, t.Align, t.StoreSize = 1, 1, 1, 0
	switch t.Kind {
	case IntKind:
		i, _ := findWidth(l.ints, uint64(t.Bits))
		t.StoreSize, t.Align = bytesFor(uint64(t.Bits)), l.ints[min(i, len(l.ints)-1)].align
	case FloatKind:
		t.StoreSize, t.Align = bytesFor(uint64(t.Bits)), alignOfWidth(l.floats, uint64(t.Bits))
	case PointerKind:
		p := l.Pointer(t.Space)
		t.Bits, t.StoreSize, t.Align = p.Bits, bytesFor(uint64(p.Bits)), p.Align
		t.Traits |= HoldsPointer
	case VectorKind, ArrayKind:
		elem := m.Info(t.Elem)
		t.Traits, t.Depth, t.Leaves = elem.Traits, elem.Depth+1, saturatedProduct(max(t.Len, 1), elem.Leaves)
		t.StoreSize, t.Align = saturatedProduct(t.Len, elem.Size), elem.Align
		if t.Kind == VectorKind {
			width := saturatedProduct(t.Len, uint64(elem.Bits))
			t.StoreSize, t.Align = bytesFor(width), alignOfWidth(l.vectors, width)
			if _, listed := findWidth(l.vectors, width); l.elementAligned && !listed {
				t.Align = elem.Align
			}
		}
	case StructKind:
		m.measureStruct(t)
	case TargetKind:
		layout := m.Info(t.Elem)
		t.StoreSize, t.Align = layout.StoreSize, layout.Align
		t.Traits |= HoldsTarget | layout.Traits&Unsized
	case FuncKind:
		result := m.Info(t.Elem)
		t.Traits, t.Depth, t.Leaves = Unsized, result.Depth+1, result.Leaves
	default:
		t.Traits = Unsized
	}
	for _, field := range t.Fields {
		t.Depth = max(t.Depth, m.Info(field).Depth+1)
	}
	t.Size = min(alignUp(t.StoreSize, t.Align), MaxSize)
}

func (m *Module) measureStruct(t *TypeInfo) {
	if t.Opaque {
		t.Traits = Unsized
	}
	t.Offsets = make([]uint64, len(t.Fields))
	var end, leaves uint64
	for i, id := range t.Fields {
		field := m.Info(id)
		if !t.Packed {
			end, t.Align = alignUp(end, field.Align), max(t.Align, field.Align)
		}
		t.Offsets[i] = end
		end, leaves = min(end+field.Size, MaxSize), min(leaves+field.Leaves, MaxSize)
		t.Traits |= field.Traits
	}
	t.StoreSize, t.Leaves = alignUp(end, t.Align), max(leaves, 1)
	if !t.Packed {
		t.Align = max(t.Align, m.layout.aggregateAlign)
	}
}

// alignOfWidth falls back on the natural alignment: the size, rounded up to a power of two.
func alignOfWidth(list []widthAlign, width uint64) uint64 {
	if i, found := findWidth(list, width); found {
		return list[i].align
	}
	return 1 << bits.Len64(max(bytesFor(width), 1)-1)
}

func bytesFor(bits uint64) uint64 { return (bits + 7) / 8 }

func alignUp(n, align uint64) uint64 { return (n + align - 1) &^ (align - 1) }

func saturatedProduct(a, b uint64) uint64 {
	if hi, lo := bits.Mul64(a, b); hi == 0 && lo < MaxSize {
		return lo
	}
	return MaxSize
}
