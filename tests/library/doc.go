// Package library tests the library as a toolchain uses it: kernels and shaders built in Go run on the drivers.
package library
