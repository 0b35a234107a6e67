package isel

import (
	"math/bits"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

var synchronizationBuiltins = [...]builtin{
	{"barrier", "vn", lowerBarrier, spirv.Word(ir.ScopeWorkgroup), 0},
	{"work_group_barrier", "vn", lowerBarrier, spirv.Word(ir.ScopeWorkgroup), 0},
	{"work_group_barrier", "vnn", lowerBarrier, spirv.Word(ir.ScopeWorkgroup), 0},
	{"sub_group_barrier", "vn", lowerBarrier, spirv.Word(ir.ScopeSubgroup), 0},
	{"sub_group_barrier", "vnn", lowerBarrier, spirv.Word(ir.ScopeSubgroup), 0},
	{"mem_fence", "vn", lowerMemFence, spirv.Word(ir.AcqRel), 0},
	{"read_mem_fence", "vn", lowerMemFence, spirv.Word(ir.Acquire), 0},
	{"write_mem_fence", "vn", lowerMemFence, spirv.Word(ir.Release), 0},
	{"atomic_work_item_fence", "vnnn", lowerWorkItemFence, 0, 0},
}

// The values of OpenCL C's cl_mem_fence_flags, memory_scope and memory_order, as clang defines them.
const (
	localFence, globalFence, imageFence = 1, 2, 4

	// fenceShift moves the local and global flags to their bits of the memory semantics.
	fenceShift = 8
)

var (
	memoryScopes = [...]spirv.Scope{spirv.ScopeInvocation, spirv.ScopeWorkgroup, spirv.ScopeDevice, spirv.ScopeCrossDevice, spirv.ScopeSubgroup}
	memoryOrders = [...]ir.Ordering{ir.Monotonic, ir.Acquire, ir.Acquire, ir.Release, ir.AcqRel, ir.SeqCst}
)

// An operand32 is a 32-bit operand that stays a constant for as long as its inputs are.
type operand32 struct {
	id    spirv.ID // zero for a constant
	value uint32
}

func (s *selector) id(x operand32) spirv.ID {
	if x.id == 0 {
		return s.uint(x.value)
	}
	return x.id
}

func (s *selector) or(x, y operand32) operand32 {
	if x.id == 0 && y.id == 0 {
		return operand32{value: x.value | y.value}
	}
	return operand32{id: s.op(spirv.OpBitwiseOr, s.typ(ir.I32), s.id(x), s.id(y))}
}

// lookUp maps an enumerant of OpenCL C through a table. A value outside the table gets its last entry.
func (s *selector) lookUp(v ir.Value, table []uint32) operand32 {
	last := len(table) - 1
	if n, fixed := s.m.Uint(v); fixed {
		return operand32{value: table[min(n, uint64(last))]}
	}
	id := s.uint(table[last])
	for n, value := range table[:last] {
		matches := s.op(spirv.OpIEqual, s.typ(ir.I1), s.value(v), s.uint(uint32(n)))
		id = s.op(spirv.OpSelect, s.typ(ir.I32), matches, s.uint(value), id)
	}
	return operand32{id: id}
}

func (s *selector) memoryScope(scope ir.Value) spirv.ID {
	var table [len(memoryScopes)]uint32
	for i, scope := range memoryScopes {
		table[i] = uint32(scope)
	}
	return s.id(s.lookUp(scope, table[:]))
}

// memoryOrder maps a memory_order to memory semantics through convert.
func (s *selector) memoryOrder(order ir.Value, convert func(ir.Ordering) spirv.MemorySemantics) operand32 {
	var table [len(memoryOrders)]uint32
	for i, order := range memoryOrders {
		table[i] = uint32(convert(order))
	}
	return s.lookUp(order, table[:])
}

// fenceSemantics joins cl_mem_fence_flags and an ordering.
func (s *selector) fenceSemantics(flags ir.Value, order operand32) spirv.ID {
	imageShift := uint32(bits.TrailingZeros32(uint32(spirv.MemorySemanticsImageMemory / imageFence)))
	move := func(mask, shift uint32) operand32 {
		if n, fixed := s.m.Uint(flags); fixed {
			return operand32{value: uint32(n) & mask << shift}
		}
		masked := s.op(spirv.OpBitwiseAnd, s.typ(ir.I32), s.value(flags), s.uint(mask))
		return operand32{id: s.op(spirv.OpShiftLeftLogical, s.typ(ir.I32), masked, s.uint(shift))}
	}
	return s.id(s.or(s.or(move(localFence|globalFence, fenceShift), move(imageFence, imageShift)), order))
}

func lowerBarrier(s *selector, c builtinCall) spirv.ID {
	s.barrier(spirv.OpControlBarrier, ir.Scope(c.code), ir.SeqCst, c.args)
	return 0
}

// barrier takes the fence flags and maybe a memory scope, which otherwise is the group that waits.
func (s *selector) barrier(op spirv.Op, group ir.Scope, order ir.Ordering, args []ir.Value) {
	memory := s.scope(group)
	if len(args) == 2 {
		memory = s.memoryScope(args[1])
	}
	s.do(op, s.scope(group), memory, s.fenceSemantics(args[0], operand32{value: uint32(orderings[order])}))
}

func lowerMemFence(s *selector, c builtinCall) spirv.ID {
	s.do(spirv.OpMemoryBarrier, s.scope(ir.ScopeWorkgroup), s.fenceSemantics(c.args[0], operand32{value: uint32(orderings[c.code])}))
	return 0
}

func lowerWorkItemFence(s *selector, c builtinCall) spirv.ID {
	order := s.memoryOrder(c.args[1], func(o ir.Ordering) spirv.MemorySemantics { return orderings[o] })
	s.do(spirv.OpMemoryBarrier, s.memoryScope(c.args[2]), s.fenceSemantics(c.args[0], order))
	return 0
}
