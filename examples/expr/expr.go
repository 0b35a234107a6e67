// Package expr is a small toolchain: it compiles a formula over arrays of floats to an OpenCL kernel or a Vulkan shader.
//
// A formula is written in Go's syntax, so package go/parser is its front end:
//
//	a*x + sqrt(y)               arithmetic, and abs, cos, exp, floor, log, max, min, pow, sin and sqrt
//	when(x < 0, -x, x[index-1]) only the chosen branch runs; index counts the elements
//	sum(k, 0, 4, x[index+k]/4)  a loop, with k from 0 up to 3
//
// Each other name is an input array, and stands for its element at index.
// An element outside an array is 0. The entry point, named formula, takes the output array,
// the inputs in the order in which the formula first names them, and their common length as an int.
package expr

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/gpu"
	"github.com/llc-spirv/llcspirv/ir"
)

// GroupSize is the number of elements that one work-group computes.
const GroupSize = 64

// Compile compiles a formula for a triple, such as [gpu.OpenCL] or [gpu.Vulkan].
func Compile(ctx context.Context, formula, triple string) (*llcspirv.Result, error) {
	files := token.NewFileSet()
	tree, err := parser.ParseExprFrom(files, "formula", formula, 0)
	if err != nil {
		return nil, err
	}
	m, err := gpu.NewModule(triple)
	if err != nil {
		return nil, err
	}
	inputs := inputsOf(tree)
	params := []gpu.Param{gpu.Buffer("out", ir.Float)}
	for _, name := range inputs {
		params = append(params, gpu.ReadOnlyBuffer(name, ir.Float))
	}
	k, args := m.Kernel("formula", [3]uint32{GroupSize, 1, 1}, append(params, gpu.Scalar("length", ir.I32))...)

	g := generator{Builder: k, files: files, arrays: map[string]ir.Value{}, counters: map[string]ir.Value{}, length: args[len(args)-1]}
	for i, name := range inputs {
		g.arrays[name] = args[1+i]
	}
	g.index = k.Named("index", k.ZExtOrTrunc(k.GlobalID(0), ir.I32))
	k.If(k.ICmp(ir.IntULT, g.index, g.length), func() {
		k.Store(g.number(tree), k.GetElementPtr(ir.Float, args[0], g.index))
	})
	k.RetVoid()
	if err := g.errors.Err(); err != nil {
		return nil, err
	}
	return llcspirv.CompileModule(ctx, m.Module, llcspirv.Options{OptLevel: 2})
}

// inputsOf lists the names that are neither functions, nor counters, nor index.
func inputsOf(tree ast.Expr) (inputs []string) {
	reserved := []string{"index"}
	ast.Inspect(tree, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.CallExpr:
			if reserved = append(reserved, nameOf(n.Fun)); nameOf(n.Fun) == "sum" && len(n.Args) > 0 {
				reserved = append(reserved, nameOf(n.Args[0]))
			}
		case *ast.Ident:
			if !slices.Contains(reserved, n.Name) && !slices.Contains(inputs, n.Name) {
				inputs = append(inputs, n.Name)
			}
		}
		return true
	})
	return inputs
}

func nameOf(e ast.Expr) string {
	if ident, ok := e.(*ast.Ident); ok {
		return ident.Name
	}
	return ""
}
