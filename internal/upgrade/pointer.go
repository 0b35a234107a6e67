package upgrade

import (
	"strconv"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
)

// Pointer returns the type that stands for a typed pointer. Pointee is the name, without
// its "%", of the struct that it points to, or "" if it points to anything else.
// Pointers to OpenCL's and SPIR-V's opaque structs become target types, all others opaque pointers.
func Pointer(m *ir.Module, pointee string, space ir.AddrSpace) ir.Type {
	var t ir.Type
	if name, ok := strings.CutPrefix(pointee, "opencl."); ok {
		name, _, _ = strings.Cut(name, ".") // linking numbers the copies of a struct
		t = openCLType(m, strings.TrimSuffix(name, "_t"))
	} else if name, ok := strings.CutPrefix(pointee, "spirv."); ok {
		t = spirvType(m, name)
	}
	if t == 0 {
		return m.PointerType(space)
	}
	m.OpaqueStructType(pointee) // for hadTypedHandles
	return t
}

// hadTypedHandles reports whether [Pointer] has given m a target type.
func hadTypedHandles(m *ir.Module) bool {
	for t := range ir.Type(m.NumTypes()) {
		if info := m.Info(t); info.Opaque && (strings.HasPrefix(info.Name, "opencl.") || strings.HasPrefix(info.Name, "spirv.")) {
			return true
		}
	}
	return false
}

// openCLType returns the target type that clang gives the OpenCL type with
// this name, such as "image2d_array_ro" or "event", or zero if there is none.
func openCLType(m *ir.Module, name string) ir.Type {
	switch name {
	case "sampler":
		return m.TargetType("spirv.Sampler", nil, nil)
	case "event":
		return m.TargetType("spirv.Event", nil, nil)
	case "clk_event", "clkevent":
		return m.TargetType("spirv.DeviceEvent", nil, nil)
	case "queue":
		return m.TargetType("spirv.Queue", nil, nil)
	case "reserve_id", "reserveid":
		return m.TargetType("spirv.ReserveId", nil, nil)
	case "pipe", "pipe_ro":
		return m.TargetType("spirv.Pipe", nil, []uint32{readOnly})
	case "pipe_wo":
		return m.TargetType("spirv.Pipe", nil, []uint32{writeOnly})
	}
	if shape, ok := strings.CutPrefix(name, "image"); ok {
		return imageType(m, shape)
	}
	return 0
}

// The access qualifiers, as target types number them.
const (
	readOnly = iota
	writeOnly
	readWrite
)

// imageType takes what follows "image" in the name of an OpenCL type.
func imageType(m *ir.Module, shape string) ir.Type {
	const dim1D, dim2D, dim3D, dimBuffer = 0, 1, 2, 5
	var dim, depth, arrayed, multisampled, access uint32
	for word := range strings.SplitSeq(shape, "_") {
		switch word {
		case "1d":
			dim = dim1D
		case "2d":
			dim = dim2D
		case "3d":
			dim = dim3D
		case "buffer":
			dim = dimBuffer
		case "depth":
			depth = 1
		case "array":
			arrayed = 1
		case "msaa":
			multisampled = 1
		case "ro":
			access = readOnly
		case "wo":
			access = writeOnly
		case "rw":
			access = readWrite
		default:
			return 0
		}
	}
	return m.TargetType("spirv.Image", []ir.Type{ir.Void}, []uint32{dim, depth, arrayed, multisampled, 0, 0, access})
}

// spirvType takes a name such as "Image._void_1_0_0_0_0_0_0" or "Sampler", whose suffix lists the parameters.
func spirvType(m *ir.Module, name string) ir.Type {
	base, suffix, _ := strings.Cut(name, ".")
	if base == "ConstantSampler" || base == "ConstantPipeStorage" { // structs with a body
		return 0
	}
	var types []ir.Type
	var ints []uint32
	if params, ok := strings.CutPrefix(suffix, "_"); ok {
		params, _, _ = strings.Cut(params, ".")
		for word := range strings.SplitSeq(params, "_") {
			if n, err := strconv.ParseUint(word, 10, 32); err == nil {
				ints = append(ints, uint32(n))
			} else if t := scalarType(word); t != 0 && ints == nil {
				types = append(types, t)
			} else {
				return 0
			}
		}
	}
	return m.TargetType("spirv."+base, types, ints)
}

func scalarType(name string) ir.Type {
	switch name {
	case "void":
		return ir.Void
	case "half":
		return ir.Half
	case "float":
		return ir.Float
	case "double":
		return ir.Double
	case "char", "uchar":
		return ir.I8
	case "short", "ushort":
		return ir.I16
	case "int", "uint":
		return ir.I32
	case "long", "ulong":
		return ir.I64
	}
	return 0
}
