package opt

import (
	"math"
	"math/bits"
	"sort"

	"github.com/llc-spirv/llcspirv/ir"
)

// A frontier finds dominance frontiers without storing them, since together they can be of quadratic size.
//
// It lists the edges by their source, in the preorder of the dominator tree, so
// those that leave the blocks that x dominates are one range. Such an edge puts
// its target in the frontier of x if x is deeper than the edge's ceiling. A tree
// of minima over the ceilings finds each of these edges in logarithmic time.
type frontier struct {
	*body
	blocks  []frontierBlock
	starts  []int      // by position in the preorder: its first edge
	targets []ir.Block // by edge
	minima  []uint32   // a binary heap with the ceilings of the edges as leaves
	undo    []minimum
}

type frontierBlock struct {
	position, depth uint32
	lastSource      ir.Block
}

type minimum struct {
	node  int
	value uint32
}

func (d *frontier) build(o *body) {
	d.body, d.blocks = o, zeroed(d.blocks, o.f.NumBlocks())
	d.starts, d.targets = d.starts[:0], d.targets[:0]
	var path []ir.Block // from the entry to b
	var ceilings []uint32
	for i, b := range d.dom.Preorder() {
		depth := d.blocks[d.dom.Immediate(b)].depth + 1
		d.blocks[b].position, d.blocks[b].depth = uint32(i), depth
		path, d.starts = append(path[:depth-1], b), append(d.starts, len(d.targets))
		for s := range d.f.Successors(b) {
			if d.dom.Immediate(s) == b {
				continue
			}
			// The ceiling is the depth of the target's dominator. It is raised to skip the blocks that see an earlier edge to the target.
			ceiling := d.blocks[d.dom.Immediate(s)].depth
			if last := d.blocks[s].lastSource; last != 0 {
				ceiling = max(ceiling, uint32(sort.Search(len(path), func(i int) bool { return !d.dom.Dominates(path[i], last) })))
			}
			d.blocks[s].lastSource = b
			d.targets, ceilings = append(d.targets, s), append(ceilings, ceiling)
		}
	}
	d.starts = append(d.starts, len(d.targets))

	leaves := 1 << bits.Len(uint(len(ceilings)))
	d.minima = zeroed(d.minima, 2*leaves)
	for i := leaves + copy(d.minima[leaves:], ceilings); i < 2*leaves; i++ {
		d.minima[i] = math.MaxUint32
	}
	for i := leaves - 1; i > 0; i-- {
		d.minima[i] = min(d.minima[2*i], d.minima[2*i+1])
	}
}

// take appends the frontier of x to list. It leaves out edges that were taken since the last reset.
func (d *frontier) take(list []ir.Block, x ir.Block) []ir.Block {
	position, depth := int(d.blocks[x].position), d.blocks[x].depth
	first, end := d.starts[position], d.starts[position+len(d.dom.Subtree(x))]
	var search func(node, lo, hi int)
	search = func(node, lo, hi int) {
		if d.minima[node] >= depth || hi <= first || end <= lo {
			return
		}
		d.undo = append(d.undo, minimum{node, d.minima[node]})
		if hi-lo == 1 {
			list, d.minima[node] = append(list, d.targets[lo]), math.MaxUint32
			return
		}
		search(2*node, lo, (lo+hi)/2)
		search(2*node+1, (lo+hi)/2, hi)
		d.minima[node] = min(d.minima[2*node], d.minima[2*node+1])
	}
	search(1, 0, len(d.minima)/2)
	return list
}

// reset puts back the edges that were taken.
func (d *frontier) reset() {
	for i := len(d.undo) - 1; i >= 0; i-- {
		d.minima[d.undo[i].node] = d.undo[i].value
	}
	d.undo = d.undo[:0]
}
