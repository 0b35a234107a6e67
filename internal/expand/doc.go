// Package expand rewrites what SPIR-V has no instruction for in plainer IR.
//
// [Prepare] removes what only LLVM's linker and optimizers understand. [Variables] puts variables
// where OpenCL can have them, and [Cycles], [Locals] and [LocalTables] run the initializers that drivers cannot.
// [Intrinsics] lowers, drops or refuses each llvm.* call, [Atomics] reduces atomic
// instructions to those on whole words, and [Flow] places allocas and gives freeze its meaning.
//
// An operation is expanded at its own type, be it i4 or <5 x i24>; making types
// legal is the job of a later pass. No expansion needs an extension.
package expand
