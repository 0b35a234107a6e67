package target

import (
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/internal/mangle"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// Extensions bring types that a module can mostly do without: bfloat, integers of any width and vectors of any
// length. They are emulated, which every driver can run, unless an interface fixes them.

// HasLanes reports whether the target has vectors of length n.
func (t *Target) HasLanes(n int) bool {
	return t.HasCoreLanes(n) || n > 1 && !t.Vulkan && (t.Prefers(spirv.SPV_EXT_long_vector) || slices.Contains(t.nativeLanes, n))
}

// HasCoreLanes reports whether the target has vectors of length n without an extension.
func (t *Target) HasCoreLanes(n int) bool {
	return 2 <= n && n <= 4 || !t.Vulkan && (n == 8 || n == 16)
}

// HasScalar reports whether an integer or float type is one of the target's.
func (t *Target) HasScalar(scalar ir.Type) bool {
	return isCoreScalar(scalar) || scalar == ir.BFloat && t.Prefers(spirv.SPV_KHR_bfloat16) || t.nativeScalars[scalar]
}

func isCoreScalar(t ir.Type) bool {
	return t == ir.Half || t == ir.Float || t == ir.Double || ir.I1 <= t && t <= ir.I64
}

// AdoptTypes gives the target the types that m cannot do without: those of target types and of
// built-in functions, and those in the signatures that other modules see, if their extension is enabled by name.
func (t *Target) AdoptTypes(m *ir.Module) {
	if t.Vulkan {
		return
	}
	for id := ir.I64 + 1; int(id) < m.NumTypes(); id++ {
		if info := m.Info(id); info.Kind == ir.TargetKind && strings.HasPrefix(info.Name, "spirv.") {
			for _, param := range info.Fields {
				t.adopt(m, param)
			}
		}
	}
	linksIntegers := t.Prefers(spirv.SPV_ALTERA_arbitrary_precision_integers) || t.Prefers(spirv.SPV_INTEL_arbitrary_precision_integers)
	for _, f := range m.Functions {
		isBuiltin := f.IsDeclaration() && mayBeBuiltin(f.Name)
		// A kernel gets bytes from the host, whatever their type.
		isLinked := f.Linkage == ir.External && f.Intrinsic == "" && f.CallConv != ir.CallSPIRKernel
		consider := func(id ir.Type) {
			if scalar := m.Info(m.Scalar(id)); isBuiltin {
				t.adopt(m, id)
			} else if isLinked && scalar.Kind == ir.IntKind && (linksIntegers || scalar.Bits == 4 && t.Prefers(spirv.SPV_INTEL_int4)) {
				t.adopt(m, m.Scalar(id))
			}
		}
		if isBuiltin || linksIntegers || t.Prefers(spirv.SPV_INTEL_int4) {
			consider(f.Signature().Elem)
			for i, param := range f.Signature().Fields {
				consider(param)
				consider(f.Attributes().Param(i).Pointee)
			}
		}
	}
}

// mayBeBuiltin reports whether a function's name is that of SPIR-V-friendly IR, or mangled and in no scope as OpenCL C's are.
func mayBeBuiltin(symbol string) bool {
	name := mangle.Name(symbol)
	return name != symbol && name != "" || strings.HasPrefix(name, "__spirv_") || strings.HasPrefix(name, "__builtin_spirv_")
}

func (t *Target) adopt(m *ir.Module, id ir.Type) {
	if n := m.Lanes(id); n > 1 && !t.HasLanes(n) {
		t.nativeLanes = append(t.nativeLanes, n)
	}
	if scalar := m.Scalar(id); scalar == ir.BFloat || m.Kind(scalar) == ir.IntKind && !isCoreScalar(scalar) {
		if t.nativeScalars == nil {
			t.nativeScalars = make(map[ir.Type]bool)
		}
		t.nativeScalars[scalar] = true
	}
}
