package bitcode

import (
	"slices"

	"github.com/llc-spirv/llcspirv/internal/parallel"
	"github.com/llc-spirv/llcspirv/ir"
)

// A body is the state of the function being read.
type body struct {
	f             *ir.Function
	extent        block
	localMD       metadataTable
	firstConstant int // the value number after the parameters
	firstInst     ir.Value
	numInsts      int
	inInstruction bool

	blockEnds []ir.Value // the terminators so far
	open      bool       // blocks are declared, and not all have ended
	token     ir.Value   // from the bundle of the next call
	bundle    string     // the tag of any other bundle of it

	sawForward bool       // since the last instruction was made
	incomplete []ir.Value // instructions that may have forward references
	locs       []ir.Loc   // by instruction; as long as the last that has one needs
	lastLoc    ir.Loc
	records    []debugRecord

	arena ir.Arena
	lists []ir.Value // a slab for the lists of blocks
	tags  []string   // of bundles, read when the first is met
}

// Guesses, by which memory is reserved. Few functions are denser; one that is gets copied.
const (
	bitsPerInst = 32
	maxAhead    = 1 << 14 // instructions to reserve for the functions after this one

	bitsPerConst   = 32
	maxConstsAhead = 1 << 16 // a long table of bytes has few constants
)

// readBodies reads the bodies of all functions, on several goroutines if they are large.
func (d *decoder) readBodies() error {
	if len(d.definitions) == 0 {
		return nil
	}
	size := d.instsAfter(d.definitions[0].body.start)
	shared, idle := d.values, make(chan *decoder, 1)
	idle <- d
	return parallel.Each(len(d.definitions), size, func() func(int) error {
		var w *decoder
		select {
		case w = <-idle:
		default:
			w = &decoder{file: d.file, values: append(make([]value, 0, len(shared)+256), shared...)}
		}
		return func(i int) error {
			w.values = w.values[:len(shared)]
			return w.try(func() { w.readBody(w.definitions[i]) })
		}
	})
}

// instsAfter guesses how many instructions the file has from the given bit on.
func (f *file) instsAfter(pos uint32) int {
	return int(f.definitions[len(f.definitions)-1].body.end-pos) / bitsPerInst
}

func (d *decoder) startBody(def definition) {
	d.f, d.extent, d.localMD = def.f, def.body, metadataTable{entries: d.localMD.entries[:0]}
	d.numInsts, d.open, d.token, d.bundle, d.lastLoc = 0, false, 0, "", ir.Loc{}
	d.blockEnds, d.incomplete, d.locs, d.records = d.blockEnds[:0], d.incomplete[:0], d.locs[:0], d.records[:0]
	params := d.f.Signature().Fields
	for i, t := range params {
		d.values = append(d.values, value{d.f.Param(i), t})
	}
	d.firstConstant, d.firstInst = len(d.values), d.f.Param(len(params))
}

func (d *decoder) readBody(def definition) {
	d.startBody(def)
	var names, attachments block
	for s := d.enter(def.body); s.next(&d.record); {
		switch {
		case !d.isBlock:
			d.readBodyRecord(&s)
		case d.block.id == constantsBlock && d.numInsts == 0:
			d.readConstants(d.block)
		case d.block.id == metadataBlock:
			d.index(&d.localMD, d.block)
		case d.block.id == valueNamesBlock:
			names = d.block
		case d.block.id == attachmentBlock:
			attachments = d.block
		}
	}
	if d.open || d.f.IsDeclaration() {
		panic(malformed("a block has no terminator"))
	}
	d.finishBody()
	if names.id != 0 {
		d.readNames(names)
	}
	if attachments.id != 0 {
		d.readAttachments(attachments)
	}
}

func (d *decoder) readBodyRecord(s *stream) {
	switch d.code {
	case funcDeclareBlocks:
		d.declareBlocks(s.count(d.next(), s.idWidth))
	case funcLocation:
		d.lastLoc = d.location(d.next(), d.next(), d.next(), d.next())
		fallthrough
	case funcSameLocation:
		if d.numInsts == 0 {
			panic(malformed("a location has no instruction"))
		}
		d.locs = append(d.locs, make([]ir.Loc, d.numInsts-len(d.locs))...)
		d.locs[d.numInsts-1] = d.lastLoc
	case debugValue, debugDeclare, debugAssign, debugSimpleValue:
		if !d.opts.LinesOnly {
			d.readDebugRecord()
		}
	case funcBundle:
		d.readBundle()
	case debugLabel, debugDeclareValue, funcBlockAddressUsers:
	default:
		if !d.open {
			panic(malformed("an instruction is in no block"))
		}
		d.inInstruction = true
		d.readInstruction()
		d.inInstruction = false
	}
}

func (d *decoder) declareBlocks(n int) {
	f := d.f
	if n == 0 || !f.IsDeclaration() {
		panic(malformed("the number of blocks is invalid"))
	}
	insts := int(d.extent.end-d.extent.start) / bitsPerInst
	d.arena.Start(f, insts, min(d.instsAfter(d.extent.end), maxAhead), n)
	d.values, d.blockEnds = slices.Grow(d.values, insts), slices.Grow(d.blockEnds, n)
	for range n {
		f.Blocks = append(f.Blocks, f.NewBlock())
	}
	d.open = true
}

// instAt returns the instruction with the given index. Debug records are made last, so they do not count.
func (d *decoder) instAt(i int) ir.Value { return d.firstInst + ir.Value(i) }

// finishBody fills in what the instructions left open, and lists them in their blocks.
func (d *decoder) finishBody() {
	f := d.f
	for _, v := range d.incomplete {
		d.complete(f.Args(v))
	}
	for i := range d.records {
		r := &d.records[i]
		d.complete(r.args[:1])
		f.NewInst(ir.Inst{Op: r.op, Type: ir.Void, Pos: f.Inst(r.before).Pos}, r.args[:]...)
	}
	d.arena.Finish(f)

	size := d.numInsts + len(d.records)
	list := carve(&d.lists, size, size+min(d.instsAfter(d.extent.end)/2, maxAhead))[:0]
	v, record := d.firstInst, 0
	for i, end := range d.blockEnds {
		for ; v <= end; v++ {
			for ; record < len(d.records) && d.records[record].before == v; record++ {
				list = append(list, d.instAt(d.numInsts+record))
				f.SetLoc(d.instAt(d.numInsts+record), d.records[record].loc)
			}
			list = append(list, v)
		}
		f.SetInsts(f.Blocks[i], slices.Clip(list))
		list = list[len(list):]
	}
	for i, loc := range d.locs {
		f.SetLoc(d.instAt(i), loc)
	}
}

func (d *decoder) readNames(b block) {
	for s := d.enter(b); s.nextRecord(&d.record); {
		switch number := d.next(); {
		case d.code == blockName:
			d.f.SetBlockName(d.blockAt(number).Block(), d.text(d.rest()))
		case d.code == valueName && number < uint64(len(d.values)) && d.values[number].IsLocal():
			d.f.SetName(d.values[number].Value, d.text(d.rest()))
		default:
			panic(malformed("a name belongs to no value"))
		}
	}
}

func (d *decoder) readAttachments(b block) {
	for s := d.enter(b); s.nextRecord(&d.record); {
		if d.code != mdAttachment {
			panic(unknown{"attachment record", d.code})
		}
		if len(d.ops)%2 == 0 {
			d.f.Metadata = d.attachments(d.f.Metadata)
			continue
		}
		index := d.next()
		if index >= uint64(d.numInsts) || d.f.Attachments(d.instAt(int(index))) != nil {
			panic(malformed("metadata is attached to no instruction, or twice"))
		}
		d.f.Attach(d.instAt(int(index)), d.attachments(nil)...)
	}
}

// forwardTag marks an operand that holds the number of a value that is not defined yet.
// No local value is that large, as each takes more than a byte of the file.
const forwardTag = MaxFileSize + 1

// absolute returns the value with the given number. If that is not defined yet, its type is zero.
func (d *decoder) absolute(number uint64) value {
	if number < uint64(len(d.values)) {
		return d.values[number]
	}
	d.sawForward = true
	return value{Value: forwardTag | ir.Value(min(number, MaxFileSize))}
}

// relative returns the value whose number is that far before the next. Distances wrap at 32 bits.
func (d *decoder) relative(distance uint64) value {
	return d.absolute(uint64(uint32(len(d.values)) - uint32(distance)))
}

// complete replaces forward references by their values.
func (d *decoder) complete(args []ir.Value) {
	for i, arg := range args {
		if arg&^MaxFileSize != forwardTag {
			continue
		}
		number := int(arg & MaxFileSize)
		if number >= len(d.values) {
			panic(malformed("a value is not defined"))
		}
		args[i] = d.values[number].Value
	}
}

func (d *decoder) blockAt(index uint64) ir.Value {
	if index >= uint64(len(d.f.Blocks)) {
		panic(malformed("a block is not defined"))
	}
	return d.f.Blocks[index].Value()
}
