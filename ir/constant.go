package ir

import (
	"math/big"
	"slices"
)

// A ConstKind tells the forms of constant apart. Each constant has one form
// only: a zero integer or float is never ConstNull, and an aggregate whose
// members are all zero, all undef or all poison is never ConstAggregate.
type ConstKind uint8

// The kinds of constant.
const (
	ConstInt       ConstKind = iota + 1
	ConstFloat               // kept as its bits
	ConstNull                // null, none, or the zeroinitializer of a vector, aggregate or target type
	ConstUndef               // undef
	ConstPoison              // poison
	ConstAggregate           // a vector, array or struct; see [Module.Operands]
	ConstExpr                // see [Module.Expr]
	ConstGlobal              // the address of a variable, function or alias; see [Module.Global]
	ConstAsm                 // what a call of inline assembly calls; see [Module.InlineAsm]
)

// A Const describes a constant. It is shared and must not be changed.
type Const struct {
	Kind        ConstKind
	HoldsGlobal bool   // is a global's address, or has one among its operands at any depth
	Depth       uint16 // levels of operands below it; saturates above MaxDepth
	Type        Type
	// Bits is the zero-extended value of an integer or float of at most 64 bits.
	// For wider ones see [Module.BigBits].
	Bits uint64
}

// An Expr is a constant expression. Its fields mean what they do in an [Inst].
type Expr struct {
	Op    Opcode
	Pred  Predicate
	Flags Flags
	Elem  Type
	Args  []Value
}

// Const describes the constant v.
func (m *Module) Const(v Value) *Const { return m.consts.at(v.Index()) }

// ConstKind returns the kind of constant that v is, or zero if it is none.
func (m *Module) ConstKind(v Value) ConstKind {
	if !v.IsConst() {
		return 0
	}
	return m.Const(v).Kind
}

func (m *Module) isForeign(v Value) bool { return v.IsConst() && int(v.Index()) >= m.NumConsts() }

// NumConsts returns one more than the greatest index of a constant.
func (m *Module) NumConsts() int { return m.consts.len() }

// ReserveConsts makes room for n more constants.
func (m *Module) ReserveConsts(n int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.consts.reserve(n)
	m.constIndex.reserve(n)
}

// Int returns the integer x of type t, truncated or sign-extended to fit. A vector type gives a splat.
func (m *Module) Int(t Type, x int64) Value {
	if t == I32 {
		return m.int32(uint32(x))
	}
	switch scalar := m.Info(m.Scalar(m.known(t))); {
	case scalar.Kind != IntKind && x != 0:
		return m.internConst(Const{Kind: ConstInt, Type: t}) // for the verifier to refuse
	case x < 0 && scalar.Bits > 64:
		return m.FromBigBits(t, big.NewInt(x))
	}
	return m.FromBits(t, uint64(x))
}

// int32 serves the indices and offsets that passes ask for again and again.
func (m *Module) int32(x uint32) Value {
	c := Const{Kind: ConstInt, Type: I32, Bits: uint64(x)}
	if x >= uint32(len(m.indices)) {
		return m.internConst(c)
	}
	if m.indices[x].Load() == 0 {
		m.indices[x].Store(uint32(m.internConst(c)))
	}
	return Value(m.indices[x].Load())
}

// Bool returns true or false.
func (m *Module) Bool(b bool) Value {
	if b {
		return m.FromBits(I1, 1)
	}
	return m.FromBits(I1, 0)
}

// FromBits returns the integer or float of type t with the given bits, truncated
// or zero-extended to fit. A vector type gives a splat.
func (m *Module) FromBits(t Type, bits uint64) Value {
	info := m.Info(m.known(t))
	switch {
	case info.Kind == VectorKind:
		return m.Splat(t, m.FromBits(info.Elem, bits))
	case info.Bits > 64:
		return m.FromBigBits(t, new(big.Int).SetUint64(bits))
	case info.Bits < 64:
		bits &= 1<<info.Bits - 1
	}
	return m.internConst(Const{Kind: numberKind(info), Type: t, Bits: bits})
}

// FromBigBits is like [Module.FromBits] for any width. A negative x is taken in two's complement.
func (m *Module) FromBigBits(t Type, x *big.Int) Value {
	info := m.Info(m.known(t))
	if info.Kind == VectorKind {
		return m.Splat(t, m.FromBigBits(info.Elem, x))
	}
	if x.Sign() < 0 || x.BitLen() > int(info.Bits) {
		mask := new(big.Int).Lsh(big.NewInt(1), uint(info.Bits))
		x = mask.And(mask.Sub(mask, big.NewInt(1)), x)
	}
	if info.Bits <= 64 {
		return m.FromBits(t, x.Uint64())
	}
	// A wide number keeps its bytes where a compound constant keeps its operands.
	var bytes []Value
	for _, b := range x.Bytes() {
		bytes = append(bytes, Value(b))
	}
	return m.internCompound(numberKind(info), t, Expr{Args: bytes})
}

func numberKind(t *TypeInfo) ConstKind {
	if t.Kind == FloatKind {
		return ConstFloat
	}
	return ConstInt
}

// BigBits returns the zero-extended bits of an integer or float constant of any width.
func (m *Module) BigBits(v Value) *big.Int {
	c := m.Const(v)
	if m.Info(c.Type).Bits <= 64 {
		return new(big.Int).SetUint64(c.Bits)
	}
	var bytes []byte
	for _, b := range m.Expr(v).Args {
		bytes = append(bytes, byte(b))
	}
	return new(big.Int).SetBytes(bytes)
}

// Uint returns the value of v if it is an integer constant that fits 64 unsigned bits.
func (m *Module) Uint(v Value) (x uint64, ok bool) {
	if m.ConstKind(v) != ConstInt {
		return 0, false
	}
	if c := m.Const(v); m.Info(c.Type).Bits <= 64 {
		return c.Bits, true
	}
	wide := m.BigBits(v)
	return wide.Uint64(), wide.IsUint64()
}

// Sint returns the sign-extended value of v if it is an integer constant that fits 64 signed bits.
func (m *Module) Sint(v Value) (x int64, ok bool) {
	if m.ConstKind(v) != ConstInt {
		return 0, false
	}
	c := m.Const(v)
	width := m.Info(c.Type).Bits
	if width <= 64 {
		return int64(c.Bits<<(64-width)) >> (64 - width), true
	}
	wide := m.BigBits(v)
	if wide.Bit(int(width-1)) == 1 {
		wide.Sub(wide, new(big.Int).Lsh(big.NewInt(1), uint(width)))
	}
	return wide.Int64(), wide.IsInt64()
}

// Zero returns the constant of type t whose bits are all zero.
func (m *Module) Zero(t Type) Value {
	if kind := m.Kind(m.known(t)); kind == IntKind || kind == FloatKind {
		return m.FromBits(t, 0)
	}
	return m.internConst(Const{Kind: ConstNull, Type: t})
}

// IsZero reports whether v is the constant that [Module.Zero] returns for its type.
func (m *Module) IsZero(v Value) bool {
	switch m.ConstKind(v) {
	case ConstInt, ConstFloat:
		if c := m.Const(v); m.Info(m.known(c.Type)).Bits <= 64 {
			return c.Bits == 0
		}
		return len(m.Expr(v).Args) == 0
	case ConstNull:
		return true
	}
	return false
}

// Undef returns undef of type t.
func (m *Module) Undef(t Type) Value { return m.internConst(Const{Kind: ConstUndef, Type: t}) }

// Poison returns poison of type t.
func (m *Module) Poison(t Type) Value { return m.internConst(Const{Kind: ConstPoison, Type: t}) }

// IsUndefined reports whether v is undef or poison.
func (m *Module) IsUndefined(v Value) bool {
	kind := m.ConstKind(v)
	return kind == ConstUndef || kind == ConstPoison
}

// Aggregate returns the vector, array or struct of type t with the given constant members.
func (m *Module) Aggregate(t Type, members ...Value) Value {
	if !m.fits(t, members) { // it stays as it is, for the verifier to refuse
		return m.internCompound(ConstAggregate, t, Expr{Args: members})
	}
	zero, undef, poison := true, true, true
	for _, v := range members {
		kind := m.ConstKind(v)
		zero, undef, poison = zero && m.IsZero(v), undef && kind == ConstUndef, poison && kind == ConstPoison
		if !zero && !undef && !poison {
			return m.internCompound(ConstAggregate, t, Expr{Args: members})
		}
	}
	switch {
	case zero:
		return m.Zero(t)
	case undef:
		return m.Undef(t)
	}
	return m.Poison(t)
}

func (m *Module) fits(t Type, members []Value) bool {
	info := m.Info(m.known(t))
	for i, v := range members {
		if !v.IsConst() || m.isForeign(v) || m.Const(v).Type != info.Member(uint64(i)) {
			return false
		}
	}
	return uint64(len(members)) == info.NumMembers()
}

// Splat returns the vector of type t whose elements are all elem. For a scalar type it returns elem.
func (m *Module) Splat(t Type, elem Value) Value {
	if n := m.Lanes(m.known(t)); n > 0 {
		return m.Aggregate(t, slices.Repeat([]Value{elem}, n)...)
	}
	return elem
}

// ByteArray returns the array of i8 that holds s, with no terminator added.
func (m *Module) ByteArray(s string) Value {
	var known [256]Value
	members := make([]Value, len(s))
	for i, c := range []byte(s) {
		if known[c] == 0 {
			known[c] = m.FromBits(I8, uint64(c))
		}
		members[i] = known[c]
	}
	return m.Aggregate(m.ArrayType(uint64(len(s)), I8), members...)
}

// Bytes is the inverse of [Module.ByteArray]. A member that is no integer gives a zero byte.
func (m *Module) Bytes(array Value) string {
	bytes := make([]byte, m.Info(m.Const(array).Type).Len)
	for i := range bytes {
		b, _ := m.Uint(m.Member(array, uint64(i)))
		bytes[i] = byte(b)
	}
	return string(bytes)
}

// Member returns member i of a constant vector, array or struct, or zero if v is an expression.
func (m *Module) Member(v Value, i uint64) Value {
	c := m.Const(v)
	switch t := m.Info(c.Type).Member(i); c.Kind {
	case ConstAggregate:
		return m.Operands(v)[i]
	case ConstNull:
		return m.Zero(t)
	case ConstUndef:
		return m.Undef(t)
	case ConstPoison:
		return m.Poison(t)
	}
	return 0
}

// Operands returns the members of a ConstAggregate or the arguments of a ConstExpr, and else nothing.
func (m *Module) Operands(v Value) []Value {
	if kind := m.ConstKind(v); kind != ConstAggregate && kind != ConstExpr {
		return nil
	}
	return m.Expr(v).Args
}

// NewExpr returns the constant expression e of type t. It folds nothing.
func (m *Module) NewExpr(t Type, e Expr) Value { return m.internCompound(ConstExpr, t, e) }

// Expr describes the constant expression v.
func (m *Module) Expr(v Value) *Expr { return m.exprs.at(uint32(m.Const(v).Bits)) }

func (m *Module) internConst(c Const) Value {
	h := hash(uint64(c.Type)<<8 | uint64(c.Kind)).with(0).with(c.Bits)
	m.mu.Lock()
	id := m.constIndex.intern(h, func(id uint32) bool { return *m.consts.at(id) == c }, func() uint32 { return m.consts.add(c) })
	m.mu.Unlock()
	return ConstAt(int(id))
}

func (m *Module) internCompound(kind ConstKind, t Type, e Expr) Value {
	c := Const{Kind: kind, Type: t}
	for _, v := range e.Args {
		if v.IsConst() && !m.isForeign(v) {
			operand := m.Const(v)
			c.HoldsGlobal = c.HoldsGlobal || operand.HoldsGlobal
			c.Depth = max(c.Depth, min(operand.Depth, MaxDepth)+1)
		}
	}
	h := hashAll(hash(uint64(t)<<8|uint64(e.Op)).with(uint64(e.Elem)), e.Args)
	m.mu.Lock()
	defer m.mu.Unlock()
	return ConstAt(int(m.constIndex.intern(h, func(id uint32) bool {
		old := m.consts.at(id)
		if old.Kind != kind || old.Type != t {
			return false
		}
		o := m.exprs.at(uint32(old.Bits))
		return o.Op == e.Op && o.Pred == e.Pred && o.Flags == e.Flags && o.Elem == e.Elem && slices.Equal(o.Args, e.Args)
	}, func() uint32 {
		c.Bits = uint64(m.exprs.add(Expr{e.Op, e.Pred, e.Flags, e.Elem, append([]Value(nil), e.Args...)}))
		return m.consts.add(c)
	})))
}
