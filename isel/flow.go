package isel

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

func (s *selector) terminator(op ir.Opcode, args []ir.Value) {
	s.emitPhiCasts()
	s.merge()
	switch {
	case op == ir.OpBr:
		s.do(spirv.OpBranch, s.label(args[0].Block()))
	case op == ir.OpCondBr && args[1] == args[2]: // the targets must differ from SPIR-V 1.6 on
		s.do(spirv.OpBranch, s.label(args[1].Block()))
	case op == ir.OpCondBr:
		s.do(spirv.OpBranchConditional, s.value(args[0]), s.label(args[1].Block()), s.label(args[2].Block()))
	case op == ir.OpSwitch:
		s.switchOn(args)
	case op == ir.OpUnreachable:
		s.do(spirv.OpUnreachable)
	case len(args) == 0:
		s.do(spirv.OpReturn)
	default:
		s.do(spirv.OpReturnValue, s.valueWith(args[0], s.pointees[0]))
	}
}

func (s *selector) switchOn(args []ir.Value) {
	s.limit(len(args)/2-1, spirv.MaxSwitchCases, "cases in a switch")
	operands := append(make([]spirv.Word, 0, 32), s.value(args[0]), s.label(args[1].Block()))
	for i := 2; i < len(args); i += 2 {
		operands = append(s.appendLiteral(operands, args[i]), s.label(args[i+1].Block()))
	}
	s.limit(len(operands), maxMembers, "words in a switch")
	s.do(spirv.OpSwitch, operands...)
}

// phiState holds what phis leave open until the function ends: they may name values that come later.
type phiState struct {
	patches []phiPatch
	casts   []phiCast
	next    int // the cast for the next operand that needs one
}

type phiPatch struct {
	word  uint32 // in the code
	value ir.Value
	cast  uint32 // in casts, plus one; zero if the value is used as it is
}

// A phiCast gives an incoming pointer the type of its phi, at the end of the predecessor.
type phiCast struct {
	phi, value ir.Value
	id         spirv.ID
	next       uint32 // of the same predecessor, plus one
}

// incoming calls visit for each predecessor of a phi. SPIR-V lists a block once, however many edges come from it.
func (s *selector) incoming(phi ir.Value, visit func(value ir.Value, pred *blockState)) {
	args := s.f.Args(phi)
	for i := 0; i < len(args); i += 2 {
		if pred := &s.blocks[args[i+1].Block()]; pred.lastPhi != phi {
			pred.lastPhi = phi
			visit(args[i], pred)
		}
	}
}

func (s *selector) needsPhiCast(phi, value ir.Value) bool {
	return value.IsLocal() && s.pointees[value] != s.pointees[phi]
}

// planPhiCasts lists the casts in the order in which [selector.phi] will ask for them.
func (s *selector) planPhiCasts() {
	p := &s.phis
	p.patches, p.casts, p.next = p.patches[:0], p.casts[:0], 0
	if !s.f.MayHave(ir.OpPhi) {
		return
	}
	p.patches = slices.Grow(p.patches, s.f.NumBlocks())
	for _, b := range s.f.Blocks {
		for _, phi := range s.f.Phis(b) {
			if s.pointees[phi] == 0 {
				continue
			}
			s.incoming(phi, func(value ir.Value, pred *blockState) {
				if s.needsPhiCast(phi, value) {
					p.casts = append(p.casts, phiCast{phi: phi, value: value, next: pred.firstCast})
					pred.firstCast = uint32(len(p.casts))
				}
			})
		}
	}
	for i := range s.blocks {
		s.blocks[i].lastPhi = 0
	}
}

func (s *selector) emitPhiCasts() {
	for i := s.blocks[s.block].firstCast; i != 0; i = s.phis.casts[i-1].next {
		cast := &s.phis.casts[i-1]
		cast.id = s.pointerTo(cast.value, s.pointees[cast.phi])
	}
}

func (s *selector) phi(v ir.Value) spirv.ID {
	p, typ, start := &s.phis, s.typeOf(v), len(s.code)
	id := s.op(spirv.OpPhi, typ)
	s.incoming(v, func(value ir.Value, pred *blockState) {
		var operand spirv.ID
		switch {
		case s.needsPhiCast(v, value):
			p.next++
			p.patches = append(p.patches, phiPatch{word: uint32(len(s.code)), cast: uint32(p.next)})
		case value.IsLocal():
			p.patches = append(p.patches, phiPatch{word: uint32(len(s.code)), value: value})
		default:
			operand = s.valueWith(value, s.pointees[v])
		}
		s.code = append(s.code, operand, pred.label)
	})
	s.limit((len(s.code)-start-3)/2, (spirv.MaxInstWords-3)/2, "predecessors of a phi")
	s.code[start] = spirv.Header(spirv.OpPhi, len(s.code)-start)
	return id
}

func (s *selector) patchPhis() {
	for _, patch := range s.phis.patches {
		if patch.cast != 0 {
			s.code[patch.word] = s.phis.casts[patch.cast-1].id
		} else {
			s.code[patch.word] = s.ids[patch.value]
		}
	}
}
