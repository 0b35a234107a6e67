package interp

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// A function is a body in the form that [thread.execute] runs.
type function struct {
	*ir.Function
	code      []instr
	origins   []ir.Value // by pc: the instruction that it came from
	registers []uint64   // of a new frame: constants, and zeros for the rest
	params    []operand  // these come first in the registers
	byVal     []int      // the parameters that point to a copy
	actions   []action
	calls     []*call
	switches  []*jumpTable
	spare     *frame // a list of frames to reuse; their constants are in place
}

// A decoder gives registers to the values of one function and translates its instructions.
type decoder struct {
	*Machine
	function
	locals     []operand // by value
	consts     map[ir.Value]operand
	current    ir.Value
	aliasDepth int
}

func newDecoder(vm *Machine, f *ir.Function) *decoder {
	return &decoder{Machine: vm, function: function{Function: f}, consts: make(map[ir.Value]operand)}
}

func (vm *Machine) function(f *ir.Function) *function {
	if vm.functions[f.Index] == nil {
		d := newDecoder(vm, f)
		d.locals = make([]operand, f.NumValues())
		for i := range f.NumParams() {
			d.params = append(d.params, d.operand(f.Param(i)))
			if f.Attributes().Param(i).Has(ir.ByVal) {
				d.byVal = append(d.byVal, i)
			}
		}
		d.body()
		vm.charge(d.frameCost())
		fn := d.function
		vm.functions[f.Index] = &fn
	}
	return vm.functions[f.Index]
}

// temp sets registers aside for a value of type t.
func (d *decoder) temp(t ir.Type) operand {
	o := d.operandAt(t, len(d.registers))
	if end := uint64(o.at + o.words); end >= maxWords || 8*end > d.limit {
		trapf("the function's values do not fit the memory limit of %d bytes", d.limit)
	}
	d.registers = append(d.registers, make([]uint64, o.words)...)
	return o
}

// number returns a register that holds x.
func (d *decoder) number(t ir.Type, x uint64) operand {
	o := d.temp(t)
	o.set(d.registers, 0, x)
	return o
}

func (d *decoder) operand(v ir.Value) operand {
	switch {
	case v.IsLocal():
		if d.locals[v].typ == 0 {
			d.locals[v] = d.temp(d.TypeOf(v))
		}
		return d.locals[v]
	case v.IsConst():
		o, ok := d.consts[v]
		if !ok {
			o = d.temp(d.module.Const(v).Type)
			d.evaluate(o, v)
			d.consts[v] = o
		}
		return o
	}
	return d.operandAt(ir.Metadata, 0)
}

func (d *decoder) operands(values []ir.Value) []operand {
	list := make([]operand, len(values))
	for i, v := range values {
		list[i] = d.operand(v)
	}
	return list
}

func (d *decoder) emit(in instr) {
	d.code, d.origins = append(d.code, in), append(d.origins, d.current)
}

func (d *decoder) emitAction(act action) {
	d.emit(instr{op: opAction, a: uint32(len(d.actions))})
	d.actions = append(d.actions, act)
}

func (d *decoder) emitMove(dst, src operand) {
	if dst.words == 1 {
		d.emit(instr{op: opMove, dst: uint32(dst.at), a: uint32(src.at)})
	} else {
		d.emitAction(move(dst, src))
	}
}

// guarded runs decode. If that traps, the trap is put off until the instruction is reached, which it may never be.
func (d *decoder) guarded(v ir.Value, decode func()) {
	d.current = v
	defer func() {
		if p := recover(); p != nil {
			cause := causeOf(p)
			d.emitAction(func(*thread, []uint64) { panic(trap{cause}) })
		}
	}()
	decode()
}

// instruction decodes one that is neither a phi nor a terminator.
func (d *decoder) instruction(v ir.Value) {
	inst := *d.Inst(v)
	switch inst.Op {
	case ir.OpDbgDeclare, ir.OpDbgValue, ir.OpFence:
	case ir.OpCall:
		d.call(v)
	case ir.OpAlloca, ir.OpLoad, ir.OpStore, ir.OpCmpXchg, ir.OpAtomicRMW:
		d.access(v, &inst, d.operands(d.Args(v)))
	default:
		e := &ir.Expr{Op: inst.Op, Pred: inst.Pred(), Elem: inst.Elem, Args: d.Args(v)}
		if dst := d.operand(v); !d.scalar(dst, e) {
			d.emitAction(d.compute(dst, e))
		}
	}
}

// scalar decodes a common operation on single registers to an opcode of its own, and reports whether it could.
func (d *decoder) scalar(dst operand, e *ir.Expr) bool {
	args := d.operands(e.Args)
	if !dst.isWord() || slices.ContainsFunc(args, func(o operand) bool { return !o.isWord() }) {
		return false
	}
	x, y, z := three(dst, args)
	in := instr{bits: uint8(x.bits), dst: uint32(dst.at), a: uint32(x.at), b: uint32(y.at), c: uint32(z.at), imm: mask(dst.bits)}
	switch e.Op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem, ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpAnd, ir.OpOr, ir.OpXor:
		in.op = opAdd + opcode(e.Op-ir.OpAdd)
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv:
		switch dst.typ {
		case ir.Float:
			in.op = opAddF32 + opcode(e.Op-ir.OpFAdd)
		case ir.Double:
			in.op = opAddF64 + opcode(e.Op-ir.OpFAdd)
		default:
			return false
		}
	case ir.OpTrunc, ir.OpZExt, ir.OpPtrToInt, ir.OpPtrToAddr, ir.OpIntToPtr, ir.OpBitCast, ir.OpAddrSpaceCast, ir.OpFreeze:
		in.op = opTrunc
	case ir.OpSExt:
		in.op = opSExt
	case ir.OpSelect:
		in.op = opSelect
	case ir.OpICmp:
		in.op, in.imm = opCompare, accepted(e.Pred)
		if e.Pred.IsSigned() {
			in.op = opCompareSigned
		}
	case ir.OpGetElementPtr:
		return d.scalarGEP(in, dst, e)
	default:
		return false
	}
	d.emit(in)
	return true
}

func (d *decoder) scalarGEP(in instr, dst operand, e *ir.Expr) bool {
	if d.indexBits(dst) != dst.bits {
		return false
	}
	offset := d.module.GEPOffset(e.Elem, e.Args[1:], func(v ir.Value, stride uint64) {
		index := d.operand(v)
		in.op, in.bits, in.b, in.c = opIndex, uint8(index.bits), uint32(index.at), uint32(d.number(ir.I64, stride).at)
		d.emit(in)
		in.a = in.dst
	})
	if offset != 0 || in.a != in.dst {
		in.op, in.b = opAdd, uint32(d.number(ir.I64, uint64(offset)).at)
		d.emit(in)
	}
	return true
}
