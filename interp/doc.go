// Package interp runs LLVM IR on the CPU: a function by itself, or an OpenCL kernel over a range of work-items.
//
// It takes a module that [ir.Module.Verify] accepts. Make a [Machine] with [New], then use
// [Machine.Call] or [Machine.Run]. An access outside a live object, a division by zero, an
// unreachable instruction or a barrier that some work-items miss ends the run with a [Fault].
//
// Runs are deterministic. Work-items take turns in order and switch only at barriers; undef, poison and
// fresh memory read as zero; each float operation is rounded once, and llvm.fmuladd is not fused.
//
// The package shares no lowering code with the compiler, so that it can judge the compiler's output.
package interp
