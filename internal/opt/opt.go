// Package opt is the optimizer: inlining, promotion of allocas to SSA values,
// value numbering with constant folding, and the removal of dead code.
//
// [Optimize] runs all of it on the functions that are not optnone. The other
// entry points run one part on whatever they are given, for targets that need
// that part to express a module at all.
//
// Each takes verified IR and leaves verified IR with its blocks in dominator
// order. None adds, removes or reorders a volatile or atomic access, changes the
// set of threads that reach a convergent call together, or converts a pointer or
// a target extension type to or from any other type.
package opt

import (
	"github.com/llc-spirv/llcspirv/internal/parallel"
	"github.com/llc-spirv/llcspirv/ir"
)

// maxRounds bounds how often the passes feed one another, which keeps the time linear.
// Each level of pointers to pointers among allocas takes one round.
const maxRounds = 16

// Optimize is the pipeline of -O1 and above.
func Optimize(m *ir.Module) error {
	RemoveDeadGlobals(m)
	graph := newCallGraph(m)
	policy := newInlinePolicy(m, graph)
	// Callees come first, so that a function is judged and copied in its optimized form.
	idle := make(chan *optimizer, 64)
	for _, level := range graph.levels {
		size := 0
		for _, f := range level {
			size += f.NumValues()
			policy.choose(f)
		}
		err := parallel.Each(len(level), size, func() func(int) error {
			return func(i int) error {
				withOptimizer(idle, func(o *optimizer) { o.optimize(level[i], policy) })
				return nil
			}
		})
		if err != nil {
			return err
		}
	}
	RemoveDeadGlobals(m)
	return nil
}

// withOptimizer lends use an optimizer, so that scratch memory outlives the goroutines of one level.
func withOptimizer(idle chan *optimizer, use func(*optimizer)) {
	var o *optimizer
	select {
	case o = <-idle:
	default:
		o = newOptimizer()
	}
	use(o)
	select {
	case idle <- o:
	default:
	}
}

// Promote turns the allocas of f into SSA values wherever their addresses do not
// escape, and simplifies the result. It repeats both, so that what was reached
// through a pointer in another alloca is promoted as well.
func Promote(f *ir.Function) { newOptimizer().on(f).improve() }

// Simplify folds the constants and constant branches of f, applies algebraic
// identities, and reuses values that were computed, loaded or stored before.
func Simplify(f *ir.Function) {
	o := newOptimizer().on(f)
	o.simplifier.run()
	o.cleaner.removeDeadCode()
}

// Clean deletes the dead code and unreachable blocks of f, and joins and bypasses trivial blocks.
func Clean(f *ir.Function) { newOptimizer().on(f).cleaner.run() }

// An optimizer works on one function after another, and keeps its scratch memory between them.
type optimizer struct {
	body
	inliner    inliner
	promoter   promoter
	simplifier simplifier
	cleaner    cleaner
}

func newOptimizer() *optimizer {
	o := new(optimizer)
	o.promoter.body, o.simplifier.body, o.cleaner.body = &o.body, &o.body, &o.body
	return o
}

func (o *optimizer) on(f *ir.Function) *optimizer {
	o.m, o.f, o.b = f.Module, f, ir.NewBuilder(f)
	o.edgesChanged()
	return o
}

func (o *optimizer) optimize(f *ir.Function, policy *inlinePolicy) {
	if !f.Attributes().Func.Has(ir.OptNone) {
		o.inliner.inlineCalls(f, policy.chosen(f))
		o.on(f).improve()
	}
	policy.measure(f)
}

func (o *optimizer) improve() {
	for range maxRounds {
		promoted, allocasLeft := o.promoter.run()
		simplified, again := o.simplifier.run()
		reshaped := o.cleaner.run()
		if !again && !reshaped && (!allocasLeft || !promoted && !simplified) {
			return
		}
	}
}

// A body is the function at hand, with the analyses that the passes share.
type body struct {
	m *ir.Module
	f *ir.Function
	b *ir.Builder

	preds              ir.Predecessors
	dom                ir.Dominators
	havePreds, haveDom bool
}

// edgesChanged deletes the blocks that have become unreachable, and forgets the analyses.
func (o *body) edgesChanged() {
	o.f.OrderBlocks()
	o.havePreds, o.haveDom = false, false
}

func (o *body) needPreds() {
	if !o.havePreds {
		o.preds.Find(o.f)
		o.havePreds = true
	}
}

func (o *body) needDominators() {
	if o.needPreds(); !o.haveDom {
		o.dom.Find(o.f, o.preds)
		o.haveDom = true
	}
}

// zeroed returns n zeros, in the memory of s if that is large enough.
func zeroed[T any](s []T, n int) []T { return append(s[:0], make([]T, n)...) }
