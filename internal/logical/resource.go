package logical

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// A descriptor identifies a resource, or an array of them.
type descriptor struct {
	handle       ir.Type
	set, binding uint32 // until it is assigned, an implicit binding is the front end's order of declaration
	implicit     bool
	count        uint64 // 0 for an unbounded array
}

func (v *variable) isArrayed() bool { return v != nil && v.resource != nil && v.resource.count != 1 }

// isHandle reports whether a value of the type stands for a resource.
func isHandle(info *ir.TypeInfo) bool {
	if info.Kind != ir.TargetKind {
		return false
	}
	switch info.Name {
	case "spirv.VulkanBuffer", "spirv.Image", "spirv.SignedImage", "spirv.Sampler", "spirv.SampledImage":
		return true
	}
	return false
}

// boundRoot returns the root that the call v of handlefrombinding or handlefromimplicitbinding names.
func (l *legalizer) boundRoot(v ir.Value, implicit bool) []*root {
	args := l.callArgs(v, 5)
	d := descriptor{handle: l.f.TypeOf(v), set: l.number(args[0]), binding: l.number(args[1]), implicit: implicit}
	if implicit {
		d.set, d.binding = d.binding, d.set
	}
	if l.f.TypeOf(args[3]) != ir.I32 {
		l.fail("the index into an array of resources must be an i32")
	}
	if count := l.number(args[2]); count != math.MaxUint32 {
		d.count = uint64(count)
	}
	return l.resourceRoot(d, func() string { return l.stringAt(args[4]) })
}

// counterRoot returns the root of the counter that the call v names for a buffer.
func (l *legalizer) counterRoot(v ir.Value, buffer *root, implicit bool) []*root {
	args := l.callArgs(v, 3)
	d := descriptor{handle: l.f.TypeOf(v), set: l.number(args[1]), binding: l.number(args[2]), implicit: implicit, count: buffer.resource.count}
	if implicit {
		d.set, d.binding = d.binding, d.set
	}
	return l.resourceRoot(d, func() string { return buffer.name + ".counter" })
}

func (l *legalizer) number(v ir.Value) uint32 {
	n, ok := l.m.Uint(v)
	if !ok {
		l.fail("the set, binding and array size of a resource must be integer constants")
	}
	return uint32(n)
}

// stringAt returns the text of the constant string that v points to, if it does.
func (l *legalizer) stringAt(v ir.Value) string {
	g := l.m.Global(v)
	if g == nil || g.Kind != ir.GlobalVariable {
		return ""
	}
	var text strings.Builder
	for _, c := range l.m.Operands(g.Init) {
		char, _ := l.m.Uint(c)
		if char == 0 {
			break
		}
		text.WriteByte(byte(char))
	}
	return text.String()
}

func (l *legalizer) resourceRoot(d descriptor, name func() string) []*root {
	if roots := l.resources[d]; roots != nil {
		return roots
	}
	v := &variable{name: name(), space: target.Constant, declared: ir.I8, readOnly: true, resource: new(d)}
	switch info := l.m.Info(d.handle); {
	case info.Kind != ir.TargetKind:
		l.fail("%s is no type of resource", l.m.TypeString(d.handle))
	case info.Name == "spirv.VulkanBuffer":
		if len(info.Fields) != 1 || len(info.Ints) != 2 {
			l.fail("spirv.VulkanBuffer takes a type, a storage class, and whether it is writable")
		}
		switch v.declared = info.Fields[0]; spirv.StorageClass(info.Ints[0]) {
		case spirv.StorageClassStorageBuffer:
			v.space, v.readOnly = target.StorageBuffer, info.Ints[1] == 0
		case spirv.StorageClassUniform:
			v.space = target.Uniform
		default:
			l.fail("the storage class of a spirv.VulkanBuffer must be StorageBuffer (12) or Uniform (2)")
		}
	case isImage(info):
		v.readOnly = info.Ints[imageSampled] == 1
	}
	l.hasArrays = l.hasArrays || v.isArrayed()
	l.resources[d] = l.newVariable(v)
	return l.resources[d]
}

// A slot is where the host binds a resource.
type slot struct{ set, binding uint32 }

// statedSlot returns the slot that the decorations of g give it.
func (l *legalizer) statedSlot(g *ir.Global) (s slot, ok bool) {
	set, hasSet := l.m.ElemUint(l.decoration(g, spirv.DecorationDescriptorSet), 1)
	binding, hasBinding := l.m.ElemUint(l.decoration(g, spirv.DecorationBinding), 1)
	return slot{uint32(set), uint32(binding)}, hasSet && hasBinding
}

// assignBindings gives the implicit resources in use the lowest free bindings of their sets, in the order of their declarations.
func (l *legalizer) assignBindings() {
	var implicit []*descriptor
	taken := make(map[slot]*variable)
	take := func(s slot, v *variable) {
		if other := taken[s]; other == nil || !other.used {
			taken[s] = v
		} else if v.used {
			v.aliased, other.aliased = true, true
		}
	}
	for _, g := range l.m.Variables {
		if s, ok := l.statedSlot(g); ok && l.globals[g.Index] != nil {
			take(s, l.globals[g.Index][0].variable)
		} else if ok {
			take(s, new(variable))
		}
	}
	for _, v := range l.variables {
		switch r := v.resource; {
		case r == nil:
		case !r.implicit:
			take(slot{r.set, r.binding}, v)
		case v.used:
			implicit = append(implicit, r)
		}
	}
	slices.SortStableFunc(implicit, func(a, b *descriptor) int {
		return cmp.Or(cmp.Compare(a.set, b.set), cmp.Compare(a.binding, b.binding))
	})
	var last, free slot
	for i, r := range implicit {
		order := slot{r.set, r.binding}
		switch {
		case i == 0 || order.set != last.set:
			free = slot{set: r.set}
		case order != last:
			free.binding++
		}
		for taken[free] != nil {
			free.binding++
		}
		last, r.binding = order, free.binding
	}
}

// A constantBuffer is one node of !hlsl.cbs: the global that holds the handle, then a global or null for each field.
type constantBuffer = ir.MD

// findConstantBuffers notes which globals hold the handle of a constant buffer.
func (l *legalizer) findConstantBuffers() {
	for _, md := range l.m.Named("hlsl.cbs") {
		if g := l.m.Global(l.m.Elem(md, 0).Value); g != nil {
			l.constantBuffers[g.Value] = md
		}
	}
	l.m.NamedMD = slices.DeleteFunc(l.m.NamedMD, func(named ir.NamedMD) bool { return named.Name == "hlsl.cbs" })
}

// bindConstantBuffers makes the fields of each constant buffer whose handle the function stores parts of that buffer.
func (l *legalizer) bindConstantBuffers() {
	f := l.f
	for v := range f.All() {
		if f.Op(v) != ir.OpStore || l.constantBuffers[f.Arg(v, 1)] == 0 || l.m.IsUndefined(f.Arg(v, 0)) {
			continue
		}
		l.site.at = f.Arg(v, 0)
		name := l.intrinsic(l.site.at)
		if name != bindExplicitly && name != bindImplicitly {
			l.site.at = v
			l.fail("the handle of a constant buffer must come straight from its binding")
		}
		l.bindFields(l.constantBuffers[f.Arg(v, 1)], l.boundRoot(l.site.at, name == bindImplicitly)[0])
	}
}

func (l *legalizer) bindFields(buffer constantBuffer, whole *root) {
	if whole.isArrayed() {
		l.fail("!hlsl.cbs names an array of buffers; reach its fields through llvm.spv.resource.getbasepointer")
	}
	fields, offsets := fieldsOf(l.m, whole.declared)
	next := 1
	for i, offset := range offsets {
		if isPadding(l.m.Info(fields[i])) {
			continue
		}
		if g := l.m.Global(l.m.Elem(buffer, next).Value); g != nil && l.globals[g.Index] == nil {
			window := span{start: int64(offset)}
			if s := l.shapeOf(fields[i], explicit); s != nil {
				window.size = s.size
			}
			l.globals[g.Index] = l.newRoot(whole.variable, window)
		}
		next++
	}
}
