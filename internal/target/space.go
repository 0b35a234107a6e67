package target

import (
	"github.com/llc-spirv/llcspirv/ir"
	"github.com/llc-spirv/llcspirv/spirv"
)

// The address spaces, as clang numbers them for SPIR-V.
const (
	Function ir.AddrSpace = iota
	Global
	Constant
	Local
	Generic
	DeviceOnly
	HostOnly
	Input
	Output
	Code
	Private
	StorageBuffer
	Uniform
	PushConstant
)

// IsReadOnly reports whether SPIR-V allows no store or atomic operation in an address space.
func IsReadOnly(space ir.AddrSpace) bool { return space == Constant || space == Input || space == Code }

var storageClasses = [...]spirv.StorageClass{
	Function:      spirv.StorageClassFunction,
	Global:        spirv.StorageClassCrossWorkgroup,
	Constant:      spirv.StorageClassUniformConstant,
	Local:         spirv.StorageClassWorkgroup,
	Generic:       spirv.StorageClassGeneric,
	DeviceOnly:    spirv.StorageClassDeviceOnlyINTEL,
	HostOnly:      spirv.StorageClassHostOnlyINTEL,
	Input:         spirv.StorageClassInput,
	Output:        spirv.StorageClassOutput,
	Code:          spirv.StorageClassCodeSectionINTEL,
	Private:       spirv.StorageClassPrivate,
	StorageBuffer: spirv.StorageClassStorageBuffer,
	Uniform:       spirv.StorageClassUniform,
	PushConstant:  spirv.StorageClassPushConstant,
}

// StorageClass returns the storage class of an address space, if the target has one.
func (t *Target) StorageClass(space ir.AddrSpace) (class spirv.StorageClass, ok bool) {
	switch {
	case int(space) >= len(storageClasses):
		return 0, false
	case t.Vulkan:
		return storageClasses[space], space != Global && space != Generic && space != DeviceOnly && space != HostOnly && space != Code
	case (space == DeviceOnly || space == HostOnly) && !t.Prefers(spirv.SPV_INTEL_usm_storage_classes) && !t.Prefers(spirv.SPV_ALTERA_usm_storage_classes):
		return spirv.StorageClassCrossWorkgroup, true // both are parts of global memory
	}
	return storageClasses[space], space <= Input || space == Code
}
