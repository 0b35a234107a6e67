package isel

import (
	"strings"

	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/typedptr"
)

// pipeBuiltins are clang's helpers for pipes. Each ends in the size and alignment of a packet, as the instructions do.
var pipeBuiltins = [...]builtin{
	{"__read_pipe_2", "nXgnn", asOp, spirv.Word(spirv.OpReadPipe), 0},
	{"__write_pipe_2", "nXgnn", asOp, spirv.Word(spirv.OpWritePipe), 0},
	{"__read_pipe_4", "nXRngnn", asOp, spirv.Word(spirv.OpReservedReadPipe), 0},
	{"__write_pipe_4", "nXRngnn", asOp, spirv.Word(spirv.OpReservedWritePipe), 0},
	{"__reserve_read_pipe", "RXnnn", asOp, spirv.Word(spirv.OpReserveReadPipePackets), 0},
	{"__reserve_write_pipe", "RXnnn", asOp, spirv.Word(spirv.OpReserveWritePipePackets), 0},
	{"__commit_read_pipe", "vXRnn", asOp, spirv.Word(spirv.OpCommitReadPipe), 0},
	{"__commit_write_pipe", "vXRnn", asOp, spirv.Word(spirv.OpCommitWritePipe), 0},
	{"__work_group_reserve_read_pipe", "RXnnn", lowerInGroup, spirv.Word(spirv.OpGroupReserveReadPipePackets), 0},
	{"__work_group_reserve_write_pipe", "RXnnn", lowerInGroup, spirv.Word(spirv.OpGroupReserveWritePipePackets), 0},
	{"__work_group_commit_read_pipe", "vXRnn", lowerInGroup, spirv.Word(spirv.OpGroupCommitReadPipe), 0},
	{"__work_group_commit_write_pipe", "vXRnn", lowerInGroup, spirv.Word(spirv.OpGroupCommitWritePipe), 0},
	{"__sub_group_reserve_read_pipe", "RXnnn", lowerInGroup, spirv.Word(spirv.OpGroupReserveReadPipePackets), 0},
	{"__sub_group_reserve_write_pipe", "RXnnn", lowerInGroup, spirv.Word(spirv.OpGroupReserveWritePipePackets), 0},
	{"__sub_group_commit_read_pipe", "vXRnn", lowerInGroup, spirv.Word(spirv.OpGroupCommitReadPipe), 0},
	{"__sub_group_commit_write_pipe", "vXRnn", lowerInGroup, spirv.Word(spirv.OpGroupCommitWritePipe), 0},
	{"__get_pipe_num_packets_ro", "nXnn", asOp, spirv.Word(spirv.OpGetNumPipePackets), 0},
	{"__get_pipe_num_packets_wo", "nXnn", asOp, spirv.Word(spirv.OpGetNumPipePackets), 0},
	{"__get_pipe_max_packets_ro", "nXnn", asOp, spirv.Word(spirv.OpGetMaxPipePackets), 0},
	{"__get_pipe_max_packets_wo", "nXnn", asOp, spirv.Word(spirv.OpGetMaxPipePackets), 0},
	{"is_valid_reserve_id", "LR", asTest, spirv.Word(spirv.OpIsValidReserveId), 0},
}

var enqueueBuiltins = [...]builtin{
	{"get_default_queue", "q", asOp, spirv.Word(spirv.OpGetDefaultQueue), 0},
	{"create_user_event", "D", asOp, spirv.Word(spirv.OpCreateUserEvent), 0},
	{"retain_event", "vD", asOp, spirv.Word(spirv.OpRetainEvent), 0},
	{"release_event", "vD", asOp, spirv.Word(spirv.OpReleaseEvent), 0},
	{"is_valid_event", "LD", asTest, spirv.Word(spirv.OpIsValidEvent), 0},
	{"set_user_event_status", "vDn", asOp, spirv.Word(spirv.OpSetUserEventStatus), 0},
	{"capture_event_profiling_info", "vDnp", asOp, spirv.Word(spirv.OpCaptureEventProfilingInfo), 0},
	{"enqueue_marker", "nqnpp", lowerEnqueueMarker, 0, 0},
	{"ndrange_1D", "vpz", lowerNDRange, 1, 0},
	{"ndrange_1D", "vpzz", lowerNDRange, 1, 0},
	{"ndrange_1D", "vpzzz", lowerNDRange, 1, 0},
	{"ndrange_2D", "vpp", lowerNDRange, 2, 0},
	{"ndrange_2D", "vppp", lowerNDRange, 2, 0},
	{"ndrange_2D", "vpppp", lowerNDRange, 2, 0},
	{"ndrange_3D", "vpp", lowerNDRange, 3, 0},
	{"ndrange_3D", "vppp", lowerNDRange, 3, 0},
	{"ndrange_3D", "vpppp", lowerNDRange, 3, 0},
	{"__enqueue_kernel_basic", "nqnppp", lowerEnqueueKernel, 0, 0},
	{"__enqueue_kernel_varargs", "nqnpppnp", lowerEnqueueKernel, 0, 0},
	{"__enqueue_kernel_basic_events", "nqnpnpppp", lowerEnqueueKernel, 0, 0},
	{"__enqueue_kernel_events_varargs", "nqnpnppppnp", lowerEnqueueKernel, 0, 0},
	{"__get_kernel_work_group_size_impl", "npp", lowerKernelQuery, spirv.Word(spirv.OpGetKernelWorkGroupSize), 0},
	{"__get_kernel_preferred_work_group_size_multiple_impl", "npp", lowerKernelQuery, spirv.Word(spirv.OpGetKernelPreferredWorkGroupSizeMultiple), 0},
	{"__get_kernel_sub_group_count_for_ndrange_impl", "nppp", lowerKernelQuery, spirv.Word(spirv.OpGetKernelNDrangeSubGroupCount), 0},
	{"__get_kernel_max_sub_group_size_for_ndrange_impl", "nppp", lowerKernelQuery, spirv.Word(spirv.OpGetKernelNDrangeMaxSubGroupSize), 0},
}

func lowerPipeStorage(s *selector, c builtinCall) spirv.ID {
	s.need(s.out.NeedOp(spirv.OpConstantPipeStorage))
	return s.dedup.Constant(spirv.OpConstantPipeStorage, s.typ(c.result), s.literals(c)...)
}

func (s *selector) deviceEvent() ir.Type { return s.m.TargetType("spirv.DeviceEvent", nil, nil) }

// eventList returns a count of events, the events to wait for, and the place for the new one.
func (s *selector) eventList(args []ir.Value) []spirv.ID {
	return []spirv.ID{s.value(args[0]), s.genericPointerTo(args[1], s.deviceEvent()), s.genericPointerTo(args[2], s.deviceEvent())}
}

func lowerEnqueueMarker(s *selector, c builtinCall) spirv.ID {
	return s.op(spirv.OpEnqueueMarker, s.typ(c.result), append([]spirv.ID{s.value(c.args[0])}, s.eventList(c.args[1:])...)...)
}

// lowerNDRange takes the global size; that and the local size; or the offset and both.
func lowerNDRange(s *selector, c builtinCall) spirv.ID {
	ndrange, t := s.f.Callee(c.inst).Attributes().Param(0).Pointee, s.sizeType()
	if s.m.Kind(ndrange) != ir.StructKind {
		s.failCall(c, "it returns an ndrange_t through an sret pointer")
	}
	// The driver reads the struct, so its sizes cannot be converted.
	if bits := int(c.mangled.Param(0).Bits); bits != 0 && bits != s.target.PointerBits || c.code == 1 && s.f.TypeOf(c.args[1]) != t {
		s.failCall(c, "its sizes are not as wide as the addresses of "+s.target.Triple+"; compile the source for that triple")
	}
	if c.code > 1 {
		t = s.m.ArrayType(uint64(c.code), t)
	}
	sizes := [...]spirv.ID{s.zero(t), s.zero(t), s.zero(t)}
	for i, arg := range c.args[1:] {
		if c.code > 1 {
			sizes[i] = s.op(spirv.OpLoad, s.typ(t), s.pointerTo(arg, t))
		} else {
			sizes[i] = s.size(arg)
		}
	}
	if len(c.args) == 4 {
		sizes[0], sizes[1], sizes[2] = sizes[1], sizes[2], sizes[0]
	}
	s.do(spirv.OpStore, s.writablePointerTo(c, c.args[0], ndrange), s.op(spirv.OpBuildNDRange, s.typ(ndrange), sizes[:]...))
	return 0
}

// blockFunction returns the function of a block that the constant v is the address of, or nil.
func (s *selector) blockFunction(v ir.Value) *ir.Function {
	if f := s.functionAt(v); f != nil && typedptr.IsBlockFunction(f) {
		return f
	}
	return nil
}

// functionAt returns the function whose address the constant v is, or nil.
func (s *selector) functionAt(v ir.Value) *ir.Function {
	for s.m.ConstKind(v) == ir.ConstExpr && (s.m.Expr(v).Op == ir.OpAddrSpaceCast || s.m.Expr(v).Op == ir.OpBitCast) {
		v = s.m.Operands(v)[0]
	}
	if g := s.m.Global(v); g != nil {
		return g.Func
	}
	return nil
}

// blockOperands returns a block's function, its literal, and the size and alignment with which the literal starts.
func (s *selector) blockOperands(c builtinCall, function, literal ir.Value) []spirv.ID {
	f := s.blockFunction(function)
	if f == nil {
		s.failCall(c, "the block must be known when the kernel is compiled")
	}
	s.uses.add(s.user, s.functionID(f))
	word, size := s.typ(ir.I32), s.pointerTo(literal, ir.I32)
	align := s.op(spirv.OpInBoundsPtrAccessChain, s.pointerType(s.spaceOf(literal), ir.I32), size, s.uint(1))
	return []spirv.ID{s.functionID(f), s.genericPointerTo(literal, ir.I8), s.op(spirv.OpLoad, word, size), s.op(spirv.OpLoad, word, align)}
}

// lowerEnqueueKernel passes the range and the local sizes by address. The specification
// has them by value, but drivers read them as LLVM's back end and the translator write them.
func lowerEnqueueKernel(s *selector, c builtinCall) spirv.ID {
	operands, rest := []spirv.ID{s.value(c.args[0]), s.value(c.args[1]), s.value(c.args[2])}, c.args[3:]
	if strings.Contains(c.name, "events") {
		operands, rest = append(operands, s.eventList(rest)...), rest[3:]
	} else {
		none := s.m.Zero(s.m.PointerType(target.Generic))
		operands = append(operands, s.eventList([]ir.Value{s.m.Zero(ir.I32), none, none})...)
	}
	operands = append(operands, s.blockOperands(c, rest[0], rest[1])...)
	if len(rest) > 2 {
		count, fixed := s.m.Uint(rest[2])
		if !fixed || count > spirv.MaxFunctionParameters {
			s.failCall(c, "the number of local sizes must be a constant, one for each parameter of the block")
		}
		sizes, typ := s.pointerTo(rest[3], s.sizeType()), s.pointerType(s.spaceOf(rest[3]), s.sizeType())
		for i := range uint32(count) {
			operands = append(operands, s.op(spirv.OpInBoundsPtrAccessChain, typ, sizes, s.uint(i)))
		}
	}
	return s.op(spirv.OpEnqueueKernel, s.typ(c.result), operands...)
}

func lowerKernelQuery(s *selector, c builtinCall) spirv.ID {
	var operands []spirv.ID
	args := c.args
	if len(args) == 3 {
		operands, args = append(operands, s.value(args[0])), args[1:]
	}
	return s.op(spirv.Op(c.code), s.typ(c.result), append(operands, s.blockOperands(c, args[0], args[1])...)...)
}
