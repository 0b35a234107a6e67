package tests

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/internal/testenv"
	"github.com/llc-spirv/llcspirv/tests/internal/workload"
)

// An oddity is IR that verifies but that no front end writes: the body of a kernel, and the rest of its module.
type oddity struct {
	api        workload.API
	body, rest string
	refusal    string // or "" if it compiles
}

var oddities = map[string]oddity{
	"padded byte":       {workload.OpenCL, "", `target datalayout = "i8:64"`, "i8 must be aligned to one byte"},
	"padded word":       {workload.Vulkan, "%v = load volatile <4 x i32>, PTR %buf", `target datalayout = "i32:64"`, "the data layout pads i32"},
	"constant store":    {workload.OpenCL, "store i32 1, ptr addrspace(2) @c", "@c = addrspace(2) global i32 0", "read-only"},
	"initialized input": {workload.OpenCL, "", "@in = addrspace(7) global i32 1", "takes no initializer"},
	"pointer output":    {workload.Vulkan, "store i32 1, ptr addrspace(8) @out", "@out = external addrspace(8) global <4 x ptr>", "interface cannot hold"},
	"bfloat input":      {workload.Vulkan, "%v = load volatile i32, ptr addrspace(7) @in", "@in = external addrspace(7) global <2 x bfloat>", "interface cannot hold"},
	"bfloat variable": {
		workload.Vulkan, "store volatile i32 %x0, ptr GLOBAL @g\n%v = load volatile bfloat, ptr GLOBAL @g", "@g = GLOBAL global <4 x bfloat> zeroinitializer", "",
	},
	"variable with a SpecId": {workload.OpenCL, "", "@g = GLOBAL global i32 0, !spirv.Decorations !{!{i32 1, i32 3}}", "SpecId does not apply"},
	"located push constant": {
		workload.Vulkan, "%v = load volatile i32, ptr addrspace(13) @c",
		"@c = external addrspace(13) global i32, !spirv.Decorations !{!{i32 30, i32 0}}", "Location does not apply",
	},
	"empty work-group":   {workload.OpenCL, "", "define spir_kernel void @k() !reqd_work_group_size !{i32 1, i32 0} { ret void }", "at least 1"},
	"fragment mode":      {workload.Vulkan, "", "!spirv.ExecutionMode = !{!0}\n!0 = !{ptr @k0, i32 9}", "cannot have the execution mode EarlyFragmentTests"},
	"atomic in code":     {workload.OpenCL, "", "define void @f(ptr addrspace(9) %p) { store atomic i32 1, ptr addrspace(9) %p seq_cst, align 4 ret void }", "read-only"},
	"device-wide matrix": {workload.OpenCL, `%m = alloca target("spirv.CooperativeMatrixKHR", i32, 1, 8, 8, 0)`, "", "no valid matrix type"},
	"uniform memory in a kernel": {
		workload.OpenCL, "call void @__spirv_MemoryBarrier(i32 2, i32 72)", "declare void @__spirv_MemoryBarrier(i32, i32)", "Semantics must be a valid i32",
	},
	"short coordinates": {
		workload.OpenCL, `%v = call <4 x float> @__spirv_ImageRead(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) poison, <2 x i16> zeroinitializer)`,
		`declare <4 x float> @__spirv_ImageRead(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), <2 x i16>)`, "not those of OpImageRead",
	},
	"fast by default":     {workload.OpenCL, "", "!spirv.ExecutionMode = !{!0}\n!0 = !{ptr @k0, i32 6028, float poison, i32 16}", "a mask without Fast"},
	"narrow default mask": {workload.OpenCL, "", "!spirv.ExecutionMode = !{!0}\n!0 = !{ptr @k0, i32 6028, float poison, i8 3}", ""},
	"unknown memory order": {
		workload.OpenCL, "%v = call i1 @_Z39atomic_compare_exchange_strong_explicitPii(PTR %buf, PTR %buf, i32 1, i32 0, i32 9)",
		"declare i1 @_Z39atomic_compare_exchange_strong_explicitPii(PTR, PTR, i32, i32, i32)", "",
	},
	"stronger on failure": {
		workload.OpenCL, "%v = call i32 @__spirv_AtomicCompareExchange(PTR %buf, i32 1, i32 0, i32 16, i32 1, i32 2)",
		"declare i32 @__spirv_AtomicCompareExchange(PTR, i32, i32, i32, i32, i32)", "",
	},
}

func TestOdditiesAreValidOrRefused(t *testing.T) {
	for name, o := range oddities {
		t.Run(name, func(t *testing.T) {
			source := workload.Kernel(o.body, o.rest).Source(o.api, 1)
			result, err := llcspirv.Compile("in.ll", source, llcspirv.Options{Extensions: []string{"all"}, VerifyEach: true})
			if o.refusal != "" {
				assert.ErrorContains(t, err, o.refusal)
			} else if assert.NoError(t, err) {
				testenv.Validate(t, result.Bytes(), "--target-env", [...]string{"spv1.4", "vulkan1.3"}[o.api])
			}
		})
	}
}
