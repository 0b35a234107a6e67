package ir

// A Construct says that a block heads a selection or a loop of structured control flow.
//
// Constructs are set by the last pass that changes a function's blocks. Their
// blocks stay in the body even where no edge enters them.
type Construct struct {
	Merge    Block // where control goes on afterwards; zero if the block heads nothing
	Continue Block // where the next iteration is prepared; zero for a selection
	Hint     FlowHint
	Count    uint32 // of [UnrollBy]
}

// A FlowHint is the programmer's advice on how to compile a construct.
type FlowHint uint8

// The hints.
const (
	NoHint FlowHint = iota
	Flatten
	DontFlatten
	Unroll
	UnrollBy
	DontUnroll
)

// Construct returns the construct that b heads, or the zero one.
func (f *Function) Construct(b Block) Construct {
	if int(b) >= len(f.constructs) {
		return Construct{}
	}
	return f.constructs[b]
}

// SetConstruct makes b the header of c.
func (f *Function) SetConstruct(b Block, c Construct) {
	if missing := len(f.blocks) - len(f.constructs); missing > 0 {
		f.constructs = append(f.constructs, make([]Construct, missing)...)
	}
	f.constructs[b] = c
}
