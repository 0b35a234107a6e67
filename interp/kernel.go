package interp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// An NDRange gives the work-items of a run, in up to three dimensions. A size of zero counts as one.
// Where Local does not divide Global, the last work-group is smaller.
type NDRange struct {
	Global, Local, Offset [3]uint64
}

// MaxGroupSize is the greatest number of work-items in a work-group.
const MaxGroupSize = 1 << 16

// A WorkItem is one point of an [NDRange].
type WorkItem struct {
	Range        NDRange // with no size of zero
	Dims         int     // the dimensions that the range uses
	Group, Local [3]uint64
}

// GlobalID returns what get_global_id does.
func (w *WorkItem) GlobalID(dim int) uint64 {
	return w.Range.Offset[dim] + w.Group[dim]*w.Range.Local[dim] + w.Local[dim]
}

func (w *WorkItem) groupSize(dim int) uint64 {
	return min(w.Range.Local[dim], w.Range.Global[dim]-w.Group[dim]*w.Range.Local[dim])
}

func (w *WorkItem) numGroups(dim int) uint64 { return (w.Range.Global[dim]-1)/w.Range.Local[dim] + 1 }

// String returns the global id, such as "(3, 1)".
func (w *WorkItem) String() string {
	ids := make([]string, w.Dims)
	for dim := range ids {
		ids[dim] = fmt.Sprint(w.GlobalID(dim))
	}
	return "(" + strings.Join(ids, ", ") + ")"
}

func firstItem(size NDRange) WorkItem {
	w := WorkItem{Range: size, Dims: 1}
	items := uint64(1)
	for dim := range 3 {
		if size.Global[dim] != 0 {
			w.Dims = dim + 1
		}
		w.Range.Global[dim], w.Range.Local[dim] = cmp.Or(size.Global[dim], 1), cmp.Or(size.Local[dim], 1)
		items *= min(w.groupSize(dim), MaxGroupSize+1)
	}
	if items > MaxGroupSize {
		trapf("a work-group may have at most %d work-items", MaxGroupSize)
	}
	return w
}

// advance steps id through a box, the first dimension fastest, and reports whether there was a next point.
func advance(id *[3]uint64, size func(dim int) uint64) bool {
	for dim := range id {
		if id[dim]++; id[dim] < size(dim) {
			return true
		}
		id[dim] = 0
	}
	return false
}

// A launch is one run of a function over a range.
type launch struct {
	vm      *Machine
	fn      *function
	args    []uint64  // the first registers of each work-item
	passing int       // the argument that is being passed
	objects []*object // made for the arguments
	locals  []*object // those of them that are local memory
	threads []*thread // reused from group to group
}

func (vm *Machine) launch(name string, size NDRange, args []Arg) (result Value, err error) {
	defer vm.catch(&err)
	l := &launch{vm: vm, fn: vm.entry(name, len(args))}
	defer l.release()
	for i, arg := range args {
		param := &l.fn.params[i]
		l.passing, l.args = i, append(l.args, make([]uint64, param.words)...)
		if b, ok := arg.(Bytes); ok && l.fn.Attributes().Param(i).Has(ir.ByVal) {
			arg = Buffer(b)
		}
		arg.pass(l, param, l.args)
	}
	for item := firstItem(size); ; {
		if fault := l.runGroup(item, size != NDRange{}); fault != nil {
			return nil, fault
		}
		if !advance(&item.Group, item.numGroups) {
			return l.threads[0].result, nil
		}
	}
}

func (vm *Machine) entry(name string, args int) *function {
	f := vm.module.Function(name)
	switch {
	case f == nil || f.IsDeclaration():
		trapf("the module does not define @%s", name)
	case f.NumParams() != args:
		trapf("@%s takes %d arguments, not %d", name, f.NumParams(), args)
	}
	return vm.function(f)
}

func (l *launch) release() {
	for _, t := range l.threads {
		for t.frame != nil {
			t.pop()
		}
		t.dropVariables()
	}
	for _, o := range l.objects {
		l.vm.free(o)
	}
}

// runGroup runs each work-item up to its next barrier, round after round, until all have returned.
func (l *launch) runGroup(item WorkItem, isKernel bool) *Fault {
	vm := l.vm
	vm.steps = vm.opts.MaxSteps
	for _, o := range vm.perGroup {
		copy(o.data, o.initial)
	}
	for _, o := range l.locals {
		clear(o.data)
	}
	n := 0
	for more := true; more; more = advance(&item.Local, item.groupSize) {
		if n == len(l.threads) {
			l.threads = append(l.threads, &thread{vm: vm, isKernel: isKernel})
		}
		t := l.threads[n]
		n++
		t.item = item
		t.start(l.fn, l.args)
		if fault := t.resume(); fault != nil {
			return fault
		}
	}
	for group := l.threads[:n]; ; {
		waiting := slices.IndexFunc(group, func(t *thread) bool { return t.frame != nil })
		if waiting < 0 {
			return nil
		}
		for _, t := range group {
			if fault := group[waiting].meet(t); fault != nil {
				return fault
			}
		}
		for _, t := range group {
			if fault := t.resume(); fault != nil {
				return fault
			}
		}
	}
}

// meet checks that other waits at the same barrier as t, through the same calls.
func (t *thread) meet(other *thread) *Fault {
	if other.frame == nil {
		return t.fault(fmt.Errorf("not all work-items reach this barrier: work-item %v has returned", &other.item))
	}
	for a, b := t.frame, other.frame; a != nil && b != nil; a, b = a.caller, b.caller {
		if a.fn != b.fn || a.pc != b.pc {
			at := b.errorAt("waits elsewhere")
			return t.fault(fmt.Errorf("not all work-items reach this barrier: work-item %v waits at %s",
				&other.item, cmp.Or(at.Instruction, at.Place())))
		}
	}
	return nil
}
