package ir

// A Value is an operand. Zero means none.
//
// A local value, which is a parameter or an instruction, is its own index within
// its function, so it indexes side tables directly. Constants and globals, blocks
// and metadata carry a tag in their top bits.
type Value uint32

// A Block names a basic block within its function. Zero means none.
type Block uint32

// An MD names a metadata node within its module. Zero is null.
type MD uint32

const (
	tagShift       = 30
	constTag Value = 1 << tagShift
	blockTag Value = 2 << tagShift
	mdTag    Value = 3 << tagShift
	tagMask        = mdTag
)

// IsLocal reports whether v is a parameter or an instruction.
func (v Value) IsLocal() bool { return v-1 < constTag-1 }

// IsConst reports whether v is a constant. The address of a global is one.
func (v Value) IsConst() bool { return v&tagMask == constTag }

// IsBlock reports whether v is a block, as in a branch or a phi.
func (v Value) IsBlock() bool { return v&tagMask == blockTag }

// IsMD reports whether v is metadata, as in a call of an intrinsic.
func (v Value) IsMD() bool { return v&tagMask == mdTag }

// Index returns v without its tag. For a constant it is less than [Module.NumConsts].
func (v Value) Index() uint32 { return uint32(v &^ tagMask) }

// Block returns the block that v stands for.
func (v Value) Block() Block { return Block(v.Index()) }

// MD returns the metadata that v stands for.
func (v Value) MD() MD { return MD(v.Index()) }

// Value returns b as an operand.
func (b Block) Value() Value { return Value(b) | blockTag }

// Value returns md as an operand.
func (md MD) Value() Value { return Value(md) | mdTag }

// ConstAt returns the constant whose [Value.Index] is i, which is at least 1.
// A constant's operands have lower indices than itself.
func ConstAt(i int) Value { return Value(i) | constTag }
