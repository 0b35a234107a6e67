; Draws a textured triangle. Blue is the interpolated u, alpha a flat integer, and one row is discarded.
target triple = "spirv-unknown-vulkan1.3"

%Texture = type target("spirv.Image", float, 1, 2, 0, 0, 1, 0)

@corner = external addrspace(7) global <2 x float>, !spirv.Decorations !{!{i32 30, i32 0}}
@position = external addrspace(8) global <4 x float>, !spirv.Decorations !{!{i32 11, i32 0}}
@uvOut = external addrspace(8) global <2 x float>, !spirv.Decorations !{!{i32 30, i32 0}}
@tagOut = external addrspace(8) global i32, !spirv.Decorations !{!{i32 30, i32 1}}

define void @vertex() "hlsl.shader"="vertex" {
  %xy = load <2 x float>, ptr addrspace(7) @corner
  %clip = shufflevector <2 x float> %xy, <2 x float> <float 0.0, float 1.0>, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  store <4 x float> %clip, ptr addrspace(8) @position
  %uv = call <2 x float> @llvm.fmuladd.v2f32(<2 x float> %xy, <2 x float> splat (float 0.5), <2 x float> splat (float 0.5))
  store <2 x float> %uv, ptr addrspace(8) @uvOut
  store i32 7, ptr addrspace(8) @tagOut
  ret void
}

@pixel = external addrspace(7) global <4 x float>, !spirv.Decorations !{!{i32 11, i32 15}}
@uvIn = external addrspace(7) global <2 x float>, !spirv.Decorations !{!{i32 30, i32 0}}
@tagIn = external addrspace(7) global i32, !spirv.Decorations !{!{i32 30, i32 1}}
@colour = external addrspace(8) global <4 x float>, !spirv.Decorations !{!{i32 30, i32 0}}
@hiddenRow = external addrspace(13) global float

define void @fragment() "hlsl.shader"="pixel" {
  %y = load float, ptr addrspace(7) getelementptr (float, ptr addrspace(7) @pixel, i32 1)
  %row = call float @llvm.floor.f32(float %y)
  %hidden = load float, ptr addrspace(13) @hiddenRow
  %skip = fcmp oeq float %row, %hidden
  br i1 %skip, label %discard, label %shade

discard:
  call void @llvm.spv.discard()
  br label %shade

shade:
  %texture = call %Texture @llvm.spv.resource.handlefrombinding.p0(i32 0, i32 0, i32 1, i32 0, ptr null)
  %sampler = call target("spirv.Sampler") @llvm.spv.resource.handlefrombinding.p1(i32 0, i32 1, i32 1, i32 0, ptr null)
  %uv = load <2 x float>, ptr addrspace(7) @uvIn
  %texel = call <2 x float> @llvm.spv.resource.sample.v2f32(%Texture %texture, target("spirv.Sampler") %sampler, <2 x float> %uv, <2 x i32> zeroinitializer)
  %tag = load i32, ptr addrspace(7) @tagIn
  %alpha = sitofp i32 %tag to float
  %rest = insertelement <2 x float> %uv, float %alpha, i32 1
  store <2 x float> %texel, ptr addrspace(8) @colour
  store <2 x float> %rest, ptr addrspace(8) getelementptr (float, ptr addrspace(8) @colour, i32 2)
  ret void
}
