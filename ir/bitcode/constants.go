package bitcode

import (
	"encoding/binary"
	"math/big"
	"slices"

	"github.com/llc-spirv/llcspirv/internal/upgrade"
	"github.com/llc-spirv/llcspirv/ir"
)

// A compound is an aggregate or an expression. Its operands may come later
// in the block, so it is built at the end. Until then its entry in the
// table of values is its index in the list of compounds, which is no constant.
type compound struct {
	code       uint64
	start, end int // of its operands in the pool
}

const mistyped = malformed("a constant does not fit its type")

func (d *decoder) readConstants(b block) {
	first, t := len(d.values), ir.I32
	d.compounds, d.pool = d.compounds[:0], d.pool[:0]
	for s := d.enter(b); s.nextRecord(&d.record); {
		if d.code == constSetType {
			if t = d.nextType(); t < ir.Token || d.m.Kind(t) == ir.FuncKind {
				panic(mistyped)
			}
			continue
		}
		v := d.simpleConstant(t)
		if v == 0 {
			v = ir.Value(len(d.compounds))
			d.compounds = append(d.compounds, compound{d.code, len(d.pool), len(d.pool) + len(d.ops)})
			d.pool = append(d.pool, d.ops...)
		}
		d.values = append(d.values, value{v, t})
	}
	if len(d.compounds) > 0 {
		for number := first; number < len(d.values); number++ {
			d.constant(uint64(number), 0)
		}
		d.compounds = d.compounds[:0]
	}
}

// simpleConstant returns the constant in the current record, or zero if it is made of others.
func (d *decoder) simpleConstant(t ir.Type) ir.Value {
	m := d.m
	switch d.code {
	case constNull:
		return m.Zero(t)
	case constUndef:
		return m.Undef(t)
	case constPoison:
		return m.Poison(t)
	case constInteger, constByte:
		d.checkNumber(t, ir.IntKind)
		return m.Int(t, signed(d.next()))
	case constWideInteger, constWideByte:
		d.checkNumber(t, ir.IntKind)
		for i, word := range d.ops {
			d.ops[i] = uint64(signed(word))
		}
		return m.FromBigBits(t, bigNumber(d.ops))
	case constFloat:
		return d.float(t)
	case constString, constCString, constData:
		return d.sequence(t)
	case constInlineAsm, constOldInlineAsm:
		return d.inlineAsm(t)
	case constBlockAddress:
		panic(noMeaning("blockaddress", "blockaddress"))
	case constPtrAuth, constPtrAuth2:
		panic(noMeaning("ptrauth", "ptrauth"))
	}
	return 0
}

func (d *decoder) inlineAsm(pointer ir.Type) ir.Value {
	if d.m.Kind(pointer) != ir.PointerKind {
		panic(mistyped)
	}
	if d.code == constInlineAsm {
		d.nextType() // each call has it too
	}
	counted := func() string {
		var text []byte
		for range d.next() {
			text = append(text, byte(d.next()))
		}
		return string(text)
	}
	return d.m.NewInlineAsm(pointer, ir.InlineAsm{SideEffects: d.next()&1 != 0, Text: counted(), Constraints: counted()})
}

// checkNumber checks that t is a scalar of the given kind, or a vector of them, for which a number stands for a splat.
func (d *decoder) checkNumber(t ir.Type, kind ir.TypeKind) {
	info := d.m.Info(t)
	if info.Kind == ir.VectorKind {
		d.spend(info.Len)
		info = d.m.Info(info.Elem)
	}
	if info.Kind != kind {
		panic(mistyped)
	}
	if info.Bits > 64 {
		d.spend(uint64(info.Bits / 8))
	}
}

// bigNumber joins words, the lowest first.
func bigNumber(words []uint64) *big.Int {
	bytes := make([]byte, 0, 8*len(words))
	for _, word := range slices.Backward(words) {
		bytes = binary.BigEndian.AppendUint64(bytes, word)
	}
	return new(big.Int).SetBytes(bytes)
}

func (d *decoder) float(t ir.Type) ir.Value {
	d.checkNumber(t, ir.FloatKind)
	switch first := d.next(); d.m.Scalar(t) {
	case ir.X86FP80: // the top 64 bits come first
		return d.m.FromBigBits(t, bigNumber([]uint64{first<<16 | d.next()&0xffff, first >> 48}))
	case ir.FP128, ir.PPCFP128:
		return d.m.FromBigBits(t, bigNumber([]uint64{first, d.next()}))
	default:
		return d.m.FromBits(t, first)
	}
}

// sequence returns the array or vector that has an operand for each of its numbers.
func (d *decoder) sequence(t ir.Type) ir.Value {
	m, info := d.m, d.m.Info(t)
	if d.code == constCString {
		d.ops = append(d.ops, 0)
	}
	if info.Kind != ir.ArrayKind && info.Kind != ir.VectorKind || info.Len != uint64(len(d.ops)) {
		panic(mistyped)
	}
	if info.Elem == ir.I8 && info.Kind == ir.ArrayKind {
		return m.ByteArray(d.text(d.ops))
	}
	if elem := m.Info(info.Elem); elem.Kind != ir.IntKind && elem.Kind != ir.FloatKind || elem.Bits > 64 {
		panic(mistyped)
	}
	d.args = slices.Grow(d.args[:0], len(d.ops))
	for _, bits := range d.ops {
		d.args = append(d.args, m.FromBits(info.Elem, bits))
	}
	return m.Aggregate(t, d.args...)
}

// constant returns the constant with the given value number, and builds it if it is still waiting.
func (d *decoder) constant(number uint64, depth int) ir.Value {
	if number >= uint64(len(d.values)) {
		panic(malformed("a constant is not defined"))
	}
	v := &d.values[number]
	if v.IsConst() {
		return v.Value
	}
	if d.f != nil && number < uint64(d.firstConstant) || int(v.Value) >= len(d.compounds) {
		panic(malformed("expected a constant"))
	}
	if depth > ir.MaxDepth {
		panic(nestedTooDeeply("constant"))
	}
	c := d.compounds[v.Value]
	r := compoundReader{decoder: d, rec: record{code: c.code, ops: d.pool[c.start:c.end]}, depth: depth + 1}
	built := r.build(v.typ)
	if d.m.Const(built).Depth > ir.MaxDepth {
		panic(nestedTooDeeply("constant"))
	}
	v.Value = built
	return built
}

// A compoundReader builds one compound.
type compoundReader struct {
	*decoder
	rec   record
	depth int
}

func (r *compoundReader) operand() ir.Value { return r.constant(r.rec.next(), r.depth) }

// typedOperand consumes a type, which the table of values has too, and a constant.
func (r *compoundReader) typedOperand() ir.Value {
	r.rec.next()
	return r.operand()
}

func (r *compoundReader) build(t ir.Type) ir.Value {
	var e ir.Expr
	switch rec := &r.rec; rec.code {
	case constAggregate:
		return r.aggregate(t)
	case constDSOLocalEquivalent, constNoCFI: // each is the address of its function
		if v := r.typedOperand(); r.m.Const(v).Type == t {
			return v
		}
		panic(mistyped)
	case constCast:
		e.Op, e.Args = castOp(rec.next()), []ir.Value{r.typedOperand()}
	case constUnary:
		e.Op, e.Args = unaryOp(rec.next()), []ir.Value{r.operand()}
	case constBinary:
		e.Op, e.Args = r.binaryOp(rec.next(), t), []ir.Value{r.operand(), r.operand()}
		e.Flags = binaryFlags(e.Op, rec.optional())
	case constCompare:
		e.Args = []ir.Value{r.typedOperand(), r.operand()}
		e.Op, e.Pred = comparison(rec.next())
	case constSelect:
		e.Op, e.Args = ir.OpSelect, []ir.Value{r.operand(), r.operand(), r.operand()}
	case constExtractElement:
		e.Op, e.Args = ir.OpExtractElement, []ir.Value{r.typedOperand(), r.typedOperand()}
	case constInsertElement:
		e.Op, e.Args = ir.OpInsertElement, []ir.Value{r.operand(), r.operand(), r.typedOperand()}
	case constShuffle:
		e.Op, e.Args = ir.OpShuffleVector, []ir.Value{r.operand(), r.operand(), r.operand()}
	case constResizingShuffle:
		e.Op, e.Args = ir.OpShuffleVector, []ir.Value{r.typedOperand(), r.operand(), r.operand()}
	case constGEP, constInRangeGEP, constOldGEP, constOldInBoundsGEP, constOldInRangeGEP:
		e = r.gep()
	default:
		panic(unknown{"constant record", rec.code})
	}
	return upgrade.Expr(r.m, t, e)
}

func (r *compoundReader) aggregate(t ir.Type) ir.Value {
	info := r.m.Info(t)
	if !info.IsAggregate() && info.Kind != ir.VectorKind || info.Opaque || info.NumMembers() != uint64(len(r.rec.ops)) {
		panic(mistyped)
	}
	for i, number := range r.rec.ops {
		if r.constant(number, r.depth); r.values[number].typ != info.Member(uint64(i)) {
			panic(mistyped)
		}
	}
	r.args = slices.Grow(r.args[:0], len(r.rec.ops))
	for _, number := range r.rec.ops {
		r.args = append(r.args, r.values[number].Value)
	}
	return r.m.Aggregate(t, r.args...)
}

func (r *compoundReader) gep() ir.Expr {
	rec := &r.rec
	e := ir.Expr{Op: ir.OpGetElementPtr, Elem: r.typeAt(rec.next())}
	switch rec.code {
	case constOldInBoundsGEP:
		e.Flags = ir.InBounds
	case constOldInRangeGEP:
		e.Flags = gepFlags(rec.next() & 1)
	case constGEP:
		e.Flags = gepFlags(rec.next())
	case constInRangeGEP:
		e.Flags = gepFlags(rec.next())
		rec.skipRange(rec.next())
	}
	e.Args = append(make([]ir.Value, 0, len(rec.ops)/2), r.typedOperand())
	for rec.more() {
		e.Args = append(e.Args, r.typedOperand())
	}
	return e
}
