package opt

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// maxInlined is how many instructions [Inline] may copy, beyond as many as the module has.
const maxInlined = 1 << 20

// Inline replaces each direct call for which should is true by the body of its
// callee, and likewise the calls in what it has copied; caller is the function
// that receives the code. It ignores noinline and optnone, and leaves only calls
// that do not match their callee's type and calls of variadic functions.
//
// It deletes the globals that [RemoveDeadGlobals] would, without working on them
// first. It fails on recursion among the calls to inline.
func Inline(m *ir.Module, should func(caller, callee *ir.Function) bool) error {
	var in inliner
	open := make([]bool, m.NumGlobals()) // by global: the walk is within its body
	budget := maxInlined + moduleSize(m)
	return keepLiveGlobals(m, func(f *ir.Function) (err error) {
		if !f.MayHave(ir.OpCall) {
			return nil
		}
		open[f.Index] = true
		in.expand(f, func(call ir.Value) bool {
			callee := f.Callee(call)
			if err != nil || !canInline(f, call) || !should(f, callee) {
				return false
			}
			switch budget -= sizeOf(callee); {
			case open[callee.Index]:
				err = f.Errorf(call, "@%s is recursive, so it cannot be inlined as this target requires; write the recursion as a loop", callee.Name)
			case budget < 0:
				err = f.Errorf(call, "inlining @%s, as this target requires, passes the limit of %d added instructions; call it from fewer places", callee.Name, maxInlined)
			}
			open[callee.Index] = true
			return err == nil
		}, func(callee *ir.Function) { open[callee.Index] = false })
		open[f.Index] = false
		return err
	})
}

func canInline(f *ir.Function, call ir.Value) bool {
	callee := f.Callee(call)
	return callee != nil && !callee.IsDeclaration() && callee.Content == f.Inst(call).Elem && !callee.Signature().Variadic
}

func isStaticAlloca(f *ir.Function, b ir.Block, alloca ir.Value) bool {
	return b == f.Entry() && f.Module.ConstKind(f.Arg(alloca, 0)) == ir.ConstInt
}

// An inliner copies callees into one function.
type inliner struct {
	f       *ir.Function
	b       *ir.Builder
	stack   []stretch
	ends    []ir.Block // by block: where its terminator is now, if a call has split it
	allocas []ir.Value // for the entry block

	// About the callee being copied.
	values    []ir.Value // by its value
	blocks    []ir.Block // by its block
	inlinedAt map[ir.MD]ir.MD
}

// A stretch is a run of instructions up to a terminator that is still to be searched for calls.
type stretch struct {
	block, origin ir.Block // the block that it starts, and the one in which it was before any split
	insts         []ir.Value
	after         *ir.Function // the callee that returns to it, if any
}

// inlineCalls inlines the given calls, which are in the order of the body.
func (in *inliner) inlineCalls(f *ir.Function, calls []ir.Value) {
	if len(calls) == 0 {
		return
	}
	in.expand(f, func(call ir.Value) bool {
		chosen := len(calls) > 0 && calls[0] == call
		if chosen {
			calls = calls[1:]
		}
		return chosen
	}, func(*ir.Function) {})
}

// expand walks the body in order, and inlines the calls for which enter is true.
// It walks each copy too, and then calls leave.
func (in *inliner) expand(f *ir.Function, enter func(call ir.Value) bool, leave func(callee *ir.Function)) {
	in.f, in.b, in.ends, in.allocas = f, ir.NewBuilder(f), in.ends[:0], in.allocas[:0]
	in.push(f.Blocks)
	f.Blocks = f.Blocks[:0]
	for len(in.stack) > 0 {
		s := in.stack[len(in.stack)-1]
		in.stack = in.stack[:len(in.stack)-1]
		if s.after != nil {
			leave(s.after)
		}
		in.b.Start(s.block)
		i := slices.IndexFunc(s.insts, func(v ir.Value) bool { return f.Op(v) == ir.OpCall && len(f.ResolveArgs(v)) > 0 && enter(v) })
		if i >= 0 {
			f.SetInsts(s.block, s.insts[:i:i])
			in.splice(s.origin, s.insts[i:])
			continue
		}
		if f.SetInsts(s.block, s.insts); s.block != s.origin {
			in.ends = append(in.ends, make([]ir.Block, f.NumBlocks()-len(in.ends))...)
			in.ends[s.origin] = s.block
		}
	}
	if len(in.ends) > 0 {
		f.SetInsts(f.Entry(), slices.Concat(in.allocas, f.Insts(f.Entry())))
		f.RenamePredecessors(f.Blocks, in.ends)
		f.Resolve()
		f.OrderBlocks()
	}
}

func (in *inliner) push(blocks []ir.Block) {
	for _, b := range slices.Backward(blocks) {
		in.stack = append(in.stack, stretch{block: b, origin: b, insts: in.f.Insts(b)})
	}
}

// splice ends the current block by entering a copy of the callee of rest[0], which returns to the others.
func (in *inliner) splice(origin ir.Block, rest []ir.Value) {
	f, b, call := in.f, in.b, rest[0]
	callee, next := f.Callee(call), f.NewBlock()
	b.Origin = call
	in.values = zeroed(in.values, callee.NumValues())
	for i := range callee.NumParams() {
		in.values[callee.Param(i)] = in.argument(call, callee, i)
	}
	blocks, returned := in.copyBody(call, callee, next)
	b.Br(blocks[0])

	switch t := f.Inst(call).Type; {
	case t == ir.Void:
		rest = rest[1:]
	case len(returned) == 0:
		f.Replace(call, b.Poison(t))
		rest = rest[1:]
	case len(returned) == 2:
		f.Replace(call, returned[0])
		rest = rest[1:]
	default:
		rest[0] = f.NewInst(ir.Inst{Op: ir.OpPhi, Type: t, Pos: f.Inst(call).Pos}, returned...)
		f.Replace(call, rest[0])
	}
	in.stack = append(in.stack, stretch{next, origin, rest, callee})
	in.push(blocks)
}

// argument returns the value of parameter i: the argument, or a copy of what it points to if it is byval.
func (in *inliner) argument(call ir.Value, callee *ir.Function, i int) ir.Value {
	f, b := in.f, in.b
	arg, attrs := f.CallArgs(call)[i], callee.Attributes().Param(i)
	if !attrs.Has(ir.ByVal) {
		if attrs = b.Attrs(f.Inst(call).Attrs).Param(i); !attrs.Has(ir.ByVal) {
			return arg
		}
	}
	own, from := b.PointerType(b.Layout().AllocaSpace), f.TypeOf(arg)
	align := b.AlignOr(attrs.Align, attrs.Pointee)
	alloca := f.NewInst(ir.Inst{Op: ir.OpAlloca, Type: own, Elem: attrs.Pointee, Access: ir.Access{Align: align}, Pos: f.Inst(call).Pos}, b.Int(ir.I32, 1))
	in.allocas = append(in.allocas, alloca)

	length := b.IndexType(own)
	memcpy := b.Intrinsic("memcpy", b.FuncType(ir.Void, own, from, length, ir.I1), own, from, length)
	copying := b.Call(memcpy, alloca, arg, b.FromBits(length, b.SizeOf(attrs.Pointee)), b.Bool(false))
	f.Inst(copying).Attrs = b.AddAttrs(&ir.Attrs{Params: []ir.AttrSet{{Align: align}, {Align: attrs.Align}}})
	return b.Cast(ir.OpAddrSpaceCast, alloca, from)
}

// copyBody copies the blocks of callee, with branches to next for its returns.
// It returns them, and the operands of a phi of the returned values.
func (in *inliner) copyBody(call ir.Value, callee *ir.Function, next ir.Block) (blocks []ir.Block, returned []ir.Value) {
	f := in.f
	in.blocks, in.inlinedAt = zeroed(in.blocks, callee.NumBlocks()), nil
	first := ir.Value(f.NumValues())
	for _, old := range callee.Blocks {
		block := f.NewBlock()
		f.SetBlockName(block, callee.BlockName(old))
		in.blocks[old], blocks = block, append(blocks, block)
		insts := make([]ir.Value, 0, len(callee.Insts(old)))
		for _, v := range callee.Insts(old) {
			switch copied := in.copyInst(call, callee, v); {
			case copied == 0:
			case f.Op(copied) == ir.OpAlloca && isStaticAlloca(callee, old, v):
				in.allocas = append(in.allocas, copied)
			default:
				insts = append(insts, copied)
			}
		}
		f.SetInsts(block, insts)
	}
	for v := first; int(v) < f.NumValues(); v++ {
		args := f.Args(v)
		for i, arg := range args {
			if arg.IsLocal() {
				args[i] = in.values[arg]
			} else if arg.IsBlock() {
				args[i] = in.blocks[arg.Block()].Value()
			}
		}
	}
	for _, block := range blocks {
		if ret := f.Terminator(block); f.Op(ret) == ir.OpRet {
			if args := f.Args(ret); len(args) > 0 {
				returned = append(returned, args[0], block.Value())
			}
			f.SetOp(ret, ir.OpBr)
			f.SetArgs(ret, next.Value())
		}
	}
	return blocks, returned
}

// copyInst copies v with the operands that it has in callee. It returns zero if v needs no copy.
func (in *inliner) copyInst(call ir.Value, callee *ir.Function, v ir.Value) ir.Value {
	f, m := in.f, in.f.Module
	inst, args := *callee.Inst(v), callee.Args(v)
	if inst.Op.IsDebug() && f.Loc(call).Scope == 0 {
		return 0 // nothing would tie its variable to this function
	}
	if inst.Type == ir.Token && intrinsicOf(callee, v) == "experimental.convergence.entry" {
		// The threads that enter the callee together are those that the call's token names.
		if operands := f.Args(call); f.Inst(call).Flags&ir.HasToken != 0 {
			in.values[v] = operands[len(operands)-1]
			return 0
		}
		args = append([]ir.Value{m.Intrinsic("experimental.convergence.anchor", inst.Elem).Value}, callee.CallArgs(v)...)
		inst.Flags &^= ir.HasToken
	}
	if m.Input.Text == "" {
		inst.Pos = f.Inst(call).Pos // a position in bitcode counts within its own function
	}
	copied := f.NewInst(inst, args...)
	in.values[v] = copied
	f.SetName(copied, callee.NameOf(v))
	f.SetLoc(copied, in.location(f.Loc(call), callee.Loc(v)))
	for _, a := range callee.Attachments(v) {
		// An alias scope holds within one run of the callee, not between two copies.
		if a.Kind != "alias.scope" && a.Kind != "noalias" {
			f.Attach(copied, a)
		}
	}
	return copied
}

// location returns loc as it is when inlined at site.
func (in *inliner) location(site, loc ir.Loc) ir.Loc {
	if site.Scope == 0 || loc.Scope == 0 {
		return site
	}
	loc.InlinedAt = in.extendChain(site, loc.InlinedAt, ir.MaxDepth)
	return loc
}

// extendChain copies a chain of inlinedAt locations, and ends the copy with site. A chain can be a cycle, so its length is limited.
func (in *inliner) extendChain(site ir.Loc, chain ir.MD, limit int) ir.MD {
	if extended, ok := in.inlinedAt[chain]; ok {
		return extended
	}
	m := in.f.Module
	loc := m.LocOf(chain)
	if loc.Scope == 0 || limit == 0 {
		loc = site
	} else {
		loc.InlinedAt = in.extendChain(site, loc.InlinedAt, limit-1)
	}
	node := ir.Node{Kind: ir.DILocation, Distinct: true, Fields: []ir.Field{
		{Name: ir.FieldLine, Int: uint64(loc.Line)}, {Name: ir.FieldColumn, Int: uint64(loc.Column)}, {Name: ir.FieldScope, Ref: loc.Scope},
	}}
	if loc.InlinedAt != 0 {
		node.Fields = append(node.Fields, ir.Field{Name: ir.FieldInlinedAt, Ref: loc.InlinedAt})
	}
	if in.inlinedAt == nil {
		in.inlinedAt = make(map[ir.MD]ir.MD)
	}
	in.inlinedAt[chain] = m.NewNode(node)
	return in.inlinedAt[chain]
}
