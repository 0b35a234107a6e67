package main

import (
	"fmt"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/ir/asm"
)

// controlFlowGraph returns the blocks of f, with their instructions, and its edges in Graphviz's language.
func controlFlowGraph(f *ir.Function) []byte {
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\l`)
	// The printer puts an empty line between blocks.
	_, body, _ := strings.Cut(string(asm.PrintFunction(f)), "{\n")
	texts := strings.Split(strings.TrimSuffix(body, "\n}\n"), "\n\n")

	graph := fmt.Appendf(nil, "digraph \"%s\" {\n  node [shape=box, fontname=monospace];\n", quote.Replace(f.Name))
	for i, b := range f.Blocks {
		graph = fmt.Appendf(graph, "  b%d [label=\"%s\\l\"];\n", b, quote.Replace(texts[i]))
		for successor := range f.Successors(b) {
			graph = fmt.Appendf(graph, "  b%d -> b%d;\n", b, successor)
		}
	}
	return append(graph, "}\n"...)
}
