package opt

import "github.com/llc-spirv/llcspirv/ir"

// A callGraph holds the direct calls between the functions that have a body.
type callGraph struct {
	nodes []callNode // by global
	// levels lists the functions so that each comes in a later level than its
	// callees, except where a call closes a cycle: that callee is in a later level.
	levels [][]*ir.Function
}

type callNode struct {
	calls     []ir.Value // in its body
	callers   int        // calls of it
	level     int        // from 1; zero until the search has left it
	entered   bool
	recursive bool // one of its calls closes a cycle
}

func newCallGraph(m *ir.Module) *callGraph {
	g := &callGraph{nodes: make([]callNode, m.NumGlobals())}
	for _, f := range m.Functions {
		if !f.MayHave(ir.OpCall) {
			continue
		}
		for v := range f.All() {
			if callee := f.Callee(v); callee != nil && !callee.IsDeclaration() {
				g.nodes[f.Index].calls = append(g.nodes[f.Index].calls, v)
				g.nodes[callee.Index].callers++
			}
		}
	}
	for _, f := range m.Functions {
		if !f.IsDeclaration() && !g.nodes[f.Index].entered {
			g.search(f)
		}
	}
	return g
}

// search gives levels to root and to all that it calls. A chain of calls has any length, so it does not recurse.
func (g *callGraph) search(root *ir.Function) {
	type frame struct {
		f           *ir.Function
		next, below int // the call to look at, and the highest level among the callees so far
	}
	for stack := []frame{{f: root}}; len(stack) > 0; {
		top := &stack[len(stack)-1]
		node := &g.nodes[top.f.Index]
		node.entered = true
		if top.next == len(node.calls) {
			if node.level = top.below + 1; node.level > len(g.levels) {
				g.levels = append(g.levels, nil)
			}
			g.levels[top.below] = append(g.levels[top.below], top.f)
			stack = stack[:len(stack)-1]
			continue
		}
		callee := top.f.Callee(node.calls[top.next])
		if target := &g.nodes[callee.Index]; target.entered {
			node.recursive = node.recursive || target.level == 0
			top.next, top.below = top.next+1, max(top.below, target.level)
		} else {
			stack = append(stack, frame{f: callee})
		}
	}
}
