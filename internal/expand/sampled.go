package expand

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// mergeSampledImagesInMemory replaces each phi of sampled images, which OpPhi does not take, by a variable.
func (x *expander) mergeSampledImagesInMemory() {
	f := x.Func
	var phis []ir.Value
	for _, block := range f.Blocks {
		for _, phi := range f.Phis(block) {
			if info := x.Info(f.TypeOf(phi)); info.Kind == ir.TargetKind && info.Name == "spirv.SampledImage" {
				phis = append(phis, phi)
			}
		}
	}
	if phis == nil {
		return
	}
	type store struct{ value, slot ir.Value }
	slots, stores := make(map[ir.Value]ir.Value), make(map[ir.Block][]store)
	var passed []ir.Value // the phis of this block, which are loaded after the last of them
	x.Rewrite(func(v ir.Value) bool {
		if len(slots) == 0 {
			for _, phi := range phis {
				slots[phi] = x.Alloca(f.TypeOf(phi))
				for edge := range slices.Chunk(f.Args(phi), 2) {
					stores[edge[1].Block()] = append(stores[edge[1].Block()], store{edge[0], slots[phi]})
				}
			}
		}
		if slots[v] != 0 {
			passed = append(passed, v)
		}
		if f.Op(v) == ir.OpPhi {
			return slots[v] != 0
		}
		for _, phi := range passed {
			f.Replace(phi, x.Load(f.TypeOf(phi), slots[phi]))
		}
		if passed = nil; f.Op(v).IsTerminator() {
			for _, s := range stores[x.Block()] {
				x.Store(s.value, s.slot)
			}
		}
		return false
	})
}
