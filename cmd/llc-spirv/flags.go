package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/llc-spirv/llcspirv"
)

// A command is a parsed command line.
type command struct {
	llcspirv.Options
	inputs     []string
	output     string
	folder     string // the output, if it is a folder that must be there
	format     format
	translator bool // it was called as llvm-spirv, which writes binary unless told otherwise

	reflect     bool
	reflectPath string
	validate    bool
	cfgFunction string
	printAfter  []string
	timePasses  bool
	version     bool
}

// A format is what is written for an input.
type format uint8

const (
	byName format = iota // the output's name decides
	binary
	assembly
	nothing
	llvmText
	graphviz
)

func parseCommand(translator bool, args []string) (*command, error) {
	args, err := expandResponseFiles(args, 0)
	if err != nil {
		return nil, err
	}
	c := &command{translator: translator}
	flags := flag.NewFlagSet("llc-spirv", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.Usage = func() {}
	c.defineFlags(flags)
	c.definePeerFlags(flags)
	for len(args) > 0 {
		if err := flags.Parse(args); err != nil {
			return nil, err
		}
		rest := flags.Args()
		if parsed := len(args) - len(rest); len(rest) == 0 || parsed > 0 && args[parsed-1] == "--" {
			c.inputs = append(c.inputs, rest...)
			break
		}
		c.inputs, args = append(c.inputs, rest[0]), rest[1:]
	}
	return c, c.Check()
}

func (c *command) defineFlags(flags *flag.FlagSet) {
	flags.StringVar(&c.output, "o", "", "")
	flags.Func("filetype", "", choice(&c.format, []string{binary: "obj", assembly: "asm", nothing: "null"}))
	flags.BoolFunc("reflect", "", func(path string) error {
		if c.reflect = true; path != bare {
			c.reflectPath = path
		}
		return nil
	})
	flags.BoolVar(&c.validate, "validate", false, "")
	flags.BoolVar(&c.Strip, "strip", false, "")
	flags.BoolVar(&c.DebugInfo, "spv-emit-nonsemantic-debug-info", false, "")

	flags.StringVar(&c.Triple, "mtriple", "", "")
	flags.StringVar(&c.Environment, "target-env", "", "")
	flags.StringVar(&c.MaxVersion, "spirv-max-version", "", "")
	flags.Func("spirv-ext", "", func(list string) error {
		c.Extensions = append(c.Extensions, strings.Split(list, ",")...)
		return nil
	})
	flags.BoolFunc("spirv-allow-unknown-intrinsics", "", c.allowIntrinsics)
	flags.IntVar(&c.OptLevel, "O", 0, "")
	for level := range 4 {
		flags.BoolFunc("O"+strconv.Itoa(level), "", set(&c.OptLevel, level))
	}

	flags.BoolFunc("emit-llvm", "", set(&c.format, llvmText))
	flags.Func("print-cfg", "", func(name string) error {
		c.format, c.cfgFunction = graphviz, strings.TrimPrefix(name, "@")
		return nil
	})
	flags.Func("print-after", "", c.addPrintAfter)
	flags.BoolVar(&c.timePasses, "time-passes", false, "")
	flags.BoolVar(&c.VerifyEach, "verify-each", false, "")
	flags.BoolVar(&c.version, "version", false, "")
}

// definePeerFlags adds the flags of llc and llvm-spirv that are other names for ours, or ask for nothing that we lack.
func (c *command) definePeerFlags(flags *flag.FlagSet) {
	flags.StringVar(&c.Triple, "march", "", "")
	flags.BoolVar(&c.VerifyEach, "verify-machineinstrs", false, "")
	flags.BoolFunc("print-after-all", "", func(string) error { return c.addPrintAfter("all") })
	flags.BoolFunc("spv-allow-unknown-intrinsics", "", c.allowIntrinsics)
	flags.BoolFunc("spirv-tools-dis", "", set(&c.format, assembly))
	flags.Func("spirv-debug-info-version", "", func(name string) error {
		c.DebugInfo = strings.HasPrefix(name, "nonsemantic")
		return choice(new(uint8), []string{"legacy", "ocl-100", "nonsemantic-shader-100", "nonsemantic-shader-200"})(name)
	})
	ignore := func(string) error { return nil }
	for _, name := range [...]string{
		"asm-verbose", "spirv-emit-op-names", "spirv-allow-extra-diexpressions", "spirv-preserve-auxdata", "spirv-mem2reg",
		"spirv-lower-const-expr", "spirv-erase-cl-md", "spirv-gen-kernel-arg-name-md", "spirv-replace-fmuladd-with-ocl-mad",
		"spirv-verify-regularize-passes", "preserve-ocl-kernel-arg-type-metadata-through-string", "translator-compatibility-mode",
		"spirv-emit-function-ptr-addr-space", "spirv-use-llvm-backend-target",
	} {
		flags.BoolFunc(name, "", ignore)
	}
	for _, name := range [...]string{
		"mcpu", "mattr", "relocation-model", "avoid-spirv-capabilities", "spirv-builtin-format", "spirv-target-env", "spirv-ext-inst",
	} {
		flags.Func(name, "", ignore)
	}
	// Unless it is off, the IR's own flags decide what is fused. That is "on", and within what "fast" allows.
	flags.Func("spirv-fp-contract", "", func(name string) error {
		c.NoContraction = name == "off"
		return choice(new(uint8), []string{"on", "off", "fast"})(name)
	})
	for _, name := range [...]string{"r", "to-text", "to-binary", "spirv-text"} {
		flags.BoolFunc(name, "", func(string) error {
			return errors.New("llc-spirv only compiles LLVM IR to SPIR-V; for standard assembly use -filetype=asm")
		})
	}
}

// bare is the value that package flag gives a boolean flag with none.
const bare = "true"

func set[T format | int](variable *T, value T) func(string) error {
	return func(text string) error {
		if text != bare {
			return errors.New("it takes no value")
		}
		*variable = value
		return nil
	}
}

// choice sets variable to the index of the flag's value among names.
func choice[T ~uint8](variable *T, names []string) func(string) error {
	return func(name string) error {
		i := slices.Index(names, name)
		if i < 0 || name == "" {
			return fmt.Errorf("use one of: %s", strings.TrimSpace(strings.Join(names, " ")))
		}
		*variable = T(i)
		return nil
	}
}

func (c *command) allowIntrinsics(prefixes string) error {
	if prefixes == bare || prefixes == "" {
		prefixes = "llvm."
	}
	c.UnknownIntrinsics = append(c.UnknownIntrinsics, strings.Split(prefixes, ",")...)
	return nil
}

func (c *command) addPrintAfter(list string) error {
	passes := llcspirv.Passes()
	known := append([]string{"all"}, passes[1:len(passes)-1]...) // before and after those there is no IR
	for name := range strings.SplitSeq(list, ",") {
		if err := choice(new(uint8), known)(name); err != nil {
			return err
		}
		c.printAfter = append(c.printAfter, name)
	}
	return nil
}
