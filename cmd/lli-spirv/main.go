// Command lli-spirv runs LLVM IR on the CPU: a program's @main, or an OpenCL kernel on the buffers that its flags give.
package main

import (
	"bufio"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/interp"
	"github.com/llc-spirv/llcspirv/ir"
)

const usage = `lli-spirv runs LLVM IR, as text or bitcode, on the CPU.

Usage:
  lli-spirv [flags] FILE [ARGUMENT...]    run @main and exit with its result
  lli-spirv -kernel NAME [flags] FILE     run a kernel and print its buffers

FILE may be - for the standard input. An access out of bounds, a division by zero
or a barrier that some work-items miss is reported with its instruction and
work-item, and the exit status is 1.

Give one -arg for each parameter of the kernel:
  -arg 7   -arg 0.5   -arg 1,2,3,4    a scalar or a vector
  -arg i32:1,2,3                      a buffer with these elements
  -arg 'f32[64]'                      a buffer of 64 zeros
  -arg 'f32[64]:1,2'                  64 elements: 1, 2, and then zeros
  -arg u8:@image.raw                  a buffer with the bytes of a file
  -arg local:256                      256 bytes of local memory
Elements are i8 to i64, u8 to u64, x8 to x64 (printed in hexadecimal), f16, f32
or f64. A struct that is passed by value is given as a buffer of its bytes.

Example:
  lli-spirv -kernel scale -global 4 -arg f32:1,2,3,4 -arg 0.5 scale.ll

Flags:
`

// A command is what the command line asks for.
type command struct {
	file        string
	programArgs []string
	kernel      string
	kernelArgs  []string
	size        interp.NDRange
	opts        interp.Options
}

func main() {
	var c command
	flags := c.flags()
	switch err := c.parse(flags, os.Args[1:]); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Print(usage)
		flags.SetOutput(os.Stdout)
		flags.PrintDefaults()
		return
	case err != nil:
		fmt.Fprintf(os.Stderr, "lli-spirv: %v; see lli-spirv -help\n", err)
		os.Exit(2)
	}
	stdout := bufio.NewWriter(os.Stdout)
	c.opts.Stdout = stdout
	status, err := c.run()
	if err = errors.Join(err, stdout.Flush()); err != nil {
		if !errors.As(err, new(*ir.Error)) {
			fmt.Fprint(os.Stderr, "lli-spirv: ")
		}
		fmt.Fprintln(os.Stderr, err)
		status = 1
	}
	os.Exit(status)
}

func (c *command) flags() *flag.FlagSet {
	flags := flag.NewFlagSet("lli-spirv", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&c.kernel, "kernel", "", "run the kernel or function of this `name`")
	flags.Func("arg", "the kernel's next `argument`", func(s string) error {
		c.kernelArgs = append(c.kernelArgs, s)
		return nil
	})
	flags.Func("global", "the number of work-items, as `x[,y[,z]]` (default 1)", dimensions(&c.size.Global, 1))
	flags.Func("local", "the size of a work-group, as `x[,y[,z]]` (default: the kernel's required size, or 1)", dimensions(&c.size.Local, 1))
	flags.Func("offset", "the first global id, as `x[,y[,z]]`", dimensions(&c.size.Offset, 0))
	flags.Int64Var(&c.opts.MaxSteps, "max-steps", interp.DefaultMaxSteps, "stop after this many `instructions` in @main or in one work-group")
	flags.IntVar(&c.opts.MaxDepth, "max-depth", interp.DefaultMaxDepth, "stop at this many nested `calls`")
	flags.Uint64Var(&c.opts.MaxMemory, "max-memory", interp.DefaultMaxMemory, "stop when the program needs more than this many `bytes`")
	flags.BoolVar(&c.opts.CheckAlignment, "check-alignment", false, "report an access that is less aligned than it claims")
	return flags
}

func dimensions(dst *[3]uint64, least uint64) func(string) error {
	return func(s string) error {
		*dst = [3]uint64{}
		for dim, field := range strings.Split(s, ",") {
			n, err := strconv.ParseUint(field, 10, 64)
			if err != nil || n < least || dim >= len(dst) {
				return fmt.Errorf("expected one to three numbers of at least %d, with commas between", least)
			}
			dst[dim] = n
		}
		return nil
	}
}

func (c *command) parse(flags *flag.FlagSet, args []string) error {
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() == 0 {
		return errors.New("no input file")
	}
	c.file, c.programArgs = flags.Arg(0), flags.Args()[1:]
	switch {
	case c.kernel != "" && len(c.programArgs) > 0:
		return fmt.Errorf("%q follows the input file; flags go before it", c.programArgs[0])
	case c.kernel == "" && (c.kernelArgs != nil || c.size != interp.NDRange{}):
		return errors.New("-arg, -global, -local and -offset need -kernel")
	case c.opts.MaxSteps <= 0 || c.opts.MaxDepth <= 0 || c.opts.MaxMemory == 0:
		return errors.New("a limit must be above zero")
	}
	return nil
}

func (c *command) run() (status int, err error) {
	m, err := load(c.file)
	if err != nil {
		return 0, err
	}
	name := cmp.Or(c.kernel, "main")
	f := m.Function(name)
	if f == nil || f.IsDeclaration() {
		return 0, m.Errorf(0, "the module does not define @%s%s", name, kernelHint(m))
	}
	vm, err := interp.New(m, c.opts)
	if err != nil {
		return 0, err
	}
	if c.kernel != "" {
		return 0, c.runKernel(vm, f)
	}
	return c.runMain(vm, f)
}

func load(file string) (*ir.Module, error) {
	var source []byte
	var err error
	if file == "-" {
		file = "<stdin>"
		source, err = io.ReadAll(os.Stdin)
	} else {
		source, err = os.ReadFile(file)
	}
	if err != nil {
		return nil, err
	}
	m, err := llcspirv.Parse(file, source)
	if err != nil {
		return nil, err
	}
	return m, m.Verify()
}

func kernelHint(m *ir.Module) string {
	var names []string
	for _, f := range m.Functions {
		if f.CallConv == ir.CallSPIRKernel && !f.IsDeclaration() {
			names = append(names, f.Name)
		}
	}
	if names == nil {
		return ""
	}
	return "; choose a kernel with -kernel: " + strings.Join(names, ", ")
}

func (c *command) runMain(vm *interp.Machine, f *ir.Function) (status int, err error) {
	var args []interp.Arg
	if params := f.Signature().Fields; len(params) > 1 {
		argv, err := argumentVector(vm, f.Module, params[1], append([]string{c.file}, c.programArgs...))
		if err != nil {
			return 0, err
		}
		noEnvironment := make(interp.Buffer, f.Module.SizeOf(params[1]))
		args = []interp.Arg{argv, noEnvironment}
	}
	args = append([]interp.Arg{interp.Int(1 + len(c.programArgs))}, args...)
	result, err := vm.Call(f.Name, args[:min(len(args), f.NumParams())]...)
	if exit, ok := errors.AsType[interp.Exit](err); ok {
		return int(uint8(exit)), nil
	}
	if len(result) == 0 {
		return 0, err
	}
	return int(uint8(result[0])), nil
}

// argumentVector lays out C's argv.
func argumentVector(vm *interp.Machine, m *ir.Module, pointer ir.Type, args []string) (interp.Buffer, error) {
	stride := m.SizeOf(pointer)
	argv := make(interp.Buffer, uint64(len(args)+1)*stride)
	for i, arg := range args {
		address, err := vm.Map(fmt.Sprintf("argv[%d]", i), []byte(arg+"\x00"))
		if err != nil {
			return nil, err
		}
		putBits(argv[uint64(i)*stride:][:m.Info(pointer).StoreSize], address, m.Layout().BigEndian)
	}
	return argv, nil
}

func (c *command) runKernel(vm *interp.Machine, f *ir.Function) error {
	if len(c.kernelArgs) != f.NumParams() {
		return fmt.Errorf("@%s has type %s, so it needs %d -arg flags, not %d",
			f.Name, f.Module.TypeString(f.Content), f.NumParams(), len(c.kernelArgs))
	}
	args, buffers := make([]interp.Arg, f.NumParams()), make([]*buffer, f.NumParams())
	for i, text := range c.kernelArgs {
		var err error
		if args[i], buffers[i], err = parseArg(text, f, i, c.opts.MaxMemory); err != nil {
			return fmt.Errorf("-arg %s: %w", text, err)
		}
	}
	if required := f.Metadata.Find("reqd_work_group_size"); c.size.Local == [3]uint64{} {
		for dim := range c.size.Local {
			c.size.Local[dim], _ = f.Module.ElemUint(required, dim)
		}
	}
	c.size.Global[0] = max(c.size.Global[0], 1)
	if err := vm.Run(f.Name, c.size, args...); err != nil {
		return err
	}
	for i, b := range buffers {
		if b == nil {
			continue
		}
		if _, err := fmt.Fprintf(c.opts.Stdout, "%s:%v\n", cmp.Or(f.NameOf(f.Param(i)), fmt.Sprint("arg", i+1)), b); err != nil {
			return err
		}
	}
	return nil
}
