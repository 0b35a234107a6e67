package isel

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/llc-spirv/llcspirv/spirv"
)

// A useGraph records which functions, variables and constants name which others,
// so that each entry point can be told what its calls reach.
type useGraph struct {
	edges     []uint64 // the used id in the high half, its user in the low
	sorted    bool
	variables []globalVariable
	// Functions that have a float operation which must not be fused, or that may have one in another module.
	uncontracted []spirv.ID
}

type globalVariable struct {
	id    spirv.ID
	class spirv.StorageClass
}

func (g *useGraph) add(user, used spirv.ID) {
	edge := uint64(used)<<32 | uint64(user)
	if n := len(g.edges); n == 0 || g.edges[n-1] != edge {
		g.edges, g.sorted = append(g.edges, edge), false
	}
}

// usersOf returns the edges that lead to id. Their low halves are its users.
func (g *useGraph) usersOf(id spirv.ID) []uint64 {
	if !g.sorted {
		slices.Sort(g.edges)
		g.edges, g.sorted = slices.Compact(g.edges), true
	}
	start, _ := slices.BinarySearch(g.edges, uint64(id)<<32)
	end := start
	for end < len(g.edges) && spirv.ID(g.edges[end]>>32) == id {
		end++
	}
	return g.edges[start:end]
}

// spread gives each user, at any distance, the marks of all that it uses. Work lists the ids that have marks.
func (g *useGraph) spread(marks map[spirv.ID]uint64, work []spirv.ID) {
	for ; len(work) > 0; work = work[1:] {
		mark := marks[work[0]]
		for _, edge := range g.usersOf(work[0]) {
			if user := spirv.ID(edge); mark&^marks[user] != 0 {
				marks[user] |= mark
				work = append(work, user)
			}
		}
	}
}

// reachingAny returns a mark for each id that reaches one of the given ids, or is one.
func (g *useGraph) reachingAny(ids []spirv.ID) map[spirv.ID]uint64 {
	marks := make(map[spirv.ID]uint64, len(ids))
	for _, id := range ids {
		marks[id] = 1
	}
	g.spread(marks, slices.Clip(ids))
	return marks
}

// interfaces returns, for each root, the variables that it reaches and that a module of this version must list.
// It follows 64 sources at a time, backwards, so that many kernels over one call graph do not each walk it.
func (g *useGraph) interfaces(roots []spirv.ID, version spirv.Version) map[spirv.ID][]spirv.ID {
	reached := make(map[spirv.ID][]spirv.ID, len(roots))
	owners := make(map[spirv.ID]spirv.ID, len(roots))
	for _, root := range roots {
		reached[root], owners[root] = nil, root
	}
	var sources []spirv.ID
	owned := make(map[spirv.ID][]spirv.ID)
	for _, v := range g.variables {
		if version >= spirv.Version1_4 || v.class == spirv.StorageClassInput || v.class == spirv.StorageClassOutput {
			owner := g.ownerOf(v.id, owners)
			if owned[owner] = append(owned[owner], v.id); len(owned[owner]) == 1 {
				sources = append(sources, owner)
			}
		}
	}
	for batch := range slices.Chunk(sources, 64) {
		marks := make(map[spirv.ID]uint64)
		for i, id := range batch {
			marks[id] = 1 << i
		}
		g.spread(marks, batch)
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
func (g *useGraph) ownerOf(id spirv.ID, owners map[spirv.ID]spirv.ID) spirv.ID {
	type frame struct {
		id    spirv.ID
		users []uint64 // those not seen yet
		owner spirv.ID // of those seen
	}
	var stack []frame
	push := func(id spirv.ID) {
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
		switch user := spirv.ID(top.users[0]); {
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
