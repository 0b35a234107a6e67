package spirv

import (
	"strconv"
	"strings"
)

// idInfo is what the disassembler knows of an id.
type idInfo struct {
	name   string       // empty if it goes by its number
	format numberFormat // of a scalar type, or of a value's type
	set    ExtInstSet   // of an OpExtInstImport
}

// An idTable describes the ids of a module and gives them friendly names.
type idTable struct {
	dense  []idInfo
	sparse map[ID]*idInfo // ids beyond what the module's size accounts for
	taken  map[string]int // each name that was suggested, with the number of suffixes tried for it
}

// maxNameLength keeps the text linear in the module's size, as type names nest.
const maxNameLength = 200

func newIDTable(module []Word) *idTable {
	t := &idTable{
		dense:  make([]idInfo, min(uint64(module[boundWord]), uint64(len(module)))),
		sparse: map[ID]*idInfo{},
		taken:  map[string]int{},
	}
	for _, inst := range Instructions(module) {
		t.learn(inst)
	}
	return t
}

func (t *idTable) info(id ID) *idInfo {
	if id < ID(len(t.dense)) {
		return &t.dense[id]
	}
	if t.sparse[id] == nil {
		t.sparse[id] = new(idInfo)
	}
	return t.sparse[id]
}

func (t *idTable) learn(inst Instruction) {
	switch op := inst.Op(); op {
	case OpName:
		name, _ := DecodeString(inst[min(2, len(inst)):])
		t.suggest(inst.word(1), name)
	case OpDecorate:
		if Decoration(inst.word(2)) == DecorationBuiltIn {
			t.suggest(inst.word(1), BuiltIn(inst.word(3)).String())
		}
	case OpExtInstImport:
		name, _ := DecodeString(inst.Arguments())
		t.info(inst.Result()).set, _ = ExtInstSetByName(name)
		t.suggest(inst.Result(), name)
	case OpTypeInt, OpTypeFloat:
		t.info(inst.Result()).format = formatOf(inst)
		t.suggest(inst.Result(), scalarName(inst))
	default:
		if op.HasType() {
			t.info(inst.Result()).format = t.info(inst.Type()).format
		}
		if class := op.Class(); op.HasResult() && (class == ClassTypeDeclaration || class == ClassConstantCreation) {
			t.suggest(inst.Result(), t.describe(inst))
		}
	}
}

// describe names a type or a constant after its parts, much as spirv-dis does.
func (t *idTable) describe(inst Instruction) string {
	switch op := inst.Op(); op {
	case OpTypeVoid:
		return "void"
	case OpTypeBool:
		return "bool"
	case OpTypeVector:
		return "v" + decimal(inst.word(3)) + t.name(inst.word(2))
	case OpTypeMatrix:
		return "mat" + decimal(inst.word(3)) + t.name(inst.word(2))
	case OpTypeArray:
		return "_arr_" + t.name(inst.word(2)) + "_" + t.name(inst.word(3))
	case OpTypeRuntimeArray:
		return "_runtimearr_" + t.name(inst.word(2))
	case OpTypePointer:
		return "_ptr_" + StorageClass(inst.word(2)).String() + "_" + t.name(inst.word(3))
	case OpTypeUntypedPointerKHR:
		return "_ptr_" + StorageClass(inst.word(2)).String()
	case OpTypeStruct:
		return "_struct_" + decimal(inst.Result())
	case OpTypeOpaque:
		name, _ := DecodeString(inst.Arguments())
		return "Opaque_" + name
	case OpTypeEvent, OpTypeDeviceEvent, OpTypeReserveId, OpTypeQueue, OpTypeSampler, OpTypePipe, OpTypeImage, OpTypeSampledImage:
		return strings.TrimPrefix(op.String(), "OpType")
	case OpConstantTrue:
		return "true"
	case OpConstantFalse:
		return "false"
	case OpConstantNull:
		return t.name(inst.Type()) + "_null"
	case OpConstant:
		if value, ok := t.info(inst.Type()).format.append(nil, inst.Arguments()); ok {
			return t.name(inst.Type()) + "_" + strings.ReplaceAll(string(value), "-", "n")
		}
	}
	return ""
}

func scalarName(inst Instruction) string {
	width := inst.word(2)
	if inst.Op() == OpTypeFloat {
		switch {
		case len(inst) > 3:
			return FPEncoding(inst[3]).String()
		case width == 16:
			return "half"
		case width == 32:
			return "float"
		case width == 64:
			return "double"
		}
		return "fp" + decimal(width)
	}
	prefix := "u"
	if inst.word(3) != 0 {
		prefix = ""
	}
	switch width {
	case 8:
		return prefix + "char"
	case 16:
		return prefix + "short"
	case 32:
		return prefix + "int"
	case 64:
		return prefix + "long"
	}
	return prefix + "int" + decimal(width)
}

func decimal(n Word) string { return strconv.FormatUint(uint64(n), 10) }

func (t *idTable) name(id ID) string {
	if name := t.info(id).name; name != "" {
		return name
	}
	return decimal(id)
}

// suggest names an id that has no name yet, with a unique identifier made from name.
func (t *idTable) suggest(id ID, name string) {
	info := t.info(id)
	if name == "" || info.name != "" {
		return
	}
	base := strings.Map(identifierRune, name[:min(len(name), maxNameLength)])
	if base[0] <= '9' { // it could be mistaken for the number of another id
		base = "_" + base
	}
	name = base
	suffix, taken := t.taken[base]
	for taken = taken || t.wasMadeUp(base); taken; suffix++ {
		name = base + "_" + strconv.Itoa(suffix)
		_, taken = t.taken[name]
	}
	t.taken[base] = suffix
	info.name = name
}

// wasMadeUp reports whether a name is another one with a suffix that has been tried.
func (t *idTable) wasMadeUp(name string) bool {
	end := strings.LastIndexByte(name, '_')
	if end < 0 {
		return false
	}
	suffix, err := strconv.Atoi(name[end+1:])
	return err == nil && suffix < t.taken[name[:end]]
}

func identifierRune(r rune) rune {
	if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
		return r
	}
	return '_'
}
