package workload

func metadataChain(w *writer, n int) {
	chain("  %x1 = load i32, PTR %buf, !note !0")(w, 1)
	w.repeat(n, "!$i = !{i32 $i, !$j}")
	w.at(n, "!$i = !{}")
}

// describedKernel opens a kernel with debug information. The number of a node starts with 100 for a scope,
// 200 for a location, 300 for a variable, 400 for a type and 500 for a member.
func describedKernel(w *writer) {
	w.text(`!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.cl", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!1000 = distinct !DISubprogram(name: "k0", scope: !1, file: !1, line: 1, type: !DISubroutineType(types: !{null}), spFlags: DISPFlagDefinition, unit: !0)`)
	w.annotatedKernel(0, " !dbg !1000")
}

// debugScopes nests n scopes, each with a variable and a line.
func debugScopes(w *writer, n int) {
	describedKernel(w)
	w.repeat(n, "  %x$j = mul i32 %x$i, %x0, !dbg !200$i\n    #dbg_value(i32 %x$j, !300$i, !DIExpression(), !200$i)")
	w.result(n)
	w.repeat(n, `!100$j = distinct !DILexicalBlock(scope: !100$i, file: !1, line: $j)
!200$i = !DILocation(line: $j, column: 3, scope: !100$j)
!300$i = !DILocalVariable(name: "v$i", scope: !100$j, file: !1, line: $j, type: !3)`)
}

// debugTypes has one variable, whose type is the first of n structs that each point to the next.
func debugTypes(w *writer, n int) {
	describedKernel(w)
	w.text("    #dbg_value(i32 %x0, !3000, !DIExpression(), !2000)")
	w.result(0)
	w.text(`!2000 = !DILocation(line: 2, scope: !1000)
!3000 = !DILocalVariable(name: "v", scope: !1000, file: !1, line: 2, type: !4000)`)
	w.repeat(n, `!400$i = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "S$i", file: !1, size: 64, elements: !{!500$i})
!500$i = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !400$i, file: !1, size: 64,
  baseType: !DIDerivedType(tag: DW_TAG_pointer_type, size: 64, baseType: !400$j))`)
	w.at(n, `!400$i = !DIDerivedType(tag: DW_TAG_typedef, name: "last", file: !1, baseType: !3)`)
}
