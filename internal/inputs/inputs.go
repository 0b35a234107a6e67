// Package inputs turns the built-in variables of SPIR-V-friendly IR into calls.
//
// Front ends declare @__spirv_BuiltInGlobalInvocationId and the like in global
// memory, cast its address and load parts of it. SPIR-V keeps built-ins in a
// storage class of their own that allows none of that, so [Lower] makes each load
// a call of the function of the same name, and takes the parts from its result.
package inputs

import (
	"strings"

	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

const prefix = "__spirv_BuiltIn"

// Lower replaces the loads from built-in variables. Any other use of one is an error.
func Lower(m *ir.Module, t *target.Target) error {
	var readers map[ir.Value]*ir.Function
	for _, g := range m.Variables {
		if g.Init == 0 && strings.HasPrefix(g.Name, prefix) && m.Kind(m.Scalar(g.Content)) == ir.IntKind && !t.Vulkan {
			if readers == nil {
				readers = make(map[ir.Value]*ir.Function)
			}
			readers[g.Value] = m.NewFunction(g.Name, m.FuncType(g.Content))
			g.Name += ".variable"
		}
	}
	if readers == nil {
		return nil
	}
	for _, f := range m.Functions {
		if !f.IsDeclaration() {
			l := lowering{Builder: ir.NewBuilder(f), readers: readers}
			if l.Rewrite(l.instruction); l.err != nil {
				return l.err
			}
		}
	}
	return nil
}

// A place is an address within a built-in variable.
type place struct {
	reader   *ir.Function
	offset   int64
	variable ir.Value // a further offset in bytes, as an i64, or zero
}

type lowering struct {
	*ir.Builder
	readers map[ir.Value]*ir.Function
	places  map[ir.Value]place // of the instructions that computed one, which are deleted
	err     error
}

func (l *lowering) instruction(v ir.Value) (deleted bool) {
	inst, args := *l.Func.Inst(v), l.Func.Args(v)
	if p, ok := l.derived(inst.Op, inst.Elem, args); ok && l.Kind(inst.Type) == ir.PointerKind {
		if l.places == nil {
			l.places = make(map[ir.Value]place)
		}
		l.places[v] = p
		return true
	}
	for _, arg := range args {
		p, ok := l.placeOf(arg)
		switch {
		case !ok:
		case inst.Op.IsDebug():
			return true
		case inst.Op == ir.OpLoad && l.Scalar(inst.Type) == l.Scalar(p.reader.Signature().Elem):
			return l.Become(l.read(p, inst.Type))
		case inst.Op == ir.OpLoad && p.variable == 0 && l.Kind(inst.Type) == ir.IntKind && l.fitsOneElement(p, inst.Type):
			elem := l.Scalar(p.reader.Signature().Elem)
			shift := l.Int(elem, p.offset%int64(l.SizeOf(elem))*8)
			return l.Become(l.ZExtOrTrunc(l.LShr(l.read(p, elem), shift), inst.Type))
		case l.err == nil:
			l.err = l.Func.Errorf(v, "@%s is a built-in input, whose elements can only be loaded; load it and pass the value", p.reader.Name)
		}
	}
	return false
}

func (l *lowering) fitsOneElement(p place, t ir.Type) bool {
	size := l.SizeOf(l.Scalar(p.reader.Signature().Elem))
	return p.offset >= 0 && uint64(p.offset)%size+l.Info(t).StoreSize <= size
}

func (l *lowering) placeOf(v ir.Value) (p place, ok bool) {
	if v.IsLocal() {
		p, ok = l.places[v]
		return p, ok
	}
	switch l.ConstKind(v) {
	case ir.ConstGlobal:
		return place{reader: l.readers[v]}, l.readers[v] != nil
	case ir.ConstExpr:
		e := l.Expr(v)
		return l.derived(e.Op, e.Elem, e.Args)
	}
	return place{}, false
}

// derived follows a cast or a getelementptr of a place.
func (l *lowering) derived(op ir.Opcode, elem ir.Type, args []ir.Value) (p place, ok bool) {
	if op != ir.OpAddrSpaceCast && op != ir.OpBitCast && op != ir.OpGetElementPtr {
		return place{}, false
	}
	if p, ok = l.placeOf(args[0]); ok && op == ir.OpGetElementPtr {
		p.offset += l.GEPOffset(elem, args[1:], func(index ir.Value, stride uint64) {
			bytes := l.Mul(l.SExtOrTrunc(index, ir.I64), l.Int(ir.I64, int64(stride)))
			if p.variable != 0 {
				bytes = l.Add(p.variable, bytes)
			}
			p.variable = bytes
		})
	}
	return p, ok
}

// read returns the elements that a load of type t finds at p. Those past the end, as when three are loaded as four, are poison.
func (l *lowering) read(p place, t ir.Type) ir.Value {
	whole := l.Call(p.reader)
	if l.TypeOf(whole) == t && p.offset == 0 && p.variable == 0 {
		return whole
	}
	size := int64(l.SizeOf(l.Scalar(t)))
	element := func(lane int) ir.Value {
		if l.Lanes(l.TypeOf(whole)) == 0 {
			return whole
		}
		index := l.Int(ir.I64, p.offset/size+int64(lane))
		if p.variable != 0 {
			index = l.Add(index, l.SDiv(p.variable, l.Int(ir.I64, size)))
		}
		return l.ExtractElement(whole, index)
	}
	if l.Lanes(t) == 0 {
		return element(0)
	}
	vector := l.Poison(t)
	for lane := range l.Lanes(t) {
		vector = l.InsertElement(vector, element(lane), l.Int(ir.I32, int64(lane)))
	}
	return vector
}
