// Package tests holds the end-to-end tests: IR or OpenCL C in, a module out, and
// that module checked by spirv-val and run on a real driver.
package tests
