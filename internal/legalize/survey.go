package legalize

import (
	"math/bits"
	"slices"

	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

// A survey says which of a module's types and constants are legal. Those made after it are taken to be.
type survey struct {
	m      *ir.Module
	target *target.Target

	types           []typeFacts // by type
	illegalConsts   []bool      // by index; nil until there is one
	anyIllegalConst bool
}

type typeFacts struct {
	traits traits
	align  ir.Align // under OpenCL C's rules
	parts  uint32   // the legal values that make up one value; anything above MaxParts is too many
}

// A function type has the traits split and piecewise if one of its parameters has; split also for its result.
type traits uint8

const (
	split     traits = 1 << iota // a value of the type is not legal
	misfit                       // is not a legal type for memory
	piecewise                    // cannot be loaded or stored by one instruction
	long                         // holds an array with more elements than a constant can list
	boolean                      // is i1 or a vector of them
	aggregate                    // is an array or a struct
)

func newSurvey(m *ir.Module, t *target.Target) *survey {
	s := &survey{m: m, target: t, types: make([]typeFacts, m.NumTypes())}
	for id := ir.Void; int(id) < len(s.types); id++ {
		facts := s.surveyType(id)
		if t.Vulkan {
			facts.traits &^= misfit | piecewise
		}
		if facts.traits&split == 0 {
			facts.parts = 1
		} else {
			facts.traits |= piecewise
		}
		s.types[id] = facts
	}
	for i, n := 1, m.NumConsts(); i < n; i++ {
		if s.surveyConst(ir.ConstAt(i)) {
			if !s.anyIllegalConst {
				s.illegalConsts, s.anyIllegalConst = make([]bool, n), true
			}
			s.illegalConsts[i] = true
		}
	}
	return s
}

// is reports whether t has any of the traits.
func (s *survey) is(t ir.Type, wanted traits) bool {
	return int(t) < len(s.types) && s.types[t].traits&wanted != 0
}

func (s *survey) isIllegalConst(v ir.Value) bool {
	return v.IsConst() && int(v.Index()) < len(s.illegalConsts) && s.illegalConsts[v.Index()]
}

func (s *survey) surveyType(t ir.Type) (facts typeFacts) {
	switch info := s.m.Info(t); info.Kind {
	case ir.IntKind, ir.FloatKind:
		facts = s.surveyNumber(t, info)
	case ir.VectorKind:
		facts = s.surveyVector(info)
	case ir.ArrayKind:
		facts = s.surveyArray(info)
	case ir.StructKind:
		facts = s.surveyStruct(info)
	case ir.FuncKind:
		facts.traits = s.types[info.Elem].traits & split
		for _, param := range info.Fields {
			facts.traits |= s.types[param].traits & (split | piecewise)
		}
	default:
		facts.align = ir.AlignOf(max(powerOfTwoAbove(info.StoreSize), info.Align))
		// SPIR-V has no such pointer, but a struct that holds one can still be measured and indexed.
		if info.Kind == ir.PointerKind && s.m.BitsOf(t) != uint64(s.target.PointerBits) {
			facts.traits = misfit
		}
	}
	return facts
}

func (s *survey) surveyNumber(t ir.Type, info *ir.TypeInfo) typeFacts {
	facts := sized(info)
	switch {
	case t == ir.I1:
		facts.traits |= boolean | misfit | piecewise
	case !s.target.HasScalar(t):
		facts.traits |= split | misfit
		facts.parts = (info.Bits + limbBits - 1) / limbBits
		if info.Bits > MaxIntBits {
			facts.parts = MaxParts + 1
		}
	}
	return facts
}

func (s *survey) surveyVector(info *ir.TypeInfo) typeFacts {
	facts, elem := sized(info), s.types[info.Elem]
	facts.traits |= elem.traits
	switch {
	case info.Len > MaxLanes:
		facts.traits, facts.parts = facts.traits|split|misfit, MaxParts+1
	case !s.isLane(info.Elem):
		facts.traits, facts.parts = facts.traits|split|misfit, countParts(info.Len*uint64(elem.parts))
	case !s.target.HasLanes(int(info.Len)):
		facts.traits |= split | misfit
		for left := int(info.Len); left > 0; left -= s.chunkLanes(left) {
			facts.parts++
		}
	}
	return facts
}

// sized applies OpenCL C's rule for scalars and vectors: the size is a power of two, and is the alignment too.
func sized(info *ir.TypeInfo) typeFacts {
	size := powerOfTwoAbove(info.StoreSize)
	facts := typeFacts{align: ir.AlignOf(size)}
	if size != info.Size {
		facts.traits = misfit
	}
	return facts
}

func (s *survey) surveyArray(info *ir.TypeInfo) typeFacts {
	facts := s.types[info.Elem]
	facts.traits = facts.traits&^boolean | aggregate
	facts.parts = countParts(min(info.Len, MaxParts+1) * uint64(facts.parts))
	switch {
	case info.Len == 0:
		facts.traits |= split | misfit
	case info.Len > maxConstituents:
		facts.traits |= long
	}
	if facts.traits&misfit != 0 {
		facts.traits |= piecewise
	}
	return facts
}

func (s *survey) surveyStruct(info *ir.TypeInfo) typeFacts {
	facts := typeFacts{traits: aggregate}
	for _, field := range info.Fields {
		facts.traits |= s.types[field].traits &^ boolean
		facts.parts = countParts(uint64(facts.parts) + uint64(s.types[field].parts))
	}
	if len(info.Fields) > maxStructMembers {
		facts.traits |= split | misfit
	}
	align, ok := s.naturalLayout(info, func(i int) ir.Align { return s.types[info.Fields[i]].align })
	if facts.align = align; !ok || info.Opaque || facts.traits&misfit != 0 {
		facts.traits |= misfit | piecewise
	}
	return facts
}

// naturalLayout returns the alignment that OpenCL C gives a struct whose fields have
// these alignments, and whether it agrees with the data layout on the offsets and the size.
func (s *survey) naturalLayout(info *ir.TypeInfo, alignOf func(field int) ir.Align) (align ir.Align, agrees bool) {
	align, agrees = ir.AlignOf(1), true
	var end uint64
	for i, field := range info.Fields {
		if !info.Packed {
			end, align = roundUp(end, alignOf(i).Bytes()), max(align, alignOf(i))
		}
		agrees = agrees && end == info.Offsets[i]
		end += s.m.SizeOf(field)
	}
	return align, agrees && roundUp(end, align.Bytes()) == info.Size
}

// surveyConst reports whether the constant v is illegal as an operand.
func (s *survey) surveyConst(v ir.Value) bool {
	c := s.m.Const(v)
	switch {
	case s.is(c.Type, split):
		return true
	case c.Kind != ir.ConstAggregate && c.Kind != ir.ConstExpr:
		return false
	}
	e := s.m.Expr(v)
	if c.Kind == ir.ConstExpr {
		isBool := func(arg ir.Value) bool { return s.is(s.m.Const(arg).Type, boolean) }
		if s.is(e.Elem, misfit) || isBool(v) || slices.ContainsFunc(e.Args, isBool) {
			return true
		}
	}
	return len(e.Args) > maxConstituents || s.anyIllegalConst && slices.ContainsFunc(e.Args, s.isIllegalConst)
}

// isLane reports whether a legal vector can have elements of type t.
func (s *survey) isLane(t ir.Type) bool { return !s.is(t, split) && s.m.Kind(t) != ir.PointerKind }

// chunkLanes returns the length of the first part of a split vector that has n elements left.
// It is a power of two, so each part starts at a multiple of its length.
func (s *survey) chunkLanes(n int) int {
	lanes := 1
	for 2*lanes <= n && s.target.HasLanes(2*lanes) {
		lanes *= 2
	}
	return lanes
}

func countParts(n uint64) uint32 { return uint32(min(n, MaxParts+1)) }

// powerOfTwoAbove returns the least power of two that is at least n.
func powerOfTwoAbove(n uint64) uint64 { return 1 << bits.Len64(max(n, 1)-1) }

func roundUp(n, unit uint64) uint64 { return (n + unit - 1) / unit * unit }
