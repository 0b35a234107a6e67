module github.com/llc-spirv/llcspirv

go 1.26
