package main

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/llc-spirv/llcspirv/interp"
	"github.com/llc-spirv/llcspirv/ir"
)

// An element says how numbers are read and printed.
type element struct {
	style byte    // i, u, x or f
	bits  int     // the width
	float ir.Type // for the style f
}

func parseElement(name string) (element, error) {
	switch name {
	case "f16":
		return element{'f', 16, ir.Half}, nil
	case "f32":
		return element{'f', 32, ir.Float}, nil
	case "f64":
		return element{'f', 64, ir.Double}, nil
	case "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "x8", "x16", "x32", "x64":
		bits, err := strconv.Atoi(name[1:])
		return element{style: name[0], bits: bits}, err
	}
	return element{}, fmt.Errorf("%q is no element type; use one such as i32, u8, x64 or f32", name)
}

// parse returns a number as the words of an [interp.Value]. An integer may be signed or unsigned.
func (e element) parse(text string) (interp.Value, error) {
	if e.style == 'f' {
		x, err := strconv.ParseFloat(text, max(e.bits, 32))
		if err != nil {
			return nil, fmt.Errorf("%q is no float of %d bits", text, e.bits)
		}
		return interp.Value{ir.FloatBits(e.float, x)}, nil
	}
	base := 10 // even after a leading zero
	if strings.ContainsAny(text, "xX") {
		base = 0
	}
	n, ok := new(big.Int).SetString(text, base)
	if !ok || n.BitLen() > e.bits || n.Sign() < 0 && new(big.Int).Not(n).BitLen() >= e.bits {
		return nil, fmt.Errorf("%q is no integer of %d bits", text, e.bits)
	}
	words := make(interp.Value, (e.bits+63)/64)
	for i := range words {
		words[i] = new(big.Int).And(n, new(big.Int).SetUint64(math.MaxUint64)).Uint64()
		n.Rsh(n, 64)
	}
	return words, nil
}

func (e element) parseList(list string) (words interp.Value, err error) {
	for text := range strings.SplitSeq(list, ",") {
		number, err := e.parse(strings.TrimSpace(text))
		if err != nil {
			return nil, err
		}
		words = append(words, number...)
	}
	return words, nil
}

func (e element) format(bits uint64) string {
	switch e.style {
	case 'f':
		return strconv.FormatFloat(ir.FloatValue(e.float, bits), 'g', -1, max(e.bits, 32))
	case 'i':
		return strconv.FormatInt(int64(bits<<(64-e.bits))>>(64-e.bits), 10)
	case 'x':
		return fmt.Sprintf("0x%0*x", e.bits/4, bits)
	}
	return strconv.FormatUint(bits, 10)
}

// A buffer is an argument that is printed after the run.
type buffer struct {
	element
	bigEndian bool
	data      []byte
}

// String returns the elements, each after a space.
func (b *buffer) String() string {
	var text strings.Builder
	for chunk := range slices.Chunk(b.data, b.bits/8) {
		if !b.bigEndian {
			chunk = slices.Clone(chunk)
			slices.Reverse(chunk)
		}
		text.WriteString(" " + b.format(new(big.Int).SetBytes(chunk).Uint64()))
	}
	return text.String()
}

func putBits(dst []byte, bits uint64, bigEndian bool) {
	for i := range dst {
		dst[i] = byte(bits >> (8 * i))
	}
	if bigEndian {
		slices.Reverse(dst)
	}
}

// parseArg reads the -arg for parameter i of f. It also returns the buffer, if that is what the kernel can write to.
func parseArg(text string, f *ir.Function, i int, maxBytes uint64) (interp.Arg, *buffer, error) {
	m, t := f.Module, f.Signature().Fields[i]
	if size, ok := strings.CutPrefix(text, "local:"); ok {
		n, err := strconv.ParseUint(size, 10, 64)
		if err != nil {
			return nil, nil, errors.New("expected a number of bytes, as in local:256")
		}
		return interp.Local(n), nil, nil
	}
	if !strings.ContainsAny(text, ":[") {
		arg, err := parseNumbers(text, m, t)
		return arg, nil, err
	}
	b, err := parseBuffer(text, m.Layout().BigEndian, maxBytes)
	switch {
	case err != nil:
		return nil, nil, err
	case m.Kind(t) != ir.PointerKind || f.Attributes().Param(i).Has(ir.ByVal):
		return interp.Bytes(b.data), nil, nil
	}
	return interp.Buffer(b.data), b, nil
}

func parseNumbers(list string, m *ir.Module, t ir.Type) (interp.Value, error) {
	scalar := m.Scalar(t)
	e := element{style: 'i', bits: int(m.Info(scalar).Bits)}
	switch kind := m.Kind(scalar); {
	case kind == ir.FloatKind && e.bits <= 64:
		e.style, e.float = 'f', scalar
	case kind != ir.IntKind:
		return nil, fmt.Errorf("the parameter has type %s; give a buffer, such as i32:%s", m.TypeString(t), list)
	}
	if want, got := max(m.Lanes(t), 1), strings.Count(list, ",")+1; got != want {
		return nil, fmt.Errorf("the parameter has type %s, but there are %d numbers", m.TypeString(t), got)
	}
	return e.parseList(list)
}

// parseBuffer reads TYPE[COUNT]:ELEMENTS, of which the count or the elements may be left out.
func parseBuffer(text string, bigEndian bool, maxBytes uint64) (*buffer, error) {
	head, list, hasList := strings.Cut(text, ":")
	name, count, hasCount := strings.Cut(head, "[")
	e, err := parseElement(name)
	if err != nil {
		return nil, err
	}
	b, size := &buffer{element: e, bigEndian: bigEndian}, e.bits/8
	if hasList {
		if err := b.fill(list); err != nil {
			return nil, err
		}
	}
	if hasCount {
		digits, closed := strings.CutSuffix(count, "]")
		switch n, err := strconv.ParseUint(digits, 10, 40); {
		case err != nil || !closed:
			return nil, errors.New("expected a number of elements in brackets")
		case n*uint64(size) > maxBytes:
			return nil, fmt.Errorf("the buffer is larger than the memory limit of %d bytes; raise -max-memory", maxBytes)
		case int(n)*size < len(b.data):
			return nil, fmt.Errorf("%d elements do not fit a buffer of %d", len(b.data)/size, n)
		default:
			b.data = append(b.data, make([]byte, int(n)*size-len(b.data))...)
		}
	}
	return b, nil
}

func (b *buffer) fill(list string) (err error) {
	size := b.bits / 8
	if file, ok := strings.CutPrefix(list, "@"); ok {
		if b.data, err = os.ReadFile(file); err == nil && len(b.data)%size != 0 {
			return fmt.Errorf("the file has %d bytes, which is no whole number of elements", len(b.data))
		}
		return err
	}
	words, err := b.parseList(list)
	b.data = make([]byte, len(words)*size)
	for i, w := range words {
		putBits(b.data[i*size:][:size], w, b.bigEndian)
	}
	return err
}
