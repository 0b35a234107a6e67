package inputs

import (
	"slices"

	"github.com/llc-spirv/llcspirv/internal/respace"
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
)

// readCopies makes the function read private copies of the built-in variables, which holders contain.
func (l *lowering) readCopies(holders ir.ConstantSet) error {
	copies := make(map[*ir.Function]ir.Value)
	move := respace.Move{To: target.Function, Roots: holders, IsCopy: true, Moved: func(b *ir.Builder, root ir.Value) ir.Value {
		p, ok := l.placeOf(root, markVariable)
		if !ok || p.variable != 0 {
			return 0
		}
		if copies[p.reader] == 0 {
			copies[p.reader] = b.Alloca(p.reader.Signature().Elem)
			b.Store(b.Call(p.reader), copies[p.reader])
		}
		return b.GetElementPtr(ir.I8, copies[p.reader], b.Int(ir.I32, p.offset))
	}}
	escape, root := move.Apply(l.Func)
	if escape == 0 {
		return nil
	}
	for l.readers[root] == nil {
		root = l.Operands(root)[slices.IndexFunc(l.Operands(root), holders.Has)]
	}
	return l.Func.Errorf(escape, "@%s is a built-in input, which can only be read; load it and pass the value", l.readers[root].Name)
}
