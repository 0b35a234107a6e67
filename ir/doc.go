// Package ir holds LLVM IR: it lets a program build a module, read it and rewrite it.
//
// # Building
//
// A [Module] makes types ([I32], [Module.VectorType]), constants ([Module.Int],
// [Module.Float]) and globals ([Module.NewFunction], [Module.NewVariable]). A [Builder]
// fills a function with LLVM's instructions, and writes the blocks and phis of
// branches and loops with [Builder.IfElse], [Builder.While] and [Builder.For].
// None of these returns an error: [Module.Verify] reports all mistakes at the end.
//
// Package gpu starts a module with the data layout of a SPIR-V target, and adds entry
// points, resources and built-ins. Package asm prints a module as LLVM's text.
//
// # Reading
//
// The form is flat. Types, constants and metadata are interned in the module and
// named by 32-bit ids, so equal ones compare equal. A [Function] keeps its
// instructions in one array and their operands in another; walk it with
// [Function.All], [Function.Op] and [Function.Args].
//
// # Rewriting
//
// There are no use lists. A pass replaces a value with [Function.Replace], and
// one sweep, [Function.Resolve], brings all operands up to date.
// [Builder.Rewrite] wraps that pattern.
//
// # Goroutines
//
// Types, constants and metadata may be created from several goroutines at once,
// so different functions can be read and rewritten in parallel. Their ids
// therefore have no stable order. Creating a global is not safe in parallel
// with a walk over the module's lists, and neither is sharing one function.
package ir
