package isel

import (
	"github.com/llc-spirv/llcspirv/internal/reach"
	"github.com/llc-spirv/llcspirv/spirv"
)

// A useGraph records which functions, variables and constants name which others,
// so that each entry point can be told what its calls reach.
type useGraph struct {
	graph     reach.Graph[spirv.ID]
	variables []globalVariable
	// Functions that have a float operation which must not be fused, or that may have one in another module.
	uncontracted []spirv.ID
}

type globalVariable struct {
	id    spirv.ID
	class spirv.StorageClass
}

func (g *useGraph) add(user, used spirv.ID) { g.graph.Add(user, used) }

func (g *useGraph) spread(marks map[spirv.ID]uint64, work []spirv.ID) { g.graph.Spread(marks, work) }

func (g *useGraph) reachingAny(ids []spirv.ID) map[spirv.ID]uint64 { return g.graph.ReachingAny(ids) }

// interfaces returns, for each root, the variables that it reaches and that a module of this version must list.
func (g *useGraph) interfaces(roots []spirv.ID, version spirv.Version) map[spirv.ID][]spirv.ID {
	var listed []spirv.ID
	for _, v := range g.variables {
		if version >= spirv.Version1_4 || v.class == spirv.StorageClassInput || v.class == spirv.StorageClassOutput {
			listed = append(listed, v.id)
		}
	}
	return g.graph.Reached(roots, listed)
}
