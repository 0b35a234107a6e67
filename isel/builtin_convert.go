package isel

import (
	"strings"

	"github.com/llc-spirv/llcspirv/spirv"
)

// A rounding is a rounding mode that may be absent.
type rounding struct {
	mode   spirv.FPRoundingMode
	stated bool
}

// cutRounding takes a suffix such as "_rte" off a name.
func cutRounding(name string) (string, rounding) {
	for mode, suffix := range [...]string{
		spirv.FPRoundingModeRTE: "_rte", spirv.FPRoundingModeRTZ: "_rtz", spirv.FPRoundingModeRTP: "_rtp", spirv.FPRoundingModeRTN: "_rtn",
	} {
		if rest, ok := strings.CutSuffix(name, suffix); ok {
			return rest, rounding{spirv.FPRoundingMode(mode), true}
		}
	}
	return name, rounding{}
}

// cutLanes takes the length of a vector off a name. It gives zero if there is none.
func cutLanes(name string) (string, int) {
	for lanes, suffix := range [...]string{2: "2", 3: "3", 4: "4", 8: "8", 16: "16"} {
		if rest, ok := strings.CutSuffix(name, suffix); ok && suffix != "" {
			return rest, lanes
		}
	}
	return name, 0
}

// A conversion is what the name convert_<type>[_sat][_<rounding>] asks for.
type conversion struct {
	unsigned, saturate bool
	rounding           rounding
}

func conversionBuiltins(name string) []builtin {
	name, ok := strings.CutPrefix(name, "convert_")
	if !ok {
		return nil
	}
	var conv conversion
	name, conv.rounding = cutRounding(name)
	name, conv.saturate = strings.CutSuffix(name, "_sat")
	name, _ = cutLanes(name)
	switch name, conv.unsigned = strings.CutPrefix(name, "u"); name {
	case "char", "short", "int", "long", "half", "float", "double":
		return []builtin{{shape: "NT", lower: conv.lower}}
	}
	return nil
}

func (conv conversion) lower(s *selector, c builtinCall) spirv.ID {
	from, to, x := c.generic, c.result, s.value(c.args[0])
	if s.m.Lanes(from) != s.m.Lanes(to) {
		s.failCall(c, "its argument and result must have the same number of elements")
	}
	var op spirv.Op
	switch fromFloat, toFloat := s.isFloats(from), s.isFloats(to); {
	case !fromFloat && !toFloat && conv.saturate && c.unsigned != conv.unsigned:
		return s.op(bySign(c.unsigned, spirv.OpSatConvertUToS, spirv.OpSatConvertSToU), s.typ(to), x)
	case from == to:
		return x
	case fromFloat && toFloat:
		op = spirv.OpFConvert
	case fromFloat:
		op = bySign(conv.unsigned, spirv.OpConvertFToU, spirv.OpConvertFToS)
	case toFloat:
		op = bySign(c.unsigned, spirv.OpConvertUToF, spirv.OpConvertSToF)
	default:
		op, conv.rounding = bySign(c.unsigned, spirv.OpUConvert, spirv.OpSConvert), rounding{}
	}
	id := s.op(op, s.typ(to), x)
	s.decorateConversion(id, conv.saturate && s.isInts(to), conv.rounding)
	return id
}

func (s *selector) decorateConversion(id spirv.ID, saturate bool, r rounding) {
	if saturate {
		s.decorate(id, spirv.DecorationSaturatedConversion)
	}
	if r.stated {
		s.decorate(id, spirv.DecorationFPRoundingMode, enum(s, r.mode))
	}
}
