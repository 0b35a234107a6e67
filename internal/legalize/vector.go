package legalize

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// laneByLane builds an operation that treats each element of its vectors alone, and gives a value of type t.
// It calls build for each chunk if all the vectors are in chunks, and else for each element. Scalar operands pass as they are.
func (l *lowerer) laneByLane(t ir.Type, args []value, build func(t ir.Type, args []value) value) value {
	if l.Lanes(t) == 0 {
		return build(t, args)
	}
	chunked := l.isChunked(t) && !slices.ContainsFunc(args, func(x value) bool { return l.Lanes(x.typ) > 0 && !l.isChunked(x.typ) })
	pieceArgs := make([]value, len(args))
	cut := func(piece func(x value) value) []value {
		for i, x := range args {
			if pieceArgs[i] = x; l.Lanes(x.typ) > 0 {
				pieceArgs[i] = piece(x)
			}
		}
		return pieceArgs
	}
	if chunked {
		return l.mapParts(t, func(i int, p part) ir.Value {
			return build(p.typ, cut(func(x value) value { return l.whole(x.parts[i]) })).parts[0]
		})
	}
	return l.mapLanes(t, func(i int) value {
		return build(l.Scalar(t), cut(func(x value) value { return l.lane(x, i) }))
	})
}

// mapLanes builds a vector of type t one element at a time.
func (l *lowerer) mapLanes(t ir.Type, build func(i int) value) value {
	lanes := make([]value, l.Lanes(t))
	for i := range lanes {
		lanes[i] = build(i)
	}
	vector := concat(t, lanes)
	if !l.isChunked(t) {
		return vector
	}
	rest := vector.parts
	return l.mapParts(t, func(_ int, p part) ir.Value {
		n := max(l.Lanes(p.typ), 1)
		chunk := l.compose(p.typ, rest[:n])
		rest = rest[n:]
		return chunk
	})
}

// locate returns the part of a chunked vector that holds element i, and the place in it.
func (l *lowerer) locate(t ir.Type, i int) (chunk, lane int) {
	form := l.form(t)
	lanes := func(chunk int) int { return max(l.Lanes(form[chunk].typ), 1) }
	chunk = min(i/lanes(0), l.Lanes(t)/lanes(0)) // all but the last few are as long as the first
	for lane = i - chunk*lanes(0); lane >= lanes(chunk); chunk++ {
		lane -= lanes(chunk)
	}
	return chunk, lane
}

// lane returns element i of the vector x.
func (l *lowerer) lane(x value, i int) value {
	elem := l.Scalar(x.typ)
	if !l.isChunked(x.typ) {
		return l.slice(x, i*l.numParts(elem), elem)
	}
	chunk, lane := l.locate(x.typ, i)
	return l.whole(l.element(x.parts[chunk], lane))
}

// pieces returns the chunks of the vector x, or its elements if it has none.
func (l *lowerer) pieces(x value) (pieces []value) {
	if l.isChunked(x.typ) {
		for _, chunk := range x.parts {
			pieces = append(pieces, l.whole(chunk))
		}
		return pieces
	}
	for i := range l.Lanes(x.typ) {
		pieces = append(pieces, l.lane(x, i))
	}
	return pieces
}

// laneIndex returns an index into a vector as an i32. One that is out of range gives poison, so it may be truncated.
func (l *lowerer) laneIndex(index value) ir.Value {
	return l.resize(l.integer(index), ir.I32, false).parts[0]
}

// withinChunk returns the place of element index in a chunk of a split vector, if that holds it.
// It is in range for any index, since SPIR-V makes anything else undefined behaviour.
func (l *lowerer) withinChunk(chunk value, index ir.Value) ir.Value {
	return l.and(index, l.like(index, l.Lanes(chunk.typ)-1))
}

func (l *lowerer) extractElement(x, at value) value {
	index, elem := l.laneIndex(at), l.Scalar(x.typ)
	switch i, known := l.Uint(index); {
	case known && i >= uint64(l.Lanes(x.typ)):
		return l.uniform(elem, l.Poison)
	case known:
		return l.lane(x, int(i))
	case !l.is(x.typ, split):
		return l.whole(l.ExtractElement(x.parts[0], index))
	}
	var result []ir.Value
	first := 0
	for _, piece := range l.pieces(x) {
		candidate := piece.parts
		if l.Lanes(piece.typ) > 0 {
			candidate = []ir.Value{l.ExtractElement(piece.parts[0], l.withinChunk(piece, index))}
		}
		result = l.chooseEach(l.below(index, l.like(index, first)), append(result, candidate[len(result):]...), candidate)
		first += max(l.Lanes(piece.typ), 1)
	}
	return value{elem, result}
}

func (l *lowerer) insertElement(x, elem, at value) value {
	index := l.laneIndex(at)
	switch i, known := l.Uint(index); {
	case known && i >= uint64(l.Lanes(x.typ)):
		return l.uniform(x.typ, l.Poison)
	case !l.is(x.typ, split):
		return l.whole(l.InsertElement(x.parts[0], elem.parts[0], index))
	case known && !l.isChunked(x.typ):
		return splice(x, int(i)*len(elem.parts), elem)
	case known:
		chunk, lane := l.locate(x.typ, int(i))
		if old := x.parts[chunk]; l.Lanes(l.TypeOf(old)) > 0 {
			elem = l.whole(l.InsertElement(old, elem.parts[0], l.like(index, lane)))
		}
		return splice(x, chunk, elem)
	}
	pieces, first := l.pieces(x), 0
	for i, piece := range pieces {
		changed, lanes := elem.parts, max(l.Lanes(piece.typ), 1)
		if lanes > 1 {
			changed = []ir.Value{l.InsertElement(piece.parts[0], elem.parts[0], l.withinChunk(piece, index))}
		}
		isHere := l.below(l.sub(index, l.like(index, first)), l.like(index, lanes))
		pieces[i].parts = l.chooseEach(isHere, changed, piece.parts)
		first += lanes
	}
	return concat(x.typ, pieces)
}

// A source is where one element of a shuffle comes from. A zero chunk gives poison.
type source struct {
	chunk ir.Value
	lane  int
}

func (l *lowerer) shuffle(t ir.Type, x, y, mask value) value {
	n := l.Lanes(x.typ)
	pick := func(i int) (from value, lane int, defined bool) {
		index, defined := l.Uint(l.lane(mask, i).parts[0])
		if int(index) < n {
			return x, int(index), defined
		}
		return y, int(index) - n, defined
	}
	if !l.isChunked(t) {
		return l.mapLanes(t, func(i int) value {
			if from, lane, defined := pick(i); defined {
				return l.lane(from, lane)
			}
			return l.uniform(l.Scalar(t), l.Poison)
		})
	}
	next := 0
	return l.mapParts(t, func(_ int, p part) ir.Value {
		sources := make([]source, max(l.Lanes(p.typ), 1))
		for i := range sources {
			if from, lane, defined := pick(next + i); defined {
				chunk, lane := l.locate(from.typ, lane)
				sources[i] = source{from.parts[chunk], lane}
			}
		}
		next += len(sources)
		return l.gather(p.typ, sources)
	})
}

// gather builds a chunk of type t: by one shuffle if it can, and else element by element.
func (l *lowerer) gather(t ir.Type, sources []source) ir.Value {
	var chunks []ir.Value
	inPlace := true
	for i, s := range sources {
		if s.chunk != 0 && !slices.Contains(chunks, s.chunk) {
			chunks = append(chunks, s.chunk)
		}
		inPlace = inPlace && (s.chunk == 0 || s.lane == i)
	}
	if len(chunks) == 0 {
		return l.Poison(t)
	}
	first, last := chunks[0], chunks[len(chunks)-1]
	if inPlace && first == last && l.TypeOf(first) == t {
		return first
	}
	if n := l.Lanes(l.TypeOf(first)); n > 0 && len(sources) > 1 && len(chunks) <= 2 && l.TypeOf(first) == l.TypeOf(last) {
		mask := make([]int, len(sources))
		for i, s := range sources {
			if mask[i] = -1; s.chunk != 0 {
				mask[i] = slices.Index(chunks, s.chunk)*n + s.lane
			}
		}
		return l.ShuffleVector(first, last, mask...)
	}
	elements := make([]ir.Value, len(sources))
	for i, s := range sources {
		if elements[i] = l.Poison(l.Scalar(t)); s.chunk != 0 {
			elements[i] = l.element(s.chunk, s.lane)
		}
	}
	return l.compose(t, elements)
}
