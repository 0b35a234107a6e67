package expand

import (
	"slices"

	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

// A settler removes the sources of undef and poison from all that a freeze depends on. In SPIR-V a freeze
// is only a copy, and a driver may let each use of a copy of an undefined value see a different one.
type settler struct {
	m       *ir.Module
	target  *target.Target
	defined *substitution
	feeds   [][]bool // by global and value: a freeze may depend on it
	pending []localValue

	calls     [][]localValue // by global: its direct calls, once they are needed
	returning []bool         // by global: its results feed a freeze
	indirect  bool           // a call through a pointer does, and so the results of all functions
}

type localValue struct {
	f *ir.Function
	v ir.Value
}

func settleFreezes(m *ir.Module, t *target.Target) {
	if !slices.ContainsFunc(m.Functions, func(f *ir.Function) bool { return f.MayHave(ir.OpFreeze) }) {
		return
	}
	s := &settler{m: m, target: t, feeds: make([][]bool, m.NumGlobals()), returning: make([]bool, m.NumGlobals())}
	s.defined = newSubstitution(m, func(v ir.Value) ir.Value {
		if m.IsUndefined(v) && m.Info(m.Const(v).Type).Traits&ir.NoZero == 0 {
			return m.Zero(m.Const(v).Type)
		}
		return v
	})
	s.each(ir.OpFreeze, func(f *ir.Function, v ir.Value) { s.follow(f, f.Args(v)) })
	if s.settlePending() {
		s.followWrites()
		s.settlePending()
	}
	for _, f := range m.Functions {
		if feeds := s.feeds[f.Index]; feeds != nil {
			(&expander{Builder: ir.NewBuilder(f), target: t, rules: rules[:]}).makeTotal(feeds)
		}
	}
}

// each visits the instructions of the module that have the opcode op.
func (s *settler) each(op ir.Opcode, visit func(*ir.Function, ir.Value)) {
	for _, f := range s.m.Functions {
		if !f.MayHave(op) {
			continue
		}
		for v := range f.All() {
			if f.Op(v) == op {
				visit(f, v)
			}
		}
	}
}

// follow notes that a freeze depends on some operands of an instruction.
func (s *settler) follow(f *ir.Function, operands []ir.Value) {
	if s.feeds[f.Index] == nil {
		s.feeds[f.Index] = make([]bool, f.NumValues())
	}
	s.defined.applyTo(operands)
	for _, v := range operands {
		if feeds := s.feeds[f.Index]; v.IsLocal() && !feeds[v] {
			feeds[v], s.pending = true, append(s.pending, localValue{f, v})
		}
	}
}

// settlePending reports whether one of the values comes from memory.
func (s *settler) settlePending() (reads bool) {
	for len(s.pending) > 0 {
		last := s.pending[len(s.pending)-1]
		s.pending = s.pending[:len(s.pending)-1]
		f, v := last.f, last.v
		inst := f.Inst(v)
		inst.Flags &^= ir.NoUnsignedWrap | ir.NoSignedWrap | ir.Exact | ir.Disjoint | ir.InBounds | ir.NoNaNs | ir.NoInfs
		switch inst.Op {
		case ir.OpParam:
			s.followArguments(f, int(v-f.Param(0)))
		case ir.OpLoad:
			if s.mayBeUnwritten(f, v) { // a driver does not look behind a volatile load
				inst.Flags |= ir.Volatile
			} else {
				reads = true
			}
		case ir.OpAtomicRMW, ir.OpCmpXchg:
			reads = true
		case ir.OpCall:
			if callee := f.Callee(v); callee == nil {
				s.followAllResults()
			} else if !callee.IsDeclaration() {
				s.followResults(callee)
			} else {
				reads = reads || takesPointer(f, v)
				s.follow(f, f.CallArgs(v))
			}
		default:
			s.follow(f, f.Args(v))
		}
	}
	return reads
}

// mayBeUnwritten reports whether a driver could find that the load reads private memory before any store.
func (s *settler) mayBeUnwritten(f *ir.Function, load ir.Value) bool {
	pointer := f.Arg(load, 0)
	for f.Op(pointer) == ir.OpGetElementPtr || f.Op(pointer) == ir.OpAddrSpaceCast || f.Op(pointer) == ir.OpBitCast {
		pointer = f.Arg(pointer, 0)
	}
	if s.target.Vulkan || f.Op(pointer) == ir.OpParam && f.CallConv == ir.CallSPIRKernel {
		return false
	}
	return (f.Op(pointer) == ir.OpAlloca || s.m.Info(f.TypeOf(pointer)).Space == target.Function)
}

func takesPointer(f *ir.Function, call ir.Value) bool {
	return slices.ContainsFunc(f.CallArgs(call), func(v ir.Value) bool { return !v.IsMD() && f.Module.Kind(f.TypeOf(v)) == ir.PointerKind })
}

func (s *settler) followArguments(callee *ir.Function, i int) {
	if s.calls == nil {
		s.calls = make([][]localValue, s.m.NumGlobals())
		s.each(ir.OpCall, func(f *ir.Function, v ir.Value) {
			if g := f.Callee(v); g != nil && g.Content == f.Inst(v).Elem {
				s.calls[g.Index] = append(s.calls[g.Index], localValue{f, v})
			} else {
				s.follow(f, f.CallArgs(v)) // it may call any function
			}
		})
	}
	for _, call := range s.calls[callee.Index] {
		s.follow(call.f, call.f.CallArgs(call.v)[i:i+1])
	}
}

func (s *settler) followResults(f *ir.Function) {
	if s.returning[f.Index] {
		return
	}
	s.returning[f.Index] = true
	for _, b := range f.Blocks {
		if last := f.Terminator(b); f.Op(last) == ir.OpRet {
			s.follow(f, f.Args(last))
		}
	}
}

func (s *settler) followAllResults() {
	if !s.indirect {
		s.indirect = true
		for _, f := range s.m.Functions {
			s.followResults(f)
		}
	}
}

// followWrites follows all that is put in memory, since a driver may forward any of it to a load.
func (s *settler) followWrites() {
	s.each(ir.OpStore, func(f *ir.Function, v ir.Value) { s.follow(f, f.Args(v)[:1]) })
	for _, op := range [...]ir.Opcode{ir.OpAtomicRMW, ir.OpCmpXchg} {
		s.each(op, func(f *ir.Function, v ir.Value) { s.follow(f, f.Args(v)[1:]) })
	}
	s.each(ir.OpCall, func(f *ir.Function, v ir.Value) {
		if callee := f.Callee(v); callee == nil || !callee.IsDeclaration() || !takesPointer(f, v) {
			return
		}
		for i, arg := range f.CallArgs(v) {
			if !arg.IsMD() && s.m.Kind(f.TypeOf(arg)) != ir.PointerKind {
				s.follow(f, f.CallArgs(v)[i:i+1])
			}
		}
	})
	for _, g := range s.m.Variables {
		if space := s.m.Space(g); g.Init != 0 && (g.Constant || space == target.Global || space == target.Private) && space != target.Local {
			g.Init = s.defined.apply(g.Init)
		}
	}
}

// makeTotal gives the marked instructions a result for the operands on which they are poison.
func (x *expander) makeTotal(marked []bool) {
	f := x.Func
	x.Rewrite(func(v ir.Value) bool {
		if !marked[v] {
			return false
		}
		switch op, t := f.Op(v), f.TypeOf(v); op {
		case ir.OpShl, ir.OpLShr, ir.OpAShr:
			if amount := f.Arg(v, 1); !x.isBelow(amount, x.width(t)) {
				f.SetArgs(v, f.Arg(v, 0), x.moduloWidth(amount))
			}
		case ir.OpExtractElement, ir.OpInsertElement:
			last := len(f.Args(v)) - 1
			if index, lanes := f.Arg(v, last), x.Lanes(f.TypeOf(f.Arg(v, 0))); !x.isBelow(index, lanes) {
				index = x.Select(x.compare(ir.IntULT, index, lanes), index, x.constant(index, 0))
				f.Args(v)[last] = index
			}
		case ir.OpFPToSI, ir.OpFPToUI:
			if from := f.Arg(v, 0); x.width(f.TypeOf(from)) <= 64 && f.Attachments(v).Find("spirv.Decorations") == 0 {
				return x.Become(x.saturatingToInt(call{name: op.String() + ".sat", t: t, args: []ir.Value{from}}))
			}
		}
		return false
	})
}

// isBelow reports whether each lane of the unsigned integer v is evidently less than n.
func (x *expander) isBelow(v ir.Value, n int) bool {
	if t := x.TypeOf(v); x.Lanes(t) > 0 {
		return x.IsZero(v) || x.ConstKind(v) == ir.ConstAggregate && !slices.ContainsFunc(x.Operands(v), func(lane ir.Value) bool { return !x.isBelow(lane, n) })
	}
	return x.upperBound(v, 2) < uint64(n)
}
