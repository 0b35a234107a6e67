package expand

import (
	"math"
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// maxBoundedAlloca is the most bytes that a variable alloca may reserve for its greatest count.
const maxBoundedAlloca = 1 << 16

// Flow moves allocas to the entry block and gives them constant counts, as SPIR-V's
// variables have. It also replaces selects of handles and phis of sampled images,
// and keeps undefined values from reaching a freeze.
func Flow(m *ir.Module, t *target.Target) error {
	handles, dynamic := hasHandles(m, t.Vulkan), make([]bool, m.NumGlobals())
	err := expandFunctions(m, t, func(x *expander) {
		if handles {
			x.branchOnHandles()
			x.mergeSampledImagesInMemory()
		}
		dynamic[x.Func.Index] = x.Func.MayHave(ir.OpAlloca) && hasDynamicAlloca(x.Func)
	})
	if err != nil {
		return err
	}
	var captures captures
	for _, f := range m.Functions { // in turn, since an alloca is followed into the functions that it is passed to
		if !dynamic[f.Index] {
			continue
		}
		x := &expander{Builder: ir.NewBuilder(f), target: t}
		if x.placeAllocas(&captures); x.err != nil {
			return x.err
		}
	}
	settleFreezes(m, t)
	return nil
}

// hasHandles reports whether m has a target type. In Vulkan only inline ones count, as package logical replaces the others.
func hasHandles(m *ir.Module, vulkan bool) bool {
	for t := range ir.Type(m.NumTypes()) {
		if m.Kind(t) == ir.TargetKind && (!vulkan || m.Info(t).Name == "spirv.Type") {
			return true
		}
	}
	return false
}

// branchOnHandles turns each select of what is or holds a target type, which OpSelect does not take, into a phi.
func (x *expander) branchOnHandles() {
	f := x.Func
	selectsHandle := func(v ir.Value) bool { return f.Op(v) == ir.OpSelect && x.Info(f.TypeOf(v)).Traits&ir.HoldsTarget != 0 }
	if mayContain(f, ir.OpSelect, selectsHandle) {
		x.Rewrite(func(v ir.Value) bool {
			return selectsHandle(v) && x.Become(x.when(f.Arg(v, 0), f.Arg(v, 2), func() ir.Value { return f.Arg(v, 1) }))
		})
	}
}

// hasDynamicAlloca reports whether f may have an alloca that is not yet an ordinary variable of its entry block.
func hasDynamicAlloca(f *ir.Function) bool {
	ordinary := 0
	for _, v := range f.Insts(f.Entry()) {
		if f.Op(v) != ir.OpAlloca {
			continue
		}
		if count, _ := f.Module.Uint(f.Arg(v, 0)); count == 0 || isGenericAlloca(f, v) {
			return true
		}
		ordinary++
	}
	if !mayContain(f, ir.OpAlloca, func(ir.Value) bool { ordinary--; return ordinary < 0 }) {
		return false
	}
	isAlloca := func(v ir.Value) bool { return f.Op(v) == ir.OpAlloca }
	return slices.ContainsFunc(f.Blocks[1:], func(b ir.Block) bool { return slices.ContainsFunc(f.Insts(b), isAlloca) })
}

func isGenericAlloca(f *ir.Function, v ir.Value) bool {
	return f.Op(v) == ir.OpAlloca && f.Module.Info(f.TypeOf(v)).Space == target.Generic
}

// privatizeAllocas turns an alloca in the generic address space, which holds no variable, into a cast of a private one.
func (x *expander) privatizeAllocas() {
	f := x.Func
	x.Rewrite(func(v ir.Value) bool {
		if !isGenericAlloca(f, v) {
			return false
		}
		private := *f.Inst(v)
		private.Type = x.PointerType(target.Function)
		return x.Become(x.Cast(ir.OpAddrSpaceCast, x.Emit(private, f.Arg(v, 0)), f.TypeOf(v)))
	})
}

func (x *expander) placeAllocas(captures *captures) {
	f := x.Func
	x.privatizeAllocas()
	outlives := captures.outlivingAllocas(f)
	var hoisted []ir.Value
	moves := make([]bool, f.NumValues())
	x.Rewrite(func(v ir.Value) bool {
		if f.Op(v) != ir.OpAlloca {
			return false
		}
		count, inEntry := f.Arg(v, 0), x.Block() == f.Entry()
		bound := x.upperBound(count, 6)
		switch {
		case inEntry && isSpecConstant(f, count):
			return false
		case hasVariableArrays(x.target) && (outlives[v] || !count.IsConst()):
			if count.IsConst() { // a constant count would make it an ordinary variable
				f.SetArgs(v, x.Freeze(count))
			}
			return false
		case outlives[v]:
			x.refuse(ir.Void, "this alloca gives new memory in each round of its loop, and the old may still be in use; %s", x.wayOut("move it out of the loop"))
		case x.ConstKind(count) != ir.ConstInt && bound > maxBoundedAlloca/max(x.SizeOf(f.Inst(v).Elem), 1):
			x.refuse(ir.Void, "the size of this alloca is only known at run time; %s", x.wayOut("give it a constant size"))
		}
		f.SetArgs(v, x.FromBits(either(bound > math.MaxInt32, ir.I64, ir.I32), max(bound, 1)))
		if !inEntry {
			hoisted, moves[v] = append(hoisted, v), true
		}
		return false
	})
	f.DeleteFunc(func(v ir.Value) bool { return int(v) < len(moves) && moves[v] })
	f.SetInsts(f.Entry(), slices.Concat(hoisted, f.Insts(f.Entry())))
}

func (x *expander) wayOut(change string) string {
	if x.target.Vulkan {
		return change
	}
	return change + ", or pass -spirv-ext=+" + spirv.SPV_INTEL_variable_length_array.String()
}

// isSpecConstant reports whether v is a specialization constant, which may be the length of an array.
func isSpecConstant(f *ir.Function, v ir.Value) bool {
	callee := f.Callee(v)
	return callee != nil && callee.IsDeclaration() && strings.Contains(callee.Name, "__spirv_SpecConstant")
}

// upperBound returns a number that the unsigned integer v never exceeds, looking through at most depth instructions.
func (x *expander) upperBound(v ir.Value, depth int) uint64 {
	if n, known := x.Uint(v); known || x.IsUndefined(v) {
		return n
	}
	f, greatest := x.Func, uint64(math.MaxUint64)>>max(64-x.width(x.TypeOf(v)), 0)
	if depth == 0 || x.width(x.TypeOf(v)) > 64 {
		return greatest
	}
	of := func(i int) uint64 { return x.upperBound(f.Arg(v, i), depth-1) }
	bound := greatest
	switch op := f.Op(v); op {
	case ir.OpZExt, ir.OpTrunc, ir.OpUDiv:
		bound = of(0)
	case ir.OpLShr:
		by, _ := x.Uint(f.Arg(v, 1))
		bound = of(0) >> by
	case ir.OpSExt:
		if of(0) < 1<<(x.width(x.TypeOf(f.Arg(v, 0)))-1) {
			bound = of(0)
		}
	case ir.OpAnd:
		bound = min(of(0), of(1))
	case ir.OpURem:
		bound = min(of(0), of(1)-1)
	case ir.OpSelect:
		bound = max(of(1), of(2))
	case ir.OpPhi:
		if len(f.Args(v)) <= 8 {
			bound = 0
			for i := 0; i < len(f.Args(v)); i += 2 {
				bound = max(bound, of(i))
			}
		}
	case ir.OpAdd, ir.OpOr, ir.OpMul, ir.OpShl:
		switch a, b := of(0), of(1); {
		case max(a, b) > math.MaxUint32:
		case op == ir.OpMul:
			bound = a * b
		case op != ir.OpShl:
			bound = a + b
		case b < 32:
			bound = a << b
		}
	case ir.OpCall:
		if callee := f.Callee(v); callee != nil && callee.Intrinsic == "umin" {
			bound = min(of(1), of(2))
		}
	}
	return min(bound, greatest)
}
