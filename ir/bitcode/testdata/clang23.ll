; ModuleID = 'kernel.cl'
source_filename = "kernel.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spirv64"

@table = local_unnamed_addr addrspace(2) constant [2 x float] [float 5.000000e-01, float 2.000000e+00], align 4, !dbg !0

; Function Attrs: convergent norecurse nounwind
define spir_kernel void @blend(ptr addrspace(1) nofree noundef writeonly align 16 captures(none) %0, ptr addrspace(1) nofree noundef readonly align 8 captures(none) %1, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %2, target("spirv.Sampler") %3, i32 noundef %4, i32 noundef %5) local_unnamed_addr #0 !dbg !25 !kernel_arg_addr_space !54 !kernel_arg_access_qual !55 !kernel_arg_type !56 !kernel_arg_base_type !57 !kernel_arg_type_qual !58 {
    #dbg_value(ptr addrspace(1) %0, !48, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !59)
    #dbg_value(ptr addrspace(1) %1, !49, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !59)
    #dbg_value(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %2, !50, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !59)
    #dbg_value(target("spirv.Sampler") %3, !51, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !59)
    #dbg_value(i32 %4, !52, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !59)
    #dbg_value(i32 %5, !53, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !59)
    #dbg_value(ptr addrspace(1) %0, !60, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !70)
    #dbg_value(ptr addrspace(1) %1, !63, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !70)
    #dbg_value(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %2, !64, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !70)
    #dbg_value(target("spirv.Sampler") %3, !65, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !70)
    #dbg_value(i32 %4, !66, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !70)
    #dbg_value(i32 %5, !67, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !70)
    #dbg_value(i32 0, !68, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !72)
  %7 = icmp eq i32 %5, 0, !dbg !73
  br i1 %7, label %35, label %8, !dbg !75

8:                                                ; preds = %6
  %9 = insertelement <2 x i32> <i32 poison, i32 1>, i32 %4, i64 0
  %10 = sitofp reassoc nnan ninf nsz arcp afn i32 %4 to float
  %11 = insertelement <4 x float> poison, float %10, i64 0
  %12 = shufflevector <4 x float> %11, <4 x float> poison, <4 x i32> zeroinitializer
  %13 = zext i32 %5 to i64, !dbg !73
  br label %14, !dbg !75

14:                                               ; preds = %8, %14
  %15 = phi i64 [ 0, %8 ], [ %33, %14 ]
    #dbg_value(i64 %15, !68, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !72)
    #dbg_value(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %2, !76, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !83)
    #dbg_value(target("spirv.Sampler") %3, !81, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !83)
    #dbg_value(i32 %4, !82, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !83)
  %16 = tail call reassoc nnan ninf nsz arcp afn spir_func nofpclass(nan inf) <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %2, target("spirv.Sampler") %3, <2 x i32> noundef %9) #4, !dbg !85
  %17 = and i64 %15, 1, !dbg !86
  %18 = getelementptr inbounds nuw [4 x i8], ptr addrspace(2) @table, i64 %17, !dbg !87
  %19 = load float, ptr addrspace(2) %18, align 4, !dbg !87, !tbaa !88
  %20 = insertelement <4 x float> poison, float %19, i64 0, !dbg !87
  %21 = shufflevector <4 x float> %20, <4 x float> poison, <4 x i32> zeroinitializer, !dbg !87
  %22 = load ptr addrspace(1), ptr addrspace(1) %1, align 8, !dbg !90, !tbaa !91
  %23 = getelementptr inbounds nuw i8, ptr addrspace(1) %22, i64 12, !dbg !96
  %24 = load float, ptr addrspace(1) %23, align 4, !dbg !96, !tbaa !88
  %25 = trunc nuw i64 %15 to i32, !dbg !97
  %26 = uitofp reassoc nnan ninf nsz arcp afn i32 %25 to float, !dbg !97
  %27 = fmul reassoc nnan ninf nsz arcp afn float %24, %26, !dbg !98
  %28 = insertelement <4 x float> poison, float %27, i64 0, !dbg !96
  %29 = shufflevector <4 x float> %28, <4 x float> poison, <4 x i32> zeroinitializer, !dbg !96
  %30 = tail call reassoc nnan ninf nsz arcp afn <4 x float> @llvm.fmuladd.v4f32(<4 x float> %16, <4 x float> %21, <4 x float> %29), !dbg !99
  %31 = fadd reassoc nnan ninf nsz arcp afn <4 x float> %30, %12, !dbg !100
  %32 = getelementptr inbounds nuw [16 x i8], ptr addrspace(1) %0, i64 %15, !dbg !101
  store <4 x float> %31, ptr addrspace(1) %32, align 16, !dbg !102, !tbaa !103
  %33 = add nuw nsw i64 %15, 1, !dbg !104
    #dbg_value(i64 %33, !68, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !72)
  %34 = icmp eq i64 %33, %13, !dbg !73
  br i1 %34, label %35, label %14, !dbg !75, !llvm.loop !105

35:                                               ; preds = %14, %6
  ret void, !dbg !108
}

; Function Attrs: alwaysinline convergent norecurse nounwind
define spir_func void @__clang_ocl_kern_imp_blend(ptr addrspace(1) nofree noundef writeonly align 16 captures(none) %0, ptr addrspace(1) nofree noundef readonly align 8 captures(none) %1, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %2, target("spirv.Sampler") %3, i32 noundef %4, i32 noundef %5) local_unnamed_addr #1 !dbg !61 !kernel_arg_addr_space !54 !kernel_arg_access_qual !55 !kernel_arg_type !56 !kernel_arg_base_type !57 !kernel_arg_type_qual !58 {
    #dbg_value(ptr addrspace(1) %0, !60, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !109)
    #dbg_value(ptr addrspace(1) %1, !63, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !109)
    #dbg_value(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %2, !64, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !109)
    #dbg_value(target("spirv.Sampler") %3, !65, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !109)
    #dbg_value(i32 %4, !66, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !109)
    #dbg_value(i32 %5, !67, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !109)
    #dbg_value(i32 0, !68, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !110)
  %7 = icmp eq i32 %5, 0, !dbg !111
  br i1 %7, label %14, label %8, !dbg !112

8:                                                ; preds = %6
  %9 = insertelement <2 x i32> <i32 poison, i32 1>, i32 %4, i64 0
  %10 = sitofp reassoc nnan ninf nsz arcp afn i32 %4 to float
  %11 = insertelement <4 x float> poison, float %10, i64 0
  %12 = shufflevector <4 x float> %11, <4 x float> poison, <4 x i32> zeroinitializer
  %13 = zext i32 %5 to i64, !dbg !111
  br label %15, !dbg !112

14:                                               ; preds = %15, %6
  ret void, !dbg !113

15:                                               ; preds = %8, %15
  %16 = phi i64 [ 0, %8 ], [ %34, %15 ]
    #dbg_value(i64 %16, !68, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !110)
    #dbg_value(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %2, !76, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !114)
    #dbg_value(target("spirv.Sampler") %3, !81, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !114)
    #dbg_value(i32 %4, !82, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !114)
  %17 = tail call reassoc nnan ninf nsz arcp afn spir_func nofpclass(nan inf) <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %2, target("spirv.Sampler") %3, <2 x i32> noundef %9) #4, !dbg !116
  %18 = and i64 %16, 1, !dbg !117
  %19 = getelementptr inbounds nuw [4 x i8], ptr addrspace(2) @table, i64 %18, !dbg !118
  %20 = load float, ptr addrspace(2) %19, align 4, !dbg !118, !tbaa !88
  %21 = insertelement <4 x float> poison, float %20, i64 0, !dbg !118
  %22 = shufflevector <4 x float> %21, <4 x float> poison, <4 x i32> zeroinitializer, !dbg !118
  %23 = load ptr addrspace(1), ptr addrspace(1) %1, align 8, !dbg !119, !tbaa !91
  %24 = getelementptr inbounds nuw i8, ptr addrspace(1) %23, i64 12, !dbg !120
  %25 = load float, ptr addrspace(1) %24, align 4, !dbg !120, !tbaa !88
  %26 = trunc nuw i64 %16 to i32, !dbg !121
  %27 = uitofp reassoc nnan ninf nsz arcp afn i32 %26 to float, !dbg !121
  %28 = fmul reassoc nnan ninf nsz arcp afn float %25, %27, !dbg !122
  %29 = insertelement <4 x float> poison, float %28, i64 0, !dbg !120
  %30 = shufflevector <4 x float> %29, <4 x float> poison, <4 x i32> zeroinitializer, !dbg !120
  %31 = tail call reassoc nnan ninf nsz arcp afn <4 x float> @llvm.fmuladd.v4f32(<4 x float> %17, <4 x float> %22, <4 x float> %30), !dbg !123
  %32 = fadd reassoc nnan ninf nsz arcp afn <4 x float> %31, %12, !dbg !124
  %33 = getelementptr inbounds nuw [16 x i8], ptr addrspace(1) %0, i64 %16, !dbg !125
  store <4 x float> %32, ptr addrspace(1) %33, align 16, !dbg !126, !tbaa !103
  %34 = add nuw nsw i64 %16, 1, !dbg !127
    #dbg_value(i64 %34, !68, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !110)
  %35 = icmp eq i64 %34, %13, !dbg !111
  br i1 %35, label %14, label %15, !dbg !112, !llvm.loop !128
}

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare <4 x float> @llvm.fmuladd.v4f32(<4 x float>, <4 x float>, <4 x float>) #2

; Function Attrs: convergent nounwind
declare !dbg !130 spir_func nofpclass(nan inf) <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"), <2 x i32> noundef) local_unnamed_addr #3

attributes #0 = { convergent norecurse nounwind "frame-pointer"="all" "less-precise-fpmad"="true" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size" }
attributes #1 = { alwaysinline convergent norecurse nounwind "frame-pointer"="all" "less-precise-fpmad"="true" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size" }
attributes #2 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { convergent nounwind "frame-pointer"="all" "less-precise-fpmad"="true" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size" }
attributes #4 = { convergent nounwind "uniform-work-group-size" }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!16, !17, !18}
!opencl.ocl.version = !{!19}
!llvm.errno.tbaa = !{!20}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression(DW_OP_constu, 2, DW_OP_swap, DW_OP_xderef))
!1 = distinct !DIGlobalVariable(name: "table", scope: !2, file: !3, line: 10, type: !13, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !3, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, enums: !4, retainedTypes: !10, globals: !12, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "kernel.cl", directory: ".", checksumkind: CSK_MD5, checksum: "f51baa0e9c45f842231bd61882991e80")
!4 = !{!5}
!5 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "side", file: !3, line: 9, baseType: !6, size: 32, elements: !7)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !{!8, !9}
!8 = !DIEnumerator(name: "left", value: -1)
!9 = !DIEnumerator(name: "right", value: 0)
!10 = !{!11}
!11 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!12 = !{!0}
!13 = !DICompositeType(tag: DW_TAG_array_type, baseType: !11, size: 64, elements: !14)
!14 = !{!15}
!15 = !DISubrange(count: 2)
!16 = !{i32 7, !"Dwarf Version", i32 5}
!17 = !{i32 2, !"Debug Info Version", i32 3}
!18 = !{i32 7, !"frame-pointer", i32 2}
!19 = !{i32 1, i32 2}
!20 = !{!21, !22, i64 0}
!21 = !{!"__libc_errno", !22, i64 0}
!22 = !{!"int", !23, i64 0}
!23 = !{!"omnipotent char", !24, i64 0}
!24 = !{!"Simple C/C++ TBAA"}
!25 = distinct !DISubprogram(name: "blend", scope: !3, file: !3, line: 16, type: !26, scopeLine: 17, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !47)
!26 = !DISubroutineType(cc: DW_CC_LLVM_DeviceKernel, types: !27)
!27 = !{null, !28, !33, !41, !43, !5, !46}
!28 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !29, size: 64, dwarfAddressSpace: 1)
!29 = !DIDerivedType(tag: DW_TAG_typedef, name: "float4", file: !3, line: 2, baseType: !30)
!30 = !DICompositeType(tag: DW_TAG_array_type, baseType: !11, size: 128, flags: DIFlagVector, elements: !31)
!31 = !{!32}
!32 = !DISubrange(count: 4)
!33 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !34, size: 64, dwarfAddressSpace: 1)
!34 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "list", file: !3, line: 8, size: 128, elements: !35)
!35 = !{!36, !40}
!36 = !DIDerivedType(tag: DW_TAG_member, name: "owner", scope: !34, file: !3, line: 8, baseType: !37, size: 64)
!37 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "owner", file: !3, line: 7, size: 64, elements: !38)
!38 = !{!39}
!39 = !DIDerivedType(tag: DW_TAG_member, name: "items", scope: !37, file: !3, line: 7, baseType: !33, size: 64)
!40 = !DIDerivedType(tag: DW_TAG_member, name: "weight", scope: !34, file: !3, line: 8, baseType: !13, size: 64, offset: 64)
!41 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !42, size: 64)
!42 = !DICompositeType(tag: DW_TAG_structure_type, name: "opencl_image2d_ro_t", file: !3, flags: DIFlagFwdDecl)
!43 = !DIDerivedType(tag: DW_TAG_typedef, name: "sampler_t", file: !3, baseType: !44)
!44 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !45, size: 64)
!45 = !DICompositeType(tag: DW_TAG_structure_type, name: "opencl_sampler_t", file: !3, flags: DIFlagFwdDecl)
!46 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!47 = !{!48, !49, !50, !51, !52, !53}
!48 = !DILocalVariable(name: "out", arg: 1, scope: !25, file: !3, line: 16, type: !28)
!49 = !DILocalVariable(name: "list", arg: 2, scope: !25, file: !3, line: 16, type: !33)
!50 = !DILocalVariable(name: "image", arg: 3, scope: !25, file: !3, line: 16, type: !41)
!51 = !DILocalVariable(name: "sampler", arg: 4, scope: !25, file: !3, line: 17, type: !43)
!52 = !DILocalVariable(name: "side", arg: 5, scope: !25, file: !3, line: 17, type: !5)
!53 = !DILocalVariable(name: "n", arg: 6, scope: !25, file: !3, line: 17, type: !46)
!54 = !{i32 1, i32 1, i32 1, i32 0, i32 0, i32 0}
!55 = !{!"none", !"none", !"read_only", !"none", !"none", !"none"}
!56 = !{!"float4*", !"struct list*", !"image2d_t", !"sampler_t", !"enum side", !"uint"}
!57 = !{!"float __attribute__((ext_vector_type(4)))*", !"struct list*", !"image2d_t", !"sampler_t", !"enum side", !"uint"}
!58 = !{!"", !"", !"", !"", !"", !""}
!59 = !DILocation(line: 0, scope: !25)
!60 = !DILocalVariable(name: "out", arg: 1, scope: !61, file: !3, line: 16, type: !28)
!61 = distinct !DISubprogram(name: "blend", linkageName: "__clang_ocl_kern_imp_blend", scope: !3, file: !3, line: 16, type: !26, scopeLine: 17, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !62)
!62 = !{!60, !63, !64, !65, !66, !67, !68}
!63 = !DILocalVariable(name: "list", arg: 2, scope: !61, file: !3, line: 16, type: !33)
!64 = !DILocalVariable(name: "image", arg: 3, scope: !61, file: !3, line: 16, type: !41)
!65 = !DILocalVariable(name: "sampler", arg: 4, scope: !61, file: !3, line: 17, type: !43)
!66 = !DILocalVariable(name: "side", arg: 5, scope: !61, file: !3, line: 17, type: !5)
!67 = !DILocalVariable(name: "n", arg: 6, scope: !61, file: !3, line: 17, type: !46)
!68 = !DILocalVariable(name: "i", scope: !69, file: !3, line: 18, type: !46)
!69 = distinct !DILexicalBlock(scope: !61, file: !3, line: 18, column: 3)
!70 = !DILocation(line: 0, scope: !61, inlinedAt: !71)
!71 = distinct !DILocation(line: 17, column: 66, scope: !25)
!72 = !DILocation(line: 0, scope: !69, inlinedAt: !71)
!73 = !DILocation(line: 18, column: 26, scope: !74, inlinedAt: !71)
!74 = distinct !DILexicalBlock(scope: !69, file: !3, line: 18, column: 3)
!75 = !DILocation(line: 18, column: 3, scope: !69, inlinedAt: !71)
!76 = !DILocalVariable(name: "image", arg: 1, scope: !77, file: !3, line: 12, type: !41)
!77 = distinct !DISubprogram(name: "pick", scope: !3, file: !3, line: 12, type: !78, scopeLine: 12, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !80)
!78 = !DISubroutineType(cc: DW_CC_LLVM_SpirFunction, types: !79)
!79 = !{!29, !41, !43, !6}
!80 = !{!76, !81, !82}
!81 = !DILocalVariable(name: "sampler", arg: 2, scope: !77, file: !3, line: 12, type: !43)
!82 = !DILocalVariable(name: "x", arg: 3, scope: !77, file: !3, line: 12, type: !6)
!83 = !DILocation(line: 0, scope: !77, inlinedAt: !84)
!84 = distinct !DILocation(line: 19, column: 14, scope: !74, inlinedAt: !71)
!85 = !DILocation(line: 13, column: 10, scope: !77, inlinedAt: !84)
!86 = !DILocation(line: 19, column: 51, scope: !74, inlinedAt: !71)
!87 = !DILocation(line: 19, column: 43, scope: !74, inlinedAt: !71)
!88 = !{!89, !89, i64 0}
!89 = !{!"float", !23, i64 0}
!90 = !DILocation(line: 19, column: 70, scope: !74, inlinedAt: !71)
!91 = !{!92, !94, i64 0}
!92 = !{!"list", !93, i64 0, !23, i64 8}
!93 = !{!"owner", !94, i64 0}
!94 = !{!"p1 _ZTS4list", !95, i64 0}
!95 = !{!"any pointer", !23, i64 0}
!96 = !DILocation(line: 19, column: 58, scope: !74, inlinedAt: !71)
!97 = !DILocation(line: 19, column: 89, scope: !74, inlinedAt: !71)
!98 = !DILocation(line: 19, column: 87, scope: !74, inlinedAt: !71)
!99 = !DILocation(line: 19, column: 56, scope: !74, inlinedAt: !71)
!100 = !DILocation(line: 19, column: 98, scope: !74, inlinedAt: !71)
!101 = !DILocation(line: 19, column: 5, scope: !74, inlinedAt: !71)
!102 = !DILocation(line: 19, column: 12, scope: !74, inlinedAt: !71)
!103 = !{!23, !23, i64 0}
!104 = !DILocation(line: 18, column: 32, scope: !74, inlinedAt: !71)
!105 = distinct !{!105, !75, !106, !107}
!106 = !DILocation(line: 19, column: 107, scope: !69, inlinedAt: !71)
!107 = !{!"llvm.loop.unroll.disable"}
!108 = !DILocation(line: 20, column: 1, scope: !25)
!109 = !DILocation(line: 0, scope: !61)
!110 = !DILocation(line: 0, scope: !69)
!111 = !DILocation(line: 18, column: 26, scope: !74)
!112 = !DILocation(line: 18, column: 3, scope: !69)
!113 = !DILocation(line: 20, column: 1, scope: !61)
!114 = !DILocation(line: 0, scope: !77, inlinedAt: !115)
!115 = distinct !DILocation(line: 19, column: 14, scope: !74)
!116 = !DILocation(line: 13, column: 10, scope: !77, inlinedAt: !115)
!117 = !DILocation(line: 19, column: 51, scope: !74)
!118 = !DILocation(line: 19, column: 43, scope: !74)
!119 = !DILocation(line: 19, column: 70, scope: !74)
!120 = !DILocation(line: 19, column: 58, scope: !74)
!121 = !DILocation(line: 19, column: 89, scope: !74)
!122 = !DILocation(line: 19, column: 87, scope: !74)
!123 = !DILocation(line: 19, column: 56, scope: !74)
!124 = !DILocation(line: 19, column: 98, scope: !74)
!125 = !DILocation(line: 19, column: 5, scope: !74)
!126 = !DILocation(line: 19, column: 12, scope: !74)
!127 = !DILocation(line: 18, column: 32, scope: !74)
!128 = distinct !{!128, !112, !129, !107}
!129 = !DILocation(line: 19, column: 107, scope: !69)
!130 = !DISubprogram(name: "read_imagef", linkageName: "_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i", scope: !3, file: !3, line: 4, type: !131, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!131 = !DISubroutineType(cc: DW_CC_LLVM_SpirFunction, types: !132)
!132 = !{!29, !41, !43, !133}
!133 = !DIDerivedType(tag: DW_TAG_typedef, name: "int2", file: !3, line: 3, baseType: !134)
!134 = !DICompositeType(tag: DW_TAG_array_type, baseType: !6, size: 64, flags: DIFlagVector, elements: !14)
