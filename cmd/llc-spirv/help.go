package main

const help = `llc-spirv compiles LLVM IR, as text or bitcode from LLVM 14 to 23, to SPIR-V.

Usage: llc-spirv [flags] FILE...       FILE may be - for standard input, or @list to read arguments

  llc-spirv k.bc                        writes k.spv
  llc-spirv -O2 -validate k.ll -o k.spv optimizes, and checks the result with spirv-val
  llc-spirv k.bc -o -                   prints SPIR-V assembly
  llc-spirv *.bc -o out/                compiles in parallel into a folder

Output
  -o PATH                 a file, a folder, or - for standard output (default: beside the input)
  -filetype=obj|asm|null  binary, assembly or nothing (default: assembly for .s, .spvt, .spvasm and
                          standard output, else binary); asm also disassembles a .spv input
  -reflect[=PATH]         also write entry points, arguments and bindings as JSON (default: k.json)
  -validate               run spirv-val, and fail if it does
  -strip                  leave out names and lines
  -spv-emit-nonsemantic-debug-info   write functions, scopes, types and variables too

Target
  -mtriple=TRIPLE         spirv64, spirv32, spirv64v1.2, spirv-unknown-vulkan1.3-compute, ...
                          (default: the module's)
  -target-env=ENV         opencl1.2, opencl2.0 to 2.2, opencl3.0, vulkan1.1 to 1.4
  -spirv-max-version=1.N  the highest SPIR-V version to use (default: the lowest that suffices)
  -spirv-ext=LIST         extensions that may be used: all, khr, +SPV_A, -SPV_B (default: none)
  -spirv-allow-unknown-intrinsics[=PREFIX,...]   import unknown intrinsics as functions
  -O0 ... -O3             -O1 and up run the optimizer (default: -O0)

Looking inside
  -emit-llvm              print the IR after the optimizer, and stop
  -print-cfg=FUNCTION     print a function's control flow as Graphviz, and stop
  -print-after=PASS,...   print the IR to standard error after these passes, or after all
  -time-passes            print the time of each pass to standard error
  -verify-each            check the module after each pass

  -help, -version

Flags take one dash or two and may follow the files. Those of llc and llvm-spirv work too.
The exit code is 0 for a valid module, 1 for bad input and 2 for bad usage.
`
