package isel

import (
	"strings"

	"github.com/llc-spirv/llcspirv/internal/mangle"
	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// A builtin is a row of a table of OpenCL C's built-in functions. A name may have several rows.
type builtin struct {
	name  string
	shape shape
	lower lowering
	// code is for lower to read: most often an opcode or an instruction of OpenCL.std.
	// If the generic type is unsigned, unsignedCode takes its place unless it is zero.
	code, unsignedCode spirv.Word
}

// A lowering selects one call of a built-in and returns the id of its result, or zero.
type lowering func(s *selector, c builtinCall) spirv.ID

// A boundBuiltin is a row together with the declaration that it fits.
type boundBuiltin struct {
	builtin
	mangled  mangle.Signature
	generic  ir.Type // what the shape's F, G or T stands for
	unsigned bool    // the generic type is
	result   ir.Type
}

// A builtinCall is one call of a built-in.
type builtinCall struct {
	*boundBuiltin
	inst ir.Value
	args []ir.Value
}

// builtinFamilies holds the built-ins whose names are made of parts. Each returns the rows for a name, or none.
var builtinFamilies = [...]func(name string) []builtin{
	conversionBuiltins, vectorAccessBuiltins, atomicBuiltins, texelBuiltins, collectiveBuiltins, intelFamilyBuiltins, avcBuiltins,
	friendlyBuiltins, narrowFloatBuiltins,
}

// findBuiltin returns the built-in that f declares, or nil. A function that
// has a built-in's name but none of its types is the user's own overload.
func (s *selector) findBuiltin(f *ir.Function) *boundBuiltin {
	name := builtinName(f)
	if name == "" || s.target.Vulkan {
		return nil
	}
	for _, table := range [...][]builtin{
		workItemBuiltins[:], mathBuiltins[:], integerBuiltins[:], commonBuiltins[:], relationalBuiltins[:], selectionBuiltins[:],
		synchronizationBuiltins[:], memoryBuiltins[:], imageBuiltins[:], stdPointerBuiltins[:], groupBuiltins[:], subgroupMaskBuiltins[:],
		pipeBuiltins[:], enqueueBuiltins[:], khrBuiltins[:], intelBuiltins[:], amdBuiltins[:],
	} {
		for i := range table {
			if table[i].name != name {
				continue
			}
			if bound := s.bind(&table[i], f); bound != nil {
				return bound
			}
		}
	}
	for _, family := range builtinFamilies {
		rows := family(name)
		for i := range rows {
			if bound := s.bind(&rows[i], f); bound != nil {
				return bound
			}
		}
	}
	return nil
}

// builtinName returns the name by which f could be a built-in, or "".
func builtinName(f *ir.Function) string {
	name := mangle.Name(f.Name)
	// C's own sqrt or select is no built-in: those are mangled, but for printf and the helpers of front ends.
	if name == f.Name && name != "printf" && !strings.HasPrefix(name, "__") {
		return ""
	}
	return name
}

func (s *selector) bind(row *builtin, f *ir.Function) *boundBuiltin {
	generic, param, ok := s.match(row.shape, f.Signature())
	if !ok {
		return nil
	}
	if lanes := s.m.Lanes(generic); row.shape != anyShape && lanes > 0 && !s.target.HasCoreLanes(lanes) {
		return nil // OpenCL C has no such vectors
	}
	b := &boundBuiltin{builtin: *row, generic: generic, result: f.Signature().Elem}
	b.mangled, _ = mangle.Parse(f.Name)
	if b.unsigned = b.mangled.Param(param).Kind == mangle.Unsigned; b.unsigned && b.unsignedCode != 0 {
		b.code = b.unsignedCode
	}
	return b
}

// failCall ends with an error about a call whose types fit a built-in in outline only.
func (s *selector) failCall(c builtinCall, problem string) {
	s.fail("@%s: %s", s.f.Callee(c.inst).Name, problem)
}

// argument returns argument i as its letter in the shape asks: splat, or cast to the right pointee.
func (s *selector) argument(c builtinCall, i int) spirv.ID {
	switch arg, letter := c.args[i], c.shape.param(i); letter {
	case 't', 'i':
		return s.splat(arg, s.m.Like(c.generic, s.m.Scalar(s.f.TypeOf(arg))))
	case 'P':
		return s.writablePointerTo(c, arg, c.generic)
	case 'Q':
		return s.writablePointerTo(c, arg, s.m.Like(c.generic, ir.I32))
	case 'g':
		return s.genericPointerTo(arg, ir.I8)
	case 'z':
		return s.size(arg)
	default:
		return s.plainValue(arg)
	}
}

func (s *selector) writablePointerTo(c builtinCall, pointer ir.Value, pointee ir.Type) spirv.ID {
	s.checkWritable(c, pointer)
	return s.pointerTo(pointer, pointee)
}

func (s *selector) checkWritable(c builtinCall, pointer ir.Value) {
	if target.IsReadOnly(s.spaceOf(pointer)) {
		s.failCall(c, "it writes through a pointer to read-only memory; pass one to private, local or global memory")
	}
}

// arguments appends all the arguments of c to dst.
func (s *selector) arguments(dst []spirv.ID, c builtinCall) []spirv.ID {
	for i := range c.args {
		dst = append(dst, s.argument(c, i))
	}
	return dst
}

// literals returns the arguments of c as numbers.
func (s *selector) literals(c builtinCall) (words []spirv.Word) {
	for _, arg := range c.args {
		n, fixed := s.m.Uint(arg)
		if !fixed {
			s.failCall(c, "its arguments must be constants")
		}
		words = append(words, spirv.Word(n))
	}
	return words
}

// asStd lowers a built-in that is an instruction of OpenCL.std.
func asStd(s *selector, c builtinCall) spirv.ID {
	return s.extInst(spirv.SetOpenCL, c.code, s.typ(c.result), s.arguments(make([]spirv.ID, 0, 4), c)...)
}

// asOp lowers a built-in that is a core instruction with the same operands.
func asOp(s *selector, c builtinCall) spirv.ID {
	return s.opOrDo(spirv.Op(c.code), c.result, s.arguments(make([]spirv.ID, 0, 4), c)...)
}

// asTest is like [asOp] for an instruction that gives a bool.
func asTest(s *selector, c builtinCall) spirv.ID {
	return s.boolAs(s.op(spirv.Op(c.code), s.typ(ir.I1), s.arguments(nil, c)...), c.result)
}

func bySign[T ~uint8 | ~uint16 | ~uint32](unsigned bool, ifUnsigned, ifSigned T) T {
	if unsigned {
		return ifUnsigned
	}
	return ifSigned
}
