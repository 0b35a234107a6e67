package opt

import (
	"math/big"

	"github.com/llc-spirv/llcspirv/ir"
)

// foldLoad returns what a load of type t gives at an offset into g, or zero if that is not known.
func foldLoad(m *ir.Module, g *ir.Global, offset uint64, t ir.Type) ir.Value {
	if !isFixed(g) {
		return 0
	}
	size, total := m.Info(t).StoreSize, m.SizeOf(g.Content)
	if offset >= total || size > total-offset {
		return 0
	}
	for v, at := g.Init, offset; v != 0; v, at = innerConstant(m, v, at) {
		// An expression may be one that only an initializer can hold.
		if c := m.Const(v); at == 0 && c.Type == t && (c.Kind == ir.ConstGlobal || c.Kind != ir.ConstExpr && !c.HoldsGlobal) {
			return v
		}
	}
	if !isDense(m, t) || size > maxParts || m.Layout().BigEndian {
		return 0
	}
	bytes := make([]byte, size) // the most significant first
	for i := range size {
		var known bool
		if bytes[size-1-i], known = byteAt(m, g.Init, offset+i); !known {
			return 0
		}
	}
	return fromBits(m, t, new(big.Int).SetBytes(bytes))
}

// isFixed reports whether g is a variable that always holds its initializer.
func isFixed(g *ir.Global) bool {
	return g != nil && g.Kind == ir.GlobalVariable && g.Constant && g.Init != 0 && !g.ExternallyInitialized && !isInterposable(g)
}

// innerConstant returns the member of v at an offset and the offset within that, or zero if there is none.
func innerConstant(m *ir.Module, v ir.Value, offset uint64) (ir.Value, uint64) {
	t := m.Const(v).Type
	switch info := m.Info(t); {
	case offset >= info.StoreSize:
	case info.IsAggregate():
		i := memberAt(m, t, offset)
		return memberOf(m, v, i), offset - m.MemberOffset(t, i)
	case info.Kind == ir.VectorKind && isDense(m, t):
		return m.Member(v, offset/laneSize(m, t)), offset % laneSize(m, t)
	}
	return 0, 0
}

// byteAt returns a byte of a constant in memory, unless it is part of a pointer or a target type. Padding counts as zero.
func byteAt(m *ir.Module, v ir.Value, offset uint64) (value byte, known bool) {
	for ; v != 0; v, offset = innerConstant(m, v, offset) {
		t := m.Const(v).Type
		if offset >= m.Info(t).StoreSize {
			return 0, true
		}
		if m.Lanes(t) == 0 && isDense(m, t) && m.BitsOf(t) <= maxFoldBits {
			if bits := numberOf(m, v); bits != nil {
				return byte(bits.Rsh(bits, uint(8*offset)).And(bits, big.NewInt(0xff)).Uint64()), true
			}
		}
	}
	return 0, false
}
