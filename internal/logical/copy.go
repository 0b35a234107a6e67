package logical

import (
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// maxUnrolled is the most bytes that are copied or filled without a loop.
const maxUnrolled = 256

// A transfer is a call of llvm.memcpy, llvm.memmove or llvm.memset.
type transfer struct {
	*legalizer
	to, from ir.Value // from is the byte of a memset
	ends     []*pointer
	align    ir.Align // of both pointers
	volatile ir.Flags
}

func isTransfer(intrinsic string) bool {
	switch strings.TrimSuffix(intrinsic, ".inline") {
	case "memcpy", "memmove", "memset":
		return true
	}
	return false
}

// expandCopies turns the transfers of the function into loads and stores of the types that
// lie at their addresses.
func (l *legalizer) expandCopies() {
	f := l.f
	b := ir.NewBuilder(f)
	l.directions = make(map[ir.Value]bool)
	b.Rewrite(func(v ir.Value) bool {
		name := l.intrinsic(v)
		if !isTransfer(name) {
			return false
		}
		l.site.at = v
		args, attrs := l.callArgs(v, 4), l.m.Attrs(f.Inst(v).Attrs)
		t := transfer{legalizer: l, to: args[0], from: args[1], ends: []*pointer{l.pointerOf(args[0])}, align: max(attrs.Param(0).Align, 1)}
		if l.isAddress(f.TypeOf(t.from)) {
			t.ends, t.align = append(t.ends, l.pointerOf(t.from)), min(t.align, max(attrs.Param(1).Align, 1))
		}
		if !l.m.IsZero(args[3]) {
			t.volatile = ir.Volatile
		}
		if size, ok := l.m.Uint(args[2]); ok && size <= maxUnrolled {
			t.unroll(b, int64(size))
		} else {
			t.loop(b, args[2], name == "memmove")
		}
		return true
	})
}

// pieceAt returns the type of the next piece: that of the destination or else of the source, where one starts at offset.
func (t *transfer) pieceAt(offset, limit int64, vectors bool) ir.Type {
	fits := func(s *shape) bool {
		return s.natural && !s.isAggregate() && s.size <= limit && (vectors || !s.vector) && (len(t.ends) == 2 || t.m.BitsOf(s.typ) != 0)
	}
	unit := int64(4)
	for _, end := range t.ends {
		a := end.plus(offset)
		if a.stride == 1 {
			a = address{offset: offset, stride: int64(t.align.Bytes())}
		}
		if roots := end.objects(); len(roots) > 0 {
			if p := t.locate(roots[0], a, fits); p.atStart() && fits(p.shape) && p.size > 1 {
				return p.typ
			}
		}
		unit = a.alignment(unit)
	}
	for unit > limit {
		unit /= 2
	}
	return t.m.IntType(8 * int(unit))
}

// unroll reads all pieces before it writes any, so the two ranges may overlap.
func (t *transfer) unroll(b *ir.Builder, size int64) {
	var values []ir.Value
	for offset := int64(0); offset < size; {
		piece := t.pieceAt(offset, size-offset, true)
		values = append(values, t.read(b, piece, ir.I8, t.i32(offset), t.align.At(uint64(offset))))
		offset += int64(t.m.Info(piece).StoreSize)
	}
	var offset uint64
	for _, value := range values {
		t.write(b, value, ir.I8, t.i32(int64(offset)), t.align.At(offset))
		offset += t.m.Info(b.TypeOf(value)).StoreSize
	}
}

func (t *transfer) loop(b *ir.Builder, size ir.Value, mayOverlap bool) {
	_, multiple := t.factor(size, false)
	if n, ok := t.m.Uint(size); ok {
		multiple = int64(n)
	}
	piece := t.pieceAt(0, min(multiple&-multiple, 8), false)
	unit := t.m.SizeOf(piece)
	count := b.UDiv(b.ZExtOrTrunc(size, ir.I32), t.i32(int64(unit)))
	var backwards ir.Value
	if mayOverlap {
		backwards = b.ICmp(ir.IntUGT, t.to, b.Cast(ir.OpAddrSpaceCast, t.from, b.TypeOf(t.to)))
		t.directions[backwards] = true
	}
	before, header, body, after := b.Block(), b.NewBlock(), b.NewBlock(), b.NewBlock()
	b.Br(header)
	b.Start(header)
	i := b.Phi(ir.I32)
	b.CondBr(b.ICmp(ir.IntULT, i, count), body, after)
	b.Start(body)
	next, index := b.Add(i, t.i32(1)), i
	if mayOverlap {
		index = b.Select(backwards, b.Sub(count, next), i)
	}
	t.write(b, t.read(b, piece, piece, index, t.align.At(unit)), piece, index, t.align.At(unit))
	b.Br(header)
	t.f.SetArgs(i, t.i32(0), before.Value(), next, body.Value())
	b.Start(after)
}

// read returns the piece that lies index units into the source.
func (t *transfer) read(b *ir.Builder, piece, unit ir.Type, index ir.Value, align ir.Align) ir.Value {
	if len(t.ends) == 2 {
		return b.WithFlags(b.LoadWith(ir.Access{Align: align}, piece, within(b, t.from, unit, index)), t.volatile)
	}
	const everyByte = 0x0101010101010101
	if n, ok := t.m.Uint(t.from); ok {
		return t.m.FromBits(piece, n*everyByte)
	}
	word := t.m.IntType(int(t.m.BitsOf(t.m.Scalar(piece))))
	value := b.BitCast(b.Mul(b.ZExtOrTrunc(t.from, word), t.m.FromBits(word, everyByte)), t.m.Scalar(piece))
	if n := t.m.Lanes(piece); n > 0 {
		value = b.ShuffleVector(b.InsertElement(t.m.Poison(piece), value, t.i32(0)), t.m.Poison(piece), make([]int, n)...)
	}
	return value
}

func (t *transfer) write(b *ir.Builder, value ir.Value, unit ir.Type, index ir.Value, align ir.Align) {
	b.WithFlags(b.StoreWith(ir.Access{Align: align}, value, within(b, t.to, unit, index)), t.volatile)
}

func within(b *ir.Builder, start ir.Value, unit ir.Type, index ir.Value) ir.Value {
	return b.WithFlags(b.GetElementPtr(unit, start, index), ir.InBounds)
}
