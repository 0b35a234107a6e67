package ir

import (
	"cmp"
	"math/bits"
	"slices"
)

func (c *verifier) alloca(inst *Inst, count Type) string {
	switch fault := c.need(OpAlloca, inst.Elem, isSized); {
	case fault != "":
		return fault
	case c.m.Info(inst.Elem).Traits&NoLocal != 0:
		return c.say("%v is or holds a target extension type that cannot be in an alloca", inst.Elem)
	case !c.facts(count).isScalar(isInt):
		return c.say("the count of alloca has type %v, but must be an integer", count)
	case !c.facts(inst.Type).isScalar(isPointer):
		return c.say("alloca gives a pointer, not %v", inst.Type)
	}
	return alignFault(inst.Access.Align)
}

// access checks an instruction that reads or writes a t.
func (c *verifier) access(inst *Inst, pointer, t Type) string {
	if !c.facts(pointer).isScalar(isPointer) {
		return c.say("the address of %v has type %v, but must be a pointer", inst.Op, pointer)
	}
	if !c.facts(t).is(isSized) {
		return c.refuse(inst.Op, t, isSized)
	}
	if a := inst.Access; inst.Op > OpStore || a.Order != NotAtomic || a.Scope > ScopeThread {
		if fault := cmp.Or(c.ordering(inst), c.atomicType(inst, t)); fault != "" {
			return fault
		}
	}
	return alignFault(inst.Access.Align)
}

func (c *verifier) ordering(inst *Inst) string {
	a := inst.Access
	allowed := a.Order >= Monotonic
	switch inst.Op {
	case OpLoad:
		allowed = a.Order != Release && a.Order != AcqRel
	case OpStore:
		allowed = a.Order != Acquire && a.Order != AcqRel
	case OpFence:
		allowed = a.Order >= Acquire
	}
	switch {
	case a.Scope > ScopeThread:
		return c.say("%v has an unknown scope", inst.Op)
	case !allowed && a.Order == NotAtomic:
		return c.say("%v needs an ordering, such as seq_cst", inst.Op)
	case !allowed || a.Order > SeqCst:
		return c.say("%v cannot have the ordering %v", inst.Op, a.Order)
	}
	return ""
}

func (c *verifier) atomicType(inst *Inst, t Type) string {
	class, vectors, name := isInt|isFloat|isPointer, true, "atomic "+inst.Op.String()
	switch op := inst.RMWOp(); {
	case inst.Op == OpCmpXchg:
		class, vectors = isInt|isPointer, false
	case inst.Op != OpAtomicRMW:
	case op >= NumRMWOps:
		return "atomicrmw has an unknown operation"
	default:
		if name, vectors = "atomicrmw "+op.String(), op.IsFloat(); op.IsFloat() {
			class = isFloat
		} else if op != RMWXchg {
			class = isInt
		}
	}
	if facts := c.facts(t); !facts.is(class) || facts.lanes != 0 && !vectors {
		return c.say("%s works on %v, not on %v", name, class, t)
	}
	if width := c.m.BitsOf(t); width < 8 || bits.OnesCount64(width) != 1 {
		return c.say("%s needs a size that is a power of two bytes, which %v does not have", name, t)
	}
	return ""
}

func (c *verifier) cmpxchg(inst *Inst, types []Type) string {
	if fault := cmp.Or(c.access(inst, types[0], types[1]), c.same("the new value of cmpxchg", types[2], types[1]), c.typeFault(inst.Type)); fault != "" {
		return fault
	}
	if order := inst.Access.FailureOrder; order != Monotonic && order != Acquire && order != SeqCst {
		return "the failure ordering of cmpxchg must be monotonic, acquire or seq_cst"
	}
	if info := c.m.Info(inst.Type); info.Kind != StructKind || !slices.Equal(info.Fields, []Type{types[1], I1}) {
		return c.say("this cmpxchg gives { %v, i1 }, but is said to give %v", types[1], inst.Type)
	}
	return ""
}
