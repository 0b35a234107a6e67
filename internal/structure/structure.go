// Package structure turns any control flow into the nested selections and loops that Vulkan requires.
//
// [Functions] works in four steps, each in near-linear time:
//
//  1. A cycle with several entries gets one header that dispatches to them.
//  2. Loops are found, and each block is given a place in a tree: as an arm of
//     the branch that alone leads to it, or after the construct that dominates it.
//  3. The tree is written out. An edge that SPIR-V cannot take in one step
//     stores its target in a selector variable, and the blocks that it passes are guarded.
//  4. A value whose definition no longer dominates its use goes through a variable.
//
// No code but a bare return is copied, and the output grows linearly. The invocations
// that run a block in the same iterations of its loops run it together, and a block that
// uses a convergence token stays inside the loop that defines the token. So
// convergent calls see the invocations that LLVM's tokens promise them.
//
// The result is IR with an [ir.Construct] on each header, and without tokens.
// No pointer or handle may pass through a phi in the input, and none does in the output.
//
// OpenCL needs none of this. [HintedLoops] only marks those of its loops that have an unroll hint.
package structure

import (
	"slices"

	"github.com/llc-spirv/llcspirv/internal/parallel"
	"github.com/llc-spirv/llcspirv/ir"
)

// Functions structures every function of m. No later pass may change their blocks.
func Functions(m *ir.Module) error {
	hasTokens := slices.ContainsFunc(m.Functions, makesToken)
	err := parallel.Functions(m, func() func(*ir.Function) error {
		return func(f *ir.Function) error { return function(f, hasTokens) }
	})
	if hasTokens {
		m.DeleteGlobals(func(g *ir.Global) bool { return makesToken(g.Func) })
	}
	return err
}

func function(f *ir.Function, hasTokens bool) error {
	if f.OrderBlocks(); len(f.Blocks) == 1 {
		dropTokens(f)
		return nil
	}
	for _, block := range f.Blocks {
		for _, phi := range f.Phis(block) {
			if isOpaque(f, phi) {
				return f.Errorf(phi, "Vulkan cannot choose between pointers or handles here; choose between indices instead")
			}
		}
	}
	if hasTokens {
		splitBetweenTokens(f)
	}
	b := newBuilder(f)
	g := newGraph(f)
	if !g.isReducible() {
		makeReducible(b, g)
		g = newGraph(f)
	}
	e := newEmitter(b, newPlan(g))
	if err := e.function(); err != nil {
		return err
	}
	dropTokens(f)
	if e.selector != 0 { // without one, the paths through the function are what they were
		repair(b)
	}
	b.declareVariables()
	return nil
}

// A builder is an [ir.Builder] that can keep values in variables.
//
// Variables keep the output linear where phis would not: n values that pass n merge blocks need n*n phis.
type builder struct {
	*ir.Builder
	frame     ir.Block              // holds the allocas until the entry block is final
	variables map[ir.Value]ir.Value // by the value that they hold
}

func newBuilder(f *ir.Function) *builder {
	return &builder{Builder: ir.NewBuilder(f), frame: f.NewBlock(), variables: map[ir.Value]ir.Value{}}
}

func (b *builder) newVariable(t ir.Type, name string) ir.Value {
	defer b.Resume(b.Block())
	b.Resume(b.frame)
	variable := b.Alloca(t)
	b.Func.SetName(variable, name)
	return variable
}

// variableIn returns the variable that a table has for v, which it makes on first use.
func (b *builder) variableIn(table map[ir.Value]ir.Value, v ir.Value) ir.Value {
	if table[v] == 0 {
		table[v] = b.newVariable(b.TypeOf(v), b.Func.NameOf(v))
	}
	return table[v]
}

// storeIncoming stores what the phis of target take from one edge.
func (b *builder) storeIncoming(target ir.Block, values []ir.Value) {
	for i, v := range values {
		b.Store(v, b.variableIn(b.variables, b.Func.Insts(target)[i]))
	}
}

// loadIncoming loads what [builder.storeIncoming] has stored.
func (b *builder) loadIncoming(target ir.Block) []ir.Value {
	phis := b.Func.Phis(target)
	values := make([]ir.Value, len(phis))
	for i, phi := range phis {
		values[i] = b.Load(b.TypeOf(phi), b.variableIn(b.variables, phi))
	}
	return values
}

// beforeTerminator lets build add instructions to a block that has ended already.
func (b *builder) beforeTerminator(block ir.Block, build func()) {
	f := b.Func
	insts, terminator := f.Insts(block), f.Terminator(block)
	f.SetInsts(block, insts[:len(insts)-1])
	b.Resume(block)
	build()
	f.Append(block, terminator)
}

func (b *builder) declareVariables() {
	f := b.Func
	if allocas := f.Insts(b.frame); len(allocas) > 0 {
		f.SetInsts(f.Entry(), append(allocas, f.Insts(f.Entry())...))
	}
}
