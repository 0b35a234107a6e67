package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/internal/upgrade"
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/ir/asm"
	"github.com/llc-spirv/llcspirv/spirv"
)

// runJob returns what there is to say about a job on standard error, and whether it succeeded.
func (c *command) runJob(j job) (messages string, ok bool) {
	var log strings.Builder
	err := c.produce(j, &log)
	if err != nil {
		log.WriteString(newReport().failure(err))
	}
	return log.String(), err == nil
}

func (c *command) produce(j job, log *strings.Builder) error {
	name, source, err := readInput(j.input)
	if err != nil {
		return err
	}
	opts := c.Options
	if c.timePasses || c.printAfter != nil {
		opts.AfterPass = c.observer(name, log)
	}
	if j.format >= llvmText {
		text, err := c.showIR(name, source, opts)
		if err != nil {
			return err
		}
		return writeOutputs(output{j.output, text})
	}
	result := new(llcspirv.Result)
	if spirv.IsBinary(source) && j.format == assembly && !c.reflect {
		if result.Words, err = spirv.Decode(source); err != nil {
			return &llcspirv.Error{File: name, Message: err.Error()}
		}
	} else if result, err = llcspirv.Compile(name, source, opts); err != nil {
		return err
	}
	return c.deliver(j, name, result)
}

func readInput(path string) (name string, source []byte, err error) {
	if path == stream {
		source, err = io.ReadAll(os.Stdin)
		return "<stdin>", source, err
	}
	source, err = os.ReadFile(path)
	return path, source, err
}

func (c *command) deliver(j job, name string, result *llcspirv.Result) error {
	if c.validate {
		if err := c.runValidator(name, result); err != nil {
			return err
		}
	}
	var outputs []output
	switch j.format {
	case binary:
		outputs = append(outputs, output{j.output, result.Bytes()})
	case assembly:
		text, err := spirv.Disassemble(result.Words)
		if err != nil {
			return &llcspirv.Error{File: name, Message: err.Error()}
		}
		outputs = append(outputs, output{j.output, text})
	}
	if j.reflection != "" {
		text, err := json.MarshalIndent(result.Reflect(), "", "  ")
		if err != nil {
			return err
		}
		outputs = append(outputs, output{j.reflection, append(text, '\n')})
	}
	return writeOutputs(outputs...)
}

func (c *command) showIR(name string, source []byte, opts llcspirv.Options) ([]byte, error) {
	m, err := llcspirv.Parse(name, source)
	if err != nil {
		return nil, err
	}
	if m, err = llcspirv.Optimize(context.Background(), m, opts); err != nil {
		return nil, err
	}
	if c.format == llvmText {
		upgrade.Expressions(m)
		return asm.Print(m), nil
	}
	f := m.Function(c.cfgFunction)
	if f == nil || f.IsDeclaration() {
		return nil, m.Errorf(0, "the module defines no function @%s for -print-cfg; -emit-llvm shows those that it has", c.cfgFunction)
	}
	return controlFlowGraph(f), nil
}

// observer returns the hook for -time-passes and -print-after.
func (c *command) observer(name string, log *strings.Builder) func(string, *ir.Module) {
	start := time.Now()
	return func(pass string, m *ir.Module) {
		if c.timePasses {
			fmt.Fprintf(log, "%s: %-12s %9.3f ms\n", printable(name), pass, time.Since(start).Seconds()*1e3)
		}
		if m != nil && (slices.Contains(c.printAfter, pass) || slices.Contains(c.printAfter, "all")) {
			fmt.Fprintf(log, "; IR after %s\n%s", pass, asm.Print(m))
		}
		start = time.Now()
	}
}
