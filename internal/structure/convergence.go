package structure

import (
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// makesToken reports whether f, which may be nil, is one of the intrinsics that define convergence tokens.
func makesToken(f *ir.Function) bool {
	return f != nil && strings.HasPrefix(f.Intrinsic, "experimental.convergence.")
}

// tokenOf returns the convergence token of the instruction v, or zero.
func tokenOf(f *ir.Function, v ir.Value) ir.Value {
	if inst := f.Inst(v); inst.Op != ir.OpCall || inst.Flags&ir.HasToken == 0 {
		return 0
	}
	args := f.Args(v)
	return args[len(args)-1]
}

// convergentFamilies are parts of the names of the llvm.spv intrinsics that are convergent however they are declared.
var convergentFamilies = [...]string{"wave", "quad", "subgroup", "group.sync", "ddx", "ddy", "fwidth", "resource.sample", "calculate.lod"}

// isConvergent reports whether the result of v depends on which other invocations run it too.
func isConvergent(f *ir.Function, v ir.Value) bool {
	callee := f.Callee(v)
	if callee == nil || makesToken(callee) {
		return false
	}
	if tokenOf(f, v) != 0 || callee.Attributes().Func.Has(ir.Convergent) || f.Module.Attrs(f.Inst(v).Attrs).Func.Has(ir.Convergent) {
		return true
	}
	if name, ok := strings.CutPrefix(callee.Intrinsic, "spv."); ok {
		for _, family := range convergentFamilies {
			if strings.Contains(name, family) {
				return true
			}
		}
	}
	return false
}

// splitBetweenTokens ends a block where its calls change from one token to another.
// On a path that leaves a loop, the first part may belong inside the loop and the second after it.
func splitBetweenTokens(f *ir.Function) {
	b := ir.NewBuilder(f)
	var previous ir.Value
	b.Rewrite(func(v ir.Value) bool {
		switch token := tokenOf(f, v); {
		case f.Op(v).IsTerminator():
			previous = 0
		case isConvergent(f, v) || makesToken(f.Callee(v)):
			if previous != 0 && previous != token {
				rest := b.NewBlock()
				b.Br(rest)
				b.Start(rest)
			}
			if previous = token; makesToken(f.Callee(v)) {
				previous = v
			}
			if maker := f.Callee(previous); maker != nil && maker.Intrinsic == "experimental.convergence.entry" {
				previous = 0 // it ties nothing to a loop
			}
		}
		return false
	})
}

// tokenUsers returns, for each block that defines tokens, the other blocks that use them.
func tokenUsers(g *graph) map[ir.Block][]ir.Block {
	users, definedIn := map[ir.Block][]ir.Block{}, map[ir.Value]ir.Block{}
	for _, b := range g.order {
		for _, v := range g.f.Insts(b) {
			if home := definedIn[tokenOf(g.f, v)]; home != 0 && home != b {
				users[home] = append(users[home], b)
			}
			if makesToken(g.f.Callee(v)) {
				definedIn[v] = b
			}
		}
	}
	return users
}

func dropTokens(f *ir.Function) {
	f.DeleteFunc(func(v ir.Value) bool {
		if tokenOf(f, v) != 0 {
			args := f.Args(v)
			f.SetArgs(v, args[:len(args)-1]...)
			f.Inst(v).Flags &^= ir.HasToken
		}
		return makesToken(f.Callee(v))
	})
}
