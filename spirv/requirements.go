package spirv

import (
	"cmp"
	"fmt"
	"slices"
)

// A Policy says what a target lets a module use.
type Policy struct {
	MinVersion Version // zero means 1.0
	MaxVersion Version // zero means [LatestVersion]
	Extensions ExtensionSet
	Forbidden  CapabilitySet
}

// Requirements records the version, capabilities and extensions that a module
// needs, and refuses what its [Policy] does not allow with a [*RefusedError].
// A feature that is refused records nothing.
//
// Where the grammar lists several capabilities for a feature, one that is already
// declared is enough. So ask first for Kernel or Shader, and for a capability that
// depends on more than the grammar shows, such as the width of an atomic float.
//
// A copy is independent of its original.
type Requirements struct {
	policy Policy
	state
	metEntries [(len(entries) + 63) / 64]uint64
	metOps     [(len(opTable) + 63) / 64]uint64
}

// state is the part of Requirements that a refusal must leave as it was.
type state struct {
	version    Version
	ceiling    Version       // the policy's maximum, or less if a feature in use was removed since
	removed    feature       // the feature that lowered ceiling
	declared   CapabilitySet // implied ones included
	implied    CapabilitySet
	extensions ExtensionSet
}

// NewRequirements returns the requirements of an empty module.
func NewRequirements(policy Policy) *Requirements {
	r := new(Requirements)
	r.start(policy)
	return r
}

func (r *Requirements) start(policy Policy) {
	r.policy = policy
	r.version = cmp.Or(policy.MinVersion, Version1_0)
	r.ceiling = cmp.Or(policy.MaxVersion, LatestVersion)
}

// Version returns the least version that expresses what was asked for.
func (r *Requirements) Version() Version { return r.version }

// Has reports whether c is declared or implied.
func (r *Requirements) Has(c Capability) bool { return r.declared.Has(c) }

// Capabilities lists what the module must declare, without those that others imply, except Shader.
func (r *Requirements) Capabilities() []Capability { return slices.Collect(r.explicit().All()) }

func (r *Requirements) explicit() CapabilitySet {
	set := r.declared
	for i, word := range r.implied.bits {
		set.bits[i] &^= word
	}
	if r.Has(CapabilityShader) { // spirv-val does not take Int64ImageEXT to imply it, as the grammar says
		set.Add(CapabilityShader)
	}
	return set
}

// Extensions lists the extensions that the module must declare.
func (r *Requirements) Extensions() []Extension { return slices.Collect(r.extensions.All()) }

// NeedOp records what an opcode requires.
func (r *Requirements) NeedOp(op Op) error {
	if int(op>>6) < len(r.metOps) && r.metOps[op>>6]>>(op&63)&1 != 0 {
		return nil
	}
	return r.needNewOp(op)
}

func (r *Requirements) needNewOp(op Op) error {
	err := r.needEntry(feature{&opcodes, Word(op)})
	if err == nil {
		setBit(r.metOps[:], int(op))
	}
	return err
}

// needEnum records what an enumerant, or each bit of a mask, requires.
func (r *Requirements) needEnum(kind OperandKind, value Word) error {
	for v := range kind.enumerants(value) {
		if err := r.needEntry(feature{&kindTable[kind].group, v}); err != nil {
			return err
		}
	}
	return nil
}

// Need is [Requirements.needEnum] for a typed enumerant.
func Need[E Enum](r *Requirements, e E) error { return r.needEnum(e.Kind(), Word(e)) }

// NeedCapability declares c, with the version or extension that provides it.
func (r *Requirements) NeedCapability(c Capability) error { return Need(r, c) }

// NeedExtInst records what an extended instruction requires.
func (r *Requirements) NeedExtInst(set ExtInstSet, inst Word) error {
	return r.needEntry(feature{&setTable[set], inst})
}

// NeedExtension declares e.
func (r *Requirements) NeedExtension(e Extension) error {
	return r.extend(&r.state, []Extension{e}).orNil()
}

// NeedVersion raises the module's version to at least v.
func (r *Requirements) NeedVersion(v Version) error { return r.raise(v).orNil() }

// NeedInst records what one encoded instruction requires through its opcode and
// its enumerant operands. Scopes and memory semantics are ids, so it cannot see them.
func (r *Requirements) NeedInst(words []Word) error {
	op := Op(words[0])
	var err error
	// Operands come first: they often decide among the opcode's capabilities.
	switch {
	case op.info().flags&opHasEnums == 0:
	case op == OpLoad || op == OpStore: // too frequent to walk; their mask is their last fixed operand
		err = r.needEnum(KindMemoryAccess, Instruction(words).word(len(op.Operands())))
	default:
		err = r.needOperands(op, words[1:])
	}
	if err != nil {
		return err
	}
	return r.NeedOp(op)
}

func (r *Requirements) needOperands(op Op, operands []Word) error {
	w := walker{words: operands}
	var refused error
	malformed := w.instruction(op, func(kind OperandKind, operand []Word) {
		switch {
		case refused != nil:
		case kind.IsEnum():
			refused = r.needEnum(kind, operand[0])
		case kind == KindLiteralSpecConstantOpInteger:
			refused = r.NeedOp(Op(operand[0]))
		}
	})
	return cmp.Or(refused, malformed)
}

// AllowsOp reports whether [Requirements.NeedOp] would succeed. It records nothing.
func (r *Requirements) AllowsOp(op Op) bool { return r.allows(feature{&opcodes, Word(op)}) }

// AllowsEnum reports whether [Requirements.needEnum] would succeed. It records nothing.
func (r *Requirements) AllowsEnum(kind OperandKind, value Word) bool {
	for v := range kind.enumerants(value) {
		if !r.allows(feature{&kindTable[kind].group, v}) {
			return false
		}
	}
	return true
}

// Merge adds what other has recorded under the same policy, so that parts of a
// module can be written apart.
func (r *Requirements) Merge(other *Requirements) error {
	merged := r.state
	if other.ceiling < merged.ceiling {
		merged.ceiling, merged.removed = other.ceiling, other.removed
	}
	if refusal := merged.raise(max(r.version, other.version)); refusal != nil {
		return refusal
	}
	addBits(merged.declared.bits[:], other.declared.bits[:])
	addBits(merged.implied.bits[:], other.implied.bits[:])
	addBits(merged.extensions.bits[:], other.extensions.bits[:])
	r.state = merged
	return nil
}

// A feature is an instruction or an enumerant, which the grammar may lack.
type feature struct {
	group *group
	value Word
}

func (f feature) String() string {
	if f.group == &opcodes && f.group.entry(f.value) != nil {
		return f.group.nameOf(f.value)
	}
	return f.group.name.String() + " " + f.group.nameOf(f.value)
}

func (r *Requirements) needEntry(f feature) error {
	i, ok := f.group.index(f.value)
	if !ok {
		return fmt.Errorf("%v is not defined in SPIR-V (grammar %s)", f, GrammarVersion)
	}
	row := int(f.group.byValue.start) + i
	if hasBit(r.metEntries[:], row) {
		return nil
	}
	trial := r.state
	if refusal := r.satisfy(&trial, f); refusal != nil {
		refusal.Feature = f.String()
		return refusal
	}
	r.state = trial
	setBit(r.metEntries[:], row)
	return nil
}

func (r *Requirements) allows(f feature) bool {
	trial := r.state
	return f.group.entry(f.value) != nil && r.satisfy(&trial, f) == nil
}

// satisfy changes s so that it permits f. After a refusal s is of no use.
func (r *Requirements) satisfy(s *state, f feature) *RefusedError {
	if f.group == &kindTable[KindCapability].group {
		return r.declare(s, Capability(f.value))
	}
	n := &needTable[f.group.entry(f.value).need]
	if n.last < s.version {
		return &RefusedError{Reason: Removed, Version: n.last, Limit: s.version}
	}
	if n.last < s.ceiling {
		s.ceiling, s.removed = n.last, f
	}
	if refusal := r.chooseCapability(s, n.capabilities()); refusal != nil {
		return refusal
	}
	if s.extendedBy(n) {
		return nil
	}
	return r.provide(s, n)
}

// extendedBy reports whether n came into core together with a capability that a declared
// extension provides. The grammar then may name the extension for the capability alone.
func (s *state) extendedBy(n *need) bool {
	return len(n.extensions()) == 0 && slices.ContainsFunc(n.capabilities(), func(c Capability) bool {
		return s.declared.Has(c) && c.need().first == n.first && slices.ContainsFunc(c.need().extensions(), s.extensions.Has)
	})
}

// provide picks the version or the extension that n comes from. An enabled extension
// is preferred to a higher version: the user has vouched for it, and drivers lag behind.
func (r *Requirements) provide(s *state, n *need) *RefusedError {
	extensions := n.extensions()
	switch {
	case n.first > s.version && slices.ContainsFunc(extensions, r.policy.Extensions.Has):
	case n.first <= s.ceiling, len(extensions) == 0 && n.first != neverCore:
		return s.raise(n.first)
	case len(extensions) == 0:
		return nil // its capability, or the instruction that takes it, brings the extension
	}
	refusal := r.extend(s, extensions)
	if refusal != nil && refusal.Reason == ExtensionDisabled && n.first != neverCore {
		refusal.Version, refusal.Limit = n.first, s.ceiling
	}
	return refusal
}

func (s *state) raise(v Version) *RefusedError {
	if v > s.ceiling {
		refusal := &RefusedError{Reason: VersionTooLow, Version: v, Limit: s.ceiling}
		if s.removed.group != nil {
			refusal.limitedBy = s.removed.String()
		}
		return refusal
	}
	s.version = max(s.version, v)
	return nil
}

// extend declares one of the alternatives.
func (r *Requirements) extend(s *state, alternatives []Extension) *RefusedError {
	if slices.ContainsFunc(alternatives, s.extensions.Has) {
		return nil
	}
	i := slices.IndexFunc(alternatives, r.policy.Extensions.Has)
	if i < 0 {
		return &RefusedError{Reason: ExtensionDisabled, Extension: alternatives[0]}
	}
	refusal := s.raise(alternatives[i].leastVersion())
	if refusal == nil {
		s.extensions.Add(alternatives[i])
	}
	return refusal
}

// declare adds c and all that it implies.
func (r *Requirements) declare(s *state, c Capability) *RefusedError {
	if s.declared.Has(c) {
		return nil
	}
	if r.policy.Forbidden.Has(c) {
		return &RefusedError{Reason: CapabilityForbidden, Capability: c}
	}
	if refusal := r.provide(s, c.need()); refusal != nil {
		return refusal
	}
	for _, parent := range c.need().capabilities() {
		if refusal := r.declare(s, parent); refusal != nil {
			return refusal
		}
		s.implied.Add(parent)
	}
	s.declared.Add(c)
	return nil
}

// chooseCapability declares the first of the alternatives that needs no new
// extension, or else the first that the policy allows.
func (r *Requirements) chooseCapability(s *state, alternatives []Capability) *RefusedError {
	if len(alternatives) == 0 || slices.ContainsFunc(alternatives, s.declared.Has) {
		return nil
	}
	anyFits := slices.ContainsFunc(alternatives, s.fits)
	var firstRefusal *RefusedError
	var fallback state
	for _, c := range alternatives {
		if anyFits && !s.fits(c) {
			continue
		}
		trial := *s
		switch refusal := r.declare(&trial, c); {
		case refusal != nil:
			// A refusal that a flag can lift is the more useful one to report.
			if firstRefusal == nil || firstRefusal.Reason == CapabilityForbidden {
				firstRefusal = refusal
			}
		case trial.extensions == s.extensions:
			*s = trial
			return nil
		case fallback == state{}:
			fallback = trial
		}
	}
	if (fallback == state{}) {
		return firstRefusal
	}
	*s = fallback
	return nil
}

// fits reports whether c leaves a kernel module free of Shader, and a shader free of Kernel.
func (s *state) fits(c Capability) bool {
	kernel, shader := s.declared.Has(CapabilityKernel), s.declared.Has(CapabilityShader)
	switch {
	case kernel && !shader:
		return !c.implies(CapabilityShader)
	case shader && !kernel:
		return !c.implies(CapabilityKernel)
	}
	return true
}
