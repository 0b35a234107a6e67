package ir

import "slices"

// An Arena lays the bodies of functions end to end, so that a reader which can
// only guess their sizes neither copies them nor leaves gaps. It serves one goroutine.
type Arena struct {
	insts []Inst
	args  []Value
}

// argsPerInst is more than the average number of operands of an instruction.
const argsPerInst = 3

// Start begins the body of f, with room for about insts instructions. If the arena
// must grow, it makes room for ahead more, for the functions that follow.
func (a *Arena) Start(f *Function, insts, ahead, blocks int) {
	insts += 1 + f.NumParams()
	if cap(a.insts) < insts {
		a.insts = make([]Inst, 0, insts+ahead)
	}
	if cap(a.args) < argsPerInst*insts {
		a.args = make([]Value, 0, argsPerInst*(insts+ahead))
	}
	f.start(a.insts, blocks)
	f.args, f.Blocks = a.args, make([]Block, 0, blocks)
}

// Finish takes back the room that f has not used. Call it before giving f names or locations.
func (a *Arena) Finish(f *Function) {
	a.insts, f.insts = f.insts[len(f.insts):], slices.Clip(f.insts)
	a.args, f.args = f.args[len(f.args):], slices.Clip(f.args)
}
