// Package differential tests the compiler with random programs. The interpreter says what each must compute,
// and is itself checked against lli. See docs/differential-testing.md.
package differential
