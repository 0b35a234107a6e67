package bitcode

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// A moduleReader holds what is needed only while the module block is read.
type moduleReader struct {
	*decoder
	groups   []group
	params   []ir.AttrSet // a slab
	sections []string
	inits    []initializer
	bodies   int // how many have been found
}

// An initializer names a constant that comes later in the file than its global.
type initializer struct {
	global *ir.Global
	value  uint64
}

func (d *decoder) readModule(b block) {
	r := moduleReader{decoder: d}
	d.values = make([]value, 0, 256)
	for s := d.enter(b); s.next(&d.record); {
		if d.isBlock {
			r.readBlock(d.block)
		} else {
			r.readRecord()
		}
	}
	if r.bodies != len(d.definitions) {
		panic(malformed("a function's body is missing"))
	}
	for _, init := range r.inits {
		init.global.Init = d.constant(init.value, 0)
	}
	d.allocaType = d.m.PointerType(d.m.Layout().AllocaSpace)
}

func (r *moduleReader) readBlock(b block) {
	switch b.id {
	case blockInfoBlock:
		r.readBlockInfo(b)
	case typeBlock:
		r.readTypes(b)
	case attributeGroupBlock:
		r.readAttributeGroups(b)
	case attributeBlock:
		r.readAttributeLists(b)
	case constantsBlock:
		r.m.ReserveConsts(min(int(b.end-b.start)/bitsPerConst, maxConstsAhead))
		r.readConstants(b)
	case metadataKindBlock:
		r.readMetadataKinds(b)
	case metadataBlock:
		r.readModuleMetadata(b)
	case bundleTagsBlock:
		r.bundleTags = b
	case syncScopeBlock:
		for s := r.enter(b); s.nextRecord(&r.record); {
			r.scopes = append(r.scopes, ir.ScopeByName(r.text(r.ops)))
		}
	case functionBlock:
		if r.bodies == len(r.definitions) {
			panic(malformed("a body belongs to no function"))
		}
		r.definitions[r.bodies].body = b
		r.bodies++
	}
}

// readBlockInfo reads the abbreviations that all blocks of a kind start with.
func (r *moduleReader) readBlockInfo(b block) {
	s, id := r.enter(b), uint64(numBlockIDs)
	s.abbrevs = make([]abbrev, 0, 36)
	for more := true; more; s.abbrevs = s.abbrevs[len(s.abbrevs):] {
		if more = s.nextRecord(&r.record); id < numBlockIDs && len(s.abbrevs) > 0 {
			// Each block that defines more copies the list, so it must be short.
			if r.abbrevs[id] != nil || len(s.abbrevs) > 256 {
				panic(malformed("a block has too many abbreviations"))
			}
			r.abbrevs[id] = s.abbrevs
		}
		if more && r.code == blockInfoSetID {
			id = r.next()
		}
	}
}

func (r *moduleReader) readRecord() {
	switch r.code {
	case moduleVersion:
		if version := r.next(); version != 2 {
			panic(unknown{"module version", version})
		}
	case moduleTriple:
		r.m.Triple = r.text(r.ops)
	case moduleDataLayout:
		layout, err := ir.ParseDataLayout(r.text(r.ops))
		if err != nil {
			panic(refused(err.Error()))
		}
		r.spend(uint64(len(r.data))) // each layout measures all types again
		r.m.SetLayout(layout)
	case moduleSourceFile:
		r.m.SourceFile = r.text(r.ops)
	case moduleSection:
		r.sections = append(r.sections, r.text(r.ops))
	case moduleVariable:
		r.readVariable()
	case moduleFunction:
		r.readFunction()
	case moduleAlias:
		r.readAlias()
	case moduleAsm:
		if slices.ContainsFunc(r.ops, func(c uint64) bool { return c > ' ' }) {
			panic(noMeaning("module-level inline assembly", "asm"))
		}
	case moduleIFunc, moduleIFuncOld:
		panic(noMeaning("an ifunc", "ifunc"))
	case moduleGCName, moduleComdat, moduleNamesOffset, moduleHash, moduleAsmProperty, moduleGUIDs, moduleIntelGUIDs:
	default:
		panic(unknown{"module record", r.code})
	}
}

// newGlobal gives the next value number to the global whose record is being read. All such records start with a name.
func (r *moduleReader) newGlobal(space, linkage, visibility, unnamedAddr uint64) *ir.Global {
	offset, size := r.at(0), r.at(1)
	if offset > uint64(len(r.names)) || size > uint64(len(r.names))-offset {
		panic(malformed("a name is outside the string table"))
	}
	r.spend(size / 4) // names may overlap
	pointer := r.m.PointerType(addressSpace(space))
	g := r.m.NewGlobal(r.names[offset:offset+size], pointer)
	g.Linkage, g.Hidden, g.UnnamedAddr = linkageOf(linkage), visibility == 1, unnamedAddr == 1
	r.values = append(r.values, value{g.Value, pointer})
	return g
}

func (r *moduleReader) readVariable() {
	const content, flags, init, linkage, align, section, visibility, threadLocal, unnamedAddr, external, attrs = 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 14
	const isConstant, hasContentType = 1, 2
	if r.at(flags)&hasContentType == 0 {
		panic(malformed("a variable has no type"))
	}
	g := r.newGlobal(r.at(flags)>>2, r.at(linkage), r.at(visibility), r.at(unnamedAddr))
	r.m.AddVariable(g, r.typeAt(r.at(content)))
	g.Align, g.Section, g.Attrs = alignment(r.at(align)), r.section(r.at(section)), r.attrsAt(r.at(attrs))
	g.Constant, g.ThreadLocal, g.ExternallyInitialized = r.at(flags)&isConstant != 0, r.at(threadLocal) != 0, r.at(external) != 0
	if r.at(init) != 0 {
		r.inits = append(r.inits, initializer{g, r.at(init) - 1})
	}
}

func (r *moduleReader) readFunction() {
	const signature, convention, isDeclaration, linkage, attrs, align, section, visibility, unnamedAddr = 2, 3, 4, 5, 6, 7, 8, 9, 11
	const prologue, prefix, space = 12, 15, 18
	if r.at(prologue) != 0 || r.at(prefix) != 0 {
		panic(noMeaning("the prefix or prologue data of a function", "prefix"))
	}
	g := r.newGlobal(r.at(space), r.at(linkage), r.at(visibility), r.at(unnamedAddr))
	t := r.signatureAt(r.at(signature))
	r.spend(8 * uint64(len(r.m.Info(t).Fields)))
	f := r.m.AddFunction(g, t)
	f.CallConv = callConv(r.at(convention))
	g.Align, g.Section, g.Attrs = alignment(r.at(align)), r.section(r.at(section)), r.attrsAt(r.at(attrs))
	if r.at(isDeclaration) == 0 {
		r.definitions = append(r.definitions, definition{f: f})
	}
}

func (r *moduleReader) readAlias() {
	const content, space, aliasee, linkage, visibility, unnamedAddr = 2, 3, 4, 5, 6, 9
	g := r.newGlobal(r.at(space), r.at(linkage), r.at(visibility), r.at(unnamedAddr))
	r.m.AddAlias(g, r.typeAt(r.at(content)))
	r.inits = append(r.inits, initializer{g, r.at(aliasee)})
}

func (f *file) signatureAt(id uint64) ir.Type {
	t := f.typeAt(id)
	if f.m.Kind(t) != ir.FuncKind {
		panic(malformed("expected a function type"))
	}
	return t
}

func (r *moduleReader) section(number uint64) string {
	if number > uint64(len(r.sections)) {
		panic(malformed("a section is not defined"))
	}
	if number == 0 {
		return ""
	}
	return r.sections[number-1]
}

func linkageOf(code uint64) ir.Linkage {
	switch code {
	case 0:
		return ir.External
	case 2:
		return ir.Appending
	case 3:
		return ir.Internal
	case 7:
		return ir.ExternWeak
	case 8:
		return ir.Common
	case 9:
		return ir.Private
	case 12:
		return ir.AvailableExternally
	case 16:
		return ir.WeakAny
	case 17:
		return ir.WeakODR
	case 18:
		return ir.LinkOnce
	case 19:
		return ir.LinkOnceODR
	}
	panic(unknown{"linkage", code})
}
