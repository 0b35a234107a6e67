package randomir

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// A generator writes one program. Its module serves only to name and measure types.
type generator struct {
	*rand.Rand
	*ir.Module
	opts    Options
	program *Program
	names   int
	scope
}

// A scope is the state of the function that is being written.
type scope struct {
	depth   int
	block   *block
	current *statement
	in, out *value
	regions map[ir.AddrSpace]*value
	cells   []*cell
}

// A value is an operand: a name or a constant.
type value struct {
	typ       ir.Type
	text, ref string // of the type, and of the value without it
	used      bool
	needs     []*support
	byVal     *cell // what a byval parameter points to
}

func (v *value) String() string { return v.text + " " + v.ref }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) has(f Features) bool { return g.opts.Features&f == f }

func choose[T any](g *generator, list ...T) T { return list[g.IntN(len(list))] }

// maybe returns text, once in n times.
func (g *generator) maybe(n int, text string) string {
	if g.oneIn(n) {
		return text
	}
	return ""
}

func (g *generator) localName() string {
	g.names++
	return "%v" + strconv.Itoa(g.names)
}

func (g *generator) globalName() string { return "@" + g.program.Name + "." + g.localName()[1:] }

// statement collects what write emits. A statement that is started meanwhile comes before this one.
func (g *generator) statement(kind string, write func()) *statement {
	outer, s := g.current, &statement{kind: kind}
	g.current = s
	write()
	g.current = outer
	g.block.statements = append(g.block.statements, s)
	g.program.statements = append(g.program.statements, s)
	return s
}

// aside collects what write emits for the start of the function.
func (g *generator) aside(write func()) *support {
	outer, s := g.current, new(statement)
	g.current = s
	write()
	g.current = outer
	return &support{entry: s.lines, needs: s.needs}
}

func (g *generator) need(s ...*support) { g.current.needs = append(g.current.needs, s...) }

// do emits an instruction. It prints a type as its name, and a value with its type.
func (g *generator) do(format string, args ...any) {
	for i, arg := range args {
		if t, ok := arg.(ir.Type); ok {
			args[i] = g.TypeString(t)
		}
	}
	g.current.lines = append(g.current.lines, "  "+fmt.Sprintf(format, args...))
}

// emit is like do for an instruction with a result of type t.
func (g *generator) emit(t ir.Type, format string, args ...any) *value {
	v := g.literal(t, g.localName())
	g.do("%"+v.ref+" = "+format, args...)
	return v
}

func (g *generator) literal(t ir.Type, ref string) *value {
	return &value{typ: t, text: g.TypeString(t), ref: ref}
}

// define lets later statements use v, which must be free of poison.
func (g *generator) define(v *value) *value {
	other := g.constant(v.typ)
	v.needs = other.needs
	g.current.results = append(g.current.results, standIn{v.ref, other.ref})
	g.block.pool = append(g.block.pool, v)
	return v
}

func (g *generator) use(v *value) *value {
	v.used = true
	g.need(v.needs...)
	return v
}

// find returns a value of an accepted type from the pool, or nil. It favours the latest.
func (g *generator) find(pool []*value, accept func(ir.Type) bool) *value {
	fit := slices.DeleteFunc(slices.Clone(pool), func(v *value) bool {
		return !accept(v.typ) || slices.ContainsFunc(g.current.results, func(r standIn) bool { return r.name == v.ref })
	})
	if len(fit) == 0 {
		return nil
	}
	return g.use(fit[max(g.IntN(len(fit)), g.IntN(len(fit)))])
}

// operand returns a value of type t.
func (g *generator) operand(t ir.Type) *value {
	if !g.oneIn(3) {
		if v := g.find(g.block.pool, func(other ir.Type) bool { return other == t }); v != nil {
			return v
		}
	}
	if g.oneIn(4) || g.Kind(t) == ir.PointerKind {
		return g.use(g.constant(t))
	}
	return g.use(g.input(t))
}

// pick returns a value of an accepted type, or else one of a type that fresh makes.
func (g *generator) pick(accept func(ir.Type) bool, fresh func() ir.Type) *value {
	if !g.oneIn(3) {
		if v := g.find(g.block.pool, accept); v != nil {
			return v
		}
	}
	return g.use(g.input(fresh()))
}

func (g *generator) isInt(t ir.Type) bool    { return g.Kind(g.Scalar(t)) == ir.IntKind }
func (g *generator) isFloat(t ir.Type) bool  { return g.Kind(g.Scalar(t)) == ir.FloatKind }
func (g *generator) isNumber(t ir.Type) bool { return g.isInt(t) || g.isFloat(t) }
func (g *generator) isData(t ir.Type) bool   { return g.Kind(t) != ir.PointerKind }

// bits returns the width of a scalar or of a lane.
func (g *generator) bits(t ir.Type) int { return int(g.Info(g.Scalar(t)).Bits) }

func (g *generator) pickInt() *value {
	return g.pick(g.isInt, func() ir.Type { return g.shaped(g.intType()) })
}

func (g *generator) pickFloat() *value {
	return g.pick(g.isFloat, func() ir.Type { return g.shaped(g.floatType()) })
}

func (g *generator) pickNumber() *value { return g.pick(g.isNumber, g.numberType) }

func (g *generator) pickData() *value { return g.pick(g.isData, g.dataType) }

func (g *generator) pickScalarInt() *value {
	return g.pick(func(t ir.Type) bool { return g.Kind(t) == ir.IntKind }, g.intType)
}

func (g *generator) pickVector() *value {
	return g.pick(func(t ir.Type) bool { return g.Lanes(t) > 0 }, func() ir.Type { return g.vectorOf(g.scalarType()) })
}

func (g *generator) binary(op string, x, y *value) *value {
	return g.emit(x.typ, "%s %v, %s", op, x, y.ref)
}

func (g *generator) compare(op string, x, y *value) *value {
	return g.emit(g.Like(x.typ, ir.I1), "%s %v, %s", op, x, y.ref)
}

func (g *generator) cast(op string, x *value, to ir.Type) *value {
	return g.emit(to, "%s %v to %v", op, x, to)
}

func (g *generator) selection(condition, x, y *value) *value {
	return g.emit(x.typ, "select %v, %v, %v", condition, x, y)
}

// resize truncates x or extends it with the given opcode.
func (g *generator) resize(extend string, x *value, to ir.Type) *value {
	switch {
	case x.typ == to:
		return x
	case g.bits(to) < g.bits(x.typ):
		return g.cast("trunc", x, to)
	}
	return g.cast(extend, x, to)
}

// intrinsic calls llvm.<name>, whose name ends in the overloaded types.
func (g *generator) intrinsic(result ir.Type, name string, overloaded []ir.Type, args ...*value) *value {
	name = "@llvm." + name
	for _, t := range overloaded {
		name += "." + g.Mangle(t)
	}
	params := make([]string, len(args))
	for i, arg := range args {
		params[i] = g.TypeString(arg.typ)
	}
	g.need(&support{global: fmt.Sprintf("declare %s %s(%s)", g.TypeString(result), name, strings.Join(params, ", "))})
	return g.call(result, name, args)
}

func (g *generator) call(result ir.Type, callee string, args []*value) *value {
	if result == ir.Void {
		g.do("call void %s(%s)", callee, list(args))
		return nil
	}
	return g.emit(result, "call %v %s(%s)", result, callee, list(args))
}

// apply calls an intrinsic that returns, and is overloaded on, the type of its first argument.
func (g *generator) apply(name string, args ...*value) *value {
	return g.intrinsic(args[0].typ, name, types(args[0].typ), args...)
}

func types(list ...ir.Type) []ir.Type { return list }
