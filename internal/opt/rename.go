package opt

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// A renamer is the memory of SSA construction, after Cytron and others.
type renamer struct {
	variables []variable // by piece
	stores    []storeIn
	joins     []join // by block
	phis      []placedPhi
	changes   []change
	pending   []ir.Value
	frontier  frontier
}

type variable struct {
	seen, loaded bool
	// scope is a block that overwrites the variable before all other accesses, which it dominates, or zero.
	// The variable is dead outside what scope dominates, so it needs no phi there.
	scope     ir.Block
	lastStore int      // in stores, from 1
	current   ir.Value // zero while it is undefined
}

// A storeIn is an entry in the list of blocks that store to a variable.
type storeIn struct {
	block    ir.Block
	previous int
}

type join struct {
	lastPhi  int // in phis, from 1
	variable int // the last that got a phi here, from 1
	filled   int // operands of each phi so far
}

// A placedPhi is an entry in the list of new phis of a block.
type placedPhi struct {
	phi                ir.Value
	variable, previous int
}

// A change is undone when the walk leaves the blocks that its block dominates.
type change struct {
	block    ir.Block
	variable int
	old      ir.Value
}

// rename replaces the accesses of the slots that do not stay, and deletes those slots.
func (p *promoter) rename() {
	f := p.f
	p.accesses = slices.DeleteFunc(p.accesses, func(a access) bool { return p.slots[a.slot].stays })
	p.findStores()
	p.placePhis()
	accesses := p.accesses
	p.changes = p.changes[:0]
	for _, b := range p.dom.Preorder() {
		for n := len(p.changes) - 1; n >= 0 && !p.dom.Dominates(p.changes[n].block, b); n-- {
			p.variables[p.changes[n].variable].current, p.changes = p.changes[n].old, p.changes[:n]
		}
		p.pending = append(p.pending[:0], f.Insts(b)...)
		f.SetInsts(b, f.Insts(b)[:0])
		p.b.Resume(b)
		for i := p.joins[b].lastPhi; i != 0; i = p.phis[i-1].previous {
			f.Append(b, p.phis[i-1].phi)
			p.assign(p.phis[i-1].variable, p.phis[i-1].phi)
		}
		for _, v := range p.pending {
			if len(accesses) > 0 && accesses[0].inst == v {
				p.replaceAccess(accesses[0])
				accesses = accesses[1:]
			} else if p.slots[p.places[v].slot].stays {
				f.Append(b, v)
			}
		}
		p.fillPhis(b)
	}
	p.b.Origin = 0
	f.Resolve()
}

func (p *promoter) variableOf(a access) int {
	return p.slots[a.slot].firstPiece + p.pieceAfter(a.place)
}

func (p *promoter) findStores() {
	p.variables, p.stores = zeroed(p.variables, len(p.pieces)), p.stores[:0]
	for _, a := range p.accesses {
		i := p.variableOf(a)
		v, stores := &p.variables[i], p.f.Op(a.inst) == ir.OpStore
		if !v.seen && stores && a.offset == p.pieces[i].offset && p.endOf(a.span) == p.pieces[i].end {
			v.scope = a.block
		} else if v.scope != 0 && !p.dom.Dominates(v.scope, a.block) {
			v.scope = 0
		}
		v.seen, v.loaded = true, v.loaded || !stores
		if stores && (v.lastStore == 0 || p.stores[v.lastStore-1].block != a.block) {
			p.stores = append(p.stores, storeIn{a.block, v.lastStore})
			v.lastStore = len(p.stores)
		}
	}
}

// placePhis gives each variable a phi in the iterated dominance frontier of its stores.
func (p *promoter) placePhis() {
	f := p.f
	p.joins, p.phis = zeroed(p.joins, f.NumBlocks()), p.phis[:0]
	var work []ir.Block
	built := false
	// The lists of phis are read backwards, so this order gives that of the allocas.
	for i, v := range slices.Backward(p.variables) {
		for s := v.lastStore; s != 0 && v.loaded; s = p.stores[s-1].previous {
			block := p.stores[s-1].block
			if block == v.scope {
				continue
			}
			if !built {
				p.frontier.build(p.body)
				built = true
			}
			work = p.frontier.take(work, block)
		}
		for len(work) > 0 {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			j := &p.joins[b]
			if j.variable == i+1 || v.scope != 0 && (b == v.scope || !p.dom.Dominates(v.scope, b)) {
				continue
			}
			p.pending = zeroed(p.pending, 2*len(p.preds.Of(b)))
			alloca := p.slots[p.pieces[i].slot].alloca
			phi := f.NewInst(ir.Inst{Op: ir.OpPhi, Type: p.pieces[i].typ, Pos: f.Inst(alloca).Pos}, p.pending...)
			p.phis = append(p.phis, placedPhi{phi, i, j.lastPhi})
			j.lastPhi, j.variable = len(p.phis), i+1
			work = p.frontier.take(work, b)
		}
		p.frontier.reset()
	}
}

func (p *promoter) assign(variable int, v ir.Value) {
	current := &p.variables[variable].current
	p.changes = append(p.changes, change{p.b.Block(), variable, *current})
	*current = v
}

func (p *promoter) current(variable int) ir.Value {
	if v := p.variables[variable].current; v != 0 {
		return v
	}
	return p.m.Undef(p.pieces[variable].typ)
}

func (p *promoter) replaceAccess(a access) {
	f, b, i := p.f, p.b, p.variableOf(a)
	offset := a.offset - p.pieces[i].offset
	if b.Origin = a.inst; f.Op(a.inst) == ir.OpLoad {
		f.Replace(a.inst, extractPart(b, p.current(i), offset, a.typ))
		return
	}
	stored := f.Arg(a.inst, 0)
	if a.typ == p.pieces[i].typ {
		p.assign(i, stored)
	} else {
		p.assign(i, insertPart(b, p.current(i), offset, stored))
	}
	if s := &p.slots[a.slot]; s.declare != 0 && a.typ == f.Inst(s.alloca).Elem && b.SizeOf(a.typ) == s.size {
		p.describe(s.declare, stored)
	}
}

// describe tells debuggers that the source variable of a declare record now holds value.
func (p *promoter) describe(declare, value ir.Value) {
	const xderef = 0x18 // DW_OP_xderef, which ends the four words that name an address space
	variable, expr := p.f.Arg(declare, 1), p.f.Arg(declare, 2)
	switch ops := p.m.Node(expr.MD()).Fields; {
	case len(ops) == 4 && ops[3].Int == xderef:
		expr = p.m.NewNode(ir.Node{Kind: ir.DIExpression}).Value()
	case len(ops) > 0:
		return
	}
	p.b.Origin = declare
	p.b.Emit(ir.Inst{Op: ir.OpDbgValue, Type: ir.Void}, value, variable, expr)
}

// fillPhis gives the new phis of the successors of b their values for the edges from b.
func (p *promoter) fillPhis(b ir.Block) {
	for s := range p.f.Successors(b) {
		j := &p.joins[s]
		for i := j.lastPhi; i != 0; i = p.phis[i-1].previous {
			args := p.f.Args(p.phis[i-1].phi)
			args[j.filled], args[j.filled+1] = p.current(p.phis[i-1].variable), b.Value()
		}
		j.filled += 2
	}
}
