package isel

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// A body is the state of selecting one function. Its slices are reused for the next.
type body struct {
	code []spirv.Word // of all functions so far

	f        *ir.Function
	block    ir.Block
	inst     ir.Value
	pointees []ir.Type  // by value
	ids      []spirv.ID // by value
	blocks   []blockState
	phis     phiState
	casts    [32]pointerCast

	mustNotContract bool
	onlySampled     map[ir.Value]bool // see [selector.isMadeAtUses]; nil until that is asked
}

type blockState struct {
	label     spirv.ID
	firstCast uint32   // in phiState.casts, plus one
	lastPhi   ir.Value // the last phi that listed this block as a predecessor
}

// zeroed returns n zero elements, in the memory of old if that is large enough.
func zeroed[T any](old []T, n int) []T {
	fresh := slices.Grow(old[:0], n)[:n]
	clear(fresh)
	return fresh
}

func (s *selector) function(f *ir.Function) {
	id := s.functionID(f)
	s.user, s.f, s.pointees, s.mustNotContract = id, f, s.pointers.Locals(f), s.NoContraction
	s.ids, s.blocks = zeroed(s.ids, f.NumValues()), zeroed(s.blocks, f.NumBlocks())
	s.onlySampled = nil
	s.name(id, f.Name)
	mark := len(s.out.Annotations)
	if !s.isEntryPoint(f) {
		s.linkage(id, f.Global, true)
	}
	s.functionDecorations(id, f, mark)
	s.functionHeader(&s.code, id, f, s.ids[1:1])
	for _, b := range f.Blocks {
		s.blocks[b].label = s.out.NewID()
	}
	s.planPhiCasts()
	for _, b := range f.Blocks {
		s.selectBlock(b)
	}
	s.do(spirv.OpFunctionEnd)
	s.patchPhis()
	s.nameLocals()
	if s.mustNotContract {
		s.uses.uncontracted = append(s.uses.uncontracted, id)
	}
}

// functionHeader appends OpFunction and the parameters to section, and the ids of the parameters to params.
func (s *selector) functionHeader(section *[]spirv.Word, id spirv.ID, f *ir.Function, params []spirv.ID) []spirv.ID {
	signature, attrs, pointees := f.Signature(), f.Attributes(), s.pointers.Locals(f)
	result, typ := s.typeWith(signature.Elem, pointees[0]), s.functionType(f.Content, pointees)
	*section = spirv.AppendInst(*section, spirv.OpFunction, result, id, s.functionControl(&attrs.Func), typ)
	s.parameterAttributes(id, signature.Elem, attrs.Result.Flags&(ir.ZeroExt|ir.SignExt))
	stated := s.m.Node(f.Metadata.Find("spirv.ParameterDecorations")).Elems
	for i, t := range signature.Fields {
		param, a, mark := s.out.NewID(), attrs.Param(i), len(s.out.Annotations)
		*section = spirv.AppendInst(*section, spirv.OpFunctionParameter, s.typeWith(t, pointees[f.Param(i)]), param)
		s.parameterAttributes(param, t, a.Flags)
		if a.Has(ir.ByVal | ir.ByRef) {
			s.alignVariable(param, a.Align, a.Pointee)
		}
		if i < len(stated) {
			on := onValueParameter
			if s.m.Kind(t) == ir.PointerKind {
				on = onPointerParameter
			}
			s.statedDecorations(param, on, stated[i], mark)
		}
		params = append(params, param)
	}
	if s.isEntryPoint(f) {
		s.argumentInfo(f, params)
	}
	return params
}

func (s *selector) functionControl(attrs *ir.AttrSet) spirv.Word {
	var control spirv.FunctionControl
	switch {
	case attrs.Has(ir.NoInline):
		control = spirv.FunctionControlDontInline
	case attrs.Has(ir.AlwaysInline):
		control = spirv.FunctionControlInline
	}
	if attrs.Has(ir.OptNone) && s.out.AllowsEnum(control.Kind(), spirv.Word(spirv.FunctionControlOptNoneEXT)) {
		control |= spirv.FunctionControlOptNoneEXT
	}
	return enum(s, control)
}

var parameterAttributes = [...]struct {
	flag      ir.AttrFlags
	on        ir.TypeKind
	attribute spirv.FunctionParameterAttribute
}{
	{ir.ZeroExt, ir.IntKind, spirv.FunctionParameterAttributeZext},
	{ir.SignExt, ir.IntKind, spirv.FunctionParameterAttributeSext},
	{ir.ByVal, ir.PointerKind, spirv.FunctionParameterAttributeByVal}, // or the callee overwrites the caller's struct
	{ir.StructRet, ir.PointerKind, spirv.FunctionParameterAttributeSret},
	{ir.NoAlias, ir.PointerKind, spirv.FunctionParameterAttributeNoAlias},
	{ir.ReadOnly, ir.PointerKind, spirv.FunctionParameterAttributeNoWrite},
}

func (s *selector) parameterAttributes(id spirv.ID, t ir.Type, flags ir.AttrFlags) {
	if flags == 0 || s.target.Vulkan {
		return
	}
	for _, row := range parameterAttributes {
		if flags&row.flag != 0 && s.m.Kind(t) == row.on {
			s.decorate(id, spirv.DecorationFuncParamAttr, enum(s, row.attribute))
		}
	}
}

func (s *selector) selectBlock(b ir.Block) {
	f := s.f
	s.block = b
	s.do(spirv.OpLabel, s.label(b))
	s.name(s.label(b), f.BlockName(b))
	s.lines.startBlock()
	if b == f.Entry() {
		s.localVariables()
		if s.debug != nil {
			s.debug.startFunction()
		}
	}
	withLines := f.HasLocs() && !s.Strip
	for _, v := range f.Insts(b) {
		s.inst = v
		if s.debug != nil {
			s.debug.before(v)
		}
		if withLines {
			s.line(v)
		}
		if attached := f.Attachments(v); attached != nil {
			s.annotatedInstruction(v, attached)
		} else {
			s.ids[v] = s.instruction(v)
		}
	}
}

func (s *selector) label(b ir.Block) spirv.ID { return s.blocks[b].label }

// instruction selects v and returns the id of its result, or zero.
func (s *selector) instruction(v ir.Value) spirv.ID {
	inst, args := s.f.Inst(v), s.f.Args(v)
	if s.target.Vulkan {
		if id := s.shaderInstruction(v, inst, args); id != 0 {
			return id
		}
	}
	if s.hasBFloat {
		if id := s.bfloatOperation(inst, args); id != 0 {
			return id
		}
	}
	switch inst.Op {
	case ir.OpLoad:
		return s.load(v, inst, args[0])
	case ir.OpStore:
		s.store(inst, args[0], args[1])
	case ir.OpAlloca:
		return s.alloca(v)
	case ir.OpGetElementPtr:
		return s.getElementPtr(v, inst, args)
	case ir.OpCall:
		return s.call(v)
	case ir.OpPhi:
		return s.phi(v)
	case ir.OpICmp:
		return s.compareInts(inst, args[0], args[1])
	case ir.OpFCmp:
		return s.compareFloats(inst, s.value(args[0]), s.value(args[1]))
	case ir.OpSelect:
		return s.choose(v, args)
	case ir.OpFNeg:
		return s.op(spirv.OpFNegate, s.typ(inst.Type), s.value(args[0]))
	case ir.OpFreeze:
		return s.freeze(v, args[0])
	case ir.OpExtractElement, ir.OpInsertElement:
		return s.element(inst, args)
	case ir.OpShuffleVector:
		return s.shuffle(inst, args)
	case ir.OpExtractValue, ir.OpInsertValue:
		return s.aggregateMember(v, inst, args)
	case ir.OpCmpXchg:
		return s.compareExchange(inst, args)
	case ir.OpAtomicRMW:
		return s.readModifyWrite(inst, args)
	case ir.OpFence:
		s.do(spirv.OpMemoryBarrier, s.scope(inst.Access.Scope), s.semantics(inst.Access.Order))
	case ir.OpDbgDeclare, ir.OpDbgValue:
	default:
		switch {
		case inst.Op.IsBinary():
			return s.binary(inst, s.value(args[0]), s.value(args[1]))
		case inst.Op.IsCast():
			return s.cast(v, inst, args[0])
		}
		s.terminator(inst.Op, args)
	}
	return 0
}

// value returns the id of an operand.
func (s *selector) value(v ir.Value) spirv.ID {
	if v.IsLocal() {
		return s.ids[v]
	}
	if !v.IsConst() {
		s.fail("a label or metadata cannot be an operand here")
	}
	return s.constant(v)
}

func (s *selector) nameLocals() {
	if !s.f.HasNames() || s.Strip {
		return
	}
	// An instruction that selects to nothing shares the id of an earlier value or of a constant.
	last := s.user
	name := func(v ir.Value) {
		if id := s.ids[v]; id > last && s.isLocalResult(v) {
			s.name(id, s.f.NameOf(v))
			last = id
		}
	}
	if !s.isEntryPoint(s.f) || s.f.Metadata.Find("kernel_arg_name") == 0 {
		for i := range s.f.NumParams() {
			name(s.f.Param(i))
		}
	}
	for v := range s.f.All() {
		if s.f.Op(v) == ir.OpAlloca {
			s.name(s.ids[v], s.f.NameOf(v))
		} else {
			name(v)
		}
	}
}

func (s *selector) isLocalResult(v ir.Value) bool {
	op := s.f.Op(v)
	return op != ir.OpFreeze && op != ir.OpBitCast || s.f.Arg(v, 0).IsLocal()
}
