package isel

import (
	"strings"

	"github.com/llc-spirv/llcspirv/internal/mangle"
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// legacyAtomics are those of OpenCL C 1.x, named after "atomic_" or "atom_".
var legacyAtomics = [...]builtin{
	{"add", "GpG", lowerLegacyAtomic, spirv.Word(spirv.OpAtomicIAdd), 0},
	{"sub", "GpG", lowerLegacyAtomic, spirv.Word(spirv.OpAtomicISub), 0},
	{"and", "GpG", lowerLegacyAtomic, spirv.Word(spirv.OpAtomicAnd), 0},
	{"or", "GpG", lowerLegacyAtomic, spirv.Word(spirv.OpAtomicOr), 0},
	{"xor", "GpG", lowerLegacyAtomic, spirv.Word(spirv.OpAtomicXor), 0},
	{"min", "GpG", lowerLegacyAtomic, spirv.Word(spirv.OpAtomicSMin), spirv.Word(spirv.OpAtomicUMin)},
	{"max", "GpG", lowerLegacyAtomic, spirv.Word(spirv.OpAtomicSMax), spirv.Word(spirv.OpAtomicUMax)},
	{"xchg", "TpT", lowerLegacyAtomic, spirv.Word(spirv.OpAtomicExchange), 0},
	{"inc", "Gp", lowerLegacyAtomic, spirv.Word(spirv.OpAtomicIIncrement), 0},
	{"dec", "Gp", lowerLegacyAtomic, spirv.Word(spirv.OpAtomicIDecrement), 0},
	{"cmpxchg", "GpGG", lowerLegacyAtomic, spirv.Word(spirv.OpAtomicCompareExchange), 0},
}

// c11Atomics are named after "atomic_". With "_explicit" they also take their orders, and maybe a scope.
var c11Atomics = [...]builtin{
	{"init", "vpT", lowerAtomicInit, 0, 0},
	{"load", "Tp", lowerC11Atomic, spirv.Word(spirv.OpAtomicLoad), 0},
	{"store", "vpT", lowerC11Atomic, spirv.Word(spirv.OpAtomicStore), 0},
	{"exchange", "TpT", lowerC11Atomic, spirv.Word(spirv.OpAtomicExchange), 0},
	{"fetch_add", "GpG", lowerC11Atomic, spirv.Word(spirv.OpAtomicIAdd), 0},
	{"fetch_sub", "GpG", lowerC11Atomic, spirv.Word(spirv.OpAtomicISub), 0},
	{"fetch_and", "GpG", lowerC11Atomic, spirv.Word(spirv.OpAtomicAnd), 0},
	{"fetch_or", "GpG", lowerC11Atomic, spirv.Word(spirv.OpAtomicOr), 0},
	{"fetch_xor", "GpG", lowerC11Atomic, spirv.Word(spirv.OpAtomicXor), 0},
	{"fetch_min", "GpG", lowerC11Atomic, spirv.Word(spirv.OpAtomicSMin), spirv.Word(spirv.OpAtomicUMin)},
	{"fetch_max", "GpG", lowerC11Atomic, spirv.Word(spirv.OpAtomicSMax), spirv.Word(spirv.OpAtomicUMax)},
	{"fetch_add", "FpF", lowerC11Atomic, spirv.Word(spirv.OpAtomicFAddEXT), 0},
	{"fetch_sub", "FpF", lowerC11Atomic, spirv.Word(spirv.OpAtomicFAddEXT), 0},
	{"fetch_min", "FpF", lowerC11Atomic, spirv.Word(spirv.OpAtomicFMinEXT), 0},
	{"fetch_max", "FpF", lowerC11Atomic, spirv.Word(spirv.OpAtomicFMaxEXT), 0},
	{"compare_exchange_strong", "LppT", lowerCompareExchange, spirv.Word(spirv.OpAtomicCompareExchange), 0},
	{"compare_exchange_weak", "LppT", lowerCompareExchange, spirv.Word(spirv.OpAtomicCompareExchange), 0},
	{"flag_test_and_set", "Lp", lowerAtomicFlag, spirv.Word(spirv.OpAtomicFlagTestAndSet), 0},
	{"flag_clear", "vp", lowerAtomicFlag, spirv.Word(spirv.OpAtomicFlagClear), 0},
}

func atomicBuiltins(name string) (rows []builtin) {
	name, ok := strings.CutPrefix(name, "atom")
	if !ok {
		return nil
	}
	if name, ok = strings.CutPrefix(strings.TrimPrefix(name, "ic"), "_"); !ok {
		return nil
	}
	for _, row := range legacyAtomics {
		if row.name == name {
			rows = append(rows, row)
		}
	}
	name, explicit := strings.CutSuffix(name, "_explicit")
	for _, row := range c11Atomics {
		if row.name != name {
			continue
		}
		if explicit {
			if row.shape += "n"; spirv.Op(row.code) == spirv.OpAtomicCompareExchange {
				row.shape += "n"
			}
			rows = append(rows, row)
			row.shape += "n"
		}
		rows = append(rows, row)
	}
	return rows
}

// atomicType checks that the built-in's data is a scalar.
func (s *selector) atomicType(c builtinCall) ir.Type {
	if s.m.Lanes(c.generic) > 0 {
		s.failCall(c, "an atomic function takes no vector")
	}
	return c.generic
}

// lowerLegacyAtomic orders no other access, and is atomic for all that can reach the memory.
func lowerLegacyAtomic(s *selector, c builtinCall) spirv.ID {
	access := ir.Access{Order: ir.Monotonic, Scope: ir.ScopeDevice}
	if s.spaceOf(c.args[0]) == target.Local {
		access.Scope = ir.ScopeWorkgroup
	}
	var operands []spirv.ID
	switch len(c.args) {
	case 2:
		operands = []spirv.ID{s.value(c.args[1])}
	case 3:
		operands = []spirv.ID{s.semantics(access.Order), s.value(c.args[2]), s.value(c.args[1])}
	}
	return s.atomic(spirv.Op(c.code), access, s.atomicType(c), c.args[0], operands...)
}

func lowerAtomicInit(s *selector, c builtinCall) spirv.ID {
	s.do(spirv.OpStore, s.writablePointerTo(c, c.args[0], c.generic), s.value(c.args[1]))
	return 0
}

// explicitScope returns the scope in argument i, or the default if the call ends before it.
func (s *selector) explicitScope(c builtinCall, i int) spirv.ID {
	if i < len(c.args) {
		return s.memoryScope(c.args[i])
	}
	return s.scope(ir.ScopeDevice)
}

// explicitOrder is like [selector.explicitScope] for an order. Adjust makes it one that the instruction takes.
func (s *selector) explicitOrder(c builtinCall, i int, adjust func(ir.Ordering) ir.Ordering) spirv.ID {
	if i >= len(c.args) {
		return s.semantics(ir.SeqCst)
	}
	return s.id(s.memoryOrder(c.args[i], func(o ir.Ordering) spirv.MemorySemantics { return semanticsOf(adjust(o)) }))
}

// orderFor returns a function that drops the half of an ordering which op has no access for.
func orderFor(op spirv.Op) func(ir.Ordering) ir.Ordering {
	kept, dropped := ir.Acquire, ir.Release
	switch op {
	case spirv.OpAtomicLoad:
	case spirv.OpAtomicStore, spirv.OpAtomicFlagClear:
		kept, dropped = dropped, kept
	default:
		return func(o ir.Ordering) ir.Ordering { return o }
	}
	return func(o ir.Ordering) ir.Ordering {
		switch o {
		case dropped:
			return ir.Monotonic
		case ir.AcqRel:
			return kept
		}
		return o
	}
}

func lowerC11Atomic(s *selector, c builtinCall) spirv.ID {
	op, t := spirv.Op(c.code), s.atomicType(c)
	// The object decides the sign: an atomic_uintptr_t takes an intptr_t too.
	if c.unsignedCode != 0 && c.mangled.Param(0).Kind == mangle.Unsigned {
		op = spirv.Op(c.unsignedCode)
	}
	var values []spirv.ID
	if op != spirv.OpAtomicLoad {
		values = append(values, s.value(c.args[1]))
	}
	if op == spirv.OpAtomicFAddEXT && c.name == "fetch_sub" {
		values[0] = s.op(spirv.OpFNegate, s.typ(t), values[0])
	}
	order := 1 + len(values)
	return s.atomicOp(op, t, c.args[0], s.explicitScope(c, order+1), s.explicitOrder(c, order, orderFor(op)), values...)
}

// lowerCompareExchange compares bits, of floats too.
func lowerCompareExchange(s *selector, c builtinCall) spirv.ID {
	t, desired := s.m.IntType(int(s.m.BitsOf(s.atomicType(c)))), s.value(c.args[2])
	if t != c.generic {
		desired = s.op(spirv.OpBitcast, s.typ(t), desired)
	}
	failure, knownFailure := orderFor(spirv.OpAtomicLoad), ir.Monotonic
	if len(c.args) > 4 {
		if n, fixed := s.m.Uint(c.args[4]); fixed {
			knownFailure = failure(memoryOrders[min(n, uint64(len(memoryOrders)-1))])
		}
	}
	success := s.explicitOrder(c, 3, func(o ir.Ordering) ir.Ordering { return coveringOrder(o, knownFailure) })
	slot := s.writablePointerTo(c, c.args[1], t)
	expected := s.op(spirv.OpLoad, s.typ(t), slot)
	old := s.atomicOp(spirv.Op(c.code), t, c.args[0], s.explicitScope(c, 5), success, s.explicitOrder(c, 4, failure), desired, expected)
	exchanged := s.op(spirv.OpIEqual, s.typ(ir.I1), old, expected)
	if s.isInLocalVariable(c.args[1]) {
		s.do(spirv.OpStore, slot, old)
	} else { // the exchange may have handed that memory to another work-item, as a push on a list does
		s.storeUnless(exchanged, c.args[1], old, t)
	}
	return s.boolAs(exchanged, c.result)
}

func (s *selector) isInLocalVariable(pointer ir.Value) bool {
	for range ir.MaxDepth {
		if op := s.f.Op(pointer); op != ir.OpAddrSpaceCast && op != ir.OpBitCast && op != ir.OpGetElementPtr {
			break
		}
		pointer = s.f.Arg(pointer, 0)
	}
	return s.spaceOf(pointer) == target.Function
}

// storeUnless stores a t where a condition is false. That takes a branch, so it gets a function of its own.
func (s *selector) storeUnless(condition spirv.ID, address ir.Value, value spirv.ID, t ir.Type) {
	pointer, slot := s.f.TypeOf(address), s.pointerType(s.spaceOf(address), t)
	id := s.helper(s.m.FuncType(ir.Void, ir.I1, pointer, t), func(params []spirv.ID) {
		store, done := s.out.NewID(), s.out.NewID()
		s.do(spirv.OpBranchConditional, params[0], done, store)
		s.do(spirv.OpLabel, store)
		s.do(spirv.OpStore, s.reinterpret(params[1], s.typ(pointer), slot), params[2])
		s.do(spirv.OpBranch, done)
		s.do(spirv.OpLabel, done)
		s.do(spirv.OpReturn)
	})
	s.op(spirv.OpFunctionCall, s.typ(ir.Void), id, condition, s.plainValue(address), value)
}

func lowerAtomicFlag(s *selector, c builtinCall) spirv.ID {
	op := spirv.Op(c.code)
	s.checkWritable(c, c.args[0])
	operands := []spirv.ID{s.atomicPointer(c.args[0], ir.I32), s.explicitScope(c, 2), s.explicitOrder(c, 1, orderFor(op))}
	if !op.HasResult() {
		s.do(op, operands...)
		return 0
	}
	return s.boolAs(s.op(op, s.typ(ir.I1), operands...), c.result)
}
