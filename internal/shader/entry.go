// Package shader knows what makes a function a shader, and what a front end's
// llvm.spv.* intrinsics mean where Vulkan has no instruction for them.
//
// [Lower] rewrites those into plain IR and LLVM's own intrinsics. What it leaves,
// on the types that it leaves them, isel selects one to one.
package shader

import (
	"cmp"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// A Stage is the place of a shader in a pipeline.
type Stage uint8

// The stages.
const (
	Compute Stage = iota
	Vertex
	Fragment
)

func (s Stage) String() string { return [...]string{"compute", "vertex", "fragment"}[s] }

// An EntryPoint is what the attributes of a function say about the shader that it is.
type EntryPoint struct {
	Stage       Stage
	Size        [3]uint32 // of a compute shader's work-group
	WaveSizes   [2]uint32 // the least and the greatest size of a subgroup that it works with; zero for any
	Reconverges bool      // it asks for maximal reconvergence
}

// IsEntryPoint reports whether f is the definition of a shader. A kernel counts as a compute shader.
func IsEntryPoint(f *ir.Function) bool {
	_, ok := f.Attributes().Func.Lookup("hlsl.shader")
	return (ok || f.CallConv == ir.CallSPIRKernel) && !f.IsDeclaration()
}

// EntryPointOf describes the entry point f.
func EntryPointOf(f *ir.Function) (entry EntryPoint, err *ir.Error) {
	attrs := &f.Attributes().Func
	if f.Signature().Elem != ir.Void || f.NumParams() > 0 {
		return entry, f.Errorf(0, "a shader takes no arguments and returns void; use resources, and variables in address spaces 7 and 8")
	}
	reconverges, _ := attrs.Lookup("enable-maximal-reconvergence")
	entry.Reconverges = reconverges == "true"
	if entry.WaveSizes, err = waveSizes(f); err != nil {
		return entry, err
	}
	switch stage, _ := attrs.Lookup("hlsl.shader"); stage {
	case "compute", "":
		entry.Size, err = workgroupSize(f)
	case "vertex":
		entry.Stage = Vertex
	case "pixel":
		entry.Stage = Fragment
	default:
		err = f.Errorf(0, "the stage %q is not supported; the stages are compute, vertex and pixel", stage)
	}
	return entry, err
}

func workgroupSize(f *ir.Function) (size [3]uint32, err *ir.Error) {
	text, stated := f.Attributes().Func.Lookup("hlsl.numthreads")
	numbers := strings.Split(text, ",")
	for i := range size {
		n, _ := f.Module.ElemUint(f.Metadata.Find("reqd_work_group_size"), i)
		if stated && len(numbers) == len(size) {
			n, _ = strconv.ParseUint(strings.TrimSpace(numbers[i]), 10, 64) // a fault gives a number that is refused below
		}
		if size[i] = uint32(n); n == 0 || n>>32 != 0 {
			return size, f.Errorf(0, `a compute shader needs the size of its work-group; give it an attribute such as "hlsl.numthreads"="64,1,1"`)
		}
	}
	return size, nil
}

// waveSizes reads "hlsl.wavesize", which has the least size, the greatest or zero for the same, and a preferred one.
func waveSizes(f *ir.Function) (sizes [2]uint32, err *ir.Error) {
	text, stated := f.Attributes().Func.Lookup("hlsl.wavesize")
	if !stated {
		return sizes, nil
	}
	numbers := append(strings.Split(text, ","), "0")
	for i := range sizes {
		n, fault := strconv.ParseUint(strings.TrimSpace(numbers[i]), 10, 32)
		if sizes[i] = cmp.Or(uint32(n), sizes[0]); fault != nil || bits.OnesCount32(sizes[i]) != 1 || sizes[i] < sizes[0] {
			return sizes, f.Errorf(0, `"hlsl.wavesize" must start with the least and the greatest size, which are powers of two, as in "16,32,0"`)
		}
	}
	return sizes, nil
}

// MixesStages reports whether m has both a vertex and a fragment shader.
func MixesStages(m *ir.Module) bool {
	vertex, fragment := false, false
	for _, f := range m.Functions {
		stage, _ := f.Attributes().Func.Lookup("hlsl.shader")
		vertex, fragment = vertex || stage == "vertex", fragment || stage == "pixel"
	}
	return vertex && fragment
}

// NeedsEntryPoint reports whether the call v of a declaration can only be compiled once it is inlined into an entry point.
func NeedsEntryPoint(f *ir.Function, v ir.Value, mixesStages bool) bool {
	callee := f.Callee(v)
	switch name := cmp.Or(callee.Intrinsic, callee.Name); name {
	case "spv.workgroup.size", "spv.global.size": // the entry point has the size
		return true
	case "__hlsl_wave_get_lane_index", "spv.subgroup.local.invocation.id", "spv.wave.get.lane.count", "spv.subgroup.size", "spv.subgroup.max.size":
		return mixesStages // each stage needs its own variable
	default: // an offset in texels, the only integer argument, must turn out a constant
		return strings.HasPrefix(name, "spv.resource.sample") && slices.ContainsFunc(f.CallArgs(v), func(arg ir.Value) bool {
			return arg.IsLocal() && f.Module.Kind(f.Module.Scalar(f.TypeOf(arg))) == ir.IntKind
		})
	}
}
