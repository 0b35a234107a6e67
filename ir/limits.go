package ir

// Limits that readers and the verifier enforce, so that no input can exhaust the stack or memory.
const (
	// MaxIntBits is the widest integer type, as in LLVM.
	MaxIntBits = 1 << 23
	// MaxDepth is the deepest nesting of a type or a constant, so both may be walked recursively.
	MaxDepth = 256
	// MaxSize is the value at which sizes saturate. A type that reaches it is refused.
	MaxSize = 1 << 48
	// MaxAlignLog is the base-2 logarithm of the greatest alignment, as in LLVM.
	MaxAlignLog = 32
)
