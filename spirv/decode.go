package spirv

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"math/bits"
	"unsafe"
)

// The words of the header (SPIR-V 2.3).
const (
	magicWord = iota
	versionWord
	generatorWord
	boundWord
	schemaWord
	headerWords
)

// Encode returns a module as a little-endian file.
// On a little-endian machine they are the same memory.
func Encode(words []Word) []byte {
	if binary.NativeEndian.Uint16([]byte{1, 0}) == 1 {
		return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 4*len(words))
	}
	data := make([]byte, 0, 4*len(words))
	for _, w := range words {
		data = binary.LittleEndian.AppendUint32(data, w)
	}
	return data
}

// IsBinary reports whether data begins like a module of either byte order.
func IsBinary(data []byte) bool {
	return len(data) >= 4 && (binary.LittleEndian.Uint32(data) == Magic || binary.BigEndian.Uint32(data) == Magic)
}

var errNoMagic = errors.New("not a SPIR-V module: the magic number is missing")

// Decode returns the words of a file of either byte order. It checks that they
// are a header and whole instructions, but not what the instructions say.
func Decode(data []byte) ([]Word, error) {
	if !IsBinary(data) {
		return nil, errNoMagic
	}
	if len(data)%4 != 0 {
		return nil, fmt.Errorf("the module is cut short: %d bytes are not a whole number of words", len(data))
	}
	words := make([]Word, len(data)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(data[4*i:])
	}
	if words[magicWord] != Magic {
		for i, w := range words {
			words[i] = bits.ReverseBytes32(w)
		}
	}
	if err := checkFraming(words); err != nil {
		return nil, err
	}
	return words, nil
}

func checkFraming(words []Word) error {
	if len(words) < headerWords {
		return errors.New("the module is cut short in its header")
	}
	if words[magicWord] != Magic {
		return errNoMagic
	}
	end := headerWords
	for _, inst := range Instructions(words) {
		end += len(inst)
	}
	if end < len(words) {
		return fmt.Errorf("word %d: an instruction claims %d words where %d remain", end, words[end]>>16, len(words)-end)
	}
	return nil
}

// An Instruction is the words of one encoded instruction.
type Instruction []Word

// Instructions yields the instructions of a module, each with the index of its
// first word. It stops at one whose size is impossible, which [Decode] rules out.
func Instructions(module []Word) iter.Seq2[int, Instruction] {
	return func(yield func(int, Instruction) bool) {
		for start := headerWords; start < len(module); {
			end := start + int(module[start]>>16)
			if end == start || end > len(module) || !yield(start, module[start:end:end]) {
				return
			}
			start = end
		}
	}
}

// Op returns the opcode.
func (inst Instruction) Op() Op { return Op(inst[0]) }

// Type returns the result type, or zero if there is none.
func (inst Instruction) Type() ID {
	if !inst.Op().HasType() {
		return 0
	}
	return inst.word(1)
}

// Result returns the result id, or zero if there is none.
func (inst Instruction) Result() ID {
	if !inst.Op().HasResult() {
		return 0
	}
	return inst.word(inst.firstArgument() - 1)
}

// Arguments returns the words after the result type and result id.
func (inst Instruction) Arguments() []Word { return inst[min(inst.firstArgument(), len(inst)):] }

func (inst Instruction) firstArgument() int {
	return 1 + bits.OnesCount8(uint8(inst.Op().info().flags&(opHasType|opHasResult)))
}

// word returns zero for a word that a malformed instruction lacks.
func (inst Instruction) word(i int) Word {
	if i < len(inst) {
		return inst[i]
	}
	return 0
}

// DecodeString returns the literal string that words begin with, and the words after it.
func DecodeString(words []Word) (s string, rest []Word) {
	var text []byte
	for i, w := range words {
		for shift := 0; shift < 32; shift += 8 {
			if byte(w>>shift) == 0 {
				return string(text), words[i+1:]
			}
			text = append(text, byte(w>>shift))
		}
	}
	return string(text), nil
}
