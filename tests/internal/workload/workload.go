// Package workload generates LLVM IR of any size, to measure the compiler with.
//
// [Kernels] is ordinary code. Each of the [Shapes] repeats one thing on which a
// plain algorithm takes quadratic time, or recurses as deep as the input is long.
// The same arguments always give the same text.
package workload

import (
	"fmt"
	"strconv"
	"strings"
)

// An API is what a module is written for.
type API int

// The APIs. Modules for OpenCL ask for SPIR-V 1.4, from which an entry point lists every global that it reaches.
const (
	OpenCL API = iota
	Vulkan
)

func (a API) String() string { return [...]string{"OpenCL", "Vulkan"}[a] }

// A Shape is a family of modules whose size is proportional to a number.
type Shape struct {
	Name       string
	OpenCLOnly bool // it has no meaning with logical pointers
	write      func(w *writer, n int)
}

// Source returns the module with n repeats, as text.
func (s Shape) Source(api API, n int) []byte {
	w := &writer{api: api}
	s.write(w, n)
	triple, buffer, global := "spirv64v1.4-unknown-unknown", "ptr addrspace(1)", "addrspace(1)"
	if api == Vulkan {
		triple, buffer, global = "spirv-unknown-vulkan1.3-compute", "ptr addrspace(11)", "addrspace(10)"
		w.text(shaderIntrinsics)
	} else {
		w.text("declare spir_func i64 @_Z13get_global_idj(i32) nounwind memory(none)")
	}
	text := strings.NewReplacer("PTR", buffer, "GLOBAL", global, "HANDLE", handle).Replace(w.String())
	return fmt.Appendf(nil, "target triple = %q\n%s", triple, text)
}

const handle = `target("spirv.VulkanBuffer", [0 x i32], 12, 1)`

const shaderIntrinsics = `declare HANDLE @llvm.spv.resource.handlefrombinding.p0(i32, i32, i32, i32, ptr)
declare PTR @llvm.spv.resource.getpointer.p0(HANDLE, i32)
declare i32 @llvm.spv.thread.id.i32(i32)`

// A writer collects IR in which PTR stands for a pointer into a buffer, and GLOBAL for the address space of variables.
type writer struct {
	strings.Builder
	api API
}

// text writes lines.
func (w *writer) text(lines string) { w.WriteString(lines + "\n") }

// at writes lines in which $i stands for i, $j for i+1 and $h for i/2.
func (w *writer) at(i int, lines string) {
	for {
		before, after, found := strings.Cut(lines, "$")
		if !found {
			w.text(lines)
			return
		}
		w.WriteString(before)
		w.WriteString(strconv.Itoa([...]int{i / 2, i, i + 1}[after[0]-'h']))
		lines = after[1:]
	}
}

// repeat writes the lines for each i below n.
func (w *writer) repeat(n int, lines string) {
	for i := range n {
		w.at(i, lines)
	}
}

// kernel opens an entry point, whose block %entry has a buffer of words %buf, and %x0, the index of the invocation.
func (w *writer) kernel(i int) { w.annotatedKernel(i, "") }

func (w *writer) annotatedKernel(i int, attachments string) {
	if w.api == Vulkan {
		w.at(i, `define void @k$i() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1"`+attachments+` {
entry:
  %handle = call HANDLE @llvm.spv.resource.handlefrombinding.p0(i32 0, i32 0, i32 1, i32 0, ptr null)
  %buf = call PTR @llvm.spv.resource.getpointer.p0(HANDLE %handle, i32 0)
  %x0 = call i32 @llvm.spv.thread.id.i32(i32 0)`)
		return
	}
	w.at(i, `define spir_kernel void @k$i(PTR %buf)`+attachments+` {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x0 = trunc i64 %id to i32`)
}

// result closes an entry point by storing %x followed by i.
func (w *writer) result(i int) { w.at(i, "  store i32 %x$i, PTR %buf, align 4\n  ret void\n}") }

// chain is a kernel of n steps, each of which makes %x$j of %x$i. The declarations follow it.
func chain(step string, declarations ...string) func(*writer, int) {
	return func(w *writer, n int) {
		w.kernel(0)
		w.repeat(n, step)
		w.result(n)
		w.text(strings.Join(declarations, "\n"))
	}
}

// Kernel is a shape of one size: a kernel with the given body, then the rest of the module. The
// body has the buffer PTR %buf and the index i32 %x0. Variables are in the address space GLOBAL.
func Kernel(body, rest string) Shape {
	return Shape{write: func(w *writer, _ int) {
		w.kernel(0)
		w.text(body + "\n  ret void\n}\n" + rest)
	}}
}
