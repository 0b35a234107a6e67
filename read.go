package llcspirv

import (
	"bytes"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/ir/asm"
	"github.com/llc-spirv/llcspirv/ir/bitcode"
	"github.com/llc-spirv/llcspirv/spirv"
)

// Parse reads a module of LLVM IR, as text or bitcode, with all its debug information. It does not verify it.
func Parse(name string, source []byte) (m *ir.Module, err error) {
	defer catchFault(name, &err)
	return read(name, source, ir.ReadOptions{})
}

func read(name string, source []byte, opts ir.ReadOptions) (*ir.Module, error) {
	switch {
	case bitcode.Is(source):
		return bitcode.Parse(name, source, opts)
	case spirv.IsBinary(source):
		return nil, &ir.Error{File: name, Message: "this is a SPIR-V module already; give the LLVM IR that it was made from"}
	case len(bytes.TrimSpace(source)) == 0:
		return nil, &ir.Error{File: name, Message: "the file is empty; give LLVM IR, as text or bitcode"}
	}
	return asm.Parse(name, source, opts)
}
