// Package inputs turns the built-in variables of SPIR-V-friendly IR into calls.
//
// Front ends declare @__spirv_BuiltInGlobalInvocationId and the like in global
// memory, cast its address and load parts of it. SPIR-V keeps built-ins in a
// storage class of their own that allows none of that, so [Lower] makes each load
// a call of the function of the same name, and takes the parts from its result.
// A function that does more with the address, such as choose between two, gets a private copy.
package inputs

import (
	"strings"

	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

const prefix = "__spirv_BuiltIn"

// Lower replaces the loads from built-in variables. A write to one, or an address that leaves its function, is an error.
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
	holders := m.ConstantsHolding(func(v ir.Value) bool { return readers[v] != nil })
	for _, f := range m.Functions {
		if f.IsDeclaration() {
			continue
		}
		l := lowering{Builder: ir.NewBuilder(f), readers: readers}
		if l.onlyLoadsElements() {
			l.Rewrite(l.instruction)
		} else if err := l.readCopies(holders); err != nil {
			return err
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
}

// onlyLoadsElements reports whether each use of a built-in variable is a load that [lowering.instruction] can replace.
func (l *lowering) onlyLoadsElements() bool {
	defer func() { clear(l.places) }()
	for v := range l.Func.All() {
		inst, args := l.Func.Inst(v), l.Func.Args(v)
		if l.note(v, markVariable) {
			continue
		}
		for _, arg := range args {
			p, ok := l.placeOf(arg, markVariable)
			if ok && !inst.Op.IsDebug() && (inst.Op != ir.OpLoad || !l.isElements(p, inst.Type) && !l.fitsOneElement(p, inst.Type)) {
				return false
			}
		}
	}
	return true
}

// note records the place that the instruction v computes, if it does.
func (l *lowering) note(v ir.Value, add indexAdder) bool {
	inst := *l.Func.Inst(v)
	if l.Kind(inst.Type) != ir.PointerKind {
		return false
	}
	p, ok := l.derived(inst.Op, inst.Elem, l.Func.Args(v), add)
	if ok {
		if l.places == nil {
			l.places = make(map[ir.Value]place)
		}
		l.places[v] = p
	}
	return ok
}

func (l *lowering) instruction(v ir.Value) (deleted bool) {
	if l.note(v, l.addIndex) {
		return true
	}
	op, t := l.Func.Op(v), l.TypeOf(v)
	if op != ir.OpLoad && !op.IsDebug() {
		return false
	}
	p, ok := l.placeOf(l.Func.Arg(v, 0), l.addIndex)
	switch {
	case !ok || op.IsDebug():
		return ok
	case l.isElements(p, t):
		return l.Become(l.read(p, t))
	}
	elem := l.Scalar(p.reader.Signature().Elem)
	shift := l.Int(elem, p.offset%int64(l.SizeOf(elem))*8)
	return l.Become(l.ZExtOrTrunc(l.LShr(l.read(p, elem), shift), t))
}

func (l *lowering) isElements(p place, t ir.Type) bool {
	return l.Scalar(t) == l.Scalar(p.reader.Signature().Elem) && p.offset%int64(l.SizeOf(l.Scalar(t))) == 0
}

func (l *lowering) fitsOneElement(p place, t ir.Type) bool {
	size := l.SizeOf(l.Scalar(p.reader.Signature().Elem))
	return l.Kind(t) == ir.IntKind && p.variable == 0 && p.offset >= 0 && uint64(p.offset)%size+l.Info(t).StoreSize <= size
}

func (l *lowering) placeOf(v ir.Value, add indexAdder) (p place, ok bool) {
	if v.IsLocal() {
		p, ok = l.places[v]
		return p, ok
	}
	switch l.ConstKind(v) {
	case ir.ConstGlobal:
		return place{reader: l.readers[v]}, l.readers[v] != nil
	case ir.ConstExpr:
		e := l.Expr(v)
		return l.derived(e.Op, e.Elem, e.Args, add)
	}
	return place{}, false
}

// derived follows a cast or a getelementptr of a place.
func (l *lowering) derived(op ir.Opcode, elem ir.Type, args []ir.Value, add indexAdder) (p place, ok bool) {
	if op != ir.OpAddrSpaceCast && op != ir.OpBitCast && op != ir.OpGetElementPtr {
		return place{}, false
	}
	if p, ok = l.placeOf(args[0], add); ok && op == ir.OpGetElementPtr {
		constant := l.GEPOffset(elem, args[1:], func(index ir.Value, stride uint64) { p = add(p, index, stride) })
		p.offset += constant
	}
	return p, ok
}

// An indexAdder moves a place by an index that is no constant.
type indexAdder func(p place, index ir.Value, stride uint64) place

// markVariable only notes that there is such an index, and builds nothing.
func markVariable(p place, index ir.Value, _ uint64) place {
	p.variable = index
	return p
}

func (l *lowering) addIndex(p place, index ir.Value, stride uint64) place {
	bytes := l.Mul(l.SExtOrTrunc(index, ir.I64), l.Int(ir.I64, int64(stride)))
	if p.variable != 0 {
		bytes = l.Add(p.variable, bytes)
	}
	p.variable = bytes
	return p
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
