//go:build amd64 || arm64

package driver

import "github.com/ebitengine/purego"

// Load opens a shared library, or fails the job.
func Load(name string) Library {
	handle, err := purego.Dlopen(name, purego.RTLD_NOW)
	if err != nil {
		Failf("%v", err)
	}
	return Library{handle}
}

func (l Library) call(name string, args []uintptr) uintptr {
	function, err := purego.Dlsym(l.handle, name)
	if err != nil {
		Failf("%v", err)
	}
	result, _, _ := purego.SyscallN(function, args...)
	return result
}
