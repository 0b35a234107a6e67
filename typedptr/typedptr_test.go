package typedptr_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/ir/asm"
	"github.com/llc-spirv/llcspirv/spirv"
	"github.com/llc-spirv/llcspirv/typedptr"
)

// pointees returns what each named pointer of a module points to, with a star for each further level.
func pointees(t *testing.T, text string) map[string]string {
	m, err := asm.Parse("test.ll", []byte(text), asm.Options{})
	require.NoError(t, err)
	require.NoError(t, m.Verify())
	types, found := typedptr.Infer(m), map[string]string{}
	for _, f := range m.Functions {
		for v, pointee := range types.Locals(f) {
			stars := ""
			for _, held := typedptr.Split(m.Info(pointee)); held != 0; _, held = typedptr.Split(m.Info(pointee)) {
				pointee, stars = held, stars+"*"
			}
			if name := f.NameOf(ir.Value(v)); name != "" && pointee != 0 {
				found[name] = m.TypeString(pointee) + stars
			}
		}
	}
	return found
}

func TestDefinitionsComeBeforeUses(t *testing.T) {
	assert.Equal(t, map[string]string{
		"copy": "{ i32, i32 }", "used": "float", "idle": "i8", "stepped": "i16", "local": "i32", "bytes": "i8", "field": "i32",
	}, pointees(t, `define void @f(ptr byval({ i32, i32 }) %copy, ptr %used, ptr %idle, ptr %stepped) {
  %local = alloca i32
  store float 1.0, ptr %local
  store i64 0, ptr %copy
  store float 1.0, ptr %used
  store i8 0, ptr %used
  %bytes = getelementptr i8, ptr %stepped, i64 2
  store i16 0, ptr %stepped
  %field = getelementptr { i32, i32 }, ptr %copy, i64 0, i32 1
  ret void
}`))
}

func TestTypesCrossCallsAndMemory(t *testing.T) {
	assert.Equal(t, map[string]string{"p": "double", "slot": "double*", "back": "double", "q": "double", "r": "double"},
		pointees(t, `define internal ptr @keep(ptr %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %back = load ptr, ptr %slot
  ret ptr %back
}
define void @f(ptr %q) {
  %r = call ptr @keep(ptr %q)
  store double 0.0, ptr %r
  ret void
}`))
}

func TestMangledNameDecidesForLinking(t *testing.T) {
	assert.Equal(t, map[string]string{"floats": "<4 x float>", "table": "i32*", "object": "i8"},
		pointees(t, `define void @_Z1fPDv4_fPPiP3Foo(ptr %floats, ptr %table, ptr %object) {
  store i64 0, ptr %floats
  store i64 0, ptr %object
  ret void
}`))
}

func TestCheck(t *testing.T) {
	const word, float, pointer, variable, loaded = 1, 2, 3, 4, 5
	load := func(typ spirv.ID) []spirv.Word {
		m := spirv.NewModule(spirv.Policy{})
		m.LastID = loaded
		m.Globals = spirv.AppendInst(m.Globals, spirv.OpTypeInt, word, 32, 0)
		m.Globals = spirv.AppendInst(m.Globals, spirv.OpTypeFloat, float, 32)
		m.Globals = spirv.AppendInst(m.Globals, spirv.OpTypePointer, pointer, spirv.Word(spirv.StorageClassWorkgroup), word)
		m.Globals = spirv.AppendInst(m.Globals, spirv.OpVariable, pointer, variable, spirv.Word(spirv.StorageClassWorkgroup))
		return m.Words(spirv.AppendInst(nil, spirv.OpLoad, typ, loaded, variable))
	}
	assert.NoError(t, typedptr.Check(load(word)))
	assert.ErrorContains(t, typedptr.Check(load(float)), "OpLoad")
}
