package opt

import (
	"math/big"

	"github.com/llc-spirv/llcspirv/ir"
)

// A route is the way to reach some bytes of a value as another type, without memory.
type route uint8

const (
	noRoute  route = iota
	asWhole        // the value itself, or a bitcast of it
	inLane         // within one element of a vector
	byLanes        // several whole elements
	byRecast       // whole elements, once the value is cast to a vector with the part's element type
	byShifts       // within an integer
)

// isNumeric reports whether t is an integer, a float or a vector of either.
func isNumeric(m *ir.Module, t ir.Type) bool {
	kind := m.Kind(m.Scalar(t))
	return kind == ir.IntKind || kind == ir.FloatKind
}

// isDense reports whether t is numeric, and its elements fill whole bytes.
func isDense(m *ir.Module, t ir.Type) bool { return isNumeric(m, t) && m.Info(m.Scalar(t)).Bits%8 == 0 }

func isMachineSize(size uint64) bool { return size == 1 || size == 2 || size == 4 || size == 8 }

func laneSize(m *ir.Module, t ir.Type) uint64 { return m.Info(m.Scalar(t)).StoreSize }

// vectorOfSize returns the vector of elem that has the given size, or zero if SPIR-V has none.
func vectorOfSize(m *ir.Module, elem ir.Type, size uint64) ir.Type {
	if lane := laneSize(m, elem); isDense(m, elem) && size%lane == 0 {
		switch n := size / lane; n {
		case 2, 3, 4, 8, 16:
			return m.VectorType(int(n), elem)
		}
	}
	return 0
}

// routeOf says how to reach a part at an offset within whole. No route needs an integer wider than those given, or than i64.
func routeOf(m *ir.Module, whole ir.Type, offset uint64, part ir.Type) route {
	if whole == part {
		return asWhole
	}
	if !isDense(m, whole) || !isDense(m, part) || m.Layout().BigEndian {
		return noRoute
	}
	total, size, lane := m.Info(whole).StoreSize, m.Info(part).StoreSize, laneSize(m, whole)
	switch isVector := m.Lanes(whole) > 0; {
	case size == total:
		return asWhole
	case isVector && offset%lane+size <= lane:
		return inLane
	case isVector && offset%lane == 0 && size%lane == 0 && m.Lanes(whole) <= maxParts:
		return byLanes
	case m.Lanes(part) > 0 && offset%laneSize(m, part) == 0 && vectorOfSize(m, m.Scalar(part), total) != 0:
		return byRecast
	case !isVector || isMachineSize(total):
		return byShifts
	}
	return noRoute
}

// extractPart builds what a load of type part would give at an offset within a stored whole.
func extractPart(b *ir.Builder, whole ir.Value, offset uint64, part ir.Type) ir.Value {
	m, t := b.Module, b.TypeOf(whole)
	lane := laneSize(m, t)
	switch routeOf(m, t, offset, part) {
	case inLane:
		return extractPart(b, b.ExtractElement(whole, b.FromBits(ir.I32, offset/lane)), offset%lane, part)
	case byLanes:
		lanes := make([]int, m.Info(part).StoreSize/lane)
		for i := range lanes {
			lanes[i] = int(offset/lane) + i
		}
		whole = b.ShuffleVector(whole, b.Poison(t), lanes...)
	case byRecast:
		return extractPart(b, b.BitCast(whole, vectorOfSize(m, m.Scalar(part), m.Info(t).StoreSize)), offset, part)
	case byShifts:
		bits := b.BitCast(whole, intLike(m, t))
		whole = b.Cast(ir.OpTrunc, b.LShr(bits, b.FromBits(intLike(m, t), 8*offset)), intLike(m, part))
	}
	return b.BitCast(whole, part)
}

// insertPart builds what a stored whole would be after a store of part at an offset within it.
func insertPart(b *ir.Builder, whole ir.Value, offset uint64, part ir.Value) ir.Value {
	m, t, partType := b.Module, b.TypeOf(whole), b.TypeOf(part)
	lane := laneSize(m, t)
	switch routeOf(m, t, offset, partType) {
	case inLane:
		index := b.FromBits(ir.I32, offset/lane)
		return b.InsertElement(whole, insertPart(b, b.ExtractElement(whole, index), offset%lane, part), index)
	case byLanes:
		first, n, total := int(offset/lane), int(m.Info(partType).StoreSize/lane), m.Lanes(t)
		spread, blend := make([]int, total), make([]int, total)
		for i := range total {
			if spread[i], blend[i] = -1, i; first <= i && i < first+n {
				spread[i], blend[i] = i-first, total+i
			}
		}
		narrow := m.VectorType(n, m.Scalar(t))
		return b.ShuffleVector(whole, b.ShuffleVector(b.BitCast(part, narrow), b.Poison(narrow), spread...), blend...)
	case byRecast:
		part = insertPart(b, b.BitCast(whole, vectorOfSize(m, m.Scalar(partType), m.Info(t).StoreSize)), offset, part)
	case byShifts:
		wide := intLike(m, t)
		mask := lowBits(uint(m.BitsOf(partType)))
		kept := b.And(b.BitCast(whole, wide), b.FromBigBits(wide, mask.Not(mask.Lsh(mask, uint(8*offset)))))
		bits := b.Cast(ir.OpZExt, b.BitCast(part, intLike(m, partType)), wide)
		part = b.Or(kept, b.Shl(bits, b.FromBits(wide, 8*offset)))
	}
	return b.BitCast(part, t)
}

// intLike returns the integer type that is as wide as the numeric type t.
func intLike(m *ir.Module, t ir.Type) ir.Type { return m.IntType(int(m.BitsOf(t))) }

func lowBits(n uint) *big.Int {
	one := big.NewInt(1)
	return new(big.Int).Sub(new(big.Int).Lsh(one, n), one)
}

// repeatByte returns the constant of type t whose bytes are all the constant i8 value.
func repeatByte(m *ir.Module, t ir.Type, value ir.Value) ir.Value {
	if m.IsZero(value) {
		return m.Zero(t)
	}
	ones := lowBits(uint(m.Info(m.Scalar(t)).Bits))
	return m.FromBigBits(t, ones.Mul(ones.Quo(ones, big.NewInt(0xff)), m.BigBits(value)))
}
