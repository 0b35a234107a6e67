; One of each form that the reader knows.
source_filename = "forms"
target datalayout = "e-i64:64-p7:160:256:256:32-G1"
target triple = "spirv64-unknown-unknown"

%pair = type <{ i8, [2 x i64] }>
%hidden = type opaque

@text = private unnamed_addr addrspace(2) constant [3 x i8] c"hi\00", section "strings", align 2
@bytes = internal addrspace(1) global [2 x i8] c"\FF\01"
@wide = weak_odr hidden addrspace(1) global { i128, i65, i64 } { i128 -18446744073709551617, i65 -3, i64 -9223372036854775808 }
@floats = addrspace(1) global { half, bfloat, double, fp128, x86_fp80 } { half 0xH3C01, bfloat 0xR3F81, double -2.5, fp128 0xL00000000000000013FFF000000000000, x86_fp80 0xK3FFF8000000000000001 }
@pair = linkonce_odr addrspace(1) externally_initialized global %pair <{ i8 1, [2 x i64] [i64 2, i64 -3] }> #2
@addresses = addrspace(1) global { ptr addrspace(1), ptr addrspace(4), i64 } { ptr addrspace(1) getelementptr inbounds nuw (%pair, ptr addrspace(1) @pair, i32 0, i32 1, i32 1), ptr addrspace(4) addrspacecast (ptr addrspace(1) @bytes to ptr addrspace(4)), i64 add nsw (i64 ptrtoint (ptr addrspace(1) @wide to i64), i64 1) }
@elsewhere = external thread_local addrspace(1) global %hidden, !note !1
@alias = alias i8, ptr addrspace(1) @bytes

declare spir_func i32 @printf(ptr addrspace(2), ...)
declare void @barrier() #1
declare token @llvm.experimental.convergence.entry() #1
declare float @llvm.experimental.constrained.fadd.f32(float, float, metadata, metadata) #3

define spir_func zeroext i8 @memory(ptr byval(%pair) align 8 %p, ptr addrspace(1) noalias readonly captures(none) dereferenceable(4) %q, i32 range(i32 0, 9) %n, <2 x i64> %lanes) #0 {
entry:
  %slot = alloca target("spirv.Image", float, 1, 0, 0, 0, 0, 0, 2), i32 %n, align 4294967296
  %local = alloca i32, align 4, addrspace(3)
  %spread = getelementptr nusw i32, ptr addrspace(1) %q, <2 x i64> %lanes
  %x = load atomic volatile i32, ptr addrspace(1) %q syncscope("workgroup") acquire, align 4, !note !0
  store atomic i32 %x, ptr addrspace(1) %q syncscope("singlethread") release, align 8
  %old = atomicrmw volatile umax ptr addrspace(1) %q, i32 1 syncscope("device") acq_rel, align 4
  %swap = cmpxchg weak ptr addrspace(1) %q, i32 %old, i32 0 seq_cst monotonic, align 4
  fence syncscope("subgroup") seq_cst
  %seen = extractvalue { i32, i1 } %swap, 0
  %built = insertvalue %pair poison, i64 7, 1, 1
  store volatile %pair %built, ptr %p, align 1
  %byte = trunc nuw i32 %seen to i8
  ret i8 %byte
}

define spir_kernel void @flow(i32 %n, <4 x float> %v) #0 !reqd_work_group_size !1 {
entry:
  %token = call token @llvm.experimental.convergence.entry()
  call void @barrier() #1 [ "convergencectrl"(token %token) ]
  br label %defines

uses:
  %late = udiv exact i32 %early, 2
  %shuffled = shufflevector <4 x float> %negated, <4 x float> splat (float 2.0), <2 x i32> <i32 poison, i32 5>
  %lane = extractelement <2 x float> %shuffled, i32 %late
  %set = insertelement <4 x float> undef, float %lane, i8 1
  %less = fcmp nnan ult <4 x float> %set, %v
  %least = select nsz <4 x i1> %less, <4 x float> %set, <4 x float> zeroinitializer
  %wide = fpext contract float %lane to double
  %count = call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @text, double %wide, i32 signext %early)
  switch i32 %count, label %done [
    i32 -1, label %defines
    i32 5, label %never
  ]

defines:
  %i = phi i32 [ 0, %entry ], [ %late, %uses ]
  %early = or disjoint i32 %i, %n
  %frozen = freeze <4 x float> %v
  %rest = frem fast <4 x float> %frozen, %v
  %negated = fneg arcp <4 x float> %rest
  %more = icmp slt i32 %early, 9
  br i1 %more, label %uses, label %done, !llvm.loop !2

never:
  unreachable

done:
  ret void
}

define float @strict(float %x) strictfp {
  %sum = call afn float @llvm.experimental.constrained.fadd.f32(float %x, float %x, metadata !"round.upward", metadata !"fpexcept.ignore") strictfp
  ret float %sum
}

attributes #0 = { convergent noinline nounwind "key" "name"="value" }
attributes #1 = { convergent nounwind willreturn memory(none) }
attributes #2 = { "on"="variable" }
attributes #3 = { nounwind strictfp willreturn }

!list = !{!0, !1}
!0 = !{!"größe", null, ptr addrspace(1) @pair}
!1 = !{i32 8, i32 4, i32 1}
!2 = distinct !{!2, !0}
