package ir

import "slices"

// sideEntry returns the entry for v of a table that is made on first use.
func sideEntry[T any](f *Function, table *[]T, v Value) *T {
	if int(v) >= len(*table) {
		*table = append(*table, make([]T, max(cap(f.insts), int(v)+1)-len(*table))...)
	}
	return &(*table)[v]
}

func sideValue[T any](table []T, v Value) (entry T) {
	if int(v) < len(table) {
		entry = table[v]
	}
	return entry
}

// HasNames reports whether any local value has been given a name.
func (f *Function) HasNames() bool { return f.names != nil }

// NameOf returns the name of a local value without its "%", or "" for a numbered one. Names need not be unique.
func (f *Function) NameOf(v Value) string { return sideValue(f.names, v) }

// SetName names a local value.
func (f *Function) SetName(v Value, name string) {
	if v.IsLocal() && (name != "" || f.names != nil) {
		*sideEntry(f, &f.names, v) = name
	}
}

// BlockName returns the label of b, or "" for a numbered one.
func (f *Function) BlockName(b Block) string { return f.blocks[b].name }

// SetBlockName labels b.
func (f *Function) SetBlockName(b Block, name string) { f.blocks[b].name = name }

// HasLocs reports whether any instruction has been given a source location.
func (f *Function) HasLocs() bool { return f.locs != nil }

// Loc returns the source location of v.
func (f *Function) Loc(v Value) Loc { return sideValue(f.locs, v) }

// SetLoc gives v a source location.
func (f *Function) SetLoc(v Value, loc Loc) {
	if loc.Scope != 0 || f.locs != nil {
		*sideEntry(f, &f.locs, v) = loc
	}
}

// HasAttachments reports whether any instruction has been given metadata.
func (f *Function) HasAttachments() bool { return f.attachments != nil }

// Attachments returns the metadata of the instruction v, other than its [Function.Loc].
func (f *Function) Attachments(v Value) Attachments {
	if f.insts[v].Flags&annotated == 0 {
		return nil
	}
	return f.attachments[v]
}

// Attach adds metadata to the instruction v.
func (f *Function) Attach(v Value, more ...Attachment) {
	if len(more) == 0 {
		return
	}
	if f.attachments == nil {
		f.attachments = make(map[Value]Attachments)
	}
	f.attachments[v] = append(slices.Clip(f.Attachments(v)), more...)
	f.insts[v].Flags |= annotated
}
