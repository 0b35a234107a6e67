package interp

import (
	"fmt"
	"math/big"

	"github.com/llc-spirv/llcspirv/ir"
)

// A Value is an IR value as words. A scalar takes one word for each 64 bits, the lowest first, and is
// zero-extended; a float is its bits. A vector or aggregate is its members in a row. A target
// extension type is its layout type.
type Value []uint64

// An Arg is an argument of a function or kernel: an [Int], [Float], [Buffer], [Local], [Bytes] or [Value].
type Arg interface {
	// pass writes the argument to the parameter's registers.
	pass(l *launch, param *operand, r []uint64)
}

type (
	// An Int is an integer of any width, truncated or sign-extended to fit.
	Int int64
	// A Float is rounded to the parameter's float type.
	Float float64
	// A Buffer is passed as its address, which is valid until the run ends. The program reads and writes it in place.
	Buffer []byte
	// Local is the size in bytes of a buffer of which each work-group gets its own.
	Local uint64
	// Bytes is a value of any type, as it lies in memory.
	Bytes []byte
)

func (x Int) pass(l *launch, param *operand, r []uint64) {
	l.expect(param, ir.IntKind, "an integer")
	param.setBig(r, 0, big.NewInt(int64(x)))
}

func (x Float) pass(l *launch, param *operand, r []uint64) {
	l.expect(param, ir.FloatKind, "a float")
	r[param.at] = param.format().round(float64(x))
}

func (b Buffer) pass(l *launch, param *operand, r []uint64) {
	l.expect(param, ir.PointerKind, "a buffer")
	l.own(l.vm.adopt(l.argName(), b), param, r)
}

func (size Local) pass(l *launch, param *operand, r []uint64) {
	l.expect(param, ir.PointerKind, "local memory")
	o := l.vm.allocate(uint64(size), bufferAlign, origin{name: l.argName()})
	l.locals = append(l.locals, o)
	l.own(o, param, r)
}

func (b Bytes) pass(l *launch, param *operand, r []uint64) {
	if size := l.vm.module.Info(param.typ).StoreSize; uint64(len(b)) < size {
		l.mismatch(param, fmt.Sprintf("%d bytes, but it takes %d", len(b), size))
	}
	l.vm.decode(param.typ, param.in(r), b)
}

func (v Value) pass(l *launch, param *operand, r []uint64) {
	if len(v) != param.words {
		l.mismatch(param, fmt.Sprintf("%d words, but it takes %d", len(v), param.words))
	}
	copy(param.in(r), v)
	if param.bits > 0 {
		for i := range param.lanes {
			truncate(param.lane(r, i), param.bits)
		}
	}
}

func (l *launch) own(o *object, param *operand, r []uint64) {
	l.objects = append(l.objects, o)
	param.set(r, 0, o.base)
}

func (l *launch) argName() string {
	if name := l.fn.NameOf(l.fn.Param(l.passing)); name != "" {
		return "argument %" + name
	}
	return fmt.Sprintf("argument %d", l.passing+1)
}

func (l *launch) expect(param *operand, kind ir.TypeKind, given string) {
	if l.vm.module.Kind(param.typ) != kind {
		l.mismatch(param, given)
	}
}

func (l *launch) mismatch(param *operand, given string) {
	trapf("%s of @%s has type %s and was given %s", l.argName(), l.fn.Name, l.vm.module.TypeString(param.typ), given)
}
