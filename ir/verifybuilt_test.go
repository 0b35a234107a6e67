package ir_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/llc-spirv/llcspirv/internal/parallel"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These are the mistakes that text cannot spell, or that its reader catches first.
func TestVerifyNamesMistakesOfABuilder(t *testing.T) {
	nest := func(b *ir.Builder, levels int, wrap func(ir.Type) ir.Type) {
		typ := ir.I8
		for range levels {
			typ = wrap(typ)
		}
		b.Alloca(typ)
	}
	void := func(op ir.Opcode) ir.Inst { return ir.Inst{Op: op, Type: ir.Void} }
	for want, build := range map[string]func(b *ir.Builder, x ir.Value){
		"add needs two operands of one type, but has i32 and i64": func(b *ir.Builder, x ir.Value) { b.Add(x, b.Int(ir.I64, 1)) },
		"fadd works on floats, not on i32":                        func(b *ir.Builder, x ir.Value) { b.FAdd(x, x) },
		"operand 1 of mul: it is missing":                         func(b *ir.Builder, x ir.Value) { b.Mul(0, x) },
		"operand 1 of sub: it belongs to another function":        func(b *ir.Builder, x ir.Value) { b.Sub(99, x) },
		"a constant belongs to another module":                    func(b *ir.Builder, x ir.Value) { b.Add(x, ir.ConstAt(1000)) },
		"a type is missing":                                       func(b *ir.Builder, _ ir.Value) { b.Alloca(0) },
		"a type belongs to another module":                        func(b *ir.Builder, _ ir.Value) { b.Alloca(1000) },
		"the opcode is unknown":                                   func(b *ir.Builder, _ ir.Value) { b.Emit(void(200)) },
		"store cannot have 1 operands":                            func(b *ir.Builder, x ir.Value) { b.Emit(void(ir.OpStore), x) },
		"this add gives i32, but is said to give void":            func(b *ir.Builder, x ir.Value) { b.Emit(void(ir.OpAdd), x, x) },
		"icmp has no predicate 1 (oeq)":                           func(b *ir.Builder, x ir.Value) { b.ICmp(ir.FloatOEQ, x, x) },
		"ret comes after the terminator of block number 1":        func(b *ir.Builder, _ ir.Value) { b.Unreachable() },
		"block number 1 does not end with a terminator":           func(b *ir.Builder, _ ir.Value) { b.Start(b.NewBlock()) },
		"block number 1 is in the body twice":                     func(b *ir.Builder, _ ir.Value) { b.Start(b.Block()) },
		"it names a block that is not in the body":                func(b *ir.Builder, _ ir.Value) { b.Br(b.NewBlock()) },
		"the target of a branch must be a block":                  func(b *ir.Builder, x ir.Value) { b.Emit(void(ir.OpBr), x) },
		"the condition of br has type i32, but must have type i1": func(b *ir.Builder, x ir.Value) { b.CondBr(x, b.Block(), b.Block()) },
		"a case of switch has type i1, but must have type i32": func(b *ir.Builder, x ir.Value) {
			b.Switch(x, b.Block(), ir.Case{Value: b.Bool(true), Target: b.Block()})
		},
		"the entry block has no predecessors": func(b *ir.Builder, _ ir.Value) { b.Phi(ir.I32) },
		"fneg uses the result of freeze, which is in no block": func(b *ir.Builder, _ ir.Value) {
			b.FNeg(b.Func.NewInst(ir.Inst{Op: ir.OpFreeze, Type: ir.Float}, b.Zero(ir.Float)))
		},
		"the call of @f has 0 arguments, but i32 (i32) takes 1":        func(b *ir.Builder, _ ir.Value) { b.Call(b.Func) },
		"argument 1 of the call of @f has type i1, but must have type": func(b *ir.Builder, _ ir.Value) { b.Call(b.Func, b.Bool(true)) },
		"the address of load has type i32, but must be a pointer":      func(b *ir.Builder, x ir.Value) { b.Load(ir.I32, x) },
		"atomicrmw needs an ordering":                                  func(b *ir.Builder, x ir.Value) { b.AtomicRMW(ir.Access{}, ir.RMWAdd, b.Alloca(ir.I32), x) },
		"fence has an unknown scope":                                   func(b *ir.Builder, _ ir.Value) { b.Fence(ir.SeqCst, 9) },
		"the alignment is above the limit":                             func(b *ir.Builder, x ir.Value) { b.StoreWith(ir.Access{Align: 40}, x, b.Alloca(ir.I32)) },
		"extractvalue names member 1 of { i32 }, which has 1":          func(b *ir.Builder, _ ir.Value) { b.ExtractValue(b.Zero(b.StructType(ir.I32)), 1) },
		"an integer type has 1 to 8388608 bits":                        func(b *ir.Builder, _ ir.Value) { b.Alloca(b.IntType(ir.MaxIntBits + 1)) },
		"a vector holds integers, floats or pointers, not {}":          func(b *ir.Builder, _ ir.Value) { b.Alloca(b.VectorType(2, b.StructType())) },
		"an array cannot hold void":                                    func(b *ir.Builder, _ ir.Value) { b.Alloca(b.ArrayType(2, ir.Void)) },
		"a struct cannot hold token":                                   func(b *ir.Builder, _ ir.Value) { b.Alloca(b.StructType(ir.Token)) },
		"nested deeper than the limit of 256": func(b *ir.Builder, _ ir.Value) {
			nest(b, 100_000, func(t ir.Type) ir.Type { return b.ArrayType(1, t) })
		},
		"a type of many parts is too large": func(b *ir.Builder, _ ir.Value) {
			nest(b, 60, func(t ir.Type) ir.Type { return b.StructType(t, t) })
		},
		"a constant of type [2 x i1] cannot have 1 members": func(b *ir.Builder, _ ir.Value) { b.Freeze(b.Aggregate(b.ArrayType(2, ir.I1), b.Bool(true))) },
		"member 0 of a constant { i8 } has type i1":         func(b *ir.Builder, _ ir.Value) { b.Aggregate(b.StructType(ir.I8), b.Bool(true)) },
		"expected a constant":                               func(b *ir.Builder, x ir.Value) { b.Freeze(b.Aggregate(b.StructType(ir.I32), x)) },
		"load cannot be a constant expression":              func(b *ir.Builder, _ ir.Value) { b.Freeze(b.NewExpr(ir.I8, ir.Expr{Op: ir.OpLoad})) },
		"@g is used but never declared":                     func(b *ir.Builder, _ ir.Value) { b.Freeze(b.NewGlobal("g", b.PointerType(0)).Value) },
		"@g: its initializer has type i1, but it holds i8":  func(b *ir.Builder, _ ir.Value) { b.NewVariable("g", 1, ir.I8).Init = b.Bool(true) },
		"it has internal linkage but no definition":         func(b *ir.Builder, _ ir.Value) { b.NewVariable("g", 1, ir.I8).Linkage = ir.Internal },
		"another global has this name":                      func(b *ir.Builder, _ ir.Value) { b.NewVariable("f", 1, ir.I8) },
		"its type is i8, which is no function type":         func(b *ir.Builder, _ ir.Value) { b.NewFunction("g", ir.I8) },
		"its attributes do not exist":                       func(b *ir.Builder, _ ir.Value) { b.Func.Attrs = 7 },
		"it names a metadata node that does not exist":      func(b *ir.Builder, _ ir.Value) { b.NewTuple(7) },
		"@g is used but has been removed": func(b *ir.Builder, _ ir.Value) {
			b.Freeze(b.NewVariable("g", 1, ir.I8).Value)
			b.Variables = nil
		},
	} {
		b, x := newBody()
		build(b, x)
		b.Ret(x)
		assert.ErrorContains(t, b.Verify(), want)
	}
}

// chains builds functions of 1000 instructions each, in which some values cross blocks.
func chains(functions int) *ir.Module {
	m := ir.NewModule()
	for range functions {
		f := m.NewFunction("", m.FuncType(ir.I32, m.PointerType(1)))
		b := ir.NewBuilder(f)
		sum := b.Int(ir.I32, 0)
		for i := range 125 {
			next := b.NewBlock()
			address := b.GetElementPtr(ir.I32, f.Param(0), b.Int(ir.I64, int64(i)))
			sum = b.Xor(b.Add(sum, b.Mul(b.Load(ir.I32, address), sum)), b.Int(ir.I32, 5))
			b.Store(sum, address)
			b.CondBr(b.ICmp(ir.IntEQ, sum, sum), next, next)
			b.Start(next)
		}
		b.Ret(sum)
	}
	return m
}

func TestVerifyGathersErrorsInOrder(t *testing.T) {
	m := chains(40)
	require.NoError(t, m.VerifyWith(parallel.Functions))
	for i, f := range m.Functions[5:] {
		f.Name = string(rune('A' + i))
		f.Args(f.Terminator(f.Entry()))[0] = f.Param(0)
	}
	var list ir.Errors
	require.ErrorAs(t, m.VerifyWith(parallel.Functions), &list)
	require.Len(t, list, 20)
	for i, e := range list {
		assert.Equal(t, m.Functions[5+i].Name, e.Function)
	}
	assert.Equal(t, error(list), m.Verify())
	assert.NoError(t, m.Functions[4].Verify())
	assert.Equal(t, error(list[:1]), m.Functions[5].Verify())
}

func TestVerifySurvivesAnyInstruction(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	accepted := 0
	for range 30_000 {
		b, _, _ := countingLoop()
		f, vector, pointer := b.Func, b.VectorType(2, ir.I32), b.PointerType(0)
		types := []ir.Type{0, 9999, ir.Void, ir.Label, ir.Token, ir.I1, ir.I32, ir.I32, ir.Float, vector, pointer, b.StructType(ir.I32, ir.I1), f.Content}
		values := []ir.Value{0, 9999, 1, 3, 4, f.Value, ir.ConstAt(0), ir.MD(0).Value(), ir.MD(9).Value(), ir.Block(0).Value(), ir.Block(2).Value()}
		for _, typ := range types[4:12] {
			values = append(values, b.Zero(typ), b.Poison(typ))
		}
		inst := ir.Inst{
			Op: ir.Opcode(random.IntN(int(ir.NumOpcodes) + 1)), Flags: ir.Flags(random.Uint32()),
			Type: types[random.IntN(len(types))], Elem: types[random.IntN(len(types))], Access: ir.Access{Order: ir.Ordering(random.IntN(8))},
		}
		inst.SetPred(ir.Predicate(random.IntN(48)))
		args := make([]ir.Value, random.IntN(5))
		for i := range args {
			args[i] = values[random.IntN(len(values))]
		}
		loop := f.Blocks[1]
		f.SetInsts(loop, slices.Insert(f.Insts(loop), random.IntN(5), f.NewInst(inst, args...)))
		if b.Verify() == nil {
			accepted++
		}
	}
	assert.InDelta(t, 150, accepted, 149, "a few random instructions are valid, and most are not")
}

func BenchmarkVerify(b *testing.B) {
	m := chains(100)
	b.ReportAllocs()
	for b.Loop() {
		require.NoError(b, m.Verify())
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/100_000, "ns/inst")
}
