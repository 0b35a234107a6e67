# Compiles OpenCL C and LLVM IR to validated SPIR-V, in the folder out.
CLANG ?= clang
VPATH = ..

all: out/saxpy.spv out/histogram.spv

out/%.bc: %.cl | out
	$(CLANG) -target spirv64 -O2 -c -emit-llvm $< -o $@

out/%.spv: out/%.bc
	llc-spirv -validate $< -o $@

out/histogram.spv: histogram.ll | out
	llc-spirv -validate -O2 $< -o $@

out:
	mkdir out

.PHONY: all
