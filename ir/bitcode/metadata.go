package bitcode

import (
	"slices"
	"sync/atomic"

	"github.com/llc-spirv/llcspirv/ir"
)

// A metadataTable says where each piece of metadata of a block is. A node is made only
// when something that is kept refers to it, so most debug information and all of the
// optimizers' hints cost one pass over their bits and no memory.
type metadataTable struct {
	entries []metadataEntry
	stream  stream // with all the abbreviations of the block
}

type metadataEntry struct {
	node atomic.Uint32 // an ir.MD; zero until it is made
	code uint8
	at   uint32 // a node: the bit where its record starts; a string: its first byte; a value: its number
	size uint32 // of a string
}

// A nodeMaker is the scratch memory for making nodes.
type nodeMaker struct {
	undefined  []*metadataEntry // nodes that have an id but no content yet
	nodeRecord record
	elems      []ir.MD
	fields     []ir.Field
}

func (r *moduleReader) readMetadataKinds(b block) {
	r.kinds = slices.Grow(r.kinds, 64)
	for s := r.enter(b); s.nextRecord(&r.record); {
		if r.code != mdKind || r.next() != uint64(len(r.kinds)) {
			panic(malformed("kinds of metadata are out of order"))
		}
		kind := r.text(r.rest())
		if ir.IsOptimizerHint(kind) {
			kind = ""
		}
		r.kinds = append(r.kinds, kind)
	}
}

// index fills the table, and returns where the records start that name or attach its entries.
func (d *decoder) index(table *metadataTable, b block) (roots []uint) {
	if table.stream.data != nil {
		panic(malformed("there are two blocks of metadata"))
	}
	const bitsPerEntry = 96 // a guess
	s, entries := d.enter(b), slices.Grow(table.entries, int(b.end-b.start)/bitsPerEntry)
	for s.nextRecord(&d.record) {
		switch code := d.code; {
		case code == mdStrings:
			entries = d.indexStrings(entries, s.pos)
		case code == mdValue:
			d.next()
			entries = append(entries, metadataEntry{code: mdValue, at: uint32(d.next())})
		case code == mdName || code == mdNamed || code == mdGlobalAttachment:
			roots = append(roots, d.start)
		case code == mdIndexOffset || code == mdIndex:
		case code == mdTuple || code == mdDistinctTuple || code == mdLocation || mdGenericDebug <= code && code < numMDCodes:
			entries = append(entries, metadataEntry{code: uint8(code), at: uint32(d.start)})
		default:
			panic(unknown{"metadata record", code})
		}
	}
	table.entries, table.stream = entries, s
	return roots
}

// indexStrings takes a record, which ends at the given bit, whose blob has the lengths of strings and then their bytes.
func (d *decoder) indexStrings(entries []metadataEntry, end uint) []metadataEntry {
	const invalid = malformed("the strings of metadata are invalid")
	count, offset, size := d.next(), d.next(), uint(len(d.blob))
	if offset > uint64(size) {
		panic(invalid)
	}
	start := end/8 - (size+3)&^3
	at := start + uint(offset)
	lengths := stream{data: d.data, pos: 8 * start, end: 8 * at}
	entries = slices.Grow(entries, lengths.count(count, 6))
	for range count {
		length := lengths.vbr(6)
		if length > uint64(start+size-at) {
			panic(invalid)
		}
		entries = append(entries, metadataEntry{code: mdStrings, at: uint32(at), size: uint32(length)})
		at += uint(length)
	}
	return entries
}

// reread reads the record that starts at the given bit again.
func (t *metadataTable) reread(start uint, r *record) {
	s := t.stream
	s.pos = start
	s.next(r)
}

func (r *moduleReader) readModuleMetadata(b block) {
	name := ""
	for _, start := range r.index(&r.moduleMD, b) {
		switch r.moduleMD.reread(start, &r.record); r.code {
		case mdName:
			name = r.text(r.ops)
		case mdNamed:
			nodes := make([]ir.MD, len(r.ops))
			for i, id := range r.ops {
				nodes[i] = r.node(id)
			}
			r.m.NamedMD = append(r.m.NamedMD, ir.NamedMD{Name: name, Nodes: nodes})
		case mdGlobalAttachment:
			g := r.m.Global(r.constant(r.next(), 0))
			if g == nil {
				panic(malformed("metadata is attached to no global"))
			}
			g.Metadata = r.attachments(g.Metadata)
		}
	}
}

// attachments consumes pairs of kinds and nodes, and appends those that are kept.
func (d *decoder) attachments(list ir.Attachments) ir.Attachments {
	for d.more() {
		kind, id := d.next(), d.next()
		if kind >= uint64(len(d.kinds)) {
			panic(malformed("a kind of metadata is not defined"))
		}
		if d.kinds[kind] == "" {
			continue
		}
		if md := d.node(id); md != 0 {
			list = append(slices.Grow(list, 1+(len(d.ops)-d.taken)/2), ir.Attachment{Kind: d.kinds[kind], Node: md})
		}
	}
	return list
}

// entry returns the metadata with the given id. The ids of a function's own follow those of the module.
func (d *decoder) entry(id uint64) *metadataEntry {
	shared := d.moduleMD.entries
	if id < uint64(len(shared)) {
		return &shared[id]
	}
	if id -= uint64(len(shared)); id >= uint64(len(d.localMD.entries)) {
		panic(malformed("metadata is not defined"))
	}
	return &d.localMD.entries[id]
}

// recordOf reads the record of a node into nodeRecord.
func (d *decoder) recordOf(e *metadataEntry) *record {
	table := &d.moduleMD
	if d.f != nil && uint(e.at) >= uint(d.extent.start) && uint(e.at) < uint(d.extent.end) {
		table = &d.localMD
	}
	table.reread(uint(e.at), &d.nodeRecord)
	return &d.nodeRecord
}

// node returns the metadata with the given id, or null if it is of a kind that is left out.
// Another goroutine may still be defining it.
func (d *decoder) node(id uint64) ir.MD {
	if md := d.entry(id).node.Load(); md != 0 {
		return ir.MD(md)
	}
	d.mdLock.Lock()
	defer d.mdLock.Unlock()
	md := d.mention(id + 1)
	for len(d.undefined) > 0 {
		e := d.undefined[len(d.undefined)-1]
		d.undefined = d.undefined[:len(d.undefined)-1]
		d.m.SetNode(ir.MD(e.node.Load()), d.define(d.recordOf(e)))
	}
	return md
}

// optionalNode is like node for an id that is counted from 1, with zero for null.
func (d *decoder) optionalNode(number uint64) ir.MD {
	if number == 0 {
		return 0
	}
	return d.node(number - 1)
}

// mention is like optionalNode, but leaves a new node for later, so that long chains need no recursion.
func (d *decoder) mention(number uint64) ir.MD {
	if number == 0 {
		return 0
	}
	e := d.entry(number - 1)
	md := ir.MD(e.node.Load())
	switch {
	case md != 0:
		return md
	case e.code == mdStrings:
		md = d.m.NewString(frozen(append(d.reserveText(int(e.size))[:0], d.data[e.at:e.at+e.size]...)))
	case e.code == mdValue:
		md = d.m.NewValueNode(d.constant(uint64(e.at), 0))
	case e.code == mdTuple || e.code == mdDistinctTuple || d.keeps(e.code):
		md = d.m.ReserveNodes(1)
		d.undefined = append(d.undefined, e)
	}
	e.node.Store(uint32(md))
	return md
}

func (d *decoder) define(r *record) ir.Node {
	if r.code != mdTuple && r.code != mdDistinctTuple {
		return d.debugNode(r)
	}
	elems := carve(&d.elems, len(r.ops), 128)
	for i, number := range r.ops {
		elems[i] = d.mention(number)
	}
	return ir.Node{Kind: ir.MDTuple, Distinct: r.code == mdDistinctTuple, Elems: elems}
}
