package ir

// An Opcode says what an instruction does. The comments give its operands.
type Opcode uint8

// The opcodes.
const (
	OpInvalid Opcode = iota
	OpParam          // a function's parameter; it is in no block

	OpRet         // [] or [value]
	OpBr          // [target]
	OpCondBr      // [condition, then, else]
	OpSwitch      // [value, default, case, target, case, target...]
	OpUnreachable // []

	OpAdd // [x, y], as all up to OpFRem
	OpSub
	OpMul
	OpUDiv
	OpSDiv
	OpURem
	OpSRem
	OpShl
	OpLShr
	OpAShr
	OpAnd
	OpOr
	OpXor
	OpFAdd
	OpFSub
	OpFMul
	OpFDiv
	OpFRem

	OpTrunc // [x], as all up to OpFreeze
	OpZExt
	OpSExt
	OpFPTrunc
	OpFPExt
	OpFPToUI
	OpFPToSI
	OpUIToFP
	OpSIToFP
	OpPtrToInt
	OpPtrToAddr
	OpIntToPtr
	OpBitCast
	OpAddrSpaceCast
	OpFNeg
	OpFreeze

	OpICmp           // [x, y]
	OpFCmp           // [x, y]
	OpSelect         // [condition, x, y]
	OpPhi            // [value, block, value, block...], a pair for each incoming edge
	OpExtractElement // [vector, index]
	OpInsertElement  // [vector, element, index]
	OpShuffleVector  // [x, y, constant mask]
	OpExtractValue   // [aggregate, i32 constants...]
	OpInsertValue    // [aggregate, member, i32 constants...]
	OpGetElementPtr  // [base, indices...]
	OpAlloca         // [count]
	OpLoad           // [pointer]
	OpStore          // [value, pointer]
	OpCmpXchg        // [pointer, expected, new]
	OpAtomicRMW      // [pointer, value]
	OpFence          // []
	OpCall           // [callee, arguments...], then a convergence token if the flag HasToken is set

	// OpDbgDeclare and OpDbgValue are debug records: [value, variable, expression], the last two
	// metadata. They keep no value alive: any pass may delete one, and [Function.Resolve] deletes
	// those whose value is in no block.
	OpDbgDeclare
	OpDbgValue

	// NumOpcodes is one more than the greatest opcode.
	NumOpcodes
)

var opcodeNames = [NumOpcodes]string{
	"invalid", "parameter", "ret", "br", "br", "switch", "unreachable",
	"add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor",
	"fadd", "fsub", "fmul", "fdiv", "frem",
	"trunc", "zext", "sext", "fptrunc", "fpext", "fptoui", "fptosi", "uitofp", "sitofp",
	"ptrtoint", "ptrtoaddr", "inttoptr", "bitcast", "addrspacecast", "fneg", "freeze",
	"icmp", "fcmp", "select", "phi", "extractelement", "insertelement", "shufflevector", "extractvalue", "insertvalue",
	"getelementptr", "alloca", "load", "store", "cmpxchg", "atomicrmw", "fence", "call", "#dbg_declare", "#dbg_value",
}

// String returns the opcode's keyword in LLVM's text.
func (op Opcode) String() string { return nameOf(opcodeNames[:], op) }

// IsTerminator reports whether op ends a block.
func (op Opcode) IsTerminator() bool { return OpRet <= op && op <= OpUnreachable }

// IsBinary reports whether op is an integer or float operation on two operands of its own type.
func (op Opcode) IsBinary() bool { return OpAdd <= op && op <= OpFRem }

// IsFloatBinary reports whether op is a binary operation on floats.
func (op Opcode) IsFloatBinary() bool { return OpFAdd <= op && op <= OpFRem }

// IsCast reports whether op converts one operand to another type.
func (op Opcode) IsCast() bool { return OpTrunc <= op && op <= OpAddrSpaceCast }

// IsDebug reports whether op is a debug record.
func (op Opcode) IsDebug() bool { return op == OpDbgDeclare || op == OpDbgValue }

// A Predicate is the condition of an icmp or fcmp. The numbers are LLVM's.
type Predicate uint8

// The float predicates. Bits 0 to 3 accept equal, greater, less and unordered.
const (
	FloatFalse Predicate = iota
	FloatOEQ
	FloatOGT
	FloatOGE
	FloatOLT
	FloatOLE
	FloatONE
	FloatORD
	FloatUNO
	FloatUEQ
	FloatUGT
	FloatUGE
	FloatULT
	FloatULE
	FloatUNE
	FloatTrue
)

// The integer predicates.
const (
	IntEQ Predicate = iota + 32
	IntNE
	IntUGT
	IntUGE
	IntULT
	IntULE
	IntSGT
	IntSGE
	IntSLT
	IntSLE
)

var predicateNames = [...]string{
	"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
	IntEQ: "eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle",
}

// String returns the predicate's keyword in LLVM's text.
func (p Predicate) String() string { return nameOf(predicateNames[:], p) }

// IsSigned reports whether p orders integers as signed.
func (p Predicate) IsSigned() bool { return p >= IntSGT }

// An RMWOp is the operation of an atomicrmw. The numbers are those of bitcode.
type RMWOp uint8

// The operations of atomicrmw.
const (
	RMWXchg RMWOp = iota
	RMWAdd
	RMWSub
	RMWAnd
	RMWNand
	RMWOr
	RMWXor
	RMWMax
	RMWMin
	RMWUMax
	RMWUMin
	RMWFAdd
	RMWFSub
	RMWFMax
	RMWFMin
	RMWUIncWrap
	RMWUDecWrap
	RMWUSubCond
	RMWUSubSat
	RMWFMaximum
	RMWFMinimum
	RMWFMaximumNum
	RMWFMinimumNum
	NumRMWOps
)

var rmwNames = [NumRMWOps]string{
	"xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "fadd", "fsub", "fmax", "fmin",
	"uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "fmaximum", "fminimum", "fmaximumnum", "fminimumnum",
}

// String returns the operation's keyword in LLVM's text.
func (op RMWOp) String() string { return nameOf(rmwNames[:], op) }

// IsFloat reports whether op works on floats only.
func (op RMWOp) IsFloat() bool { return RMWFAdd <= op && op <= RMWFMin || op >= RMWFMaximum }

// An Ordering is the memory ordering of an atomic instruction. The numbers are those of bitcode.
type Ordering uint8

// The memory orderings.
const (
	NotAtomic Ordering = iota
	Unordered
	Monotonic
	Acquire
	Release
	AcqRel
	SeqCst
)

var orderingNames = [...]string{"", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"}

// String returns the ordering's keyword in LLVM's text.
func (o Ordering) String() string { return nameOf(orderingNames[:], o) }

// A Scope is the set of threads that an atomic instruction synchronizes with.
type Scope uint8

// The scopes, from the widest.
const (
	ScopeSystem Scope = iota
	ScopeDevice
	ScopeWorkgroup
	ScopeSubgroup
	ScopeThread
)

var scopeNames = [...]string{"", "device", "workgroup", "subgroup", "singlethread"}

// String returns the scope's name in a syncscope, which is empty for the system.
func (s Scope) String() string { return nameOf(scopeNames[:], s) }

// ScopeByName returns the scope that a syncscope names, in any front end's
// spelling. An unknown name gives the system, which includes every other scope.
func ScopeByName(name string) Scope {
	switch name {
	case "singlethread", "work_item":
		return ScopeThread
	case "subgroup", "sub_group", "wavefront":
		return ScopeSubgroup
	case "workgroup":
		return ScopeWorkgroup
	case "device", "agent":
		return ScopeDevice
	}
	return ScopeSystem
}

func nameOf[T ~uint8](names []string, x T) string {
	if int(x) >= len(names) {
		return "invalid"
	}
	return names[x]
}
