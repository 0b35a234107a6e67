package ir

import (
	"cmp"
	"slices"
)

// anyMore is set in an entry of operandCounts if that count is only the least.
const anyMore = 1 << 7

var operandCounts = [NumOpcodes]uint8{
	OpRet: anyMore, OpBr: 1, OpCondBr: 3, OpSwitch: 2 | anyMore,
	OpAdd: 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, OpFAdd: 2, 2, 2, 2, 2,
	OpTrunc: 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, OpFNeg: 1, OpFreeze: 1,
	OpICmp: 2, OpFCmp: 2, OpSelect: 3, OpPhi: anyMore, OpExtractElement: 2, OpInsertElement: 3, OpShuffleVector: 3,
	OpExtractValue: 2 | anyMore, OpInsertValue: 3 | anyMore, OpGetElementPtr: 1 | anyMore,
	OpAlloca: 1, OpLoad: 1, OpStore: 2, OpCmpXchg: 3, OpAtomicRMW: 2, OpCall: 1 | anyMore, OpDbgDeclare: 3, OpDbgValue: 3,
}

// operation checks an instruction or a constant expression, whose operands exist and have the given types.
func (c *verifier) operation(inst *Inst, args []Value, types []Type) string {
	op := inst.Op
	if op <= OpParam || op >= NumOpcodes {
		return "the opcode is unknown"
	}
	if n := int(operandCounts[op]); len(args) < n&^anyMore || n < anyMore && len(args) > n {
		return c.say("%v cannot have %d operands", op, len(args))
	}
	want, fault := c.resultType(inst, args, types)
	switch {
	case fault != "":
		return fault
	case inst.Type != want:
		return c.say("this %v gives %v, but is said to give %v", op, want, inst.Type)
	}
	return c.typeFault(want)
}

// resultType checks the operands of an operation and returns the type that it must have.
func (c *verifier) resultType(inst *Inst, args []Value, types []Type) (Type, string) {
	switch op := inst.Op; op {
	case OpRet, OpBr, OpCondBr, OpSwitch, OpUnreachable:
		return Void, c.terminator(op, args, types)
	case OpFNeg:
		return types[0], c.need(op, types[0], isFloat)
	case OpFreeze:
		return types[0], c.need(op, types[0], isData)
	case OpICmp, OpFCmp:
		return inst.Type, c.compare(inst, types)
	case OpSelect:
		return types[1], c.selection(types)
	case OpPhi:
		return inst.Type, c.phi(inst.Type, args, types)
	case OpExtractElement:
		return c.facts(types[0]).scalar, c.element(op, types[0], types[1])
	case OpInsertElement:
		return types[0], cmp.Or(c.element(op, types[0], types[2]), c.same("the element of insertelement", types[1], c.facts(types[0]).scalar))
	case OpShuffleVector:
		return inst.Type, c.shuffle(inst.Type, args[2], types)
	case OpExtractValue:
		return c.member(op, types[0], args[1:])
	case OpInsertValue:
		member, fault := c.member(op, types[0], args[2:])
		return types[0], cmp.Or(fault, c.same("the member of insertvalue", types[1], member))
	case OpGetElementPtr:
		return inst.Type, c.gep(inst, args, types)
	case OpAlloca:
		return inst.Type, c.alloca(inst, types[0])
	case OpLoad:
		return inst.Type, c.access(inst, types[0], inst.Type)
	case OpStore:
		return Void, c.access(inst, types[1], types[0])
	case OpAtomicRMW:
		return types[1], c.access(inst, types[0], types[1])
	case OpCmpXchg:
		return inst.Type, c.cmpxchg(inst, types)
	case OpFence:
		return Void, c.ordering(inst)
	case OpCall:
		return c.call(inst, args, types)
	case OpDbgDeclare, OpDbgValue:
		if args[0].IsBlock() || !args[1].IsMD() || !args[2].IsMD() {
			return Void, "a debug record takes a value, a variable and an expression"
		}
		return Void, ""
	default:
		if op.IsCast() {
			return inst.Type, c.cast(op, types[0], inst.Type)
		}
		if op.IsFloatBinary() {
			return types[0], c.pair(op, types[0], types[1], isFloat)
		}
		return types[0], c.pair(op, types[0], types[1], isInt)
	}
}

func (class typeClass) String() string {
	switch class {
	case isInt:
		return "integers"
	case isFloat:
		return "floats"
	case isPointer:
		return "pointers"
	case isInt | isPointer:
		return "integers or pointers"
	case isInt | isFloat | isPointer:
		return "integers, floats or pointers"
	case isSized:
		return "types that have a size"
	}
	return "ordinary values"
}

// need checks that op can work on t.
func (c *verifier) need(op Opcode, t Type, class typeClass) string {
	if c.facts(t).class&class != 0 {
		return ""
	}
	return c.refuse(op, t, class)
}

func (c *verifier) refuse(op Opcode, t Type, class typeClass) string {
	return cmp.Or(c.typeFault(t), c.say("%v works on %v, not on %v", op, class, t))
}

func (c *verifier) same(what string, got, want Type) string {
	if got == want {
		return ""
	}
	return c.say("%s has type %v, but must have type %v", what, got, want)
}

func (c *verifier) pair(op Opcode, x, y Type, class typeClass) string {
	switch {
	case x != y:
		return c.say("%v needs two operands of one type, but has %v and %v", op, x, y)
	case !c.facts(x).is(class):
		return c.refuse(op, x, class)
	}
	return ""
}

func (c *verifier) compare(inst *Inst, types []Type) string {
	class, known := isFloat, inst.Pred() <= FloatTrue
	if inst.Op == OpICmp {
		class, known = isInt|isPointer, IntEQ <= inst.Pred() && inst.Pred() <= IntSLE
	}
	if fault := c.pair(inst.Op, types[0], types[1], class); fault != "" {
		return fault
	}
	if !known {
		return c.say("%v has no predicate %d (%[2]v)", inst.Op, inst.Pred())
	}
	if result := c.facts(inst.Type); result.scalar != I1 || result.lanes != c.facts(types[0]).lanes {
		return c.say("%v of %v gives one i1 for each element, not %v", inst.Op, types[0], inst.Type)
	}
	return ""
}

func (c *verifier) selection(types []Type) string {
	if cond := c.facts(types[0]); cond.scalar != I1 || cond.lanes != 0 && cond.lanes != c.facts(types[1]).lanes {
		return c.say("the condition of select has type %v, but must be i1, or one i1 for each element of %v", types[0], types[1])
	}
	return c.pair(OpSelect, types[1], types[2], isData)
}

func (c *verifier) phi(t Type, args []Value, types []Type) string {
	for i := 0; i < len(args); i += 2 {
		if i+1 == len(args) || !args[i+1].IsBlock() {
			return "phi takes pairs of a value and a block"
		}
		if types[i] != t {
			return c.same("an incoming value of phi", types[i], t)
		}
	}
	return c.need(OpPhi, t, isData)
}

// castClasses gives what op converts from and to, and the sign of the change in width that it must make, if any.
func castClasses(op Opcode) (from, to typeClass, growth int) {
	switch op {
	case OpTrunc:
		return isInt, isInt, -1
	case OpZExt, OpSExt:
		return isInt, isInt, 1
	case OpFPTrunc:
		return isFloat, isFloat, -1
	case OpFPExt:
		return isFloat, isFloat, 1
	case OpFPToUI, OpFPToSI:
		return isFloat, isInt, 0
	case OpUIToFP, OpSIToFP:
		return isInt, isFloat, 0
	case OpPtrToInt, OpPtrToAddr:
		return isPointer, isInt, 0
	case OpIntToPtr:
		return isInt, isPointer, 0
	}
	return isPointer, isPointer, 0
}

func (c *verifier) cast(op Opcode, from, to Type) string {
	x, y := c.facts(from), c.facts(to)
	var reason string
	switch fromClass, toClass, growth := castClasses(op); {
	case x.class == 0 || y.class == 0:
		return cmp.Or(c.typeFault(from), c.typeFault(to))
	case op == OpBitCast:
		reason = bitcastFault(x, y)
	case !x.is(fromClass) || !y.is(toClass):
		reason = c.say("it converts %v to %v", fromClass, toClass)
	case x.lanes != y.lanes:
		reason = "it keeps the number of elements"
	case growth > 0 && y.bits <= x.bits:
		reason = "the result must be wider"
	case growth < 0 && y.bits >= x.bits:
		reason = "the result must be narrower"
	case op == OpAddrSpaceCast && from == to:
		reason = "the address spaces must differ"
	case op == OpPtrToAddr && y.bits != c.m.layout.Pointer(c.m.Info(x.scalar).Space).IndexBits:
		reason = "the result must be as wide as the pointer's index"
	}
	if reason == "" {
		return ""
	}
	return c.say("%v cannot convert %v to %v: %s", op, from, to, reason)
}

func bitcastFault(x, y typeFacts) string {
	const plain = isInt | isFloat | isPointer
	switch {
	case !x.is(plain) || !y.is(plain):
		return "it converts only integers, floats, pointers and vectors of them"
	case x.is(isPointer) != y.is(isPointer):
		return "use ptrtoint or inttoptr"
	case x.is(isPointer) && x.scalar != y.scalar:
		return "use addrspacecast"
	case uint64(x.bits)*uint64(max(x.lanes, 1)) != uint64(y.bits)*uint64(max(y.lanes, 1)):
		return "their widths differ"
	}
	return ""
}

func (c *verifier) element(op Opcode, vector, index Type) string {
	if c.facts(vector).lanes == 0 || !c.facts(index).isScalar(isInt) {
		return c.say("%v needs a vector and an integer index, but has %v and %v", op, vector, index)
	}
	return ""
}

func (c *verifier) shuffle(t Type, mask Value, types []Type) string {
	m, source, lanes := c.m, c.facts(types[0]), c.facts(types[2])
	if source.lanes == 0 || types[0] != types[1] {
		return c.say("shufflevector needs two vectors of one type, but has %v and %v", types[0], types[1])
	}
	if !mask.IsConst() || m.ConstKind(mask) == ConstExpr || lanes.scalar != I32 || lanes.lanes == 0 {
		return "the mask of shufflevector must be a constant vector of i32"
	}
	for _, lane := range m.Operands(mask) {
		if n, ok := m.Uint(lane); !m.IsUndefined(lane) && (!ok || n >= 2*uint64(source.lanes)) {
			return c.say("each lane in the mask of shufflevector must be poison or below %d", 2*uint64(source.lanes))
		}
	}
	if result := c.facts(t); result.scalar != source.scalar || result.lanes != lanes.lanes {
		return c.say("this shufflevector gives %d elements of %v, but is said to give %v", lanes.lanes, source.scalar, t)
	}
	return ""
}

// member returns the type that the indices of an extractvalue or insertvalue lead to.
func (c *verifier) member(op Opcode, t Type, indices []Value) (Type, string) {
	if fault := c.typeFault(t); fault != "" {
		return 0, fault
	}
	for _, index := range indices {
		info := c.m.Info(t)
		i, ok := c.m.Uint(index)
		switch {
		case !ok || c.m.Const(index).Type != I32:
			return 0, c.say("the indices of %v must be i32 constants", op)
		case !info.IsAggregate():
			return 0, c.say("%v indexes structs and arrays, not %v", op, t)
		case i >= info.NumMembers():
			return 0, c.say("%v names member %d of %v, which has %d", op, i, t, info.NumMembers())
		}
		t = info.Member(i)
	}
	return t, ""
}

func (c *verifier) gep(inst *Inst, args []Value, types []Type) string {
	base, t := c.facts(types[0]), inst.Elem
	if !base.is(isPointer) {
		return c.say("the base of getelementptr has type %v, but must be a pointer", types[0])
	}
	if fault := c.need(OpGetElementPtr, t, isSized); fault != "" {
		return fault
	}
	lanes := base.lanes
	for i := 1; i < len(args); i++ {
		index := c.facts(types[i])
		if !index.is(isInt) {
			return c.say("index %d of getelementptr has type %v, but must be an integer", i, types[i])
		}
		if lanes = cmp.Or(lanes, index.lanes); index.lanes != 0 && index.lanes != lanes {
			return "the vector operands of getelementptr must have one length"
		}
		if i == 1 {
			continue
		}
		info, field := c.m.Info(t), uint64(0)
		if info.Kind == StructKind {
			var known bool
			if field, known = c.m.fieldIndex(args[i]); !known || index.scalar != I32 || !isSplat(c.m.Operands(args[i])) {
				return c.say("index %d of getelementptr selects a field of %v, so it must be an i32 constant", i, t)
			}
		}
		if info.Member(field) == 0 {
			return c.say("index %d of getelementptr names no member of %v", i, t)
		}
		t = info.Member(field)
	}
	if result := c.facts(inst.Type); result.scalar != base.scalar || result.lanes != lanes {
		return c.say("getelementptr on %v cannot give %v", types[0], inst.Type)
	}
	return ""
}

func isSplat(members []Value) bool {
	return !slices.ContainsFunc(members, func(v Value) bool { return v != members[0] })
}
