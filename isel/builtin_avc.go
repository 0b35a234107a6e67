package isel

import (
	"slices"
	"strings"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// avcBuiltins covers cl_intel_device_side_avc_motion_estimation, whose instructions are named after its functions.
func avcBuiltins(name string) []builtin {
	if rest, ok := strings.CutPrefix(name, "intel_sub_group_avc_"); ok && strings.IndexByte(rest, '_') == len("ime") {
		return []builtin{{name: rest, shape: anyShape, lower: lowerAVC}}
	}
	return nil
}

// avcOp finds the instruction for a function, where the two are named differently too.
func avcOp(name string, args int) (spirv.Op, bool) {
	const streamout = "ime_get_streamout_"
	switch {
	case strings.HasPrefix(name, streamout) && args == 2:
		name = streamout + "single_reference_" + name[len(streamout):]
	case strings.HasPrefix(name, streamout):
		name = streamout + "dual_reference_" + name[len(streamout):]
	case name == "sic_configure_ipe" && args == 8:
		name += "_luma"
	case name == "sic_configure_ipe":
		name += "_luma_chroma"
	case strings.HasSuffix(name, "multi_reference") && args == 5:
		name += "_interlaced"
	case name == "sic_set_skc_bilinear_filter_enable":
		name = "sic_set_bilinear_filter_enable"
	case name == "mce_get_best_inter_distortion":
		name += "s"
	case name == "mce_get_inter_minor_shapes":
		name = "mce_get_inter_minor_shape"
	}
	return spirv.OpByName("OpSubgroupAvc" + camelCase(name) + "INTEL")
}

func camelCase(name string) (camel string) {
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '_' }) {
		camel += strings.ToUpper(word[:1]) + word[1:]
	}
	return camel
}

func lowerAVC(s *selector, c builtinCall) spirv.ID {
	operands := s.avcOperands(c)
	apply := func(name string, t ir.Type, operands ...spirv.ID) spirv.ID {
		op, ok := avcOp(name, len(c.args))
		if !ok || len(op.Arguments()) != len(operands) || t == ir.Void {
			s.failCall(c, "the motion estimation extension has no such function")
		}
		return s.op(op, s.typ(t), operands...)
	}
	if _, ok := avcOp(c.name, len(c.args)); ok || len(operands) == 0 {
		return apply(c.name, c.result, operands...)
	}
	// The other functions are those of the common engine, mce, on the last argument converted.
	engine, function, _ := strings.Cut(c.name, "_")
	object, last := "result", len(operands)-1
	if strings.HasPrefix(function, "set_") {
		object = "payload"
	}
	common := s.m.TargetType("spirv.AvcMce"+camelCase(object)+"INTEL", nil, nil)
	operands[last] = apply(engine+"_convert_to_mce_"+object, common, operands[last])
	if object == "result" {
		return apply("mce_"+function, c.result, operands...)
	}
	return apply("mce_convert_to_"+engine+"_payload", c.result, apply("mce_"+function, common, operands...))
}

// avcOperands joins each image with the sampler, which is then no operand of its own.
func (s *selector) avcOperands(c builtinCall) (operands []spirv.ID) {
	sampler := slices.IndexFunc(c.args, func(v ir.Value) bool { return s.isTarget(s.f.TypeOf(v), "spirv.Sampler") })
	for i, arg := range c.args {
		id := s.value(arg)
		if _, isImage := s.imageOf(s.f.TypeOf(arg)); isImage && sampler >= 0 {
			typ := s.dedup.Type(spirv.OpTypeVmeImageINTEL, s.typeOf(arg))
			id = s.op(spirv.OpVmeImageINTEL, typ, id, s.value(c.args[sampler]))
		}
		if i != sampler {
			operands = append(operands, id)
		}
	}
	return operands
}
