package expand

import "strings"

// refusals says why the intrinsics whose names start with one of the prefixes have no SPIR-V form.
var refusals = [...]struct{ prefixes, reason string }{
	{"va_", "reads variadic arguments, which SPIR-V functions cannot take; pass an array"},
	{
		"addressofreturnaddress call.preallocated. frameaddress get.dynamic.area.offset localescape localrecover returnaddress " +
			"sponentry stackaddress stackguard stackprotector swift.",
		"needs a machine stack, which SPIR-V does not show; compile without stack protection and frame built-ins",
	},
	{
		"adjust.trampoline init.trampoline read_register read_volatile_register readcyclecounter readsteadycounter thread.pointer write_register",
		"needs a processor's registers or code, which SPIR-V does not show; keep it in host code",
	},
	{
		"get.fpenv get.fpmode reset.fpenv reset.fpmode set.fpenv set.fpmode set.rounding",
		"uses the floating-point environment, which is fixed in SPIR-V; state the rounding mode on each conversion",
	},
	{
		"coro. eh. experimental.deoptimize experimental.gc. experimental.guard experimental.patchpoint experimental.stackmap gc objc. seh.",
		"needs a language runtime, which a device lacks; keep it in host code",
	},
	{"dx.", "is meant for DirectX; clang writes it for HLSL that it cannot yet compile for SPIR-V, such as Load with a status"},
	{
		"loop. preserve. protected.field.ptr public.type.test set.loop.iterations start.loop.iterations test. type. experimental.vector.histogram",
		"is meant for another target's passes or for link-time optimization; compile the source for a SPIR-V target",
	},
}

func whyRefused(name string) string {
	for _, r := range refusals {
		for prefix := range strings.FieldsSeq(r.prefixes) {
			if strings.HasPrefix(name, prefix) {
				return r.reason
			}
		}
	}
	return "is not a known intrinsic; pass -spirv-allow-unknown-intrinsics to import it as a function"
}
