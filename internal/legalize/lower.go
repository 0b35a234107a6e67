package legalize

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// A lowerer rewrites functions, one after another.
type lowerer struct {
	*survey
	*ir.Builder

	forms    map[ir.Type][]part
	storages map[storageKey]*storage
	images   map[imageKey]ir.Value

	global     *ir.Global // whose declaration is being lowered, if any
	inConstant bool       // a constant expression is being lowered, so what can be a constant should be

	// For the current function.
	budget       int                // the number of values that it may reach
	values       []value            // by original local value, once that has been lowered
	phiConstants map[ir.Value]value // the illegal constants that its phis take
	phis         []ir.Value         // original phis whose parts have no incoming values yet
}

func newLowerer(s *survey) *lowerer { return &lowerer{survey: s} }

// begin makes l build in f, which may grow by budget instructions.
func (l *lowerer) begin(f *ir.Function, budget int) {
	if l.forms == nil {
		l.forms, l.phiConstants = make(map[ir.Type][]part), make(map[ir.Value]value)
		l.storages, l.images = make(map[storageKey]*storage), make(map[imageKey]ir.Value)
	}
	l.Builder, l.budget, l.phis = ir.NewBuilder(f), f.NumValues()+budget, l.phis[:0]
	clear(l.phiConstants)
}

func (l *lowerer) lowerBody(f *ir.Function, budget int) (err error) {
	defer catchRefusal(&err)
	l.begin(f, budget)
	f.OrderBlocks()
	splitHugeSwitches(f)
	params := l.detachParams()
	phis := l.phisWithIllegalConstants()
	l.values = append(l.values[:0], make([]value, f.NumValues())...)

	entry, started, wasInEntry := f.Entry(), false, true
	l.Rewrite(func(v ir.Value) bool {
		if !started {
			started = true
			l.prologue(params, phis)
			l.Origin = v
		}
		// A loop or a branch that is built in the entry block must not push allocas out of it.
		hoist := wasInEntry && l.Block() != entry && f.Op(v) == ir.OpAlloca && f.Arg(v, 0).IsConst()
		wasInEntry = wasInEntry && !f.Op(v).IsTerminator()
		if hoist {
			l.inEntry(func() { l.lower(v) })
		} else if l.firstIllegal(f, true, v) != 0 {
			l.lower(v)
		} else {
			return false
		}
		return true
	})
	l.connectPhis()
	return nil
}

// inEntry lets build add to the entry block, before its terminator if it has one by now.
func (l *lowerer) inEntry(build func()) {
	f, current := l.Func, l.Block()
	entry := f.Entry()
	if current == entry {
		build()
		return
	}
	terminator := f.Terminator(entry)
	f.SetInsts(entry, f.Insts(entry)[:len(f.Insts(entry))-1])
	l.Resume(entry)
	build()
	f.Append(entry, terminator)
	l.Resume(current)
}

// prologue builds what the whole body may use: the parts of the parameters, and of the constants in phis.
func (l *lowerer) prologue(params []detachedParam, phis []ir.Value) {
	l.Origin = 0
	for _, p := range params {
		l.define(p.standIn, l.receive(p.param, l.TypeOf(p.standIn), isKernel(l.Func)))
	}
	for _, phi := range phis {
		l.Origin = phi
		for _, arg := range l.Func.Args(phi) {
			if l.isIllegalConst(arg) {
				l.phiConstants[arg] = l.operand(arg)
			}
		}
	}
}

func (l *lowerer) phisWithIllegalConstants() (phis []ir.Value) {
	for _, b := range l.Func.Blocks {
		for _, phi := range l.Func.Phis(b) {
			if slices.ContainsFunc(l.Func.Args(phi), l.isIllegalConst) {
				phis = append(phis, phi)
			}
		}
	}
	return phis
}

// lower builds the legal instructions that stand for v.
func (l *lowerer) lower(v ir.Value) {
	inst, args := *l.Func.Inst(v), l.Func.Args(v)
	switch {
	case inst.Op.IsDebug(): // a record of one part would mislead
	case inst.Op == ir.OpPhi:
		l.phis = append(l.phis, v)
		l.spendOperands(len(l.form(inst.Type)) * len(args))
		l.define(v, l.mapParts(inst.Type, func(_ int, p part) ir.Value {
			inst.Type = p.typ
			return l.emit(inst, args...)
		}))
	case inst.Op == ir.OpStore && l.isStoredAsImage(args[0]):
		inst.Access.Align = l.AlignOr(inst.Access.Align, l.TypeOf(args[0]))
		l.emit(inst, l.image(args[0], true), l.operand(args[1]).parts[0])
	default:
		l.define(v, l.compute(inst, l.operands(args)))
	}
}

// connectPhis gives the parts of each phi their incoming values, which are all known by now.
func (l *lowerer) connectPhis() {
	f := l.Func
	for _, phi := range l.phis {
		l.Origin = phi
		for i := 0; i < len(f.Args(phi)); i += 2 {
			incoming := l.operand(f.Arg(phi, i))
			for j, part := range l.values[phi].parts {
				f.Args(part)[i] = incoming.parts[j]
			}
		}
	}
}

// define records that x stands for the original value v.
func (l *lowerer) define(v ir.Value, x value) {
	f := l.Func
	l.values[v] = x
	l.spendOperands(len(x.parts))
	if len(x.parts) != 1 {
		return
	}
	only := x.parts[0]
	if only.IsLocal() && int(only) >= len(l.values) && f.NameOf(only) == "" {
		f.SetName(only, f.NameOf(v))
	}
	if !l.is(x.typ, split) {
		f.Replace(v, only)
	}
}

func (l *lowerer) operand(v ir.Value) value {
	switch {
	case v.IsLocal() && int(v) < len(l.values) && l.values[v].typ != 0:
		return l.values[v]
	case v.IsConst() && (l.isIllegalConst(v) || l.is(l.TypeOf(v), split)):
		return l.constant(v)
	}
	return l.whole(v)
}

func (l *lowerer) operands(args []ir.Value) []value {
	values := make([]value, len(args))
	for i, arg := range args {
		values[i] = l.operand(arg)
	}
	return values
}

// compute builds the operation inst on the operands args.
func (l *lowerer) compute(inst ir.Inst, args []value) value {
	l.form(inst.Type) // refuses a result that is too large
	switch inst.Op {
	case ir.OpRet:
		return l.whole(l.emit(inst, l.send(args[0], l.Func.Attributes().Result.Flags, false)))
	case ir.OpCall:
		return l.call(inst, args)
	case ir.OpSwitch:
		return l.switchOn(inst, args)
	case ir.OpAlloca:
		return l.alloca(inst, args[0])
	case ir.OpLoad, ir.OpStore, ir.OpCmpXchg, ir.OpAtomicRMW:
		return l.access(inst, args)
	case ir.OpExtractValue:
		return l.extractValue(args[0], l.path(args[1:]))
	case ir.OpInsertValue:
		return l.insertValue(args[0], args[1], l.path(args[2:]))
	case ir.OpExtractElement:
		return l.extractElement(args[0], args[1])
	case ir.OpInsertElement:
		return l.insertElement(args[0], args[1], args[2])
	case ir.OpShuffleVector:
		return l.shuffle(inst.Type, args[0], args[1], args[2])
	case ir.OpBitCast:
		return l.bitCast(args[0], inst.Type)
	case ir.OpFreeze:
		return l.mapParts(inst.Type, func(i int, p part) ir.Value { return l.keepLow(l.Freeze(args[0].parts[i]), p.bits) })
	case ir.OpSelect:
		if l.Lanes(args[0].typ) == 0 {
			return l.selectValue(inst, args[0].parts[0], args[1], args[2])
		}
	}
	return l.laneByLane(inst.Type, args, func(t ir.Type, args []value) value {
		inst.Type = t
		return l.computePiece(inst, args)
	})
}

// computePiece builds an operation on scalars or on legal vectors.
func (l *lowerer) computePiece(inst ir.Inst, args []value) value {
	if inst.Op.IsCast() && (l.is(inst.Type, split) || l.is(args[0].typ, split)) {
		l.checkPlainConversion()
	}
	switch {
	case inst.Op == ir.OpGetElementPtr:
		return l.whole(l.getElementPtr(inst, args[0].parts[0], args[1:]))
	case inst.Op == ir.OpSelect:
		return l.selectValue(inst, args[0].parts[0], args[1], args[2])
	case l.isSplitFloat(inst.Type) || l.isSplitFloat(args[0].typ):
		return l.floatOperation(inst, args)
	case l.is(inst.Type, split) || l.is(args[0].typ, split):
		return l.integerOperation(inst, args)
	}
	if result := l.booleanOperation(inst, args); result != 0 {
		return l.whole(result)
	}
	return l.unchanged(inst, args)
}

// checkPlainConversion refuses a conversion whose metadata changes its result, which the steps that replace it would lose.
func (l *lowerer) checkPlainConversion() {
	if l.global != nil || l.Origin == 0 {
		return
	}
	for _, md := range l.Node(l.Func.Attachments(l.Origin).Find("spirv.Decorations")).Elems {
		n, _ := l.ElemUint(md, 0)
		if d := spirv.Decoration(n); d == spirv.DecorationFPRoundingMode || d == spirv.DecorationSaturatedConversion {
			l.refuse("the decoration %v needs a conversion between types that SPIR-V has; use llvm.fptosi.sat, llvm.fptoui.sat or a constrained intrinsic", d)
		}
	}
}

// unchanged builds inst on operands that each have one part.
func (l *lowerer) unchanged(inst ir.Inst, args []value) value {
	return l.whole(l.emit(inst, concat(0, args).parts...))
}

// emit appends an instruction that does the work of the one being lowered, or some of it, and so keeps its metadata.
func (l *lowerer) emit(inst ir.Inst, args ...ir.Value) ir.Value {
	if l.inConstant && !slices.ContainsFunc(args, ir.Value.IsLocal) {
		return l.NewExpr(inst.Type, ir.Expr{Op: inst.Op, Pred: inst.Pred(), Flags: inst.Flags, Elem: inst.Elem, Args: args})
	}
	v := l.Emit(inst, args...)
	if l.Func.Op(l.Origin) == inst.Op {
		l.Func.Attach(v, l.Func.Attachments(l.Origin)...)
	}
	return v
}
