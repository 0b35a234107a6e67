package bitcode

import (
	"math/bits"
	"slices"

	"github.com/llc-spirv/llcspirv/internal/upgrade"
	"github.com/llc-spirv/llcspirv/ir"
)

// A group holds the attributes of a function, its result or one parameter.
type group struct {
	slot uint32 // functionSlot, resultSlot, or the number of a parameter from 1
	set  ir.AttrSet
}

const functionSlot, resultSlot = 1<<32 - 1, 0

// The forms of attribute.
const (
	attrFlag      = 0
	attrInteger   = 1
	attrKey       = 3
	attrKeyValue  = 4
	attrNoType    = 5
	attrType      = 6
	attrRange     = 7
	attrRangeList = 8
)

// The attributes with an integer that are kept.
const (
	attrAlign           = 1
	attrDereferenceable = 41
	attrMemory          = 86
	attrCaptures        = 102
)

// attrFlags is indexed by LLVM's number for an attribute. The others, known or not, only promise
// things to LLVM's optimizers or serve other targets.
var attrFlags = [...]ir.AttrFlags{
	2: ir.AlwaysInline, 3: ir.ByVal, 4: ir.InlineHint, 9: ir.NoAlias, 11: ir.NoCapture, 12: ir.NoDuplicate,
	14: ir.NoInline, 17: ir.NoReturn, 18: ir.NoUnwind, 20: ir.ReadNone, 21: ir.ReadOnly, 24: ir.SignExt,
	29: ir.StructRet, 34: ir.ZeroExt, 37: ir.OptNone, 43: ir.Convergent, 52: ir.WriteOnly, 54: ir.StrictFP,
	61: ir.WillReturn, 69: ir.ByRef, 77: ir.ElementType,
}

func flagOf(key uint64) ir.AttrFlags {
	if key >= uint64(len(attrFlags)) {
		return 0
	}
	return attrFlags[key]
}

func (r *moduleReader) readAttributeGroups(b block) {
	r.groups = slices.Grow(r.groups, 32)
	for s := r.enter(b); s.nextRecord(&r.record); {
		if r.code != attributeGroup {
			panic(unknown{"attribute record", r.code})
		}
		if r.next() != uint64(len(r.groups)+1) {
			panic(malformed("attribute groups are out of order"))
		}
		g := group{slot: uint32(r.next())}
		for r.more() {
			r.readAttribute(&g.set)
		}
		r.groups = append(r.groups, g)
	}
}

func (r *moduleReader) readAttribute(set *ir.AttrSet) {
	switch form := r.next(); form {
	case attrFlag, attrNoType:
		set.Flags |= flagOf(r.next())
	case attrInteger:
		setInteger(set, r.next(), r.next())
	case attrKey, attrKeyValue:
		attr := ir.StringAttr{Key: r.nextCString()}
		if form == attrKeyValue {
			attr.Value = r.nextCString()
		}
		if set.Strings == nil {
			set.Strings = make([]ir.StringAttr, 0, 4)
		}
		set.Strings = append(set.Strings, attr)
	case attrType:
		if flag, t := flagOf(r.next()), r.nextType(); flag != 0 {
			set.Flags, set.Pointee = set.Flags|flag, t
		}
	case attrRange:
		r.next()
		r.skipRange(r.next())
	case attrRangeList:
		r.next()
		n, width := r.next(), r.next()
		for range n {
			r.skipRange(width)
		}
	default:
		panic(unknown{"form of attribute", form})
	}
}

func setInteger(set *ir.AttrSet, key, x uint64) {
	switch key {
	case attrAlign:
		if x != 0 {
			set.Align = alignment(uint64(bits.TrailingZeros64(x)) + 1)
		}
	case attrDereferenceable:
		set.Dereferenceable = x
	case attrMemory:
		const reads = 0x55555555555555 // two bits for each kind of memory, below a byte for the version
		set.Flags |= upgrade.Memory(x&reads != 0, x&(reads<<1) != 0)
	case attrCaptures:
		if x == 0 {
			set.Flags |= ir.NoCapture
		}
	}
}

// nextCString consumes a string and the zero that ends it.
func (d *decoder) nextCString() string {
	start := d.taken
	for d.next() != 0 {
		continue
	}
	return d.text(d.ops[start : d.taken-1])
}

func (r *moduleReader) readAttributeLists(b block) {
	for s := r.enter(b); s.nextRecord(&r.record); {
		if r.code != attributeList {
			panic(unknown{"attribute record", r.code})
		}
		r.attrs = append(r.attrs, r.combine(r.ops))
	}
}

// combine returns the attributes that the numbered groups make up.
func (r *moduleReader) combine(numbers []uint64) ir.AttrsID {
	params, empty := uint32(0), true
	for _, number := range numbers {
		if number-1 >= uint64(len(r.groups)) {
			panic(malformed("an attribute group is not defined"))
		}
		if g := &r.groups[number-1]; !g.isEmpty() {
			if empty = false; g.slot != functionSlot {
				params = max(params, g.slot)
			}
		}
	}
	if empty {
		return 0
	}
	r.spend(12 * uint64(params))
	attrs := &ir.Attrs{Params: carve(&r.params, int(params), 42)}
	for _, number := range numbers {
		switch g := &r.groups[number-1]; {
		case g.slot == functionSlot:
			attrs.Func = g.set
		case g.slot == resultSlot:
			attrs.Result = g.set
		case g.slot <= params:
			attrs.Params[g.slot-1] = g.set
		}
	}
	return r.m.AddAttrs(attrs)
}

func (g *group) isEmpty() bool {
	return g.set.Flags == 0 && g.set.Align == 0 && g.set.Dereferenceable == 0 && g.set.Strings == nil
}

func (f *file) attrsAt(number uint64) ir.AttrsID {
	if number > uint64(len(f.attrs)) {
		panic(malformed("a list of attributes is not defined"))
	}
	if number == 0 {
		return 0
	}
	return f.attrs[number-1]
}
