package isel

import (
	"math"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/spirv/debuginfo"
)

// A debugBody is the state of describing the function being selected.
type debugBody struct {
	inForce    ir.Loc // the scope and the line, which end with their block
	blockOf    []ir.Block
	dominators ir.Dominators
}

// note appends a description to the function.
func (d *describer) note(inst debuginfo.Inst, operands ...spirv.ID) {
	d.op(spirv.OpExtInst, d.typ(ir.Void), d.prefixed(inst, operands)...)
}

// startFunction comes after the variables of the entry block.
func (d *describer) startFunction() {
	f := d.f
	if f.MayHave(ir.OpDbgDeclare, ir.OpDbgValue) {
		d.dominators.Find(f, f.Predecessors())
		d.blockOf = zeroed(d.blockOf, f.NumValues())
		for _, b := range f.Blocks {
			for _, v := range f.Insts(b) {
				d.blockOf[v] = b
			}
		}
	}
	if md := f.Metadata.Find("dbg"); d.m.Node(md).Kind == ir.DISubprogram {
		d.note(debuginfo.DebugFunctionDefinition, d.lexicalScope(md), d.user)
	}
}

// before describes the instruction v, which is selected next.
func (d *describer) before(v ir.Value) {
	op := d.f.Op(v)
	if v == d.f.Insts(d.block)[0] {
		d.inForce = ir.Loc{}
	}
	if op == ir.OpPhi || op == ir.OpAlloca { // nothing may come before a phi, and variables are declared already
		return
	}
	d.moveTo(d.f.Loc(v))
	if op.IsDebug() {
		d.variableLocation(op, d.f.Args(v))
	}
}

// moveTo puts the scope and the line of loc in force.
func (d *describer) moveTo(loc ir.Loc) {
	old := d.inForce
	switch {
	case loc.Scope == old.Scope && loc.InlinedAt == old.InlinedAt:
	case loc.Scope == 0:
		d.note(debuginfo.DebugNoScope)
	default:
		d.note(debuginfo.DebugScope, append([]spirv.ID{d.lexicalScope(loc.Scope)}, d.inlinedAt(loc.InlinedAt)...)...)
	}
	switch {
	case loc.Line == old.Line && loc.Column == old.Column && loc.Scope == old.Scope, loc.Line == 0 && old.Line == 0:
	case loc.Line == 0:
		d.note(debuginfo.DebugNoLine)
	default:
		line, column := d.uint(loc.Line), d.uint(loc.Column)
		d.note(debuginfo.DebugLine, d.source(loc.Scope), line, line, column, column)
	}
	d.inForce = loc
}

// variableLocation describes a debug record.
func (d *describer) variableLocation(op ir.Opcode, args []ir.Value) {
	v, md := args[0], args[1].MD()
	if d.m.Node(md).Kind != ir.DILocalVariable || d.inForce.Scope == 0 {
		return
	}
	variable, id := d.describe(md, d.localVariable), d.available(v)
	operations, ok := d.operations(args[2].MD())
	switch {
	case op == ir.OpDbgValue && (id == 0 || !ok): // the old value is gone all the same
		if id = d.undef(d.typ(ir.I32)); !ok {
			operations = nil
		}
		fallthrough
	case op == ir.OpDbgValue:
		d.note(debuginfo.DebugValue, variable, id, d.shared(debuginfo.DebugExpression, operations...))
	case id == 0 || !ok:
	case d.isDeclarable(v):
		d.note(debuginfo.DebugDeclare, variable, id, d.shared(debuginfo.DebugExpression, operations...))
	case !d.isFragment(args[2].MD()): // any other address gives the value that it points to
		operations = append(operations, d.shared(debuginfo.DebugOperation, d.uint(uint32(debuginfo.OperationDeref))))
		d.note(debuginfo.DebugValue, variable, id, d.shared(debuginfo.DebugExpression, operations...))
	}
}

func (d *describer) localVariable(md ir.MD) spirv.ID {
	operands := append(d.placed(md, d.debugType(d.m.FieldRef(md, ir.FieldType))), d.parent(md), d.flags(md, 0))
	if d.m.FieldInt(md, ir.FieldArg) != 0 {
		operands = append(operands, d.numberIn(md, ir.FieldArg))
	}
	return d.shared(debuginfo.DebugLocalVariable, operands...)
}

// isDeclarable reports whether v is an OpVariable or a parameter, which DebugDeclare needs.
func (d *describer) isDeclarable(v ir.Value) bool {
	if d.f.Op(v) == ir.OpAlloca {
		count, _ := d.m.Uint(d.f.Arg(v, 0))
		return count == 1
	}
	return d.f.Op(v) == ir.OpParam
}

// available returns the id of v, or zero if it has none here. Unlike other operands, that of a record
// need not dominate it, and a constant of it must not make the module need more than its code does.
func (d *describer) available(v ir.Value) spirv.ID {
	switch {
	case d.f.Op(v) == ir.OpParam:
		return d.ids[v]
	case v.IsLocal():
		if b := d.blockOf[v]; b != 0 && d.dominators.Dominates(b, d.block) {
			return d.ids[v]
		}
	case v.IsConst() && d.isPlainNumber(v):
		return d.constant(v)
	}
	return 0
}

func (d *describer) isPlainNumber(v ir.Value) bool {
	c := d.m.Const(v)
	if lanes := d.m.Lanes(c.Type); c.Kind == ir.ConstExpr || c.HoldsGlobal || c.Depth > 1 || lanes == 1 || lanes > 4 {
		return false
	}
	switch d.m.Scalar(c.Type) {
	case ir.I1, ir.I32, ir.Float:
		return true
	case ir.I8:
		return d.out.Has(spirv.CapabilityInt8)
	case ir.I16:
		return d.out.Has(spirv.CapabilityInt16)
	case ir.I64:
		return d.out.Has(spirv.CapabilityInt64)
	case ir.Half:
		return d.out.Has(spirv.CapabilityFloat16)
	case ir.Double:
		return d.out.Has(spirv.CapabilityFloat64)
	}
	return false
}

// debugOperations pairs DWARF's operators with those that the set has.
var debugOperations = [...]struct {
	dwarf     string
	operation debuginfo.Operation
}{
	{"DW_OP_deref", debuginfo.OperationDeref},
	{"DW_OP_plus", debuginfo.OperationPlus},
	{"DW_OP_minus", debuginfo.OperationMinus},
	{"DW_OP_plus_uconst", debuginfo.OperationPlusUconst},
	{"DW_OP_swap", debuginfo.OperationSwap},
	{"DW_OP_xderef", debuginfo.OperationXderef},
	{"DW_OP_stack_value", debuginfo.OperationStackValue},
	{"DW_OP_constu", debuginfo.OperationConstu},
	{"DW_OP_LLVM_fragment", debuginfo.OperationFragment},
}

// operations describes the steps of a DIExpression. It is not ok if the set lacks one.
func (d *describer) operations(expression ir.MD) (ids []spirv.ID, ok bool) {
	fields := d.m.Node(expression).Fields
	if d.m.Node(expression).Kind != ir.DIExpression || len(fields) >= spirv.MaxExtInstArguments {
		return nil, false
	}
	for len(fields) > 0 {
		name, n := ir.FormOperation.Name(fields[0].Int), 1+ir.OperationOperands(fields[0].Int)
		var operands []spirv.ID
		for _, row := range debugOperations {
			if row.dwarf == name {
				operands = append(operands, d.uint(uint32(row.operation)))
			}
		}
		if operands == nil || n > len(fields) {
			return nil, false
		}
		for _, operand := range fields[1:n] {
			if operand.Int > math.MaxUint32 {
				return nil, false
			}
			operands = append(operands, d.uint(uint32(operand.Int)))
		}
		ids, fields = append(ids, d.shared(debuginfo.DebugOperation, operands...)), fields[n:]
	}
	return ids, true
}

// isFragment reports whether an expression gives only a part of its variable.
func (d *describer) isFragment(expression ir.MD) bool {
	fields := d.m.Node(expression).Fields
	return len(fields) >= 3 && ir.FormOperation.Name(fields[len(fields)-3].Int) == "DW_OP_LLVM_fragment"
}
