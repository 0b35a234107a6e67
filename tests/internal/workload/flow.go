package workload

const diamond = `  %c$i = icmp ult i32 %x$i, $j
  br i1 %c$i, label %yes$i, label %no$i
yes$i:
  store i32 %x$i, PTR %buf
  br label %join$i
no$i:
  %y$i = load i32, PTR %buf
  br label %join$i
join$i:
  %x$j = phi i32 [ $i, %yes$i ], [ %y$i, %no$i ]`

const hintedLoop = `  br label %before$i
before$i:
  br label %loop$i
loop$i:
  %y$i = phi i32 [ %x$i, %before$i ], [ %x$j, %loop$i ]
  %x$j = add i32 %y$i, %x0
  %c$i = icmp ult i32 %x$j, $j
  br i1 %c$i, label %loop$i, label %after$i, !llvm.loop !0
after$i:`

const irreducibleLoop = `  %c$i = icmp ult i32 %x$i, $j
  br i1 %c$i, label %left$i, label %right$i
left$i:
  store i32 $i, PTR %buf
  br label %right$i
right$i:
  %x$j = load volatile i32, PTR %buf
  %d$i = icmp eq i32 %x$j, 0
  br i1 %d$i, label %left$i, label %after$i
after$i:`

// loopNests has n loops, in nests as deep as SPIR-V's structured control flow comfortably allows.
func loopNests(w *writer, n int) {
	const deepest = 500
	w.kernel(0)
	for first := 0; first < n; first += deepest {
		end := min(n, first+deepest)
		for i := first; i < end; i++ {
			w.at(i, "  br label %loop$i\nloop$i:\n  %y$i = load volatile i32, PTR %buf\n  %x$j = add i32 %x$i, %y$i")
		}
		for i := end - 1; i >= first; i-- {
			w.at(i, "  %c$i = icmp ult i32 %x$j, $j\n  br i1 %c$i, label %loop$i, label %after$i\nafter$i:")
		}
	}
	w.result(n)
}

func wideSwitch(w *writer, n int) {
	w.kernel(0)
	w.text("  switch i32 %x0, label %join [")
	w.repeat(n, "    i32 $i, label %from$i")
	w.text("  ]")
	w.repeat(n, "from$i:\n  store i32 $i, PTR %buf\n  br label %join")
	join(w, n, "entry")
}

const exitIfEqual = `from$i:
  %y$i = load volatile i32, PTR %buf
  %c$i = icmp eq i32 %y$i, $i
  br i1 %c$i, label %join, label %from$j`

func earlyExits(w *writer, n int) {
	w.kernel(0)
	w.text("  br label %from0")
	w.repeat(n, exitIfEqual)
	w.at(n, "from$i:\n  br label %last\nlast:\n  br label %join")
	join(w, n, "last")
}

func loopExits(w *writer, n int) {
	w.kernel(0)
	w.text("  %empty = icmp eq i32 %x0, 0\n  br i1 %empty, label %join, label %from0")
	w.repeat(n, exitIfEqual)
	w.at(n, "from$i:\n  br label %from0")
	join(w, n, "entry")
}

// join ends a kernel with a phi over the n blocks %from and one other.
func join(w *writer, n int, other string) {
	w.text("join:\n  %x1 = phi i32")
	w.repeat(n, "    [ $j, %from$i ],")
	w.text("    [ 0, %" + other + " ]")
	w.result(1)
}

// manyPhis passes a value through n phis of one loop, each of which is known only after the next.
func manyPhis(w *writer, n int) {
	w.kernel(0)
	w.text("  br label %loop\nloop:")
	w.repeat(n, "  %y$i = phi i32 [ 0, %entry ], [ %y$j, %loop ]")
	w.at(n, `  %y$i = load volatile i32, PTR %buf
  %x1 = add i32 %y0, %x0
  %c = icmp eq i32 %x1, 0
  br i1 %c, label %loop, label %after
after:`)
	w.result(1)
}
