package isel

import (
	"math"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// element selects extractelement and insertelement.
func (s *selector) element(inst *ir.Inst, args []ir.Value) spirv.ID {
	typ, index := s.typ(inst.Type), args[len(args)-1]
	lane, fixed := s.m.Uint(index)
	switch {
	case s.m.IsUndefined(index), fixed && lane >= uint64(s.m.Lanes(s.f.TypeOf(args[0]))):
		return s.undef(typ) // poison
	case inst.Op == ir.OpExtractElement && fixed:
		return s.op(spirv.OpCompositeExtract, typ, s.value(args[0]), spirv.Word(lane))
	case inst.Op == ir.OpExtractElement:
		return s.op(spirv.OpVectorExtractDynamic, typ, s.value(args[0]), s.value(index))
	case fixed:
		return s.op(spirv.OpCompositeInsert, typ, s.value(args[1]), s.value(args[0]), spirv.Word(lane))
	}
	return s.op(spirv.OpVectorInsertDynamic, typ, s.value(args[0]), s.value(args[1]), s.value(index))
}

// undefinedLane is the component of an OpVectorShuffle that has no source.
const undefinedLane = math.MaxUint32

func (s *selector) shuffle(inst *ir.Inst, args []ir.Value) spirv.ID {
	typ := s.typ(inst.Type)
	operands := append(make([]spirv.Word, 0, 18), s.value(args[0]), s.value(args[1]))
	for i := range uint64(s.m.Lanes(inst.Type)) {
		lane, defined := s.m.Uint(s.m.Member(args[2], i))
		if !defined {
			lane = undefinedLane
		}
		operands = append(operands, spirv.Word(lane))
	}
	return s.op(spirv.OpVectorShuffle, typ, operands...)
}

// aggregateMember selects extractvalue and insertvalue.
func (s *selector) aggregateMember(v ir.Value, inst *ir.Inst, args []ir.Value) spirv.ID {
	op, operands, path := spirv.OpCompositeExtract, make([]spirv.Word, 0, 8), args[1:]
	if inst.Op == ir.OpInsertValue {
		op, operands, path = spirv.OpCompositeInsert, append(operands, s.plainValue(args[1])), args[2:]
	}
	s.limit(len(path), spirv.MaxIndexes, "indices")
	operands = append(operands, s.value(args[0]))
	for _, index := range path {
		operands = append(operands, spirv.Word(s.m.Const(index).Bits))
	}
	typ := s.typ(inst.Type)
	return s.result(v, s.op(op, typ, operands...), typ)
}
