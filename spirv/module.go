package spirv

// Header returns the first word of an instruction that is size words long.
// The caller has checked size against [MaxInstWords].
func Header(op Op, size int) Word { return Word(size)<<16 | Word(op) }

// AppendInst appends one encoded instruction to dst and returns the longer slice.
// The caller has checked that the word count fits in 16 bits (SPIR-V 2.3).
func AppendInst(dst []Word, op Op, operands ...Word) []Word {
	dst = append(dst, Header(op, 1+len(operands)))
	return append(dst, operands...)
}

// AppendString appends s, which holds no zero byte, as a literal string.
func AppendString(dst []Word, s string) []Word {
	for ; len(s) >= 4; s = s[4:] {
		dst = append(dst, Word(s[0])|Word(s[1])<<8|Word(s[2])<<16|Word(s[3])<<24)
	}
	var last Word // its spare bytes end the string
	for i := range len(s) {
		last |= Word(s[i]) << (8 * i)
	}
	return append(dst, last)
}

// StringWords returns how many words [AppendString] appends for s.
func StringWords(s string) int { return len(s)/4 + 1 }

// unregistered is the header's generator word for a tool that has no number in Khronos's registry.
const unregistered = 0

// A Module is a module being written. Each section of the logical layout
// (SPIR-V 2.4) is a run of encoded instructions, so they can be filled in any order.
// The header, capabilities and extensions come from the Requirements.
type Module struct {
	ExtInstImports []Word
	MemoryModel    []Word
	EntryPoints    []Word
	ExecutionModes []Word
	Strings        []Word // OpString
	Sources        []Word // OpSource, OpSourceContinued, OpSourceExtension
	Names          []Word // OpName, OpMemberName
	Annotations    []Word
	Globals        []Word // types, constants and variables
	Declarations   []Word // functions without a body
	Functions      []Word

	// LastID is the highest id in use.
	LastID ID

	Requirements
}

// NewModule returns an empty module that policy restricts.
func NewModule(policy Policy) *Module {
	m := new(Module)
	m.start(policy)
	return m
}

// NewID returns an unused id. The caller checks the last against [MaxIDBound].
func (m *Module) NewID() ID {
	m.LastID++
	return m.LastID
}

// Words returns the encoded module in a slice of its own. Any further bodies
// follow those of Functions.
func (m *Module) Words(bodies ...[]Word) []Word {
	sections := [...][]Word{
		m.ExtInstImports, m.MemoryModel, m.EntryPoints, m.ExecutionModes, m.Strings, m.Sources,
		m.Names, m.Annotations, m.Globals, m.Declarations, m.Functions,
	}
	var scratch [256]Word
	head := append(scratch[:0], Magic, Word(m.version), unregistered, m.LastID+1, 0)
	for c := range m.explicit().All() {
		head = AppendInst(head, OpCapability, Word(c))
	}
	for e := range m.extensions.All() {
		head = AppendString(append(head, Header(OpExtension, 1+StringWords(e.String()))), e.String())
	}

	parts := [...][][]Word{{head}, sections[:], bodies}
	size := 0
	for _, part := range parts {
		for _, section := range part {
			size += len(section)
		}
	}
	words := make([]Word, 0, size)
	for _, part := range parts {
		for _, section := range part {
			words = append(words, section...)
		}
	}
	return words
}
