package ir

import "cmp"

func (c *verifier) call(inst *Inst, args []Value, types []Type) (Type, string) {
	if fault := c.typeFault(inst.Elem); fault != "" {
		return 0, fault
	}
	sig, given := c.m.Info(inst.Elem), types[1:]
	if inst.Flags&HasToken != 0 {
		if len(given) == 0 || given[len(given)-1] != Token {
			return 0, "the convergencectrl bundle of a call must hold one token"
		}
		given = given[:len(given)-1]
	}
	callee, intrinsic := args[0], args[0].IsConst() && c.consts[args[0].Index()].intrinsic
	switch {
	case sig.Kind != FuncKind:
		return 0, c.say("call needs a function type, not %v", inst.Elem)
	case !c.facts(types[0]).isScalar(isPointer):
		return 0, c.say("the callee has type %v, but must be a pointer", types[0])
	case len(given) < len(sig.Fields) || len(given) > len(sig.Fields) && !sig.Variadic:
		return 0, c.say("%s has %d arguments, but %v takes %d", c.callName(callee), len(given), inst.Elem, len(sig.Fields))
	case intrinsic && c.m.Global(callee).Content != inst.Elem:
		return 0, c.same(c.callName(callee), inst.Elem, c.m.Global(callee).Content)
	}
	for i, t := range given {
		if i < len(sig.Fields) && t != sig.Fields[i] {
			return 0, c.same(c.say("argument %d of %s", i+1, c.callName(callee)), t, sig.Fields[i])
		}
		if !c.facts(t).is(isData) && (!intrinsic || t != Token && t != Metadata) {
			return 0, c.say("argument %d of %s cannot have type %v", i+1, c.callName(callee), t)
		}
	}
	if sig.Elem == Token && !intrinsic {
		return 0, "only an intrinsic can return a token"
	}
	return sig.Elem, c.attrs(inst.Attrs, sig.Elem, given)
}

func (c *verifier) callName(callee Value) string {
	if g := c.m.Global(callee); g != nil {
		return "the call of " + globalName(g)
	}
	return "the call"
}

func (c *verifier) terminator(op Opcode, args []Value, types []Type) string {
	switch op {
	case OpRet:
		got, want := Void, c.f.Signature().Elem
		if len(args) > 0 {
			if got = types[0]; got == Void || len(args) > 1 {
				return "ret takes one value or none"
			}
		}
		if got != want {
			return c.say("ret gives %v, but the function returns %v", got, want)
		}
	case OpBr:
		return c.target(args[0])
	case OpCondBr:
		return cmp.Or(c.same("the condition of br", types[0], I1), c.target(args[1]), c.target(args[2]))
	case OpSwitch:
		return c.switchCases(args, types)
	}
	return ""
}

func (c *verifier) target(v Value) string {
	switch {
	case !v.IsBlock():
		return "the target of a branch must be a block"
	case v.Block() == c.f.Entry():
		return "nothing may branch to the entry block"
	}
	return ""
}

func (c *verifier) switchCases(args []Value, types []Type) string {
	if !c.facts(types[0]).isScalar(isInt) {
		return c.say("switch works on an integer, not on %v", types[0])
	}
	c.switches++
	for i := 2; i < len(args); i += 2 {
		if i+1 == len(args) || c.m.ConstKind(args[i]) != ConstInt {
			return "each case of switch must be an integer constant and a block"
		}
		if fault := cmp.Or(c.same("a case of switch", types[i], types[0]), c.target(args[i+1])); fault != "" {
			return fault
		}
		seen := &c.consts[args[i].Index()].inSwitch
		if *seen == c.switches {
			return c.say("case %d of switch repeats the value of an earlier one", i/2)
		}
		*seen = c.switches
	}
	return c.target(args[1])
}
