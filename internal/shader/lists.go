package shader

import (
	"slices"

	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

// ResolveLists gives LLVM's lists of constructors and of used globals their meaning in a shader.
func ResolveLists(m *ir.Module, t *target.Target) error {
	isStructors := func(g *ir.Global) bool { return g.Name == "llvm.global_ctors" || g.Name == "llvm.global_dtors" }
	for _, g := range m.Variables {
		switch {
		case g.Name == "llvm.used" || g.Name == "llvm.compiler.used":
			keepInterface(m, m.Operands(g.Init))
		// In a library, clang makes each entry point call the constructors, and lists them only for a linker.
		case isStructors(g) && len(m.Operands(g.Init)) > 0 && t.Stage != "library":
			return m.Errorf(g.Pos, "Vulkan does not run the functions in @%s; call them from each entry point, and remove the list", g.Name)
		}
	}
	m.Variables = slices.DeleteFunc(m.Variables, isStructors)
	return nil
}

// keepInterface makes the entry point read the inputs and outputs among the used globals, so that they stay in its interface.
// With several entry points, nothing tells whose they are.
func keepInterface(m *ir.Module, used []ir.Value) {
	i := slices.IndexFunc(m.Functions, IsEntryPoint)
	if i < 0 || slices.ContainsFunc(m.Functions[i+1:], IsEntryPoint) {
		return
	}
	b := ir.NewBuilder(m.Functions[i])
	end := b.Func.Terminator(b.Func.Entry())
	b.Rewrite(func(v ir.Value) bool {
		if v == end {
			for _, address := range used {
				touch(b, address)
			}
		}
		return false
	})
}

func touch(b *ir.Builder, address ir.Value) {
	for b.Global(address) == nil && len(b.Operands(address)) == 1 { // a cast
		address = b.Operands(address)[0]
	}
	if g := b.Global(address); g != nil && (b.Space(g) == target.Input || b.Space(g) == target.Output) {
		b.WithFlags(b.Load(g.Content, address), ir.Volatile)
	}
}
