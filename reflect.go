package llcspirv

import (
	"math/bits"
	"slices"

	"github.com/llc-spirv/llcspirv/spirv"
)

// Reflect describes the module. It reads the words anew on each call, so a compile that needs no reflection pays for none.
func (r *Result) Reflect() *Reflection {
	x := reflector{ids: make([]idFacts, r.Words[3])}
	x.Version = spirv.Version(r.Words[1]).String()
	var entries, globals []spirv.Instruction
	var function spirv.ID
	for _, inst := range spirv.Instructions(r.Words) {
		switch inst.Op() {
		case spirv.OpEntryPoint:
			entries = append(entries, inst)
		case spirv.OpFunction:
			function = inst.Result()
		case spirv.OpFunctionParameter:
			x.ids[function].params = append(x.ids[function].params, inst)
		default:
			if function == 0 {
				x.note(inst)
				globals = append(globals, inst)
			} else if x.isShader {
				x.noteUses(function, inst)
			}
		}
	}
	for _, inst := range entries {
		x.entryPoint(inst.Arguments())
	}
	for i, e := range x.EntryPoints {
		x.EntryPoints[i].SubgroupSizes = r.subgroupSizes[e.Name]
	}
	for _, inst := range globals {
		x.global(inst)
	}
	x.sort()
	return &x.Reflection
}

type reflector struct {
	Reflection
	ids         []idFacts
	pointerSize uint64
	isShader    bool
}

type idFacts struct {
	definition  spirv.Instruction
	name        string
	annotations []spirv.Instruction // decorations and execution modes
	params      []spirv.Instruction
	size, align uint64     // of a type
	uses        []spirv.ID // of a shader's function: the variables that it names and the functions that it calls
	users       []int      // of a shader's variable or function: the entry points that reach it
}

// note records an instruction that comes before the functions.
func (x *reflector) note(inst spirv.Instruction) {
	switch args := inst.Arguments(); inst.Op() {
	case spirv.OpCapability:
		x.Capabilities = append(x.Capabilities, spirv.Capability(args[0]).String())
	case spirv.OpExtension:
		name, _ := spirv.DecodeString(args)
		x.Extensions = append(x.Extensions, name)
	case spirv.OpMemoryModel:
		x.pointerSize, x.isShader = 8, spirv.MemoryModel(args[1]) != spirv.MemoryModelOpenCL
		if spirv.AddressingModel(args[0]) == spirv.AddressingModelPhysical32 {
			x.pointerSize = 4
		}
	case spirv.OpName:
		x.ids[args[0]].name, _ = spirv.DecodeString(args[1:])
	case spirv.OpDecorate, spirv.OpMemberDecorate, spirv.OpExecutionMode, spirv.OpExecutionModeId:
		x.ids[args[0]].annotations = append(x.ids[args[0]].annotations, inst)
	default:
		if id := inst.Result(); id != 0 {
			x.ids[id].definition = inst
			x.ids[id].size, x.ids[id].align = x.measure(inst)
		}
	}
}

// annotation returns the operands that follow the given ones in an annotation of id.
func (x *reflector) annotation(id spirv.ID, op spirv.Op, start ...spirv.Word) (rest []spirv.Word, ok bool) {
	for _, inst := range x.ids[id].annotations {
		if args := inst.Arguments()[1:]; inst.Op() == op && len(args) >= len(start) && slices.Equal(args[:len(start)], start) {
			return args[len(start):], true
		}
	}
	return nil, false
}

func (x *reflector) decoration(id spirv.ID, d spirv.Decoration, start ...spirv.Word) ([]spirv.Word, bool) {
	return x.annotation(id, spirv.OpDecorate, append([]spirv.Word{spirv.Word(d)}, start...)...)
}

// constant returns the bits of a scalar constant, or the default of a specialization constant.
func (x *reflector) constant(id spirv.ID) (value uint64) {
	inst := x.ids[id].definition
	for i, word := range inst.Arguments() {
		value |= uint64(word) << (32 * i)
	}
	if inst.Op() == spirv.OpSpecConstantTrue {
		return 1
	}
	return value
}

// measure follows explicit offsets and strides where a type has them, and else OpenCL C's layout.
func (x *reflector) measure(inst spirv.Instruction) (size, align uint64) {
	switch args := inst.Arguments(); inst.Op() {
	case spirv.OpTypeBool:
		size = 1
		if x.isShader {
			size = 4
		}
	case spirv.OpTypeInt, spirv.OpTypeFloat:
		size = uint64(args[0]+7) / 8
	case spirv.OpTypePointer, spirv.OpTypeUntypedPointerKHR:
		size = x.pointerSize
	case spirv.OpTypeVector:
		if size = x.ids[args[0]].size * uint64(args[1]); !x.isShader {
			size = 1 << bits.Len64(size-1)
		}
	case spirv.OpTypeArray:
		elem := x.ids[args[0]]
		if stride, ok := x.decoration(inst.Result(), spirv.DecorationArrayStride); ok {
			return uint64(stride[0])*(x.constant(args[1])-1) + elem.size, elem.align
		}
		return elem.size * x.constant(args[1]), elem.align
	case spirv.OpTypeStruct:
		return x.measureStruct(inst.Result(), args)
	}
	return size, max(size, 1)
}

func (x *reflector) measureStruct(id spirv.ID, members []spirv.ID) (size, align uint64) {
	for _, inst := range x.ids[id].annotations {
		if args := inst.Arguments(); inst.Op() == spirv.OpMemberDecorate && spirv.Decoration(args[2]) == spirv.DecorationOffset {
			size = max(size, uint64(args[3])+x.ids[members[args[1]]].size)
		}
	}
	if size > 0 {
		return size, 1
	}
	_, packed := x.decoration(id, spirv.DecorationCPacked)
	roundUp := func(n, unit uint64) uint64 { return (n + unit - 1) / unit * unit }
	align = 1
	for _, member := range members {
		if !packed {
			size, align = roundUp(size, x.ids[member].align), max(align, x.ids[member].align)
		}
		size += x.ids[member].size
	}
	return roundUp(size, align), align
}

func (x *reflector) entryPoint(args []spirv.Word) {
	e, function := EntryPoint{Stage: Stage(spirv.ExecutionModel(args[0]).String())}, args[1]
	e.Name, _ = spirv.DecodeString(args[2:])
	size, _ := x.annotation(function, spirv.OpExecutionMode, spirv.Word(spirv.ExecutionModeLocalSize))
	copy(e.WorkgroupSize[:], size)
	constants, _ := x.annotation(function, spirv.OpExecutionModeId, spirv.Word(spirv.ExecutionModeLocalSizeId))
	for i, id := range constants {
		e.WorkgroupSize[i] = uint32(x.constant(id))
	}
	for _, param := range x.ids[function].params {
		e.Arguments = append(e.Arguments, x.argument(param.Result(), x.ids[param.Type()]))
	}
	x.markUses(function, len(x.EntryPoints))
	x.EntryPoints = append(x.EntryPoints, e)
}

func (x *reflector) argument(id spirv.ID, t idFacts) Argument {
	a := Argument{Name: x.ids[id].name, Kind: ValueArgument, Size: t.size}
	_, byValue := x.decoration(id, spirv.DecorationFuncParamAttr, spirv.Word(spirv.FunctionParameterAttributeByVal))
	switch op, args := t.definition.Op(), t.definition.Arguments(); {
	case op == spirv.OpTypePointer && byValue:
		a.Size = x.ids[args[1]].size
	case op == spirv.OpTypePointer || op == spirv.OpTypeUntypedPointerKHR:
		a.Kind, a.AddressSpace = PointerArgument, addressSpaceName(spirv.StorageClass(args[0]))
	case op == spirv.OpTypeImage:
		if a.Kind = ImageArgument; len(args) > 7 {
			a.Access = spirv.AccessQualifier(args[7]).String()
		}
	case op == spirv.OpTypePipe:
		a.Kind, a.Access = PipeArgument, spirv.AccessQualifier(args[0]).String()
	case op == spirv.OpTypeSampler:
		a.Kind = SamplerArgument
	case op == spirv.OpTypeQueue:
		a.Kind = QueueArgument
	case t.size == 0 && op != spirv.OpTypeStruct:
		a.Kind = OpaqueArgument
	}
	return a
}

func addressSpaceName(class spirv.StorageClass) string {
	switch class {
	case spirv.StorageClassFunction:
		return "private"
	case spirv.StorageClassUniformConstant:
		return "constant"
	case spirv.StorageClassWorkgroup:
		return "local"
	case spirv.StorageClassGeneric:
		return "generic"
	}
	return "global"
}
