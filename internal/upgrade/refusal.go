package upgrade

// Refusal returns why a keyword has no meaning in SPIR-V and what to do instead, or "" if it is not such a keyword.
func Refusal(keyword string) string {
	switch keyword {
	case "invoke", "landingpad", "resume", "catchswitch", "catchpad", "catchret", "cleanuppad", "cleanupret":
		return "SPIR-V has no exceptions; compile with -fno-exceptions"
	case "indirectbr", "blockaddress", "callbr":
		return "a SPIR-V block has no address; use a switch"
	case "va_arg":
		return "a SPIR-V function takes a fixed list of arguments; pass a pointer to them"
	case "ifunc":
		return "SPIR-V has no loader that could run the resolver; call one of the versions directly"
	case "vscale":
		return "a SPIR-V vector has a fixed length; use a vector such as <4 x i32>"
	case "prefix", "prologue":
		return "a SPIR-V function has no machine code to put data beside; use a global variable"
	case "x86_mmx", "x86_amx":
		return "the type exists only on x86; use a vector"
	case "ptrauth":
		return "SPIR-V has no signed pointers; compile without pointer authentication"
	case "asm":
		return "in SPIR-V, assembly can only be called from a function"
	}
	return ""
}
