// Package llcspirv compiles LLVM IR, as text or bitcode, to SPIR-V for OpenCL and Vulkan.
//
// If [Compile] returns no error, the module is valid and computes what the IR says.
// The same input and options give the same bytes on every machine.
package llcspirv

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/llc-spirv/llcspirv/internal/parallel"
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/isel"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/typedptr"
)

// Options control a compile. The zero value takes the target from the module and does not optimize.
type Options struct {
	// Triple overrides the module's target, as in "spirv64-unknown-unknown".
	Triple string
	// OptLevel is 0 to 3. From 1 on, the optimizer runs.
	OptLevel int
	// Extensions lists the SPIR-V extensions that may be used, by name or as "all"
	// or "khr". An item that starts with "-" takes away from those before it.
	Extensions []string
	// UnknownIntrinsics lists prefixes of names, such as "llvm.". An unknown intrinsic
	// that has one is imported as a function, where otherwise it is an error.
	UnknownIntrinsics []string
	// Strip leaves out names and lines.
	Strip bool
	// DebugInfo passes on the IR's functions, scopes, types and variables as NonSemantic.Shader.DebugInfo.100.
	// It enables SPV_KHR_non_semantic_info.
	DebugInfo bool
	// VerifyEach runs the verifier after every pass, to find a fault of the compiler's.
	VerifyEach bool
}

// A Result is a compiled module.
type Result struct {
	Words []uint32
}

// Bytes returns the contents of a .spv file.
func (r *Result) Bytes() []byte { return spirv.Encode(r.Words) }

// Compile compiles a module of LLVM IR, which is text or bitcode. Name is what errors call it.
func Compile(name string, source []byte, opts Options) (result *Result, err error) {
	defer catchFault(name, &err)
	m, err := read(name, source, ir.ReadOptions{LinesOnly: !opts.DebugInfo})
	if err != nil {
		return nil, err
	}
	t, err := chooseTarget(m, &opts)
	if err != nil {
		return nil, err
	}
	if err := m.VerifyWith(parallel.Functions); err != nil {
		return nil, err
	}
	if err := runPasses(m, t, &opts); err != nil {
		return nil, err
	}
	out, err := isel.Select(m, t, typedptr.Infer(m), isel.Options{Strip: opts.Strip, DebugInfo: opts.DebugInfo})
	if err != nil {
		return nil, err
	}
	return &Result{Words: out.Words()}, nil
}

// chooseTarget also gives the module the target's data layout, if it states none.
func chooseTarget(m *ir.Module, opts *Options) (*target.Target, error) {
	if opts.Triple != "" {
		m.Triple = opts.Triple
	}
	if m.Triple == "" {
		return nil, m.Errorf(0, "the module names no target; add -mtriple=spirv64-unknown-unknown, or another SPIR-V triple")
	}
	t, err := target.Parse(m.Triple)
	if err != nil {
		return nil, m.Errorf(0, "%v; compile the source for one of them, or override the module's with -mtriple", err)
	}
	if t.Extensions, err = target.ParseExtensions(strings.Join(opts.Extensions, ",")); err != nil {
		return nil, err
	}
	if opts.DebugInfo {
		t.Extensions.Add(spirv.SPV_KHR_non_semantic_info)
	}
	t.UnknownIntrinsics = opts.UnknownIntrinsics
	if m.Layout().Text == "" {
		layout, err := ir.ParseDataLayout(t.DataLayout())
		if err != nil {
			return nil, err
		}
		m.SetLayout(layout)
	}
	return t, nil
}

// catchFault turns a panic, which is always a fault of the compiler's, into an error that says so.
func catchFault(name string, err *error) {
	r := recover()
	if r == nil {
		return
	}
	fault, ok := r.(*parallel.Fault)
	if !ok {
		fault = &parallel.Fault{Message: fmt.Sprint(r), Stack: debug.Stack()}
	}
	*err = &ir.Error{File: name, Message: fmt.Sprintf("internal fault in llc-spirv: %s; please report it with this input\n%s", fault.Message, fault.Stack)}
}
