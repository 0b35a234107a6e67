package interp

import (
	"encoding/binary"
	"math"
)

// An instr is a decoded instruction. Its operands are registers unless the opcode says otherwise.
type instr struct {
	op           opcode
	bits         uint8 // of the operand whose sign matters
	dst, a, b, c uint32
	// imm is the mask of an integer result, the outcomes that a comparison accepts,
	// the alignment mask of an access, or the steps that a terminator's block counts for.
	imm uint64
}

type opcode uint8

const (
	opAction opcode = iota // a indexes the actions
	opMove

	opAdd // these and the float operations are in the order of ir's opcodes
	opSub
	opMul
	opUDiv
	opSDiv
	opURem
	opSRem
	opShl
	opLShr
	opAShr
	opAnd
	opOr
	opXor
	opAddF32
	opSubF32
	opMulF32
	opDivF32
	opAddF64
	opSubF64
	opMulF64
	opDivF64

	opTrunc
	opSExt
	opSelect
	opCompare
	opCompareSigned
	opIndex // a + b*c
	opLoad  // from a, of c bytes
	opStore // of b to a, of c bytes

	opJump   // to pc a
	opBranch // on c, to pc a or b
	opSwitch // a indexes the jump tables
	opCall   // a indexes the calls
	opReturn // the registers from a up to b
	opBarrier
	opUnreachable
)

func f32(x uint64) float32    { return math.Float32frombits(uint32(x)) }
func f64(x uint64) float64    { return math.Float64frombits(x) }
func bits32(x float32) uint64 { return uint64(math.Float32bits(x)) }
func bits64(x float64) uint64 { return math.Float64bits(x) }

// execute is the interpreter's inner loop. It returns at a barrier, and when the outermost function does.
func (t *thread) execute() {
	vm, fr := t.vm, t.frame
	code, r, pc := fr.fn.code, fr.registers, fr.pc
	for {
		in := &code[pc]
		pc++
		fr.pc = pc
		switch in.op {
		case opAction:
			fr.fn.actions[in.a](t, r)
		case opMove:
			r[in.dst] = r[in.a]
		case opAdd:
			r[in.dst] = (r[in.a] + r[in.b]) & in.imm
		case opSub:
			r[in.dst] = (r[in.a] - r[in.b]) & in.imm
		case opMul:
			r[in.dst] = r[in.a] * r[in.b] & in.imm
		case opUDiv:
			r[in.dst] = r[in.a] / divisor(r[in.b])
		case opURem:
			r[in.dst] = r[in.a] % divisor(r[in.b])
		case opSDiv:
			x, y := signedDivision(r[in.a], r[in.b], uint(in.bits))
			r[in.dst] = uint64(x/y) & in.imm
		case opSRem:
			x, y := signedDivision(r[in.a], r[in.b], uint(in.bits))
			r[in.dst] = uint64(x%y) & in.imm
		case opShl:
			r[in.dst] = r[in.a] << r[in.b] & in.imm
		case opLShr:
			r[in.dst] = r[in.a] >> r[in.b]
		case opAShr:
			r[in.dst] = uint64(signExtend(r[in.a], uint(in.bits))>>r[in.b]) & in.imm
		case opAnd:
			r[in.dst] = r[in.a] & r[in.b]
		case opOr:
			r[in.dst] = r[in.a] | r[in.b]
		case opXor:
			r[in.dst] = r[in.a] ^ r[in.b]
		case opAddF32:
			r[in.dst] = bits32(f32(r[in.a]) + f32(r[in.b]))
		case opSubF32:
			r[in.dst] = bits32(f32(r[in.a]) - f32(r[in.b]))
		case opMulF32:
			r[in.dst] = bits32(f32(r[in.a]) * f32(r[in.b]))
		case opDivF32:
			r[in.dst] = bits32(f32(r[in.a]) / f32(r[in.b]))
		case opAddF64:
			r[in.dst] = bits64(f64(r[in.a]) + f64(r[in.b]))
		case opSubF64:
			r[in.dst] = bits64(f64(r[in.a]) - f64(r[in.b]))
		case opMulF64:
			r[in.dst] = bits64(f64(r[in.a]) * f64(r[in.b]))
		case opDivF64:
			r[in.dst] = bits64(f64(r[in.a]) / f64(r[in.b]))
		case opTrunc:
			r[in.dst] = r[in.a] & in.imm
		case opSExt:
			r[in.dst] = uint64(signExtend(r[in.a], uint(in.bits))) & in.imm
		case opSelect:
			r[in.dst] = r[in.b]&-r[in.a] | r[in.c]&(r[in.a]-1)
		case opCompare:
			r[in.dst] = in.imm >> outcome(r[in.a], r[in.b]) & 1
		case opCompareSigned:
			r[in.dst] = in.imm >> outcome(signExtend(r[in.a], uint(in.bits)), signExtend(r[in.b], uint(in.bits))) & 1
		case opIndex:
			r[in.dst] = (r[in.a] + uint64(signExtend(r[in.b], uint(in.bits)))*r[in.c]) & in.imm
		case opLoad:
			r[in.dst] = loadWord(vm.readable(checkAligned(r[in.a], in.imm), uint64(in.c)))
		case opStore:
			storeWord(vm.writable(checkAligned(r[in.a], in.imm), uint64(in.c)), r[in.b])
		case opJump:
			vm.spend(in.imm)
			pc = in.a
		case opBranch:
			vm.spend(in.imm)
			if pc = in.b; r[in.c] != 0 {
				pc = in.a
			}
		case opSwitch:
			vm.spend(in.imm)
			pc = fr.fn.switches[in.a].target(r)
		case opCall:
			t.enter(fr.fn.calls[in.a], r)
			fr = t.frame
			code, r, pc = fr.fn.code, fr.registers, fr.pc
		case opReturn:
			vm.spend(in.imm)
			t.leave(r[in.a:in.b])
			if fr = t.frame; fr == nil {
				return
			}
			code, r, pc = fr.fn.code, fr.registers, fr.pc
		case opBarrier:
			return
		case opUnreachable:
			trapf("reached an unreachable instruction")
		}
	}
}

func (vm *Machine) spend(steps uint64) {
	if vm.steps -= int64(steps); vm.steps < 0 {
		vm.outOfSteps()
	}
}

//go:noinline
func (vm *Machine) outOfSteps() {
	trapf("the limit of %d steps is reached; the loop may be endless", vm.opts.MaxSteps)
}

// loadWord reads a little-endian integer of 1, 2, 4 or 8 bytes.
func loadWord(b []byte) uint64 {
	switch len(b) {
	case 4:
		return uint64(binary.LittleEndian.Uint32(b))
	case 8:
		return binary.LittleEndian.Uint64(b)
	case 2:
		return uint64(binary.LittleEndian.Uint16(b))
	}
	return uint64(b[0])
}

func storeWord(b []byte, x uint64) {
	switch len(b) {
	case 4:
		binary.LittleEndian.PutUint32(b, uint32(x))
	case 8:
		binary.LittleEndian.PutUint64(b, x)
	case 2:
		binary.LittleEndian.PutUint16(b, uint16(x))
	default:
		b[0] = byte(x)
	}
}
