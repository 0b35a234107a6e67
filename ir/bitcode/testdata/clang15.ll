; ModuleID = 'kernel.cl'
source_filename = "kernel.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

%struct.list = type { %struct.owner, [2 x float] }
%struct.owner = type { ptr addrspace(1) }

@table = dso_local addrspace(2) constant [2 x float] [float 5.000000e-01, float 2.000000e+00], align 4

; Function Attrs: convergent noinline norecurse nounwind optnone
define dso_local spir_kernel void @blend(ptr addrspace(1) noundef align 16 %out, ptr addrspace(1) noundef align 8 %list, ptr addrspace(1) %image, ptr addrspace(2) %sampler, i32 noundef %side, i32 noundef %n) #0 !kernel_arg_addr_space !3 !kernel_arg_access_qual !4 !kernel_arg_type !5 !kernel_arg_base_type !6 !kernel_arg_type_qual !7 {
entry:
  %out.addr = alloca ptr addrspace(1), align 8
  %list.addr = alloca ptr addrspace(1), align 8
  %image.addr = alloca ptr addrspace(1), align 8
  %sampler.addr = alloca ptr addrspace(2), align 8
  %side.addr = alloca i32, align 4
  %n.addr = alloca i32, align 4
  %i = alloca i32, align 4
  store ptr addrspace(1) %out, ptr %out.addr, align 8
  store ptr addrspace(1) %list, ptr %list.addr, align 8
  store ptr addrspace(1) %image, ptr %image.addr, align 8
  store ptr addrspace(2) %sampler, ptr %sampler.addr, align 8
  store i32 %side, ptr %side.addr, align 4
  store i32 %n, ptr %n.addr, align 4
  store i32 0, ptr %i, align 4
  br label %for.cond

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i32, ptr %i, align 4
  %1 = load i32, ptr %n.addr, align 4
  %cmp = icmp ult i32 %0, %1
  br i1 %cmp, label %for.body, label %for.end

for.body:                                         ; preds = %for.cond
  %2 = load ptr addrspace(1), ptr %image.addr, align 8
  %3 = load ptr addrspace(2), ptr %sampler.addr, align 8
  %4 = load i32, ptr %side.addr, align 4
  %call = call spir_func <4 x float> @pick(ptr addrspace(1) %2, ptr addrspace(2) %3, i32 noundef %4) #4
  %5 = load i32, ptr %i, align 4
  %and = and i32 %5, 1
  %idxprom = zext i32 %and to i64
  %arrayidx = getelementptr inbounds [2 x float], ptr addrspace(2) @table, i64 0, i64 %idxprom
  %6 = load float, ptr addrspace(2) %arrayidx, align 4
  %splat.splatinsert = insertelement <4 x float> poison, float %6, i32 0
  %splat.splat = shufflevector <4 x float> %splat.splatinsert, <4 x float> poison, <4 x i32> zeroinitializer
  %7 = load ptr addrspace(1), ptr %list.addr, align 8
  %owner = getelementptr inbounds %struct.list, ptr addrspace(1) %7, i32 0, i32 0
  %items = getelementptr inbounds %struct.owner, ptr addrspace(1) %owner, i32 0, i32 0
  %8 = load ptr addrspace(1), ptr addrspace(1) %items, align 8
  %weight = getelementptr inbounds %struct.list, ptr addrspace(1) %8, i32 0, i32 1
  %arrayidx1 = getelementptr inbounds [2 x float], ptr addrspace(1) %weight, i64 0, i64 1
  %9 = load float, ptr addrspace(1) %arrayidx1, align 4
  %10 = load i32, ptr %i, align 4
  %conv = uitofp i32 %10 to float
  %mul2 = fmul float %9, %conv
  %splat.splatinsert3 = insertelement <4 x float> poison, float %mul2, i32 0
  %splat.splat4 = shufflevector <4 x float> %splat.splatinsert3, <4 x float> poison, <4 x i32> zeroinitializer
  %11 = call <4 x float> @llvm.fmuladd.v4f32(<4 x float> %call, <4 x float> %splat.splat, <4 x float> %splat.splat4)
  %12 = load i32, ptr %side.addr, align 4
  %conv5 = sitofp i32 %12 to float
  %splat.splatinsert6 = insertelement <4 x float> poison, float %conv5, i32 0
  %splat.splat7 = shufflevector <4 x float> %splat.splatinsert6, <4 x float> poison, <4 x i32> zeroinitializer
  %add = fadd <4 x float> %11, %splat.splat7
  %13 = load ptr addrspace(1), ptr %out.addr, align 8
  %14 = load i32, ptr %i, align 4
  %idxprom8 = zext i32 %14 to i64
  %arrayidx9 = getelementptr inbounds <4 x float>, ptr addrspace(1) %13, i64 %idxprom8
  store <4 x float> %add, ptr addrspace(1) %arrayidx9, align 16
  br label %for.inc

for.inc:                                          ; preds = %for.body
  %15 = load i32, ptr %i, align 4
  %inc = add i32 %15, 1
  store i32 %inc, ptr %i, align 4
  br label %for.cond

for.end:                                          ; preds = %for.cond
  ret void
}

; Function Attrs: convergent noinline norecurse nounwind optnone
define internal spir_func <4 x float> @pick(ptr addrspace(1) %image, ptr addrspace(2) %sampler, i32 noundef %x) #1 {
entry:
  %image.addr = alloca ptr addrspace(1), align 8
  %sampler.addr = alloca ptr addrspace(2), align 8
  %x.addr = alloca i32, align 4
  %.compoundliteral = alloca <2 x i32>, align 8
  store ptr addrspace(1) %image, ptr %image.addr, align 8
  store ptr addrspace(2) %sampler, ptr %sampler.addr, align 8
  store i32 %x, ptr %x.addr, align 4
  %0 = load ptr addrspace(1), ptr %image.addr, align 8
  %1 = load ptr addrspace(2), ptr %sampler.addr, align 8
  %2 = load i32, ptr %x.addr, align 4
  %vecinit = insertelement <2 x i32> undef, i32 %2, i32 0
  %vecinit1 = insertelement <2 x i32> %vecinit, i32 1, i32 1
  store <2 x i32> %vecinit1, ptr %.compoundliteral, align 8
  %3 = load <2 x i32>, ptr %.compoundliteral, align 8
  %call = call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(ptr addrspace(1) %0, ptr addrspace(2) %1, <2 x i32> noundef %3) #4
  ret <4 x float> %call
}

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare <4 x float> @llvm.fmuladd.v4f32(<4 x float>, <4 x float>, <4 x float>) #2

; Function Attrs: convergent
declare dso_local spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(ptr addrspace(1), ptr addrspace(2), <2 x i32> noundef) #3

attributes #0 = { convergent noinline norecurse nounwind optnone "frame-pointer"="all" "min-legal-vector-width"="128" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { convergent noinline norecurse nounwind optnone "frame-pointer"="all" "min-legal-vector-width"="128" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { nocallback nofree nosync nounwind readnone speculatable willreturn }
attributes #3 = { convergent "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #4 = { convergent }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 1, i32 2}
!3 = !{i32 1, i32 1, i32 1, i32 0, i32 0, i32 0}
!4 = !{!"none", !"none", !"read_only", !"none", !"none", !"none"}
!5 = !{!"float4*", !"struct list*", !"image2d_t", !"sampler_t", !"enum side", !"uint"}
!6 = !{!"float __attribute__((ext_vector_type(4)))*", !"struct list*", !"image2d_t", !"sampler_t", !"enum side", !"uint"}
!7 = !{!"", !"", !"", !"", !"", !""}
