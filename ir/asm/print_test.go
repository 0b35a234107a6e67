package asm_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/ir/asm"
)

func ExampleParse() {
	m, err := asm.Parse("twice.ll", []byte("define i32 @twice(i32* %p) { load i32, i32* %p  shl i32 %1, 1  ret i32 %2 }"), asm.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("%s", asm.PrintFunction(m.Function("twice")))
	// Output:
	// define i32 @twice(ptr %p) {
	//   %1 = load i32, ptr %p, align 4
	//   %2 = shl i32 %1, 1
	//   ret i32 %2
	// }
}

func TestPrintMakesNamesUnique(t *testing.T) {
	m := ir.NewModule()
	local := m.NewVariable("f", 0, m.NamedStructType("s", false, ir.I8))
	local.Linkage, local.Init = ir.Internal, m.Zero(local.Content)
	m.NewVariable("7", 0, m.NamedStructType("s", false, ir.I16))
	f := m.NewFunction("f", m.FuncType(ir.I8, ir.I8))
	b := ir.NewBuilder(f)
	v := f.Param(0)
	f.SetName(v, "x")
	f.SetBlockName(f.Entry(), "x")
	for _, name := range []string{"x.1", "x"} {
		v = b.Freeze(v)
		f.SetName(v, name)
	}
	b.Ret(v)
	const want = `%s = type { i8 }
%s.1 = type { i16 }

@f.1 = internal global %s zeroinitializer
@"7" = external global %s.1

define i8 @f(i8 %x) {
x.1:
  %x.1.1 = freeze i8 %x
  %x.2 = freeze i8 %x.1.1
  ret i8 %x.2
}
`
	assert.Equal(t, want, string(asm.Print(m)))
	assert.Equal(t, want, reprint(t, want))
}

func TestPrintOrdersIntrinsics(t *testing.T) {
	printed := func(types ...ir.Type) string {
		m := ir.NewModule()
		for _, t := range types {
			m.Intrinsic("ctpop", m.FuncType(t, t), t)
		}
		return string(asm.Print(m))
	}
	assert.Equal(t, printed(ir.I16, ir.I32), printed(ir.I32, ir.I16))
}

func TestMetadataKeepsNoGlobalAlive(t *testing.T) {
	m := parse(t, "declare void @f() !list = !{!0} !0 = !{ptr @f}")
	m.Functions = nil
	assert.Equal(t, "!list = !{!0}\n\n!0 = !{null}\n", string(asm.Print(m)))
}

func TestPrintLeavesNoNullAmongElements(t *testing.T) {
	printed := reprint(t, `!list = !{!0, !1}
!0 = !DICompositeType(tag: DW_TAG_array_type, elements: !{!DIGenericSubrange(count: 1, lowerBound: 1, stride: 1), !DISubrange(count: 2)})
!1 = !DICompositeType(tag: DW_TAG_structure_type, elements: !{!DIObjCProperty(name: "p")})`)
	assert.Contains(t, printed, "DW_TAG_array_type, elements: !{!DISubrange(), !2})")
	assert.Contains(t, printed, "DW_TAG_structure_type, elements: !{})")
}

func BenchmarkPrint(b *testing.B) {
	m := parse(b, manyFunctions(40_000))
	for b.Loop() {
		b.SetBytes(int64(len(asm.Print(m))))
	}
}
