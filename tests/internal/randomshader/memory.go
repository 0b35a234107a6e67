package randomshader

import (
	"fmt"
	"strings"
)

// A memoryType has no padding, so that every byte of an object has a value.
type memoryType struct {
	text        string
	size, align int
	members     []memoryType // of an array, a vector or a struct
	kind        typeKind
}

type typeKind uint8

const (
	integerType typeKind = iota
	floatType
	vectorType
	arrayType
	structType
)

func scalar(text string, size int) memoryType {
	if text[0] == 'i' {
		return memoryType{text: text, size: size, align: size}
	}
	return memoryType{text: text, size: size, align: size, kind: floatType}
}

func repeat(kind typeKind, n int, elem memoryType) memoryType {
	t := memoryType{text: fmt.Sprintf("[%d x %s]", n, elem.text), size: n * elem.size, align: elem.align, kind: kind}
	if kind == vectorType {
		t.text, t.align = fmt.Sprintf("<%d x %s>", n, elem.text), t.size
	}
	for range n {
		t.members = append(t.members, elem)
	}
	return t
}

// A pointer is a value that has room bytes of an object after it.
type pointer struct {
	name, typ   string
	room, align int
}

type object struct {
	pointer
	content memoryType
}

type memoryWriter struct {
	writer
	objects []object
	hash    string
	narrow  bool // there are no types but those of 32 bits
}

// Memory returns the text of a function, i32 @name(ptr addrspace(11) %buffer, i32 %x), and of its variables.
//
// It loads, stores and copies private, group-shared and buffer memory as other types than were declared, at constant and
// computed offsets. Its result depends on all that it loaded. The buffer has the returned type and size.
func Memory(name string, seed uint64) (text, bufferType string, bufferSize int) {
	w := &memoryWriter{writer: newWriter(seed), hash: "%x"}
	w.narrow = w.IntN(3) == 0
	declare := func(name string, space int) object {
		t := repeat(arrayType, 1+w.IntN(3), w.declaredType(2))
		if t.size >= 4 && w.IntN(3) == 0 {
			t = t.members[0]
		}
		w.objects = append(w.objects, object{pointer{name, fmt.Sprintf("ptr addrspace(%d)", space), t.size, t.align}, t})
		return w.objects[len(w.objects)-1]
	}
	buffer, private := declare("%buffer", 11), declare("@"+name+".private", 10)
	w.line("%s = internal addrspace(10) global %s, align %d", private.name, w.constant(private.content), private.align)
	for i := range 2 {
		shared := declare(fmt.Sprintf("@%s.shared%d", name, i), 3)
		w.line("%s = internal addrspace(3) global %s poison, align %d", shared.name, shared.content.text, shared.align)
	}
	w.line("define internal i32 @%s(ptr addrspace(11) %%buffer, i32 %%x) {", name)
	for i := range 2 {
		local := declare(fmt.Sprintf("%%local%d", i), 0)
		w.line("%s = alloca %s, align %d", local.name, local.content.text, local.align)
	}
	for _, o := range w.objects[2:] {
		w.line("store %s, %s %s, align %d", w.constant(o.content), o.typ, o.name, o.align)
	}
	for range 2 + w.IntN(12) {
		w.access()
	}
	for _, o := range w.objects[1:] {
		if w.IntN(4) > 0 {
			w.absorb(o.content, w.value("load %s, %s %s, align %d", o.content.text, o.typ, o.name, o.align))
		}
	}
	w.line("ret i32 %s\n}", w.hash)
	return w.text.String(), buffer.content.text, buffer.content.size
}

func (w *memoryWriter) scalarType() memoryType {
	if w.narrow || w.IntN(3) == 0 {
		return scalar(pick(w, "i32", "float"), 4)
	}
	return pick(w, scalar("i8", 1), scalar("i16", 2), scalar("half", 2), scalar("i64", 8), scalar("double", 8))
}

func (w *memoryWriter) declaredType(depth int) memoryType {
	switch choice := w.IntN(5); {
	case depth == 0 || choice == 0:
		return w.scalarType()
	case choice == 1:
		return repeat(vectorType, pick(w, 2, 4), w.scalarType())
	case choice == 2:
		return repeat(arrayType, 1+w.IntN(4), w.declaredType(depth-1))
	}
	t := memoryType{kind: structType, align: 1}
	var fields []string
	add := func(field memoryType) {
		t.members, t.size, t.align = append(t.members, field), t.size+field.size, max(t.align, field.align)
		fields = append(fields, field.text)
	}
	fill := func(align int) {
		for t.size%align != 0 {
			size := min(t.size&-t.size, 4)
			add(scalar(fmt.Sprint("i", 8*size), size))
		}
	}
	for range 1 + w.IntN(3) {
		field := w.declaredType(depth - 1)
		fill(field.align)
		add(field)
	}
	fill(t.align)
	t.text = "{ " + strings.Join(fields, ", ") + " }"
	return t
}

// accessType also gives the integers and vectors that Vulkan lacks.
func (w *memoryWriter) accessType() memoryType {
	switch choice := w.IntN(10); {
	case choice < 5:
		return w.scalarType()
	case choice < 7:
		return repeat(vectorType, pick(w, 1, 2, 3, 4, 5, 8), w.scalarType())
	case choice < 8 && !w.narrow:
		size := pick(w, 3, 5, 6, 12, 16)
		return scalar(fmt.Sprint("i", 8*size), size)
	}
	return w.declaredType(1)
}

// constant returns a random constant, with its type.
func (w *memoryWriter) constant(t memoryType) string {
	switch t.kind {
	case integerType:
		return fmt.Sprintf("%s %d", t.text, w.Int64()>>max(0, 64-8*t.size))
	case floatType:
		return fmt.Sprintf("%s %d.25", t.text, w.IntN(1000)-500)
	}
	var members []string
	for _, member := range t.members {
		members = append(members, w.constant(member))
	}
	brackets := [...]string{vectorType: "<>", arrayType: "[]", structType: "{}"}[t.kind]
	return fmt.Sprintf("%s %s %s %s", t.text, brackets[:1], strings.Join(members, ", "), brackets[1:])
}

func (w *memoryWriter) access() {
	t := w.accessType()
	p, ok := w.pointerTo(t.size)
	switch choice := w.IntN(10); {
	case !ok:
	case choice < 4:
		w.absorb(t, w.value("load %s, %s %s, align %d", t.text, p.typ, p.name, p.align))
	case choice < 8:
		w.line("store %s %s, %s %s, align %d", t.text, w.produce(t), p.typ, p.name, p.align)
	case choice == 8:
		w.line("call void @llvm.memset.p%s.i32(%s align %d %s, i8 %d, i32 %d, i1 false)", p.space(), p.typ, p.align, p.name, int8(w.Int32()), t.size)
	default:
		if from, ok := w.pointerTo(t.size); ok {
			w.line("call void @llvm.memmove.p%s.p%s.i32(%s align %d %s, %s align %d %s, i32 %d, i1 false)",
				p.space(), from.space(), p.typ, p.align, p.name, from.typ, from.align, from.name, t.size)
		}
	}
}

func (p pointer) space() string { return p.typ[len("ptr addrspace(") : len(p.typ)-1] }

// pointerTo returns an address with room for size bytes, if the object that it picks has that.
func (w *memoryWriter) pointerTo(size int) (pointer, bool) {
	o := pick(w, w.objects...)
	if o.room < size {
		return pointer{}, false
	}
	p := w.within(o, size)
	if other := pick(w, w.objects...); other.typ == o.typ && other.room >= size {
		q := w.within(other, size)
		p.name, p.align = w.value("select i1 %s, %s %s, %[2]s %[4]s", w.value("icmp slt i32 %s, 0", w.hash), p.typ, p.name, q.name), min(p.align, q.align)
	}
	return p, true
}

// within goes some way down the declared type of o, and then on in steps of another type.
func (w *memoryWriter) within(o object, size int) pointer {
	p := o.pointer
	advance := func(most, stride int, format string, args ...any) {
		p.name, p.room = w.value("getelementptr inbounds "+format, args...), p.room-most
		if stride > 0 {
			p.align = min(p.align, stride&-stride)
		}
	}
	for t := o.content; t.kind >= arrayType && w.IntN(3) > 0; {
		i, offset := 0, 0
		for last := w.IntN(len(t.members)); i < last && p.room-offset-t.members[i].size >= size; i++ {
			offset += t.members[i].size
		}
		index, stride := fmt.Sprint(i), offset
		if t.kind == arrayType && w.IntN(2) == 0 {
			index, stride = w.value("urem i32 %s, %d", w.hash, i+1), t.members[0].size
		}
		advance(offset, stride, "%s, %s %s, i32 0, i32 %s", t.text, p.typ, p.name, index)
		t = t.members[i]
	}
	for w.IntN(2) == 0 {
		step := w.scalarType()
		n := w.IntN((p.room-size)/step.size + 1)
		switch offset := n * step.size; w.IntN(3) {
		case 0:
			advance(offset, offset, "i8, %s %s, i64 %d", p.typ, p.name, offset)
		case 1:
			advance(offset, offset, "%s, %s %s, i32 %d", step.text, p.typ, p.name, n)
		default:
			advance(offset, step.size, "%s, %s %s, i32 %s", step.text, p.typ, p.name, w.value("urem i32 %s, %d", w.hash, n+1))
		}
	}
	return p
}

// absorb mixes all the bits of v into the hash.
func (w *memoryWriter) absorb(t memoryType, v string) {
	switch t.kind {
	case integerType:
		for shift := 0; shift < 8*t.size; shift += 32 {
			w.mix(w.resize(w.value("lshr %s %s, %d", t.text, v, shift), t.size, 4))
		}
	case floatType:
		bits := scalar(fmt.Sprint("i", 8*t.size), t.size)
		w.absorb(bits, w.value("bitcast %s %s to %s", t.text, v, bits.text))
	}
	for i, member := range t.members {
		if t.kind == vectorType {
			w.absorb(member, w.value("extractelement %s %s, i32 %d", t.text, v, i))
		} else {
			w.absorb(member, w.value("extractvalue %s %s, %d", t.text, v, i))
		}
	}
}

func (w *memoryWriter) mix(v string) {
	w.hash = w.value("mul i32 %s, %d", w.value("add i32 %s, %s", w.hash, v), w.Int32()|1)
	w.hash = w.value("xor i32 %s, %s", w.hash, w.value("lshr i32 %s, 15", w.hash))
}

// produce returns a value of type t that depends on the hash.
func (w *memoryWriter) produce(t memoryType) string {
	if t.kind <= floatType {
		w.mix("1")
		bits := scalar(fmt.Sprint("i", 8*t.size), t.size)
		return w.value("bitcast %s %s to %s", bits.text, w.value("mul %s, %s", w.constant(bits), w.resize(w.hash, 4, t.size)), t.text)
	}
	v := "poison"
	for i, member := range t.members {
		if t.kind == vectorType {
			v = w.value("insertelement %s %s, %s %s, i32 %d", t.text, v, member.text, w.produce(member), i)
		} else {
			v = w.value("insertvalue %s %s, %s %s, %d", t.text, v, member.text, w.produce(member), i)
		}
	}
	return v
}

// resize converts an integer from one size in bytes to another.
func (w *memoryWriter) resize(v string, from, to int) string {
	switch {
	case from < to:
		return w.value("sext i%d %s to i%d", 8*from, v, 8*to)
	case from > to:
		return w.value("trunc i%d %s to i%d", 8*from, v, 8*to)
	}
	return v
}
