package expand

import (
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/internal/mangle"
	"github.com/llc-spirv/llcspirv/ir"
)

// captures finds the pointers of which a copy may be kept, in memory or as an integer.
type captures struct {
	kept  map[*ir.Function][]bool // by value; nil while the function is being looked at
	depth int
}

// outlivingAllocas marks the allocas in loops whose memory may be used after they have run again.
// Any other alloca can use the same memory each time.
func (c *captures) outlivingAllocas(f *ir.Function) []bool {
	preds := f.Predecessors()
	cycle, dominators := cycles(f, preds), f.Dominators(preds)
	blockOf := make([]ir.Block, f.NumValues())
	for _, b := range f.Blocks {
		for _, v := range f.Insts(b) {
			blockOf[v] = b
		}
	}
	// A phi carries a pointer into the next round unless the alloca strictly dominates it:
	// then every path from the alloca to a use of the phi sets the phi anew.
	carried := make([]bool, f.NumValues())
	kept := c.keptIn(f)
	users := pointerUsers(f)
	seen := make([]ir.Value, f.NumValues())
	for v := range f.All() {
		home := blockOf[v]
		if f.Op(v) != ir.OpAlloca || cycle[home] == 0 {
			continue
		}
		carried[v] = kept[v]
		for pending := []ir.Value{v}; len(pending) > 0 && !carried[v]; pending = pending[1:] {
			for _, user := range users[pending[0]] {
				if b := blockOf[user]; seen[user] != v && cycle[b] == cycle[home] {
					seen[user], pending = v, append(pending, user)
					carried[v] = carried[v] || f.Op(user) == ir.OpPhi && (b == home || !dominators.Dominates(home, b))
				}
			}
		}
	}
	return carried
}

// derives reports whether the result of v may point where its operands do.
func derives(f *ir.Function, v ir.Value) bool {
	op := f.Op(v)
	return op != ir.OpLoad && op != ir.OpAlloca && f.Module.Info(f.Inst(v).Type).Traits&ir.HoldsPointer != 0
}

// pointerUsers lists, for each value, the pointers that are derived from it.
func pointerUsers(f *ir.Function) [][]ir.Value {
	users := make([][]ir.Value, f.NumValues())
	for v := range f.All() {
		for _, arg := range f.Args(v) {
			if arg.IsLocal() && derives(f, v) {
				users[arg] = append(users[arg], v)
			}
		}
	}
	return users
}

// keptIn marks the values of f that may be kept. It returns nil where calls are recursive or nest too deeply to say.
func (c *captures) keptIn(f *ir.Function) []bool {
	if kept, visited := c.kept[f]; visited || c.depth > ir.MaxDepth {
		return kept
	}
	if c.kept == nil {
		c.kept = make(map[*ir.Function][]bool)
	}
	c.kept[f] = nil
	c.depth++
	kept := make([]bool, f.NumValues())
	var pending []ir.Value
	keep := func(values ...ir.Value) {
		for _, v := range values {
			if v.IsLocal() && !kept[v] && f.Module.Info(f.TypeOf(v)).Traits&ir.HoldsPointer != 0 {
				kept[v], pending = true, append(pending, v)
			}
		}
	}
	for v := range f.All() {
		switch args := f.Args(v); f.Op(v) {
		case ir.OpStore, ir.OpPtrToInt:
			keep(args[0])
		case ir.OpAtomicRMW, ir.OpCmpXchg:
			keep(args[1:]...)
		case ir.OpCall:
			for i, arg := range f.CallArgs(v) {
				if c.callKeeps(f, v, i) {
					keep(arg)
				}
			}
		}
	}
	for i := 0; i < len(pending); i++ {
		if derives(f, pending[i]) {
			keep(f.Args(pending[i])...)
		}
	}
	c.depth--
	c.kept[f] = kept
	return kept
}

// callKeeps reports whether the call v may keep its argument i other than by returning it.
func (c *captures) callKeeps(f *ir.Function, v ir.Value, i int) bool {
	const harmless = ir.NoCapture | ir.ByVal
	switch callee := f.Callee(v); {
	case f.Module.Attrs(f.Inst(v).Attrs).Param(i).Has(harmless):
		return false
	case callee == nil:
		return true
	case callee.Attributes().Param(i).Has(harmless):
		return false
	case callee.IsDeclaration():
		return !isBuiltin(callee)
	default:
		kept := c.keptIn(callee)
		return kept == nil || i >= callee.NumParams() || kept[callee.Param(i)]
	}
}

// isBuiltin reports whether a declaration is one of the device's own that take a pointer. None of them keeps it.
func isBuiltin(f *ir.Function) bool {
	name := f.Name
	if signature, ok := mangle.Parse(name); ok {
		name = signature.Name
	}
	switch name {
	case "fract", "frexp", "lgamma_r", "modf", "printf", "remquo", "sincos", "wait_group_events":
		return true
	}
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	return f.Intrinsic != "" || slices.ContainsFunc([]string{"__spirv_", "atomic_", "vload", "vstore"}, hasPrefix)
}

// cycles gives the blocks of each strongly connected part of the flow graph one
// number, which is zero for a block that is in no cycle (Kosaraju's algorithm).
func cycles(f *ir.Function, preds ir.Predecessors) []ir.Block {
	part := make([]ir.Block, f.NumBlocks())
	seen := make([]bool, f.NumBlocks())
	var pending []ir.Block
	for _, root := range f.ReversePostorder() {
		if seen[root] {
			continue
		}
		pending = append(pending[:0], root)
		for i := 0; i < len(pending); i++ {
			seen[pending[i]] = true
			for _, pred := range preds.Of(pending[i]) {
				if !seen[pred] {
					seen[pred], pending = true, append(pending, pred)
				}
			}
		}
		if len(pending) > 1 || slices.Contains(preds.Of(root), root) {
			for _, b := range pending {
				part[b] = root
			}
		}
	}
	return part
}
