package bitcode

import (
	"fmt"
	"slices"

	"github.com/llc-spirv/llcspirv/internal/upgrade"
	"github.com/llc-spirv/llcspirv/ir"
)

// A typeRecord is the definition of a type that is not built yet.
type typeRecord struct {
	record
	name string
}

// A typeReader builds the table of types. With typed pointers, a type on a cycle of
// structs may come before its parts; it then waits for the end of the block.
type typeReader struct {
	*file
	waiting  map[uint64]*typeRecord
	complete bool // all records have been seen
	parts    []ir.Type
}

func (d *decoder) readTypes(b block) {
	r, name := typeReader{file: d.file}, ""
	if d.types != nil {
		panic(malformed("there are two tables of types"))
	}
	for s := d.enter(b); s.nextRecord(&d.record); {
		switch d.code {
		case typeCount:
			d.types = slices.Grow(d.types, s.count(d.next(), s.idWidth))
		case typeName:
			name = d.text(d.ops)
		default:
			t := r.build(&d.record, name, 0)
			if t == 0 {
				if r.waiting == nil {
					r.waiting = make(map[uint64]*typeRecord)
				}
				r.waiting[uint64(len(d.types))] = &typeRecord{record{code: d.code, ops: slices.Clone(d.ops)}, name}
			}
			d.types, name = append(d.types, t), ""
		}
	}
	r.complete = true
	for id := range uint64(len(d.types)) {
		r.part(id, 0)
	}
}

// part returns the type with the given id, or zero if it must wait.
func (r *typeReader) part(id uint64, depth int) ir.Type {
	if !r.complete && id >= uint64(len(r.types)) {
		return 0
	}
	if r.typeAt(id) == 0 && r.complete {
		if depth > ir.MaxDepth {
			panic(nestedTooDeeply("type"))
		}
		waiting := r.waiting[id]
		waiting.taken = 0
		r.types[id] = r.build(&waiting.record, waiting.name, depth+1)
	}
	return r.types[id]
}

func nestedTooDeeply(what string) refused {
	return refused(fmt.Sprintf("a %s contains itself or is nested deeper than the limit of %d levels", what, ir.MaxDepth))
}

// list returns the types with the given ids, valid until the next call, or false if one must wait.
func (r *typeReader) list(ids []uint64, depth int) ([]ir.Type, bool) {
	for _, id := range ids {
		if r.part(id, depth) == 0 {
			return nil, false
		}
	}
	r.parts = r.parts[:0]
	for _, id := range ids {
		if r.m.Info(r.types[id]).Depth >= ir.MaxDepth {
			panic(nestedTooDeeply("type"))
		}
		r.parts = append(r.parts, r.types[id])
	}
	return r.parts, true
}

var plainTypes = [...]ir.Type{
	typeVoid: ir.Void, typeFloat: ir.Float, typeDouble: ir.Double, typeLabel: ir.Label, typeHalf: ir.Half, typeX86FP80: ir.X86FP80,
	typeFP128: ir.FP128, typePPCFP128: ir.PPCFP128, typeMetadata: ir.Metadata, typeToken: ir.Token, typeBFloat: ir.BFloat,
}

// build returns the type that a record defines, or zero if it must wait.
func (r *typeReader) build(rec *record, name string, depth int) ir.Type {
	m := r.m
	switch rec.code {
	case typeInteger, typeByte:
		width := rec.next()
		r.hasByteTypes = r.hasByteTypes || rec.code == typeByte
		if width == 0 || width > ir.MaxIntBits {
			panic(malformed("an integer type has an invalid width"))
		}
		return m.IntType(int(width))
	case typePointer:
		return m.PointerType(addressSpace(rec.next()))
	case typeTypedPointer:
		pointee := ""
		if id := rec.next(); id < uint64(len(r.types)) && m.Kind(r.types[id]) == ir.StructKind {
			pointee = m.Info(r.types[id]).Name
			r.spend(uint64(len(pointee)))
		}
		return upgrade.Pointer(m, pointee, addressSpace(rec.optional()))
	case typeOpaqueStruct:
		return m.OpaqueStructType(name)
	case typeArray, typeVector:
		return r.sequence(rec, depth)
	case typeLiteralStruct, typeNamedStruct:
		packed := rec.next() != 0
		if fields, ok := r.list(rec.rest(), depth); ok {
			return m.NamedStructType(name, packed, r.members(fields)...)
		}
		return 0
	case typeFunction:
		return r.function(rec, depth)
	case typeTarget:
		return r.target(rec, name, depth)
	case typeX86MMX, typeX86AMX:
		panic(noMeaning("the type x86_mmx or x86_amx", "x86_amx"))
	}
	if rec.code >= uint64(len(plainTypes)) || plainTypes[rec.code] == 0 {
		panic(unknown{"type record", rec.code})
	}
	return plainTypes[rec.code]
}

// members checks that the types are those of values.
func (r *typeReader) members(types []ir.Type) []ir.Type {
	for _, t := range types {
		if t <= ir.Token || r.m.Kind(t) == ir.FuncKind {
			panic(malformed("a type has an invalid member"))
		}
	}
	return types
}

func (r *typeReader) sequence(rec *record, depth int) ir.Type {
	n := rec.next()
	parts, ok := r.list([]uint64{rec.next()}, depth)
	if !ok {
		return 0
	}
	elem := r.members(parts)[0]
	if rec.code == typeArray {
		return r.m.ArrayType(n, elem)
	}
	if rec.optional() != 0 {
		panic(noMeaning("a scalable vector", "vscale"))
	}
	if kind := r.m.Kind(elem); n == 0 || n >= 1<<31 || kind != ir.IntKind && kind != ir.FloatKind && kind != ir.PointerKind {
		panic(malformed("a vector type is invalid"))
	}
	return r.m.VectorType(int(n), elem)
}

func (r *typeReader) function(rec *record, depth int) ir.Type {
	variadic := rec.next() != 0
	parts, ok := r.list(rec.rest(), depth)
	switch {
	case !ok:
		return 0
	case len(parts) == 0:
		panic(malformed("a function type has no result"))
	case variadic:
		return r.m.VariadicFuncType(parts[0], parts[1:]...)
	}
	return r.m.FuncType(parts[0], parts[1:]...)
}

func (r *typeReader) target(rec *record, name string, depth int) ir.Type {
	const invalid = malformed("a target extension type has invalid parameters")
	numTypes, params := rec.next(), rec.rest()
	if numTypes > uint64(len(params)) {
		panic(invalid)
	}
	types, ok := r.list(params[:numTypes], depth)
	if !ok {
		return 0
	}
	ints := make([]uint32, 0, 8)
	for _, x := range params[numTypes:] {
		if x >= 1<<32 {
			panic(invalid)
		}
		ints = append(ints, uint32(x))
	}
	return r.m.TargetType(name, types, ints)
}
