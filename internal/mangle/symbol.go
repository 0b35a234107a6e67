package mangle

import (
	"slices"
	"strconv"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// Symbol returns the mangled name of the OpenCL C function that takes params, or false if that
// language has no such types. All integers have one signedness. LLVM's pointers do not say what
// they point to, so each is spelled as one to the type of the last arithmetic parameter, or to void.
func Symbol(m *ir.Module, name string, unsigned bool, params []ir.Type) (string, bool) {
	w := writer{m: m, unsigned: unsigned, pointee: ir.Void}
	for _, t := range params {
		if IsArithmetic(m, t) {
			w.pointee = t
		}
	}
	symbol := "_Z" + sourceName(name)
	if len(params) == 0 {
		symbol += "v"
	}
	for _, t := range params {
		if t == ir.Void || w.plain(t) == "" {
			return "", false
		}
		symbol += w.compressed(t)
	}
	return symbol, name != ""
}

// IsArithmetic reports whether t is a bool, a number or a vector that OpenCL C has.
func IsArithmetic(m *ir.Module, t ir.Type) bool {
	return t == ir.I1 || scalarCode(m.Scalar(t), false) != "" && m.Scalar(t) != ir.I1 && slices.Contains([]int{0, 2, 3, 4, 8, 16}, m.Lanes(t))
}

func sourceName(name string) string { return strconv.Itoa(len(name)) + name }

func scalarCode(t ir.Type, unsigned bool) string {
	switch t {
	case ir.I1:
		return "b"
	case ir.Half:
		return "Dh"
	case ir.Float:
		return "f"
	case ir.Double:
		return "d"
	case ir.I8, ir.I16, ir.I32, ir.I64:
		if unsigned {
			return string("htjm"[t-ir.I8])
		}
		return string("csil"[t-ir.I8])
	}
	return ""
}

type writer struct {
	m        *ir.Module
	unsigned bool
	pointee  ir.Type
	seen     []string // the candidates for substitution, spelled in full
}

// plain spells t with no substitutions. It returns "" if there is no spelling.
func (w *writer) plain(t ir.Type) string {
	switch info := w.m.Info(t); {
	case t == ir.Void:
		return "v"
	case info.Kind == ir.PointerKind:
		return "P" + qualifier(info.Space) + w.plain(w.pointee)
	case info.Kind == ir.TargetKind:
		return handleName(info)
	case !IsArithmetic(w.m, t):
		return ""
	case info.Kind == ir.VectorKind:
		return "Dv" + strconv.FormatUint(info.Len, 10) + "_" + w.plain(info.Elem)
	}
	return scalarCode(t, w.unsigned)
}

// compressed spells t, with a reference for each part that has been spelled before (Itanium C++ ABI 5.1.10).
func (w *writer) compressed(t ir.Type) string {
	switch info := w.m.Info(t); info.Kind {
	case ir.VectorKind, ir.TargetKind:
		return w.once(w.plain(t), func() string { return w.plain(t) })
	case ir.PointerKind:
		qualified := func() string { return qualifier(info.Space) + w.compressed(w.pointee) }
		return w.once(w.plain(t), func() string {
			if info.Space == 0 {
				return "P" + qualified()
			}
			return "P" + w.once(w.plain(t)[1:], qualified)
		})
	}
	return w.plain(t)
}

func (w *writer) once(plain string, spell func() string) string {
	switch i := slices.Index(w.seen, plain); {
	case i == 0:
		return "S_"
	case i > 0:
		return "S" + strings.ToUpper(strconv.FormatInt(int64(i-1), 36)) + "_"
	}
	spelling := spell()
	w.seen = append(w.seen, plain)
	return spelling
}

func qualifier(space ir.AddrSpace) string {
	if space == 0 {
		return ""
	}
	return "U" + sourceName("AS"+strconv.Itoa(int(space)))
}

// handleName spells samplers and plain two-dimensional images.
func handleName(t *ir.TypeInfo) string {
	switch n := t.Ints; {
	case t.Name == "spirv.Sampler":
		return sourceName("ocl_sampler")
	case t.Name == "spirv.Image" && len(n) == 7 && [4]uint32(n) == [4]uint32{1, 0, 0, 0} && n[6] < 3:
		return sourceName("ocl_image2d_" + [...]string{"ro", "wo", "rw"}[n[6]])
	}
	return ""
}
