package workload

// allocas is unoptimized code: variables that all live to the end, and are set under conditions.
func allocas(w *writer, n int) {
	w.kernel(0)
	w.repeat(n, "  %v$i = alloca i32\n  store i32 $i, ptr %v$i")
	w.repeat(n, `  %c$i = icmp ult i32 %x0, $j
  br i1 %c$i, label %set$i, label %next$i
set$i:
  store i32 %x0, ptr %v$i
  br label %next$i
next$i:`)
	w.repeat(n, "  %y$i = load i32, ptr %v$i\n  %x$j = add i32 %x$i, %y$i")
	w.result(n)
}

func pointerChain(w *writer, n int) {
	w.kernel(0)
	w.text("  %p0 = getelementptr i32, PTR %buf, i32 %x0")
	w.repeat(n, "  %x$j = load i32, PTR %p$i\n  %p$j = getelementptr i32, PTR %p$i, i32 %x$j")
	w.result(n)
}

// pointerCycle rotates n pointers through the phis of a loop. Only the last use says what they point to.
func pointerCycle(w *writer, n int) {
	w.kernel(0)
	w.text("  br label %loop\nloop:")
	w.repeat(n, "  %p$i = phi PTR [ %buf, %entry ], [ %p$j, %loop ]")
	w.at(n, `  %p$i = getelementptr i8, PTR %p0, i32 4
  %x1 = load i32, PTR %p$i, align 4
  %c = icmp eq i32 %x1, 0
  br i1 %c, label %loop, label %after
after:`)
	w.result(1)
}

func copies(w *writer, n int) {
	w.kernel(0)
	w.repeat(n+1, "  %v$i = alloca { i32, [3 x float] }")
	w.text("  store i32 %x0, ptr %v0")
	w.repeat(n, "  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %v$j, ptr align 4 %v$i, i64 16, i1 false)")
	w.at(n, "  %x1 = load i32, ptr %v$i")
	w.result(1)
	w.text("declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)")
}

func globals(w *writer, n int) {
	w.repeat(n, "@g$i = internal GLOBAL global i32 $i, align 4")
	chain("  %x$j = load i32, ptr GLOBAL @g$i\n  store i32 %x$i, ptr GLOBAL @g$h")(w, n)
}

func linkedGlobals(w *writer, n int) {
	w.text("%Node = type { PTR, i32 }")
	w.repeat(n, "@g$i = GLOBAL global %Node { PTR @g$j, i32 $i }")
	w.at(n, "@g$i = GLOBAL global %Node zeroinitializer")
	readThrough(w, "@g0")
}

func addressTable(w *writer, n int) {
	w.repeat(n, "@g$i = GLOBAL global [2 x i32] [i32 $i, i32 $j]")
	w.at(n, "@table = GLOBAL constant [$j x PTR] [")
	w.repeat(n, "  PTR getelementptr (i8, PTR @g$i, i64 4),")
	w.text("  PTR null]")
	readThrough(w, "@table")
}

func readThrough(w *writer, global string) {
	chain("  %p = load PTR, PTR "+global+"\n  %x1 = load i32, PTR %p")(w, 1)
}

func structTypes(w *writer, n int) {
	w.repeat(n, "%S$i = type { i32, [$j x float] }")
	chain("  %v$i = alloca %S$i\n  store volatile i32 %x$i, ptr %v$i\n  %x$j = load volatile i32, ptr %v$i")(w, n)
}
