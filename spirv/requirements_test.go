package spirv

import (
	"testing"

	"github.com/llc-spirv/llcspirv/internal/testenv"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type ask func(*Requirements) error

func askOp(op Op) ask { return func(r *Requirements) error { return r.NeedOp(op) } }

func askEnum[E Enum](e E) ask { return func(r *Requirements) error { return Need(r, e) } }

func askVersion(v Version) ask { return func(r *Requirements) error { return r.NeedVersion(v) } }

func askInst(op Op, operands ...Word) ask {
	return func(r *Requirements) error { return r.NeedInst(AppendInst(nil, op, operands...)) }
}

func TestRequirements(t *testing.T) {
	all := Policy{Extensions: AllExtensions()}
	for _, test := range []struct {
		name         string
		policy       Policy
		asks         []ask
		version      Version
		capabilities []Capability
		extensions   []Extension
	}{
		{"nothing", Policy{}, []ask{askOp(OpIAdd)}, Version1_0, nil, nil},
		{"least version", Policy{MinVersion: Version1_2}, nil, Version1_2, nil, nil},
		{"implied are dropped", Policy{}, []ask{askEnum(CapabilityInt64), askEnum(CapabilityInt64Atomics), askOp(OpGenericCastToPtr), askEnum(CapabilityVector16)},
			Version1_0, []Capability{CapabilityVector16, CapabilityInt64Atomics}, nil},
		{"declared alternative", Policy{}, []ask{askEnum(CapabilityKernel), askEnum(DecorationSpecId)},
			Version1_0, []Capability{CapabilityKernel}, nil},
		{"no Kernel in a shader", Policy{}, []ask{askEnum(CapabilityShader), askEnum(BuiltInSubgroupSize)},
			Version1_3, []Capability{CapabilityShader, CapabilityGroupNonUniform}, nil},
		{"alternative without an extension", all, []ask{askEnum(BuiltInSubgroupEqMask)},
			Version1_3, []Capability{CapabilityGroupNonUniformBallot}, nil},
		{"alternative that is allowed", Policy{Forbidden: Capabilities(CapabilityShader)}, []ask{askEnum(DecorationSpecId)},
			Version1_0, []Capability{CapabilityKernel}, nil},
		{"extension before a higher version", all, []ask{askOp(OpSDot)},
			Version1_0, []Capability{CapabilityDotProduct}, []Extension{SPV_KHR_integer_dot_product}},
		{"core where the version has it", Policy{MinVersion: Version1_6, Extensions: AllExtensions()}, []ask{askOp(OpSDot)},
			Version1_6, []Capability{CapabilityDotProduct}, nil},
		{"core without the extension", Policy{}, []ask{askOp(OpSDot)}, Version1_6, []Capability{CapabilityDotProduct}, nil},
		{"extension below core", Policy{MaxVersion: Version1_4, Extensions: AllExtensions()}, []ask{askOp(OpSDot)},
			Version1_0, []Capability{CapabilityDotProduct}, []Extension{SPV_KHR_integer_dot_product}},
		{"extension once core is out of reach", all, []ask{askEnum(DecorationBufferBlock), askEnum(DecorationNoSignedWrap)},
			Version1_0, []Capability{CapabilityShader}, []Extension{SPV_KHR_no_integer_wrap_decoration}},
		{"each bit of a mask", Policy{}, []ask{askEnum(ImageOperandsLod | ImageOperandsSignExtend | ImageOperandsOffset)},
			Version1_4, []Capability{CapabilityShader, CapabilityImageGatherExtended}, nil},
		{"parameters of enumerants", all, []ask{askInst(OpDecorate, 1, Word(DecorationLinkageAttributes), 'f', Word(LinkageTypeLinkOnceODR))},
			Version1_0, []Capability{CapabilityLinkage}, []Extension{SPV_KHR_linkonce_odr}},
		{"mask of a load", Policy{}, []ask{askInst(OpLoad, 1, 2, 3, Word(MemoryAccessAligned|MemoryAccessNonPrivatePointer), 4)},
			Version1_5, []Capability{CapabilityVulkanMemoryModel}, nil},
		{"mask of a store", Policy{}, []ask{askInst(OpStore, 1, 2), askInst(OpStore, 1, 2, Word(MemoryAccessNonPrivatePointer))},
			Version1_5, []Capability{CapabilityVulkanMemoryModel}, nil},
		{"operands decide", Policy{}, []ask{askInst(OpGroupNonUniformIAdd, 1, 2, 3, Word(GroupOperationClusteredReduce), 4, 5)},
			Version1_3, []Capability{CapabilityGroupNonUniformClustered}, nil},
		{"constant operation", Policy{}, []ask{askInst(OpSpecConstantOp, 1, 2, Word(OpInBoundsPtrAccessChain), 3, 4)},
			Version1_0, []Capability{CapabilityAddresses}, nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			r := NewRequirements(test.policy)
			for _, ask := range test.asks {
				require.NoError(t, ask(r))
			}
			assert.Equal(t, test.version, r.Version())
			assert.Equal(t, test.capabilities, r.Capabilities())
			assert.Equal(t, test.extensions, r.Extensions())
		})
	}
}

func TestRefusals(t *testing.T) {
	for _, test := range []struct {
		policy Policy
		asks   []ask // the last is refused
		want   string
	}{
		{Policy{}, []ask{askOp(OpAssumeTrueKHR)},
			"OpAssumeTrueKHR needs SPV_KHR_expect_assume, which is not enabled; add -spirv-ext=+SPV_KHR_expect_assume"},
		{Policy{}, []ask{askEnum(LinkageTypeLinkOnceODR)},
			"LinkageType LinkOnceODR needs SPV_KHR_linkonce_odr, which is not enabled; add -spirv-ext=+SPV_KHR_linkonce_odr"},
		{Policy{MaxVersion: Version1_4}, []ask{askOp(OpSDot)},
			"OpSDot needs SPV_KHR_integer_dot_product, which is not enabled; add -spirv-ext=+SPV_KHR_integer_dot_product or allow SPIR-V 1.6"},
		{Policy{MaxVersion: Version1_2}, []ask{askOp(OpGroupNonUniformElect)},
			"OpGroupNonUniformElect needs SPIR-V 1.3 but the target allows only 1.2"},
		{Policy{}, []ask{askEnum(CapabilityShader), askEnum(DecorationFPFastMathMode)},
			"Decoration FPFastMathMode needs SPV_KHR_float_controls2, which is not enabled; add -spirv-ext=+SPV_KHR_float_controls2"},
		{Policy{Forbidden: Capabilities(CapabilityInt64)}, []ask{askEnum(CapabilityInt64Atomics)},
			"Capability Int64Atomics needs the Int64 capability, which the target environment does not allow"},
		{Policy{MinVersion: Version1_6}, []ask{askOp(OpLessOrGreater)},
			"OpLessOrGreater exists only up to SPIR-V 1.5 but the module needs 1.6"},
		{Policy{}, []ask{askOp(OpLessOrGreater), askVersion(Version1_6)},
			"needs SPIR-V 1.6 but the module uses OpLessOrGreater, which exists only up to 1.5"},
	} {
		r := NewRequirements(test.policy)
		last := len(test.asks) - 1
		for _, ask := range test.asks[:last] {
			require.NoError(t, ask(r))
		}
		before := *r
		var refusal *RefusedError
		require.ErrorAs(t, test.asks[last](r), &refusal)
		assert.EqualError(t, refusal, test.want)
		assert.True(t, before == *r, "a refusal records nothing")
	}
}

func TestUndefinedFeatures(t *testing.T) {
	r := NewRequirements(Policy{})
	assert.ErrorContains(t, r.NeedOp(0xffff), "opcode 65535 is not defined")
	assert.ErrorContains(t, r.NeedCapability(99999), "Capability 99999 is not defined")
	assert.ErrorContains(t, r.needEnum(KindMemoryAccess, 1<<31), "MemoryAccess 2147483648 is not defined")
	assert.ErrorContains(t, r.NeedExtInst(SetGLSL, 999), "GLSL.std.450 999 is not defined")
}

func TestAllowsRecordsNothing(t *testing.T) {
	r := NewRequirements(Policy{MaxVersion: Version1_3})
	assert.True(t, r.AllowsOp(OpGroupNonUniformElect))
	assert.False(t, r.AllowsOp(OpCopyLogical))
	assert.True(t, r.AllowsEnum(KindCapability, Word(CapabilityFloat64)))
	assert.False(t, r.AllowsEnum(KindImageOperands, Word(ImageOperandsLod|ImageOperandsSignExtend)))
	assert.Equal(t, Version1_0, r.Version())
	assert.Empty(t, r.Capabilities())
}

func TestMerge(t *testing.T) {
	r := NewRequirements(Policy{})
	require.NoError(t, r.NeedCapability(CapabilityInt64))
	part, old := *r, *r
	require.NoError(t, part.NeedCapability(CapabilityInt64Atomics))
	require.NoError(t, part.NeedVersion(Version1_6))
	require.NoError(t, old.NeedOp(OpLessOrGreater))

	require.NoError(t, r.Merge(&part))
	assert.Equal(t, Version1_6, r.Version())
	assert.Equal(t, []Capability{CapabilityInt64Atomics}, r.Capabilities())
	assert.ErrorContains(t, r.Merge(&old), "OpLessOrGreater")
}

// Whatever a version allows, one module can declare all together.
func TestValidatorAcceptsEveryCapability(t *testing.T) {
	for v := Version1_0; v <= LatestVersion; v += Version1_1 - Version1_0 {
		m := NewModule(Policy{MaxVersion: v, Extensions: AllExtensions(), Forbidden: Capabilities(
			CapabilityBindlessTextureNV, CapabilityGraphARM, // each calls for an instruction of its own
		)})
		span := kindTable[KindCapability].byValue
		for _, e := range entries[span.start:span.end] {
			_ = m.NeedCapability(Capability(e.value))
		}
		require.Greater(t, len(m.Capabilities()), 150)
		model := MemoryModelOpenCL
		if m.Has(CapabilityVulkanMemoryModel) {
			model = MemoryModelVulkan
		}
		m.MemoryModel = AppendInst(nil, OpMemoryModel, Word(AddressingModelLogical), Word(model))
		testenv.Validate(t, Encode(m.Words()), "--target-env", "spv"+v.String())
	}
}

func BenchmarkNeedInst(b *testing.B) {
	r := NewRequirements(Policy{})
	load := AppendInst(nil, OpLoad, 1, 2, 3, Word(MemoryAccessAligned), 4)
	b.ReportAllocs()
	for b.Loop() {
		if err := r.NeedInst(load); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkSmallModule(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		m := NewModule(Policy{})
		for _, op := range []Op{OpLoad, OpStore, OpInBoundsPtrAccessChain, OpGenericCastToPtr, OpIAdd} {
			if err := m.NeedOp(op); err != nil {
				b.Fatal(err)
			}
		}
		m.Words()
	}
}
