// Package logical turns LLVM's pointers into the logical ones of Vulkan, which have no
// address: they cannot be cast, compared, stored or chosen among.
//
// [Flatten] first brings every pointer into the function that makes it. [Legalize] then
// finds, for each pointer and resource handle, the roots that it may refer to and the
// form offset + index × stride of its address, and replaces it by integers. At each
// access it builds a new chain of indices from the variable down to the scalar or vector
// that lies there. A variable whose type cannot express one of its accesses becomes an
// array of words.
//
// Afterwards a pointer is a global, an alloca, or one getelementptr on those whose first
// index is 0, and it is used only by an access of exactly the type that it leads to. The
// content of a buffer spells out its layout (see [BlockType]). An image or sampler is
// loaded from its variable just before each use.
package logical

import (
	"strings"

	"github.com/llc-spirv/llcspirv/internal/expand"
	"github.com/llc-spirv/llcspirv/internal/legalize"
	"github.com/llc-spirv/llcspirv/internal/opt"
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

// The intrinsics that [Legalize] leaves for isel, beside those of the front end.
const (
	ArrayLength  = "spv.array.length"  // i32 (ptr block, i32 member)
	TexelPointer = "spv.texel.pointer" // ptr (ptr image, coordinate), for an atomic instruction
	ReadTexel    = "spv.resource.load.typedbuffer"
	WriteTexel   = "spv.resource.store.typedbuffer"
	NonUniform   = "spv.resource.nonuniformindex" // wraps an index into an array of resources
)

type legalizer struct {
	m      *ir.Module
	target *target.Target

	roots           []*root // by id; the first is that of null
	variables       []*variable
	globals         [][]*root // by the global's index
	resources       map[descriptor][]*root
	constantBuffers map[ir.Value]constantBuffer // by the global that holds the handle
	shapes          map[shapeKey]*shape
	encodings       map[ir.Type]ir.Type
	synchronizes    bool // invocations may pass data to each other through buffers and images
	hasArrays       bool // of resources
	hasTexels       bool // some pointer leads into an image
	nonUniform      bool // the front end has marked some index as non-uniform

	*facts // of the current function
	site   site
	b      *ir.Builder // nil until the rewrite

	linking     bool // the analysis is in its first sweep
	stepsLeft   int
	spare       []pointer
	path        []ir.Value
	merges      []merge
	lastProduct product
	lastResult  ir.Value
}

// A site is the instruction that an error would be about.
type site struct {
	in *ir.Function
	at ir.Value
}

// A bailout carries an error up to the entry point of the package.
type bailout struct{ err *ir.Error }

func (l *legalizer) fail(format string, args ...any) {
	panic(bailout{l.site.in.Errorf(l.site.at, format, args...)})
}

func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case bailout:
		*err = r.err
	default:
		panic(r)
	}
}

// Legalize rewrites all pointers, handles and variables of a module that has been through [Flatten].
func Legalize(m *ir.Module, t *target.Target) (err error) {
	defer catch(&err)
	if err := prepareTypes(m, t); err != nil {
		return err
	}
	l := &legalizer{
		m: m, target: t, roots: []*root{{}}, globals: make([][]*root, m.NumGlobals()),
		resources: map[descriptor][]*root{}, constantBuffers: map[ir.Value]constantBuffer{},
		shapes: map[shapeKey]*shape{}, encodings: map[ir.Type]ir.Type{}, stepsLeft: maxSteps,
	}
	var functions []*facts
	transfers := false
	for _, f := range m.Functions {
		if transfers = transfers || isTransfer(f.Intrinsic); !f.IsDeclaration() {
			l.stepsLeft += stepsPerInstruction * f.NumValues()
			functions = append(functions, &facts{f: f, stored: map[ir.Type]*pointer{}, allocas: map[ir.Value][]*root{}, storedTypes: map[ir.Value]ir.Type{}})
		}
	}
	each := func(step func()) {
		for _, facts := range functions {
			l.facts, l.site = facts, site{in: facts.f}
			step()
		}
	}
	if l.findConstantBuffers(); len(l.constantBuffers) > 0 {
		each(l.bindConstantBuffers)
	}
	bools := widenBools(m)
	each(func() {
		if expand.Constants(l.f, t); bools != nil {
			l.convertBools(bools)
		}
		l.splitBindings()
		if l.analyze(); transfers {
			l.expandCopies()
			l.analyze()
		}
		l.survey()
	})
	l.declareVariables()
	each(l.rewrite)
	each(func() { opt.Clean(l.f) })
	return nil
}

// prepareTypes keeps the input from using the types that this package makes, and splits any vectors of pointers.
func prepareTypes(m *ir.Module, t *target.Target) error {
	for _, scalar := range [...]ir.Type{ir.I16, ir.I32, ir.I64, ir.Half, ir.Float, ir.Double} {
		if info := m.Info(scalar); info.Size != info.StoreSize {
			return m.Errorf(0, "the data layout pads %s, and Vulkan does not; use the layout of a Vulkan target, or state none", m.TypeString(scalar))
		}
	}
	vectors := false
	for id := range ir.Type(m.NumTypes()) {
		info := m.Info(id)
		if info.Kind == ir.TargetKind && strings.HasPrefix(info.Name, "spirv.$") {
			return m.Errorf(0, "the target type %q is reserved for the compiler; use spirv.Layout to state offsets", info.Name)
		}
		vectors = vectors || info.Kind == ir.VectorKind && info.Traits&ir.HoldsPointer != 0
	}
	if vectors {
		return legalize.Types(m, t)
	}
	return nil
}

// intrinsic returns the name of the intrinsic that v calls, or "".
func (l *legalizer) intrinsic(v ir.Value) string {
	if callee := l.f.Callee(v); callee != nil {
		return callee.Intrinsic
	}
	return ""
}

// callArgs returns the arguments of the call v, which must be n.
func (l *legalizer) callArgs(v ir.Value, n int) []ir.Value {
	args := l.f.CallArgs(v)
	if len(args) != n {
		l.fail("llvm.%s takes %d arguments, not %d", l.intrinsic(v), n, len(args))
	}
	return args
}

// handleArg returns the first of the n arguments of the call v, which must be a handle.
func (l *legalizer) handleArg(v ir.Value, n int) ir.Value {
	handle := l.callArgs(v, n)[0]
	if !isHandle(l.m.Info(l.f.TypeOf(handle))) {
		l.fail("the first argument of llvm.%s must be a resource", l.intrinsic(v))
	}
	return handle
}
