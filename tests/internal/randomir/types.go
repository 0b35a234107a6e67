package randomir

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

func (g *generator) intType() ir.Type {
	switch n := g.IntN(20); {
	case n < 9:
		return choose(g, ir.I8, ir.I16, ir.I32, ir.I32, ir.I64)
	case n < 11:
		return ir.I1
	case n < 14:
		return g.IntType(choose(g, 2, 3, 4, 7, 9, 24, 31, 33, 48, 63))
	case n < 17:
		return g.IntType(2 + g.IntN(62))
	case n < 19 || !g.has(Rarities):
		return g.IntType(choose(g, 65, 96, 128, 128))
	}
	return g.IntType(65 + g.IntN(200))
}

func (g *generator) floatType() ir.Type {
	if g.has(Halves) && g.oneIn(5) {
		return ir.Half
	}
	if g.has(BFloats) && g.oneIn(10) {
		return ir.BFloat
	}
	return choose(g, ir.Float, ir.Float, ir.Double)
}

func (g *generator) scalarType() ir.Type {
	if g.oneIn(4) {
		return g.floatType()
	}
	return g.intType()
}

// maxVectorBits keeps the programs small.
const maxVectorBits = 1024

func (g *generator) allows(t ir.Type) bool {
	rare := g.bits(t) > 128 || g.Lanes(t) == 6 && g.bits(t) > 32 && g.bits(t)%8 != 0
	return g.BitsOf(t) <= maxVectorBits && g.bits(t) <= 300 && (!rare || g.has(Rarities))
}

func (g *generator) vectorOf(scalar ir.Type) ir.Type {
	lanes := choose(g, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6, 7, 8)
	if g.oneIn(16) {
		lanes = choose(g, 9, 12, 16, 16, 17, 32, 128)
	}
	if g.bits(scalar) > 64 || lanes == 6 && !g.allows(g.VectorType(lanes, scalar)) {
		lanes = min(lanes, 3)
	}
	return g.VectorType(min(lanes, maxVectorBits/max(g.bits(scalar), 8)), scalar)
}

func (g *generator) shaped(scalar ir.Type) ir.Type {
	if g.oneIn(3) {
		return g.vectorOf(scalar)
	}
	return scalar
}

// like returns a type with the lanes of shape and elements that scalar makes.
func (g *generator) like(shape ir.Type, scalar func() ir.Type) ir.Type {
	for range 8 {
		if t := g.Like(shape, scalar()); g.allows(t) {
			return t
		}
	}
	return 0
}

func (g *generator) numberType() ir.Type { return g.shaped(g.scalarType()) }

func (g *generator) dataType() ir.Type {
	if g.oneIn(3) {
		return g.aggregateType(2)
	}
	return g.numberType()
}

func (g *generator) aggregateType(depth int) ir.Type {
	member := func() ir.Type {
		if depth > 1 && g.oneIn(4) {
			return g.aggregateType(depth - 1)
		}
		return g.numberType()
	}
	n := choose(g, 0, 1, 2, 2, 2, 3, 3, 3)
	if g.oneIn(3) {
		return g.ArrayType(uint64(n), member())
	}
	fields := make([]ir.Type, n)
	for i := range fields {
		fields[i] = member()
	}
	return g.NamedStructType("", g.oneIn(4), fields...)
}

// constant returns a constant of type t. For a pointer it returns the start of a region.
func (g *generator) constant(t ir.Type) *value {
	switch info := g.Info(t); {
	case info.Kind == ir.PointerKind:
		return g.region(info.Space)
	case info.Kind == ir.IntKind:
		return g.integer(t, g.edgyInt(int(info.Bits)))
	case t == ir.Half:
		return g.literal(t, fmt.Sprintf("0xH%04X", edgyFloat(g.Rand, t)))
	case info.Kind == ir.FloatKind:
		return g.literal(t, fmt.Sprintf("0x%016X", ir.FloatBits(ir.Double, ir.FloatValue(t, edgyFloat(g.Rand, t)))))
	case g.oneIn(8) || info.NumMembers() == 0:
		return g.literal(t, "zeroinitializer")
	case info.Kind == ir.VectorKind && g.oneIn(3):
		return g.splat(t, g.constant(info.Elem))
	default:
		return g.composite(t, func(i int) *value { return g.constant(info.Member(uint64(i))) })
	}
}

func (g *generator) composite(t ir.Type, member func(i int) *value) *value {
	info := g.Info(t)
	members := make([]*value, info.NumMembers())
	for i := range members {
		members[i] = member(i)
	}
	brackets := "{ %s }"
	switch {
	case info.Kind == ir.VectorKind:
		brackets = "<%s>"
	case info.Kind == ir.ArrayKind:
		brackets = "[%s]"
	case info.Packed:
		brackets = "<{ %s }>"
	}
	return g.literal(t, fmt.Sprintf(brackets, list(members)))
}

func list(values []*value) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.String()
	}
	return strings.Join(texts, ", ")
}

func powerOfTwo(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

func (g *generator) edgyInt(bits int) *big.Int {
	switch g.IntN(4) {
	case 0:
		return big.NewInt(int64(g.IntN(12) - 3))
	case 1:
		x := powerOfTwo(choose(g, bits-1, g.IntN(bits)))
		return x.Sub(x, big.NewInt(int64(g.IntN(2))))
	}
	return new(big.Int).SetBytes(edgyBytes(g.Rand, (bits+7)/8))
}

// integer returns x, wrapped to the type t, which may be a vector.
func (g *generator) integer(t ir.Type, x *big.Int) *value {
	return g.splat(t, g.literal(g.Scalar(t), new(big.Int).Mod(x, powerOfTwo(g.bits(t))).String()))
}

func (g *generator) int(t ir.Type, x int) *value { return g.integer(t, big.NewInt(int64(x))) }

// float returns x, which every float type must hold exactly.
func (g *generator) float(t ir.Type, x float64) *value {
	return g.splat(t, g.literal(g.Scalar(t), fmt.Sprintf("0x%016X", ir.FloatBits(ir.Double, x))))
}

func (g *generator) splat(t ir.Type, scalar *value) *value {
	if t == scalar.typ {
		return scalar
	}
	return g.literal(t, fmt.Sprintf("splat (%v)", scalar))
}

func (g *generator) metadata(text string) *value { return g.literal(ir.Metadata, `!"`+text+`"`) }
