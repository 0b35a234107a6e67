package opt

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// traceLane follows an element of a vector back through insertions and shuffles. It returns the
// element if it finds it, and else the vector and lane where the trail ends; that vector is zero for poison.
func (s *simplifier) traceLane(vector ir.Value, lane uint64) (element, source ir.Value, sourceLane uint64) {
	f, m := s.f, s.m
	for steps := 0; steps < maxSteps && vector != 0; steps++ {
		switch s.opOf(vector) {
		case ir.OpInsertElement:
			args := f.Args(vector)
			at, known := m.Uint(args[2])
			if known && at == lane {
				return args[1], vector, lane
			}
			if !known {
				return 0, vector, lane
			}
			vector = args[0]
		case ir.OpShuffleVector:
			vector, lane = s.shuffled(vector, lane)
		default:
			if vector.IsConst() {
				element = m.Member(vector, lane)
			}
			return element, vector, lane
		}
	}
	return 0, vector, lane
}

func (s *simplifier) shuffled(shuffle ir.Value, lane uint64) (ir.Value, uint64) {
	args := s.f.Args(shuffle)
	return shuffleSource(s.m, args, uint64(s.m.Lanes(s.f.TypeOf(args[0]))), lane)
}

func (s *simplifier) extractElement(v ir.Value) ir.Value {
	f, m := s.f, s.m
	args := f.Args(v)
	lane, known := m.Uint(args[1])
	if !known || lane >= uint64(m.Lanes(f.TypeOf(args[0]))) {
		return 0
	}
	element, source, lane := s.traceLane(args[0], lane)
	if source == 0 {
		return m.Poison(f.TypeOf(v))
	}
	if element == 0 {
		args[0], args[1] = source, m.FromBits(ir.I32, lane)
	}
	return element
}

// insertion simplifies an insertelement or insertvalue.
func (s *simplifier) insertion(v ir.Value) ir.Value {
	f, op, extract := s.f, s.f.Op(v), ir.OpExtractElement
	if op == ir.OpInsertValue {
		extract = ir.OpExtractValue
	}
	args := f.Args(v)
	if s.opOf(args[0]) == op && slices.Equal(f.Args(args[0])[2:], args[2:]) {
		args[0] = f.Arg(args[0], 0) // that member is overwritten
	}
	from := s.operandOf(args[1], extract)
	if from == 0 || f.TypeOf(from) != f.TypeOf(v) {
		return 0
	}
	// A value that is taken apart and put together again is itself.
	for range maxSteps {
		if s.m.IsUndefined(v) || v == from {
			return from
		}
		if s.opOf(v) != op || s.operandOf(f.Arg(v, 1), extract) != from || !slices.Equal(f.Args(f.Arg(v, 1))[1:], f.Args(v)[2:]) {
			break
		}
		v = f.Arg(v, 0)
	}
	return 0
}

// shuffle looks through the shuffles that v takes its elements from, if it then has at most two sources of one type.
func (s *simplifier) shuffle(v ir.Value) ir.Value {
	f, m := s.f, s.m
	t := f.TypeOf(v)
	if m.Lanes(t) > maxParts {
		return 0
	}
	var sources []ir.Value
	mask, identity := make([]ir.Value, m.Lanes(t)), true
	for i := range mask {
		source, lane := s.shuffled(v, uint64(i))
		if s.opOf(source) == ir.OpShuffleVector {
			source, lane = s.shuffled(source, lane)
		}
		if source == 0 || m.ConstKind(source) == ir.ConstPoison {
			mask[i] = m.Poison(ir.I32)
			continue
		}
		if !slices.Contains(sources, source) {
			sources = append(sources, source)
		}
		if len(sources) > 2 || f.TypeOf(source) != f.TypeOf(sources[0]) {
			return 0
		}
		if source != sources[0] {
			lane += uint64(m.Lanes(f.TypeOf(source)))
		}
		mask[i], identity = m.FromBits(ir.I32, lane), identity && lane == uint64(i)
	}
	if len(sources) == 0 {
		return m.Poison(t)
	}
	if identity && f.TypeOf(sources[0]) == t {
		return sources[0]
	}
	sources = append(sources, m.Poison(f.TypeOf(sources[0])))
	f.SetArgs(v, sources[0], sources[1], m.Aggregate(f.TypeOf(f.Arg(v, 2)), mask...))
	return 0
}

// extractValue looks through the insertions that made the aggregate.
func (s *simplifier) extractValue(v ir.Value) ir.Value {
	f, args := s.f, s.f.Args(v)
	for steps := 0; steps < maxParts && s.opOf(args[0]) == ir.OpInsertValue; steps++ {
		inserted := f.Args(args[0])
		path, wanted := inserted[2:], args[1:]
		switch n := min(len(path), len(wanted)); {
		case !slices.Equal(path[:n], wanted[:n]):
			args[0] = inserted[0]
		case len(path) == len(wanted):
			return inserted[1]
		case len(path) > len(wanted):
			return 0 // it wants more than was inserted
		default:
			args[n] = inserted[1]
			f.SetArgs(v, args[n:]...)
			args = f.Args(v)
		}
	}
	return Fold(s.m, f.Inst(v), args)
}
