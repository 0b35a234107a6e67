package spirv

import (
	"iter"
	"strconv"
	"strings"
)

// An Operand describes one operand of an instruction or one parameter of an enumerant.
type Operand struct {
	Kind       OperandKind
	Quantifier Quantifier
	name       text
}

// Name returns the grammar's name for the operand, such as "Pointer". It may be empty.
func (o Operand) Name() string { return o.name.String() }

// A Quantifier says how often an operand occurs.
type Quantifier uint8

// The quantifiers.
const (
	One      Quantifier = iota
	Optional            // zero times or once
	Variadic            // any number of times
)

// An OperandKind says what an operand means and how it is encoded.
type OperandKind uint8

// A Category is a family of operand kinds with one encoding.
type Category uint8

// The categories.
const (
	CategoryID        Category = iota + 1
	CategoryLiteral            // a number or a string
	CategoryValueEnum          // one enumerant, then its parameters
	CategoryBitEnum            // a mask, then the parameters of each set bit from the lowest
	CategoryPair               // the two operands of [OperandKind.Bases]
)

type kindInfo struct {
	group
	bases    span // in operandTable
	category Category
}

// An Enum is a value of any of the generated enumerant types.
type Enum interface {
	~uint32
	Kind() OperandKind
}

func (k OperandKind) String() string { return kindTable[k].name.String() }

// Category returns how operands of the kind are encoded.
func (k OperandKind) Category() Category { return kindTable[k].category }

// IsEnum reports whether the kind is a value enum or a bit enum.
func (k OperandKind) IsEnum() bool {
	return k.Category() == CategoryValueEnum || k.Category() == CategoryBitEnum
}

// Bases returns the two halves of a pair. The slice must not be changed.
func (k OperandKind) Bases() []Operand { return kindTable[k].bases.operands() }

// Has reports whether value is an enumerant of the kind, or a mask of its enumerants.
func (k OperandKind) Has(value Word) bool {
	for v := range k.enumerants(value) {
		if kindTable[k].entry(v) == nil {
			return false
		}
	}
	return true
}

// Parameters describes the operands that follow an enumerant, which for a bit
// enum is a single bit. The slice must not be changed.
func (k OperandKind) Parameters(enumerant Word) []Operand {
	return kindTable[k].entry(enumerant).operands()
}

// EnumByName finds an enumerant by its name or an alias, without the kind's prefix.
func EnumByName(kind OperandKind, name string) (Word, bool) { return kindTable[kind].lookup(name) }

// Format spells value as assembly does: a name, or names joined by "|" for a mask.
// What the grammar lacks is written as a number.
func (k OperandKind) Format(value Word) string {
	if !k.Has(value) {
		return strconv.FormatUint(uint64(value), 10)
	}
	if k.Category() != CategoryBitEnum || value&(value-1) == 0 {
		return kindTable[k].nameOf(value)
	}
	var names []string
	for bit := range k.enumerants(value) {
		names = append(names, kindTable[k].nameOf(bit))
	}
	return strings.Join(names, "|")
}

// enumerants yields the set bits of a mask from the lowest, or else value itself.
func (k OperandKind) enumerants(value Word) iter.Seq[Word] {
	return func(yield func(Word) bool) {
		if k.Category() != CategoryBitEnum {
			yield(value)
			return
		}
		for rest := value; rest != 0 && yield(rest&-rest); {
			rest &= rest - 1
		}
	}
}
