package typedptr

import (
	"fmt"

	"github.com/llc-spirv/llcspirv/spirv"
)

// Check verifies that every use of a pointer in a finished module has exactly the type that SPIR-V demands.
func Check(module []spirv.Word) error {
	c := checker{definitions: make(map[spirv.ID][]spirv.Word)}
	var all [][]spirv.Word
	for _, inst := range spirv.Instructions(module) {
		words := []spirv.Word(inst)
		if op := spirv.Op(words[0]); op.HasType() {
			c.definitions[words[2]] = words
		} else if op.HasResult() {
			c.definitions[words[1]] = words
		}
		all = append(all, words)
	}
	for i, words := range all {
		if op := spirv.Op(words[0]); !c.agrees(op, words[1:]) {
			return fmt.Errorf("instruction %d (%v) uses a pointer whose type is not the one it needs", i+1, op)
		}
	}
	return nil
}

type checker struct {
	definitions map[spirv.ID][]spirv.Word
	result      spirv.ID // type of the function being checked
}

func (c *checker) op(id spirv.ID) spirv.Op { return spirv.Op(c.word(id, 0)) }

// word returns word i of the instruction that defines id, or zero.
func (c *checker) word(id spirv.ID, i int) spirv.Word {
	if words := c.definitions[id]; i < len(words) {
		return words[i]
	}
	return 0
}

func (c *checker) typeOf(id spirv.ID) spirv.ID { return c.word(id, 1) }

// pointsTo holds for any untyped pointer.
func (c *checker) pointsTo(pointerType, pointee spirv.ID) bool {
	return c.op(pointerType) != spirv.OpTypePointer || c.word(pointerType, 3) == pointee
}

// has reports whether each step-th of the ids has type t.
func (c *checker) has(t spirv.ID, ids []spirv.ID, step int) bool {
	for i := 0; i < len(ids); i += step {
		if c.typeOf(ids[i]) != t {
			return false
		}
	}
	return true
}

func (c *checker) agrees(op spirv.Op, operands []spirv.Word) bool {
	switch op {
	case spirv.OpFunction:
		c.result = operands[0]
	case spirv.OpReturnValue:
		return c.has(c.result, operands, 1)
	case spirv.OpVariable:
		return len(operands) < 4 || c.pointsTo(operands[0], c.typeOf(operands[3]))
	case spirv.OpLoad:
		return c.pointsTo(c.typeOf(operands[2]), operands[0])
	case spirv.OpStore:
		return c.pointsTo(c.typeOf(operands[0]), c.typeOf(operands[1]))
	case spirv.OpPhi:
		return c.has(operands[0], operands[2:], 2)
	case spirv.OpSelect:
		return c.has(operands[0], operands[3:], 1)
	case spirv.OpFunctionCall:
		signature := c.word(operands[2], 4)
		for i, arg := range operands[3:] {
			if c.typeOf(arg) != c.word(signature, 3+i) {
				return false
			}
		}
		return operands[0] == c.word(signature, 2)
	case spirv.OpPtrCastToGeneric, spirv.OpGenericCastToPtr, spirv.OpGenericCastToPtrExplicit:
		return c.reaches(operands[0], operands[2], nil)
	case spirv.OpAccessChain, spirv.OpInBoundsAccessChain:
		return c.reaches(operands[0], operands[2], operands[3:])
	case spirv.OpPtrAccessChain, spirv.OpInBoundsPtrAccessChain:
		return c.reaches(operands[0], operands[2], operands[4:])
	case spirv.OpSpecConstantOp:
		return c.agrees(spirv.Op(operands[2]), append([]spirv.Word{operands[0], operands[1]}, operands[3:]...))
	}
	if op.Class() == spirv.ClassAtomic && op.HasType() && op != spirv.OpAtomicFlagTestAndSet {
		return c.pointsTo(c.typeOf(operands[2]), operands[0])
	}
	return true
}

// reaches reports whether the indices lead from what base points to, to the pointee of resultType.
func (c *checker) reaches(resultType, base spirv.ID, indices []spirv.ID) bool {
	if c.op(c.typeOf(base)) != spirv.OpTypePointer {
		return true
	}
	t := c.word(c.typeOf(base), 3)
	for _, index := range indices {
		if c.op(t) == spirv.OpTypeStruct {
			t = c.word(t, 2+int(c.word(index, 3)))
		} else {
			t = c.word(t, 2)
		}
	}
	return c.pointsTo(resultType, t)
}
