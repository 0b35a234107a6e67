package spirv

import (
	"errors"
	"fmt"
	"slices"
)

// A walker splits the words of one instruction into operands, as the grammar lays them out.
type walker struct {
	words        []Word     // those not yet visited
	literalWords int        // the size of a case value of OpSwitch
	set          ExtInstSet // the set of OpExtInst, if known
}

// A visitor is given each operand that is not a pair, with its words.
type visitor func(kind OperandKind, operand []Word)

// IDs returns the ids among the operands of a valid instruction, without its result and type.
// For an OpSwitch, whose layout depends on a type, it leaves out the cases.
func (inst Instruction) IDs() (ids []ID) {
	w := walker{words: inst.Arguments()}
	if inst.Op() == OpSwitch {
		w.words = w.words[:2]
	}
	_ = w.operands(inst.Op().Arguments(), func(kind OperandKind, operand []Word) { // a valid one gives no error
		if kind.Category() == CategoryID {
			ids = append(ids, operand[0])
		}
	})
	return ids
}

var errTooShort = errors.New("an operand is missing")

// instruction visits all operands of op, and fails unless they use up the words.
func (w *walker) instruction(op Op, visit visitor) error {
	if op.entry() == nil {
		return fmt.Errorf("unknown opcode %d", op)
	}
	if err := w.operands(op.Operands(), visit); err != nil {
		return fmt.Errorf("%v: %w", op, err)
	}
	if len(w.words) > 0 {
		return fmt.Errorf("%v: words are left after the last operand", op)
	}
	return nil
}

func (w *walker) operands(layout []Operand, visit visitor) error {
	for _, o := range layout {
		if len(w.words) == 0 && o.Quantifier == One {
			return errTooShort
		}
		for more := true; more && len(w.words) > 0; more = o.Quantifier == Variadic {
			if err := w.operand(o.Kind, visit); err != nil {
				return err
			}
		}
	}
	return nil
}

// operand visits the next operand and those that its value brings with it.
func (w *walker) operand(kind OperandKind, visit visitor) error {
	value := w.words[0]
	switch kind.Category() {
	case CategoryID:
		return w.take(kind, 1, visit)
	case CategoryLiteral:
		return w.literal(kind, visit)
	case CategoryPair:
		if kind == KindPairLiteralIntegerIdRef { // only OpSwitch has it, and sizes the literal by its selector
			if err := w.take(KindLiteralContextDependentNumber, w.literalWords, visit); err != nil {
				return err
			}
			return w.take(KindIdRef, 1, visit)
		}
		return w.operands(kind.Bases(), visit)
	}
	if !kind.Has(value) {
		return fmt.Errorf("unknown %v %d", kind, value)
	}
	err := w.take(kind, 1, visit)
	for enumerant := range kind.enumerants(value) {
		if err == nil {
			err = w.operands(kind.Parameters(enumerant), visit)
		}
	}
	return err
}

func (w *walker) literal(kind OperandKind, visit visitor) error {
	size, value := 1, w.words[0]
	var following []Operand
	switch kind {
	case KindLiteralString:
		size = 1 + slices.IndexFunc(w.words, hasZeroByte)
		if size == 0 {
			return errors.New("a string has no end")
		}
	case KindLiteralContextDependentNumber:
		size = len(w.words)
	case KindLiteralExtInstInteger:
		following = w.set.Operands(value)
	case KindLiteralSpecConstantOpInteger:
		op := Op(value)
		if Word(op) != value || !op.HasType() || op == OpSpecConstantOp {
			return fmt.Errorf("opcode %d cannot compute a constant", value)
		}
		following = op.Arguments()
	}
	if err := w.take(kind, size, visit); err != nil {
		return err
	}
	return w.operands(following, visit)
}

func (w *walker) take(kind OperandKind, size int, visit visitor) error {
	if size > len(w.words) {
		return errTooShort
	}
	visit(kind, w.words[:size])
	w.words = w.words[size:]
	return nil
}

func hasZeroByte(w Word) bool { return (w-0x01010101)&^w&0x80808080 != 0 }
