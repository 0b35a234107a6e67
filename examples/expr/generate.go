package expr

import (
	"fmt"
	"go/ast"
	"go/scanner"
	"go/token"
	"strconv"

	"github.com/llc-spirv/llcspirv/gpu"
	"github.com/llc-spirv/llcspirv/ir"
)

var (
	operators = map[token.Token]ir.Opcode{token.ADD: ir.OpFAdd, token.SUB: ir.OpFSub, token.MUL: ir.OpFMul, token.QUO: ir.OpFDiv, token.REM: ir.OpFRem}

	comparisons = map[token.Token]ir.Predicate{
		token.EQL: ir.FloatOEQ, token.NEQ: ir.FloatUNE, token.LSS: ir.FloatOLT, token.LEQ: ir.FloatOLE, token.GTR: ir.FloatOGT, token.GEQ: ir.FloatOGE,
	}

	functions = map[string]gpu.MathFunc{
		"abs": gpu.FAbs, "cos": gpu.Cos, "exp": gpu.Exp, "floor": gpu.Floor, "log": gpu.Log,
		"max": gpu.FMax, "min": gpu.FMin, "pow": gpu.Pow, "sin": gpu.Sin, "sqrt": gpu.Sqrt,
	}
)

// A generator builds the IR of a formula. It does not know which target it builds for.
type generator struct {
	*gpu.Builder
	arrays, counters map[string]ir.Value
	index, length    ir.Value
	files            *token.FileSet
	errors           scanner.ErrorList
}

// reject notes an error and returns no value. The builder takes that in its stride, so the walk goes on.
func (g *generator) reject(e ast.Expr, format string, args ...any) ir.Value {
	g.errors.Add(g.files.Position(e.Pos()), fmt.Sprintf(format, args...))
	return 0
}

func (g *generator) number(e ast.Expr) ir.Value {
	switch e := ast.Unparen(e).(type) {
	case *ast.BasicLit:
		if x, err := strconv.ParseFloat(e.Value, 32); err == nil {
			return g.Float(ir.Float, x)
		}
	case *ast.Ident:
		if counter, ok := g.counters[e.Name]; ok {
			return g.Cast(ir.OpSIToFP, counter, ir.Float)
		}
		if e.Name == "index" {
			return g.Cast(ir.OpSIToFP, g.index, ir.Float)
		}
		return g.load(e, g.index)
	case *ast.IndexExpr:
		at, zero := g.integer(e.Index), func() ir.Value { return g.Zero(ir.Float) }
		return g.IfElse(g.ICmp(ir.IntULT, at, g.length), func() ir.Value { return g.load(e.X, at) }, zero)
	case *ast.UnaryExpr:
		if e.Op == token.SUB {
			return g.FNeg(g.number(e.X))
		}
	case *ast.BinaryExpr:
		if op, ok := operators[e.Op]; ok {
			return g.Binary(op, g.number(e.X), g.number(e.Y))
		}
	case *ast.CallExpr:
		return g.call(e)
	}
	return g.reject(e, "expected a number")
}

func (g *generator) integer(e ast.Expr) ir.Value { return g.Cast(ir.OpFPToSI, g.number(e), ir.I32) }

func (g *generator) condition(e ast.Expr) ir.Value {
	if e, ok := ast.Unparen(e).(*ast.BinaryExpr); ok {
		switch predicate, compares := comparisons[e.Op]; {
		case compares:
			return g.FCmp(predicate, g.number(e.X), g.number(e.Y))
		case e.Op == token.LAND:
			return g.And(g.condition(e.X), g.condition(e.Y))
		case e.Op == token.LOR:
			return g.Or(g.condition(e.X), g.condition(e.Y))
		}
	}
	return g.reject(e, "expected a comparison")
}

func (g *generator) load(array ast.Expr, at ir.Value) ir.Value {
	base, ok := g.arrays[nameOf(array)]
	if !ok {
		return g.reject(array, "expected the name of an array")
	}
	return g.Named(nameOf(array), g.Load(ir.Float, g.GetElementPtr(ir.Float, base, at)))
}

func (g *generator) call(e *ast.CallExpr) ir.Value {
	name, args := nameOf(e.Fun), e.Args
	switch f, known := functions[name]; {
	case name == "when" && len(args) == 3:
		return g.IfElse(g.condition(args[0]), func() ir.Value { return g.number(args[1]) }, func() ir.Value { return g.number(args[2]) })
	case name == "sum" && len(args) == 4 && nameOf(args[0]) != "":
		return g.sum(nameOf(args[0]), g.integer(args[1]), g.integer(args[2]), args[3])
	case known && len(args) == f.Arity():
		values := make([]ir.Value, len(args))
		for i, arg := range args {
			values[i] = g.number(arg)
		}
		return g.Math(f, values...)
	}
	return g.reject(e, "there is no function %s with these %d arguments", name, len(args))
}

func (g *generator) sum(counter string, from, to ir.Value, term ast.Expr) ir.Value {
	if _, taken := g.counters[counter]; taken {
		return g.reject(term, "an outer sum counts with %s already", counter)
	}
	defer delete(g.counters, counter)
	return g.For(from, to, []ir.Value{g.Zero(ir.Float)}, func(k ir.Value, total []ir.Value) []ir.Value {
		g.counters[counter] = g.Named(counter, k)
		return []ir.Value{g.FAdd(total[0], g.number(term))}
	})[0]
}
