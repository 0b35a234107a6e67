package legalize

import "github.com/llc-spirv/llcspirv/ir"

// The operations in this file build on legal scalars, and fold constants and identities. That lets one
// general lowering serve its special cases, such as a shift by a constant, and serve initializers too.

// like returns the constant n of x's type.
func (l *lowerer) like(x ir.Value, n int) ir.Value { return l.Int(l.TypeOf(x), int64(n)) }

func (l *lowerer) width(x ir.Value) int { return int(l.Info(l.TypeOf(x)).Bits) }

func (l *lowerer) add(x, y ir.Value) ir.Value { return l.arithmetic(ir.OpAdd, x, y) }
func (l *lowerer) sub(x, y ir.Value) ir.Value { return l.arithmetic(ir.OpSub, x, y) }
func (l *lowerer) mul(x, y ir.Value) ir.Value { return l.arithmetic(ir.OpMul, x, y) }
func (l *lowerer) and(x, y ir.Value) ir.Value { return l.arithmetic(ir.OpAnd, x, y) }
func (l *lowerer) or(x, y ir.Value) ir.Value  { return l.arithmetic(ir.OpOr, x, y) }
func (l *lowerer) xor(x, y ir.Value) ir.Value { return l.arithmetic(ir.OpXor, x, y) }

func (l *lowerer) shl(x ir.Value, n int) ir.Value  { return l.arithmetic(ir.OpShl, x, l.like(x, n)) }
func (l *lowerer) lshr(x ir.Value, n int) ir.Value { return l.arithmetic(ir.OpLShr, x, l.like(x, n)) }
func (l *lowerer) ashr(x ir.Value, n int) ir.Value { return l.arithmetic(ir.OpAShr, x, l.like(x, n)) }

func (l *lowerer) arithmetic(op ir.Opcode, x, y ir.Value) ir.Value {
	a, xKnown := l.Uint(x)
	b, yKnown := l.Uint(y)
	if xKnown && yKnown && l.width(x) <= limbBits {
		signed, _ := l.Sint(x)
		if result, ok := evaluate(op, a, b, signed); ok {
			return l.FromBits(l.TypeOf(x), result)
		}
	}
	if commutes := op == ir.OpAdd || op == ir.OpMul || op >= ir.OpAnd; commutes && xKnown {
		x, y, a, b, xKnown, yKnown = y, x, b, a, yKnown, xKnown
	}
	isShift := ir.OpShl <= op && op <= ir.OpAShr
	switch {
	case yKnown && b == 0 && (op == ir.OpMul || op == ir.OpAnd):
		return y
	case yKnown && b == 0 && (op == ir.OpAdd || op == ir.OpSub || op == ir.OpOr || op == ir.OpXor || isShift),
		yKnown && b == 1 && op == ir.OpMul,
		xKnown && a == 0 && isShift:
		return x
	}
	return l.Binary(op, x, y)
}

func evaluate(op ir.Opcode, a, b uint64, signedA int64) (result uint64, ok bool) {
	switch op {
	case ir.OpAdd:
		return a + b, true
	case ir.OpSub:
		return a - b, true
	case ir.OpMul:
		return a * b, true
	case ir.OpAnd:
		return a & b, true
	case ir.OpOr:
		return a | b, true
	case ir.OpXor:
		return a ^ b, true
	case ir.OpShl:
		return a << b, true
	case ir.OpLShr:
		return a >> b, true
	case ir.OpAShr:
		return uint64(signedA >> b), true
	}
	return 0, false
}

// keepLow clears all but the lowest bits of an integer, and returns anything else as it is.
func (l *lowerer) keepLow(x ir.Value, bits int) ir.Value {
	if l.Kind(l.TypeOf(x)) != ir.IntKind || bits >= l.width(x) {
		return x
	}
	if bits > limbBits {
		return l.lshr(l.shl(x, l.width(x)-bits), l.width(x)-bits)
	}
	return l.and(x, l.FromBits(l.TypeOf(x), 1<<bits-1))
}

// below returns whether x < y as unsigned numbers.
func (l *lowerer) below(x, y ir.Value) ir.Value {
	a, xKnown := l.Uint(x)
	if b, yKnown := l.Uint(y); yKnown && (xKnown || b == 0) || x == y {
		return l.Bool(a < b)
	}
	return l.ICmp(ir.IntULT, x, y)
}

func (l *lowerer) nonzero(x ir.Value) ir.Value {
	if a, known := l.Uint(x); known {
		return l.Bool(a != 0)
	}
	return l.ICmp(ir.IntNE, x, l.like(x, 0))
}

func (l *lowerer) choose(condition, x, y ir.Value) ir.Value {
	switch c, known := l.Uint(condition); {
	case x == y || known && c == 1:
		return x
	case known:
		return y
	}
	return l.Select(condition, x, y)
}

// chooseEach is choose for each pair of parts.
func (l *lowerer) chooseEach(condition ir.Value, x, y []ir.Value) []ir.Value {
	chosen := make([]ir.Value, len(x))
	for i := range chosen {
		chosen[i] = l.choose(condition, x[i], y[i])
	}
	return chosen
}

// convert truncates or extends an integer.
func (l *lowerer) convert(x ir.Value, to ir.Type, signed bool) ir.Value {
	if signed {
		if n, known := l.Sint(x); known {
			return l.Int(to, n)
		}
		return l.SExtOrTrunc(x, to)
	}
	if n, known := l.Uint(x); known {
		return l.FromBits(to, n)
	}
	return l.ZExtOrTrunc(x, to)
}

// reinterpret is a bitcast between legal types.
func (l *lowerer) reinterpret(x ir.Value, to ir.Type) ir.Value {
	switch kind := l.ConstKind(x); {
	case l.TypeOf(x) == to:
		return x
	case (kind == ir.ConstInt || kind == ir.ConstFloat) && l.Lanes(to) == 0:
		return l.FromBits(to, l.Const(x).Bits)
	}
	return l.emit(ir.Inst{Op: ir.OpBitCast, Type: to}, x)
}

// element returns element i of a chunk, which may be a scalar.
func (l *lowerer) element(chunk ir.Value, i int) ir.Value {
	switch {
	case l.Lanes(l.TypeOf(chunk)) == 0:
		return chunk
	case chunk.IsConst() && l.ConstKind(chunk) != ir.ConstExpr:
		return l.Member(chunk, uint64(i))
	}
	return l.ExtractElement(chunk, l.Int(ir.I32, int64(i)))
}

// compose returns the legal vector, array or struct of type t with these members. A scalar is its own member.
func (l *lowerer) compose(t ir.Type, members []ir.Value) ir.Value {
	info := l.Info(t)
	if info.Kind != ir.VectorKind && !info.IsAggregate() {
		return members[0]
	}
	constants := make([]ir.Value, len(members))
	for i, member := range members {
		if constants[i] = member; member.IsLocal() {
			constants[i] = l.Poison(l.TypeOf(member))
		}
	}
	result := l.Aggregate(t, constants...)
	for i, member := range members {
		switch {
		case !member.IsLocal():
		case info.Kind == ir.VectorKind:
			result = l.InsertElement(result, member, l.Int(ir.I32, int64(i)))
		default:
			result = l.InsertValue(result, member, i)
		}
	}
	return result
}
