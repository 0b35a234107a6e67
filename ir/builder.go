package ir

import "fmt"

// A Builder appends instructions to a block. It works out the types of their
// results and folds nothing. No mistake makes it panic or return an error:
// [Module.Verify], which every compile starts with, names the instruction.
//
// Values and blocks are numbers within their function, and types and constants within
// their module. One from elsewhere is found only if the number does not fit where it is used.
type Builder struct {
	*Module
	Func *Function
	// Origin is the instruction whose position and source location new instructions take, or zero.
	Origin Value

	block   Block
	scratch []Value
}

// NewBuilder returns a builder for f. If f has no body, it gets an entry block and the builder starts there.
func NewBuilder(f *Function) *Builder {
	b := &Builder{Module: f.Module, Func: f}
	if f.IsDeclaration() {
		b.Start(f.NewBlock())
	}
	return b
}

// Block returns the block that instructions are appended to.
func (b *Builder) Block() Block { return b.block }

// NewBlock makes a block for [Builder.Start].
func (b *Builder) NewBlock() Block { return b.Func.NewBlock() }

// NewNamedBlock is like [Builder.NewBlock], and labels the block.
func (b *Builder) NewNamedBlock(name string) Block {
	block := b.NewBlock()
	b.Func.SetBlockName(block, name)
	return block
}

// Start puts a new block at the end of the body and goes on in it.
func (b *Builder) Start(block Block) {
	b.Func.Blocks = append(b.Func.Blocks, block)
	b.Resume(block)
}

// Resume goes on at the end of a block that was started before.
func (b *Builder) Resume(block Block) {
	if b.block = block; int(block) >= len(b.Func.blocks) {
		b.block = 0
	}
}

// Fail records a mistake at the next instruction, for the verifier to report
// if it is the first in the function. It returns no value.
func (b *Builder) Fail(format string, args ...any) Value {
	if f := b.Func; f.mistake == "" {
		f.mistake = fmt.Sprintf("before instruction %d: ", len(f.insts)-f.NumParams()) + fmt.Sprintf(format, args...)
	}
	return 0
}

// Param returns parameter i of the function, counted from 0.
func (b *Builder) Param(i int) Value {
	if n := b.Func.NumParams(); i < 0 || i >= n {
		return b.Fail("there is no parameter %d: the function has %d, counted from 0", i, n)
	}
	return b.Func.Param(i)
}

// Named names v in printed IR, in errors and in the SPIR-V, and returns it.
// Names need not be unique. A constant stays without one.
func (b *Builder) Named(name string, v Value) Value {
	if b.owns(v) {
		b.Func.SetName(v, name)
	}
	return v
}

func (b *Builder) owns(v Value) bool { return v != 0 && int(v) < len(b.Func.insts) }

// TypeOf returns the type of any operand, or zero if it has none in this module.
func (b *Builder) TypeOf(v Value) Type {
	if b.isForeign(v) {
		return 0
	}
	return b.known(b.Func.TypeOf(v))
}

// Emit appends any instruction.
func (b *Builder) Emit(inst Inst, args ...Value) Value {
	f := b.Func
	if b.Origin != 0 {
		inst.Pos = f.insts[b.Origin].Pos
	}
	v := f.NewInst(inst, args...)
	f.SetLoc(v, f.Loc(b.Origin))
	f.Append(b.block, v)
	return v
}

// WithFlags adds flags to the instruction v and returns it.
func (b *Builder) WithFlags(v Value, flags Flags) Value {
	if b.owns(v) {
		b.Func.Inst(v).Flags |= flags &^ annotated
	}
	return v
}

func (b *Builder) join(first Value, rest []Value) []Value {
	b.scratch = append(append(b.scratch[:0], first), rest...)
	return b.scratch
}

// Binary appends the binary operation op.
func (b *Builder) Binary(op Opcode, x, y Value) Value {
	return b.Emit(Inst{Op: op, Type: b.TypeOf(x)}, x, y)
}

// Add appends add.
func (b *Builder) Add(x, y Value) Value { return b.Binary(OpAdd, x, y) }

// Sub appends sub.
func (b *Builder) Sub(x, y Value) Value { return b.Binary(OpSub, x, y) }

// Mul appends mul.
func (b *Builder) Mul(x, y Value) Value { return b.Binary(OpMul, x, y) }

// UDiv appends udiv.
func (b *Builder) UDiv(x, y Value) Value { return b.Binary(OpUDiv, x, y) }

// SDiv appends sdiv.
func (b *Builder) SDiv(x, y Value) Value { return b.Binary(OpSDiv, x, y) }

// URem appends urem.
func (b *Builder) URem(x, y Value) Value { return b.Binary(OpURem, x, y) }

// SRem appends srem.
func (b *Builder) SRem(x, y Value) Value { return b.Binary(OpSRem, x, y) }

// Shl appends shl.
func (b *Builder) Shl(x, y Value) Value { return b.Binary(OpShl, x, y) }

// LShr appends lshr.
func (b *Builder) LShr(x, y Value) Value { return b.Binary(OpLShr, x, y) }

// AShr appends ashr.
func (b *Builder) AShr(x, y Value) Value { return b.Binary(OpAShr, x, y) }

// And appends and.
func (b *Builder) And(x, y Value) Value { return b.Binary(OpAnd, x, y) }

// Or appends or.
func (b *Builder) Or(x, y Value) Value { return b.Binary(OpOr, x, y) }

// Xor appends xor.
func (b *Builder) Xor(x, y Value) Value { return b.Binary(OpXor, x, y) }

// FAdd appends fadd.
func (b *Builder) FAdd(x, y Value) Value { return b.Binary(OpFAdd, x, y) }

// FSub appends fsub.
func (b *Builder) FSub(x, y Value) Value { return b.Binary(OpFSub, x, y) }

// FMul appends fmul.
func (b *Builder) FMul(x, y Value) Value { return b.Binary(OpFMul, x, y) }

// FDiv appends fdiv.
func (b *Builder) FDiv(x, y Value) Value { return b.Binary(OpFDiv, x, y) }

// FRem appends frem.
func (b *Builder) FRem(x, y Value) Value { return b.Binary(OpFRem, x, y) }

// Not appends an xor with all ones.
func (b *Builder) Not(x Value) Value { return b.Xor(x, b.Int(b.TypeOf(x), -1)) }

// FNeg appends fneg.
func (b *Builder) FNeg(x Value) Value { return b.Emit(Inst{Op: OpFNeg, Type: b.TypeOf(x)}, x) }

// Freeze appends freeze.
func (b *Builder) Freeze(x Value) Value { return b.Emit(Inst{Op: OpFreeze, Type: b.TypeOf(x)}, x) }

// Cast appends the conversion op, unless x has the type already.
func (b *Builder) Cast(op Opcode, x Value, to Type) Value {
	if b.TypeOf(x) == to {
		return x
	}
	return b.Emit(Inst{Op: op, Type: to}, x)
}

// BitCast appends bitcast, unless x has the type already.
func (b *Builder) BitCast(x Value, to Type) Value { return b.Cast(OpBitCast, x, to) }

// ZExtOrTrunc converts an unsigned integer, or a vector of them, to another width.
func (b *Builder) ZExtOrTrunc(x Value, to Type) Value { return b.resize(OpZExt, x, to) }

// SExtOrTrunc converts a signed integer, or a vector of them, to another width.
func (b *Builder) SExtOrTrunc(x Value, to Type) Value { return b.resize(OpSExt, x, to) }

func (b *Builder) resize(extend Opcode, x Value, to Type) Value {
	if b.BitsOf(b.known(to)) < b.BitsOf(b.TypeOf(x)) {
		return b.Cast(OpTrunc, x, to)
	}
	return b.Cast(extend, x, to)
}

// ICmp appends icmp.
func (b *Builder) ICmp(p Predicate, x, y Value) Value {
	return b.Emit(Inst{Op: OpICmp, sub: uint8(p), Type: b.Like(b.TypeOf(x), I1)}, x, y)
}

// FCmp appends fcmp.
func (b *Builder) FCmp(p Predicate, x, y Value) Value {
	return b.Emit(Inst{Op: OpFCmp, sub: uint8(p), Type: b.Like(b.TypeOf(x), I1)}, x, y)
}

// Select appends select.
func (b *Builder) Select(condition, x, y Value) Value {
	return b.Emit(Inst{Op: OpSelect, Type: b.TypeOf(x)}, condition, x, y)
}

// Phi appends a phi with no incoming values yet; see [Builder.AddIncoming].
// [Builder.For], [Builder.While] and [Builder.IfElse] make their own.
func (b *Builder) Phi(t Type) Value { return b.Emit(Inst{Op: OpPhi, Type: t}) }

// AddIncoming makes phi take v when control comes from pred.
func (b *Builder) AddIncoming(phi, v Value, pred Block) {
	f := b.Func
	if !b.owns(phi) || f.Op(phi) != OpPhi {
		b.Fail("the first argument of AddIncoming must be a phi of this function")
		return
	}
	if inst := f.Inst(phi); int(inst.firstArg+inst.numArgs) == len(f.args) { // the last list can grow in place
		f.args = append(f.args, v, pred.Value())
		inst.numArgs += 2
		return
	}
	f.SetArgs(phi, append(f.Args(phi), v, pred.Value())...)
}

// ExtractElement appends extractelement.
func (b *Builder) ExtractElement(vector, index Value) Value {
	return b.Emit(Inst{Op: OpExtractElement, Type: b.Scalar(b.TypeOf(vector))}, vector, index)
}

// InsertElement appends insertelement.
func (b *Builder) InsertElement(vector, element, index Value) Value {
	return b.Emit(Inst{Op: OpInsertElement, Type: b.TypeOf(vector)}, vector, element, index)
}

// ShuffleVector appends shufflevector. A negative lane is poison.
func (b *Builder) ShuffleVector(x, y Value, lanes ...int) Value {
	mask := make([]Value, len(lanes))
	for i, lane := range lanes {
		if mask[i] = b.Int(I32, int64(lane)); lane < 0 {
			mask[i] = b.Poison(I32)
		}
	}
	t := b.VectorType(len(lanes), b.Scalar(b.TypeOf(x)))
	return b.Emit(Inst{Op: OpShuffleVector, Type: t}, x, y, b.Aggregate(b.VectorType(len(lanes), I32), mask...))
}

// ExtractValue appends extractvalue.
func (b *Builder) ExtractValue(aggregate Value, path ...int) Value {
	t, args := b.TypeOf(aggregate), []Value{aggregate}
	for _, i := range path {
		t, args = b.Info(t).Member(uint64(i)), append(args, b.Int(I32, int64(i)))
	}
	return b.Emit(Inst{Op: OpExtractValue, Type: t}, args...)
}

// InsertValue appends insertvalue.
func (b *Builder) InsertValue(aggregate, member Value, path ...int) Value {
	args := []Value{aggregate, member}
	for _, i := range path {
		args = append(args, b.Int(I32, int64(i)))
	}
	return b.Emit(Inst{Op: OpInsertValue, Type: b.TypeOf(aggregate)}, args...)
}

// GetElementPtr appends getelementptr over the source element type elem.
func (b *Builder) GetElementPtr(elem Type, base Value, indices ...Value) Value {
	args := b.join(base, indices)
	return b.Emit(Inst{Op: OpGetElementPtr, Type: b.gepType(args), Elem: elem}, args...)
}

// Alloca appends an alloca of one t.
func (b *Builder) Alloca(t Type) Value {
	return b.Emit(Inst{Op: OpAlloca, Type: b.PointerType(b.layout.AllocaSpace), Elem: t}, b.Int(I32, 1))
}

// Load appends a plain load with the ABI alignment of t.
func (b *Builder) Load(t Type, pointer Value) Value { return b.LoadWith(Access{}, t, pointer) }

// LoadWith appends a load with the given alignment and ordering.
func (b *Builder) LoadWith(access Access, t Type, pointer Value) Value {
	return b.Emit(Inst{Op: OpLoad, Type: t, Access: access}, pointer)
}

// Store appends a plain store with the ABI alignment of the value's type.
func (b *Builder) Store(v, pointer Value) Value { return b.StoreWith(Access{}, v, pointer) }

// StoreWith appends a store with the given alignment and ordering.
func (b *Builder) StoreWith(access Access, v, pointer Value) Value {
	return b.Emit(Inst{Op: OpStore, Type: Void, Access: access}, v, pointer)
}

// CmpXchg appends a strong cmpxchg.
func (b *Builder) CmpXchg(access Access, pointer, expected, replacement Value) Value {
	t := b.StructType(b.TypeOf(expected), I1)
	return b.Emit(Inst{Op: OpCmpXchg, Type: t, Access: access}, pointer, expected, replacement)
}

// AtomicRMW appends atomicrmw.
func (b *Builder) AtomicRMW(access Access, op RMWOp, pointer, v Value) Value {
	return b.Emit(Inst{Op: OpAtomicRMW, sub: uint8(op), Type: b.TypeOf(v), Access: access}, pointer, v)
}

// Fence appends fence.
func (b *Builder) Fence(order Ordering, scope Scope) Value {
	return b.Emit(Inst{Op: OpFence, Type: Void, Access: Access{Order: order, Scope: scope}})
}

// Call appends a call of callee, with its calling convention.
func (b *Builder) Call(callee *Function, args ...Value) Value {
	if callee == nil || callee.Module != b.Module {
		return b.Fail("call needs a function of this module")
	}
	inst := Inst{Op: OpCall, sub: uint8(callee.CallConv), Type: callee.Signature().Elem, Elem: callee.Content}
	return b.Emit(inst, b.join(callee.Value, args)...)
}

// CallIntrinsic appends a call of llvm.<name>, an intrinsic that is overloaded on the type of its first argument.
func (b *Builder) CallIntrinsic(name string, result Type, args ...Value) Value {
	params := make([]Type, len(args))
	for i, arg := range args {
		params[i] = b.TypeOf(arg)
	}
	return b.Call(b.Intrinsic(name, b.FuncType(result, params...), params[:min(len(params), 1)]...), args...)
}

// Br ends the block with a branch.
func (b *Builder) Br(target Block) Value { return b.Emit(Inst{Op: OpBr, Type: Void}, target.Value()) }

// CondBr ends the block with a conditional branch.
func (b *Builder) CondBr(condition Value, then, otherwise Block) Value {
	return b.Emit(Inst{Op: OpCondBr, Type: Void}, condition, then.Value(), otherwise.Value())
}

// A Case is one arm of a switch.
type Case struct {
	Value  Value // a constant
	Target Block
}

// Switch ends the block with a switch.
func (b *Builder) Switch(v Value, otherwise Block, cases ...Case) Value {
	args := []Value{v, otherwise.Value()}
	for _, c := range cases {
		args = append(args, c.Value, c.Target.Value())
	}
	return b.Emit(Inst{Op: OpSwitch, Type: Void}, args...)
}

// Ret ends the block by returning v.
func (b *Builder) Ret(v Value) Value { return b.Emit(Inst{Op: OpRet, Type: Void}, v) }

// RetVoid ends the block by returning nothing.
func (b *Builder) RetVoid() Value { return b.Emit(Inst{Op: OpRet, Type: Void}) }

// Unreachable ends the block with unreachable.
func (b *Builder) Unreachable() Value { return b.Emit(Inst{Op: OpUnreachable, Type: Void}) }
