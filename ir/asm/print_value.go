package asm

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/llc-spirv/llcspirv/ir"
)

// typ writes a type. Unlike [ir.Module.AppendType], it notes the named structs and keeps their names apart.
func (p *printer) typ(t ir.Type) {
	if known := p.typeNames[t]; known != "" {
		p.put(known)
		return
	}
	start := len(p.out)
	switch info := p.m.Info(t); {
	case info.Kind == ir.StructKind && (info.Name != "" || info.Opaque):
		p.name("%", p.structNames.name(info.Name))
		p.structs = append(p.structs, t)
	case info.Kind == ir.StructKind:
		p.structBody(info)
	case info.Kind == ir.ArrayKind:
		p.put("[", strconv.FormatUint(info.Len, 10), " x ")
		p.typ(info.Elem)
		p.put("]")
	case info.Kind == ir.FuncKind:
		p.typ(info.Elem)
		p.put(" (")
		p.types(info.Fields)
		p.endParameters(info)
	case info.Kind == ir.TargetKind:
		p.put("target(")
		p.quoted(info.Name)
		p.putIf(len(info.Fields) > 0, ", ")
		p.types(info.Fields)
		for _, n := range info.Ints {
			p.put(", ")
			p.number(uint64(n))
		}
		p.put(")")
	default:
		p.out = p.m.AppendType(p.out, t)
	}
	p.typeNames[t] = string(p.out[start:])
}

func (p *printer) types(list []ir.Type) {
	for i, t := range list {
		p.putIf(i > 0, ", ")
		p.typ(t)
	}
}

func (p *printer) structBody(info *ir.TypeInfo) {
	if info.Opaque {
		p.put("opaque")
		return
	}
	opening, closing := brackets(info)
	p.put(opening)
	p.putIf(len(info.Fields) > 0, " ")
	p.types(info.Fields)
	p.putIf(len(info.Fields) > 0, " ")
	p.put(closing)
}

func (p *printer) typeOf(v ir.Value) ir.Type {
	if v.IsConst() {
		return p.m.Const(v).Type
	}
	return p.f.TypeOf(v)
}

func (p *printer) typedValue(v ir.Value) {
	p.typ(p.typeOf(v))
	p.put(" ")
	p.value(v)
}

func (p *printer) typedValues(list []ir.Value) {
	for i, v := range list {
		p.putIf(i > 0, ", ")
		p.typedValue(v)
	}
}

func (p *printer) value(v ir.Value) {
	switch {
	case v.IsLocal():
		p.name("%", p.localNames[v])
	case v.IsConst():
		p.constant(v)
	case v.IsBlock():
		p.name("%", p.blockNames[v.Block()])
	case v.IsMD():
		p.node(v.MD())
	default:
		p.put("<no value>")
	}
}

func (p *printer) constant(v ir.Value) {
	c := p.m.Const(v)
	switch info := p.m.Info(c.Type); c.Kind {
	case ir.ConstInt:
		p.integer(v, info.Bits)
	case ir.ConstFloat:
		p.float(v)
	case ir.ConstNull:
		p.putIf(info.Kind == ir.PointerKind, "null")
		p.putIf(info.Kind == ir.TokenKind, "none")
		p.putIf(info.Kind != ir.PointerKind && info.Kind != ir.TokenKind, "zeroinitializer")
	case ir.ConstUndef:
		p.put("undef")
	case ir.ConstPoison:
		p.put("poison")
	case ir.ConstAggregate:
		p.aggregate(info, p.m.Operands(v))
	case ir.ConstAsm:
		a := p.m.InlineAsm(v)
		p.put("asm ")
		p.putIf(a.SideEffects, "sideeffect ")
		p.quoted(a.Text)
		p.put(", ")
		p.quoted(a.Constraints)
	case ir.ConstGlobal:
		p.globalName(p.m.Global(v))
	case ir.ConstExpr:
		e := p.m.Expr(v)
		inst := ir.Inst{Op: e.Op, Flags: e.Flags, Type: c.Type, Elem: e.Elem}
		inst.SetPred(e.Pred)
		p.opcode(&inst)
		p.put("(")
		p.operation(&inst, e.Args, true)
		p.put(")")
	}
}

func (p *printer) integer(v ir.Value, width uint32) {
	n, fits := p.m.Sint(v)
	switch {
	case width == 1:
		p.out = strconv.AppendBool(p.out, n != 0)
	case fits:
		p.out = strconv.AppendInt(p.out, n, 10)
	default:
		wide := p.m.BigBits(v)
		if wide.Bit(int(width-1)) == 1 {
			wide.Sub(wide, new(big.Int).Lsh(big.NewInt(1), uint(width)))
		}
		p.out = wide.Append(p.out, 10)
	}
}

// float writes a decimal if six digits give the exact value as a double, and else bits, as LLVM 22 does.
func (p *printer) float(v ir.Value) {
	c := p.m.Const(v)
	if letter := hexLetter(c.Type); letter != 0 {
		width := p.m.Info(c.Type).Bits
		digits := fmt.Sprintf("%0*X", width/4, p.m.BigBits(v))
		if width == 128 {
			digits = digits[16:] + digits[:16]
		}
		p.put("0x", string(letter), digits)
		return
	}
	x := ir.FloatValue(c.Type, c.Bits)
	decimal := strconv.FormatFloat(x, 'e', 6, 64)
	if back, err := strconv.ParseFloat(decimal, 64); err == nil && back == x && !math.IsInf(x, 0) {
		p.put(decimal)
	} else {
		p.out = fmt.Appendf(p.out, "0x%016X", math.Float64bits(x))
	}
}

func (p *printer) aggregate(info *ir.TypeInfo, members []ir.Value) {
	isNoInteger := func(v ir.Value) bool { return p.m.ConstKind(v) != ir.ConstInt }
	differs := func(v ir.Value) bool { return v != members[0] }
	switch {
	case info.Kind == ir.ArrayKind && info.Elem == ir.I8 && !slices.ContainsFunc(members, isNoInteger):
		text := make([]byte, len(members))
		for i, v := range members {
			text[i] = byte(p.m.Const(v).Bits)
		}
		p.put("c")
		p.quoted(string(text))
	case info.Kind == ir.VectorKind && p.m.ConstKind(members[0]) <= ir.ConstFloat && !slices.ContainsFunc(members, differs):
		p.put("splat (")
		p.typedValue(members[0])
		p.put(")")
	default:
		opening, closing := brackets(info)
		p.put(opening)
		p.putIf(info.Kind == ir.StructKind, " ")
		p.typedValues(members)
		p.putIf(info.Kind == ir.StructKind, " ")
		p.put(closing)
	}
}
