package opt_test

import (
	"flag"
	"math/rand/v2"
	"testing"

	"github.com/llc-spirv/llcspirv/internal/opt"
	"github.com/llc-spirv/llcspirv/interp"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/stretchr/testify/require"
)

var programs = flag.Uint64("programs", 1000, "number of random programs")

// objectSize is the size of every alloca and buffer of a random program.
const objectSize = 32

// A generator writes well-defined functions that move data between allocas and
// two overlapping buffers, in all types and by all means, under any control flow.
type generator struct {
	*ir.Builder
	*rand.Rand
	types   []ir.Type
	objects []ir.Value
	values  []ir.Value // those that dominate the current block
	callee  *ir.Function
}

func randomModule(seed uint64) *ir.Module {
	m, random := ir.NewModule(), rand.New(rand.NewPCG(seed, 0))
	all := []ir.Type{
		ir.I8, ir.I16, ir.I32, ir.I64, ir.Float, ir.Double, m.IntType(24), m.IntType(128), m.VectorType(3, ir.I8), m.VectorType(4, ir.I8),
		m.VectorType(2, ir.I16), m.VectorType(3, ir.I32), m.VectorType(4, ir.I32), m.VectorType(4, ir.Float), m.VectorType(2, ir.I64),
		m.StructType(ir.I32, m.ArrayType(2, ir.I16)), m.PackedStructType(ir.I8, ir.Float),
	}
	// With few types, accesses often agree.
	random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	g := generator{Rand: random, types: append(all[:random.IntN(4)], ir.I32)}
	for _, name := range []string{"leaf", "middle", "main"} {
		f := m.NewFunction(name, m.FuncType(ir.I32, m.PointerType(0), m.PointerType(0), ir.I32))
		if name != "main" {
			first := ir.AttrSet{Flags: ir.ByVal, Pointee: m.ArrayType(objectSize, ir.I8)}
			f.Linkage, f.Attrs = ir.Internal, m.AddAttrs(&ir.Attrs{Params: []ir.AttrSet{pick(&g, first, ir.AttrSet{})}})
		}
		g.function(f)
		g.callee = f
	}
	return m
}

func pick[T any](g *generator, from ...T) T { return from[g.IntN(len(from))] }

func (g *generator) number(t ir.Type, x int) ir.Value { return g.Builder.Int(t, int64(x)) }

func (g *generator) function(f *ir.Function) {
	g.Builder = ir.NewBuilder(f)
	g.objects, g.values = []ir.Value{f.Param(0), f.Param(1)}, []ir.Value{f.Param(2)}
	fuel := g.Alloca(ir.I32)
	g.Store(g.number(ir.I32, 12), fuel)
	for range 3 {
		alloca := g.Alloca(pick(g, g.ArrayType(8, ir.I32), g.ArrayType(2, g.VectorType(3, ir.Float)), g.StructType(ir.I8, ir.Double, ir.I16, g.ArrayType(3, ir.I32))))
		g.transfer(alloca, pick(g, g.objects...), objectSize)
		g.objects = append(g.objects, alloca)
	}
	g.statements()
	shared := len(g.values)

	blocks := make([]ir.Block, 2+g.IntN(8))
	for i := range blocks {
		blocks[i] = g.NewBlock()
	}
	g.Br(blocks[0])
	exit := blocks[len(blocks)-1]
	for i, block := range blocks[:len(blocks)-1] {
		g.Start(block)
		g.values = g.values[:shared]
		g.statements()
		switch later := blocks[i+1:]; g.IntN(5) {
		case 0:
			g.Br(pick(g, later...))
		case 1:
			left := g.Sub(g.Load(ir.I32, fuel), g.number(ir.I32, 1))
			g.Store(left, fuel)
			g.CondBr(g.ICmp(ir.IntSGT, left, g.number(ir.I32, 0)), pick(g, blocks...), pick(g, later...))
		case 2:
			g.Switch(g.And(g.value(ir.I32), g.number(ir.I32, 3)), pick(g, later...),
				ir.Case{Value: g.number(ir.I32, 0), Target: pick(g, later...)}, ir.Case{Value: g.number(ir.I32, 1), Target: pick(g, later...)})
		default:
			g.CondBr(g.condition(), later[0], pick(g, later...))
		}
	}
	g.Start(exit)
	g.values = g.values[:shared]
	g.transfer(f.Param(1), pick(g, g.objects[2:]...), objectSize)
	g.Ret(g.Load(ir.I32, g.address(4)))
}

// address returns a place of the given size. Now and then its offset is not constant.
func (g *generator) address(size uint64) ir.Value {
	step := pick(g, 1, int(size), int(size), int(size), int(size), 4)
	offset := g.number(ir.I32, g.IntN(objectSize-int(size)+1)/step*step)
	if g.IntN(40) == 0 {
		offset = g.Select(g.condition(), offset, g.number(ir.I32, 0))
	}
	return g.GetElementPtr(ir.I8, pick(g, g.objects...), offset)
}

func (g *generator) transfer(to, from ir.Value, size int) {
	name := "memmove"
	if g.IntN(4) == 0 {
		name, from = "memset", g.number(ir.I8, pick(g, 0, 0x81))
	}
	p, source := g.TypeOf(to), g.TypeOf(from)
	g.Call(g.Intrinsic(name, g.FuncType(ir.Void, p, source, ir.I64, ir.I1), p, source, ir.I64), to, from, g.number(ir.I64, size), g.Bool(false))
}

func (g *generator) value(t ir.Type) ir.Value {
	for range 4 {
		if v := pick(g, g.values...); g.TypeOf(v) == t {
			return v
		}
	}
	if g.Kind(g.Scalar(t)) == ir.IntKind && g.IntN(2) == 0 {
		return g.number(t, pick(g, 0, 1, -1, g.IntN(1000)))
	}
	return g.Load(t, g.address(g.Info(t).StoreSize))
}

func (g *generator) condition() ir.Value {
	c := g.ICmp(ir.IntEQ+ir.Predicate(g.IntN(10)), g.value(ir.I32), g.value(ir.I32))
	if g.IntN(3) == 0 {
		return g.ICmp(pick(g, ir.IntEQ, ir.IntNE, ir.IntSLT), g.Cast(pick(g, ir.OpZExt, ir.OpSExt), c, ir.I32), g.number(ir.I32, 0))
	}
	return c
}

func (g *generator) statements() {
	for range pick(g, 0, 0, 2, 5, 9) {
		switch t := pick(g, g.types...); g.IntN(12) {
		case 0:
			size := pick(g, 4, 8, 16, g.IntN(objectSize)+1)
			g.transfer(g.address(uint64(size)), g.address(uint64(size)), size)
		case 1:
			if g.callee != nil {
				call := g.Call(g.callee, pick(g, g.objects...), pick(g, g.objects...), g.value(ir.I32))
				g.Func.Inst(call).Attrs, g.values = g.callee.Attrs, append(g.values, call)
			}
		case 2, 3, 4, 5, 6:
			g.Store(g.value(t), g.address(g.Info(t).StoreSize))
		default:
			g.values = append(g.values, g.expression(t))
		}
	}
}

func (g *generator) expression(t ir.Type) ir.Value {
	x, lanes := g.value(t), g.Lanes(t)
	switch choice := g.IntN(6); {
	case choice == 0 && lanes > 0:
		mask := make([]int, lanes)
		for i := range mask {
			mask[i] = pick(g, i, g.IntN(2*lanes))
		}
		return g.ShuffleVector(x, g.value(t), mask...)
	case choice == 1 && lanes > 0:
		return g.InsertElement(x, g.ExtractElement(g.value(t), g.number(ir.I32, g.IntN(lanes))), g.number(ir.I32, g.IntN(lanes)))
	case choice == 2 || g.Kind(g.Scalar(t)) != ir.IntKind:
		return g.Select(g.condition(), x, g.value(t))
	case choice == 3:
		for _, to := range []ir.Type{g.Like(t, pick(g, ir.I1, ir.I8, ir.I64)), g.Like(t, pick(g, ir.I16, ir.I64)), t} {
			x = pick(g, g.ZExtOrTrunc, g.SExtOrTrunc)(x, to)
		}
		return x
	case choice == 4:
		return g.Binary(ir.OpUDiv+ir.Opcode(g.IntN(7)), x, g.number(t, 1+g.IntN(7)))
	}
	return g.Binary(pick(g, ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor), x, g.value(t))
}

// outcome runs main on two overlapping parts of one buffer, and returns its result and that buffer.
func outcome(t *testing.T, m *ir.Module, seed uint64) (interp.Value, []byte) {
	require.NoError(t, m.Verify(), "seed %d", seed)
	vm, err := interp.New(m, interp.Options{})
	require.NoError(t, err)
	random, data := rand.New(rand.NewPCG(seed, 1)), make([]byte, 2*objectSize)
	for i := range data {
		data[i] = byte(random.Uint32())
	}
	address, err := vm.Map("data", data)
	require.NoError(t, err)
	result, err := vm.Call("main", interp.Value{address}, interp.Value{address + 4*random.Uint64N(9)}, interp.Int(random.Int32()))
	require.NoError(t, err, "seed %d", seed)
	return result, data
}

func TestRandomProgramsKeepTheirMeaning(t *testing.T) {
	for seed := range *programs {
		m := randomModule(seed)
		wantResult, wantData := outcome(t, m, seed)
		steps := [][]func(*ir.Module) error{
			{opt.Optimize}, {passes["inline"], passes["promote"]}, {passes["simplify"], passes["clean"], passes["promote"]},
		}[seed%3]
		for _, step := range steps {
			require.NoError(t, step(m))
			result, data := outcome(t, m, seed)
			require.Equal(t, wantResult, result, "seed %d", seed)
			require.Equal(t, wantData, data, "seed %d", seed)
		}
	}
}
