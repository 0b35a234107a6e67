package main

import (
	"bytes"
	"errors"
	"os/exec"
	"strings"

	"github.com/llc-spirv/llcspirv"
	"github.com/llc-spirv/llcspirv/spirv"
)

func (c *command) runValidator(name string, result *llcspirv.Result) error {
	validator := exec.Command("spirv-val", append(c.validatorFlags(result.Words), "-")...)
	validator.Stdin = bytes.NewReader(result.Bytes())
	complaint, err := validator.CombinedOutput()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("-validate needs spirv-val on PATH; it is part of SPIRV-Tools")
	case err != nil:
		return &llcspirv.Error{File: name, Message: "spirv-val rejects the module (" + err.Error() + "):\n" + strings.TrimSpace(string(complaint))}
	}
	return nil
}

// validatorFlags names the environment that was asked for, or else the oldest that takes the module.
func (c *command) validatorFlags(module []spirv.Word) []string {
	version, isShader := spirv.Version(module[1]), false
	for _, inst := range spirv.Instructions(module) {
		if inst.Op() == spirv.OpMemoryModel {
			isShader = spirv.MemoryModel(inst.Arguments()[1]) != spirv.MemoryModelOpenCL
			break
		}
	}
	env := c.Environment
	switch {
	case env != "" && env != "opencl3.0": // which spirv-val does not know
	case !isShader:
		env = "spv" + version.String()
	case version <= spirv.Version1_3:
		env = "vulkan1.1"
	case version <= spirv.Version1_5:
		env = "vulkan1.2"
	default:
		env = "vulkan1.3"
	}
	return []string{"--target-env", env}
}
