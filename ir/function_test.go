package ir_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// newBody starts a function from i32 to i32 in a new module.
func newBody() (*ir.Builder, ir.Value) {
	m := ir.NewModule()
	f := m.NewFunction("f", m.FuncType(ir.I32, ir.I32))
	return ir.NewBuilder(f), f.Param(0)
}

func randomGraph(random *rand.Rand) *ir.Function {
	b, x := newBody()
	blocks := make([]ir.Block, 1+random.IntN(14))
	for i := range blocks {
		blocks[i] = b.NewBlock()
	}
	pick := func() ir.Block { return blocks[random.IntN(len(blocks))] }
	b.Br(pick())
	for _, block := range blocks {
		b.Start(block)
		var cases []ir.Case
		for i := range random.IntN(3) {
			cases = append(cases, ir.Case{Value: b.Int(ir.I32, int64(i)), Target: pick()})
		}
		b.Switch(x, pick(), cases...)
	}
	return b.Func
}

func reachableAvoiding(f *ir.Function, avoided ir.Block) map[ir.Block]bool {
	reached := map[ir.Block]bool{}
	var visit func(ir.Block)
	visit = func(b ir.Block) {
		if b != avoided && !reached[b] {
			reached[b] = true
			for s := range f.Successors(b) {
				visit(s)
			}
		}
	}
	visit(f.Entry())
	return reached
}

func TestDominatorsMatchTheirDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var preds ir.Predecessors
	var dom ir.Dominators
	for range 1000 {
		f := randomGraph(random)
		preds.Find(f)
		dom.Find(f, preds)
		for _, a := range f.Blocks {
			without := reachableAvoiding(f, a)
			for _, b := range f.Blocks {
				require.Equal(t, !without[b], dom.Dominates(a, b))
				require.Equal(t, !without[b] && dom.Reachable(b), slices.Contains(dom.Subtree(a), b))
				if dom.Reachable(b) && a != b {
					require.Equal(t, dom.Dominates(a, b), b != f.Entry() && dom.Dominates(a, dom.Immediate(b)))
				}
			}
		}
	}
}

func TestOrderBlocks(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		f := randomGraph(random)
		reachable := reachableAvoiding(f, 0)
		f.OrderBlocks()
		require.Len(t, f.Blocks, len(reachable))
		dom := f.Dominators(f.Predecessors())
		for i, b := range f.Blocks[1:] {
			require.Contains(t, f.Blocks[:i+1], dom.Immediate(b))
		}
	}
}

// countingLoop builds a loop of one block, whose phi takes the sum that the block makes.
func countingLoop() (b *ir.Builder, phi, sum ir.Value) {
	b, x := newBody()
	entry, loop, exit := b.Block(), b.NewBlock(), b.NewBlock()
	b.Br(loop)
	b.Start(loop)
	phi = b.Phi(ir.I32)
	sum = b.Add(phi, x)
	b.AddIncoming(phi, x, entry)
	b.AddIncoming(phi, sum, loop)
	b.CondBr(b.ICmp(ir.IntULT, sum, b.Int(ir.I32, 9)), loop, exit)
	b.Start(exit)
	b.Ret(sum)
	return b, phi, sum
}

func TestRewriteMaySplitABlock(t *testing.T) {
	b, phi, sum := countingLoop()
	f := b.Func
	loc := ir.Loc{Line: 7, Scope: b.NewTuple()}
	f.SetLoc(sum, loc)
	var latch ir.Block
	var product ir.Value
	b.Rewrite(func(v ir.Value) bool {
		if v != sum {
			return false
		}
		latch = b.NewBlock()
		b.Br(latch)
		b.Start(latch)
		product = b.Mul(f.Arg(v, 0), f.Arg(v, 1))
		return b.Become(product)
	})
	require.NoError(t, b.Verify())
	assert.Equal(t, []ir.Value{product, latch.Value()}, f.Args(phi)[2:])
	assert.Equal(t, loc, f.Loc(product))
	assert.NotContains(t, slices.Collect(f.All()), sum)
	assert.EqualValues(t, 3, f.UseCounts()[product])
}

func TestResolveFollowsChainsAndDropsStaleRecords(t *testing.T) {
	b, x := newBody()
	f, md := b.Func, b.NewTuple().Value()
	first, second, dead := b.Add(x, x), b.Mul(x, x), b.Sub(x, x)
	kept := b.Emit(ir.Inst{Op: ir.OpDbgValue, Type: ir.Void}, second, md, md)
	b.Emit(ir.Inst{Op: ir.OpDbgValue, Type: ir.Void}, dead, md, md)
	ret := b.Ret(second)
	f.Replace(second, first)
	f.Replace(first, x)
	f.DeleteFunc(func(v ir.Value) bool { return f.Op(v).IsBinary() })
	f.Resolve()
	assert.Equal(t, []ir.Value{kept, ret}, f.Insts(f.Entry()))
	assert.Equal(t, []ir.Value{x, x}, []ir.Value{f.Arg(kept, 0), f.Arg(ret, 0)})
}

func TestCloneIsIndependent(t *testing.T) {
	b, _, sum := countingLoop()
	m, f := b.Module, b.Func
	m.NewVariable("g", 1, ir.I32)
	numConsts := m.NumConsts()

	c := m.Clone()
	require.NoError(t, c.Verify())
	copied := c.Function("f")
	assert.Same(t, copied, c.Global(f.Value).Func)
	assert.Equal(t, m.Int(ir.I32, 9), c.Int(ir.I32, 9))
	copied.Args(sum)[1] = c.Int(c.IntType(5), 3)
	copied.Attach(sum, ir.Attachment{Kind: "note", Node: c.NewTuple()})
	copied.DeleteFunc(func(v ir.Value) bool { return copied.Op(v) == ir.OpPhi })
	c.Variables[0].Name = "renamed"
	c.SetLayout(*moduleWithLayout(t, "p1:32:32").Layout())

	assert.Error(t, c.Verify())
	assert.NoError(t, m.Verify())
	assert.Equal(t, numConsts, m.NumConsts())
	assert.Equal(t, "g", m.Variables[0].Name)
	assert.Empty(t, f.Attachments(sum))
	assert.EqualValues(t, 8, m.SizeOf(m.PointerType(1)))
}

func TestErrorPlaces(t *testing.T) {
	b, _, sum := countingLoop()
	b.Input.Name = "m.ll"
	assert.EqualError(t, b.Func.Errorf(sum, "bad"), "m.ll: error: in @f, at instruction 3 (add): bad")

	b.Input.Text, b.Func.Inst(sum).Pos = "one\r\n  two\r\n", 8
	err := b.Func.Errorf(sum, "bad")
	assert.EqualError(t, err, "m.ll:2:3: error: in @f: bad")
	assert.Equal(t, "  two", err.LineText)
}
