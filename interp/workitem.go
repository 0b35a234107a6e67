package interp

import "strings"

// An itemQuery answers a question about a work-item, in one of three dimensions.
type itemQuery func(w *WorkItem, dim int) uint64

// queryByName takes the name of a work-item function in OpenCL C or in SPIR-V's spelling, or of an llvm.spv
// intrinsic. It also returns the answer for dimensions past the third.
func queryByName(name string) (query itemQuery, beyond uint64) {
	switch strings.TrimPrefix(name, "__spirv_BuiltIn") {
	case "get_global_id", "GlobalInvocationId", "thread.id":
		return (*WorkItem).GlobalID, 0
	case "get_local_id", "LocalInvocationId", "thread.id.in.group":
		return func(w *WorkItem, dim int) uint64 { return w.Local[dim] }, 0
	case "get_group_id", "WorkgroupId", "group.id":
		return func(w *WorkItem, dim int) uint64 { return w.Group[dim] }, 0
	case "get_global_offset", "GlobalOffset", "global.offset":
		return func(w *WorkItem, dim int) uint64 { return w.Range.Offset[dim] }, 0
	case "get_global_size", "GlobalSize", "global.size":
		return func(w *WorkItem, dim int) uint64 { return w.Range.Global[dim] }, 1
	case "get_local_size", "WorkgroupSize", "workgroup.size":
		return (*WorkItem).groupSize, 1
	case "get_enqueued_local_size", "EnqueuedWorkgroupSize":
		return func(w *WorkItem, dim int) uint64 { return w.Range.Local[dim] }, 1
	case "get_num_groups", "NumWorkgroups", "num.workgroups":
		return (*WorkItem).numGroups, 1
	case "get_work_dim", "WorkDim":
		return func(w *WorkItem, _ int) uint64 { return uint64(w.Dims) }, 0
	case "get_local_linear_id", "LocalInvocationIndex", "flattened.thread.id.in.group":
		return func(w *WorkItem, _ int) uint64 {
			return (w.Local[2]*w.groupSize(1)+w.Local[1])*w.groupSize(0) + w.Local[0]
		}, 0
	case "get_global_linear_id", "GlobalLinearId":
		return func(w *WorkItem, _ int) (id uint64) {
			for dim := 2; dim >= 0; dim-- {
				id = id*w.Range.Global[dim] + w.GlobalID(dim) - w.Range.Offset[dim]
			}
			return id
		}, 0
	}
	return nil, 0
}

// workItemFunction decodes a question about the work-item, or returns nil.
func workItemFunction(name string, c *call) action {
	query, beyond := queryByName(name)
	if query == nil {
		return nil
	}
	require(c.dst.isWord() && (len(c.args) == 0 || c.args[0].isWord()))
	return func(t *thread, r []uint64) {
		var dim uint64
		if len(c.args) > 0 {
			dim = r[c.args[0].at]
		}
		if dim < 3 {
			c.dst.set(r, 0, query(&t.item, int(dim)))
		} else {
			c.dst.set(r, 0, beyond)
		}
	}
}

// shaderIntrinsic decodes the thread ids and barriers among the llvm.spv intrinsics, or returns nil.
func shaderIntrinsic(name string, c *call) (act action, collective bool) {
	if strings.Contains(name, "memory.barrier") {
		return nothing, strings.HasSuffix(name, ".with.group.sync")
	}
	return workItemFunction(name, c), false
}
