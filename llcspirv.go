// Package llcspirv compiles LLVM IR to SPIR-V for OpenCL and Vulkan.
//
// [Compile] takes a file's contents, as text or bitcode from LLVM 14 to 23.
// [CompileModule] takes a module that was built with packages gpu and ir, or read by [Parse].
// If either returns no error, the result is a valid module that computes what the
// IR says, and the same input and options give the same bytes on every machine.
//
// A fault in the input is reported as [Errors], each with its place and cause.
// A fault in the options is an [*OptionError].
//
// All functions may be called from many goroutines at once. They keep no memory
// between calls and change no setting of the runtime.
package llcspirv

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/llc-spirv/llcspirv/internal/parallel"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// An Error is a fault in the input, or something in it that cannot be compiled.
type Error = ir.Error

// Errors is a list of independent errors. errors.As finds the first [*Error] in it.
type Errors = ir.Errors

var errNoModule = errors.New("llcspirv: the module is nil; check the error of the call that should have made it")

// A Result is a compiled module.
type Result struct {
	Words []uint32

	subgroupSizes map[string][2]uint32 // by entry point; Vulkan takes them from the pipeline, so the words cannot say
}

// Bytes returns the contents of a .spv file. They may share memory with Words.
func (r *Result) Bytes() []byte { return spirv.Encode(r.Words) }

// Compile compiles a module of LLVM IR, which is text or bitcode. Name is what errors call it.
func Compile(name string, source []byte, opts Options) (result *Result, err error) {
	defer finishError(name, &err)
	c, err := newCompilation(context.Background(), &opts)
	if err != nil {
		return nil, err
	}
	m, err := read(name, source, ir.ReadOptions{LinesOnly: !opts.DebugInfo})
	if err != nil {
		return nil, err
	}
	c.passed("read", nil)
	return c.compile(m)
}

// CompileModule compiles m and leaves it unchanged, so several goroutines may compile one module at once.
// If ctx ends first, it returns the context's error after the pass that is running.
func CompileModule(ctx context.Context, m *ir.Module, opts Options) (result *Result, err error) {
	if m == nil {
		return nil, errNoModule
	}
	defer finishError(m.Input.Name, &err)
	c, err := newCompilation(ctx, &opts)
	if err != nil {
		return nil, err
	}
	return c.compile(m.Clone())
}

// Parse reads a module of LLVM IR, as text or bitcode, with all its debug information. It does not verify it.
// The module keeps a copy of the text for its errors, so the caller may reuse source.
func Parse(name string, source []byte) (m *ir.Module, err error) {
	defer finishError(name, &err)
	return read(name, bytes.Clone(source), ir.ReadOptions{})
}

// Optimize verifies m and returns a copy of it after the optimizer, which does
// nothing at level 0. The module may be for any target.
func Optimize(ctx context.Context, m *ir.Module, opts Options) (optimized *ir.Module, err error) {
	if m == nil {
		return nil, errNoModule
	}
	defer finishError(m.Input.Name, &err)
	c, err := newCompilation(ctx, &opts)
	if err != nil {
		return nil, err
	}
	m = m.Clone()
	if err := c.optimize(m); err != nil {
		return nil, err
	}
	return m, nil
}

// finishError makes a list of a single error of the input. It also turns a
// panic, which is always a fault of the compiler's, into an error that says so.
func finishError(name string, err *error) {
	if r := recover(); r != nil {
		fault, ok := r.(*parallel.Fault)
		if !ok {
			fault = &parallel.Fault{Message: fmt.Sprint(r), Stack: debug.Stack()}
		}
		*err = internalFault(name, fault.Message+"\n"+string(fault.Stack))
	}
	if *err == nil {
		return
	}
	if _, isList := errors.AsType[Errors](*err); !isList {
		if single, ok := errors.AsType[*Error](*err); ok {
			*err = Errors{single}
		}
	}
}

func internalFault(name, detail string) *Error {
	return &Error{File: name, Message: "internal fault in llc-spirv; please report it with this input: " + detail}
}
