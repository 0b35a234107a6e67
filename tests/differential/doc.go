// Package differential tests the compiler with random programs. The interpreter says what each must compute,
// and is itself checked against lli. Each program is compiled at -O0, at -O2, and after opt -O2.
//
// Without flags, each test runs a few hundred programs. A long run names their number and the first seed:
//
//	go test ./tests/differential -timeout 0 -v -run TestOpenCL -programs 20000 -seed 1000000
//
// A failure prints its seed and a reduced module, and -seed N -programs 1 runs it again. The other flags are:
//
//	-reduce N            reduce the first N failures of each test, and only name the others
//	-keep FOLDER         write each failing module and its buffers there
//	-driver-optimizes N  let the driver optimize one batch of programs in N, since that takes far longer
package differential
