package ir

import "slices"

// A Type names a type within its module. Equal types have equal ids. Zero means none.
type Type uint32

// The types that every module starts with.
const (
	Void Type = iota + 1
	Label
	Metadata
	Token
	Half
	BFloat
	Float
	Double
	X86FP80
	FP128
	PPCFP128
	I1
	I8
	I16
	I32
	I64
)

// A TypeKind tells the families of types apart.
type TypeKind uint8

// The kinds of type.
const (
	InvalidKind TypeKind = iota
	VoidKind
	LabelKind
	MetadataKind
	TokenKind
	FloatKind
	IntKind
	PointerKind
	VectorKind
	ArrayKind
	StructKind
	FuncKind
	TargetKind
)

// An AddrSpace is the number of an address space. Its meaning is the target's.
type AddrSpace uint32

// Traits say what a type is, or holds at any depth.
type Traits uint8

// The traits of a type.
const (
	Unsized      Traits = 1 << iota // has no size, so it cannot be in memory
	HoldsPointer                    // is or holds a pointer
	HoldsTarget                     // is or holds a target extension type
	NoZero                          // holds a target type that has no zeroinitializer
	NoGlobal                        // holds a target type that cannot be in a global
	NoLocal                         // holds a target type that cannot be in an alloca
)

// TypeInfo describes a type. It is shared and must not be changed.
type TypeInfo struct {
	Kind     TypeKind
	Traits   Traits
	Packed   bool // struct
	Opaque   bool // named struct with no body
	Variadic bool // function

	Bits  uint32    // integer and float: the width; pointer: the width in the data layout
	Space AddrSpace // pointer
	Elem  Type      // vector and array: the element; function: the result; target: the layout type
	Len   uint64    // vector and array

	Name   string   // named struct, target
	Fields []Type   // struct: the fields; function: the parameters; target: the type parameters
	Ints   []uint32 // target: the integer parameters

	Depth  uint32 // levels of nesting, at least 1
	Leaves uint64 // scalars in it, where an empty aggregate counts as one; saturates at MaxSize

	// In bytes, from the data layout. Sizes saturate at MaxSize.
	StoreSize uint64   // what a store writes
	Size      uint64   // the stride in an array
	Align     uint64   // ABI alignment
	Offsets   []uint64 // struct: of each field
}

// IsAggregate reports whether the type is an array or a struct.
func (t *TypeInfo) IsAggregate() bool { return t.Kind == ArrayKind || t.Kind == StructKind }

// NumMembers returns the number of fields or elements of a struct, array or vector.
func (t *TypeInfo) NumMembers() uint64 {
	if t.Kind == StructKind {
		return uint64(len(t.Fields))
	}
	return t.Len
}

// Member returns the type of field or element i, or zero if there is none.
// Arrays and vectors take any index, as getelementptr does.
func (t *TypeInfo) Member(i uint64) Type {
	switch {
	case t.Kind == ArrayKind || t.Kind == VectorKind:
		return t.Elem
	case t.Kind == StructKind && i < uint64(len(t.Fields)):
		return t.Fields[i]
	}
	return 0
}

func (m *Module) predeclareTypes() {
	infos := []TypeInfo{
		{}, {Kind: VoidKind}, {Kind: LabelKind}, {Kind: MetadataKind}, {Kind: TokenKind},
		{Kind: FloatKind, Bits: 16}, {Kind: FloatKind, Bits: 16}, {Kind: FloatKind, Bits: 32}, {Kind: FloatKind, Bits: 64},
		{Kind: FloatKind, Bits: 80}, {Kind: FloatKind, Bits: 128}, {Kind: FloatKind, Bits: 128},
		{Kind: IntKind, Bits: 1}, {Kind: IntKind, Bits: 8}, {Kind: IntKind, Bits: 16}, {Kind: IntKind, Bits: 32}, {Kind: IntKind, Bits: 64},
	}
	m.types.reserve(64)
	for i := range infos {
		m.addType(&infos[i])
	}
}

func (m *Module) addType(t *TypeInfo) Type {
	m.measure(t)
	return Type(m.types.add(t))
}

// Info describes t.
func (m *Module) Info(t Type) *TypeInfo { return *m.types.at(uint32(t)) }

// known returns t, or zero if the module has no such type. The verifier reports either.
func (m *Module) known(t Type) Type {
	if int(t) >= m.NumTypes() {
		return 0
	}
	return t
}

// Kind returns the kind of t.
func (m *Module) Kind(t Type) TypeKind { return m.Info(t).Kind }

// NumTypes returns one more than the greatest type id. A type's parts have lower ids than itself.
func (m *Module) NumTypes() int { return m.types.len() }

// Scalar returns the element type of a vector, and any other type as it is.
func (m *Module) Scalar(t Type) Type {
	if info := m.Info(t); info.Kind == VectorKind {
		return info.Elem
	}
	return t
}

// Lanes returns the length of a vector type, and zero for any other type.
func (m *Module) Lanes(t Type) int {
	if info := m.Info(t); info.Kind == VectorKind {
		return int(info.Len)
	}
	return 0
}

// Like returns scalar, as a vector of the same length if shape is a vector.
func (m *Module) Like(shape, scalar Type) Type {
	if n := m.Lanes(shape); n > 0 {
		return m.VectorType(n, scalar)
	}
	return scalar
}

// IntType returns the integer type of the given width.
func (m *Module) IntType(bits int) Type {
	switch bits {
	case 1:
		return I1
	case 8:
		return I8
	case 16:
		return I16
	case 32:
		return I32
	case 64:
		return I64
	}
	return m.internType(&TypeInfo{Kind: IntKind, Bits: uint32(bits)}, nil, nil)
}

// PointerType returns the opaque pointer type of an address space.
func (m *Module) PointerType(space AddrSpace) Type {
	return m.internType(&TypeInfo{Kind: PointerKind, Space: space}, nil, nil)
}

// VectorType returns <n x elem>.
func (m *Module) VectorType(n int, elem Type) Type {
	return m.internType(&TypeInfo{Kind: VectorKind, Len: uint64(n), Elem: elem}, nil, nil)
}

// ArrayType returns [n x elem].
func (m *Module) ArrayType(n uint64, elem Type) Type {
	return m.internType(&TypeInfo{Kind: ArrayKind, Len: n, Elem: elem}, nil, nil)
}

// StructType returns the literal struct { fields }.
func (m *Module) StructType(fields ...Type) Type { return m.NamedStructType("", false, fields...) }

// PackedStructType returns the literal struct <{ fields }>.
func (m *Module) PackedStructType(fields ...Type) Type { return m.NamedStructType("", true, fields...) }

// NamedStructType returns the struct %name, which differs from a struct of any
// other name. With opaque pointers no type refers to itself, so the body is known from the start.
func (m *Module) NamedStructType(name string, packed bool, fields ...Type) Type {
	return m.internType(&TypeInfo{Kind: StructKind, Name: name, Packed: packed}, fields, nil)
}

// OpaqueStructType returns the struct %name that has no body.
func (m *Module) OpaqueStructType(name string) Type {
	return m.internType(&TypeInfo{Kind: StructKind, Name: name, Opaque: true}, nil, nil)
}

// FuncType returns the type of a function with a fixed list of parameters.
func (m *Module) FuncType(result Type, params ...Type) Type {
	return m.internType(&TypeInfo{Kind: FuncKind, Elem: result}, params, nil)
}

// VariadicFuncType returns the type of a function that takes more arguments after params.
func (m *Module) VariadicFuncType(result Type, params ...Type) Type {
	return m.internType(&TypeInfo{Kind: FuncKind, Elem: result, Variadic: true}, params, nil)
}

// internType takes the lists apart from key so that neither escapes when the type exists.
func (m *Module) internType(key *TypeInfo, fields []Type, ints []uint32) Type {
	h := hash(key.Kind).with(uint64(key.Bits) ^ uint64(key.Space)<<32).with(key.Len).with(uint64(key.Elem))
	h = hashAll(hashAll(h, fields), ints)
	for i := range len(key.Name) {
		h = h.with(uint64(key.Name[i]))
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return Type(m.typeIndex.intern(h, func(id uint32) bool {
		t := m.Info(Type(id))
		return t.Kind == key.Kind && (t.Kind != IntKind || t.Bits == key.Bits) && t.Space == key.Space &&
			t.Len == key.Len && t.Elem == key.Elem && t.Name == key.Name &&
			t.Packed == key.Packed && t.Opaque == key.Opaque && t.Variadic == key.Variadic &&
			slices.Equal(t.Fields, fields) && slices.Equal(t.Ints, ints)
	}, func() uint32 {
		t := *key
		t.Fields, t.Ints = append([]Type(nil), fields...), append([]uint32(nil), ints...)
		t.Elem = m.known(t.Elem)
		for i, field := range t.Fields {
			t.Fields[i] = m.known(field)
		}
		return uint32(m.addType(&t))
	}))
}
