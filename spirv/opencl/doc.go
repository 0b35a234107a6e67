// Package opencl numbers the instructions of OpenCL.std, the extended instruction
// set of OpenCL's built-in functions.
//
// A constant is the specification's name in camel case: s_abs_diff is [SAbsDiff].
package opencl
