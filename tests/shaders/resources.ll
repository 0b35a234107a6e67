; Reads each kind of resource into the buffer at binding 0, and writes to parts of texels.
target triple = "spirv-unknown-vulkan1.3-compute"

%Padded = type <{ i32, target("spirv.Padding", 12) }>
%Table = type <{ [2 x %Padded], i32 }>
%Constants = type target("spirv.VulkanBuffer", <{ i32, target("spirv.Padding", 12), %Table, i32 }>, 2, 0)
%Results = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
%Triples = type target("spirv.VulkanBuffer", [0 x <3 x i32>], 12, 0)
%Texels = type target("spirv.SignedImage", i32, 5, 2, 0, 0, 2, 24)
%Picture = type target("spirv.Image", float, 1, 2, 0, 0, 2, 1)

@constants = internal global %Constants poison
@one = external addrspace(12) global i32
@table = external addrspace(12) global %Table
@last = external addrspace(12) global i32
@pushed = external addrspace(13) global { i32, [2 x i32] }

declare i32 @_Z20__spirv_SpecConstantii(i32, i32)

define internal void @put(i32 %i, i32 %x) noinline {
  %results = call %Results @llvm.spv.resource.handlefrombinding.p0(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11(%Results %results, i32 %i)
  store i32 %x, ptr addrspace(11) %p
  ret void
}

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %handle = call %Constants @llvm.spv.resource.handlefrombinding.p1(i32 0, i32 1, i32 1, i32 0, ptr null)
  store %Constants %handle, ptr @constants
  %one = load i32, ptr addrspace(12) @one
  %two = load i32, ptr addrspace(13) @pushed

  ; The last element of the table lies beyond its array, and the next field in that element's padding.
  %entry = getelementptr %Padded, ptr addrspace(12) @table, i32 %two
  %a = load i32, ptr addrspace(12) %entry
  call void @put(i32 0, i32 %a)
  %b = load i32, ptr addrspace(12) @last
  call void @put(i32 1, i32 %b)

  ; Vectors of three have a stride of 12, and the two handles differ only in their element.
  %first = call %Triples @llvm.spv.resource.handlefrombinding.p2(i32 0, i32 2, i32 2, i32 0, ptr null)
  %second = call %Triples @llvm.spv.resource.handlefrombinding.p2(i32 0, i32 2, i32 2, i32 1, ptr null)
  %yes = icmp eq i32 %one, 1
  %triples = select i1 %yes, %Triples %second, %Triples %first
  %triple = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.p2(%Triples %triples, i32 %one)
  %v = load <3 x i32>, ptr addrspace(11) %triple, align 4
  %c = extractelement <3 x i32> %v, i32 2
  call void @put(i32 2, i32 %c)
  %d = call i32 @llvm.spv.resource.getdimensions.x.p2(%Triples %first)
  call void @put(i32 3, i32 %d)

  %set = call i32 @_Z20__spirv_SpecConstantii(i32 3, i32 1)
  %word = getelementptr i32, ptr addrspace(13) @pushed, i32 %two
  %large = load i32, ptr addrspace(13) %word
  %e = add i32 %set, %large
  call void @put(i32 4, i32 %e)
  %texels = call %Texels @llvm.spv.resource.handlefrombinding.p3(i32 0, i32 3, i32 1, i32 0, ptr null)
  %texel = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.p3(%Texels %texels, i32 %one)
  %f = atomicrmw max ptr addrspace(11) %texel, i32 3 monotonic
  call void @put(i32 5, i32 %f)
  %unset = call i32 @_Z20__spirv_SpecConstantii(i32 4, i32 77)
  call void @put(i32 6, i32 %unset)

  ; The pointer may lead to either kind of image, and the store changes one channel.
  %picture = call %Picture @llvm.spv.resource.handlefrombinding.p4(i32 0, i32 4, i32 1, i32 0, ptr null)
  %pixel = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.p4(%Picture %picture, <2 x i32> <i32 1, i32 0>)
  %green = getelementptr float, ptr addrspace(11) %pixel, i32 1
  %either = select i1 %yes, ptr addrspace(11) %green, ptr addrspace(11) %texel
  store float -1.0, ptr addrspace(11) %either
  ret void
}

!hlsl.cbs = !{!0}
!0 = !{ptr @constants, ptr addrspace(12) @one, ptr addrspace(12) @table, ptr addrspace(12) @last}
