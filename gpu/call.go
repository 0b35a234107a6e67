package gpu

import (
	"github.com/llc-spirv/llcspirv/internal/mangle"
	"github.com/llc-spirv/llcspirv/ir"
)

// OpenCL calls any built-in function of OpenCL C by its plain name, such as "erf" or "sub_group_reduce_add".
// Its integers count as signed. A name or types that are no built-in's give a function to be linked in.
func (b *Builder) OpenCL(name string, result ir.Type, args ...ir.Value) ir.Value {
	return b.openCLCall(name, false, result, args)
}

// OpenCLUnsigned is like [Builder.OpenCL] for the overload whose integers are unsigned.
func (b *Builder) OpenCLUnsigned(name string, result ir.Type, args ...ir.Value) ir.Value {
	return b.openCLCall(name, true, result, args)
}

func (b *Builder) openCLCall(name string, unsigned bool, result ir.Type, args []ir.Value) ir.Value {
	if b.module.IsVulkan() {
		return b.Fail("OpenCL's built-in %q cannot be called from a module for Vulkan", name)
	}
	return b.mangledCall(name, unsigned, result, args...)
}

func (b *Builder) mangledCall(name string, unsigned bool, result ir.Type, args ...ir.Value) ir.Value {
	types := b.typesOf(args)
	symbol, ok := mangle.Symbol(b.Module, name, unsigned, types)
	if !ok {
		return b.Fail("OpenCL C has no function %q of the type %s", name, b.TypeString(b.FuncType(result, types...)))
	}
	key := declaration{symbol, b.FuncType(result, types...)}
	f := b.module.declared[key]
	if f == nil {
		f = b.NewFunction(symbol, key.signature)
		f.CallConv, f.Attrs = ir.CallSPIRFunc, b.AddAttrs(&ir.Attrs{Func: ir.AttrSet{Flags: ir.Convergent}})
		b.module.declared[key] = f
	}
	return b.Call(f, args...)
}

// shaderCall calls llvm.spv.<name>. All its types go into the name, so that no two declarations share one.
func (b *Builder) shaderCall(name string, result ir.Type, args ...ir.Value) ir.Value {
	types := b.typesOf(args)
	signature := b.FuncType(result, types...)
	if result != ir.Void {
		types = append([]ir.Type{result}, types...)
	}
	return b.Call(b.Intrinsic("spv."+name, signature, types...), args...)
}

func (b *Builder) typesOf(values []ir.Value) []ir.Type {
	types := make([]ir.Type, len(values))
	for i, v := range values {
		types[i] = b.TypeOf(v)
	}
	return types
}

// takes reports whether the arguments have the given types, and records a mistake if not.
func (b *Builder) takes(what string, args []ir.Value, types ...ir.Type) bool {
	for i, arg := range args {
		if got := b.TypeOf(arg); got != types[i] {
			b.Fail("argument %d of %s has type %s, but must have type %s", i+1, what, b.TypeString(got), b.TypeString(types[i]))
			return false
		}
	}
	return true
}

// info describes a type that the user gave, which may be none of this module's.
func (m *Module) info(t ir.Type) *ir.TypeInfo {
	if int(t) >= m.NumTypes() {
		t = 0
	}
	return m.Info(t)
}

// isNumbers reports whether t is a number or a vector that OpenCL C has.
func (m *Module) isNumbers(t ir.Type) bool {
	return m.info(t).Size > 0 && t != ir.I1 && mangle.IsArithmetic(m.Module, t)
}

func (b *Builder) i32(n uint32) ir.Value { return b.FromBits(ir.I32, uint64(n)) }
