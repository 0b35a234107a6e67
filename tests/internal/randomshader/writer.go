package randomshader

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A writer writes random IR as text.
type writer struct {
	*rand.Rand
	text  *strings.Builder
	names int
}

func newWriter(seed uint64) writer {
	return writer{Rand: rand.New(rand.NewPCG(seed, 1)), text: new(strings.Builder)}
}

func (w *writer) line(format string, args ...any) { fmt.Fprintf(w.text, format+"\n", args...) }

func (w *writer) name() string {
	w.names++
	return fmt.Sprintf("n%d", w.names)
}

// value writes an instruction and returns its result.
func (w *writer) value(format string, args ...any) string {
	name := "%" + w.name()
	w.line("%s = %s", name, fmt.Sprintf(format, args...))
	return name
}

func pick[T any](random interface{ IntN(int) int }, choices ...T) T {
	return choices[random.IntN(len(choices))]
}
