package typedptr

import (
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/internal/mangle"
	"github.com/llc-spirv/llcspirv/ir"
)

// IsBlockFunction reports whether clang made f for a block of OpenCL C.
func IsBlockFunction(f *ir.Function) bool { return strings.Contains(f.Name, "_block_invoke") }

// readMangledName settles the pointers of a function that other modules can call or define.
// Only what its name says may count, or two modules would give it different types and not link.
func (t *Types) readMangledName(f *ir.Function) {
	m, signature := t.m, f.Signature()
	isPointer := func(id ir.Type) bool { return m.Kind(id) == ir.PointerKind }
	var name mangle.Signature
	if f.CallConv == ir.CallSPIRKernel {
		if !IsBlockFunction(f) { // OpEnqueueKernel wants pointers to bytes
			return
		}
	} else {
		hasPointers := isPointer(signature.Elem) || slices.ContainsFunc(signature.Fields, isPointer)
		if !hasPointers || f.Linkage.IsLocal() || !strings.HasPrefix(f.Name, "_Z") {
			return
		}
		name, _ = mangle.Parse(f.Name) // one that cannot be read, such as a constructor's, gives i8
	}
	locals := t.Locals(f)
	if isPointer(signature.Elem) {
		locals[0] = ir.I8
	}
	// The name leaves out the leading parameters for a returned struct and for `this`.
	hidden := len(signature.Fields) - len(name.Params)
	for i, param := range signature.Fields {
		if isPointer(param) {
			locals[f.Param(i)] = ir.I8
			if name.Complete && hidden >= 0 {
				locals[f.Param(i)] = t.mangledPointee(name.Param(i - hidden))
			}
		}
	}
}

// mangledPointee gives i8 for a struct, whose body one of the modules may lack.
func (t *Types) mangledPointee(param mangle.Type) ir.Type {
	switch param.Pointers {
	case 1:
		return param.IRType(t.m)
	case 2:
		return t.Pointer(ir.AddrSpace(param.Inner), param.IRType(t.m))
	}
	return ir.I8
}
