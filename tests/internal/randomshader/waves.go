package randomshader

const maxIterations = 3

// A waveWriter writes the IR that a front end would for random statements, with a convergence token for each loop.
type waveWriter struct {
	writer
	loops     []waveLoop
	labels    []string // that a goto may name: those ahead, in this list of statements or one around it
	instances int
}

type waveLoop struct{ token, iteration, latch, end string }

// Waves returns the text of a function, void @name(i32 %lane, i32 %first), whose loops, breaks and gotos differ from lane to lane.
//
// It calls void @observe(i32 %instance, i32 %ballot) with the result of each ballot that it takes. The instances count from
// first, one for each call in each iteration of the loops around it: the lanes that reach an instance must do so together.
func Waves(name string, seed uint64) (text string, instances int) {
	w := &waveWriter{writer: newWriter(seed)}
	w.line("define internal void @%s(i32 %%lane, i32 %%first) convergent {", name)
	w.line("%%token = call token @llvm.experimental.convergence.entry()")
	w.line("%%state = alloca i32")
	w.line("store i32 %d, ptr %%state", w.Int32())
	w.statements(2 + w.IntN(3))
	w.line("ret void\n}")
	return w.text.String(), w.instances
}

// start falls into a new block.
func (w *waveWriter) start(label string) { w.line("br label %%%s\n%[1]s:", label) }

// draw returns a number below n that differs from lane to lane.
func (w *waveWriter) draw(n int) string {
	state := w.value("mul i32 %s, %d", w.value("add i32 %s, %%lane", w.value("load i32, ptr %%state")), w.Int32()|1)
	w.line("store i32 %s, ptr %%state", state)
	return w.value("urem i32 %s, %d", w.value("lshr i32 %s, 20", state), n)
}

func (w *waveWriter) token() string {
	if len(w.loops) == 0 {
		return "%token"
	}
	return w.loops[len(w.loops)-1].token
}

func (w *waveWriter) statements(depth int) {
	ahead := w.name()
	w.labels = append(w.labels, ahead)
	for range 1 + w.IntN(3) {
		w.statement(depth)
	}
	w.labels = w.labels[:len(w.labels)-1]
	w.start(ahead)
	if w.IntN(2) == 0 {
		w.ballot()
	}
}

func (w *waveWriter) statement(depth int) {
	switch choice := w.IntN(10); {
	case depth == 0 || choice < 2:
		w.ballot()
	case choice < 7:
		w.selection(depth - 1)
	case len(w.loops) < 3:
		w.loop(depth - 1)
	}
}

func (w *waveWriter) ballot() {
	offset, count := "0", 1
	for _, loop := range w.loops {
		offset, count = w.value("add i32 %s, %s", offset, w.value("mul i32 %s, %d", loop.iteration, count)), count*maxIterations
	}
	instance := w.value("add i32 %%first, %s", w.value("add i32 %s, %d", offset, w.instances))
	w.instances += count
	ballot := w.value(`call <4 x i32> @llvm.spv.wave.ballot(i1 true) [ "convergencectrl"(token %s) ]`, w.token())
	w.line("call void @observe(i32 %s, i32 %s)", instance, w.value("extractelement <4 x i32> %s, i32 0", ballot))
}

// selection writes an if or a switch, whose arms may fall through or jump away.
func (w *waveWriter) selection(depth int) {
	arms, end := []string{w.name()}, w.name()
	if w.IntN(4) > 0 {
		otherwise := end
		if w.IntN(3) == 0 {
			otherwise = w.name()
			arms = append(arms, otherwise)
		}
		w.line("br i1 %s, label %%%s, label %%%s", w.value("icmp ult i32 %s, %d", w.draw(3), 1+w.IntN(2)), arms[0], otherwise)
	} else {
		arms = append(arms, w.name(), w.name())
		w.line("switch i32 %s, label %%%s [", w.draw(5), []string{end, arms[2]}[w.IntN(2)])
		w.line("i32 0, label %%%s i32 1, label %%%s i32 2, label %%%s i32 3, label %%%s ]", arms[0], arms[1], arms[2], arms[w.IntN(3)])
	}
	for i, arm := range arms {
		w.line("%s:", arm)
		w.statements(depth)
		switch choice := w.IntN(12); {
		case choice < 4 && len(w.loops) > 0:
			loop := w.loops[max(w.IntN(len(w.loops)), w.IntN(len(w.loops)))]
			w.line("br label %%%s", []string{loop.end, loop.end, loop.end, loop.latch}[choice])
		case choice == 4:
			w.line("br label %%%s", w.labels[w.IntN(len(w.labels))])
		case choice == 5 && w.IntN(2) == 0:
			w.line("ret void")
		case choice < 8 && i+1 < len(arms):
			w.line("br label %%%s", arms[i+1])
		default:
			w.line("br label %%%s", end)
		}
	}
	w.line("%s:", end)
}

func (w *waveWriter) loop(depth int) {
	before, header, next := w.name(), w.name(), "%"+w.name()
	loop := waveLoop{latch: w.name(), end: w.name()}
	w.start(before)
	last := w.draw(maxIterations)
	w.start(header)
	loop.iteration = w.value("phi i32 [ 0, %%%s ], [ %s, %%%s ]", before, next, loop.latch)
	loop.token = w.value(`call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %s) ]`, w.token())
	testsFirst := w.IntN(2) == 0
	if body := w.name(); testsFirst {
		w.line("br i1 %s, label %%%s, label %%%s\n%[2]s:", w.value("icmp ule i32 %s, %s", loop.iteration, last), body, loop.end)
	}
	w.loops = append(w.loops, loop)
	w.statements(depth)
	if w.start(loop.latch); w.IntN(3) == 0 {
		w.ballot()
	}
	w.loops = w.loops[:len(w.loops)-1]
	w.line("%s = add i32 %s, 1", next, loop.iteration)
	if testsFirst {
		w.line("br label %%%s", header)
	} else {
		w.line("br i1 %s, label %%%s, label %%%s", w.value("icmp ule i32 %s, %s", next, last), header, loop.end)
	}
	w.line("%s:", loop.end)
}
