package ir

// AttrFlags are the attributes that have no argument and matter to a back end.
// Readers drop the other attributes that LLVM defines.
type AttrFlags uint32

// The attributes without arguments.
const (
	ZeroExt AttrFlags = 1 << iota
	SignExt
	NoAlias
	NoCapture // also captures(none)
	ReadNone  // on a function, also memory(none)
	ReadOnly  // on a function, any memory(...) that only reads
	WriteOnly // on a function, any memory(...) that only writes
	ByVal     // these four give the type in AttrSet.Pointee
	ByRef
	StructRet
	ElementType
	AlwaysInline
	InlineHint
	NoInline
	OptNone
	Convergent
	NoDuplicate
	NoReturn
	NoUnwind
	WillReturn
	StrictFP
)

// An AttrSet holds the attributes of a function, its result or one parameter.
type AttrSet struct {
	Flags           AttrFlags
	Align           Align
	Pointee         Type
	Dereferenceable uint64
	Strings         []StringAttr
}

// A StringAttr is an attribute of the form "key"="value".
type StringAttr struct{ Key, Value string }

// Has reports whether the set has any of the flags.
func (s *AttrSet) Has(flags AttrFlags) bool { return s.Flags&flags != 0 }

// Lookup returns the value of the string attribute key.
func (s *AttrSet) Lookup(key string) (value string, ok bool) {
	for _, attr := range s.Strings {
		if attr.Key == key {
			return attr.Value, true
		}
	}
	return "", false
}

// Attrs holds all the attributes of a function or a call.
type Attrs struct {
	Func, Result AttrSet
	Params       []AttrSet // may be shorter than the list of parameters
}

// Param returns the attributes of parameter i.
func (a *Attrs) Param(i int) *AttrSet {
	if i >= len(a.Params) {
		return &noAttrs
	}
	return &a.Params[i]
}

var noAttrs AttrSet

// An AttrsID names an [Attrs] within its module. Zero is the empty one.
type AttrsID uint32

// AddAttrs stores a, which must not be changed afterwards.
func (m *Module) AddAttrs(a *Attrs) AttrsID {
	m.mu.Lock()
	defer m.mu.Unlock()
	return AttrsID(m.attrs.add(a))
}

// Attrs returns the attributes that id names. They are shared and must not be changed.
func (m *Module) Attrs(id AttrsID) *Attrs { return *m.attrs.at(uint32(id)) }
