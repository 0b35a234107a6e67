package ir

import (
	"fmt"
	"strconv"
	"strings"
)

func predeclaredName(t Type) string {
	return [...]string{"<no type>", "void", "label", "metadata", "token", "half", "bfloat", "float", "double", "x86_fp80", "fp128", "ppc_fp128"}[t]
}

// TypeString returns t as LLVM's text writes it.
func (m *Module) TypeString(t Type) string { return string(m.AppendType(nil, t)) }

// AppendType appends t as LLVM's text writes it. A named struct appears by its name.
func (m *Module) AppendType(dst []byte, t Type) []byte {
	switch info := m.Info(t); info.Kind {
	case IntKind:
		return strconv.AppendUint(append(dst, 'i'), uint64(info.Bits), 10)
	case PointerKind:
		if info.Space == 0 {
			return append(dst, "ptr"...)
		}
		return fmt.Appendf(dst, "ptr addrspace(%d)", info.Space)
	case VectorKind:
		return append(m.AppendType(fmt.Appendf(dst, "<%d x ", info.Len), info.Elem), '>')
	case ArrayKind:
		return append(m.AppendType(fmt.Appendf(dst, "[%d x ", info.Len), info.Elem), ']')
	case StructKind:
		if info.Name != "" {
			return AppendName(append(dst, '%'), info.Name)
		}
		return m.appendStructBody(dst, t)
	case FuncKind:
		dst = m.appendTypes(append(m.AppendType(dst, info.Elem), " ("...), info.Fields)
		if info.Variadic && len(info.Fields) > 0 {
			dst = append(dst, ", "...)
		}
		if info.Variadic {
			dst = append(dst, "..."...)
		}
		return append(dst, ')')
	case TargetKind:
		dst = AppendQuoted(append(dst, "target("...), info.Name)
		if len(info.Fields) > 0 {
			dst = m.appendTypes(append(dst, ", "...), info.Fields)
		}
		for _, n := range info.Ints {
			dst = fmt.Appendf(dst, ", %d", n)
		}
		return append(dst, ')')
	}
	return append(dst, predeclaredName(t)...)
}

// appendStructBody appends the fields of struct t, as in the definition of a named struct.
func (m *Module) appendStructBody(dst []byte, t Type) []byte {
	info := m.Info(t)
	if info.Opaque {
		return append(dst, "opaque"...)
	}
	if info.Packed {
		dst = append(dst, '<')
	}
	if len(info.Fields) == 0 {
		dst = append(dst, "{}"...)
	} else {
		dst = append(m.appendTypes(append(dst, "{ "...), info.Fields), " }"...)
	}
	if info.Packed {
		dst = append(dst, '>')
	}
	return dst
}

func (m *Module) appendTypes(dst []byte, types []Type) []byte {
	for i, t := range types {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		dst = m.AppendType(dst, t)
	}
	return dst
}

// AppendName appends a name without its sigil, quoted if LLVM's text needs that.
func AppendName(dst []byte, name string) []byte {
	const digits = "0123456789"
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-$._"
	if name == "" || strings.IndexByte(digits, name[0]) >= 0 || strings.Trim(name, letters+digits) != "" {
		return AppendQuoted(dst, name)
	}
	return append(dst, name...)
}

// AppendQuoted appends s as a string literal of LLVM's text.
func AppendQuoted(dst []byte, s string) []byte {
	dst = append(dst, '"')
	for _, c := range []byte(s) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			dst = fmt.Appendf(dst, `\%02X`, c)
		} else {
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}

// Mangle returns the suffix that stands for t in the name of an overloaded intrinsic.
func (m *Module) Mangle(t Type) string { return string(m.appendMangled(nil, t)) }

func (m *Module) appendMangled(dst []byte, t Type) []byte {
	switch info := m.Info(t); info.Kind {
	case IntKind:
		return strconv.AppendUint(append(dst, 'i'), uint64(info.Bits), 10)
	case PointerKind:
		return strconv.AppendUint(append(dst, 'p'), uint64(info.Space), 10)
	case VectorKind:
		return m.appendMangled(strconv.AppendUint(append(dst, 'v'), info.Len, 10), info.Elem)
	case ArrayKind:
		return m.appendMangled(strconv.AppendUint(append(dst, 'a'), info.Len, 10), info.Elem)
	case StructKind:
		if info.Name != "" {
			return append(append(append(dst, "s_"...), info.Name...), 's')
		}
		return append(m.appendAllMangled(append(dst, "sl_"...), "", info.Fields), 's')
	case FuncKind:
		if dst = m.appendAllMangled(m.appendMangled(append(dst, "f_"...), info.Elem), "", info.Fields); info.Variadic {
			dst = append(dst, "vararg"...)
		}
		return append(dst, 'f')
	case TargetKind:
		dst = m.appendAllMangled(append(append(dst, 't'), info.Name...), "_", info.Fields)
		for _, n := range info.Ints {
			dst = strconv.AppendUint(append(dst, '_'), uint64(n), 10)
		}
		return append(dst, 't')
	}
	return append(dst, [...]string{"", "isVoid", "label", "Metadata", "token", "f16", "bf16", "f32", "f64", "f80", "f128", "ppcf128"}[t]...)
}

func (m *Module) appendAllMangled(dst []byte, separator string, types []Type) []byte {
	for _, t := range types {
		dst = m.appendMangled(append(dst, separator...), t)
	}
	return dst
}
