; A compute shader for Vulkan. It sorts samples between 0 and 1 into 16 bins, first in the
; work-group's shared memory and then in a buffer.
;
;   llc-spirv -validate histogram.ll -o histogram.spv
target triple = "spirv-unknown-vulkan1.3-compute"

; The content, the storage class (12 is StorageBuffer), and whether it is writable.
%Samples = type target("spirv.VulkanBuffer", [0 x float], 12, 0)
%Bins = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)

@samples.name = private constant [8 x i8] c"samples\00"
@bins.name = private constant [5 x i8] c"bins\00"
@counts = internal addrspace(3) global [16 x i32] poison

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {
entry:
  ; The set, the binding, the size of the array of buffers, the index into it, and a name.
  %samples = call %Samples @llvm.spv.resource.handlefrombinding.p0(i32 0, i32 0, i32 1, i32 0, ptr @samples.name)
  %bins = call %Bins @llvm.spv.resource.handlefrombinding.p1(i32 0, i32 1, i32 1, i32 0, ptr @bins.name)
  %global = call i32 @llvm.spv.thread.id.i32(i32 0)
  %local = call i32 @llvm.spv.thread.id.in.group.i32(i32 0)
  %own = getelementptr i32, ptr addrspace(3) @counts, i32 %local
  %hasBin = icmp ult i32 %local, 16
  br i1 %hasBin, label %clear, label %count

clear:
  store i32 0, ptr addrspace(3) %own
  br label %count

count:
  call void @llvm.spv.group.memory.barrier.with.group.sync()
  %sample = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.p0(%Samples %samples, i32 %global)
  %x = load float, ptr addrspace(11) %sample
  %scaled = fmul fast float %x, 16.0
  %bin = fptoui float %scaled to i32
  %counter = getelementptr i32, ptr addrspace(3) @counts, i32 %bin
  atomicrmw add ptr addrspace(3) %counter, i32 1 syncscope("workgroup") monotonic
  call void @llvm.spv.group.memory.barrier.with.group.sync()
  br i1 %hasBin, label %publish, label %done

publish:
  %n = load i32, ptr addrspace(3) %own
  %total = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.p1(%Bins %bins, i32 %local)
  atomicrmw add ptr addrspace(11) %total, i32 %n monotonic
  br label %done

done:
  ret void
}
