package llcspirv

import (
	"cmp"
	"slices"

	"github.com/llc-spirv/llcspirv/spirv"
)

// noteUses records what an instruction of a shader's function refers to.
// Before SPIR-V 1.4 an entry point does not list its resources.
func (x *reflector) noteUses(function spirv.ID, inst spirv.Instruction) {
	for i, id := range inst.IDs() {
		if def := x.ids[id].definition; def != nil && def.Op() == spirv.OpVariable || i == 0 && inst.Op() == spirv.OpFunctionCall {
			x.ids[function].uses = append(x.ids[function].uses, id)
		}
	}
}

func (x *reflector) markUses(function spirv.ID, entry int) {
	for work := []spirv.ID{function}; len(work) > 0; {
		facts := &x.ids[work[len(work)-1]]
		work = work[:len(work)-1]
		if n := len(facts.users); n == 0 || facts.users[n-1] != entry {
			facts.users, work = append(facts.users, entry), append(work, facts.uses...)
		}
	}
}

func (x *reflector) userNames(id spirv.ID) (names []string) {
	for _, entry := range x.ids[id].users {
		names = append(names, x.EntryPoints[entry].Name)
	}
	return names
}

// global describes a specialization constant or a shader's variable.
func (x *reflector) global(inst spirv.Instruction) {
	id := inst.Result()
	if number, ok := x.decoration(id, spirv.DecorationSpecId); ok {
		t := x.ids[inst.Type()]
		x.SpecConstants = append(x.SpecConstants, SpecConstant{x.ids[id].name, number[0], scalarKind(t.definition), t.size, x.constant(id)})
	}
	if inst.Op() != spirv.OpVariable || !x.isShader {
		return
	}
	class, content := spirv.StorageClass(inst.Arguments()[0]), x.ids[x.ids[inst.Type()].definition.Arguments()[1]]
	if class == spirv.StorageClassPushConstant {
		x.PushConstants = append(x.PushConstants, PushConstant{x.ids[id].name, (content.size + 3) &^ 3, x.userNames(id)})
	}
	if location, ok := x.decoration(id, spirv.DecorationLocation); ok {
		x.port(id, class, location[0], content)
	}
	set, hasSet := x.decoration(id, spirv.DecorationDescriptorSet)
	if binding, ok := x.decoration(id, spirv.DecorationBinding); ok && hasSet {
		b, t := Binding{Name: x.ids[id].name, Set: set[0], Binding: binding[0], Count: 1, UsedBy: x.userNames(id)}, content.definition
		switch t.Op() {
		case spirv.OpTypeArray:
			b.Count, t = x.constant(t.Arguments()[1]), x.ids[t.Arguments()[0]].definition
		case spirv.OpTypeRuntimeArray:
			b.Count, t = 0, x.ids[t.Arguments()[0]].definition
		}
		b.Kind = descriptorKind(class, t)
		x.Bindings = append(x.Bindings, b)
	}
}

func (x *reflector) port(id spirv.ID, class spirv.StorageClass, location uint32, t idFacts) {
	p := Port{Name: x.ids[id].name, Location: location, Components: 1}
	if args := t.definition.Arguments(); t.definition.Op() == spirv.OpTypeVector {
		t, p.Components = x.ids[args[0]], args[1]
	}
	p.Kind, p.Size = scalarKind(t.definition), t.size
	for _, entry := range x.ids[id].users {
		if e := &x.EntryPoints[entry]; class == spirv.StorageClassInput {
			e.Inputs = append(e.Inputs, p)
		} else {
			e.Outputs = append(e.Outputs, p)
		}
	}
}

// sort orders the lists by their numbers. Variables that share a descriptor
// become one binding, since a descriptor set layout may name it only once.
func (x *reflector) sort() {
	for _, e := range x.EntryPoints {
		for _, ports := range [...][]Port{e.Inputs, e.Outputs} {
			slices.SortStableFunc(ports, func(a, b Port) int { return cmp.Compare(a.Location, b.Location) })
		}
	}
	slices.SortStableFunc(x.SpecConstants, func(a, b SpecConstant) int { return cmp.Compare(a.ID, b.ID) })
	order := func(a, b Binding) int {
		return cmp.Or(cmp.Compare(a.Set, b.Set), cmp.Compare(a.Binding, b.Binding), cmp.Compare(a.Kind, b.Kind))
	}
	slices.SortStableFunc(x.Bindings, order)
	merged := x.Bindings[:0]
	for _, b := range x.Bindings {
		if len(merged) == 0 || order(merged[len(merged)-1], b) != 0 {
			merged = append(merged, b)
		}
		into := &merged[len(merged)-1]
		into.Name, into.Count = cmp.Or(into.Name, b.Name), max(into.Count-1, b.Count-1)+1 // unbounded wraps round to the greatest
		for _, user := range b.UsedBy {
			if !slices.Contains(into.UsedBy, user) {
				into.UsedBy = append(into.UsedBy, user)
			}
		}
	}
	x.Bindings = merged
}

func scalarKind(t spirv.Instruction) ScalarKind {
	switch t.Op() {
	case spirv.OpTypeBool:
		return Bool
	case spirv.OpTypeInt:
		return Int
	case spirv.OpTypeFloat:
		return Float
	}
	return ""
}

func descriptorKind(class spirv.StorageClass, t spirv.Instruction) DescriptorKind {
	switch {
	case class == spirv.StorageClassStorageBuffer:
		return StorageBuffer
	case class == spirv.StorageClassUniform:
		return UniformBuffer
	case t.Op() == spirv.OpTypeSampler:
		return Sampler
	case t.Op() == spirv.OpTypeSampledImage:
		return CombinedImageSampler
	case t.Op() != spirv.OpTypeImage:
		return OtherDescriptor
	}
	switch dim, isStorage := spirv.Dim(t.Arguments()[1]), t.Arguments()[5] == 2; {
	case dim == spirv.DimSubpassData:
		return InputAttachment
	case dim == spirv.DimBuffer && isStorage:
		return StorageTexelBuffer
	case dim == spirv.DimBuffer:
		return UniformTexelBuffer
	case isStorage:
		return StorageImage
	}
	return SampledImage
}
