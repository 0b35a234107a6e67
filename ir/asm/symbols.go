package asm

// A symbols maps the names of one scope to what they stand for. The zero T means undefined.
type symbols[T comparable] struct {
	dense  []T        // by number, for the numbers that follow one another closely
	others map[name]T // all other numbers
	named  map[string]T
	count  int
}

func (s *symbols[T]) get(n name) (entry T) {
	if n.text != "" {
		return s.named[n.text]
	}
	var undefined T
	if int(n.number) < len(s.dense) && s.dense[n.number] != undefined {
		return s.dense[n.number]
	}
	return s.others[n]
}

func (s *symbols[T]) set(n name, entry T) {
	const slack = 1024 // bounds what one large number can make us allocate
	s.count++
	switch i := int(n.number); {
	case n.text != "":
		if s.named == nil {
			s.named = make(map[string]T)
		}
		s.named[n.text] = entry
	case i == len(s.dense):
		s.dense = append(s.dense, entry)
	case i < len(s.dense):
		s.dense[i] = entry
	case i < 4*s.count+slack:
		s.dense = append(append(s.dense, make([]T, i-len(s.dense))...), entry)
	default:
		if s.others == nil {
			s.others = make(map[name]T)
		}
		s.others[n] = entry
	}
}

// reset empties the scope, in time proportional to what it held.
func (s *symbols[T]) reset() {
	const small = 256 // clearing a map costs its capacity, so a large one is not kept
	if len(s.named) > small {
		s.named = nil
	}
	clear(s.named)
	s.dense, s.others, s.count = s.dense[:0], nil, 0
}
