package ir

import (
	"iter"
	"maps"
	"slices"
)

// A Function is a declaration, or a definition with its body.
//
// Its parameters are the values 1 to n. An instruction belongs to the function
// while a block lists it; taking it off the list deletes it, and its id is not reused.
type Function struct {
	*Global
	Module   *Module
	CallConv CallConv
	// Intrinsic is the name of an intrinsic without "llvm." and type suffixes,
	// such as "umul.with.overflow". It is empty for any other function.
	Intrinsic string

	// Blocks lists the blocks of the body in their order, the entry first.
	Blocks []Block

	insts  []Inst
	args   []Value
	blocks []blockData
	ops    uint64 // a bit for each opcode that was ever created

	// Side tables by value, made on first use and grown on demand.
	aliases     []Value
	names       []string
	locs        []Loc
	attachments map[Value]Attachments

	constructs []Construct // by block, made on first use
	mistake    string      // the first that [Builder.Fail] recorded
}

type blockData struct {
	insts []Value
	name  string
}

// IsDeclaration reports whether f has no body.
func (f *Function) IsDeclaration() bool { return len(f.Blocks) == 0 }

// Signature describes the function's type: Elem is the result and Fields are the parameters.
func (f *Function) Signature() *TypeInfo { return f.Module.Info(f.Content) }

// Attributes returns the attributes of the function, its result and its parameters.
func (f *Function) Attributes() *Attrs { return f.Module.Attrs(f.Attrs) }

// NumParams returns the number of parameters.
func (f *Function) NumParams() int { return len(f.Signature().Fields) }

// Param returns parameter i, counted from 0. It is a value once the function has a body.
func (f *Function) Param(i int) Value { return Value(i + 1) }

// NumValues returns one more than the greatest local value, deleted ones included.
func (f *Function) NumValues() int { return len(f.insts) }

// NumBlocks returns one more than the greatest block id, deleted ones included.
func (f *Function) NumBlocks() int { return len(f.blocks) }

// Reserve starts the body if there is none, and makes room for that many more instructions, operands and blocks.
func (f *Function) Reserve(insts, args, blocks int) {
	if f.insts == nil {
		f.start(make([]Inst, 0, 1+f.NumParams()+insts), blocks)
	}
	f.insts, f.args = slices.Grow(f.insts, insts), slices.Grow(f.args, args)
	f.blocks, f.Blocks = slices.Grow(f.blocks, blocks), slices.Grow(f.Blocks, blocks)
}

// start begins a body that has only its parameters, in the given room.
func (f *Function) start(room []Inst, blocks int) {
	f.insts = append(room, Inst{})
	f.blocks = make([]blockData, 1, 1+blocks)
	for _, t := range f.Signature().Fields {
		f.insts = append(f.insts, Inst{Op: OpParam, Type: t, Pos: f.Pos})
	}
}

// ClearBody makes f a declaration. It may get a new type and a new body afterwards.
func (f *Function) ClearBody() {
	*f = Function{Global: f.Global, Module: f.Module, CallConv: f.CallConv, Intrinsic: f.Intrinsic}
}

// NewBlock makes an empty block. It is part of the body once it is in [Function.Blocks].
func (f *Function) NewBlock() Block {
	if f.insts == nil {
		f.Reserve(0, 0, 1)
	}
	f.blocks = append(f.blocks, blockData{})
	return Block(len(f.blocks) - 1)
}

// NewInst makes an instruction that is in no block yet. The function must have a body.
// It may move all instructions, so an *Inst from before must not be written to afterwards.
func (f *Function) NewInst(inst Inst, args ...Value) Value {
	v, made := f.NewPlainInst(inst.Op, inst.Type, args)
	made.sub, made.Flags, made.Elem, made.Access, made.Attrs, made.Pos = inst.sub, inst.Flags&^annotated, inst.Elem, inst.Access, inst.Attrs, inst.Pos
	return v
}

// NewPlainInst is like [Function.NewInst] for an instruction whose other fields are set in
// place afterwards. That spares a reader a copy which is a tenth of its time.
func (f *Function) NewPlainInst(op Opcode, t Type, args []Value) (Value, *Inst) {
	f.insts = append(f.insts, Inst{})
	inst := &f.insts[len(f.insts)-1]
	inst.Op, inst.Type, inst.firstArg, inst.numArgs = op, t, uint32(len(f.args)), uint32(len(args))
	f.ops |= 1 << (op & 63)
	for _, arg := range args { //nolint:staticcheck // faster than a copy for so few
		f.args = append(f.args, arg)
	}
	return Value(len(f.insts) - 1), inst
}

// Inst returns the instruction or parameter v. Change its opcode only through [Function.SetOp].
func (f *Function) Inst(v Value) *Inst { return &f.insts[v] }

// Op returns the opcode of v, or OpInvalid if it is not local.
func (f *Function) Op(v Value) Opcode {
	if !v.IsLocal() {
		return OpInvalid
	}
	return f.insts[v].Op
}

// SetOp changes the opcode of v.
func (f *Function) SetOp(v Value, op Opcode) {
	f.insts[v].Op = op
	f.ops |= 1 << op
}

// MayHave reports whether the function has, or once had, an instruction with one of the opcodes.
func (f *Function) MayHave(ops ...Opcode) bool {
	for _, op := range ops {
		if f.ops&(1<<op) != 0 {
			return true
		}
	}
	return false
}

// Args returns the operands of v. Writing to the slice changes them, until the next instruction is made.
func (f *Function) Args(v Value) []Value {
	inst := &f.insts[v]
	end := inst.firstArg + inst.numArgs
	return f.args[inst.firstArg:end:end]
}

// Arg returns operand i of v.
func (f *Function) Arg(v Value, i int) Value { return f.Args(v)[i] }

// SetArgs replaces the operands of v. A longer list is copied, so do not grow one a step at a time.
func (f *Function) SetArgs(v Value, args ...Value) {
	inst := &f.insts[v]
	if len(args) > int(inst.numArgs) {
		inst.firstArg = uint32(len(f.args))
		f.args = append(f.args, args...)
	} else {
		copy(f.Args(v), args)
	}
	inst.numArgs = uint32(len(args))
}

// TypeOf returns the type of any operand.
func (f *Function) TypeOf(v Value) Type {
	switch {
	case int(v) < len(f.insts):
		return f.insts[v].Type
	case v < constTag:
		return 0 // of another function: a mistake for the verifier to name
	case v < blockTag:
		return f.Module.Const(v).Type
	case v < mdTag:
		return Label
	}
	return Metadata
}

// Callee returns the function that v calls by name, or nil if v is no such call.
func (f *Function) Callee(v Value) *Function {
	if f.Op(v) != OpCall {
		return nil
	}
	if g := f.Module.Global(f.Arg(v, 0)); g != nil {
		return g.Func
	}
	return nil
}

// CallArgs returns the arguments of the call v, without the callee and the convergence token.
func (f *Function) CallArgs(v Value) []Value {
	args := f.Args(v)[1:]
	if f.insts[v].Flags&HasToken != 0 {
		return args[:len(args)-1]
	}
	return args
}

// Entry returns the first block.
func (f *Function) Entry() Block { return f.Blocks[0] }

// Insts returns the instructions of b, phis first and the terminator last.
func (f *Function) Insts(b Block) []Value { return f.blocks[b].insts }

// SetInsts makes insts the instructions of b, which then owns the slice up to its capacity.
func (f *Function) SetInsts(b Block, insts []Value) { f.blocks[b].insts = insts }

// Append adds v to the end of b.
func (f *Function) Append(b Block, v Value) { f.blocks[b].insts = append(f.blocks[b].insts, v) }

// Phis returns the phis at the start of b.
func (f *Function) Phis(b Block) []Value {
	insts, n := f.Insts(b), 0
	for n < len(insts) && f.insts[insts[n]].Op == OpPhi {
		n++
	}
	return insts[:n:n]
}

// Terminator returns the last instruction of b, which must not be empty.
func (f *Function) Terminator(b Block) Value {
	insts := f.Insts(b)
	return insts[len(insts)-1]
}

// Successors yields the target of each edge that leaves b, so a block may come more than once.
func (f *Function) Successors(b Block) iter.Seq[Block] {
	return func(yield func(Block) bool) {
		for _, arg := range f.Args(f.Terminator(b)) {
			if arg.IsBlock() && !yield(arg.Block()) {
				return
			}
		}
	}
}

// All yields every instruction of the body in order.
func (f *Function) All() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for _, b := range f.Blocks {
			for _, v := range f.Insts(b) {
				if !yield(v) {
					return
				}
			}
		}
	}
}

func (f *Function) clone(m *Module, g *Global) *Function {
	c := *f
	c.Global, c.Module = g, m
	c.Blocks, c.insts, c.args, c.blocks = slices.Clone(f.Blocks), slices.Clone(f.insts), slices.Clone(f.args), slices.Clone(f.blocks)
	c.aliases, c.names, c.locs, c.attachments = slices.Clone(f.aliases), slices.Clone(f.names), slices.Clone(f.locs), maps.Clone(f.attachments)
	c.constructs = slices.Clone(f.constructs)
	for i := range c.blocks {
		c.blocks[i].insts = slices.Clone(c.blocks[i].insts)
	}
	return &c
}
