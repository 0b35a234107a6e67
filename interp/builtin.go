package interp

import (
	"io"
	"strings"

	"github.com/llc-spirv/llcspirv/internal/mangle"
	"github.com/llc-spirv/llcspirv/ir"
)

// A builtinCall is a call of an OpenCL C built-in function, with what its mangled name says.
type builtinCall struct {
	*call
	mangle.Signature
}

// signed reports whether the first parameter is, or points to, a signed integer.
func (c *builtinCall) signed() bool { return c.Param(0).Kind != mangle.Unsigned }

// builtin decodes a call of a function of OpenCL C or of the C library, or returns nil.
func (d *decoder) builtin(symbol string, plain *call) (act action, collective bool) {
	c := &builtinCall{call: plain}
	var mangled bool
	if c.Signature, mangled = mangle.Parse(symbol); !mangled {
		c.Name = symbol
	} else if c.Scoped {
		return nil, false
	}
	switch c.Name {
	case "barrier", "work_group_barrier", "wait_group_events", "__spirv_ControlBarrier":
		return nothing, true
	case "async_work_group_copy", "async_work_group_strided_copy":
		return d.asyncCopy(c), true
	case "mem_fence", "read_mem_fence", "write_mem_fence", "atomic_work_item_fence", "prefetch", "__spirv_MemoryBarrier":
		return nothing, false
	}
	if act := workItemFunction(c.Name, plain); act != nil {
		return act, false
	}
	if act := d.libc(c); act != nil || len(c.args) == 0 {
		return act, false
	}
	for _, family := range [...]func(*builtinCall) action{
		d.conversion, d.vectorAccess, d.atomic, d.selection, d.integerFunction, d.relational, d.geometric, d.mathFunction,
	} {
		if act := family(c); act != nil {
			return act, false
		}
	}
	return nil, false
}

// asyncCopy copies at once, in the first work-item, when all have come to the call.
func (d *decoder) asyncCopy(c *builtinCall) action {
	elem, strided := c.Param(0), strings.Contains(c.Name, "strided")
	args := c.need(4 + int(bit(strided)))
	lanes := uint64(max(elem.Lanes, 1))
	if lanes == 3 {
		lanes = 4
	}
	size, toLocal := lanes*uint64(elem.Bits/8), d.module.Info(args[0].typ).Space == workgroupSpace
	require(size > 0)
	return func(t *thread, r []uint64) {
		clear(c.dst.in(r))
		if t.item.Local != [3]uint64{} {
			return
		}
		toStep, fromStep := size, size
		if strided && toLocal {
			fromStep *= r[args[3].at]
		} else if strided {
			toStep *= r[args[3].at]
		}
		for i := range r[args[2].at] {
			copy(t.vm.writable(r[args[0].at]+i*toStep, size), t.vm.readable(r[args[1].at]+i*fromStep, size))
			t.vm.spend(1)
		}
	}
}

// heap is the origin of what malloc returns.
const heap = "a block from malloc"

// libc decodes printf, and the few functions of the C library that a small @main needs.
func (d *decoder) libc(c *builtinCall) action {
	write := func(t *thread, text string) uint64 {
		n, err := io.WriteString(t.vm.opts.Stdout, text)
		if err != nil {
			panic(trap{err})
		}
		return uint64(n)
	}
	var result func(t *thread, r []uint64) uint64
	switch c.Name {
	case "printf":
		require(len(c.args) > 0)
		isOpenCL := strings.HasPrefix(d.module.Triple, "spir") // whose printf returns 0, not a count
		result = func(t *thread, r []uint64) uint64 {
			return write(t, t.vm.sprintf(t.vm.cString(r[c.args[0].at], -1), c.args[1:], r)) * bit(!isOpenCL)
		}
	case "puts":
		s := c.need(1)[0]
		result = func(t *thread, r []uint64) uint64 { return write(t, t.vm.cString(r[s.at], -1)+"\n") }
	case "putchar":
		char := c.need(1)[0]
		result = func(t *thread, r []uint64) uint64 {
			write(t, string([]byte{byte(r[char.at])}))
			return r[char.at] & 0xff
		}
	case "malloc", "calloc":
		result = func(t *thread, r []uint64) uint64 {
			size := uint64(1)
			for _, factor := range c.args {
				size = product(size, r[factor.at])
			}
			return t.vm.allocate(size, 16, origin{name: heap}).base
		}
	case "free":
		pointer := c.need(1)[0]
		return func(t *thread, r []uint64) {
			if o := t.vm.find(r[pointer.at]); o != nil && o.base == r[pointer.at] && o.name == heap && !o.freed {
				t.vm.free(o)
			} else if r[pointer.at] != 0 {
				trapf("free of a pointer that malloc did not return, or that is freed already")
			}
		}
	case "exit":
		status := c.need(1)[0]
		return func(_ *thread, r []uint64) { panic(trap{Exit(r[status.at])}) }
	case "abort":
		return func(*thread, []uint64) { trapf("the program calls abort") }
	default:
		return nil
	}
	if c.dst.typ == ir.Void {
		c.dst = d.temp(ir.I64)
	}
	return func(t *thread, r []uint64) { c.dst.set(r, 0, result(t, r)) }
}
