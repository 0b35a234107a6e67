package ir

import (
	"slices"
	"strings"
)

// Intrinsic returns the declaration of llvm.<name> with the given function type,
// adding it if need be. The overloaded types give the suffixes of its name.
//
// It may be called while functions are rewritten in parallel, if the goroutines
// took their functions from [Module.Functions] beforehand. The declarations that
// it adds to that list have no stable order.
func (m *Module) Intrinsic(name string, signature Type, overloaded ...Type) *Function {
	full := m.appendAllMangled(append(append(make([]byte, 0, 128), "llvm."...), name...), ".", overloaded)
	m.declaring.Lock()
	defer m.declaring.Unlock()
	if m.intrinsics == nil {
		m.intrinsics = make(map[string]*Function)
		for _, f := range m.Functions {
			if f.Intrinsic != "" {
				m.intrinsics[f.Name] = f
			}
		}
	}
	f := m.intrinsics[string(full)]
	if f == nil || f.Content != signature {
		f = m.NewFunction(string(full), signature)
		f.Intrinsic, m.intrinsics[f.Name] = name, f
	}
	return f
}

// intrinsicName returns what is left of an intrinsic's name without "llvm." and the suffixes that spell types.
func (m *Module) intrinsicName(full string, signature Type) string {
	name, ok := strings.CutPrefix(full, "llvm.")
	if !ok {
		return ""
	}
	for i := range len(name) {
		if name[i] == '.' && m.startsWithMangledType(name[i+1:], m.Info(signature)) {
			return name[:i]
		}
	}
	return name
}

func (m *Module) startsWithMangledType(s string, signature *TypeInfo) bool {
	word, _, _ := strings.Cut(s, ".")
	digits := strings.IndexFunc(word, isDigit)
	switch {
	case strings.HasPrefix(word, "s_"), strings.HasPrefix(word, "sl_"), word == "tspirv":
		return true
	case digits > 0:
		switch word[:digits] {
		case "v", "a", "p", "nxv":
			return true
		case "i", "f", "bf", "ppcf":
			return strings.TrimFunc(word[digits:], isDigit) == ""
		}
	}
	afterTag, mayBeTarget := strings.CutPrefix(s, "t")
	spells := func(t Type) bool {
		info := m.Info(t)
		return info.Kind == TargetKind && strings.HasPrefix(afterTag, info.Name) && strings.HasPrefix(s, m.Mangle(t))
	}
	return mayBeTarget && (spells(signature.Elem) || slices.ContainsFunc(signature.Fields, spells))
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }
