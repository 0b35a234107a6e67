package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// stream is the path that stands for standard input or output.
const stream = "-"

// A job is one input and what is written for it.
type job struct {
	input, output string
	reflection    string // the path of the JSON, if it is asked for
	format        format
}

// plan names the outputs, and refuses a command line on which one would replace another file of the run.
func (c *command) plan() ([]job, error) {
	if len(c.inputs) == 0 {
		if isTerminal(os.Stdin) {
			return nil, errors.New("no input file")
		}
		c.inputs = []string{stream}
	}
	many := len(c.inputs) > 1
	if many && (isStandardOutput(c.output) || c.reflectPath != "") {
		return nil, errors.New("several inputs need an output each: give -o a folder, and -reflect no path")
	}
	if c.format >= llvmText && (c.reflect || c.validate) {
		return nil, errors.New("-emit-llvm and -print-cfg make no SPIR-V for -reflect or -validate")
	}
	isJSON := func(input string) bool { return filepath.Ext(input) == ".json" }
	if i := slices.IndexFunc(c.inputs, isJSON); i >= 0 && c.reflect && c.reflectPath == "" {
		return nil, fmt.Errorf("%s would be an input; to name the reflection, write -reflect=%[1]s", c.inputs[i])
	}
	intoFolder := c.output != "" && c.output != os.DevNull && (many || os.IsPathSeparator(c.output[len(c.output)-1]))
	if info, err := os.Stat(c.output); err == nil && intoFolder && !info.IsDir() && c.format != nothing {
		return nil, fmt.Errorf("-o %s must be a folder for several inputs, but it is a file", c.output)
	} else if err == nil && info.IsDir() {
		intoFolder = true
	}
	jobs := make([]job, len(c.inputs))
	for i, input := range c.inputs {
		jobs[i] = c.job(input, intoFolder)
		if jobs[i].output == stream && jobs[i].format == binary && isTerminal(os.Stdout) {
			return nil, errors.New("binary SPIR-V is not written to a terminal; use -o FILE or -filetype=asm")
		}
	}
	if intoFolder && (c.format != nothing || c.reflect) {
		c.folder = c.output
	}
	return jobs, checkOverlap(jobs)
}

func isStandardOutput(path string) bool { return path == stream || path == "/dev/stdout" }

func (c *command) job(input string, intoFolder bool) job {
	j := job{input: input, output: c.output, format: c.format}
	name := withExtension(input, [...]string{byName: ".spv", binary: ".spv", assembly: ".spvasm", nothing: ".spv", llvmText: ".opt.ll", graphviz: ".dot"}[c.format])
	switch {
	case intoFolder:
		j.output = filepath.Join(c.output, filepath.Base(name))
	case isStandardOutput(c.output), c.output == "" && (input == stream || c.format >= llvmText && len(c.inputs) == 1):
		j.output = stream
	case c.output == "":
		j.output = name
	}
	if j.format == byName {
		j.format = binary
		if ext := filepath.Ext(j.output); !c.translator && (j.output == stream || ext == ".s" || ext == ".spvt" || ext == ".spvasm") {
			j.format = assembly
		}
	}
	switch isDiscarded := c.output == os.DevNull || j.format == nothing && c.output == ""; {
	case !c.reflect:
	case isStandardOutput(c.reflectPath), c.reflectPath == "" && (j.output == stream || isDiscarded && len(c.inputs) == 1):
		j.reflection = stream
	case c.reflectPath == "" && isDiscarded:
		j.reflection = withExtension(input, ".json")
	case c.reflectPath == "":
		j.reflection = withExtension(j.output, ".json")
	default:
		j.reflection = c.reflectPath
	}
	if j.format == nothing {
		j.output = ""
	}
	return j
}

func withExtension(path, extension string) string {
	return strings.TrimSuffix(path, filepath.Ext(path)) + extension
}

func checkOverlap(jobs []job) error {
	if j := jobs[0]; len(jobs) == 1 && j.reflection == "" {
		switch {
		case j.input == stream || j.output == stream || !sameFile(j.input, j.output):
			return nil
		case filepath.Ext(j.input) == ".spv":
			return fmt.Errorf("the output would replace the input %s; to read it, add -filetype=asm -o -", j.input)
		}
		return fmt.Errorf("the output would replace the input %s; name another with -o", j.input)
	}
	uses := make(map[string]string, 2*len(jobs))
	for _, j := range jobs {
		if j.input != stream {
			uses[canonical(j.input)] = "the input " + j.input
		}
	}
	for _, j := range jobs {
		for _, path := range [...]string{j.output, j.reflection} {
			if path == "" || path == os.DevNull {
				continue
			}
			if use, taken := uses[canonical(path)]; taken {
				return fmt.Errorf("%s would be written for %s, but it is also %s; give each its own path", path, j.input, use)
			}
			uses[canonical(path)] = "written for " + j.input
		}
	}
	return nil
}

func sameFile(a, b string) bool {
	second, err := os.Stat(b)
	if err != nil || !second.Mode().IsRegular() {
		return false
	}
	first, err := os.Stat(a)
	return err == nil && os.SameFile(first, second)
}

// canonical returns one spelling for all the paths of a file, as far as that can be known.
func canonical(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return path
}
