package ir

// An InlineAsm is a piece of a device's assembly language, which is called like a function.
type InlineAsm struct {
	Text, Constraints string
	SideEffects       bool
}

// NewInlineAsm returns the constant, of the given pointer type, that stands for a in a call.
func (m *Module) NewInlineAsm(pointer Type, a InlineAsm) Value {
	return m.internCompound(ConstAsm, pointer, Expr{Args: []Value{m.ByteArray(a.Text), m.ByteArray(a.Constraints), m.Bool(a.SideEffects)}})
}

// InlineAsm describes the constant v, whose kind is ConstAsm.
func (m *Module) InlineAsm(v Value) InlineAsm {
	args := m.Expr(v).Args
	return InlineAsm{m.Bytes(args[0]), m.Bytes(args[1]), !m.IsZero(args[2])}
}
