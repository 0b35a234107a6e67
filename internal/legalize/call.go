package legalize

import (
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// carrier returns the one legal type that a value of type t is passed or returned as: its only part, or a struct of
// its parts. A kernel gets its arguments as bytes from the host, so there it is their storage, or a byval pointer to that.
func (l *lowerer) carrier(t ir.Type, toKernel bool) ir.Type {
	switch {
	case l.goesByMemory(t, toKernel):
		return l.PointerType(l.Layout().AllocaSpace)
	case toKernel && t == ir.I1:
		return ir.I8
	case len(l.form(t)) == 1:
		return l.form(t)[0].typ
	}
	l.spendOperands(l.numParts(t))
	var fields []ir.Type
	for _, p := range l.form(t) {
		fields = append(fields, p.typ)
	}
	return l.StructType(fields...)
}

func (l *lowerer) goesByMemory(t ir.Type, toKernel bool) bool {
	if !toKernel || !l.is(t, piecewise) || t == ir.I1 {
		return false
	}
	if l.Info(t).IsAggregate() || l.numParts(t) != 1 {
		return true
	}
	only := l.form(t)[0].typ
	return l.Scalar(only) == ir.I1 || l.SizeOf(only) != l.SizeOf(t)
}

// send returns x as its carrier. The flags are those of the parameter or the result.
func (l *lowerer) send(x value, flags ir.AttrFlags, toKernel bool) ir.Value {
	carrier := l.carrier(x.typ, toKernel)
	switch {
	case l.goesByMemory(x.typ, toKernel):
		var slot ir.Value
		l.inEntry(func() {
			slot = l.alloca(ir.Inst{Op: ir.OpAlloca, Type: carrier, Elem: x.typ}, l.whole(l.Int(ir.I32, 1))).parts[0]
		})
		l.access(ir.Inst{Op: ir.OpStore}, []value{x, l.whole(slot)})
		return slot
	case len(x.parts) != 1:
		return l.compose(carrier, x.parts)
	case l.Kind(x.typ) == ir.IntKind && carrier != x.typ:
		return l.resize(l.integer(x), carrier, flags&ir.SignExt != 0).parts[0]
	}
	return x.parts[0]
}

// receive returns the value of type t that v carries.
func (l *lowerer) receive(v ir.Value, t ir.Type, inKernel bool) value {
	switch {
	case l.goesByMemory(t, inKernel):
		return l.access(ir.Inst{Op: ir.OpLoad, Type: t}, []value{l.whole(v)})
	case t == ir.I1:
		return l.whole(l.convert(v, t, false))
	}
	return l.mapParts(t, func(i int, p part) ir.Value {
		if l.numParts(t) > 1 {
			return l.ExtractValue(v, i)
		}
		return l.keepLow(v, p.bits) // the sender may have extended the sign, and the host may have left anything
	})
}

// signature returns the legal form of a function type.
func (l *lowerer) signature(t ir.Type, ofKernel bool) ir.Type {
	info := l.Info(t)
	params := make([]ir.Type, len(info.Fields))
	for i, param := range info.Fields {
		params[i] = l.carrier(param, ofKernel)
	}
	if info.Variadic {
		return l.VariadicFuncType(l.carrier(info.Elem, false), params...)
	}
	return l.FuncType(l.carrier(info.Elem, false), params...)
}

// attributes returns the attributes of a function or a call, fitted to the carriers of its result and parameters.
func (l *lowerer) attributes(id ir.AttrsID, result ir.Type, params []ir.Type, ofKernel bool) ir.AttrsID {
	fit := func(set ir.AttrSet, t ir.Type, toKernel bool) ir.AttrSet {
		if l.goesByMemory(t, toKernel) {
			set = ir.AttrSet{Flags: ir.ByVal, Pointee: t}
		} else if l.numParts(t) != 1 {
			set = ir.AttrSet{Strings: set.Strings}
		}
		if l.is(set.Pointee, misfit) {
			set.Align, set.Pointee = l.AlignOr(set.Align, set.Pointee), l.storage(set.Pointee, false).typ
		}
		return set
	}
	old := l.m.Attrs(id)
	attrs := &ir.Attrs{Func: old.Func, Result: fit(old.Result, result, false), Params: make([]ir.AttrSet, len(params))}
	for i, t := range params {
		attrs.Params[i] = fit(*old.Param(i), t, ofKernel)
	}
	return l.AddAttrs(attrs)
}

// lowerSignature changes the type of f, but leaves its body, which is how [lowerer.detachParams] learns the old types.
func (l *lowerer) lowerSignature(f *ir.Function) {
	l.beginDeclaration(f.Global)
	f.Attrs = l.attributes(f.Attrs, f.Signature().Elem, f.Signature().Fields, isKernel(f))
	f.Content = l.signature(f.Content, isKernel(f))
}

// A detachedParam is a parameter that has become a carrier. Its old uses name a stand-in, which is in no block.
type detachedParam struct{ param, standIn ir.Value }

func (l *lowerer) detachParams() (detached []detachedParam) {
	f := l.Func
	for i, carrier := range f.Signature().Fields {
		if param := f.Param(i); f.TypeOf(param) != carrier {
			standIn := f.NewInst(*f.Inst(param))
			f.SetOp(standIn, ir.OpInvalid)
			f.Replace(param, standIn)
			f.Inst(param).Type = carrier
			detached = append(detached, detachedParam{param, standIn})
		}
	}
	if detached != nil {
		f.Resolve()
	}
	return detached
}

func (l *lowerer) call(inst ir.Inst, args []value) value {
	var callee *ir.Function
	declared := l.m.Attrs(inst.Attrs)
	if g := l.Global(args[0].parts[0]); g != nil && g.Func != nil {
		callee, declared = g.Func, g.Func.Attributes()
	}
	passed := args[1:]
	if inst.Flags&ir.HasToken != 0 {
		passed = passed[:len(passed)-1]
	}
	types := make([]ir.Type, len(passed))
	for i, x := range passed {
		types[i] = x.typ
	}
	result := inst.Type
	if hasFixedSignature(callee) {
		if i := slices.IndexFunc(append(types, result), func(t ir.Type) bool { return l.is(t, split) }); i >= 0 {
			return l.splitIntrinsic(inst, callee, args, append(types, result)[i])
		}
	}
	operands := make([]ir.Value, len(args))
	for i, x := range args {
		flags := l.m.Attrs(inst.Attrs).Param(max(i-1, 0)).Flags | declared.Param(max(i-1, 0)).Flags
		operands[i] = l.send(x, flags, isKernel(callee))
	}
	inst.Attrs = l.attributes(inst.Attrs, result, types, isKernel(callee))
	inst.Type, inst.Elem = l.carrier(result, false), l.signature(inst.Elem, isKernel(callee))
	return l.receive(l.emit(inst, operands...), result, false)
}

// splitIntrinsic calls an intrinsic that works on each element alone once for each chunk of its vectors.
// It refuses any other call of an intrinsic or a built-in that has the type illegal among its types.
func (l *lowerer) splitIntrinsic(inst ir.Inst, callee *ir.Function, args []value, illegal ir.Type) value {
	fits := func(t ir.Type) bool { return l.isChunked(t) && l.Lanes(t) == l.Lanes(inst.Type) }
	misfits := func(x value) bool { return !fits(x.typ) && (l.Lanes(x.typ) > 0 || l.is(x.typ, split)) }
	if callee.Intrinsic == "" || !fits(inst.Type) || slices.ContainsFunc(args, misfits) {
		l.refuse("@%s cannot be called with the type %s, which core SPIR-V does not have", callee.Name, l.TypeString(illegal))
	}
	return l.laneByLane(inst.Type, args, func(t ir.Type, args []value) value {
		chunk := l.chunkIntrinsic(callee, t)
		inst.Type, inst.Elem, args[0] = t, chunk.Content, l.whole(chunk.Value)
		return l.unchanged(inst, args)
	})
}

// chunkIntrinsic returns the form of an intrinsic whose vectors have the length of result.
func (l *lowerer) chunkIntrinsic(f *ir.Function, result ir.Type) *ir.Function {
	cut := func(t ir.Type) ir.Type {
		if l.Lanes(t) == 0 {
			return t
		}
		return l.Like(result, l.Scalar(t))
	}
	overloaded, params := []ir.Type{result}, slices.Clone(f.Signature().Fields)
	for i, t := range params {
		params[i] = cut(t)
		if t != f.Signature().Elem && strings.HasSuffix(f.Name, "."+l.Mangle(t)) && len(overloaded) == 1 {
			overloaded = append(overloaded, params[i])
		}
	}
	return l.Intrinsic(f.Intrinsic, l.FuncType(result, params...), overloaded...)
}
