package ir

// gepType returns the result type of a getelementptr with these operands:
// that of the base, as a vector if any operand is one.
func (b *Builder) gepType(args []Value) Type {
	m, t := b.Module, b.TypeOf(args[0])
	for _, index := range args[1:] {
		if shape := b.TypeOf(index); m.Kind(shape) == VectorKind {
			return m.Like(shape, m.Scalar(t))
		}
	}
	return t
}

// GEPTarget returns the type that a getelementptr over elem with these indices
// points to, or zero if they do not fit elem.
func (m *Module) GEPTarget(elem Type, indices []Value) Type {
	for _, index := range indices[min(len(indices), 1):] {
		info := m.Info(elem)
		if info.Kind != StructKind {
			elem = info.Member(0)
		} else if field, ok := m.fieldIndex(index); ok {
			elem = info.Member(field)
		} else {
			return 0
		}
	}
	return elem
}

// fieldIndex returns the value of an index into a struct: an integer constant or a splat of one.
func (m *Module) fieldIndex(index Value) (field uint64, ok bool) {
	switch m.ConstKind(index) {
	case ConstNull:
		return 0, true
	case ConstAggregate:
		index = m.Operands(index)[0]
	}
	return m.Uint(index)
}

// GEPOffset splits the byte offset of a getelementptr over elem into a constant,
// which it returns, and terms of index times stride, which it passes to term.
// The constant wraps at 64 bits; the caller truncates it to the [Module.IndexType].
func (m *Module) GEPOffset(elem Type, indices []Value, term func(index Value, stride uint64)) (constant int64) {
	for i, index := range indices {
		if i > 0 {
			info := m.Info(elem)
			if info.Kind == StructKind {
				field, _ := m.fieldIndex(index)
				constant, elem = constant+int64(info.Offsets[field]), info.Fields[field]
				continue
			}
			elem = info.Elem
		}
		if n, ok := m.Sint(index); ok {
			constant += n * int64(m.SizeOf(elem))
		} else {
			term(index, m.SizeOf(elem))
		}
	}
	return constant
}
