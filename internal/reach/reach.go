// Package reach finds what each entry point reaches through calls, initializers and constants,
// without walking a shared graph once for each.
package reach

import (
	"cmp"
	"math/bits"
	"slices"
)

// A Graph records which ids name which others. No id is zero.
type Graph[ID ~uint32] struct {
	edges  []uint64 // the used id in the high half, its user in the low
	sorted bool
}

// Add records that user names used.
func (g *Graph[ID]) Add(user, used ID) {
	edge := uint64(used)<<32 | uint64(user)
	if n := len(g.edges); n == 0 || g.edges[n-1] != edge {
		g.edges, g.sorted = append(g.edges, edge), false
	}
}

// usersOf returns the edges that lead to id. Their low halves are its users.
func (g *Graph[ID]) usersOf(id ID) []uint64 {
	if !g.sorted {
		slices.Sort(g.edges)
		g.edges, g.sorted = slices.Compact(g.edges), true
	}
	start, _ := slices.BinarySearch(g.edges, uint64(id)<<32)
	end := start
	for end < len(g.edges) && ID(g.edges[end]>>32) == id {
		end++
	}
	return g.edges[start:end]
}

// Spread gives each user, at any distance, the marks of all that it uses. Work lists the ids that have marks.
func (g *Graph[ID]) Spread(marks map[ID]uint64, work []ID) {
	for ; len(work) > 0; work = work[1:] {
		mark := marks[work[0]]
		for _, edge := range g.usersOf(work[0]) {
			if user := ID(edge); mark&^marks[user] != 0 {
				marks[user] |= mark
				work = append(work, user)
			}
		}
	}
}

// ReachingAny returns a mark for each id that reaches one of the given ids, or is one.
func (g *Graph[ID]) ReachingAny(ids []ID) map[ID]uint64 {
	marks := make(map[ID]uint64, len(ids))
	for _, id := range ids {
		marks[id] = 1
	}
	g.Spread(marks, slices.Clip(ids))
	return marks
}

// Reached returns, for each root, the targets that it reaches.
// It follows 64 sources at a time, backwards, so that many kernels over one call graph do not each walk it.
func (g *Graph[ID]) Reached(roots, targets []ID) map[ID][]ID {
	reached := make(map[ID][]ID, len(roots))
	owners := make(map[ID]ID, len(roots))
	for _, root := range roots {
		reached[root], owners[root] = nil, root
	}
	var sources []ID
	owned := make(map[ID][]ID)
	for _, target := range targets {
		owner := g.ownerOf(target, owners)
		if owned[owner] = append(owned[owner], target); len(owned[owner]) == 1 {
			sources = append(sources, owner)
		}
	}
	for batch := range slices.Chunk(sources, 64) {
		marks := make(map[ID]uint64)
		for i, id := range batch {
			marks[id] = 1 << i
		}
		g.Spread(marks, batch)
		for id, mark := range marks {
			if list, isRoot := reached[id]; isRoot {
				for ; mark != 0; mark &= mark - 1 {
					list = append(list, owned[batch[bits.TrailingZeros64(mark)]]...)
				}
				reached[id] = list
			}
		}
	}
	return reached
}

// ownerOf returns an id that the same roots reach as id: the owner that all its users share, or else id itself.
// A long chain of variables or calls thus counts as one source. Owners holds what is known, and the roots.
func (g *Graph[ID]) ownerOf(id ID, owners map[ID]ID) ID {
	type frame struct {
		id    ID
		users []uint64 // those not seen yet
		owner ID       // of those seen
	}
	var stack []frame
	push := func(id ID) {
		owners[id] = id // for now, which ends a cycle
		stack = append(stack, frame{id: id, users: g.usersOf(id)})
	}
	if owners[id] == 0 {
		push(id)
	}
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if len(top.users) == 0 {
			owners[top.id], stack = cmp.Or(top.owner, top.id), stack[:len(stack)-1]
			continue
		}
		switch user := ID(top.users[0]); {
		case owners[user] == 0:
			push(user)
		case top.owner == 0 || top.owner == owners[user]:
			top.owner, top.users = owners[user], top.users[1:]
		default:
			top.owner, top.users = 0, nil
		}
	}
	return owners[id]
}
