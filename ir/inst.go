package ir

import "math/bits"

// An Inst is an instruction without its operands; see [Function.Args].
type Inst struct {
	Op    Opcode
	sub   uint8 // the predicate, the atomicrmw operation or the calling convention
	Flags Flags
	Type  Type // of the result; Void if there is none
	// Elem is the allocated type of an alloca, the source element type of a
	// getelementptr, or the function type of a call.
	Elem   Type
	Access Access  // alloca, load, store, cmpxchg, atomicrmw, fence
	Attrs  AttrsID // call
	Pos    Pos

	firstArg, numArgs uint32
}

// Pred returns the predicate of an icmp or fcmp.
func (i *Inst) Pred() Predicate { return Predicate(i.sub) }

// SetPred sets the predicate of an icmp or fcmp.
func (i *Inst) SetPred(p Predicate) { i.sub = uint8(p) }

// RMWOp returns the operation of an atomicrmw.
func (i *Inst) RMWOp() RMWOp { return RMWOp(i.sub) }

// SetRMWOp sets the operation of an atomicrmw.
func (i *Inst) SetRMWOp(op RMWOp) { i.sub = uint8(op) }

// CallConv returns the calling convention of a call.
func (i *Inst) CallConv() CallConv { return CallConv(i.sub) }

// SetCallConv sets the calling convention of a call.
func (i *Inst) SetCallConv(cc CallConv) { i.sub = uint8(cc) }

// A Pos is a place in the input: a byte offset counted from 1 for text, and the
// number of the instruction within its function, from 1, for bitcode. Zero means unknown.
type Pos uint32

// An Access says how an instruction touches memory.
type Access struct {
	Align        Align
	Order        Ordering
	FailureOrder Ordering // cmpxchg
	Scope        Scope
}

// An Align is an alignment, as its base-2 logarithm plus one. Zero stands for the type's ABI alignment.
type Align uint8

// AlignOf returns the greatest alignment that divides n, which is not zero.
func AlignOf(n uint64) Align { return Align(min(bits.TrailingZeros64(n), MaxAlignLog) + 1) }

// Bytes returns the alignment in bytes, or zero if none is stated.
func (a Align) Bytes() uint64 { return 1 << a >> 1 }

// AlignOr returns a, or the ABI alignment of t if none is stated.
func (m *Module) AlignOr(a Align, t Type) Align {
	if a == 0 {
		return AlignOf(m.Info(t).Align)
	}
	return a
}

// At returns the alignment of the address that is offset bytes after one aligned to a.
func (a Align) At(offset uint64) Align { return min(a, AlignOf(offset|1<<MaxAlignLog)) }

// Flags are the keywords that qualify an instruction. Those that only serve LLVM's
// optimizers (nneg, samesign, tail, inrange) are not kept.
type Flags uint16

// The flags.
const (
	NoUnsignedWrap Flags = 1 << iota
	NoSignedWrap         // nusw on a getelementptr; never set together with InBounds, which implies it
	Exact
	Disjoint
	InBounds
	Volatile
	Weak
	Reassoc
	NoNaNs
	NoInfs
	NoSignedZeros
	AllowReciprocal
	AllowContract
	ApproxFunc
	HasToken // the call's last operand is its "convergencectrl" bundle

	annotated // the instruction has attachments

	// FastMath is the keyword fast: all the fast-math flags.
	FastMath = Reassoc | NoNaNs | NoInfs | NoSignedZeros | AllowReciprocal | AllowContract | ApproxFunc
)

// A CallConv is a calling convention. The numbers are LLVM's; readers turn any above 255 into [CallC].
type CallConv uint8

// The calling conventions that mean something to SPIR-V.
const (
	CallC          CallConv = 0
	CallSPIRFunc   CallConv = 75
	CallSPIRKernel CallConv = 76
)
