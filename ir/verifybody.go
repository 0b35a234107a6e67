package ir

import "slices"

// bodyState is the verifier's memory for one body. It is reused for the next.
type bodyState struct {
	f        *Function
	home     []Block // by value: its block, once the walk has passed it
	blocks   []blockFacts
	distant  []use  // the uses that the walk could not prove to be dominated
	operands []Type // of the instruction at hand
	switches uint32 // counts them, to tell their cases apart
	preds    Predecessors
	dom      Dominators
}

type blockFacts struct {
	inBody   bool
	edges    uint32 // from this block to that of the phi at hand, not yet matched
	phi, arg Value  // the last phi that named this block, and the value that it gave
}

// A use happens in a block: for a phi, at the end of the predecessor.
type use struct {
	user, value Value
	block       Block
}

const intrinsicAddress = "an intrinsic has no address: it can only be called"

func (c *verifier) body(f *Function) {
	c.f, c.distant = f, slices.Grow(c.distant[:0], 2*f.NumBlocks())
	c.home, c.blocks = zeroed(c.home, f.NumValues()), zeroed(c.blocks, f.NumBlocks())
	if fault := c.outline(); fault != "" {
		c.report(f.Errorf(0, "%s", fault))
		return
	}
	if homeless := f.blocks[0].insts; len(homeless) > 0 {
		c.reportAt(homeless[0], "it is in no block; give the builder one of this function with Start or Resume")
		return
	}
	before := len(c.errors)
	for _, b := range f.Blocks {
		c.block(b)
	}
	// The rest relies on every operand and terminator being sound.
	if len(c.errors) > before || len(c.distant) == 0 && !f.MayHave(OpPhi) {
		return
	}
	c.preds.Find(f)
	if f.MayHave(OpPhi) {
		for _, b := range f.Blocks {
			for _, phi := range f.Phis(b) {
				c.reportAt(phi, c.incoming(phi, c.preds.Of(b)))
			}
		}
	}
	if len(c.errors) == before && len(c.distant) > 0 {
		c.dominance()
	}
}

func (c *verifier) reportAt(v Value, fault string) {
	if fault != "" && !c.full() {
		c.report(c.f.Errorf(v, "%s", fault))
	}
}

// outline checks the parameters and the list of blocks.
func (c *verifier) outline() string {
	f := c.f
	if f.mistake != "" {
		return f.mistake
	}
	for i, t := range f.Signature().Fields {
		p := f.Param(i)
		if int(p) >= len(f.insts) || f.insts[p].Op != OpParam || f.insts[p].Type != t {
			return "its type has changed since its body was started"
		}
		c.home[p] = f.Entry()
	}
	for _, b := range f.Blocks {
		switch {
		case b == 0 || int(b) >= len(c.blocks):
			return "its body has a block of another function"
		case c.blocks[b].inBody:
			return c.say("%s is in the body twice; start a block once, and resume it later", c.blockName(b))
		}
		c.blocks[b].inBody = true
	}
	return ""
}

func (c *verifier) block(b Block) {
	f := c.f
	insts, previous := f.Insts(b), OpPhi
	for _, v := range insts {
		if v == 0 || int(v) >= len(f.insts) || c.home[v] != 0 {
			c.reportAt(0, c.blockName(b)+" lists something that is no instruction, or one that is listed already")
			return
		}
		inst := &f.insts[v]
		var fault string
		switch {
		case previous.IsTerminator():
			fault = c.say("%v comes after the terminator of %s", inst.Op, c.blockName(b))
		case inst.Op == OpPhi && b == f.Entry():
			fault = "the entry block has no predecessors, so it cannot have a phi"
		case inst.Op == OpPhi && previous != OpPhi:
			fault = "a phi must come before the other instructions of its block"
		default:
			fault = c.instruction(v, inst, b)
		}
		if fault != "" {
			if c.reportAt(v, fault); c.full() {
				return
			}
		}
		c.home[v], previous = b, inst.Op
	}
	if !previous.IsTerminator() {
		last := Value(0)
		if len(insts) > 0 {
			last = insts[len(insts)-1]
		}
		c.reportAt(last, c.blockName(b)+" does not end with a terminator: ret, br, switch or unreachable")
	}
}

func (c *verifier) instruction(v Value, inst *Inst, b Block) string {
	f, entry := c.f, c.f.Blocks[0]
	args, homes, consts := f.Args(v), c.home, c.consts
	if len(args) > len(c.operands) {
		c.operands = make([]Type, 2*len(args))
	}
	types := c.operands[:len(args)]
	for i, arg := range args {
		switch index, called := int(arg-constTag), i == 0 && inst.Op == OpCall; {
		case arg != 0 && int(arg) < len(homes):
			at := b
			if inst.Op == OpPhi && i+1 < len(args) {
				at = args[i+1].Block()
			}
			if home := homes[arg]; home != entry && home != at || home == 0 {
				c.distant = append(c.distant, use{v, arg, at})
			}
			types[i] = f.insts[arg].Type
		case uint(index) < uint(len(consts)) && consts[index].typ != 0 && (called || !consts[index].intrinsic):
			types[i] = consts[index].typ
		default:
			if fault := c.operand(arg, called); fault != "" {
				return c.say("operand %d of %v: %s", i+1, inst.Op, fault)
			}
			types[i] = f.TypeOf(arg)
		}
	}
	if fault := c.operation(inst, args, types); fault != "" {
		return fault
	}
	if inst.Flags&annotated != 0 || f.locs != nil {
		if loc := f.Loc(v); !c.hasNode(max(loc.Scope, loc.InlinedAt)) {
			return missingNode
		}
		return c.attachments(f.Attachments(v))
	}
	return ""
}

// operand checks any operand but a local value of the function.
func (c *verifier) operand(v Value, called bool) string {
	switch {
	case v == 0:
		return "it is missing"
	case v.IsLocal():
		return "it belongs to another function"
	case v.IsBlock():
		if b := v.Block(); int(b) >= len(c.blocks) || !c.blocks[b].inBody {
			return "it names a block that is not in the body of this function, as it was never started"
		}
	case v.IsMD():
		if !c.hasNode(v.MD()) {
			return missingNode
		}
	default:
		if fault := c.constant(v); fault != "" || called {
			return fault
		}
		if c.consts[v.Index()].intrinsic {
			return intrinsicAddress
		}
	}
	return ""
}

// incoming checks that a phi has one value for each edge that enters its block.
func (c *verifier) incoming(phi Value, preds []Block) string {
	for _, pred := range preds {
		c.blocks[pred].edges++
	}
	fault := c.matchEdges(phi)
	for _, pred := range preds {
		if c.blocks[pred].edges > 0 && fault == "" {
			fault = c.say("phi lacks a value for an edge from %s", c.blockName(pred))
		}
		c.blocks[pred].edges = 0
	}
	return fault
}

func (c *verifier) matchEdges(phi Value) string {
	for args := c.f.Args(phi); len(args) > 0; args = args[2:] {
		from := &c.blocks[args[1].Block()]
		switch {
		case from.edges == 0 && from.phi == phi:
			return c.say("phi has more values for %s than there are edges from it", c.blockName(args[1].Block()))
		case from.edges == 0:
			return c.say("phi has a value for %s, which is not a predecessor", c.blockName(args[1].Block()))
		case from.phi == phi && from.arg != args[0]:
			return c.say("phi has two different values for %s", c.blockName(args[1].Block()))
		}
		from.edges, from.phi, from.arg = from.edges-1, phi, args[0]
	}
	return ""
}

func (c *verifier) dominance() {
	f := c.f
	c.dom.Find(f, c.preds)
	for _, u := range c.distant {
		switch home, op := c.home[u.value], f.Op(u.user); {
		case home == 0:
			c.reportAt(u.user, c.say("%v uses %s, which is in no block of this function", op, c.valueName(u.value)))
		case op.IsDebug() || !c.dom.Reachable(u.block):
		case home == u.block && op != OpPhi:
			c.reportAt(u.user, c.say("%v uses %s before it is defined", op, c.valueName(u.value)))
		case !c.dom.Dominates(home, u.block):
			c.reportAt(u.user, c.say("%v uses %s, whose definition in %s does not dominate %s",
				op, c.valueName(u.value), c.blockName(home), c.blockName(u.block)))
		}
		if c.full() {
			return
		}
	}
}

func (c *verifier) valueName(v Value) string {
	if name := c.f.NameOf(v); name != "" {
		return string(AppendName([]byte{'%'}, name))
	}
	return "the result of " + c.f.Op(v).String()
}

func (c *verifier) blockName(b Block) string {
	if name := c.f.BlockName(b); name != "" {
		return string(AppendName([]byte("block %"), name))
	}
	return c.say("block number %d", slices.Index(c.f.Blocks, b)+1)
}
