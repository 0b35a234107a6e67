// Command llc-spirv compiles LLVM IR to SPIR-V.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/spirv"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	var opts llcspirv.Options
	flags := flag.NewFlagSet("llc-spirv", flag.ExitOnError)
	output := flags.String("o", "", "output file")
	filetype := flags.String("filetype", "", "obj, asm or null")
	flags.StringVar(&opts.Triple, "mtriple", "", "target triple")
	flags.BoolVar(&opts.VerifyEach, "verify-each", false, "verify after each pass")
	flags.Func("spirv-ext", "extensions", func(list string) error {
		opts.Extensions = append(opts.Extensions, strings.Split(list, ",")...)
		return nil
	})
	flags.BoolFunc("spirv-allow-unknown-intrinsics", "import unknown intrinsics, or only those with one of the listed prefixes", func(list string) error {
		if list == "true" { // no list was given
			list = "llvm."
		}
		opts.UnknownIntrinsics = append(opts.UnknownIntrinsics, strings.Split(list, ",")...)
		return nil
	})
	for level := range 4 {
		flags.BoolFunc("O"+strconv.Itoa(level), "optimization level", func(string) error {
			opts.OptLevel = level
			return nil
		})
	}
	input := "-"
	for {
		if err := flags.Parse(args); err != nil {
			return err
		}
		if flags.NArg() == 0 {
			break
		}
		input, args = flags.Arg(0), flags.Args()[1:]
	}
	source, err := readInput(input)
	if err != nil {
		return err
	}
	result, err := llcspirv.Compile(input, source, opts)
	if err != nil || *filetype == "null" {
		return err
	}
	if *output == "" {
		*output = strings.TrimSuffix(input, filepath.Ext(input)) + ".spv"
	}
	data := result.Bytes()
	if *filetype == "asm" || *filetype == "" && *output == "-" {
		if data, err = spirv.Disassemble(result.Words); err != nil {
			return err
		}
	}
	if *output == "-" {
		_, err = os.Stdout.Write(data)
		return err
	}
	return os.WriteFile(*output, data, 0o666)
}

func readInput(name string) ([]byte, error) {
	if name == "-" {
		return io.ReadAll(os.Stdin)
	}
	return os.ReadFile(name)
}
