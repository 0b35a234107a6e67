// Package scale tests that the compiler's work is proportional to its input and that
// what is past a limit is refused cheaply. It also holds the benchmarks of whole compiles.
//
// The tests count allocated bytes, which unlike times are the same on every machine.
package scale
