package expand

import (
	"slices"

	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// Cycles serves variables whose initializers lead back to their own addresses, such as a circular list.
// A SPIR-V initializer can only name earlier variables, so each pointer that closes a cycle starts as a
// placeholder. A function that names such a variable first fills in the pointers, unless that has been done.
//
// It leaves a cycle that it cannot open, as in constant memory, for isel to refuse.
func Cycles(m *ir.Module, t *target.Target) error {
	if t.Vulkan || !slices.ContainsFunc(m.Variables, func(g *ir.Global) bool { return holdsAddress(m, g) }) {
		return nil
	}
	c := cycleOpener{m: m, rank: make([]int, m.NumConsts())}
	c.rankConstants()
	for _, g := range slices.Clone(m.Variables) {
		if holdsAddress(m, g) && m.Space(g) == target.Global {
			g.Init = c.open(g, g.Init, 0)
		}
	}
	if c.links != nil {
		c.linkWhereNeeded()
	}
	return nil
}

// maxOpenedMembers bounds the walk, since bitcode can share members so that an initializer has exponentially many.
const maxOpenedMembers = 1 << 20

type cycleOpener struct {
	m *ir.Module
	// rank is, by constant, the place of the last variable that it names in an order in which variables
	// follow those that they name, as far as cycles allow.
	rank   []int
	opened int // the number of members walked
	links  []link
	done   *ir.Global // says that the links are made; its address, which no program can know, is the placeholder
}

// A link is a pointer that was taken out of an initializer.
type link struct {
	variable             *ir.Global
	offset               uint64
	placeholder, address ir.Value
}

func (c *cycleOpener) rankConstants() {
	type frame struct {
		constant ir.Value
		left     []ir.Value
	}
	m, seen, finished := c.m, make([]bool, len(c.rank)), 0
	stack := []frame{{}}
	for _, g := range m.Variables {
		stack[0].left = append(stack[0].left, g.Value)
	}
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if len(top.left) == 0 {
			if g := m.Global(top.constant); g != nil && g.Init != 0 {
				finished++
				c.rank[top.constant.Index()] = finished
			}
			stack = stack[:len(stack)-1]
			continue
		}
		next := top.left[0]
		if top.left = top.left[1:]; m.Const(next).HoldsGlobal && !seen[next.Index()] {
			seen[next.Index()] = true
			stack = append(stack, frame{next, namedBy(m, next)})
		}
	}
	for i := 1; i < len(c.rank); i++ { // operands come before their users
		if v := ir.ConstAt(i); m.Const(v).HoldsGlobal {
			for _, operand := range m.Operands(v) {
				c.rank[i] = max(c.rank[i], c.rank[operand.Index()])
			}
		}
	}
}

// open returns the part v of g's initializer, at the given offset, without the addresses of g and of later variables.
func (c *cycleOpener) open(g *ir.Global, v ir.Value, offset uint64) ir.Value {
	m, t := c.m, c.m.Const(v).Type
	switch info := m.Info(t); {
	case c.rank[v.Index()] < c.rank[g.Value.Index()] || c.opened > maxOpenedMembers:
		return v
	case info.IsAggregate():
		members := slices.Clone(m.Operands(v))
		c.opened += len(members)
		for i, member := range members {
			members[i] = c.open(g, member, offset+m.MemberOffset(t, uint64(i)))
		}
		return m.Aggregate(t, members...)
	case info.Kind != ir.PointerKind || info.Space != target.Global && info.Space != target.Generic || offset%m.SizeOf(t) != 0:
		return v
	}
	if c.done == nil {
		c.done = m.NewVariable("", target.Global, ir.I32)
		c.done.Linkage, c.done.Init = ir.Private, m.Zero(ir.I32)
	}
	placeholder := c.done.Value
	if m.Const(placeholder).Type != t {
		placeholder = m.NewExpr(t, ir.Expr{Op: ir.OpAddrSpaceCast, Args: []ir.Value{placeholder}})
	}
	g.Constant, g.Align = false, max(m.AlignOr(g.Align, g.Content), ir.AlignOf(m.SizeOf(t)))
	c.links = append(c.links, link{g, offset, placeholder, v})
	return placeholder
}

// linker returns a function that makes the links. Work-items may race to do so, and then
// an exchange keeps a late one from undoing what an early one has stored since.
func (c *cycleOpener) linker(name string, races bool) *ir.Function {
	f := c.m.NewFunction(name, c.m.FuncType(ir.Void))
	b := ir.NewBuilder(f)
	access := func(order ir.Ordering) ir.Access {
		if !races {
			return ir.Access{}
		}
		return ir.Access{Order: order, Scope: ir.ScopeDevice}
	}
	b.If(b.ICmp(ir.IntEQ, b.LoadWith(access(ir.Acquire), ir.I32, c.done.Value), b.Zero(ir.I32)), func() {
		for _, l := range c.links {
			slot := b.GetElementPtr(ir.I8, l.variable.Value, b.Int(b.IndexType(b.TypeOf(l.variable.Value)), int64(l.offset)))
			if races {
				b.CmpXchg(ir.Access{Order: ir.AcqRel, FailureOrder: ir.Acquire, Scope: ir.ScopeDevice}, slot, l.placeholder, l.address)
			} else {
				b.Store(l.address, slot)
			}
		}
		b.StoreWith(access(ir.Release), b.Int(ir.I32, 1), c.done.Value)
	})
	b.RetVoid()
	return f
}

// linkWhereNeeded calls a linker in each function that names a variable from which a link can be reached.
// If another module can name one, an initializer kernel makes the links too; Intel's driver crashes if that has atomics.
func (c *cycleOpener) linkWhereNeeded() {
	var linked []ir.Value
	for _, l := range c.links {
		linked = append(linked, l.variable.Value)
	}
	m, reaches, linker := c.m, leadingTo(c.m, linked), c.linker("", true)
	linker.Linkage, linker.CallConv = ir.Private, ir.CallSPIRFunc
	for _, f := range m.Functions {
		for v := range f.All() {
			if f != linker && slices.ContainsFunc(f.Args(v), reaches.Has) {
				atStart(f, func(b *ir.Builder) { b.Call(linker) })
				break
			}
		}
	}
	if i := slices.IndexFunc(m.Variables, func(g *ir.Global) bool { return reaches.Has(g.Value) && !g.Linkage.IsLocal() }); i >= 0 {
		kernel := c.linker("__llcspirv_initialize_"+m.Variables[i].Name, false)
		kernel.CallConv = ir.CallSPIRKernel
		addExecutionMode(m, kernel.Global, spirv.ExecutionModeInitializer)
	}
}
