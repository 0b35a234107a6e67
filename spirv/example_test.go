package spirv_test

import (
	"fmt"
	"log"

	"github.com/llc-spirv/llcspirv/spirv"
)

func Example() {
	m := spirv.NewModule(spirv.Policy{MaxVersion: spirv.Version1_4})
	emit := func(section *[]spirv.Word, op spirv.Op, operands ...spirv.Word) {
		inst := spirv.AppendInst(nil, op, operands...)
		if err := m.NeedInst(inst); err != nil {
			log.Fatal(err)
		}
		*section = append(*section, inst...)
	}
	word, pointer := m.NewID(), m.NewID()
	emit(&m.Globals, spirv.OpTypeInt, word, 32, 0)
	emit(&m.Globals, spirv.OpTypePointer, pointer, spirv.Word(spirv.StorageClassGeneric), word)
	emit(&m.MemoryModel, spirv.OpMemoryModel, spirv.Word(spirv.AddressingModelPhysical64), spirv.Word(spirv.MemoryModelOpenCL))

	text, err := spirv.Disassemble(m.Words())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(string(text))
	// Output:
	// ; SPIR-V
	// ; Version: 1.0
	// ; Generator: 0; 0
	// ; Bound: 3
	// ; Schema: 0
	//                OpCapability Kernel
	//                OpCapability GenericPointer
	//                OpMemoryModel Physical64 OpenCL
	//        %uint = OpTypeInt 32 0
	// %_ptr_Generic_uint = OpTypePointer Generic %uint
}

func ExampleRequirements() {
	r := spirv.NewRequirements(spirv.Policy{MaxVersion: spirv.Version1_2})
	fmt.Println(r.NeedOp(spirv.OpGroupNonUniformElect))
	// Output: OpGroupNonUniformElect needs SPIR-V 1.3 but the target allows only 1.2
}
