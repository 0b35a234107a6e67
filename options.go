package llcspirv

import (
	"fmt"
	"strings"

	"github.com/llc-spirv/llcspirv/internal/target"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// Options control a compile. The zero value takes the target from the module and does not optimize.
type Options struct {
	// Triple overrides the module's target, as in "spirv64-unknown-unknown" or "spirv-unknown-vulkan1.3-compute".
	Triple string
	// Environment holds the module to what a version of an API allows: "opencl1.2",
	// "opencl2.0" to "opencl2.2", "opencl3.0", or "vulkan1.1" to "vulkan1.4".
	Environment string
	// MaxVersion is the highest version of SPIR-V that may be used, as in "1.2".
	MaxVersion string
	// Extensions lists the SPIR-V extensions that may be used, by name or as "all"
	// or "khr". An item that starts with "-" takes away from those before it.
	Extensions []string
	// UnknownIntrinsics holds prefixes such as "llvm.genx.". An intrinsic that has
	// one and is not known is imported as a function, where it would be an error.
	UnknownIntrinsics []string

	// OptLevel is 0 to 3. From 1 on, the optimizer runs.
	OptLevel int
	// NoContraction forbids an OpenCL driver to fuse a multiplication and an addition, even where the IR allows it.
	NoContraction bool
	// DebugInfo writes the IR's debug information as NonSemantic.Shader.DebugInfo.100.
	// It enables SPV_KHR_non_semantic_info. Names and lines are written without it.
	DebugInfo bool
	// Strip leaves out names, lines and debug information.
	Strip bool

	// VerifyEach checks the module after every pass, to find a fault of the compiler's.
	VerifyEach bool
	// AfterPass, if not nil, is called after each of the [Passes] that runs. It must not
	// change or keep the module, which is nil after reading and after selection.
	AfterPass func(pass string, m *ir.Module)
}

// An OptionError is a fault in the [Options] that shows without a module.
type OptionError struct {
	Option  string // the name of the field
	Message string
}

func (e *OptionError) Error() string { return e.Message }

// Check returns an [*OptionError] if the options are not valid. Every compile does this first.
func (o *Options) Check() error {
	_, err := o.restrictions()
	return err
}

// restrictions is what the options add to a triple.
type restrictions struct {
	environment *target.Environment // nil if there is none
	maxVersion  spirv.Version
	extensions  target.ExtensionChoice
}

func (o *Options) restrictions() (r restrictions, err error) {
	if o.OptLevel < 0 || o.OptLevel > 3 {
		return r, &OptionError{"OptLevel", fmt.Sprintf("there is no optimization level %d; use 0 to 3", o.OptLevel)}
	}
	if o.Triple != "" {
		if _, err := target.Parse(o.Triple); err != nil {
			return r, &OptionError{"Triple", err.Error()}
		}
	}
	if o.Environment != "" {
		if r.environment, err = target.ParseEnvironment(o.Environment); err != nil {
			return r, &OptionError{"Environment", err.Error()}
		}
	}
	r.maxVersion = spirv.LatestVersion
	if o.MaxVersion != "" {
		var ok bool
		if r.maxVersion, ok = spirv.VersionByName(o.MaxVersion); !ok {
			return r, &OptionError{"MaxVersion", fmt.Sprintf("there is no SPIR-V %q; use 1.0 to %v", o.MaxVersion, spirv.LatestVersion)}
		}
	}
	if r.extensions, err = target.ParseExtensions(strings.Join(o.Extensions, ",")); err != nil {
		return r, &OptionError{"Extensions", err.Error()}
	}
	if o.DebugInfo {
		r.extensions.Enabled.Add(spirv.SPV_KHR_non_semantic_info)
	}
	return r, nil
}

// chooseTarget sets the target of the compilation, and the triple and data layout of m to match.
func (c *compilation) chooseTarget(m *ir.Module) error {
	overridden := c.Triple != ""
	if overridden {
		m.Triple = c.Triple
	}
	if m.Triple == "" {
		return m.Errorf(0, "the module names no target; add -mtriple=spirv64-unknown-unknown, or another SPIR-V triple")
	}
	t, err := target.Parse(m.Triple)
	if err != nil {
		return m.Errorf(0, "%v. Compile the source for such a target, or override the module's with -mtriple", err)
	}
	if err := t.Restrict(c.environment, c.maxVersion); err != nil {
		return m.Errorf(0, "%v", err)
	}
	t.Extensions, t.Named, t.UnknownIntrinsics = c.extensions.Enabled, c.extensions.Named, c.UnknownIntrinsics
	c.target = t

	// As in llc, a triple that overrides the width of pointers brings its own layout.
	if m.Layout().Text == "" || overridden && !t.Suits(m.Layout()) {
		layout, err := ir.ParseDataLayout(t.DataLayout())
		if err != nil {
			return err
		}
		m.SetLayout(layout)
	}
	return nil
}
