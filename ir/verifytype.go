package ir

import (
	"cmp"
	"math"
)

// typeFacts is what the checks of instructions ask about a type. It is zero for an invalid one.
type typeFacts struct {
	class  typeClass
	scalar Type   // the element of a vector, else the type itself
	lanes  uint32 // zero unless it is a vector
	bits   uint32 // of the scalar
}

type typeClass uint8

const (
	isValid   typeClass = 1 << iota
	isData              // can be a member of an aggregate, a parameter of any function, a phi or a select
	isSized             // can be in memory
	isInt               // these three hold for vectors too
	isFloat             //
	isPointer           //
)

func (t typeFacts) is(oneOf typeClass) bool       { return t.class&oneOf != 0 }
func (t typeFacts) isScalar(oneOf typeClass) bool { return t.is(oneOf) && t.lanes == 0 }

// facts describes any number that is meant as a type.
func (c *verifier) facts(t Type) typeFacts {
	if int(t) < len(c.types) {
		return c.types[t]
	}
	return typeFacts{}
}

func (c *verifier) typeFault(t Type) string {
	if c.facts(t).class != 0 {
		return ""
	}
	return c.whyInvalid(t)
}

func (c *verifier) whyInvalid(t Type) string {
	if t == 0 {
		return "a type is missing"
	}
	return cmp.Or(c.typeFaults[t], "a type belongs to another module")
}

// checkTypes describes all types, each after its parts. An invalid one is an error only where it is used.
func (c *verifier) checkTypes() {
	c.types = make([]typeFacts, c.m.NumTypes())
	for t := Void; int(t) < len(c.types); t++ {
		if fault := c.checkType(t); fault != "" {
			if c.typeFaults == nil {
				c.typeFaults = make(map[Type]string)
			}
			c.typeFaults[t] = fault
		}
	}
}

// malformedType returns the fault of the first type whose parts are wrong. One that is only beyond a limit may go unused.
func (c *verifier) malformedType() string {
	for t := Void; len(c.typeFaults) > 0 && int(t) < len(c.types); t++ {
		if info := c.m.Info(t); c.typeFaults[t] != "" && info.Depth <= MaxDepth && max(info.Size, info.Leaves) < MaxSize {
			return c.typeFaults[t]
		}
	}
	return ""
}

func (c *verifier) checkType(t Type) string {
	info := c.m.Info(t)
	if info.Depth > MaxDepth {
		return c.say("a type is nested deeper than the limit of %d levels", MaxDepth)
	}
	if fault := c.typeParts(info); fault != "" {
		return fault
	}
	if info.Size >= MaxSize || info.Leaves >= MaxSize {
		return c.say("%v is too large: the limit is 2^48 bytes or members", t)
	}
	facts := typeFacts{class: isValid | isData, scalar: t, bits: info.Bits}
	switch info.Kind {
	case IntKind:
		facts.class |= isInt
	case FloatKind:
		facts.class |= isFloat
	case PointerKind:
		facts.class |= isPointer
	case VectorKind:
		facts = c.types[info.Elem]
		facts.lanes = uint32(info.Len)
	case VoidKind, LabelKind, MetadataKind, TokenKind, FuncKind:
		facts.class = isValid
	}
	if info.Traits&Unsized == 0 {
		facts.class |= isSized
	}
	c.types[t] = facts
	return ""
}

func (c *verifier) typeParts(info *TypeInfo) string {
	for _, t := range info.Fields {
		switch fault := c.typeFault(t); {
		case fault != "":
			return fault
		case info.Kind == StructKind && !c.types[t].is(isData):
			return c.say("a struct cannot hold %v", t)
		case info.Kind == FuncKind && !c.types[t].is(isData) && t != Token && t != Metadata:
			return c.say("a parameter cannot have type %v", t)
		}
	}
	switch info.Kind {
	case IntKind:
		if info.Bits == 0 || info.Bits > MaxIntBits {
			return c.say("an integer type has 1 to %d bits, not %d", MaxIntBits, info.Bits)
		}
	case PointerKind:
		if info.Space >= 1<<24 {
			return c.say("an address space is below 2^24, and %d is not", info.Space)
		}
	case VectorKind, ArrayKind, FuncKind:
		return c.elemFault(info)
	}
	return ""
}

func (c *verifier) elemFault(info *TypeInfo) string {
	switch elem := c.facts(info.Elem); {
	case elem.class == 0:
		return c.whyInvalid(info.Elem)
	case info.Kind == VectorKind && !elem.isScalar(isInt|isFloat|isPointer):
		return c.say("a vector holds integers, floats or pointers, not %v", info.Elem)
	case info.Kind == VectorKind && (info.Len == 0 || info.Len > math.MaxUint32):
		return c.say("a vector has 1 to 2^32-1 elements, not %d", info.Len)
	case info.Kind == ArrayKind && !elem.is(isData):
		return c.say("an array cannot hold %v", info.Elem)
	case info.Kind == FuncKind && !elem.is(isData) && info.Elem != Void && info.Elem != Token:
		return c.say("a function cannot return %v", info.Elem)
	}
	return ""
}

// typeName spells t for a message. Shared parts can make the full spelling exponentially long.
func (c *verifier) typeName(t Type) string {
	budget := 64
	var spend func(t Type)
	spend = func(t Type) {
		info := c.m.Info(t)
		if budget--; budget < 0 || info.Kind == StructKind && info.Name != "" {
			return
		}
		if info.Elem != 0 {
			spend(info.Elem)
		}
		for _, field := range info.Fields {
			spend(field)
		}
	}
	if int(t) >= len(c.types) {
		return "a type of another module"
	}
	if spend(t); budget < 0 {
		return "a type of many parts"
	}
	return c.m.TypeString(t)
}

// constFacts is what is known of a constant.
type constFacts struct {
	typ       Type // zero until it has been found valid
	intrinsic bool
	inSwitch  uint32 // the last switch that had it as a case
}

// constant checks that v is a valid constant, and records its type if so.
func (c *verifier) constant(v Value) string {
	switch {
	case !v.IsConst():
		return "expected a constant"
	case v.Index() == 0 || int(v.Index()) >= len(c.consts):
		return "a constant belongs to another module"
	case c.consts[v.Index()].typ != 0:
		return ""
	}
	k := c.m.Const(v)
	if k.Depth > MaxDepth {
		return c.say("a constant is nested deeper than the limit of %d levels", MaxDepth)
	}
	if fault := c.typeFault(k.Type); fault != "" {
		return fault
	}
	for _, operand := range c.m.Operands(v) {
		if fault := c.constant(operand); fault != "" {
			return fault
		}
	}
	if fault := c.constantForm(v, k); fault != "" {
		return fault
	}
	g := c.m.Global(v)
	c.consts[v.Index()] = constFacts{typ: k.Type, intrinsic: g != nil && g.Func != nil && g.Func.Intrinsic != ""}
	return ""
}

func (c *verifier) constantForm(v Value, k *Const) string {
	facts, info := c.types[k.Type], c.m.Info(k.Type)
	switch k.Kind {
	case ConstInt:
		if !facts.isScalar(isInt) {
			return c.say("an integer constant cannot have type %v", k.Type)
		}
	case ConstFloat:
		if !facts.isScalar(isFloat) {
			return c.say("a float constant cannot have type %v", k.Type)
		}
	case ConstNull, ConstUndef, ConstPoison:
		if !facts.is(isData) && k.Type != Token {
			return c.say("a constant cannot have type %v", k.Type)
		}
		if k.Kind == ConstNull && info.Kind == TargetKind && info.Traits&NoZero != 0 {
			return c.say("%v has no zeroinitializer; use poison", k.Type)
		}
	case ConstAggregate:
		return c.members(k.Type, c.m.Operands(v))
	case ConstExpr:
		return c.expr(k.Type, c.m.Expr(v))
	case ConstGlobal:
		switch g := c.m.Global(v); {
		case g.Kind == GlobalUndefined:
			return globalName(g) + " is used but never declared"
		case c.listed != nil && !c.listed[g.Index]:
			return globalName(g) + " is used but has been removed from the module"
		case info.Kind != PointerKind:
			return c.say("the address of %s must be a pointer, not %v", globalName(g), k.Type)
		}
	}
	return ""
}

func (c *verifier) members(t Type, members []Value) string {
	info := c.m.Info(t)
	if !info.IsAggregate() && info.Kind != VectorKind || info.NumMembers() != uint64(len(members)) {
		return c.say("a constant of type %v cannot have %d members", t, len(members))
	}
	for i, member := range members {
		if got, want := c.consts[member.Index()].typ, info.Member(uint64(i)); got != want {
			return c.say("member %d of a constant %v has type %v, but must have type %v", i, t, got, want)
		}
	}
	return ""
}

func (c *verifier) expr(t Type, e *Expr) string {
	if e.Op < OpAdd || e.Op > OpGetElementPtr || e.Op == OpPhi || e.Op == OpFreeze {
		return c.say("%v cannot be a constant expression", e.Op)
	}
	types := make([]Type, len(e.Args))
	for i, arg := range e.Args {
		if c.consts[arg.Index()].intrinsic {
			return intrinsicAddress
		}
		types[i] = c.consts[arg.Index()].typ
	}
	if fault := c.operation(&Inst{Op: e.Op, sub: uint8(e.Pred), Type: t, Elem: e.Elem}, e.Args, types); fault != "" {
		return "in a constant expression: " + fault
	}
	return ""
}
