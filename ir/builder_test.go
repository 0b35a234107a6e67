package ir_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv/interp"
	"github.com/llc-spirv/llcspirv/ir"
)

func TestMisuseOfABuilder(t *testing.T) {
	same := func(vars []ir.Value) []ir.Value { return vars }
	for want, build := range map[string]func(b *ir.Builder, x ir.Value){
		"there is no parameter 1":                          func(b *ir.Builder, _ ir.Value) { b.Param(1) },
		"instruction 1 (freeze): it is in no block":        func(b *ir.Builder, x ir.Value) { ir.NewBuilder(b.Func).Freeze(x) },
		"instruction 1 (ret): it is in no block":           func(b *ir.Builder, _ ir.Value) { b.Resume(77) },
		"its body has a block of another function":         func(b *ir.Builder, _ ir.Value) { b.Start(77) },
		"AddIncoming must be a phi":                        func(b *ir.Builder, x ir.Value) { b.AddIncoming(b.Add(x, x), x, b.Block()) },
		"call needs a function of this module":             func(b *ir.Builder, x ir.Value) { other, _ := newBody(); b.Call(other.Func, x) },
		"an integer constant cannot have type float":       func(b *ir.Builder, _ ir.Value) { b.FNeg(b.Int(ir.Float, 1)) },
		"a float constant cannot have type i32":            func(b *ir.Builder, x ir.Value) { b.Add(x, b.Float(ir.I32, 1)) },
		"member 0 of a constant <2 x float> has type i32":  func(b *ir.Builder, _ ir.Value) { b.FNeg(b.Splat(b.VectorType(2, ir.Float), b.Zero(ir.I32))) },
		"no instruction or global uses: a type is missing": func(b *ir.Builder, _ ir.Value) { b.StructType(1000) },
		"one value for each of its variables": func(b *ir.Builder, x ir.Value) {
			b.For(x, x, []ir.Value{x}, func(ir.Value, []ir.Value) []ir.Value { return nil })
		},
		"the condition of br has type i32": func(b *ir.Builder, x ir.Value) { b.While(nil, func([]ir.Value) ir.Value { return x }, same) },
		"operand 3 of phi: it is missing": func(b *ir.Builder, x ir.Value) {
			b.IfElse(b.Bool(true), func() ir.Value { return x }, func() ir.Value { return 0 })
		},
	} {
		b, x := newBody()
		build(b, x)
		b.Ret(x)
		assert.ErrorContains(t, b.Verify(), want)
	}
}

// The function counts the steps of Collatz's rule down to 1. It leaves early for 0, and from within the loop past 1000.
func TestStructuredFlow(t *testing.T) {
	b, x := newBody()
	n := func(x int64) ir.Value { return b.Int(ir.I32, x) }
	b.If(b.ICmp(ir.IntEQ, x, n(0)), func() { b.Ret(n(99)) })
	last := b.While([]ir.Value{x, n(0)}, func(vars []ir.Value) ir.Value { return b.ICmp(ir.IntNE, vars[0], n(1)) }, func(vars []ir.Value) []ir.Value {
		x := b.IfElse(b.ICmp(ir.IntUGT, vars[0], n(1000)), func() ir.Value { b.Ret(n(1000)); return 0 }, func() ir.Value { return vars[0] })
		vars[0] = b.IfElse(b.ZExtOrTrunc(x, ir.I1), func() ir.Value { return b.Add(b.Mul(x, n(3)), n(1)) }, func() ir.Value { return b.LShr(x, n(1)) })
		vars[1] = b.Add(vars[1], n(1))
		return vars
	})
	b.Ret(last[1])
	require.NoError(t, b.Verify())
	vm, err := interp.New(b.Module, interp.Options{})
	require.NoError(t, err)
	for start, want := range map[interp.Int]uint64{0: 99, 1: 0, 6: 8, 27: 1000} {
		got, err := vm.Call("f", start)
		require.NoError(t, err)
		assert.Equal(t, interp.Value{want}, got)
	}
}
