package bitcode

import (
	"fmt"

	"github.com/llc-spirv/llcspirv/internal/upgrade"
	"github.com/llc-spirv/llcspirv/ir"
)

// operand consumes a value whose type the instruction implies.
func (d *decoder) operand() ir.Value { return d.relative(d.next()).Value }

// typedOperand consumes a value, and its type if it is a forward reference.
func (d *decoder) typedOperand() value {
	v := d.relative(d.next())
	if v.typ == 0 {
		v.typ = d.nextType()
	}
	return v
}

func (d *decoder) label() ir.Value { return d.blockAt(d.next()) }

// emit makes an instruction, whose other fields the caller sets.
func (d *decoder) emit(op ir.Opcode, t ir.Type, args ...ir.Value) *ir.Inst {
	v, inst := d.f.NewPlainInst(op, t, args)
	inst.Pos = ir.Pos(d.numInsts + 1)
	if t != ir.Void {
		d.values = append(d.values, value{v, t})
	}
	if d.sawForward {
		d.incomplete, d.sawForward = append(d.incomplete, v), false
	}
	return inst
}

func (d *decoder) terminate(op ir.Opcode, args ...ir.Value) {
	d.emit(op, ir.Void, args...)
	d.blockEnds = append(d.blockEnds, d.instAt(d.numInsts))
	d.open = len(d.blockEnds) < len(d.f.Blocks)
}

func (d *decoder) readInstruction() {
	switch d.code {
	case instLoad, instAtomicLoad:
		pointer := d.typedOperand()
		d.readAccess(d.emit(ir.OpLoad, d.nextType(), pointer.Value), d.code == instAtomicLoad)
	case instStore, instAtomicStore:
		pointer, v := d.typedOperand(), d.typedOperand()
		d.readAccess(d.emit(ir.OpStore, ir.Void, v.Value, pointer.Value), d.code == instAtomicStore)
	case instAlloca:
		d.readAlloca()
	case instGEP:
		d.readGEP()
	case instBinary:
		x, y := d.typedOperand(), d.operand()
		op := d.binaryOp(d.next(), x.typ)
		d.emit(op, x.typ, x.Value, y).Flags = binaryFlags(op, d.optional())
	case instCast:
		x, t, op := d.typedOperand(), d.nextType(), castOp(d.next())
		if op == ir.OpBitCast && d.hasByteTypes {
			op = upgrade.ByteCast(d.m, x.typ, t)
		}
		d.emit(op, t, x.Value).Flags = castFlags(op, d.optional())
	case instUnary:
		x, op := d.typedOperand(), unaryOp(d.next())
		d.emit(op, x.typ, x.Value).Flags = fastMathFlags(d.optional())
	case instFreeze:
		x := d.typedOperand()
		d.emit(ir.OpFreeze, x.typ, x.Value)
	case instCompare:
		d.readCompare()
	case instSelect:
		x, y, condition := d.typedOperand(), d.operand(), d.typedOperand()
		d.emit(ir.OpSelect, x.typ, condition.Value, x.Value, y).Flags = fastMathFlags(d.optional())
	case instPhi:
		d.readPhi()
	case instExtractElement:
		vector, index := d.typedOperand(), d.typedOperand()
		d.emit(ir.OpExtractElement, d.m.Scalar(vector.typ), vector.Value, index.Value)
	case instInsertElement:
		vector, element, index := d.typedOperand(), d.operand(), d.typedOperand()
		d.emit(ir.OpInsertElement, vector.typ, vector.Value, element, index.Value)
	case instShuffle:
		x, y, mask := d.typedOperand(), d.operand(), d.typedOperand()
		d.emit(ir.OpShuffleVector, d.shuffled(x.typ, mask.typ), x.Value, y, mask.Value)
	case instExtractValue, instInsertValue:
		d.readMemberAccess()
	case instCall:
		d.readCall()
	case instCmpXchg:
		d.readCmpXchg()
	case instAtomicRMW:
		d.readAtomicRMW()
	case instFence:
		d.emit(ir.OpFence, ir.Void).Access = ir.Access{Order: d.ordering(), Scope: d.scope()}
	default:
		d.readTerminator()
	}
	for d.more() { // a newer LLVM may have added an operand that changes the meaning
		if extra := d.next(); extra != 0 {
			panic(unknown{"last operand", extra})
		}
	}
	d.numInsts++
}

func (d *decoder) readTerminator() {
	switch code := d.code; {
	case code == instBr && len(d.ops) == 1:
		d.terminate(ir.OpBr, d.label())
	case code == instBr:
		then, otherwise := d.label(), d.label()
		d.terminate(ir.OpCondBr, d.operand(), then, otherwise)
	case code == instRet && len(d.ops) == 0:
		d.terminate(ir.OpRet)
	case code == instRet:
		d.terminate(ir.OpRet, d.typedOperand().Value)
	case code == instSwitch:
		d.nextType()
		d.args = append(d.args[:0], d.operand(), d.label())
		for d.more() {
			d.args = append(d.args, d.constant(d.next(), 0), d.label())
		}
		d.terminate(ir.OpSwitch, d.args...)
	case code == instUnreachable:
		d.terminate(ir.OpUnreachable)
	case code == instInvoke, code == instResume, instLandingPad <= code && code <= instCatchSwitch:
		panic(noMeaning("exception handling (invoke, landingpad, resume)", "invoke"))
	case code == instIndirectBr:
		panic(noMeaning("indirectbr", "indirectbr"))
	case code == instCallBr:
		panic(noMeaning("callbr", "callbr"))
	case code == instVAArg:
		panic(noMeaning("va_arg", "va_arg"))
	default:
		panic(unknown{"instruction record", code})
	}
}

func (d *decoder) readAccess(inst *ir.Inst, atomic bool) {
	inst.Access.Align, inst.Flags = alignment(d.next()), flagIf(d.next(), 0, ir.Volatile)
	if atomic {
		inst.Access.Order, inst.Access.Scope = d.ordering(), d.scope()
	}
}

func (d *decoder) ordering() ir.Ordering {
	code := d.next()
	if code > uint64(ir.SeqCst) {
		panic(unknown{"memory ordering", code})
	}
	return ir.Ordering(code)
}

func (d *decoder) scope() ir.Scope {
	id := d.next()
	if id >= uint64(len(d.scopes)) {
		panic(malformed("a synchronization scope is not defined"))
	}
	return d.scopes[id]
}

func (d *decoder) readAlloca() {
	const hasElemType = 1 << 6
	t, elem, _ := d.allocaType, d.nextType(), d.next() // the last is the type of the count
	count, packed := d.absolute(d.next()), d.next()
	if packed&hasElemType == 0 {
		panic(malformed("an alloca has no type"))
	}
	if d.more() {
		t = d.m.PointerType(addressSpace(d.next()))
	}
	inst := d.emit(ir.OpAlloca, t, count.Value)
	inst.Elem, inst.Access.Align = elem, alignment(packed&0x1f|packed>>8&7<<5)
}

func (d *decoder) readGEP() {
	flags, elem, base := gepFlags(d.next()), d.nextType(), d.typedOperand()
	t := base.typ
	d.args = append(d.args[:0], base.Value)
	for d.more() {
		index := d.typedOperand()
		if d.m.Kind(index.typ) == ir.VectorKind && d.m.Kind(t) == ir.PointerKind {
			t = d.m.Like(index.typ, t)
		}
		d.args = append(d.args, index.Value)
	}
	inst := d.emit(ir.OpGetElementPtr, t, d.args...)
	inst.Flags, inst.Elem = flags, elem
}

func (d *decoder) readCompare() {
	x, y := d.typedOperand(), d.operand()
	op, predicate := comparison(d.next())
	inst := d.emit(op, d.m.Like(x.typ, ir.I1), x.Value, y)
	inst.SetPred(predicate)
	if flags := d.optional(); op == ir.OpFCmp {
		inst.Flags = fastMathFlags(flags)
	}
}

func (d *decoder) readPhi() {
	t := d.nextType()
	d.args = d.args[:0]
	for range (len(d.ops) - 1) / 2 {
		d.args = append(d.args, d.relative(uint64(signed(d.next()))).Value, d.label())
	}
	d.emit(ir.OpPhi, t, d.args...).Flags = fastMathFlags(d.optional())
}

// shuffled returns the result type of a shufflevector.
func (d *decoder) shuffled(vector, mask ir.Type) ir.Type {
	switch from, to := d.m.Lanes(vector), d.m.Lanes(mask); {
	case from == 0 || to == 0:
		panic(malformed("shufflevector needs vectors"))
	case from == to:
		return vector
	default:
		return d.m.VectorType(to, d.m.Scalar(vector))
	}
}

// readMemberAccess reads an extractvalue or an insertvalue.
func (d *decoder) readMemberAccess() {
	aggregate := d.typedOperand()
	d.args = append(d.args[:0], aggregate.Value)
	if d.code == instInsertValue {
		d.args = append(d.args, d.typedOperand().Value)
	}
	member := aggregate.typ
	for _, index := range d.rest() {
		if member = d.m.Info(member).Member(index); member == 0 || index >= 1<<32 {
			panic(malformed("an index does not fit its aggregate"))
		}
		d.args = append(d.args, d.m.FromBits(ir.I32, index))
	}
	if d.code == instInsertValue {
		d.emit(ir.OpInsertValue, aggregate.typ, d.args...)
	} else {
		d.emit(ir.OpExtractValue, member, d.args...)
	}
}

func (d *decoder) readCmpXchg() {
	pointer, expected, replacement := d.typedOperand(), d.typedOperand(), d.operand()
	inst := d.emit(ir.OpCmpXchg, d.m.StructType(expected.typ, ir.I1), pointer.Value, expected.Value, replacement)
	inst.Flags = flagIf(d.next(), 0, ir.Volatile)
	inst.Access = ir.Access{Order: d.ordering(), Scope: d.scope(), FailureOrder: d.ordering()}
	inst.Flags |= flagIf(d.next(), 0, ir.Weak)
	inst.Access.Align = alignment(d.optional())
}

func (d *decoder) readAtomicRMW() {
	pointer, v, op := d.typedOperand(), d.typedOperand(), d.next()
	if op >= uint64(ir.NumRMWOps) {
		panic(unknown{"atomicrmw operation", op})
	}
	inst := d.emit(ir.OpAtomicRMW, v.typ, pointer.Value, v.Value)
	inst.Flags = flagIf(d.next(), 0, ir.Volatile)
	inst.SetRMWOp(ir.RMWOp(op))
	inst.Access = ir.Access{Order: d.ordering(), Scope: d.scope(), Align: alignment(d.optional())}
}

func (d *decoder) readCall() {
	const hasSignature, hasFlags = 1 << 15, 1 << 17
	attrs, packed, flags := d.attrsAt(d.next()), d.next(), ir.Flags(0)
	if packed&hasFlags != 0 {
		flags = fastMathFlags(d.next())
	}
	if packed&hasSignature == 0 {
		panic(malformed("a call has no type"))
	}
	funcType := d.signatureAt(d.next())
	signature := d.m.Info(funcType)
	d.args = append(d.args[:0], d.typedOperand().Value)
	for _, t := range signature.Fields {
		switch t {
		case ir.Metadata:
			d.args = append(d.args, d.metadataOperand())
		case ir.Label:
			d.args = append(d.args, d.label())
		default:
			d.args = append(d.args, d.operand())
		}
	}
	for signature.Variadic && d.more() {
		d.args = append(d.args, d.typedOperand().Value)
	}
	if d.token != 0 || d.bundle != "" {
		flags |= d.applyBundles()
	}
	inst := d.emit(ir.OpCall, signature.Elem, d.args...)
	inst.Flags, inst.Elem, inst.Attrs = flags, funcType, attrs
	inst.SetCallConv(callConv(packed >> 1 & 0x3ff))
}

// metadataOperand consumes an argument of type metadata. One that wraps a value gives that value.
func (d *decoder) metadataOperand() ir.Value {
	id := uint64(uint32(len(d.values)) - uint32(d.next()))
	if e := d.entry(id); e.code == mdValue {
		return d.absolute(uint64(e.at)).Value
	}
	return d.node(id).Value()
}

// readBundle notes an operand bundle of the call that follows.
func (d *decoder) readBundle() {
	if d.tags == nil && d.bundleTags.id != 0 {
		for s := d.enter(d.bundleTags); s.nextRecord(&d.nodeRecord); {
			d.tags = append(d.tags, d.text(d.nodeRecord.ops))
		}
	}
	id := d.next()
	if id >= uint64(len(d.tags)) {
		panic(malformed("the tag of an operand bundle is not defined"))
	}
	if tag := d.tags[id]; tag == "convergencectrl" {
		d.token = d.typedOperand().Value
	} else {
		d.bundle = fmt.Sprintf("the operand bundle %q", tag)
	}
}

// applyBundles adds the bundles to the operands of a call, and returns the flag that says so.
func (d *decoder) applyBundles() (flags ir.Flags) {
	// The bundles of an assumption only say more of what may be assumed.
	if callee := d.m.Global(d.args[0]); d.bundle != "" && (callee == nil || callee.Name != "llvm.assume") {
		panic(refused(d.bundle + " cannot be expressed in SPIR-V; compile the source for a SPIR-V target"))
	}
	if d.token != 0 {
		flags = ir.HasToken
		d.args, d.sawForward = append(d.args, d.token), true
	}
	d.token, d.bundle = 0, ""
	return flags
}
