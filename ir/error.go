package ir

import (
	"fmt"
	"strings"
)

// An Error is a fault in the input, or something in it that cannot be compiled.
type Error struct {
	File         string // the name of the input
	Line, Column int    // from 1; zero unless the input is text. The column counts bytes.
	LineText     string // the whole of that line
	Function     string // the function that it is in, if any
	Instruction  string // where there is no line: the opcode and its number within the function
	Source       Source // the front end's source, where the IR has debug information
	Message      string
}

// A Source is a place in the file that the front end compiled.
type Source struct {
	Directory, File string
	Line, Column    int
}

// Error returns the error in the form "file:line:column: error: in @function: message".
func (e *Error) Error() string {
	if e.Place() == "" { // the module was built, not read
		return "error: " + e.Detail()
	}
	return e.Place() + ": error: " + e.Detail()
}

// Place returns "file:line:column", or only the file if the line is unknown.
func (e *Error) Place() string {
	if e.Line == 0 {
		return e.File
	}
	return fmt.Sprintf("%s:%d:%d", e.File, e.Line, e.Column)
}

// Detail returns the message after the function and instruction that it concerns.
func (e *Error) Detail() string {
	switch {
	case e.Instruction != "":
		return fmt.Sprintf("in @%s, at %s: %s", e.Function, e.Instruction, e.Message)
	case e.Function != "":
		return fmt.Sprintf("in @%s: %s", e.Function, e.Message)
	}
	return e.Message
}

// Errors is a list of independent errors, in the order of the input.
type Errors []*Error

// Error returns the errors, one a line.
func (list Errors) Error() string {
	lines := make([]string, len(list))
	for i, e := range list {
		lines[i] = e.Error()
	}
	return strings.Join(lines, "\n")
}

// Unwrap lets errors.As find the first [Error].
func (list Errors) Unwrap() []error {
	errs := make([]error, len(list))
	for i, e := range list {
		errs[i] = e
	}
	return errs
}

// Errorf returns an error at a place in the module's input, or about all of it if pos is zero.
func (m *Module) Errorf(pos Pos, format string, args ...any) *Error {
	e := &Error{File: m.Input.Name, Message: fmt.Sprintf(format, args...)}
	if text := m.Input.Text; pos != 0 && text != "" {
		before := text[:min(int(pos-1), len(text))]
		start := strings.LastIndexByte(before, '\n') + 1
		line, _, _ := strings.Cut(text[start:], "\n")
		e.Line, e.Column = strings.Count(before, "\n")+1, len(before)-start+1
		e.LineText = strings.Clone(strings.TrimSuffix(line, "\r"))
	}
	return e
}

// Errorf returns an error at the instruction v, or at the function itself if v is no instruction.
func (f *Function) Errorf(v Value, format string, args ...any) *Error {
	isInst, pos := v.IsLocal() && f.Op(v) != OpParam, f.Pos
	if isInst && f.Inst(v).Pos != 0 {
		pos = f.Inst(v).Pos
	}
	e := f.Module.Errorf(pos, format, args...)
	e.Function, e.Source = strings.Clone(f.Name), f.source(v)
	if isInst && e.Line == 0 {
		number, what := int(f.Inst(v).Pos), f.Op(v).String()
		if number == 0 { // built, not read
			number = int(v) - f.NumParams()
			if name := f.NameOf(v); name != "" {
				what = string(AppendName([]byte{'%'}, name)) + " = " + what
			}
		}
		e.Instruction = fmt.Sprintf("instruction %d (%s)", number, what)
	}
	return e
}
