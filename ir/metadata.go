package ir

// An MDKind tells the forms of metadata apart. The kinds of debug information follow these.
type MDKind uint8

// The plain kinds of metadata.
const (
	MDNull MDKind = iota // null, a node that is not defined yet, or one that the reader left out
	MDString
	MDValue
	MDTuple
)

// A Node is a piece of metadata. Nodes are not interned, and may form cycles.
type Node struct {
	Kind     MDKind
	Distinct bool
	Value    Value   // MDValue: a constant
	Text     string  // MDString
	Elems    []MD    // MDTuple
	Fields   []Field // debug information
}

// A FieldKey names a field of a node of debug information.
type FieldKey uint8

// A Field is one `name: value` of a node of debug information. Its name decides whether Ref or Int holds the value.
type Field struct {
	Name FieldKey
	Ref  MD
	Int  uint64
}

// An Attachment is metadata of some kind on an instruction or a global, such as !llvm.loop.
type Attachment struct {
	Kind string // without the "!"
	Node MD
}

// Attachments is a list of attachments. A global may have several of one kind.
type Attachments []Attachment

// Find returns the first node of the given kind, or null.
func (list Attachments) Find(kind string) MD {
	for _, a := range list {
		if a.Kind == kind {
			return a.Node
		}
	}
	return 0
}

// IsOptimizerHint reports whether attachments of this kind only serve LLVM's optimizers. Readers drop them.
func IsOptimizerHint(kind string) bool {
	switch kind {
	case "tbaa", "tbaa.struct", "range", "prof", "nonnull", "noundef", "align", "dereferenceable",
		"dereferenceable_or_null", "invariant.load", "invariant.group", "srcloc", "unpredictable",
		"callees", "nosanitize", "DIAssignID", "noalias.addrspace":
		return true
	}
	return false
}

// NamedMD is a module-level list of nodes, such as !opencl.ocl.version.
type NamedMD struct {
	Name  string
	Nodes []MD
}

// Named returns the nodes of the named metadata, or nothing.
func (m *Module) Named(name string) []MD {
	for _, named := range m.NamedMD {
		if named.Name == name {
			return named.Nodes
		}
	}
	return nil
}

// Node describes md. Use [Module.SetNode] to change it.
func (m *Module) Node(md MD) *Node { return m.nodes.at(uint32(md)) }

// NumNodes returns one more than the greatest metadata id.
func (m *Module) NumNodes() int { return m.nodes.len() }

// ReserveNodes adds n null nodes with consecutive ids, for [Module.SetNode] to define, and returns the first.
func (m *Module) ReserveNodes(n int) MD {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.nodes.reserve(n)
	return MD(m.nodes.count.Add(uint32(n))) - MD(n)
}

// SetNode defines or redefines md.
func (m *Module) SetNode(md MD, node Node) {
	m.mu.Lock()
	*m.Node(md) = node
	m.mu.Unlock()
}

// NewNode adds a node.
func (m *Module) NewNode(node Node) MD {
	m.mu.Lock()
	defer m.mu.Unlock()
	return MD(m.nodes.add(node))
}

// NewString adds the node !"text".
func (m *Module) NewString(text string) MD { return m.NewNode(Node{Kind: MDString, Text: text}) }

// NewValueNode adds a node that holds the constant v.
func (m *Module) NewValueNode(v Value) MD { return m.NewNode(Node{Kind: MDValue, Value: v}) }

// NewTuple adds the node !{elems}.
func (m *Module) NewTuple(elems ...MD) MD { return m.NewNode(Node{Kind: MDTuple, Elems: elems}) }

// Elem returns element i of the tuple md, or the null node if there is none.
func (m *Module) Elem(md MD, i int) *Node {
	if elems := m.Node(md).Elems; i < len(elems) {
		return m.Node(elems[i])
	}
	return m.Node(0)
}

// ElemUint returns element i of the tuple md if it is an integer constant.
func (m *Module) ElemUint(md MD, i int) (x uint64, ok bool) { return m.Uint(m.Elem(md, i).Value) }

// A Loc is an instruction's !dbg attachment: its place in the front end's source. A null scope means none.
type Loc struct {
	Line, Column     uint32
	Scope, InlinedAt MD
}
