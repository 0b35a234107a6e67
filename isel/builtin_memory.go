package isel

import (
	"strings"

	"github.com/llc-spirv/llcspirv/internal/mangle"
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/spirv/opencl"
)

var memoryBuiltins = [...]builtin{
	{"async_work_group_copy", "EppzE", lowerAsyncCopy, 0, 0},
	{"async_work_group_strided_copy", "EppzzE", lowerAsyncCopy, 0, 0},
	{"wait_group_events", "vnp", lowerWaitEvents, 0, 0},
	{"__to_global", "pp", lowerCheckedCast, spirv.Word(target.Global), 0},
	{"__to_local", "pp", lowerCheckedCast, spirv.Word(target.Local), 0},
	{"__to_private", "pp", lowerCheckedCast, spirv.Word(target.Function), 0},
	{"get_fence", "np", lowerGetFence, 0, 0},
}

// stdPointerBuiltins are the instructions of OpenCL.std that take a pointer of any type.
var stdPointerBuiltins = [...]builtin{
	{"prefetch", "vpz", lowerPrefetch, spirv.Word(opencl.Prefetch), 0},
	{"printf", "np.", lowerPrintf, spirv.Word(opencl.Printf), 0},
}

// elementOf returns the scalar or vector that pointer parameter i points to, by the built-in's mangled name.
func (s *selector) elementOf(c builtinCall, i int) ir.Type {
	param := c.mangled.Param(i)
	if param.Pointers != 1 || param.Kind != mangle.Signed && param.Kind != mangle.Unsigned && param.Kind != mangle.Float {
		s.failCall(c, "its name must show a pointer to integers or floats")
	}
	return param.IRType(s.m)
}

func lowerAsyncCopy(s *selector, c builtinCall) spirv.ID {
	to, from := s.spaceOf(c.args[0]), s.spaceOf(c.args[1])
	if min(to, from) != target.Global || max(to, from) != target.Local {
		s.failCall(c, "it copies between global and local memory only")
	}
	elem, stride := s.elementOf(c, 0), s.number(s.sizeType(), 1)
	if len(c.args) == 5 {
		stride = s.size(c.args[3])
	}
	return s.op(spirv.OpGroupAsyncCopy, s.typ(c.result), s.scope(ir.ScopeWorkgroup),
		s.pointerTo(c.args[0], elem), s.pointerTo(c.args[1], elem), s.size(c.args[2]), stride, s.value(c.args[len(c.args)-1]))
}

func lowerWaitEvents(s *selector, c builtinCall) spirv.ID {
	events := s.pointerTo(c.args[1], s.m.TargetType("spirv.Event", nil, nil))
	s.do(spirv.OpGroupWaitEvents, s.scope(ir.ScopeWorkgroup), s.value(c.args[0]), events)
	return 0
}

func lowerPrefetch(s *selector, c builtinCall) spirv.ID {
	if s.spaceOf(c.args[0]) != target.Global {
		s.failCall(c, "it takes a pointer to global memory")
	}
	s.std(opencl.Prefetch, s.typ(ir.Void), s.pointerTo(c.args[0], s.elementOf(c, 0)), s.size(c.args[1]))
	return 0
}

func lowerPrintf(s *selector, c builtinCall) spirv.ID {
	if len(c.args) == 0 || s.pointee(c.args[0]) == 0 || c.result != ir.I32 {
		s.failCall(c, "it takes a format and returns an int")
	}
	if s.spaceOf(c.args[0]) != target.Constant {
		s.extension("a printf format outside the constant address space", spirv.SPV_EXT_relaxed_printf_string_address_space)
	}
	return s.std(opencl.Printf, s.typ(c.result), s.arguments(nil, c)...)
}

// lowerCheckedCast gives null if the pointer is in another space.
func lowerCheckedCast(s *selector, c builtinCall) spirv.ID {
	space, pointee := ir.AddrSpace(c.code), s.pointees[c.inst]
	if s.spaceOf(c.inst) != space {
		s.failCall(c, "its result must be in the address space that its name gives")
	}
	return s.op(spirv.OpGenericCastToPtrExplicit, s.typeOf(c.inst), s.genericPointerTo(c.args[0], pointee), enum(s, s.storageClass(space)))
}

func lowerGetFence(s *selector, c builtinCall) spirv.ID {
	typ := s.typ(ir.I32)
	semantics := s.op(spirv.OpGenericPtrMemSemantics, typ, s.genericPointerTo(c.args[0], s.pointee(c.args[0])))
	return s.op(spirv.OpShiftRightLogical, typ, semantics, s.uint(fenceShift))
}

// A vectorAccess is what a name such as vload4 or vstorea_half8_rtz asks for.
type vectorAccess struct {
	store, aligned, half bool
	lanes                int
	rounding             rounding
}

func vectorAccessBuiltins(name string) []builtin {
	var a vectorAccess
	rest, ok := strings.CutPrefix(name, "vload")
	if !ok {
		if rest, a.store = strings.CutPrefix(name, "vstore"); !a.store {
			return nil
		}
		rest, a.rounding = cutRounding(rest)
	}
	rest, a.lanes = cutLanes(rest)
	a.aligned = rest == "a_half"
	a.half = a.aligned || rest == "_half"
	if !a.half && (rest != "" || a.lanes == 0 || a.rounding.stated) {
		return nil
	}
	return []builtin{a.builtin()}
}

func (a vectorAccess) builtin() builtin {
	if a.store {
		return builtin{shape: "vTzp", lower: a.lowerStore}
	}
	return builtin{shape: "Tzp", lower: a.lowerLoad}
}

// stored checks the type of the data, and returns that of its elements in memory.
func (a vectorAccess) stored(s *selector, c builtinCall) ir.Type {
	scalar := s.m.Scalar(c.generic)
	if s.m.Lanes(c.generic) != a.lanes || a.half && scalar != ir.Float && (!a.store || scalar != ir.Double) {
		s.failCall(c, "the type of its data is not the one that its name gives")
	}
	if a.half {
		return ir.Half
	}
	return scalar
}

// pick chooses among the forms of an instruction. The aligned one steps over four halves for a vector of three.
func (a vectorAccess) pick(plain, scalarHalf, half, alignedHalf opencl.Inst) opencl.Inst {
	switch {
	case !a.half:
		return plain
	case a.lanes == 0:
		return scalarHalf
	case a.aligned:
		return alignedHalf
	}
	return half
}

func (a vectorAccess) lowerLoad(s *selector, c builtinCall) spirv.ID {
	operands := []spirv.Word{s.size(c.args[0]), s.pointerTo(c.args[1], a.stored(s, c))}
	if a.lanes > 0 {
		operands = append(operands, spirv.Word(a.lanes))
	}
	return s.std(a.pick(opencl.Vloadn, opencl.VloadHalf, opencl.VloadHalfn, opencl.VloadaHalfn), s.typ(c.result), operands...)
}

func (a vectorAccess) lowerStore(s *selector, c builtinCall) spirv.ID {
	inst := a.pick(opencl.Vstoren, opencl.VstoreHalf, opencl.VstoreHalfn, opencl.VstoreaHalfn)
	operands := []spirv.Word{s.value(c.args[0]), s.size(c.args[1]), s.writablePointerTo(c, c.args[2], a.stored(s, c))}
	if a.rounding.stated {
		inst = a.pick(0, opencl.VstoreHalfR, opencl.VstoreHalfnR, opencl.VstoreaHalfnR)
		operands = append(operands, enum(s, a.rounding.mode))
	}
	s.std(inst, s.typ(ir.Void), operands...)
	return 0
}
