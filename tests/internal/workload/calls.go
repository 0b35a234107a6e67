package workload

func callChain(w *writer, n int) {
	chain("  %x1 = call i32 @f0(i32 %x0)")(w, 1)
	w.repeat(n, `define internal i32 @f$i(i32 %x) {
  %y = call i32 @f$j(i32 %x)
  %z = mul i32 %y, %x
  ret i32 %z
}`)
	w.at(n, "define internal i32 @f$i(i32 %x) {\n  ret i32 %x\n}")
}

// pointerCalls hands a pointer down a chain of calls. Only the last says what it points to.
func pointerCalls(w *writer, n int) {
	chain("  %x1 = call i32 @f0(PTR %buf)")(w, 1)
	w.repeat(n, `define internal i32 @f$i(PTR %p) {
  %y = call i32 @f$j(PTR %p)
  %z = mul i32 %y, %y
  ret i32 %z
}`)
	w.at(n, "define internal i32 @f$i(PTR %p) {\n  %x = load i32, PTR %p\n  ret i32 %x\n}")
}

// sharedCalls has n kernels that all reach the same two globals through the same tree of n functions.
func sharedCalls(w *writer, n int) {
	w.text("@first = internal GLOBAL global i32 1\n@second = internal GLOBAL global i32 2")
	for i := range n {
		w.kernel(i)
		w.text("  %x1 = call i32 @f1(i32 %x0)")
		w.result(1)
	}
	for i := 1; i <= n; i++ {
		w.at(i, "define internal i32 @f$i(i32 %x) noinline {")
		if 2*i < n {
			w.at(2*i, "  %y = call i32 @f$i(i32 %x)\n  %z = call i32 @f$j(i32 %y)")
		} else {
			w.text("  %z = load i32, ptr GLOBAL @first\n  store i32 %x, ptr GLOBAL @second")
		}
		w.text("  ret i32 %z\n}")
	}
}

// ownThings has n kernels that share nothing, so work for each function on a table of the module's shows.
func ownThings(w *writer, n int) {
	for i := range n {
		w.at(i, `%S$i = type { i24, [$j x i32] }
@g$i = internal GLOBAL global %S$i zeroinitializer
@p$i = internal GLOBAL global ptr GLOBAL getelementptr (i8, ptr GLOBAL @g$i, i32 4)
define internal i32 @f$i(ptr GLOBAL %p, i32 %x) noinline {
  %at = getelementptr i32, ptr GLOBAL %p, i32 %x
  %y = atomicrmw nand ptr GLOBAL %at, i32 $i monotonic
  ret i32 %y
}`)
		w.kernel(i)
		w.at(i, "  %p = load ptr GLOBAL, ptr GLOBAL @p$i\n  %x1 = call i32 @f$i(ptr GLOBAL %p, i32 %x0)")
		w.result(1)
	}
}

// imports gives many names and decorations.
func imports(w *writer, n int) {
	w.repeat(n, "declare spir_func signext i16 @imported$i(PTR noalias readonly, i8 zeroext)")
	chain(`  %y$i = call spir_func i16 @imported$i(PTR %buf, i8 1)
  %z$i = sext i16 %y$i to i32
  %x$j = add nuw nsw i32 %x$i, %z$i`)(w, n)
}
