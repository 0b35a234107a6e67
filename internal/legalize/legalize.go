// Package legalize rewrites a module so that it uses only the types that SPIR-V has without an extension.
//
// [Types] takes any verified module and leaves one that computes the same and that [Check] accepts:
//
//   - Integers are i8, i16, i32 or i64, and vectors have a length that the target allows and hold no pointers.
//     Any other value is split into legal parts; see parts.go.
//   - An i1 is a truth value, as SPIR-V's OpTypeBool is: never a number, an index or a byte in memory.
//   - A type in memory has the same layout under the module's data layout as under OpenCL C's rules.
//     Any other gives way to a storage type and byte offsets; see storage.go. Vulkan's memory
//     has no bytes, and is left to the passes that make its pointers logical.
//   - No select takes an aggregate, and no constant, struct or switch is beyond SPIR-V's universal limits.
//
// A function that is legal already is read once and not changed.
package legalize

import (
	"sync/atomic"

	"github.com/llc-spirv/llcspirv/internal/parallel"
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

// Types makes every type in m legal for t.
func Types(m *ir.Module, t *target.Target) error {
	if m.Layout().BigEndian {
		return m.Errorf(0, "the data layout is big-endian, and SPIR-V devices are little-endian; compile for a spirv target")
	}
	s := newSurvey(m, t)
	illegal, count, err := s.findIllegalBodies()
	if err != nil {
		return err
	}
	if err := s.lowerDeclarations(); err != nil || count == 0 {
		return err
	}
	return parallel.Functions(m, func() func(*ir.Function) error {
		l := newLowerer(s)
		return func(f *ir.Function) error {
			if !illegal[f.Index] {
				return nil
			}
			return l.lowerBody(f, MaxGrowth/count+growthPerInstruction*f.NumValues())
		}
	})
}

// findIllegalBodies marks, by [ir.Global.Index], the functions whose bodies must be rewritten, and counts them.
func (s *survey) findIllegalBodies() (illegal []bool, count int, err error) {
	illegal = make([]bool, s.m.NumGlobals())
	var found atomic.Int64
	mark := func(f *ir.Function) error {
		if s.hasIllegalSignature(f) || s.firstIllegalInBody(f, s.anyIllegalConst) != 0 {
			illegal[f.Index] = true
			found.Add(1)
		}
		return nil
	}
	err = parallel.Functions(s.m, func() func(*ir.Function) error { return mark })
	return illegal, int(found.Load()), err
}

// lowerDeclarations gives the variables and functions their legal types.
func (s *survey) lowerDeclarations() (err error) {
	defer catchRefusal(&err)
	l := newLowerer(s)
	for _, g := range s.m.Variables {
		if s.isIllegalVariable(g) {
			l.lowerVariable(g)
		}
	}
	for _, f := range s.m.Functions {
		if s.hasIllegalSignature(f) {
			l.lowerSignature(f)
		}
	}
	return nil
}

// Check returns an error at the first thing in m that [Types] would have to change.
func Check(m *ir.Module, t *target.Target) error {
	s := newSurvey(m, t)
	for _, g := range m.Variables {
		if s.isIllegalVariable(g) {
			return m.Errorf(g.Pos, "@%s has a type or an initializer that is not legal", g.Name)
		}
	}
	for _, f := range m.Functions {
		if s.hasIllegalSignature(f) {
			return f.Errorf(0, "the signature is not legal")
		}
		if v := s.firstIllegalInBody(f, true); v != 0 {
			return f.Errorf(v, "this %v is not legal", f.Op(v))
		}
	}
	return nil
}
