package spirv

import (
	"fmt"
	"strconv"
	"strings"
)

// Disassemble returns a module as text that spirv-as assembles back into the same
// module, but for the numbering of its ids.
//
// Ids are named after their OpName, and types and constants after what they are,
// as in %_ptr_Function_uint and %float_0_5. The module need not be valid, but each
// instruction must follow the grammar.
func Disassemble(module []Word) ([]byte, error) {
	if err := checkFraming(module); err != nil {
		return nil, err
	}
	const bytesPerWord = 12 // a little over what compiled code takes
	d := disassembler{ids: newIDTable(module), text: make([]byte, 0, bytesPerWord*len(module))}
	generator := module[generatorWord]
	d.text = fmt.Appendf(d.text, "; SPIR-V\n; Version: %v\n; Generator: %d; %d\n; Bound: %d\n; Schema: %d\n",
		Version(module[versionWord]), generator>>16, generator&0xffff, module[boundWord], module[schemaWord])
	for offset, inst := range Instructions(module) {
		if err := d.instruction(inst); err != nil {
			return nil, fmt.Errorf("word %d: %w", offset, err)
		}
	}
	return d.text, nil
}

type disassembler struct {
	ids    *idTable
	text   []byte
	format numberFormat // of the current instruction's context-dependent literals
	raw    bool         // the instruction has a raw word, after which spirv-as forgets operand types
}

// indent reaches the column where opcodes begin.
const indent = "               "

func (d *disassembler) instruction(inst Instruction) error {
	op := inst.Op()
	w := walker{words: inst[1:]}
	d.raw = false
	switch op {
	case OpFunction:
		d.text = append(d.text, '\n')
	case OpConstant, OpSpecConstant, OpSwitch:
		d.format = d.ids.info(inst.word(1)).format
		w.literalWords = d.format.words()
	case OpExtInst, OpExtInstWithForwardRefsKHR:
		w.set = d.ids.info(inst.word(3)).set
	}

	if op.HasResult() {
		var scratch [64]byte
		result := append(d.appendID(scratch[:0], inst.Result()), " = "...)
		d.text = append(append(d.text, indent[min(len(result), len(indent)):]...), result...)
	} else {
		d.text = append(d.text, indent...)
	}
	d.text = append(d.text, op.String()...)
	err := w.instruction(op, func(kind OperandKind, operand []Word) {
		if kind != KindIdResult {
			d.text = append(d.text, ' ')
			d.operand(kind, operand, w.set)
		}
	})
	d.text = append(d.text, '\n')
	return err
}

func (d *disassembler) operand(kind OperandKind, operand []Word, set ExtInstSet) {
	value := operand[0]
	switch {
	case kind.Category() == CategoryID:
		d.text = d.appendID(d.text, value)
	case kind == KindLiteralString:
		d.quoted(operand)
	case d.raw:
		d.rawWords(operand)
	case kind == KindLiteralInteger:
		d.text = strconv.AppendUint(d.text, uint64(value), 10)
	case kind == KindLiteralContextDependentNumber:
		d.number(d.format, operand)
	case kind == KindLiteralFloat:
		d.number(numberFormat{width: 32, exponentBits: 8}, operand)
	case kind == KindLiteralSpecConstantOpInteger:
		d.text = append(d.text, strings.TrimPrefix(Op(value).String(), "Op")...)
	case kind == KindLiteralExtInstInteger && setTable[set].entry(value) != nil:
		d.text = append(d.text, set.InstName(value)...)
	case kind.IsEnum() && (value != 0 || kindTable[kind].entry(0) != nil):
		d.text = append(d.text, kind.Format(value)...)
	default:
		d.rawWords(operand)
	}
}

func (d *disassembler) appendID(dst []byte, id ID) []byte {
	dst = append(dst, '%')
	if name := d.ids.info(id).name; name != "" {
		return append(dst, name...)
	}
	return strconv.AppendUint(dst, uint64(id), 10)
}

// quoted writes a string. Assembly has no escape for a byte, so all others stand for themselves.
func (d *disassembler) quoted(operand []Word) {
	s, _ := DecodeString(operand)
	d.text = append(d.text, '"')
	for _, c := range []byte(s) {
		if c == '"' || c == '\\' {
			d.text = append(d.text, '\\')
		}
		d.text = append(d.text, c)
	}
	d.text = append(d.text, '"')
}

func (d *disassembler) number(format numberFormat, operand []Word) {
	var ok bool
	if d.text, ok = format.append(d.text, operand); !ok {
		d.rawWords(operand)
	}
}

// rawWords writes what has no spelling of its own as spirv-as's immediate words.
func (d *disassembler) rawWords(operand []Word) {
	d.raw = true
	for i, w := range operand {
		if i > 0 {
			d.text = append(d.text, ' ')
		}
		d.text = strconv.AppendUint(append(d.text, "!0x"...), uint64(w), 16)
	}
}
