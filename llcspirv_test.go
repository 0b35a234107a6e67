package llcspirv_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/ir/asm"
)

func saxpy(t testing.TB) []byte {
	source, err := os.ReadFile("examples/saxpy.ll")
	require.NoError(t, err)
	return source
}

// manyFunctions is large enough to be compiled on several goroutines, and gives every pass something to do.
func manyFunctions() []byte {
	text := []byte("target triple = \"spirv64\"\ndeclare i24 @llvm.uadd.sat.i24(i24, i24)\n")
	for i := range 1500 {
		text = fmt.Appendf(text, `define spir_kernel void @k%d(ptr addrspace(1) %%p) {
  %%slot = alloca <5 x i24>
  %%x = load i24, ptr addrspace(1) %%p
  %%y = call i24 @llvm.uadd.sat.i24(i24 %%x, i24 %[1]d)
  %%v = insertelement <5 x i24> zeroinitializer, i24 %%y, i32 %d
  store <5 x i24> %%v, ptr %%slot
  %%w = load i%d, ptr %%slot
  store i%[3]d %%w, ptr addrspace(1) %%p
  %%old = atomicrmw nand ptr addrspace(1) %%p, i8 %d monotonic
  ret void
}
`, i, i%5, 9+i%60, i%100)
	}
	return text
}

func TestConcurrentCompilesAgree(t *testing.T) {
	source, opts := manyFunctions(), llcspirv.Options{OptLevel: 2}
	m, err := llcspirv.Parse("many.ll", source)
	require.NoError(t, err)
	before, percent := asm.Print(m), debug.SetGCPercent(100)
	want, err := llcspirv.Compile("many.ll", source, opts)
	require.NoError(t, err)

	var all sync.WaitGroup
	for range 2 {
		all.Go(func() {
			got, err := llcspirv.Compile("many.ll", source, opts)
			assert.NoError(t, err)
			assert.True(t, assert.ObjectsAreEqual(want, got), "from text")
		})
		all.Go(func() {
			got, err := llcspirv.CompileModule(t.Context(), m, opts)
			assert.NoError(t, err)
			assert.True(t, assert.ObjectsAreEqual(want, got), "from one shared module")
		})
	}
	all.Wait()
	assert.True(t, string(before) == string(asm.Print(m)), "the module is left unchanged")
	assert.Equal(t, 100, debug.SetGCPercent(percent))
}

func TestCancel(t *testing.T) {
	m, err := llcspirv.Parse("saxpy.ll", saxpy(t))
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	var passes []string
	result, err := llcspirv.CompileModule(ctx, m, llcspirv.Options{AfterPass: func(pass string, _ *ir.Module) {
		passes = append(passes, pass)
		cancel()
	}})
	assert.Nil(t, result)
	assert.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, []string{"verify"}, passes)
}

func TestIndependentErrorsComeTogether(t *testing.T) {
	_, err := llcspirv.Compile("two.ll", []byte(`target triple = "spirv64"
define spir_kernel void @a(ptr addrspace(77) %p) {
  ret void
}
define spir_func void @b(ptr addrspace(2) %p) {
  %q = addrspacecast ptr addrspace(2) %p to ptr addrspace(4)
  ret void
}`), llcspirv.Options{})
	list, ok := errors.AsType[llcspirv.Errors](err)
	require.True(t, ok)
	require.Len(t, list, 2)
	assert.Equal(t, "a", list[0].Function)
	assert.Equal(t, []int{6, 3}, []int{list[1].Line, list[1].Column})
	first, _ := errors.AsType[*llcspirv.Error](err)
	assert.Same(t, list[0], first)
}

func TestBadOptions(t *testing.T) {
	for option, opts := range map[string]llcspirv.Options{
		"Triple": {Triple: "spirv64v9.9"}, "OptLevel": {OptLevel: 4}, "MaxVersion": {MaxVersion: "2"},
		"Environment": {Environment: "metal"}, "Extensions": {Extensions: []string{"SPV_KHR_nothing"}},
	} {
		_, err := llcspirv.Compile("saxpy.ll", saxpy(t), opts)
		bad, ok := errors.AsType[*llcspirv.OptionError](err)
		require.True(t, ok, option)
		assert.Equal(t, option, bad.Option)
	}
}

func TestNilModuleIsAnError(t *testing.T) {
	_, err := llcspirv.CompileModule(t.Context(), nil, llcspirv.Options{})
	assert.ErrorContains(t, err, "the module is nil")
	_, err = llcspirv.Optimize(t.Context(), nil, llcspirv.Options{})
	assert.ErrorContains(t, err, "the module is nil")
}

func TestInternalFaultIsAnError(t *testing.T) {
	_, err := llcspirv.Compile("saxpy.ll", saxpy(t), llcspirv.Options{AfterPass: func(string, *ir.Module) { panic("broken") }})
	assert.ErrorContains(t, err, "internal fault")
	assert.ErrorContains(t, err, "broken")
}

func TestReflectKernel(t *testing.T) {
	result, err := llcspirv.Compile("k.ll", []byte(`target triple = "spirv32"
%s = type { i8, <3 x float>, [3 x i16] }
define spir_kernel void @k(ptr byval(%s) %params, ptr addrspace(3) %tile, i16 %n,
    target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1) %out, target("spirv.Sampler") %how) !reqd_work_group_size !0 {
  ret void
}
!0 = !{i32 8, i32 4, i32 1}`), llcspirv.Options{})
	require.NoError(t, err)
	r := result.Reflect()
	assert.Equal(t, "1.0", r.Version)
	assert.Subset(t, r.Capabilities, []string{"ImageBasic", "Int16"})
	assert.Equal(t, []llcspirv.EntryPoint{{Name: "k", Stage: "Kernel", WorkgroupSize: [3]uint32{8, 4, 1}, Arguments: []llcspirv.Argument{
		{Name: "params", Kind: "value", Size: 48},
		{Name: "tile", Kind: "pointer", Size: 4, AddressSpace: "local"},
		{Name: "n", Kind: "value", Size: 2},
		{Name: "out", Kind: "image", Access: "WriteOnly"},
		{Name: "how", Kind: "sampler"},
	}}}, r.EntryPoints)
}

func TestUTF16IsNamed(t *testing.T) {
	_, err := llcspirv.Compile("k.ll", []byte("\xff\xfe;\x00\n\x00"), llcspirv.Options{})
	assert.ErrorContains(t, err, "UTF-16")
}

func TestTextVariantsGiveOneModule(t *testing.T) {
	text := string(saxpy(t))
	want, err := llcspirv.Compile("k.ll", []byte(text), llcspirv.Options{})
	require.NoError(t, err)
	for name, variant := range map[string]string{
		"crlf": strings.ReplaceAll(text, "\n", "\r\n"), "bom": "\ufeff" + text,
		"tabs": strings.ReplaceAll(text, "  ", "\t"), "comment": "; größe 大小\n" + text,
	} {
		got, err := llcspirv.Compile("größe.ll", []byte(variant), llcspirv.Options{})
		require.NoError(t, err, name)
		assert.Equal(t, want, got, name)
	}
}
