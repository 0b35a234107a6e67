package interp

import (
	"bytes"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// The address spaces whose variables are not shared by all work-items.
const (
	workgroupSpace ir.AddrSpace = 3
	privateSpace   ir.AddrSpace = 10
)

func (vm *Machine) placeGlobals() {
	m := vm.module
	for _, f := range m.Functions {
		vm.globals[f.Index] = vm.allocate(0, 16, origin{global: f.Global})
		if f.IsDeclaration() && f.Intrinsic == "" {
			vm.declarations[f.Content] = append(vm.declarations[f.Content], f)
		}
	}
	for _, g := range m.Variables {
		vm.globals[g.Index] = vm.allocate(m.SizeOf(g.Content), m.AlignOr(g.Align, g.Content).Bytes(), origin{global: g})
	}
	d := newDecoder(vm, nil)
	for _, g := range m.Variables {
		o := vm.globals[g.Index]
		o.readOnly = g.Constant
		if g.Init != 0 {
			d.initialize(o.data, g.Init)
		}
		switch space := m.Space(g); {
		case space == workgroupSpace:
			o.initial, vm.perGroup = bytes.Clone(o.data), append(vm.perGroup, o)
		case builtInVariable(g) != nil, g.Init != 0 && !g.Constant && (space == privateSpace || g.ThreadLocal):
			o.initial, vm.perItem = bytes.Clone(o.data), append(vm.perItem, o)
		case g.Init == 0:
			o.data = nil
		}
	}
}

// builtInVariable returns what a variable such as __spirv_BuiltInGlobalInvocationId holds, or nil.
func builtInVariable(g *ir.Global) itemQuery {
	if g.Init != 0 || !strings.HasPrefix(g.Name, "__spirv_BuiltIn") {
		return nil
	}
	query, _ := queryByName(g.Name)
	return query
}

// makeVariables gives t its own copy of each variable that work-items do not share.
func (t *thread) makeVariables() {
	vm := t.vm
	for i, o := range vm.perItem {
		if i == len(t.variables) {
			vm.charge(uint64(len(o.initial)))
			t.variables = append(t.variables, make([]byte, len(o.initial)))
		}
		copy(t.variables[i], o.initial)
		if query := builtInVariable(o.global); query != nil {
			v := vm.operandAt(o.global.Content, 0)
			require(v.bits > 0)
			words := make([]uint64, v.words)
			for dim := range min(v.lanes, 3) {
				v.set(words, dim, query(&t.item, dim))
			}
			vm.encode(v.typ, words, t.variables[i])
		}
	}
}

func (t *thread) dropVariables() {
	for _, v := range t.variables {
		t.vm.used -= uint64(len(v))
	}
}

// initialize writes a constant to memory that holds zeros.
func (d *decoder) initialize(b []byte, v ir.Value) {
	c := d.module.Const(v)
	switch {
	case c.Kind == ir.ConstNull || d.module.IsUndefined(v):
	case c.Kind == ir.ConstAggregate && d.module.Info(c.Type).IsAggregate():
		for i, member := range d.module.Operands(v) {
			d.initialize(b[d.module.MemberOffset(c.Type, uint64(i)):], member)
		}
	default:
		o := d.operand(v)
		d.encode(c.Type, o.in(d.registers), b)
	}
}

// evaluate puts a constant in the registers that every frame starts with.
func (d *decoder) evaluate(dst operand, v ir.Value) {
	m := d.module
	switch c := m.Const(v); c.Kind {
	case ir.ConstInt, ir.ConstFloat:
		if dst.bits <= 64 {
			d.registers[dst.at] = c.Bits
		} else {
			dst.setBig(d.registers, 0, m.BigBits(v))
		}
	case ir.ConstAggregate:
		at := dst.at
		for _, member := range m.Operands(v) {
			part := d.operandAt(m.Const(member).Type, at)
			d.evaluate(part, member)
			at += part.words
		}
	case ir.ConstAsm:
		trapf("inline assembly is for a device, and cannot be run")
	case ir.ConstGlobal:
		dst.set(d.registers, 0, d.addressOf(m.Global(v)))
	case ir.ConstExpr:
		d.compute(dst, m.Expr(v))(nil, d.registers)
	}
}

func (d *decoder) addressOf(g *ir.Global) uint64 {
	switch {
	case g.Kind == ir.GlobalAlias:
		if d.aliasDepth++; d.aliasDepth > ir.MaxDepth {
			trapf("the alias @%s leads through more than %d others", g.Name, ir.MaxDepth)
		}
		defer func() { d.aliasDepth-- }()
		aliasee := d.operand(g.Init)
		return d.registers[aliasee.at]
	case g.Linkage == ir.ExternWeak:
		return 0
	}
	return d.globals[g.Index].base
}
