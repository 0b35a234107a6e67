package expand

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/internal/parallel"
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

// maxExpandedBits bounds the operands of an intrinsic, whose expansion grows with their width and length.
const maxExpandedBits = 1 << 15

// Intrinsics leaves only those calls of llvm.* functions that isel selects for the target.
func Intrinsics(m *ir.Module, t *target.Target) error {
	var plans []plan // by Global.Index
	for _, f := range m.Functions {
		if f.Intrinsic == "" {
			continue
		}
		if p := planFor(f, t); p != (plan{}) {
			if plans == nil {
				plans = make([]plan, m.NumGlobals())
			}
			plans[f.Index] = p
		}
	}
	if plans != nil {
		if err := expandFunctions(m, t, func(x *expander) { x.expandCalls(plans) }); err != nil {
			return err
		}
		deleteExpanded(m, t, plans)
	}
	dropAnnotationText(m)
	return nil
}

// deleteExpanded removes the declarations of which no call can be left, so that no later pass meets their types.
func deleteExpanded(m *ir.Module, t *target.Target, plans []plan) {
	m.DeleteGlobals(func(g *ir.Global) bool {
		if int(g.Index) >= len(plans) || plans[g.Index] == (plan{}) {
			return false
		}
		return plans[g.Index].rule == nil || !nativeFor(t, g.Func.Intrinsic).takesTypes(m, g.Func.Signature())
	})
}

// A plan says what to do with the calls of one declaration. The zero plan leaves them alone.
type plan struct {
	rule    *rule
	refusal string
}

func planFor(f *ir.Function, t *target.Target) plan {
	m, name := f.Module, f.Intrinsic
	if strings.HasPrefix(name, "spv.") || strings.HasPrefix(name, "fpbuiltin.") || t.Vulkan && strings.HasPrefix(name, "experimental.convergence.") {
		return plan{}
	}
	r := findRule(rules[:], name)
	switch {
	case r == nil && slices.ContainsFunc(t.UnknownIntrinsics, func(prefix string) bool { return strings.HasPrefix(f.Name, prefix) }):
		f.Intrinsic = "" // an ordinary import from here on
		return plan{}
	case r == nil:
		return plan{refusal: whyRefused(name)}
	case f.Signature().Variadic && r.signature != anySignature || !r.accepts(m, f.Signature().Elem, f.Signature().Fields):
		return plan{refusal: "is declared with the type " + m.TypeString(f.Content) + ", which is not the one in the LLVM Language Reference"}
	}
	if n := nativeFor(t, name); n.flags == 0 && !n.length && n.takesTypes(m, f.Signature()) {
		return plan{}
	}
	for _, operand := range append([]ir.Type{f.Signature().Elem}, f.Signature().Fields...) {
		switch scalar := m.Info(m.Scalar(operand)); {
		case r.signature == anySignature && !r.isFamily():
		case scalar.Kind == ir.FloatKind && scalar.Bits > 64:
			return plan{refusal: "works on " + m.TypeString(m.Scalar(operand)) + ", which SPIR-V lacks; use double"}
		case m.BitsOf(operand) > maxExpandedBits:
			return plan{refusal: fmt.Sprintf("works on %d bits at once, and the limit is %d; split the value", m.BitsOf(operand), maxExpandedBits)}
		}
	}
	return plan{rule: r}
}

// An expander rewrites one function.
type expander struct {
	*ir.Builder
	target *target.Target
	rules  []rule // the table, which its own entries cannot name without an initialization cycle
	err    error  // the first refusal
}

// expandFunctions runs job on every function.
func expandFunctions(m *ir.Module, t *target.Target, job func(*expander)) error {
	known := len(m.Functions)
	err := parallel.Functions(m, func() func(*ir.Function) error {
		x := &expander{Builder: &ir.Builder{Module: m}, target: t, rules: rules[:]}
		return func(f *ir.Function) error {
			x.Func, x.err = f, nil
			job(x)
			return x.err
		}
	})
	// The goroutines added their declarations in no fixed order.
	slices.SortFunc(m.Functions[known:], func(a, b *ir.Function) int { return cmp.Compare(a.Name, b.Name) })
	return err
}

// refuse records an error at the instruction being rewritten, and returns a stand-in of type t to go on with.
func (x *expander) refuse(t ir.Type, format string, args ...any) ir.Value {
	if x.err == nil {
		x.err = x.Func.Errorf(x.Origin, format, args...)
	}
	if t == ir.Void {
		return 0
	}
	return x.Poison(t)
}

// A call is one use of an intrinsic, from the input or from another's expansion.
type call struct {
	name  string
	t     ir.Type // of the result
	args  []ir.Value
	flags ir.Flags
	attrs ir.AttrsID
}

func (x *expander) callOf(v ir.Value) call {
	f, inst := x.Func, x.Func.Inst(v)
	return call{f.Callee(v).Intrinsic, inst.Type, f.CallArgs(v), inst.Flags & ir.FastMath, inst.Attrs}
}

func (x *expander) expandCalls(plans []plan) {
	f := x.Func
	// pending returns the plan for the call v, or nil if it can stay.
	pending := func(v ir.Value) *plan {
		callee := f.Callee(v)
		if callee == nil || callee.Intrinsic == "" || int(callee.Index) >= len(plans) {
			return nil
		}
		if p := &plans[callee.Index]; p.refusal != "" || p.rule != nil && !x.isNative(x.callOf(v)) {
			return p
		}
		return nil
	}
	if !mayContain(f, ir.OpCall, func(v ir.Value) bool { return pending(v) != nil }) {
		return
	}
	blocks := f.NumBlocks()
	x.Rewrite(func(v ir.Value) bool {
		if f.Op(v) != ir.OpCall || x.err != nil {
			return false
		}
		if inst := f.Inst(v); inst.Flags&ir.HasToken != 0 && !x.target.Vulkan { // kernels promise no reconvergence
			inst.Flags &^= ir.HasToken
			f.SetArgs(v, f.Args(v)[:len(f.Args(v))-1]...)
		}
		p := pending(v)
		switch {
		case p == nil:
			return false
		case p.rule == nil:
			x.refuse(ir.Void, "@%s %s", f.Callee(v).Name, p.refusal)
			return false
		}
		if result := x.apply(p.rule, x.callOf(v)); result != 0 && f.TypeOf(v) != ir.Void {
			x.Become(result)
		}
		return true
	})
	if f.NumBlocks() != blocks {
		f.OrderBlocks() // what followed a trap is unreachable
	}
}

// mayContain reports whether f has, or once had, an instruction with the opcode op that satisfies test.
// A sweep over the array is twice as fast as a walk over the blocks.
func mayContain(f *ir.Function, op ir.Opcode, test func(ir.Value) bool) bool {
	if !f.MayHave(op) {
		return false
	}
	for v := range ir.Value(f.NumValues()) {
		if f.Inst(v).Op == op && test(v) {
			return true
		}
	}
	return false
}

// apply lowers c by the rule r.
func (x *expander) apply(r *rule, c call) ir.Value {
	if i := r.variableImmediate(x.Module, c.args); i >= 0 {
		return x.refuse(c.t, "argument %d of llvm.%s must be an integer constant", i+1, c.name)
	}
	return r.lower(x, c)
}

// expand builds c: as a call if that is native, and else as its expansion.
func (x *expander) expand(c call) ir.Value {
	if x.isNative(c) {
		return x.emit(c)
	}
	return x.apply(findRule(x.rules, c.name), c)
}

// call expands an intrinsic whose result has the type of its first argument.
func (x *expander) call(name string, args ...ir.Value) ir.Value {
	return x.expand(call{name: name, t: x.TypeOf(args[0]), args: args})
}

// delegate expands c, whose name and types come from the input unchecked.
func (x *expander) delegate(c call, from string) ir.Value {
	if r := findRule(x.rules, c.name); r == nil || r.signature == anySignature || !x.hasSignature(c, r.signature) {
		return x.malformed(call{name: from, t: c.t})
	}
	return x.expand(c)
}

func (x *expander) hasSignature(c call, s signature) bool {
	return s.accepts(x.Module, c.t, x.typesOf(c.args))
}

func (x *expander) malformed(c call) ir.Value {
	return x.refuse(c.t, "llvm.%s is unknown, or its operands are not those in the LLVM Language Reference", c.name)
}

// emit appends c as a call.
func (x *expander) emit(c call) ir.Value {
	params := x.typesOf(c.args)
	overloaded := params[:1]
	switch c.name {
	case "memcpy", "memmove":
		overloaded = params[:3]
	case "memset":
		overloaded = []ir.Type{params[0], params[2]}
	case "ldexp", "powi":
		overloaded = params
	}
	v := x.Call(x.Intrinsic(c.name, x.FuncType(c.t, params...), overloaded...), c.args...)
	x.Func.Inst(v).Attrs = c.attrs
	return x.WithFlags(v, c.flags)
}

func (x *expander) typesOf(values []ir.Value) []ir.Type {
	types := make([]ir.Type, len(values))
	for i, v := range values {
		types[i] = x.TypeOf(v)
	}
	return types
}
