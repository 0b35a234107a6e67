package upgrade

import (
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/internal/mangle"
	"github.com/llc-spirv/llcspirv/ir"
)

// A seed says that a parameter or the result of a function is a handle: an image, a sampler, an event or the like.
type seed struct {
	f     *ir.Function
	place int // the index of a parameter, or result
	typ   ir.Type
	weak  bool // it counts only if no other seed reaches its class
}

const result = -1

// A seeder collects the handles that are declared as plain pointers.
type seeder struct {
	m     *ir.Module
	seeds []seed
}

func findSeeds(m *ir.Module) []seed {
	s := seeder{m: m}
	for _, f := range m.Functions {
		if f.Intrinsic != "" || !s.hasPointer(f.Signature()) && !s.mayTakeOldSampler(f) {
			continue
		}
		if f.CallConv == ir.CallSPIRKernel {
			s.fromKernelMetadata(f)
		}
		if strings.HasPrefix(f.Name, "_Z") && (strings.Contains(f.Name, "ocl_") || strings.Contains(f.Name, "__spirv_")) {
			s.fromMangledName(f)
		}
		if f.IsDeclaration() {
			s.fromBuiltinName(f)
		}
	}
	return s.seeds
}

// mayTakeOldSampler reports whether f may take a sampler as an i32, as in SPIR 1.2.
func (s *seeder) mayTakeOldSampler(f *ir.Function) bool {
	return slices.Contains(f.Signature().Fields, ir.I32) && (f.CallConv == ir.CallSPIRKernel || strings.Contains(f.Name, "ocl_sampler"))
}

func (s *seeder) isOldSampler(f *ir.Function, place int, name string) bool {
	return name == "sampler" && place != result && place < f.NumParams() && f.Signature().Fields[place] == ir.I32
}

func (s *seeder) hasPointer(signature *ir.TypeInfo) bool {
	for _, t := range signature.Fields {
		if s.m.Kind(t) == ir.PointerKind {
			return true
		}
	}
	return s.m.Kind(signature.Elem) == ir.PointerKind
}

func (s *seeder) isPointer(f *ir.Function, place int) bool {
	if place == result {
		return s.m.Kind(f.Signature().Elem) == ir.PointerKind
	}
	return place < f.NumParams() && s.m.Kind(f.Signature().Fields[place]) == ir.PointerKind && f.Attributes().Param(place).Pointee == 0
}

func (s *seeder) add(f *ir.Function, place int, t ir.Type) {
	if t != 0 {
		s.seeds = append(s.seeds, seed{f: f, place: place, typ: t})
	}
}

// addNamed adds a seed of the OpenCL type with the given name, if the place holds a pointer.
func (s *seeder) addNamed(f *ir.Function, place int, name string) {
	if s.isPointer(f, place) || s.isOldSampler(f, place, name) {
		s.add(f, place, openCLType(s.m, name))
	}
}

func (s *seeder) fromKernelMetadata(f *ir.Function) {
	types, accesses := f.Metadata.Find("kernel_arg_base_type"), f.Metadata.Find("kernel_arg_access_qual")
	if types == 0 {
		types = f.Metadata.Find("kernel_arg_type")
	}
	qualifiers := f.Metadata.Find("kernel_arg_type_qual")
	for i := range f.NumParams() {
		name, isTypedef := strings.CutSuffix(s.m.Elem(types, i).Text, "_t")
		if strings.Contains(s.m.Elem(qualifiers, i).Text, "pipe") {
			name = "pipe"
		} else if !isTypedef {
			continue
		}
		switch s.m.Elem(accesses, i).Text {
		case "write_only":
			name += "_wo"
		case "read_write":
			name += "_rw"
		}
		s.addNamed(f, i, name)
	}
}

func (s *seeder) fromMangledName(f *ir.Function) {
	signature, ok := mangle.Parse(f.Name)
	hidden := 0 // parameters before those that the name lists
	if f.Attributes().Param(0).Has(ir.StructRet) {
		hidden++
	}
	if signature.Scoped && hidden+1+len(signature.Params) == f.NumParams() {
		hidden++ // this
	}
	if !ok || signature.Complete && hidden+len(signature.Params) != f.NumParams() || signature.Scoped && !signature.Complete {
		return
	}
	for i, param := range signature.Params {
		// The name of a pipe's type does not say which end it is.
		if name, ok := strings.CutPrefix(param.Name, "ocl_"); ok && param.Pointers == 0 && name != "pipe" {
			s.addMangled(f, hidden+i, name)
		} else if name, ok := strings.CutPrefix(param.Name, "__spirv_"); ok && param.Pointers == 1 && s.isPointer(f, hidden+i) {
			if base, _, _ := strings.Cut(name, "__"); base == "Image" || base == "SampledImage" || base == "Sampler" {
				s.add(f, hidden+i, spirvType(s.m, strings.Replace(name, "__", "._", 1)))
			}
		}
	}
}

// addMangled is like [seeder.addNamed]. In SPIR 1.2 the name of an image's type does not say how it is accessed.
func (s *seeder) addMangled(f *ir.Function, place int, name string) {
	access := name[max(len(name)-3, 0):]
	weak := strings.HasPrefix(name, "image") && access != "_ro" && access != "_wo" && access != "_rw"
	if weak && strings.HasPrefix(mangle.Name(f.Name), "write_image") {
		name += "_wo"
	}
	known := len(s.seeds)
	if s.addNamed(f, place, name); len(s.seeds) > known {
		s.seeds[known].weak = weak
	}
}

// addSampledImage gives the result of f the type that joins its image with a sampler.
func (s *seeder) addSampledImage(f *ir.Function) {
	if f.NumParams() != 2 {
		return
	}
	image := f.Signature().Fields[0]
	for i := len(s.seeds) - 1; i >= 0 && s.seeds[i].f == f; i-- {
		if s.seeds[i].place == 0 {
			image = s.seeds[i].typ
		}
	}
	if info := s.m.Info(image); info.Kind == ir.TargetKind && s.isPointer(f, result) {
		s.addNamed(f, 1, "sampler")
		s.add(f, result, s.m.TargetType("spirv.SampledImage", info.Fields, info.Ints))
	}
}

// fromBuiltinName knows the handles that mangled names leave out: results, and the parameters of what clang calls by itself.
func (s *seeder) fromBuiltinName(f *ir.Function) {
	name := mangle.Name(f.Name)
	switch name {
	case samplerInitializer:
		s.addNamed(f, result, "sampler")
	case "async_work_group_copy", "async_work_group_strided_copy":
		s.addNamed(f, result, "event")
	case "__spirv_SampledImage":
		s.addSampledImage(f)
	case "create_user_event":
		s.addNamed(f, result, "clk_event")
	case "get_default_queue":
		s.addNamed(f, result, "queue")
	}
	if strings.HasPrefix(name, "__enqueue_kernel_") {
		s.addNamed(f, 0, "queue")
	}
	name, isImplicit := strings.CutPrefix(name, "__")
	if !isImplicit {
		return
	}
	switch name = strings.TrimPrefix(strings.TrimPrefix(name, "work_group_"), "sub_group_"); name {
	case "read_pipe_2", "read_pipe_4", "reserve_read_pipe", "commit_read_pipe", "get_pipe_num_packets_ro", "get_pipe_max_packets_ro":
		s.addNamed(f, 0, "pipe_ro")
	case "write_pipe_2", "write_pipe_4", "reserve_write_pipe", "commit_write_pipe", "get_pipe_num_packets_wo", "get_pipe_max_packets_wo":
		s.addNamed(f, 0, "pipe_wo")
	}
	switch name {
	case "reserve_read_pipe", "reserve_write_pipe":
		s.addNamed(f, result, "reserve_id")
	case "read_pipe_4", "write_pipe_4", "commit_read_pipe", "commit_write_pipe":
		s.addNamed(f, 1, "reserve_id")
	}
}
