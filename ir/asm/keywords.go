package asm

import "github.com/llc-spirv/llcspirv/ir"

// An enum is a type of package ir whose String method gives its keyword.
type enum interface {
	~uint8
	String() string
}

// acceptEnum takes the keyword of a value in [first, end) if one comes next.
func acceptEnum[T enum](p *parser, first, end T) (value T, ok bool) {
	word := p.word()
	for value = first; value < end; value++ {
		if value.String() == word {
			p.take(word)
			return value, true
		}
	}
	return 0, false
}

func expectEnum[T enum](p *parser, first, end T, what string) T {
	value, ok := acceptEnum(p, first, end)
	if !ok {
		p.expected(what)
	}
	return value
}

// opcodeOf returns the opcode that a keyword stands for, or OpInvalid. The most frequent ones need no search.
func opcodeOf(keyword string) ir.Opcode {
	switch keyword {
	case "load":
		return ir.OpLoad
	case "store":
		return ir.OpStore
	case "call":
		return ir.OpCall
	case "getelementptr":
		return ir.OpGetElementPtr
	case "alloca":
		return ir.OpAlloca
	case "br":
		return ir.OpBr
	case "phi":
		return ir.OpPhi
	case "icmp":
		return ir.OpICmp
	case "extractelement":
		return ir.OpExtractElement
	case "insertelement":
		return ir.OpInsertElement
	case "shufflevector":
		return ir.OpShuffleVector
	}
	for op := ir.OpRet; op <= ir.OpCall; op++ {
		if name := op.String(); len(name) == len(keyword) && name[1] == keyword[1] && name == keyword {
			return op
		}
	}
	return ir.OpInvalid
}

// A flagKeyword spells flags of an instruction. Those that package ir does not keep have no bits.
type flagKeyword struct {
	keyword string
	flags   ir.Flags
}

var (
	wrapFlags     = []flagKeyword{{"nuw", ir.NoUnsignedWrap}, {"nsw", ir.NoSignedWrap}}
	exactFlags    = []flagKeyword{{"exact", ir.Exact}}
	disjointFlags = []flagKeyword{{"disjoint", ir.Disjoint}}
	sameSignFlags = []flagKeyword{{"samesign", 0}}
	gepFlags      = []flagKeyword{{"inbounds", ir.InBounds}, {"nusw", ir.NoSignedWrap}, {"nuw", ir.NoUnsignedWrap}}
	memoryFlags   = []flagKeyword{{"weak", ir.Weak}, {"volatile", ir.Volatile}}
	allocaFlags   = []flagKeyword{{"inalloca", 0}, {"swifterror", 0}}
	nonNegFlags   = []flagKeyword{{"nneg", 0}}
	mathFlags     = []flagKeyword{
		{"fast", ir.FastMath}, {"reassoc", ir.Reassoc}, {"nnan", ir.NoNaNs}, {"ninf", ir.NoInfs}, {"nsz", ir.NoSignedZeros},
		{"arcp", ir.AllowReciprocal}, {"contract", ir.AllowContract}, {"afn", ir.ApproxFunc},
	}
)

// flagKeywords lists the flags that may follow an opcode, in the order in which they are printed.
func flagKeywords(op ir.Opcode) []flagKeyword {
	switch op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl, ir.OpTrunc:
		return wrapFlags
	case ir.OpUDiv, ir.OpSDiv, ir.OpLShr, ir.OpAShr:
		return exactFlags
	case ir.OpOr:
		return disjointFlags
	case ir.OpZExt, ir.OpUIToFP:
		return nonNegFlags
	case ir.OpICmp:
		return sameSignFlags
	case ir.OpGetElementPtr:
		return gepFlags
	case ir.OpCmpXchg:
		return memoryFlags
	case ir.OpLoad, ir.OpStore, ir.OpAtomicRMW:
		return memoryFlags[1:]
	case ir.OpAlloca:
		return allocaFlags
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFRem, ir.OpFNeg, ir.OpFCmp,
		ir.OpFPTrunc, ir.OpFPExt, ir.OpSelect, ir.OpPhi, ir.OpCall:
		return mathFlags
	}
	return nil
}

// callConvs names the calling conventions that front ends for SPIR-V and for other GPUs write.
var callConvs = [...]struct {
	keyword string
	number  ir.CallConv
}{
	{"spir_func", ir.CallSPIRFunc}, {"spir_kernel", ir.CallSPIRKernel}, {"ccc", ir.CallC}, {"fastcc", 8}, {"coldcc", 9},
	{"ghccc", 10}, {"anyregcc", 13}, {"preserve_mostcc", 14}, {"preserve_allcc", 15}, {"swiftcc", 16}, {"cxx_fast_tlscc", 17},
	{"tailcc", 18}, {"swifttailcc", 20}, {"preserve_nonecc", 21}, {"x86_stdcallcc", 64}, {"x86_fastcallcc", 65},
	{"ptx_kernel", 71}, {"ptx_device", 72}, {"intel_ocl_bicc", 77}, {"x86_64_sysvcc", 78}, {"win64cc", 79},
	{"x86_vectorcallcc", 80}, {"amdgpu_vs", 87}, {"amdgpu_gs", 88}, {"amdgpu_ps", 89}, {"amdgpu_cs", 90},
	{"amdgpu_kernel", 91}, {"x86_regcallcc", 92}, {"amdgpu_gfx", 100},
}

func callConvNumber(keyword string) (number uint64, ok bool) {
	for i := range callConvs {
		if callConvs[i].keyword == keyword {
			return uint64(callConvs[i].number), true
		}
	}
	return 0, false
}

// attrKeywords names the attributes that are kept, in the order in which they are printed.
var attrKeywords = [...]struct {
	keyword string
	flag    ir.AttrFlags
}{
	{"nounwind", ir.NoUnwind}, {"convergent", ir.Convergent}, {"nocapture", ir.NoCapture}, {"noalias", ir.NoAlias},
	{"zeroext", ir.ZeroExt}, {"signext", ir.SignExt}, {"readnone", ir.ReadNone}, {"readonly", ir.ReadOnly},
	{"writeonly", ir.WriteOnly}, {"byval", ir.ByVal}, {"byref", ir.ByRef}, {"sret", ir.StructRet},
	{"elementtype", ir.ElementType}, {"alwaysinline", ir.AlwaysInline}, {"inlinehint", ir.InlineHint},
	{"noinline", ir.NoInline}, {"optnone", ir.OptNone}, {"noduplicate", ir.NoDuplicate}, {"noreturn", ir.NoReturn},
	{"willreturn", ir.WillReturn}, {"strictfp", ir.StrictFP},
}

// typedAttrs are the attributes that give a type.
const typedAttrs = ir.ByVal | ir.ByRef | ir.StructRet | ir.ElementType

// isDroppedAttr reports whether keyword is an attribute that changes nothing in SPIR-V.
func isDroppedAttr(keyword string) bool {
	switch keyword {
	case "alignstack", "allocalign", "allockind", "allocptr", "allocsize", "argmemonly", "builtin", "cold",
		"coro_elide_safe", "coro_only_destroy_when_complete", "dead_on_return", "dead_on_unwind", "denormal_fpenv",
		"dereferenceable_or_null", "disable_sanitizer_instrumentation", "flatten", "fn_ret_thunk_extern", "hot",
		"hybrid_patchable", "immarg", "inaccessiblemem_or_argmemonly", "inaccessiblememonly", "inalloca", "initializes",
		"inreg", "jumptable", "minsize", "mustprogress", "naked", "nest", "nobuiltin", "nocallback", "nocf_check",
		"nocreateundeforpoison", "nodivergencesource", "noext", "nofpclass", "nofree", "noimplicitfloat", "noipa",
		"nomerge", "nonlazybind", "nonnull", "nooutline", "noprofile", "norecurse", "noredzone", "nosanitize_bounds",
		"nosanitize_coverage", "nosync", "noundef", "null_pointer_is_valid", "optdebug", "optforfuzzing", "optsize",
		"preallocated", "presplitcoroutine", "range", "returned", "returns_twice", "safestack", "sanitize_address",
		"sanitize_alloc_token", "sanitize_hwaddress", "sanitize_memory", "sanitize_memtag", "sanitize_numerical_stability",
		"sanitize_realtime", "sanitize_realtime_blocking", "sanitize_thread", "sanitize_type", "shadowcallstack",
		"skipprofile", "speculatable", "speculative_load_hardening", "ssp", "sspreq", "sspstrong", "swiftasync",
		"swifterror", "swiftself", "uwtable", "vscale_range", "writable":
		return true
	}
	return false
}
