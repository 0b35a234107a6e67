package logical

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// The intrinsics that make handles and pointers.
const (
	bindExplicitly  = "spv.resource.handlefrombinding"
	bindImplicitly  = "spv.resource.handlefromimplicitbinding"
	countExplicitly = "spv.resource.counterhandlefrombinding"
	countImplicitly = "spv.resource.counterhandlefromimplicitbinding"
	elementPointer  = "spv.resource.getpointer"
	basePointer     = "spv.resource.getbasepointer"
	pushPointer     = "spv.pushconstant.getpointer"
)

// A pointer describes a value that is a pointer or a handle. The analysis finds its roots and the
// form of its address; the rewrite adds the integers that stand for it at run time.
type pointer struct {
	roots []*root // sorted by id, and shared; none if it is undefined
	address
	divergent bool // invocations may disagree on element, whatever the front end says

	selector ir.Value // the id of the root, if there are several or it may be null
	element  ir.Value // the index into an array of resources
	texel    ir.Value // the coordinate in an image
	exact    ir.Value // the offset, if it may be null; address says nothing of a pointer that leads to no object

	users int32 // the first of the instructions to look at again when it changes
}

func (p *pointer) isNull() bool { return len(p.roots) == 1 && p.roots[0].variable == nil }

func (p *pointer) mayBeNull() bool { return len(p.roots) > 0 && p.roots[0].variable == nil }

// objects returns the roots other than null.
func (p *pointer) objects() []*root {
	if p.mayBeNull() {
		return p.roots[1:]
	}
	return p.roots
}

// join widens p so that it also describes q, and reports whether that changed it.
func (p *pointer) join(q *pointer) bool {
	before := *p
	switch {
	case len(q.objects()) == 0: // its address means nothing, and taking it would let the stride change forever
	case len(p.objects()) == 0:
		p.offset, p.stride = q.offset, q.stride
	default:
		p.stride = gcd(gcd(p.stride, q.stride), p.offset-q.offset)
	}
	p.roots = union(p.roots, q.roots)
	p.divergent = true
	return len(p.roots) != len(before.roots) || p.stride != before.stride
}

// union merges two sorted sets of roots. Sets that grow at their end share one array, so that a
// chain of selects or a table of addresses takes linear memory.
func union(a, b []*root) []*root {
	if len(a) < len(b) {
		a, b = b, a
	}
	if len(b) == 0 || &a[0] == &b[0] {
		return a
	}
	owned := false
	for _, r := range b {
		switch i, found := slices.BinarySearchFunc(a, r, func(x, y *root) int { return x.id - y.id }); {
		case found:
		case i == len(a) && (i == cap(a) || a[:i+1][i] == nil || a[:i+1][i] == r):
			a = append(a, r)
		case owned:
			a = slices.Insert(a, i, r)
		default:
			a, owned = slices.Insert(slices.Clip(a), i, r), true
		}
	}
	return a
}

// facts is what the analysis knows of one function.
type facts struct {
	f           *ir.Function
	pointers    []*pointer           // by value
	stored      map[ir.Type]*pointer // all that is ever put in memory or in an aggregate; see [legalizer.storedAs]
	allocas     map[ir.Value][]*root
	locals      []*variable
	storedTypes map[ir.Value]ir.Type // of the stores of aggregates, before their pointers are encoded
	uses        []use
	work        []ir.Value
	directions  map[ir.Value]bool // the comparisons that choose the direction of a memmove
}

// A use links an instruction into the list of a pointer's users.
type use struct {
	user ir.Value
	next int32
}

// analyze finds the roots and the form of the address of every pointer and handle in the function.
func (l *legalizer) analyze() {
	f := l.f
	l.pointers, l.uses = make([]*pointer, f.NumValues()), append(l.uses[:0], use{})
	clear(l.stored)
	l.linking = true
	for v := range f.All() {
		l.visit(v)
	}
	l.linking = false
	for len(l.work) > 0 {
		v := l.work[len(l.work)-1]
		l.work = l.work[:len(l.work)-1]
		l.visit(v)
	}
}

// pointerOf describes any operand that is a pointer or a handle.
func (l *legalizer) pointerOf(v ir.Value) *pointer {
	if v.IsLocal() {
		if l.pointers[v] == nil {
			l.pointers[v] = l.newPointer()
		}
		return l.pointers[v]
	}
	p := l.newPointer()
	switch l.m.ConstKind(v) {
	case ir.ConstNull:
		p.roots = l.roots[:1:1]
	case ir.ConstGlobal:
		p.roots, p.offset = l.globalRoot(l.m.Global(v))
	}
	return p
}

func (l *legalizer) newPointer() *pointer {
	if len(l.spare) == 0 {
		l.spare = make([]pointer, 16)
	}
	p := &l.spare[0]
	l.spare = l.spare[1:]
	return p
}

// read returns p, and has the current instruction visited again when p changes.
func (l *legalizer) read(p *pointer) *pointer {
	if l.linking {
		l.uses = append(l.uses, use{l.site.at, p.users})
		p.users = int32(len(l.uses) - 1)
	}
	return p
}

func (l *legalizer) changed(p *pointer) {
	for i := p.users; i != 0; i = l.uses[i].next {
		l.work = append(l.work, l.uses[i].user)
	}
}

func (l *legalizer) widen(p *pointer, operand ir.Value) {
	if p.join(l.read(l.pointerOf(operand))) {
		l.changed(p)
	}
}

func (l *legalizer) visit(v ir.Value) {
	f := l.f
	l.site.at = v
	switch op := f.Op(v); op {
	case ir.OpStore, ir.OpInsertValue:
		value := f.Arg(v, 0)
		if op == ir.OpInsertValue {
			value = f.Arg(v, 1)
		}
		if t := f.TypeOf(value); l.isAddress(t) {
			l.widen(l.storedAs(t), value)
		}
		return
	case ir.OpICmp, ir.OpPtrToInt, ir.OpPtrToAddr:
		for _, arg := range f.Args(v) {
			if l.isAddress(f.TypeOf(arg)) {
				l.pointerOf(arg) // all roots must be known before any is numbered
			}
		}
	case ir.OpIntToPtr:
		l.fail("inttoptr makes a pointer from an integer, which Vulkan's logical pointers cannot be; use getelementptr from a variable or buffer")
	}
	if !l.isAddress(f.TypeOf(v)) {
		return
	}
	p := l.pointerOf(v)
	if op := f.Op(v); op == ir.OpPhi || op == ir.OpSelect {
		for _, arg := range f.Args(v) {
			if f.TypeOf(arg) == f.TypeOf(v) {
				l.widen(p, arg)
			}
		}
		return
	}
	if q := l.derive(v); len(q.roots) != len(p.roots) || q.address != p.address || q.divergent != p.divergent {
		p.roots, p.address, p.divergent = q.roots, q.address, q.divergent
		l.changed(p)
	}
}

// derive describes the result of v, which is no phi and no select, in terms of its operands.
// Once the rewrite has begun it also emits the integers that stand for the result.
func (l *legalizer) derive(v ir.Value) pointer {
	f := l.f
	operand := func(v ir.Value) pointer { return *l.read(l.pointerOf(v)) }
	switch f.Op(v) {
	case ir.OpAlloca:
		return pointer{roots: l.allocaRoot(v)}
	case ir.OpBitCast, ir.OpAddrSpaceCast, ir.OpFreeze:
		return operand(f.Arg(v, 0))
	case ir.OpLoad, ir.OpExtractValue:
		return *l.read(l.storedAs(f.TypeOf(v)))
	case ir.OpGetElementPtr:
		p := operand(f.Arg(v, 0))
		if p.mayBeNull() && l.b != nil {
			p.exact = l.byteOffset(l.afterGEP(address{stride: 1, index: l.offsetOf(&p)}, v))
		}
		p.address = l.afterGEP(p.address, v)
		return p
	}
	switch name := l.intrinsic(v); name {
	case bindExplicitly, bindImplicitly:
		return pointer{roots: l.boundRoot(v, name == bindImplicitly), element: l.callArgs(v, 5)[3]}
	case countExplicitly, countImplicitly:
		p := operand(l.handleArg(v, 3))
		if buffers := p.objects(); len(buffers) > 0 {
			p.roots, p.selector = l.counterRoot(v, buffers[0], name == countImplicitly), 0
		}
		return p
	case basePointer, pushPointer, "launder.invariant.group", "strip.invariant.group", "threadlocal.address":
		return operand(l.callArgs(v, 1)[0])
	case elementPointer:
		p := operand(l.handleArg(v, 2))
		if l.enter(&p, v); p.mayBeNull() && l.b != nil {
			p.exact = l.byteOffset(p.address)
		}
		return p
	}
	l.fail("this %v gives a pointer or handle that leads to no variable, which Vulkan cannot express", f.Op(v))
	return pointer{}
}

// afterGEP returns a, moved as the getelementptr v says.
func (l *legalizer) afterGEP(a address, v ir.Value) address {
	offset := l.m.GEPOffset(l.f.Inst(v).Elem, l.f.Args(v)[1:], func(index ir.Value, stride uint64) {
		l.advance(&a, index, int64(stride), true)
	})
	return a.plus(offset)
}

// enter moves the handle p to the element or texel that the call v of getpointer names.
func (l *legalizer) enter(p *pointer, v ir.Value) {
	handle, index := l.m.Info(l.f.TypeOf(l.f.CallArgs(v)[0])), l.f.CallArgs(v)[1]
	if isImage(handle) {
		l.shapeTexel(p, v)
		p.texel = index
		return
	}
	if handle.Name != "spirv.VulkanBuffer" || len(handle.Fields) != 1 || l.m.Kind(l.f.TypeOf(index)) != ir.IntKind {
		l.fail("getpointer needs an image and a coordinate, or a buffer and an integer")
	}
	content := handle.Fields[0]
	if _, offsets := fieldsOf(l.m, content); len(offsets) > 0 {
		field, ok := l.m.Uint(index)
		if !ok || field >= uint64(len(offsets)) {
			l.fail("getpointer on a buffer that holds a struct needs the constant number of a field")
		}
		p.offset += int64(offsets[field])
		return
	}
	_, _, stride := l.runtimeArray(content)
	switch info := l.m.Info(content); {
	case stride != 0:
	case info.Kind == ir.ArrayKind || info.Kind == ir.VectorKind:
		stride = l.strideOf(info.Elem)
	case !l.m.IsZero(index):
		l.fail("getpointer on a buffer that holds one %s needs the index 0; give the buffer an array", l.m.TypeString(content))
	}
	if n, ok := l.m.Uint(index); ok {
		p.offset += int64(uint32(n)) * stride
	} else {
		l.advance(&p.address, index, stride, false)
	}
}

// advance adds index × stride to a.
func (l *legalizer) advance(a *address, index ir.Value, stride int64, signed bool) {
	if stride == 0 {
		return
	}
	index, factor := l.factor(index, signed)
	stride *= factor
	unit := gcd(a.stride, stride)
	if l.b != nil {
		if index = l.scale(l.narrow(index, signed), stride/unit); a.stride != 0 {
			index = l.add(l.scale(a.index, a.stride/unit), index)
		}
		a.index = index
	}
	a.stride = unit
}

// factor splits a constant factor off an index. A byte offset that an optimizer computed is thus seen to be a multiple of the element.
func (l *legalizer) factor(index ir.Value, signed bool) (ir.Value, int64) {
	f := l.f
	if op := f.Op(index); op != ir.OpMul && op != ir.OpShl {
		return index, 1
	}
	exact := ir.NoUnsignedWrap
	if signed {
		exact = ir.NoSignedWrap
	}
	n, ok := l.m.Uint(f.Arg(index, 1))
	if f.Op(index) == ir.OpShl {
		n, ok = 1<<n, ok && n < 31
	}
	bits, x := l.m.BitsOf(f.TypeOf(index)), f.Arg(index, 0)
	isExtended := (f.Op(x) == ir.OpSExt || f.Op(x) == ir.OpZExt) && l.m.BitsOf(f.TypeOf(f.Arg(x, 0))) <= 32
	// A product of 64 bits stays a multiple of n if it cannot wrap, or if n is a power of two.
	isMultiple := f.Inst(index).Flags&exact != 0 || bits >= 64 && (isExtended || n&(n-1) == 0)
	if !ok || n == 0 || n >= 1<<min(bits-1, 16) || !isMultiple {
		return index, 1
	}
	return x, int64(n)
}

// narrow converts an index to i32. It undoes an extension, so that the device need not have 64-bit integers.
func (l *legalizer) narrow(index ir.Value, signed bool) ir.Value {
	if op := l.f.Op(index); (op == ir.OpSExt || op == ir.OpZExt) && l.m.BitsOf(l.f.TypeOf(index)) > 32 {
		index, signed = l.f.Arg(index, 0), op == ir.OpSExt
	}
	if n, ok := l.m.Sint(index); ok && signed {
		return l.i32(n)
	} else if signed {
		return l.b.SExtOrTrunc(index, ir.I32)
	}
	return l.b.ZExtOrTrunc(index, ir.I32)
}
