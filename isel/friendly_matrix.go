package isel

import (
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/internal/upgrade"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// This file holds cooperative matrices, and the access chains that reach their elements.

const matrixName = "spirv.CooperativeMatrixKHR"

// The integer parameters of a matrix type.
const (
	matrixScope = iota
	matrixRows
	matrixColumns
	matrixUse
	numMatrixParameters
)

func (s *selector) isMatrix(t ir.Type) bool {
	info := s.m.Info(t)
	return s.isTarget(t, matrixName) && len(info.Fields) == 1 && len(info.Ints) == numMatrixParameters
}

// componentsOf returns the component type of a matrix, and any other type as it is.
func (s *selector) componentsOf(t ir.Type) ir.Type {
	if s.isMatrix(t) {
		return s.m.Info(t).Fields[0]
	}
	return t
}

// sameMatrixShape reports whether both types are no matrices, or matrices that differ in their components at most.
func (s *selector) sameMatrixShape(a, b ir.Type) bool {
	return s.isMatrix(a) == s.isMatrix(b) && (!s.isMatrix(a) || slices.Equal(s.m.Info(a).Ints, s.m.Info(b).Ints))
}

func (s *selector) declareMatrix(t ir.Type) spirv.ID {
	component, ints := s.componentsOf(t), s.m.Info(t).Ints
	kind, scope := s.m.Kind(component), spirv.Scope(ints[matrixScope])
	if kind != ir.FloatKind && kind != ir.IntKind || component == ir.I1 || scope != spirv.ScopeWorkgroup && scope != spirv.ScopeSubgroup {
		s.fail("%s is no valid matrix type; it takes an integer or float type, then scope (2 or 3), rows, columns and use", s.m.TypeString(t))
	}
	s.capability(spirv.CapabilityCooperativeMatrixKHR)
	switch {
	case component == ir.BFloat:
		s.capability(spirv.CapabilityBFloat16CooperativeMatrixKHR)
	case s.m.Info(component).Bits == 4:
		s.capability(spirv.CapabilityInt4CooperativeMatrixINTEL)
	}
	return s.matrixType(s.typ(component), t)
}

// matrixType returns the type with the shape of the matrix like, and the given components.
func (s *selector) matrixType(component spirv.ID, like ir.Type) spirv.ID {
	operands := []spirv.ID{component}
	for _, n := range s.m.Info(like).Ints {
		operands = append(operands, s.uint(n))
	}
	return s.dedup.Type(spirv.OpTypeCooperativeMatrixKHR, operands...)
}

// fitsMatrixOp checks the instructions that take only matrices.
func (s *selector) fitsMatrixOp(call *friendlyCall) bool {
	types := call.types
	isAccess := func(matrix ir.Type, layout int) bool {
		arg := call.args[call.first+layout]
		order, fixed := s.m.Uint(arg)
		hasStride := len(types) > layout+1 && s.fits('L', types[layout+1], 0)
		return s.isMatrix(matrix) && s.m.Kind(types[0]) == ir.PointerKind && types[layout] == ir.I32 &&
			(arg.IsConst() || s.dedup.IsSpecialized(s.value(arg))) &&
			(hasStride || len(types) == layout+1 && (!fixed || order > uint64(spirv.CooperativeMatrixLayoutColumnMajorKHR)))
	}
	switch call.op {
	case spirv.OpCooperativeMatrixLoadKHR:
		return isAccess(call.result, 1)
	case spirv.OpCooperativeMatrixStoreKHR:
		return isAccess(types[1], 2)
	case spirv.OpCooperativeMatrixLengthKHR:
		return s.isMatrix(types[0]) && call.result == ir.I32
	}
	if !s.isMatrix(types[0]) || !s.isMatrix(types[1]) || !s.isMatrix(types[2]) || !s.sameMatrixShape(types[2], call.result) {
		return false
	}
	a, b, c := s.m.Info(types[0]).Ints, s.m.Info(types[1]).Ints, s.m.Info(types[2]).Ints
	uses := [...]spirv.CooperativeMatrixUse{spirv.CooperativeMatrixUse(a[matrixUse]), spirv.CooperativeMatrixUse(b[matrixUse]), spirv.CooperativeMatrixUse(c[matrixUse])}
	return uses == [...]spirv.CooperativeMatrixUse{spirv.CooperativeMatrixUseMatrixAKHR, spirv.CooperativeMatrixUseMatrixBKHR, spirv.CooperativeMatrixUseMatrixAccumulatorKHR} &&
		a[matrixScope] == c[matrixScope] && b[matrixScope] == c[matrixScope] &&
		a[matrixRows] == c[matrixRows] && b[matrixColumns] == c[matrixColumns] && a[matrixColumns] == b[matrixRows]
}

// lowerMatrixTimesScalar multiplies by a matrix that is full of the scalar, since the instruction itself needs a capability of shaders.
func lowerMatrixTimesScalar(s *selector, c builtinCall) spirv.ID {
	component := s.componentsOf(c.result)
	if !s.isMatrix(c.result) || len(c.args) != 2 || s.f.TypeOf(c.args[0]) != c.result || s.f.TypeOf(c.args[1]) != component {
		s.failCall(c, "it takes a cooperative matrix and a scalar of its component type, and returns such a matrix")
	}
	typ, op := s.typ(c.result), spirv.OpIMul
	if s.m.Kind(component) == ir.FloatKind {
		op = spirv.OpFMul
	}
	return s.op(op, typ, s.value(c.args[0]), s.op(spirv.OpCompositeConstruct, typ, s.value(c.args[1])))
}

// lowerAccessChain takes a pointer and indices. The untyped forms lack their base type too, so they come to the same.
func lowerAccessChain(s *selector, c builtinCall) spirv.ID {
	op := spirv.Op(c.code)
	if len(c.args) < 2 || s.pointee(c.args[0]) == 0 || c.result != s.f.TypeOf(c.args[0]) {
		s.failCall(c, "it takes a pointer and indices, and returns a pointer in the same address space")
	}
	t := s.chainBase(c)
	operands := []spirv.ID{s.pointerTo(c.args[0], t)}
	for i, index := range c.args[1:] {
		n, fixed := s.m.Uint(index)
		switch {
		case i == 0 && (op == spirv.OpPtrAccessChain || op == spirv.OpInBoundsPtrAccessChain):
		case s.isMatrix(t):
			t = s.componentsOf(t)
		case s.m.Kind(t) == ir.StructKind && (!fixed || s.f.TypeOf(index) != ir.I32):
			t = 0
		default:
			t = s.m.Info(t).Member(n)
		}
		if t == 0 || s.m.Lanes(s.f.TypeOf(index)) > 0 || !s.isInts(s.f.TypeOf(index)) {
			s.failCall(c, "its indices do not lead into what its pointer is known to point to; use getelementptr")
		}
		operands = append(operands, s.value(index))
	}
	typ := s.typeWith(c.result, t)
	return s.result(c.inst, s.op(op, typ, operands...), typ)
}

// chainBase returns what the base of an access chain points to: by the mangled name, else by its definition.
func (s *selector) chainBase(c builtinCall) ir.Type {
	if suffix, ok := strings.CutPrefix(c.mangled.Param(0).Name, friendlyPrefix+"CooperativeMatrixKHR_"); ok {
		if t := upgrade.Pointer(s.m, matrixName+"."+suffix, 0); s.isMatrix(t) {
			return t
		}
	}
	base := c.args[0]
	for s.f.Op(base) == ir.OpAddrSpaceCast || s.f.Op(base) == ir.OpBitCast {
		base = s.f.Arg(base, 0)
	}
	t := s.pointee(base)
	if s.f.Op(base) == ir.OpGetElementPtr {
		t = s.m.GEPTarget(s.f.Inst(base).Elem, s.f.Args(base)[1:])
	}
	if s.isMatrix(s.unwrapped(t)) { // a class that holds only the matrix has the same address
		return s.unwrapped(t)
	}
	return t
}
