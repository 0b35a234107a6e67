// Package randomshader makes random functions for what only Vulkan finds hard:
// control flow, convergence, and accesses whose type is not that of the memory.
package randomshader

import (
	"math/rand/v2"
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// Fatal is the one argument for which a function may loop for ever or reach unreachable.
const Fatal = 0x7fffffff

const cells = 4 // of the function's array

type generator struct {
	*ir.Builder
	*rand.Rand
	blocks []block // in the order in which the first successors lead to a return
	byID   map[ir.Block]*block
	dom    ir.Dominators
	preds  ir.Predecessors
	array  ir.Value
}

type block struct {
	id         ir.Block
	successors []int // the first is a later block, which is taken once the fuel is spent
	fatal      bool  // only the argument Fatal leads to it
	hash, fuel ir.Value
	values     []ir.Value // for the blocks that it dominates to use
}

// Flow adds a function with a random graph to m. It takes and returns an i32,
// its result depends on the path that it took, and it ends unless its argument is [Fatal].
func Flow(m *ir.Module, name string, seed uint64) *ir.Function {
	f := m.NewFunction(name, m.FuncType(ir.I32, ir.I32))
	g := &generator{Builder: ir.NewBuilder(f), Rand: rand.New(rand.NewPCG(seed, 0)), byID: map[ir.Block]*block{}}
	g.drawGraph()
	g.outline()
	for _, id := range f.ReversePostorder() {
		g.fill(g.byID[id])
	}
	for i := range g.blocks {
		g.fillPhis(&g.blocks[i])
	}
	return f
}

func (g *generator) percent(p int) bool { return g.IntN(100) < p }

// drawGraph draws a spanning tree and then more edges. A short reach gives deep nests, and a long one tangles.
func (g *generator) drawGraph() {
	n := 2 + g.IntN(pick(g, 6, 6, 12, 12, 12, 24, 24, 48))
	reach, backward, forward := pick(g, 1, 2, 3, n), pick(g, 0, 10, 25, 50), pick(g, 20, 50, 90)
	chain := g.percent(3) // of early exits, too long to stay nested
	if chain {
		n, reach, backward, forward = 90+g.IntN(60), 1, pick(g, 0, 3), 90
	}
	g.blocks = make([]block, n)
	ancestors := make([][]int, n)
	for i := 1; i < n; i++ {
		parent := i - 1 - g.IntN(min(i, reach))
		g.link(parent, i)
		if parent > 0 {
			ancestors[i] = slices.Clone(ancestors[parent])
		}
		ancestors[i] = append(ancestors[i], i)
	}
	span := pick(g, 2, 4, n)
	for i := range n - 1 {
		if len(g.blocks[i].successors) == 0 && g.percent(15) {
			continue // an early return
		}
		for p := forward; len(g.blocks[i].successors) == 0 || g.percent(p); p /= 3 {
			if chain && g.percent(95) {
				g.link(i, n-1-g.IntN(min(3, n-1-i)))
			} else {
				g.link(i, i+1+g.IntN(min(span, n-1-i)))
			}
		}
		for i > 0 && g.percent(backward) {
			g.link(i, pick(g, pick(g, ancestors[i]...), ancestors[i][max(0, len(ancestors[i])-3)], 1+g.IntN(i)))
		}
	}
	for i := range n - 1 {
		if len(g.blocks[i].successors) > 0 && g.percent(3) {
			g.link(i, len(g.blocks))
			g.blocks = append(g.blocks, block{fatal: true, successors: pick(g, nil, []int{len(g.blocks)})})
		}
	}
}

func (g *generator) link(from, to int) {
	g.blocks[from].successors = append(g.blocks[from].successors, to)
}

// outline makes the blocks with stand-ins for their terminators, which is enough to find their dominators.
func (g *generator) outline() {
	for i := range g.blocks {
		b := &g.blocks[i]
		if b.id = g.Func.Entry(); i > 0 {
			b.id = g.NewBlock()
			g.Start(b.id)
		}
		g.byID[b.id] = b
	}
	for _, b := range g.blocks {
		var targets []ir.Value
		for _, s := range b.successors {
			targets = append(targets, g.blocks[s].id.Value())
		}
		g.Resume(b.id)
		g.Emit(ir.Inst{Op: ir.OpSwitch}, targets...)
	}
	g.preds = g.Func.Predecessors()
	g.dom = g.Func.Dominators(g.preds)
}

func (g *generator) i32(x int) ir.Value { return g.Module.Int(ir.I32, int64(x)) }

func (g *generator) valueTypes() []ir.Type {
	return []ir.Type{ir.I32, ir.I1, g.VectorType(2, ir.I32)}
}

// available returns a value of type t from a block that dominates b, or zero if it finds none.
func (g *generator) available(b *block, t ir.Type) ir.Value {
	for id := b.id; id != 0; id = g.dom.Immediate(id) {
		for _, v := range g.byID[id].values {
			if g.TypeOf(v) == t && g.percent(40) {
				return v
			}
		}
	}
	return 0
}

func (g *generator) fill(b *block) {
	g.Func.SetInsts(b.id, nil)
	g.Resume(b.id)
	switch preds := g.preds.Of(b.id); len(preds) {
	case 0:
		b.hash, b.fuel = g.Func.Param(0), g.i32(len(g.blocks)+g.IntN(40))
		g.array = g.Alloca(g.ArrayType(cells, ir.I32))
		for i := range cells {
			g.Store(b.hash, g.cell(g.i32(i)))
		}
	case 1:
		b.hash, b.fuel = g.byID[preds[0]].hash, g.byID[preds[0]].fuel
	default:
		b.hash, b.fuel = g.Phi(ir.I32), g.Phi(ir.I32)
		for g.percent(40) {
			b.values = append(b.values, g.Phi(pick(g, g.valueTypes()...)))
		}
	}
	// Blocks with nothing but a terminator take paths of their own through the structurizer.
	if len(b.successors) > 1 || g.percent(70) {
		g.compute(b)
	}
	g.terminate(b)
}

func (g *generator) cell(index ir.Value) ir.Value {
	return g.GetElementPtr(g.ArrayType(cells, ir.I32), g.array, g.i32(0), index)
}

func (g *generator) compute(b *block) {
	mix := func(v ir.Value) {
		product := g.Mul(g.Add(b.hash, v), g.i32(int(g.Int32()|1)))
		b.hash = g.Xor(product, g.LShr(product, g.i32(15)))
	}
	mix(g.i32(int(b.id)))
	b.fuel = g.Sub(b.fuel, g.i32(1))
	if v := g.available(b, ir.I32); v != 0 {
		mix(v)
	}
	if v := g.available(b, ir.I1); v != 0 {
		mix(g.Select(v, g.i32(3), g.i32(5)))
	}
	if v := g.available(b, g.VectorType(2, ir.I32)); v != 0 {
		mix(g.ExtractElement(v, g.i32(1)))
	}
	if p := g.available(b, g.TypeOf(g.array)); p != 0 {
		mix(g.Load(ir.I32, p))
		g.Store(b.hash, p)
	}
	switch g.IntN(8) {
	case 0, 1:
		b.values = append(b.values, b.hash)
	case 2:
		b.values = append(b.values, g.ICmp(ir.IntSLT, b.hash, g.i32(0)))
	case 3:
		b.values = append(b.values, g.InsertElement(g.Zero(g.VectorType(2, ir.I32)), b.hash, g.i32(1)))
	case 4:
		b.values = append(b.values, g.cell(g.And(b.hash, g.i32(cells-1))))
	}
}

func (g *generator) terminate(b *block) {
	n := len(b.successors)
	target := func(i int) ir.Block { return g.blocks[b.successors[i]].id }
	switch {
	case n == 0 && b.fatal:
		g.Unreachable()
		return
	case n == 0:
		g.Ret(b.hash)
		return
	case n == 1:
		g.Br(target(0))
		return
	}
	live := n
	if g.blocks[b.successors[n-1]].fatal {
		live--
	}
	choice := g.URem(b.hash, g.i32(live+g.IntN(3)))
	choice = g.Select(g.And(g.ICmp(ir.IntSGT, b.fuel, g.i32(0)), g.ICmp(ir.IntULT, choice, g.i32(live))), choice, g.i32(0))
	if live < n {
		choice = g.Select(g.ICmp(ir.IntEQ, g.Func.Param(0), g.i32(Fatal)), g.i32(live), choice)
	}
	order := g.Perm(n)
	if n == 2 && g.percent(90) {
		g.CondBr(g.ICmp(ir.IntEQ, choice, g.i32(order[0])), target(order[0]), target(order[1]))
		return
	}
	var cases []ir.Case
	for _, i := range order[1:] {
		cases = append(cases, ir.Case{Value: g.i32(i), Target: target(i)})
	}
	g.Switch(choice, target(order[0]), cases...)
}

func (g *generator) fillPhis(b *block) {
	for i, phi := range g.Func.Phis(b.id) {
		chosen := map[ir.Block]ir.Value{} // the edges from one block must agree
		for _, id := range g.preds.Of(b.id) {
			switch pred := g.byID[id]; {
			case i == 0:
				chosen[id] = pred.hash
			case i == 1:
				chosen[id] = pred.fuel
			case chosen[id] == 0:
				if chosen[id] = g.available(pred, g.TypeOf(phi)); chosen[id] == 0 {
					chosen[id] = g.Zero(g.TypeOf(phi))
				}
			}
			g.AddIncoming(phi, chosen[id], id)
		}
	}
}
