package logical

import (
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// rewriteCall replaces a call that takes pointers or handles, and reports whether v is one.
func (l *legalizer) rewriteCall(v ir.Value) bool {
	f, b := l.f, l.b
	if !slices.ContainsFunc(f.CallArgs(v), func(arg ir.Value) bool { return l.isAddress(f.TypeOf(arg)) }) {
		return false
	}
	switch name := l.intrinsic(v); {
	case name == bindExplicitly || name == bindImplicitly: // of an inline type, which only inline instructions use
		p := l.derive(v)
		return b.Become(l.handle(&p, p.roots[0]))
	case name == "spv.resource.getdimensions.x" && l.m.Info(f.TypeOf(l.handleArg(v, 1))).Name == "spirv.VulkanBuffer":
		p := l.pointerOf(f.CallArgs(v)[0])
		return b.Become(l.forEachRoot(p, ir.I32, func(r *root) ir.Value { return l.bufferLength(p, r) }))
	}
	if result := l.callWith(v, slices.Clone(f.Args(v)), 1); result != 0 {
		b.Become(result)
	}
	return true
}

// callWith emits a copy of the call v for each combination of the roots that the operands from i on may have.
func (l *legalizer) callWith(v ir.Value, operands []ir.Value, i int) ir.Value {
	f, b := l.f, l.b
	for i < len(operands) && !l.isAddress(f.TypeOf(f.Arg(v, i))) {
		i++
	}
	if i == len(operands) {
		if result := l.emitCall(v, operands); f.TypeOf(v) != ir.Void {
			return result
		}
		return 0
	}
	p := l.pointerOf(f.Arg(v, i))
	with := func(p *pointer, r *root) ir.Value {
		operands[i] = l.argument(p, r, f.TypeOf(f.Arg(v, i)))
		return l.callWith(v, operands, i+1)
	}
	roots := p.objects()
	if len(roots) <= 1 || f.TypeOf(v) == ir.Void || !strings.HasPrefix(l.intrinsic(v), "spv.resource.") {
		return l.forEachRoot(p, f.TypeOf(v), func(r *root) ir.Value { return with(p, r) })
	}
	// Sampling takes derivatives from the neighbours, so it must not be put under a branch.
	var result ir.Value
	for _, r := range roots {
		chosen, safe := b.ICmp(ir.IntEQ, p.selector, l.i32(int64(r.id))), *p
		if r.isArrayed() {
			safe.element = b.Select(chosen, p.element, l.i32(0))
		}
		if candidate := with(&safe, r); result == 0 {
			result = candidate
		} else {
			result = b.Select(chosen, candidate, result)
		}
	}
	return result
}

// emitCall emits the call v with other operands, whose pointers may be of other address spaces.
func (l *legalizer) emitCall(v ir.Value, operands []ir.Value) ir.Value {
	inst := *l.f.Inst(v)
	params := slices.Clone(l.m.Info(inst.Elem).Fields)
	for i := range params {
		params[i] = l.f.TypeOf(operands[1+i])
	}
	inst.Elem, inst.Attrs = l.m.FuncType(inst.Type, params...), 0
	return l.b.Emit(inst, operands...)
}

// argument returns what an intrinsic or inline instruction takes for p: an image or sampler, or a pointer to a variable or a scalar or vector in it.
func (l *legalizer) argument(p *pointer, r *root, t ir.Type) ir.Value {
	if callee := l.f.Callee(l.site.at); callee == nil || callee.Intrinsic == "" && !isInlineInstruction(callee) {
		l.fail("a pointer or handle escapes to a function that has no body, and shaders are not linked; define the function")
	}
	switch {
	case r.isOpaque() && l.m.Kind(t) == ir.TargetKind:
		return l.handle(p, r)
	case r.isOpaque():
		return l.texelPointer(p, r)
	case r.shape != nil && l.m.Kind(t) == ir.TargetKind:
		return l.chain(p, r, nil)
	}
	part := l.locate(r, p.address, func(s *shape) bool { return !s.isAggregate() || s == r.shape && !r.isBlock() })
	if !part.atStart() || r.punned {
		l.fail("this pointer into %s cannot be passed on, as it leads to no part with a type of its own", r)
	}
	return l.chain(p, r, part.path)
}

func isInlineInstruction(f *ir.Function) bool {
	_, ok := f.Attributes().Func.Lookup("spv.ext_instruction")
	return ok
}

// bufferLength returns the number of elements in the runtime array of a buffer.
func (l *legalizer) bufferLength(p *pointer, r *root) ir.Value {
	_, start, stride := l.runtimeArray(r.declared)
	if stride == 0 || r.shape == nil {
		l.fail("%s has no runtime array, so it has no dimension", r)
	}
	last := len(r.shape.members) - 1
	length := l.b.CallIntrinsic(ArrayLength, ir.I32, l.chain(p, r, nil), l.i32(int64(last)))
	if !r.punned {
		return length
	}
	bytes := l.add(l.scale(length, r.shape.members[last].stride), l.i32(-start))
	return l.b.UDiv(bytes, l.i32(stride))
}
