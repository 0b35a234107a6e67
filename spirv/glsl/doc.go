// Package glsl numbers the instructions of GLSL.std.450, the extended instruction
// set of a shader's mathematical functions.
package glsl
