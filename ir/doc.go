// Package ir holds LLVM IR in a flat form: types, constants and metadata are
// interned in a [Module] and named by 32-bit ids, and a [Function] keeps its
// instructions in one array and their operands in another.
//
// There are no use lists. A pass replaces a value with [Function.Replace], and
// one sweep, [Function.Resolve], brings all operands up to date.
// [Builder.Rewrite] wraps that pattern.
//
// Types, constants and metadata may be created from several goroutines at once,
// so different functions can be read and rewritten in parallel. Their ids
// therefore have no stable order. Creating a global is not safe in parallel
// with a walk over the module's lists, and neither is sharing one function.
package ir
