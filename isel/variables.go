package isel

import (
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// variables declares the variables that the module defines, each after those whose addresses it holds.
// One that it only declares is imported on first use.
func (s *selector) variables() {
	const (
		unseen = iota
		open
		closed
	)
	type frame struct {
		constant ir.Value
		left     []ir.Value // its operands that are not walked yet
	}
	var stack []frame
	var state []uint8 // by constant
	push := func(v ir.Value) {
		operands := s.m.Operands(v)
		if g := s.m.Global(v); g != nil && g.Init != 0 {
			operands = []ir.Value{g.Init}
		}
		*entry(&state, v.Index()) = open
		stack = append(stack, frame{v, operands})
	}
	for _, root := range s.m.Variables {
		if root.Init == 0 || *entry(&state, root.Value.Index()) != unseen {
			continue
		}
		for push(root.Value); len(stack) > 0; {
			top := &stack[len(stack)-1]
			if len(top.left) == 0 {
				if g := s.m.Global(top.constant); g != nil && g.Init != 0 {
					s.attempt(g, func() { s.variable(g) })
				}
				state[top.constant.Index()], stack = closed, stack[:len(stack)-1]
				continue
			}
			next := top.left[0]
			top.left = top.left[1:]
			switch {
			case !s.m.Const(next).HoldsGlobal:
			case *entry(&state, next.Index()) == unseen:
				push(next)
			case state[next.Index()] == open:
				s.attempt(root, s.failCycle)
				return
			}
		}
	}
}

func (s *selector) failCycle() {
	s.fail("the initializer leads to a variable that holds its own address, directly or through others, " +
		"and a SPIR-V initializer can only name earlier variables; keep the variables in addrspace(1) with aligned pointers, or store that address from a kernel")
}

// address returns the id of a global that has none yet.
func (s *selector) address(g *ir.Global) spirv.ID {
	if g.Func != nil {
		return s.functionPointer(g.Func)
	}
	if g.Init != 0 { // its own error has been noted
		return s.out.NewID()
	}
	return s.variable(g)
}

func (s *selector) variable(g *ir.Global) spirv.ID {
	if s.target.Vulkan {
		return s.declareShaderVariable(g)
	}
	space := s.m.Space(g)
	if space == target.Function || space == target.Generic || space == target.Code {
		s.fail("the variable @%s cannot be in address space %d; put it in addrspace(1), or in addrspace(2) if it is constant", g.Name, space)
	}
	if space == target.Input && g.Init != 0 {
		s.fail("the variable @%s is an input, which takes no initializer; put it in addrspace(1), or in addrspace(2) if it is constant", g.Name)
	}
	if g.ThreadLocal {
		s.fail("the variable @%s is thread_local, which SPIR-V has no form for; pass it as an argument", g.Name)
	}
	user := s.user
	id := s.out.NewID()
	s.user, s.consts[g.Value.Index()] = id, id
	var initializer []spirv.ID
	switch {
	case g.Init == 0:
	case s.m.Kind(g.Content) == ir.TargetKind && !hasNull(s.m.Info(g.Content).Name): // no constant has its type
	case !s.m.IsUndefined(g.Init):
		initializer = append(initializer, s.member(g.Init))
	case space != target.Local: // without one, drivers take it for a declaration
		initializer = append(initializer, s.zero(g.Content))
	}
	s.user = user
	s.globalVariable(id, s.constantType(g.Value), s.storageClass(space), initializer...)
	s.name(id, g.Name)
	mark := len(s.out.Annotations)
	if g.Constant {
		s.decorate(id, spirv.DecorationConstant)
	}
	s.alignVariable(id, g.Align, g.Content)
	s.linkage(id, g, g.Init != 0)
	s.checkStatedLinkage(g, g.Init != 0)
	s.statedDecorations(id, s.carrierOf(s.storageClass(space)), g.Metadata.Find(decorationsKind), mark)
	return id
}

// globalVariable writes the OpVariable for id, and notes it for the interfaces of entry points.
func (s *selector) globalVariable(id, pointerType spirv.ID, class spirv.StorageClass, initializer ...spirv.ID) {
	s.out.Globals = append(s.out.Globals, spirv.Header(spirv.OpVariable, 4+len(initializer)), pointerType, id, enum(s, class))
	s.out.Globals = append(s.out.Globals, initializer...)
	s.uses.variables = append(s.uses.variables, globalVariable{id, class})
	if len(s.uses.variables) == spirv.MaxGlobalVariables+1 { // say it once
		s.fail("SPIR-V allows %d global variables; split the module, or join variables in an array", spirv.MaxGlobalVariables)
	}
}

// alignVariable states an alignment, unless the type's natural one is as good.
func (s *selector) alignVariable(id spirv.ID, align ir.Align, t ir.Type) {
	if align = s.m.AlignOr(align, t); align > s.naturalAlign(t) && !s.target.Vulkan {
		s.decorate(id, spirv.DecorationAlignment, alignment(align))
	}
}

// linkage exports a definition that other modules can see, and imports a declaration.
func (s *selector) linkage(id spirv.ID, g *ir.Global, defined bool) {
	kind := spirv.LinkageTypeExport
	switch {
	case !defined:
		kind = spirv.LinkageTypeImport
	case g.Linkage.IsLocal() || g.Linkage == ir.AvailableExternally || g.Name == "" || s.target.Vulkan:
		return
	case (g.Linkage == ir.LinkOnceODR || g.Linkage == ir.WeakODR) && s.target.Allows(spirv.SPV_KHR_linkonce_odr):
		kind = spirv.LinkageTypeLinkOnceODR
	}
	if s.target.Vulkan {
		s.fail("@%s is declared but not defined, and Vulkan cannot link; define it in this module", g.Name)
	}
	s.decorate(id, spirv.DecorationLinkageAttributes, append(s.appendText(nil, g.Name), enum(s, kind))...)
}

type builtInVariable struct {
	which spirv.BuiltIn
	id    spirv.ID
}

// readBuiltIn loads a built-in input of type t.
func (s *selector) readBuiltIn(which spirv.BuiltIn, t ir.Type) spirv.ID {
	return s.op(spirv.OpLoad, s.typ(t), s.builtInVariable(which, t))
}

func (s *selector) builtInVariable(which spirv.BuiltIn, t ir.Type) (id spirv.ID) {
	for _, known := range s.builtIns {
		if known.which == which {
			id = known.id
		}
	}
	if id == 0 {
		id = s.out.NewID()
		s.globalVariable(id, s.pointerToID(spirv.StorageClassInput, s.typ(t)), spirv.StorageClassInput)
		s.decorate(id, spirv.DecorationBuiltIn, enum(s, which))
		s.name(id, "__spirv_BuiltIn"+which.String())
		s.builtIns = append(s.builtIns, builtInVariable{which, id})
	}
	s.uses.add(s.user, id)
	return id
}
