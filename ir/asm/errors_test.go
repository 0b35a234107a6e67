package asm_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/ir/asm"
)

// marker stands just before the token that an error must point at.
const marker = "→"

func inBody(text string) string { return "define void @f(i32 %x, ptr %p) { " + text + " ret void }" }

var refusals = []struct{ text, message string }{
	{`→kernel void k() {}`, "expected a definition or a declaration, found 'kernel'"},
	{`source_filename = →"a`, "no closing quote"},
	{`→/* a`, "no closing */"},
	{`target datalayout = →"q"`, "bad part"},
	{`→@"" = global i8 0`, "expected a name"},
	{`→@99999999999999999999 = global i8 0`, "too large"},
	{`@g = global i8 0 →@g = global i8 0`, "@g is defined twice"},
	{`@g = global ptr →@h`, "@h is not defined"},
	{`@g = global ptr →@h @h = addrspace(1) global i8 0`, "@h has type ptr addrspace(1), but ptr is expected"},
	{`@g = global i64 →@h`, "@h is a pointer"},
	{`@g = global i8 0, align →3`, "power of two"},
	{`@g = alias i8, →i8 0`, "stands for a pointer"},
	{`attributes #0 = {} attributes →#0 = {}`, "defined twice"},
	{"attributes #0 = { →novel }\n!llvm.ident = !{!3}\n!3 = !{!\"clang 30\"}", `found 'novel'; the file was written by "clang 30"`},

	{`@g = global →%t undef`, "the type %t is not defined"},
	{`%t = type {} →%t = type {}`, "defined twice"},
	{`%t = type →{ [1 x %u] } %u = type { %t }`, "holds itself"},
	{`@g = global →i0 0`, "1 to 8388608 bits"},
	{`@g = global →i8388609 0`, "1 to 8388608 bits"},
	{`@g = global →<0 x i8> undef`, "at least one element"},
	{`@g = global <2 x →{}> undef`, "a vector holds integers"},
	{`@g = global [2 x →void] undef`, "no value has the type void"},
	{`@g = global { →label } undef`, "cannot hold a label"},
	{`@g = global ptr addrspace(→16777216) null`, "too large"},
	{`declare void @f(target("t", 1, →i8))`, "must come before its integers"},

	{`@g = global i8 →1.0`, "expected a value of type i8"},
	{`@g = global i8 →true`, "expected a value of type i8"},
	{`@g = global i8 →null`, "expected a value of type i8"},
	{`@g = global float →1`, "decimal point"},
	{`@g = global float →0x3FB999999999999A`, "not a value of type float"},
	{`@g = global float →0xH3C00`, "not a value of type float"},
	{`@g = global float →1.0e39`, "not a value of type float"},
	{`@g = global half →65520.0`, "not a value of type half"},
	{`@g = global half →1.0e999999999`, "not a value of type half"},
	{`@g = global float +snan(→0x0)`, "payload"},
	{`@g = global [2 x i8] →[i8 1]`, "has 2 members, not 1"},
	{`@g = global [1 x i8] [i8 1, →i8 2]`, "has only 1 members"},
	{`@g = global [1 x i8] [→i16 1]`, "expected the type i8, found i16"},
	{`@g = global [1 x i8] →c"ab"`, "has type [2 x i8]"},
	{`@g = global <2000000000 x i8> →splat (i8 1)`, "expand to more than"},

	{`!0 = !{→!1}`, "!1 is not defined"},
	{`!0 = !{} →!0 = !{}`, "defined twice"},
	{`!0 = !{i32 →%x}`, "expected a constant"},
	{`!0 = !DIFile→(filename: "a")`, "needs the field directory"},
	{`!0 = !DIBasicType(size: 1, →size: 1)`, "comes twice"},

	{`define void @f() →{ ret void`, "never closed"},
	{`define void @f() { →}`, "at least one block"},
	{`define void @f() { fence acquire →}`, "no terminator"},
	{inBody(`fence acquire →next:`), "no terminator"},
	{inBody(`→%x = add i8 1, 2`), "%x is defined twice"},
	{inBody(`→%0 = add i8 1, 2`), "%0 must be %1 or above"},
	{inBody(`%y = add i8 →%x, 2`), "%x has type i32, but i8 is expected"},
	{inBody(`%y = add i8 →%z, 2 %z = add i32 1, 2`), "%z has type i32, but i8 is expected"},
	{inBody(`%y = add i8 →%z, 2`), "%z is not defined"},
	{inBody(`%y = add i8 1, add (i8 →%x, i8 1)`), "expected a constant"},
	{inBody(`br label →%x`), "%x has type i32, but label is expected"},
	{inBody(`store →label %0, ptr %p`), "only a branch"},
	{inBody(`→%y = store i8 0, ptr %p`), "has no result"},
	{inBody(`%y = add →exact i8 1, 2`), "expected a type"},
	{inBody(`%y = icmp →oeq i8 1, 2`), "a predicate of icmp"},
	{inBody(`%y = extractvalue { i8 } undef, →1`), "has no member 1"},
	{inBody(`%y = extractelement →i32 %x, i32 0`), "expected a vector"},
	{inBody(`%y = getelementptr i8, →i32 %x`), "needs a pointer"},
	{inBody(`%y = load atomic i8, ptr %p acquire →`), "must have"},
	{inBody(`call void →@g()`), "@g is not defined"},
	{inBody(`call void %p() [ →"convergencectrl"() ]`), "with one token"},
	{inBody(`fence acquire, !note →!7`), "!7 is not defined"},

	{inBody(`→invoke void @f() to label %a unwind label %b`), "invoke is not supported: SPIR-V has no exceptions; compile with -fno-exceptions"},
	{inBody(`%y = →landingpad i8 cleanup`), "landingpad is not supported"},
	{inBody(`→indirectbr ptr %p, []`), "use a switch"},
	{inBody(`%y = →va_arg ptr %p, i8`), "va_arg is not supported"},
	{`@g = global ptr →blockaddress(@f, %b)`, "blockaddress is not supported"},
	{inBody(`call void @f() [ →"deopt"() ]`), `the operand bundle "deopt" cannot be expressed`},
	{`module →asm "nop"`, "asm is not supported"},
	{`@g = →ifunc void (), ptr @r`, "ifunc is not supported"},
	{`declare void @f(<→vscale x 4 x i8>)`, "fixed length"},
	{`define void @f() →prefix i8 0 { ret void }`, "prefix is not supported"},
}

func TestRefusals(t *testing.T) {
	for _, c := range refusals {
		before, after, _ := strings.Cut(c.text, marker)
		_, err := asm.Parse("in.ll", []byte(before+after), asm.Options{})
		var placed *ir.Error
		if assert.ErrorAs(t, err, &placed, c.text) {
			assert.Contains(t, placed.Message, c.message, c.text)
			assert.Equal(t, 1, placed.Line, c.text)
			assert.Equal(t, len(before)+1+len(after)-len(strings.TrimLeft(after, " ")), placed.Column, c.text)
		}
	}
}

func TestLimits(t *testing.T) {
	const n = 100_000
	for _, c := range []struct{ text, message string }{
		{"@g = global " + strings.Repeat("[1 x ", n), "levels deep"},
		{"@g = global " + strings.Repeat("i8 (", n), "levels deep"},
		{"@g = global i8 " + strings.Repeat("add (i8 ", n), "levels deep"},
		{"!0 = " + strings.Repeat("!{", n), "levels deep"},
		{"!0 = " + strings.Repeat("!DILocation(scope: ", n), "levels deep"},
		{repeat(n, "%%t%d = type { %%t%d }\n"), "levels deep"},
		{"%t0 = type {}\n" + repeat(n, "%%t%[2]d = type { %%t%[1]d }\n"), "levels deep"},
		{"%0 = type {}\n" + repeat(100, "%%%[2]d = type { %%%[1]d, %%%[1]d }\n"), "too long"},
		{"@g = global i8 " + strings.Repeat("9", n), "digits"},
		{repeat(20, "@%d = global i8388608 -%d\n"), "expand to more than"},
	} {
		_, err := asm.Parse("in.ll", []byte(c.text), asm.Options{})
		assert.ErrorContains(t, err, c.message, "%.40s", c.text)
	}
}

func TestTruncatedBodyIsAnError(t *testing.T) {
	source := archive(t, "canonical")[1].Data
	for n := 1; n <= strings.Index(string(source), "\n}"); n++ {
		_, err := asm.Parse("in.ll", source[:n], asm.Options{})
		require.Error(t, err, "after %d bytes", n)
	}
}
