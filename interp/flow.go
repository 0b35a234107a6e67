package interp

import (
	"encoding/binary"
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// A jumpTable holds the cases of a switch.
type jumpTable struct {
	value     operand
	narrow    map[uint64]uint32
	wide      map[string]uint32
	otherwise uint32
}

func wideKey(words []uint64) string {
	var key []byte
	for _, w := range words {
		key = binary.LittleEndian.AppendUint64(key, w)
	}
	return string(key)
}

func (s *jumpTable) target(r []uint64) uint32 {
	pc, ok := s.narrow[r[s.value.at]]
	if s.value.words > 1 {
		pc, ok = s.wide[wideKey(s.value.in(r))]
	}
	if !ok {
		return s.otherwise
	}
	return pc
}

type edge struct{ from, to ir.Block }

// A phiMove gives a phi its value on one edge.
type phiMove struct{ phi, value ir.Value }

// body decodes the blocks, and then the edges between them, once it is known where each block starts.
func (d *decoder) body() {
	starts, ends := make([]uint32, d.NumBlocks()), make([]int, d.NumBlocks())
	moves := d.movesByEdge()
	for _, b := range d.Blocks {
		starts[b] = uint32(len(d.code))
		insts, phis := d.Insts(b), d.Phis(b)
		for _, v := range insts[len(phis) : len(insts)-1] {
			d.guarded(v, func() { d.instruction(v) })
		}
		if d.current = d.Terminator(b); d.Op(d.current) == ir.OpBr {
			e := edge{b, d.Arg(d.current, 0).Block()}
			d.phiMoves(moves[e])
			moves[e] = nil
		}
		ends[b] = len(d.code)
		d.emit(instr{})
	}
	stubs := make(map[edge]uint32)
	for _, b := range d.Blocks {
		d.current = d.Terminator(b)
		in := d.terminator(func(target ir.Value) uint32 {
			e := edge{b, target.Block()}
			if len(moves[e]) == 0 {
				return starts[e.to]
			}
			if stubs[e] == 0 {
				stubs[e] = uint32(len(d.code))
				d.phiMoves(moves[e])
				d.emit(instr{op: opJump, a: starts[e.to]})
			}
			return stubs[e]
		})
		in.imm = uint64(len(d.Insts(b)))
		d.code[ends[b]] = in
	}
}

func (d *decoder) movesByEdge() map[edge][]phiMove {
	moves := make(map[edge][]phiMove)
	for _, b := range d.Blocks {
		for _, phi := range d.Phis(b) {
			for pair := range slices.Chunk(d.Args(phi), 2) {
				e := edge{pair[1].Block(), b}
				if list := moves[e]; len(list) == 0 || list[len(list)-1].phi != phi {
					moves[e] = append(list, phiMove{phi, pair[0]})
				}
			}
		}
	}
	return moves
}

// phiMoves makes all the moves at once: a value that is itself a phi is saved before any is written.
func (d *decoder) phiMoves(moves []phiMove) {
	sources := make([]operand, len(moves))
	for i, m := range moves {
		if sources[i] = d.operand(m.value); i > 0 && d.Op(m.value) == ir.OpPhi {
			saved := d.temp(sources[i].typ)
			d.emitMove(saved, sources[i])
			sources[i] = saved
		}
	}
	for i, m := range moves {
		d.emitMove(d.operand(m.phi), sources[i])
	}
}

// terminator decodes the current instruction, given the pc of each block that it names.
func (d *decoder) terminator(pcOf func(block ir.Value) uint32) instr {
	args := d.Args(d.current)
	switch d.Op(d.current) {
	case ir.OpBr:
		return instr{op: opJump, a: pcOf(args[0])}
	case ir.OpCondBr:
		return instr{op: opBranch, c: uint32(d.operand(args[0]).at), a: pcOf(args[1]), b: pcOf(args[2])}
	case ir.OpSwitch:
		table := &jumpTable{d.operand(args[0]), make(map[uint64]uint32), make(map[string]uint32), pcOf(args[1])}
		for pair := range slices.Chunk(args[2:], 2) {
			if value := d.operand(pair[0]); value.words == 1 {
				table.narrow[d.registers[value.at]] = pcOf(pair[1])
			} else {
				key := wideKey(value.in(d.registers))
				table.wide[key] = pcOf(pair[1])
			}
		}
		d.switches = append(d.switches, table)
		return instr{op: opSwitch, a: uint32(len(d.switches) - 1)}
	case ir.OpRet:
		var result operand
		if len(args) > 0 {
			result = d.operand(args[0])
		}
		return instr{op: opReturn, a: uint32(result.at), b: uint32(result.at + result.words)}
	}
	return instr{op: opUnreachable}
}
