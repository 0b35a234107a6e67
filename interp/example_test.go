package interp_test

import (
	"fmt"
	"log"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/interp"
)

// Run a kernel over a buffer, and then over a range that is too large for it.
func Example() {
	m, err := llcspirv.Parse("add.ll", []byte(`declare i64 @_Z13get_global_idj(i32)
define spir_kernel void @add(ptr addrspace(1) %data, i8 %n) {
  %id = call i64 @_Z13get_global_idj(i32 0)
  %p = getelementptr i8, ptr addrspace(1) %data, i64 %id
  %x = load i8, ptr addrspace(1) %p
  %sum = add i8 %x, %n
  store i8 %sum, ptr addrspace(1) %p
  ret void
}`))
	if err != nil {
		log.Fatal(err)
	}
	if err := m.Verify(); err != nil {
		log.Fatal(err)
	}
	vm, err := interp.New(m, interp.Options{})
	if err != nil {
		log.Fatal(err)
	}

	data := interp.Buffer{1, 2, 3}
	err = vm.Run("add", interp.NDRange{Global: [3]uint64{3}}, data, interp.Int(10))
	fmt.Printf("%d %v\n", data, err)
	fmt.Println(vm.Run("add", interp.NDRange{Global: [3]uint64{4}}, data, interp.Int(10)))
	// Output:
	// [11 12 13] <nil>
	// add.ll:5:3: error: in @add: work-item (3): out-of-bounds read of 1 bytes at offset 3 of argument %data, which has 3 bytes
	//   %x = load i8, ptr addrspace(1) %p
}
