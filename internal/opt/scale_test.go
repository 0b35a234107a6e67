package opt_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/llc-spirv/llcspirv/internal/opt"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A shape builds n repeats of something on which a textbook algorithm takes quadratic time.
type shape struct {
	name  string
	build func(b *ir.Builder, n int)
}

// unknown returns a condition that cannot be folded.
func unknown(b *ir.Builder) ir.Value { return b.WithFlags(b.Load(ir.I1, b.Func.Param(0)), ir.Volatile) }

func increment(b *ir.Builder, variable ir.Value) {
	b.Store(b.Add(b.Load(ir.I32, variable), b.Int(ir.I32, 1)), variable)
}

func observe(b *ir.Builder, variable ir.Value) { b.Store(b.Load(ir.I32, variable), b.Func.Param(0)) }

func variables(b *ir.Builder, n int) []ir.Value {
	list := make([]ir.Value, n)
	for i := range list {
		list[i] = b.Alloca(ir.I32)
		b.Store(b.Int(ir.I32, int64(i)), list[i])
	}
	return list
}

func goOnIf(b *ir.Builder, condition ir.Value, otherwise ir.Block) {
	next := b.NewBlock()
	b.CondBr(condition, next, otherwise)
	b.Start(next)
}

func fallInto(b *ir.Builder, next ir.Block) {
	b.Br(next)
	b.Start(next)
}

func callChain(b *ir.Builder, n int, flags ir.AttrFlags) {
	attrs := b.AddAttrs(&ir.Attrs{Func: ir.AttrSet{Flags: flags}})
	for caller := b; n > 0; n-- {
		f := b.NewFunction("", b.Func.Content)
		f.Linkage, f.Attrs = ir.Internal, attrs
		caller.Call(f, caller.Func.Param(0))
		if unknown(caller); caller != b {
			caller.RetVoid()
		}
		if caller = ir.NewBuilder(f); n == 1 {
			caller.RetVoid()
		}
	}
}

var shapes = []shape{
	{"long-lived variables and early exits", func(b *ir.Builder, n int) {
		all, exit := variables(b, n), b.NewBlock()
		for _, v := range all {
			join := b.NewBlock()
			goOnIf(b, unknown(b), join)
			increment(b, v)
			fallInto(b, join)
		}
		for _, v := range all {
			observe(b, v)
			goOnIf(b, unknown(b), exit)
		}
		fallInto(b, exit)
	}},
	{"nested do-while loops", func(b *ir.Builder, n int) {
		v, headers := variables(b, 1)[0], make([]ir.Block, n)
		for i := range headers {
			headers[i] = b.NewBlock()
			fallInto(b, headers[i])
			increment(b, v)
		}
		for i := range headers {
			goOnIf(b, unknown(b), headers[n-1-i])
		}
		observe(b, v)
	}},
	{"wide switch", func(b *ir.Builder, n int) {
		v, head, exit := variables(b, 1)[0], b.Block(), b.NewBlock()
		cases := make([]ir.Case, n)
		for i := range cases {
			cases[i] = ir.Case{Value: b.Int(ir.I32, int64(i)), Target: b.NewBlock()}
			b.Start(cases[i].Target)
			b.Store(cases[i].Value, v)
			b.Br(exit)
		}
		b.Resume(head)
		b.Switch(b.Load(ir.I32, b.Func.Param(0)), exit, cases...)
		b.Start(exit)
		observe(b, v)
	}},
	{"constant branches", func(b *ir.Builder, n int) {
		v := variables(b, 1)[0]
		for range n {
			join := b.NewBlock()
			goOnIf(b, b.ICmp(ir.IntSGE, b.Load(ir.I32, v), b.Int(ir.I32, 0)), join)
			increment(b, v)
			fallInto(b, join)
		}
		observe(b, v)
	}},
	{"chain of copies", func(b *ir.Builder, n int) {
		all, p := variables(b, n), b.PointerType(0)
		memcpy := b.Intrinsic("memcpy", b.FuncType(ir.Void, p, p, ir.I64, ir.I1), p, p, ir.I64)
		for i := 1; i < n; i++ {
			b.Call(memcpy, all[i], all[i-1], b.Int(ir.I64, 4), b.Bool(false))
		}
		observe(b, all[n-1])
	}},
	{"disjoint stores", func(b *ir.Builder, n int) {
		for i := range n {
			increment(b, b.GetElementPtr(ir.I32, b.Func.Param(0), b.Int(ir.I64, int64(i))))
		}
	}},
	{"chain of calls", func(b *ir.Builder, n int) { callChain(b, n, 0) }},
	{"chain of always-inline calls", func(b *ir.Builder, n int) { callChain(b, n, ir.AlwaysInline) }},
}

func (s shape) module(n int) *ir.Module {
	m := ir.NewModule()
	b := ir.NewBuilder(m.NewFunction("main", m.FuncType(ir.Void, m.PointerType(1))))
	s.build(b, n)
	b.RetVoid()
	return m
}

func TestLargeShapes(t *testing.T) {
	for _, s := range shapes {
		for _, first := range []string{"optimize", "inline"} {
			m := s.module(10_000)
			require.NoError(t, passes[first](m), s.name)
			require.NoError(t, passes["promote"](m), s.name)
			require.NoError(t, m.Verify(), s.name)
			for v := range m.Functions[0].All() {
				require.True(t, m.Functions[0].Op(v) != ir.OpAlloca, s.name)
			}
		}
	}
}

func TestManyFunctionsGiveOneResult(t *testing.T) {
	build := func() *ir.Module {
		m := randomModule(1)
		callee := m.Function("middle")
		callee.Attrs = m.AddAttrs(&ir.Attrs{Func: ir.AttrSet{Flags: ir.AlwaysInline}, Params: callee.Attributes().Params})
		g := generator{Rand: rand.New(rand.NewPCG(1, 1)), types: []ir.Type{ir.I32, ir.I8}, callee: callee}
		for i := range 200 { // enough for several goroutines
			g.function(m.NewFunction(fmt.Sprint("f", i), callee.Content))
		}
		require.NoError(t, opt.Optimize(m))
		require.NoError(t, m.Verify())
		return m
	}
	assert.Equal(t, printed(build()), printed(build()))
}

func TestInliningThatDoublesIsBounded(t *testing.T) {
	m := ir.NewModule()
	attrs := m.AddAttrs(&ir.Attrs{Func: ir.AttrSet{Flags: ir.AlwaysInline}})
	callee := m.NewFunction("leaf", m.FuncType(ir.Void))
	for i := range 60 {
		f := m.NewFunction(fmt.Sprint("f", i), callee.Content)
		f.Linkage, f.Attrs = ir.Internal, attrs
		b := ir.NewBuilder(f)
		b.Call(callee)
		b.Call(callee)
		b.RetVoid()
		callee = f
	}
	callee.Linkage = ir.External
	assert.ErrorContains(t, passes["inline"](m.Clone()), "passes the limit")

	require.NoError(t, opt.Optimize(m))
	require.NoError(t, m.Verify())
	size := 0
	for _, f := range m.Functions {
		size += len(slices.Collect(f.All()))
	}
	assert.Less(t, size, 1<<19)
}

func BenchmarkOptimize(b *testing.B) {
	for _, s := range shapes {
		for _, n := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(s.name, "/", n), func(b *testing.B) {
				b.ReportAllocs()
				original := s.module(n)
				for b.Loop() {
					b.StopTimer()
					m := original.Clone()
					b.StartTimer()
					require.NoError(b, opt.Optimize(m))
				}
			})
		}
	}
}
