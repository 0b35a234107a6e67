package ir

import "slices"

// Replace makes every use of the local value old a use of replacement, from the next [Function.Resolve] on.
// It does not take old off its block.
func (f *Function) Replace(old, replacement Value) {
	if replacement = f.Resolved(replacement); replacement != old {
		*sideEntry(f, &f.aliases, old) = replacement
	}
}

// Resolved returns the value that stands for v after the replacements so far.
func (f *Function) Resolved(v Value) Value {
	end := v
	for int(end) < len(f.aliases) && f.aliases[end] != 0 {
		end = f.aliases[end]
	}
	for v != end { // shorten the chain
		v, f.aliases[v] = f.aliases[v], end
	}
	return end
}

// ResolveArgs brings the operands of v up to date and returns them.
func (f *Function) ResolveArgs(v Value) []Value {
	args := f.Args(v)
	for i, arg := range args {
		if int(arg) < len(f.aliases) && f.aliases[arg] != 0 {
			args[i] = f.Resolved(arg)
		}
	}
	return args
}

// Resolve brings all operands up to date, forgets the replacements, and
// deletes the debug records whose value has been deleted. A pass ends with it.
func (f *Function) Resolve() {
	if f.aliases != nil {
		for v := range f.All() {
			f.ResolveArgs(v)
		}
		f.aliases = nil
	}
	if f.MayHave(OpDbgDeclare, OpDbgValue) {
		present := make([]bool, f.NumValues())
		for v := range f.All() {
			present[v] = true
		}
		f.DeleteFunc(func(v Value) bool {
			if !f.Op(v).IsDebug() {
				return false
			}
			value := f.Arg(v, 0)
			return value.IsLocal() && !present[value] && f.Op(value) != OpParam
		})
	}
}

// DeleteFunc takes the instructions for which remove is true off their blocks.
func (f *Function) DeleteFunc(remove func(Value) bool) {
	for _, b := range f.Blocks {
		f.SetInsts(b, slices.DeleteFunc(f.Insts(b), remove))
	}
}

// UseCounts returns how many operands name each local value. Debug records do not count.
func (f *Function) UseCounts() []uint32 {
	uses := make([]uint32, f.NumValues())
	for v := range f.All() {
		if f.Op(v).IsDebug() {
			continue
		}
		for _, arg := range f.Args(v) {
			if arg.IsLocal() {
				uses[arg]++
			}
		}
	}
	return uses
}
