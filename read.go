package llcspirv

import (
	"bytes"
	"path"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/ir/asm"
	"github.com/llc-spirv/llcspirv/ir/bitcode"
	"github.com/llc-spirv/llcspirv/spirv"
)

func read(name string, source []byte, opts ir.ReadOptions) (*ir.Module, error) {
	switch {
	case bitcode.Is(source):
		return bitcode.Parse(name, source, opts)
	case len(bytes.Trim(source, " \t\r\n\ufeff")) == 0:
		return nil, &Error{File: name, Message: "the file is empty; give LLVM IR, as text or bitcode"}
	}
	m, err := asm.Parse(name, source, opts)
	if err != nil {
		if advice := otherFormat(name, source); advice != "" {
			return nil, &Error{File: name, Message: advice}
		}
	}
	return m, err
}

// otherFormat says what a file is that is not LLVM IR, where that is plain.
func otherFormat(name string, source []byte) string {
	holds := func(text string) bool { return bytes.Contains(source, []byte(text)) }
	switch extension := path.Ext(name); {
	case spirv.IsBinary(source):
		return "this is a SPIR-V module already, not LLVM IR; to read it, add -filetype=asm"
	case bytes.HasPrefix(source, []byte("\x7fELF")):
		return "this is an object file, not LLVM IR; give clang -emit-llvm"
	case bytes.HasPrefix(source, []byte("\xff\xfe")):
		return "this is UTF-16 text, as PowerShell's > writes it; save it as UTF-8, or give clang -o"
	case holds("\ndefine ") || holds("target triple") || bytes.HasPrefix(source, []byte("define ")):
		return ""
	case holds("OpMemoryModel"):
		return "this is SPIR-V assembly, not LLVM IR; assemble it with spirv-as"
	case extension == ".hlsl" || holds("[numthreads"):
		return "this is HLSL source, not LLVM IR; compile it first: clang --driver-mode=dxc -spirv -T cs_6_0 -Vd -Xclang -emit-llvm " + name + " -Fo shader.ll"
	case extension == ".cl" || extension == ".clcpp" || holds("__kernel") || holds("kernel void"):
		return "this is OpenCL C source, not LLVM IR; compile it first: clang -target spirv64 -O2 -c -emit-llvm " + name
	}
	return ""
}
