package interp

import (
	"cmp"
	"fmt"
	"io"

	"github.com/llc-spirv/llcspirv/ir"
)

// The limits that hold where [Options] leaves them zero.
const (
	DefaultMaxSteps  = 1_000_000_000
	DefaultMaxDepth  = 100_000
	DefaultMaxMemory = 1 << 30
)

// Options configure a [Machine]. The zero value is ready to use.
type Options struct {
	// Stdout takes what printf writes. Nil discards it.
	Stdout io.Writer
	// MaxSteps limits the instructions that one call, or one work-group, executes.
	MaxSteps int64
	// MaxDepth limits the nesting of calls.
	MaxDepth int
	// MaxMemory limits the bytes of variables, allocas and registers. The caller's buffers do not count.
	MaxMemory uint64
	// CheckAlignment makes an access fault if its address is less aligned than it claims,
	// and aligns each variable and alloca no more than it asks for.
	CheckAlignment bool
	// Define is asked for the body of a function that the module only declares.
	// Where it is nil or returns nil, the interpreter's own built-ins serve.
	Define func(f *ir.Function) HostFunc
}

// A Machine holds the memory of one module, which lasts from run to run.
// It is not safe for concurrent use, and the module must not change while it is in use.
type Machine struct {
	module *ir.Module
	opts   Options
	codec
	memory

	globals      []*object                  // by Global.Index; nil for an alias
	functions    []*function                // by Global.Index; decoded at the first call
	declarations map[ir.Type][]*ir.Function // by type: those that may be called through a pointer
	perGroup     []*object                  // variables of which each work-group has its own
	perItem      []*object                  // variables of which each work-item has its own
	steps        int64                      // left to the current call or work-group
}

// New lays out and initializes the module's variables.
func New(m *ir.Module, opts Options) (_ *Machine, err error) {
	opts.MaxSteps = cmp.Or(opts.MaxSteps, DefaultMaxSteps)
	opts.MaxDepth = cmp.Or(opts.MaxDepth, DefaultMaxDepth)
	opts.MaxMemory = cmp.Or(opts.MaxMemory, DefaultMaxMemory)
	if opts.Stdout == nil {
		opts.Stdout = io.Discard
	}
	vm := &Machine{
		declarations: make(map[ir.Type][]*ir.Function), module: m, opts: opts, codec: newCodec(m),
		globals: make([]*object, m.NumGlobals()), functions: make([]*function, m.NumGlobals()),
	}
	defer vm.catch(&err)
	vm.memory = newMemory(m, opts)
	vm.placeGlobals()
	return vm, nil
}

// Call runs the named function, as the only work-item, and returns its result.
func (vm *Machine) Call(name string, args ...Arg) (Value, error) {
	return vm.launch(name, NDRange{}, args)
}

// Run runs the named kernel once for each work-item of the range.
func (vm *Machine) Run(name string, size NDRange, args ...Arg) error {
	_, err := vm.launch(name, size, args)
	return err
}

// Variable returns the bytes of the named global variable, to read or to write, or nil if there is none.
// A variable that the module only declares becomes defined by this.
func (vm *Machine) Variable(name string) []byte {
	for _, g := range vm.module.Variables {
		if o := vm.globals[g.Index]; g.Name == name {
			o.data = o.storage
			return o.data
		}
	}
	return nil
}

// Map makes data part of the machine's memory for good and returns its address. Faults call it by name.
func (vm *Machine) Map(name string, data []byte) (address uint64, err error) {
	defer vm.catch(&err)
	return vm.adopt(name, data).base, nil
}

// Bytes returns the size bytes of memory at address, to read or to write.
func (vm *Machine) Bytes(address, size uint64) (_ []byte, err error) {
	defer vm.catch(&err)
	return vm.readable(address, size), nil
}

// A HostFunc is the body of a function that the module only declares. An error ends the run with a [Fault].
// It must not keep args, nor run the machine.
type HostFunc func(vm *Machine, item *WorkItem, args []Value) (Value, error)

// hostCall returns the action that calls body.
func hostCall(body HostFunc, c *call) action {
	return func(t *thread, r []uint64) {
		args := make([]Value, len(c.args))
		for i, arg := range c.args {
			args[i] = arg.in(r)
		}
		result, err := body(t.vm, &t.item, args)
		if err != nil {
			panic(trap{err})
		}
		clear(c.dst.in(r))
		copy(c.dst.in(r), result)
	}
}

// catch turns a trap that no instruction is to blame for into an error.
func (vm *Machine) catch(err *error) {
	if p := recover(); p != nil {
		*err = vm.module.Errorf(0, "%v", causeOf(p))
	}
}

// A trap is the panic that ends a run.
type trap struct{ cause error }

func trapf(format string, args ...any) { panic(trap{fmt.Errorf(format, args...)}) }

func causeOf(panicked any) error {
	if t, ok := panicked.(trap); ok {
		return t.cause
	}
	return fmt.Errorf("internal error in the interpreter: %v", panicked)
}
