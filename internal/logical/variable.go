package logical

import (
	"fmt"
	"math"
	"slices"

	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// A root is an object that a pointer or handle can refer to: a variable, or one member of a constant buffer.
type root struct {
	*variable      // nil for the root of null
	id        int  // its number at run time
	window    span // the member; empty for the whole variable
}

// A variable is what becomes one OpVariable.
type variable struct {
	name     string
	space    ir.AddrSpace
	declared ir.Type    // what the IR says it holds
	size     int64      // of declared
	global   *ir.Global // unless it is an alloca or a resource
	alloca   ir.Value
	resource *descriptor

	shape     *shape
	readOnly  bool
	aliased   bool        // another variable has the same binding
	punned    bool        // some access does not follow the shape, so it becomes an array of words
	overrun   bool        // a storage buffer, of which some access may lie past the end of declared
	grain     int64       // the greatest alignment, up to 8, of the start and end of every store
	atomics   []ir.Type   // what its atomic instructions work on
	views     []*variable // by those types; see [legalizer.pun]
	used      bool
	content   ir.Type  // as getelementptr sees it
	pointer   ir.Value // the new global or alloca
	firstUser site
}

// String returns what errors call the variable.
func (v *variable) String() string {
	switch r := v.resource; {
	case v.name != "" || r == nil:
		return v.name
	case r.implicit:
		return "an unnamed resource"
	default:
		return fmt.Sprintf("the resource at set %d, binding %d", r.set, r.binding)
	}
}

// isShared reports whether other invocations may write to the variable.
func (v *variable) isShared() bool {
	return !v.readOnly && (v.space == target.Local || v.space == target.StorageBuffer)
}

// hasAtomics reports whether atomic instructions on the variable must stay atomic.
func (v *variable) hasAtomics() bool { return v.isShared() || v.isOpaque() && !v.readOnly }

func (v *variable) isBlock() bool {
	return v.space == target.StorageBuffer || v.space == target.Uniform || v.space == target.PushConstant
}

// isOpaque reports whether the variable is an image or a sampler. The shape of an image is that of one texel.
func (v *variable) isOpaque() bool { return v.space == target.Constant }

// isPrivate reports whether only the invocation itself sees the variable.
func (v *variable) isPrivate() bool { return v.space == target.Function || v.space == target.Private }

// isFixed reports whether the type of the variable is agreed with the world outside.
func (v *variable) isFixed() bool {
	return v.space == target.Input || v.space == target.Output || v.isOpaque()
}

func (l *legalizer) newRoot(v *variable, window span) []*root {
	l.roots = append(l.roots, &root{variable: v, id: len(l.roots), window: window})
	return slices.Clip(l.roots[len(l.roots)-1:])
}

func (l *legalizer) newVariable(v *variable) []*root {
	v.grain, v.firstUser = 8, l.site
	if v.size = l.strideOf(v.declared); v.size > math.MaxUint32 {
		l.fail("%s takes %d bytes, and a shader can address no more than 4 GiB", v, v.size)
	}
	switch {
	case v.isBlock():
		l.shapeBlock(v)
	case !v.isOpaque():
		v.shape = l.shapeOf(v.declared, plain)
	}
	if v.shape != nil && (v.shape.odd || v.isFixed() && HoldsAddress(l.m, v.declared)) {
		if v.punned = true; v.isFixed() {
			l.fail("%s has the type %s, which a shader's interface cannot hold; use numbers of 16, 32 or 64 bits, and i32 for a bool", v, l.m.TypeString(v.declared))
		}
	}
	l.variables = append(l.variables, v)
	return l.newRoot(v, span{})
}

// shapeBlock gives a buffer the shape that is closest to its type among those with a standard layout.
func (l *legalizer) shapeBlock(v *variable) {
	if _, _, stride := l.runtimeArray(v.declared); stride != 0 && v.space != target.StorageBuffer {
		l.fail("only a storage buffer can hold a runtime array; give the array a length")
	}
	floor := int64(1)
	if v.space == target.Uniform {
		floor = 16
	}
	for style := explicit; style < numStyles; style++ {
		if v.shape = l.blockShape(v.declared, style); v.shape == nil {
			return
		}
		if standardAlignment(v.shape, floor) != 0 {
			v.punned = v.shape.widths&1 != 0 && !l.hasByteStorage()
			return
		}
	}
	v.punned = true
}

func (l *legalizer) hasByteStorage() bool {
	return l.target.MaxVersion >= spirv.Version1_5 || l.target.Allows(spirv.SPV_KHR_8bit_storage)
}

// blockShape returns the shape of a buffer that holds t. It is a struct, and may end in a runtime array.
func (l *legalizer) blockShape(t ir.Type, style style) *shape {
	s := l.shapeOf(t, style)
	var members []member
	switch {
	case s == nil:
	case s.members != nil:
		members = s.members
	default:
		members = []member{{s, 0}}
	}
	if elem, start, stride := l.runtimeArray(t); stride != 0 {
		if tail := l.arrayShape(l.shapeOf(elem, style), 0, stride); tail != nil {
			members = append(slices.Clip(members), member{tail, start})
		}
	}
	if members == nil {
		return nil
	}
	return l.membersShape(members)
}

// runtimeArray describes the array of length 0 that t is or ends in. The stride is 0 if there is none.
func (l *legalizer) runtimeArray(t ir.Type) (elem ir.Type, start, stride int64) {
	for fields, offsets := fieldsOf(l.m, t); len(fields) > 0 && len(offsets) > 0; fields, offsets = fieldsOf(l.m, t) {
		t, start = fields[len(fields)-1], start+int64(offsets[len(offsets)-1])
	}
	info := l.m.Info(t)
	switch {
	case info.Kind != ir.ArrayKind || info.Len != 0:
		return 0, 0, 0
	case l.m.Kind(info.Elem) == ir.VectorKind: // the front end leaves no room after a vector of three
		return info.Elem, start, int64(l.m.Info(info.Elem).StoreSize)
	}
	return info.Elem, start, l.strideOf(info.Elem)
}

// globalRoot returns the root of a global variable, and the offset of the global within it.
func (l *legalizer) globalRoot(g *ir.Global) ([]*root, int64) {
	if l.globals[g.Index] == nil {
		l.globals[g.Index] = l.newGlobalRoot(g)
	}
	return l.globals[g.Index], l.globals[g.Index][0].window.start
}

func (l *legalizer) newGlobalRoot(g *ir.Global) []*root {
	if g.Kind != ir.GlobalVariable {
		l.fail("the address of @%s is taken, and Vulkan has no function pointers; call it by name", g.Name)
	}
	v := &variable{name: "@" + g.Name, space: l.m.Space(g), declared: g.Content, global: g}
	switch v.space {
	case target.Input:
		v.readOnly = true
	case target.PushConstant:
		if v.readOnly = true; l.strideOf(g.Content) > maxPushed {
			l.fail("@%s is larger than the push constants of any device; put the data in a buffer", g.Name)
		}
	case target.Output:
	case target.Local:
		if _, _, stride := l.runtimeArray(g.Content); g.Init == 0 && (stride != 0 || l.strideOf(g.Content) == 0) {
			l.fail("@%s leaves its size to the host, and Vulkan's shared memory has a fixed one; give the array a length", g.Name)
		}
		if g.Init != 0 && !l.m.IsUndefined(g.Init) && !l.m.IsZero(g.Init) {
			l.fail("@%s has an initializer, and Vulkan can only fill shared memory with zeros; store the values in the shader", g.Name)
		}
	case target.Uniform, target.StorageBuffer:
		v.readOnly = v.space == target.Uniform || g.Constant
		if _, ok := l.statedSlot(g); !ok {
			l.fail("@%s belongs to no buffer; list it in !hlsl.cbs, or give it a DescriptorSet and a Binding in !spirv.Decorations", g.Name)
		}
	default:
		switch {
		case g.Init == 0:
			l.fail("@%s has no definition, and shaders are not linked; give it an initializer", g.Name)
		case v.space != target.Private && v.space != target.Function && !g.Constant:
			l.fail("@%s is a variable in address space %d, which Vulkan lacks; use a buffer, or address space 10 for a copy in each invocation", g.Name, v.space)
		}
		v.space = target.Private
	}
	return l.newVariable(v)
}

func (l *legalizer) allocaRoot(v ir.Value) []*root {
	f := l.f
	if roots := l.allocas[v]; roots != nil {
		return roots
	}
	t := f.Inst(v).Elem
	switch count, ok := l.m.Uint(f.Arg(v, 0)); {
	case !ok:
		l.fail("alloca needs a constant count on Vulkan; allocate the greatest size that can occur")
	case count != 1:
		t = l.m.ArrayType(count, t)
	}
	l.allocas[v] = l.newVariable(&variable{name: "the alloca", space: target.Function, declared: t, alloca: v})
	l.locals = append(l.locals, l.allocas[v][0].variable)
	return l.allocas[v]
}
