package ir_test

import (
	"fmt"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/ir/asm"
)

// Build a function with a loop, check it and print it.
func Example() {
	m := ir.NewModule()
	b := ir.NewBuilder(m.NewFunction("sum", m.FuncType(ir.Float, m.PointerType(1), ir.I32)))
	array, n := b.Named("array", b.Param(0)), b.Named("n", b.Param(1))
	last := b.For(b.Zero(ir.I32), n, []ir.Value{b.Zero(ir.Float)}, func(i ir.Value, sum []ir.Value) []ir.Value {
		x := b.Load(ir.Float, b.GetElementPtr(ir.Float, array, i))
		return []ir.Value{b.FAdd(sum[0], x)}
	})
	b.Ret(b.Named("sum", last[0]))

	fmt.Printf("%v\n%s", m.Verify(), asm.PrintFunction(b.Func))
	// Output:
	// <nil>
	// define float @sum(ptr addrspace(1) %array, i32 %n) {
	//   br label %loop
	//
	// loop:
	//   %1 = phi i32 [ 0, %0 ], [ %6, %body ]
	//   %sum = phi float [ 0.000000e+00, %0 ], [ %5, %body ]
	//   %2 = icmp slt i32 %1, %n
	//   br i1 %2, label %body, label %endloop
	//
	// body:
	//   %3 = getelementptr float, ptr addrspace(1) %array, i32 %1
	//   %4 = load float, ptr addrspace(1) %3, align 4
	//   %5 = fadd float %sum, %4
	//   %6 = add i32 %1, 1
	//   br label %loop
	//
	// endloop:
	//   ret float %sum
	// }
}

// A builder takes any mistake, and the verifier names it.
func ExampleModule_Verify() {
	m := ir.NewModule()
	b := ir.NewBuilder(m.NewFunction("next", m.FuncType(ir.I32, ir.I32)))
	b.Ret(b.Named("sum", b.Add(b.Param(0), b.Int(ir.I64, 1))))
	fmt.Println(m.Verify())
	// Output: error: in @next, at instruction 1 (%sum = add): add needs two operands of one type, but has i32 and i64
}

// Replace each division by a constant 4 with a shift.
func ExampleBuilder_Rewrite() {
	m, _ := asm.Parse("f.ll", []byte("define i8 @f(i8 %x) { %y = udiv i8 %x, 4  ret i8 %y }"), asm.Options{})
	f := m.Function("f")
	b := ir.NewBuilder(f)
	b.Rewrite(func(v ir.Value) bool {
		t := f.TypeOf(v)
		return f.Op(v) == ir.OpUDiv && f.Arg(v, 1) == b.Int(t, 4) && b.Become(b.Named("quarter", b.LShr(f.Arg(v, 0), b.Int(t, 2))))
	})
	fmt.Printf("%s", asm.PrintFunction(f))
	// Output:
	// define i8 @f(i8 %x) {
	//   %quarter = lshr i8 %x, 2
	//   ret i8 %quarter
	// }
}
