package legalize

import "github.com/llc-spirv/llcspirv/ir"

// Limits on what is legalized, so that a small module cannot become a huge one.
// They bind values only: a type in memory may have any size.
const (
	// MaxIntBits is the width of the widest integer.
	MaxIntBits = 1 << 16
	// MaxLanes is the length of the longest vector.
	MaxLanes = 1 << 12
	// MaxParts is the greatest number of legal values that one value is split into.
	MaxParts = 1 << 13
	// MaxGrowth is the number of instructions that may be added to a module of any size.
	// The functions that need any share it equally.
	MaxGrowth = 1 << 21

	// growthPerInstruction is what a function may grow by beyond its share of MaxGrowth.
	growthPerInstruction = 256
)

// SPIR-V's universal limits (2.17), and what fits in an instruction of 65,535 words.
const (
	maxStructMembers = 16383
	maxSwitchCases   = 16383
	maxConstituents  = 65535 - 3
)

// A refusal is the panic that carries an error out of a lowering.
type refusal struct{ err *ir.Error }

func catchRefusal(err *error) {
	switch r := recover().(type) {
	case nil:
	case refusal:
		*err = r.err
	default:
		panic(r)
	}
}

// refuse ends the lowering with an error at the instruction or the global that is being lowered.
func (l *lowerer) refuse(format string, args ...any) {
	if g := l.global; g != nil {
		panic(refusal{l.m.Errorf(g.Pos, "in @%s: "+format, append([]any{g.Name}, args...)...)})
	}
	panic(refusal{l.Func.Errorf(l.Origin, format, args...)})
}

// refuseLarge refuses a value of type t, which is past a limit.
func (l *lowerer) refuseLarge(t ir.Type) {
	const format = "a value of type %s is too large to legalize: the limit is %d %s; keep it in memory and work on its pieces"
	switch name := l.m.TypeString(t); {
	case l.m.Info(l.m.Scalar(t)).Bits > MaxIntBits:
		l.refuse(format, name, MaxIntBits, "bits")
	case l.m.Lanes(t) > MaxLanes:
		l.refuse(format, name, MaxLanes, "elements")
	default:
		l.refuse(format, name, MaxParts, "parts")
	}
}

// spendOperands accounts for a list of n values, of which eight take the memory of an instruction.
func (l *lowerer) spendOperands(n int) { l.spend(n / 8) }

// spend accounts for work that is worth n instructions and makes none, and refuses once the function has grown too much.
func (l *lowerer) spend(n int) {
	if l.budget -= n; l.Func.NumValues() > l.budget {
		l.refuse("legalizing wide integers, long vectors and large aggregates adds too many instructions: "+
			"the limit is about %d in a module; use smaller types, or loops over memory", MaxGrowth)
	}
}
