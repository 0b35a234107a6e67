package isel

import (
	"math/bits"

	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/typedptr"
)

// localVariables writes the function's variables, which must open its first block.
func (s *selector) localVariables() {
	if !s.f.MayHave(ir.OpAlloca) {
		return
	}
	var indirect []ir.Value // whose value is not the variable itself
	count := 0
	for _, v := range s.f.Insts(s.f.Entry()) {
		inst := s.f.Inst(v)
		if inst.Op != ir.OpAlloca {
			continue
		}
		s.inst = v
		n, fixed := s.m.Uint(s.f.Arg(v, 0))
		length := s.specializedLength(s.f.Arg(v, 0))
		if !fixed && length == 0 {
			continue
		}
		if s.spaceOf(v) != target.Function && s.spaceOf(v) != target.Generic {
			s.fail("an alloca must be in address space 0; for memory that a work-group shares, use a variable in addrspace(3)")
		}
		typ := s.pointerType(target.Function, s.pointees[v])
		if n > 1 {
			length = s.arrayLength(n)
		}
		if length != 0 {
			typ = s.pointerToID(spirv.StorageClassFunction, s.dedup.Type(spirv.OpTypeArray, s.typ(s.pointees[v]), length))
		}
		s.ids[v] = s.op(spirv.OpVariable, typ, spirv.Word(spirv.StorageClassFunction))
		mark := len(s.out.Annotations)
		s.alignVariable(s.ids[v], inst.Access.Align, inst.Elem)
		for _, attached := range s.f.Attachments(v) {
			if attached.Kind == decorationsKind {
				s.statedDecorations(s.ids[v], onLocal, attached.Node, mark)
			}
		}
		if length != 0 || s.spaceOf(v) != target.Function {
			indirect = append(indirect, v)
		}
		count++
	}
	s.limit(count, spirv.MaxLocalVariables, "local variables")
	for _, v := range indirect {
		if n, fixed := s.m.Uint(s.f.Arg(v, 0)); n > 1 || !fixed {
			s.ids[v] = s.op(spirv.OpInBoundsAccessChain, s.pointerType(target.Function, s.pointees[v]), s.ids[v], s.uint(0))
		}
		s.ids[v] = s.castSpace(s.op, s.ids[v], s.pointees[v], target.Function, s.spaceOf(v))
	}
}

// alloca selects what [selector.localVariables] has left: an array whose length is known only at run time.
func (s *selector) alloca(v ir.Value) spirv.ID {
	if s.ids[v] != 0 {
		return s.ids[v]
	}
	id := s.op(spirv.OpVariableLengthArrayINTEL, s.typeOf(v), s.value(s.f.Arg(v, 0)))
	s.alignVariable(id, s.f.Inst(v).Access.Align, s.f.Inst(v).Elem)
	return id
}

// holds reports whether pointee is t, or is a pointer to anything where t is an opaque pointer.
func (s *selector) holds(pointee, t ir.Type) bool {
	if pointee == t {
		return true
	}
	space, held := typedptr.Split(s.m.Info(pointee))
	info := s.m.Info(t)
	return held != 0 && info.Kind == ir.PointerKind && info.Space == space
}

func (s *selector) load(v ir.Value, inst *ir.Inst, address ir.Value) spirv.ID {
	if inst.Access.Order != ir.NotAtomic {
		return s.atomic(spirv.OpAtomicLoad, inst.Access, inst.Type, address)
	}
	var operands [4]spirv.Word
	if s.pointees[v] == 0 {
		operands[0] = s.addressOf(address, inst.Type)
		return s.op(spirv.OpLoad, s.typ(inst.Type), s.appendAccess(operands[:1], inst, inst.Type)...)
	}
	slot := s.slotFor(address, v)
	operands[0] = s.addressOf(address, slot)
	return s.result(v, s.op(spirv.OpLoad, s.typ(slot), s.appendAccess(operands[:1], inst, inst.Type)...), s.typ(slot))
}

func (s *selector) store(inst *ir.Inst, value, address ir.Value) {
	t := s.f.TypeOf(value)
	if inst.Access.Order != ir.NotAtomic {
		s.atomic(spirv.OpAtomicStore, inst.Access, t, address, s.value(value))
		return
	}
	if space := s.spaceOf(address); target.IsReadOnly(space) {
		s.fail("this writes to address space %d, which is read-only; use private, local or global memory", space)
	}
	var operands [5]spirv.Word
	if s.pointee(value) == 0 {
		operands[0], operands[1] = s.addressOf(address, t), s.value(value)
	} else {
		slot := s.slotFor(address, value)
		operands[0], operands[1] = s.addressOf(address, slot), s.pointerAs(value, s.typ(slot))
	}
	s.do(spirv.OpStore, s.appendAccess(operands[:2], inst, t)...)
}

// slotFor returns the type through which the pointer v is loaded or stored at address.
// Where the address holds another pointer already, it is the value that gets the cast.
func (s *selector) slotFor(address, v ir.Value) ir.Type {
	if slot := s.pointee(address); s.holds(slot, s.f.TypeOf(v)) {
		return slot
	}
	return s.pointers.Pointer(s.spaceOf(v), s.pointee(v))
}

// appendAccess appends the memory operands of the load or store being selected, where they say anything.
func (s *selector) appendAccess(operands []spirv.Word, inst *ir.Inst, t ir.Type) []spirv.Word {
	var access spirv.MemoryAccess
	if inst.Flags&ir.Volatile != 0 {
		access |= spirv.MemoryAccessVolatile
	}
	var scopes []spirv.ID
	if attached := s.f.Attachments(s.inst); attached != nil {
		var aliasing spirv.MemoryAccess
		aliasing, scopes = s.aliasOperands(attached)
		if access |= aliasing; attached.Find("nontemporal") != 0 {
			access |= spirv.MemoryAccessNontemporal
		}
	}
	align := s.m.AlignOr(inst.Access.Align, t)
	switch {
	case !s.target.Vulkan && align != s.naturalAlign(t):
		return append(append(operands, spirv.Word(access|spirv.MemoryAccessAligned), alignment(align)), scopes...)
	case access != 0:
		return append(append(operands, spirv.Word(access)), scopes...)
	}
	return operands
}

// naturalAlign returns the alignment that OpenCL assumes for a scalar or a vector. For any other
// type it returns zero, so that the alignment is always stated.
func (s *selector) naturalAlign(t ir.Type) ir.Align {
	info := s.m.Info(t)
	if info.Kind < ir.FloatKind || info.Kind > ir.VectorKind {
		return 0
	}
	return ir.Align(bits.Len64(info.StoreSize-1) + 1)
}

func alignment(align ir.Align) spirv.Word { return spirv.Word(min(align.Bytes(), 1<<31)) }

func accessChainOp(flags ir.Flags) spirv.Op {
	if flags&ir.InBounds != 0 {
		return spirv.OpInBoundsPtrAccessChain
	}
	return spirv.OpPtrAccessChain
}

func (s *selector) getElementPtr(v ir.Value, inst *ir.Inst, args []ir.Value) spirv.ID {
	if len(args) == 1 {
		return s.pointerTo(args[0], s.pointees[v])
	}
	s.limit(len(args)-2, spirv.MaxIndexes, "indices")
	if s.pointees[v] == untyped {
		return s.untypedChain(v, inst, args)
	}
	elem := inst.Elem
	if len(args) == 2 { // a step over whole elements keeps the pointee, a typed pointer too
		elem = s.pointees[v]
	}
	operands := append(make([]spirv.ID, 0, 8), s.pointerTo(args[0], elem))
	for _, index := range args[1:] {
		operands = append(operands, s.value(index))
	}
	return s.op(accessChainOp(inst.Flags), s.typeOf(v), operands...)
}

func (s *selector) untypedChain(v ir.Value, inst *ir.Inst, args []ir.Value) spirv.ID {
	op := spirv.OpUntypedPtrAccessChainKHR
	if inst.Flags&ir.InBounds != 0 {
		op = spirv.OpUntypedInBoundsPtrAccessChainKHR
	}
	elem := inst.Elem
	if s.m.Kind(elem) == ir.PointerKind { // which the instruction does not step over
		elem = s.sizeType()
	}
	operands := []spirv.ID{s.typ(elem)}
	for _, arg := range args {
		operands = append(operands, s.value(arg))
	}
	return s.op(op, s.typeOf(v), operands...)
}
