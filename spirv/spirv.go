// Package spirv encodes, decodes and disassembles SPIR-V modules.
//
// Opcodes, enumerants, operand layouts and what each of them requires come from
// the Khronos grammar. A writer appends instructions to the sections of a
// [Module] with [AppendInst] and tells its [Requirements] what it used; the module
// then declares the least version, capabilities and extensions that express it.
//
// All tables are static and free of pointers, so importing the package costs
// nothing at start-up.
package spirv

import "strconv"

//go:generate go run ../gen .

// A Word is the unit of a module's encoding.
type Word = uint32

// An ID names the result of an instruction. Zero is never a valid id.
type ID = uint32

// A Version is a version of SPIR-V as the header encodes it. Later versions compare greater.
type Version Word

// String returns the version as in "1.4".
func (v Version) String() string {
	return strconv.Itoa(int(v>>16&0xff)) + "." + strconv.Itoa(int(v>>8&0xff))
}

// VersionByName finds the version that is written as name, such as "1.4".
func VersionByName(name string) (Version, bool) {
	for v := Version1_0; v <= LatestVersion; v += Version1_1 - Version1_0 {
		if v.String() == name {
			return v, true
		}
	}
	return 0, false
}

// The universal limits (SPIR-V 2.17): the most that every consumer must accept.
const (
	MaxInstWords          = 65535 // in one instruction, its first word included
	MaxStringChars        = 65535
	MaxIDBound            = 4194303
	MaxControlFlowDepth   = 1023
	MaxGlobalVariables    = 65535
	MaxLocalVariables     = 524287
	MaxExecutionModes     = 255 // for one entry point
	MaxIndexes            = 255 // of an access chain, OpCompositeExtract or OpCompositeInsert
	MaxFunctionParameters = 255
	MaxCallArguments      = 255
	MaxExtInstArguments   = 255
	MaxSwitchCases        = 16383
	MaxStructMembers      = 16383
	MaxStructDepth        = 255
)
