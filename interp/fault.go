package interp

import (
	"fmt"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// A Fault is what ended a run: undefined behaviour, a limit, or something that cannot be interpreted.
type Fault struct {
	At      *ir.Error   // the instruction, and what went wrong there
	Callers []*ir.Error // the innermost calls that led to it
	Item    WorkItem
	cause   error
}

const maxCallers = 8

// Error returns the place and the cause on its first line, then the instruction and its callers.
func (f *Fault) Error() string {
	var text strings.Builder
	text.WriteString(f.At.Error())
	if f.At.LineText != "" {
		fmt.Fprintf(&text, "\n  %s", strings.TrimSpace(f.At.LineText))
	}
	if s := f.At.Source; s.Line != 0 {
		fmt.Fprintf(&text, "\n%s:%d:%d: note: the instruction comes from here", s.File, s.Line, s.Column)
	}
	for _, caller := range f.Callers {
		fmt.Fprintf(&text, "\n%s: note: %s", caller.Place(), caller.Detail())
	}
	return text.String()
}

// Unwrap returns the place and the cause, which may be an [Exit] or the error of a [HostFunc].
func (f *Fault) Unwrap() []error { return []error{f.At, f.cause} }

// An Exit is the cause of the [Fault] that a call of C's exit gives. Its value is the status.
type Exit int32

// Error gives the status.
func (e Exit) Error() string { return fmt.Sprintf("the program exits with status %d", int32(e)) }

// fault blames the instruction that t is at.
func (t *thread) fault(cause error) *Fault {
	message := cause.Error()
	if t.isKernel {
		message = fmt.Sprintf("work-item %v: %s", &t.item, message)
	}
	f := &Fault{At: t.frame.errorAt(message), Item: t.item, cause: cause}
	for fr := t.frame.caller; fr != nil && len(f.Callers) < maxCallers; fr = fr.caller {
		f.Callers = append(f.Callers, fr.errorAt("called from here"))
	}
	return f
}

func (fr *frame) errorAt(message string) *ir.Error {
	var at ir.Value
	if fr.pc > 0 {
		at = fr.fn.origins[fr.pc-1]
	}
	return fr.fn.Errorf(at, "%s", message)
}
