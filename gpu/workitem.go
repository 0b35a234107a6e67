package gpu

import (
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

// GlobalID returns the index of the work-item among all, in dimension 0, 1 or 2.
// Like the other ids and sizes, it has the module's [Module.SizeType].
func (b *Builder) GlobalID(dimension int) ir.Value {
	return b.position("get_global_id", "thread.id", dimension)
}

// LocalID returns the index of the work-item within its work-group.
func (b *Builder) LocalID(dimension int) ir.Value {
	return b.position("get_local_id", "thread.id.in.group", dimension)
}

// GroupID returns the index of the work-group.
func (b *Builder) GroupID(dimension int) ir.Value {
	return b.position("get_group_id", "group.id", dimension)
}

// GroupSize returns the number of work-items in a work-group.
func (b *Builder) GroupSize(dimension int) ir.Value {
	return b.position("get_local_size", "workgroup.size", dimension)
}

// NumGroups returns the number of work-groups.
func (b *Builder) NumGroups(dimension int) ir.Value {
	return b.position("get_num_groups", "num.workgroups", dimension)
}

func (b *Builder) position(openCL, vulkan string, dimension int) ir.Value {
	switch t := b.module.SizeType(); {
	case dimension < 0 || dimension > 2:
		return b.Fail("there is no dimension %d of work-items; use 0, 1 or 2", dimension)
	case b.module.IsVulkan():
		return b.shaderCall(vulkan, t, b.i32(uint32(dimension)))
	default:
		return b.OpenCLUnsigned(openCL, t, b.i32(uint32(dimension)))
	}
}

// Shared returns the address of a new t that the work-items of a group share. It starts undefined.
func (b *Builder) Shared(name string, t ir.Type) ir.Value {
	g := b.module.variable(name, target.Local, t)
	g.Linkage, g.Init = ir.Internal, b.Undef(t)
	return g.Value
}

// Barrier waits for all work-items of the group, which then see what the others wrote to shared memory and to buffers.
func (b *Builder) Barrier() {
	const localAndGlobal = 3 // CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE
	if b.module.IsVulkan() {
		b.shaderCall("all.memory.barrier.with.group.sync", ir.Void)
	} else {
		b.OpenCLUnsigned("barrier", ir.Void, b.i32(localAndGlobal))
	}
}

// Atomic combines v into a buffer or shared memory as one step, and returns the old value.
// It orders no other access; [ir.Builder.AtomicRMW] can.
func (b *Builder) Atomic(op ir.RMWOp, pointer, v ir.Value) ir.Value {
	return b.AtomicRMW(b.relaxed(pointer), op, pointer, v)
}

// CompareExchange is like [Builder.Atomic], and stores replacement if the old value is expected.
func (b *Builder) CompareExchange(pointer, expected, replacement ir.Value) ir.Value {
	access := b.relaxed(pointer)
	access.FailureOrder = access.Order
	return b.ExtractValue(b.CmpXchg(access, pointer, expected, replacement), 0)
}

func (b *Builder) relaxed(pointer ir.Value) ir.Access {
	if b.Info(b.TypeOf(pointer)).Space == target.Local {
		return ir.Access{Order: ir.Monotonic, Scope: ir.ScopeWorkgroup}
	}
	return ir.Access{Order: ir.Monotonic, Scope: ir.ScopeDevice}
}
