// Package debuginfo numbers the instructions and enumerants of
// NonSemantic.Shader.DebugInfo.100.
//
// Every operand in a non-semantic set is an id, so an enumerant is passed as a
// 32-bit OpConstant.
package debuginfo
