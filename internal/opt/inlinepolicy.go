package opt

import "github.com/llc-spirv/llcspirv/ir"

const (
	// smallSize is the number of instructions up to which a function is inlined at every call.
	smallSize = 30
	// maxNesting is how many functions that are not small may be inlined one into
	// the next. Each copies all those before it, so a long chain would take quadratic time.
	maxNesting = 32
	// baseGrowth is how many instructions inlining may copy, beyond a multiple of the module's size.
	baseGrowth = 1 << 18
)

// An inlinePolicy decides which calls [Optimize] inlines.
type inlinePolicy struct {
	graph     *callGraph
	functions []inlineFacts // by global
	budget    int           // instructions that may still be copied
}

type inlineFacts struct {
	size    int  // instructions, once it has been optimized
	nesting int  // see maxNesting
	movable bool // its body means the same inside another function
	chosen  []ir.Value
}

func newInlinePolicy(m *ir.Module, graph *callGraph) *inlinePolicy {
	return &inlinePolicy{graph: graph, functions: make([]inlineFacts, len(graph.nodes)), budget: baseGrowth + 4*moduleSize(m)}
}

// sizeOf returns the number of instructions in the body of f.
func sizeOf(f *ir.Function) (size int) {
	for _, b := range f.Blocks {
		size += len(f.Insts(b))
	}
	return size
}

func moduleSize(m *ir.Module) (size int) {
	for _, f := range m.Functions {
		size += sizeOf(f)
	}
	return size
}

// measure records what the callers of f need to know. Different functions may be measured in parallel.
func (p *inlinePolicy) measure(f *ir.Function) {
	node, facts := &p.graph.nodes[f.Index], &p.functions[f.Index]
	facts.movable = node.callers > 0 && !node.recursive && !isInterposable(f.Global)
	if !facts.movable {
		return
	}
	for _, b := range f.Blocks {
		for _, v := range f.Insts(b) {
			if f.Op(v) == ir.OpAlloca && !isStaticAlloca(f, b, v) {
				facts.movable = false // in a loop of the caller, it would use ever more stack
			}
			if !f.Op(v).IsDebug() {
				facts.size++
			}
		}
	}
}

// choose picks the calls of f to inline. It runs on one function at a time, so the budget is spent in a stable order.
func (p *inlinePolicy) choose(f *ir.Function) {
	own, flags := &p.functions[f.Index], f.Attributes().Func.Flags
	if flags&ir.OptNone != 0 {
		return
	}
	for _, call := range p.graph.nodes[f.Index].calls {
		callee, asked := f.Callee(call), callFlags(f, call)
		facts := &p.functions[callee.Index]
		if !facts.movable || !canInline(f, call) || facts.size > p.budget ||
			asked&(ir.NoInline|ir.OptNone|ir.NoDuplicate) != 0 || asked&^flags&ir.StrictFP != 0 {
			continue
		}
		if facts.size > smallSize {
			onlyCall := p.graph.nodes[callee.Index].callers == 1 && !isRoot(callee.Global)
			if asked&ir.AlwaysInline == 0 && !onlyCall || facts.nesting == maxNesting {
				continue
			}
			own.nesting = max(own.nesting, facts.nesting+1)
		}
		p.budget -= facts.size
		own.chosen = append(own.chosen, call)
	}
}

// chosen returns the calls that choose picked, in the order of the body.
func (p *inlinePolicy) chosen(f *ir.Function) []ir.Value { return p.functions[f.Index].chosen }
