package interp

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// A call is a decoded call instruction.
type call struct {
	inst      ir.Value
	signature ir.Type
	callee    *ir.Function // nil if it is known only from address
	address   operand
	dst       operand
	args      []operand
	// external holds what an indirect call does for each declared function that it might reach.
	external map[*ir.Function]action
}

func (d *decoder) call(v ir.Value) {
	c := &call{inst: v, signature: d.Inst(v).Elem, callee: d.Callee(v), dst: d.operand(v), args: d.operands(d.CallArgs(v))}
	switch {
	case c.callee == nil:
		c.address, c.external = d.operand(d.Arg(v, 0)), make(map[*ir.Function]action)
		for _, f := range d.declarations[c.signature] {
			c.external[f] = d.indirectExternal(f, c)
		}
	case c.callee.IsDeclaration():
		act, collective := d.external(c.callee, c)
		if collective {
			d.emit(instr{op: opBarrier})
		}
		d.emitAction(act)
		return
	}
	d.emit(instr{op: opCall, a: uint32(len(d.calls))})
	d.calls = append(d.calls, c)
}

func (d *decoder) indirectExternal(f *ir.Function, c *call) (act action) {
	defer func() {
		if p := recover(); p != nil {
			act = func(*thread, []uint64) { panic(p) }
		}
	}()
	act, collective := d.external(f, c)
	if collective {
		trapf("@%s cannot be called through a pointer", f.Name)
	}
	return act
}

// external decodes a call of a function that has no body. A collective one waits for the whole work-group first.
func (d *decoder) external(f *ir.Function, c *call) (act action, collective bool) {
	if d.opts.Define != nil {
		if body := d.opts.Define(f); body != nil {
			return hostCall(body, c), false
		}
	}
	if f.Intrinsic != "" {
		act, collective = d.intrinsic(f.Intrinsic, c)
	} else {
		act, collective = d.builtin(f.Name, c)
	}
	if act == nil {
		trapf("@%s is not defined in the module, and the interpreter has no built-in of that name", f.Name)
	}
	return act, collective
}

// need refuses a call of a built-in that does not have n arguments.
func (c *call) need(n int) []operand {
	require(len(c.args) == n)
	return c.args
}

// A frame is one activation of a function.
type frame struct {
	fn        *function
	registers []uint64
	pc        uint32 // of the next instruction; up to date whenever a trap is possible
	caller    *frame
	resultAt  int // in the caller's registers
	allocas   int // how many the thread had on entry
}

// A thread is the state of one work-item.
type thread struct {
	vm        *Machine
	item      WorkItem
	isKernel  bool
	frame     *frame // nil once it has returned
	depth     int
	allocas   []*object
	variables [][]byte // its copies of Machine.perItem
	result    Value
}

func (t *thread) start(fn *function, args []uint64) {
	t.makeVariables()
	copy(t.push(fn).registers, args)
	t.copyByVal()
}

// resume runs t until it returns or comes to a barrier.
func (t *thread) resume() (fault *Fault) {
	defer func() {
		if p := recover(); p != nil {
			fault = t.fault(causeOf(p))
		}
	}()
	for i, o := range t.vm.perItem {
		o.data = t.variables[i]
	}
	t.execute()
	return nil
}

func (fn *function) frameCost() uint64 { return 8*uint64(len(fn.registers)) + objectCost }

func (t *thread) push(fn *function) *frame {
	if t.depth >= t.vm.opts.MaxDepth {
		trapf("the limit of %d nested calls is reached", t.vm.opts.MaxDepth)
	}
	t.vm.charge(fn.frameCost())
	fr := fn.spare
	if fr == nil {
		fr = &frame{fn: fn, registers: slices.Clone(fn.registers)}
	}
	fn.spare = fr.caller
	fr.pc, fr.caller, fr.allocas = 0, t.frame, len(t.allocas)
	t.frame = fr
	t.depth++
	return fr
}

func (t *thread) pop() {
	fr := t.frame
	t.freeAllocas(fr.allocas)
	t.vm.used -= fr.fn.frameCost()
	t.frame, fr.caller, fr.fn.spare = fr.caller, fr.fn.spare, fr
	t.depth--
}

func (t *thread) alloca(size, align uint64, v ir.Value) *object {
	o := t.vm.allocate(size, align, origin{fn: t.frame.fn.Function, value: v})
	t.allocas = append(t.allocas, o)
	return o
}

func (t *thread) freeAllocas(keep int) {
	for _, o := range t.allocas[keep:] {
		t.vm.free(o)
	}
	t.allocas = t.allocas[:keep]
}

// enter starts the call c, whose arguments are in r.
func (t *thread) enter(c *call, r []uint64) {
	f := c.callee
	if f == nil {
		f = t.vm.functionAt(r[c.address.at])
	}
	if f.Content != c.signature {
		m := t.vm.module
		trapf("@%s has type %s, but is called as %s", f.Name, m.TypeString(f.Content), m.TypeString(c.signature))
	}
	if f.IsDeclaration() {
		require(c.external[f] != nil)
		c.external[f](t, r)
		return
	}
	fr := t.push(t.vm.function(f))
	fr.resultAt = c.dst.at
	for i := range fr.fn.params {
		if param := &fr.fn.params[i]; param.words == 1 {
			fr.registers[param.at] = r[c.args[i].at]
		} else {
			copy(param.in(fr.registers), c.args[i].in(r))
		}
	}
	t.copyByVal()
}

func (t *thread) copyByVal() {
	m, fn, r := t.vm.module, t.frame.fn, t.frame.registers
	for _, i := range fn.byVal {
		attrs, param := fn.Attributes().Param(i), &fn.params[i]
		o := t.alloca(m.SizeOf(attrs.Pointee), m.AlignOr(attrs.Align, attrs.Pointee).Bytes(), fn.Param(i))
		copy(o.data, t.vm.readable(r[param.at], m.Info(attrs.Pointee).StoreSize))
		param.set(r, 0, o.base)
	}
}

// leave returns from the current function.
func (t *thread) leave(result []uint64) {
	if fr := t.frame; fr.caller != nil {
		copy(fr.caller.registers[fr.resultAt:], result)
	} else {
		t.result = append(t.result[:0], result...)
	}
	t.pop()
}

func (vm *Machine) functionAt(address uint64) *ir.Function {
	o := vm.find(address)
	if o == nil || o.base != address || o.global == nil || o.global.Func == nil {
		trapf("call through the address %#x, which is no function's", address)
	}
	return o.global.Func
}
