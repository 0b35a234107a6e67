package ir

// Dominators is the dominator tree of a function, as it was when the tree was made.
type Dominators struct {
	nodes []domNode // by block
	order []Block
	work  *domForest
}

// A domNode's subtree is the range [first, first+size) of the tree's preorder. An unreachable block has size 0.
type domNode struct {
	parent      Block
	first, size uint32
}

// Dominators computes the dominator tree in near-linear time, by the algorithm of Lengauer and Tarjan.
func (f *Function) Dominators(preds Predecessors) (d Dominators) {
	d.Find(f, preds)
	d.work = nil
	return d
}

// Find makes d the dominator tree of f, in the memory that d had.
func (d *Dominators) Find(f *Function, preds Predecessors) {
	if d.work == nil {
		d.work = new(domForest)
	}
	forest := d.work
	vertices, number := zeroed(forest.vertices, len(f.Blocks)+1)[:1], zeroed(forest.number, f.NumBlocks())
	forest.depthFirst(f, func(b, parent Block) {
		n := uint32(len(vertices))
		number[b] = n
		vertices = append(vertices, domVertex{block: b, parent: number[parent], semi: n, label: n})
	}, func(Block) {})

	forest.vertices, forest.number = vertices, number
	for w := uint32(len(vertices) - 1); w > 1; w-- {
		vw := &vertices[w]
		for _, pred := range preds.Of(vw.block) {
			if v := number[pred]; v != 0 {
				vw.semi = min(vw.semi, vertices[forest.eval(v)].semi)
			}
		}
		vw.nextInBucket, vertices[vw.semi].bucket = vertices[vw.semi].bucket, w
		vw.ancestor = vw.parent
		for v := vertices[vw.parent].bucket; v != 0; v = vertices[v].nextInBucket {
			vertices[v].idom = vw.parent
			if u := forest.eval(v); vertices[u].semi < vertices[v].semi {
				vertices[v].idom = u
			}
		}
		vertices[vw.parent].bucket = 0
	}
	for w := 2; w < len(vertices); w++ {
		if vw := &vertices[w]; vw.idom != vw.semi {
			vw.idom = vertices[vw.idom].idom
		}
	}
	d.number(vertices, number)
}

// number lays the tree out in preorder. It uses next, a slice by block, as scratch.
func (d *Dominators) number(vertices []domVertex, next []uint32) {
	d.nodes, d.order = zeroed(d.nodes, len(next)), zeroed(d.order, len(vertices)-1)
	for w := len(vertices) - 1; w > 0; w-- {
		node := &d.nodes[vertices[w].block]
		node.parent = vertices[vertices[w].idom].block
		node.size++
		d.nodes[node.parent].size += node.size
	}
	next[0] = 0
	for _, v := range vertices[1:] {
		node := &d.nodes[v.block]
		node.first = next[node.parent]
		next[node.parent] += node.size
		next[v.block] = node.first + 1
		d.order[node.first] = v.block
	}
}

type domVertex struct {
	block                               Block
	parent, semi, idom, ancestor, label uint32
	bucket, nextInBucket                uint32
}

type domForest struct {
	search
	vertices []domVertex // in depth-first preorder, from 1
	number   []uint32    // by block: its vertex
	path     []uint32
}

// eval returns the vertex with the least semidominator between v and its root, and compresses that path.
func (d *domForest) eval(v uint32) uint32 {
	vs := d.vertices
	d.path = d.path[:0]
	for u := v; vs[vs[u].ancestor].ancestor != 0; u = vs[u].ancestor {
		d.path = append(d.path, u)
	}
	for i := len(d.path) - 1; i >= 0; i-- {
		u := &vs[d.path[i]]
		above := &vs[u.ancestor]
		if vs[above.label].semi < vs[u.label].semi {
			u.label = above.label
		}
		u.ancestor = above.ancestor
	}
	return vs[v].label
}

// Immediate returns the immediate dominator of b, or zero for the entry and for unreachable blocks.
func (d Dominators) Immediate(b Block) Block { return d.nodes[b].parent }

// Reachable reports whether the entry reaches b.
func (d Dominators) Reachable(b Block) bool { return d.nodes[b].size > 0 }

// Dominates reports whether every path from the entry to b passes a. So all blocks dominate an unreachable one.
func (d Dominators) Dominates(a, b Block) bool {
	return d.nodes[b].first-d.nodes[a].first < d.nodes[a].size || !d.Reachable(b)
}

// Preorder returns the reachable blocks, each followed by all those that it dominates.
func (d Dominators) Preorder() []Block { return d.order }

// Subtree returns the part of the preorder that b dominates, b first.
func (d Dominators) Subtree(b Block) []Block {
	node := d.nodes[b]
	return d.order[node.first : node.first+node.size]
}
