package spirv

import (
	"cmp"
	"sort"
	"strconv"
)

// A text is a piece of the constant texts: its offset and, in the low byte, its length.
// Unlike a string it holds no pointer.
type text uint32

func (t text) String() string { return texts[t>>8 : t>>8+t&0xff] }

// A span is a range of rows in one of the generated arrays.
type span struct{ start, end uint16 }

// An entry is an instruction, an extended instruction or an enumerant.
type entry struct {
	value  Word
	name   text
	layout span   // in operandTable
	need   uint16 // in needTable; row 0 asks for nothing
}

func (e *entry) operands() []Operand {
	if e == nil {
		return nil
	}
	return e.layout.operands()
}

func (s span) operands() []Operand { return operandTable[s.start:s.end:s.end] }

// A need is what a module must declare to use an entry. Each list gives alternatives.
type need struct {
	capabilityRows, extensionRows span
	first, last                   Version
}

// neverCore is the first version of what only an extension provides.
const neverCore = ^Version(0)

func (n *need) capabilities() []Capability {
	return capabilityTable[n.capabilityRows.start:n.capabilityRows.end]
}

func (n *need) extensions() []Extension {
	return extensionTable[n.extensionRows.start:n.extensionRows.end]
}

type namedValue struct {
	name  text
	value Word
}

// A group is the entries of one instruction set or one operand kind.
type group struct {
	name    text
	byValue span // in entries
	byName  span // in nameIndex, aliases included
}

// index returns the place of value among the group's entries.
func (g *group) index(value Word) (int, bool) {
	rows := entries[g.byValue.start:g.byValue.end]
	if value < Word(len(rows)) && rows[value].value == value {
		return int(value), true // most groups begin without gaps
	}
	i := sort.Search(len(rows), func(i int) bool { return rows[i].value >= value }) // inlined, unlike the search of package slices
	return i, i < len(rows) && rows[i].value == value
}

// entry returns nil for a value that the grammar lacks.
func (g *group) entry(value Word) *entry {
	if i, ok := g.index(value); ok {
		return &entries[int(g.byValue.start)+i]
	}
	return nil
}

func (g *group) lookup(name string) (Word, bool) {
	rows := nameIndex[g.byName.start:g.byName.end]
	for len(rows) > 0 {
		mid := len(rows) / 2
		switch cmp.Compare(name, rows[mid].name.String()) {
		case 0:
			return rows[mid].value, true
		case -1:
			rows = rows[:mid]
		default:
			rows = rows[mid+1:]
		}
	}
	return 0, false
}

// nameOf returns the name of value, or else its number.
func (g *group) nameOf(value Word) string {
	if e := g.entry(value); e != nil {
		return e.name.String()
	}
	return strconv.FormatUint(uint64(value), 10)
}

// An Op is an opcode.
type Op uint16

type opInfo struct {
	entry uint16
	class Class
	flags opFlags
}

type opFlags uint8

const (
	opKnown opFlags = 1 << iota
	opHasType
	opHasResult
	opHasEnums // some operand can require something
)

func (op Op) info() opInfo {
	if int(op) < len(opTable) {
		return opTable[op]
	}
	return opInfo{}
}

func (op Op) entry() *entry {
	if info := op.info(); info.flags&opKnown != 0 {
		return &entries[info.entry]
	}
	return nil
}

// OpByName finds an opcode by its name or an alias, such as "OpIAdd".
func OpByName(name string) (Op, bool) {
	value, ok := opcodes.lookup(name)
	return Op(value), ok
}

// String returns the opcode's name, or its number if the grammar lacks it.
func (op Op) String() string {
	if e := op.entry(); e != nil {
		return e.name.String()
	}
	return opcodes.nameOf(Word(op))
}

// Operands describes the instruction's operands, its result type and result id
// first if it has them. The slice must not be changed.
func (op Op) Operands() []Operand { return op.entry().operands() }

// Arguments is like [Op.Operands] without the result type and result id.
func (op Op) Arguments() []Operand {
	operands := op.Operands()
	if op.HasType() {
		operands = operands[1:]
	}
	if op.HasResult() {
		operands = operands[1:]
	}
	return operands
}

// HasType reports whether the instruction has a result type.
func (op Op) HasType() bool { return op.info().flags&opHasType != 0 }

// HasResult reports whether the instruction has a result id.
func (op Op) HasResult() bool { return op.info().flags&opHasResult != 0 }

// Class returns the section of the specification that defines the instruction.
func (op Op) Class() Class { return op.info().class }

// A Class is a family of instructions, such as [ClassAtomic].
type Class uint8

func (c Class) String() string { return classNames[c].String() }

// An ExtInstSet is an extended instruction set. The zero value stands for a set
// that this package does not know, and has no instructions.
type ExtInstSet uint8

// ExtInstSetByName finds a set by the name that OpExtInstImport gives.
func ExtInstSetByName(name string) (ExtInstSet, bool) {
	for s := 1; s < len(setTable); s++ {
		if setTable[s].name.String() == name {
			return ExtInstSet(s), true
		}
	}
	return 0, false
}

// String returns the name that OpExtInstImport gives.
func (s ExtInstSet) String() string { return setTable[s].name.String() }

// InstByName finds the number of one of the set's instructions.
func (s ExtInstSet) InstByName(name string) (Word, bool) { return setTable[s].lookup(name) }

// InstName returns the name of an instruction, or its number if the set lacks it.
func (s ExtInstSet) InstName(inst Word) string { return setTable[s].nameOf(inst) }

// Operands describes what follows the instruction's number in OpExtInst.
// The slice must not be changed.
func (s ExtInstSet) Operands(inst Word) []Operand { return setTable[s].entry(inst).operands() }
