// Package upgrade turns the forms that older LLVMs write into those of LLVM 22.
// Both readers call it, so text and bitcode of one module give the same IR.
//
// A reader calls [Pointer], [Expr], [Memory] and [SubprogramFlags] as it meets what they
// describe, and [Module] last. [Refusal] gives both the same reasons for what they refuse.
package upgrade

import (
	"slices"

	"github.com/llc-spirv/llcspirv/ir"
)

// Module upgrades what only the whole module shows. It needs every operand and
// block to exist, but takes a module that is not verified. A modern module costs
// one look at each function's name and each type.
//
// Where a call wraps a value in metadata, as in `metadata ptr %x`, the reader
// gives the value itself as the operand.
func Module(m *ir.Module) {
	intrinsics(m)
	if recovered := recoverHandles(m); recovered || hadTypedHandles(m) {
		tidyHandles(m)
	}
	for _, g := range m.Variables {
		g.Metadata = slices.DeleteFunc(g.Metadata, func(a ir.Attachment) bool { return m.Node(a.Node).Kind == ir.MDNull })
	}
}

// Expr returns the constant expression e of type t, unless it is a cast that only typed pointers could have or need.
func Expr(m *ir.Module, t ir.Type, e ir.Expr) ir.Value {
	switch info := m.Info(t); {
	case e.Op == ir.OpBitCast && m.Const(e.Args[0]).Type == t:
		return e.Args[0]
	case e.Op == ir.OpAddrSpaceCast && info.Kind == ir.TargetKind && m.Const(e.Args[0]).Type == t: // its space is gone
		return e.Args[0]
	case info.Kind == ir.TargetKind && (info.Name == "spirv.DeviceEvent" || info.Name == "spirv.ReserveId") && isAllOnes(m, &e):
		return m.Zero(t)
	}
	return m.NewExpr(t, e)
}

// isAllOnes reports whether e is how clang writes CLK_NULL_EVENT and CLK_NULL_RESERVE_ID.
func isAllOnes(m *ir.Module, e *ir.Expr) bool {
	if e.Op != ir.OpIntToPtr && e.Op != ir.OpBitCast {
		return false
	}
	bits, _ := m.Sint(e.Args[0])
	return bits == -1
}

// Memory returns the attribute that stands for memory(...), given whether that allows any read and any write.
func Memory(reads, writes bool) ir.AttrFlags {
	switch {
	case reads && writes:
		return 0
	case reads:
		return ir.ReadOnly
	case writes:
		return ir.WriteOnly
	}
	return ir.ReadNone
}

// SubprogramFlags returns the spFlags of a DISubprogram whose text has the older fields
// isLocal, isDefinition and isOptimized in its place. Of these, isDefinition is true by default.
func SubprogramFlags(isLocal, isDefinition, isOptimized bool) (flags uint64) {
	if isLocal {
		flags |= ir.SPFlagLocalToUnit
	}
	if isDefinition {
		flags |= ir.SPFlagDefinition
	}
	if isOptimized {
		flags |= ir.SPFlagOptimized
	}
	return flags
}
