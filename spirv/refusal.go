package spirv

import "fmt"

// A Reason says why a [Policy] refuses a feature.
type Reason uint8

// The reasons, each with the fields of [RefusedError] that it sets.
const (
	ExtensionDisabled   Reason = iota + 1 // Extension; also Version and Limit if a later version has it in core
	VersionTooLow                         // Version is needed, and Limit is the most allowed
	Removed                               // Version is the last that has it, and the module needs Limit
	CapabilityForbidden                   // Capability
)

// A RefusedError reports a feature that the target does not allow.
type RefusedError struct {
	// Feature is what was asked for, such as "OpSDot" or "Decoration NoSignedWrap".
	// It is empty for a bare version or extension; the message then begins with
	// "needs", for the caller to put its own subject before.
	Feature    string
	Reason     Reason
	Extension  Extension
	Capability Capability
	Version    Version
	Limit      Version

	limitedBy string // the feature, since removed from SPIR-V, that sets Limit
}

func (e *RefusedError) Error() string {
	if e.Feature == "" {
		return e.predicate()
	}
	return e.Feature + " " + e.predicate()
}

func (e *RefusedError) predicate() string {
	switch e.Reason {
	case ExtensionDisabled:
		text := fmt.Sprintf("needs %v, which is not enabled; add -spirv-ext=+%[1]v", e.Extension)
		if e.Version != 0 {
			text += fmt.Sprintf(" or allow SPIR-V %v", e.Version)
		}
		return text
	case VersionTooLow:
		if e.limitedBy != "" {
			return fmt.Sprintf("needs SPIR-V %v but the module uses %s, which exists only up to %v", e.Version, e.limitedBy, e.Limit)
		}
		return fmt.Sprintf("needs SPIR-V %v but the target allows only %v", e.Version, e.Limit)
	case Removed:
		return fmt.Sprintf("exists only up to SPIR-V %v but the module needs %v", e.Version, e.Limit)
	}
	return fmt.Sprintf("needs the %v capability, which the target environment does not allow", e.Capability)
}

// orNil keeps a nil *RefusedError from becoming a non-nil error.
func (e *RefusedError) orNil() error {
	if e == nil {
		return nil
	}
	return e
}
