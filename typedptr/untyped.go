package typedptr

import (
	"cmp"

	"github.com/llc-spirv/llcspirv/ir"
)

// None is the pointee of a pointer that has no type, as SPV_KHR_untyped_pointers allows.
const None = ir.Void

// Untyped takes the place of [Infer] where pointers need no types. Only a pointer that
// defines its memory keeps one: a variable, or a parameter such as a byval one.
func Untyped(m *ir.Module) *Types {
	t := newTypes(m)
	t.opaque = None
	for _, f := range m.Functions {
		locals := t.Locals(f)
		set := func(v ir.Value, typ, defined ir.Type) {
			if m.Kind(typ) == ir.PointerKind {
				locals[v] = cmp.Or(defined, None)
			}
		}
		set(0, f.Signature().Elem, 0)
		for i, param := range f.Signature().Fields {
			defined := f.Attributes().Param(i).Pointee
			if f.CallConv == ir.CallSPIRKernel && IsBlockFunction(f) { // OpEnqueueKernel wants pointers to bytes
				defined = cmp.Or(defined, ir.I8)
			}
			set(f.Param(i), param, defined)
		}
		for v := range f.All() {
			if inst := f.Inst(v); inst.Op == ir.OpAlloca {
				set(v, inst.Type, inst.Elem)
			} else {
				set(v, inst.Type, 0)
			}
		}
	}
	return t
}

// Opaque returns the pointee of a pointer that has only its LLVM type: i8, or [None].
func (t *Types) Opaque() ir.Type { return t.opaque }
