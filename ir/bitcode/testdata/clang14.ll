; ModuleID = 'kernel.cl'
source_filename = "kernel.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

%struct.list = type { %struct.owner, [2 x float] }
%struct.owner = type { %struct.list addrspace(1)* }
%opencl.image2d_ro_t = type opaque
%opencl.sampler_t = type opaque

@table = dso_local local_unnamed_addr addrspace(2) constant [2 x float] [float 5.000000e-01, float 2.000000e+00], align 4, !dbg !0

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @blend(<4 x float> addrspace(1)* nocapture noundef writeonly %0, %struct.list addrspace(1)* nocapture noundef readonly %1, %opencl.image2d_ro_t addrspace(1)* %2, %opencl.sampler_t addrspace(2)* %3, i32 noundef %4, i32 noundef %5) local_unnamed_addr #0 !dbg !21 !kernel_arg_addr_space !53 !kernel_arg_access_qual !54 !kernel_arg_type !55 !kernel_arg_base_type !56 !kernel_arg_type_qual !57 {
  call void @llvm.dbg.value(metadata <4 x float> addrspace(1)* %0, metadata !45, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !58
  call void @llvm.dbg.value(metadata %struct.list addrspace(1)* %1, metadata !46, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !58
  call void @llvm.dbg.value(metadata %opencl.image2d_ro_t addrspace(1)* %2, metadata !47, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !58
  call void @llvm.dbg.value(metadata %opencl.sampler_t addrspace(2)* %3, metadata !48, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !58
  call void @llvm.dbg.value(metadata i32 %4, metadata !49, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !58
  call void @llvm.dbg.value(metadata i32 %5, metadata !50, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !58
  call void @llvm.dbg.value(metadata i32 0, metadata !51, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !59
  %7 = icmp eq i32 %5, 0, !dbg !60
  br i1 %7, label %14, label %8, !dbg !62

8:                                                ; preds = %6
  %9 = insertelement <2 x i32> <i32 poison, i32 1>, i32 %4, i64 0
  %10 = getelementptr inbounds %struct.list, %struct.list addrspace(1)* %1, i64 0, i32 0, i32 0
  %11 = sitofp i32 %4 to float
  %12 = insertelement <4 x float> poison, float %11, i64 0
  %13 = shufflevector <4 x float> %12, <4 x float> poison, <4 x i32> zeroinitializer
  br label %15, !dbg !62

14:                                               ; preds = %15, %6
  ret void, !dbg !63

15:                                               ; preds = %8, %15
  %16 = phi i32 [ 0, %8 ], [ %35, %15 ]
  call void @llvm.dbg.value(metadata i32 %16, metadata !51, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !59
  call void @llvm.dbg.value(metadata %opencl.image2d_ro_t addrspace(1)* %2, metadata !64, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)) #4, !dbg !71
  call void @llvm.dbg.value(metadata %opencl.sampler_t addrspace(2)* %3, metadata !69, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)) #4, !dbg !71
  call void @llvm.dbg.value(metadata i32 %4, metadata !70, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)) #4, !dbg !71
  %17 = call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(%opencl.image2d_ro_t addrspace(1)* %2, %opencl.sampler_t addrspace(2)* %3, <2 x i32> noundef %9) #5, !dbg !73
  %18 = and i32 %16, 1, !dbg !74
  %19 = zext i32 %18 to i64, !dbg !75
  %20 = getelementptr inbounds [2 x float], [2 x float] addrspace(2)* @table, i64 0, i64 %19, !dbg !75
  %21 = load float, float addrspace(2)* %20, align 4, !dbg !75, !tbaa !76
  %22 = insertelement <4 x float> poison, float %21, i64 0, !dbg !75
  %23 = shufflevector <4 x float> %22, <4 x float> poison, <4 x i32> zeroinitializer, !dbg !75
  %24 = load %struct.list addrspace(1)*, %struct.list addrspace(1)* addrspace(1)* %10, align 8, !dbg !80, !tbaa !81
  %25 = getelementptr inbounds %struct.list, %struct.list addrspace(1)* %24, i64 0, i32 1, i64 1, !dbg !85
  %26 = load float, float addrspace(1)* %25, align 4, !dbg !85, !tbaa !76
  %27 = uitofp i32 %16 to float, !dbg !86
  %28 = fmul float %26, %27, !dbg !87
  %29 = insertelement <4 x float> poison, float %28, i64 0, !dbg !85
  %30 = shufflevector <4 x float> %29, <4 x float> poison, <4 x i32> zeroinitializer, !dbg !85
  %31 = call <4 x float> @llvm.fmuladd.v4f32(<4 x float> %17, <4 x float> %23, <4 x float> %30), !dbg !88
  %32 = fadd <4 x float> %13, %31, !dbg !89
  %33 = zext i32 %16 to i64, !dbg !90
  %34 = getelementptr inbounds <4 x float>, <4 x float> addrspace(1)* %0, i64 %33, !dbg !90
  store <4 x float> %32, <4 x float> addrspace(1)* %34, align 16, !dbg !91, !tbaa !92
  %35 = add nuw i32 %16, 1, !dbg !93
  call void @llvm.dbg.value(metadata i32 %35, metadata !51, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !59
  %36 = icmp ult i32 %35, %5, !dbg !60
  br i1 %36, label %15, label %14, !dbg !62, !llvm.loop !94
}

; Function Attrs: mustprogress nofree nosync nounwind readnone speculatable willreturn
declare <4 x float> @llvm.fmuladd.v4f32(<4 x float>, <4 x float>, <4 x float>) #1

; Function Attrs: convergent
declare !dbg !97 dso_local spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(%opencl.image2d_ro_t addrspace(1)*, %opencl.sampler_t addrspace(2)*, <2 x i32> noundef) local_unnamed_addr #2

; Function Attrs: nofree nosync nounwind readnone speculatable willreturn
declare void @llvm.dbg.value(metadata, metadata, metadata) #3

attributes #0 = { convergent norecurse nounwind "frame-pointer"="all" "min-legal-vector-width"="128" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { mustprogress nofree nosync nounwind readnone speculatable willreturn }
attributes #2 = { convergent "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { nofree nosync nounwind readnone speculatable willreturn }
attributes #4 = { nounwind }
attributes #5 = { convergent nounwind }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!16, !17, !18, !19}
!opencl.ocl.version = !{!20}
!opencl.spir.version = !{!20}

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
!18 = !{i32 1, !"wchar_size", i32 4}
!19 = !{i32 7, !"frame-pointer", i32 2}
!20 = !{i32 1, i32 2}
!21 = distinct !DISubprogram(name: "blend", scope: !3, file: !3, line: 16, type: !22, scopeLine: 17, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !44)
!22 = !DISubroutineType(cc: DW_CC_LLVM_OpenCLKernel, types: !23)
!23 = !{null, !24, !29, !37, !39, !5, !43}
!24 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !25, size: 64, dwarfAddressSpace: 1)
!25 = !DIDerivedType(tag: DW_TAG_typedef, name: "float4", file: !3, line: 2, baseType: !26)
!26 = !DICompositeType(tag: DW_TAG_array_type, baseType: !11, size: 128, flags: DIFlagVector, elements: !27)
!27 = !{!28}
!28 = !DISubrange(count: 4)
!29 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !30, size: 64, dwarfAddressSpace: 1)
!30 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "list", file: !3, line: 8, size: 128, elements: !31)
!31 = !{!32, !36}
!32 = !DIDerivedType(tag: DW_TAG_member, name: "owner", scope: !30, file: !3, line: 8, baseType: !33, size: 64)
!33 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "owner", file: !3, line: 7, size: 64, elements: !34)
!34 = !{!35}
!35 = !DIDerivedType(tag: DW_TAG_member, name: "items", scope: !33, file: !3, line: 7, baseType: !29, size: 64)
!36 = !DIDerivedType(tag: DW_TAG_member, name: "weight", scope: !30, file: !3, line: 8, baseType: !13, size: 64, offset: 64)
!37 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !38, size: 64)
!38 = !DICompositeType(tag: DW_TAG_structure_type, name: "opencl_image2d_ro_t", file: !3, flags: DIFlagFwdDecl)
!39 = !DIDerivedType(tag: DW_TAG_typedef, name: "sampler_t", file: !40, baseType: !41)
!40 = !DIFile(filename: "kernel.cl", directory: ".")
!41 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !42, size: 64)
!42 = !DICompositeType(tag: DW_TAG_structure_type, name: "opencl_sampler_t", file: !3, flags: DIFlagFwdDecl)
!43 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!44 = !{!45, !46, !47, !48, !49, !50, !51}
!45 = !DILocalVariable(name: "out", arg: 1, scope: !21, file: !3, line: 16, type: !24)
!46 = !DILocalVariable(name: "list", arg: 2, scope: !21, file: !3, line: 16, type: !29)
!47 = !DILocalVariable(name: "image", arg: 3, scope: !21, file: !3, line: 16, type: !37)
!48 = !DILocalVariable(name: "sampler", arg: 4, scope: !21, file: !3, line: 17, type: !39)
!49 = !DILocalVariable(name: "side", arg: 5, scope: !21, file: !3, line: 17, type: !5)
!50 = !DILocalVariable(name: "n", arg: 6, scope: !21, file: !3, line: 17, type: !43)
!51 = !DILocalVariable(name: "i", scope: !52, file: !3, line: 18, type: !43)
!52 = distinct !DILexicalBlock(scope: !21, file: !3, line: 18, column: 3)
!53 = !{i32 1, i32 1, i32 1, i32 0, i32 0, i32 0}
!54 = !{!"none", !"none", !"read_only", !"none", !"none", !"none"}
!55 = !{!"float4*", !"struct list*", !"image2d_t", !"sampler_t", !"enum side", !"uint"}
!56 = !{!"float __attribute__((ext_vector_type(4)))*", !"struct list*", !"image2d_t", !"sampler_t", !"enum side", !"uint"}
!57 = !{!"", !"", !"", !"", !"", !""}
!58 = !DILocation(line: 0, scope: !21)
!59 = !DILocation(line: 0, scope: !52)
!60 = !DILocation(line: 18, column: 26, scope: !61)
!61 = distinct !DILexicalBlock(scope: !52, file: !3, line: 18, column: 3)
!62 = !DILocation(line: 18, column: 3, scope: !52)
!63 = !DILocation(line: 20, column: 1, scope: !21)
!64 = !DILocalVariable(name: "image", arg: 1, scope: !65, file: !3, line: 12, type: !37)
!65 = distinct !DISubprogram(name: "pick", scope: !3, file: !3, line: 12, type: !66, scopeLine: 12, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !68)
!66 = !DISubroutineType(cc: DW_CC_LLVM_SpirFunction, types: !67)
!67 = !{!25, !37, !39, !6}
!68 = !{!64, !69, !70}
!69 = !DILocalVariable(name: "sampler", arg: 2, scope: !65, file: !3, line: 12, type: !39)
!70 = !DILocalVariable(name: "x", arg: 3, scope: !65, file: !3, line: 12, type: !6)
!71 = !DILocation(line: 0, scope: !65, inlinedAt: !72)
!72 = distinct !DILocation(line: 19, column: 14, scope: !61)
!73 = !DILocation(line: 13, column: 10, scope: !65, inlinedAt: !72)
!74 = !DILocation(line: 19, column: 51, scope: !61)
!75 = !DILocation(line: 19, column: 43, scope: !61)
!76 = !{!77, !77, i64 0}
!77 = !{!"float", !78, i64 0}
!78 = !{!"omnipotent char", !79, i64 0}
!79 = !{!"Simple C/C++ TBAA"}
!80 = !DILocation(line: 19, column: 70, scope: !61)
!81 = !{!82, !84, i64 0}
!82 = !{!"list", !83, i64 0, !78, i64 8}
!83 = !{!"owner", !84, i64 0}
!84 = !{!"any pointer", !78, i64 0}
!85 = !DILocation(line: 19, column: 58, scope: !61)
!86 = !DILocation(line: 19, column: 89, scope: !61)
!87 = !DILocation(line: 19, column: 87, scope: !61)
!88 = !DILocation(line: 19, column: 56, scope: !61)
!89 = !DILocation(line: 19, column: 98, scope: !61)
!90 = !DILocation(line: 19, column: 5, scope: !61)
!91 = !DILocation(line: 19, column: 12, scope: !61)
!92 = !{!78, !78, i64 0}
!93 = !DILocation(line: 18, column: 32, scope: !61)
!94 = distinct !{!94, !62, !95, !96}
!95 = !DILocation(line: 19, column: 107, scope: !52)
!96 = !{!"llvm.loop.unroll.disable"}
!97 = !DISubprogram(name: "read_imagef", linkageName: "_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i", scope: !3, file: !3, line: 4, type: !98, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized, retainedNodes: !102)
!98 = !DISubroutineType(cc: DW_CC_LLVM_SpirFunction, types: !99)
!99 = !{!25, !37, !39, !100}
!100 = !DIDerivedType(tag: DW_TAG_typedef, name: "int2", file: !3, line: 3, baseType: !101)
!101 = !DICompositeType(tag: DW_TAG_array_type, baseType: !6, size: 64, flags: DIFlagVector, elements: !14)
!102 = !{}
