package upgrade

import (
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/internal/parallel"
	"github.com/llc-spirv/llcspirv/ir"
)

// A change says what becomes of the calls of an old intrinsic.
type change struct {
	old    ir.Type      // the signature that the calls have
	callee *ir.Function // the declaration that they get; nil if they become debug records
	shape  *shape       // nil if the operands stay
}

// A shape describes an intrinsic that has since lost an operand.
type shape struct {
	intrinsic string
	params    int   // how many it had
	lost      int   // the index of the operand
	aligns    []int // if that was an alignment: the pointers that have it as an attribute now
}

var shapes = []shape{
	{"lifetime.start", 2, 0, nil},
	{"lifetime.end", 2, 0, nil},
	{"memcpy", 5, 3, []int{0, 1}},
	{"memmove", 5, 3, []int{0, 1}},
	{"memset", 5, 3, []int{0}},
	{"masked.load", 4, 1, []int{0}},
	{"masked.gather", 4, 1, []int{0}},
	{"masked.store", 4, 2, []int{1}},
	{"masked.scatter", 4, 2, []int{1}},
}

// intrinsics gives old intrinsics their present names and signatures, and turns calls of llvm.dbg.* into records.
func intrinsics(m *ir.Module) {
	var changes map[ir.Value]change // by the address of the old declaration
	for _, f := range m.Functions {
		if f.Intrinsic == "" || !f.IsDeclaration() {
			continue
		}
		if c, changed := upgradeDeclaration(f); changed {
			if changes == nil {
				changes = make(map[ir.Value]change)
			}
			changes[f.Value] = c
		}
	}
	if changes == nil {
		return
	}
	mergeDeclarations(m, changes)
	_ = parallel.Functions(m, func() func(*ir.Function) error { // no job fails
		return func(f *ir.Function) error {
			if f.MayHave(ir.OpCall) {
				upgradeCalls(f, changes)
			}
			return nil
		}
	})
}

func upgradeDeclaration(f *ir.Function) (c change, changed bool) {
	c.old = f.Content
	if strings.HasPrefix(f.Intrinsic, "dbg.") {
		return c, true
	}
	c.callee = f
	suffixes := strings.TrimPrefix(f.Name[len("llvm."):], f.Intrinsic)
	if name, opaque := presentName(f.Intrinsic), opaqueSuffixes(suffixes); name != f.Intrinsic || opaque != suffixes {
		f.Name, f.Intrinsic, changed = "llvm."+name+opaque, name, true
	}
	signature := f.Signature()
	for i := range shapes {
		if s := &shapes[i]; s.params == len(signature.Fields) && s.intrinsic == f.Intrinsic && f.Module.Kind(signature.Fields[s.lost]) == ir.IntKind {
			f.Content = f.Module.FuncType(signature.Elem, without(signature.Fields, s.lost)...)
			f.Attrs, c.shape = s.attrs(f.Module, f.Attrs, 0), s
			return c, true
		}
	}
	return c, changed
}

func presentName(intrinsic string) string {
	if intrinsic == "flt.rounds" {
		return "get.rounding"
	}
	name, _ := strings.CutPrefix(intrinsic, "experimental.")
	switch name {
	case "stepvector", "vector.reverse", "vector.splice", "vector.insert", "vector.extract", "vector.interleave2", "vector.deinterleave2":
		return name
	}
	return intrinsic
}

// opaqueSuffixes takes the pointees out of suffixes such as ".p0i8.v4p1f32.p0s_struct.Pairs.i64".
func opaqueSuffixes(suffixes string) string {
	const digits = "0123456789"
	kept := make([]byte, 0, 64)
	inName := false // of a struct, which has dots and ends with an "s"
	for word := range strings.SplitSeq(strings.TrimPrefix(suffixes, "."), ".") {
		if inName {
			inName = !strings.HasSuffix(word, "s")
			continue
		}
		if strings.HasPrefix(word, "t") || strings.HasPrefix(word, "s") {
			return suffixes // the name of a type follows, which may hold anything
		}
		scalar := word
		if lanes, isVector := strings.CutPrefix(word, "v"); isVector {
			scalar = strings.TrimLeft(lanes, digits)
		}
		if space, isPointer := strings.CutPrefix(scalar, "p"); isPointer && strings.IndexAny(space, digits) == 0 {
			pointee := strings.TrimLeft(space, digits)
			_, name, isStruct := strings.Cut(pointee, "s_")
			word, inName = strings.TrimSuffix(word, pointee), isStruct && (name == "class" || !strings.HasSuffix(name, "s"))
		}
		kept = append(append(kept, '.'), word...)
	}
	if len(kept) >= len(suffixes) {
		return suffixes
	}
	return string(kept)
}

// mergeDeclarations removes the declarations of llvm.dbg.*, and those that have come to equal an earlier one.
func mergeDeclarations(m *ir.Module, changes map[ir.Value]change) {
	first := make(map[string]*ir.Function)
	m.Functions = slices.DeleteFunc(m.Functions, func(f *ir.Function) bool {
		c, changed := changes[f.Value]
		switch {
		case f.Intrinsic == "" || !f.IsDeclaration():
			return false
		case changed && c.callee == nil:
			return true
		case first[f.Name] == nil || first[f.Name].Content != f.Content:
			first[f.Name] = f
			return false
		case !changed:
			c.old = f.Content
		}
		c.callee = first[f.Name]
		changes[f.Value] = c
		return true
	})
}

func upgradeCalls(f *ir.Function, changes map[ir.Value]change) {
	f.DeleteFunc(func(v ir.Value) bool {
		callee := f.Callee(v)
		if callee == nil || callee.Intrinsic == "" {
			return false
		}
		c, changed := changes[callee.Value]
		switch {
		case !changed || f.Inst(v).Elem != c.old || len(f.CallArgs(v)) != len(f.Module.Info(c.old).Fields):
			return false // if it is malformed, the verifier says so
		case c.callee == nil:
			return f.TypeOf(v) == ir.Void && !toRecord(f, v, callee.Intrinsic)
		}
		f.Args(v)[0], f.Inst(v).Elem = c.callee.Value, c.callee.Content
		return c.shape != nil && !c.shape.reshape(f, v)
	})
}

// toRecord turns a call of llvm.dbg.* into a debug record, and reports whether there is one for it.
func toRecord(f *ir.Function, call ir.Value, intrinsic string) bool {
	op, args := ir.OpDbgValue, f.CallArgs(call)
	switch {
	case intrinsic == "dbg.declare":
		op = ir.OpDbgDeclare
	case intrinsic != "dbg.value" && intrinsic != "dbg.assign":
		return false
	}
	if intrinsic == "dbg.value" && len(args) == 4 && f.Module.IsZero(args[1]) { // an offset, until LLVM 6
		args = without(args, 1)
	}
	if len(args) < 3 || args[0].IsMD() || !args[1].IsMD() || !args[2].IsMD() || f.Module.Node(args[1].MD()).Kind == ir.MDNull {
		return false
	}
	f.SetArgs(call, args[:3]...)
	f.SetOp(call, op)
	inst := f.Inst(call)
	inst.Elem, inst.Attrs = 0, 0
	inst.SetCallConv(0)
	return true
}

// reshape takes the lost operand out of a call, and reports whether the call is to stay.
func (s *shape) reshape(f *ir.Function, call ir.Value) bool {
	args, inst := f.Args(call), f.Inst(call)
	if s.aligns == nil {
		// Lifetime markers could once be put on any pointer, but meant something only on an alloca.
		args[2], inst.Attrs = underlying(f, args[2]), 0
		if f.TypeOf(call) == ir.Void && (f.Op(args[2]) != ir.OpAlloca || f.TypeOf(args[2]) != f.Module.Info(inst.Elem).Fields[0]) {
			return false
		}
	} else {
		bytes, _ := f.Module.Uint(args[1+s.lost])
		inst.Attrs = s.attrs(f.Module, inst.Attrs, ir.AlignOf(max(bytes, 1)))
	}
	f.SetArgs(call, slices.Delete(args, 1+s.lost, 2+s.lost)...)
	return true
}

// attrs returns attributes without those of the lost operand, and with the alignment that it gave, if any.
func (s *shape) attrs(m *ir.Module, id ir.AttrsID, align ir.Align) ir.AttrsID {
	attrs := *m.Attrs(id)
	params := make([]ir.AttrSet, s.params)
	copy(params, attrs.Params)
	for _, i := range s.aligns {
		params[i].Align = max(params[i].Align, align)
	}
	attrs.Params = without(params, s.lost)
	return m.AddAttrs(&attrs)
}

func without[T any](list []T, i int) []T { return slices.Concat(list[:i], list[i+1:]) }

// underlying looks through the casts and zero offsets that typed pointers needed.
func underlying(f *ir.Function, pointer ir.Value) ir.Value {
	isOffset := func(index ir.Value) bool { return !f.Module.IsZero(index) }
	for range ir.MaxDepth { // unverified instructions may form a cycle
		op := f.Op(pointer)
		if op != ir.OpBitCast && (op != ir.OpGetElementPtr || slices.ContainsFunc(f.Args(pointer)[1:], isOffset)) {
			break
		}
		pointer = f.Arg(pointer, 0)
	}
	return pointer
}
