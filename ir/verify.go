package ir

import (
	"cmp"
	"fmt"
	"slices"
)

// maxErrors is the number of errors after which the verifier stops looking.
const maxErrors = 20

// Verify checks that m is well-formed LLVM IR within the limits of this package.
// It returns nil or [Errors]. It takes any module that a reader or a [Builder] can make.
func (m *Module) Verify() error { return m.VerifyWith(nil) }

// A Scheduler runs a job on each function of m that has a body, until one fails.
// Each goroutine that it uses gets its job from its own call of newWorker.
type Scheduler func(m *Module, newWorker func() func(*Function) error) error

// VerifyWith is like [Module.Verify], and lets schedule spread the functions over goroutines.
func (m *Module) VerifyWith(schedule Scheduler) error {
	c := newVerifier(m, m.listedGlobals())
	c.globals()
	// The workers only find out whether all is well. Errors are gathered in order, by one verifier.
	if schedule == nil || len(c.errors) > 0 || schedule(m, c.newWorker) != nil {
		for _, f := range m.Functions {
			if !c.full() && !f.IsDeclaration() && c.signature(f) == "" {
				c.body(f)
			}
		}
	}
	if len(c.errors) == 0 {
		c.tables()
	}
	slices.SortStableFunc(c.errors, func(a, b *Error) int { return cmp.Compare(a.Line, b.Line) })
	return c.result()
}

// Verify checks one function as [Module.Verify] does, with the types and constants that it uses.
func (f *Function) Verify() error {
	c := newVerifier(f.Module, nil)
	if fault := c.signature(f); fault != "" {
		c.report(f.Errorf(0, "%s", fault))
	} else if !f.IsDeclaration() {
		c.body(f)
	}
	return c.result()
}

// A verifier checks functions one after another. Its checks return a fault: what is wrong in words, or "".
type verifier struct {
	m      *Module
	listed []bool // by global: whether the module lists it; nil if that is not to be checked
	errors Errors

	types      []typeFacts // by type; workers share it
	typeFaults map[Type]string
	untyped    []bool       // by attributes: they are valid whatever they are put on
	consts     []constFacts // by constant, filled on first use
	bodyState
}

func newVerifier(m *Module, listed []bool) *verifier {
	c := &verifier{m: m, listed: listed, untyped: make([]bool, m.attrs.len()), consts: make([]constFacts, m.NumConsts())}
	c.checkTypes()
	return c
}

func (c *verifier) newWorker() func(*Function) error {
	w := &verifier{m: c.m, listed: c.listed, types: c.types, typeFaults: c.typeFaults, untyped: slices.Clone(c.untyped), consts: slices.Clone(c.consts)}
	return func(f *Function) error {
		w.body(f)
		return w.result()
	}
}

func (c *verifier) full() bool { return len(c.errors) >= maxErrors }

func (c *verifier) report(e *Error) {
	if !c.full() {
		c.errors = append(c.errors, e)
	}
}

func (c *verifier) result() error {
	if len(c.errors) == 0 {
		return nil
	}
	return c.errors
}

// say formats a fault, and spells out the types among its arguments.
func (c *verifier) say(format string, args ...any) string {
	for i, arg := range args {
		if t, ok := arg.(Type); ok {
			args[i] = c.typeName(t)
		}
	}
	return fmt.Sprintf(format, args...)
}

func (m *Module) listedGlobals() []bool {
	listed := make([]bool, m.NumGlobals())
	for g := range m.Globals() {
		listed[g.Index] = true
	}
	return listed
}

func (c *verifier) globals() {
	m := c.m
	exported := make(map[string]bool, len(m.Variables)+len(m.Functions))
	for g := range m.Globals() {
		if c.full() {
			return
		}
		fault := c.global(g)
		if g.Name != "" && !g.Linkage.IsLocal() && (g.Func == nil || g.Func.Intrinsic == "") {
			if exported[g.Name] {
				fault = "another global has this name"
			}
			exported[g.Name] = true
		}
		if fault != "" {
			c.reportGlobal(g, fault)
		}
	}
	if len(c.errors) == 0 && len(m.Aliases) > 0 {
		c.aliasCycles()
	}
}

func (c *verifier) reportGlobal(g *Global, fault string) {
	if g.Func != nil {
		c.report(g.Func.Errorf(0, "%s", fault))
	} else {
		c.report(c.m.Errorf(g.Pos, "%s: %s", globalName(g), fault))
	}
}

func globalName(g *Global) string { return string(AppendName([]byte{'@'}, g.Name)) }

func (c *verifier) global(g *Global) string {
	if fault := cmp.Or(c.constant(g.Value), c.typeFault(g.Content), c.attachments(g.Metadata), alignFault(g.Align)); fault != "" {
		return fault
	}
	declared := g.Init == 0 && (g.Func == nil || g.Func.IsDeclaration())
	switch {
	case g.Linkage >= NumLinkages:
		return "its linkage is unknown"
	case g.Kind == GlobalAlias:
		return c.alias(g)
	case declared && g.Linkage != External && g.Linkage != ExternWeak:
		return c.say("it has %v linkage but no definition; define it, or make it external", g.Linkage)
	case !declared && g.Linkage == ExternWeak:
		return "a definition cannot have extern_weak linkage"
	case g.Linkage == Appending && c.m.Kind(g.Content) != ArrayKind:
		return c.say("appending linkage is for arrays, not %v", g.Content)
	case g.Func != nil:
		return c.signature(g.Func)
	}
	return cmp.Or(c.variable(g), c.attrs(g.Attrs, Void, nil))
}

func (c *verifier) variable(g *Global) string {
	facts := c.facts(g.Content)
	switch {
	case !facts.is(isData):
		return c.say("a variable cannot hold %v", g.Content)
	case c.m.Info(g.Content).Traits&NoGlobal != 0:
		return c.say("%v is or holds a target extension type that cannot be in a global", g.Content)
	case g.Init == 0:
		return ""
	case !facts.is(isSized):
		return c.say("%v has no size, so a variable of it can only be declared", g.Content)
	}
	if fault := c.constant(g.Init); fault != "" {
		return "in its initializer: " + fault
	}
	if t := c.m.Const(g.Init).Type; t != g.Content {
		return c.say("its initializer has type %v, but it holds %v", t, g.Content)
	}
	return ""
}

func (c *verifier) alias(g *Global) string {
	if fault := c.constant(g.Init); fault != "" {
		return "in its aliasee: " + fault
	}
	aliasee, own := c.m.Const(g.Init), c.m.Const(g.Value)
	switch {
	case aliasee.Kind != ConstGlobal && aliasee.Kind != ConstExpr:
		return "an alias must name a global or a constant expression"
	case aliasee.Type != own.Type:
		return c.say("the alias has type %v, but its aliasee has type %v", own.Type, aliasee.Type)
	}
	return ""
}

// aliasCycles searches depth first through the aliasees, without recursion: a chain of aliases has any length.
func (c *verifier) aliasCycles() {
	const open, closed = 1, 2
	m := c.m
	state := make([]uint8, m.NumConsts())
	var stack []Value
	for _, alias := range m.Aliases {
		for stack = append(stack[:0], alias.Value); len(stack) > 0; {
			v := stack[len(stack)-1]
			if state[v.Index()] != 0 {
				state[v.Index()], stack = closed, stack[:len(stack)-1]
				continue
			}
			state[v.Index()] = open
			parts := m.Operands(v)
			if g := m.Global(v); g != nil && g.Kind == GlobalAlias {
				parts = []Value{g.Init}
			}
			for _, part := range parts {
				if state[part.Index()] == open {
					c.reportGlobal(alias, "its aliasee leads into a cycle of aliases")
					return
				}
				if state[part.Index()] == 0 {
					stack = append(stack, part)
				}
			}
		}
	}
}

func (c *verifier) signature(f *Function) string {
	if fault := c.typeFault(f.Content); fault != "" {
		return fault
	}
	sig := f.Signature()
	switch {
	case sig.Kind != FuncKind:
		return c.say("its type is %v, which is no function type", f.Content)
	case f.Intrinsic != "" && !f.IsDeclaration():
		return "a function whose name starts with \"llvm.\" is an intrinsic and cannot have a body"
	case f.CallConv == CallSPIRKernel && sig.Elem != Void:
		return c.say("a kernel must return void, not %v", sig.Elem)
	case f.CallConv == CallSPIRKernel && sig.Variadic:
		return "a kernel cannot be variadic"
	case f.Intrinsic == "" && !c.onlyData(sig.Elem, sig.Fields):
		return "only an intrinsic can take or return a token or metadata"
	}
	return c.attrs(f.Attrs, sig.Elem, sig.Fields)
}

func (c *verifier) onlyData(result Type, params []Type) bool {
	return result != Token && !slices.ContainsFunc(params, func(t Type) bool { return !c.facts(t).is(isData) })
}

// attrs checks the attributes of a function or a call against its result and its parameters or arguments.
func (c *verifier) attrs(id AttrsID, result Type, params []Type) string {
	if int(id) >= len(c.untyped) {
		return "its attributes do not exist"
	}
	if c.untyped[id] {
		return ""
	}
	a := c.m.Attrs(id)
	untyped := a.Result.Pointee == 0
	if fault := cmp.Or(alignFault(a.Func.Align), c.attrSet(&a.Result, result)); fault != "" {
		return "on the result: " + fault
	}
	for i := range a.Params {
		t := Void
		if i < len(params) {
			t = params[i]
		}
		if fault := c.attrSet(&a.Params[i], t); fault != "" {
			return c.say("on parameter %d: %s", i+1, fault)
		}
		untyped = untyped && a.Params[i].Pointee == 0
	}
	c.untyped[id] = untyped
	return ""
}

func (c *verifier) attrSet(s *AttrSet, t Type) string {
	if s.Pointee != 0 || s.Has(ByVal|ByRef|StructRet|ElementType) {
		if fault := c.typeFault(s.Pointee); fault != "" {
			return fault
		}
		if !c.facts(t).isScalar(isPointer) {
			return c.say("byval, byref, sret and elementtype are for pointers, not %v", t)
		}
		if s.Has(ByVal|ByRef|StructRet) && !c.facts(s.Pointee).is(isSized) {
			return c.say("byval, byref and sret need a type that has a size, not %v", s.Pointee)
		}
	}
	return alignFault(s.Align)
}

func alignFault(a Align) string {
	if a > MaxAlignLog+1 {
		return "the alignment is above the limit of 2^32 bytes"
	}
	return ""
}

const missingNode = "it names a metadata node that does not exist"

func (c *verifier) hasNode(md MD) bool { return int(md) < c.m.NumNodes() }

func (c *verifier) attachments(list Attachments) string {
	for _, a := range list {
		if !c.hasNode(a.Node) {
			return missingNode
		}
	}
	return ""
}

// tables checks the metadata, and the constants and types that nothing uses, since a pass may scan any table.
func (c *verifier) tables() {
	m := c.m
	c.listed = nil // these may outlive a global
	for i := 1; i < m.NumConsts(); i++ {
		if v := ConstAt(i); m.Global(v) == nil || c.typeFault(m.Const(v).Type) != "" {
			if fault := c.constant(v); fault != "" {
				c.report(m.Errorf(0, "in a constant that no instruction or global uses: %s", fault))
				return
			}
		}
	}
	if fault := c.malformedType(); fault != "" {
		c.report(m.Errorf(0, "in a type that no instruction or global uses: %s", fault))
		return
	}
	for md := range MD(m.NumNodes()) {
		if fault := c.node(m.Node(md)); fault != "" {
			c.report(m.Errorf(0, "in metadata: %s", fault))
			return
		}
	}
	for _, named := range m.NamedMD {
		if len(named.Nodes) > 0 && !c.hasNode(slices.Max(named.Nodes)) {
			c.report(m.Errorf(0, "in !%s: %s", named.Name, missingNode))
		}
	}
}

func (c *verifier) node(n *Node) string {
	var last MD
	for _, md := range n.Elems {
		last = max(last, md)
	}
	for _, field := range n.Fields {
		last = max(last, field.Ref)
	}
	switch {
	case !c.hasNode(last):
		return missingNode
	case n.Kind == MDValue || n.Value != 0:
		return c.constant(n.Value)
	}
	return ""
}
