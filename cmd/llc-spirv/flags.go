package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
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
	for _, arg := range args { // defining all flags would show in a small compile
		if name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "="); flags.Lookup(name) == nil {
			c.defineFlag(flags, name)
		}
	}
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

// defineFlag adds the flag of that name, if there is one.
func (c *command) defineFlag(flags *flag.FlagSet, name string) {
	switch name {
	case "o":
		flags.StringVar(&c.output, name, "", "")
	case "filetype":
		flags.Func(name, "", choice(&c.format, []string{binary: "obj", assembly: "asm", nothing: "null"}))
	case "reflect":
		flags.BoolFunc(name, "", func(path string) error {
			if c.reflect = true; path != bare {
				c.reflectPath = path
			}
			return nil
		})
	case "validate":
		flags.BoolVar(&c.validate, name, false, "")
	case "strip":
		flags.BoolVar(&c.Strip, name, false, "")
	case "spv-emit-nonsemantic-debug-info":
		flags.BoolVar(&c.DebugInfo, name, false, "")

	case "mtriple", "march":
		flags.StringVar(&c.Triple, name, "", "")
	case "target-env":
		flags.StringVar(&c.Environment, name, "", "")
	case "spirv-max-version":
		flags.StringVar(&c.MaxVersion, name, "", "")
	case "spirv-ext":
		flags.Func(name, "", func(list string) error {
			c.Extensions = append(c.Extensions, strings.Split(list, ",")...)
			return nil
		})
	case "spirv-allow-unknown-intrinsics", "spv-allow-unknown-intrinsics":
		flags.BoolFunc(name, "", c.allowIntrinsics)
	case "O":
		flags.IntVar(&c.OptLevel, name, 0, "")
	case "O0", "O1", "O2", "O3":
		flags.BoolFunc(name, "", set(&c.OptLevel, int(name[1]-'0')))

	case "emit-llvm":
		flags.BoolFunc(name, "", set(&c.format, llvmText))
	case "print-cfg":
		flags.Func(name, "", func(function string) error {
			c.format, c.cfgFunction = graphviz, strings.TrimPrefix(function, "@")
			return nil
		})
	case "print-after":
		flags.Func(name, "", c.addPrintAfter)
	case "time-passes":
		flags.BoolVar(&c.timePasses, name, false, "")
	case "verify-each", "verify-machineinstrs":
		flags.BoolVar(&c.VerifyEach, name, false, "")
	case "version":
		flags.BoolVar(&c.version, name, false, "")
	default:
		c.definePeerFlag(flags, name)
	}
}

// definePeerFlag adds a flag of llc or llvm-spirv that we say in another way, or that asks for nothing that we lack.
func (c *command) definePeerFlag(flags *flag.FlagSet, name string) {
	ignore := func(string) error { return nil }
	switch name {
	case "print-after-all":
		flags.BoolFunc(name, "", func(string) error { return c.addPrintAfter("all") })
	case "spirv-tools-dis":
		flags.BoolFunc(name, "", set(&c.format, assembly))
	case "spirv-debug-info-version":
		flags.Func(name, "", func(value string) error {
			c.DebugInfo = strings.HasPrefix(value, "nonsemantic")
			return choice(new(uint8), []string{"legacy", "ocl-100", "nonsemantic-shader-100", "nonsemantic-shader-200"})(value)
		})
	case "spirv-fp-contract": // unless it is off, the IR's own flags decide what is fused; that is "on", and within what "fast" allows
		flags.Func(name, "", func(value string) error {
			c.NoContraction = value == "off"
			return choice(new(uint8), []string{"on", "off", "fast"})(value)
		})
	case "asm-verbose", "spirv-emit-op-names", "spirv-allow-extra-diexpressions", "spirv-preserve-auxdata", "spirv-mem2reg",
		"spirv-lower-const-expr", "spirv-erase-cl-md", "spirv-gen-kernel-arg-name-md", "spirv-replace-fmuladd-with-ocl-mad",
		"spirv-verify-regularize-passes", "preserve-ocl-kernel-arg-type-metadata-through-string", "translator-compatibility-mode",
		"spirv-emit-function-ptr-addr-space", "spirv-use-llvm-backend-target":
		flags.BoolFunc(name, "", ignore)
	case "mcpu", "mattr", "relocation-model", "avoid-spirv-capabilities", "spirv-builtin-format", "spirv-target-env", "spirv-ext-inst":
		flags.Func(name, "", ignore)
	case "r", "to-text", "to-binary", "spirv-text":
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
